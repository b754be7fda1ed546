// Patches: their layout in memory, and copies between them.
#include "land/drainage.h"

#include <string.h>

const int esk_step_i[ESK_NO_RECEIVER + 1] = {1, 1, 0, -1, -1, -1, 0, 1, 0};
const int esk_step_j[ESK_NO_RECEIVER + 1] = {0, 1, 1, 1, 0, -1, -1, -1, 0};

esk_land esk_land_over(void *bytes, int64_t i0, int64_t j0, int side) {
    const size_t cells = (size_t)side * (size_t)side;
    float *planes = bytes;
    uint8_t *small = (uint8_t *)(planes + 8 * cells);
    return (esk_land){i0,
                      j0,
                      side,
                      planes,
                      planes + cells,
                      planes + 2 * cells,
                      planes + 3 * cells,
                      planes + 4 * cells,
                      planes + 5 * cells,
                      planes + 6 * cells,
                      planes + 7 * cells,
                      small,
                      small + cells};
}

void esk_land_copy(const esk_land *from, const esk_land *to) {
    const int64_t west = ESK_MAX(from->i0, to->i0), east = ESK_MIN(from->i0 + from->side, to->i0 + to->side);
    const int64_t south = ESK_MAX(from->j0, to->j0), north = ESK_MIN(from->j0 + from->side, to->j0 + to->side);
    for (int64_t j = south; j < north && west < east; j++) {
        const int64_t in = (j - from->j0) * from->side + west - from->i0, out = (j - to->j0) * to->side + west - to->i0;
        const size_t count = (size_t)(east - west);
        memcpy(to->surface + out, from->surface + in, count * sizeof(float));
        memcpy(to->drawn + out, from->drawn + in, count * sizeof(float));
        memcpy(to->flow + out, from->flow + in, count * sizeof(float));
        memcpy(to->plain + out, from->plain + in, count * sizeof(float));
        memcpy(to->depth + out, from->depth + in, count * sizeof(float));
        memcpy(to->ceiling + out, from->ceiling + in, count * sizeof(float));
        memcpy(to->cover + out, from->cover + in, count * sizeof(float));
        memcpy(to->soil + out, from->soil + in, count * sizeof(float));
        memcpy(to->kind + out, from->kind + in, count);
        memcpy(to->receiver + out, from->receiver + in, count);
    }
}
