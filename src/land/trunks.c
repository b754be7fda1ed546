// The top level: the courses and profiles of the largest rivers, and which basins hold lakes.
//
// Rounds of growing and routing let the valleys and their rivers settle on each other, while uplift keeps the land at
// about its drawn height. In the last round water may lie level, so a basin fills to where its outlet has cut down to:
// a shallow one is breached, and a deep one keeps a lake.
#include "land/peaks.h"

#include <string.h>

#define BLUR_PASSES 6
#define ENDLESS_ROUNDS 3
#define WHOLE_ROUNDS 6
#define WHOLE_REACH 2000

#define RAIN_STEPS 256

/// An endless world cannot count a river longer than its reach. Such a river drains this many cells, and none more, so
/// that no flow falls downstream.
#define GREAT_RIVER_CELLS 100

/// In an endless world, a basin this many cells from the sea can always overflow to it.
#define SEA_REACH (ESK_TRUNK_REACH - 2)

_Static_assert(SEA_REACH + ENDLESS_ROUNDS * (2 * ESK_TRUNK_REACH + 1) + BLUR_PASSES + ESK_TRUNK_REACH + 1 <=
                       ESK_TRUNK_HALO &&
                   SEA_REACH > 2 * BLUR_PASSES && SEA_REACH >= ESK_PEAK_MARGIN,
               "the halo must cover every step's reach");

// Tuned by eye and against the statistics of real land; the first three are as in refine.c's carving_style.
#define TRUNK_STEEPENING 5.0f
#define TRUNK_LAG 3.0f
#define TRUNK_CONCAVITY 0.5f
#define KEPT_SHARE 0.87f ///< Of the drawn mean height, which uplift aims for.
#define FLANK_SHARE 0.6f ///< Of the steepest ground nearby: the least steepness that any is carved by.
#define CONE_UPLIFT 0.4f ///< How much more of that mean it aims for under a peak than far from one.
#define USUAL_CONE 0.55f ///< Where a cone stands at the drawn height.
#define MOST_UPLIFT 3.0f
#define CATCH_UP_RATE 0.25f
#define STREAM_STEEPENING 1.5f ///< How much less streams cut for each unit of slope that the land has to catch up.
#define MOST_RAISING 2.0f      ///< How far ground may end above its drawn height, against its prominence.
#define MOST_PARTING 4.0f      ///< Likewise, the most rise from one peak to the next.
#define RESORT_DEPTH 0.6f      ///< Of a lake with no outlet, against the rise of the land around it over one cell.
#define GUIDE_CARVING 0.45f    ///< How hard a level that only guides cuts, against one that carves.

typedef struct trunk_work {
    esk_erosion erosion;
    esk_land patch;
    esk_growth growth;
    uint32_t *bits;
    float *shaped;            ///< The drawn land, parted into peaks.
    float *steepness;         ///< Of the drawn land, smoothed.
    float *mean_height;       ///< Of the drawn land.
    float *prominence;        ///< How far the drawn land stands above the lowest nearby.
    float *grain;             ///< Smooth noise, without which valleys would run straight.
    float *uplift;            ///< How many times as steep as drawn the land has to be.
    float *catch_up;          ///< A further slope, with which flat land climbs back to its height from a valley.
    float *start;             ///< Where the surface begins each round. Until set_starts, how near the sea is.
    uint32_t *wide_receivers; ///< The patch's, as wide as the counts, which is quicker.
    uint32_t *weights;        ///< What each cell adds to a count.
    uint32_t *counts[2]; ///< What each cell drains, in units of 1 / RAIN_STEPS cells of usual rainfall; and a spare.
    float cell;
    int side, count, reach;
    int margin; ///< How much of the rim is no longer exact; it stays 0 for a whole world.
    bool is_whole, may_lie_level;
} trunk_work;

static int spend_margin(trunk_work *work, int cells) {
    work->margin += work->is_whole ? 0 : cells;
    return work->margin;
}

/// Averages over a few cells, in an even number of passes.
static void blur_plane(const trunk_work *work, int passes, float *plane) {
    memcpy(work->growth.spare, plane, (size_t)work->count * sizeof *plane);
    for (int pass = 0; pass < passes; pass += 2) {
        esk_spread_mean(work->erosion.simd, work->side, ESK_MAX(work->margin, 1), plane, work->growth.spare);
        esk_spread_mean(work->erosion.simd, work->side, ESK_MAX(work->margin, 1), work->growth.spare, plane);
    }
}

