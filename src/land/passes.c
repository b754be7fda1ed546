#include "land/passes.h"

#include <string.h>

/// Rows are worked on from and to a multiple of this many cells, so that a vector loop has no tail.
#define ROW_GRAIN 8

/// How many growing passes run together, a row apart, so that each finds its rows still in the cache.
#define PASSES_ABREAST 8

esk_status esk_take_planes(float **const *planes, size_t count, int side, esk_arena *arena, esk_error *error) {
    for (size_t k = 0; k < count; k++)
        ESK_TAKE_RAW(*planes[k], (size_t)side * (size_t)side, arena, error);
    return ESK_OK;
}

esk_status esk_growth_take(esk_growth *growth, int side, esk_arena *arena, esk_error *error) {
    float **const planes[] = {&growth->target,  &growth->ease[0], &growth->ease[1], &growth->least,
                              &growth->most[0], &growth->most[1], &growth->floor,   &growth->spare};
    return esk_take_planes(planes, ESK_COUNT(planes), side, arena, error);
}

typedef struct drawing {
    uint64_t key;
    esk_land patch;
    uint32_t *bits;
} drawing;

/// Columns and rows are hashed in 64 bits, and only their sums in 32. The first row holds the columns' until last.
ESK_WIDE(draw_bits, drawing, d) {
    const int side = d.patch.side;
    for (int i = 0; i < side; i++)
        d.bits[i] = esk_cell_bits(d.key, d.patch.i0 + i, 0);
    for (int j = side - 1; j >= 0; j--) {
        const uint32_t row = esk_cell_bits(~d.key, 0, d.patch.j0 + j);
        ESK_INDEPENDENT
        for (int i = 0; i < side; i++) {
            const uint32_t once = (d.bits[i] + row) * 0x9e3779b1U, twice = (once ^ once >> 15) * 0x85ebca77U;
            d.bits[j * side + i] = twice ^ twice >> 16;
        }
    }
}

void esk_draw_cell_bits(const esk_erosion *erosion, const esk_land *patch, uint32_t *bits) {
    draw_bits(erosion->simd, &(drawing){erosion->key, *patch, bits});
}

ESK_WIDE_INLINE float least_of_four(float a, float b, float c, float d) {
    const float first = ESK_MIN(a, b), second = ESK_MIN(c, d);
    return ESK_MIN(first, second);
}

ESK_WIDE_INLINE float rise_from(float below, float target, float ease, float least, float most) {
    const float wanted = (target - below) * ease, allowed = ESK_MIN(wanted, most);
    return below + ESK_MAX(allowed, least);
}

/// A higher neighbour never gives a lower result, so only the lowest along the axes and the lowest diagonal matter.
ESK_WIDE_INLINE void grow_row(const esk_growth g, int side, int first, int end, const float *in, float *out) {
    ESK_INDEPENDENT
    for (int n = first; n < end; n++) {
        const float beside = least_of_four(in[n - 1], in[n + 1], in[n - side], in[n + side]);
        const float across = least_of_four(in[n - side - 1], in[n - side + 1], in[n + side - 1], in[n + side + 1]);
        const float straight = rise_from(beside, g.target[n], g.ease[0][n], g.least[n], g.most[0][n]);
        const float diagonal =
            rise_from(across, g.target[n], g.ease[1][n], g.least[n] * (float)ESK_SQRT2, g.most[1][n]);
        const float lower = ESK_MIN(straight, diagonal), lowest = ESK_MIN(lower, in[n]);
        out[n] = ESK_MAX(lowest, g.floor[n]);
    }
}

typedef struct growing {
    esk_growth growth;
    float *surface;
    int side, passes, margin;
} growing;

ESK_WIDE(grow_abreast, growing, g) {
    float *const planes[2] = {g.surface, g.growth.spare};
    for (int lead = 0; lead < g.side + g.passes; lead++) {
        for (int pass = 0; pass < g.passes; pass++) {
            // The rim is a row wider than it need be, so that the ends of a row have neighbours.
            const int j = lead - pass, rim = ESK_MAX(g.margin - (g.passes - 1 - pass), 2),
                      skip = rim / ROW_GRAIN * ROW_GRAIN;
            if (j >= rim && j < g.side - rim)
                grow_row(g.growth, g.side, j * g.side + skip, (j + 1) * g.side - skip, planes[pass % 2],
                         planes[1 - pass % 2]);
        }
    }
}

