// A batch's worlds, counted with the seed changing slowest and the last sweep fastest, and the paths of their files.
#ifndef ESK_EXPORT_BATCH_PLAN_H
#define ESK_EXPORT_BATCH_PLAN_H

#include "base/arena.h"
#include "base/hash.h"

#include <esker/io.h>

typedef struct esk_batch_plan {
    const esk_world *world;
    esk_batch_request batch;
    esk_bake_request bake;
    esk_window_request window;
    uint64_t *seeds;
    size_t seed_count, count;
    const char *index;
} esk_batch_plan;

/// One world of a batch.
typedef struct esk_batch_choice {
    uint64_t seed;
    esk_override values[ESK_MAX_SWEEPS];
    esk_output outputs[ESK_MAX_OUTPUTS];
} esk_batch_choice;

/// Checks the requests, and that no two of the outputs would have one path.
esk_status esk_plan_batch(const esk_world *world, const esk_batch_request *batch, const esk_bake_request *bake,
                          esk_batch_plan *plan, esk_arena *arena, esk_error *error);

/// The paths are made in `arena`.
esk_status esk_choose_from_batch(const esk_batch_plan *plan, size_t index, esk_batch_choice *choice, esk_arena *arena,
                                 esk_error *error);

/// Stands for everything that the bytes of a world's files depend on, and their paths.
esk_digest esk_batch_key(const esk_batch_plan *plan, const esk_batch_choice *choice, const esk_world *world);

#endif
