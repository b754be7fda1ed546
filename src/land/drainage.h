// Land that drains, as a pyramid of lattices on which any patch can be computed alone.
//
// Drained area reaches without bound on one lattice, but has short reach on every level of a pyramid if large rivers
// are settled on coarse levels and never rerouted. trunks.c settles the top level, and refine.c makes each level from
// the one above. Every step reads only nearby cells, so a patch is exact but for a rim of known width, its halo.
//
// The ground follows one implicit step of the stream-power law (Braun and Willett, 2013): a cell lies between its
// receiver and its target height, the nearer the receiver the more it drains. Ridges stay as drawn, and valleys sink.
#ifndef ESK_LAND_DRAINAGE_H
#define ESK_LAND_DRAINAGE_H

#include "base/arena.h"
#include "base/hash.h"
#include "base/maths.h"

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

/// A patch: a square of cells on one level, row by row from the south-west.
typedef struct esk_land {
    int64_t i0, j0;
    int side;
    float *surface; ///< What water runs over: the ground, or the level of a lake or the sea. It never rises downstream.
    float *drawn;   ///< The heights that the recipe gave.
    float *flow;    ///< Drained area times rainfall, in square metres.
    float *plain;   ///< How far within a floodplain or a beach, in metres; negative outside.
    float *depth;   ///< Of a lake; 0 elsewhere.
    float *ceiling; ///< The highest drawn ground nearby, which summits keep under.
    uint8_t *kind, *receiver;
} esk_land;

/// The bytes in all of a patch's planes, for each cell.
#define ESK_LAND_CELL_BYTES (6 * sizeof(float) + 2)

/// A patch whose planes lie in `bytes`.
esk_land esk_land_over(void *bytes, int64_t i0, int64_t j0, int side);

/// Copies the cells that two patches share.
void esk_land_copy(const esk_land *from, const esk_land *to);

