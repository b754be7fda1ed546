// One level of the pyramid from the level above.
//
// The sea, the lakes and the parent's streams are pinned. All other cells grow up from them towards a target, which is
// the parent's surface plus the detail that the drawn heights add at this scale. A slope lies at most three parent
// cells from a stream, so a few passes reach every cell, and each ends above a neighbour: the whole level drains.
#include "land/drainage.h"

#include <string.h>

#define PLAIN_PASSES 3
#define GROWING_PASSES 9
#define CUTTING_PASSES 3

/// Counts of drained cells are capped, which bounds their reach. The last cap is the least that a parent's stream
/// drains.
#define FIRST_CAP 6
#define SECOND_CAP 9
#define LAST_CAP (4 * ESK_STREAM_CELLS)

/// What inheriting streams, laying plains and setting floors read.
#define STREAM_HALO 17
_Static_assert(STREAM_HALO + FIRST_CAP + GROWING_PASSES + SECOND_CAP + CUTTING_PASSES + LAST_CAP <= ESK_REFINE_HALO,
               "the halo must cover every step's reach");

// Tuned by eye and against the statistics of real land. Heights are in units of relief: the parent's rise over one
// cell.
#define RIDGE_LIFT 1.8f
#define TARGET_ROUGHNESS 0.3f
#define DEEPEST_CUT 2.0f
#define STREAM_WANDER 1.5f
#define PLAIN_SLOPE 0.012f

/// How hard a level cuts its gullies.
typedef struct carving_style {
    float steepening; ///< A slope's steepness against its parent's.
    float lag;        ///< How many cells the ground trails its target by, for each root of a cell drained.
    float concavity;  ///< How fast slopes ease as they drain more.
} carving_style;

/// The finest level cuts less, since gullies one cell wide would show the lattice.
static carving_style carving_on(int level) {
    return level == 0 ? (carving_style){1.6f, 1, 0.3f} : (carving_style){2.8f, 2.5f, 0.9f};
}

typedef struct refinement {
    esk_erosion erosion;
    esk_land parent, patch;
    esk_growth growth;
    uint32_t *bits;
    float *base;      ///< The parent's surface.
    float *steepness; ///< Its slope.
    float *cells;     ///< How many each cell drains.
    float *hardness;  ///< With strata.
    float *steepest;  ///< The slope of a cell that drains only itself.
    int *streams, stream_count;
    float cell;
    int side, count;
} refinement;

/// Spreads a plane of the parent over the patch, bilinearly.
static void upsample(const refinement *work, const float *plane, float *restrict out) {
    const int stride = work->parent.side, side = work->side;
    for (int j = 0; j < side; j++, out += side) {
        const float *own = plane + (ptrdiff_t)(j / 2 + ESK_PARENT_RIM) * stride + ESK_PARENT_RIM,
                    *other = own + (j % 2 ? stride : -stride);
        for (ptrdiff_t i = 0; i < side / 2; i++) {
            const float middle = 0.75f * own[i] + 0.25f * other[i];
            out[2 * i] = 0.75f * middle + 0.25f * (0.75f * own[i - 1] + 0.25f * other[i - 1]);
            out[2 * i + 1] = 0.75f * middle + 0.25f * (0.75f * own[i + 1] + 0.25f * other[i + 1]);
        }
    }
}

// The loops below take the work by value, which tells the compiler that their stores do not change it.

