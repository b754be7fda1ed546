#include "export/batch_plan.h"

#include "base/table.h"
#include "export/job.h"
#include "formats/elevation_world.h"
#include "formats/text.h"
#include "world/edits.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/// The length of the name in a placeholder that begins at `text`, or 0. Other braces stand for themselves.
static size_t placeholder_at(const char *text) {
    const size_t length = *text == '{' ? strspn(text + 1, NAME_CHARACTERS) : 0;
    return length > 0 && text[1 + length] == '}' ? length : 0;
}

static bool names_placeholder(const char *text, const char *name) {
    return placeholder_at(text) == strlen(name) && strncmp(text + 1, name, strlen(name)) == 0;
}

static bool has_placeholder(const char *path, const char *name) {
    while (*path && !names_placeholder(path, name))
        path++;
    return *path;
}

/// Whatever might mean something to a file system or a shell parts the value with `_`: "[8km, 4km]" is "8km_4km".
static void say_value_in_path(esk_text *path, const char *value) {
    static const char kept[] = NAME_CHARACTERS ".+-%";
    for (const char *gap = ""; *(value += strcspn(value, kept)); gap = "_") {
        const int length = (int)strspn(value, kept);
        esk_say(path, "%s%.*s", gap, length, value);
        value += length;
    }
}

static esk_status say_placeholder(const esk_batch_plan *plan, const esk_batch_choice *choice, const char *text,
                                  esk_text *path) {
    if (names_placeholder(text, "seed")) {
        esk_say(path, "%" PRIu64, choice->seed);
        return ESK_OK;
    }
    for (size_t n = 0; n < plan->batch.sweep_count; n++)
        if (names_placeholder(text, choice->values[n].name)) {
            say_value_in_path(path, choice->values[n].value);
            return ESK_OK;
        }
    esk_error_set(path->error, ESK_ERROR_ARGUMENT, "a path has %.*s, which this batch does not set; it has {seed}",
                  (int)ESK_MIN(placeholder_at(text) + 2, 80), text);
    for (size_t n = 0; n < plan->batch.sweep_count; n++)
        esk_error_append(path->error, ", {%s}", choice->values[n].name);
    return ESK_ERROR_ARGUMENT;
}

esk_status esk_choose_from_batch(const esk_batch_plan *plan, size_t index, esk_batch_choice *choice, esk_arena *arena,
                                 esk_error *error) {
    for (size_t n = plan->batch.sweep_count; n-- > 0;) {
        const esk_sweep *sweep = &plan->batch.sweeps[n];
        choice->values[n] = (esk_override){sweep->name, sweep->values[index % sweep->value_count]};
        index /= sweep->value_count;
    }
    choice->seed = plan->seeds[index];
    for (size_t n = 0; n < plan->bake.output_count; n++) {
        esk_text path = {.arena = arena, .error = error};
        for (const char *rest = plan->bake.outputs[n].path; *rest;) {
            const size_t name = placeholder_at(rest), length = name > 0 ? name + 2 : 1 + strcspn(rest + 1, "{");
            if (name > 0)
                ESK_TRY(say_placeholder(plan, choice, rest, &path));
            else
                esk_say(&path, "%.*s", (int)length, rest);
            rest += length;
        }
        ESK_TRY(path.status);
        choice->outputs[n] = plan->bake.outputs[n];
        choice->outputs[n].path = path.bytes ? path.bytes : "";
    }
    return ESK_OK;
}

static esk_status refuse_batch_size(esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_LIMIT, "this batch is past the limit of %d outputs, counting each world's",
                    ESK_MAX_BATCH_OUTPUTS);
}

