// The top level: the courses and profiles of the largest rivers, and which basins hold lakes.
//
// Rounds of growing and routing let the valleys and their rivers settle on each other, while uplift keeps the land at
// about its drawn height. In the last round water may lie level, so a basin fills to where its outlet has cut down to:
// a shallow one is breached, and a deep one keeps a lake.
#include "land/drainage.h"

#include <string.h>

#define BLUR_PASSES 6
#define ENDLESS_ROUNDS 3
#define WHOLE_ROUNDS 6
#define WHOLE_REACH 2000

_Static_assert(2 * BLUR_PASSES + 1 + ENDLESS_ROUNDS * (2 * ESK_TRUNK_REACH + 1) + ESK_TRUNK_REACH + 2 <= ESK_TRUNK_HALO,
               "the halo must cover every step's reach");

// Tuned by eye and against the statistics of real land; the first three are as in refine.c's carving_style.
#define TRUNK_STEEPENING 5.0f
#define TRUNK_LAG 3.0f
#define TRUNK_CONCAVITY 0.5f
#define KEPT_SHARE 0.9f ///< Of the drawn mean height, which uplift aims for.
#define MOST_UPLIFT 3.0f
#define CATCH_UP_RATE 0.25f
#define HEADROOM 1.05f ///< A summit's ceiling against its drawn height.

typedef struct trunk_work {
    esk_erosion erosion;
    esk_land patch;
    esk_growth growth;
    uint32_t *bits;
    float *steepness;   ///< Of the drawn land, smoothed.
    float *mean_height; ///< Of the drawn land.
    float *grain;       ///< Smooth noise, without which valleys would run straight.
    float *uplift;      ///< How many times as steep as drawn the land has to be.
    float *catch_up;    ///< A further slope, with which flat land climbs back to its height from a valley.
    float *start;       ///< Where the surface begins each round.
    float *cells;       ///< How many each cell drains, weighted by rainfall.
    float cell;
    int side, count, reach;
    int margin; ///< How much of the rim is no longer exact; it stays 0 for a whole world.
    bool is_whole;
} trunk_work;

static int spend_margin(trunk_work *work, int cells) {
    work->margin += work->is_whole ? 0 : cells;
    return work->margin;
}

/// Averages over a few cells. Each pass reaches one.
static void blur_plane(const trunk_work *work, int passes, float *restrict plane) {
    const int side = work->side, count = work->count;
    float *restrict before = work->growth.spare;
    for (int pass = 0; pass < passes; pass++) {
        memcpy(before, plane, (size_t)count * sizeof *before);
        for (int n = side + 1; n < count - side - 1; n++) {
            const float beside = (before[n - 1] + before[n + 1]) + (before[n - side] + before[n + side]);
            const float across =
                (before[n - side - 1] + before[n - side + 1]) + (before[n + side - 1] + before[n + side + 1]);
            plane[n] = (before[n] + beside + across) * (1.0f / 9);
        }
    }
}

/// The mean height of the land around each cell, plus a little so that ratios of it stay sane at the coast.
static void find_mean_height(const trunk_work *work, const float *heights, float *restrict mean) {
    for (int n = 0, count = work->count; n < count; n++)
        mean[n] = esk_hold(heights[n], 0, 1e8f) + 5;
    blur_plane(work, BLUR_PASSES, mean);
}

/// An endless world may have no sea in reach, so there any hollow is an outlet of last resort, at this height.
static float last_resort(float drawn) {
    return drawn * 1.3f + 20;
}

static void find_ceiling(const trunk_work w, const float *land) {
    float *before = w.growth.spare;
    for (int n = 0; n < w.count; n++)
        w.patch.ceiling[n] = land[n] * HEADROOM;
    for (int pass = 0; pass < BLUR_PASSES; pass++) {
        memcpy(before, w.patch.ceiling, (size_t)w.count * sizeof *before);
        ESK_INDEPENDENT
        for (int n = w.side + 1; n < w.count - w.side - 1; n++)
            w.patch.ceiling[n] = esk_hold(esk_greatest_around(before, n, w.side, 0, 0), before[n], FLT_MAX);
    }
}

static void survey_drawn(const trunk_work w) {
    float *land = w.growth.target;
    for (int n = 0; n < w.count; n++) {
        land[n] = ESK_MAX(w.patch.drawn[n], 0);
        if (w.patch.drawn[n] < 0 && w.patch.kind[n] != ESK_GROUND_OUTSIDE)
            w.patch.kind[n] = ESK_GROUND_SEA;
        const bool is_outlet = w.patch.kind[n] != ESK_GROUND_SLOPE;
        w.growth.floor[n] = is_outlet ? land[n] : 0;
        w.start[n] = is_outlet ? land[n] : w.is_whole ? ESK_UNREACHED : last_resort(land[n]);
        w.uplift[n] = 1;
        w.grain[n] = 4 * esk_cell_jitter(w.bits[n], ESK_CHANCE_HEIGHT);
        w.patch.receiver[n] = ESK_NO_RECEIVER;
    }
    ESK_INDEPENDENT
    for (int n = w.side + 1; n < w.count - w.side - 1; n++)
        w.steepness[n] = esk_steepness_at(land, n, w.side, w.cell);
    blur_plane(&w, 2, w.grain);
    blur_plane(&w, BLUR_PASSES, w.steepness);
    find_mean_height(&w, land, w.mean_height);
    find_ceiling(w, land);
}

