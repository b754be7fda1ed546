// Handing streams down a level.
//
// A stream leaves each parent cell by one of its four children, and enters the next at a child beside that one. From
// there it goes to that cell's way out, at once or round a bend. So a stream keeps within its parents' cells, never
// crosses another, and is refined without being moved.
#include "land/refine.h"

#include <string.h>

/// A lake drowns the mouth of a stream that is no steeper than this, to this share of its own depth there.
#define STEEPEST_BAY 0.25f
#define BAY_DEPTH 0.8f

/// Half the width of the widest river that a level bends, in cells.
#define WIDEST_BENDING 0.2f

/// A parent's children are numbered 0 to 3, from the south-west by rows. These two face each direction; both are the
/// same in a diagonal one.
static const uint8_t children_facing[ESK_NO_RECEIVER][2] = {{3, 1}, {3, 3}, {3, 2}, {2, 2},
                                                            {0, 2}, {0, 0}, {0, 1}, {1, 1}};

/// The direction of a step, by how far it goes north and east, plus 1.
static const uint8_t direction_of[3][3] = {{5, 6, 7}, {4, ESK_NO_RECEIVER, 0}, {3, 2, 1}};

/// A cell of the parent, and its child 0 in the patch.
typedef struct family {
    int parent, first;
} family;

static inline int child_of(const esk_refinement *work, family of, int child) {
    return of.first + (child >> 1) * work->side + (child & 1);
}

static inline int lower_child(const esk_refinement *work, family of, int a, int b) {
    const int is_second = work->lowness[child_of(work, of, b)] < work->lowness[child_of(work, of, a)];
    return a + is_second * (b - a);
}

static inline int child_facing(const esk_refinement *work, family of, int direction) {
    return lower_child(work, of, children_facing[direction][0], children_facing[direction][1]);
}

/// Where water leaves a parent cell, or in an outlet where it ends.
static inline int way_out(const esk_refinement *work, family of) {
    const int direction = work->parent.receiver[of.parent];
    return direction == ESK_NO_RECEIVER ? 3 * esk_heir_of_level(work->erosion.level + 1)
                                        : child_facing(work, of, direction);
}

/// The direction from child `from` to child `to` of the parent that lies in direction `across`, or of the same one.
static inline uint8_t direction_between(int from, int across, int to) {
    return direction_of[2 * esk_step_j[across] + (to >> 1) - (from >> 1) + 1]
                       [2 * esk_step_i[across] + (to & 1) - (from & 1) + 1];
}

/// The next child on the way from `at` to `out`: a diagonal step bends through a lower child, and freely on a plain.
/// A river that is too wide for such a bend goes straight.
static inline int step_towards(const esk_refinement *work, family of, int at, int out) {
    if ((at ^ out) != 3 || esk_river_half_width(work->parent.flow[of.parent]) > WIDEST_BENDING * work->cell)
        return out;
    const int bend = lower_child(work, of, at ^ 2, at ^ 1), n = child_of(work, of, bend);
    const float direct = 0.5f * (work->lowness[child_of(work, of, at)] + work->lowness[child_of(work, of, out)]);
    const float leeway = work->cell * (0.01f + work->steepness[n]) * (work->patch.plain[n] > 0 ? 1.2f : 0.3f);
    return work->lowness[n] < direct + leeway ? bend : out;
}

/// Where streams share a child, their flows add, up to the parent's, and the lower level holds. The sea swallows a
/// stream that meets it.
static inline void lay_stream(esk_refinement *work, family of, int child, uint8_t direction, float level, float flow) {
    const esk_land *patch = &work->patch;
    const int n = child_of(work, of, child), kind = patch->kind[n];
    if (kind >= ESK_GROUND_SEA)
        return;
    const bool is_new = patch->flow[n] < 0;
    if (kind != ESK_GROUND_LAKE || (is_new && level != patch->surface[n])) {
        patch->kind[n] = ESK_GROUND_STREAM;
        patch->depth[n] = 0;
    }
    if (kind == ESK_GROUND_LAKE && is_new)
        patch->surface[n] = level;
    const float whole = work->parent.receiver[of.parent] == ESK_NO_RECEIVER ? FLT_MAX : work->parent.flow[of.parent];
    const float total = esk_hold(patch->flow[n], 0, FLT_MAX) + flow;
    patch->surface[n] = ESK_MIN(patch->surface[n], level);
    patch->flow[n] = ESK_MIN(total, whole);
    patch->receiver[n] = direction;
    work->streams[work->stream_count] =
        (esk_stream_cell){n, n + esk_step_j[direction] * work->side + esk_step_i[direction]};
    work->stream_count += is_new;
}

