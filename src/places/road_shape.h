// From a line of corners to a road: a smooth course, heights that keep to a grade, and bridges.
#ifndef ESK_PLACES_ROAD_SHAPE_H
#define ESK_PLACES_ROAD_SHAPE_H

#include "places/layout.h"
#include "places/road_land.h"

/// A road's vertices are about this far apart, in metres.
#define ESK_ROAD_STEP 4.0

/// Of the sides of cuttings and embankments: rise over run.
#define ESK_BANK_SLOPE (2.0 / 3)

/// The level ground beside an edge, in metres. It keeps a mesh's triangles from leaning over the edge.
#define ESK_BANK_VERGE 1.0

/// What a road is laid on.
typedef struct esk_roadbed {
    double grade; ///< Rise over run.
    /// Reads the ground and the water exactly, and gives only finite heights.
    esk_status (*survey)(const void *context, const esk_vertex *places, size_t count, float *ground, float *water,
                         esk_error *error);
    const void *context;
    esk_arena *arena;
    esk_error *error;
} esk_roadbed;

/// What is known of a vertex, as bits.
enum { ESK_ROAD_ONTO_BRIDGE = 1, ESK_ROAD_JUNCTION = 2 };

typedef struct esk_road {
    esk_polyline line;
    uint8_t *marks; ///< For each vertex. ESK_ROAD_ONTO_BRIDGE is of the way to the next.
    bool *is_low;   ///< For each vertex: whether its water is too high to be cleared from an end, within the grade.
    /// 0 for a sound road. If its ends leave it no choice, the share by which it is too steep, and 1 for a flooded end.
    double fault;
} esk_road;

/// Rounds a line's corners, and spaces its vertices evenly. Its ends stay, to the bit. With a `land`, it also irons out
/// the lattice's kinks, but for in hairpins and by the water.
esk_status esk_smooth_road(const esk_roadbed *bed, esk_polyline corners, const esk_road_land *land, esk_polyline *line);

/// Puts a vertex on the ground, or clear of the water.
esk_status esk_ground_road_end(const esk_roadbed *bed, esk_vertex *end);

/// Gives a smoothed line its heights between its ends, which stay, and finds its bridges. It follows the ground, or if
/// `keeps_heights`, its own z.
esk_status esk_profile_road(const esk_roadbed *bed, esk_polyline line, bool keeps_heights, esk_road *road);

/// Adds a road to a layout, cut at its junctions and at the ends of its bridges.
esk_status esk_lay_road_pieces(esk_layout *layout, const esk_road *road, const double attributes[ESK_WAY_ATTRIBUTES]);

#endif
