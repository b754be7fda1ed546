#include "scene/surroundings.h"

#include "base/maths.h"
#include "scene/window.h"

/// A binomial blur, whose standard deviation is 1.4 coarse samples.
static const float surroundings_blur[] = {1 / 256.F,  8 / 256.F,  28 / 256.F, 56 / 256.F, 70 / 256.F,
                                          56 / 256.F, 28 / 256.F, 8 / 256.F,  1 / 256.F};
#define SURROUNDINGS_REACH ((int)ESK_COUNT(surroundings_blur) / 2)

/// Coarse samples beyond those that a pixel lies between: the blur's reach, and one more for slopes.
#define SURROUNDINGS_MARGIN (SURROUNDINGS_REACH + 1)

/// Enough for a run of `pixels` wherever it starts.
static int coarse_count(int pixels) {
    return (pixels + ESK_SURROUNDINGS_STRIDE - 2) / ESK_SURROUNDINGS_STRIDE + 2 + 2 * SURROUNDINGS_MARGIN;
}

static int64_t first_coarse_index(int64_t pixel) {
    return esk_floor_divide(pixel, ESK_SURROUNDINGS_STRIDE) - SURROUNDINGS_MARGIN;
}

esk_status esk_surroundings_init(esk_surroundings *around, int width, int height, esk_arena *arena, esk_error *error) {
    const size_t count = (size_t)coarse_count(width) * (size_t)coarse_count(height);
    ESK_TAKE(around->heights, count, arena, error);
    ESK_TAKE(around->spare, count, arena, error);
    ESK_TAKE(around->lattice, count, arena, error);
    return ESK_OK;
}

/// Blurs along the axis whose neighbours are `pitch` apart. Results within reach of that axis's ends are meaningless.
static void blur_coarse_axis(const float *restrict from, float *restrict to, int count, int pitch) {
    for (int n = SURROUNDINGS_REACH * pitch; n < count - SURROUNDINGS_REACH * pitch; n++) {
        float sum = 0;
        for (int tap = -SURROUNDINGS_REACH; tap <= SURROUNDINGS_REACH; tap++)
            sum += surroundings_blur[tap + SURROUNDINGS_REACH] * from[n + tap * pitch];
        to[n] = sum;
    }
}

esk_status esk_surroundings_sample(esk_surroundings *around, const esk_world *world, const char *layer,
                                   const esk_grid *tile, esk_error *error) {
    esk_grid coarse = *tile;
    coarse.i0 = first_coarse_index(tile->i0), coarse.j0 = first_coarse_index(tile->j0);
    coarse.nx = coarse_count(tile->nx), coarse.ny = coarse_count(tile->ny);
    coarse.step *= ESK_SURROUNDINGS_STRIDE;
    ESK_TRY(esk_sample_margin(world, &(esk_layer_buffer){layer, around->heights}, 1, &coarse, error));

    const int width = around->width = coarse.nx, count = coarse.nx * coarse.ny;
    around->west = (int)(tile->i0 - coarse.i0 * ESK_SURROUNDINGS_STRIDE);
    around->south = (int)(tile->j0 - coarse.j0 * ESK_SURROUNDINGS_STRIDE);
    blur_coarse_axis(around->heights, around->spare, count, 1);
    blur_coarse_axis(around->spare, around->heights, count, width);
    const float *heights = around->heights, per_pixel = 0.5F / ESK_SURROUNDINGS_STRIDE;
    for (int n = width; n < count - width; n++)
        around->lattice[n] = (esk_surrounding){heights[n], (heights[n + 1] - heights[n - 1]) * per_pixel,
                                               (heights[n + width] - heights[n - width]) * per_pixel};
    return ESK_OK;
}