/// The target stands above the parent's surface by about as much as the new gullies will take away.
static void aim(const refinement w) {
    const int stride = w.parent.side;
    float *above = w.growth.spare;
    ESK_INDEPENDENT
    for (int p = stride + 1; p < stride * (stride - 1) - 1; p++)
        above[p] = esk_steepness_at(w.parent.surface, p, stride, 2 * w.cell);
    upsample(&w, above, w.steepness);
    for (int p = 0; p < stride * stride; p++)
        above[p] = esk_hold(w.parent.drawn[p], 0, FLT_MAX);
    upsample(&w, above, w.growth.target);
    upsample(&w, w.parent.surface, w.base);
    upsample(&w, w.parent.plain, w.patch.plain);
    upsample(&w, w.parent.ceiling, w.patch.ceiling);
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float hold = esk_hold(w.erosion.strength[n], 0, 1), relief = w.steepness[n] * w.cell * hold;
        const float detail = (esk_hold(w.patch.drawn[n], 0, FLT_MAX) - w.growth.target[n]) * (1 - 0.2f * hold);
        const float drawn = w.patch.drawn[n],
                    ceiling = w.patch.ceiling[n] = esk_hold(w.patch.ceiling[n], drawn, FLT_MAX);
        const float on_summit = esk_hold(8 * drawn / (ceiling + 1) - 6.5f, 0, 1),
                    lost = esk_hold(drawn - w.base[n] - detail, 0, 2 * relief);
        const float ground = w.base[n] + detail + on_summit * lost;
        w.growth.target[n] = ground + esk_lift_within(RIDGE_LIFT * relief, ceiling - ground) +
                             TARGET_ROUGHNESS * relief * esk_cell_jitter(w.bits[n], ESK_CHANCE_HEIGHT);
    }
}

/// Streams keep to the low side of their cells, but stray by chance, and bend freely on plains.
static esk_steering steer(const refinement w) {
    float *lowness = w.growth.most[0], *leeway = w.growth.most[1];
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float relief = w.cell * (0.01f + w.steepness[n]);
        lowness[n] = w.growth.target[n] + STREAM_WANDER * relief * esk_cell_jitter(w.bits[n], ESK_CHANCE_PATH);
        leeway[n] = relief * (w.patch.plain[n] > 0 ? 1.2f : 0.3f);
    }
    return (esk_steering){lowness, leeway};
}

static inline float softness_at(const esk_erosion *erosion, int n) {
    return esk_hold(erosion->strength[n], 0, 1) * 2 * (1 - erosion->hardness[n]);
}

/// Slow rivers lay floodplains, and gentle coasts beaches. What is wider than a few cells comes down from the parent.
static void spread_plains(const refinement w) {
    float *plain = w.patch.plain, *before = w.growth.spare;
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float beach = softness_at(&w.erosion, n) * 40 / (1 + 100 * w.steepness[n] * w.steepness[n]);
        plain[n] = esk_hold(plain[n], w.patch.kind[n] == ESK_GROUND_SEA ? beach : -4 * w.cell, FLT_MAX);
    }
    for (int s = 0; s < w.stream_count; s++) {
        const int n = w.streams[s];
        const float slope = (w.patch.surface[n] - w.patch.surface[esk_cell_below(&w.patch, n)]) / w.cell;
        const float width = softness_at(&w.erosion, n) * esk_plain_half_width(w.patch.flow[n], slope);
        plain[n] = w.patch.kind[n] == ESK_GROUND_STREAM ? ESK_MAX(plain[n], width) : plain[n];
    }
    for (int pass = 0; pass < PLAIN_PASSES; pass++) {
        memcpy(before, plain, (size_t)w.count * sizeof *before);
        ESK_INDEPENDENT
        for (int n = w.side + 1; n < w.count - w.side - 1; n++)
            plain[n] =
                esk_hold(esk_greatest_around(before, n, w.side, w.cell, w.cell * (float)ESK_SQRT2), before[n], FLT_MAX);
    }
}

/// A tributary would cross a larger river's new plain on an embankment, so there it comes down to the plain's slope.
static void grade_streams(const refinement w) {
    float *graded = w.growth.spare;
    for (int pass = 0; pass < PLAIN_PASSES; pass++) {
        for (int s = 0; s < w.stream_count; s++) {
            const int n = w.streams[s];
            const float level = w.patch.surface[n],
                        gentle = w.patch.surface[esk_cell_below(&w.patch, n)] + 3 * PLAIN_SLOPE * w.cell;
            const bool is_crossing = w.patch.plain[n] > 0.5f * w.cell + 2 * esk_plain_half_width(w.patch.flow[n], 0);
            graded[s] = is_crossing && w.patch.kind[n] == ESK_GROUND_STREAM ? ESK_MIN(level, gentle) : level;
        }
        for (int s = 0; s < w.stream_count; s++)
            w.patch.surface[w.streams[s]] = graded[s];
    }
}