/// The mean height of the land around each cell, plus a little so that ratios of it stay sane at the coast.
static void find_mean_height(const trunk_work *work, const float *heights, float *restrict mean) {
    for (int n = 0, count = work->count; n < count; n++)
        mean[n] = esk_hold(heights[n], 0, 1e8f) + 5;
    blur_plane(work, BLUR_PASSES, mean);
}

ESK_WIDE(read_drawn, trunk_work, w) {
    ESK_EACH_CELL(n, w.side, 0) {
        const float drawn = w.patch.drawn[n], land = ESK_MAX(drawn, 0);
        const uint8_t marked = w.patch.kind[n], own = drawn < 0 ? ESK_GROUND_SEA : ESK_GROUND_SLOPE;
        const uint8_t kind = marked == ESK_GROUND_OUTSIDE ? marked : own;
        w.patch.kind[n] = kind;
        w.shaped[n] = land;
        w.growth.floor[n] = kind == ESK_GROUND_SLOPE ? 0 : land;
        w.start[n] = kind == ESK_GROUND_SLOPE ? 0 : 1;
        w.uplift[n] = 1;
        w.catch_up[n] = w.steepness[n] = w.patch.soil[n] = 0;
        w.grain[n] = 4 * esk_cell_jitter(w.bits[n], ESK_CHANCE_HEIGHT);
        w.weights[n] = (uint32_t)(int)(w.erosion.rainfall[n] * RAIN_STEPS + 0.5f);
        w.counts[0][n] = 0;
    }
    ESK_EACH_CELL(n, w.side, 1)
    w.steepness[n] = esk_steepness_at(w.shaped, n, w.side, w.cell);
}

/// An endless world may have no sea in reach, so there a hollow is an outlet of last resort, a little above its floor.
/// The nearer the sea, the higher it lies, so that the sea is the better way out.
ESK_WIDE(set_starts, trunk_work, w) {
    ESK_EACH_CELL(n, w.side, 0) {
        const float land = w.shaped[n], by_sea = w.start[n];
        const float depth =
            esk_hold(RESORT_DEPTH * w.steepness[n] * w.cell + ESK_LEAST_LAKE_DEPTH, 0, 20 + 0.2f * land);
        const float inland = w.is_whole ? ESK_UNREACHED : land + depth + by_sea * (2 * land + 200);
        w.start[n] = w.patch.kind[n] == ESK_GROUND_SLOPE ? inland : land;
    }
}

/// A range's top is flat, but is carved as the flanks around it are.
static void part_into_peaks(const trunk_work *work) {
    const esk_simd simd = work->erosion.simd;
    const int spacing = work->is_whole ? ESK_WHOLE_PEAK_SPACING : ESK_ENDLESS_PEAK_SPACING;
    float *cones = work->growth.least, *flanks = work->growth.ease[0];
    esk_raise_cones(&work->erosion, &work->patch, spacing, cones, work->growth.spare);
    memcpy(flanks, work->steepness, (size_t)work->count * sizeof *flanks);
    esk_widen_greatest(simd, work->side, BLUR_PASSES, 0, flanks, work->growth.spare);
    for (int n = 0; n < work->count; n++) {
        const float rise = ESK_MIN(flanks[n] * work->cell * (float)spacing, MOST_PARTING * work->prominence[n]),
                    height = esk_cone_height(&work->erosion, n, work->shaped[n], rise);
        work->steepness[n] = ESK_MAX(work->steepness[n], FLANK_SHARE * flanks[n]);
        work->patch.ceiling[n] -= height * esk_cone_cut(cones[n]);
        work->shaped[n] = ESK_MIN(work->shaped[n] + height * (cones[n] - USUAL_CONE), work->patch.ceiling[n]);
        work->mean_height[n] *= 1 + CONE_UPLIFT * (cones[n] - USUAL_CONE);
        work->patch.soil[n] = esk_cone_soil(cones[n]) + 2 * work->grain[n];
    }
}

