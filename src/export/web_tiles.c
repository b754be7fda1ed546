// Making web tiles: one, or a block of them.
#include "base/float_mode.h"
#include "base/maths.h"
#include "base/progress.h"
#include "export/tileset.h"
#include "formats/encoder.h"
#include "formats/small_png.h"
#include "formats/vector_tile.h"
#include "world/world.h"

#define TILE_SIDE ESK_WEB_TILE_PIXELS
#define TILE_SAMPLES ((size_t)TILE_SIDE * TILE_SIDE)

/// Features are sought this share of a tile beyond it, which is as far as it holds them.
#define FEATURE_MARGIN (1.0 / 32)

/// A map's style is fitted to this many samples a side, since the first tile waits for that.
#define FITTING_SIDE 257

static esk_grid grid_of_web_tile(const esk_tileset *set, esk_web_tile tile, esk_progress progress) {
    const int64_t middle = (int64_t)(TILE_SIDE / 2) << tile.zoom;
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = grid.ny = TILE_SIDE;
    grid.i0 = (int64_t)tile.column * TILE_SIDE - middle;
    grid.j0 = middle - (int64_t)(tile.row + 1) * TILE_SIDE;
    grid.step = esk_web_tile_width(tile.zoom) / TILE_SIDE;
    grid.x_offset = grid.y_offset = grid.step / 2;
    grid.detail = esk_detail_at_zoom(set, tile.zoom);
    grid.progress = progress;
    return grid;
}

static esk_status encode_tile_heights(const esk_tileset *set, const esk_grid *grid, uint8_t *rgb, esk_arena *arena,
                                      esk_error *error) {
    float *heights;
    ESK_TAKE_RAW(heights, 2 * TILE_SAMPLES, arena, error);
    const float *water = heights + TILE_SAMPLES;
    const esk_layer_buffer buffers[] = {{set->layer->name, heights}, {"water", heights + TILE_SAMPLES}};
    ESK_TRY(esk_sample_grid_layers(set->world, buffers, set->water ? 2 : 1, grid, error));
    for (size_t n = 0; set->water && n < TILE_SAMPLES; n++)
        heights[n] = ESK_MAX(water[n], heights[n]);
    const esk_encoding encoding =
        set->info.kind == ESK_TILES_TERRARIUM ? ESK_ENCODING_TERRARIUM : ESK_ENCODING_TERRAIN_RGB;
    const esk_encoder *encoder = esk_encoder_for(encoding, set->layer, &esk_png_format);
    const esk_raster raster = {.encoder = encoder, .range = encoder->fixed_range, .window = grid, .samples = {heights}};
    for (size_t row = 0; row < TILE_SIDE; row++)
        encoder->encode(&raster, (TILE_SIDE - 1 - row) * TILE_SIDE, rgb + 3 * row * TILE_SIDE);
    return ESK_OK;
}

static esk_status fit_tile_style(const esk_tileset *set, esk_progress progress, esk_error *error) {
    esk_window_request request = ESK_WINDOW_REQUEST_DEFAULT;
    request.layer = set->layer->name;
    esk_grid window = ESK_GRID_DEFAULT;
    ESK_TRY(esk_plan_window(set->world, &request, &window, error));
    const int stride = ESK_MAX((ESK_MAX(window.nx, window.ny) - 1) / (FITTING_SIDE - 1), 1);
    window.i0 /= stride, window.nx = (window.nx - 1) / stride + 1;
    window.j0 /= stride, window.ny = (window.ny - 1) / stride + 1;
    window.step *= stride, window.y_step = 0, window.detail = 2 * window.step, window.progress = progress;
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.layer = set->layer->name;
    ESK_TRY(esk_fit_map_style(set->world, &window, &style, error));
    const esk_world_info *info = esk_world_describe(set->world);
    if (set->has_range)
        style.range = set->range;
    else if (info->has_height_range && strcmp(style.layer, "height") == 0)
        style.range = (esk_interval){info->height_range[0], info->height_range[1]};
    set->fitted->style = style, set->fitted->step = window.step;
    return ESK_OK;
}

esk_status esk_prepare_tileset(const esk_tileset *set, esk_progress progress, esk_error *error) {
    if (set->info.kind != ESK_TILES_MAP)
        return ESK_OK;
    esk_lock_take(&set->fitted->lock);
    const esk_status status = set->fitted->step > 0 ? ESK_OK : fit_tile_style(set, progress, error);
    esk_lock_give(&set->fitted->lock);
    return status;
}

/// Slopes between pixels are gentler the further out a map is, so its relief is raised to suit.
static esk_status draw_web_tile(const esk_tileset *set, const esk_grid *grid, uint8_t *rgb, esk_error *error) {
    ESK_TRY(esk_prepare_tileset(set, grid->progress, error));
    esk_map_style style = set->fitted->style;
    style.exaggeration *= sqrt(ESK_MAX(grid->step / set->fitted->step, 0.5));
    return esk_draw_map(set->world, grid, &style, rgb, error);
}

