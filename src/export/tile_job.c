// Filling an output with a set's tiles, block by block, and guessing beforehand what that will take.
#include "base/hash.h"
#include "export/tileset.h"
#include "formats/system.h"
#include "formats/tile_archive.h"
#include "scene/window.h"
#include "world/world.h"

#include <inttypes.h>

/// The most blocks that an estimate makes.
#define MOST_TRIAL_BLOCKS 32

struct esk_tile_job {
    const esk_tileset *set;
    esk_tile_shard shard;
    uint64_t block_count; ///< In the whole set.

    esk_lock lock; ///< Guards all below.
    esk_arena arena;
    esk_tile_archive archive;
    uint64_t next_block;
    esk_tile_report report;
};

static esk_status settle_shard(const esk_tileset *set, esk_tile_shard *shard, esk_error *error) {
    if (!set)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the set of tiles is NULL");
    shard->count += shard->count == 0;
    if (shard->index < 0 || shard->index >= shard->count)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no shard %d of %d", shard->index, shard->count);
    if (set->info.tile_count > ESK_MAX_JOB_TILES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "%" PRIu64 " tiles are past the limit of %" PRIu64 "; take fewer zooms or smaller bounds",
                        set->info.tile_count, (uint64_t)ESK_MAX_JOB_TILES);
    return ESK_OK;
}

static uint64_t count_shard_tiles(const esk_tileset *set, esk_tile_shard shard) {
    if (shard.count == 1)
        return set->info.tile_count;
    const uint64_t blocks = esk_pyramid_block_count(&set->pyramid);
    uint64_t count = 0;
    for (uint64_t index = (uint64_t)shard.index; index < blocks; index += (uint64_t)shard.count) {
        const esk_tile_span span = esk_pyramid_block(&set->pyramid, index);
        count += (uint64_t)span.columns * (uint64_t)span.rows;
    }
    return count;
}

static void want_tile(esk_tile_block *block, esk_web_tile tile) {
    block->is_wanted[tile.row - block->corner.row][tile.column - block->corner.column] = true;
    block->count++;
}

// Estimating.

typedef struct tile_trial {
    atomic_uint_least64_t tiles, bytes;
    double began, seconds;
    esk_progress progress;
} tile_trial;

static esk_status weigh_tile(void *user, esk_web_tile tile, const void *bytes, size_t size, esk_error *error) {
    (void)tile, (void)bytes, (void)error;
    tile_trial *trial = user;
    atomic_fetch_add(&trial->tiles, 1), atomic_fetch_add(&trial->bytes, size);
    return ESK_OK;
}

static bool report_trial(void *user, double done) {
    (void)done;
    const tile_trial *trial = user;
    const double share = (esk_wall_seconds() - trial->began) / trial->seconds;
    return esk_tell_progress(trial->progress, ESK_MIN(share, 1), NULL) == ESK_OK;
}

/// Blocks are picked by multiples of the golden ratio, so that however few are tried, they are spread evenly.
static esk_status try_blocks(const esk_tileset *set, esk_tile_shard shard, tile_trial *trial, esk_error *error) {
    const uint64_t stride = (uint64_t)shard.count;
    const uint64_t own = (esk_pyramid_block_count(&set->pyramid) + stride - 1 - (uint64_t)shard.index) / stride;
    for (uint64_t n = 0; n < ESK_MIN(own, MOST_TRIAL_BLOCKS); n++) {
        const double place = esk_unit_interval((n + 1) * 0x9e3779b97f4a7c15U);
        const uint64_t pick = own <= MOST_TRIAL_BLOCKS ? own - 1 - n : (uint64_t)(place * (double)own);
        const esk_tile_span span = esk_pyramid_block(&set->pyramid, pick * stride + (uint64_t)shard.index);
        esk_tile_block block = {.corner = span.corner};
        for (int k = 0; k < span.columns * span.rows; k++)
            want_tile(&block, esk_span_tile(span, k));
        ESK_TRY(esk_tileset_make_block(set, &block, &(esk_progress){report_trial, trial}, weigh_tile, trial, error));
        if (esk_wall_seconds() - trial->began >= trial->seconds)
            break;
    }
    return ESK_OK;
}

esk_status esk_estimate_tiles(const esk_tileset *set, esk_tile_shard shard, double seconds,
                              const esk_progress *progress, esk_tile_estimate *estimate, esk_error *error) {
    if (!estimate)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the estimate is NULL");
    ESK_TRY(settle_shard(set, &shard, error));
    *estimate = (esk_tile_estimate){.tiles = count_shard_tiles(set, shard)};
    if (!(seconds > 0) || estimate->tiles == 0)
        return ESK_OK;
    ESK_TRY(esk_prepare_tileset(set, (esk_progress){0}, error));
    tile_trial trial = {.began = esk_wall_seconds(), .seconds = seconds, .progress = esk_given_progress(progress)};
    ESK_TRY(try_blocks(set, shard, &trial, error));
    estimate->measured = trial.tiles;
    const double scale = (double)estimate->tiles / (double)estimate->measured;
    estimate->seconds = scale * (esk_wall_seconds() - trial.began), estimate->bytes = scale * (double)trial.bytes;
    return ESK_OK;
}

