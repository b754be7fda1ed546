// What a world shares with those derived from it: memory, threads, kernels and the tile cache.
#ifndef ESK_WORLD_RUNTIME_H
#define ESK_WORLD_RUNTIME_H

#include "graph/evaluate.h"

typedef struct esk_runtime {
    esk_machine machine;
    esk_memory memory;
    int threads;
    atomic_size_t holders;
} esk_runtime;

/// From the options that say how a world runs. The caller holds it.
esk_status esk_runtime_create(const esk_world_options *options, esk_runtime **runtime, esk_error *error);

// Safe from several threads. The last to let go frees it.
void esk_runtime_hold(esk_runtime *runtime);
void esk_runtime_let_go(esk_runtime *runtime);

#endif
