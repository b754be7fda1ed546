// Between a layout, which works in metres from a middle, and the graph: reading fields for it, storing it in a tile,
// and handing out its features.
#ifndef ESK_OPS_LAYOUTS_H
#define ESK_OPS_LAYOUTS_H

#include "graph/cache.h"
#include "graph/evaluate.h"
#include "ops/op.h"
#include "places/layout.h"

/// A tile holds one of these, then its features set by set, and then each one's vertices and attributes.
typedef struct esk_site_tile {
    uint64_t key;
    uint64_t ends[ESK_LAYOUT_SETS];
    struct esk_stored_feature {
        esk_area area;
        uint64_t offset, vertex_count; ///< Its vertices start so many bytes into the tile.
    } features[];
} esk_site_tile;

/// Lets `node` gather a set of features by itself, and refuses one of another shape.
esk_status esk_capture_features(const esk_call *call, const esk_value *features, const char *parameter, esk_shape shape,
                                esk_node *node, const esk_feature_source **source);

/// The same for points to build at or between. It refuses an endless set that is far too thick for that.
esk_status esk_capture_places(const esk_call *call, const esk_value *points, const char *parameter, esk_node *node,
                              const esk_feature_source **source);

esk_status esk_read_at_places(const esk_work *work, esk_vertex middle, const esk_xy *places, size_t count,
                              const esk_target *targets, size_t target_count, esk_arena *arena, esk_error *error);

/// Heights are held within `z`, and ids come from `key`.
esk_status esk_store_layout(const esk_work *work, const esk_layout *layout, esk_vertex middle, esk_interval z,
                            uint64_t key, esk_tile *tile);

esk_status esk_emit_layout(const esk_site_tile *tile, esk_layout_set set, esk_feature_sink *sink, esk_error *error);

/// With only its shape and its attributes filled in.
esk_feature_source esk_source_of_layout(esk_layout_set set);

#endif
