// A pixel takes the most ink that any segment gives it, measured from the world's origin and not the tile's, so neither
// the order of the rivers nor the tile matters.
#include "scene/river_ink.h"

#include "base/maths.h"
#include "base/progress.h"
#include "scene/open_rivers.h"
#include "scene/place_marks.h"
#include "world/world.h"

#include <string.h>

/// As on any map, a narrow river is drawn wider than it is: a wide one gains half this many pixels.
#define RIVER_EMPHASIS 3.6

/// In pixels. The widest line bounds how far around a tile rivers are sought; a river wider still shows as `water`.
#define WIDEST_RIVER 24.0

/// A line thinner than a pixel is drawn a pixel wide and paler, but not paler than this.
#define FAINTEST_RIVER 0.3

typedef struct river_pen {
    double reach; ///< Pixels from the line at which the ink ends.
    double strength;
} river_pen;

/// In pixels, such that a grid's sample (i, j) is at (i0 + i, j0 + j).
typedef struct map_place {
    double x, y;
} map_place;

static river_pen pen_for_width(double pixels) {
    const double width = esk_clamp(pixels, 0, WIDEST_RIVER), drawn = sqrt(width * (width + RIVER_EMPHASIS));
    return (river_pen){esk_clamp(drawn, 1, WIDEST_RIVER) / 2 + 0.5, esk_clamp(drawn, FAINTEST_RIVER, 1)};
}

static map_place place_on_map(const esk_grid *tile, const esk_vertex *vertex) {
    return (map_place){(vertex->x - tile->x_offset) / tile->step, (vertex->y - tile->y_offset) / tile->step};
}

/// The first of a tile's `count` pixels that lies past `place`, or `count`.
static int pixel_past(double place, int64_t first, int count) {
    return (int)esk_clamp(floor(place) + 1 - (double)first, 0, count);
}

static void ink_segment(const esk_grid *tile, map_place a, map_place b, river_pen pen, float *ink) {
    const int west = pixel_past(ESK_MIN(a.x, b.x) - pen.reach, tile->i0, tile->nx);
    const int east = pixel_past(ESK_MAX(a.x, b.x) + pen.reach, tile->i0, tile->nx);
    const int south = pixel_past(ESK_MIN(a.y, b.y) - pen.reach, tile->j0, tile->ny);
    const int north = pixel_past(ESK_MAX(a.y, b.y) + pen.reach, tile->j0, tile->ny);
    const double dx = b.x - a.x, dy = b.y - a.y, per_squared_length = 1 / ESK_MAX(dx * dx + dy * dy, 1e-12);
    for (int j = south; j < north; j++)
        for (int i = west; i < east; i++) {
            const double x = (double)(tile->i0 + i) - a.x, y = (double)(tile->j0 + j) - a.y;
            const double along = esk_clamp((x * dx + y * dy) * per_squared_length, 0, 1);
            const double off_x = x - along * dx, off_y = y - along * dy;
            const float share =
                (float)(pen.strength * esk_clamp(pen.reach - sqrt(off_x * off_x + off_y * off_y), 0, 1));
            ink[j * tile->nx + i] = ESK_MAX(ink[j * tile->nx + i], share);
        }
}

esk_status esk_ink_rivers(const esk_world *world, const esk_layer *rivers, const esk_grid *tile, float *ink,
                          esk_error *error) {
    const double margin = WIDEST_RIVER / 2 + 1;
    esk_stage finding = esk_stage_of(tile->progress, 0, 1, 2), sounding = esk_stage_of(tile->progress, 1, 1, 2);
    esk_grid grid = *tile;
    esk_features *found;
    grid.progress = esk_stage_progress(&finding);
    ESK_TRY(esk_find_around_grid(world, rivers, &grid, margin * tile->step, &found, error));
    esk_arena arena = {.memory = esk_world_memory(world)};
    esk_river_pieces pieces;
    grid.progress = esk_stage_progress(&sounding);
    const esk_status status = esk_cut_open_rivers(world, found, &grid, margin, &arena, &pieces, error);
    memset(ink, 0, (size_t)tile->nx * (size_t)tile->ny * sizeof *ink);
    for (size_t n = 0; status == ESK_OK && n < pieces.count; n++) {
        const esk_river_piece *piece = &pieces.items[n];
        const river_pen pen = pen_for_width(esk_layer_attribute_or(rivers, piece->river, "width", 0) / tile->step);
        ink_segment(tile, place_on_map(tile, &piece->from), place_on_map(tile, &piece->to), pen, ink);
    }
    esk_arena_clear(&arena);
    esk_features_destroy(found);
    return status;
}
