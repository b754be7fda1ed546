// The lie of a village's land, and the interest that it has for settlers. Distances spread by passing on the nearest
// point from node to node (Danielsson, 1980).
#include "places/village_parts.h"

/// In a plane of distances, for nothing near.
#define FAR_FROM_ALL 1e4F

/// Beyond this many metres, a node keeps the first point that it hears of. Nothing needs better, and it saves much
/// time.
#define EXACT_MAP_REACH 90

/// A place dominates what lies this far around it.
#define DOMINATION_REACH 90

/// Neighbours count within this distance.
#define COMPANY_REACH 45

static esk_status begin_nearest_map(esk_village *village, esk_nearest_map *map) {
    const size_t nodes = esk_village_nodes(village);
    ESK_TAKE_RAW(map->distance, nodes, village->arena, village->error);
    ESK_TAKE_RAW(map->source, nodes, village->arena, village->error);
    ESK_TAKE_RAW(map->at, nodes, village->arena, village->error);
    for (size_t n = 0; n < nodes; n++)
        map->distance[n] = FAR_FROM_ALL, map->source[n] = -1;
    return ESK_OK;
}

/// Whether the node is newly in need of passing its point on.
static bool offer_to_node(esk_village *village, esk_nearest_map *map, int32_t node, esk_xy place, esk_xy at,
                          int32_t source) {
    const float distance = (float)esk_xy_distance(place, at);
    if (distance >= map->distance[node] || (distance > EXACT_MAP_REACH && map->source[node] >= 0))
        return false;
    map->distance[node] = distance, map->source[node] = source, map->at[node] = at;
    const bool was_queued = village->is_queued[node];
    village->is_queued[node] = true;
    return !was_queued;
}

void esk_seed_map(esk_village *village, esk_nearest_map *map, esk_xy at, int32_t source, size_t *queued) {
    const int32_t node = esk_village_node(village, at);
    if (offer_to_node(village, map, node, esk_village_place(village, node), at, source))
        village->queue[(*queued)++] = node;
}

void esk_spread_map(esk_village *village, esk_nearest_map *map, size_t queued) {
    static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const esk_site *site = village->site;
    const size_t nodes = esk_village_nodes(village);
    for (size_t first = 0; queued > 0; first = first + 1 < nodes ? first + 1 : 0) {
        const int32_t node = village->queue[first];
        const int column = node % site->side, row = node / site->side;
        for (int n = 0; n < 4; n++) {
            const int i = column + steps[n][0], j = row + steps[n][1];
            const esk_xy place = {(i - site->half) * site->cell, (j - site->half) * site->cell};
            if (ESK_MIN(i, j) >= 0 && ESK_MAX(i, j) < site->side &&
                offer_to_node(village, map, j * site->side + i, place, map->at[node], map->source[node]))
                village->queue[first + queued - (first + queued < nodes ? 0 : nodes)] = j * site->side + i, queued++;
        }
        village->is_queued[node] = false;
        queued--;
    }
}

esk_status esk_read_village_land(esk_village *village) {
    const esk_site *site = village->site;
    const size_t nodes = esk_village_nodes(village);
    ESK_TAKE_RAW(village->room, nodes, village->arena, village->error);
    ESK_TAKE_RAW(village->queue, nodes, village->arena, village->error);
    ESK_TAKE(village->is_queued, nodes, village->arena, village->error);
    ESK_TRY(begin_nearest_map(village, &village->shore));
    ESK_TRY(begin_nearest_map(village, &village->roads));
    size_t queued = 0;
    for (int32_t node = 0; (size_t)node < nodes; node++) {
        village->room[node] = (float)(2 * ESK_KNOT_SPACING);
        if (site->water[node] > site->ground[node])
            esk_seed_map(village, &village->shore, esk_village_place(village, node), node, &queued);
    }
    esk_spread_map(village, &village->shore, queued);
    return ESK_OK;
}

