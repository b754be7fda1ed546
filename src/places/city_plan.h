// A city while it is being laid out, and the steps that do it.
#ifndef ESK_PLACES_CITY_PLAN_H
#define ESK_PLACES_CITY_PLAN_H

#include "base/hash.h"
#include "geometry/buckets.h"
#include "geometry/faces.h"
#include "places/city.h"

/// Roads keep their centre lines this far from water, unless they cross it.
#define ESK_CITY_BANK 15.0

/// Nothing is built where the population is less.
#define ESK_LEAST_CITY_POPULATION 0.08

typedef struct esk_city_node {
    esk_xy at;
    double z;
    double width; ///< Of its widest road.
    int degree;
    bool is_corner; ///< Roads meet here, or are meant to.
} esk_city_node;

/// What a stretch of road is like.
typedef struct esk_city_way {
    double width;
    esk_road_class class;
    esk_paving paving;
    bool is_bridge, is_given;
    esk_xy grid; ///< For a street, the axis of the grid that it was laid to; otherwise zero.
} esk_city_way;

typedef struct esk_city_edge {
    int32_t ends[2];
    esk_city_way way;
} esk_city_edge;

typedef enum esk_district {
    ESK_DISTRICT_SUBURB,
    ESK_DISTRICT_TERRACES,
    ESK_DISTRICT_TENEMENTS,
    ESK_DISTRICT_DOWNTOWN,
    ESK_DISTRICT_WORKS,
    ESK_DISTRICT_COTTAGES,
    ESK_DISTRICT_OLD_TOWN,
    ESK_DISTRICTS
} esk_district;

#define ESK_MOST_LOT_CORNERS 12

/// Convex. It lies to the left of its front, which is on the edge of a road.
typedef struct esk_city_lot {
    esk_xy corners[ESK_MOST_LOT_CORNERS];
    size_t count;
    esk_xy front, along; ///< The middle of its front, and the direction of that.
    double road_level;
    esk_district district;
    bool is_on_highway, is_on_corner, is_church;
} esk_city_lot;

typedef struct esk_city {
    const esk_site *site;
    esk_city_rules rules;
    esk_layout *layout;
    esk_arena *arena;
    esk_error *error;

    float *shore;           ///< A plane of distances to water.
    esk_xy heart, downtown; ///< Where it was founded, and where its towers are unless it is told its population.

    /// The network. Edges meet only at nodes. Half-edge 2e runs along edge e, and 2e + 1 back.
    ESK_ARRAY(esk_city_node) nodes;
    ESK_ARRAY(esk_city_edge) edges;
    esk_buckets edges_near;
    double widest;

    esk_faces blocks;
    bool *is_open; ///< By block: whether it is a park or a square.
    ESK_ARRAY(esk_city_lot) lots;
    esk_buckets lots_near;
} esk_city;

/// The next of a stream of numbers from `low` up to `high`. Call it once in an expression, since C leaves the order
/// open.
static inline double esk_city_roll(uint64_t *stream, double low, double high) {
    *stream = esk_draw(*stream, 0);
    return low + (high - low) * esk_unit_interval(*stream);
}

// What the land is like, and what the city wants of it; from city_goals.c.

/// Fills in `shore`, `heart` and `downtown`. A site with no room for a city gets a heart of NaN.
esk_status esk_survey_city(esk_city *city);

static inline double esk_city_shore(const esk_city *city, esk_xy at) {
    return esk_site_value(city->site, city->shore, at);
}

/// The unit vector away from the nearest water.
esk_xy esk_city_inland(const esk_city *city, esk_xy at);

/// From 0 to 1.
double esk_city_population(const esk_city *city, esk_xy at);

bool esk_is_old_town(const esk_city *city, esk_xy at);
esk_district esk_city_district(const esk_city *city, esk_xy at);

/// Where the patterns would have roads run: along `axis`, or across it.
typedef struct esk_city_pattern {
    esk_xy axis;
    double organic, radial; ///< Their shares of the whole.
} esk_city_pattern;

/// `grid` is the axis of the grid in this quarter.
esk_city_pattern esk_city_pattern_at(const esk_city *city, esk_xy at, esk_xy grid, bool is_highway);

// The network; from city_network.c.

static inline esk_city_node *esk_city_start(const esk_city *city, int32_t half_edge) {
    return &city->nodes.items[city->edges.items[half_edge / 2].ends[half_edge % 2]];
}

/// The two ends of an edge.
typedef struct esk_city_span {
    esk_xy a, b;
} esk_city_span;

static inline esk_city_span esk_city_span_of(const esk_city *city, int32_t edge) {
    return (esk_city_span){esk_city_start(city, 2 * edge)->at, esk_city_start(city, 2 * edge + 1)->at};
}

/// Where a line meets an edge.
typedef struct esk_city_hit {
    int32_t edge;     ///< -1 if it meets none.
    double shares[2]; ///< Of the line, and of the edge.
} esk_city_hit;

/// The first edge that the line from a to b meets, apart from any that it starts on.
esk_city_hit esk_first_road_between(esk_city *city, esk_xy a, esk_xy b);

/// Starts the network with the roads that are given.
esk_status esk_start_network(esk_city *city);

esk_status esk_add_city_node(esk_city *city, esk_xy at, double z, int32_t *node);
esk_status esk_add_city_edge(esk_city *city, int32_t from, int32_t to, esk_city_way way);
esk_status esk_split_city_edge(esk_city *city, int32_t edge, double share, int32_t *node);

/// Takes away the dead ends that serve nobody, finds the blocks, and hands over the roads.
esk_status esk_finish_network(esk_city *city);

// The steps that follow the survey, each from the file of its name.

esk_status esk_grow_city_roads(esk_city *city);
esk_status esk_choose_city_parks(esk_city *city);
esk_status esk_cut_city_lots(esk_city *city);
esk_status esk_raise_city_buildings(esk_city *city);

#endif
