// Reading a surface between its cells. The ground is a Catmull-Rom spline, into which the nearest river cuts its bed.
#include "land/surface.h"

#include "base/blends.h"

#include <string.h>

/// A place on a surface's far edge has a fraction of 0, and must not read the second cell on, which is past the rim.
static inline double smooth_north(const float *at, float v, const esk_spline_weights *north) {
    const ptrdiff_t row = ESK_SURFACE_SIDE;
    return v == 0 ? *at : esk_spline(north, at[-row], at[0], at[row], at[2 * row]);
}

/// The places that follow one another in a cell share its four columns.
static void smooth_row(const float *row, const esk_surface_place *x, int count, float v, float *values) {
    const esk_spline_weights north = esk_catmull_rom(v);
    for (int k = 0; k < count;) {
        const int cell = x[k].cell;
        const double own = smooth_north(row + cell, v, &north);
        if (x[k].fraction == 0) {
            values[k++] = (float)own;
            continue;
        }
        const double west = smooth_north(row + cell - 1, v, &north), east = smooth_north(row + cell + 1, v, &north),
                     beyond = smooth_north(row + cell + 2, v, &north);
        do {
            const esk_spline_weights across = esk_catmull_rom(x[k].fraction);
            values[k] = (float)esk_spline(&across, west, own, east, beyond);
        } while (++k < count && x[k].cell == cell && x[k].fraction != 0);
    }
}

static float blend_corners(const float south[2], const float north[2], float u, float v) {
    return (south[0] * (1 - u) + south[1] * u) * (1 - v) + (north[0] * (1 - u) + north[1] * u) * v;
}

static inline float linear_in_halves(const uint16_t *at, float u, float v) {
    const uint32_t bits[4] = {(uint32_t)at[0] << 16, (uint32_t)at[1] << 16, (uint32_t)at[ESK_SURFACE_SIDE] << 16,
                              (uint32_t)at[ESK_SURFACE_SIDE + 1] << 16};
    float corners[4];
    memcpy(corners, bits, sizeof corners);
    return blend_corners(corners, corners + 2, u, v);
}

/// How a place lies to the rivers around it.
typedef struct riverside {
    float gap; ///< From the bank, in metres; negative in the water.
    float level, half_width;
    float away; ///< Rises from 0 at the bank to 1 where the river no longer shapes the ground.
} riverside;

static inline riverside beside_stretch(const esk_stretch *stretch, float cell, float x, float y) {
    const esk_river_point a = stretch->from, b = stretch->to;
    const float dx = b.x - a.x, dy = b.y - a.y, px = x - a.x, py = y - a.y;
    const float t = esk_hold((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12f), 0, 1);
    const float east = px - t * dx, north = py - t * dy, half_width = a.half_width + t * (b.half_width - a.half_width);
    return (riverside){.gap = sqrtf(east * east + north * north) * cell - half_width,
                       .level = a.level + t * (b.level - a.level),
                       .half_width = half_width};
}

/// The gap is that to the nearest stretch. The level and width are means that favour it, since its own would jump
/// wherever another becomes the nearest: inside each bend, and between rivers that meet.
static riverside find_river(const esk_surface *surface, float cell, const uint32_t *listed, uint32_t count, float x,
                            float y) {
    const float bank = ESK_BANK_CELLS * cell, per_bank = 1 / bank;
    float gap = bank, weights = 0, first_level = 0, rises = 0, half_widths = 0;
    for (uint32_t k = 0; k < count; k++) {
        const riverside one = beside_stretch(&surface->stretches[listed[k]], cell, x, y);
        if (one.gap >= bank)
            continue;
        const float nearness = 1.001f - one.gap * per_bank, square = nearness * nearness,
                    weight = (square * square) * (square * square);
        first_level = weights > 0 ? first_level : one.level; // Rises from this keep level water exactly level.
        gap = ESK_MIN(gap, one.gap);
        weights += weight;
        rises += weight * (one.level - first_level);
        half_widths += weight * one.half_width;
    }
    if (weights == 0)
        return (riverside){.away = 1};
    const float t = esk_hold(gap * per_bank, 0, 1);
    return (riverside){gap, first_level + rises / weights, half_widths / weights, t * (2 - t)};
}

/// The level of the lake or the sea that may reach between these four cells.
static float still_water(const float *lake) {
    const float south = ESK_MAX(lake[0], lake[1]), north = ESK_MAX(lake[ESK_SURFACE_SIDE], lake[ESK_SURFACE_SIDE + 1]);
    return ESK_MAX(south, north);
}

/// Under still water a river only deepens the ground, and raises no banks.
static float cut_bed(float ground, float still, riverside river) {
    const float depth = esk_river_depth(river.half_width), gap = ESK_MAX(river.gap, 0);
    const float across = esk_hold(1 + river.gap / river.half_width, 0, 1);
    const float section = river.level - depth * (1 - across * across) + 0.5f * depth * gap / (gap + 0.5f * depth);
    const float shaped = section + (ground - section) * river.away;
    const float drowned = esk_hold((still - ground) / depth, 0, 1);
    return shaped - drowned * esk_hold(shaped - ground, 0, FLT_MAX);
}