static esk_status list_seeds(esk_batch_plan *plan, esk_arena *arena, esk_error *error) {
    const uint64_t own = esk_world_describe(plan->world)->seed;
    const esk_seed_run only = {own, own}, *runs = plan->batch.seed_run_count > 0 ? plan->batch.seeds : &only;
    if (!runs)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the batch counts seeds, and points to none");
    const esk_seed_run *end = runs + ESK_MAX(plan->batch.seed_run_count, 1);
    for (const esk_seed_run *run = runs; run < end; run++) {
        if (run->first > run->last)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the seeds %" PRIu64 "..%" PRIu64 " run backwards", run->first,
                            run->last);
        if (run->last - run->first >= ESK_MAX_BATCH_OUTPUTS - plan->seed_count)
            return refuse_batch_size(error);
        plan->seed_count += (size_t)(run->last - run->first) + 1;
    }
    ESK_TAKE(plan->seeds, plan->seed_count, arena, error);
    uint64_t *seed = plan->seeds;
    for (const esk_seed_run *run = runs; run < end; run++)
        for (uint64_t n = 0; n <= run->last - run->first; n++)
            *seed++ = run->first + n;
    return ESK_OK;
}

static esk_status check_sweep(const esk_sweep *sweeps, size_t index, esk_error *error) {
    const esk_sweep *sweep = &sweeps[index];
    bool is_whole = sweep->name && *sweep->name && sweep->values && sweep->value_count > 0;
    for (size_t n = 0; is_whole && n < sweep->value_count; n++)
        is_whole = sweep->values[n] != NULL;
    if (!is_whole)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a sweep needs a name and at least one value, none of them NULL");
    if (strcmp(sweep->name, "seed") == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the seed is not swept as a parameter; give the seeds themselves");
    for (size_t n = 0; n < index; n++)
        if (strcmp(sweep->name, sweeps[n].name) == 0)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.80s' is swept twice", sweep->name);
    return ESK_OK;
}

static esk_status count_worlds(esk_batch_plan *plan, esk_error *error) {
    const esk_batch_request *batch = &plan->batch;
    if (batch->sweep_count > ESK_MAX_SWEEPS || (batch->sweep_count > 0 && !batch->sweeps))
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a batch has a list of at most %d sweeps", ESK_MAX_SWEEPS);
    const size_t most = ESK_MAX_BATCH_OUTPUTS / plan->bake.output_count;
    plan->count = plan->seed_count;
    for (size_t n = 0; n < batch->sweep_count; n++) {
        ESK_TRY(check_sweep(batch->sweeps, n, error));
        ESK_TRY(esk_check_elevation_sweep(plan->world, batch->sweeps[n].name, error));
        if (batch->sweeps[n].value_count > most / plan->count)
            return refuse_batch_size(error);
        plan->count *= batch->sweeps[n].value_count;
    }
    return plan->count <= most ? ESK_OK : refuse_batch_size(error);
}

static esk_status check_pattern(const esk_batch_plan *plan, const char *path, esk_error *error) {
    if (!path || !*path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an output has no file name");
    if (plan->seed_count > 1 && !has_placeholder(path, "seed"))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%.400s' needs {seed} in it, to tell %zu seeds apart", path,
                        plan->seed_count);
    for (size_t n = 0; n < plan->batch.sweep_count; n++) {
        const esk_sweep *sweep = &plan->batch.sweeps[n];
        if (sweep->value_count > 1 && !has_placeholder(path, sweep->name))
            return ESK_FAIL(
                error, ESK_ERROR_ARGUMENT,
                "'%.400s' needs {%.80s} in it, to tell %zu values apart; a decimal takes a point, not a comma", path,
                sweep->name, sweep->value_count);
    }
    return ESK_OK;
}

static esk_status claim_batch_path(esk_table *paths, const char *path, esk_arena *arena, esk_error *error) {
    uint32_t other;
    if (esk_table_find(paths, esk_digest_of(path), &other))
        return ESK_FAIL(
            error, ESK_ERROR_ARGUMENT,
            "this batch would write '%.600s' twice; give each value once, with something between the braces", path);
    return esk_table_put(paths, esk_digest_of(path), 0, arena, error);
}

static esk_status check_paths_differ(const esk_batch_plan *plan, esk_error *error) {
    esk_arena kept = {.memory = esk_world_memory(plan->world)}, scratch = kept;
    esk_table paths = {0};
    esk_status status = claim_batch_path(&paths, plan->index, &kept, error);
    for (size_t index = 0; index < plan->count && status == ESK_OK; index++) {
        esk_batch_choice choice;
        status = esk_choose_from_batch(plan, index, &choice, &scratch, error);
        for (size_t n = 0; n < plan->bake.output_count && status == ESK_OK; n++)
            status = claim_batch_path(&paths, choice.outputs[n].path, &kept, error);
        esk_arena_clear(&scratch);
    }
    esk_arena_clear(&kept);
    return status;
}

static const char *usual_index(const esk_bake_request *bake, esk_arena *arena, esk_error *error) {
    const char *path = bake->outputs[0].path;
    int length = 0;
    for (const char *rest = path; *rest && !placeholder_at(rest); rest++)
        length = esk_is_separator(*rest) ? (int)(rest - path) + 1 : length;
    return esk_arena_print(arena, error, "%.*sindex.csv", length, path);
}

esk_status esk_plan_batch(const esk_world *world, const esk_batch_request *batch, const esk_bake_request *bake,
                          esk_batch_plan *plan, esk_arena *arena, esk_error *error) {
    *plan = (esk_batch_plan){.world = world,
                             .batch = ESK_BATCH_REQUEST_DEFAULT,
                             .bake = ESK_BAKE_REQUEST_DEFAULT,
                             .window = ESK_WINDOW_REQUEST_DEFAULT};
    ESK_TRY(esk_read_sized(batch, &plan->batch, sizeof plan->batch, "esk_batch_request", error));
    ESK_TRY(esk_read_sized(bake, &plan->bake, sizeof plan->bake, "esk_bake_request", error));
    ESK_TRY(esk_read_sized(plan->batch.window, &plan->window, sizeof plan->window, "esk_window_request", error));
    ESK_TRY(esk_check_bake_request(&plan->bake, error));
    if (esk_edits_of(world).end > 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "edits belong to one world, so a batch cannot have them");
    ESK_TRY(list_seeds(plan, arena, error));
    ESK_TRY(count_worlds(plan, error));
    for (size_t n = 0; n < plan->bake.output_count; n++)
        ESK_TRY(check_pattern(plan, plan->bake.outputs[n].path, error));
    plan->index = plan->batch.index ? plan->batch.index : usual_index(&plan->bake, arena, error);
    return plan->index ? check_paths_differ(plan, error) : ESK_ERROR_MEMORY;
}

esk_digest esk_batch_key(const esk_batch_plan *plan, const esk_batch_choice *choice, const esk_world *world) {
    const esk_window_request *window = &plan->window;
    const esk_bake_request *bake = &plan->bake;
    // clang-format off
    const double numbers[] = {
        window->nx, window->ny, window->nz, window->step, window->origin_axes, window->origin[0], window->origin[1],
        window->origin[2], plan->batch.detail, plan->batch.detail_steps, plan->batch.draws_maps,
        bake->has_range, bake->range.low, bake->range.high, bake->target, bake->omits_features,
        bake->has_contours, bake->contour_interval, bake->has_scale_bar, bake->has_legend,
        bake->omits_labels, bake->is_atlas,
        bake->tiling.columns, bake->tiling.rows, bake->tiling.shares_edges,
        bake->place.epsg, bake->place.easting, bake->place.northing,
        bake->mesh.has_max_error, bake->mesh.max_error, (double)bake->mesh.max_triangles, bake->mesh.is_fast,
        bake->mesh.colors, bake->mesh.omits_water, bake->mesh.base, bake->mesh.has_model_level, bake->mesh.model_level,
        bake->mesh.omits_models[0], bake->mesh.omits_models[1], bake->mesh.omits_models[2],
    };
    // clang-format on
    esk_digest key = esk_digest_of(esk_version());
    esk_digest_text(&key, esk_world_describe(world)->fingerprint);
    esk_digest_text(&key, window->layer ? window->layer : "");
    esk_digest_text(&key, bake->font ? bake->font : "");
    esk_digest_text(&key, bake->title ? bake->title : "");
    for (size_t n = 0; n < ESK_COUNT(numbers); n++)
        esk_digest_number(&key, numbers[n]);
    for (const esk_output *output = choice->outputs; output < choice->outputs + bake->output_count; output++) {
        esk_digest_text(&key, output->path);
        esk_digest_text(&key, output->layer ? output->layer : "height");
        esk_digest_word(&key, 2 * (uint64_t)output->encoding + output->is_south_first);
    }
    return key;
}
