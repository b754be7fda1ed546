// Cutting a city's blocks into lots, every one of which fronts a road.
//
// Each side of a block is marked off into frontages, the grander roads first. A lot runs back from its frontage to the
// middle of the block, and is then trimmed, always by straight cuts, until it is clear of every road and earlier lot.
#include "base/workers.h"
#include "places/city_plan.h"

#include <stdlib.h>

#define LOT_BUCKET_WIDTH 32

/// Metres between a road's edge and its lots, and from lots to water.
#define LOT_VERGE 0.3
#define LOT_WATERSIDE 7

/// Metres between the places where a kerb is tried for room.
#define KERB_STEP 1.5

/// Metres by which a lot may seem to trespass, through rounding.
#define LOT_SLACK 1e-7

/// The cosine of the sharpest bend within one side of a block.
#define SHARPEST_SIDE_BEND 0.82

/// In metres.
static const struct lot_size {
    double frontage, depth;
} lot_sizes[ESK_DISTRICTS] = {
    [ESK_DISTRICT_SUBURB] = {19, 38},   [ESK_DISTRICT_TERRACES] = {9, 36}, [ESK_DISTRICT_TENEMENTS] = {21, 30},
    [ESK_DISTRICT_DOWNTOWN] = {36, 44}, [ESK_DISTRICT_WORKS] = {54, 62},   [ESK_DISTRICT_COTTAGES] = {16, 30},
    [ESK_DISTRICT_OLD_TOWN] = {9, 24},
};

/// A run of half-edges with no corner in it.
typedef struct block_side {
    int32_t first, count;
    double length, rank;
} block_side;

/// A place on the edge of a road.
typedef struct kerb_point {
    esk_xy at, inwards;
    esk_xy crown; ///< On the centre line.
    double level;
    esk_city_way way;
} kerb_point;

static esk_xy heading_of_half_edge(const esk_city *city, int32_t half) {
    return esk_xy_towards(esk_city_start(city, half)->at, esk_city_start(city, half ^ 1)->at);
}

static double length_of_half_edge(const esk_city *city, int32_t half) {
    return esk_xy_distance(esk_city_start(city, half)->at, esk_city_start(city, half ^ 1)->at);
}

static bool has_frontage(const esk_city *city, int32_t half) {
    const int32_t block = city->blocks.left_of[half];
    return !city->edges.items[half / 2].way.is_bridge && (block < 0 || !city->is_open[block]);
}

static bool is_side_unbroken(const esk_city *city, int32_t half) {
    const int32_t next = city->blocks.next[half];
    return has_frontage(city, half) && has_frontage(city, next) &&
           city->edges.items[half / 2].way.width == city->edges.items[next / 2].way.width &&
           esk_xy_dot(heading_of_half_edge(city, half), heading_of_half_edge(city, next)) > SHARPEST_SIDE_BEND;
}

static kerb_point kerb_along(const esk_city *city, const block_side *side, double distance) {
    int32_t before = side->first, half = side->first, n = 1;
    double length = length_of_half_edge(city, half);
    for (; n < side->count && distance > length; n++) {
        distance -= length, before = half, half = city->blocks.next[half];
        length = length_of_half_edge(city, half);
    }
    const esk_city_node *a = esk_city_start(city, half), *b = esk_city_start(city, half ^ 1);
    const esk_city_way way = city->edges.items[half / 2].way;
    const double share = distance / length, held = esk_clamp(share, 0, 1);
    const int32_t neighbour = held < 0.5 ? before : (n < side->count ? city->blocks.next[half] : half);
    const esk_xy heading = heading_of_half_edge(city, half);
    const esk_xy inwards =
        esk_xy_left(esk_xy_unit(esk_point_between(heading, heading_of_half_edge(city, neighbour), fabs(held - 0.5))));
    const double setback = (way.width / 2 + LOT_VERGE) / esk_xy_cross(heading, inwards);
    const esk_xy crown = esk_point_between(a->at, b->at, share);
    return (kerb_point){esk_xy_moved(crown, inwards, setback), inwards, crown, a->z + held * (b->z - a->z), way};
}

static esk_polygon polygon_of_lot(esk_city_lot *lot) {
    return (esk_polygon){lot->corners, lot->count};
}

typedef enum kerb_claim { KERB_FREE, KERB_UNDER_LOT, KERB_UNDER_ROAD } kerb_claim;

