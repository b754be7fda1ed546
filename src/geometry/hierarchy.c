#include "geometry/hierarchy.h"

#include "geometry/greedy.h"
#include "geometry/worst_sample.h"

#include <stdlib.h>

/// A strip narrower than this many cells takes a block more, since it would be all slivers.
#define NARROWEST_STRIP 8

#define VERTICES_TO_A_REPORT 16384

typedef struct hierarchy {
    const esk_samples *samples;
    double tolerance;
    esk_spot end;       ///< The north-east corner of the blocks.
    esk_spot_set split; ///< The middles of the hypotenuses that are split.
    size_t split_count;
    ESK_ARRAY(uint32_t) fresh; ///< Those whose new triangles are yet to be judged.
    esk_greedy greedy;
    esk_mesh_builder *triangles;
} hierarchy;

/// Anticlockwise: the ends of the hypotenuse, and the right angle.
typedef struct right_triangle {
    esk_spot a, b, apex;
} right_triangle;

static esk_spot hypotenuse_middle(right_triangle t) {
    return (esk_spot){(t.a.x + t.b.x) >> 1, (t.a.y + t.b.y) >> 1};
}

static bool is_in_blocks(const hierarchy *tree, esk_spot spot) {
    return (unsigned)spot.x <= (unsigned)tree->end.x && (unsigned)spot.y <= (unsigned)tree->end.y;
}

static bool is_wholly_in_blocks(const hierarchy *tree, right_triangle t) {
    return is_in_blocks(tree, t.a) && is_in_blocks(tree, t.b) && is_in_blocks(tree, t.apex);
}

/// From the middle of a hypotenuse to one of its ends. A quarter turn of that leads to a right angle.
static esk_spot half_hypotenuse(esk_spot middle) {
    const int bits = middle.x | middle.y, half = bits & -bits;
    if (middle.x & middle.y & half)
        return (esk_spot){half, (middle.x ^ middle.y) & 2 * half ? -half : half};
    return (esk_spot){middle.x & half, middle.y & half};
}

/// Splits the two triangles that share a hypotenuse, and first those that must be split for them to exist.
static esk_status split_diamond(hierarchy *tree, esk_spot middle) {
    if (!is_in_blocks(tree, middle) || esk_spot_set_has(&tree->split, middle))
        return ESK_OK;
    esk_spot_set_add(&tree->split, middle);
    tree->split_count++;
    ESK_PUSH(tree->fresh, tree->greedy.arena, tree->greedy.error, esk_pack_spot(middle));
    const esk_spot half = half_hypotenuse(middle);
    ESK_TRY(split_diamond(tree, (esk_spot){middle.x - half.y, middle.y + half.x}));
    return split_diamond(tree, (esk_spot){middle.x + half.y, middle.y - half.x});
}

/// A right triangle is the part of its box within some number of steps, east and north together, of one point.
static bool right_triangle_fits(const hierarchy *tree, right_triangle t, esk_spot middle) {
    const esk_samples *samples = tree->samples;
    const double level = ((double)*esk_sample_at(samples, t.a) + *esk_sample_at(samples, t.b)) / 2;
    if (fabs(*esk_sample_at(samples, middle) - level) > tree->tolerance)
        return false;
    const esk_spot centre = t.a.x == t.b.x || t.a.y == t.b.y ? middle : t.apex;
    const int radius = abs(t.a.x - centre.x) + abs(t.a.y - centre.y);
    if (radius == 1)
        return true;
    const esk_spot low = {ESK_MIN(ESK_MIN(t.a.x, t.b.x), t.apex.x), ESK_MIN(ESK_MIN(t.a.y, t.b.y), t.apex.y)};
    const esk_spot high = {ESK_MAX(ESK_MAX(t.a.x, t.b.x), t.apex.x), ESK_MAX(ESK_MAX(t.a.y, t.b.y), t.apex.y)};
    const esk_sample_plane plane = esk_plane_through(samples, t.a, t.b, t.apex);
    double worst = 0;
    for (int y = low.y; y <= high.y && worst <= tree->tolerance; y++) {
        const int reach = radius - abs(y - centre.y), last = ESK_MIN(centre.x + reach, high.x);
        const esk_spot first = {ESK_MAX(centre.x - reach, low.x), y};
        const double error = esk_worst_in_row(samples, &plane, first, last - first.x + 1);
        worst = ESK_MAX(worst, error);
    }
    return worst <= tree->tolerance;
}

