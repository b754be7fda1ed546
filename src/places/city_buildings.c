// A building for each of a city's lots: its footprint, kind, height and roof, by district and population.
#include "places/city_plan.h"

#include <string.h>

/// Metres between the walls of houses in a row, so that no two footprints touch.
#define PARTY_GAP 0.04

/// A footprint's shortest wall, and the least that it is across, in metres.
#define SHORTEST_WALL 1.5
#define NARROWEST_BUILDING 4

/// The most, in metres, that the ground under a building may be above or below its floor.
#define DEEPEST_FOOTING 5

/// A floor is this far above the pavement, and its walls go this much further down than they need.
#define DOORSTEP 0.15
#define SPARE_FOOTING 1.0

/// Deeper than any lot.
#define WHOLE_DEPTH 1000

typedef struct city_building {
    const esk_city_lot *lot;
    esk_xy corners[2 * ESK_MOST_LOT_CORNERS];
    size_t count;
    esk_building_kind kind;
    esk_roof roof;
    int storeys;
    double storey_height;
    bool is_detached;
} city_building;

static esk_polygon footprint_of(city_building *building) {
    return (esk_polygon){building->corners, building->count};
}

/// Drops the corners of a convex footprint that make short walls or hardly turn, which can only shrink it.
static void tidy_footprint(city_building *building) {
    for (size_t n = 0; n < building->count && building->count > 3;) {
        const esk_polygon outline = footprint_of(building);
        const esk_xy before = esk_corner_before(outline, n), here = outline.corners[n],
                     after = esk_corner_after(outline, n);
        const bool is_short = esk_xy_distance(here, after) < SHORTEST_WALL;
        if (!is_short && esk_distance_to_segment(here, before, after) > 0.3) {
            n++;
            continue;
        }
        const size_t next = (n + 1) % building->count;
        const bool is_next_slighter =
            esk_doubled_area(here, after, esk_corner_after(outline, next)) < esk_doubled_area(before, here, after);
        const size_t dropped = is_short && is_next_slighter ? next : n;
        memmove(building->corners + dropped, building->corners + dropped + 1,
                (--building->count - dropped) * sizeof(esk_xy));
        n = 0;
    }
}

/// The whole width of the lot, from `setback` behind its front to `depth` behind that, less `margin` all round.
static void fill_lot(city_building *building, double setback, double depth, double margin) {
    esk_city_lot lot = *building->lot;
    esk_xy room[2][ESK_MOST_LOT_CORNERS + 4];
    const esk_xy inwards = esk_xy_left(lot.along);
    esk_polygon part =
        esk_clip_polygon((esk_polygon){lot.corners, lot.count}, esk_xy_moved(lot.front, inwards, setback + depth),
                         esk_xy_scaled(lot.along, -1), room[0]);
    if (setback > 0)
        part = esk_clip_polygon(part, esk_xy_moved(lot.front, inwards, setback), lot.along, room[1]);
    esk_xy inset[2 * ESK_COUNT(room[0])];
    building->count = esk_offset_polygon(part, -margin, inset).count;
    memcpy(building->corners, inset, building->count * sizeof *inset);
    tidy_footprint(building);
}

/// A rectangle that stands clear of the lot's edges, as near to the size and the setback that it wants as will fit.
static esk_rectangle fit_in_lot(city_building *building, double setback, double frontage, double depth) {
    esk_city_lot lot = *building->lot;
    const esk_polygon outline = {lot.corners, lot.count};
    const esk_xy inwards = esk_xy_left(lot.along);
    const double aside = esk_xy_dot(esk_xy_from_to(lot.front, esk_polygon_centre(outline)), lot.along);
    building->is_detached = true;
    for (int tries = 0; tries < 10; tries++) {
        const int shrinkings = tries / 2;
        const double scale = 1 - 0.1 * shrinkings;
        const esk_xy front = esk_xy_moved(lot.front, lot.along, tries % 2 ? aside : 0);
        const esk_rectangle house = {esk_xy_moved(front, inwards, scale * scale * setback + 1 + scale * depth / 2),
                                     lot.along, scale * frontage, scale * depth};
        esk_rectangle_polygon((esk_rectangle){house.centre, house.along, house.length + 1.8, house.width + 1.8},
                              building->corners);
        bool fits = true;
        for (int n = 0; n < 4; n++)
            fits &= esk_polygon_contains(outline, building->corners[n]);
        if (fits) {
            building->count = esk_rectangle_polygon(house, building->corners).count;
            return house;
        }
    }
    return (esk_rectangle){0};
}