void esk_grow_slopes(esk_simd simd, const esk_land *patch, const esk_growth *growth, int passes, int margin) {
    const size_t bytes = (size_t)patch->side * (size_t)patch->side * sizeof *patch->surface;
    memcpy(growth->spare, patch->surface, bytes);
    while (passes > 0) {
        const int abreast = ESK_MIN(passes, PASSES_ABREAST);
        passes -= abreast;
        grow_abreast(simd, &(growing){*growth, patch->surface, patch->side, abreast, margin - passes});
        if (margin == 0 && memcmp(growth->spare, patch->surface, bytes) == 0)
            return; // It has settled.
    }
}

typedef struct routing {
    const float *heights;
    const uint32_t *bits;
    const uint8_t *kind;
    uint8_t *receivers;
    int side, margin;
} routing;

/// A fall as an integer that keeps its order, with the direction in its last three bits. So one maximum finds both.
ESK_WIDE_INLINE int32_t rank_fall(float fall, int32_t direction) {
    int32_t bits;
    memcpy(&bits, &fall, sizeof bits);
    return (bits & ~7) | direction;
}

ESK_WIDE_INLINE int32_t steeper_of(const float *z, int n, int step, float weight, int32_t direction) {
    const int32_t ahead = rank_fall((z[n] - z[n + step]) * weight, direction),
                  behind = rank_fall((z[n] - z[n - step]) * weight, direction + 4);
    return ESK_MAX(ahead, behind);
}

ESK_WIDE(route, routing, r) {
    ESK_EACH_CELL(n, r.side, r.margin) {
        // Without the jitter, water on an even slope would run in straight lines along the lattice.
        const float diagonal = 0.7071f + 0.22f * esk_cell_jitter(r.bits[n], ESK_CHANCE_ROUTE);
        const int32_t a = steeper_of(r.heights, n, 1, 1, 0), b = steeper_of(r.heights, n, r.side + 1, diagonal, 1),
                      c = steeper_of(r.heights, n, r.side, 1, 2), d = steeper_of(r.heights, n, r.side - 1, diagonal, 3);
        const int32_t first = ESK_MAX(a, b), second = ESK_MAX(c, d), steepest = ESK_MAX(first, second);
        const uint8_t best = (uint8_t)(steepest > 7 ? steepest & 7 : ESK_NO_RECEIVER);
        r.receivers[n] = r.kind[n] == ESK_GROUND_SLOPE ? best : ESK_NO_RECEIVER;
    }
}

void esk_route_slopes(esk_simd simd, const esk_land *patch, const float *heights, const uint32_t *bits, int margin,
                      uint8_t *receivers) {
    route(simd, &(routing){heights, bits, patch->kind, receivers, patch->side, ESK_MAX(margin, 1)});
}

ESK_WIDE(count_cells, esk_count, c) {
    uint8_t *in = c.passes % 2 ? c.spare : c.cells, *out = c.passes % 2 ? c.cells : c.spare;
    memset(in, c.beyond, (size_t)c.side * (size_t)c.side);
    for (int margin = c.margin - c.passes + 1; margin <= c.margin; margin++) {
        ESK_EACH_CELL(n, c.side, margin) {
            const uint8_t total = (uint8_t)(ESK_INFLOW(uint8_t, in, c.receivers, n, c.side) + 1);
            out[n] = ESK_MIN(total, c.cap);
        }
        uint8_t *done = out;
        out = in;
        in = done;
    }
}

void esk_count_drained(esk_simd simd, const esk_count *count) {
    count_cells(simd, count);
}

typedef struct spreading {
    const float *in;
    float *out;
    int side, margin;
    float toll;
} spreading;

ESK_WIDE(spread_greatest, spreading, s) {
    ESK_EACH_CELL(n, s.side, s.margin) {
        const float around = esk_greatest_around(s.in, n, s.side, s.toll);
        s.out[n] = ESK_MAX(around, s.in[n]);
    }
}

void esk_spread_greatest(esk_simd simd, int side, int margin, float toll, const float *in, float *out) {
    spread_greatest(simd, &(spreading){in, out, side, margin, toll});
}

void esk_widen_greatest(esk_simd simd, int side, int passes, float toll, float *plane, float *spare) {
    memcpy(spare, plane, (size_t)side * (size_t)side * sizeof *plane);
    for (int pass = 0; pass < passes; pass += 2) {
        esk_spread_greatest(simd, side, 1, toll, plane, spare);
        esk_spread_greatest(simd, side, 1, toll, spare, plane);
    }
}

ESK_WIDE(spread_mean, spreading, s) {
    ESK_EACH_CELL(n, s.side, s.margin)
    s.out[n] = (s.in[n] + esk_sum_beside(s.in, n, s.side) + esk_sum_across(s.in, n, s.side)) * (1.0f / 9);
}

void esk_spread_mean(esk_simd simd, int side, int margin, const float *in, float *out) {
    spread_mean(simd, &(spreading){in, out, side, margin, 0});
}
