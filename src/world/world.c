// Making, deriving and destroying worlds.
#include "world/world.h"

#include "base/float_mode.h"
#include "graph/cache.h"
#include "world/parts.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_OVERRIDES 4096

static esk_status keep_string(esk_world *world, const char *text, const char **copy, esk_error *error) {
    *copy = esk_arena_copy(&world->arena, text, strlen(text), error);
    return *copy ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status keep_override(esk_world *world, esk_override given, esk_error *error) {
    if (!given.name || !given.value)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an override needs a name and a value, not NULL");
    size_t i = 0;
    while (i < world->overrides.count && strcmp(world->overrides.items[i].name, given.name) != 0)
        i++;
    if (i == world->overrides.count)
        ESK_PUSH(world->overrides, &world->arena, error, given);
    ESK_TRY(keep_string(world, given.name, &world->overrides.items[i].name, error));
    return keep_string(world, given.value, &world->overrides.items[i].value, error);
}

/// Those of `base`, which may be NULL, and then those of the options.
static esk_status keep_overrides(esk_world *world, const esk_world *base, const esk_world_options *options,
                                 esk_error *error) {
    if (options->override_count > MOST_OVERRIDES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "there are more than the limit of %d overrides", MOST_OVERRIDES);
    if (options->override_count > 0 && !options->overrides)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the options count %zu overrides, and point to none",
                        options->override_count);
    for (size_t i = 0; base && i < base->overrides.count; i++)
        ESK_TRY(keep_override(world, base->overrides.items[i], error));
    for (size_t i = 0; i < options->override_count; i++)
        ESK_TRY(keep_override(world, options->overrides[i], error));
    char seed[24];
    (void)snprintf(seed, sizeof seed, "%" PRIu64, options->seed);
    return options->has_seed || options->seed != 0 ? keep_override(world, (esk_override){"seed", seed}, error) : ESK_OK;
}

/// With NULL `text`, the recipe is the parent's.
static esk_status compile_world(esk_world *world, const esk_world *parent, const char *text,
                                const esk_world_options *options, esk_arena *scratch, esk_error *error) {
    const esk_world *base = text ? NULL : parent;
    ESK_TRY(keep_overrides(world, base, options, error));
    esk_loader *loader = &world->inputs.loader;
    *loader = parent && !options->loader ? parent->inputs.loader : (esk_loader)ESK_LOADER_DEFAULT;
    ESK_TRY(esk_read_sized(options->loader, loader, sizeof *loader, "esk_loader", error));
    if (base && memcmp(loader, &base->inputs.loader, sizeof *loader) == 0)
        world->inputs.inherited = &base->inputs;
    ESK_TRY(keep_string(world,
                        options->name ? options->name
                        : base        ? base->info.name
                                      : "recipe",
                        &world->info.name, error));

    esk_compiler compiler = {.graph = &world->graph, .arena = scratch, .inputs = &world->inputs, .error = error};
    esk_scope scope = {.compiler = &compiler};
    const size_t size = base ? strlen(base->info.text) : options->text_size > 0 ? options->text_size : strlen(text);
    ESK_TRY(esk_graph_init(&world->graph, &world->arena, scratch, error));
    ESK_TRY(esk_scope_open(&scope, world->info.name, base ? base->info.text : text, size));
    ESK_TRY(keep_string(world, scope.recipe.source.text, &world->info.text, error));
    ESK_TRY(esk_settle_world(world, &scope));
    return esk_list_layers(world, &scope);
}

/// Takes over the caller's hold on `runtime`, whether it succeeds or not. On failure it returns NULL.
static esk_world *begin_world(esk_runtime *runtime, esk_error *error) {
    esk_world *made = esk_allocate(&runtime->memory, 1, sizeof *made, error);
    if (!made) {
        esk_runtime_let_go(runtime);
        return NULL;
    }
    *made = (esk_world){.runtime = runtime,
                        .holders = 1,
                        .arena = {.memory = &runtime->memory},
                        .info = {.simd = runtime->machine.kernels->simd, .threads = runtime->threads}};
    return made;
}

