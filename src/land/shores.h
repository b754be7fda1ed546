// The outlines of the lakes in a surface.
#ifndef ESK_LAND_SHORES_H
#define ESK_LAND_SHORES_H

#include "land/surface.h"

/// In cells, as for a river.
typedef struct esk_shore_point {
    float x, y;
} esk_shore_point;

/// A closed ring, with the water on its left. Where a lake runs off the surface, its ring follows the edge.
typedef struct esk_shore {
    size_t first, count; ///< Its points, without the first repeated.
    float level;
    int cell;       ///< The first lake cell on it, as j * (ESK_SURFACE_CELLS + 1) + i.
    double area;    ///< In cells; negative for an island's.
    size_t outline; ///< The shore that an island's lies in, or itself.
} esk_shore;

typedef struct esk_shores {
    ESK_ARRAY(esk_shore) rings;
    ESK_ARRAY(esk_shore_point) points;
} esk_shores;

/// `shores` starts zeroed.
esk_status esk_trace_shores(const esk_surface *surface, esk_shores *shores, esk_arena *arena, esk_error *error);

#endif
