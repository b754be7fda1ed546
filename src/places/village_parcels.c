// Parcels as convex polygons, and how they are cut back.
#include "places/village_parcels.h"

#include <string.h>

/// From a road, in metres.
#define PARCEL_VERGE 0.8

esk_parcel esk_parcel_of_rectangle(esk_rectangle rectangle) {
    esk_parcel parcel = {.count = 4};
    (void)esk_rectangle_polygon(rectangle, parcel.corners);
    return parcel;
}

esk_parcel esk_cut_parcel(esk_parcel *parcel, esk_xy outwards, double limit) {
    esk_parcel part;
    part.count = esk_clip_polygon(esk_parcel_polygon(parcel), esk_xy_scaled(outwards, limit), esk_xy_left(outwards),
                                  part.corners)
                     .count;
    part.count = part.count < ESK_MOST_PARCEL_CORNERS ? part.count : 0;
    return part;
}

double esk_least_along(esk_polygon shape, esk_xy way) {
    double least = INFINITY;
    for (size_t n = 0; n < shape.count; n++)
        least = ESK_MIN(least, esk_xy_dot(shape.corners[n], way));
    return least;
}

/// Of the cuts along a side of the obstacle or of the `core` that leave a `gap`, makes the one that keeps the most of
/// the parcel, and if it can, all of the core.
static void cut_back_from(esk_parcel *parcel, esk_polygon core, esk_polygon obstacle, double gap) {
    if (parcel->count == 0 || esk_gap_between_polygons(esk_parcel_polygon(parcel), obstacle) >= gap)
        return;
    esk_parcel best = {.count = 0};
    double most = -INFINITY;
    for (size_t n = 0; n < obstacle.count + core.count; n++) {
        const bool is_own = n >= obstacle.count;
        const esk_polygon shape = is_own ? core : obstacle;
        const size_t side = is_own ? n - obstacle.count : n;
        const esk_xy inwards = esk_xy_left(esk_xy_towards(shape.corners[side], esk_corner_after(shape, side)));
        const esk_xy outwards = esk_xy_scaled(inwards, is_own ? -1 : 1);
        const double limit = esk_least_along(obstacle, outwards) - gap * 1.001;
        const double lost_core = -esk_least_along(core, esk_xy_scaled(outwards, -1)) - limit;
        esk_parcel part = esk_cut_parcel(parcel, outwards, limit);
        const double merit = esk_polygon_area(esk_parcel_polygon(&part)) - 1e4 * ESK_MAX(lost_core, 0);
        if (merit > most)
            most = merit, best = part;
    }
    *parcel = best;
}

/// Finds the nearest water within a parcel, or beside it.
static bool find_water_in(const esk_village *village, esk_parcel *parcel, esk_xy from, esk_xy *water) {
    const esk_polygon shape = esk_parcel_polygon(parcel);
    double least = INFINITY;
    for (esk_node_box box = esk_nodes_around(village, shape, ESK_VILLAGE_CELL); box.node <= box.last;
         esk_next_node(village, &box)) {
        if (village->shore.distance[box.node] > 0)
            continue;
        const esk_xy at = esk_village_place(village, box.node);
        if (esk_squared_distance(at, from) < least && esk_polygon_gap_to_segment(shape, at, at) < ESK_VILLAGE_CELL)
            least = esk_squared_distance(at, from), *water = at;
    }
    return least < INFINITY;
}

/// From the water, and from the edge of the site.
static void cut_back_from_bounds(const esk_village *village, esk_parcel *parcel, esk_xy middle) {
    const double radius = village->site->radius - 1;
    for (esk_xy water = middle; parcel->count > 0 && find_water_in(village, parcel, middle, &water);) {
        const esk_xy outwards = esk_xy_towards(middle, water);
        *parcel = esk_cut_parcel(parcel, outwards, esk_xy_dot(water, outwards) - 1.2 * ESK_VILLAGE_CELL);
    }
    for (size_t n = 0; n < parcel->count;)
        if (esk_xy_length(parcel->corners[n++]) > radius)
            *parcel = esk_cut_parcel(parcel, esk_xy_unit(parcel->corners[n - 1]), 0.98 * radius), n = 0;
}

/// The nearest things go first, since a cut for one often clears those behind it.
void esk_cut_back_parcel(esk_village *village, esk_parcel *parcel, esk_polygon core, int32_t own, double hedge) {
    esk_things *things = &village->things;
    const esk_xy middle = esk_polygon_centre(core);
    cut_back_from_bounds(village, parcel, middle);
    if (parcel->count == 0)
        return;
    esk_find_things(village, esk_parcel_polygon(parcel), ESK_FIELD_HEDGE,
                    ESK_THING_ROAD | ESK_THING_BUILDING | ESK_THING_PLOT);
    while (things->found.count > 0 && parcel->count > 0) {
        int32_t *found = things->found.items, *nearest = found;
        for (size_t n = 1; n < things->found.count; n++)
            if (esk_squared_distance(things->all.items[found[n]].middle, middle) <
                esk_squared_distance(things->all.items[*nearest].middle, middle))
                nearest = &found[n];
        const esk_thing *thing = &things->all.items[*nearest];
        *nearest = found[--things->found.count];
        if (thing->sort == ESK_THING_ROAD)
            cut_back_from(parcel, core, thing->shape, thing->margin + ESK_MIN(hedge, PARCEL_VERGE));
        else if (thing->sort == ESK_THING_PLOT || thing->number != own)
            cut_back_from(parcel, core, thing->shape, hedge);
    }
}

void esk_tidy_parcel(esk_parcel *parcel, double least_area) {
    for (size_t n = 0; n < parcel->count && parcel->count > 3;) {
        const esk_polygon shape = esk_parcel_polygon(parcel);
        if (esk_doubled_area(esk_corner_before(shape, n), shape.corners[n], esk_corner_after(shape, n)) >
            2 * least_area) {
            n++;
            continue;
        }
        memmove(parcel->corners + n, parcel->corners + n + 1, (--parcel->count - n) * sizeof(esk_xy));
        n = 0;
    }
}

esk_status esk_add_parcel(esk_village *village, esk_parcel *parcel, esk_plot_use use) {
    ESK_TRY(esk_add_thing(village, (esk_thing){.shape = esk_parcel_polygon(parcel), .sort = ESK_THING_PLOT}));
    return esk_lay_plot(village->layout, ESK_LAYOUT_PLOTS, village->site, parcel->corners, parcel->count, use);
}

esk_status esk_lay_village_square(esk_village *village, int32_t centre) {
    const double size = ESK_MIN(13 + village->houses_wanted / 5.0, 28);
    const esk_xy along = esk_road_direction(village, centre);
    esk_parcel square = esk_parcel_of_rectangle((esk_rectangle){village->heart, along, 1.25 * size, size});
    // Its sides are a little askew, as they would be had they grown.
    for (int n = 0; n < 4; n++)
        square.corners[n] = esk_point_between(village->heart, square.corners[n], esk_roll(&village->dice, 0.85, 1.1));
    cut_back_from_bounds(village, &square, village->heart);
    const bool is_level = esk_xy_length(esk_broad_gradient(village->site, village->heart, size / 2)) < 0.15;
    return square.count > 0 && is_level ? esk_add_parcel(village, &square, ESK_PLOT_SQUARE) : ESK_OK;
}

esk_status esk_lay_village_parcels(esk_village *village) {
    esk_conquest conquest;
    ESK_TRY(esk_begin_conquest(village, &conquest));
    ESK_TRY(esk_lay_yards(&conquest));
    return esk_lay_fields(&conquest);
}
