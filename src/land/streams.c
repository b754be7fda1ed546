// Handing streams down a level.
//
// A stream leaves each parent cell by one of its four children, and enters the next at a child beside that one. From
// there it goes to that cell's way out, at once or round a bend. So a stream keeps within its parents' cells, never
// crosses another, and is refined without being moved.
#include "land/drainage.h"

#define SMOOTHING_PASSES 3

typedef struct inheritance {
    const esk_erosion *erosion;
    const esk_land *parent, *patch;
    esk_steering steering;
    int *laid; ///< The children that streams run through.
    int *laid_count;
} inheritance;

/// A cell of the patch, or of its parent.
typedef struct cell_place {
    int i, j;
} cell_place;

static int parent_index(const inheritance *work, cell_place parent) {
    return (parent.j + ESK_PARENT_RIM) * work->parent->side + parent.i + ESK_PARENT_RIM;
}

static int child_index(const inheritance *work, cell_place child) {
    return child.j * work->patch->side + child.i;
}

static cell_place lower_child(const inheritance *work, cell_place a, cell_place b) {
    return work->steering.lowness[child_index(work, b)] < work->steering.lowness[child_index(work, a)] ? b : a;
}

/// Of the parent's children on the side that faces direction `k`, the lower.
static cell_place child_facing(const inheritance *work, cell_place parent, int k) {
    const int di = esk_step_i[k], dj = esk_step_j[k];
    return lower_child(work, (cell_place){2 * parent.i + (di > 0), 2 * parent.j + (dj > 0)},
                       (cell_place){2 * parent.i + (di >= 0), 2 * parent.j + (dj >= 0)});
}

/// Where water leaves a parent cell, or in an outlet where it ends.
static cell_place way_out(const inheritance *work, cell_place parent) {
    const int k = work->parent->receiver[parent_index(work, parent)],
              heir = esk_heir_of_level(work->erosion->level + 1);
    return k == ESK_NO_RECEIVER ? (cell_place){2 * parent.i + heir, 2 * parent.j + heir}
                                : child_facing(work, parent, k);
}

static uint8_t direction_between(cell_place from, cell_place to) {
    static const uint8_t directions[3][3] = {{5, 6, 7}, {4, ESK_NO_RECEIVER, 0}, {3, 2, 1}};
    return directions[to.j - from.j + 1][to.i - from.i + 1];
}

/// The next child on the way from `at` to `out` in one parent: a diagonal step bends through a lower child.
static cell_place step_towards(const inheritance *work, cell_place at, cell_place out) {
    if (at.i == out.i || at.j == out.j)
        return out;
    const cell_place bend = lower_child(work, (cell_place){at.i, out.j}, (cell_place){out.i, at.j});
    const float direct =
        0.5f * (work->steering.lowness[child_index(work, at)] + work->steering.lowness[child_index(work, out)]);
    return work->steering.lowness[child_index(work, bend)] < direct + work->steering.leeway[child_index(work, bend)]
               ? bend
               : out;
}

/// Where streams share a child, their flows add, up to the parent's, and the lower level holds. The sea swallows a
/// stream that meets it.
static void lay_stream(const inheritance *work, cell_place at, cell_place next, float level, float flow) {
    const esk_land *patch = work->patch;
    const int n = child_index(work, at);
    if (patch->kind[n] >= ESK_GROUND_SEA)
        return;
    const bool is_new = patch->flow[n] < 0;
    if (is_new && patch->kind[n] == ESK_GROUND_LAKE && level != patch->surface[n])
        patch->kind[n] = ESK_GROUND_SLOPE;
    if (patch->kind[n] == ESK_GROUND_SLOPE)
        patch->kind[n] = ESK_GROUND_STREAM, patch->depth[n] = 0;
    if (is_new)
        work->laid[(*work->laid_count)++] = n;
    patch->surface[n] = is_new ? level : ESK_MIN(patch->surface[n], level);
    const int p = parent_index(work, (cell_place){at.i / 2, at.j / 2});
    const float whole = work->parent->receiver[p] == ESK_NO_RECEIVER ? FLT_MAX : work->parent->flow[p];
    patch->flow[n] = ESK_MIN(is_new ? flow : patch->flow[n] + flow, whole);
    patch->receiver[n] = direction_between(at, next);
}

static void inherit_stream(const inheritance *work, cell_place parent) {
    const esk_land *above = work->parent;
    const int p = parent_index(work, parent), k = above->receiver[p];
    const cell_place out = way_out(work, parent);
    if (k == ESK_NO_RECEIVER) {
        lay_stream(work, out, out, above->surface[p], above->flow[p]);
        return;
    }
    const cell_place below = {parent.i + esk_step_i[k], parent.j + esk_step_j[k]};
    const cell_place end = way_out(work, below);
    cell_place at = child_facing(work, below, (k + 4) % 8);
    lay_stream(work, out, at, above->surface[p], above->flow[p]);

    const int q = parent_index(work, below);
    const float lower = above->surface[q];
    float level = above->surface[p];
    while (at.i != end.i || at.j != end.j) {
        const cell_place next = step_towards(work, at, end);
        const bool is_lake =
            work->patch->kind[child_index(work, at)] == ESK_GROUND_LAKE && above->kind[q] == ESK_GROUND_LAKE;
        level = is_lake ? lower : lower + (level - lower) * 0.5f;
        lay_stream(work, at, next, level, above->flow[p]);
        at = next;
    }
}

/// Evens out the steps of each profile. A cell moves at most a quarter of the way to a neighbour, so none passes
/// another.
static void smooth_profiles(const esk_land *patch, const int *cells, int count, float *upstream, float *changes) {
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (int c = 0; c < count; c++)
            upstream[cells[c]] = FLT_MAX;
        for (int c = 0; c < count; c++) {
            const int below = esk_cell_below(patch, cells[c]);
            upstream[below] = ESK_MIN(upstream[below], patch->surface[cells[c]]);
        }
        for (int c = 0; c < count; c++) {
            const int n = cells[c], below = esk_cell_below(patch, n);
            const float level = patch->surface[n];
            const bool may_move = upstream[n] != FLT_MAX && below != n && patch->kind[n] == ESK_GROUND_STREAM;
            changes[c] = may_move ? 0.25f * ((upstream[n] - level) - (level - patch->surface[below])) : 0;
        }
        for (int c = 0; c < count; c++)
            patch->surface[cells[c]] += changes[c];
    }
}

void esk_inherit_streams(const esk_erosion *erosion, const esk_land *parent, const esk_land *patch,
                         esk_steering steering, int *laid, int *laid_count, float *spare[2]) {
    const inheritance work = {erosion, parent, patch, steering, laid, laid_count};
    *laid_count = 0;
    for (int j = 1; j < patch->side / 2 - 1; j++) {
        for (int i = 1; i < patch->side / 2 - 1; i++) {
            const int p = parent_index(&work, (cell_place){i, j});
            if (parent->kind[p] == ESK_GROUND_STREAM ||
                (parent->kind[p] == ESK_GROUND_LAKE && parent->receiver[p] != ESK_NO_RECEIVER))
                inherit_stream(&work, (cell_place){i, j});
        }
    }
    smooth_profiles(patch, laid, *laid_count, spare[0], spare[1]);
}
