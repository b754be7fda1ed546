// Biomes from temperature and moisture, after the diagram in Whittaker's "Communities and Ecosystems" (1975).
//
// His diagram is a triangle, since cold air carries little rain. Moisture here runs from 0 to 1 at any temperature,
// which stretches it to a square; the bands below are rectangles that follow its regions roughly.
#include "ops/op.h"

#include "recipe/number.h"
#include "recipe/tokens.h"

#define MOST_BANDS 200

/// How far to each side of a band's limits its colour fades into the next.
#define BLENDED_TEMPERATURE 2.0
#define BLENDED_MOISTURE 0.09

enum { BIOME_TEMPERATURE, BIOME_MOISTURE, BIOME_SEA, BIOME_BEACH, BIOME_ROCK, BIOME_SNOW, BIOME_BANDS };

/// A place belongs to the first band whose limits it is under, or else to the last.
typedef struct climate_band {
    esk_class class;
    double temperature, moisture;
} climate_band;

typedef struct climate_bands {
    const climate_band *items;
    size_t count;
} climate_bands;

#define NO_BAND_LIMIT FLT_MAX

static const climate_band whittaker_bands[] = {
    {{"ice", 0xeef3f6}, -8, NO_BAND_LIMIT},
    {{"tundra", 0xaaa98c}, -2, NO_BAND_LIMIT},
    {{"grassland", 0xb3bb78}, 4, 0.25},
    {{"taiga", 0x557a5e}, 4, NO_BAND_LIMIT},
    {{"desert", 0xe0cb98}, 19, 0.12},
    {{"grassland", 0xb3bb78}, 19, 0.32},
    {{"shrubland", 0x93a868}, 19, 0.46},
    {{"forest", 0x6a9358}, 19, 0.76},
    {{"rainforest", 0x4a8058}, 19, NO_BAND_LIMIT},
    {{"desert", 0xe0cb98}, NO_BAND_LIMIT, 0.25},
    {{"savanna", 0xbfb878}, NO_BAND_LIMIT, 0.58},
    {{"jungle", 0x47824c}, NO_BAND_LIMIT, NO_BAND_LIMIT},
};

/// The classes that a condition gives, whatever the climate, in the order of their parameters.
static const esk_class ground_classes[] = {
    {"sea", 0x3a6ea5}, {"beach", 0xdccf9f}, {"rock", 0x968e84}, {"snow", 0xf4f6f8}};

static esk_status read_band(const esk_call *call, const esk_value *list, size_t index, climate_band *band) {
    const esk_value *row = &list->items[index], *parts = row->items;
    if (row->type != ESK_VALUE_LIST || row->count != 4 || parts[0].type != ESK_VALUE_STRING ||
        parts[1].type != ESK_VALUE_COLOR || !parts[1].text || parts[2].type != ESK_VALUE_NUMBER ||
        parts[3].type != ESK_VALUE_NUMBER)
        return ESK_REFUSE(call, list->span,
                          "biome's band %zu must be a name in quotes, a colour, a temperature and a moisture, as in "
                          "[\"steppe\", \"#b3bb78\", 15, 0.3]",
                          index + 1);
    const size_t length = strlen(parts[0].text);
    if (length == 0 || length > ESK_MAX_NAME_LENGTH || esk_name_length(parts[0].text) != length)
        return ESK_REFUSE(call, list->span,
                          "biome's band %zu needs a name that a recipe can write, such as \"salt_marsh\"", index + 1);
    const char *name = esk_arena_copy(call->graph->arena, parts[0].text, length, call->error);
    *band = (climate_band){{name, (uint32_t)parts[1].number}, parts[2].number, parts[3].number};
    return name ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status read_bands(const esk_call *call, climate_bands *bands) {
    const esk_value *list = &call->arguments[BIOME_BANDS];
    *bands = (climate_bands){whittaker_bands, ESK_COUNT(whittaker_bands)};
    if (list->type == ESK_VALUE_ABSENT)
        return ESK_OK;
    if (list->count < 1 || list->count > MOST_BANDS)
        return ESK_REFUSE(call, list->span, "biome needs from 1 band to the limit of %d, and this has %zu", MOST_BANDS,
                          list->count);
    ESK_TRY(esk_graph_spend(call->graph, list->count * (list->count + 200), call->error));
    climate_band *items;
    ESK_TAKE(items, list->count, call->graph->scratch, call->error);
    for (size_t b = 0; b < list->count; b++)
        ESK_TRY(read_band(call, list, b, &items[b]));
    *bands = (climate_bands){items, list->count};
    return ESK_OK;
}

/// The bands' classes, and then those of the conditions that are given. A name keeps its first place and colour.
static esk_status list_biomes(const esk_call *call, climate_bands bands, esk_value *category) {
    esk_class *classes;
    ESK_TAKE(classes, bands.count + ESK_COUNT(ground_classes), call->graph->arena, call->error);
    *category = (esk_value){.type = ESK_VALUE_CATEGORY, .classes = classes, .span = call->span};
    for (size_t b = 0; b < bands.count; b++)
        if (esk_class_index(category, bands.items[b].class.name) < 0)
            classes[category->count++] = bands.items[b].class;
    for (size_t g = 0; g < ESK_COUNT(ground_classes); g++)
        if (call->arguments[BIOME_SEA + g].type != ESK_VALUE_ABSENT &&
            esk_class_index(category, ground_classes[g].name) < 0)
            classes[category->count++] = ground_classes[g];
    return ESK_OK;
}

static esk_status test_band(const esk_call *call, const climate_band *band, esk_value *holds) {
    esk_value is_colder, is_drier;
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_LESS, call->arguments[BIOME_TEMPERATURE], esk_number_value(band->temperature),
                        &is_colder));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_LESS, call->arguments[BIOME_MOISTURE], esk_number_value(band->moisture),
                        &is_drier));
    return esk_apply_2(call, ESK_FORMULA_MIN, is_colder, is_drier, holds);
}

