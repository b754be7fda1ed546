// A village while it grows, and the steps that village.c takes it through.
//
// Planes of distances guide each search roughly. Whatever a search proposes is then tested exactly against what stands,
// and dropped if it fails, so the layout is sound however the searches fare.
#ifndef ESK_PLACES_VILLAGE_PARTS_H
#define ESK_PLACES_VILLAGE_PARTS_H

#include "base/dice.h"
#include "geometry/buckets.h"
#include "geometry/polygon.h"
#include "places/village.h"

#include <esker/sample.h>

/// Along a road, in metres.
#define ESK_KNOT_SPACING 4.0
#define ESK_MOST_KNOT_LINKS 4
#define ESK_LANE_WIDTH 3.0

typedef enum esk_criterion {
    ESK_BY_COMPANY,
    ESK_BY_WORSHIP,
    ESK_BY_ACCESS,
    ESK_BY_SLOPE,
    ESK_BY_WATER,
    ESK_BY_DOMINATION,
    ESK_BY_SUN,
    ESK_CRITERIA
} esk_criterion;

/// What sets a kind of village apart. Lengths are in metres.
typedef struct esk_customs {
    double weights[ESK_CRITERIA];
    double spread;   ///< The houses keep within about this times the root of their number.
    double steepest; ///< The slope that a house will stand on.
    double pioneers; ///< The share of settlers who go where there is no lane yet.
    double block;    ///< How far from any road those go, at least.
    double fork;     ///< The sine of the least angle at which a lane leaves a road.
    esk_interval setback, spacing, length, depth;
    double gable_ends, upper_storeys, wings, barns; ///< Shares of the houses.
    double yard_depth;
    double tilled, farmed; ///< The slope that is still ploughed; the share of the radius that farmland reaches.
    esk_paving street, lane;
} esk_customs;

/// A vertex of the network of roads.
typedef struct esk_road_knot {
    esk_xy at;
    double z;
    double half_width; ///< Of its widest road.
    int32_t links[ESK_MOST_KNOT_LINKS];
    int degree;
    bool is_aloft; ///< On a bridge.
} esk_road_knot;

typedef struct esk_road_link {
    int32_t ends[2];
    double attributes[ESK_WAY_ATTRIBUTES];
    bool is_given;
} esk_road_link;

typedef struct esk_village_building {
    esk_polygon footprint;
    esk_rectangle bounds; ///< Its left side is its back.
    esk_building_kind kind;
    esk_roof roof;
    int storeys;
    double height;
    double deck; ///< A pier's level.
} esk_village_building;

/// Sets of the things that take up room.
enum { ESK_THING_ROAD = 1, ESK_THING_BUILDING = 2, ESK_THING_FORECOURT = 4, ESK_THING_PLOT = 8 };

typedef struct esk_thing {
    esk_polygon shape; ///< Convex. A road's has two corners.
    double margin;     ///< It also takes up this much around its shape.
    unsigned sort;
    int32_t number; ///< Of its link or its building.

    // Filled in: a disc that holds it.
    esk_xy middle;
    double reach;
} esk_thing;

typedef struct esk_things {
    ESK_ARRAY(esk_thing) all;
    ESK_ARRAY(int32_t) found;
    esk_buckets buckets;
} esk_things;

/// For each node of the site, the nearest of some points.
typedef struct esk_nearest_map {
    float *distance;
    int32_t *source; ///< -1 while there is none.
    esk_xy *at;
} esk_nearest_map;

typedef struct esk_village {
    const esk_site *site;
    esk_layout *layout;
    esk_arena *arena;
    esk_error *error;
    esk_dice dice;

    esk_style kind;
    const esk_customs *customs;
    int houses_wanted;
    double grade;
    esk_xy heart;
    double core;           ///< The radius about the heart that the houses should fill.
    esk_polygon enclosure; ///< The line of the wall, if it has one.

    esk_nearest_map shore; ///< Its sources are wet nodes.
    esk_nearest_map roads; ///< Its sources are knots.
    float *room;           ///< The distance to the nearest building, where that is short.
    int32_t *queue;        ///< Room for every node, for any flood.
    bool *is_queued;

    ESK_ARRAY(esk_road_knot) knots;
    ESK_ARRAY(esk_road_link) links;
    ESK_ARRAY(esk_village_building) buildings;
    esk_things things;
    struct esk_lane_search *search;
} esk_village;