/// Summits keep under the highest ground nearby. Floors keep near their own height, or a plain would be lifted into a
/// rampart around a mountain's foot.
static void set_ceilings(const trunk_work *work) {
    const int reach = work->is_whole ? BLUR_PASSES : 2;
    float *ceiling = work->patch.ceiling, *negated = work->prominence;
    for (int n = 0; n < work->count; n++) {
        ceiling[n] = work->shaped[n] * ESK_HEADROOM;
        negated[n] = -work->shaped[n];
    }
    esk_widen_greatest(work->erosion.simd, work->side, reach, 0, ceiling, work->growth.spare);
    esk_widen_greatest(work->erosion.simd, work->side, reach, 0, negated, work->growth.spare);
    for (int n = 0; n < work->count; n++) {
        work->prominence[n] = work->shaped[n] + negated[n];
        ceiling[n] = ESK_MIN(ceiling[n], work->shaped[n] + MOST_RAISING * work->prominence[n]);
    }
}

static void survey_drawn(const trunk_work *work) {
    const esk_simd simd = work->erosion.simd;
    float *spare = work->growth.spare;
    read_drawn(simd, work);
    memset(work->patch.receiver, ESK_NO_RECEIVER, (size_t)work->count);
    esk_widen_greatest(simd, work->side, work->is_whole ? 0 : SEA_REACH, 1.0f / SEA_REACH, work->start, spare);
    set_ceilings(work);
    blur_plane(work, 2, work->grain);
    blur_plane(work, BLUR_PASSES, work->steepness);
    set_starts(simd, work);
    find_mean_height(work, work->shaped, work->mean_height);
    if (work->erosion.guiding == 0)
        part_into_peaks(work);
}

/// Raises the land where it has come out lower than drawn, and lowers it where higher.
ESK_WIDE(adjust_uplift, trunk_work, w) {
    float *reached = w.growth.least;
    find_mean_height(&w, w.patch.surface, reached);
    ESK_EACH_CELL(n, w.side, w.margin) {
        w.uplift[n] = esk_hold(w.uplift[n] * KEPT_SHARE * w.mean_height[n] / reached[n], 0.3f, MOST_UPLIFT);
        w.catch_up[n] =
            esk_hold(w.catch_up[n] + CATCH_UP_RATE * (KEPT_SHARE * w.mean_height[n] - reached[n]) / w.cell, 0, 4);
    }
}

ESK_WIDE(set_trunk_rises, trunk_work, w) {
    const float carving = w.erosion.guiding > 0 ? GUIDE_CARVING : 1, lifting = w.erosion.guiding > 0 ? 0 : 1;
    const float least_share = w.may_lie_level ? 0 : 1;
    ESK_EACH_CELL(n, w.side, w.margin) {
        const float power = w.erosion.strength[n] * (1 - w.erosion.lake_mark[n]), hold = esk_hold(power, 0, 1);
        const float cells = (float)(int)w.counts[0][n] * (1.0f / RAIN_STEPS), steepness = w.steepness[n] * w.uplift[n];
        const float drained = esk_hold(sqrtf(cells) - 1, 0, FLT_MAX) / (1 + STREAM_STEEPENING * w.catch_up[n]);
        const float lag = carving * power * (1.5f - w.erosion.hardness[n]) * (TRUNK_LAG * drained + 0.1f);
        const float slant = 0.76f + 0.2f * esk_cell_jitter(w.bits[n], ESK_CHANCE_SLANT);
        const float steepest = esk_steepest_slope(0.02f + TRUNK_STEEPENING * steepness + w.catch_up[n],
                                                  w.erosion.hardness[n], w.patch.soil[n], 1.5f * steepness, hold);
        const float chance =
            (1 + 0.3f * esk_cell_jitter(w.bits[n], ESK_CHANCE_MOST)) * esk_hold(1 + 0.8f * hold * w.grain[n], 0.3f, 3);
        const float most = w.cell * steepest * chance / (1 + TRUNK_CONCAVITY * carving * hold * drained);
        const float lift = lifting * steepness * w.cell * hold * w.uplift[n] * (1 + 0.3f * w.grain[n]);
        w.growth.target[n] = w.shaped[n] + esk_lift_within(lift, w.patch.ceiling[n] - w.shaped[n]);
        w.growth.ease[0][n] = 1 / (1 + lag);
        w.growth.ease[1][n] = 1 / (1 + lag * slant);
        w.growth.most[0][n] = most;
        w.growth.most[1][n] = most / slant;
        w.growth.least[n] = least_share * (1e-4f * w.cell * (1.5f + esk_cell_jitter(w.bits[n], ESK_CHANCE_LEAST)) +
                                           w.mean_height[n] * 0x1p-16f);
    }
}

