// The first half of an update: placing bodies in the grids, and listing the pairs that need a test.
#include "collide/space.h"

enum { KEY_DIGIT_BITS = 11 };

// Placing.

static esk_status lay_still_bodies_to_rest(esk_space *space, esk_error *error) {
    esk_slot_list *still = &space->chosen;
    uint32_t *states = space->states.items;
    ESK_RESERVE(*still, space->states.count, &space->memory, error);
    still->count = 0;
    for (uint32_t slot = 0; slot < space->states.count; slot++)
        if ((states[slot] & (ESK_BODY_ALIVE | ESK_BODY_MOVED)) == ESK_BODY_ALIVE)
            still->items[still->count++] = slot;
    ESK_TRY(
        esk_fill_grid(&space->resting_grid, space->extents.items, still->items, still->count, &space->memory, error));
    for (size_t n = 0; n < still->count; n++)
        states[still->items[n]] |= ESK_BODY_RESTING;
    space->resting_count = still->count, space->waste = 0;
    space->report.placed += still->count;
    return ESK_OK;
}

/// The resting grid is filled afresh once going without has cost as much as that does, so the waste is never more than
/// the least possible again.
static esk_status place_bodies(esk_space *space, esk_error *error) {
    const size_t still = space->awake.count - ESK_MIN(space->moved.count, space->awake.count);
    space->waste += still + (space->resting_grid.entries.count - space->resting_count) / 4;
    if (space->waste > space->resting_count + space->states.count / 16)
        ESK_TRY(lay_still_bodies_to_rest(space, error));
    size_t kept = 0;
    for (size_t n = 0; n < space->awake.count; n++) {
        const uint32_t slot = space->awake.items[n];
        if ((space->states.items[slot] & (ESK_BODY_ALIVE | ESK_BODY_RESTING)) == ESK_BODY_ALIVE)
            space->awake.items[kept++] = slot;
        else
            space->states.items[slot] &= ~(uint32_t)ESK_BODY_AWAKE;
    }
    space->awake.count = kept;
    space->report.placed += kept;
    return esk_fill_grid(&space->awake_grid, space->extents.items, space->awake.items, kept, &space->memory, error);
}

// Listing.

typedef struct candidate_search {
    esk_pair_sink sink;
    esk_space *space;
    uint32_t watched; ///< The body whose neighbours are sought.
    esk_status status;
    esk_error *error;
} candidate_search;

static esk_status make_room_for_keys(esk_space *space, size_t more, esk_error *error) {
    ESK_RESERVE(space->keys, space->keys.count + more, &space->memory, error);
    return ESK_OK;
}

static bool has_room_for_keys(candidate_search *search, size_t more) {
    if (search->status == ESK_OK)
        search->status = make_room_for_keys(search->space, more, search->error);
    search->sink.is_full = search->status != ESK_OK;
    return !search->sink.is_full;
}

static void take_moved_pairs(esk_pair_sink *sink, size_t count) {
    candidate_search *search = (candidate_search *)sink;
    esk_key_list *keys = &search->space->keys;
    const uint32_t *states = search->space->states.items;
    if (!has_room_for_keys(search, count))
        return;
    const uint32_t needed = sink->is_across ? ESK_BODY_RESTING : ESK_BODY_ALIVE;
    // In two loops, so that no read of a distant state waits to learn where the last key went.
    bool is_due[ESK_COUNT(sink->pairs)];
    for (size_t n = 0; n < count; n++) {
        const uint32_t a = states[sink->pairs[n] >> 32], b = states[(uint32_t)sink->pairs[n]];
        is_due[n] =
            (((a | b) & ESK_BODY_MOVED) | (a & b & ESK_BODY_STATIC) | (b & needed)) == (ESK_BODY_MOVED | needed);
    }
    uint64_t *key = keys->items + keys->count;
    for (size_t n = 0; n < count; key += is_due[n++])
        *key = esk_link_key((uint32_t)(sink->pairs[n] >> 32), (uint32_t)sink->pairs[n]);
    keys->count = (size_t)(key - keys->items);
}

/// Where a visit goes in a space whose grids are up to date, though its flags still say what has moved.
typedef struct placed_visit {
    candidate_search *search;
    void (*visit)(candidate_search *search, uint32_t slot);
    uint32_t needed;
} placed_visit;

static void visit_if_placed(void *context, uint32_t slot) {
    const placed_visit *placed = context;
    if (placed->search->space->states.items[slot] & placed->needed)
        placed->visit(placed->search, slot);
}

