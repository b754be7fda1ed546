// A branching tree. Clumps of leaves are spread over the crown's outline, and a branch grows to each from the nearest
// wood below it, as in space colonisation (Runions, Lane and Prusinkiewicz, 2007). Wood is as thick as the tips that it
// bears, by the pipe model (Shinozaki and others, 1964).
#include "places/model_tree.h"

#define GOLDEN_TURN 137.50776

enum {
    MOST_CLUMPS = 32,
    TRUNK_JOINTS = 7,
    BRANCH_JOINTS = 3,
    MOST_JOINTS = TRUNK_JOINTS + BRANCH_JOINTS * MOST_CLUMPS
};

/// Of a clump at the nearest level, and the clumps that the middle level has in place of them all.
enum { SPRAYS_TO_A_CLUMP = 14, MIDDLE_CLUMPS = 6 };

enum { VARY_CLUMP_TURN, VARY_CLUMP_REACH, VARY_CLUMP_LEVEL, VARY_CLUMP_SIZE, VARY_CLUMP_TONE, VARY_CLUMP_PARTS };

typedef struct leaf_clump {
    esk_vertex at;
    double radius, depth; ///< Half its width, and half its height.
    uint64_t key;
} leaf_clump;

typedef struct tree_joint {
    esk_vertex at;
    size_t parent;
    double tips;
} tree_joint;

typedef struct tree_crown {
    const esk_sapling *tree;
    esk_vertex middle;
    double depth;
    leaf_clump clumps[MOST_CLUMPS];
    size_t clump_count;
    tree_joint joints[MOST_JOINTS]; ///< The trunk's, and then each branch's.
    size_t joint_count;
} tree_crown;

static esk_vertex vary_vector(uint64_t key, double most) {
    return (esk_vertex){esk_vary(key, 0, -most, most), esk_vary(key, 1, -most, most), esk_vary(key, 2, -most, most)};
}

/// They run down a spiral from the top, over an egg whose girdle is at the habit's `widest`.
static void spread_clumps(tree_crown *crown) {
    const esk_sapling *tree = crown->tree;
    const esk_habit *habit = tree->habit;
    const double radius = habit->clump_radius * tree->radius / habit->radius, depth = radius * habit->clump_depth;
    const double top = tree->height - 1.2 * depth, bottom = habit->crown_base * tree->height + 0.6 * depth;
    const double girdle = bottom + habit->widest * (top - bottom);
    crown->middle = (esk_vertex){0, 0, girdle}, crown->depth = (top - bottom) / 2 + depth;
    crown->clump_count = (size_t)habit->clumps;
    for (size_t n = 0; n < crown->clump_count; n++) {
        const uint64_t key = esk_draw(tree->key, n);
        const double rise = 1 - 1.75 * ((double)n + esk_vary(key, VARY_CLUMP_LEVEL, 0, n > 0)) / habit->clumps;
        const double reach =
            (tree->radius - 1.1 * radius) * sqrt(1 - rise * rise) * esk_vary(key, VARY_CLUMP_REACH, 0.62, 1);
        const esk_vertex out = esk_bearing(GOLDEN_TURN * (double)n + esk_vary(key, VARY_CLUMP_TURN, -25, 25));
        const double z = girdle + rise * (rise > 0 ? top - girdle : (girdle - bottom) / 0.75);
        const double size = esk_vary(key, VARY_CLUMP_SIZE, 0.72, 1.12);
        crown->clumps[n] = (leaf_clump){{reach * out.x, reach * out.y, z}, size * radius, size * depth, key};
    }
}