/// Takes a bite out of one of a rectangle's corners, which leaves an L.
static void notch_rectangle(city_building *building, size_t corner, double share) {
    const esk_polygon outline = footprint_of(building);
    const esk_xy here = outline.corners[corner],
                 before = esk_point_between(here, esk_corner_before(outline, corner), share);
    const esk_xy after = esk_point_between(here, esk_corner_after(outline, corner), share);
    memmove(building->corners + corner + 2, building->corners + corner, (4 - corner) * sizeof here);
    building->corners[corner] = before, building->corners[corner + 2] = after;
    building->corners[corner + 1] = esk_xy_moved(before, esk_xy_from_to(here, after), 1);
    building->count = 6;
}

static void design_detached_house(city_building *building, uint64_t *stream) {
    const bool is_cottage = building->lot->district == ESK_DISTRICT_COTTAGES;
    const double setback = esk_city_roll(stream, 0, 2.5) + (is_cottage ? 0.5 : 4),
                 frontage = esk_city_roll(stream, 9, is_cottage ? 12 : 14);
    const double depth = esk_city_roll(stream, 8, 12) - (is_cottage ? 2 : 0), plan = esk_city_roll(stream, 0, 12);
    if (fit_in_lot(building, setback, frontage, depth).width > 9.5 && plan < 8)
        notch_rectangle(building, (size_t)plan % 4, 0.38);
    building->storeys = esk_city_roll(stream, 0, 1) < (is_cottage ? 0.6 : 0.3) ? 1 : 2;
    building->roof = esk_city_roll(stream, 0, 1) < (is_cottage ? 0.2 : 0.45) ? ESK_ROOF_HIPPED : ESK_ROOF_GABLED;
}

static void design_town_house(city_building *building, double people, uint64_t *stream) {
    const esk_city_lot *lot = building->lot;
    fill_lot(building, 0, esk_city_roll(stream, 10, 16) + (lot->is_on_corner ? 7 : 0), PARTY_GAP / 2);
    building->storeys = (int)esk_clamp(0.6 + 4.6 * people + esk_city_roll(stream, 0, 1.5), 2, 5);
    if (esk_city_roll(stream, 0, 1) < people * (lot->is_on_highway ? 1.4 : 0.3))
        building->kind = ESK_BUILDING_SHOP;
    building->roof = lot->is_on_corner ? ESK_ROOF_HIPPED : ESK_ROOF_GABLED;
    building->storey_height = esk_city_roll(stream, 2.8, 3.2);
}

static void design_tenement(city_building *building, double people, uint64_t *stream) {
    const esk_city_lot *lot = building->lot;
    fill_lot(building, 0, lot->is_on_corner ? WHOLE_DEPTH : esk_city_roll(stream, 13, 18), PARTY_GAP / 2);
    const double luck = esk_city_roll(stream, 0, 1);
    building->storeys = (int)(14 * people - 3.2 + 2 * luck + (luck > 0.96 ? 12 * people : 0)) + lot->is_on_highway;
    building->kind =
        esk_city_roll(stream, 0, 1) < (lot->is_on_highway ? 0.7 : 0.12) ? ESK_BUILDING_SHOP : ESK_BUILDING_APARTMENTS;
    building->roof = building->storeys <= 5 && esk_city_roll(stream, 0, 1) < 0.6 ? ESK_ROOF_GABLED : ESK_ROOF_FLAT;
    building->roof = building->roof == ESK_ROOF_GABLED && lot->is_on_corner ? ESK_ROOF_HIPPED : building->roof;
    building->storey_height = 3.1;
}

/// Few are tall, and those stand where the population peaks.
static void design_office(city_building *building, double people, uint64_t *stream) {
    const double luck = esk_city_roll(stream, 0, 1), peak = esk_clamp((people - 0.7) / 0.3, 0, 1);
    building->storeys = (int)(6 + 7 * luck + 46 * peak * luck * luck * luck + 7 * peak);
    const double frontage = esk_city_roll(stream, 26, 36), depth = esk_city_roll(stream, 24, 32);
    if (building->storeys > 16)
        fit_in_lot(building, 1, frontage, depth);
    if (building->count == 0)
        fill_lot(building, 0, WHOLE_DEPTH, 0.8);
    building->is_detached = false;
    if (building->count > 0) { // A sliver makes no tower.
        const int slenderest = (int)(2.1 * esk_oriented_bounds(footprint_of(building)).width);
        building->storeys =
            building->storeys > slenderest ? slenderest / (slenderest < 30 ? 3 : 1) + 1 : building->storeys;
    }
    building->kind = esk_city_roll(stream, 0, 1) < 0.45 + 0.5 * peak ? ESK_BUILDING_OFFICE : ESK_BUILDING_APARTMENTS;
    building->roof = ESK_ROOF_FLAT;
    building->storey_height = building->kind == ESK_BUILDING_OFFICE ? 3.7 : 3.1;
}

