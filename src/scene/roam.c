// ROAM's queues. An update looks only at triangles whose land has changed, whose cull flags have, or whose priority has
// been put off long enough. Then it splits and merges until no split is worth more than a merge.
//
// A new vertex morphs out from its edge. One that is to go morphs back first, so some of the budget is kept free for
// the splits that would otherwise have to wait for that.
#include "scene/roam.h"

/// A merge must be this many buckets cheaper than the split that it pays for, so that none comes and goes.
#define MERGE_MARGIN 3

/// The buckets by which the cutoff may move before every priority is found afresh.
#define CUTOFF_DRIFT 8

/// Places are measured afresh when the camera is this many steps from their anchor, long before floats would round
/// them.
#define ANCHOR_RANGE 1048576

#define USUAL_ROAM_BUDGET 65536

static uint32_t diamond_of(const esk_roam *roam, uint32_t triangle) {
    const uint32_t other = roam->tree.nodes[triangle].across[0];
    return other ? ESK_MIN(triangle, other) : triangle;
}

static uint32_t middle_of_diamond(const esk_roam *roam, uint32_t triangle) {
    return roam->tree.nodes[roam->tree.nodes[triangle].children].corners[ESK_APEX];
}

static void touch_triangle(esk_roam *roam, uint32_t triangle) {
    for (; triangle && !roam->facets[triangle].is_touched; triangle = roam->tree.nodes[triangle].parent)
        roam->facets[triangle].is_touched = true;
}

// Vertices.

static void note_vertex_change(esk_roam *roam, uint32_t vertex) {
    esk_note_change(roam->lod, &roam->lod->point_changes, (esk_lod_change){vertex, 1, 1});
}

static void place_roam_vertex(esk_roam *roam, size_t vertex) {
    for (size_t axis = 0; axis < 2; axis++)
        roam->lod->places[2 * vertex + axis] = (float)(roam->tree.vertices[vertex][axis] - 2 * roam->anchor[axis]) / 2;
}

static bool aim_roam_vertex(esk_roam *roam, uint32_t vertex, esk_relief aim) {
    const bool has_changed = esk_aim_point(&roam->lod->points[vertex], aim, &roam->lod->clock);
    if (has_changed)
        note_vertex_change(roam, vertex);
    return has_changed;
}

static void aim_vertex_at_land(esk_roam *roam, uint32_t vertex) {
    aim_roam_vertex(roam, vertex, esk_finest_relief(&roam->lod->land, roam->tree.vertices[vertex]));
    roam->aimed[vertex] = roam->updates;
}

static void follow_with_anchor(esk_roam *roam) {
    const int64_t *origin = roam->lod->origin, east = origin[0] - roam->anchor[0], north = origin[1] - roam->anchor[1];
    if (ESK_MAX(east, -east) < ANCHOR_RANGE && ESK_MAX(north, -north) < ANCHOR_RANGE)
        return;
    roam->anchor[0] = origin[0], roam->anchor[1] = origin[1];
    for (size_t vertex = 0; vertex < roam->tree.vertices_used; vertex++)
        place_roam_vertex(roam, vertex);
    roam->lod->frame.is_new = true;
}

// Priorities.

static void queue_leaf(esk_roam *roam, uint32_t leaf) {
    esk_roam_facet *facet = &roam->facets[leaf];
    double slack = INFINITY;
    esk_join_queue(&roam->tree, &roam->splits, leaf, esk_bucket_of_triangle(roam, leaf, facet->error, &slack));
    facet->due = roam->lod->travelled + slack;
}

/// Measures a leaf whose vertices or land have changed.
static void refresh_leaf(esk_roam *roam, uint32_t leaf, unsigned outer_flags) {
    esk_roam_facet *facet = &roam->facets[leaf];
    facet->is_stale = true;
    esk_measure_triangle(roam, leaf);
    facet->cull_flags = (uint8_t)esk_cull_triangle(roam, leaf, outer_flags);
    queue_leaf(roam, leaf);
    touch_triangle(roam, leaf);
}

