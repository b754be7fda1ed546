// The land of a polygon map (Patel, 2010). Water that reaches the map's edge is sea, and the rest lakes. Corners rise
// with their distance from the coast, lakes counting for none, so from each there is a way down, which rivers take.
// Moisture falls with distance from fresh water. Both are then ranked, so that every map has the same share of each.
#include "land/polygon_map.h"

#include "base/hash.h"
#include "base/heap.h"
#include "base/maths.h"

/// Springs rise between these shares of the peak.
#define LOWEST_SPRING 0.3
#define HIGHEST_SPRING 0.9

/// A border counts as longer or shorter by up to this share, which gathers rivers that would run side by side.
#define BORDER_TOLL 0.85

/// In spacings. A river widens as the root of its springs.
#define SPRING_WIDTH 0.035
#define WIDEST_POLYGON_RIVER 0.25

/// The sea tends to this share of the peak in depth, and is half as deep this many spacings out.
#define SEA_DEPTH 0.3
#define SHELF_WIDTH 5

double esk_seabed_beyond(const esk_polygon_map *map, double height, double spacings) {
    const double deepest = -SEA_DEPTH * map->plan->peak;
    return deepest + (height - deepest) * (SHELF_WIDTH / (spacings + SHELF_WIDTH));
}

static int count_of_kind(const esk_polygon_map *map, const int32_t *regions, int count, int32_t kind) {
    int found = 0;
    for (int k = 0; k < count; k++)
        found += map->regions[regions[k]].kind == kind;
    return found;
}

static int seas_at(const esk_polygon_map *map, int32_t corner) {
    return count_of_kind(map, map->corners[corner].regions, 3, ESK_OPEN_SEA);
}

static int lakes_at(const esk_polygon_map *map, int32_t corner) {
    return count_of_kind(map, map->corners[corner].regions, 3, ESK_INLAND_WATER);
}

static double length_of_border(const esk_polygon_map *map, const esk_border *border) {
    return sqrt(esk_squared_distance(map->corners[border->corners[0]].at, map->corners[border->corners[1]].at));
}

/// `flooded` has room for every region.
static void flood_sea(const esk_polygon_map *map, const float *land, int32_t *flooded) {
    esk_region *regions = map->regions;
    int32_t count = 0;
    for (int32_t n = 0; n < map->plan->region_count; n++)
        regions[n].kind = land[n] > 0 ? ESK_DRY_LAND : ESK_INLAND_WATER;
    for (const esk_region_corner *corner = map->corners; corner < map->corners + map->corner_count; corner++)
        for (int k = 0; k < 3 && !esk_is_on_map(map, corner->at); k++)
            if (regions[corner->regions[k]].kind != ESK_OPEN_SEA)
                regions[flooded[count++] = corner->regions[k]].kind = ESK_OPEN_SEA;
    for (int32_t done = 0; done < count; done++)
        for (int32_t side = regions[flooded[done]].first_side; side < regions[flooded[done] + 1].first_side; side++) {
            const int32_t *pair = map->borders[map->sides[side]].regions, other = pair[0] ^ pair[1] ^ flooded[done];
            if (regions[other].kind == ESK_INLAND_WATER)
                regions[flooded[count++] = other].kind = ESK_OPEN_SEA;
        }
}

/// Distances along the borders, in spacings, by Dijkstra's method.
typedef struct corner_walk {
    float *distances;
    int32_t *via;   ///< The border by which each corner was reached.
    int32_t *order; ///< Those that were, the nearest first.
    int32_t count;
    esk_heap heap;
} corner_walk;

static void reach_corner(corner_walk *walk, int32_t corner, float distance, int32_t via) {
    if (distance >= walk->distances[corner])
        return;
    walk->distances[corner] = distance;
    walk->via[corner] = via;
    esk_heap_push(&walk->heap, distance, corner);
}

