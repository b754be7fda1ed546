// One level of the pyramid from the level above.
//
// The sea, the lakes and the parent's streams are pinned. All other cells grow up from them towards a target, which is
// the parent's surface plus the detail that the drawn heights add at this scale. A slope lies at most three parent
// cells from a stream, so a few passes reach every cell, and each ends above a neighbour: the whole level drains.
#include "land/refine.h"

#include "land/peaks.h"

#include <string.h>

#define GROWING_PASSES 8
#define CUTTING_PASSES 2

/// Counts of drained cells are capped. The last cap is the least that a parent's stream drains.
#define FIRST_CAP 6
#define SECOND_CAP 9
#define LAST_CAP (4 * ESK_STREAM_CELLS)

/// The margin of each step's result. Routing takes one cell, and a count takes the rest.
enum {
    FIRST_ROUTED = ESK_GRADED_MARGIN + 1,
    FIRST_COUNTED = FIRST_ROUTED + 3,
    GROWN = FIRST_COUNTED + GROWING_PASSES - 1,
    SECOND_COUNTED = GROWN + 1 + 4,
    CUT = SECOND_COUNTED + CUTTING_PASSES - 1,
    LAST_COUNTED = CUT + 1 + 8
};
_Static_assert(ESK_PEAK_MARGIN <= ESK_GRADED_MARGIN && (int)ESK_FLOORED_MARGIN <= FIRST_COUNTED &&
                   CUT <= ESK_GROUND_MARGIN && LAST_COUNTED <= ESK_REFINED_MARGIN,
               "the halo must cover every step's reach");

// Tuned by eye and against the statistics of real land. Heights are in units of relief: the parent's rise over one
// cell.

#define TARGET_ROUGHNESS 0.3f
#define STREAM_WANDER 2.2f

/// Below the first level that carves, crests and floors count as having this share of the steepness beside them.
#define PARENT_FLANK_SHARE 0.7f

/// However low the ceiling, a crest may stand this far above the parent's.
#define LEAST_HEADROOM 0.5f

/// How hard a level cuts its valleys.
typedef struct carving_style {
    float lift;       ///< Of the target above the parent's surface.
    float steepening; ///< A slope's steepness against its parent's.
    float lag;        ///< How many cells the ground trails its target by, for each root of a cell drained.
    float concavity;  ///< How fast slopes ease as they drain more.
} carving_style;

/// Large valleys are cut deepest for their width, or they would be lost among small ones. Finer levels only rib the
/// slopes between them.
static carving_style carving_on(const esk_erosion *erosion) {
    if (erosion->guiding > 0)
        return (carving_style){0, 6, 0.7f, 0.2f};
    if (erosion->level == 0)
        return (carving_style){1.3f, 1.6f, 1, 0.3f};
    if (erosion->guiding == 0)
        return (carving_style){3, 14, 8, 0.9f};
    return erosion->guiding == -1 ? (carving_style){1.8f, 2.5f, 2.5f, 0.5f} : (carving_style){1.2f, 1.8f, 1.2f, 0.35f};
}

typedef struct upsampling {
    const float *plane;
    float *out;
    int side;
} upsampling;

ESK_WIDE(upsample_plane, upsampling, u) {
    const ptrdiff_t stride = u.side / 2 + 2 * ESK_PARENT_RIM;
    for (ptrdiff_t j = 0; j < u.side; j++) {
        const float *own = u.plane + (j / 2 + ESK_PARENT_RIM) * stride + ESK_PARENT_RIM,
                    *other = own + (j % 2 ? stride : -stride);
        float *out = u.out + j * u.side;
        ESK_INDEPENDENT
        for (ptrdiff_t i = 0; i < u.side / 2; i++) {
            const float middle = 0.5625f * own[i] + 0.1875f * other[i];
            out[2 * i] = middle + (0.1875f * own[i - 1] + 0.0625f * other[i - 1]);
            out[2 * i + 1] = middle + (0.1875f * own[i + 1] + 0.0625f * other[i + 1]);
        }
    }
}

/// Spreads a plane of the parent over the patch, bilinearly.
static void upsample(const esk_refinement *work, const float *plane, float *out) {
    upsample_plane(work->erosion.simd, &(upsampling){plane, out, work->side});
}

