// A world's settings, and the overrides of those and of its parameters.
#include "world/parts.h"

/// A setting's value, and the scope in which it was written: the recipe's or an override's.
typedef struct setting_source {
    esk_scope *scope;
    esk_definition *definition;
} setting_source;

#define REFUSE_SETTING(from, ...)                                                                \
    ESK_FAIL_AT((from)->scope->compiler->error, ESK_ERROR_RECIPE, &(from)->scope->recipe.source, \
                (from)->definition->line->expression->span, __VA_ARGS__)

/// An override's value is read as a recipe of one lone expression.
static esk_status open_override(esk_compiler *compiler, const esk_override *override, setting_source *from) {
    const char *name = esk_arena_print(compiler->arena, compiler->error, "the value set for '%.80s'", override->name);
    if (!name)
        return ESK_ERROR_MEMORY;
    if (override->value[esk_space_length(override->value)] == '\0')
        return ESK_FAIL(compiler->error, ESK_ERROR_RECIPE, "%s is empty", name);
    ESK_TAKE(from->scope, 1, compiler->arena, compiler->error);
    from->scope->compiler = compiler;
    from->scope->salt = esk_digest_of(override->name);
    ESK_TRY(esk_scope_open(from->scope, name, override->value, strlen(override->value)));
    from->definition = from->scope->definitions;
    return from->scope->recipe.is_lone_expression
               ? ESK_OK
               : REFUSE_SETTING(from, "this must be one value, not a line of a recipe");
}

static esk_status compile_override(const setting_source *from) {
    from->definition->state = ESK_DEFINED; // Its line is called "height" only for want of a name.
    return esk_compile_expression(from->scope, from->definition->line->expression, &from->definition->value);
}

static esk_status read_seed(const setting_source *from, uint64_t *seed) {
    const esk_literal *number = &from->definition->line->expression->number;
    *seed = number->word;
    return number->is_word
               ? ESK_OK
               : REFUSE_SETTING(from, "the seed is a whole number from 0 to 18446744073709551615, written out");
}

/// Two lengths from a list of two; or where `may_be_one`, twice one.
static bool read_two_lengths(const esk_value *value, bool may_be_one, double lengths[2]) {
    const bool is_pair = value->type == ESK_VALUE_LIST && value->count == 2;
    for (int i = 0; i < 2; i++) {
        const esk_value *length = is_pair ? &value->items[i] : value;
        if (length->type != ESK_VALUE_NUMBER || !esk_dimension_suits(length->dimension, ESK_UNIT_LENGTH))
            return false;
        lengths[i] = length->number;
    }
    return is_pair || may_be_one;
}

esk_status esk_read_extent(esk_scope *from, esk_definition *definition, double extent[2]) {
    const setting_source source = {from, definition};
    ESK_TRY(esk_scope_define(from, definition, definition->line->name_span));
    if (!read_two_lengths(&definition->value, true, extent))
        return REFUSE_SETTING(&source, "the extent is a length, or [width, height]");
    if (ESK_MIN(extent[0], extent[1]) < 1e-6 || ESK_MAX(extent[0], extent[1]) > 2 * ESK_MAX_COORDINATE)
        return REFUSE_SETTING(&source, "the extent must lie within the limits 1e-06 and %g m", 2 * ESK_MAX_COORDINATE);
    return ESK_OK;
}

static esk_status read_height_range(const setting_source *from, esk_world_info *info) {
    info->has_height_range = true;
    if (!read_two_lengths(&from->definition->value, false, info->height_range) ||
        info->height_range[0] >= info->height_range[1])
        return REFUSE_SETTING(from, "the height range is [low, high], two lengths with the lower first");
    return ESK_OK;
}

/// Finds where each setting is given: in an override, or else in the recipe.
static esk_status find_settings(const esk_world *world, esk_scope *scope, setting_source *settings) {
    for (int i = 0; i < ESK_NO_SETTING; i++)
        settings[i] = (setting_source){scope, esk_scope_find(scope, esk_setting_names[i])};
    for (size_t i = 0; i < world->overrides.count; i++) {
        const esk_setting setting = esk_setting_named(world->overrides.items[i].name);
        if (setting == ESK_EDITION_SETTING)
            return ESK_FAIL(scope->compiler->error, ESK_ERROR_RECIPE,
                            "the edition says how a recipe's text is read, so only the text can set it");
        if (setting != ESK_NO_SETTING)
            ESK_TRY(open_override(scope->compiler, &world->overrides.items[i], &settings[setting]));
    }
    return ESK_OK;
}

/// Lines that read a setting see its override too.
static esk_status override_setting(esk_scope *scope, const char *name, const setting_source *from) {
    ESK_TRY(compile_override(from));
    esk_definition *written = esk_scope_find(scope, name);
    if (written) {
        written->value = from->definition->value;
        written->state = ESK_DEFINED;
    }
    return ESK_OK;
}

static esk_status override_parameter(esk_scope *scope, const esk_override *override) {
    setting_source from;
    ESK_TRY(open_override(scope->compiler, override, &from));
    ESK_TRY(compile_override(&from));
    if (from.definition->value.type != ESK_VALUE_NUMBER)
        return REFUSE_SETTING(&from, "a parameter is set to a number, and this is %s",
                              esk_value_name(&from.definition->value));
    return esk_scope_set(scope, override->name, &from.definition->value);
}

esk_status esk_settle_world(esk_world *world, esk_scope *scope) {
    setting_source settings[ESK_NO_SETTING];
    ESK_TRY(find_settings(world, scope, settings));
    if (settings[ESK_SEED].definition)
        ESK_TRY(read_seed(&settings[ESK_SEED], &world->info.seed));
    scope->compiler->seed = world->info.seed;
    const esk_definition *edition = settings[ESK_EDITION_SETTING].definition;
    world->info.edition = edition ? (int)edition->line->expression->number.word : 1;

    for (size_t i = 0; i < world->overrides.count; i++) {
        const esk_override *override = &world->overrides.items[i];
        const esk_setting setting = esk_setting_named(override->name);
        ESK_TRY(setting == ESK_NO_SETTING ? override_parameter(scope, override)
                                          : override_setting(scope, override->name, &settings[setting]));
    }
    // Ops need the extent, so it comes before all other lines.
    world->info.has_extent = settings[ESK_EXTENT].definition != NULL;
    if (world->info.has_extent)
        ESK_TRY(esk_read_extent(settings[ESK_EXTENT].scope, settings[ESK_EXTENT].definition, world->info.extent));
    memcpy(scope->extent, world->info.extent, sizeof scope->extent);
    ESK_TRY(esk_scope_define_all(scope));
    if (settings[ESK_HEIGHT_RANGE].definition)
        ESK_TRY(read_height_range(&settings[ESK_HEIGHT_RANGE], &world->info));
    return ESK_OK;
}
