// A fishing village's waterfront: piers that run out from the street, and huts between the street and the water.
#include "places/village_parts.h"

/// In metres.
#define PIER_WIDTH 2.8
#define PIER_SPACING 26
#define PIER_DECK 1.2        ///< Above the water.
#define LONGEST_PIER_WALK 16 ///< From the edge of the road to the pier.
#define PIER_SEA_ROOM 10     ///< The water that is left beyond its end.
#define PIER_SOUNDINGS 80    ///< One a metre, from the road outwards.

/// Straight out from the shore, as seen from several places, so that a small bay does not turn it.
static esk_xy way_to_sea(const esk_village *village, esk_xy from) {
    esk_xy sum = {0, 0};
    for (int angle = 0; angle < 360; angle += 15) {
        const esk_xy way = esk_xy_at_angle(angle);
        for (int reach = 30; reach <= 50; reach += 10)
            if (village->shore.distance[esk_village_node(village, esk_xy_moved(from, way, reach))] == 0)
                sum = esk_xy_moved(sum, way, 1);
    }
    return esk_xy_unit(sum);
}

static esk_status try_pier(esk_village *village, const esk_road_knot *road, double length, bool *is_built) {
    const esk_xy way = way_to_sea(village, road->at), edge = esk_xy_moved(road->at, way, road->half_width + 1.2);
    esk_xy places[PIER_SOUNDINGS], corners[4];
    float ground[PIER_SOUNDINGS], water[PIER_SOUNDINGS];
    for (int n = 0; n < PIER_SOUNDINGS; n++)
        places[n] = esk_xy_moved(edge, way, n);
    ESK_TRY(village->site->survey(village->site, places, PIER_SOUNDINGS, ground, water, village->error));
    int shore = 0;
    while (shore < PIER_SOUNDINGS - 1 && water[shore] <= ground[shore])
        shore++;
    int root = shore, end = shore;
    while (end < PIER_SOUNDINGS && water[end] > ground[end])
        end++;
    const double deck = water[shore] + PIER_DECK;
    while (root > 0 && ground[root] < deck - 0.2)
        root--;
    end = ESK_MIN(end - PIER_SEA_ROOM, shore + (int)length);
    const esk_rectangle bounds = {esk_xy_moved(edge, way, (root + end) / 2.0), {way.y, -way.x}, PIER_WIDTH, end - root};
    const esk_polygon outline = esk_rectangle_polygon(bounds, corners);
    esk_xy path[2] = {places[root], road->at};
    *is_built = shore > 0 && root < LONGEST_PIER_WALK && end - shore > PIER_SEA_ROOM &&
                esk_has_room(village, outline, 0.3, ESK_THING_ROAD | ESK_THING_FORECOURT) &&
                esk_has_room(village, outline, 3, ESK_THING_BUILDING) &&
                esk_has_room(village, (esk_polygon){path, 2}, 1, ESK_THING_BUILDING);
    if (!*is_built)
        return ESK_OK;
    const esk_village_building pier = {outline, bounds, ESK_BUILDING_PIER, ESK_ROOF_FLAT, .height = 1, .deck = deck};
    ESK_TRY(esk_add_village_building(village, pier, outline));
    return esk_add_thing(village,
                         (esk_thing){.shape = {path, 2}, .margin = PIER_WIDTH / 2, .sort = ESK_THING_FORECOURT});
}

static bool is_pier_near(const esk_village *village, esk_xy at, double reach) {
    for (size_t n = 0; n < village->buildings.count; n++) {
        const esk_village_building *building = &village->buildings.items[n];
        if (building->kind == ESK_BUILDING_PIER && esk_polygon_gap_to_segment(building->footprint, at, at) < reach)
            return true;
    }
    return false;
}

static bool is_on_waterfront(const esk_village *village, const esk_road_knot *knot) {
    return !knot->is_aloft && esk_village_distance(village, &village->shore, knot->at) < 32;
}

/// The first and longest is by the heart, and the rest follow outwards.
static esk_status build_piers(esk_village *village) {
    int piers = 0;
    const int wanted = 2 + village->houses_wanted / 18;
    for (int ring = 0; ring * ESK_KNOT_SPACING < village->core && piers < wanted; ring++)
        for (size_t n = 0; n < village->knots.count && piers < wanted; n++) {
            const esk_road_knot *knot = &village->knots.items[n];
            const double distance = esk_xy_distance(knot->at, village->heart);
            if ((int)(distance / (2 * ESK_KNOT_SPACING)) != ring || !is_on_waterfront(village, knot) ||
                is_pier_near(village, knot->at, PIER_SPACING * esk_roll(&village->dice, 1, 2)))
                continue;
            bool is_built;
            ESK_TRY(try_pier(village, knot, piers == 0 ? 40 : esk_roll(&village->dice, 15, 28), &is_built));
            piers += is_built;
        }
    return ESK_OK;
}

esk_status esk_build_harbour(esk_village *village) {
    ESK_TRY(build_piers(village));
    for (int32_t n = 0; (size_t)n < village->knots.count; n++) {
        const esk_road_knot *knot = &village->knots.items[n];
        if (!is_on_waterfront(village, knot) || !is_pier_near(village, knot->at, 1.3 * PIER_SPACING))
            continue;
        // Gable to the sea, as boathouses are.
        esk_frontage hut = {.kind = ESK_BUILDING_HUT, .spacing = 1.2};
        hut.length = esk_roll(&village->dice, 3.6, 4.8);
        hut.depth = hut.length + esk_roll(&village->dice, 1, 2.5);
        hut.setback = esk_clamp(esk_village_distance(village, &village->shore, knot->at) - hut.depth - 8, 0.8, 6);
        bool is_built;
        if (esk_roll_chance(&village->dice, 0.6))
            ESK_TRY(esk_try_building(village, n, esk_front_on_road(village, n, way_to_sea(village, knot->at), &hut),
                                     &hut, &is_built));
    }
    return ESK_OK;
}
