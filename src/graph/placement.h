// Where a set of features has been moved, turned or stretched to: an affine map across the world.
#ifndef ESK_GRAPH_PLACEMENT_H
#define ESK_GRAPH_PLACEMENT_H

#include "graph/graph.h"

/// Along each axis, a point goes to `row[0] * x + row[1] * y + row[2]`.
typedef struct esk_affine {
    double rows[2][3];
} esk_affine;

typedef struct esk_placement {
    esk_affine forward; ///< From the features' own coordinates to the world's.
    double zoom;        ///< What divides a request's `detail`, as it does for the fields that moved with them.
} esk_placement;

/// A rectangle, by axis.
typedef struct esk_area {
    esk_interval x, y;
} esk_area;

static inline esk_area esk_grow_area(esk_area area, double margin) {
    return (esk_area){{area.x.low - margin, area.x.high + margin}, {area.y.low - margin, area.y.high + margin}};
}

/// Edges count.
static inline bool esk_areas_meet(esk_area a, esk_area b) {
    return a.x.low <= b.x.high && b.x.low <= a.x.high && a.y.low <= b.y.high && b.y.low <= a.y.high;
}

/// An area has its west and south sides but not the others, so that its neighbour repeats nothing.
static inline bool esk_area_owns(esk_area area, double x, double y) {
    return x >= area.x.low && x < area.x.high && y >= area.y.low && y < area.y.high;
}

static inline double esk_affine_along(const esk_affine *map, int axis, double x, double y) {
    return map->rows[axis][0] * x + map->rows[axis][1] * y + map->rows[axis][2];
}

/// How many times it multiplies an area; negative if it mirrors.
static inline double esk_affine_determinant(const esk_affine *map) {
    return map->rows[0][0] * map->rows[1][1] - map->rows[0][1] * map->rows[1][0];
}

/// `first`, and then `second`.
esk_placement esk_place_again(const esk_placement *first, const esk_placement *second);

/// How many times it multiplies a length, on the mean of all directions.
double esk_placement_scale(const esk_placement *placement);

// Each gives a rectangle that holds the image of another, with room for rounding.

esk_area esk_place_area(const esk_placement *placement, esk_area own);
esk_area esk_unplace_area(const esk_placement *placement, esk_area placed);

#endif
