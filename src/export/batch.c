// A batch in three steps: compile every world and see which are finished; bake the others; write the index.
#include "base/float_mode.h"
#include "base/threads.h"
#include "export/bake.h"
#include "export/batch_index.h"
#include "export/job.h"
#include "export/tally.h"
#include "formats/folders.h"
#include "scene/map_subject.h"
#include "scene/window.h"
#include "world/world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/// Larger worlds keep all the threads busy by themselves, so they go one at a time, and share neither memory nor cache.
#define MOST_SAMPLES_SIDE_BY_SIDE (2049 * 2049)

/// The share of the progress that the first step stands for.
#define SURVEY_SHARE 0.01

typedef struct batch_run {
    esk_batch_plan plan;
    esk_arena arena;
    esk_journal journal;
    esk_batch_row *rows;
    ESK_ARRAY(size_t) pending; ///< The worlds to bake.

    esk_lock lock; ///< Guards the host's callbacks, and all below.
    double done;   ///< Worlds baked, with the shares of those in hand.
    bool is_cancelled;
} batch_run;

/// One world, while it is looked at or baked.
typedef struct batch_item {
    batch_run *run;
    esk_batch_row *row;
    esk_arena arena;
    esk_batch_choice choice;
    esk_world *world;
    esk_digest key;

    double done;
    esk_text paths; ///< Of the files written, each with a zero after it.
    esk_tally heights;
    bool has_heights;
} batch_item;

typedef esk_status batch_step(batch_item *item, esk_error *error);

/// A recipe's mistake keeps its place at the start.
static void name_failed_world(const batch_item *item, esk_error *error) {
    esk_error_append(error, "%sin the batch, at seed %" PRIu64, error->line > 0 ? "\n" : "; ", item->choice.seed);
    for (size_t n = 0; n < item->run->plan.batch.sweep_count; n++)
        esk_error_append(error, ", %s=%s", item->choice.values[n].name, item->choice.values[n].value);
}

static esk_status derive_and_step(batch_item *item, batch_step *step, esk_error *error) {
    const esk_batch_plan *plan = &item->run->plan;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = true, options.seed = item->choice.seed;
    options.overrides = item->choice.values, options.override_count = plan->batch.sweep_count;
    ESK_TRY(esk_world_derive(plan->world, NULL, &options, &item->world, error));
    item->key = esk_batch_key(plan, &item->choice, item->world);
    return step(item, error);
}

static esk_status with_batch_world(batch_run *run, size_t index, batch_step *step, esk_error *error) {
    batch_item item = {.run = run, .row = &run->rows[index], .arena.memory = run->arena.memory};
    esk_status status = esk_choose_from_batch(&run->plan, index, &item.choice, &item.arena, error);
    if (status == ESK_OK) {
        status = derive_and_step(&item, step, error);
        if (status != ESK_OK && status != ESK_ERROR_CANCELLED)
            name_failed_world(&item, error);
    }
    esk_world_destroy(item.world);
    esk_arena_clear(&item.arena);
    return status;
}

static esk_status recall_world(batch_item *item, esk_error *error) {
    (void)error;
    memcpy(item->row->fingerprint, esk_world_describe(item->world)->fingerprint, sizeof item->row->fingerprint);
    item->row->is_finished = esk_journal_recall(&item->run->journal, item->key, &item->row->result);
    return ESK_OK;
}

static bool report_world_progress(void *user, double done) {
    batch_item *item = user;
    batch_run *run = item->run;
    esk_lock_take(&run->lock);
    run->done += ESK_MAX(done - item->done, 0);
    item->done = ESK_MAX(done, item->done);
    const double share = SURVEY_SHARE + (1 - SURVEY_SHARE) * run->done / (double)run->pending.count;
    if (!run->is_cancelled)
        run->is_cancelled = esk_tell_progress(run->plan.batch.progress, ESK_MIN(share, 1), NULL) != ESK_OK;
    const bool goes_on = !run->is_cancelled;
    esk_lock_give(&run->lock);
    return goes_on;
}

static void note_written_file(void *user, const esk_file_report *report) {
    batch_item *item = user;
    esk_batch_result *result = &item->row->result;
    esk_say(&item->paths, "%s%c", report->path, 0);
    if (report->sidecar)
        esk_say(&item->paths, "%s%c", report->sidecar, 0);
    if (report->contents == ESK_CONTENTS_RASTER) {
        result->clipped += report->clipped, result->not_finite += report->not_finite;
        if (report->range_source != ESK_RANGE_UNUSED && isnan(result->range.low))
            result->range = report->range;
        if (item->has_heights && strcmp(report->layer, "height") == 0)
            esk_merge_tallies(&item->heights, &(esk_tally){.finite = 1, .values = report->values});
    }
    const esk_bake_request *bake = &item->run->plan.bake;
    esk_lock_take(&item->run->lock);
    if (bake->written)
        bake->written(bake->user, report);
    esk_lock_give(&item->run->lock);
}

