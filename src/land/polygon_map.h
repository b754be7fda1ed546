// A map made of regions (Patel, "Polygonal map generation for games", 2010). polygon_layout.c cuts the map into relaxed
// Voronoi cells, polygon_land.c gives those water, heights, rivers and biomes, and polygon_sample.c reads the result at
// any point.
#ifndef ESK_LAND_POLYGON_MAP_H
#define ESK_LAND_POLYGON_MAP_H

#include "geometry/voronoi.h"

/// A noisy border is this many straight pieces.
#define ESK_BORDER_PIECES 16

/// After a map's regions come four far outside it, all sea, which close the cells at its edge.
#define ESK_FRAME_REGIONS 4

#define ESK_NO_BORDER (-1)

typedef enum esk_region_biome {
    ESK_REGION_SEA,
    ESK_REGION_LAKE,
    ESK_REGION_MARSH,
    ESK_REGION_ICE,
    ESK_REGION_BEACH,
    ESK_REGION_SNOW,
    ESK_REGION_TUNDRA,
    ESK_REGION_BARE,
    ESK_REGION_SCORCHED,
    ESK_REGION_TAIGA,
    ESK_REGION_SHRUBLAND,
    ESK_REGION_STEPPE,
    ESK_REGION_RAINFOREST,
    ESK_REGION_FOREST,
    ESK_REGION_GRASSLAND,
    ESK_REGION_JUNGLE,
    ESK_REGION_WOODLAND,
    ESK_REGION_DESERT,
    ESK_REGION_BIOMES
} esk_region_biome;

enum { ESK_OPEN_SEA, ESK_INLAND_WATER, ESK_DRY_LAND };

// None of these has padding, since a map is stored as bytes.

typedef struct esk_region {
    esk_xy site;
    float height, moisture; ///< About those at the site.
    float level;            ///< Of a lake; otherwise 0.
    int32_t kind, biome;
    int32_t first_side; ///< Its borders are listed in `sides`, anticlockwise, up to the next region's.
} esk_region;

/// Where three regions meet.
typedef struct esk_region_corner {
    esk_xy at;
    float height, moisture;
    int32_t regions[3], borders[3];
    int32_t downhill; ///< The border that leads towards the coast, or ESK_NO_BORDER.
    int32_t flow;     ///< The springs that it drains.
} esk_region_corner;

typedef struct esk_border {
    int32_t corners[2];
    int32_t regions[2]; ///< On the left, from the first corner to the second, and on the right.
    float river_width;  ///< 0 for none.
    float bulge;        ///< How far its middle stands above the line between its corners.
    /// How far each joint is from the straight border, as a share of the way to the left site, or if negative the
    /// right.
    float bends[ESK_BORDER_PIECES + 1];
} esk_border;

typedef struct esk_polygon_plan {
    double extent[2];
    int32_t region_count;
    int relaxation;
    double peak, springs, roughness;
    uint64_t key;
} esk_polygon_plan;

/// A view of a map's bytes.
typedef struct esk_polygon_map {
    const esk_polygon_plan *plan;
    double spacing; ///< The side of a square of a region's mean area.
    double relief;  ///< How far the middle of a region stands above its borders, or under water below, at most.
    int32_t corner_count, border_count, hint_side;
    esk_region *regions;
    esk_region_corner *corners;
    esk_border *borders;
    int32_t *sides;
    int32_t *hints; ///< A region near each square of a grid over the map.
} esk_polygon_map;

size_t esk_polygon_map_size(const esk_polygon_plan *plan);
esk_polygon_map esk_polygon_map_over(const esk_polygon_plan *plan, void *bytes);

/// Makes the regions, corners and borders, in zeroed bytes.
esk_status esk_lay_out_regions(const esk_polygon_map *map, esk_arena *scratch, esk_error *error);

/// Does the rest. A region is land if its value in `land` is above 0, and it does not touch the map's edge.
esk_status esk_raise_regions(const esk_polygon_map *map, const float *land, esk_arena *scratch, esk_error *error);

bool esk_is_on_map(const esk_polygon_map *map, esk_xy point);

/// The region whose site is nearest, found by walking from `start`.
int32_t esk_walk_to_region(const esk_polygon_map *map, int32_t start, esk_xy point);

/// Joint 0 is a border's first corner, and ESK_BORDER_PIECES its second.
esk_xy esk_border_joint(const esk_polygon_map *map, const esk_border *border, int joint);

/// The ground at a share of the way along a border, before any river is cut into it.
double esk_border_height(const esk_polygon_map *map, const esk_border *border, double share);

typedef struct esk_region_sample {
    int32_t region;
    double height, water, moisture;
} esk_region_sample;

/// The height of the seabed, so many spacings farther out than where it has `height`. They may be infinite.
double esk_seabed_beyond(const esk_polygon_map *map, double height, double spacings);

/// A point beyond the map reads the nearest on its edge, but for a deeper sea. Rivers are dear, and change only the
/// height and the water.
esk_region_sample esk_sample_regions(const esk_polygon_map *map, esk_xy asked, bool with_rivers);

#endif
