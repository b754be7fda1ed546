// The passes over a patch that every level of the pyramid takes. Each reaches one cell.
//
// A `margin` is how many cells of the rim a result is not wanted for, since the rim is not exact. What a pass leaves
// there means nothing, and it reads no row that is farther out than it has to.
#ifndef ESK_LAND_PASSES_H
#define ESK_LAND_PASSES_H

#include "kernels/wide.h"
#include "land/drainage.h"

/// Steps `n` through every cell that is at least `margin` from the edges, and those of the rim between their rows.
// NOLINTBEGIN(bugprone-macro-parentheses): `n` is being declared.
#define ESK_EACH_CELL(n, side, margin) \
    ESK_INDEPENDENT                    \
    for (int n = (margin) * ((side) + 1); n < (side) * (side) - (margin) * ((side) + 1); n++)
// NOLINTEND(bugprone-macro-parentheses)

/// Points each of `planes` at room for a patch's floats, which is not zeroed.
esk_status esk_take_planes(float **const *planes, size_t count, int side, esk_arena *arena, esk_error *error);

/// Fills `bits` with random ones for every cell of a patch.
void esk_draw_cell_bits(const esk_erosion *erosion, const esk_land *patch, uint32_t *bits);

/// How each cell rises from its lowest neighbour: [0] along an axis, and [1] along a diagonal.
typedef struct esk_growth {
    float *target;
    float *ease[2]; ///< The share of the way to the target.
    float *least;   ///< The least rise, along an axis.
    float *most[2]; ///< The greatest rise.
    float *floor;   ///< No cell goes below this, so one that starts here is pinned.
    float *spare;   ///< For the passes' own use.
} esk_growth;

esk_status esk_growth_take(esk_growth *growth, int side, esk_arena *arena, esk_error *error);

/// Lowers the patch's surface towards what each cell's neighbours allow, in an even number of passes. A cell that it
/// lowers ends no lower than some neighbour, so no pit is made.
void esk_grow_slopes(esk_simd simd, const esk_land *patch, const esk_growth *growth, int passes, int margin);

/// Gives each slope the receiver that is most steeply below it on `heights`, with chance tipping the choice. Other
/// cells get none in `receivers`, so that they add to no count.
void esk_route_slopes(esk_simd simd, const esk_land *patch, const float *heights, const uint32_t *bits, int margin,
                      uint8_t *receivers);

/// A pass that raises each cell of `in` to the greatest of its neighbours, less `toll` for each cell of the way.
void esk_spread_greatest(esk_simd simd, int side, int margin, float toll, const float *in, float *out);

/// An even number of such passes, in place.
void esk_widen_greatest(esk_simd simd, int side, int passes, float toll, float *plane, float *spare);

/// A pass that takes the mean of each cell and its neighbours.
void esk_spread_mean(esk_simd simd, int side, int margin, const float *in, float *out);

/// Moves the soil that a grown level hands down: rock sheds it from crests into hollows, and soft ground holds it
/// everywhere. From soil.c.
void esk_gather_soil(const esk_erosion *erosion, const esk_land *patch, const uint32_t *bits, int margin);

ESK_WIDE_INLINE float esk_greatest_of_four(float a, float b, float c, float d) {
    const float first = ESK_MAX(a, b), second = ESK_MAX(c, d);
    return ESK_MAX(first, second);
}

/// The greatest of a cell's eight neighbours, each less a toll for the step.
ESK_WIDE_INLINE float esk_greatest_around(const float *plane, int n, int side, float toll) {
    const float beside = esk_greatest_of_four(plane[n - 1], plane[n + 1], plane[n - side], plane[n + side]) - toll;
    const float across =
        esk_greatest_of_four(plane[n - side - 1], plane[n - side + 1], plane[n + side - 1], plane[n + side + 1]) -
        toll * (float)ESK_SQRT2;
    return ESK_MAX(beside, across);
}

ESK_WIDE_INLINE float esk_sum_beside(const float *plane, int n, int side) {
    return (plane[n - 1] + plane[n + 1]) + (plane[n - side] + plane[n + side]);
}

ESK_WIDE_INLINE float esk_sum_across(const float *plane, int n, int side) {
    return (plane[n - side - 1] + plane[n - side + 1]) + (plane[n + side - 1] + plane[n + side + 1]);
}

/// How far a cell lies below the mean of its neighbours.
ESK_WIDE_INLINE float esk_hollow_at(const float *z, int n, int side) {
    return 0.2f * esk_sum_beside(z, n, side) + 0.05f * esk_sum_across(z, n, side) - z[n];
}

/// Falls to either side count alike, so that ridges and valleys are as steep as their flanks.
ESK_WIDE_INLINE float esk_steepness_at(const float *z, int n, int side, float cell) {
    const float east = fabsf(z[n + 1] - z[n]) + fabsf(z[n] - z[n - 1]),
                north = fabsf(z[n + side] - z[n]) + fabsf(z[n] - z[n - side]);
    return sqrtf(east * east + north * north) * (0.5f / cell);
}

/// The sum of `counts` over the neighbours that drain to cell `n`, in their own type.
#define ESK_INFLOW(type, counts, receivers, n, side)                                                                 \
    ((type)(ESK_FROM(type, counts, receivers, (n)-1, 0) + ESK_FROM(type, counts, receivers, (n) - (side)-1, 1) +     \
            ESK_FROM(type, counts, receivers, (n) - (side), 2) +                                                     \
            ESK_FROM(type, counts, receivers, (n) - (side) + 1, 3) + ESK_FROM(type, counts, receivers, (n) + 1, 4) + \
            ESK_FROM(type, counts, receivers, (n) + (side) + 1, 5) +                                                 \
            ESK_FROM(type, counts, receivers, (n) + (side), 6) +                                                     \
            ESK_FROM(type, counts, receivers, (n) + (side)-1, 7)))
#define ESK_FROM(type, counts, receivers, n, direction) \
    ((counts)[n] & ((receivers)[n] == (direction) ? (type)~0U : (type)0))

/// A count of the cells that drain through each.
typedef struct esk_count {
    const uint8_t *receivers; ///< These need a margin of `margin - passes`.
    int side, passes, margin;
    uint8_t cap;    ///< The most that a cell counts: 31 or less.
    uint8_t beyond; ///< What a cell counts that is `passes` upstream. If it is `cap`, counts never fall downstream.
    uint8_t *cells, *spare;
} esk_count;

void esk_count_drained(esk_simd simd, const esk_count *count);

#endif
