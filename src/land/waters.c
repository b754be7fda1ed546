// Handing the sea, the lakes and a world's edge down a level.
//
// An outlet's heir is always an outlet, so whatever drained to the parent still has somewhere to go.
#include "land/drainage.h"

#include <string.h>

/// Makes a child part of a lake in the four parents around it, or leaves it. The
/// shore wanders by chance, but never over ground that was drawn above the lake, nor towards a parent that is below it.
static void mark_lake(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch, const int around[4],
                      int n, uint32_t bits) {
    static const float weights[4] = {0.5625f, 0.1875f, 0.1875f, 0.0625f};
    float level = FLT_MAX, lowest = FLT_MAX, wetness = 0, depth = 0;
    for (int k = 0; k < 4; k++) {
        const bool is_lake = parent->kind[around[k]] == ESK_GROUND_LAKE;
        lowest = ESK_MIN(lowest, parent->surface[around[k]]);
        level = is_lake ? ESK_MIN(level, parent->surface[around[k]]) : level;
        wetness += is_lake ? weights[k] : -weights[k];
        depth += weights[k] * parent->depth[around[k]];
    }
    const bool is_own = parent->kind[around[0]] == ESK_GROUND_LAKE;
    level = is_own ? parent->surface[around[0]] : level;
    const float mark = erosion->lake_mark[n], wander = erosion->level == 0 ? 0.3f : erosion->level == 1 ? 0.6f : 0.85f;
    if ((!is_own && level != lowest) || patch->drawn[n] >= level ||
        wetness + mark + wander * esk_cell_jitter(bits, ESK_CHANCE_LEAST) <= 0)
        return;
    const float drawn_depth = level - patch->drawn[n];
    patch->kind[n] = ESK_GROUND_LAKE;
    patch->surface[n] = level;
    patch->depth[n] = ESK_MAX(ESK_MIN(depth + mark * drawn_depth, drawn_depth), ESK_LEAST_LAKE_DEPTH);
}

/// Marks what the drawn heights say alone.
static void mark_sea(const esk_land *patch) {
    const esk_land p = *patch;
    ESK_INDEPENDENT
    for (int n = 0; n < p.side * p.side; n++) {
        const bool is_sea = p.drawn[n] < 0;
        p.kind[n] = is_sea ? ESK_GROUND_SEA : ESK_GROUND_SLOPE;
        p.surface[n] = is_sea ? 0 : ESK_UNREACHED;
        p.flow[n] = -1;
        p.depth[n] = 0;
        p.receiver[n] = ESK_NO_RECEIVER;
    }
}

static void mark_children(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch, int i, int j,
                          bool is_near_lake, const uint32_t *bits) {
    const int p = (j + ESK_PARENT_RIM) * parent->side + i + ESK_PARENT_RIM,
              heir = esk_heir_of_level(erosion->level + 1);
    for (int child = 0; child < 4; child++) {
        const int east = child % 2, north = child / 2, n = (2 * j + north) * patch->side + 2 * i + east;
        const int beside = 2 * east - 1, above = (2 * north - 1) * parent->side;
        if (parent->kind[p] == ESK_GROUND_OUTSIDE) {
            patch->kind[n] = ESK_GROUND_OUTSIDE;
            patch->surface[n] = ESK_MAX(patch->drawn[n], 0);
        } else if (is_near_lake) {
            mark_lake(erosion, parent, patch, (const int[]){p, p + beside, p + above, p + beside + above}, n, bits[n]);
        }
        if (east == heir && north == heir && parent->kind[p] >= ESK_GROUND_LAKE &&
            parent->receiver[p] == ESK_NO_RECEIVER) {
            patch->depth[n] = patch->kind[n] == parent->kind[p] ? patch->depth[n] : 0.5f * parent->depth[p];
            patch->kind[n] = parent->kind[p];
            patch->surface[n] = parent->surface[p];
        }
    }
}

void esk_mark_waters(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch, const uint32_t *bits) {
    mark_sea(patch);
    const size_t stride = (size_t)parent->side;
    for (int j = 0; j < patch->side / 2; j++) {
        const uint8_t *row = parent->kind + (size_t)(j + ESK_PARENT_RIM) * stride;
        const bool is_near_lake = memchr(row - stride, ESK_GROUND_LAKE, 3 * stride);
        for (int i = 0; i < patch->side / 2; i++)
            if (is_near_lake || row[i + ESK_PARENT_RIM] >= ESK_GROUND_LAKE)
                mark_children(erosion, parent, patch, i, j, is_near_lake, bits);
    }
}