/// Whether the bake will measure `height` in passing. Only a raster does.
static bool writes_heights(const esk_batch_plan *plan) {
    for (size_t n = 0; n < plan->bake.output_count && !plan->batch.draws_maps; n++) {
        const esk_output *output = &plan->bake.outputs[n];
        const esk_output_file file = {.path = output->path};
        if ((!output->layer || strcmp(output->layer, "height") == 0) && esk_holds_raster(&file))
            return true;
    }
    return false;
}

static esk_status measure_heights(batch_item *item, const esk_grid *window, esk_progress progress, esk_error *error) {
    const esk_strips strips = esk_cut_strips(window, 1);
    esk_arena scratch = {.memory = item->arena.memory};
    float *values;
    ESK_TAKE(values, (size_t)window->nx * (size_t)strips.rows, &scratch, error);
    esk_status status = ESK_OK;
    for (int64_t index = 0; index < strips.count && status == ESK_OK; index++) {
        esk_stage stage = esk_stage_of(progress, (double)index, 1, (double)strips.count);
        esk_grid strip = esk_strip_at(&strips, index);
        strip.progress = esk_stage_progress(&stage);
        status = esk_sample_grid(item->world, "height", &strip, values, error);
        if (status == ESK_OK)
            status = esk_tally_add(&item->heights, values, (size_t)strip.nx * (size_t)strip.ny, NULL, NULL, error);
    }
    esk_arena_clear(&scratch);
    return status;
}

static esk_status write_world_files(batch_item *item, const esk_grid *window, esk_error *error) {
    const esk_batch_plan *plan = &item->run->plan;
    esk_bake_request request = plan->bake;
    request.outputs = item->choice.outputs;
    request.written = note_written_file, request.user = item;
    esk_made_folders made[ESK_MAX_OUTPUTS];
    esk_status status = ESK_OK;
    size_t count = 0;
    for (; count < request.output_count && status == ESK_OK; count++)
        status = esk_make_output_folders(request.outputs[count].path, &made[count], error);
    if (status == ESK_OK)
        status = (plan->batch.draws_maps ? esk_bake_maps : esk_bake)(item->world, window, &request, error);
    while (status != ESK_OK && count > 0)
        esk_unmake_folders(&made[--count]);
    return status;
}

static esk_status plan_batch_window(const esk_batch_plan *plan, const esk_world *world, esk_grid *window,
                                    esk_error *error) {
    *window = (esk_grid)ESK_GRID_DEFAULT;
    ESK_TRY(esk_plan_target_window(world, &plan->window, plan->bake.target, &plan->bake.tiling, window, error));
    window->detail = plan->batch.detail + plan->batch.detail_steps * window->step;
    return ESK_OK;
}

static esk_status bake_world(batch_item *item, esk_error *error) {
    const esk_batch_plan *plan = &item->run->plan;
    const esk_progress progress = {report_world_progress, item};
    esk_grid window;
    ESK_TRY(plan_batch_window(plan, item->world, &window, error));
    const esk_layer *height = esk_world_find_layer(item->world, "height", NULL);
    item->has_heights = height && esk_holds_amounts(height);
    esk_stage measuring = {progress, 0, item->has_heights && !writes_heights(plan) ? 0.5 : 0};
    if (measuring.end > 0) {
        esk_grid measured = window;
        measured.nz = height && height->is_volume ? window.nz : 1;
        ESK_TRY(measure_heights(item, &measured, esk_stage_progress(&measuring), error));
    }

    esk_stage writing = {progress, measuring.end, 1};
    window.progress = esk_stage_progress(&writing);
    item->paths = (esk_text){.arena = &item->arena, .error = error};
    item->row->result = (esk_batch_result){.heights = {NAN, NAN}, .range = {NAN, NAN}};
    ESK_TRY(write_world_files(item, &window, error));
    if (item->heights.finite > 0)
        item->row->result.heights = item->heights.values;
    item->row->is_finished = true;
    ESK_TRY(item->paths.status);
    return esk_journal_add(&item->run->journal, item->key, &item->row->result, &item->paths, error);
}

static bool is_in_batch_shard(const esk_batch_request *batch, size_t index) {
    return batch->shard_count == 0 || index % (size_t)batch->shard_count == (size_t)batch->shard;
}

