// Reading a polygon map at a point.
//
// Heights and moisture are blended from the straight borders of a point's cell, by mean value coordinates (Floater,
// 2003). Beside a shore or a river the point is first moved as the noisy border would have to be to become straight,
// so shores and valleys lie just where the lines are drawn.
#include "land/polygon_map.h"

#include "base/maths.h"

/// A river's bed lies this share of its width under its surface.
#define POLYGON_RIVER_DEPTH 0.2

/// Blending needs a point strictly within its cell, by this share of the way to the site.
#define LEAST_INSET 1e-8

/// About the sum of the blending weights at the middle of a region, for a spacing of 1.
#define WEIGHTS_AT_MIDDLE 12

int32_t esk_walk_to_region(const esk_polygon_map *map, int32_t start, esk_xy point) {
    double least = esk_squared_distance(map->regions[start].site, point);
    for (int32_t from = -1; from != start;) {
        from = start;
        for (int32_t side = map->regions[from].first_side; side < map->regions[from + 1].first_side; side++) {
            const int32_t *pair = map->borders[map->sides[side]].regions, other = pair[0] ^ pair[1] ^ from;
            const double distance = esk_squared_distance(map->regions[other].site, point);
            if (distance < least)
                least = distance, start = other;
        }
    }
    return start;
}

esk_xy esk_border_joint(const esk_polygon_map *map, const esk_border *border, int joint) {
    const esk_xy from = map->corners[border->corners[0]].at, to = map->corners[border->corners[1]].at;
    const double bend = border->bends[joint];
    return joint == ESK_BORDER_PIECES
               ? to
               : esk_point_between(esk_point_between(from, to, (double)joint / ESK_BORDER_PIECES),
                                   map->regions[border->regions[bend < 0]].site, fabs(bend));
}

static double blend_values(double a, double b, double share) {
    return a + share * (b - a);
}

double esk_border_height(const esk_polygon_map *map, const esk_border *border, double share) {
    return blend_values(map->corners[border->corners[0]].height, map->corners[border->corners[1]].height, share) +
           4 * share * (1 - share) * border->bulge;
}

/// A place in a border's kite.
typedef struct kite_place {
    const esk_border *border;
    double along;  ///< From its first corner to its second, 0..1.
    double across; ///< From 1 at the left site, through 0 on the straight border, to -1 at the right.
} kite_place;

static kite_place place_in_kite(const esk_polygon_map *map, int32_t index, esk_xy point) {
    const esk_region *region = &map->regions[index];
    kite_place place = {&map->borders[map->sides[region->first_side]], 0, 0};
    double best = -INFINITY;
    for (int32_t side = region[0].first_side; side < region[1].first_side; side++) {
        const esk_border *border = &map->borders[map->sides[side]];
        const esk_xy from = map->corners[border->corners[0]].at, to = map->corners[border->corners[1]].at;
        const double sign = border->regions[0] == index ? 1 : -1,
                     area = sign * esk_doubled_area(region->site, from, to);
        const double before = sign * esk_doubled_area(region->site, from, point),
                     after = sign * esk_doubled_area(region->site, point, to);
        if (area <= 0 || ESK_MIN(before, after) <= best)
            continue;
        best = ESK_MIN(before, after);
        place = (kite_place){border, before + after > 0 ? esk_clamp(before / (before + after), 0, 1) : 0,
                             sign * esk_clamp(1 - (before + after) / area, 0, 1)};
    }
    return place;
}

/// The `across` of a noisy border at some `along`: where the straight piece between two joints passes.
static double bend_of_border(const esk_border *border, double along) {
    const int piece = (int)ESK_MIN(along * ESK_BORDER_PIECES, ESK_BORDER_PIECES - 1);
    const double first = border->bends[piece], second = border->bends[piece + 1];
    const double rest =
        1 / blend_values(1 / (1 - fabs(first)), 1 / (1 - fabs(second)), along * ESK_BORDER_PIECES - piece);
    return first + second < 0 ? rest - 1 : 1 - rest;
}

/// Undoes a border's bend, less and less towards the sites.
static double straighten_across(double across, double bend) {
    const double outward = across < bend ? (1 + across) / (1 + bend) : (1 - across) / (1 - bend);
    return across - bend * outward * outward;
}

