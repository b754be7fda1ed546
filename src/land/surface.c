// Finishing a patch: soil creeps and settles in the hollows, and each cell learns which river is nearest.
#include "land/surface.h"

#include "base/maths.h"

#include <string.h>

#define CREEP_PASSES 3
#define CREEP_RATE 0.4f

static void lay_ground(const esk_land *patch, float *ground) {
    const esk_land p = *patch;
    ESK_INDEPENDENT
    for (int n = 0; n < p.side * p.side; n++) {
        const float drawn = p.drawn[n], surface = p.surface[n], inland = surface - p.depth[n];
        const float seabed = ESK_MIN(drawn, 0), beyond = p.kind[n] == ESK_GROUND_SEA ? seabed : drawn;
        ground[n] = p.kind[n] >= ESK_GROUND_SEA ? beyond : inland;
    }
}

/// Diffusion that fills hollows faster than it rounds crests, as talus and fans do, and rounds soft ground most.
static void creep(const esk_erosion *erosion, const esk_land *patch, float river_flow, float *restrict ground,
                  float *restrict before) {
    const int side = patch->side, count = side * side,
              first = (ESK_SURFACE_HALO - ESK_SURFACE_RIM - CREEP_PASSES) * side;
    const float *hardness = erosion->hardness, *strengths = erosion->strength, *flow = patch->flow,
                *surface = patch->surface;
    const uint8_t *kind = patch->kind;
    for (int pass = 0; pass < CREEP_PASSES; pass++) {
        memcpy(before, ground, (size_t)count * sizeof *before);
        ESK_INDEPENDENT
        for (int n = first; n < count - first; n++) {
            const float beside = (before[n - 1] + before[n + 1]) + (before[n - side] + before[n + side]);
            const float across =
                (before[n - side - 1] + before[n - side + 1]) + (before[n + side - 1] + before[n + side + 1]);
            const float hollow = 0.2f * beside + 0.05f * across - before[n];
            const float softness = 1 - hardness[n], rate = CREEP_RATE * (hollow > 0 ? 1 : softness);
            // Streams sweep their beds the cleaner the nearer they come to being rivers, and dry land stays above the
            // sea.
            const float swept = esk_hold(flow[n] / river_flow, 0, 1), own = before[n];
            const float moved =
                esk_hold(own + hollow * rate * esk_hold(strengths[n], 0, 1) * (1 - swept), 0.3f * surface[n], FLT_MAX);
            ground[n] = kind[n] >= ESK_GROUND_LAKE ? own : moved;
        }
    }
}

static void fill_planes(const esk_erosion *erosion, const esk_land *patch, const float *ground, esk_surface *surface) {
    const esk_land p = *patch;
    const int side = p.side, skip = ESK_SURFACE_HALO - ESK_SURFACE_RIM;
    const float cell = (float)erosion->cell, *hardness = erosion->hardness;
    for (int j = 0; j < ESK_SURFACE_SIDE; j++) {
        ESK_INDEPENDENT
        for (int i = 0; i < ESK_SURFACE_SIDE; i++) {
            const int n = (j + skip) * side + skip + i, out = j * ESK_SURFACE_SIDE + i;
            const float east = ground[n + 1] - ground[n - 1], north = ground[n + side] - ground[n - side];
            const float slope = 0.5f * sqrtf(east * east + north * north) / cell, level = p.surface[n];
            const float dry = p.kind[n] < ESK_GROUND_LAKE ? 1 : 0;
            const float alluvium = 0.05f * esk_hold(p.plain[n] + 0.5f * cell, 0, 100),
                        scree = esk_hold(ground[n] - level, 0, FLT_MAX);
            const float bumps = cell * (0.004f + 0.12f * esk_hold(slope, 0, 1)) * (0.5f + hardness[n]);
            surface->ground[out] = ground[n];
            surface->lake[out] = p.kind[n] == ESK_GROUND_LAKE ? level : 0;
            surface->flow[out] = p.flow[n];
            surface->sediment[out] = dry * (alluvium + scree) / (1 + 4 * slope * slope);
            surface->roughness[out] = dry * esk_hold(0.5f * ground[n], 0, bumps);
        }
    }
}

