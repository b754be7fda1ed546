// A village's buildings: where one may stand beside a road, and how it meets the slope. The ground is not levelled for
// it. Its floor is that of its door, its walls go down to the lowest ground, and it gains storeys to clear the highest.
#include "places/village_parts.h"

#include "places/road_shape.h"

#include <stdlib.h>

/// In metres.
#define STOREY_HEIGHT 2.7
#define DOORSTEP 0.15
#define FOUNDATION 0.5 ///< Below the lowest ground that was found.
#define BUILDING_VERGE 0.5
#define BUILDING_FREEBOARD 0.3
#define SURVEY_SPACING 1.2

#define MOST_SURVEY_PLACES 1024

/// Places on and within a footprint, and what is there.
typedef struct footprint_survey {
    esk_xy places[MOST_SURVEY_PLACES];
    float ground[MOST_SURVEY_PLACES], water[MOST_SURVEY_PLACES];
    size_t count, outline_count; ///< Those on the outline come first.
} footprint_survey;

static esk_status survey_footprint(esk_village *village, esk_polygon footprint, footprint_survey *survey) {
    survey->count = 0;
    for (size_t n = 0; n < footprint.count; n++) {
        const esk_xy from = footprint.corners[n], to = esk_corner_after(footprint, n);
        const int pieces = (int)(esk_xy_distance(from, to) / SURVEY_SPACING) + 1;
        for (int k = 0; k < pieces && survey->count < MOST_SURVEY_PLACES / 3; k++)
            survey->places[survey->count++] = esk_point_between(from, to, (double)k / pieces);
    }
    const esk_xy centre = esk_polygon_centre(footprint);
    survey->outline_count = survey->count;
    for (size_t n = 0; n < survey->outline_count; n++)
        survey->places[survey->count++] = esk_point_between(survey->places[n], centre, n % 2 ? 0.35 : 0.75);
    return village->site->survey(village->site, survey->places, survey->count, survey->ground, survey->water,
                                 village->error);
}

esk_status esk_is_dry_under(esk_village *village, esk_polygon footprint, bool *is_dry) {
    footprint_survey survey;
    ESK_TRY(survey_footprint(village, footprint, &survey));
    *is_dry = true;
    for (size_t n = 0; n < survey.count; n++)
        *is_dry &= survey.ground[n] > survey.water[n] + BUILDING_FREEBOARD &&
                   esk_village_distance(village, &village->shore, survey.places[n]) > ESK_VILLAGE_CELL;
    return ESK_OK;
}

static void mark_room(esk_village *village, esk_polygon outline) {
    for (esk_node_box box = esk_nodes_around(village, outline, 2 * ESK_KNOT_SPACING); box.node <= box.last;
         esk_next_node(village, &box)) {
        const esk_xy at = esk_village_place(village, box.node);
        float *room = &village->room[box.node];
        *room = esk_polygon_contains(outline, at) ? 0 : *room;
        for (size_t n = 0; n < outline.count; n++) {
            const float gap = (float)esk_distance_to_segment(at, outline.corners[n], esk_corner_after(outline, n));
            *room = ESK_MIN(*room, gap);
        }
    }
}

esk_status esk_add_village_building(esk_village *village, esk_village_building building, esk_polygon outline) {
    esk_polygon *footprint = &building.footprint;
    footprint->corners =
        esk_arena_copy(village->arena, footprint->corners, footprint->count * sizeof(esk_xy), village->error);
    if (!footprint->corners)
        return ESK_ERROR_MEMORY;
    const int32_t number = (int32_t)village->buildings.count;
    ESK_PUSH(village->buildings, village->arena, village->error, building);
    mark_room(village, outline);
    return esk_add_thing(village, (esk_thing){.shape = outline, .sort = ESK_THING_BUILDING, .number = number});
}

esk_rectangle esk_front_on_road(const esk_village *village, int32_t knot, esk_xy towards,
                                const esk_frontage *frontage) {
    const esk_road_knot *road = &village->knots.items[knot];
    esk_xy along = esk_road_direction(village, knot);
    along = esk_xy_scaled(along, esk_xy_cross(along, towards) < 0 ? -1 : 1);
    const double back = road->half_width + frontage->setback + frontage->depth / 2;
    return (esk_rectangle){esk_xy_moved(road->at, esk_xy_left(along), back), along, frontage->length, frontage->depth};
}

static esk_xy door_of(const esk_rectangle *bounds) {
    return esk_xy_moved(bounds->centre, esk_xy_left(bounds->along), -bounds->width / 2);
}

static bool suits_slope(const esk_village *village, const esk_road_knot *road, esk_polygon outline, esk_xy door) {
    esk_interval ground = {INFINITY, -INFINITY};
    for (size_t n = 0; n < outline.count; n++) {
        const double z = esk_village_ground(village, outline.corners[n]);
        ground = (esk_interval){ESK_MIN(ground.low, z), ESK_MAX(ground.high, z)};
    }
    const double climb = fabs(esk_village_ground(village, door) - road->z);
    return ground.high - ground.low < 12 * village->customs->steepest &&
           climb < 1.2 + 0.4 * esk_xy_distance(door, road->at);
}

