// Settling what a set of web tiles holds.
#include "export/tileset.h"

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/maths.h"
#include "scene/map_subject.h"
#include "world/feature_squares.h"
#include "world/finest_step.h"
#include "world/world.h"

#include <string.h>

/// A layer is in a vector tile only if finding it works through at most this many of its squares.
#define MOST_SQUARES_A_TILE 1024

/// Points that have no names, such as trees, appear only in this many of the finest zooms.
#define ZOOMS_OF_NAMELESS_POINTS 3

/// Erosion has a coarsest level, beyond which a tile costs as much as its area. This many cells across is about a
/// second.
#define MOST_CELLS_A_TILE 32768

/// In an endless world, features are sought no finer than the map's own detail where a pixel is wider than this.
#define COARSEST_FINE_PIXEL 64.0

const char *esk_tile_kind_name(esk_tile_kind kind) {
    static const char *const names[] = {"terrain-rgb", "terrarium", "surface", "map", "features"};
    return (size_t)kind < ESK_COUNT(names) ? names[kind] : NULL;
}

static double pixel_at_zoom(int zoom) {
    return esk_web_tile_width(zoom) / ESK_WEB_TILE_PIXELS;
}

double esk_detail_at_zoom(const esk_tileset *set, int zoom) {
    return zoom < set->finest_zoom ? 2 * pixel_at_zoom(zoom) : 0;
}

double esk_feature_detail_at_zoom(const esk_tileset *set, int zoom) {
    const bool is_vast = !esk_world_describe(set->world)->has_extent && pixel_at_zoom(zoom) > COARSEST_FINE_PIXEL;
    return esk_detail_at_zoom(set, zoom) / (is_vast ? 1 : 4);
}

static int least_zoom_of_features(const esk_tileset *set, const esk_layer *layer) {
    const esk_world_info *info = esk_world_describe(set->world);
    const double widest = info->has_extent ? ESK_MAX(info->extent[0], info->extent[1]) : ESK_WEB_MAP_WIDTH;
    const bool is_speckle = layer->shape == ESK_SHAPE_POINT && !layer->has_names;
    const int least = is_speckle ? set->finest_zoom + 1 - ZOOMS_OF_NAMELESS_POINTS : 0;
    int zoom = ESK_MAX_ZOOM;
    while (zoom > least && esk_feature_squares_within(set->world, layer, ESK_MIN(esk_web_tile_width(zoom - 1), widest),
                                                      esk_feature_detail_at_zoom(set, zoom - 1)) <= MOST_SQUARES_A_TILE)
        zoom--;
    return zoom;
}

static esk_status choose_tiled_features(esk_tileset *set, esk_error *error) {
    if (set->layer && set->layer->kind != ESK_KIND_FEATURES)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' has no features: it has a value at each position",
                        set->layer->name);
    const esk_layer *layer;
    for (size_t n = 0; (layer = esk_world_layer_at(set->world, n)); n++)
        if (set->layer ? layer == set->layer : layer->kind == ESK_KIND_FEATURES && !strchr(layer->name, '.'))
            ESK_PUSH(set->features, &set->arena, error,
                     (esk_tiled_features){layer, least_zoom_of_features(set, layer)});
    return ESK_OK;
}

static esk_status choose_tiled_layers(esk_tileset *set, const esk_tileset_options *options, esk_error *error) {
    const char *kind = esk_tile_kind_name(options->kind);
    if (!kind)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no kind of tile numbered %d", (int)options->kind);
    if (options->layer || options->kind != ESK_TILES_FEATURES) {
        set->layer = esk_world_find_layer(set->world, options->layer ? options->layer : "height", error);
        ESK_TRY(set->layer ? ESK_OK : ESK_ERROR_ARGUMENT);
    }
    if (options->kind == ESK_TILES_FEATURES)
        return choose_tiled_features(set, error);
    if (options->kind == ESK_TILES_MAP ? set->layer->kind == ESK_KIND_FEATURES : !esk_holds_amounts(set->layer))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s tiles need %s at each position, which '%s' does not have", kind,
                        options->kind == ESK_TILES_MAP ? "a value" : "a number", set->layer->name);
    if (options->kind == ESK_TILES_SURFACE)
        set->water = esk_layer_of_kind(set->world, "water", ESK_KIND_FIELD);
    return ESK_OK;
}

static esk_interval side_on_web_map(const esk_world_info *info, int axis) {
    const double half = (info->has_extent ? ESK_MIN(info->extent[axis], ESK_WEB_MAP_WIDTH) : ESK_WEB_MAP_WIDTH) / 2;
    return (esk_interval){-half, half};
}

static int least_affordable_zoom(const esk_world *world, int most) {
    const esk_layer *layer;
    int zoom = 0;
    for (size_t n = 0; !esk_world_describe(world)->has_extent && (layer = esk_world_layer_at(world, n)); n++)
        while (layer->cell > 0 && zoom < most && esk_web_tile_width(zoom) > MOST_CELLS_A_TILE * layer->cell)
            zoom++;
    return zoom;
}