/// What is found on the parent's lattice, to be upsampled.
typedef struct parent_survey {
    esk_refinement level;
    float *slope, *steepness, *land, *channel;
} parent_survey;

ESK_WIDE(survey_parent, parent_survey, s) {
    const esk_land parent = s.level.parent;
    const float cell = 2 * s.level.cell, river = s.level.erosion.river_flow;
    const float flank_share = s.level.erosion.guiding >= 0 ? 0 : PARENT_FLANK_SHARE;
    ESK_EACH_CELL(p, parent.side, 1) {
        const float slope = esk_steepness_at(parent.surface, p, parent.side, cell);
        s.slope[p] = s.steepness[p] = slope;
        s.land[p] = esk_hold(parent.drawn[p], 0, FLT_MAX);
        s.channel[p] = sqrtf(esk_hold(parent.flow[p], parent.kind[p] >= ESK_GROUND_LAKE ? river : 0, FLT_MAX));
    }
    ESK_EACH_CELL(p, parent.side, 2) {
        const float flanks = flank_share * esk_greatest_around(s.slope, p, parent.side, 0);
        s.steepness[p] = ESK_MAX(s.slope[p], flanks);
    }
}

static void inherit_planes(const esk_refinement *work) {
    const esk_growth *spare = &work->growth;
    const parent_survey survey = {*work, spare->spare, spare->floor, spare->ease[0], spare->ease[1]};
    survey_parent(work->erosion.simd, &survey);
    upsample(work, survey.steepness, work->steepness);
    upsample(work, survey.land, work->growth.target);
    upsample(work, survey.channel, work->channel);
    upsample(work, work->parent.soil, work->patch.soil);
    upsample(work, work->parent.surface, work->base);
    upsample(work, work->parent.plain, work->patch.plain);
    upsample(work, work->parent.ceiling, work->patch.ceiling);
    upsample(work, work->parent.cover, work->patch.cover);
}

/// Below the first level that carves, gullies are deep on steep, bare ground, and faint under soil.
ESK_WIDE_INLINE float vigour_at(const esk_refinement *work, int n) {
    const float vigour =
        esk_hold(0.8f + 0.3f * esk_hold(work->steepness[n], 0, 0.5f) - 0.5f * work->patch.soil[n], 0.2f, 1.25f);
    return 1 + (work->erosion.guiding < 0 ? 1.0f : 0) * (vigour - 1);
}

/// The target stands above the parent's surface by about as much as the new gullies will take away.
ESK_WIDE(aim, esk_refinement, w) {
    const float lift = 0.5f * carving_on(&w.erosion).lift;
    ESK_EACH_CELL(n, w.side, 0) {
        const float hold = esk_hold(w.erosion.strength[n], 0, 1), relief = w.steepness[n] * w.cell * hold;
        const float detail = (esk_hold(w.patch.drawn[n], 0, FLT_MAX) - w.growth.target[n]) * (1 - 0.2f * hold);
        const float ground = w.base[n] + detail,
                    ceiling = esk_hold(w.patch.ceiling[n], ground + LEAST_HEADROOM * relief, FLT_MAX);
        const float target = ground + esk_lift_within(lift * (1 + vigour_at(&w, n)) * relief, ceiling - ground) +
                             TARGET_ROUGHNESS * relief * esk_cell_jitter(w.bits[n], ESK_CHANCE_HEIGHT);
        w.patch.ceiling[n] = ceiling;
        w.base[n] = ground;
        w.growth.target[n] = target;
        // Streams keep to the low side of their cells, but stray by chance.
        w.lowness[n] =
            target + STREAM_WANDER * w.cell * (0.01f + w.steepness[n]) * esk_cell_jitter(w.bits[n], ESK_CHANCE_PATH);
    }
}

/// In an endless world, the first level that carves may lie below the top.
static void cut_between_peaks(const esk_refinement *work) {
    float *cones = work->growth.least;
    esk_raise_cones(&work->erosion, &work->patch, ESK_ENDLESS_PEAK_SPACING, cones, work->growth.spare);
    ESK_EACH_CELL(n, work->side, ESK_PEAK_MARGIN) {
        const float cut =
            esk_cone_cut(cones[n]) * esk_cone_height(&work->erosion, n, esk_hold(work->base[n], 0, FLT_MAX),
                                                     work->steepness[n] * work->cell * ESK_ENDLESS_PEAK_SPACING);
        work->patch.ceiling[n] -= cut;
        work->base[n] -= cut;
        work->growth.target[n] -= cut;
        work->patch.soil[n] += esk_cone_soil(cones[n]);
    }
}