/// What it costs to cross a level cell: least where the drawn ground is deepest, so that rivers keep to the hollows.
static float crossing_cost(const trunk_work *work, int n) {
    const float depth = (work->patch.surface[n] - work->patch.drawn[n]) / work->cell;
    return (1.6f + esk_cell_jitter(work->bits[n], ESK_CHANCE_PATH)) * (0.2f + 1 / (1 + 100 * ESK_MAX(depth, 0)));
}

/// One pass of finding each level cell's way out, and what that costs.
static bool relax_flats(const trunk_work *work, const int *flats, int flat_count, float *costs, float *next) {
    const esk_land *patch = &work->patch;
    bool has_changed = false;
    for (int f = 0; f < flat_count; f++) {
        const int n = flats[f];
        const float own = crossing_cost(work, n);
        next[f] = costs[n];
        for (int k = 0; k < ESK_NO_RECEIVER; k++) {
            const int other = n + esk_step_j[k] * patch->side + esk_step_i[k];
            const float cost = costs[other] + own * (k % 2 ? (float)ESK_SQRT2 : 1);
            if (patch->surface[other] == patch->surface[n] && cost < next[f]) {
                next[f] = cost;
                patch->receiver[n] = (uint8_t)k;
                has_changed = true;
            }
        }
    }
    for (int f = 0; f < flat_count; f++)
        costs[flats[f]] = next[f];
    return has_changed;
}

static void route_flats(const trunk_work *work, int *flats) {
    const esk_land *patch = &work->patch;
    const int rim = ESK_MAX(work->margin, 1);
    float *costs = work->growth.ease[0];
    int flat_count = 0;
    memset(costs, 0, (size_t)work->count * sizeof *costs);
    for (int j = rim; j < work->side - rim; j++) {
        for (int n = j * work->side + rim; n < (j + 1) * work->side - rim; n++) {
            if (patch->receiver[n] == ESK_NO_RECEIVER && patch->surface[n] != work->start[n]) {
                costs[n] = ESK_UNREACHED;
                flats[flat_count++] = n;
            }
        }
    }
    for (int pass = 0; pass < work->reach && relax_flats(work, flats, flat_count, costs, work->growth.spare); pass++) {
    }
}

/// Level water is a lake where it is deep for the land around it, or has no way on; elsewhere sediment fills it.
static float lake_depth_at(const trunk_work *work, int n) {
    const esk_land *patch = &work->patch;
    const int below = esk_cell_below(patch, n);
    const float depth = patch->surface[n] - patch->drawn[n];
    const float least = (1 - work->erosion.lake_mark[n]) *
                        (3 + 0.6f * work->steepness[n] * work->cell / (float)(1 << work->erosion.guiding));
    const bool is_lake = below == n || (patch->surface[below] == patch->surface[n] && depth > least);
    return patch->kind[n] == ESK_GROUND_SLOPE && is_lake ? ESK_MAX(depth, ESK_LEAST_LAKE_DEPTH) : 0;
}

typedef struct trunk_count {
    const uint32_t *receivers, *weights, *in;
    uint32_t *out, cap;
    int side, margin;
} trunk_count;

ESK_WIDE(count_upstream, trunk_count, c) {
    ESK_EACH_CELL(n, c.side, c.margin) {
        const uint32_t total = ESK_INFLOW(uint32_t, c.in, c.receivers, n, c.side) + c.weights[n];
        c.out[n] = ESK_MIN(total, c.cap);
    }
}

/// Sums the weights of the cells that drain through each, up to `cap`, in an even number of passes. Cells beyond their
/// reach count as `beyond`.
static void count_trunks(const trunk_work *work, int passes, int margin, uint32_t cap, uint32_t beyond) {
    uint32_t *const *counts = work->counts;
    uint32_t *receivers = work->wide_receivers;
    ESK_EACH_CELL(n, work->side, 0) {
        counts[0][n] = counts[1][n] = beyond;
        receivers[n] = work->patch.receiver[n];
    }
    for (int pass = 0; pass < passes; pass++) {
        count_upstream(work->erosion.simd,
                       &(trunk_count){receivers, work->weights, counts[pass % 2], counts[1 - pass % 2], cap, work->side,
                                      work->is_whole ? 1 : margin + pass + 1});
        if (work->is_whole && pass % 8 == 7 && memcmp(counts[0], counts[1], (size_t)work->count * sizeof **counts) == 0)
            return;
    }
}