/// What shapes one level. Each array covers the patch being made, and holds no NaN.
typedef struct esk_erosion {
    double cell; ///< Metres.
    int level;   ///< 0 for the finest.
    uint64_t key;
    const float *hardness, *strength, *rainfall, *lake_mark;
    float strata; ///< The thickness of a hard and a soft bed together, in metres; 0 for none.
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
static inline float esk_cell_jitter(uint32_t bits, esk_chance chance) {
    return (float)(int)(bits >> 5 * chance & 31) * (1 / 15.5f) - 1;
}

/// Fills `bits` for every cell of a patch.
void esk_draw_cell_bits(const esk_land *patch, uint64_t key, uint32_t *bits);

/// The cell that cell `n` drains to, or itself.
static inline int esk_cell_below(const esk_land *patch, int n) {
    return n + esk_step_j[patch->receiver[n]] * patch->side + esk_step_i[patch->receiver[n]];
}

/// `value` held to low..high.
static inline float esk_hold(float value, float low, float high) {
    const float raised = ESK_MAX(value, low);
    return ESK_MIN(raised, high);
}

// The steps that all levels share, from drainage.c. Each leaves the outermost cells alone.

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

/// Lowers `surface` towards what its neighbours allow. Each pass reaches one cell; cells within `margin` of the edge
/// are not wanted afterwards. A cell that it lowers ends no lower than some neighbour, so no pit is made.
void esk_grow_slopes(const esk_growth *growth, int side, int passes, int margin, float *surface);

/// Gives each slope the receiver that is most steeply below it on `heights`, with chance tipping the choice.
void esk_route_slopes(const esk_land *patch, const float *heights, const uint32_t *bits, int margin);

/// Adds each slope's weight (1 if `weights` is NULL) to itself and the slopes downstream, for `reach` cells in all.
void esk_accumulate(const esk_land *patch, const float *weights, int reach, int margin, float *totals);

/// The greatest slope that ground of this hardness holds.
static inline float esk_talus_slope(float hardness) {
    return 1.1f + hardness * hardness * (0.9f + 2.6f * hardness * hardness);
}

/// The steepest that a slope grows: what it would like to be, eased into the talus slope. Cliffs that were drawn may
/// stand, and as erosion's `hold` falls from 1 to 0, anything may.
static inline float esk_steepest_slope(float liked, float hardness, float drawn_slope, float hold) {
    const float talus = ESK_MAX(esk_talus_slope(hardness), 0.85f * drawn_slope);
    return liked * talus / sqrtf(liked * liked + talus * talus) * (0.6f + 0.8f * hardness) +
           4 * (1 - hold) * (1 - hold);
}

/// As much of `lift` as fits in the `room` under a ceiling, easing off as it nears.
static inline float esk_lift_within(float lift, float room) {
    const float up = esk_hold(lift, 0, FLT_MAX), left = esk_hold(room, 0, FLT_MAX);
    return (lift - up) + up * left / sqrtf(up * up + left * left + 1e-12f);
}

/// The greatest of a cell's eight neighbours, each less a toll for the step.
static inline float esk_greatest_around(const float *plane, int n, int side, float straight, float diagonal) {
    const float a = ESK_MAX(plane[n - 1], plane[n + 1]), b = ESK_MAX(plane[n - side], plane[n + side]);
    const float c = ESK_MAX(plane[n - side - 1], plane[n - side + 1]),
                d = ESK_MAX(plane[n + side - 1], plane[n + side + 1]);
    const float beside = ESK_MAX(a, b) - straight, across = ESK_MAX(c, d) - diagonal;
    return ESK_MAX(beside, across);
}

/// Falls to either side count alike, so that ridges and valleys are as steep as their flanks.
static inline float esk_steepness_at(const float *z, int n, int side, float cell) {
    const float east = fabsf(z[n + 1] - z[n]) + fabsf(z[n] - z[n - 1]),
                north = fabsf(z[n + side] - z[n]) + fabsf(z[n] - z[n - side]);
    return sqrtf(east * east + north * north) / (2 * cell);
}

#define ESK_LEAST_LAKE_DEPTH 0.3f

// The levels.

/// How far water finds its way to an outlet on the top level of an endless world, in cells.
#define ESK_TRUNK_REACH 24
#define ESK_TRUNK_HALO (7 * ESK_TRUNK_REACH + 18)

/// Settles the top level, given the patch's `drawn`, and `kind` with only ESK_GROUND_OUTSIDE marked. If `is_whole`, the
/// patch holds a whole bounded world, and needs no halo.
esk_status esk_settle_trunks(const esk_erosion *erosion, const esk_land *patch, bool is_whole, esk_arena *scratch,
                             esk_error *error);

#define ESK_REFINE_HALO 60

/// How many cells a parent patch has beyond its child's on each side.
#define ESK_PARENT_RIM 2

/// Makes a level from the one above, given the patch's `drawn`. Its origin and side are even.
esk_status esk_refine_land(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch,
                           esk_arena *scratch, esk_error *error);

/// Pins the patch's sea, lakes and outside, and leaves the rest as slopes at ESK_UNREACHED. From waters.c.
void esk_mark_waters(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch, const uint32_t *bits);

#define ESK_UNREACHED 1e30f

/// What steers streams within their parents' cells.
typedef struct esk_steering {
    const float *lowness; ///< Of two children, a stream takes the one where this is less.
    const float *leeway;  ///< How much higher a bend may be than the straight way, and still be taken.
} esk_steering;

/// Hands the parent's streams down to a patch whose waters are marked, and lists the cells that they run through in
/// `laid`. `spare` is two planes. From streams.c.
void esk_inherit_streams(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch,
                         esk_steering steering, int *laid, int *laid_count, float *spare[2]);

/// Half the width of the floodplain of a river of this flow and slope, in metres.
float esk_plain_half_width(float flow, float slope);

#endif