static esk_status make_picture_tile(const esk_tileset *set, esk_web_tile tile, esk_progress progress, esk_buffer *out) {
    const esk_grid grid = grid_of_web_tile(set, tile, progress);
    uint8_t *rgb;
    ESK_TAKE_RAW(rgb, 3 * TILE_SAMPLES, out->arena, out->error);
    ESK_TRY(set->info.kind == ESK_TILES_MAP ? draw_web_tile(set, &grid, rgb, out->error)
                                            : encode_tile_heights(set, &grid, rgb, out->arena, out->error));
    return esk_encode_small_png(rgb, TILE_SIDE, 3, out);
}

static esk_interval side_to_search(const esk_world_info *info, int axis, esk_interval side) {
    const double margin = FEATURE_MARGIN * (side.high - side.low);
    const double limit = info->has_extent ? info->extent[axis] / 2 : ESK_MAX_COORDINATE;
    return (esk_interval){esk_clamp(side.low - margin, -limit, limit), esk_clamp(side.high + margin, -limit, limit)};
}

static esk_status make_vector_tile(const esk_tileset *set, esk_web_tile tile, esk_progress progress, esk_buffer *out) {
    const esk_world_info *info = esk_world_describe(set->world);
    const esk_interval x = esk_web_tile_x(tile), y = esk_web_tile_y(tile);
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = side_to_search(info, 0, x), query.y = side_to_search(info, 1, y);
    query.detail = esk_feature_detail_at_zoom(set, tile.zoom), query.progress = progress;
    for (size_t n = 0; n < set->features.count; n++) {
        const esk_tiled_features *tiled = &set->features.items[n];
        if (tile.zoom < tiled->min_zoom)
            continue;
        esk_features *found;
        ESK_TRY(esk_find_features(set->world, tiled->layer->name, &query, &found, out->error));
        const esk_status status = esk_add_vector_layer(out, tiled->layer, found, x, y);
        esk_features_destroy(found);
        ESK_TRY(status);
    }
    return ESK_OK;
}

esk_status esk_tileset_make(const esk_tileset *set, esk_web_tile tile, const esk_progress *progress,
                            esk_receiver receiver, esk_error *error) {
    if (!set || !receiver.take)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the set of tiles or the receiver is NULL");
    if (!esk_tileset_holds(set, tile))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the tile %d/%d/%d is outside the set's bounds or zooms", tile.zoom,
                        tile.column, tile.row);
    esk_arena arena = {.memory = esk_world_memory(set->world)};
    esk_buffer out = {.arena = &arena, .error = error};
    const esk_float_mode mode = esk_float_mode_enter();
    esk_status status = (set->info.kind == ESK_TILES_FEATURES ? make_vector_tile : make_picture_tile)(
        set, tile, esk_given_progress(progress), &out);
    esk_float_mode_leave(mode);
    if (status == ESK_OK)
        status = receiver.take(receiver.user, out.size > 0 ? (const void *)out.bytes : "", out.size, error);
    esk_arena_clear(&arena);
    return status;
}

typedef struct block_making {
    const esk_tileset *set;
    esk_web_tile tiles[ESK_MAX_TILE_BLOCK_SIDE * ESK_MAX_TILE_BLOCK_SIDE];
    esk_tile_taker *take;
    void *user;
    esk_progress pulse;
} block_making;

typedef struct tile_in_block {
    const block_making *block;
    esk_web_tile tile;
} tile_in_block;

static esk_status pass_on_tile(void *user, const void *bytes, size_t size, esk_error *error) {
    const tile_in_block *made = user;
    return made->block->take(made->block->user, made->tile, bytes, size, error);
}

static bool is_block_wanted(void *pulse, double done) {
    (void)done;
    return esk_check_pulse(pulse, NULL) == ESK_OK;
}

static esk_status make_tile_in_block(void *context, size_t item, int lane, esk_error *error) {
    (void)lane;
    block_making *block = context;
    tile_in_block made = {block, block->tiles[item]};
    return esk_tileset_make(block->set, made.tile, &(esk_progress){is_block_wanted, &block->pulse},
                            (esk_receiver){pass_on_tile, &made}, error);
}

/// Every other bit of a number, from the lowest. Counting so walks a square quarter by quarter (Morton, 1966).
static int even_bits(int number) {
    return (number & 1) | (number >> 1 & 2) | (number >> 2 & 4) | (number >> 3 & 8);
}

esk_status esk_tileset_make_block(const esk_tileset *set, const esk_tile_block *block, const esk_progress *progress,
                                  esk_tile_taker *take, void *user, esk_error *error) {
    if (!set || !block || !take)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the set of tiles, the block or its taker is NULL");
    if (!esk_tileset_holds(set, block->corner))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the block is outside the set's bounds or zooms");
    block_making making = {.set = set, .take = take, .user = user};
    esk_loop loop = {0, make_tile_in_block, &making, esk_given_progress(progress), &making.pulse};
    for (int n = 0; n < (int)ESK_COUNT(making.tiles); n++) {
        const int column = even_bits(n), row = even_bits(n >> 1);
        if (block->is_wanted[row][column])
            making.tiles[loop.count++] =
                (esk_web_tile){block->corner.zoom, block->corner.column + column, block->corner.row + row};
    }
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = esk_prepare_tileset(set, (esk_progress){0}, error);
    esk_float_mode_leave(mode);
    return status == ESK_OK ? esk_run_loop(esk_world_workers(set->world), &loop, error) : status;
}