static void design_works(city_building *building, uint64_t *stream) {
    const double frontage = esk_city_roll(stream, 28, 48), depth = esk_city_roll(stream, 20, 40);
    fit_in_lot(building, 3, frontage, depth);
    building->kind = ESK_BUILDING_WORKS, building->storeys = 1;
    building->storey_height = esk_city_roll(stream, 6, 10);
    building->roof = esk_city_roll(stream, 0, 1) < 0.5 ? ESK_ROOF_FLAT : ESK_ROOF_GABLED;
}

/// A lot that will hold none leaves the footprint with no corners.
static city_building design_building(const esk_city *city, const esk_city_lot *lot, uint64_t stream) {
    city_building building = {.lot = lot, .kind = ESK_BUILDING_HOUSE, .roof = ESK_ROOF_GABLED, .storey_height = 2.9};
    const double people = esk_city_population(city, lot->front);
    if (lot->is_church) {
        fill_lot(&building, 0, WHOLE_DEPTH, PARTY_GAP);
        building.kind = ESK_BUILDING_CHURCH, building.storeys = 1;
        building.storey_height = 0.8 * esk_xy_distance(lot->corners[3], lot->corners[0]);
        return building;
    }
    switch (lot->district) {
    case ESK_DISTRICT_OLD_TOWN: design_town_house(&building, people, &stream); break;
    case ESK_DISTRICT_TENEMENTS: design_tenement(&building, ESK_MAX(people, 0.45), &stream); break;
    case ESK_DISTRICT_DOWNTOWN: design_office(&building, people, &stream); break;
    case ESK_DISTRICT_WORKS: design_works(&building, &stream); break;
    case ESK_DISTRICT_TERRACES:
        fill_lot(&building, 2.5, 11, PARTY_GAP / 2);
        building.storeys = people > 0.41 ? 3 : 2;
        building.kind = lot->is_on_highway && lot->is_on_corner ? ESK_BUILDING_SHOP : ESK_BUILDING_HOUSE;
        break;
    default: design_detached_house(&building, &stream);
    }
    const esk_polygon footprint = footprint_of(&building);
    if (esk_polygon_area(footprint) < 2 * NARROWEST_BUILDING * NARROWEST_BUILDING ||
        esk_oriented_bounds(footprint).width < NARROWEST_BUILDING)
        building.count = 0;
    return building;
}

/// The places at which a footprint's ground is read: its middle, its corners and the middles of its walls.
static size_t list_footings(city_building *building, esk_xy *places) {
    const esk_polygon footprint = footprint_of(building);
    if (footprint.count == 0)
        return 0;
    places[0] = esk_polygon_centre(footprint);
    for (size_t n = 0; n < footprint.count; n++) {
        places[2 * n + 1] = footprint.corners[n];
        places[2 * n + 2] = esk_point_between(footprint.corners[n], esk_corner_after(footprint, n), 0.5);
    }
    return 2 * footprint.count + 1;
}

/// The lowest that the road and the neighbours' floors may bring the ground beside a building.
static double lowest_works_beside(esk_city *city, const city_building *building) {
    double lowest = building->lot->road_level;
    esk_bucket_finds near = esk_search_buckets(&city->lots_near, building->corners, building->count, 0);
    esk_xy corners[ESK_COUNT(building->corners)];
    const esk_polygon footprint = {memcpy(corners, building->corners, sizeof corners), building->count};
    for (size_t n = 0; n < near.count; n++) {
        esk_city_lot *other = &city->lots.items[near.items[n]];
        if (other->road_level < lowest - SPARE_FOOTING / 4 &&
            esk_gap_between_polygons(footprint, (esk_polygon){other->corners, other->count}) < 1)
            lowest = other->road_level;
    }
    near = esk_search_buckets(&city->edges_near, corners, footprint.count, city->widest / 2 + DEEPEST_FOOTING);
    for (size_t n = 0; n < near.count; n++) {
        const esk_city_node *a = esk_city_start(city, 2 * near.items[n]),
                            *b = esk_city_start(city, 2 * near.items[n] + 1);
        const double level = ESK_MIN(a->z, b->z);
        if (level >= lowest - SPARE_FOOTING / 4)
            continue;
        const double gap =
            esk_polygon_gap_to_segment(footprint, a->at, b->at) - city->edges.items[near.items[n]].way.width / 2;
        lowest = ESK_MIN(lowest, level + gap / 2);
    }
    return lowest;
}