// The job.

static esk_status open_job_archive(esk_tile_job *job, const char *path, esk_error *error) {
    const bool is_vector = job->set->info.kind == ESK_TILES_FEATURES;
    const char *own_path = esk_arena_print(&job->arena, error, "%s", path ? path : "");
    if (!own_path)
        return ESK_ERROR_MEMORY;
    json_t *manifest = esk_describe_tileset(job->set, is_vector ? "{z}/{x}/{y}.pbf" : "{z}/{x}/{y}.png");
    if (!manifest)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for JSON");
    const esk_status status = esk_extend_archive(&job->archive, own_path, manifest, &job->arena, error);
    json_decref(manifest);
    return status;
}

esk_status esk_tile_job_open(const esk_tileset *set, const char *path, esk_tile_shard shard, esk_tile_job **job,
                             esk_error *error) {
    if (!job)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the job is NULL");
    *job = NULL;
    ESK_TRY(settle_shard(set, &shard, error));
    esk_memory *memory = esk_world_memory(set->world);
    esk_tile_job *made = esk_allocate(memory, 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = (esk_tile_job){set,
                           shard,
                           esk_pyramid_block_count(&set->pyramid),
                           .arena.memory = memory,
                           .next_block = (uint64_t)shard.index,
                           .report.tiles = count_shard_tiles(set, shard)};
    esk_lock_init(&made->lock);
    const esk_status status = open_job_archive(made, path, error);
    if (status == ESK_OK)
        *job = made;
    else
        (void)esk_tile_job_close(made, NULL);
    return status;
}

/// Moves on by one block, of which it wants whatever is missing.
static esk_status look_at_next_block(esk_tile_job *job, esk_tile_block *block, esk_error *error) {
    const esk_tile_span span = esk_pyramid_block(&job->set->pyramid, job->next_block);
    job->next_block += (uint64_t)job->shard.count;
    block->corner = span.corner;
    for (int n = 0; n < span.columns * span.rows; n++) {
        bool is_there;
        ESK_TRY(job->archive.format->get(&job->archive, esk_span_tile(span, n), &is_there, NULL, error));
        job->report.kept += is_there;
        if (!is_there)
            want_tile(block, esk_span_tile(span, n));
    }
    return ESK_OK;
}

static double share_done(const esk_tile_report *report, int more) {
    return (double)(report->made + report->kept + (uint64_t)more) / (double)ESK_MAX(report->tiles, 1);
}

static esk_status find_next_block(esk_tile_job *job, esk_progress progress, esk_tile_block *block, esk_error *error) {
    *block = (esk_tile_block){.count = 0};
    for (bool has_more = true; has_more && block->count == 0;) {
        esk_lock_take(&job->lock);
        has_more = job->next_block < job->block_count;
        const esk_status status = has_more ? look_at_next_block(job, block, error) : ESK_OK;
        const double done = share_done(&job->report, 0);
        esk_lock_give(&job->lock);
        ESK_TRY(status);
        ESK_TRY(esk_tell_progress(progress, done, error));
    }
    return ESK_OK;
}

esk_status esk_tile_job_next(esk_tile_job *job, esk_tile_block *block, esk_error *error) {
    if (!job || !block)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the job or the place for its block is NULL");
    return find_next_block(job, (esk_progress){0}, block, error);
}

esk_status esk_tile_job_put(void *job, esk_web_tile tile, const void *bytes, size_t size, esk_error *error) {
    esk_tile_job *own = job;
    if (!own || !bytes || !esk_tileset_holds(own->set, tile))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the job or the bytes are NULL, or the tile is not of its set");
    esk_lock_take(&own->lock);
    const esk_status status = own->archive.format->put(&own->archive, tile, bytes, size, error);
    if (status == ESK_OK)
        own->report.made++, own->report.bytes += size;
    esk_lock_give(&own->lock);
    return status;
}

esk_status esk_tile_job_run(esk_tile_job *job, const esk_progress *progress, esk_error *error) {
    if (!job)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the job is NULL");
    for (;;) {
        esk_tile_block block;
        ESK_TRY(find_next_block(job, esk_given_progress(progress), &block, error));
        if (block.count == 0)
            return ESK_OK;
        const esk_tile_report report = esk_tile_job_describe(job);
        esk_stage stage = {esk_given_progress(progress), share_done(&report, 0), share_done(&report, block.count)};
        const esk_progress part = esk_stage_progress(&stage);
        ESK_TRY(esk_tileset_make_block(job->set, &block, &part, esk_tile_job_put, job, error));
    }
}

esk_tile_report esk_tile_job_describe(esk_tile_job *job) {
    if (!job)
        return (esk_tile_report){0};
    esk_lock_take(&job->lock);
    const esk_tile_report report = job->report;
    esk_lock_give(&job->lock);
    return report;
}

esk_status esk_tile_job_close(esk_tile_job *job, esk_error *error) {
    if (!job)
        return ESK_OK;
    const esk_status status = esk_close_archive(&job->archive, error);
    esk_lock_destroy(&job->lock);
    esk_arena_clear(&job->arena);
    esk_release(esk_world_memory(job->set->world), job);
    return status;
}
