// Categories: a named class, with a colour, at each position.
#include "ops/op.h"

#define MOST_CLASSES 256

enum { CLASSIFY_CONDITIONS, CLASSIFY_ELSE, CLASSIFY_COLORS };

static uint32_t usual_color(const char *name) {
    static const esk_class usual[] = {
        {"sea", 0x3a6ea5},        {"ocean", 0x2b5587},    {"water", 0x3a6ea5},     {"lake", 0x4f8fba},
        {"pond", 0x4f8fba},       {"river", 0x4f8fba},    {"beach", 0xdccf9f},     {"sand", 0xdccf9f},
        {"desert", 0xd8bc80},     {"dune", 0xd8bc80},     {"dunes", 0xd8bc80},     {"grass", 0x8fae62},
        {"grassland", 0xb3bb78},  {"meadow", 0x9db86a},   {"plain", 0xaab673},     {"plains", 0xaab673},
        {"land", 0x8fae62},       {"field", 0xc2b56b},    {"fields", 0xc2b56b},    {"savanna", 0xbfb878},
        {"forest", 0x4f7a45},     {"wood", 0x4f7a45},     {"woods", 0x4f7a45},     {"pine", 0x4d7350},
        {"spruce", 0x4d7350},     {"taiga", 0x557a5e},    {"palm", 0x5f9448},      {"jungle", 0x2f6b3c},
        {"rainforest", 0x4a8058}, {"swamp", 0x587358},    {"marsh", 0x6f8c68},     {"heath", 0x8f8a62},
        {"scrub", 0xa3a070},      {"shrub", 0xa3a070},    {"shrubland", 0x93a868}, {"tundra", 0xa8a892},
        {"dirt", 0x9c8060},       {"earth", 0x9c8060},    {"mud", 0x75614a},       {"road", 0xb5a68a},
        {"gravel", 0xa9a295},     {"scree", 0xa9a295},    {"stone", 0x8c857c},     {"rock", 0x8c857c},
        {"cliff", 0x6f6862},      {"mountain", 0x8c857c}, {"ash", 0x55514e},       {"lava", 0xd9541e},
        {"snow", 0xf4f6f8},       {"ice", 0xd6e8f0},      {"glacier", 0xd6e8f0},
    };
    for (size_t i = 0; i < ESK_COUNT(usual); i++)
        if (strcmp(usual[i].name, name) == 0)
            return usual[i].color;
    return ((uint32_t)esk_digest_of(name).low & 0x7f7f7f) + 0x505050; // Any other, neither dark nor glaring.
}

int esk_class_index(const esk_value *category, const char *name) {
    for (size_t i = 0; category->type == ESK_VALUE_CATEGORY && i < category->count; i++)
        if (strcmp(category->classes[i].name, name) == 0)
            return (int)i;
    return -1;
}

/// The conditions' classes in order, then the last resort unless it is one of them.
static esk_status name_classes(const esk_call *call, esk_class *classes, esk_value *category) {
    *category = (esk_value){.type = ESK_VALUE_CATEGORY, .classes = classes};
    for (size_t i = 0; i <= call->extra_count; i++) {
        const char *name = i < call->extra_count ? call->extras[i].label : call->arguments[CLASSIFY_ELSE].text;
        if (esk_class_index(category, name) >= 0)
            continue;
        if (category->count == MOST_CLASSES)
            return ESK_FAIL(call->error, ESK_ERROR_LIMIT, "this has more than the limit of %d classes", MOST_CLASSES);
        classes[i] =
            (esk_class){esk_arena_copy(call->graph->arena, name, strlen(name), call->error), usual_color(name)};
        if (!classes[i].name)
            return ESK_ERROR_MEMORY;
        category->count++;
    }
    return ESK_OK;
}

static esk_status color_classes(const esk_call *call, esk_class *classes, size_t count) {
    const esk_value *colors = &call->arguments[CLASSIFY_COLORS];
    if (colors->type != ESK_VALUE_ABSENT && colors->count != count)
        return ESK_REFUSE(call, colors->span, "classify has %zu classes, and this has %zu colours", count,
                          colors->count);
    for (size_t i = 0; i < colors->count; i++) {
        esk_value color = colors->items[i];
        color.span = colors->span;
        if (color.type != ESK_VALUE_COLOR || !color.text)
            return esk_refuse_kind(call, &color, "each of classify's 'colors'", "a fixed colour");
        classes[i].color = (uint32_t)color.number;
    }
    return ESK_OK;
}

static esk_status build_classify(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    esk_class *classes;
    ESK_TAKE(classes, call->extra_count + 1, call->graph->arena, call->error);
    ESK_TRY(name_classes(call, classes, result));
    ESK_TRY(color_classes(call, classes, result->count));
    esk_value index = esk_number_value(esk_class_index(result, call->arguments[CLASSIFY_ELSE].text));
    for (size_t i = call->extra_count; i-- > 0;)
        ESK_TRY(esk_apply(call, ESK_FORMULA_SELECT,
                          (const esk_value[]){call->extras[i], esk_number_value((double)i), index}, &index));
    return esk_value_node(call, &index, &result->node);
}

static const esk_op classify_op = {
    .info = {.name = "classify",
             .family = "Classes",
             .summary = "A named class for each place: the first whose condition holds.",
             .notes =
                 "`biome == forest` turns a class back into a mask. Usual names (sea, beach, grass, forest, "
                 "desert, dirt, rock, snow and others) have usual colours, and any other name gets one of its own.",
             .example = "height = 900m * perlin(wavelength: 3km, octaves: 6)\n"
                        "biome  = classify(sea: height < 0, beach: height < 15m, snow: height > 300m, else: forest)"},
    .parameters = {{.name = "class",
                    .meaning = "A class's name and its condition, which holds where it is above 0.",
                    .presence = ESK_ANY_NAMED},
                   {.name = "else", .meaning = "The class where no condition holds.", .takes = ESK_TAKES_NAME},
                   {.name = "colors",
                    .meaning = "A colour for each class, in order, with that of `else` last.",
                    .takes = ESK_TAKES_LIST,
                    .presence = ESK_OPTIONAL}},
    .outputs = {{.meaning = "The category."}},
    .build = build_classify,
};

const esk_op *const esk_class_ops[] = {&classify_op, NULL};