/// Makes `index` that of the class `name` where `condition` holds.
static esk_status overlay_biome(const esk_call *call, const esk_value *category, const char *name, esk_value condition,
                                esk_value *index) {
    const esk_value operands[] = {condition, esk_number_value(esk_class_index(category, name)), *index};
    return esk_apply(call, ESK_FORMULA_SELECT, operands, index);
}

static esk_status choose_biomes(const esk_call *call, climate_bands bands, esk_value *result) {
    ESK_TRY(list_biomes(call, bands, result));
    esk_value index = esk_number_value(esk_class_index(result, bands.items[bands.count - 1].class.name));
    for (size_t b = bands.count - 1; b-- > 0;) {
        esk_value holds;
        ESK_TRY(test_band(call, &bands.items[b], &holds));
        ESK_TRY(overlay_biome(call, result, bands.items[b].class.name, holds, &index));
    }
    for (size_t g = ESK_COUNT(ground_classes); g-- > 0;)
        if (call->arguments[BIOME_SEA + g].type != ESK_VALUE_ABSENT)
            ESK_TRY(overlay_biome(call, result, ground_classes[g].name, call->arguments[BIOME_SEA + g], &index));
    return esk_value_node(call, &index, &result->node);
}

/// Falls from 1 to 0 as `value` passes `limit`.
static esk_status fade_past(const esk_call *call, esk_value value, double limit, double width, esk_value *share) {
    const esk_value operands[] = {esk_number_value(limit + width), esk_number_value(limit - width), value};
    *share = esk_number_value(1);
    return limit < NO_BAND_LIMIT ? esk_apply(call, ESK_FORMULA_SMOOTHSTEP, operands, share) : ESK_OK;
}

/// As a node, since the formula that mixes colours does not fold numbers.
static esk_status biome_color(const esk_call *call, const esk_value *category, const char *name, esk_value *color) {
    *color = (esk_value){.type = ESK_VALUE_COLOR, .span = call->span};
    const float bits = (float)category->classes[esk_class_index(category, name)].color;
    return esk_graph_constant(call->graph, bits, &color->node, call->error);
}

/// Mixes `share` of the colour of the class `name` into `color`.
static esk_status tint_with_biome(const esk_call *call, const esk_value *category, const char *name, esk_value share,
                                  esk_value *color) {
    esk_value operands[] = {*color, {0}, share};
    ESK_TRY(biome_color(call, category, name, &operands[1]));
    ESK_TRY(esk_apply(call, ESK_FORMULA_MIX_COLORS, operands, color));
    color->type = ESK_VALUE_COLOR;
    return ESK_OK;
}

