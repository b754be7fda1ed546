// What raster ops share: a field filtered on a lattice that is anchored to the world, and then sampled like any other.
//
// Level 0 has nodes `cell` apart, and each further level twice as far. A request takes the coarsest that is no wider
// than its `detail`. A level reads its input at a detail of twice its spacing, the finest wave that it can hold; so a
// lattice never asks another for a level finer than its own, however many feed one another.
#ifndef ESK_OPS_LATTICE_H
#define ESK_OPS_LATTICE_H

#include "land/patch.h"
#include "ops/op.h"

/// The closest that nodes may lie, in metres.
#define ESK_FINEST_CELL 0.01

typedef struct esk_lattice esk_lattice;

/// One tile that is being made.
typedef struct esk_lattice_tile {
    const esk_lattice *lattice;
    const esk_work *work;
    esk_patch patch;    ///< The input at the tile's nodes, and in its halo.
    int64_t i0, j0;     ///< The node at the corner of the halo.
    double spacing;     ///< Metres between this level's nodes.
    double detail;      ///< At which the input is read.
    esk_arena *scratch; ///< Lasts until the tile is made.
} esk_lattice_tile;

/// How a sort of lattice is computed.
typedef struct esk_lattice_filter {
    const char *name; ///< Part of each tile's key.
    /// How many nodes around one its value reads, given the lattice's `length` in cells.
    int (*halo)(double cells);
    /// Writes a finite value for each of the tile's nodes.
    esk_status (*fill)(const esk_lattice_tile *tile, float *nodes, esk_error *error);
    /// Whether samples pass through the nodes, by Catmull and Rom's spline. Otherwise they follow the cubic B-spline,
    /// which is smoother and never overshoots.
    bool interpolates;
    esk_interval limits; ///< Samples are held to these.
} esk_lattice_filter;

struct esk_lattice {
    const esk_lattice_filter *filter;
    double cell;        ///< Metres.
    double length;      ///< The filter's radius or reach, in metres.
    double bearing;     ///< Degrees, for a filter that has a direction.
    esk_interval range; ///< Holds every sample, once the filter's limits apply.

    // Filled in by esk_add_lattice.
    esk_node_id input;
    esk_digest settings;
};

/// Makes `result` the field that filters `input`. `lattice` is copied.
esk_status esk_add_lattice(const esk_call *call, const esk_lattice *lattice, const esk_value *input, esk_value *result);

// The filters that other ops build on, from rasters.c.

esk_status esk_blur_field(const esk_call *call, const esk_value *field, double radius, double cell, esk_value *result);
esk_status esk_distance_field(const esk_call *call, const esk_value *condition, double reach, double cell,
                              esk_value *result);

#endif
