#include "land/peaks.h"

#include <string.h>

/// How far a cone falls over the spacing: to nothing, before the passes that spread it end.
#define CONE_FALL 1.1f

/// One peak to each square of a lattice spreads them evenly, so that no whole district rises or sinks by chance.
static void seed_peaks(const esk_erosion *erosion, const esk_land *patch, int square, float *cones) {
    const int side = patch->side;
    for (int64_t row = esk_floor_divide(patch->j0, square); row * square < patch->j0 + side; row++) {
        for (int64_t column = esk_floor_divide(patch->i0, square); column * square < patch->i0 + side; column++) {
            const uint32_t bits = esk_cell_bits(erosion->key + 1, column, row);
            const int64_t i = column * square + (bits >> 8) % (uint32_t)square - patch->i0,
                          j = row * square + (bits >> 20) % (uint32_t)square - patch->j0;
            if (i >= 0 && i < side && j >= 0 && j < side)
                cones[j * side + i] =
                    ESK_MAX(cones[j * side + i], 0.9f + 0.1f * esk_cell_jitter(bits, ESK_CHANCE_HEIGHT));
        }
    }
}

void esk_raise_cones(const esk_erosion *erosion, const esk_land *patch, int spacing, float *cones, float *spare) {
    const int side = patch->side;
    memcpy(cones, patch->drawn, (size_t)side * (size_t)side * sizeof *cones);
    esk_widen_greatest(erosion->simd, side, spacing / 3, 0, cones, spare);
    ESK_EACH_CELL(n, side, 0)
    cones[n] = cones[n] == patch->drawn[n] ? 1 : 0;
    seed_peaks(erosion, patch, 3 * spacing / 4, cones);
    esk_widen_greatest(erosion->simd, side, spacing, CONE_FALL / (float)spacing, cones, spare);
}
