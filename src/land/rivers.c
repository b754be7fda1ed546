// Rivers as smooth lines. A lattice's streams zigzag, so each cell's point is drawn towards its neighbours up and down
// the main stem. On a floodplain the points then drift through a field of eddies, which bends the line into meanders.
// The eddies neither gather nor spread what they carry, so rivers that drift through the same ones keep apart.
#include "land/surface.h"

#include "base/blends.h"
#include "base/maths.h"

#define STRAIGHTENING_PASSES 4
#define STRAIGHTENING_RATE 0.27f

/// Passes that carry a river's width up its tributaries. They reach no farther than straightening has.
#define FOLLOWING_PASSES STRAIGHTENING_PASSES
#define FOLLOWING_RATE 0.85f

#define DRIFT_STEPS 3

/// In cells along either axis. Rounding may take a point a little farther.
#define FARTHEST_DRIFT (ESK_FARTHEST_SHIFT - 0.5f)

/// How many cells up and down a river its bends are rounded over: the least, and the most. Between them it is so many
/// more for each cell of its half width, or of its room on the plain.
#define LEAST_ROUNDING 2.3f
#define MOST_ROUNDING 10
#define ROUNDING_BY_WIDTH 3.5f
#define ROUNDING_BY_ROOM 1.5f

/// A surface's rivers lie within this many cells of it. Their levels are exact that far out, and their courses farther.
#define NEAR_CELLS 14
#define TRACED_CELLS (NEAR_CELLS + STRAIGHTENING_PASSES + MOST_ROUNDING + 3)
_Static_assert(NEAR_CELLS + 1 <= ESK_SURFACE_HALO - ESK_GROUND_MARGIN &&
                   TRACED_CELLS <= ESK_SURFACE_HALO - ESK_RIVER_MARGIN,
               "the halo must be exact");

/// A cell that a river runs through, or ends in.
typedef struct river_node {
    int cell, i, j;
    int up, down;     ///< Nodes: the donor with most flow, and the receiver. Each is this one if there is none.
    float x, y;       ///< How far its point lies from the cell's centre, in cells.
    float room;       ///< On its floodplain, in cells.
    float half_width; ///< In cells, of the river whose bends it follows: above a confluence, the wider one's.
} river_node;

typedef struct river_trace {
    const esk_erosion *erosion;
    const esk_land *patch;
    river_node *nodes;
    int count;
    int flowing; ///< The first nodes, which have a receiver.
} river_trace;

static float half_width_of(float flow, float cell) {
    return ESK_MIN(esk_river_half_width(flow), ESK_WIDEST_HALF_RIVER * cell);
}

float esk_river_depth(float half_width) {
    return 0.4f * sqrtf(half_width);
}

static int add_river_node(river_trace *trace, int n) {
    const esk_land *patch = trace->patch;
    const float cell = (float)trace->erosion->cell;
    const int node = trace->count++;
    trace->nodes[node] = (river_node){n,
                                      n % patch->side,
                                      n / patch->side,
                                      node,
                                      node,
                                      .half_width = half_width_of(patch->flow[n], cell) / cell,
                                      .room = ESK_MAX(patch->plain[n] / cell, 0)};
    return node;
}

/// Lists the cells that hold a river, and links them. `node_in` has room for an index in every cell.
static void find_rivers(river_trace *trace, int *node_in) {
    const esk_land *patch = trace->patch;
    const float river_flow = esk_river_flow_on(trace->erosion->cell, trace->erosion->river_flow);
    const int side = patch->side, rim = ESK_SURFACE_HALO - TRACED_CELLS;
    for (int j = rim; j < side - rim; j++)
        for (int n = j * side + rim; n < (j + 1) * side - rim; n++)
            if (patch->flow[n] >= river_flow && patch->receiver[n] != ESK_NO_RECEIVER)
                node_in[esk_cell_below(patch, trace->nodes[add_river_node(trace, n)].cell)] = -1;
    trace->flowing = trace->count;
    for (int r = 0; r < trace->flowing; r++)
        node_in[trace->nodes[r].cell] = r;
    for (int r = 0; r < trace->flowing; r++) {
        river_node *own = &trace->nodes[r];
        const int below = esk_cell_below(patch, own->cell);
        own->down = node_in[below] = node_in[below] < 0 ? add_river_node(trace, below) : node_in[below];
        river_node *next = &trace->nodes[own->down];
        if (next->up == own->down || patch->flow[own->cell] > patch->flow[trace->nodes[next->up].cell])
            next->up = r;
    }
}

