// What the jobs that work through a window piece by piece have in common.
#ifndef ESK_SCENE_WINDOW_H
#define ESK_SCENE_WINDOW_H

#include "base/progress.h"

#include <esker/mesh.h>

/// The largest index of a sample: twice this is still a whole number as a double.
#define ESK_MAX_WINDOW_INDEX ((int64_t)1 << 52)

/// Copies a caller's grid, and checks that all of it can be sampled.
esk_status esk_read_window(const esk_grid *given, esk_grid *window, esk_error *error);

/// Like esk_sample_grid_layers for one slice, but the grid may be a margin that passes the end of the world: a sample
/// beyond it is read at the nearest position within.
esk_status esk_sample_margin(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                             const esk_grid *grid, esk_error *error);

/// The samples in one slice of a window, with a margin of one all round.
static inline size_t esk_margined_count(const esk_grid *window) {
    return ((size_t)window->nx + 2) * ((size_t)window->ny + 2);
}

/// Samples that many into each buffer, and describes the first for the meshers.
esk_status esk_sample_heights(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                              const esk_grid *window, esk_height_grid *heights, esk_error *error);

/// Every nth sample of a window, so that there are a few hundred a side at most. If that skips any it has twice
/// the `detail`, and so needs a quarter as many tiles.
esk_grid esk_probe_lattice(const esk_grid *window);

#endif
