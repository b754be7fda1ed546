#include "formats/web_pyramid.h"

#include "base/maths.h"

#define HALF_WEB_MAP (ESK_WEB_MAP_WIDTH / 2)

/// Blocks are the widest that leave a zoom this many: wide ones keep caches warm, and many share out evenly.
#define LEAST_BLOCKS_A_ZOOM 256
#define LEAST_TILE_BLOCK_SIDE 4

double esk_web_tile_width(int zoom) {
    return ldexp(ESK_WEB_MAP_WIDTH, -zoom);
}

esk_interval esk_web_tile_x(esk_web_tile tile) {
    const double width = esk_web_tile_width(tile.zoom), first = tile.column - ldexp(0.5, tile.zoom);
    return (esk_interval){first * width, (first + 1) * width};
}

esk_interval esk_web_tile_y(esk_web_tile tile) {
    const double width = esk_web_tile_width(tile.zoom), last = ldexp(0.5, tile.zoom) - tile.row;
    return (esk_interval){(last - 1) * width, last * width};
}

double esk_web_longitude(double x) {
    return 180 * x / HALF_WEB_MAP;
}

double esk_web_latitude(double y) {
    const double growth = esk_exp2(ESK_PI * y / HALF_WEB_MAP / ESK_LN2);
    return esk_atan2(growth - 1 / growth, 2);
}

static bool is_on_web_map(esk_interval side) {
    return side.low >= -HALF_WEB_MAP && side.low < side.high && side.high <= HALF_WEB_MAP;
}

bool esk_is_sound_pyramid(const esk_web_pyramid *pyramid) {
    return is_on_web_map(pyramid->x) && is_on_web_map(pyramid->y) && pyramid->min_zoom >= 0 &&
           pyramid->min_zoom <= pyramid->max_zoom && pyramid->max_zoom <= ESK_MAX_ZOOM;
}

esk_web_pyramid esk_join_pyramids(const esk_web_pyramid *a, const esk_web_pyramid *b) {
    return (esk_web_pyramid){{ESK_MIN(a->x.low, b->x.low), ESK_MAX(a->x.high, b->x.high)},
                             {ESK_MIN(a->y.low, b->y.low), ESK_MAX(a->y.high, b->y.high)},
                             ESK_MIN(a->min_zoom, b->min_zoom),
                             ESK_MAX(a->max_zoom, b->max_zoom)};
}

/// The first tile that meets an interval, counted from its low end's side of the map, and how many do.
static int tiles_along(esk_interval side, int zoom, int *count) {
    const double width = esk_web_tile_width(zoom), middle = ldexp(0.5, zoom);
    const double first = ESK_MIN(floor(side.low / width + middle), 2 * middle - 1);
    *count = (int)ESK_MAX(ceil(side.high / width + middle) - first, 1);
    return (int)first;
}

static esk_tile_span span_of_zoom(const esk_web_pyramid *pyramid, int zoom) {
    esk_tile_span span = {.corner.zoom = zoom};
    span.corner.column = tiles_along(pyramid->x, zoom, &span.columns);
    span.corner.row = tiles_along((esk_interval){-pyramid->y.high, -pyramid->y.low}, zoom, &span.rows);
    return span;
}

bool esk_pyramid_holds(const esk_web_pyramid *pyramid, esk_web_tile tile) {
    if (tile.zoom < pyramid->min_zoom || tile.zoom > pyramid->max_zoom)
        return false;
    const esk_tile_span all = span_of_zoom(pyramid, tile.zoom);
    return tile.column >= all.corner.column && tile.column < all.corner.column + all.columns &&
           tile.row >= all.corner.row && tile.row < all.corner.row + all.rows;
}

static uint64_t blocks_across(int tiles, int side) {
    return (uint64_t)((tiles + side - 1) / side);
}

static uint64_t blocks_in(esk_tile_span all, int side) {
    return blocks_across(all.columns, side) * blocks_across(all.rows, side);
}

static int block_side_for(esk_tile_span all) {
    int side = ESK_MAX_TILE_BLOCK_SIDE;
    while (side > LEAST_TILE_BLOCK_SIDE && blocks_in(all, side) < LEAST_BLOCKS_A_ZOOM)
        side /= 2;
    return side;
}

uint64_t esk_pyramid_tile_count(const esk_web_pyramid *pyramid) {
    uint64_t count = 0;
    for (int zoom = pyramid->min_zoom; zoom <= pyramid->max_zoom; zoom++)
        count += blocks_in(span_of_zoom(pyramid, zoom), 1);
    return count;
}

uint64_t esk_pyramid_block_count(const esk_web_pyramid *pyramid) {
    uint64_t count = 0;
    for (int zoom = pyramid->min_zoom; zoom <= pyramid->max_zoom; zoom++) {
        const esk_tile_span all = span_of_zoom(pyramid, zoom);
        count += blocks_in(all, block_side_for(all));
    }
    return count;
}

esk_tile_span esk_pyramid_block(const esk_web_pyramid *pyramid, uint64_t index) {
    esk_tile_span all = span_of_zoom(pyramid, pyramid->min_zoom);
    while (index >= blocks_in(all, block_side_for(all))) {
        index -= blocks_in(all, block_side_for(all));
        all = span_of_zoom(pyramid, all.corner.zoom + 1);
    }
    const int side = block_side_for(all);
    const uint64_t across = blocks_across(all.columns, side);
    const int column = (int)(index % across) * side, row = (int)(index / across) * side;
    return (esk_tile_span){{all.corner.zoom, all.corner.column + column, all.corner.row + row},
                           ESK_MIN(side, all.columns - column),
                           ESK_MIN(side, all.rows - row)};
}
