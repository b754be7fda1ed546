// libesker-io: one bake, for every combination of some seeds and parameters.
#ifndef ESKER_BATCH_H
#define ESKER_BATCH_H

#include <esker/bake.h>

ESK_BEGIN_C

/// The most that a batch's worlds times its outputs may come to.
#define ESK_MAX_BATCH_OUTPUTS 1000000

#define ESK_MAX_SWEEPS 32

/// The seeds from `first` to `last`, inclusive.
typedef struct esk_seed_run {
    uint64_t first, last;
} esk_seed_run;

/// The values that a parameter or a setting takes in turn, written as in a recipe.
typedef struct esk_sweep {
    const char *name;
    const char *const *values;
    size_t value_count;
} esk_sweep;

typedef struct esk_batch_request {
    size_t size;               ///< sizeof(esk_batch_request)
    const esk_seed_run *seeds; ///< With none, the world keeps its own.
    size_t seed_run_count;
    const esk_sweep *sweeps;
    size_t sweep_count;
    /// The path of the index; NULL for index.csv, in the last folder that the first output has before any braces.
    const char *index;

    /// Planned for each world in turn, since a sweep may change the extent. May be NULL.
    const esk_window_request *window;
    double detail;
    double detail_steps; ///< More detail, as a multiple of the window's step.
    bool draws_maps;     ///< Each bake is an esk_bake_maps.
    esk_progress progress;
    /// Bakes only every `shard_count`th world, from the one numbered `shard`, and writes no index. Shards share a
    /// journal, so the same call without them then finds every world finished, and writes it. Both 0 for all.
    int shard, shard_count;
} esk_batch_request;

// clang-format off
#define ESK_BATCH_REQUEST_DEFAULT \
    {sizeof(esk_batch_request), NULL, 0, NULL, 0, NULL, NULL, 0.0, 0.0, false, {NULL, NULL}, 0, 0}
// clang-format on

/// How far a batch got.
typedef struct esk_batch_report {
    size_t size;      ///< sizeof(esk_batch_report)
    size_t worlds;    ///< In the whole batch, or in the shard.
    size_t baked;     ///< By this call.
    size_t kept;      ///< From an earlier one.
    char index[4096]; ///< Its path, or empty if it was not written.
} esk_batch_report;

// clang-format off
#define ESK_BATCH_REPORT_DEFAULT {sizeof(esk_batch_report), 0, 0, 0, ""}
// clang-format on

/// Does `bake` for each world derived from `world`, several at once on its threads. In the outputs' paths, `{seed}` and
/// each sweep's `{NAME}` stand for their values, and missing folders are made. Every world is compiled before any is
/// baked. `bake->written` and `progress` are called from any of the threads, but never at once.
///
/// Each world's files appear together or not at all, and stay if a later world fails or the batch is cancelled. The
/// index has a row for each finished world, and a hidden journal beside it lets the same call go on where it stopped: a
/// world is baked again only if it, the request or one of its files has changed.
///
/// `report`, which may be NULL, is filled in after a failure too.
ESK_API esk_status esk_bake_batch(const esk_world *world, const esk_batch_request *batch, const esk_bake_request *bake,
                                  esk_batch_report *report, esk_error *error);

ESK_END_C

#endif
