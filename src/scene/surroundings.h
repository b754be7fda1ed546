// The lie of the land around each pixel of a map: its heights blurred over a few dozen pixels. They are sampled on a
// coarser lattice that is anchored to the world, so the wide margin costs little and no seam depends on the window.
#ifndef ESK_SCENE_SURROUNDINGS_H
#define ESK_SCENE_SURROUNDINGS_H

#include "base/arena.h"

#include <esker/sample.h>

/// Pixels between the coarse samples.
#define ESK_SURROUNDINGS_STRIDE 6

/// The blurred ground at a pixel. Rises are in metres a pixel.
typedef struct esk_surrounding {
    float height, east_rise, north_rise;
} esk_surrounding;

typedef struct esk_surroundings {
    float *heights, *spare;
    esk_surrounding *lattice;
    int width;       ///< Of the three arrays.
    int west, south; ///< The tile's first pixel, in pixels from the arrays' first sample.
} esk_surroundings;

/// Makes room for tiles of up to `width` by `height` pixels.
esk_status esk_surroundings_init(esk_surroundings *around, int width, int height, esk_arena *arena, esk_error *error);

esk_status esk_surroundings_sample(esk_surroundings *around, const esk_world *world, const char *layer,
                                   const esk_grid *tile, esk_error *error);

static inline esk_surrounding esk_surrounding_mix(esk_surrounding a, esk_surrounding b, float share) {
    return (esk_surrounding){a.height + (b.height - a.height) * share,
                             a.east_rise + (b.east_rise - a.east_rise) * share,
                             a.north_rise + (b.north_rise - a.north_rise) * share};
}

/// At pixel (i, j) of the tile last sampled.
static inline esk_surrounding esk_surrounding_at(const esk_surroundings *around, int i, int j) {
    const int stride = ESK_SURROUNDINGS_STRIDE, x = around->west + i, y = around->south + j;
    const esk_surrounding *south = &around->lattice[y / stride * around->width + x / stride];
    const esk_surrounding *north = south + around->width;
    const float across = (float)(x % stride) / (float)stride, up = (float)(y % stride) / (float)stride;
    return esk_surrounding_mix(esk_surrounding_mix(south[0], south[1], across),
                               esk_surrounding_mix(north[0], north[1], across), up);
}

#endif
