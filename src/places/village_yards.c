// The yards of houses, barns and the church.
#include "places/village_parcels.h"

/// Cuts two yards apart along the side of either house that they are furthest apart across, half way between them.
static void share_border(esk_parcel *parcel, const esk_village *village, int32_t own, int32_t other) {
    const esk_rectangle bounds[2] = {village->buildings.items[ESK_MIN(own, other)].bounds,
                                     village->buildings.items[ESK_MAX(own, other)].bounds};
    esk_xy corners[2][4], best = {1, 0};
    const esk_polygon first = esk_rectangle_polygon(bounds[0], corners[0]);
    const esk_polygon second = esk_rectangle_polygon(bounds[1], corners[1]);
    double widest = -INFINITY, middle = 0;
    for (int n = 0; n < 8; n++) {
        const esk_xy way = esk_xy_turned(bounds[n / 4].along, esk_xy_at_angle(90 * n));
        const double from = -esk_least_along(first, esk_xy_scaled(way, -1)), to = esk_least_along(second, way);
        if (to - from > widest)
            widest = to - from, middle = (from + to) / 2, best = way;
    }
    const double sense = own < other ? 1 : -1;
    *parcel = esk_cut_parcel(parcel, esk_xy_scaled(best, sense), sense * middle - ESK_YARD_HEDGE * 0.51);
}

/// A square table of the pairs of seeds whose land touches.
static esk_status find_rivals(const esk_conquest *conquest, bool **are_rivals) {
    const esk_village *village = conquest->village;
    const size_t count = conquest->seeds.count, side = (size_t)village->site->side;
    ESK_TAKE(*are_rivals, count * count + 1, village->arena, village->error);
    for (size_t node = 0; node + side < esk_village_nodes(village); node++)
        for (int n = 0; n < 2 && conquest->owners[node] >= 0; n++) {
            const int32_t own = conquest->owners[node], other = conquest->owners[node + (n ? side : 1)];
            if (other >= 0 && other != own)
                (*are_rivals)[(size_t)own * count + (size_t)other] =
                    (*are_rivals)[(size_t)other * count + (size_t)own] = true;
        }
    return ESK_OK;
}

esk_status esk_lay_yards(esk_conquest *conquest) {
    esk_village *village = conquest->village;
    for (int32_t n = 0; (size_t)n < village->buildings.count; n++) {
        const esk_village_building *building = &village->buildings.items[n];
        if (building->kind != ESK_BUILDING_HOUSE && building->kind != ESK_BUILDING_BARN &&
            building->kind != ESK_BUILDING_CHURCH)
            continue;
        const double depth = village->customs->yard_depth * esk_roll(&village->dice, 0.7, 1.3);
        esk_rectangle range = building->bounds;
        range.centre = esk_xy_moved(range.centre, esk_xy_left(range.along), (depth - 8) / 2);
        range.length += 0.7 * depth, range.width += depth + 8;
        ESK_PUSH(conquest->seeds, village->arena, village->error,
                 (esk_parcel_seed){.range = range, .at = building->bounds.centre, .stretch = 2.5, .building = n});
        esk_claim_node(conquest, esk_village_node(village, building->bounds.centre),
                       (int32_t)conquest->seeds.count - 1);
    }
    esk_conquer_nodes(conquest);
    bool *are_rivals;
    ESK_TRY(find_rivals(conquest, &are_rivals));
    for (size_t n = 0, count = conquest->seeds.count; n < count; n++) {
        const esk_parcel_seed *seed = &conquest->seeds.items[n];
        esk_xy corners[4];
        const esk_polygon house = esk_rectangle_polygon(village->buildings.items[seed->building].bounds, corners);
        esk_parcel yard = esk_parcel_won_by(seed);
        for (size_t k = 0; k < count; k++)
            if (are_rivals[n * count + k])
                share_border(&yard, village, seed->building, conquest->seeds.items[k].building);
        esk_cut_back_parcel(village, &yard, house, seed->building, ESK_YARD_HEDGE);
        esk_tidy_parcel(&yard, 0.05);
        if (yard.count > 0 && esk_polygon_area(esk_parcel_polygon(&yard)) > esk_polygon_area(house))
            ESK_TRY(esk_add_parcel(village, &yard, ESK_PLOT_YARD));
        esk_withdraw_seed(conquest, seed);
    }
    return ESK_OK;
}