/// A slope beside a lake holds it in, one beside a stream is not much lower, and an upland stays near its parent.
/// Pinned cells stay put, except that a stream left on a ledge may sink part of the way to the next cell.
static void set_floors(const refinement w) {
    float *lakes = w.growth.ease[0], *streams = w.growth.ease[1], *floor = w.growth.floor;
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float surface = floor[n] = w.patch.surface[n];
        lakes[n] = w.patch.kind[n] == ESK_GROUND_LAKE ? surface : 0;
        streams[n] = -surface;
    }
    ESK_INDEPENDENT
    for (int n = w.side + 1; n < w.count - w.side - 1; n++) {
        const float relief = w.cell * w.steepness[n], lowest = -esk_greatest_around(streams, n, w.side, 0, 0),
                    own = floor[n];
        const float by_stream = lowest < ESK_UNREACHED ? lowest - 0.5f * relief : 0;
        const float sunk = w.base[n] - DEEPEST_CUT * relief, by_parent = w.patch.plain[n] < -w.cell ? sunk : 0;
        const float held =
            esk_hold(esk_greatest_around(lakes, n, w.side, 0, 0), ESK_MAX(by_stream, by_parent), FLT_MAX);
        floor[n] = own < ESK_UNREACHED ? own : held;
    }
    for (int s = 0; s < w.stream_count; s++) {
        const int n = w.streams[s];
        const float below = w.patch.surface[esk_cell_below(&w.patch, n)];
        if (w.patch.kind[n] == ESK_GROUND_STREAM && w.patch.surface[n] > below) {
            floor[n] = ESK_MIN(below + 0.5f * (w.patch.surface[n] - below), floor[n]);
            w.growth.target[n] = ESK_UNREACHED;
        }
    }
}

/// Hard and soft beds take turns with height.
static void lay_strata(const refinement w) {
    for (int n = 0; n < w.count; n++) {
        const float beds = w.base[n] / w.erosion.strata, phase = beds - floorf(beds);
        w.hardness[n] = esk_hold(w.hardness[n] + 0.45f * esk_hold(8 * (0.22f - fabsf(phase - 0.5f)), -1, 1), 0, 1);
    }
}

/// Slopes come out somewhat steeper than their parent's, so that they meet in sharp ridges; on a plain they lie flat.
static void limit_slopes(const refinement w) {
    const carving_style carving = carving_on(w.erosion.level);
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float hold = esk_hold(w.erosion.strength[n], 0, 1),
                    on_plain = esk_hold(w.patch.plain[n] / w.cell + 0.5f, 0, 1);
        const float upland =
            esk_steepest_slope(0.02f + carving.steepening * w.steepness[n], w.hardness[n], w.steepness[n], hold);
        w.steepest[n] =
            (upland + (PLAIN_SLOPE - upland) * on_plain) * (1 + 0.3f * esk_cell_jitter(w.bits[n], ESK_CHANCE_MOST));
        // The last term keeps a rise from rounding away.
        const float least = (0.002f + 0.15f * w.steepness[n] * (1 - on_plain)) *
                            (1 + 0.6f * esk_cell_jitter(w.bits[n], ESK_CHANCE_LEAST));
        w.growth.least[n] = w.cell * least + (w.base[n] + w.cell * w.steepness[n]) * 0x1p-18f;
    }
}