/// `start` gives each corner's distance to begin with.
static void walk_corners(const esk_polygon_map *map, float (*start)(const esk_polygon_map *, int32_t),
                         corner_walk *walk) {
    walk->count = 0;
    for (int32_t n = 0; n < map->corner_count; n++) {
        walk->distances[n] = INFINITY;
        reach_corner(walk, n, start(map, n), ESK_NO_BORDER);
    }
    while (walk->heap.count > 0) {
        const esk_heap_entry nearest = esk_heap_pop(&walk->heap);
        if (nearest.key > walk->distances[nearest.item])
            continue;
        walk->order[walk->count++] = nearest.item;
        for (int k = 0; k < 3; k++) {
            const int32_t via = map->corners[nearest.item].borders[k];
            if (via == ESK_NO_BORDER)
                continue;
            const esk_border *border = &map->borders[via];
            const double length =
                count_of_kind(map, border->regions, 2, ESK_INLAND_WATER) ? 0 : length_of_border(map, border);
            const double toll =
                1 + BORDER_TOLL * (2 * esk_unit_interval(esk_draw(map->plan->key + 1, (uint64_t)via)) - 1);
            reach_corner(walk, border->corners[0] ^ border->corners[1] ^ nearest.item,
                         nearest.key + (float)(length * toll / map->spacing), via);
        }
    }
}

/// For the corners that were reached and touch at most so many seas, turns distance into the share of them that are
/// nearer. Each counts once for each of its regions that is not sea.
static void rank_corners(const esk_polygon_map *map, int most_seas, const corner_walk *walk) {
    int32_t total = 0, seen = 0, nearer = 0;
    for (int32_t n = 0; n < walk->count; n++)
        total += seas_at(map, walk->order[n]) <= most_seas ? 3 - seas_at(map, walk->order[n]) : 0;
    float last = 0;
    for (int32_t n = 0; n < walk->count; n++) {
        float *distance = &walk->distances[walk->order[n]];
        if (seas_at(map, walk->order[n]) > most_seas)
            continue;
        nearer = *distance > last ? seen : nearer;
        seen += 3 - seas_at(map, walk->order[n]);
        last = *distance;
        *distance = (float)((nearer + 0.5) / total);
    }
}

static float start_at_coast(const esk_polygon_map *map, int32_t corner) {
    return seas_at(map, corner) % 3 != 0 ? 0 : INFINITY;
}

static void raise_corners(const esk_polygon_map *map, corner_walk *walk) {
    walk_corners(map, start_at_coast, walk);
    rank_corners(map, 0, walk);
    for (int32_t n = 0; n < map->corner_count; n++) {
        const double far = walk->distances[n], peak = map->plan->peak;
        if (seas_at(map, n) > 0) {
            map->corners[n].height = (float)esk_seabed_beyond(map, 0, far);
            continue;
        }
        map->corners[n].height = (float)(peak * (1 - sqrt(1 - far))); // Less land the higher it is, down to none.
        map->corners[n].downhill = walk->via[n];
    }
}

/// `walk` is the one from the coast.
static void run_rivers(const esk_polygon_map *map, const corner_walk *walk) {
    const uint64_t key = esk_mix(map->plan->key);
    for (int32_t n = walk->count; n-- > 0;) {
        const int32_t at = walk->order[n];
        esk_region_corner *corner = &map->corners[at];
        if (corner->downhill == ESK_NO_BORDER)
            continue;
        const double share = corner->height / map->plan->peak;
        corner->flow += share >= LOWEST_SPRING && share <= HIGHEST_SPRING &&
                        esk_unit_interval(esk_draw(key, (uint64_t)at)) < map->plan->springs;
        esk_border *border = &map->borders[corner->downhill];
        map->corners[border->corners[0] ^ border->corners[1] ^ at].flow += corner->flow;
        if (count_of_kind(map, border->regions, 2, ESK_DRY_LAND) == 2)
            border->river_width =
                (float)(map->spacing * ESK_MIN(SPRING_WIDTH * sqrt(corner->flow), WIDEST_POLYGON_RIVER));
    }
}

static float start_at_fresh_water(const esk_polygon_map *map, int32_t corner) {
    const int32_t flow = map->corners[corner].flow;
    return lakes_at(map, corner) > 0 ? 0 : flow > 0 ? 1 / (float)flow : INFINITY;
}

static void moisten_corners(const esk_polygon_map *map, corner_walk *walk) {
    walk_corners(map, start_at_fresh_water, walk);
    rank_corners(map, 2, walk);
    for (int32_t n = 0; n < map->corner_count; n++)
        map->corners[n].moisture = seas_at(map, n) == 3 ? 1 : ESK_MAX(1 - walk->distances[n], 0);
}

