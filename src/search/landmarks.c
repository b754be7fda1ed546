// Counting islands, lakes and summits, and following the longest river. What is too small to count is a share of the
// window, so that a coarse look and a fine one agree.
#include "base/maths.h"
#include "base/sets.h"
#include "search/appraisal.h"

/// The shares of the window that the smallest island and lake cover.
#define LEAST_ISLAND_SHARE 5e-4
#define LEAST_LAKE_SHARE 1e-4

/// Metres by which a lake's surface may be out of level.
#define LAKE_RIPPLE 0.01F

/// How far a summit stands above the highest pass to higher land, as a share of the land's range of heights.
#define LEAST_PROMINENCE 0.1

/// Heights are told apart to this many levels in the count of summits.
#define SUMMIT_LEVELS 4096

/// One level's samples lie all over the map, so each is fetched this many before its turn.
#define FETCHED_AHEAD 16

int32_t esk_gather_region(const esk_survey *map, int32_t start, const float *levels, bool *is_open, int32_t *region) {
    int32_t count = 0;
    region[count++] = start, is_open[start] = false;
    for (int32_t done = 0; done < count; done++) {
        int32_t neighbours[4];
        for (int n = esk_side_neighbours(map, region[done], neighbours); n-- > 0;) {
            const int32_t at = neighbours[n];
            if (is_open[at] && (!levels || fabsf(levels[at] - levels[start]) <= LAKE_RIPPLE))
                region[count++] = at, is_open[at] = false;
        }
    }
    return count;
}

/// Of land; or if `of_lakes`, of level water on it. One wet sample may be a river, so a lake has at least two.
static esk_status count_regions(const esk_land_window *land, bool of_lakes, double *count, esk_arena *scratch,
                                esk_error *error) {
    const esk_survey *map = &land->ground;
    const int samples = esk_survey_count(map);
    const double least = of_lakes ? ESK_MAX(LEAST_LAKE_SHARE * samples, 2) : LEAST_ISLAND_SHARE * samples;
    bool *is_open;
    int32_t *region;
    ESK_TAKE_RAW(is_open, (size_t)samples, scratch, error);
    ESK_TAKE_RAW(region, (size_t)samples, scratch, error);
    for (int at = 0; at < samples; at++)
        is_open[at] = land->is_land[at] && (!of_lakes || land->surface[at] > map->heights[at]);
    *count = 0;
    for (int at = 0; at < samples; at++)
        if (is_open[at])
            *count += esk_gather_region(map, at, of_lakes ? land->surface : NULL, is_open, region) >= least;
    return ESK_OK;
}

esk_status esk_count_islands(const esk_land_window *land, double *count, esk_arena *scratch, esk_error *error) {
    return count_regions(land, false, count, scratch, error);
}

esk_status esk_count_lakes(const esk_land_window *land, double *count, esk_arena *scratch, esk_error *error) {
    return count_regions(land, true, count, scratch, error);
}

/// The land by levels, as if the sea fell from above it.
typedef struct emerging_land {
    int32_t count;
    int32_t *order;   ///< From the highest level down.
    uint16_t *depths; ///< Each sample's level, counted down from the top.
    int32_t *leaders; ///< Towards the summit of the piece that a sample is in; -1 until it has emerged.
} emerging_land;

/// Level land has none to list.
static esk_status sort_land_downwards(const esk_land_window *land, emerging_land *sorted, esk_arena *scratch,
                                      esk_error *error) {
    const float *heights = land->ground.heights;
    const int samples = esk_survey_count(&land->ground);
    double low = INFINITY, high = -INFINITY;
    for (int at = 0; at < samples; at++)
        if (land->is_land[at])
            low = ESK_MIN(low, heights[at]), high = ESK_MAX(high, heights[at]);
    *sorted = (emerging_land){0};
    if (high <= low)
        return ESK_OK;
    int32_t *firsts;
    ESK_TAKE(firsts, SUMMIT_LEVELS + 1, scratch, error);
    ESK_TAKE_RAW(sorted->order, (size_t)samples, scratch, error);
    ESK_TAKE_RAW(sorted->depths, (size_t)samples, scratch, error);
    ESK_TAKE_RAW(sorted->leaders, (size_t)samples, scratch, error);
    for (int at = 0; at < samples; at++) {
        sorted->leaders[at] = -1;
        sorted->depths[at] = (uint16_t)(esk_clamp((high - heights[at]) / (high - low), 0, 1) * (SUMMIT_LEVELS - 1));
        firsts[sorted->depths[at] + 1] += land->is_land[at];
    }
    for (int level = 0; level < SUMMIT_LEVELS; level++)
        firsts[level + 1] += firsts[level];
    sorted->count = firsts[SUMMIT_LEVELS];
    for (int at = 0; at < samples; at++)
        if (land->is_land[at])
            sorted->order[firsts[sorted->depths[at]]++] = at;
    return ESK_OK;
}

