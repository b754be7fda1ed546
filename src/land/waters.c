// Handing the sea, the lakes and a world's edge down a level.
//
// An outlet's heir is always an outlet, so whatever drained to the parent still has somewhere to go.
#include "land/refine.h"

#include <string.h>

/// How far a shore wanders on a level, against the change in depth across a parent cell. On the finest two it is less.
#define SHORE_WANDER 0.28f

/// The depth between four parents, which is negative beyond the shore. So a shore keeps its place within a cell, and
/// refines into a curve. Dry ground that has no depth yet mirrors the deepest of them.
static float depth_between(const esk_land *parent, const int around[4], float wander) {
    static const float weights[4] = {0.5625f, 0.1875f, 0.1875f, 0.0625f};
    float deepest = 0, shallowest = FLT_MAX, depth = 0;
    for (int k = 0; k < 4; k++)
        deepest = ESK_MAX(deepest, parent->depth[around[k]]);
    for (int k = 0; k < 4; k++) {
        const float own = parent->depth[around[k]] == 0 ? -0.7f * deepest : parent->depth[around[k]];
        shallowest = ESK_MIN(shallowest, own);
        depth += weights[k] * own;
    }
    return depth + wander * (deepest - shallowest);
}

/// Makes a child part of a lake in the four parents around it, or leaves it. A lake never spreads towards a parent that
/// is below it, nor over ground that was drawn above it, except in a valley that it has drowned.
static void mark_lake(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch, const int around[4],
                      int n, uint32_t bits) {
    float level = FLT_MAX, lowest = FLT_MAX, worn = 0;
    for (int k = 0; k < 4; k++) {
        const int p = around[k];
        lowest = ESK_MIN(lowest, parent->surface[p]);
        if (parent->kind[p] == ESK_GROUND_LAKE) {
            level = ESK_MIN(level, parent->surface[p]);
            worn = ESK_MAX(worn, parent->drawn[p] - (parent->surface[p] - parent->depth[p]));
        }
    }
    if (level == FLT_MAX)
        return;
    const bool is_own = parent->kind[around[0]] == ESK_GROUND_LAKE;
    level = is_own ? parent->surface[around[0]] : level;
    const float wander =
        SHORE_WANDER * (float)ESK_MIN(erosion->level + 1, 3) / 3 * esk_cell_jitter(bits, ESK_CHANCE_LEAST);
    const float drawn = level - patch->drawn[n] + worn * (1 - erosion->lake_mark[n]),
                inherited = depth_between(parent, around, wander);
    const float marked = inherited + erosion->lake_mark[n] * (drawn - inherited), depth = ESK_MIN(marked, drawn);
    if (depth <= 0 || (!is_own && level != lowest)) {
        patch->depth[n] = ESK_MIN(-fabsf(depth), -ESK_LEAST_LAKE_DEPTH);
        return;
    }
    patch->kind[n] = ESK_GROUND_LAKE;
    patch->surface[n] = level;
    patch->depth[n] = ESK_MAX(depth, ESK_LEAST_LAKE_DEPTH);
}

/// Marks what the drawn heights say alone.
ESK_WIDE(mark_sea, esk_land, p) {
    ESK_EACH_CELL(n, p.side, 0) {
        const bool is_sea = p.drawn[n] < 0;
        p.kind[n] = is_sea ? ESK_GROUND_SEA : ESK_GROUND_SLOPE;
        p.surface[n] = is_sea ? 0 : ESK_UNREACHED;
        p.flow[n] = -1;
        p.depth[n] = 0;
        p.receiver[n] = ESK_NO_RECEIVER;
    }
}

/// The index in the parent of the cell over children (2i, 2j) to (2i + 1, 2j + 1).
static int parent_over(const esk_refinement *work, int i, int j) {
    return (j + ESK_PARENT_RIM) * work->parent.side + i + ESK_PARENT_RIM;
}

static void mark_children(const esk_refinement *work, int i, int j) {
    const esk_land *parent = &work->parent, *patch = &work->patch;
    const int p = parent_over(work, i, j);
    for (int child = 0; child < 4; child++) {
        const int east = child % 2, north = child / 2, n = (2 * j + north) * patch->side + 2 * i + east;
        const int beside = 2 * east - 1, above = (2 * north - 1) * parent->side;
        if (parent->kind[p] == ESK_GROUND_OUTSIDE) {
            patch->kind[n] = ESK_GROUND_OUTSIDE;
            patch->surface[n] = ESK_MAX(patch->drawn[n], 0);
        } else {
            mark_lake(&work->erosion, parent, patch, (const int[]){p, p + beside, p + above, p + beside + above}, n,
                      work->bits[n]);
        }
    }
}

static void mark_heir(const esk_refinement *work, int i, int j) {
    const esk_land *parent = &work->parent, *patch = &work->patch;
    const int p = parent_over(work, i, j), heir = esk_heir_of_level(work->erosion.level + 1);
    const int n = (2 * j + heir) * patch->side + 2 * i + heir;
    patch->depth[n] = patch->kind[n] == parent->kind[p] ? patch->depth[n] : 0.5f * parent->depth[p];
    patch->kind[n] = parent->kind[p];
    patch->surface[n] = parent->surface[p];
}

static bool is_by_lake(const esk_land *patch, int n) {
    bool is_near = false;
    for (int k = 0; k <= ESK_NO_RECEIVER; k++)
        is_near |= patch->kind[n + esk_step_j[k] * patch->side + esk_step_i[k]] == ESK_GROUND_LAKE;
    return is_near;
}

void esk_mark_waters(const esk_refinement *work) {
    const esk_land *parent = &work->parent;
    const size_t stride = (size_t)parent->side;
    mark_sea(work->erosion.simd, &work->patch);
    for (int j = 0; j < work->side / 2; j++) {
        const uint8_t *row = parent->kind + (size_t)(j + ESK_PARENT_RIM) * stride;
        const bool has_lake = memchr(row - stride, ESK_GROUND_LAKE, 3 * stride);
        if (!has_lake && !memchr(row, ESK_GROUND_SEA, stride) && !memchr(row, ESK_GROUND_OUTSIDE, stride))
            continue;
        for (int i = 0; i < work->side / 2; i++) {
            const int p = parent_over(work, i, j);
            if (parent->kind[p] == ESK_GROUND_OUTSIDE || (has_lake && is_by_lake(parent, p)))
                mark_children(work, i, j);
            if (parent->kind[p] >= ESK_GROUND_LAKE && parent->receiver[p] == ESK_NO_RECEIVER)
                mark_heir(work, i, j);
        }
    }
}
