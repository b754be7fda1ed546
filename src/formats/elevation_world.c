#include "formats/elevation_world.h"

#include "formats/input_file.h"
#include "formats/readers.h"
#include "formats/text.h"

#include <esker/ops.h>

#include <stdio.h>
#include <string.h>

/// NULL if there is none. The first is the file itself, and cannot be set.
static const esk_op_parameter *find_heightmap_parameter(const char *name) {
    const esk_op_parameter *parameter;
    for (size_t n = 1; name && (parameter = esk_op_parameter_at(esk_op_find("heightmap"), n)); n++)
        if (strcmp(parameter->name, name) == 0)
            return parameter;
    return NULL;
}

static bool is_set_again(const esk_world_options *options, size_t index) {
    for (size_t n = index + 1; n < options->override_count; n++)
        if (options->overrides[n].name && strcmp(options->overrides[n].name, options->overrides[index].name) == 0)
            return true;
    return false;
}

/// Writes the recipe, and leaves in `options` the overrides that it did not take.
static esk_status write_elevation_recipe(esk_world_options *options, esk_text *recipe) {
    const char *name = esk_last_part(options->name);
    const char quote = strchr(name, '"') ? '\'' : '"';
    if (strchr(name, quote) || strchr(name, '\\'))
        return ESK_UNREADABLE(recipe->error, options->name, "a recipe cannot spell that name; rename the file");
    esk_override *others;
    size_t other_count = 0;
    ESK_TAKE(others, options->override_count, recipe->arena, recipe->error);
    esk_say(recipe, "height = heightmap(%c%s%c", quote, name, quote);
    for (size_t n = 0; n < options->override_count; n++) {
        const esk_override *given = &options->overrides[n];
        const esk_op_parameter *parameter = given->value ? find_heightmap_parameter(given->name) : NULL;
        if (!parameter) {
            others[other_count++] = *given;
        } else if (!is_set_again(options, n)) {
            esk_say(recipe, ", %s: %s", given->name, given->value);
        }
    }
    esk_say(recipe, ")\nextent = height.extent\n");
    options->overrides = others, options->override_count = other_count;
    return recipe->status;
}

/// The user wrote no recipe, so a fault of the file's is not shown under a line of one.
static void leave_out_recipe(const char *path, esk_error *error) {
    const esk_error placed = *error;
    const char *cause = placed.message + ESK_MIN(strlen(path), strlen(placed.message));
    cause += strspn(cause, ":0123456789");
    cause += *cause == ' ';
    const char *hints = strchr(cause, '\n');
    for (int line = 0; hints && line < 2; line++)
        hints = strchr(hints + 1, '\n');
    esk_error_set(error, placed.status, "%.*s%s", (int)strcspn(cause, "\n"), cause, hints ? hints : "");
    for (const char *at = hints ? strchr(hints, '\'') : NULL; at; at = strchr(at + 1, '\'')) {
        char name[32];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(at + 1, "'"), at + 1);
        if (find_heightmap_parameter(name))
            esk_error_append(error, "\nfor a file that is the whole world, write: --set %s=...", name);
    }
}

esk_status esk_open_elevation_world(const esk_world_options *options, esk_world **world, esk_error *error) {
    if (options->override_count > 0 && !options->overrides)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the options count %zu overrides, and point to none",
                        options->override_count);
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    esk_arena arena = {.memory = &memory};
    esk_world_options settled = *options;
    esk_text recipe = {.arena = &arena, .error = error};
    esk_status status = write_elevation_recipe(&settled, &recipe);
    if (status == ESK_OK)
        status = esk_world_create(recipe.bytes, &settled, world, error);
    if (error && (status == ESK_ERROR_READ || status == ESK_ERROR_LIMIT) && error->line > 0)
        leave_out_recipe(options->name, error);
    esk_arena_clear(&arena);
    return status;
}

esk_status esk_check_elevation_sweep(const esk_world *world, const char *name, esk_error *error) {
    if (!esk_names_raster(esk_world_describe(world)->name) || !find_heightmap_parameter(name))
        return ESK_OK;
    return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                    "a batch cannot vary '%s' of a file that is the whole world\n"
                    "write a recipe that gives heightmap a parameter there, and vary that",
                    name);
}