/// Likewise takes over the hold on `runtime`.
static esk_status build_world(esk_runtime *runtime, const esk_world *parent, const char *text,
                              const esk_world_options *options, esk_world **world, esk_error *error) {
    esk_world *made = begin_world(runtime, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    esk_arena scratch = {.memory = &runtime->memory};
    esk_error failure = {0};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = compile_world(made, parent, text, options, &scratch, &failure);
    esk_float_mode_leave(mode);
    esk_arena_clear(&scratch);
    if (status == ESK_OK) {
        *world = made;
        return ESK_OK;
    }
    if (error)
        *error = failure;
    esk_world_destroy(made);
    return status;
}

static esk_status read_world_options(const esk_world_options *given, esk_world_options *options, esk_world **world,
                                     esk_error *error) {
    *options = (esk_world_options)ESK_WORLD_OPTIONS_DEFAULT;
    if (!world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the new world is NULL");
    *world = NULL;
    return esk_read_sized(given, options, sizeof *options, "esk_world_options", error);
}

esk_status esk_world_create(const char *text, const esk_world_options *options, esk_world **world, esk_error *error) {
    esk_world_options settled;
    ESK_TRY(read_world_options(options, &settled, world, error));
    if (!text)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the recipe's text is NULL");
    esk_runtime *runtime;
    ESK_TRY(esk_runtime_create(&settled, &runtime, error));
    return build_world(runtime, NULL, text, &settled, world, error);
}

esk_status esk_blank_world(const esk_world_options *options, esk_world **world, esk_error *error) {
    esk_world_options settled;
    esk_runtime *runtime;
    ESK_TRY(read_world_options(options, &settled, world, error));
    ESK_TRY(esk_runtime_create(&settled, &runtime, error));
    esk_world *made = begin_world(runtime, error);
    if (!made || keep_string(made, settled.name ? settled.name : "remote", &made->info.name, error) != ESK_OK) {
        esk_world_destroy(made);
        return ESK_ERROR_MEMORY;
    }
    *world = made;
    return ESK_OK;
}

esk_status esk_world_derive(const esk_world *parent, const char *text, const esk_world_options *options,
                            esk_world **world, esk_error *error) {
    esk_world_options settled;
    ESK_TRY(read_world_options(options, &settled, world, error));
    if (!parent)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the parent world is NULL");
    esk_runtime_hold(parent->runtime);
    return build_world(parent->runtime, parent, text, &settled, world, error);
}

esk_status esk_lay_edits_over(const esk_world *base, esk_edit_span edits, esk_digest fingerprint, esk_world **world,
                              esk_error *error) {
    esk_world *made = *world = esk_allocate(&base->runtime->memory, 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    const size_t first = offsetof(esk_world, runtime);
    memcpy((char *)made + first, (const char *)base + first, sizeof *made - first);
    atomic_init(&made->holders, 1);
    made->edits = edits;
    esk_set_fingerprint(made, fingerprint);
    esk_runtime_hold(made->runtime);
    esk_edits_hold(edits.list);
    return ESK_OK;
}

void esk_world_hold(const esk_world *world) {
    atomic_fetch_add(&((esk_world *)world)->holders, 1);
}

void esk_world_destroy(esk_world *world) {
    if (!world || atomic_fetch_sub(&world->holders, 1) > 1)
        return;
    esk_runtime *runtime = world->runtime;
    if (world->edits.list) {
        esk_edits_destroy((esk_edits *)world->edits.list);
    } else {
        esk_close_inputs(&world->inputs);
        esk_arena_clear(&world->arena);
    }
    esk_release(&runtime->memory, world);
    esk_runtime_let_go(runtime);
}

esk_edit_span esk_edits_of(const esk_world *world) {
    return world->edits;
}

const esk_world_info *esk_world_describe(const esk_world *world) {
    return world ? &world->info : NULL;
}

const char *esk_world_notice_at(const esk_world *world, size_t index) {
    return world && index < world->inputs.notices.count ? world->inputs.notices.items[index] : NULL;
}

const char *esk_world_input_at(const esk_world *world, size_t index) {
    return index < world->inputs.paths.count ? world->inputs.paths.items[index] : NULL;
}

esk_cache_report esk_world_cache(const esk_world *world) {
    return world ? esk_cache_describe(world->runtime->machine.cache) : (esk_cache_report){0};
}

esk_memory *esk_world_memory(const esk_world *world) {
    return &world->runtime->memory;
}

esk_workers *esk_world_workers(const esk_world *world) {
    return world->runtime->machine.workers;
}

const esk_override *esk_world_override_at(const esk_world *world, size_t index) {
    return index < world->overrides.count ? &world->overrides.items[index] : NULL;
}
