// Where web tiles lie, and which of them cover an area.
#ifndef ESK_FORMATS_WEB_PYRAMID_H
#define ESK_FORMATS_WEB_PYRAMID_H

#include "base/error.h"

#include <esker/io.h>

/// The tiles that meet a rectangle, in metres, at some zooms.
typedef struct esk_web_pyramid {
    esk_interval x, y;
    int min_zoom, max_zoom;
} esk_web_pyramid;

/// Of a tile, in metres.
double esk_web_tile_width(int zoom);

esk_interval esk_web_tile_x(esk_web_tile tile);
esk_interval esk_web_tile_y(esk_web_tile tile);

/// In degrees.
double esk_web_longitude(double x);
double esk_web_latitude(double y);

/// Whether it is not empty, and lies on the web map.
bool esk_is_sound_pyramid(const esk_web_pyramid *pyramid);

/// The smallest that holds both.
esk_web_pyramid esk_join_pyramids(const esk_web_pyramid *a, const esk_web_pyramid *b);

bool esk_pyramid_holds(const esk_web_pyramid *pyramid, esk_web_tile tile);
uint64_t esk_pyramid_tile_count(const esk_web_pyramid *pyramid);

/// Blocks run from the coarsest zoom to the finest, and row by row within each.
uint64_t esk_pyramid_block_count(const esk_web_pyramid *pyramid);

/// A block's tiles, which run east and south from its corner.
typedef struct esk_tile_span {
    esk_web_tile corner;
    int columns, rows;
} esk_tile_span;

esk_tile_span esk_pyramid_block(const esk_web_pyramid *pyramid, uint64_t index);

/// The tiles of a span, row by row.
static inline esk_web_tile esk_span_tile(esk_tile_span span, int n) {
    return (esk_web_tile){span.corner.zoom, span.corner.column + n % span.columns, span.corner.row + n / span.columns};
}

#endif