/// Patel's table, after Whittaker's diagram, with height for temperature.
static esk_region_biome biome_of_region(const esk_region *region, double height, bool is_coast) {
    static const esk_region_biome by_zone[4][6] = {
        {ESK_REGION_DESERT, ESK_REGION_GRASSLAND, ESK_REGION_WOODLAND, ESK_REGION_WOODLAND, ESK_REGION_JUNGLE,
         ESK_REGION_JUNGLE},
        {ESK_REGION_STEPPE, ESK_REGION_GRASSLAND, ESK_REGION_GRASSLAND, ESK_REGION_FOREST, ESK_REGION_FOREST,
         ESK_REGION_RAINFOREST},
        {ESK_REGION_STEPPE, ESK_REGION_STEPPE, ESK_REGION_SHRUBLAND, ESK_REGION_SHRUBLAND, ESK_REGION_TAIGA,
         ESK_REGION_TAIGA},
        {ESK_REGION_SCORCHED, ESK_REGION_BARE, ESK_REGION_TUNDRA, ESK_REGION_SNOW, ESK_REGION_SNOW, ESK_REGION_SNOW}};
    if (region->kind == ESK_OPEN_SEA)
        return ESK_REGION_SEA;
    if (region->kind == ESK_INLAND_WATER)
        return height < 0.1 ? ESK_REGION_MARSH : height > 0.8 ? ESK_REGION_ICE : ESK_REGION_LAKE;
    return is_coast
               ? ESK_REGION_BEACH
               : by_zone[(height > 0.3) + (height > 0.6) + (height > 0.8)][(int)esk_clamp(6 * region->moisture, 0, 5)];
}

/// A region takes the mean of its corners.
static void settle_region(const esk_polygon_map *map, int32_t index) {
    esk_region *region = &map->regions[index];
    const int32_t first = region[0].first_side, end = region[1].first_side;
    double height = 0, moisture = 0;
    bool is_coast = false;
    for (int32_t side = first; side < end; side++) {
        const esk_border *border = &map->borders[map->sides[side]];
        const esk_region_corner *corner = &map->corners[border->corners[border->regions[0] == index]];
        height += corner->height;
        moisture += corner->moisture;
        is_coast |= count_of_kind(map, border->regions, 2, ESK_OPEN_SEA) > 0;
    }
    height /= end - first;
    region->moisture = (float)(moisture / (end - first));
    region->level = region->kind == ESK_INLAND_WATER ? (float)height : 0;
    region->height = (float)(height + (region->kind == ESK_DRY_LAND ? 1 : -1) * map->relief);
    region->biome = (int32_t)biome_of_region(region, height / map->plan->peak, is_coast);
}

/// So that no border between two waters breaks the surface, and none between two lands lies awash.
static void shape_borders(const esk_polygon_map *map) {
    const double relief = map->relief;
    for (esk_border *border = map->borders; border < map->borders + map->border_count; border++) {
        const int dry = count_of_kind(map, border->regions, 2, ESK_DRY_LAND);
        const double share = 0.5 * ESK_MIN(length_of_border(map, border) / map->spacing, 1);
        border->bulge = border->river_width > 0 ? 0 : (float)((dry - 1) * share * relief);
    }
    for (int32_t n = 0; n < map->corner_count; n++)
        if (lakes_at(map, n) == 3)
            map->corners[n].height -= (float)relief;
}

esk_status esk_raise_regions(const esk_polygon_map *map, const float *land, esk_arena *scratch, esk_error *error) {
    const size_t count = (size_t)map->corner_count;
    corner_walk walk = {0};
    ESK_TAKE(walk.distances, count, scratch, error);
    ESK_TAKE(walk.via, count, scratch, error);
    ESK_TAKE(walk.order, count, scratch, error);
    ESK_TAKE(walk.heap.entries, 4 * count, scratch, error);
    flood_sea(map, land, walk.order);
    raise_corners(map, &walk);
    run_rivers(map, &walk);
    moisten_corners(map, &walk);
    for (int32_t region = 0; region < map->plan->region_count; region++)
        settle_region(map, region);
    shape_borders(map);
    return ESK_OK;
}
