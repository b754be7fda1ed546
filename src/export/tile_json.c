// A set of web tiles as TileJSON 3.0.
#include "base/float_mode.h"
#include "export/tileset.h"
#include "formats/system.h"
#include "formats/tile_manifest.h"

#include <stdlib.h>
#include <string.h>

json_t *esk_web_name(const esk_world *world) {
    json_t *name = json_string(esk_last_part(esk_world_describe(world)->name));
    return name ? name : json_string("world");
}

/// An attribute that is named in a file of shapes, and not in UTF-8, goes unlisted.
static json_t *describe_vector_layer(const esk_tiled_features *tiled) {
    json_t *fields = json_object();
    for (size_t n = 0; n < tiled->layer->attribute_count; n++)
        json_object_set_new(fields, tiled->layer->attribute_names[n], json_string("Number"));
    if (tiled->layer->has_names)
        json_object_set_new(fields, "name", json_string("String"));
    return json_pack("{s:s, s:i, s:o}", "id", tiled->layer->name, "minzoom", tiled->min_zoom, "fields", fields);
}

static json_t *describe_vector_layers(const esk_tileset *set) {
    json_t *layers = json_array();
    for (size_t n = 0; n < set->features.count; n++) {
        if (json_array_append_new(layers, describe_vector_layer(&set->features.items[n])) != 0) {
            json_decref(layers);
            return NULL;
        }
    }
    return layers;
}

static json_t *members_of_kind(const esk_tileset *set) {
    if (set->info.kind == ESK_TILES_FEATURES)
        return json_pack("{s:o}", "vector_layers", describe_vector_layers(set));
    const char *encoding = set->info.kind == ESK_TILES_TERRARIUM ? "terrarium" : "mapbox";
    return json_pack("{s:i, s:s*}", "tileSize", ESK_WEB_TILE_PIXELS, "encoding",
                     set->info.kind == ESK_TILES_MAP ? NULL : encoding);
}

json_t *esk_describe_tileset(const esk_tileset *set, const char *address) {
    json_t *own = json_pack("{s:i, s:s, s:s, s:s, s:s*}", "version", ESK_TILES_VERSION, "identity", set->info.identity,
                            "fingerprint", esk_world_describe(set->world)->fingerprint, "kind",
                            esk_tile_kind_name(set->info.kind), "layer", set->layer ? set->layer->name : NULL);
    json_t *document =
        json_pack("{s:s, s:o, s:s, s:s, s:[s], s:o}", "tilejson", "3.0.0", "name", esk_web_name(set->world), "scheme",
                  "xyz", "format", set->info.extension, "tiles", address, "esker", own);
    const esk_float_mode mode = esk_float_mode_enter();
    const bool is_whole =
        esk_place_manifest(document, &set->pyramid) && json_object_update_new(document, members_of_kind(set)) == 0;
    esk_float_mode_leave(mode);
    if (is_whole)
        return document;
    json_decref(document);
    return NULL;
}

esk_status esk_give_json(json_t *document, esk_receiver receiver, esk_error *error) {
    char *text = json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(document);
    if (!text)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for JSON, or an address is not UTF-8");
    const esk_status status = receiver.take(receiver.user, text, strlen(text), error);
    free(text);
    return status;
}

esk_status esk_tileset_json(const esk_tileset *set, const char *address, esk_receiver receiver, esk_error *error) {
    if (!set || !address || !receiver.take)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the set of tiles, the address or the receiver is NULL");
    return esk_give_json(esk_describe_tileset(set, address), receiver, error);
}
