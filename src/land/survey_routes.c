// Routing water over a whole map. A priority flood (Barnes, Lehman and Mulla, 2014) fills the
// depressions; water then takes the steepest way down, and crosses level ground back the way that the flood came.
#include "base/heap.h"
#include "base/maths.h"
#include "land/survey.h"

#include <float.h>

#define NOT_FLOODED (-1)

/// On average.
#define SAMPLES_TO_A_BAND 64

/// The eight neighbours in turn around the compass, so that the odd ones are diagonal.
static const int survey_column_steps[8] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int survey_row_steps[8] = {0, 1, 1, 1, 0, -1, -1, -1};

/// The flood's queue gives the lowest sample, and of equals the first to arrive, so it spreads evenly over level
/// ground. Samples wait unsorted in bands of height, and only the band that the water has reached is in a heap, which
/// so stays small on any map.
typedef struct survey_flood {
    const esk_survey *map;
    const esk_survey_routes *routes;
    float level;
    int32_t listed; ///< In the routes' order: all that are at or under the level.
    esk_heap shore;
    double lowest, bands_a_metre;
    int32_t band, band_count; ///< The first is the one in the heap.
    struct survey_band {
        int32_t first, end;
    } * bands;
    int32_t *waiting; ///< With room in each band for all of its samples.
} survey_flood;

static int32_t band_of_height(const survey_flood *flood, float height) {
    return (int32_t)esk_clamp((height - flood->lowest) * flood->bands_a_metre, 0, flood->band_count - 1);
}

static esk_status lay_out_bands(survey_flood *flood, esk_arena *scratch, esk_error *error) {
    const float *heights = flood->map->heights;
    const int32_t count = esk_survey_count(flood->map);
    float low = FLT_MAX, high = -FLT_MAX;
    for (int32_t at = 0; at < count; at++)
        low = ESK_MIN(heights[at], low), high = ESK_MAX(heights[at], high);
    flood->band_count = count / SAMPLES_TO_A_BAND + 1;
    flood->lowest = low, flood->bands_a_metre = high > low ? flood->band_count / ((double)high - low) : 0;
    ESK_TAKE(flood->bands, (size_t)flood->band_count, scratch, error);
    for (int32_t at = 0; at < count; at++)
        flood->bands[band_of_height(flood, heights[at])].end++;
    for (int32_t band = 0, first = 0; band < flood->band_count; band++) {
        const int32_t size = flood->bands[band].end;
        flood->bands[band] = (struct survey_band){first, first};
        first += size;
    }
    return ESK_OK;
}

static void join_flood(survey_flood *flood, int32_t at) {
    const float height = flood->map->heights[at];
    const int32_t band = band_of_height(flood, height);
    if (height <= flood->level)
        flood->routes->order[flood->listed++] = at;
    else if (band <= flood->band)
        esk_heap_push(&flood->shore, height, at);
    else
        flood->waiting[flood->bands[band].end++] = at;
}

/// A band's samples lie all over the map, so their rows are fetched ahead.
static void open_next_band(survey_flood *flood) {
    const struct survey_band band = flood->bands[++flood->band];
    const float *heights = flood->map->heights;
    const int32_t nx = flood->map->nx, last = esk_survey_count(flood->map) - 1;
    float least = FLT_MAX;
    for (int32_t n = band.first; n < band.end; n++) {
        const int32_t at = flood->waiting[n], around[] = {ESK_MAX(at - nx, 0), at, ESK_MIN(at + nx, last)};
        for (size_t k = 0; k < ESK_COUNT(around); k++)
            __builtin_prefetch(&flood->routes->receiver[around[k]]), __builtin_prefetch(&heights[around[k]]),
                __builtin_prefetch(&flood->routes->filled[around[k]]);
        least = ESK_MIN(heights[at], least);
    }
    flood->level = band.end > band.first ? least : flood->level;
    for (int32_t n = band.first; n < band.end; n++)
        join_flood(flood, flood->waiting[n]);
}

static void raise_flood(survey_flood *flood) {
    esk_heap *shore = &flood->shore;
    if (shore->count == 0) {
        open_next_band(flood);
        return;
    }
    flood->level = shore->entries->key;
    do
        flood->routes->order[flood->listed++] = esk_heap_pop(shore).item;
    while (shore->count > 0 && shore->entries->key == flood->level);
}

