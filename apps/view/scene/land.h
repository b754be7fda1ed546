// A world as the scene streams it: what the main thread and the workers share.
#ifndef ESKER_VIEW_LAND_H
#define ESKER_VIEW_LAND_H

#include "support.h"

#include <esker/materials.h>
#include <esker/stream.h>

#include <stdatomic.h>

typedef struct land_options {
    int cells;
    double ground_step; ///< 0 to suit the world.
    double nearness;
} land_options;

/// Only `holders`, `workers` and the stream change.
typedef struct land {
    atomic_int holders;
    int workers;         ///< How many are at slow work on it. The workshop's lock guards this.
    esk_edits *no_edits; ///< A list that is never added to.
    esk_world *world;
    esk_stream *stream; ///< It has no threads of its own.
    esk_materials materials;
    const esk_layer *roads, *buildings; ///< NULL if there are none.
    int cells, top_level;
    double ground_step, nearness;
    double reach;     ///< Metres to the horizon, from near the ground.
    double sea_level; ///< The level of any water that is not fresh.
    double air;       ///< From 0, for a black sky, to 1.
    double floor;     ///< Caves are meshed down to this height.
    bool has_caves;   ///< Its chunks have meshes of `solid`, which are drawn in place of the heights.
    bool is_cut_out;  ///< It is drawn only within its extent, as a block.
    bool is_tabletop; ///< It is too small to be given the grain of grass and rock.
} land;

/// Makes a land, and holds it. `edits` may be NULL.
esk_status land_create(const esk_world *world, const esk_edits *edits, const land_options *options, land **made,
                       esk_error *error);

/// False once an edit has carved below the floor, so that the land has to be made afresh. `edits` may be NULL.
bool land_holds_edits(const land *of, const esk_edits *edits);

/// Both are safe from any thread. NULL is allowed, and the last to let go frees it.
land *land_hold(land *held_land);
void land_let_go(land *held_land);

/// Metres across a chunk.
double land_chunk_width(const land *of, int level);

/// The `detail` that a chunk was sampled at.
static inline double chunk_detail(const esk_chunk *chunk) {
    return chunk->key.level > 0 ? 2 * chunk->step : 0;
}

/// The nearest coordinate that can be sampled.
static inline double within_world(double coordinate) {
    return clamp(coordinate, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
}

/// A chunk's samples or features of a layer; NULL if it has none, or if `layer` is NULL.
const esk_chunk_layer *land_chunk_layer(const esk_chunk *chunk, const esk_layer *layer);

#endif
