// The second half of an update: testing the candidates, and telling what has changed.
#include "collide/box_pairs.h"
#include "collide/mode.h"
#include "collide/space.h"

enum {
    LINKS_TO_A_JOB = 2048,
    TESTING_LEAD = 12, ///< How many links ahead their bodies are asked for.
};

/// Merges the candidates with the last links. A link of two still bodies stands; one with no candidate has ended.
static esk_status merge_links(esk_space *space, esk_error *error) {
    ESK_RESERVE(space->next_links, space->links.count + space->keys.count, &space->memory, error);
    const uint64_t *keys = space->keys.items;
    const esk_link *links = space->links.items;
    esk_link *next = space->next_links.items;
    for (size_t old = 0, found = 0; old < space->links.count || found < space->keys.count; next++) {
        const uint64_t old_key = old < space->links.count ? esk_link_key(links[old].a, links[old].b) : UINT64_MAX,
                       found_key = found < space->keys.count ? keys[found] : UINT64_MAX;
        *next = old_key <= found_key ? links[old++]
                                     : (esk_link){.a = (uint32_t)(found_key >> 32), .b = (uint32_t)found_key};
        next->was = next->is;
        next->is_due = found_key <= old_key;
        found += next->is_due;
        if (next->is_due || space->zones.count > 0 ||
            (space->states.items[next->a] | space->states.items[next->b]) & ESK_BODY_MOVED)
            next->is = 0;
    }
    space->next_links.count = (size_t)(next - space->next_links.items);
    return ESK_OK;
}

// Testing.

static bool may_be_close(const esk_body_record *a, const esk_body_record *b, double nearness) {
    const esk_vector apart = esk_minus(b->shape.pose.position, a->shape.pose.position);
    const double reach = a->reach + b->reach + nearness + 2 * ESK_TOUCH_DISTANCE;
    return a->groups & b->mask && b->groups & a->mask && esk_dot(apart, apart) <= reach * reach;
}

static void test_link(esk_link *link, const esk_body_record *a, const esk_body_record *b, double nearness) {
    const esk_placed first = esk_place_shape(&a->shape, a->shape.pose.position),
                     second = esk_place_shape(&b->shape, a->shape.pose.position);
    esk_vector hint = esk_vector_of(link->hint);
    const esk_closeness closeness = esk_judge_shapes(&first, &second, nearness, &hint);
    link->hint[0] = (float)hint.x, link->hint[1] = (float)hint.y, link->hint[2] = (float)hint.z;
    link->is = (uint8_t)((closeness == ESK_TOUCHING ? ESK_LINK_TOUCHES : 0) |
                         (closeness != ESK_APART && nearness > 0 ? ESK_LINK_IS_NEAR : 0));
}

typedef struct box_batch {
    esk_box_pairs pairs;
    esk_link *links[ESK_BOX_PAIRS];
} box_batch;

static void test_box_batch(const esk_space *space, box_batch *batch) {
    esk_test_box_pairs(space->simd, &batch->pairs);
    for (int n = 0; n < batch->pairs.count; n++)
        batch->links[n]->is = batch->pairs.is_parted[n] == 0 ? ESK_LINK_TOUCHES : 0;
    batch->pairs.count = 0;
}

static void prefetch_body(const esk_body_record *body) {
    __builtin_prefetch(body);
    __builtin_prefetch(&body->mask);
}

static esk_status test_some_links(void *context, size_t job, int lane, esk_error *error) {
    (void)lane, (void)error;
    const esk_space *space = context;
    const esk_body_record *bodies = space->bodies.items;
    esk_link *links = space->next_links.items;
    const size_t end = ESK_MIN((job + 1) * LINKS_TO_A_JOB, space->next_links.count);
    box_batch batch;
    batch.pairs.count = 0;
    for (size_t n = job * LINKS_TO_A_JOB; n < end; n++) {
        const esk_link *ahead = &links[ESK_MIN(n + TESTING_LEAD, end - 1)];
        if (ahead->is_due)
            prefetch_body(&bodies[ahead->a]), prefetch_body(&bodies[ahead->b]);
        if (!links[n].is_due)
            continue;
        const esk_body_record *a = &bodies[links[n].a], *b = &bodies[links[n].b];
        const double nearness = ESK_MAX(a->nearness, b->nearness);
        if (!may_be_close(a, b, nearness))
            continue;
        if (nearness > 0 || !esk_is_plain_box(a->shape.collider) || !esk_is_plain_box(b->shape.collider)) {
            test_link(&links[n], a, b, nearness);
            continue;
        }
        batch.links[batch.pairs.count] = &links[n];
        esk_add_box_pair(&batch.pairs, &a->shape, &b->shape);
        if (batch.pairs.count == ESK_BOX_PAIRS)
            test_box_batch(space, &batch);
    }
    test_box_batch(space, &batch);
    return ESK_OK;
}