static void grow_trunk(tree_crown *crown) {
    const esk_sapling *tree = crown->tree;
    const double bole = tree->habit->bole * tree->height, leader = tree->habit->leader * tree->height;
    crown->joints[0].at.z = -ESK_TREE_ROOT, crown->joints[1].at.z = 0.15 * ESK_MIN(bole, 4);
    for (size_t n = 2; n < TRUNK_JOINTS; n++) {
        const double share = (double)(n - 2) / (TRUNK_JOINTS - 3);
        esk_vertex at = vary_vector(esk_draw(tree->key, MOST_CLUMPS + n), 0.035 * share * (leader - bole));
        at.z = bole + share * (leader - bole);
        crown->joints[n] = (tree_joint){at, n - 1, 0};
    }
    crown->joint_count = TRUNK_JOINTS;
}

/// Branches would rather rise than hang, and grow outwards.
static size_t joint_to_branch_from(const tree_crown *crown, esk_vertex goal) {
    size_t best = 2;
    double least = INFINITY;
    for (size_t n = 2; n < crown->joint_count; n++) {
        const esk_vertex at = crown->joints[n].at, way = esk_minus(goal, at);
        const double length = esk_length(way);
        const double cost = length - 0.6 * way.z + 0.45 * sqrt(at.x * at.x + at.y * at.y);
        const bool is_tip = n >= TRUNK_JOINTS && (n - TRUNK_JOINTS) % BRANCH_JOINTS == BRANCH_JOINTS - 1;
        if (!is_tip && length > 0.1 * crown->tree->radius && cost < least)
            least = cost, best = n;
    }
    return best;
}

static void grow_branches(tree_crown *crown) {
    for (size_t n = crown->clump_count; n-- > 0;) {
        const leaf_clump *clump = &crown->clumps[n];
        size_t parent = joint_to_branch_from(crown, clump->at);
        const esk_vertex start = crown->joints[parent].at, way = esk_minus(clump->at, start);
        const double length = esk_length(way);
        for (size_t step = 1; step <= BRANCH_JOINTS; step++) {
            const double share = (double)step / BRANCH_JOINTS, bow = 4 * share * (1 - share) * length;
            const esk_vertex bend = esk_raised(vary_vector(esk_draw(clump->key, VARY_CLUMP_PARTS + step), 0.06), -0.05);
            crown->joints[crown->joint_count] =
                (tree_joint){esk_along(esk_along(start, way, share), bend, bow), parent, 0};
            parent = crown->joint_count++;
        }
        crown->joints[parent].tips = 1;
    }
    for (size_t n = crown->joint_count; n-- > 1;)
        crown->joints[crown->joints[n].parent].tips += crown->joints[n].tips;
}

static esk_knot knot_at_joint(const tree_crown *crown, size_t joint) {
    const esk_sapling *tree = crown->tree;
    const double share = sqrt(ESK_MAX(crown->joints[joint].tips, 1) / (double)crown->clump_count);
    const double radius =
        ESK_MAX(tree->habit->trunk_radius, 0.07) * share * (joint < 2 ? 1.35 - 0.25 * (double)joint : 0.9);
    return (esk_knot){crown->joints[joint].at, radius, esk_shaded(tree->bark, joint == 0 ? 0.4 : 0.65 + 0.35 * share)};
}

static void sketch_all_wood(const tree_crown *crown) {
    esk_knot knots[TRUNK_JOINTS];
    for (size_t n = 0; n < TRUNK_JOINTS; n++)
        knots[n] = knot_at_joint(crown, n);
    knots[TRUNK_JOINTS - 1].radius = 0;
    esk_sketch_stem(crown->tree, knots, TRUNK_JOINTS, 7, 0);
    for (size_t first = TRUNK_JOINTS; first < crown->joint_count; first += BRANCH_JOINTS) {
        for (size_t n = 0; n < BRANCH_JOINTS; n++)
            knots[n + 1] = knot_at_joint(crown, first + n);
        knots[0] = (esk_knot){crown->joints[crown->joints[first].parent].at, 1.15 * knots[1].radius, knots[1].coat};
        knots[BRANCH_JOINTS].radius = 0;
        esk_sketch_stem(crown->tree, knots, BRANCH_JOINTS + 1, crown->joints[first].tips > 2 ? 5 : 3, 0);
    }
}