/// A diamond counts as no better than its children, or it might merge only to split again for their sake.
static int bucket_of_diamond(esk_roam *roam, uint32_t diamond, double *slack) {
    int bucket = 0;
    for (int k = 0; k < 2 && diamond; k++, diamond = roam->tree.nodes[diamond].across[0]) {
        esk_roam_facet *facet = &roam->facets[diamond];
        const esk_roam_facet *children = &roam->facets[roam->tree.nodes[diamond].children];
        esk_measure_triangle(roam, diamond);
        facet->span = esk_join_spans(children[0].span, children[1].span);
        const float error = ESK_MAX(facet->error, ESK_MAX(children[0].error, children[1].error));
        const int own = esk_bucket_of_triangle(roam, diamond, error, slack);
        bucket = ESK_MAX(bucket, own);
    }
    return bucket;
}

/// Queues the diamond of a triangle, if it can merge and is not already doing so.
static void queue_diamond(esk_roam *roam, uint32_t triangle) {
    const uint32_t diamond = diamond_of(roam, triangle);
    if (!triangle || !esk_can_merge_diamond(&roam->tree, diamond) || roam->facets[diamond].is_merging)
        return;
    double slack = INFINITY;
    esk_join_queue(&roam->tree, &roam->merges, diamond, bucket_of_diamond(roam, diamond, &slack));
    esk_roam_facet *facet = &roam->facets[diamond];
    facet->due = roam->lod->travelled + slack;
    for (uint32_t above = diamond; above && roam->facets[above].soonest > facet->due;
         above = roam->tree.nodes[above].parent)
        roam->facets[above].soonest = facet->due;
}

/// Takes a triangle's diamond out of the queues, and returns whether it was merging.
static bool unqueue_diamond(esk_roam *roam, uint32_t triangle) {
    const uint32_t diamond = diamond_of(roam, triangle);
    esk_roam_facet *facet = &roam->facets[diamond];
    const bool was_merging = facet->is_merging;
    esk_leave_queue(&roam->tree, was_merging ? &roam->merging : &roam->merges, diamond);
    roam->merging_count -= was_merging;
    facet->is_merging = false, facet->due = INFINITY;
    return was_merging;
}

/// Stops a diamond from merging, or from being chosen to.
static void keep_diamond(esk_roam *roam, uint32_t triangle) {
    if (!triangle || !unqueue_diamond(roam, triangle))
        return;
    aim_vertex_at_land(roam, middle_of_diamond(roam, triangle));
    for (int k = 0; k < 2 && triangle; k++, triangle = roam->tree.nodes[triangle].across[0])
        for (uint32_t child = 0; child < 2; child++)
            refresh_leaf(roam, roam->tree.nodes[triangle].children + child, 0);
}

// Following the land and the camera.

static void mark_stale_triangles(esk_roam *roam, uint32_t triangle, const esk_step_area *changed) {
    const esk_step_area area = esk_area_of_triangle(roam, triangle);
    if (!esk_areas_touch(&area, changed))
        return;
    esk_roam_facet *facet = &roam->facets[triangle];
    const uint32_t children = roam->tree.nodes[triangle].children;
    facet->is_stale = facet->is_touched = true, facet->soonest = facet->due = -INFINITY;
    roam->lod->land.work++;
    for (uint32_t k = 0; k < 2 && children; k++)
        mark_stale_triangles(roam, children + k, changed);
}

static void take_roam_change(void *lod, const esk_land_change *change) {
    for (uint32_t k = 0; k < 2 && change->finest == 0; k++)
        mark_stale_triangles(((esk_lod *)lod)->state, ESK_FIRST_ROOT_NODE + k, &change->area);
}

static bool has_triangle_land(const esk_roam *roam, uint32_t triangle) {
    const uint32_t parent = roam->tree.nodes[triangle].parent;
    return parent && esk_is_within_root(roam, parent)
               ? roam->facets[parent].has_land
               : esk_has_land(&roam->lod->land, esk_area_of_triangle(roam, triangle));
}