static inline void inherit_stream(esk_refinement *work, family own) {
    const esk_land *parent = &work->parent;
    const int direction = parent->receiver[own.parent], out = way_out(work, own);
    const float flow = parent->flow[own.parent];
    float level = parent->surface[own.parent];
    if (direction == ESK_NO_RECEIVER) {
        lay_stream(work, own, out, ESK_NO_RECEIVER, level, flow);
        return;
    }
    const family below = {own.parent + esk_step_j[direction] * parent->side + esk_step_i[direction],
                          own.first + 2 * (esk_step_j[direction] * work->side + esk_step_i[direction])};
    const int end = way_out(work, below);
    int at = child_facing(work, below, direction ^ 4);
    lay_stream(work, own, out, direction_between(out, direction, at), level, flow);

    const float lower = parent->surface[below.parent];
    while (at != end) {
        const int next = step_towards(work, below, at, end);
        const bool is_lake = parent->kind[below.parent] == ESK_GROUND_LAKE &&
                             work->patch.kind[child_of(work, below, at)] == ESK_GROUND_LAKE;
        level = is_lake ? lower : lower + (level - lower) * 0.5f;
        lay_stream(work, below, at, direction_between(at, ESK_NO_RECEIVER, next), level, flow);
        at = next;
    }
}

/// Evens out the steps of each profile. A cell moves at most a quarter of the way to a neighbour, so none passes
/// another.
static void smooth_profiles(const esk_refinement *work) {
    const esk_stream_cell *streams = work->streams;
    float *surface = work->patch.surface, *upstream = work->growth.ease[0], *changes = work->growth.ease[1];
    const int count = work->stream_count;
    for (int s = 0; s < count; s++)
        upstream[streams[s].cell] = upstream[streams[s].below] = FLT_MAX;
    for (int s = 0; s < count; s++)
        upstream[streams[s].below] = ESK_MIN(upstream[streams[s].below], surface[streams[s].cell]);
    for (int s = 0; s < count; s++) {
        const int n = streams[s].cell, below = streams[s].below;
        const int may_move = (upstream[n] != FLT_MAX) & (below != n) & (work->patch.kind[n] == ESK_GROUND_STREAM);
        changes[s] = 0.25f * (float)may_move * ((upstream[n] - surface[n]) - (surface[n] - surface[below]));
    }
    for (int s = 0; s < count; s++)
        surface[streams[s].cell] += changes[s];
}

/// A lake reaches one cell farther up each gentle stream that enters it, so its shore has a bay for every valley. That
/// only lowers a cell to its receiver. The finest level has no bays of its own, which would show the lattice.
static void drown_mouths(const esk_refinement *work) {
    const esk_land *patch = &work->patch;
    float *depths = work->growth.ease[1];
    for (int s = 0; s < work->stream_count; s++) {
        const int n = work->streams[s].cell, below = work->streams[s].below;
        const bool is_mouth = patch->kind[below] == ESK_GROUND_LAKE && patch->kind[n] == ESK_GROUND_STREAM &&
                              patch->surface[n] - patch->surface[below] < STEEPEST_BAY * work->cell &&
                              work->erosion.lake_mark[n] < 1;
        depths[s] = is_mouth ? ESK_MAX(BAY_DEPTH * patch->depth[below], ESK_LEAST_LAKE_DEPTH) : 0;
    }
    for (int s = 0; s < work->stream_count; s++) {
        const int n = work->streams[s].cell;
        if (depths[s] > 0) {
            patch->kind[n] = ESK_GROUND_LAKE;
            patch->surface[n] = patch->surface[work->streams[s].below];
            patch->depth[n] = depths[s];
        }
    }
}

/// Lists the columns of one row of parents that hold a stream, but for those that would leave the patch.
static int list_streams(const esk_refinement *work, int j, int *columns) {
    const int across = work->side / 2, first = (j + ESK_PARENT_RIM) * work->parent.side + ESK_PARENT_RIM;
    const uint8_t *kind = work->parent.kind + first, *receiver = work->parent.receiver + first;
    int count = 0;
    for (int i = 0; i < across; i++) {
        const int k = receiver[i];
        const int stays =
            ((unsigned)(i + esk_step_i[k]) < (unsigned)across) & ((unsigned)(j + esk_step_j[k]) < (unsigned)across);
        columns[count] = i;
        count += stays & ((kind[i] == ESK_GROUND_STREAM) | ((kind[i] == ESK_GROUND_LAKE) & (k != ESK_NO_RECEIVER)));
    }
    return count;
}

void esk_inherit_streams(esk_refinement *work) {
    esk_refinement own = *work; // The compiler can tell that no store to a plane changes a local.
    for (int j = 0; j < own.side / 2; j++) {
        const int count = list_streams(&own, j, own.columns);
        for (int c = 0; c < count; c++) {
            const int i = own.columns[c];
            inherit_stream(
                &own, (family){(j + ESK_PARENT_RIM) * own.parent.side + i + ESK_PARENT_RIM, 2 * (j * own.side + i)});
        }
    }
    work->stream_count = own.stream_count;
    smooth_profiles(work);
    if (work->erosion.level > 0 && work->erosion.guiding <= 0 &&
        memchr(work->patch.kind, ESK_GROUND_LAKE, (size_t)work->side * (size_t)work->side))
        drown_mouths(work);
}
