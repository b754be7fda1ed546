// The shape of the quadtree. A quad's fate turns on its distance from the camera, so it is left alone until the camera
// has travelled far enough to change that, or something beside it has changed.
#include "scene/quadtree.h"

/// Quads merge only this many times as far away as they split, so that none comes and goes.
#define QUAD_KEEPING_SHARE 1.15

/// When the budget stops a split, all the land is asked for less detail by this factor, down to the least. It is asked
/// for more again when under this share of the budget is in use.
#define RATION_STEP 1.2
#define LEAST_RATIONED_DETAIL 1.0
#define ROOMY_BUDGET_SHARE 0.55

/// The exact ground gives way as if it had an error of this many steps.
#define GROUND_ERROR_STEPS 0.25

esk_quad *esk_quad_beside(const esk_quad *quad, int direction) {
    static const int ways[ESK_QUAD_NEIGHBOURS][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                                     {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const int64_t width = quad->area.high[0] - quad->area.low[0], x = quad->area.low[0] + ways[direction][0] * width,
                  y = quad->area.low[1] + ways[direction][1] * width;
    esk_quad *found = quad->parent;
    while (found &&
           (x < found->area.low[0] || x >= found->area.high[0] || y < found->area.low[1] || y >= found->area.high[1]))
        found = found->parent;
    while (found && found->children && found->level > quad->level)
        found = &found->children[(x >= found->children->area.high[0]) + 2 * (y >= found->children->area.high[1])];
    return found;
}

/// Has quads looked at again, and the leaves among them aimed afresh.
static void touch_quads_in(esk_quad *quad, const esk_step_area *area) {
    if (!esk_areas_touch(&quad->area, area))
        return;
    quad->is_touched = true, quad->due = -INFINITY;
    for (int k = 0; k < 4 && quad->children; k++)
        touch_quads_in(&quad->children[k], area);
}

/// Touches the leaves in a quad and around it.
static void touch_quad_and_around(esk_quadtree *tree, esk_quad *quad) {
    touch_quads_in(&tree->root, &quad->area);
    tree->has_changed = true;
}

static void mark_stale_quads(esk_lod *lod, esk_quad *quad, const esk_land_change *change) {
    if (!esk_areas_touch(&quad->area, &change->area) || quad->level < change->finest - 1)
        return;
    lod->land.work++;
    quad->is_stale = quad->is_touched = true, quad->due = -INFINITY;
    for (int k = 0; k < 4 && quad->children; k++)
        mark_stale_quads(lod, &quad->children[k], change);
}

static void take_quadtree_change(void *user, const esk_land_change *change) {
    esk_lod *lod = user;
    mark_stale_quads(lod, &((esk_quadtree *)lod->state)->root, change);
}

/// Before the tree changes, every leaf must have a patch if it has land.
static esk_status suit_quads_to_land(esk_quadtree *tree, esk_quad *quad, esk_error *error) {
    if (!quad->is_touched)
        return ESK_OK;
    for (int k = 0; k < 4 && quad->children; k++)
        ESK_TRY(suit_quads_to_land(tree, &quad->children[k], error));
    return quad->children ? ESK_OK : esk_suit_patch_to_land(tree, quad, error);
}

static double distance_to_quad(const esk_lod *lod, const esk_quad *quad, esk_height_span span) {
    const esk_seen_box box = esk_box_from(lod, lod->frustum.eye, quad->area, span);
    return esk_distance_to_box(&box);
}

/// The cells at the rim of the finest leaves are not the ground.
static double exact_radius(const esk_lod *lod) {
    return lod->options.ground_radius > 0 ? lod->options.ground_radius + 2 * lod->land.step : 0;
}

/// How much nearer the camera is to a quad than `share` times the distance at which that should split.
static double quad_nearness(esk_quadtree *tree, esk_quad *quad, double share) {
    const esk_lod *lod = tree->lod;
    esk_measure_quad(tree, quad);
    if (!quad->has_finer_land)
        return -INFINITY;
    if (quad->level > lod->land.top_level)
        return INFINITY;
    const double radius = ESK_MIN(exact_radius(lod), tree->most_detail * GROUND_ERROR_STEPS * lod->land.step);
    const double reach = quad->error * ESK_MIN(lod->detail, tree->most_detail);
    return share * ESK_MAX(reach, radius) - distance_to_quad(lod, quad, quad->ground);
}

static void set_quad_merging(esk_quadtree *tree, esk_quad *quad, bool is_merging) {
    if (quad && quad->is_merging != is_merging) {
        quad->is_merging = is_merging;
        touch_quad_and_around(tree, quad);
    }
}

static esk_status add_quad_children(esk_quadtree *tree, esk_quad *quad, esk_error *error) {
    esk_quad *children = tree->spare_quads;
    if (children)
        tree->spare_quads = children->children;
    else
        ESK_TAKE(children, 4, &tree->lod->arena, error);
    const int64_t half = (quad->area.high[0] - quad->area.low[0]) / 2;
    for (int k = 0; k < 4; k++) {
        const int64_t x = quad->area.low[0] + k % 2 * half, y = quad->area.low[1] + k / 2 * half;
        children[k] = (esk_quad){{{x, y}, {x + half, y + half}}, quad->level - 1, quad, .is_stale = true, .slot = -1};
    }
    quad->children = children;
    touch_quad_and_around(tree, quad);
    return esk_divide_patch(tree, quad, error);
}

/// Whether a leaf, and the coarser ones that would have to split first, can do so unseen.
static bool can_quad_split(esk_quadtree *tree, esk_quad *leaf) {
    leaf->tried = tree->tries, tree->tried_leaves++;
    for (int k = 0; k < ESK_QUAD_NEIGHBOURS; k++) {
        esk_quad *beside = esk_quad_beside(leaf, k);
        if (beside && beside->level > leaf->level && beside->tried != tree->tries && !can_quad_split(tree, beside))
            return false;
    }
    const float bend = esk_bend_of_fans(tree, leaf);
    if (bend == 0)
        return true;
    esk_measure_quad(tree, leaf);
    return bend * tree->lod->frustum.pixels <= ESK_UNSEEN_PIXELS * distance_to_quad(tree->lod, leaf, leaf->ground);
}

static esk_status split_quad(esk_quadtree *tree, esk_quad *leaf, esk_error *error) {
    for (int k = 0; k < ESK_QUAD_NEIGHBOURS; k++) {
        esk_quad *beside = esk_quad_beside(leaf, k);
        if (beside && beside->level > leaf->level)
            ESK_TRY(split_quad(tree, beside, error));
    }
    for (int k = 0; k < ESK_QUAD_NEIGHBOURS; k++) {
        const esk_quad *beside = esk_quad_beside(leaf, k);
        set_quad_merging(tree, beside ? beside->parent : NULL, false);
    }
    return add_quad_children(tree, leaf, error);
}

/// Whether a quad's children are leaves, and no finer ones touch them.
static bool can_quad_merge(const esk_quad *quad) {
    for (int k = 0; k < 4; k++)
        if (quad->children[k].children)
            return false;
    for (int k = 0; k < 4; k++) {
        for (int direction = 0; direction < ESK_QUAD_NEIGHBOURS; direction++) {
            const esk_quad *beside = esk_quad_beside(&quad->children[k], direction);
            if (beside && beside->children)
                return false;
        }
    }
    return true;
}

static esk_status merge_quad(esk_quadtree *tree, esk_quad *quad, esk_error *error) {
    const esk_morph_clock *clock = &tree->lod->clock;
    set_quad_merging(tree, quad, true);
    for (const esk_quad *child = quad->children; child < quad->children + 4; child++)
        if (child->slot >= 0 && !clock->is_instant && (child->is_touched || child->rests > clock->now))
            return ESK_OK;
    ESK_TRY(esk_unite_patches(tree, quad, error));
    quad->children->children = tree->spare_quads, tree->spare_quads = quad->children;
    quad->children = NULL, quad->is_merging = false;
    touch_quad_and_around(tree, quad);
    return ESK_OK;
}

static size_t count_patches(const esk_quadtree *tree) {
    return (size_t)tree->slot_count - tree->spare_slots.count;
}

/// The coarsest chunks get their patches whatever the budget.
static esk_status try_to_split(esk_quadtree *tree, esk_quad *leaf, double *slack, esk_error *error) {
    tree->tries++, tree->tried_leaves = 0;
    if (!can_quad_split(tree, leaf))
        return ESK_OK;
    if (leaf->level > tree->lod->land.top_level || count_patches(tree) + 3 * tree->tried_leaves <= tree->most_patches)
        return split_quad(tree, leaf, error);
    tree->is_short = true;
    *slack = tree->most_detail > LEAST_RATIONED_DETAIL ? -1 : 0;
    return ESK_OK;
}

/// Gives how far the camera may travel before the quad's own fate can change, or -1 if it is waiting for a morph.
static esk_status decide_quad(esk_quadtree *tree, esk_quad *quad, double *slack, esk_error *error) {
    *slack = INFINITY;
    if (quad->children && !can_quad_merge(quad))
        return ESK_OK;
    const double nearness = quad_nearness(tree, quad, quad->children && !quad->is_merging ? QUAD_KEEPING_SHARE : 1);
    const bool is_wrong = (nearness > 0) != (quad->children != NULL);
    *slack = is_wrong ? -1 : fabs(nearness);
    if (is_wrong && quad->children)
        return merge_quad(tree, quad, error);
    if (is_wrong)
        return try_to_split(tree, quad, slack, error);
    if (quad->is_merging)
        *slack = -1;
    set_quad_merging(tree, quad, false);
    return ESK_OK;
}

static esk_status review_quad(esk_quadtree *tree, esk_quad *quad, bool is_forced, esk_error *error) {
    esk_lod *lod = tree->lod;
    if (quad->due >= lod->travelled && !is_forced)
        return ESK_OK;
    lod->land.work++;
    double slack;
    for (int k = 0; k < 4 && quad->children; k++)
        ESK_TRY(review_quad(tree, &quad->children[k], is_forced, error));
    ESK_TRY(decide_quad(tree, quad, &slack, error));
    quad->due = lod->travelled + slack;
    for (int k = 0; k < 4 && quad->children; k++)
        quad->due = ESK_MIN(quad->due, quad->children[k].due);
    return ESK_OK;
}

/// Suits `most_detail` to the budget, and returns whether it has changed. Merges are given time to free their patches.
/// It rises again only once the camera has moved, so that a still one comes to rest.
static bool ration_patches(esk_quadtree *tree) {
    esk_lod *lod = tree->lod;
    const double full = ESK_MAX(lod->detail, exact_radius(lod) / (GROUND_ERROR_STEPS * lod->land.step));
    const bool is_short = tree->is_short || count_patches(tree) > tree->most_patches;
    const bool is_roomy = (double)count_patches(tree) < ROOMY_BUDGET_SHARE * (double)tree->most_patches;
    const bool is_due = is_short ? tree->most_detail > LEAST_RATIONED_DETAIL
                                 : is_roomy && tree->most_detail < full && lod->travelled > tree->short_at;
    tree->is_short = false;
    if (!is_due || (tree->patience > 0 && !lod->clock.is_instant)) {
        lod->is_waiting = is_due;
        return false;
    }
    tree->most_detail = is_short ? ESK_MIN(tree->most_detail, full) / RATION_STEP : tree->most_detail * RATION_STEP;
    tree->short_at = is_short ? lod->travelled : tree->short_at;
    tree->patience = ESK_LOD_MORPH_TICKS;
    return true;
}

static esk_status update_quadtree(esk_lod *lod, esk_error *error) {
    esk_quadtree *tree = lod->state;
    tree->updates++, tree->patience -= lod->ticks;
    ESK_TRY(suit_quads_to_land(tree, &tree->root, error));
    bool is_forced = lod->is_refocused;
    do {
        tree->has_changed = false;
        ESK_TRY(review_quad(tree, &tree->root, is_forced, error));
        is_forced = !tree->has_changed && ration_patches(tree);
    } while (tree->has_changed || is_forced);
    esk_aim_patches(tree, &tree->root);
    lod->is_waiting |= tree->root.due < lod->travelled;
    lod->frame.triangles = tree->root.triangles;
    // Growing costs an upload of everything, so when there must be one anyway, leave room to spare.
    const size_t roomy = (size_t)(tree->slot_count + tree->slot_count / 2) * (size_t)tree->vertices;
    return lod->frame.is_new && roomy > lod->frame.point_count ? esk_grow_points(lod, roomy, true, error) : ESK_OK;
}

static esk_status begin_quadtree(esk_lod *lod, esk_error *error) {
    esk_quadtree *tree;
    ESK_TAKE(tree, 1, &lod->arena, error);
    const int cells = ESK_MIN(lod->options.patch_cells, lod->land.cells);
    const int64_t reach = lod->land.reach;
    *tree = (esk_quadtree){lod, cells, esk_patch_vertices(cells),
                           .root = {{{-reach, -reach}, {reach, reach}}, .is_stale = true, .slot = -1}};
    tree->root.level = __builtin_ctzll((uint64_t)(2 * reach / cells));
    touch_quad_and_around(tree, &tree->root);
    lod->state = tree;
    ESK_TRY(esk_open_patches(tree, error));
    const size_t *fanned = &tree->first_index[(1 << ESK_SIDES) - 1], budget = lod->options.max_triangles;
    tree->most_patches = budget ? 3 * budget / (fanned[1] - fanned[0]) : SIZE_MAX, tree->most_detail = INFINITY;
    return ESK_OK;
}

/// Lists the nearest first, which saves a renderer from shading what is hidden.
static esk_status list_quads(const esk_lod *lod, const esk_quad *quad, const esk_frustum *frustum, unsigned flags,
                             esk_draw_list *list, esk_error *error) {
    const esk_quadtree *tree = lod->state;
    if (frustum && flags != ESK_WHOLLY_SEEN) {
        const esk_seen_box box = esk_box_from(lod, frustum->eye, quad->area, quad->drawn);
        flags = esk_cull(frustum, &box, flags);
    }
    if (flags == ESK_CULLED || quad->triangles == 0)
        return ESK_OK;
    if (!quad->children) {
        const esk_lod_draw draw = {tree->first_index[quad->fans],
                                   3 * quad->triangles,
                                   (size_t)quad->slot * (size_t)tree->vertices,
                                   quad->triangles,
                                   .scale = (float)esk_level_step(quad->level),
                                   quad->level,
                                   .chunk = esk_chunk_holding(&lod->land, quad->area)};
        return esk_add_draw(lod, draw, quad->area.low, quad->area, quad->drawn, list, error);
    }
    const int64_t *middle = quad->children->area.high;
    const int nearest = (lod->origin[0] >= middle[0]) + 2 * (lod->origin[1] >= middle[1]);
    for (int k = 0; k < 4; k++)
        ESK_TRY(list_quads(lod, &quad->children[k ^ nearest], frustum, flags, list, error));
    return ESK_OK;
}

static esk_status list_quadtree_draws(const esk_lod *lod, const esk_frustum *frustum, esk_draw_list *list,
                                      esk_error *error) {
    return list_quads(lod, &((const esk_quadtree *)lod->state)->root, frustum, 0, list, error);
}

const esk_lod_kind esk_quadtree_kind = {begin_quadtree, take_quadtree_change, update_quadtree, list_quadtree_draws};