/// Aims the vertices of the stale triangles, but for those that are morphing away. Each is the middle of one diamond.
static void aim_stale_triangles(esk_roam *roam, uint32_t triangle) {
    esk_roam_facet *facet = &roam->facets[triangle];
    const uint32_t children = roam->tree.nodes[triangle].children;
    if (!facet->is_touched)
        return;
    facet->has_land = has_triangle_land(roam, triangle);
    if (!children)
        return;
    const uint32_t middle = middle_of_diamond(roam, triangle);
    if (roam->aimed[middle] != roam->updates && !roam->facets[diamond_of(roam, triangle)].is_merging)
        aim_vertex_at_land(roam, middle);
    aim_stale_triangles(roam, children);
    aim_stale_triangles(roam, children + 1);
}

/// Brings cull flags and priorities up to date. A triangle that is still wholly in sight, or wholly out of it, has
/// children that are too.
static void review_triangle(esk_roam *roam, uint32_t triangle, unsigned outer_flags) {
    esk_lod *lod = roam->lod;
    esk_roam_facet *facet = &roam->facets[triangle];
    // The bounds of a touched triangle hold again only once its leaves have been measured.
    const bool is_unbounded = facet->is_touched && roam->tree.nodes[triangle].children;
    if (facet->is_touched && !is_unbounded)
        esk_measure_triangle(roam, triangle);
    const unsigned flags = is_unbounded ? 0 : esk_cull_triangle(roam, triangle, outer_flags);
    const bool has_crossed = (flags == ESK_CULLED) != (facet->cull_flags == ESK_CULLED);
    const bool is_as_before =
        flags == facet->cull_flags && (flags == ESK_CULLED || flags == ESK_WHOLLY_SEEN || !lod->has_view_changed);
    facet->cull_flags = (uint8_t)flags;
    lod->land.work++;
    if (is_as_before && facet->soonest >= lod->travelled && !lod->is_refocused)
        return;
    if (facet->page >= 0 && !facet->is_touched)
        esk_show_page(roam, triangle, flags != ESK_CULLED);
    const bool is_due = has_crossed || facet->due < lod->travelled || lod->is_refocused;
    const uint32_t children = roam->tree.nodes[triangle].children;
    if (!children) {
        if (is_due)
            queue_leaf(roam, triangle);
        facet->soonest = facet->due;
        return;
    }
    review_triangle(roam, children, flags);
    review_triangle(roam, children + 1, flags);
    if (is_unbounded) {
        facet->span = esk_join_spans(roam->facets[children].span, roam->facets[children + 1].span);
        facet->cull_flags = (uint8_t)esk_cull_triangle(roam, triangle, outer_flags);
    }
    if (is_due) {
        facet->due = INFINITY;
        if (esk_can_merge_diamond(&roam->tree, triangle))
            roam->recheck[roam->recheck_count++] = triangle;
    }
    facet->soonest = ESK_MIN(facet->due, ESK_MIN(roam->facets[children].soonest, roam->facets[children + 1].soonest));
}

// Splitting and merging.

static void split_roam_diamond(esk_roam *roam, uint32_t leaf) {
    esk_bintree *tree = &roam->tree;
    esk_lod *lod = roam->lod;
    const uint32_t halves[2] = {leaf, tree->nodes[leaf].across[0]}, *at = tree->nodes[leaf].corners;
    bool is_drawn = false;
    for (int k = 0; k < 2 && halves[k]; k++)
        keep_diamond(roam, tree->nodes[halves[k]].parent);
    for (int k = 0; k < 2 && halves[k]; k++) {
        esk_leave_queue(tree, &roam->splits, halves[k]);
        roam->facets[halves[k]].due = INFINITY;
        is_drawn |= roam->facets[halves[k]].has_land && esk_is_within_root(roam, halves[k]);
    }
    const uint32_t middle = esk_split_diamond(tree, leaf);
    place_roam_vertex(roam, middle);
    lod->points[middle] =
        is_drawn ? esk_point_midway(&lod->points[at[ESK_LEFT]], &lod->points[at[ESK_RIGHT]], lod->clock.now)
                 : (esk_lod_point){0};
    aim_vertex_at_land(roam, middle);
    note_vertex_change(roam, middle);
    for (int k = 0; k < 2 && halves[k]; k++) {
        for (uint32_t child = tree->nodes[halves[k]].children, end = child + 2; child < end; child++) {
            esk_begin_facet(roam, child);
            roam->facets[child].has_land = has_triangle_land(roam, child);
            refresh_leaf(roam, child, roam->facets[halves[k]].cull_flags == ESK_WHOLLY_SEEN ? ESK_WHOLLY_SEEN : 0);
        }
    }
    queue_diamond(roam, leaf);
}