/// The more that a cell drains, the less it rises.
static void set_rises(const refinement w, float cap) {
    const carving_style carving = carving_on(w.erosion.level);
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float strength = w.erosion.strength[n];
        const float drained = esk_hold(sqrtf(esk_hold(w.cells[n], 0, cap) * w.erosion.rainfall[n]) - 1, 0, FLT_MAX);
        const float lag = strength * (1.5f - w.hardness[n]) * (carving.lag * drained + 0.2f);
        const float slant = 0.7071f + 0.2f * esk_cell_jitter(w.bits[n], ESK_CHANCE_SLANT);
        const float most = w.cell * w.steepest[n] / (1 + carving.concavity * esk_hold(strength, 0, 1) * drained);
        w.growth.ease[0][n] = 1 / (1 + lag);
        w.growth.ease[1][n] = 1 / (1 + lag * slant);
        w.growth.most[0][n] = most;
        w.growth.most[1][n] = most / slant;
    }
}

/// Routes the slopes on `heights`, counts what each drains, and returns the margin that is no longer exact.
static int count_slopes(const refinement *work, const float *heights, int cap, int margin) {
    esk_route_slopes(&work->patch, heights, work->bits, margin + 1);
    esk_accumulate(&work->patch, NULL, cap, margin + 1, work->cells);
    return margin + cap;
}

static void name_streams(const refinement w) {
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const uint8_t kind = w.patch.kind[n];
        const float own = esk_hold(w.cells[n], 0, LAST_CAP) * w.erosion.rainfall[n] * w.cell * w.cell,
                    inherited = esk_hold(w.patch.flow[n], 0, FLT_MAX);
        w.patch.flow[n] = kind == ESK_GROUND_SLOPE ? own : inherited;
        w.patch.kind[n] = w.cells[n] >= ESK_STREAM_CELLS ? ESK_GROUND_STREAM : kind;
    }
}

static void grow_level(const refinement *work) {
    // The first guess at what each cell drains comes from the target, with the streams cut into it.
    float *guess = work->growth.ease[0], *surface = work->patch.surface;
    const float *target = work->growth.target;
    for (int n = 0, count = work->count; n < count; n++)
        guess[n] = surface[n] < ESK_UNREACHED ? surface[n] : target[n];
    int margin = count_slopes(work, guess, FIRST_CAP, STREAM_HALO) + GROWING_PASSES;
    set_rises(*work, FIRST_CAP);
    esk_grow_slopes(&work->growth, work->side, GROWING_PASSES, margin, surface);
    margin = count_slopes(work, surface, SECOND_CAP, margin) + CUTTING_PASSES;
    set_rises(*work, SECOND_CAP);
    esk_grow_slopes(&work->growth, work->side, CUTTING_PASSES, margin, surface);
    count_slopes(work, surface, LAST_CAP, margin);
}

esk_status esk_refine_land(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch,
                           esk_arena *scratch, esk_error *error) {
    refinement work = {*erosion,
                       *parent,
                       *patch,
                       .cell = (float)erosion->cell,
                       .side = patch->side,
                       .count = patch->side * patch->side};
    const size_t count = (size_t)work.count;
    float **planes[] = {&work.base, &work.steepness, &work.cells, &work.hardness, &work.steepest};
    for (size_t k = 0; k < ESK_COUNT(planes); k++)
        ESK_TAKE(*planes[k], count, scratch, error);
    ESK_TRY(esk_growth_take(&work.growth, work.side, scratch, error));
    ESK_TAKE(work.bits, count, scratch, error);
    ESK_TAKE(work.streams, count, scratch, error);

    esk_draw_cell_bits(patch, erosion->key, work.bits);
    aim(work);
    esk_mark_waters(erosion, parent, patch, work.bits);
    esk_inherit_streams(erosion, parent, patch, steer(work), work.streams, &work.stream_count, work.growth.ease);
    spread_plains(work);
    grade_streams(work);
    if (memchr(patch->kind, ESK_GROUND_SLOPE, count)) {
        memcpy(work.hardness, erosion->hardness, count * sizeof *work.hardness);
        if (erosion->strata > 0)
            lay_strata(work);
        set_floors(work);
        limit_slopes(work);
        grow_level(&work);
    }
    name_streams(work);
    return ESK_OK;
}