// Telling.

/// A link is kept for its pair, or for the direction that parts its bodies, which will likely part them next time.
static inline bool is_link_kept(const esk_link *link) {
    return link->is | (link->is_due & (fabsf(link->hint[0]) + fabsf(link->hint[1]) + fabsf(link->hint[2]) > 0));
}

/// It first drops the links that come to nothing, which are most.
static esk_status make_room_for_results(esk_space *space, esk_error *error) {
    esk_link *links = space->next_links.items;
    size_t kept = 0, pairs = 0, events = 0;
    for (size_t n = 0; n < space->next_links.count; n++) {
        const esk_link link = links[n];
        const unsigned changed = link.was ^ link.is;
        pairs += link.is != 0, events += (changed & 1) + (changed >> 1);
        links[kept] = link;
        kept += (changed != 0) | is_link_kept(&link);
    }
    space->next_links.count = kept;
    ESK_RESERVE(space->pairs, pairs, &space->memory, error);
    ESK_RESERVE(space->events, events, &space->memory, error);
    return ESK_OK;
}

static void tell_changes(esk_space *space, const esk_link *link) {
    const int begun = link->is & ~link->was, ended = link->was & ~link->is;
    const bool happened[] = {[ESK_NEAR_BEGIN] = begun & ESK_LINK_IS_NEAR,
                             [ESK_TOUCH_BEGIN] = begun & ESK_LINK_TOUCHES,
                             [ESK_TOUCH_END] = ended & ESK_LINK_TOUCHES,
                             [ESK_NEAR_END] = ended & ESK_LINK_IS_NEAR};
    for (size_t change = 0; change < ESK_COUNT(happened); change++)
        if (happened[change])
            space->events.items[space->events.count++] =
                (esk_pair_event){(esk_pair_change)change, esk_handle_of(space, link->a), esk_handle_of(space, link->b),
                                 space->bodies.items[link->a].user, space->bodies.items[link->b].user};
}

static void tell_results(esk_space *space) {
    esk_link_list next = space->next_links;
    size_t kept = 0;
    space->pairs.count = space->events.count = 0;
    for (size_t n = 0; n < next.count; n++) {
        const esk_link link = next.items[n];
        __builtin_prefetch(&space->states.items[next.items[ESK_MIN(n + TESTING_LEAD, next.count - 1)].b]);
        if (link.was != link.is)
            tell_changes(space, &link);
        if (link.is)
            space->pairs.items[space->pairs.count++] =
                (esk_pair){esk_handle_of(space, link.a), esk_handle_of(space, link.b), link.is & ESK_LINK_TOUCHES,
                           link.is & ESK_LINK_IS_NEAR};
        if (is_link_kept(&link))
            next.items[kept++] = link;
    }
    next.count = kept;
    space->next_links = space->links, space->links = next;
}

/// A slot whose generations have run out is never used again.
static void settle_moved_bodies(esk_space *space) {
    for (size_t n = 0; n < space->moved.count; n++) {
        const uint32_t slot = space->moved.items[n], generation = 1U << ESK_GENERATION_SHIFT;
        uint32_t *state = &space->states.items[slot];
        *state &= ~(uint32_t)ESK_BODY_MOVED;
        if (*state & ESK_BODY_ALIVE || *state > UINT32_MAX - generation)
            continue;
        *state += generation;
        space->vacant.items[space->vacant.count++] = slot;
    }
    space->moved.count = 0;
}

static esk_status update_space(esk_space *space, esk_error *error) {
    ESK_NEED(space, error);
    space->report.placed = space->report.tested = 0;
    if (space->moved.count == 0 && space->zones.count == 0) {
        space->events.count = 0;
        return ESK_OK;
    }
    ESK_TRY(esk_find_candidates(space, error));
    ESK_TRY(merge_links(space, error));
    const size_t jobs = (space->next_links.count + LINKS_TO_A_JOB - 1) / LINKS_TO_A_JOB;
    ESK_TRY(esk_run_loop(space->workers, &(esk_loop){.count = jobs, .body = test_some_links, .context = space}, error));
    ESK_TRY(make_room_for_results(space, error));
    tell_results(space);
    settle_moved_bodies(space);
    space->report.tested = space->keys.count;
    return ESK_OK;
}

esk_status esk_space_update(esk_space *space, esk_error *error) {
    ESK_RETURN_IN_MODE(update_space(space, error));
}

const esk_pair *esk_space_pairs(const esk_space *space, size_t *count) {
    if (count)
        *count = space ? space->pairs.count : 0;
    return space ? space->pairs.items : NULL;
}

const esk_pair_event *esk_space_events(const esk_space *space, size_t *count) {
    if (count)
        *count = space ? space->events.count : 0;
    return space ? space->events.items : NULL;
}