/// What has the land just behind a kerb.
static kerb_claim claim_on_kerb(esk_city *city, kerb_point kerb) {
    const esk_xy at = esk_xy_moved(kerb.at, kerb.inwards, 1);
    esk_bucket_finds near = esk_search_buckets(&city->lots_near, &at, 1, 0);
    for (size_t n = 0; n < near.count; n++)
        if (esk_polygon_contains(polygon_of_lot(&city->lots.items[near.items[n]]), at))
            return KERB_UNDER_LOT;
    near = esk_search_buckets(&city->edges_near, &at, 1, city->widest / 2);
    for (size_t n = 0; n < near.count; n++) {
        const esk_city_span span = esk_city_span_of(city, near.items[n]);
        if (esk_distance_to_segment(at, span.a, span.b) < city->edges.items[near.items[n]].way.width / 2)
            return KERB_UNDER_ROAD;
    }
    // Beside a wide road, it may be beyond a narrow one that leaves at an angle.
    return esk_first_road_between(city, kerb.crown, at).edge < 0 ? KERB_FREE : KERB_UNDER_ROAD;
}

/// Keeps what is to the left of a line. A lot with too many corners comes to nothing.
static void trim_lot(esk_city_lot *lot, esk_xy point, esk_xy way) {
    esk_xy room[2 * ESK_MOST_LOT_CORNERS];
    const esk_polygon left = esk_clip_polygon(polygon_of_lot(lot), point, way, room);
    lot->count = 0;
    for (size_t n = 0; n < left.count && left.count <= ESK_MOST_LOT_CORNERS; n++)
        if (esk_squared_distance(room[n], esk_corner_after(left, n)) > 0.05 * 0.05)
            lot->corners[lot->count++] = room[n];
    lot->count = lot->count < 3 ? 0 : lot->count;
}

/// How far the furthest corner is to the right of a line whose direction has length 1.
static double reach_to_right(const esk_city_lot *lot, esk_xy point, esk_xy way) {
    double most = -INFINITY;
    for (size_t n = 0; n < lot->count; n++) {
        const double right = esk_xy_cross(esk_xy_from_to(point, lot->corners[n]), way);
        most = ESK_MAX(most, right);
    }
    return most;
}

/// Cuts along the tangent to each road's edge that faces `anchor`, the nearest road first.
static void trim_lot_to_roads(esk_city *city, esk_city_lot *lot, esk_xy anchor) {
    const esk_bucket_finds near =
        esk_search_buckets(&city->edges_near, lot->corners, lot->count, city->widest / 2 + LOT_VERGE);
    while (lot->count > 0) {
        double least = INFINITY;
        esk_xy point = {0}, way = {0};
        for (size_t n = 0; n < near.count; n++) {
            const esk_city_span span = esk_city_span_of(city, near.items[n]);
            const double setback = city->edges.items[near.items[n]].way.width / 2 + LOT_VERGE / 2;
            const esk_xy nearest = esk_point_between(span.a, span.b, esk_nearest_share(anchor, span.a, span.b));
            const double distance = esk_xy_distance(nearest, anchor);
            if (distance >= least)
                continue;
            const esk_xy away = esk_xy_towards(nearest, anchor), edge = esk_xy_moved(nearest, away, setback);
            const esk_xy tangent = {away.y, -away.x};
            if (reach_to_right(lot, edge, tangent) > LOT_SLACK &&
                esk_polygon_gap_to_segment(polygon_of_lot(lot), span.a, span.b) < setback - LOT_SLACK)
                least = distance, point = esk_xy_moved(edge, away, LOT_VERGE / 2), way = tangent;
        }
        if (least == INFINITY)
            return;
        trim_lot(lot, point, way);
    }
}

/// Whether one of the first lot's sides has all of the second outside it.
static bool has_dividing_side(esk_city_lot *first, const esk_city_lot *second) {
    for (size_t n = 0; n < first->count; n++) {
        const esk_xy corner = first->corners[n], next = esk_corner_after(polygon_of_lot(first), n);
        if (reach_to_right(second, corner, esk_xy_towards(next, corner)) <= LOT_SLACK)
            return true;
    }
    return false;
}