static void move_nodes(const river_trace *trace, float (*moves)[2]) {
    for (int r = 0; r < trace->flowing; r++) {
        trace->nodes[r].x += moves[r][0];
        trace->nodes[r].y += moves[r][1];
    }
}

/// Adds the ways from a point to two others, times `weight`. It is the same sum wherever the patch begins.
static void pull_between(const river_node *own, const river_node *up, const river_node *down, float weight,
                         float move[2]) {
    move[0] += weight * ((float)(up->i + down->i - 2 * own->i) + (up->x + down->x - 2 * own->x));
    move[1] += weight * ((float)(up->j + down->j - 2 * own->j) + (up->y + down->y - 2 * own->y));
}

/// Draws each point towards its neighbours.
static void straighten(const river_trace *trace, float (*moves)[2]) {
    for (int pass = 0; pass < STRAIGHTENING_PASSES; pass++) {
        for (int r = 0; r < trace->flowing; r++) {
            const river_node *own = &trace->nodes[r], *up = &trace->nodes[own->up];
            moves[r][0] = moves[r][1] = 0;
            pull_between(own, up, &trace->nodes[own->down], up == own ? 0 : STRAIGHTENING_RATE, moves[r]);
        }
        move_nodes(trace, moves);
    }
}

/// Moves each point to a weighted mean of those up and down the main stem, as far as its plain has room. So no bend is
/// much tighter than the river is wide.
static void round_bends(const river_trace *trace, float (*moves)[2]) {
    const river_node *nodes = trace->nodes;
    for (int r = 0; r < trace->flowing; r++) {
        const river_node *own = &nodes[r], *up = own, *down = own;
        const float wanted =
                        LEAST_ROUNDING + ESK_MIN(ROUNDING_BY_WIDTH * own->half_width, ROUNDING_BY_ROOM * own->room),
                    reach = ESK_MIN(wanted, MOST_ROUNDING + 1);
        float weights = 1, move[2] = {0, 0};
        for (int k = 1; (float)k < reach && up != &nodes[up->up] && down != &nodes[down->down]; k++) {
            const float weight = 1 - (float)(k * k) / (reach * reach);
            up = &nodes[up->up], down = &nodes[down->down];
            pull_between(own, up, down, weight, move);
            weights += 2 * weight;
        }
        moves[r][0] = move[0] / weights;
        moves[r][1] = move[1] / weights;
    }
    move_nodes(trace, moves);
}

/// A tributary has to bend with the river that it joins, or the two would cross.
static void follow_stems(const river_trace *trace, float (*moves)[2]) {
    for (int pass = 0; pass < FOLLOWING_PASSES; pass++) {
        for (int r = 0; r < trace->flowing; r++)
            moves[r][0] = trace->nodes[trace->nodes[r].down].half_width - trace->nodes[r].half_width;
        for (int r = 0; r < trace->flowing; r++)
            trace->nodes[r].half_width += FOLLOWING_RATE * ESK_MAX(moves[r][0], 0);
    }
}

/// Which square of eddies a coordinate lies in, and how far across it.
static int64_t locate_eddy(int64_t cell, float shift, int spacing, float *across) {
    const int64_t own = esk_floor_divide(cell, spacing);
    const float squares = ((float)(cell - own * spacing) + shift) / (float)spacing, whole = floorf(squares);
    *across = squares - whole;
    return own + (int64_t)whole;
}

/// Carries a point at most `distance` cells along eddies that turn in alternate senses. They lie on a lattice that is
/// askew to the cells', along (2, 1) and (-1, 2), and `spacing` over the root of 5 cells apart.
static void drift(const river_trace *trace, int spacing, float distance, river_node *node) {
    const int64_t east = trace->patch->i0 + node->i, north = trace->patch->j0 + node->j;
    const uint64_t key = trace->erosion->key + (uint64_t)spacing;
    for (int step = 0; step < DRIFT_STEPS && distance > 0; step++) {
        float u, v, spin[4];
        const int64_t column = locate_eddy(2 * east + north, 2 * node->x + node->y, spacing, &u),
                      row = locate_eddy(2 * north - east, 2 * node->y - node->x, spacing, &v);
        for (int corner = 0; corner < 4; corner++) {
            const int64_t i = column + corner % 2, j = row + corner / 2;
            const float size = 0.6f + 0.4f * esk_cell_jitter(esk_cell_bits(key, i, j), ESK_CHANCE_PATH);
            spin[corner] = (i + j) % 2 ? size : -size;
        }
        // The velocity is the gradient of the spins' smooth blend, turned a right angle.
        const float s = (float)esk_ease(u), t = (float)esk_ease(v), pace = 0.9f * distance / DRIFT_STEPS;
        const float along = pace * v * (1 - v) * ((spin[2] - spin[0]) * (1 - s) + (spin[3] - spin[1]) * s),
                    across = -pace * u * (1 - u) * ((spin[1] - spin[0]) * (1 - t) + (spin[3] - spin[2]) * t);
        node->x += 2 * along - across;
        node->y += 2 * across + along;
    }
}