static esk_status judge_right_triangle(hierarchy *tree, right_triangle t) {
    const esk_spot middle = hypotenuse_middle(t);
    if (!is_wholly_in_blocks(tree, t) || esk_spot_set_has(&tree->split, middle) || right_triangle_fits(tree, t, middle))
        return ESK_OK;
    return split_diamond(tree, middle);
}

/// Judges the four triangles around each new vertex, until there is none.
static esk_status judge_fresh_triangles(hierarchy *tree) {
    for (size_t turn = 0; tree->fresh.count > 0; turn++) {
        if (turn % VERTICES_TO_A_REPORT == 0)
            ESK_TRY(esk_tell_progress(tree->greedy.progress, 0, tree->greedy.error));
        const esk_spot apex = esk_unpack_spot(tree->fresh.items[--tree->fresh.count]);
        esk_spot leg = half_hypotenuse(apex);
        if ((leg.x ^ leg.y) & 1) // They are halves of cells.
            continue;
        for (int quarter = 0; quarter < 4; quarter++) {
            const esk_spot next = {-leg.y, leg.x};
            const right_triangle t = {{apex.x + leg.x, apex.y + leg.y}, {apex.x + next.x, apex.y + next.y}, apex};
            ESK_TRY(judge_right_triangle(tree, t));
            leg = next;
        }
    }
    return ESK_OK;
}

static esk_status keep_side_vertex(hierarchy *tree, esk_spot spot) {
    const bool is_needed = (spot.x | spot.y) != 0 && esk_spot_set_has(tree->greedy.on_sides, spot);
    return is_needed ? split_diamond(tree, spot) : ESK_OK;
}

static esk_status keep_side_vertices(hierarchy *tree) {
    for (int x = 0; x <= tree->end.x; x++) {
        ESK_TRY(keep_side_vertex(tree, (esk_spot){x, 0}));
        ESK_TRY(keep_side_vertex(tree, (esk_spot){x, tree->end.y}));
    }
    for (int y = 0; y <= tree->end.y; y++) {
        ESK_TRY(keep_side_vertex(tree, (esk_spot){0, y}));
        ESK_TRY(keep_side_vertex(tree, (esk_spot){tree->end.x, y}));
    }
    return ESK_OK;
}

/// Whether splitting a triangle would put a vertex on one of the grid's sides that the neighbour there lacks.
static bool would_spoil_side(const hierarchy *tree, right_triangle t, esk_spot middle) {
    const bool is_on_side = (t.a.x == t.b.x && (middle.x == 0 || middle.x == tree->samples->east)) ||
                            (t.a.y == t.b.y && (middle.y == 0 || middle.y == tree->samples->north));
    return is_on_side && !esk_spot_set_has(tree->greedy.on_sides, middle);
}

static esk_status emit_right_triangle(hierarchy *tree, right_triangle t) {
    const esk_spot middle = hypotenuse_middle(t);
    const bool is_half_cell = (t.a.x ^ t.b.x) & 1;
    if (is_half_cell || !esk_spot_set_has(&tree->split, middle)) {
        if (tree->triangles->mesh.triangle_count == tree->triangles->triangle_room)
            ESK_TRY(esk_builder_reserve(tree->triangles, 0, 1, tree->greedy.error));
        esk_builder_triangle(tree->triangles, esk_pack_spot(t.a), esk_pack_spot(t.b), esk_pack_spot(t.apex));
        return ESK_OK;
    }
    if (would_spoil_side(tree, t, middle))
        return esk_greedy_mesh(&tree->greedy, (const esk_spot[]){t.a, t.b, t.apex}, 3, tree->triangles);
    ESK_TRY(emit_right_triangle(tree, (right_triangle){t.apex, t.a, middle}));
    return emit_right_triangle(tree, (right_triangle){t.b, t.apex, middle});
}