static inline size_t esk_village_nodes(const esk_village *village) {
    return (size_t)village->site->side * (size_t)village->site->side;
}

/// The nearest.
static inline int32_t esk_village_node(const esk_village *village, esk_xy at) {
    const esk_site *site = village->site;
    const int i = (int)esk_clamp(at.x / site->cell + site->half + 0.5, 0, site->side - 1);
    const int j = (int)esk_clamp(at.y / site->cell + site->half + 0.5, 0, site->side - 1);
    return j * site->side + i;
}

static inline esk_xy esk_village_place(const esk_village *village, int32_t node) {
    const esk_site *site = village->site;
    const int i = node % site->side, j = node / site->side;
    return (esk_xy){(i - site->half) * site->cell, (j - site->half) * site->cell};
}

static inline double esk_village_ground(const esk_village *village, esk_xy at) {
    return esk_site_value(village->site, village->site->ground, at);
}

/// How far off the nearest of a map's points is.
static inline double esk_village_distance(const esk_village *village, const esk_nearest_map *map, esk_xy at) {
    return esk_site_value(village->site, map->distance, at);
}

/// The nodes of a rectangle of them, row by row.
typedef struct esk_node_box {
    int32_t node, row_start, width, last;
} esk_node_box;

/// Starts at the first of those around a shape, and `margin` beyond.
esk_node_box esk_nodes_around(const esk_village *village, esk_polygon shape, double margin);

/// `box->node` is past `box->last` at the end.
static inline void esk_next_node(const esk_village *village, esk_node_box *box) {
    if (++box->node == box->row_start + box->width)
        box->node = box->row_start += village->site->side;
}

// village_things.c: what stands where.

esk_status esk_begin_things(esk_village *village);

/// The shape is copied.
esk_status esk_add_thing(esk_village *village, esk_thing thing);

/// Lists in `things.found`, until the next call, at least those of some sorts that lie within `gap` of a shape.
void esk_find_things(esk_village *village, esk_polygon shape, double gap, unsigned sorts);

/// Whether a shape is within the site, and at least `gap` from all things of some sorts.
bool esk_has_room(esk_village *village, esk_polygon shape, double gap, unsigned sorts);

// village_land.c: the lie of the land, and how settlers judge it.

/// Makes the planes.
esk_status esk_read_village_land(esk_village *village);

/// Offers a map one more point. They take effect at esk_spread_map, which is given the number queued.
void esk_seed_map(esk_village *village, esk_nearest_map *map, esk_xy at, int32_t source, size_t *queued);
void esk_spread_map(esk_village *village, esk_nearest_map *map, size_t queued);

/// The level of the water that is nearest to a node; very low if there is none.
double esk_nearest_water_level(const esk_village *village, int32_t node);

esk_style esk_kind_for_land(const esk_village *village);

/// False if there is nowhere to live.
bool esk_find_heart(esk_village *village);

/// How much a settler likes a place: from 0, for not at all, to about 1.
double esk_village_interest(esk_village *village, esk_xy at, bool is_pioneer);

// village_network.c: the roads as a graph.

esk_status esk_add_knot(esk_village *village, esk_xy at, double z, int32_t *knot);
esk_status esk_add_link(esk_village *village, esk_road_link link);

/// Brings the map of roads up to date with the knots from `first` on.
void esk_map_knots(esk_village *village, size_t first);

esk_status esk_add_given_roads(esk_village *village);

/// The knot at the other end of one of a knot's links.
int32_t esk_neighbour_knot(const esk_village *village, int32_t knot, int link);

