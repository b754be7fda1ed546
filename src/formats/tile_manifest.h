// What an output of web tiles says of itself: its TileJSON, whose member `esker` has the format's version, the identity
// of the tiles, and their bounds in metres.
#ifndef ESK_FORMATS_TILE_MANIFEST_H
#define ESK_FORMATS_TILE_MANIFEST_H

#include "formats/web_pyramid.h"

#include <jansson.h>

/// Sets all the members that give bounds and zooms. Returns false if memory is short.
bool esk_place_manifest(json_t *manifest, const esk_web_pyramid *pyramid);

/// Checks a manifest that was read from `path`, and gives its bounds and zooms. `manifest` may be NULL.
esk_status esk_check_manifest(json_t *manifest, const char *path, esk_web_pyramid *pyramid, esk_error *error);

/// Refuses the manifest of `path` unless its tiles have the identity of those of `wanted`.
esk_status esk_match_manifests(json_t *found, json_t *wanted, const char *path, esk_error *error);

/// Of a manifest that has a `format`, as one that is checked does.
bool esk_has_vector_tiles(json_t *manifest);

#endif