/// A level that guides goes back to the drawn land, and keeps summits under what is drawn close by.
ESK_WIDE(aim_at_drawn, esk_refinement, w) {
    ESK_EACH_CELL(n, w.side, 0) {
        const float land = esk_hold(w.patch.drawn[n], 0, FLT_MAX);
        w.base[n] = ESK_MIN(w.base[n], land);
        w.growth.target[n] = land;
        w.patch.ceiling[n] = w.growth.spare[n] = land * ESK_HEADROOM;
        w.lowness[n] = land + STREAM_WANDER * w.cell * w.steepness[n] * esk_cell_jitter(w.bits[n], ESK_CHANCE_PATH);
    }
    esk_spread_greatest(w.erosion.simd, w.side, 1, 0, w.growth.spare, w.patch.ceiling);
}

/// The first guess at what each cell drains comes from the target, with the streams cut into it.
ESK_WIDE(guess_surface, esk_refinement, w) {
    ESK_EACH_CELL(n, w.side, ESK_GRADED_MARGIN) {
        const float pinned = w.patch.surface[n], target = w.growth.target[n];
        w.growth.spare[n] = pinned < ESK_UNREACHED ? pinned : target;
    }
}

/// Slopes come out somewhat steeper than their parent's, so that they meet in sharp ridges; on a plain they lie flat.
ESK_WIDE(limit_slopes, esk_refinement, w) {
    const carving_style carving = carving_on(&w.erosion);
    ESK_EACH_CELL(n, w.side, FIRST_COUNTED - 1) {
        const float hold = esk_hold(w.erosion.strength[n], 0, 1), on_plain = esk_on_plain(&w, n);
        const float upland = esk_steepest_slope(0.02f + carving.steepening * w.steepness[n], w.erosion.hardness[n],
                                                w.patch.soil[n], w.steepness[n], hold);
        w.steepest[n] = w.cell * (upland + (ESK_PLAIN_SLOPE - upland) * on_plain) *
                        (1 + 0.3f * esk_cell_jitter(w.bits[n], ESK_CHANCE_MOST));
        // The last term keeps a rise from rounding away.
        const float least = (0.002f + 0.15f * w.steepness[n] * (1 - on_plain)) *
                            (1 + 0.6f * esk_cell_jitter(w.bits[n], ESK_CHANCE_LEAST));
        w.growth.least[n] = w.cell * least + (fabsf(w.base[n]) + w.cell * w.steepness[n]) * 0x1p-18f;
    }
}

/// The more that a cell drains, the less it rises.
ESK_WIDE(set_rises, esk_refinement, w) {
    const carving_style carving = carving_on(&w.erosion);
    ESK_EACH_CELL(n, w.side, w.margin - 1) {
        const float strength = w.erosion.strength[n];
        const float drained =
            esk_hold(sqrtf((float)w.cells[n] * w.erosion.rainfall[n]) - 1, 0, FLT_MAX) * vigour_at(&w, n);
        const float lag = strength * (1.5f - w.erosion.hardness[n]) * (carving.lag * drained + 0.2f);
        const float stretch = 1.45f + 0.41f * esk_cell_jitter(w.bits[n], ESK_CHANCE_SLANT);
        const float most = w.steepest[n] / (1 + carving.concavity * esk_hold(strength, 0, 1) * drained);
        w.growth.ease[0][n] = 1 / (1 + lag);
        w.growth.ease[1][n] = stretch / (stretch + lag);
        w.growth.most[0][n] = most;
        w.growth.most[1][n] = most * stretch;
    }
}

