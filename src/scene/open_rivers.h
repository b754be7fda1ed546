// The parts of rivers that run in the open. Their lines know nothing of what was later built over them.
#ifndef ESK_SCENE_OPEN_RIVERS_H
#define ESK_SCENE_OPEN_RIVERS_H

#include "base/arena.h"

#include <esker/features.h>

typedef struct esk_river_piece {
    const esk_feature *river;
    size_t segment; ///< The vertex before it.
    esk_vertex from, to;
} esk_river_piece;

typedef ESK_ARRAY(esk_river_piece) esk_river_pieces;

/// Cuts rivers into pieces a few steps long, and lists in order those within `margin` steps of a grid that are not
/// buried. A piece is the same whatever the grid's size. Without a `water` to judge by, or heights of its own, a river
/// is never buried.
esk_status esk_cut_open_rivers(const esk_world *world, const esk_features *rivers, const esk_grid *grid, double margin,
                               esk_arena *arena, esk_river_pieces *pieces, esk_error *error);

#endif