static void split_roam_leaf(esk_roam *roam, uint32_t leaf) {
    while (!roam->tree.nodes[leaf].children)
        split_roam_diamond(roam, esk_first_to_split(&roam->tree, leaf));
}

static void merge_roam_diamond(esk_roam *roam, uint32_t diamond) {
    esk_bintree *tree = &roam->tree;
    const uint32_t halves[2] = {diamond, tree->nodes[diamond].across[0]};
    unqueue_diamond(roam, diamond);
    for (int k = 0; k < 2 && halves[k]; k++) {
        for (uint32_t child = tree->nodes[halves[k]].children, end = child + 2; child < end; child++) {
            esk_leave_queue(tree, &roam->splits, child);
            esk_drop_page(roam, child);
        }
    }
    esk_merge_diamond(tree, diamond);
    for (int k = 0; k < 2 && halves[k]; k++)
        refresh_leaf(roam, halves[k], 0);
    for (int k = 0; k < 2 && halves[k]; k++)
        queue_diamond(roam, tree->nodes[halves[k]].parent);
}

static bool is_diamond_unseen(const esk_roam *roam, uint32_t diamond) {
    const uint32_t other = roam->tree.nodes[diamond].across[0];
    return esk_cull_triangle(roam, diamond, 0) == ESK_CULLED &&
           (!other || esk_cull_triangle(roam, other, 0) == ESK_CULLED);
}

static void widen_diamond(esk_roam *roam, uint32_t triangle, esk_height_span span) {
    for (int k = 0; k < 2 && triangle; k++, triangle = roam->tree.nodes[triangle].across[0]) {
        for (uint32_t child = roam->tree.nodes[triangle].children, end = child + 2; child < end; child++) {
            if (roam->facets[child].has_land)
                roam->facets[child].span = esk_join_spans(roam->facets[child].span, span);
            touch_triangle(roam, child);
        }
    }
}

/// Sends a diamond's vertex to the middle of its base, and merges it once it is there, or if no one would see.
static void pursue_merge(esk_roam *roam, uint32_t diamond) {
    const esk_lod *lod = roam->lod;
    const uint32_t middle = middle_of_diamond(roam, diamond), *at = roam->tree.nodes[diamond].corners;
    const esk_lod_point *left = &lod->points[at[ESK_LEFT]], *right = &lod->points[at[ESK_RIGHT]];
    roam->lod->land.work++;
    if (!lod->clock.is_instant && !is_diamond_unseen(roam, diamond)) {
        if (aim_roam_vertex(roam, middle, esk_relief_between(esk_aim_of(left), esk_aim_of(right))))
            widen_diamond(roam, diamond, esk_span_of_point(&lod->points[middle], lod->clock.now));
        if (esk_is_morphing(&lod->points[middle], lod->clock.now) || esk_is_morphing(left, lod->clock.now) ||
            esk_is_morphing(right, lod->clock.now))
            return;
    }
    merge_roam_diamond(roam, diamond);
}

static void begin_merge(esk_roam *roam, uint32_t diamond) {
    unqueue_diamond(roam, diamond);
    esk_join_queue(&roam->tree, &roam->merging, diamond, 0);
    roam->facets[diamond].is_merging = true;
    roam->merging_count++;
    pursue_merge(roam, diamond);
}