/// Counts a stretch in `near` for each cell where it may shape the ground, and returns in how many. With `lists`,
/// `near` holds where each cell's list ends, and the stretch goes in before that.
static uint32_t list_stretch(const esk_stretch *stretch, uint16_t index, float cell, uint32_t *near, uint16_t *lists) {
    const esk_river_point a = stretch->from, b = stretch->to;
    const float reach = ESK_MAX(a.half_width, b.half_width) / cell + ESK_BANK_CELLS;
    const int west = ESK_MAX((int)floorf(ESK_MIN(a.x, b.x) - reach), 0),
              east = ESK_MIN((int)floorf(ESK_MAX(a.x, b.x) + reach), ESK_SURFACE_CELLS - 1);
    const int south = ESK_MAX((int)floorf(ESK_MIN(a.y, b.y) - reach), 0),
              north = ESK_MIN((int)floorf(ESK_MAX(a.y, b.y) + reach), ESK_SURFACE_CELLS - 1);
    uint32_t count = 0;
    for (int j = south; j <= north; j++) {
        for (int i = west; i <= east; i++, count++) {
            const int n = (j + ESK_SURFACE_RIM) * ESK_SURFACE_SIDE + i + ESK_SURFACE_RIM;
            if (lists)
                lists[--near[n]] = index;
            else if (near)
                near[n]++;
        }
    }
    return count;
}

/// Makes a surface that has only its rivers: those that shape it, and those that it owns.
static esk_status take_surface(esk_stretch *traced, uint32_t count, float cell, esk_arena *scratch,
                               esk_surface **surface, esk_error *error) {
    uint32_t kept = 0, listed = 0;
    for (uint32_t s = 0; s < count; s++) {
        const uint32_t cells = list_stretch(&traced[s], 0, cell, NULL, NULL);
        listed += cells;
        if (cells > 0 || esk_owns_stretch(&traced[s]))
            traced[kept++] = traced[s];
    }
    esk_surface *made =
        esk_arena_take(scratch, 1, sizeof *made + kept * sizeof *traced + listed * sizeof(uint16_t), error);
    if (!made)
        return ESK_ERROR_MEMORY;
    made->stretch_count = kept;
    memcpy(made->stretches, traced, kept * sizeof *traced);
    for (uint32_t s = 0; s < kept; s++)
        list_stretch(&traced[s], 0, cell, made->near, NULL);
    for (size_t n = 1; n < ESK_COUNT(made->near); n++)
        made->near[n] += made->near[n - 1];
    for (uint32_t s = 0; s < kept; s++)
        list_stretch(&traced[s], (uint16_t)s, cell, made->near, (uint16_t *)(made->stretches + kept));
    *surface = made;
    return ESK_OK;
}

esk_status esk_finish_surface(const esk_erosion *erosion, const esk_land *patch, float river_flow, esk_arena *scratch,
                              esk_surface **surface, esk_error *error) {
    esk_stretch *traced;
    uint32_t count;
    ESK_TRY(esk_trace_rivers(erosion, patch, river_flow, &traced, &count, scratch, error));
    ESK_TRY(take_surface(traced, count, (float)erosion->cell, scratch, surface, error));
    float *ground, *spare;
    ESK_TAKE(ground, (size_t)patch->side * (size_t)patch->side, scratch, error);
    ESK_TAKE(spare, (size_t)patch->side * (size_t)patch->side, scratch, error);
    lay_ground(patch, ground);
    creep(erosion, patch, river_flow, ground, spare);
    fill_planes(erosion, patch, ground, *surface);
    return ESK_OK;
}
