// The steps that every level of the pyramid takes.
#include "land/drainage.h"

#include "base/maths.h"

#include <string.h>

const int esk_step_i[ESK_NO_RECEIVER + 1] = {1, 1, 0, -1, -1, -1, 0, 1, 0};
const int esk_step_j[ESK_NO_RECEIVER + 1] = {0, 1, 1, 1, 0, -1, -1, -1, 0};

esk_land esk_land_over(void *bytes, int64_t i0, int64_t j0, int side) {
    const size_t cells = (size_t)side * (size_t)side;
    float *planes = bytes;
    uint8_t *small = (uint8_t *)(planes + 6 * cells);
    return (esk_land){i0,
                      j0,
                      side,
                      planes,
                      planes + cells,
                      planes + 2 * cells,
                      planes + 3 * cells,
                      planes + 4 * cells,
                      planes + 5 * cells,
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
        memcpy(to->kind + out, from->kind + in, count);
        memcpy(to->receiver + out, from->receiver + in, count);
    }
}

void esk_draw_cell_bits(const esk_land *patch, uint64_t key, uint32_t *bits) {
    const int64_t i0 = patch->i0, j0 = patch->j0, side = patch->side;
    for (int64_t j = j0; j < j0 + side; j++)
        for (int64_t i = i0; i < i0 + side; i++)
            *bits++ = esk_cell_bits(key, i, j);
}

esk_status esk_growth_take(esk_growth *growth, int side, esk_arena *arena, esk_error *error) {
    float **planes[] = {&growth->target,  &growth->ease[0], &growth->ease[1], &growth->least,
                        &growth->most[0], &growth->most[1], &growth->floor,   &growth->spare};
    for (size_t k = 0; k < ESK_COUNT(planes); k++)
        ESK_TAKE(*planes[k], (size_t)side * (size_t)side, arena, error);
    return ESK_OK;
}

static inline float least_of_four(float a, float b, float c, float d) {
    const float first = ESK_MIN(a, b), second = ESK_MIN(c, d);
    return ESK_MIN(first, second);
}

static inline float rise_from(float below, float target, float ease, float least, float most) {
    const float wanted = (target - below) * ease, allowed = ESK_MIN(wanted, most);
    return below + ESK_MAX(allowed, least);
}

/// A higher neighbour never gives a lower result, so only the lowest along the axes and the lowest diagonal matter.
static bool grow_row(const esk_growth *growth, int side, int first, int end, const float *restrict in,
                     float *restrict out) {
    const esk_growth g = *growth;
    int changes = 0;
    ESK_INDEPENDENT
    for (int n = first; n < end; n++) {
        const float beside = least_of_four(in[n - 1], in[n + 1], in[n - side], in[n + side]);
        const float across = least_of_four(in[n - side - 1], in[n - side + 1], in[n + side - 1], in[n + side + 1]);
        const float straight = rise_from(beside, g.target[n], g.ease[0][n], g.least[n], g.most[0][n]);
        const float diagonal =
            rise_from(across, g.target[n], g.ease[1][n], g.least[n] * (float)ESK_SQRT2, g.most[1][n]);
        const float own = in[n], floor = g.floor[n], lowest = least_of_four(straight, diagonal, own, own);
        const float result = ESK_MAX(lowest, floor);
        out[n] = result;
        changes |= result != own;
    }
    return changes;
}

void esk_grow_slopes(const esk_growth *growth, int side, int passes, int margin, float *surface) {
    const size_t bytes = (size_t)side * (size_t)side * sizeof *surface;
    float *in = surface, *out = memcpy(growth->spare, surface, bytes);
    for (bool has_changed = true; passes-- > 0 && has_changed;) {
        const int rim = ESK_MAX(margin - passes, 1);
        has_changed = false;
        for (int j = rim; j < side - rim; j++)
            has_changed |= grow_row(growth, side, j * side + rim, (j + 1) * side - rim, in, out);
        float *done = out;
        out = in;
        in = done;
    }
    if (in != surface)
        memcpy(surface, in, bytes);
}

static void route_row(int side, int first, int end, const float *restrict heights, const uint32_t *restrict bits,
                      const uint8_t *restrict kind, uint8_t *restrict receiver) {
    for (int n = first; n < end; n++) {
        // Without the jitter, water on an even slope would run in straight lines along the lattice.
        const float diagonal = 0.7071f + 0.22f * esk_cell_jitter(bits[n], ESK_CHANCE_ROUTE);
        float steepest = 0;
        int best = ESK_NO_RECEIVER;
#pragma GCC unroll 8
        for (int k = 0; k < ESK_NO_RECEIVER; k++) {
            const float fall =
                (heights[n] - heights[n + esk_step_j[k] * side + esk_step_i[k]]) * (k % 2 ? diagonal : 1);
            best = fall > steepest ? k : best;
            steepest = ESK_MAX(fall, steepest);
        }
        const int own = receiver[n];
        receiver[n] = (uint8_t)(kind[n] == ESK_GROUND_SLOPE ? best : own);
    }
}

void esk_route_slopes(const esk_land *patch, const float *heights, const uint32_t *bits, int margin) {
    const int side = patch->side, rim = ESK_MAX(margin, 1);
    for (int j = rim; j < side - rim; j++)
        route_row(side, j * side + rim, (j + 1) * side - rim, heights, bits, patch->kind, patch->receiver);
}

void esk_accumulate(const esk_land *patch, const float *weights, int reach, int margin, float *totals) {
    const int side = patch->side;
    const uint8_t *kind = patch->kind, *receiver = patch->receiver;
    int steps[ESK_NO_RECEIVER + 1];
    for (int k = 0; k <= ESK_NO_RECEIVER; k++)
        steps[k] = esk_step_j[k] * side + esk_step_i[k];
    memset(totals, 0, (size_t)side * (size_t)side * sizeof *totals);
    // Sources go row by row, so each total is summed in the same order in any patch.
    for (int j = margin; j < side - margin; j++) {
        for (int source = j * side + margin; source < (j + 1) * side - margin; source++) {
            const float weight = weights ? weights[source] : 1;
            for (int n = source, left = reach; left > 0 && kind[n] == ESK_GROUND_SLOPE; n += steps[receiver[n]]) {
                totals[n] += weight;
                left = receiver[n] == ESK_NO_RECEIVER ? 0 : left - 1;
            }
        }
    }
}

float esk_plain_half_width(float flow, float slope) {
    const float root = sqrtf(flow), steepness = 22 * slope;
    return 0.05f * root / ((1 + steepness * steepness) * (1 + root / 20000));
}
