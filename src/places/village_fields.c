// Fields and pastures, on the land that the yards leave.
#include "places/village_parcels.h"

#include "base/workers.h"

/// In square metres, and metres.
#define LEAST_FIELD 330
#define NARROWEST_FIELD 11
#define NARROWEST_FIELD_STRIP 17

/// A field lies square to a road that is near, or else to its neighbour, or on a slope, to the contour.
static esk_xy lie_of_field(esk_village *village, esk_xy at) {
    const int32_t node = esk_village_node(village, at);
    const esk_xy gradient = esk_broad_gradient(village->site, at, 25);
    if (esk_xy_length(gradient) > 0.2)
        return esk_xy_unit(gradient);
    esk_xy lie = esk_road_direction(village, village->roads.source[node]);
    if (village->roads.distance[node] < 30)
        return lie;
    double least = INFINITY;
    esk_find_things(village, (esk_polygon){&at, 1}, 30, ESK_THING_PLOT);
    for (size_t n = 0; n < village->things.found.count; n++) {
        const esk_polygon shape = village->things.all.items[village->things.found.items[n]].shape;
        for (size_t side = 0; side < shape.count; side++) {
            const esk_xy a = shape.corners[side], b = esk_corner_after(shape, side);
            const double merit = esk_distance_to_segment(at, a, b) - esk_xy_distance(a, b) / 4;
            if (merit < least)
                least = merit, lie = esk_xy_towards(a, b);
        }
    }
    return lie;
}

/// Ploughland is shared out in strips.
static esk_status divide_field(esk_village *village, esk_parcel *field, esk_xy along) {
    const esk_rectangle bounds = esk_bounds_along(esk_parcel_polygon(field), along);
    const double slope = esk_xy_length(esk_broad_gradient(village->site, bounds.centre, 20));
    const bool is_damp = esk_village_distance(village, &village->shore, bounds.centre) < 35;
    if (slope > village->customs->tilled || is_damp || esk_roll_chance(&village->dice, 0.25))
        return esk_add_parcel(village, field, ESK_PLOT_PASTURE);
    const double width = NARROWEST_FIELD_STRIP * esk_roll(&village->dice, 1, 2.4);
    const int strips = (int)ESK_MAX(bounds.length / width, 1);
    for (int n = 1; n <= strips; n++) {
        const double edge = esk_xy_dot(bounds.centre, along) + bounds.length * ((double)n / strips - 0.5);
        esk_parcel strip = n < strips ? esk_cut_parcel(field, along, edge - ESK_YARD_HEDGE) : *field;
        *field = esk_cut_parcel(field, esk_xy_scaled(along, -1), -edge - ESK_YARD_HEDGE);
        esk_tidy_parcel(&strip, 0.05);
        if (strip.count > 0 && esk_polygon_area(esk_parcel_polygon(&strip)) > LEAST_FIELD / 4.0)
            ESK_TRY(esk_add_parcel(village, &strip, ESK_PLOT_FIELD));
    }
    return ESK_OK;
}

static esk_status lay_field(esk_conquest *conquest, int32_t node) {
    esk_village *village = conquest->village;
    const esk_xy at = esk_village_place(village, node);
    const double size = esk_clamp(0.28 * village->customs->farmed * village->site->radius, 40, 100);
    conquest->seeds.count = 0;
    ESK_PUSH(conquest->seeds, village->arena, village->error,
             (esk_parcel_seed){.range = {.centre = at, .along = lie_of_field(village, at)}, .at = at, .stretch = 1.5});
    esk_parcel_seed *seed = conquest->seeds.items;
    seed->range.length = size * esk_roll(&village->dice, 0.6, 1.1);
    seed->range.width = size * esk_roll(&village->dice, 0.9, 1.4);
    esk_claim_node(conquest, node, 0);
    esk_conquer_nodes(conquest);

    esk_xy corners[4];
    const esk_polygon core = esk_rectangle_polygon((esk_rectangle){at, seed->range.along, 4, 4}, corners);
    esk_parcel field = esk_parcel_won_by(seed);
    esk_withdraw_seed(conquest, seed);
    esk_cut_back_parcel(village, &field, core, -1, ESK_FIELD_HEDGE);
    esk_tidy_parcel(&field, 4);
    const double area = field.count > 0 ? esk_polygon_area(esk_parcel_polygon(&field)) : 0;
    if (area > LEAST_FIELD && area > NARROWEST_FIELD * esk_oriented_bounds(esk_parcel_polygon(&field)).length) {
        esk_bar_nodes(conquest, esk_parcel_polygon(&field));
        const double out = esk_xy_distance(at, village->heart) / (village->customs->farmed * village->site->radius);
        if (!esk_roll_chance(&village->dice, out - 0.7)) // Some of the furthest land is left wild.
            ESK_TRY(divide_field(village, &field, seed->range.along));
    }
    return ESK_OK;
}

/// Whether the nodes some way off on all sides are free.
static bool is_open_land(const esk_conquest *conquest, esk_xy at, double room) {
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            const esk_xy place = esk_xy_moved(at, (esk_xy){i, j}, i && j ? room / ESK_SQRT2 : room);
            if (conquest->owners[esk_village_node(conquest->village, place)] != ESK_NODE_FREE)
                return false;
        }
    return true;
}

/// Farmland reaches furthest along the roads, and elsewhere in three lobes, which lie at the angle of `lobes`.
static bool is_farmed(const esk_village *village, esk_xy at, esk_xy way, esk_xy lobes) {
    const double thrice = esk_xy_turned(esk_xy_turned(way, way), esk_xy_turned(way, lobes)).x;
    const double share = esk_village_distance(village, &village->roads, at) < 45 ? 1 : 0.74 + 0.2 * thrice;
    return esk_xy_length(at) < village->site->radius - 40 &&
           esk_xy_distance(at, village->heart) < share * village->customs->farmed * village->site->radius;
}

/// Seeds spiral out from the heart: first those with room for a large field, and then those that fill the gaps.
esk_status esk_lay_fields(esk_conquest *conquest) {
    esk_village *village = conquest->village;
    const double reach = village->customs->farmed * village->site->radius, spacing = 5;
    for (size_t n = 0; n < village->things.all.count; n++)
        if (village->things.all.items[n].sort & (ESK_THING_PLOT | ESK_THING_BUILDING))
            esk_bar_nodes(conquest, village->things.all.items[n].shape);
    if (village->enclosure.count > 0)
        esk_bar_nodes(conquest, village->enclosure);
    const esk_xy turn = esk_xy_at_angle(137.508), lobes = esk_xy_at_angle(esk_roll(&village->dice, 0, 360));
    static const double rooms[] = {22, 13, 7.5};
    for (const double *room = rooms; room < rooms + ESK_COUNT(rooms); room++) {
        esk_xy way = {1, 0};
        for (int n = 1; spacing * spacing * n < reach * reach; n++) {
            way = esk_xy_turned(way, turn);
            const esk_xy at = esk_xy_moved(village->heart, way, spacing * sqrt(n));
            if (is_farmed(village, at, way, lobes) && is_open_land(conquest, at, *room))
                ESK_TRY(lay_field(conquest, esk_village_node(village, at)));
        }
        ESK_TRY(esk_check_pulse(&village->site->pulse, village->error));
    }
    return ESK_OK;
}
