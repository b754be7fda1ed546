#include "formats/tile_manifest.h"

#include "base/maths.h"

#include <string.h>

/// The zoom at which the pyramid is a few tiles across.
static int opening_zoom(const esk_web_pyramid *pyramid) {
    const double side = ESK_MAX(pyramid->x.high - pyramid->x.low, pyramid->y.high - pyramid->y.low);
    int zoom = pyramid->min_zoom;
    while (zoom < pyramid->max_zoom && esk_web_tile_width(zoom) > side)
        zoom++;
    return zoom;
}

bool esk_place_manifest(json_t *manifest, const esk_web_pyramid *pyramid) {
    const esk_interval x = pyramid->x, y = pyramid->y;
    json_t *members = json_pack("{s:[ffff], s:[ffi], s:i, s:i}", "bounds", esk_web_longitude(x.low),
                                esk_web_latitude(y.low), esk_web_longitude(x.high), esk_web_latitude(y.high), "center",
                                esk_web_longitude((x.low + x.high) / 2), esk_web_latitude((y.low + y.high) / 2),
                                opening_zoom(pyramid), "minzoom", pyramid->min_zoom, "maxzoom", pyramid->max_zoom);
    return json_object_update_new(manifest, members) == 0 &&
           json_object_set_new(json_object_get(manifest, "esker"), "metres",
                               json_pack("[ffff]", x.low, y.low, x.high, y.high)) == 0;
}

static const char *own_member(json_t *manifest, const char *name) {
    const char *text = json_string_value(json_object_get(json_object_get(manifest, "esker"), name));
    return text ? text : "";
}

esk_status esk_check_manifest(json_t *manifest, const char *path, esk_web_pyramid *pyramid, esk_error *error) {
    double version;
    if (json_unpack(manifest, "{s:{s:F}}", "esker", "version", &version) != 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' holds something other than esker's tiles", path);
    if (version != ESK_TILES_VERSION)
        return ESK_FAIL(error, ESK_ERROR_READ, "'%s' holds tiles in format %g, and esker %s has format %d", path,
                        version, ESK_VERSION, ESK_TILES_VERSION);
    const char *format;
    if (json_unpack(manifest, "{s:s, s:i, s:i, s:{s:[FFFF]}}", "format", &format, "minzoom", &pyramid->min_zoom,
                    "maxzoom", &pyramid->max_zoom, "esker", "metres", &pyramid->x.low, &pyramid->y.low,
                    &pyramid->x.high, &pyramid->y.high) != 0 ||
        !esk_is_sound_pyramid(pyramid) || !*own_member(manifest, "identity") ||
        (esk_has_vector_tiles(manifest) && !json_is_array(json_object_get(manifest, "vector_layers"))))
        return ESK_FAIL(error, ESK_ERROR_READ, "the description of the tiles in '%s' is damaged", path);
    return ESK_OK;
}

static bool agree_on(json_t *a, json_t *b, const char *name) {
    return strcmp(own_member(a, name), own_member(b, name)) == 0;
}

esk_status esk_match_manifests(json_t *found, json_t *wanted, const char *path, esk_error *error) {
    if (agree_on(found, wanted, "identity"))
        return ESK_OK;
    if (!agree_on(found, wanted, "fingerprint"))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "'%s' holds tiles of another world: its fingerprint is %.32s, and not %.32s", path,
                        own_member(found, "fingerprint"), own_member(wanted, "fingerprint"));
    return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                    "'%s' holds tiles of this world with another kind, layer or range: %.40s tiles of %.80s", path,
                    own_member(found, "kind"),
                    *own_member(found, "layer") ? own_member(found, "layer") : "every layer");
}

bool esk_has_vector_tiles(json_t *manifest) {
    return strcmp(json_string_value(json_object_get(manifest, "format")), "pbf") == 0;
}