/// Lets a sample emerge, and returns how many summits it is the pass of: where two pieces meet, the lower one ends.
static int emerge_sample(const esk_survey *map, const emerging_land *land, int32_t at) {
    int summits = 0;
    land->leaders[at] = at;
    const int column = at % map->nx, row = at / map->nx;
    for (int j = ESK_MAX(row - 1, 0); j <= ESK_MIN(row + 1, map->ny - 1); j++)
        for (int i = ESK_MAX(column - 1, 0); i <= ESK_MIN(column + 1, map->nx - 1); i++) {
            if (land->leaders[j * map->nx + i] < 0)
                continue;
            const int32_t own = esk_leader_of(land->leaders, at), other = esk_leader_of(land->leaders, j * map->nx + i);
            const int32_t lower = land->depths[own] < land->depths[other] ? other : own;
            summits += own != other && land->depths[at] - land->depths[lower] >= LEAST_PROMINENCE * SUMMIT_LEVELS;
            land->leaders[lower] = lower == own ? other : own;
        }
    return summits;
}

esk_status esk_count_summits(const esk_land_window *land, double *count, esk_arena *scratch, esk_error *error) {
    emerging_land sorted;
    ESK_TRY(sort_land_downwards(land, &sorted, scratch, error));
    const int32_t nx = land->ground.nx, last = esk_survey_count(&land->ground) - 1;
    *count = 0;
    for (int32_t n = 0; n < sorted.count; n++) {
        const int32_t coming = sorted.order[ESK_MIN(n + FETCHED_AHEAD, sorted.count - 1)];
        __builtin_prefetch(&sorted.leaders[ESK_MAX(coming - nx, 0)]);
        __builtin_prefetch(&sorted.leaders[coming]);
        __builtin_prefetch(&sorted.leaders[ESK_MIN(coming + nx, last)]);
        __builtin_prefetch(&sorted.depths[coming]);
        *count += emerge_sample(&land->ground, &sorted, sorted.order[n]);
    }
    for (int32_t n = 0; n < sorted.count; n++) {
        const int32_t at = sorted.order[n];
        *count += sorted.leaders[at] == at && sorted.depths[at] <= (1 - LEAST_PROMINENCE) * SUMMIT_LEVELS;
    }
    return ESK_OK;
}

esk_status esk_longest_river(const esk_land_window *land, double *metres, esk_arena *scratch, esk_error *error) {
    esk_survey map = land->ground;
    map.heights = land->surface;
    const int samples = esk_survey_count(&map);
    float *steps; // At first 1 in the sea, and then each sample's way to it.
    ESK_TAKE_RAW(steps, (size_t)samples, scratch, error);
    for (int at = 0; at < samples; at++)
        steps[at] = (float)!land->is_land[at];
    esk_survey_routes routes;
    ESK_TRY(esk_route_water(&map, steps, &routes, scratch, error));
    float most = 0;
    for (int n = 0; n < samples; n++) {
        const int32_t at = routes.order[n], next = routes.receiver[at];
        const bool is_straight = next == at + 1 || next == at - 1 || next == at + map.nx || next == at - map.nx;
        const float stride = is_straight ? 1 : (float)ESK_SQRT2;
        steps[at] = next == at ? 0 : steps[next] + stride;
        most = ESK_MAX(most, steps[at]);
    }
    *metres = most * map.step;
    return ESK_OK;
}
