// What a set of web tiles is made of.
#ifndef ESK_EXPORT_TILESET_H
#define ESK_EXPORT_TILESET_H

#include "base/arena.h"
#include "base/threads.h"
#include "formats/web_pyramid.h"

#include <jansson.h>

/// A layer of a vector tile.
typedef struct esk_tiled_features {
    const esk_layer *layer;
    int min_zoom; ///< Further out it would be specks, found at great cost.
} esk_tiled_features;

/// A map's style, which is fitted when a tile first needs it.
typedef struct esk_fitted_style {
    esk_lock lock;
    double step; ///< That it was fitted at; 0 until then.
    esk_map_style style;
} esk_fitted_style;

struct esk_tileset {
    const esk_world *world;
    esk_arena arena;
    esk_tileset_info info;
    esk_web_pyramid pyramid;
    int finest_zoom;        ///< From here on, tiles have all of the world's detail.
    const esk_layer *layer; ///< NULL for all the features.
    const esk_layer *water; ///< For a surface, if the world has any.
    ESK_ARRAY(esk_tiled_features) features;
    bool has_range;
    esk_interval range;
    esk_fitted_style *fitted;
};

/// The `detail` at which a zoom is sampled.
double esk_detail_at_zoom(const esk_tileset *set, int zoom);

/// The same for features, which are lines and so can be finer than a pixel.
double esk_feature_detail_at_zoom(const esk_tileset *set, int zoom);

/// Does now whatever the first tile would otherwise do while others wait. From web_tiles.c.
esk_status esk_prepare_tileset(const esk_tileset *set, esk_progress progress, esk_error *error);

/// The set's TileJSON, which the caller owns; NULL if memory is short. From tile_json.c.
json_t *esk_describe_tileset(const esk_tileset *set, const char *address);

/// The last part of the world's name, or "world" if that is not UTF-8. From tile_json.c.
json_t *esk_web_name(const esk_world *world);

/// Takes over `document`, which may be NULL for lack of memory. From tile_json.c.
esk_status esk_give_json(json_t *document, esk_receiver receiver, esk_error *error);

#endif
