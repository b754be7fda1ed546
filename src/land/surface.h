// The finished land of one tile: ground, water, and rivers as smooth lines in beds, ready to sample anywhere.
#ifndef ESK_LAND_SURFACE_H
#define ESK_LAND_SURFACE_H

#include "land/drainage.h"

/// A surface covers this many cells a side, and keeps a rim beyond them for interpolation.
#define ESK_SURFACE_CELLS 128
#define ESK_SURFACE_RIM 2
#define ESK_SURFACE_SIDE (ESK_SURFACE_CELLS + 2 * ESK_SURFACE_RIM)

/// How many cells the patch that it is made from has beyond the ones that it covers.
#define ESK_SURFACE_HALO 24

/// One end of a stretch of river. Places are in cells from the centre of the surface's first cell.
typedef struct esk_river_point {
    float x, y;
    float level, half_width; ///< Metres.
} esk_river_point;

/// A river from one cell to the next.
typedef struct esk_stretch {
    esk_river_point from, to;
    float flow;
    int16_t i, j; ///< The cell that owns it.
    int32_t receiver;
} esk_stretch;

static inline bool esk_owns_stretch(const esk_stretch *stretch) {
    return stretch->i >= 0 && stretch->i < ESK_SURFACE_CELLS && stretch->j >= 0 && stretch->j < ESK_SURFACE_CELLS;
}

/// Plain bytes, as a tile must be. Planes run row by row from the south-west corner of the rim.
typedef struct esk_surface {
    float ground[ESK_SURFACE_SIDE * ESK_SURFACE_SIDE];
    float lake[ESK_SURFACE_SIDE * ESK_SURFACE_SIDE]; ///< A lake's level in its cells, and 0 elsewhere.
    float flow[ESK_SURFACE_SIDE * ESK_SURFACE_SIDE];
    float sediment[ESK_SURFACE_SIDE * ESK_SURFACE_SIDE];
    float roughness[ESK_SURFACE_SIDE * ESK_SURFACE_SIDE];
    /// The stretches that shape the ground north-east of cell n are those listed from `near[n]` up to `near[n + 1]`.
    uint32_t near[ESK_SURFACE_SIDE * ESK_SURFACE_SIDE + 1];
    uint32_t stretch_count;
    esk_stretch stretches[]; ///< After them come the lists.
} esk_surface;

static inline const uint16_t *esk_stretch_lists(const esk_surface *surface) {
    return (const uint16_t *)(surface->stretches + surface->stretch_count);
}

/// Finishes a patch into a surface in `scratch`. A stream is a river from `river_flow` on.
esk_status esk_finish_surface(const esk_erosion *erosion, const esk_land *patch, float river_flow, esk_arena *scratch,
                              esk_surface **surface, esk_error *error);

static inline size_t esk_surface_size(const esk_surface *surface) {
    return sizeof *surface + surface->stretch_count * sizeof surface->stretches[0] +
           surface->near[ESK_COUNT(surface->near) - 1] * sizeof(uint16_t);
}

/// Lists a patch's rivers in `scratch`; from rivers.c.
esk_status esk_trace_rivers(const esk_erosion *erosion, const esk_land *patch, float river_flow,
                            esk_stretch **stretches, uint32_t *count, esk_arena *scratch, esk_error *error);

/// A river's widest half, and how far its banks are shaped beyond that, in cells.
#define ESK_WIDEST_HALF_RIVER 4
#define ESK_BANK_CELLS 1.25f

float esk_river_depth(float half_width);

/// The nearest point of a stretch to (x, y), whose distance in cells goes to `distance`.
esk_river_point esk_nearest_on_stretch(const esk_stretch *stretch, float x, float y, float *distance);

typedef enum esk_surface_output {
    ESK_SURFACE_HEIGHT,
    ESK_SURFACE_WATER,
    ESK_SURFACE_FLOW,
    ESK_SURFACE_SEDIMENT,
    ESK_SURFACE_ROUGHNESS, ///< How tall detail finer than a cell may be, in metres: 0 by the water.
} esk_surface_output;

/// An output at a fraction (u, v) of the way from cell (i, j) to the next. From surface_sample.c.
float esk_sample_surface(const esk_surface *surface, float cell, esk_surface_output output, int i, int j, float u,
                         float v);

#endif