/// What a river makes of the height, the water or the roughness, which would be `value` without it.
static float sample_riverside(const esk_surface *surface, float cell, esk_surface_output output, int row,
                              esk_surface_place x, float v, riverside river, float value) {
    if (output == ESK_SURFACE_ROUGHNESS)
        return value * river.away;
    if (output == ESK_SURFACE_WATER)
        smooth_row(surface->ground + row, &x, 1, v, &value);
    const float still = still_water(surface->lake + row + x.cell), height = cut_bed(value, still, river);
    if (output == ESK_SURFACE_HEIGHT)
        return height;
    // Beside a river its level goes on under the bank, so that the shore is where the two cross.
    const float level = river.gap < 0 || height > river.level + 0.02f * cell * river.away ? river.level : 0;
    return ESK_MAX(still, level);
}

static void sample_planes(const esk_surface *surface, esk_surface_output output, int row, const esk_surface_place *x,
                          int count, float v, float *values) {
    const uint16_t *halves = (output == ESK_SURFACE_SEDIMENT ? surface->sediment : surface->roughness) + row;
    const float *flow = surface->flow + row;
    if (output == ESK_SURFACE_HEIGHT)
        smooth_row(surface->ground + row, x, count, v, values);
    else if (output == ESK_SURFACE_WATER)
        for (int k = 0; k < count; k++)
            values[k] = still_water(surface->lake + row + x[k].cell);
    else if (output == ESK_SURFACE_FLOW)
        for (int k = 0; k < count; k++)
            values[k] = blend_corners(flow + x[k].cell, flow + x[k].cell + ESK_SURFACE_SIDE, x[k].fraction, v);
    else
        for (int k = 0; k < count; k++)
            values[k] = linear_in_halves(halves + x[k].cell, x[k].fraction, v);
}

/// Lists those of a bucket's stretches that may shape a row within one cell, with some room for rounding.
static uint32_t narrow_stretches(const esk_surface *surface, float cell, const uint32_t *listed, uint32_t count, int i,
                                 float y, uint32_t *kept) {
    uint32_t kept_count = 0;
    for (uint32_t k = 0; k < count; k++) {
        const esk_river_point a = surface->stretches[listed[k]].from, b = surface->stretches[listed[k]].to;
        const float reach = ESK_MAX(a.half_width, b.half_width) / cell + ESK_BANK_CELLS + 0.01f, x = (float)i + 0.5f;
        const float east = esk_hold(fabsf(x - 0.5f * (a.x + b.x)) - 0.5f * fabsf(b.x - a.x) - 0.5f, 0, FLT_MAX),
                    north = esk_hold(fabsf(y - 0.5f * (a.y + b.y)) - 0.5f * fabsf(b.y - a.y), 0, FLT_MAX);
        kept[kept_count] = listed[k];
        kept_count += east * east + north * north < reach * reach;
    }
    return kept_count;
}

void esk_sample_surface(const esk_surface *surface, float cell, esk_surface_output output, const esk_surface_place *x,
                        int count, esk_surface_place y, float *values) {
    const int row = (y.cell + ESK_SURFACE_RIM) * ESK_SURFACE_SIDE + ESK_SURFACE_RIM;
    const uint32_t *buckets = surface->near + (ptrdiff_t)(y.cell / ESK_BUCKET_CELLS) * ESK_BUCKETS_ACROSS;
    const float north = (float)y.cell + y.fraction;
    sample_planes(surface, output, row, x, count, y.fraction, values);
    if (output == ESK_SURFACE_FLOW || output == ESK_SURFACE_SEDIMENT)
        return;
    for (int first = 0, end = 1; first < count; first = end++) {
        const uint32_t *bucket = buckets + (unsigned)x[first].cell / ESK_BUCKET_CELLS;
        if (bucket[0] == bucket[1])
            continue;
        while (end < count && x[end].cell == x[first].cell)
            end++;
        const uint32_t *listed = esk_stretch_lists(surface) + bucket[0];
        uint32_t kept[64], stretches = bucket[1] - bucket[0];
        if (end - first > 2 && stretches <= ESK_COUNT(kept)) {
            stretches = narrow_stretches(surface, cell, listed, stretches, x[first].cell, north, kept);
            listed = kept;
        }
        for (int k = first; k < end && stretches > 0; k++) {
            const riverside river =
                find_river(surface, cell, listed, stretches, (float)x[k].cell + x[k].fraction, north);
            if (river.away < 1)
                values[k] = sample_riverside(surface, cell, output, row, x[k], y.fraction, river, values[k]);
        }
    }
}