static float ease_into_limit(float shift) {
    const float share = shift / FARTHEST_DRIFT, square = share * share;
    return shift / sqrtf(sqrtf(1 + square * square));
}

/// A wider river makes longer bends, as far as its plain has room. Each size of eddy gives way to the next.
static void meander(const river_trace *trace) {
    for (river_node *node = trace->nodes; node < trace->nodes + trace->flowing; node++) {
        const float room = trace->patch->kind[node->cell] == ESK_GROUND_LAKE ? 0 : node->room;
        const float is_small = esk_hold(2 - 5 * node->half_width, 0, 1),
                    is_great = esk_hold(node->half_width - 0.9f, 0, 1),
                    is_vast = esk_hold(node->half_width - 2.5f, 0, 1);
        drift(trace, 11, ESK_MIN(room, 2.6f) * is_small, node);
        drift(trace, 21, ESK_MIN(room, 5) * (1 - is_small - is_great), node);
        drift(trace, 47, ESK_MIN(room, 11) * (is_great - is_vast), node);
        drift(trace, 83, ESK_MIN(room, 11) * is_vast, node);
        node->x = ease_into_limit(node->x);
        node->y = ease_into_limit(node->y);
    }
}

/// On a grid of 1/256 cell a shift is exact in any surface, so neighbours agree on it.
static float settle_shift(float shift) {
    return floorf(esk_hold(shift, -ESK_FARTHEST_SHIFT, ESK_FARTHEST_SHIFT) * 256 + 0.5f) / 256;
}

static esk_river_point point_of(const river_trace *trace, const river_node *node, float flow) {
    return (esk_river_point){(float)(node->i - ESK_SURFACE_HALO) + settle_shift(node->x),
                             (float)(node->j - ESK_SURFACE_HALO) + settle_shift(node->y),
                             trace->patch->surface[node->cell], half_width_of(flow, (float)trace->erosion->cell)};
}

static bool is_near_surface(int cell) {
    return cell >= -NEAR_CELLS && cell < ESK_SURFACE_CELLS + NEAR_CELLS;
}

static void list_river_stretches(const river_trace *trace, esk_stretches *rivers) {
    const esk_land *patch = trace->patch;
    for (int r = 0; r < trace->flowing; r++) {
        const river_node *own = &trace->nodes[r], *next = &trace->nodes[own->down];
        const int i = own->i - ESK_SURFACE_HALO, j = own->j - ESK_SURFACE_HALO;
        if (!is_near_surface(i) || !is_near_surface(j) ||
            (patch->kind[own->cell] == ESK_GROUND_LAKE && patch->kind[next->cell] == ESK_GROUND_LAKE))
            continue;
        // A tributary keeps its own width to the end.
        const float flow = patch->flow[own->cell],
                    flow_below = next->up == r ? ESK_MAX(patch->flow[next->cell], flow) : flow;
        rivers->items[rivers->count++] =
            (esk_stretch){point_of(trace, own, flow), point_of(trace, next, flow_below), flow, (int16_t)i, (int16_t)j,
                          patch->receiver[own->cell]};
    }
}

esk_status esk_trace_rivers(const esk_erosion *erosion, const esk_land *patch, esk_stretches *rivers,
                            esk_arena *scratch, esk_error *error) {
    const size_t cells = (size_t)patch->side * (size_t)patch->side;
    river_trace trace = {.erosion = erosion, .patch = patch};
    int *node_in;
    float(*moves)[2];
    ESK_TAKE_RAW(trace.nodes, cells, scratch, error);
    ESK_TAKE_RAW(node_in, cells, scratch, error);
    find_rivers(&trace, node_in);
    ESK_TAKE(moves, (size_t)trace.flowing, scratch, error);
    straighten(&trace, moves);
    follow_stems(&trace, moves);
    meander(&trace);
    round_bends(&trace, moves);
    *rivers = (esk_stretches){0};
    ESK_TAKE(rivers->items, (size_t)trace.flowing, scratch, error);
    list_river_stretches(&trace, rivers);
    return ESK_OK;
}
