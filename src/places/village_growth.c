// The growth of a village. Each settler takes the best of a few places. Most look beside the lanes that there are; a
// pioneer goes where there is none, and the lane that is made for one draws the next settlers, and may close a cycle.
#include "places/village_parts.h"

/// How many places a settler compares, and how many draws may be spent to find them.
#define PLACES_COMPARED 10
#define PLACES_DRAWN 120

#define PIONEER_PATIENCE 900

/// A lane carries on to a road ahead that is within this distance and cone, if it is so many times further by road.
#define CYCLE_REACH 105.0
#define CYCLE_COSINE 0.2
#define CYCLE_DETOUR 1.8

/// The share of a fortified village's houses that are within its wall, if they fit.
#define WALLED_SHARE 0.85

/// Growth ends when this many settlers running have found nowhere.
#define MOST_DISAPPOINTMENTS 24

typedef struct village_growth {
    esk_village *village;
    int houses, disappointments;
    double reach; ///< From the heart. It widens as places run out.
    bool is_walled_in;
} village_growth;

typedef struct village_prospect {
    double interest;
    int32_t knot;
    esk_rectangle bounds;
} village_prospect;

static esk_xy draw_place(village_growth *growth) {
    esk_village *village = growth->village;
    const esk_xy way = esk_xy_at_angle(esk_roll(&village->dice, 0, 360));
    return esk_xy_moved(village->heart, way, growth->reach * sqrt(esk_roll(&village->dice, 0, 1)));
}

static double judge_place(village_growth *growth, esk_xy at, bool is_pioneer) {
    esk_village *village = growth->village;
    if (esk_xy_length(at) > village->site->radius - 12 ||
        (village->enclosure.count > 0 && esk_polygon_contains(village->enclosure, at) != growth->is_walled_in))
        return 0;
    return esk_village_interest(village, at, is_pioneer) * esk_roll(&village->dice, 0.9, 1.1);
}

/// Houses stand further apart towards the edge of the village.
static esk_frontage draw_house(esk_village *village, esk_xy at) {
    const esk_customs *customs = village->customs;
    const double out = esk_clamp(esk_xy_distance(at, village->heart) / village->core, 0, 1.2);
    const double looseness = out * out * esk_roll(&village->dice, 0.4, 1);
    esk_frontage house = {.kind = ESK_BUILDING_HOUSE};
    house.length = esk_roll(&village->dice, customs->length.low, customs->length.high);
    house.depth = esk_roll(&village->dice, customs->depth.low, customs->depth.high);
    house.setback = customs->setback.low + (customs->setback.high - customs->setback.low) * looseness;
    house.spacing = customs->spacing.low + (customs->spacing.high - customs->spacing.low) * looseness;
    // On a steep slope, the long side lies along the contour.
    if (esk_roll_chance(&village->dice, customs->gable_ends) &&
        esk_xy_length(esk_broad_gradient(village->site, at, 6)) < 0.35) {
        const double length = house.length;
        house.length = house.depth, house.depth = length;
    }
    return house;
}

/// A barn stands end on to the road, across a yard from its house.
static esk_status add_barn(esk_village *village, const esk_rectangle *house) {
    const double out = esk_xy_distance(house->centre, village->heart) / village->core;
    if (!esk_roll_chance(&village->dice, village->customs->barns * ESK_MIN(2 * out * out, 1.5)))
        return ESK_OK;
    esk_frontage barn = {.kind = ESK_BUILDING_BARN, .spacing = 2};
    barn.length = esk_roll(&village->dice, 6.5, 8.5);
    barn.depth = village->kind == ESK_STYLE_FARMING ? esk_roll(&village->dice, 12, 18) : barn.length + 1;
    barn.setback = village->customs->setback.high * esk_roll(&village->dice, 0.6, 1.4);
    bool is_built = false;
    for (int hand = -1; hand <= 1 && !is_built; hand += 2) {
        const esk_xy beside = esk_xy_moved(house->centre, house->along, hand * ((house->length + barn.length) / 2 + 5));
        const int32_t knot = village->roads.source[esk_village_node(village, beside)];
        const esk_rectangle bounds = esk_front_on_road(village, knot, esk_xy_left(house->along), &barn);
        ESK_TRY(esk_try_building(village, knot, bounds, &barn, &is_built));
    }
    return ESK_OK;
}

static esk_status settle_at(village_growth *growth, const village_prospect *prospect, const esk_frontage *house,
                            bool *is_built) {
    ESK_TRY(esk_try_building(growth->village, prospect->knot, prospect->bounds, house, is_built));
    growth->houses += *is_built;
    return *is_built ? add_barn(growth->village, &prospect->bounds) : ESK_OK;
}

/// Slides a house along the road towards its nearest neighbour, to leave no gap that is of no use.
static void close_ranks(esk_village *village, const esk_frontage *house, village_prospect *prospect) {
    const esk_xy at = prospect->bounds.centre, along = prospect->bounds.along;
    double ahead[2];
    for (int hand = 0; hand < 2; hand++) {
        const esk_xy end = esk_xy_moved(at, along, (2 * hand - 1) * (house->length / 2 + 3));
        ahead[hand] = esk_site_value(village->site, village->room, end);
    }
    const esk_xy way = esk_xy_scaled(along, ahead[1] < ahead[0] ? 1 : -1);
    for (int stride = 0; stride < 10 && ahead[0] != ahead[1]; stride++) {
        esk_xy corners[4];
        esk_rectangle moved = prospect->bounds;
        moved.centre = esk_xy_moved(moved.centre, way, 0.7);
        const esk_polygon shape = esk_rectangle_polygon(moved, corners);
        if (!esk_has_room(village, shape, house->spacing, ESK_THING_BUILDING) ||
            !esk_has_room(village, shape, 0.8 * house->setback, ESK_THING_ROAD))
            return;
        prospect->bounds = moved;
    }
}