/// Sets the height and the moisture.
static void blend_borders(const esk_polygon_map *map, kite_place place, esk_region_sample *sample) {
    const esk_region *region = &map->regions[place.border->regions[place.across < 0]];
    const esk_xy straight = esk_point_between(map->corners[place.border->corners[0]].at,
                                              map->corners[place.border->corners[1]].at, place.along);
    const esk_xy point = esk_point_between(straight, region->site, ESK_MAX(fabs(place.across), LEAST_INSET));
    double weights = 0, height = 0, moisture = 0;
    for (int32_t side = region[0].first_side; side < region[1].first_side; side++) {
        const esk_border *border = &map->borders[map->sides[side]];
        const esk_region_corner *a = &map->corners[border->corners[0]], *b = &map->corners[border->corners[1]];
        const double to_a = sqrt(esk_squared_distance(point, a->at)), to_b = sqrt(esk_squared_distance(point, b->at));
        const double product = to_a * to_b, area = fabs(esk_doubled_area(point, a->at, b->at));
        const double dot = (a->at.x - point.x) * (b->at.x - point.x) + (a->at.y - point.y) * (b->at.y - point.y);
        const double half_tangent =
            dot > 0 ? area / (product + dot) : (product - dot) / ESK_MAX(area, 0x1p-60 * product);
        const double weight = half_tangent * (to_a + to_b) / product, along = to_a / (to_a + to_b);
        weights += weight;
        height += weight * esk_border_height(map, border, along);
        moisture += weight * blend_values(a->moisture, b->moisture, along);
    }
    // The weights grow without bound towards a border, so this falls to nothing there.
    const double swell = map->relief / (1 + weights * map->spacing / WEIGHTS_AT_MIDDLE);
    sample->height = height / weights + (region->kind == ESK_DRY_LAND ? swell : -swell);
    sample->moisture = moisture / weights;
}

/// The square of the distance to a border, and how far along it the nearest point is.
static double find_nearest_on_border(const esk_polygon_map *map, const esk_border *border, esk_xy point,
                                     double *along) {
    double least = INFINITY;
    esk_xy a = esk_border_joint(map, border, 0);
    for (int piece = 0; piece < ESK_BORDER_PIECES; piece++) {
        const esk_xy b = esk_border_joint(map, border, piece + 1);
        const double reach = (point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y);
        const double share = reach > 0 ? reach / ESK_MAX(esk_squared_distance(a, b), reach) : 0;
        const double distance = esk_squared_distance(esk_point_between(a, b, share), point);
        if (distance < least)
            least = distance, *along = (piece + share) / ESK_BORDER_PIECES;
        a = b;
    }
    return least;
}

/// Cuts a bed for each river that meets either end of a border.
static void cut_rivers(const esk_polygon_map *map, const esk_border *near, esk_xy point, esk_region_sample *sample) {
    const double bank = sample->height;
    for (int k = 0; k < 6; k++) {
        const int32_t index = map->corners[near->corners[k / 3]].borders[k % 3];
        const esk_border *river = index == ESK_NO_BORDER ? NULL : &map->borders[index];
        if (!river || river->river_width == 0 || (k >= 3 && river == near))
            continue;
        const double width = river->river_width;
        double along = 0;
        const double inside = 1 - 4 * find_nearest_on_border(map, river, point, &along) / (width * width);
        if (inside <= 0)
            continue;
        const double line = esk_border_height(map, river, along), level = ESK_MIN(line, bank);
        const double bed = blend_values(bank, level - POLYGON_RIVER_DEPTH * width, inside);
        sample->height = ESK_MIN(sample->height, bed);
        if (map->regions[sample->region].kind == ESK_DRY_LAND)
            sample->water = ESK_MAX(sample->water, level);
    }
}

esk_region_sample esk_sample_regions(const esk_polygon_map *map, esk_xy asked, bool with_rivers) {
    const double *extent = map->plan->extent, side = map->hint_side;
    const esk_xy point = {esk_clamp(asked.x, -extent[0] / 2, extent[0] / 2),
                          esk_clamp(asked.y, -extent[1] / 2, extent[1] / 2)};
    const int32_t i = (int32_t)esk_clamp((point.x / extent[0] + 0.5) * side, 0, side - 1),
                  j = (int32_t)esk_clamp((point.y / extent[1] + 0.5) * side, 0, side - 1);
    kite_place place = place_in_kite(map, esk_walk_to_region(map, map->hints[j * map->hint_side + i], point), point);

    const esk_border *border = place.border;
    const double bend = bend_of_border(border, place.along);
    const int32_t region = border->regions[place.across < bend];
    esk_region_sample sample = {.region = region, .water = map->regions[region].level};
    if (border->river_width > 0 || map->regions[border->regions[0]].kind != map->regions[border->regions[1]].kind)
        place.across = straighten_across(place.across, bend);
    blend_borders(map, place, &sample);
    if (with_rivers)
        cut_rivers(map, border, point, &sample);
    const double beyond = sqrt(esk_squared_distance(asked, point)) / map->spacing;
    if (beyond > 0)
        sample.height = esk_seabed_beyond(map, sample.height, beyond);
    return sample;
}