static void visit_placed_bodies(candidate_search *search, esk_vector centre, esk_vector half, double distance,
                                void (*visit)(candidate_search *search, uint32_t slot)) {
    const esk_space *space = search->space;
    placed_visit placed = {search, visit, ESK_BODY_ALIVE};
    const esk_probe probe = {centre, half, .limit = &distance, .visit = visit_if_placed, .context = &placed};
    esk_probe_grid(&space->awake_grid, space->extents.items, &probe);
    placed.needed = ESK_BODY_RESTING;
    esk_probe_grid(&space->resting_grid, space->extents.items, &probe);
}

static void watch_body(candidate_search *search, uint32_t slot) {
    esk_space *space = search->space;
    if (!(space->states.items[slot] & ESK_BODY_WATCHED))
        space->chosen.items[space->chosen.count++] = slot;
    space->states.items[slot] |= ESK_BODY_WATCHED;
}

static void take_watched_pair(candidate_search *search, uint32_t other) {
    esk_space *space = search->space;
    const uint32_t a = space->states.items[search->watched], b = space->states.items[other];
    if ((b & ESK_BODY_WATCHED && other <= search->watched) || a & b & ESK_BODY_STATIC || !has_room_for_keys(search, 1))
        return;
    space->keys.items[space->keys.count++] = esk_link_key(search->watched, other);
}

/// Each body in a zone seeks its neighbours wherever they are, so a pair across the border is found.
static esk_status list_watched_pairs(candidate_search *search) {
    esk_space *space = search->space;
    ESK_RESERVE(space->chosen, space->states.count, &space->memory, search->error);
    space->chosen.count = 0;
    for (size_t n = 0; n < space->zones.count; n++)
        visit_placed_bodies(search, space->zones.items[n].centre, esk_all_axes(0), space->zones.items[n].radius,
                            watch_body);
    for (size_t n = 0; n < space->chosen.count && search->status == ESK_OK; n++) {
        search->watched = space->chosen.items[n];
        const esk_extent extent = space->extents.items[search->watched];
        visit_placed_bodies(search, esk_extent_centre(extent), esk_extent_half(extent), ESK_TOUCH_DISTANCE,
                            take_watched_pair);
    }
    for (size_t n = 0; n < space->chosen.count; n++)
        space->states.items[space->chosen.items[n]] &= ~(uint32_t)ESK_BODY_WATCHED;
    return search->status;
}

// Sorting.

static void sort_by_digit(esk_space *space, int shift, int bits) {
    const uint64_t *keys = space->keys.items, mask = (1U << bits) - 1;
    const size_t count = space->keys.count;
    size_t starts[1 << KEY_DIGIT_BITS];
    for (size_t digit = 0; digit <= mask; digit++)
        starts[digit] = 0;
    for (size_t n = 0; n < count; n++)
        starts[keys[n] >> shift & mask]++;
    for (size_t digit = 0, end = 0; digit <= mask; digit++)
        end += starts[digit], starts[digit] = end - starts[digit];
    esk_key_list sorted = space->spare_keys;
    for (size_t n = 0; n < count; n++)
        sorted.items[starts[keys[n] >> shift & mask]++] = keys[n];
    sorted.count = count;
    space->spare_keys = space->keys, space->keys = sorted;
}

/// By radix, on just the bits that slots have.
static esk_status sort_keys(esk_space *space, esk_error *error) {
    ESK_RESERVE(space->spare_keys, space->keys.count, &space->memory, error);
    int bits = 1;
    while (space->states.count >> bits)
        bits++;
    const int digits = (bits + KEY_DIGIT_BITS - 1) / KEY_DIGIT_BITS, width = (bits + digits - 1) / digits;
    for (int half = 0; half < 64; half += 32)
        for (int digit = 0; digit < digits; digit++)
            sort_by_digit(space, half + digit * width, width);
    return ESK_OK;
}

esk_status esk_find_candidates(esk_space *space, esk_error *error) {
    if (space->moved.count > 0)
        ESK_TRY(place_bodies(space, error));
    candidate_search search = {.sink.take = take_moved_pairs, .space = space, .error = error};
    space->keys.count = 0;
    if (space->zones.count > 0)
        ESK_TRY(list_watched_pairs(&search));
    else
        esk_find_grid_pairs(&space->awake_grid, &space->resting_grid, space->extents.items, &search.sink);
    ESK_TRY(search.status);
    return sort_keys(space, error);
}