/// The way that the road runs at a knot: for a dead end, outwards.
esk_xy esk_road_direction(const esk_village *village, int32_t knot);

/// How far each knot is from one by road, in `distances`.
esk_status esk_measure_journeys(esk_village *village, int32_t from, float **distances);

/// Puts the village's own roads in the layout, cut at junctions.
esk_status esk_lay_village_roads(esk_village *village);

// village_search.c and village_lanes.c: finding a lane, and making it.

typedef enum esk_lane_goal {
    ESK_TO_ANY_ROAD,
    ESK_TO_ROAD_NEAR, ///< Joins a road within `distance` of `place`.
    ESK_TO_PLACE,     ///< Ends within `distance` of `place`.
    ESK_TO_OUTSKIRTS, ///< Ends at least `distance` from `place`.
    ESK_TO_LEVEL,     ///< Ends at the height `level`, and keeps within `distance` of the line through `place`.
} esk_lane_goal;

typedef struct esk_lane_wish {
    int32_t knot; ///< Where it starts; or -1, for `start`.
    esk_xy start;
    esk_lane_goal goal;
    esk_xy place, axis;
    double distance, level;
    esk_road_class rank;
    int patience; ///< How many steps to try.
} esk_lane_wish;

/// A lane that a search proposes.
typedef struct esk_lane_draft {
    esk_vertex *vertices;
    size_t count;
    int32_t joins[2]; ///< The knots at its ends, or -1.
    esk_road_class rank;
} esk_lane_draft;

static inline double esk_village_road_width(esk_road_class rank) {
    return rank == ESK_ROAD_LANE ? ESK_LANE_WIDTH : ESK_WIDEST_VILLAGE_ROAD;
}

/// Finds and makes a lane. `ends` gets the knots at its start and its finish, or -1 twice if there is no way.
esk_status esk_grow_lane(esk_village *village, const esk_lane_wish *wish, int32_t ends[2]);

/// Smooths a draft and makes it, if it is sound. `ends` is as above.
esk_status esk_make_lane(esk_village *village, esk_lane_draft *draft, int32_t ends[2]);

// village_streets.c

/// Lays the roads that come before any house. `centre` gets the knot at the heart, or -1 if no road can start there.
esk_status esk_lay_first_streets(esk_village *village, int32_t *centre);

// village_buildings.c

/// A building that is to face a road.
typedef struct esk_frontage {
    esk_building_kind kind;
    double length, depth; ///< Along the road, and back from it.
    double setback, spacing;
} esk_frontage;

/// Where it would stand beside a knot, on the side that `towards` points to.
esk_rectangle esk_front_on_road(const esk_village *village, int32_t knot, esk_xy towards, const esk_frontage *frontage);

/// Builds it there if it fits: dry, clear of all else, not too steep, and with a way from its door to the road.
esk_status esk_try_building(esk_village *village, int32_t knot, esk_rectangle bounds, const esk_frontage *frontage,
                            bool *is_built);

/// The same, beside the knot nearest to `place`, within `reach`, that has room for it.
esk_status esk_build_near(esk_village *village, esk_xy place, double reach, const esk_frontage *frontage,
                          bool *is_built);

esk_status esk_is_dry_under(esk_village *village, esk_polygon footprint, bool *is_dry);

/// Adds a building without question. `outline` is convex and holds its footprint. Both are copied.
esk_status esk_add_village_building(esk_village *village, esk_village_building building, esk_polygon outline);

/// Fits each building to the ground as the lanes have left it, and puts it in the layout.
esk_status esk_lay_village_buildings(esk_village *village);

// The other steps, each in a file of its own.

esk_status esk_grow_village(esk_village *village);
esk_status esk_build_harbour(esk_village *village);
esk_status esk_build_ramparts(esk_village *village);
esk_status esk_lay_village_square(esk_village *village, int32_t centre);
esk_status esk_lay_village_parcels(esk_village *village);

#endif
