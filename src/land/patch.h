// Filters that read a square of samples with a halo around it, and write one value for each sample inside the halo.
//
// A result depends only on the samples within the halo's width of it, summed in an order fixed relative to itself, so
// patches that overlap agree to the bit. Distances across the map are in cells.
#ifndef ESK_LAND_PATCH_H
#define ESK_LAND_PATCH_H

#include "base/arena.h"

typedef struct esk_patch {
    const float *samples; ///< Row by row from the south-west, the halo included.
    int side, halo;       ///< Results along a side, and further samples beyond each end.
} esk_patch;

static inline int esk_patch_width(const esk_patch *patch) {
    return patch->side + 2 * patch->halo;
}

/// The sample under result (i, j), which may lie in the halo.
static inline const float *esk_patch_at(const esk_patch *patch, int i, int j) {
    return patch->samples + (ptrdiff_t)(j + patch->halo) * esk_patch_width(patch) + (i + patch->halo);
}

/// A Gaussian mean, cut off at the halo. Samples that are not finite are left out; where all are, the result is 0.
esk_status esk_blur_patch(const esk_patch *patch, double deviation, esk_arena *scratch, float *out, esk_error *error);

/// Where the edge of a region passes between a sample and its neighbour to the east or the north.
typedef struct esk_crossing {
    int i, j;    ///< The sample, counted from the corner of the halo.
    int axis;    ///< 0 for east, 1 for north.
    float share; ///< How far towards the neighbour, 0..1.
} esk_crossing;

typedef ESK_ARRAY(esk_crossing) esk_crossings;

/// Lists the crossings of the region where samples are above 0, each halfway between its samples.
esk_status esk_find_crossings(const esk_patch *patch, esk_arena *arena, esk_crossings *crossings, esk_error *error);

/// The distance to the nearest crossing, negative inside the region, and no more in size than the halo's width.
esk_status esk_measure_distances(const esk_patch *patch, const esk_crossings *crossings, esk_arena *scratch, float *out,
                                 esk_error *error);

/// The share of the sky that ground within `radius` hides. `spacing` is a cell's width in the units of the heights.
esk_status esk_measure_occlusion(const esk_patch *heights, double radius, double spacing, esk_arena *scratch,
                                 float *out, esk_error *error);

/// How far the ground towards a compass bearing stands above each sample, counting for less with distance, and for
/// nothing from `reach` on.
esk_status esk_measure_shelter(const esk_patch *heights, double reach, double bearing, esk_arena *scratch, float *out,
                               esk_error *error);

#endif