/// Cuts along whichever side of each earlier lot leaves the most, and leaves `anchor`.
static void trim_lot_to_neighbours(esk_city *city, esk_city_lot *lot, esk_xy anchor) {
    const esk_bucket_finds near = esk_search_buckets(&city->lots_near, lot->corners, lot->count, 0);
    for (size_t n = 0; n < near.count && lot->count > 0; n++) {
        esk_city_lot *other = &city->lots.items[near.items[n]], best = *lot;
        if (has_dividing_side(lot, other) || has_dividing_side(other, lot))
            continue;
        best.count = 0;
        for (size_t k = 0; k < other->count; k++) {
            const esk_xy corner = other->corners[k],
                         way = esk_xy_from_to(esk_corner_after(polygon_of_lot(other), k), corner);
            if (esk_xy_cross(way, esk_xy_from_to(corner, anchor)) <= 0)
                continue;
            esk_city_lot tried = *lot;
            trim_lot(&tried, corner, way);
            if (esk_polygon_area(polygon_of_lot(&tried)) > esk_polygon_area(polygon_of_lot(&best)))
                best = tried;
        }
        *lot = best;
    }
}

/// Halfway to the road behind, or all the way if half would be too little, and short of any water.
static double depth_of_lot(esk_city *city, kerb_point kerb, double wanted) {
    const double reach = 2 * wanted + city->widest;
    const esk_city_hit hit = esk_first_road_between(city, kerb.at, esk_xy_moved(kerb.at, kerb.inwards, reach));
    double depth = wanted;
    if (hit.edge >= 0) {
        const double room = hit.shares[0] * reach - city->edges.items[hit.edge].way.width / 2 - LOT_VERGE;
        depth = ESK_MIN(room > 0.8 * wanted ? room / 2 : room, wanted);
    }
    while (depth > 0 && esk_city_shore(city, esk_xy_moved(kerb.at, kerb.inwards, depth)) < LOT_WATERSIDE + 2)
        depth -= 3;
    return depth;
}

static bool is_lot_usable(const esk_city *city, esk_city_lot *lot, double frontage) {
    const esk_polygon polygon = polygon_of_lot(lot);
    if (esk_polygon_area(polygon) < ESK_MAX(30, 0.15 * frontage * frontage))
        return false;
    for (size_t n = 0; n < lot->count; n++)
        if (esk_xy_length(lot->corners[n]) > city->site->radius ||
            esk_city_shore(city, lot->corners[n]) < LOT_WATERSIDE ||
            esk_city_shore(city, esk_point_between(lot->corners[n], esk_corner_after(polygon, n), 0.5)) < LOT_WATERSIDE)
            return false;
    return true;
}

/// The lot behind the kerb from `span[0]` to `span[1]`. At either end it spreads to meet what is `beside` it.
static esk_status cut_lot(esk_city *city, const block_side *side, const double span[2], const kerb_claim beside[2],
                          esk_district district) {
    const kerb_point middle = kerb_along(city, side, (span[0] + span[1]) / 2);
    const kerb_point ends[] = {kerb_along(city, side, span[0]), kerb_along(city, side, span[1])};
    const esk_xy along = esk_xy_towards(ends[0].at, ends[1].at);
    const double depth = depth_of_lot(city, middle, lot_sizes[district].depth), length = span[1] - span[0];
    esk_city_lot lot = {.count = 4,
                        .front = esk_point_between(ends[0].at, ends[1].at, 0.5),
                        .along = along,
                        .road_level = middle.level,
                        .district = district,
                        .is_on_corner = beside[0] == KERB_UNDER_ROAD || beside[1] == KERB_UNDER_ROAD,
                        .is_on_highway = middle.way.class == ESK_ROAD_HIGHWAY};
    if (depth < 6)
        return ESK_OK;
    const esk_xy centre = esk_xy_moved(lot.front, esk_xy_left(along), depth / 2);
    esk_rectangle_polygon((esk_rectangle){centre, along, length + 2 * depth, depth}, lot.corners);
    trim_lot(&lot, esk_xy_moved(ends[0].at, along, beside[0] == KERB_FREE ? 0 : -5),
             esk_xy_scaled(ends[0].inwards, -1));
    trim_lot(&lot, esk_xy_moved(ends[1].at, along, beside[1] == KERB_FREE ? 0 : 5), ends[1].inwards);
    const esk_xy anchor = esk_xy_moved(middle.at, middle.inwards, 3);
    if (lot.count > 0)
        trim_lot_to_roads(city, &lot, anchor);
    if (lot.count > 0)
        trim_lot_to_neighbours(city, &lot, anchor);
    if (!esk_polygon_contains(polygon_of_lot(&lot), anchor) || !is_lot_usable(city, &lot, length))
        return ESK_OK;
    ESK_PUSH(city->lots, city->arena, city->error, lot);
    return esk_add_to_buckets(&city->lots_near, lot.corners, lot.count, city->arena, city->error);
}