/// Cuts a corner out of the back of a rectangle, which leaves a main range and a wing.
static esk_polygon add_wing(esk_village *village, esk_rectangle bounds, double range, esk_xy corners[6]) {
    const double hand = esk_roll_chance(&village->dice, 0.5) ? 1 : -1, half = bounds.length / 2;
    const double wing = half - 0.8 * range;
    const double plan[6][2] = {{-half, 0},           {half, 0},     {half, bounds.width},
                               {wing, bounds.width}, {wing, range}, {-half, range}};
    for (int n = 0; n < 6; n++) {
        const double *corner = plan[hand > 0 ? n : 5 - n];
        corners[n] = esk_xy_moved(esk_xy_moved(door_of(&bounds), bounds.along, hand * corner[0]),
                                  esk_xy_left(bounds.along), corner[1]);
    }
    return (esk_polygon){corners, 6};
}

static void choose_form(esk_village *village, esk_village_building *building) {
    const double out = esk_xy_distance(building->bounds.centre, village->heart) / village->core;
    building->roof = ESK_ROOF_GABLED;
    building->storeys = 1;
    switch (building->kind) {
    case ESK_BUILDING_CHURCH: building->height = 0.75 * ESK_MIN(building->bounds.length, building->bounds.width); break;
    case ESK_BUILDING_KEEP: building->storeys = 5, building->height = 21, building->roof = ESK_ROOF_BATTLEMENTS; break;
    case ESK_BUILDING_BARN: building->height = esk_roll(&village->dice, 3.2, 4.4); break;
    case ESK_BUILDING_HUT: building->height = esk_roll(&village->dice, 2.2, 2.6); break;
    default:
        building->storeys += esk_roll_chance(&village->dice, village->customs->upper_storeys * (1.5 - out));
        building->storeys += esk_roll_chance(&village->dice, village->customs->upper_storeys - 0.7);
        building->height = building->storeys * STOREY_HEIGHT + esk_roll(&village->dice, 0, 0.5);
        if (village->kind == ESK_STYLE_FARMING && esk_roll_chance(&village->dice, 0.25))
            building->roof = ESK_ROOF_HIPPED;
    }
}

static bool is_site_free(esk_village *village, esk_polygon outline, double spacing) {
    return esk_has_room(village, outline, spacing, ESK_THING_BUILDING) &&
           esk_has_room(village, outline, BUILDING_VERGE, ESK_THING_ROAD | ESK_THING_FORECOURT | ESK_THING_PLOT);
}

esk_status esk_try_building(esk_village *village, int32_t knot, esk_rectangle bounds, const esk_frontage *frontage,
                            bool *is_built) {
    const esk_road_knot *road = &village->knots.items[knot];
    esk_xy corners[4], winged[6], longer[4], path[2] = {door_of(&bounds), road->at};
    esk_polygon outline = esk_rectangle_polygon(bounds, corners);
    *is_built = false;
    if (road->is_aloft || road->degree == 0 || !is_site_free(village, outline, frontage->spacing) ||
        !suits_slope(village, road, outline, path[0]) ||
        !esk_has_room(village, (esk_polygon){path, 2}, BUILDING_VERGE, ESK_THING_BUILDING))
        return ESK_OK;
    esk_village_building building = {.footprint = outline, .bounds = bounds, .kind = frontage->kind};
    if (building.kind == ESK_BUILDING_HOUSE && bounds.length > 1.5 * bounds.width &&
        esk_roll_chance(&village->dice, village->customs->wings)) {
        const double range = bounds.width, wing = esk_roll(&village->dice, 3.5, 6);
        bounds.centre = esk_xy_moved(bounds.centre, esk_xy_left(bounds.along), wing / 2), bounds.width += wing;
        const esk_polygon whole = esk_rectangle_polygon(bounds, longer);
        if (is_site_free(village, whole, frontage->spacing) && suits_slope(village, road, whole, path[0]))
            outline = whole, building.bounds = bounds, building.footprint = add_wing(village, bounds, range, winged);
    }
    ESK_TRY(esk_is_dry_under(village, outline, is_built));
    if (!*is_built)
        return ESK_OK;
    choose_form(village, &building);
    ESK_TRY(esk_add_village_building(village, building, outline));
    return esk_add_thing(village, (esk_thing){.shape = {path, 2}, .sort = ESK_THING_FORECOURT});
}

typedef struct ranked_knot {
    double distance;
    int32_t knot;
} ranked_knot;

static int compare_ranked_knots(const void *first, const void *second) {
    const ranked_knot *a = first, *b = second;
    return a->distance != b->distance ? (a->distance > b->distance) - (a->distance < b->distance) : a->knot - b->knot;
}

