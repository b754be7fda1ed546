#include "geometry/greedy.h"

#include "geometry/worst_sample.h"

#include <string.h>

/// Marks a twin as the index of the outline's point that the edge starts from.
#define GREEDY_OUTLINE 0x80000000u

/// A tall face is first searched on about this many rows, which mostly find a sample nearly as bad as its worst.
#define GREEDY_GLANCE_ROWS 12

/// A face whose error is within this many tolerances may be mended by a flip, which adds no vertex.
#define GREEDY_MENDABLE 1.5

#define GREEDY_TURNS_TO_A_REPORT 4096

/// Such a flip makes no face whose longest edge is more than this many times its height.
#define GREEDY_SLENDERNESS 8

static uint32_t next_edge(uint32_t edge) {
    return edge % 4 == 2 ? edge - 2 : edge + 1;
}

static uint32_t edge_start(const esk_greedy *greedy, uint32_t edge) {
    return greedy->faces.items[edge / 4].corners[edge % 4];
}

static uint32_t edge_twin(const esk_greedy *greedy, uint32_t edge) {
    return greedy->faces.items[edge / 4].twins[edge % 4];
}

static void face_spots(const esk_greedy_face *face, esk_spot spots[3]) {
    for (int k = 0; k < 3; k++)
        spots[k] = esk_unpack_spot(face->corners[k]);
}

static void join_edges(esk_greedy *greedy, uint32_t edge, uint32_t twin) {
    greedy->faces.items[edge / 4].twins[edge % 4] = twin;
    if (twin & GREEDY_OUTLINE)
        greedy->outline.items[twin & ~GREEDY_OUTLINE].edge = edge;
    else
        greedy->faces.items[twin / 4].twins[twin % 4] = edge;
}

/// An edge of the hole that new faces fill, and what lies beyond it.
typedef struct rim_edge {
    uint32_t from, to, twin;
} rim_edge;

static rim_edge rim_edge_of(const esk_greedy *greedy, uint32_t edge) {
    return (rim_edge){edge_start(greedy, edge), edge_start(greedy, next_edge(edge)), edge_twin(greedy, edge)};
}

/// Makes `face` the triangle from `apex` to an edge, which becomes its edge 1.
static void span_rim(esk_greedy *greedy, uint32_t face, uint32_t apex, rim_edge rim) {
    greedy->faces.items[face] = (esk_greedy_face){.corners = {apex, rim.from, rim.to}};
    join_edges(greedy, 4 * face + 1, rim.twin);
}

/// Swaps an inner edge for the other diagonal of its two faces. The corner that faced it becomes corner 0 of both.
static void flip_edge(esk_greedy *greedy, uint32_t edge) {
    const uint32_t twin = edge_twin(greedy, edge), near = edge / 4, far = twin / 4;
    const rim_edge inward = rim_edge_of(greedy, next_edge(edge));
    const rim_edge outward = rim_edge_of(greedy, next_edge(next_edge(edge)));
    const rim_edge first = rim_edge_of(greedy, next_edge(twin));
    const rim_edge second = rim_edge_of(greedy, next_edge(next_edge(twin)));
    span_rim(greedy, near, outward.from, first);
    span_rim(greedy, far, outward.from, second);
    join_edges(greedy, 4 * near, outward.twin);
    join_edges(greedy, 4 * near + 2, 4 * far);
    join_edges(greedy, 4 * far + 2, inward.twin);
}

/// Whether `d` is strictly within the circle through an anticlockwise triangle. Exact up to ESK_MAX_MESH_SIDE.
static bool is_within_circle(const esk_spot triangle[3], esk_spot d) {
    const int64_t ax = triangle[0].x - d.x, bx = triangle[1].x - d.x, cx = triangle[2].x - d.x;
    const int64_t ay = triangle[0].y - d.y, by = triangle[1].y - d.y, cy = triangle[2].y - d.y;
    return (ax * ax + ay * ay) * (bx * cy - by * cx) + (bx * bx + by * by) * (cx * ay - cy * ax) +
               (cx * cx + cy * cy) * (ax * by - ay * bx) >
           0;
}

static esk_spot spot_facing(const esk_greedy *greedy, uint32_t edge) {
    return esk_unpack_spot(edge_start(greedy, next_edge(next_edge(edge))));
}

static uint64_t queue_entry(const esk_greedy *greedy, uint32_t face) {
    uint32_t bits;
    memcpy(&bits, &greedy->faces.items[face].error, sizeof bits);
    return (uint64_t)bits << 32 | face;
}