static esk_status cut_side(esk_city *city, const block_side *side, uint64_t *stream) {
    double start = KERB_STEP / 8, end = side->length - start;
    kerb_claim claim, limits[2] = {KERB_FREE, KERB_FREE};
    while (start < end && (claim = claim_on_kerb(city, kerb_along(city, side, start))) != KERB_FREE)
        start += KERB_STEP, limits[0] = claim;
    while (start < end && (claim = claim_on_kerb(city, kerb_along(city, side, end))) != KERB_FREE)
        end -= KERB_STEP, limits[1] = claim;
    double span[2] = {start, start};
    while (end - span[1] > 4) {
        span[0] = span[1];
        // A short side is all of one district, so that a row is not broken by a stray building.
        const kerb_point kerb =
            kerb_along(city, side, end - start < 2 * city->rules.block ? (start + end) / 2 : span[0]);
        const esk_xy behind = esk_xy_moved(kerb.at, kerb.inwards, 15);
        const esk_district district = esk_city_district(city, behind);
        const double left = end - span[0], lots = floor(left / lot_sizes[district].frontage + 0.5);
        const double variety = district == ESK_DISTRICT_TERRACES ? 0 : 0.22;
        span[1] = lots > 1 ? span[0] + left / lots * (1 + esk_city_roll(stream, -variety, variety)) : end;
        const kerb_claim beside[] = {span[0] == start ? limits[0] : KERB_FREE, span[1] == end ? limits[1] : KERB_FREE};
        const double people = esk_city_population(city, kerb_along(city, side, span[0]).at);
        if (people > ESK_LEAST_CITY_POPULATION * esk_city_roll(stream, 0.5, 1.5))
            ESK_TRY(cut_lot(city, side, span, beside, district));
    }
    return ESK_OK;
}

static int compare_block_sides(const void *first, const void *second) {
    const block_side *a = first, *b = second;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank) : a->first - b->first;
}

typedef ESK_ARRAY(block_side) block_sides;

static esk_status list_block_sides(const esk_city *city, block_sides *sides) {
    const int32_t halves = 2 * (int32_t)city->edges.count;
    bool *is_continued, *is_listed;
    ESK_TAKE(is_continued, (size_t)halves, city->arena, city->error);
    ESK_TAKE(is_listed, (size_t)halves, city->arena, city->error);
    for (int32_t half = 0; half < halves; half++)
        is_continued[city->blocks.next[half]] = is_side_unbroken(city, half);
    for (int pass = 0; pass < 2; pass++) // The second is for round blocks.
        for (int32_t first = 0; first < halves; first++) {
            if (is_listed[first] || !has_frontage(city, first) || (pass == 0 && is_continued[first]))
                continue;
            block_side side = {.first = first};
            for (int32_t half = first; !is_listed[half] && (half == first || is_continued[half]);
                 half = city->blocks.next[half])
                is_listed[half] = true, side.count++, side.length += length_of_half_edge(city, half);
            side.rank = side.length * city->edges.items[first / 2].way.width;
            ESK_PUSH(*sides, city->arena, city->error, side);
        }
    if (sides->count > 0)
        qsort(sides->items, sides->count, sizeof *sides->items, compare_block_sides);
    return ESK_OK;
}

esk_status esk_cut_city_lots(esk_city *city) {
    block_sides sides = {0};
    ESK_TRY(list_block_sides(city, &sides));
    ESK_TRY(esk_start_buckets(&city->lots_near, city->site->radius, LOT_BUCKET_WIDTH, city->arena, city->error));
    for (size_t n = 0; n < city->lots.count; n++)
        ESK_TRY(esk_add_to_buckets(&city->lots_near, city->lots.items[n].corners, city->lots.items[n].count,
                                   city->arena, city->error));
    uint64_t stream = esk_mix(~city->site->key);
    for (size_t n = 0; n < sides.count; n++) {
        if (n % 256 == 0)
            ESK_TRY(esk_check_pulse(&city->site->pulse, city->error));
        ESK_TRY(cut_side(city, &sides.items[n], &stream));
    }
    return ESK_OK;
}