static esk_status blend_biomes(const esk_call *call, climate_bands bands, const esk_value *category, esk_value *color) {
    const esk_value *given = call->arguments;
    ESK_TRY(biome_color(call, category, bands.items[bands.count - 1].class.name, color));
    for (size_t b = bands.count - 1; b-- > 0;) {
        const climate_band *band = &bands.items[b];
        esk_value colder, drier, share;
        ESK_TRY(fade_past(call, given[BIOME_TEMPERATURE], band->temperature, BLENDED_TEMPERATURE, &colder));
        ESK_TRY(fade_past(call, given[BIOME_MOISTURE], band->moisture, BLENDED_MOISTURE, &drier));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, colder, drier, &share));
        ESK_TRY(tint_with_biome(call, category, band->class.name, share, color));
    }
    for (size_t g = ESK_COUNT(ground_classes); g-- > 0;)
        if (given[BIOME_SEA + g].type != ESK_VALUE_ABSENT)
            ESK_TRY(tint_with_biome(call, category, ground_classes[g].name, given[BIOME_SEA + g], color));
    return ESK_OK;
}

static esk_status build_biome(const esk_op *op, const esk_call *call, esk_value *result) {
    climate_bands bands;
    esk_value *outputs;
    ESK_TRY(read_bands(call, &bands));
    ESK_TAKE(outputs, 2, call->graph->scratch, call->error);
    ESK_TRY(choose_biomes(call, bands, &outputs[0]));
    ESK_TRY(blend_biomes(call, bands, &outputs[0], &outputs[1]));
    for (int i = 0; i < 2; i++)
        outputs[i].label = op->outputs[i].name;
    *result = outputs[0];
    result->outputs = outputs;
    result->output_count = 2;
    return ESK_OK;
}

static const esk_op biome_op = {
    .info = {.name = "biome",
             .family = "Climate",
             .summary = "What grows in a climate, by Whittaker's diagram or by bands of your own.",
             .notes = "Under -8 degrees it is ice, and under -2 tundra. Under 4 it is grassland, or taiga from a "
                      "moisture of 0.25. Under 19 it is desert, grassland from 0.12, shrubland from 0.32, forest from "
                      "0.46 and rainforest from 0.76. Warmer, it is desert, savanna from 0.25 and jungle from 0.58. "
                      "The first of `sea`, `beach`, `rock` and `snow` that holds overrides the climate.",
             .example = "height = 2500m * perlin(wavelength: 9km, octaves: 6)\n"
                        "wet    = 0.5 + 0.5 * perlin(wavelength: 5km, octaves: 4)\n"
                        "biome  = biome(temperature(height), wet, sea: height < 0, rock: slope(height) > 40deg)"},
    .parameters = {{.name = "temperature", .meaning = "The year's mean, in degrees Celsius."},
                   {.name = "moisture", .meaning = "From 0 for parched to 1 for sodden.", .unit = ESK_UNIT_NONE},
                   {.name = "sea", .meaning = "Where there is water: `water > height`.", .presence = ESK_OPTIONAL},
                   {.name = "beach", .meaning = "Where there is sand: `height < 3m`.", .presence = ESK_OPTIONAL},
                   {.name = "rock", .meaning = "Where it is bare: `slope(height) > 40deg`.", .presence = ESK_OPTIONAL},
                   {.name = "snow", .meaning = "Where snow lies all year.", .presence = ESK_OPTIONAL},
                   {.name = "bands",
                    .meaning = "Up to 200 of `[\"name\", \"#rrggbb\", temperature, moisture]`, in place of the "
                               "diagram. A place takes the first that it is both colder and drier than, or else the "
                               "last.",
                    .takes = ESK_TAKES_LIST,
                    .presence = ESK_OPTIONAL}},
    .outputs = {{.name = "class", .meaning = "The category."},
                {.name = "color",
                 .meaning =
                     "The classes' colours, fading into one another. A condition between 0 and 1 tints by that much."}},
    .build = build_biome,
};

const esk_op *const esk_biome_ops[] = {&biome_op, NULL};