static void classify_trunks(const trunk_work *work) {
    const esk_land *patch = &work->patch;
    ESK_EACH_CELL(n, work->side, ESK_MAX(work->margin - work->reach, 0)) {
        const float cells = patch->kind[n] == ESK_GROUND_SLOPE ? (float)work->counts[0][n] / RAIN_STEPS : 0;
        patch->flow[n] = cells * work->cell * work->cell;
        patch->plain[n] = -work->cell;
        patch->cover[n] = 0;
        patch->depth[n] = lake_depth_at(work, n);
        work->weights[n] = patch->depth[n] > 0 ? ESK_STREAM_CELLS : 1; // A lake is a stream, so its outlet is kept.
    }
    // The four cells upstream of a stream's receiver weigh at least four, so it is a stream too.
    count_trunks(work, ESK_STREAM_CELLS, work->margin - work->reach, ESK_STREAM_CELLS, 0);
    ESK_EACH_CELL(n, work->side, work->margin)
    if (patch->kind[n] == ESK_GROUND_SLOPE && work->counts[0][n] >= ESK_STREAM_CELLS)
        patch->kind[n] = patch->depth[n] > 0 ? ESK_GROUND_LAKE : ESK_GROUND_STREAM;
}

static void settle_round(trunk_work *work, int *flats) {
    const esk_simd simd = work->erosion.simd;
    const esk_land *patch = &work->patch;
    const uint32_t great = (uint32_t)GREAT_RIVER_CELLS * RAIN_STEPS;
    set_trunk_rises(simd, work);
    memcpy(patch->surface, work->start, (size_t)work->count * sizeof *work->start);
    esk_grow_slopes(simd, patch, &work->growth, work->reach, spend_margin(work, work->reach));
    esk_route_slopes(simd, patch, patch->surface, work->bits, spend_margin(work, 1), patch->receiver);
    if (work->may_lie_level) {
        route_flats(work, flats);
        spend_margin(work, work->reach);
    }
    count_trunks(work, work->reach, work->margin, work->is_whole ? INT32_MAX : great, work->is_whole ? 0 : great);
    spend_margin(work, work->reach);
}

esk_status esk_settle_trunks(const esk_erosion *erosion, const esk_land *patch, bool is_whole, esk_arena *scratch,
                             esk_error *error) {
    trunk_work work = {*erosion,
                       *patch,
                       .cell = (float)erosion->cell,
                       .side = patch->side,
                       .count = patch->side * patch->side,
                       .reach = is_whole ? WHOLE_REACH : ESK_TRUNK_REACH,
                       .is_whole = is_whole};
    const size_t count = (size_t)work.count;
    float **const planes[] = {&work.shaped, &work.steepness, &work.mean_height, &work.prominence,
                              &work.grain,  &work.uplift,    &work.catch_up,    &work.start};
    uint32_t **const words[] = {&work.bits, &work.wide_receivers, &work.weights, &work.counts[0], &work.counts[1]};
    int *flats;
    ESK_TRY(esk_take_planes(planes, ESK_COUNT(planes), work.side, scratch, error));
    ESK_TRY(esk_growth_take(&work.growth, work.side, scratch, error));
    for (size_t k = 0; k < ESK_COUNT(words); k++)
        ESK_TAKE_RAW(*words[k], count, scratch, error);
    ESK_TAKE_RAW(flats, count, scratch, error);

    esk_draw_cell_bits(erosion, patch, work.bits);
    survey_drawn(&work);
    spend_margin(&work, SEA_REACH);
    const bool is_settled = is_whole && !memchr(patch->kind, ESK_GROUND_SLOPE, count); // As beside a bounded world.
    if (is_settled)
        memcpy(patch->surface, work.start, count * sizeof *work.start);
    for (int round = 0, rounds = is_whole ? WHOLE_ROUNDS : ENDLESS_ROUNDS; round < rounds && !is_settled; round++) {
        if (round >= 2) { // The first round has no rivers yet, so it says nothing of the uplift needed.
            adjust_uplift(erosion->simd, &work);
            spend_margin(&work, BLUR_PASSES);
        }
        work.may_lie_level = round + 1 == rounds;
        settle_round(&work, flats);
    }
    classify_trunks(&work);
    esk_gather_soil(erosion, patch, work.bits, ESK_MAX(work.margin, 1));
    return ESK_OK;
}