/// Leaves are darker low down and deep within, and face out of both their clump and the crown.
static uint32_t foliage_vertex(const tree_crown *crown, const leaf_clump *clump, esk_vertex out, double tone) {
    const esk_vertex at = {clump->at.x + clump->radius * out.x, clump->at.y + clump->radius * out.y,
                           clump->at.z + clump->depth * out.z};
    const esk_vertex within = {at.x / crown->tree->radius, at.y / crown->tree->radius,
                               (at.z - crown->middle.z) / crown->depth};
    tone += esk_vary(clump->key, VARY_CLUMP_TONE, -0.2, 0.2) + 0.35 * out.z + 0.2 * within.z +
            0.5 * (esk_length(within) - 0.95);
    return esk_tree_vertex(crown->tree, at, esk_raised(esk_along(within, out, 0.8), 0.35),
                           esk_leaf_tone(crown->tree, tone));
}

/// Two uneven rings between two poles: 4 triangles for each of its `sides`.
static void sketch_clump(const tree_crown *crown, const leaf_clump *clump, uint32_t sides, double size) {
    esk_sketch *sketch = crown->tree->sketch;
    const uint32_t top = foliage_vertex(crown, clump, (esk_vertex){0, 0, size}, 0);
    const uint32_t bottom = foliage_vertex(crown, clump, (esk_vertex){0, 0, -0.8 * size}, 0), ring = bottom + 1;
    for (uint32_t n = 0; n < 2 * sides; n++) {
        const uint64_t key = esk_draw(clump->key, 100 + n);
        const esk_vertex out = esk_bearing(180.0 * n / sides + esk_vary(clump->key, VARY_CLUMP_TURN, 0, 360));
        const double reach = size * (n % 2 ? 1 : 0.85) * esk_vary(key, 0, 0.85, 1.1);
        const double z = size * (n % 2 ? -0.38 : 0.52) * esk_vary(key, 1, 0.7, 1.2);
        foliage_vertex(crown, clump, (esk_vertex){reach * out.x, reach * out.y, z}, esk_vary(key, 2, -0.12, 0.12));
        const uint32_t a = ring + n, b = ring + (n + 1) % (2 * sides), c = ring + (n + 2) % (2 * sides);
        esk_sketch_triangle(sketch, a, n % 2 ? c : b, n % 2 ? b : c);
        esk_sketch_triangle(sketch, a, n % 2 ? bottom : c, n % 2 ? c : top);
    }
}

/// Sprays of leaves stand out of a clump, and make its outline ragged.
static void sketch_sprays(const tree_crown *crown, const leaf_clump *clump) {
    for (size_t n = 0; n < SPRAYS_TO_A_CLUMP; n++) {
        const uint64_t key = esk_draw(clump->key, 200 + n);
        const double rise = 0.95 - 1.6 * (double)n / SPRAYS_TO_A_CLUMP, tone = esk_vary(key, 3, -0.15, 0.35);
        const esk_vertex around = esk_bearing(GOLDEN_TURN * (double)n + esk_vary(clump->key, VARY_CLUMP_TURN, 0, 360));
        const esk_vertex out = esk_along((esk_vertex){0, 0, rise}, around, sqrt(1 - rise * rise));
        const esk_vertex side = esk_direction(esk_cross(out, esk_raised(vary_vector(key, 1), 0.01)));
        const esk_vertex across = esk_cross(out, side), root = esk_times(out, 0.78);
        const esk_vertex tip = esk_along(esk_along(root, out, esk_vary(key, 4, 0.3, 0.5)), across, 0.35);
        const uint32_t first = foliage_vertex(crown, clump, tip, tone);
        foliage_vertex(crown, clump, esk_along(root, side, -0.27), tone - 0.1);
        foliage_vertex(crown, clump, esk_along(esk_along(root, out, 0.12), side, 0.27), tone);
        esk_sketch_leaf(crown->tree, first, first + 1, first + 2);
    }
}