/// Raises the land where it has come out lower than drawn, and lowers it where higher.
static void adjust_uplift(const trunk_work w) {
    float *reached = w.growth.least;
    find_mean_height(&w, w.patch.surface, reached);
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        w.uplift[n] = esk_hold(w.uplift[n] * KEPT_SHARE * w.mean_height[n] / reached[n], 0.3f, MOST_UPLIFT);
        w.catch_up[n] =
            esk_hold(w.catch_up[n] + CATCH_UP_RATE * (KEPT_SHARE * w.mean_height[n] - reached[n]) / w.cell, 0, 4);
    }
}

static void set_trunk_rises(const trunk_work w, float least_share) {
    ESK_INDEPENDENT
    for (int n = 0; n < w.count; n++) {
        const float power = w.erosion.strength[n] * (1 - w.erosion.lake_mark[n]), hold = esk_hold(power, 0, 1);
        const float drained = esk_hold(sqrtf(w.cells[n]) - 1, 0, FLT_MAX), steepness = w.steepness[n] * w.uplift[n];
        const float lag = power * (1.5f - w.erosion.hardness[n]) * (TRUNK_LAG * drained + 0.3f);
        const float slant = 0.7071f + 0.2f * esk_cell_jitter(w.bits[n], ESK_CHANCE_SLANT);
        const float steepest = esk_steepest_slope(0.02f + TRUNK_STEEPENING * steepness + w.catch_up[n],
                                                  w.erosion.hardness[n], 1.5f * steepness, hold);
        const float chance =
            (1 + 0.3f * esk_cell_jitter(w.bits[n], ESK_CHANCE_MOST)) * esk_hold(1 + 0.8f * hold * w.grain[n], 0.3f, 3);
        const float most = w.cell * steepest * chance / (1 + TRUNK_CONCAVITY * hold * drained);
        const float land = esk_hold(w.patch.drawn[n], 0, FLT_MAX),
                    lift = steepness * w.cell * hold * w.uplift[n] * (1 + w.grain[n]);
        w.growth.target[n] = land + esk_lift_within(lift, w.patch.ceiling[n] - land);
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
    const float least = (1 - work->erosion.lake_mark[n]) * (3 + 0.6f * work->steepness[n] * work->cell);
    const bool is_lake = below == n || (patch->surface[below] == patch->surface[n] && depth > least);
    return patch->kind[n] == ESK_GROUND_SLOPE && is_lake ? ESK_MAX(depth, ESK_LEAST_LAKE_DEPTH) : 0;
}

static void classify_trunks(const trunk_work *work) {
    const esk_land *patch = &work->patch;
    float *weights = work->growth.ease[0], *counts = work->growth.ease[1];
    for (int n = 0; n < work->count; n++) {
        patch->depth[n] = lake_depth_at(work, n);
        weights[n] = patch->depth[n] > 0 ? ESK_STREAM_CELLS : 1; // A lake is a stream by itself, so its outlet is kept.
    }
    // The four cells upstream of a stream's receiver weigh at least four, so it is a stream too.
    esk_accumulate(patch, weights, ESK_STREAM_CELLS, ESK_MAX(work->margin - work->reach, 0), counts);
    for (int n = 0; n < work->count; n++) {
        patch->flow[n] = work->cells[n] * work->cell * work->cell;
        patch->plain[n] = -work->cell;
        if (counts[n] >= ESK_STREAM_CELLS)
            patch->kind[n] = patch->depth[n] > 0 ? ESK_GROUND_LAKE : ESK_GROUND_STREAM;
    }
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
    float **planes[] = {&work.steepness, &work.mean_height, &work.grain, &work.uplift,
                        &work.catch_up,  &work.start,       &work.cells};
    int *flats;
    for (size_t k = 0; k < ESK_COUNT(planes); k++)
        ESK_TAKE(*planes[k], count, scratch, error);
    ESK_TRY(esk_growth_take(&work.growth, work.side, scratch, error));
    ESK_TAKE(work.bits, count, scratch, error);
    ESK_TAKE(flats, count, scratch, error);

    esk_draw_cell_bits(patch, erosion->key, work.bits);
    survey_drawn(work);
    spend_margin(&work, 1 + BLUR_PASSES);
    for (int round = 0, rounds = is_whole ? WHOLE_ROUNDS : ENDLESS_ROUNDS; round < rounds; round++) {
        const bool is_last = round + 1 == rounds;
        if (round >= 2) { // The first round has no rivers yet, so it says nothing of the uplift needed.
            adjust_uplift(work);
            spend_margin(&work, BLUR_PASSES);
        }
        set_trunk_rises(work, is_last ? 0 : 1);
        memcpy(patch->surface, work.start, count * sizeof *work.start);
        esk_grow_slopes(&work.growth, work.side, work.reach, spend_margin(&work, work.reach), patch->surface);
        esk_route_slopes(patch, patch->surface, work.bits, spend_margin(&work, 1));
        if (is_last) {
            route_flats(&work, flats);
            spend_margin(&work, work.reach);
        }
        esk_accumulate(patch, erosion->rainfall, work.reach, work.margin, work.cells);
        spend_margin(&work, work.reach);
    }
    classify_trunks(&work);
    return ESK_OK;
}
