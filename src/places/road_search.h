// The cheapest way for a road, in 32 directions (after Galin and others, "Procedural generation of roads", 2010).
//
// Each node keeps the height and the heading with which its best road arrives. So the grade is a hard limit, and what
// costs is the cutting and filling that it forces; and turns cost too, which draws hairpins out into long legs.
#ifndef ESK_PLACES_ROAD_SEARCH_H
#define ESK_PLACES_ROAD_SEARCH_H

#include "base/heap.h"
#include "geometry/polylines.h"
#include "places/road_land.h"

#include <esker/host.h>

#define ESK_ROAD_HEADINGS 32

typedef struct esk_road_limits {
    double grade;   ///< Rise over run.
    double deepest; ///< Of a cutting or an embankment, in metres.
    double longest_bridge;
    double earthwork_weight; ///< Earthworks cost this many times their usual price.
} esk_road_limits;

typedef struct esk_road_label {
    float cost;     ///< Infinite where no road has come.
    float z, span;  ///< `span` is how far it has been over water.
    int32_t parent; ///< The node before; or for a first node, -1 less the number of its start.
    uint8_t heading;
    bool is_settled;
} esk_road_label;

typedef struct esk_road_search {
    const esk_road_land *land;
    esk_road_label *labels;
    float *clearances; ///< Each node's distance from the roads that are there already, up to a few cells.

    // Its own.
    esk_road_limits limits;
    int32_t goal;
    esk_xy goal_heading;
    struct esk_road_move *moves;
    esk_heap heap;
    size_t heap_room;
    esk_progress pulse;
    esk_arena *arena;
    esk_error *error;
} esk_road_search;

esk_status esk_prepare_road_search(const esk_road_land *land, esk_progress pulse, esk_arena *arena,
                                   esk_road_search *search, esk_error *error);

/// Keeps later roads clear of a place.
void esk_claim_for_road(esk_road_search *search, esk_xy place);

/// Forgets the last search. With a `goal` of -1 the next reaches every node that it can. Otherwise it stops at that
/// node, which it enters along about `heading`.
void esk_begin_road_search(esk_road_search *search, esk_road_limits limits, int32_t goal, esk_xy heading);

/// Offers a place to set out from, at a cost. A road leaves any that is there at a wide angle.
esk_status esk_start_road_at(esk_road_search *search, esk_vertex start, double cost, int32_t number);

esk_status esk_run_road_search(esk_road_search *search);

/// A unit vector.
esk_xy esk_road_heading(int heading);

/// What it costs to turn from one unit vector to another.
double esk_road_turn_cost(esk_xy from, esk_xy to);

#endif