/// One clump in the place of those whose `groups` entry is `group`.
static leaf_clump merge_clumps(const tree_crown *crown, const size_t *groups, size_t group) {
    leaf_clump merged = {.key = esk_draw(crown->tree->key, 300 + group)};
    double count = 0, across = 0, upward = 0;
    for (size_t n = 0; n < crown->clump_count; n++)
        if (groups[n] == group)
            merged.at = esk_vertex_between(merged.at, crown->clumps[n].at, 1 / ++count);
    for (size_t n = 0; n < crown->clump_count; n++) {
        const leaf_clump *clump = &crown->clumps[n];
        const esk_vertex way = esk_minus(clump->at, merged.at);
        const double weight = groups[n] == group ? 1 / count : 0;
        across += weight * (way.x * way.x + way.y * way.y), upward += weight * way.z * way.z;
        merged.radius += weight * clump->radius, merged.depth += weight * clump->depth;
    }
    merged.radius += 1.05 * sqrt(across), merged.depth += 1.35 * sqrt(upward);
    return merged;
}

static void sketch_middle_crown(const tree_crown *crown) {
    size_t groups[MOST_CLUMPS] = {0};
    for (size_t n = 0; n < crown->clump_count; n++) { // The top, two halves below it, and three thirds below those.
        const esk_vertex at = crown->clumps[n].at;
        const size_t third = at.x > fabs(at.y) / ESK_SQRT3 ? 0 : 1 + (size_t)(at.y > 0);
        groups[n] = 2 * n < crown->clump_count ? 1 + (size_t)(at.x > at.y) : 3 + third;
        groups[n] *= 6 * n >= crown->clump_count;
    }
    const esk_knot fork = knot_at_joint(crown, 2);
    for (size_t group = 0; group < MIDDLE_CLUMPS; group++) {
        const leaf_clump clump = merge_clumps(crown, groups, group);
        if (clump.radius == 0)
            continue;
        sketch_clump(crown, &clump, 4, 1.1);
        const esk_knot knots[] = {knot_at_joint(crown, 0), fork, {clump.at, 0, fork.coat}};
        const esk_knot limb[] = {{fork.at, 0.75 * fork.radius, fork.coat}, knots[2]};
        if (group == 0 || group > 2)
            esk_sketch_stem(crown->tree, group == 0 ? knots : limb, group == 0 ? 3 : 2, group == 0 ? 4 : 3, 0);
    }
}

void esk_sketch_branching_tree(const esk_sapling *tree) {
    tree_crown crown = {.tree = tree};
    spread_clumps(&crown);
    grow_trunk(&crown);
    grow_branches(&crown);
    if (tree->sketch->level == ESK_MODEL_NEAR) {
        sketch_all_wood(&crown);
        for (size_t n = 0; n < crown.clump_count; n++) {
            sketch_clump(&crown, &crown.clumps[n], 5, 0.92);
            sketch_sprays(&crown, &crown.clumps[n]);
        }
    } else if (tree->sketch->level == ESK_MODEL_MIDDLE) {
        sketch_middle_crown(&crown);
    } else {
        const leaf_clump whole = merge_clumps(&crown, (const size_t[MOST_CLUMPS]){0}, 0);
        const esk_knot trunk[] = {{{0, 0, -ESK_TREE_ROOT}, 2 * tree->habit->trunk_radius, esk_shaded(tree->bark, 0.8)},
                                  {esk_raised(whole.at, 0.8 * whole.depth), 0, tree->bark}};
        sketch_clump(&crown, &whole, 4, 1.08);
        if (tree->habit->trunk_radius > 0)
            esk_sketch_stem(tree, trunk, 2, 3, 0);
    }
}