static void raise_in_queue(uint64_t *heap, size_t at, uint64_t entry) {
    for (; at > 0 && heap[(at - 1) / 2] < entry; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

/// Sinks the gap to the bottom without a branch, and raises the last entry from there.
static uint64_t take_from_queue(esk_greedy *greedy) {
    uint64_t *heap = greedy->queue.items;
    const uint64_t top = heap[0];
    const size_t count = --greedy->queue.count;
    size_t gap = 0;
    for (size_t child = 1; child < count; child = 2 * gap + 1) {
        child += heap[child + 1] > heap[child];
        heap[gap] = heap[child];
        gap = child;
    }
    raise_in_queue(heap, gap, heap[count]);
    return top;
}

/// Finds a face's worst sample, and queues the face if that is out of tolerance.
static esk_status judge_face(esk_greedy *greedy, uint32_t index) {
    esk_greedy_face *face = &greedy->faces.items[index];
    esk_spot spots[3];
    face_spots(face, spots);
    const int rows =
        ESK_MAX(ESK_MAX(spots[0].y, spots[1].y), spots[2].y) - ESK_MIN(ESK_MIN(spots[0].y, spots[1].y), spots[2].y);
    const int row_step = ESK_MAX(rows / GREEDY_GLANCE_ROWS, 1);
    esk_worst_sample worst = esk_find_worst_sample(greedy->samples, spots, row_step, greedy->tolerance);
    if (row_step > 1 && worst.error <= 2 * greedy->tolerance)
        worst = esk_find_worst_sample(greedy->samples, spots, 1, greedy->tolerance);
    if (worst.error <= greedy->tolerance)
        return ESK_OK;
    face->worst = esk_pack_spot(worst.spot);
    face->error = (float)ESK_MIN(ESK_MAX(worst.error, FLT_MIN), FLT_MAX);
    ESK_PUSH(greedy->queue, greedy->arena, greedy->error, 0);
    raise_in_queue(greedy->queue.items, greedy->queue.count - 1, queue_entry(greedy, index));
    return ESK_OK;
}

/// Flips edges around a new vertex until they are Delaunay's (Lawson, 1977).
static esk_status settle_faces(esk_greedy *greedy, bool judges) {
    while (greedy->unsettled.count > 0) {
        const uint32_t face = greedy->unsettled.items[greedy->unsettled.count - 1];
        const uint32_t twin = edge_twin(greedy, 4 * face + 1);
        esk_spot spots[3];
        face_spots(&greedy->faces.items[face], spots);
        if (!(twin & GREEDY_OUTLINE) && is_within_circle(spots, spot_facing(greedy, twin))) {
            flip_edge(greedy, 4 * face + 1);
            ESK_PUSH(greedy->unsettled, greedy->arena, greedy->error, twin / 4);
            continue;
        }
        greedy->unsettled.count--;
        if (judges)
            ESK_TRY(judge_face(greedy, face));
    }
    return ESK_OK;
}

/// The faces that give way to a new vertex, and the edges around them.
typedef struct greedy_hole {
    rim_edge rim[4];
    uint32_t faces[4];
    int rim_count, face_count;
} greedy_hole;

/// Adds the face of `edge` to a hole, with `count` of its edges from the next one on.
static void widen_hole(const esk_greedy *greedy, greedy_hole *hole, uint32_t edge, int count) {
    hole->faces[hole->face_count++] = edge / 4;
    for (int i = 0; i < count; i++) {
        edge = next_edge(edge);
        hole->rim[hole->rim_count++] = rim_edge_of(greedy, edge);
    }
}

/// Adds a vertex in the face of `edge`: on that edge, or else within. On the outline, it is point `outline_index`.
static esk_status add_greedy_vertex(esk_greedy *greedy, uint32_t vertex, uint32_t edge, bool is_on_edge,
                                    uint32_t outline_index) {
    const uint32_t twin = edge_twin(greedy, edge);
    const bool is_on_outline = is_on_edge && (twin & GREEDY_OUTLINE);
    greedy_hole hole = {0};
    widen_hole(greedy, &hole, edge, is_on_edge ? 2 : 3);
    if (is_on_edge && !is_on_outline)
        widen_hole(greedy, &hole, twin, 2);
    while (hole.face_count < hole.rim_count) {
        hole.faces[hole.face_count++] = (uint32_t)greedy->faces.count;
        ESK_PUSH(greedy->faces, greedy->arena, greedy->error, (esk_greedy_face){0});
    }
    for (int i = 0; i < hole.rim_count; i++) {
        span_rim(greedy, hole.faces[i], vertex, hole.rim[i]);
        if (i > 0)
            join_edges(greedy, 4 * hole.faces[i], 4 * hole.faces[i - 1] + 2);
        ESK_PUSH(greedy->unsettled, greedy->arena, greedy->error, hole.faces[i]);
    }
    const uint32_t first = 4 * hole.faces[0], last = 4 * hole.faces[hole.rim_count - 1] + 2;
    join_edges(greedy, first, is_on_outline ? GREEDY_OUTLINE | outline_index : last);
    if (is_on_outline)
        join_edges(greedy, last, twin);
    return ESK_OK;
}

/// Adds the outline's points between two that are vertices. Going by halves keeps the flips few.
static esk_status add_outline_between(esk_greedy *greedy, uint32_t from, uint32_t to) {
    if (to - from < 2)
        return ESK_OK;
    const uint32_t middle = (from + to) / 2;
    const esk_outline_point *points = greedy->outline.items;
    ESK_TRY(add_greedy_vertex(greedy, esk_pack_spot(points[middle].spot), points[from].edge, true, middle));
    ESK_TRY(settle_faces(greedy, false));
    ESK_TRY(add_outline_between(greedy, from, middle));
    return add_outline_between(greedy, middle, to);
}

/// Adds a side's first corner to the outline, and then its fixed vertices.
static esk_status trace_outline_side(esk_greedy *greedy, esk_spot from, esk_spot to) {
    const int dx = (to.x > from.x) - (to.x < from.x), dy = (to.y > from.y) - (to.y < from.y);
    const bool is_grid_side = (dx == 0 && (from.x == 0 || from.x == greedy->samples->east)) ||
                              (dy == 0 && (from.y == 0 || from.y == greedy->samples->north));
    const esk_spot_set *fixed = is_grid_side ? greedy->on_sides : greedy->within;
    ESK_PUSH(greedy->outline, greedy->arena, greedy->error, (esk_outline_point){.spot = from});
    for (esk_spot at = {from.x + dx, from.y + dy}; fixed && (at.x != to.x || at.y != to.y); at.x += dx, at.y += dy)
        if (esk_spot_set_has(fixed, at))
            ESK_PUSH(greedy->outline, greedy->arena, greedy->error, (esk_outline_point){.spot = at});
    return ESK_OK;
}

/// Triangulates the outline alone.
static esk_status begin_greedy_part(esk_greedy *greedy, const esk_spot *corners, uint32_t corner_count) {
    greedy->outline.count = greedy->faces.count = greedy->queue.count = 0;
    uint32_t starts[5] = {0};
    for (uint32_t k = 0; k < corner_count; k++) {
        ESK_TRY(trace_outline_side(greedy, corners[k], corners[(k + 1) % corner_count]));
        starts[k + 1] = (uint32_t)greedy->outline.count;
    }
    if (greedy->max_triangles > 0 && greedy->outline.count - 2 > greedy->max_triangles)
        return ESK_FAIL(greedy->error, ESK_ERROR_ARGUMENT,
                        "sides that match their neighbours' within %g m need %zu triangles, and the budget is %zu; "
                        "raise either, or turn matches_edges off",
                        greedy->tolerance, greedy->outline.count - 2, greedy->max_triangles);
    for (uint32_t face = 0; face + 2 < corner_count; face++) {
        const rim_edge rim = {esk_pack_spot(corners[face + 1]), esk_pack_spot(corners[face + 2]),
                              GREEDY_OUTLINE | starts[face + 1]};
        ESK_PUSH(greedy->faces, greedy->arena, greedy->error, (esk_greedy_face){0});
        span_rim(greedy, face, esk_pack_spot(corners[0]), rim);
        join_edges(greedy, 4 * face, face == 0 ? GREEDY_OUTLINE : 4 * face - 2);
    }
    join_edges(greedy, 4 * (corner_count - 3) + 2, GREEDY_OUTLINE | starts[corner_count - 1]);
    for (uint32_t k = 0; k < corner_count; k++)
        ESK_TRY(add_outline_between(greedy, starts[k], starts[k + 1]));
    for (uint32_t face = 0; face < greedy->faces.count; face++)
        ESK_TRY(judge_face(greedy, face));
    return ESK_OK;
}

/// Whether a triangle is anticlockwise and no sliver.
static bool is_shapely(const esk_spot spots[3]) {
    int64_t longest = 0;
    for (int k = 0; k < 3; k++) {
        const int64_t dx = spots[k].x - spots[(k + 1) % 3].x, dy = spots[k].y - spots[(k + 1) % 3].y;
        longest = ESK_MAX(longest, dx * dx + dy * dy);
    }
    return esk_spot_turn(spots[0], spots[1], spots[2]) * GREEDY_SLENDERNESS >= longest;
}

static bool is_within_tolerance(const esk_greedy *greedy, const esk_spot spots[3]) {
    return esk_find_worst_sample(greedy->samples, spots, 1, DBL_MAX).error <= greedy->tolerance;
}

/// Flips one of a face's edges, if that brings both of its faces within the tolerance.
static bool mend_by_flipping(esk_greedy *greedy, uint32_t face, const esk_spot spots[3]) {
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t twin = edge_twin(greedy, 4 * face + k);
        if (twin & GREEDY_OUTLINE)
            continue;
        const esk_spot apex = spots[(k + 2) % 3], beyond = spot_facing(greedy, twin);
        const esk_spot halves[2][3] = {{apex, spots[k], beyond}, {apex, beyond, spots[(k + 1) % 3]}};
        const int suspect = esk_spot_turn(apex, beyond, esk_unpack_spot(greedy->faces.items[face].worst)) > 0;
        if (is_shapely(halves[0]) && is_shapely(halves[1]) && is_within_tolerance(greedy, halves[suspect]) &&
            is_within_tolerance(greedy, halves[!suspect])) {
            flip_edge(greedy, 4 * face + k);
            return true;
        }
    }
    return false;
}

static esk_status refine_face(esk_greedy *greedy, uint32_t index) {
    const esk_greedy_face face = greedy->faces.items[index];
    esk_spot spots[3];
    face_spots(&face, spots);
    uint32_t edge = 4 * index, edges_touched = 0;
    for (uint32_t k = 0; k < 3; k++)
        if (esk_spot_turn(spots[k], spots[(k + 1) % 3], esk_unpack_spot(face.worst)) == 0)
            edge = 4 * index + k, edges_touched++;
    const bool is_on_outline = edges_touched == 1 && (edge_twin(greedy, edge) & GREEDY_OUTLINE);
    // Only rounding can put the worst sample at a corner or on a fixed side, and then the others are no worse.
    if (edges_touched > 1 || (is_on_outline && greedy->on_sides))
        return ESK_OK;
    if (face.error <= GREEDY_MENDABLE * greedy->tolerance && mend_by_flipping(greedy, index, spots))
        return ESK_OK;
    ESK_TRY(add_greedy_vertex(greedy, face.worst, edge, edges_touched == 1, 0));
    return settle_faces(greedy, true);
}

static double measure_faces(const esk_greedy *greedy) {
    double worst = 0;
    for (size_t face = 0; face < greedy->faces.count; face++) {
        esk_spot spots[3];
        face_spots(&greedy->faces.items[face], spots);
        const double error = esk_find_worst_sample(greedy->samples, spots, 1, DBL_MAX).error;
        worst = ESK_MAX(worst, error);
    }
    return worst;
}

esk_status esk_greedy_mesh(esk_greedy *greedy, const esk_spot *corners, int corner_count, esk_mesh_builder *triangles) {
    ESK_TRY(begin_greedy_part(greedy, corners, (uint32_t)corner_count));
    const size_t budget = greedy->max_triangles ? greedy->max_triangles : SIZE_MAX;
    for (size_t turn = 1; greedy->queue.count > 0 && greedy->faces.count + 2 <= budget; turn++) {
        if (turn % GREEDY_TURNS_TO_A_REPORT == 0) {
            const double done = greedy->max_triangles ? (double)greedy->faces.count / (double)budget : 0;
            ESK_TRY(esk_tell_progress(greedy->progress, done, greedy->error));
        }
        const uint64_t entry = take_from_queue(greedy);
        if (entry == queue_entry(greedy, (uint32_t)entry))
            ESK_TRY(refine_face(greedy, (uint32_t)entry));
    }
    greedy->reached = greedy->queue.count > 0 ? measure_faces(greedy) : greedy->tolerance;

    ESK_TRY(esk_builder_reserve(triangles, 0, greedy->faces.count, greedy->error));
    for (size_t face = 0; face < greedy->faces.count; face++) {
        const uint32_t *packed = greedy->faces.items[face].corners;
        esk_builder_triangle(triangles, packed[0], packed[1], packed[2]);
    }
    return ESK_OK;
}
