// Land that drains, as a pyramid of lattices on which any patch can be computed alone.
//
// Drained area reaches without bound on one lattice, but has short reach on every level of a pyramid if large rivers
// are settled on coarse levels and never rerouted. trunks.c settles the top level, and refine.c makes each level from
// the one above. Every step reads only nearby cells, so a patch is exact but for a rim of known width, its halo.
//
// The ground follows one implicit step of the stream-power law (Braun and Willett, 2013): a cell lies between its
// receiver and its target height, the nearer the receiver the more it drains. Summits stay as drawn, and valleys
// sink. peaks.c parts a range into summits first, and soil.c smooths the slopes afterwards.
#ifndef ESK_LAND_DRAINAGE_H
#define ESK_LAND_DRAINAGE_H

#include "base/arena.h"
#include "base/hash.h"
#include "base/maths.h"
#include "kernels/wide.h"

typedef enum esk_ground_kind {
    ESK_GROUND_SLOPE,
    ESK_GROUND_STREAM, ///< Drains enough that finer levels keep its course.
    ESK_GROUND_LAKE,
    ESK_GROUND_SEA,
    ESK_GROUND_OUTSIDE, ///< Beyond a bounded world's edge: as drawn, and an outlet.
} esk_ground_kind;

/// A receiver is one of eight directions, anticlockwise from east, so the odd ones are diagonal; or this.
#define ESK_NO_RECEIVER 8

extern const int esk_step_i[ESK_NO_RECEIVER + 1], esk_step_j[ESK_NO_RECEIVER + 1];

/// A cell that drains this many cells is a stream.
#define ESK_STREAM_CELLS 4

#define ESK_MOST_RAINFALL 4

/// The surface of a slope that has not grown yet.
#define ESK_UNREACHED 1e30f

/// The most flow that a level gives a cell which it does not inherit as a stream, in cells.
#define ESK_MOST_SLOPE_FLOW (4 * ESK_STREAM_CELLS * ESK_MOST_RAINFALL)

/// A patch: a square of cells on one level, row by row from the south-west. It is quickest if 8 divides its side.
typedef struct esk_land {
    int64_t i0, j0;
    int side;
    float *surface; ///< What water runs over: the ground, or the level of a lake or the sea. It never rises downstream.
    float *drawn;   ///< The heights that the recipe gave.
    float *flow;    ///< Drained area times rainfall, in square metres.
    float *plain;   ///< How far within a floodplain or a beach, in metres; negative outside.
    float *depth;   ///< Of a lake. Just beyond its shore it is negative, and elsewhere 0.
    float *ceiling; ///< The highest drawn ground nearby, which summits keep under.
    float *cover;   ///< How far soil lifts the ground above the surface, or on a crest lowers it.
    float *soil;    ///< How much deeper the soil lies than hardness and slope alone would have it, in levels hidden.
    uint8_t *kind, *receiver;
} esk_land;

/// The bytes in all of a patch's planes, for each cell.
#define ESK_LAND_CELL_BYTES (8 * sizeof(float) + 2)

/// A patch whose planes lie in `bytes`.
esk_land esk_land_over(void *bytes, int64_t i0, int64_t j0, int side);

/// Copies the cells that two patches share.
void esk_land_copy(const esk_land *from, const esk_land *to);

/// What shapes one level. Each array covers the patch being made, and holds no NaN.
typedef struct esk_erosion {
    double cell; ///< Metres.
    int level;   ///< 0 for the finest.
    /// How many levels this is above the first that carves. Such a level only guides the great rivers, and leaves the
    /// land between them as drawn. Negative below it.
    int guiding;
    uint64_t key, bed_key; ///< The level's own, and one that all levels share.
    const float *hardness, *strength, *rainfall, *lake_mark;
    float strata;     ///< The thickness of a hard and a soft bed together, in metres; 0 for none.
    float river_flow; ///< From which a stream is a river on the finest level.
    esk_simd simd;
} esk_erosion;

/// A parent cell's drawn height is that of its child (n, n), where this is n. Alternating keeps it near the middle.
static inline int esk_heir_of_level(int parent_level) {
    return parent_level % 2;
}