/// Routes the slopes on `heights`, and counts what each drains as far upstream as brings the margin to `counted`.
static void count_slopes(esk_refinement *work, const float *heights, int counted, uint8_t cap, uint8_t beyond) {
    const int routed = work->margin + 1;
    esk_route_slopes(work->erosion.simd, &work->patch, heights, work->bits, routed, work->receivers);
    esk_count_drained(work->erosion.simd, &(esk_count){work->receivers, work->side, counted - routed, counted, cap,
                                                       beyond, work->cells, (uint8_t *)work->lowness});
    work->margin = counted;
}

static void grow_by_counts(esk_refinement *work, int passes) {
    set_rises(work->erosion.simd, work);
    work->margin += passes - 1;
    esk_grow_slopes(work->erosion.simd, &work->patch, &work->growth, passes, work->margin);
}

static void grow_level(esk_refinement *work) {
    const esk_simd simd = work->erosion.simd;
    guess_surface(simd, work);
    work->margin = ESK_GRADED_MARGIN;
    count_slopes(work, work->growth.spare, FIRST_COUNTED, FIRST_CAP, 1);
    esk_set_floors(work);
    limit_slopes(simd, work);
    grow_by_counts(work, GROWING_PASSES);
    if (work->erosion.level > 0) { // Soil would hide what the finest level cut.
        count_slopes(work, work->patch.surface, SECOND_COUNTED, SECOND_CAP, 1);
        grow_by_counts(work, CUTTING_PASSES);
    }
    work->margin = CUT;
    count_slopes(work, work->patch.surface, LAST_COUNTED, LAST_CAP, LAST_CAP);
}

ESK_WIDE(name_streams, esk_refinement, w) {
    ESK_EACH_CELL(n, w.side, LAST_COUNTED) {
        const float drained = (float)(w.patch.kind[n] == ESK_GROUND_SLOPE) * (float)w.cells[n];
        w.patch.flow[n] = esk_hold(w.patch.flow[n], 0, FLT_MAX) + drained * w.erosion.rainfall[n] * w.cell * w.cell;
    }
    ESK_EACH_CELL(n, w.side, LAST_COUNTED) {
        const uint8_t kind = w.patch.kind[n], inherited = w.patch.receiver[n], routed = w.receivers[n];
        const uint8_t grown = w.cells[n] >= ESK_STREAM_CELLS ? ESK_GROUND_STREAM : ESK_GROUND_SLOPE;
        w.patch.receiver[n] = kind == ESK_GROUND_SLOPE ? routed : inherited;
        w.patch.kind[n] = kind == ESK_GROUND_SLOPE ? grown : kind;
    }
}

static esk_status take_refinement(esk_refinement *work, esk_arena *scratch, esk_error *error) {
    const size_t count = (size_t)work->side * (size_t)work->side;
    float **const planes[] = {&work->base, &work->steepness, &work->channel, &work->steepest};
    ESK_TRY(esk_take_planes(planes, ESK_COUNT(planes), work->side, scratch, error));
    ESK_TRY(esk_growth_take(&work->growth, work->side, scratch, error));
    ESK_TAKE_RAW(work->bits, count, scratch, error);
    ESK_TAKE_RAW(work->streams, count + 1, scratch, error);
    ESK_TAKE_RAW(work->columns, (size_t)work->side, scratch, error);
    ESK_TAKE(work->cells, count, scratch, error);
    ESK_TAKE(work->receivers, count, scratch, error);
    work->lowness = work->growth.most[0];
    return ESK_OK;
}

esk_status esk_refine_land(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch,
                           esk_arena *scratch, esk_error *error) {
    esk_refinement work = {*erosion, *parent, *patch, .cell = (float)erosion->cell, .side = patch->side};
    ESK_TRY(take_refinement(&work, scratch, error));
    esk_draw_cell_bits(erosion, patch, work.bits);
    inherit_planes(&work);
    (erosion->guiding > 0 ? aim_at_drawn : aim)(erosion->simd, &work);
    if (erosion->guiding == 0)
        cut_between_peaks(&work);
    esk_mark_waters(&work);
    esk_inherit_streams(&work);
    esk_lay_plains(&work);
    if (work.stream_count > 0 || memchr(patch->kind, ESK_GROUND_SLOPE, (size_t)work.side * (size_t)work.side))
        grow_level(&work);
    if (erosion->guiding <= 0)
        esk_lay_soil(&work);
    name_streams(erosion->simd, &work);
    return ESK_OK;
}