/// Makes the split or the merge that is most worth while, and returns false if none is.
static bool improve_roam(esk_roam *roam) {
    const esk_bintree *tree = &roam->tree;
    const uint32_t leaf = esk_highest_in_queue(&roam->splits), diamond = esk_lowest_in_queue(&roam->merges);
    const size_t spare = ESK_MAX(tree->most_leaves / 16, 256);
    const bool is_full = tree->leaves - 2 * roam->merging_count > tree->most_leaves - spare;
    const int worst = leaf ? tree->nodes[leaf].bucket : 0;
    if (diamond && tree->nodes[diamond].bucket + MERGE_MARGIN < ESK_MAX(is_full ? worst : 0, ESK_SPLITTING_BUCKET)) {
        begin_merge(roam, diamond);
        return true;
    }
    if (is_full || worst < ESK_SPLITTING_BUCKET || tree->leaves + esk_cost_of_split(tree, leaf) > tree->most_leaves)
        return false;
    split_roam_leaf(roam, leaf);
    return true;
}

/// Priorities are put off by how far they are from the cutoff, so when that has moved, all are due.
static void follow_cutoff(esk_roam *roam) {
    const uint32_t leaf = esk_highest_in_queue(&roam->splits);
    const int cutoff = ESK_MAX(roam->tree.nodes[leaf].bucket, ESK_SPLITTING_BUCKET);
    roam->is_cutoff_new = cutoff > roam->cutoff + CUTOFF_DRIFT || cutoff < roam->cutoff - CUTOFF_DRIFT;
    if (roam->is_cutoff_new)
        roam->cutoff = cutoff;
}

static esk_status update_roam(esk_lod *lod, esk_error *error) {
    esk_roam *roam = lod->state;
    roam->updates++, roam->recheck_count = 0;
    lod->is_refocused |= roam->is_cutoff_new;
    follow_with_anchor(roam);
    for (uint32_t k = 0; k < 2; k++)
        aim_stale_triangles(roam, ESK_FIRST_ROOT_NODE + k);
    for (uint32_t k = 0; k < 2; k++)
        review_triangle(roam, ESK_FIRST_ROOT_NODE + k, 0);
    for (size_t n = 0; n < roam->recheck_count; n++)
        queue_diamond(roam, roam->recheck[n]);
    for (uint32_t diamond = roam->merging.first[0], next; diamond; diamond = next) {
        next = roam->tree.nodes[diamond].next;
        pursue_merge(roam, diamond);
    }
    size_t steps_left = 4 * roam->tree.most_leaves; // Enough to rebuild it all.
    while (steps_left > 0 && improve_roam(roam))
        steps_left--;
    follow_cutoff(roam);
    lod->is_waiting = roam->is_cutoff_new || roam->merging_count > 0 || steps_left == 0;
    return esk_write_pages(roam, error);
}

static esk_status begin_roam(esk_lod *lod, esk_error *error) {
    esk_roam *roam;
    ESK_TAKE(roam, 1, &lod->arena, error);
    roam->lod = lod, roam->cutoff = ESK_SPLITTING_BUCKET;
    roam->root_steps = lod->land.cells * esk_level_step(lod->land.top_level);
    const size_t budget = lod->options.max_triangles ? lod->options.max_triangles : USUAL_ROAM_BUDGET;
    ESK_TRY(esk_open_bintree(&roam->tree, budget, 2 * lod->land.reach, &lod->arena, error));
    ESK_TAKE_RAW(roam->facets, roam->tree.node_room, &lod->arena, error);
    ESK_TAKE_RAW(roam->pages, roam->tree.most_leaves, &lod->arena, error);
    ESK_TAKE_RAW(roam->recheck, roam->tree.most_leaves / 2, &lod->arena, error);
    ESK_TAKE(roam->aimed, roam->tree.vertex_room, &lod->arena, error);
    ESK_TRY(esk_grow_points(lod, roam->tree.vertex_room, true, error));
    for (uint32_t root = ESK_FIRST_ROOT_NODE; root < ESK_FIRST_ROOT_NODE + 2; root++) {
        esk_begin_facet(roam, root);
        mark_stale_triangles(roam, root, &(esk_step_area){{0, 0}, {0, 0}});
    }
    lod->frame.has_strips = true;
    lod->state = roam;
    return ESK_OK;
}

const esk_lod_kind esk_roam_kind = {begin_roam, take_roam_change, update_roam, esk_list_roam_draws};