/// Random bits for a cell.
static inline uint32_t esk_cell_bits(uint64_t key, int64_t i, int64_t j) {
    return (uint32_t)esk_mix(key + (uint64_t)i * 0x9e3779b97f4a7c15U + (uint64_t)j * 0xc2b2ae3d27d4eb4fU);
}

/// The independent chances in a cell's bits.
typedef enum esk_chance {
    ESK_CHANCE_HEIGHT,
    ESK_CHANCE_SLANT,
    ESK_CHANCE_MOST,
    ESK_CHANCE_LEAST,
    ESK_CHANCE_PATH,
    ESK_CHANCE_ROUTE
} esk_chance;

/// One of them, as a number within -1..1.
ESK_WIDE_INLINE float esk_cell_jitter(uint32_t bits, esk_chance chance) {
    return (float)(int)(bits >> 5 * chance & 31) * (1 / 15.5f) - 1;
}

/// The cell that cell `n` drains to, or itself.
static inline int esk_cell_below(const esk_land *patch, int n) {
    return n + esk_step_j[patch->receiver[n]] * patch->side + esk_step_i[patch->receiver[n]];
}

/// `value` held to low..high.
ESK_WIDE_INLINE float esk_hold(float value, float low, float high) {
    const float raised = ESK_MAX(value, low);
    return ESK_MIN(raised, high);
}

/// The greatest slope that ground of this hardness holds.
ESK_WIDE_INLINE float esk_talus_slope(float hardness) {
    return 0.75f + hardness * hardness * (0.9f + 2.6f * hardness * hardness);
}

/// The steepest that a slope grows: what it would like to be, eased into the talus slope. Cliffs that were drawn may
/// stand, bare crags are steeper, and as erosion's `hold` falls from 1 to 0, anything may stand.
ESK_WIDE_INLINE float esk_steepest_slope(float liked, float hardness, float soil, float drawn_slope, float hold) {
    const float talus = ESK_MAX(esk_talus_slope(hardness), 0.85f * drawn_slope) * (0.6f + 0.8f * hardness);
    const float crag = 1 + esk_hold(-0.22f * soil, 0, 0.6f);
    return crag * liked * talus / sqrtf(liked * liked + talus * talus) + 4 * (1 - hold) * (1 - hold);
}

/// As much of `lift` as fits in the `room` under a ceiling, easing off as it nears.
ESK_WIDE_INLINE float esk_lift_within(float lift, float room) {
    const float up = esk_hold(lift, 0, FLT_MAX), left = esk_hold(room, 0, FLT_MAX);
    return (lift - up) + up * left / sqrtf(up * up + left * left + 1e-12f);
}

/// In metres. Width grows as the root of discharge (Leopold and Maddock, 1953), and depth more slowly.
static inline float esk_river_half_width(float flow) {
    return 0.0016f * sqrtf(ESK_MAX(flow, 0));
}

/// A summit's ceiling against its drawn height.
#define ESK_HEADROOM 1.05f

#define ESK_LEAST_LAKE_DEPTH 0.3f ///< Metres.

// The levels.

/// How far water finds its way to an outlet on the top level of an endless world, in cells.
#define ESK_TRUNK_REACH 16
#define ESK_TRUNK_HALO (8 * ESK_TRUNK_REACH + 8)

/// Settles the top level, given the patch's `drawn`, and `kind` with only ESK_GROUND_OUTSIDE marked. If `is_whole`, the
/// patch holds a whole bounded world, and needs no halo.
esk_status esk_settle_trunks(const esk_erosion *erosion, const esk_land *patch, bool is_whole, esk_arena *scratch,
                             esk_error *error);

/// How much of a refined patch's rim is not exact: for the courses and flows of the streams that it inherits; for its
/// surface; for its cover; and for all the rest.
#define ESK_RIVER_MARGIN 8
#define ESK_GROUND_MARGIN 25
#define ESK_COVER_MARGIN 28
#define ESK_REFINED_MARGIN 34

/// How many cells a parent patch has beyond its child's on each side.
#define ESK_PARENT_RIM 2

/// Makes a level from the one above, given the patch's `drawn`. Its origin and side are even.
esk_status esk_refine_land(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch,
                           esk_arena *scratch, esk_error *error);

#endif