double esk_nearest_water_level(const esk_village *village, int32_t node) {
    const int32_t wet = village->shore.source[node];
    return wet < 0 ? ESK_SITE_ABYSS : village->site->water[wet];
}

/// What is found on a circle about a place.
typedef struct village_outlook {
    double drop; ///< The mean slope down to it.
    double wet;  ///< The share of it that is water.
} village_outlook;

static village_outlook look_around(const esk_village *village, esk_xy at, double reach) {
    static const esk_xy ways[] = {{1, 0}, {0.7, 0.7}, {0, 1}, {-0.7, 0.7}, {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    const esk_site *site = village->site;
    const double level = esk_village_ground(village, at);
    village_outlook outlook = {0};
    for (size_t n = 0; n < ESK_COUNT(ways); n++) {
        const int32_t node = esk_village_node(village, esk_xy_moved(at, ways[n], reach));
        outlook.drop += (level - ESK_MAX(site->ground[node], site->water[node])) / reach / 8;
        outlook.wet += site->water[node] > site->ground[node] ? 1.0 / 8 : 0;
    }
    return outlook;
}

esk_style esk_kind_for_land(const esk_village *village) {
    const double radius = village->site->radius;
    double wet = 0, slope = 0, drop = 0;
    const int places = 64;
    for (int n = 0; n < places; n++) {
        const esk_xy at = esk_xy_scaled(esk_xy_at_angle(137.5 * n), 0.7 * radius * sqrt((n + 0.5) / places));
        if (esk_village_distance(village, &village->shore, at) < ESK_VILLAGE_CELL) {
            wet++;
            continue;
        }
        slope += esk_xy_length(esk_broad_gradient(village->site, at, 40));
        if (n < places / 3)
            drop = ESK_MAX(drop, look_around(village, at, radius / 2).drop);
    }
    if (wet > 0.15 * places)
        return ESK_STYLE_FISHING;
    slope /= places - wet;
    if (drop > ESK_MAX(0.09, 0.55 * slope))
        return ESK_STYLE_FORTIFIED;
    return slope > 0.2 ? ESK_STYLE_MOUNTAIN : ESK_STYLE_FARMING;
}

/// 1 at 0, a half at `half`, and nothing far off.
static double fading(double value, double half) {
    return half * half / (half * half + value * value);
}

/// The recipe's own interest: 1 if it gives none.
static double steered_interest(const esk_village *village, esk_xy at) {
    const float *field = village->site->fields[ESK_VILLAGE_INTEREST];
    return field ? esk_clamp(esk_site_value(village->site, field, at), 0, 1e6) : 1;
}

/// How far the ground nearby strays from an even slope, in metres. Lanes and houses find no room among gullies.
static double roughness_around(const esk_village *village, esk_xy at) {
    static const esk_xy ways[] = {{24, 0}, {12, 12}, {0, 24}, {-12, 12}};
    const float *ground = village->site->ground;
    const double level = ground[esk_village_node(village, at)];
    double sum = 0;
    for (size_t n = 0; n < ESK_COUNT(ways); n++)
        sum += fabs(2 * level - ground[esk_village_node(village, esk_xy_moved(at, ways[n], 1))] -
                    ground[esk_village_node(village, esk_xy_moved(at, ways[n], -1))]);
    return sum / 8;
}

static double interest_as_heart(const esk_village *village, esk_xy at) {
    const double slope = esk_xy_length(esk_broad_gradient(village->site, at, 12));
    const double shore = esk_village_distance(village, &village->shore, at);
    if (shore < 14 || slope > village->customs->steepest)
        return 0;
    const double road = fading(esk_village_distance(village, &village->roads, at), 25);
    const double central = fading(esk_xy_length(at), 0.3 * village->site->radius);
    double interest = 0;
    switch (village->kind) {
    case ESK_STYLE_FISHING:
        interest = (0.05 + fading(shore - 18, 6) * (0.1 + ESK_MIN(look_around(village, at, 70).wet, 0.5)) * 8) *
                   (1 + central) * fading(slope, 0.25);
        break;
    case ESK_STYLE_FORTIFIED:
        interest = (0.3 + ESK_MAX(25 * look_around(village, at, DOMINATION_REACH).drop, 0)) * (1 + central) *
                   fading(slope, 0.15) * (1 - 0.8 * fading(shore, 60));
        break;
    case ESK_STYLE_MOUNTAIN: interest = central * (1 + road) * fading(slope, 0.5) * (1 - fading(shore, 25)); break;
    default: interest = central * (1 + 2 * road) * fading(slope, 0.12) * (1 - fading(shore, 25)); break;
    }
    return interest * fading(roughness_around(village, at), 2.5) * steered_interest(village, at);
}

bool esk_find_heart(esk_village *village) {
    const double radius = village->site->radius, step = 2 * ESK_VILLAGE_CELL;
    // A wall needs room all round, and a harbour must go where the water is.
    const double reach =
        village->kind == ESK_STYLE_FORTIFIED ? ESK_MAX(0.9 * radius - 1.3 * village->core, 0) : 0.75 * radius;
    const int steps = (int)(reach / step);
    double best = 0;
    for (int j = -steps; j <= steps; j++)
        for (int i = -steps; i <= steps; i++) {
            const esk_xy at = {i * step, j * step};
            const double interest = i * i + j * j <= steps * steps ? interest_as_heart(village, at) : 0;
            if (interest > best)
                best = interest, village->heart = at;
        }
    return best > 0;
}

/// Neighbours attract, up to a crowd.
static double company_at(esk_village *village, esk_xy at) {
    double company = 0;
    esk_find_things(village, (esk_polygon){&at, 1}, COMPANY_REACH, ESK_THING_BUILDING);
    for (size_t n = 0; n < village->things.found.count; n++) {
        const esk_thing *other = &village->things.all.items[village->things.found.items[n]];
        company += fading(esk_xy_distance(at, other->middle), COMPANY_REACH / 2.0);
    }
    return company / (1 + company);
}

/// Whether a lane from the nearest road would have to wind far to get there.
static bool is_out_of_village_reach(const esk_village *village, esk_xy at, double distance) {
    const esk_road_knot *road = &village->knots.items[village->roads.source[esk_village_node(village, at)]];
    return fabs(esk_village_ground(village, at) - road->z) > 1.5 * village->grade * distance;
}

double esk_village_interest(esk_village *village, esk_xy at, bool is_pioneer) {
    const esk_customs *customs = village->customs;
    const esk_xy gradient = esk_broad_gradient(village->site, at, 6);
    const double slope = esk_xy_length(gradient), shore = esk_village_distance(village, &village->shore, at);
    const double road = esk_village_distance(village, &village->roads, at);
    if (slope > customs->steepest || shore < 6 || esk_site_value(village->site, village->room, at) < 3 ||
        (is_pioneer && (road < customs->block || is_out_of_village_reach(village, at, road))))
        return 0;
    const double criteria[ESK_CRITERIA] = {
        [ESK_BY_COMPANY] = company_at(village, at),
        [ESK_BY_WORSHIP] = fading(esk_xy_distance(at, village->heart), 0.6 * village->core),
        [ESK_BY_ACCESS] = is_pioneer ? fading(road - 1.5 * customs->block, customs->block) : 1,
        [ESK_BY_SLOPE] = fading(slope, customs->steepest / 2),
        [ESK_BY_WATER] = fading(shore, 45),
        [ESK_BY_DOMINATION] = esk_clamp(0.5 + 4 * look_around(village, at, DOMINATION_REACH).drop, 0, 1),
        [ESK_BY_SUN] = esk_clamp(0.5 + 1.5 * gradient.y, 0, 1),
    };
    double sum = 0, weights = 0;
    for (int n = 0; n < ESK_CRITERIA; n++)
        sum += customs->weights[n] * criteria[n], weights += customs->weights[n];
    return sum / weights * steered_interest(village, at);
}