static esk_status survey_one(void *context, size_t index, int lane, esk_error *error) {
    (void)lane;
    batch_run *run = context;
    return is_in_batch_shard(&run->plan.batch, index) ? with_batch_world(run, index, recall_world, error) : ESK_OK;
}

static esk_status bake_one(void *context, size_t index, int lane, esk_error *error) {
    (void)lane;
    batch_run *run = context;
    return with_batch_world(run, run->pending.items[index], bake_world, error);
}

static esk_status survey_batch(batch_run *run, esk_error *error) {
    const esk_batch_plan *plan = &run->plan;
    ESK_TRY(esk_check_batch_index(plan, &run->arena, error));
    ESK_TRY(esk_journal_open(plan->index, &run->journal, &run->arena, error));
    ESK_TAKE(run->rows, plan->count, &run->arena, error);
    esk_stage stage = {plan->batch.progress, 0, SURVEY_SHARE};
    const esk_loop loop = {plan->count, survey_one, run, .progress = esk_stage_progress(&stage)};
    ESK_TRY(esk_run_loop(esk_world_workers(plan->world), &loop, error));
    for (size_t index = 0; index < plan->count; index++)
        if (!run->rows[index].is_finished && is_in_batch_shard(&plan->batch, index))
            ESK_PUSH(run->pending, &run->arena, error, index);
    return ESK_OK;
}

static esk_status bake_pending(batch_run *run, esk_error *error) {
    esk_grid window;
    ESK_TRY(plan_batch_window(&run->plan, run->plan.world, &window, error));
    const bool are_small = (double)window.nx * window.ny * window.nz <= MOST_SAMPLES_SIDE_BY_SIDE;
    const esk_loop loop = {.count = run->pending.count, .body = bake_one, .context = run};
    ESK_TRY(esk_run_loop(are_small ? esk_world_workers(run->plan.world) : NULL, &loop, error));
    return esk_tell_progress(run->plan.batch.progress, 1, error);
}

/// A run that fails before it finishes anything leaves the index as it was.
static esk_status work_through_batch(batch_run *run, esk_batch_report *report, esk_error *error) {
    ESK_TRY(survey_batch(run, error));
    report->kept = report->worlds - run->pending.count;
    const esk_status status = bake_pending(run, error);
    for (size_t n = 0; n < run->pending.count; n++)
        report->baked += run->rows[run->pending.items[n]].is_finished;
    if ((status != ESK_OK && report->baked == 0) || run->plan.batch.shard_count > 0)
        return status;
    const esk_status indexed =
        esk_write_batch_index(&run->plan, run->rows, &run->arena, status == ESK_OK ? error : NULL);
    if (indexed == ESK_OK)
        (void)snprintf(report->index, sizeof report->index, "%s", run->plan.index);
    return status == ESK_OK ? indexed : status;
}

static esk_status plan_and_run_batch(batch_run *run, const esk_world *world, const esk_batch_request *batch,
                                     const esk_bake_request *bake, esk_batch_report *report, esk_error *error) {
    ESK_TRY(esk_plan_batch(world, batch, bake, &run->plan, &run->arena, error));
    const esk_batch_request *settled = &run->plan.batch;
    if (settled->shard < 0 || settled->shard_count < 0 || settled->shard >= ESK_MAX(settled->shard_count, 1))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no shard %d of %d", settled->shard, settled->shard_count);
    for (size_t index = 0; index < run->plan.count; index++)
        report->worlds += is_in_batch_shard(settled, index);
    esk_made_folders made;
    esk_status status = esk_make_output_folders(run->plan.index, &made, error);
    if (status == ESK_OK)
        status = work_through_batch(run, report, error);
    if (status != ESK_OK)
        esk_unmake_folders(&made);
    return status;
}

esk_status esk_bake_batch(const esk_world *world, const esk_batch_request *batch, const esk_bake_request *bake,
                          esk_batch_report *report, esk_error *error) {
    if (!world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world is NULL");
    esk_batch_report whole = ESK_BATCH_REPORT_DEFAULT;
    ESK_TRY(esk_read_sized(report, &whole, sizeof whole, "esk_batch_report", error));
    whole = (esk_batch_report){.size = report ? report->size : 0};

    batch_run run = {.arena.memory = esk_world_memory(world)};
    esk_lock_init(&run.lock);
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = plan_and_run_batch(&run, world, batch, bake, &whole, error);
    esk_float_mode_leave(mode);
    esk_lock_destroy(&run.lock);
    esk_arena_clear(&run.arena);
    if (report)
        memcpy(report, &whole, whole.size);
    return status;
}
