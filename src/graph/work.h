// What evaluation runs on, and what one request carries into every node and tile that it computes.
#ifndef ESK_GRAPH_WORK_H
#define ESK_GRAPH_WORK_H

#include "base/workers.h"
#include "kernels/kernels.h"

/// Shared by a world and those derived from it.
typedef struct esk_machine {
    const esk_kernels *kernels;
    esk_memory *memory;
    esk_workers *workers;
    struct esk_cache *cache;
} esk_machine;

typedef struct esk_work {
    const struct esk_graph *graph;
    const esk_machine *machine;
    bool cached_only; ///< A tile that is not in the cache gives ESK_ERROR_NOT_READY.
    bool is_inner;    ///< Within an item of a request, which runs on its own thread alone.
    bool is_making;   ///< Within the making of a tile.
    /// While a tile is being made, the tiles that it has read. NULL at the top of a request.
    struct esk_holds *holds;
    esk_progress pulse; ///< Of the request's loop, for esk_check_pulse.
} esk_work;

/// What a request passes to its items.
static inline esk_work esk_inner_work(const esk_work *work) {
    esk_work inner = *work;
    inner.is_inner = true;
    return inner;
}

/// Inner work queues no jobs: a host's thread that waited for them could take up one that waits for its own tile.
static inline esk_workers *esk_workers_of(const esk_work *work) {
    return work->is_inner ? NULL : work->machine->workers;
}

#endif
