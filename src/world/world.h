// What the rows above need from a world, beyond the public calls.
#ifndef ESK_WORLD_WORLD_H
#define ESK_WORLD_WORLD_H

#include "base/workers.h"

#include <esker/sample.h>

/// Keeps a world beyond the host's own use of it. Safe from several threads.
void esk_world_hold(const esk_world *world);

/// The host's is one hold among the others, and the last to go frees the world.
static inline void esk_world_let_go(const esk_world *world) {
    esk_world_destroy((esk_world *)world);
}

/// The world's allocator and limit, for work done on its behalf.
esk_memory *esk_world_memory(const esk_world *world);

/// The world's threads, or the host's jobs.
esk_workers *esk_world_workers(const esk_world *world);

/// The overrides in force, each name once; NULL past the last.
const esk_override *esk_world_override_at(const esk_world *world, size_t index);

/// The path of each file that the recipe names; NULL past the last.
const char *esk_world_input_at(const esk_world *world, size_t index);

/// Whether it was made from a catalog, and fetches its land in pieces.
bool esk_is_world_remote(const esk_world *world);

/// Whether a layer's samples are amounts, and not names of classes or colours.
static inline bool esk_holds_amounts(const esk_layer *layer) {
    return layer->kind == ESK_KIND_FIELD || layer->kind == ESK_KIND_CONSTANT;
}

// These refuse what sampling would.
esk_status esk_check_detail(double detail, esk_error *error);
esk_status esk_check_grid(const esk_grid *grid, esk_error *error);

/// Refuses a grid with a `y_step`. `what` begins the message: "a mesh".
esk_status esk_check_square_cells(const esk_grid *grid, const char *what, esk_error *error);

#endif
