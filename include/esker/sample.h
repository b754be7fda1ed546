// Reading a world's layers, on grids and at scattered points.
//
// A value depends on the world, the position and `detail` alone: any two requests that share a position agree on it to
// the bit. Results hold one NaN (0x7fc00000) and one zero (+0). After a failure the buffers' contents are unspecified.
#ifndef ESKER_SAMPLE_H
#define ESKER_SAMPLE_H

#include <esker/world.h>

ESK_BEGIN_C

/// How far from the origin a position may lie on each axis, in metres.
#define ESK_MAX_COORDINATE 1e9

/// A regular grid. Sample (i, j, k) lies at x = (i0 + i) * step + x_offset, and likewise in y and z, and is stored at
/// [(k * ny + j) * nx + i]: west to east, the south row first, the lowest slice first.
typedef struct esk_grid {
    size_t size; ///< sizeof(esk_grid)
    int64_t i0, j0, k0;
    int nx, ny, nz; ///< Each at least 1.
    double step;    ///< Metres between samples.
    double x_offset, y_offset, z_offset;
    double detail; ///< The smallest feature that matters, in metres; 0 for all. More is smoother and faster.
    esk_progress progress;
    bool cached_only; ///< Gives ESK_ERROR_NOT_READY rather than compute a tile, or wait for one.
    /// Metres between rows, for cells that are not square; 0 for `step`. Only sampling and plain bakes take one.
    double y_step;
} esk_grid;

/// Positions in any order.
typedef struct esk_points {
    size_t size; ///< sizeof(esk_points)
    size_t count;
    const double *x, *y;
    const double *z; ///< NULL for 0 everywhere.
    double detail;   ///< As for a grid.
    esk_progress progress;
    bool cached_only;
} esk_points;

// clang-format off
#define ESK_GRID_DEFAULT {sizeof(esk_grid), 0, 0, 0, 1, 1, 1, 1.0, 0.0, 0.0, 0.0, 0.0, {NULL, NULL}, false, 0.0}
#define ESK_POINTS_DEFAULT {sizeof(esk_points), 0, NULL, NULL, NULL, 0.0, {NULL, NULL}, false}
// clang-format on

/// Metres between a grid's rows.
static inline double esk_row_step(const esk_grid *grid) {
    return grid->y_step > 0 ? grid->y_step : grid->step;
}

/// Writes nx * ny * nz samples of `layer` to `values`.
ESK_API esk_status esk_sample_grid(const esk_world *world, const char *layer, const esk_grid *grid, float *values,
                                   esk_error *error);

/// Writes `points->count` samples of `layer` to `values`.
ESK_API esk_status esk_sample_points(const esk_world *world, const char *layer, const esk_points *points, float *values,
                                     esk_error *error);

/// One of several layers sampled in one pass, and the caller's buffer for it.
typedef struct esk_layer_buffer {
    const char *layer;
    float *values;
} esk_layer_buffer;

/// Samples several layers on one grid, computing what they share once.
ESK_API esk_status esk_sample_grid_layers(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                                          const esk_grid *grid, esk_error *error);

/// Samples several layers at the same points, computing what they share once.
ESK_API esk_status esk_sample_points_layers(const esk_world *world, const esk_layer_buffer *buffers,
                                            size_t buffer_count, const esk_points *points, esk_error *error);

/// A position or a direction: east, north and up.
typedef struct esk_vector {
    double x, y, z;
} esk_vector;

/// The numbers from `low` to `high`, inclusive.
typedef struct esk_interval {
    double low, high;
} esk_interval;

/// An axis-aligned box, in metres.
typedef struct esk_box {
    esk_interval x, y, z;
} esk_box;

/// Finds, without sampling, an interval that holds every value of `layer` in `box`, for any request whose `detail` is
/// at most this one, which may be infinite. The less that is, the tighter the bounds. They may still be far wider than
/// the true range, and are the whole number line where a value could overflow.
ESK_API esk_status esk_bound_layer(const esk_world *world, const char *layer, const esk_box *box, double detail,
                                   esk_interval *bounds, esk_error *error);

ESK_END_C

#endif
