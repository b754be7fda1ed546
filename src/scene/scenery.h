// What scenery is made of: tiles, each with the bodies of one chunk's column or of one brick of `solid`.
#ifndef ESK_SCENE_SCENERY_H
#define ESK_SCENE_SCENERY_H

#include "collide/space.h"

#include <esker/chunk.h>
#include <esker/scenery.h>

enum {
    ESK_SCENERY_COLUMN_CELLS = 64,
    ESK_SCENERY_BRICK_CELLS = 32,
    ESK_SCENERY_LAYERS = 3,
};

/// The `k` of a column.
#define ESK_SCENERY_COLUMN INT64_MIN

typedef struct esk_scenery_key {
    int64_t i, j, k;
} esk_scenery_key;

typedef struct esk_scenery_tile {
    esk_scenery_key key;
    uint64_t last_needed;
    bool is_stale;          ///< Whether edits have changed what it stands for.
    esk_body ground;        ///< 0 for none.
    const esk_chunk *chunk; ///< Of a column.
    /// For each of the chunk's features, layer after layer; 0 for one with no shape. The tiles that a feature spans
    /// share its body.
    esk_body *features;
} esk_scenery_tile;

struct esk_scenery {
    esk_space *space;
    const esk_world *world; ///< With the edits so far.
    esk_scenery_options options;
    bool has_columns, has_bricks;
    double feature_reach; ///< How many metres a feature's body may reach beyond its tiles.
    esk_chunk_options chunk_options;
    esk_chunk_choice layers[ESK_SCENERY_LAYERS];
    uint32_t layer_groups[ESK_SCENERY_LAYERS];
    ESK_ARRAY(esk_scenery_tile) tiles; ///< In order of key.
    uint64_t clock;                    ///< Counts updates.
    esk_scenery_report report;
};

// These are from scenery_tiles.c.

/// NULL if it is not loaded.
esk_scenery_tile *esk_find_scenery_tile(const esk_scenery *scenery, esk_scenery_key key);

/// Loads a tile. If it is loaded already, what is still there keeps its handle.
esk_status esk_load_scenery_tile(esk_scenery *scenery, esk_scenery_key key, esk_error *error);

void esk_drop_scenery_tile(esk_scenery *scenery, size_t index);

/// Whether the edits of `world`, from index `since` on, may change a tile.
bool esk_scenery_tile_is_touched(const esk_scenery *scenery, const esk_scenery_tile *tile, const esk_world *world,
                                 size_t since);

#endif
