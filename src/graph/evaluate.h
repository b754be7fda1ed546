// The evaluator: cuts a request into blocks that fit the cache, and runs a plan on each, in parallel.
#ifndef ESK_GRAPH_EVALUATE_H
#define ESK_GRAPH_EVALUATE_H

#include "graph/plan.h"

/// What to compute.
typedef struct esk_request {
    const esk_work *work;
    const esk_target *targets;
    size_t target_count;
} esk_request;

/// Coordinate `index` of a grid's axis.
static inline double esk_grid_coordinate(int64_t index, double step, double offset) {
    return (double)index * step + offset;
}

/// From the first of `count` samples along an axis to the last.
static inline esk_interval esk_grid_side(int64_t first, int count, double step, double offset) {
    return (esk_interval){esk_grid_coordinate(first, step, offset),
                          esk_grid_coordinate(first + count - 1, step, offset)};
}

/// Refuses a coordinate past ESK_MAX_COORDINATE. `whose` begins the message: "a point", "the grid".
esk_status esk_check_coordinate(double coordinate, int axis, const char *whose, esk_error *error);

// Both may be called from within a node's `run`. They trust their arguments, but for the coordinates of a
// caller's points, which are checked block by block as they are read.

esk_status esk_evaluate_grid(const esk_request *request, const esk_grid *grid, esk_error *error);
esk_status esk_evaluate_points(const esk_request *request, const esk_points *points, esk_error *error);

#endif