typedef esk_status root_visitor(hierarchy *tree, right_triangle t);

/// Splits whatever crosses the edge of the blocks, and visits the triangles that are left within them.
static esk_status visit_roots_in(hierarchy *tree, right_triangle t, root_visitor *visit) {
    if (is_wholly_in_blocks(tree, t))
        return visit(tree, t);
    if (ESK_MIN(ESK_MIN(t.a.x, t.b.x), t.apex.x) >= tree->end.x ||
        ESK_MIN(ESK_MIN(t.a.y, t.b.y), t.apex.y) >= tree->end.y)
        return ESK_OK;
    const esk_spot middle = hypotenuse_middle(t);
    ESK_TRY(split_diamond(tree, middle));
    ESK_TRY(visit_roots_in(tree, (right_triangle){t.apex, t.a, middle}, visit));
    return visit_roots_in(tree, (right_triangle){t.b, t.apex, middle}, visit);
}

/// The hierarchy starts from a square larger than any grid.
static esk_status visit_roots(hierarchy *tree, root_visitor *visit) {
    const int side = ESK_MAX_MESH_SIDE;
    ESK_TRY(visit_roots_in(tree, (right_triangle){{side, side}, {0, 0}, {side, 0}}, visit));
    return visit_roots_in(tree, (right_triangle){{0, 0}, {side, side}, {0, side}}, visit);
}

static esk_status mesh_strip(hierarchy *tree, esk_spot low, esk_spot high) {
    if (low.x == high.x || low.y == high.y)
        return ESK_OK;
    const esk_spot corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    return esk_greedy_mesh(&tree->greedy, corners, 4, tree->triangles);
}

/// How many of a side's cells are in blocks.
static int cells_in_blocks(int cells) {
    const int rest = cells % ESK_SIDE_SPAN;
    return cells - rest - (rest > 0 && rest < NARROWEST_STRIP ? ESK_SIDE_SPAN : 0);
}

esk_status esk_hierarchy_mesh(const esk_samples *samples, double tolerance, const esk_spot_set *on_sides,
                              esk_progress progress, esk_arena *arena, esk_mesh_builder *triangles, esk_error *error) {
    const esk_spot corner = {samples->east, samples->north};
    hierarchy tree = {
        .samples = samples,
        .tolerance = tolerance,
        .end = {cells_in_blocks(corner.x), cells_in_blocks(corner.y)},
        .greedy = {samples, tolerance, .on_sides = on_sides, .within = &tree.split, .arena = arena, .error = error,
                   .progress = progress},
        .triangles = triangles,
    };
    if (tree.end.x <= 0 || tree.end.y <= 0)
        return mesh_strip(&tree, (esk_spot){0, 0}, corner);

    ESK_TRY(esk_spot_set_init(&tree.split, samples, arena, error));
    ESK_TRY(keep_side_vertices(&tree));
    ESK_TRY(visit_roots(&tree, judge_right_triangle));
    ESK_TRY(judge_fresh_triangles(&tree));
    ESK_TRY(esk_builder_reserve(triangles, 0, 2 * tree.split_count, error));
    ESK_TRY(visit_roots(&tree, emit_right_triangle));

    const esk_spot between_strips = {tree.end.x, corner.y};
    esk_keep_line(samples, tree.end, between_strips, tolerance, &tree.split);
    ESK_TRY(mesh_strip(&tree, (esk_spot){0, tree.end.y}, between_strips));
    return mesh_strip(&tree, (esk_spot){tree.end.x, 0}, corner);
}