static esk_status settle_pyramid(esk_tileset *set, const esk_tileset_options *options, esk_error *error) {
    const esk_world_info *info = esk_world_describe(set->world);
    while (set->finest_zoom < ESK_MAX_ZOOM && pixel_at_zoom(set->finest_zoom) > esk_finest_step(set->world))
        set->finest_zoom++;
    esk_web_pyramid *pyramid = &set->pyramid;
    *pyramid = (esk_web_pyramid){side_on_web_map(info, 0), side_on_web_map(info, 1), options->min_zoom,
                                 options->max_zoom == -1 ? set->finest_zoom : options->max_zoom};
    if (options->min_zoom == -1)
        pyramid->min_zoom = least_affordable_zoom(set->world, ESK_MIN(pyramid->max_zoom, ESK_MAX_ZOOM));
    if (!esk_is_sound_pyramid(pyramid))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the zooms are %d to %d, and must be from 0 to %d, the least first",
                        pyramid->min_zoom, pyramid->max_zoom, ESK_MAX_ZOOM);
    if (options->has_bounds)
        pyramid->x = options->x, pyramid->y = options->y;
    if (!esk_is_sound_pyramid(pyramid))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "the bounds must run from west to east and from south to north, within the web map's %.0f m of "
                        "the origin",
                        ESK_WEB_MAP_WIDTH / 2);
    return ESK_OK;
}

static esk_status settle_tile_range(esk_tileset *set, const esk_tileset_options *options, esk_error *error) {
    set->has_range = options->has_range, set->range = options->has_range ? options->range : (esk_interval){0, 0};
    if (set->has_range && options->kind != ESK_TILES_MAP)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s tiles take no range", esk_tile_kind_name(options->kind));
    if (set->has_range &&
        !(set->range.low < set->range.high && set->range.low >= -FLT_MAX && set->range.high <= FLT_MAX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the range must be finite, the low end first");
    return ESK_OK;
}

static void identify_tileset(esk_tileset *set) {
    esk_digest digest = esk_digest_of(esk_world_describe(set->world)->fingerprint);
    esk_digest_word(&digest, ESK_TILES_VERSION);
    esk_digest_word(&digest, set->info.kind);
    esk_digest_text(&digest, set->layer ? set->layer->name : "");
    esk_digest_number(&digest, set->range.low);
    esk_digest_number(&digest, set->range.high);
    for (size_t n = 0; n < set->features.count; n++) // Their order, unlike that of other lines, is in the bytes.
        esk_digest_text(&digest, set->features.items[n].layer->name);
    esk_spell_digest(digest, set->info.identity);
}

static esk_status settle_tileset(esk_tileset *set, const esk_tileset_options *options, esk_error *error) {
    ESK_TRY(settle_pyramid(set, options, error));
    ESK_TRY(choose_tiled_layers(set, options, error));
    ESK_TRY(settle_tile_range(set, options, error));
    ESK_TAKE(set->fitted, 1, &set->arena, error);
    esk_lock_init(&set->fitted->lock);
    const bool is_vector = options->kind == ESK_TILES_FEATURES;
    set->info = (esk_tileset_info){.kind = options->kind,
                                   .extension = is_vector ? "pbf" : "png",
                                   .media_type = is_vector ? "application/vnd.mapbox-vector-tile" : "image/png",
                                   .x = set->pyramid.x,
                                   .y = set->pyramid.y,
                                   .min_zoom = set->pyramid.min_zoom,
                                   .max_zoom = set->pyramid.max_zoom,
                                   .tile_count = esk_pyramid_tile_count(&set->pyramid)};
    identify_tileset(set);
    return ESK_OK;
}

esk_status esk_tileset_create(const esk_world *world, const esk_tileset_options *options, esk_tileset **set,
                              esk_error *error) {
    if (set)
        *set = NULL;
    if (!world || !set)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world or the place for its tiles is NULL");
    esk_tileset_options settled = ESK_TILESET_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(options, &settled, sizeof settled, "esk_tileset_options", error));
    esk_tileset *made = esk_allocate(esk_world_memory(world), 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = (esk_tileset){.world = world, .arena.memory = esk_world_memory(world)};
    esk_world_hold(world);
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = settle_tileset(made, &settled, error);
    esk_float_mode_leave(mode);
    if (status == ESK_OK)
        *set = made;
    else
        esk_tileset_destroy(made);
    return status;
}

void esk_tileset_destroy(esk_tileset *set) {
    if (!set)
        return;
    const esk_world *world = set->world;
    if (set->fitted)
        esk_lock_destroy(&set->fitted->lock);
    esk_arena_clear(&set->arena);
    esk_release(esk_world_memory(world), set);
    esk_world_let_go(world);
}

const esk_tileset_info *esk_tileset_describe(const esk_tileset *set) {
    return set ? &set->info : NULL;
}

bool esk_tileset_holds(const esk_tileset *set, esk_web_tile tile) {
    return set && esk_pyramid_holds(&set->pyramid, tile);
}
