// Routing water over a whole map, to measure it. A priority flood (Barnes, Lehman and Mulla, 2014) fills the
// depressions; water then takes the steepest way down, and crosses level ground back the way that the flood came.
#include "base/maths.h"
#include "land/survey.h"

#define NOT_FLOODED (-1)

/// The eight neighbours in turn around the compass, so that the odd ones are diagonal.
static const int survey_column_steps[8] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int survey_row_steps[8] = {0, 1, 1, 1, 0, -1, -1, -1};

typedef struct shore_sample {
    float level;
    int32_t arrival; ///< Breaks ties: the flood spreads over level ground evenly, from where it entered.
    int32_t at;
} shore_sample;

/// The edge of the flood, as a binary heap with the lowest sample first.
typedef struct flood_shore {
    shore_sample *samples;
    int32_t count, arrivals;
} flood_shore;

static bool floods_sooner(shore_sample a, shore_sample b) {
    return a.level < b.level || (a.level == b.level && a.arrival < b.arrival);
}

static void join_shore(flood_shore *shore, float level, int32_t at) {
    const shore_sample joining = {level, shore->arrivals++, at};
    int32_t place = shore->count++;
    for (; place > 0 && floods_sooner(joining, shore->samples[(place - 1) / 2]); place = (place - 1) / 2)
        shore->samples[place] = shore->samples[(place - 1) / 2];
    shore->samples[place] = joining;
}

static int32_t leave_shore(flood_shore *shore) {
    const shore_sample lowest = shore->samples[0], last = shore->samples[--shore->count];
    int32_t place = 0;
    for (int32_t child = 1; child < shore->count; place = child, child = 2 * child + 1) {
        child += child + 1 < shore->count && floods_sooner(shore->samples[child + 1], shore->samples[child]);
        if (!floods_sooner(shore->samples[child], last))
            break;
        shore->samples[place] = shore->samples[child];
    }
    shore->samples[place] = last;
    return lowest.at;
}

static void flood_neighbours(const esk_survey *map, int32_t from, flood_shore *shore, const esk_survey_routes *routes) {
    static const int straight_first[8] = {0, 2, 4, 6, 1, 3, 5, 7};
    for (int n = 0; n < 8; n++) {
        const int column = from % map->nx + survey_column_steps[straight_first[n]];
        const int row = from / map->nx + survey_row_steps[straight_first[n]], at = row * map->nx + column;
        if (column < 0 || column >= map->nx || row < 0 || row >= map->ny || routes->receiver[at] != NOT_FLOODED)
            continue;
        routes->receiver[at] = from;
        routes->filled[at] = ESK_MAX(map->heights[at], routes->filled[from]);
        join_shore(shore, routes->filled[at], at);
    }
}

/// Lists the samples in `order` as they go under, which is never before anything lower.
static void flood_from_edges(const esk_survey *map, flood_shore *shore, const esk_survey_routes *routes,
                             int32_t *order) {
    for (int row = 0, at = 0; row < map->ny; row++)
        for (int column = 0; column < map->nx; column++, at++) {
            const bool is_edge = row == 0 || row == map->ny - 1 || column == 0 || column == map->nx - 1;
            routes->receiver[at] = is_edge ? at : NOT_FLOODED;
            routes->filled[at] = map->heights[at];
            if (is_edge)
                join_shore(shore, map->heights[at], at);
        }
    for (int n = 0; n < esk_survey_count(map); n++) {
        order[n] = leave_shore(shore);
        flood_neighbours(map, order[n], shore, routes);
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

static void gather_downstream(const esk_survey *map, const int32_t *order, const esk_survey_routes *routes) {
    for (int n = esk_survey_count(map) - 1; n >= 0; n--) {
        const int32_t at = order[n], next = routes->receiver[at];
        routes->area[at]++;
        if (next == at)
            continue;
        const bool is_straight = next == at + 1 || next == at - 1 || next == at + map->nx || next == at - map->nx;
        routes->area[next] += routes->area[at];
        routes->length[next] = ESK_MAX(routes->length[next], routes->length[at] + (is_straight ? 1 : ESK_SQRT2));
    }
}

esk_status esk_survey_route(const esk_survey *map, esk_survey_routes *routes, esk_arena *scratch, esk_error *error) {
    const size_t count = (size_t)esk_survey_count(map);
    flood_shore shore = {0};
    int32_t *order;
    ESK_TAKE(shore.samples, count, scratch, error);
    ESK_TAKE(order, count, scratch, error);
    ESK_TAKE(routes->filled, count, scratch, error);
    ESK_TAKE(routes->receiver, count, scratch, error);
    ESK_TAKE(routes->area, count, scratch, error);
    ESK_TAKE(routes->length, count, scratch, error);

    flood_from_edges(map, &shore, routes, order);
    for (int32_t at = 0; at < esk_survey_count(map); at++)
        if (routes->receiver[at] != at)
            take_steepest_way(map, at, routes);
    gather_downstream(map, order, routes);
    return ESK_OK;
}