/// Hands over a building, unless its ground is wet or too steep.
static esk_status found_building(esk_city *city, const city_building *building, const float *ground,
                                 const float *water) {
    const esk_city_lot *lot = building->lot;
    const double level = DOORSTEP + (building->is_detached ? (lot->road_level + ground[0]) / 2 : lot->road_level);
    double lowest = esk_clamp(lowest_works_beside(city, building), -INFINITY, level);
    for (size_t n = 0; n <= 2 * building->count; n++) {
        if (water[n] > ground[n] || water[n] > level || fabs(ground[n] - level) > DEEPEST_FOOTING)
            return ESK_OK;
        lowest = ESK_MIN(lowest, ground[n]);
    }
    const bool is_old = lot->district == ESK_DISTRICT_OLD_TOWN || lot->district == ESK_DISTRICT_COTTAGES;
    const double attributes[ESK_HOUSE_ATTRIBUTES] = {
        [ESK_HOUSE_KIND] = building->kind,
        [ESK_HOUSE_STYLE] = is_old ? ESK_STYLE_OLD_TOWN : ESK_STYLE_MODERN,
        [ESK_HOUSE_STOREYS] = building->storeys,
        [ESK_HOUSE_HEIGHT] = floor(10 * building->storeys * building->storey_height + 0.5) / 10,
        [ESK_HOUSE_BASE] = ceil(10 * (level - lowest + SPARE_FOOTING)) / 10,
        [ESK_HOUSE_ROOF] = building->roof,
        [ESK_HOUSE_FACING] = fmod(floor(10 * esk_xy_angle(lot->along) + 2700.5), 3600) / 10};
    return esk_lay_building(city->layout, building->corners, building->count, level, attributes);
}

/// So many at a time share one reading of the ground.
enum { BUILDING_BATCH = 512, MOST_FOOTINGS = 4 * ESK_MOST_LOT_CORNERS + 1 };

esk_status esk_raise_city_buildings(esk_city *city) {
    city_building *buildings;
    esk_xy *places;
    float *ground, *water;
    const size_t room = ESK_MIN(BUILDING_BATCH, city->lots.count);
    ESK_TAKE_RAW(buildings, room, city->arena, city->error);
    ESK_TAKE_RAW(places, room * MOST_FOOTINGS, city->arena, city->error);
    ESK_TAKE_RAW(ground, room * MOST_FOOTINGS, city->arena, city->error);
    ESK_TAKE_RAW(water, room * MOST_FOOTINGS, city->arena, city->error);
    for (size_t first = 0; first < city->lots.count; first += room) {
        const size_t count = ESK_MIN(room, city->lots.count - first);
        size_t place = 0;
        for (size_t n = 0; n < count; n++) {
            buildings[n] = design_building(city, &city->lots.items[first + n], esk_draw(city->site->key, first + n));
            place += list_footings(&buildings[n], places + place);
        }
        ESK_TRY(city->site->survey(city->site, places, place, ground, water, city->error));
        place = 0;
        for (const city_building *building = buildings; building < buildings + count; building++) {
            const esk_city_lot *lot = building->lot;
            const bool is_paved = lot->district == ESK_DISTRICT_DOWNTOWN || lot->district == ESK_DISTRICT_WORKS;
            if (!lot->is_church)
                ESK_TRY(esk_lay_plot(city->layout, ESK_LAYOUT_PLOTS, city->site, lot->corners, lot->count,
                                     is_paved ? ESK_PLOT_SQUARE : ESK_PLOT_YARD));
            if (building->count == 0)
                continue;
            ESK_TRY(found_building(city, building, ground + place, water + place));
            place += 2 * building->count + 1;
        }
    }
    return ESK_OK;
}