static void flood_neighbours(survey_flood *flood, int32_t from) {
    static const int straight_first[8] = {0, 2, 4, 6, 1, 3, 5, 7};
    const esk_survey *map = flood->map;
    const esk_survey_routes *routes = flood->routes;
    const int from_column = from % map->nx, from_row = from / map->nx;
    for (int n = 0; n < 8; n++) {
        const int column = from_column + survey_column_steps[straight_first[n]];
        const int row = from_row + survey_row_steps[straight_first[n]], at = row * map->nx + column;
        if (column < 0 || column >= map->nx || row < 0 || row >= map->ny || routes->receiver[at] != NOT_FLOODED)
            continue;
        routes->receiver[at] = from;
        routes->filled[at] = ESK_MAX(map->heights[at], routes->filled[from]);
        join_flood(flood, at);
    }
}

static void flood_from_outlets(survey_flood *flood, const float *outlets) {
    const esk_survey *map = flood->map;
    const esk_survey_routes *routes = flood->routes;
    for (int row = 0, at = 0; row < map->ny; row++)
        for (int column = 0; column < map->nx; column++, at++) {
            const bool is_outlet =
                row == 0 || row == map->ny - 1 || column == 0 || column == map->nx - 1 || (outlets && outlets[at] > 0);
            routes->receiver[at] = is_outlet ? at : NOT_FLOODED;
            routes->filled[at] = map->heights[at];
            if (is_outlet)
                join_flood(flood, at);
        }
    for (int32_t n = 0; n < esk_survey_count(map); n++) {
        while (n == flood->listed)
            raise_flood(flood);
        flood_neighbours(flood, routes->order[n]);
    }
}

static void take_steepest_way(const esk_survey *map, int32_t at, const esk_survey_routes *routes) {
    double steepest = 0;
    for (int way = 0; way < 8; way++) {
        const int32_t next = at + survey_row_steps[way] * map->nx + survey_column_steps[way];
        const double slope = ((double)routes->filled[at] - routes->filled[next]) / (way % 2 ? ESK_SQRT2 : 1);
        if (slope > steepest)
            steepest = slope, routes->receiver[at] = next;
    }
}

static void gather_downstream(const esk_survey *map, const esk_survey_routes *routes) {
    for (int n = esk_survey_count(map) - 1; n >= 0; n--) {
        const int32_t at = routes->order[n], next = routes->receiver[at];
        routes->area[at]++;
        if (next == at)
            continue;
        const bool is_straight = next == at + 1 || next == at - 1 || next == at + map->nx || next == at - map->nx;
        routes->area[next] += routes->area[at];
        routes->length[next] = ESK_MAX(routes->length[next], routes->length[at] + (is_straight ? 1 : ESK_SQRT2));
    }
}

esk_status esk_route_water(const esk_survey *map, const float *outlets, esk_survey_routes *routes, esk_arena *scratch,
                           esk_error *error) {
    const size_t count = (size_t)esk_survey_count(map);
    survey_flood flood = {map, routes, -INFINITY, .band = -1};
    *routes = (esk_survey_routes){0};
    ESK_TAKE_RAW(flood.shore.entries, count, scratch, error);
    ESK_TAKE_RAW(flood.waiting, count, scratch, error);
    ESK_TAKE(routes->order, count, scratch, error);
    ESK_TAKE(routes->filled, count, scratch, error);
    ESK_TAKE(routes->receiver, count, scratch, error);

    ESK_TRY(lay_out_bands(&flood, scratch, error));
    flood_from_outlets(&flood, outlets);
    for (int32_t at = 0; at < esk_survey_count(map); at++)
        if (routes->receiver[at] != at)
            take_steepest_way(map, at, routes);
    return ESK_OK;
}

esk_status esk_survey_route(const esk_survey *map, esk_survey_routes *routes, esk_arena *scratch, esk_error *error) {
    ESK_TRY(esk_route_water(map, NULL, routes, scratch, error));
    ESK_TAKE(routes->area, (size_t)esk_survey_count(map), scratch, error);
    ESK_TAKE(routes->length, (size_t)esk_survey_count(map), scratch, error);
    gather_downstream(map, routes);
    return ESK_OK;
}