esk_status esk_build_near(esk_village *village, esk_xy place, double reach, const esk_frontage *frontage,
                          bool *is_built) {
    ranked_knot *ranked;
    size_t count = 0;
    ESK_TAKE_RAW(ranked, village->knots.count, village->arena, village->error);
    for (int32_t knot = 0; (size_t)knot < village->knots.count; knot++) {
        ranked[count] = (ranked_knot){esk_xy_distance(village->knots.items[knot].at, place), knot};
        count += ranked[count].distance < reach;
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked_knots);
    *is_built = false;
    for (size_t n = 0; n < 2 * count && !*is_built; n++) {
        // The higher side of the road first.
        const int32_t knot = ranked[n / 2].knot;
        const esk_xy uphill = esk_broad_gradient(village->site, village->knots.items[knot].at, 12);
        const esk_xy side = esk_xy_scaled(esk_xy_unit(uphill), n % 2 ? -1 : 1);
        ESK_TRY(esk_try_building(village, knot, esk_front_on_road(village, knot, side, frontage), frontage, is_built));
    }
    return ESK_OK;
}

/// The ground once the roads in `things.found` have been cut and filled. `*lowest` is the least that it may be, since
/// the levels of roads that are about equally near are blended.
static double worked_ground(const esk_village *village, esk_xy at, double ground, double *lowest) {
    double nearest = ESK_VILLAGE_WORKS_REACH, level = ground, least = ground;
    for (size_t n = 0; n < village->things.found.count; n++) {
        const esk_thing *road = &village->things.all.items[village->things.found.items[n]];
        const esk_road_link *link = &village->links.items[road->number];
        const esk_road_knot *a = &village->knots.items[link->ends[0]], *b = &village->knots.items[link->ends[1]];
        const double share = esk_nearest_share(at, a->at, b->at), z = a->z + share * (b->z - a->z);
        const double distance = esk_xy_distance(at, esk_point_between(a->at, b->at, share)) - road->margin;
        if (link->is_given || link->attributes[ESK_WAY_BRIDGE] != 0 || distance > 1.5 * ESK_VILLAGE_WORKS_REACH)
            continue;
        least = ESK_MIN(least, z);
        if (distance < nearest)
            nearest = distance, level = z;
    }
    const double room = ESK_MAX(nearest - ESK_BANK_VERGE, 0) * ESK_BANK_SLOPE;
    *lowest = ESK_MIN(ground, least + room);
    return esk_clamp(ground, level - room, level + room);
}

static double in_centimetres(double length) {
    return ceil(length * 100) / 100;
}

static esk_status lay_village_building(esk_village *village, esk_village_building building) {
    footprint_survey survey;
    ESK_TRY(survey_footprint(village, building.footprint, &survey));
    const esk_xy door = door_of(&building.bounds);
    esk_interval ground = {INFINITY, -INFINITY};
    double floor_level = 0, nearest = INFINITY;
    esk_find_things(village, building.footprint, 1.5 * ESK_VILLAGE_WORKS_REACH, ESK_THING_ROAD);
    for (size_t n = 0; n < survey.outline_count; n++) {
        double lowest;
        const double z = worked_ground(village, survey.places[n], survey.ground[n], &lowest);
        ground = (esk_interval){ESK_MIN(ground.low, lowest), ESK_MAX(ground.high, z)};
        if (esk_squared_distance(survey.places[n], door) < nearest)
            nearest = esk_squared_distance(survey.places[n], door), floor_level = z + DOORSTEP;
    }
    if (building.kind == ESK_BUILDING_PIER || building.kind == ESK_BUILDING_GATE)
        floor_level = building.deck;
    const double rise = ESK_MAX(ground.high - floor_level, 0);
    if (building.kind == ESK_BUILDING_HOUSE)
        while (building.height - rise < 0.7 * STOREY_HEIGHT && building.storeys < 4)
            building.storeys++, building.height += STOREY_HEIGHT;
    else if (building.kind != ESK_BUILDING_PIER)
        building.height = ESK_MAX(building.height, rise + 0.6 * building.height);
    const esk_xy uphill = esk_broad_gradient(village->site, building.bounds.centre, 5);
    const double attributes[ESK_HOUSE_ATTRIBUTES] = {
        [ESK_HOUSE_KIND] = building.kind,
        [ESK_HOUSE_STYLE] = village->kind,
        [ESK_HOUSE_STOREYS] = building.storeys,
        [ESK_HOUSE_HEIGHT] = in_centimetres(building.height),
        [ESK_HOUSE_BASE] = in_centimetres(ESK_MAX(floor_level - ground.low, 0) + FOUNDATION),
        [ESK_HOUSE_ROOF] = building.roof,
        [ESK_HOUSE_FACING] = in_centimetres(esk_xy_angle(esk_xy_from_to(building.bounds.centre, door))),
        [ESK_HOUSE_RISE] = in_centimetres(rise),
        [ESK_HOUSE_UPHILL] = in_centimetres(esk_xy_angle(uphill)),
    };
    return esk_lay_building(village->layout, building.footprint.corners, building.footprint.count, floor_level,
                            attributes);
}

esk_status esk_lay_village_buildings(esk_village *village) {
    for (size_t n = 0; n < village->buildings.count; n++)
        ESK_TRY(lay_village_building(village, village->buildings.items[n]));
    return ESK_OK;
}