static esk_status settle_by_road(village_growth *growth, bool *is_built) {
    esk_village *village = growth->village;
    village_prospect best = {0};
    esk_frontage chosen = {0};
    for (int drawn = 0, compared = 0; drawn < PLACES_DRAWN && compared < PLACES_COMPARED; drawn++) {
        const esk_xy at = draw_place(growth);
        village_prospect prospect = {.knot = village->roads.source[esk_village_node(village, at)]};
        const esk_xy road = village->knots.items[prospect.knot].at;
        const esk_frontage house = draw_house(village, road);
        esk_xy corners[4];
        prospect.bounds = esk_front_on_road(village, prospect.knot, esk_xy_from_to(road, at), &house);
        if (esk_xy_distance(road, at) > 1.5 * village->customs->block ||
            esk_site_value(village->site, village->room, prospect.bounds.centre) < 3)
            continue;
        const esk_polygon shape = esk_rectangle_polygon(prospect.bounds, corners);
        if (!esk_has_room(village, shape, house.spacing, ESK_THING_BUILDING) ||
            !esk_has_room(village, shape, 0.5, ESK_THING_ROAD | ESK_THING_FORECOURT | ESK_THING_PLOT))
            continue;
        prospect.interest = judge_place(growth, prospect.bounds.centre, false);
        compared += prospect.interest > 0;
        if (prospect.interest > best.interest)
            best = prospect, chosen = house;
    }
    *is_built = false;
    if (best.interest == 0)
        return ESK_OK;
    close_ranks(village, &chosen, &best);
    return judge_place(growth, best.bounds.centre, false) > 0 ? settle_at(growth, &best, &chosen, is_built) : ESK_OK;
}

static esk_status close_cycle(esk_village *village, int32_t end) {
    float *journeys;
    ESK_TRY(esk_measure_journeys(village, end, &journeys));
    const esk_xy from = village->knots.items[end].at, ahead = esk_road_direction(village, end);
    esk_lane_wish wish = {
        .knot = end, .goal = ESK_TO_ROAD_NEAR, .distance = 20, .rank = ESK_ROAD_LANE, .patience = PIONEER_PATIENCE};
    double least = CYCLE_REACH;
    for (size_t n = 0; n < village->knots.count; n++) {
        const esk_road_knot *knot = &village->knots.items[n];
        const double distance = esk_xy_distance(from, knot->at);
        const double cosine = esk_xy_dot(ahead, esk_xy_towards(from, knot->at));
        if (cosine > CYCLE_COSINE && distance * (1.5 - cosine / 2) < least && journeys[n] > CYCLE_DETOUR * distance &&
            fabs(knot->z - village->knots.items[end].z) < village->grade * distance)
            least = distance * (1.5 - cosine / 2), wish.place = knot->at;
    }
    int32_t ends[2];
    return least < CYCLE_REACH ? esk_grow_lane(village, &wish, ends) : ESK_OK;
}

static esk_status settle_as_pioneer(village_growth *growth, bool *is_built) {
    esk_village *village = growth->village;
    esk_lane_wish wish = {.knot = -1, .rank = ESK_ROAD_LANE, .patience = PIONEER_PATIENCE};
    double best = 0;
    for (int drawn = 0, compared = 0; drawn < PLACES_DRAWN && compared < PLACES_COMPARED; drawn++) {
        const esk_xy at = draw_place(growth);
        const double interest = judge_place(growth, at, true);
        compared += interest > 0;
        if (interest > best)
            best = interest, wish.start = at;
    }
    int32_t ends[2] = {-1, -1};
    *is_built = false;
    if (best > 0)
        ESK_TRY(esk_grow_lane(village, &wish, ends));
    if (ends[0] < 0)
        return ESK_OK;
    ESK_TRY(close_cycle(village, ends[0]));
    const esk_frontage house = draw_house(village, wish.start);
    const esk_xy side = esk_xy_left(esk_road_direction(village, ends[0]));
    for (int hand = -1; hand <= 1 && !*is_built; hand += 2) {
        const village_prospect prospect = {best, ends[0],
                                           esk_front_on_road(village, ends[0], esk_xy_scaled(side, hand), &house)};
        if (judge_place(growth, prospect.bounds.centre, false) > 0)
            ESK_TRY(settle_at(growth, &prospect, &house, is_built));
    }
    return ESK_OK;
}

esk_status esk_grow_village(esk_village *village) {
    village_growth growth = {.village = village, .reach = village->core, .is_walled_in = true};
    while (growth.houses < village->houses_wanted && growth.disappointments < MOST_DISAPPOINTMENTS) {
        // Pioneers come early, while there is still room between the houses for their lanes.
        const double progress = (double)growth.houses / village->houses_wanted;
        const double pioneers = village->customs->pioneers * (progress < 0.15 ? 5 : 0.25);
        bool is_built;
        if (growth.disappointments % 4 == 3 || esk_roll_chance(&village->dice, pioneers))
            ESK_TRY(settle_as_pioneer(&growth, &is_built));
        else
            ESK_TRY(settle_by_road(&growth, &is_built));
        growth.disappointments = is_built ? 0 : growth.disappointments + 1;
        if (growth.disappointments > 2)
            growth.reach = ESK_MIN(1.04 * growth.reach, 2 * village->site->radius);
        if (village->enclosure.count > 0 && growth.is_walled_in) {
            growth.is_walled_in = progress < WALLED_SHARE && growth.disappointments < MOST_DISAPPOINTMENTS / 2;
            growth.reach = (growth.is_walled_in ? 1.2 : 1.7) * village->core;
        }
    }
    return ESK_OK;
}
