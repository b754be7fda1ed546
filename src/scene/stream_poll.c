// A poll: showing the chunks that are finished, and deciding which are wanted.
//
// Edits are taken up in rounds. The stream's world stays as it is until every chunk is right for it; then all are shown
// at once, so that no crack opens between them, and the next round begins with the edits that have come since.
#include "scene/stream.h"

#include "base/float_mode.h"
#include "world/edits.h"
#include "world/world.h"

#include <stdlib.h>

/// A poll tries up to this many new edits against each chunk. It leaves more to the workers, so as to stay quick.
#define MOST_EDITS_TRIED 64

/// A chunk that has failed this often to take an edit is dropped and begun again, so that the round can end.
#define MOST_REMAKE_FAILURES 6

static void add_event(esk_stream *stream, esk_stream_change change, const esk_chunk *chunk, const esk_chunk *replaced) {
    stream->events[stream->event_count++] = (esk_stream_event){change, chunk, replaced};
    stream->events_ever++;
}

static void drop_children(esk_stream *stream, esk_stream_node *node);

static void drop_stream_node(esk_stream *stream, esk_stream_node *node) {
    drop_children(stream, node);
    if (node->job) {
        node->job->node = NULL;
        atomic_store(&node->job->is_cancelled, true);
    }
    if (node->shown && !stream->is_ending)
        add_event(stream, ESK_CHUNK_GONE, stream->retired[stream->retired_count++] = node->shown, NULL);
    else
        esk_chunk_let_go(node->shown);
    esk_chunk_let_go(node->fresh);
    stream->node_count--;
}

static void drop_children(esk_stream *stream, esk_stream_node *node) {
    for (int k = 0; k < 4 && node->children; k++)
        drop_stream_node(stream, &node->children[k]);
    esk_release(stream->memory, node->children);
    node->children = NULL;
}

/// Freeing all that a teleport drops would hold up one poll, so it is spread over the next few.
static void end_frame(esk_stream *stream) {
    const size_t freed =
        stream->is_ending ? stream->retired_count : ESK_MIN(stream->retired_count, 32 + stream->retired_count / 16);
    for (size_t k = 0; k < freed; k++)
        esk_chunk_let_go(stream->retired[--stream->retired_count]);
    stream->event_count = stream->queue.count = stream->taken = 0;
}

/// Drops the roots that the last poll did not see.
static void drop_unseen_roots(esk_stream *stream) {
    size_t kept = 0;
    for (size_t k = 0; k < stream->roots.count; k++) {
        esk_stream_node *root = stream->roots.nodes[k];
        if (root->seen == stream->polls) {
            stream->roots.nodes[kept++] = root;
        } else {
            drop_stream_node(stream, root);
            esk_release(stream->memory, root);
        }
    }
    stream->roots.count = kept;
}

void esk_empty_stream(esk_stream *stream) {
    end_frame(stream);
    stream->polls++;
    drop_unseen_roots(stream);
    esk_release(stream->memory, (void *)stream->roots.nodes);
    esk_arena_clear(&stream->frame);
}

// Showing what is finished.

static bool is_up_to_date(const esk_stream *stream, esk_stream_node *node) {
    const size_t wanted = esk_edits_of(stream->world).end;
    if (node->edit_count < wanted && wanted - node->edit_count <= MOST_EDITS_TRIED && !node->job &&
        !esk_chunk_is_touched(esk_newest_chunk(node), stream->world, node->edit_count))
        node->edit_count = wanted;
    return node->edit_count == wanted;
}

static bool is_round_done(const esk_stream *stream, esk_stream_node *node) {
    bool is_done = !esk_newest_chunk(node) || is_up_to_date(stream, node);
    for (int k = 0; k < 4 && node->children && is_done; k++)
        is_done = is_round_done(stream, &node->children[k]);
    return is_done;
}

static void show_siblings(esk_stream *stream, esk_stream_node *nodes, int count) {
    for (int k = 0; k < count; k++)
        if (!esk_newest_chunk(&nodes[k]))
            return;
    for (esk_stream_node *node = nodes; node < nodes + count; node++) {
        if (node->fresh) {
            add_event(stream, node->shown ? ESK_CHUNK_CHANGED : ESK_CHUNK_READY, node->fresh, node->shown);
            if (node->shown)
                stream->retired[stream->retired_count++] = node->shown;
            node->shown = node->fresh, node->shown_bytes = node->newest_bytes, node->fresh = NULL;
        }
        if (node->children)
            show_siblings(stream, node->children, 4);
    }
}

/// With `is_new_land_waiting` no round begins, or else edits in every frame could take every job.
static esk_status show_finished(esk_stream *stream, bool is_new_land_waiting, esk_error *error) {
    const bool has_edits = esk_edits_of(stream->world).end > 0;
    for (size_t k = 0; has_edits && k < stream->roots.count; k++)
        if (!is_round_done(stream, stream->roots.nodes[k]))
            return ESK_OK;
    for (size_t k = 0; k < stream->roots.count; k++)
        show_siblings(stream, stream->roots.nodes[k], 1);
    stream->report.edit_count = esk_edits_of(stream->world).end;
    if (is_new_land_waiting || esk_edits_count(stream->options.edits) <= stream->report.edit_count)
        return ESK_OK;
    esk_world *next;
    ESK_TRY(esk_edited_world(stream->options.edits, &next, error));
    esk_world_let_go(stream->world);
    stream->world = next;
    return ESK_OK;
}

// Choosing what to keep: level by level from the top, the nearest first, while memory lasts.

typedef struct stream_plan {
    esk_stream_list wanted; ///< In order of need.
    size_t bytes_left;
    esk_status status; ///< The plan is whole even if a node could not be made.
} stream_plan;

static int compare_by_rank(const void *first, const void *second) {
    const esk_stream_node *a = *(esk_stream_node *const *)first, *b = *(esk_stream_node *const *)second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->key.j != b->key.j ? (a->key.j > b->key.j) - (a->key.j < b->key.j)
                                : (a->key.i > b->key.i) - (a->key.i < b->key.i);
}

/// Sorts nodes that are in line for their children's memory, or else for their own. Those that have it count as a
/// little nearer, so that at the limit two do not take turns.
static void sort_by_need(const esk_stream *stream, esk_stream_node **nodes, size_t count, bool is_for_children) {
    for (size_t k = 0; k < count; k++) {
        const bool has_share =
            is_for_children ? nodes[k]->children != NULL : nodes[k]->job || esk_newest_chunk(nodes[k]);
        const double margin = (ESK_KEEPING_SHARE - 1) * esk_chunk_width(&stream->chunks, nodes[k]->key.level);
        nodes[k]->rank = nodes[k]->distance - (has_share ? margin : 0);
    }
    qsort((void *)nodes, count, sizeof(esk_stream_node *), compare_by_rank);
}

/// Empties siblings, if one of them keeps failing to take an edit.
static void restart_if_stuck(esk_stream *stream, esk_stream_node *nodes, int count) {
    bool is_stuck = false;
    for (int k = 0; k < count; k++)
        is_stuck |= nodes[k].failures >= MOST_REMAKE_FAILURES && esk_newest_chunk(&nodes[k]);
    for (esk_stream_node *node = nodes; is_stuck && node < nodes + count; node++) {
        drop_stream_node(stream, node);
        *node = (esk_stream_node){node->key, .distance = node->distance, .seen = node->seen};
        stream->node_count++;
    }
}

/// Whether there is memory for `count` chunks on a level. One that is not yet built counts as the largest so far. After
/// one refusal there is none, so that a smaller chunk never takes the place of one that is needed more.
static bool can_afford(const esk_stream *stream, stream_plan *plan, const esk_stream_node *nodes, int count,
                       int level) {
    size_t bytes = 0;
    for (int k = 0; k < count; k++)
        bytes += nodes && esk_newest_chunk(&nodes[k]) ? nodes[k].newest_bytes : stream->largest_on[level];
    const bool fits = bytes <= plan->bytes_left;
    plan->bytes_left = fits ? plan->bytes_left - bytes : 0;
    return fits;
}

static void plan_roots(esk_stream *stream, stream_plan *plan, esk_error *error) {
    for (size_t k = 0; k < stream->roots.count; k++) {
        restart_if_stuck(stream, stream->roots.nodes[k], 1);
        if (stream->roots.nodes[k]->seen == stream->polls)
            plan->wanted.nodes[plan->wanted.count++] = stream->roots.nodes[k];
    }
    sort_by_need(stream, plan->wanted.nodes, plan->wanted.count, false);
    size_t kept = 0;
    for (size_t k = 0; k < plan->wanted.count; k++) {
        if (can_afford(stream, plan, plan->wanted.nodes[k], 1, stream->options.top_level))
            kept++;
        else
            plan->wanted.nodes[k]->seen = 0;
    }
    if (kept == 0 && plan->wanted.count > 0)
        plan->status =
            ESK_FAIL(error, ESK_ERROR_LIMIT, "a chunk takes %zu bytes, past the stream's memory limit of %zu bytes",
                     stream->largest_on[stream->options.top_level], stream->options.memory_limit);
    plan->wanted.count = kept;
    drop_unseen_roots(stream);
}

static void plan_children(esk_stream *stream, stream_plan *plan, esk_stream_node *node, esk_error *error) {
    const esk_chunk_key key = node->key;
    if (!can_afford(stream, plan, node->children, 4, key.level - 1)) {
        drop_children(stream, node);
        return;
    }
    if (!node->children) {
        if (!(node->children = esk_allocate(stream->memory, 4, sizeof *node, error))) {
            plan->status = ESK_ERROR_MEMORY;
            return;
        }
        for (int k = 0; k < 4; k++)
            node->children[k] =
                (esk_stream_node){{key.level - 1, 2 * key.i + k % 2, 2 * key.j + k / 2}, .distance = node->distance};
        stream->node_count += 4;
    }
    restart_if_stuck(stream, node->children, 4);
    for (int k = 0; k < 4; k++)
        plan->wanted.nodes[plan->wanted.count++] = &node->children[k];
}

/// For the wanted nodes from `first` on, which are one level. Sorting a copy leaves siblings together in the plan.
static void plan_level_below(esk_stream *stream, stream_plan *plan, size_t first, esk_error *error) {
    esk_stream_node **parents = stream->queue.nodes;
    size_t count = 0;
    for (size_t k = first; k < plan->wanted.count; k++) {
        esk_stream_node *node = plan->wanted.nodes[k];
        if (node->shown && esk_wants_children(stream, node, node->distance))
            parents[count++] = node;
        else if (node->children)
            drop_children(stream, node);
    }
    sort_by_need(stream, parents, count, true);
    for (size_t k = 0; k < count; k++)
        plan_children(stream, plan, parents[k], error);
}

static void queue_node(esk_stream *stream, esk_stream_node *node) {
    if (!node->job && node->retry_at <= stream->polls)
        stream->queue.nodes[stream->queue.count++] = node;
}

/// Chunks to be edited come first in the queue, since they are quick, and a player is watching.
static void list_work(esk_stream *stream, esk_stream_list wanted) {
    esk_stream_report *report = &stream->report;
    *report = (esk_stream_report){.edit_count = report->edit_count, stream->made, stream->remade, stream->cancelled};
    for (size_t k = 0; k < wanted.count; k++) {
        esk_stream_node *node = wanted.nodes[k];
        const bool is_stale = esk_newest_chunk(node) && !is_up_to_date(stream, node);
        if (is_stale)
            queue_node(stream, node);
        report->pending += !node->shown || node->fresh || is_stale;
        if (node->shown) {
            stream->ready.nodes[stream->ready.count++] = node;
            report->bytes += node->shown_bytes;
        }
    }
    for (size_t k = 0; k < wanted.count; k++)
        if (!esk_newest_chunk(wanted.nodes[k]))
            queue_node(stream, wanted.nodes[k]);
    report->chunks = stream->ready.count;
    if (report->pending == 0)
        report->edit_count = esk_edits_of(stream->world).end;
    report->pending += report->pending == 0 && esk_edits_count(stream->options.edits) > report->edit_count;
}

/// Takes all the room that the rest of a poll needs. Each node may gain four children, and be shown and then dropped.
static esk_status take_frame(esk_stream *stream, esk_arena *frame, stream_plan *plan, esk_error *error) {
    const size_t most = 5 * stream->node_count;
    esk_stream_node **lists;
    ESK_TAKE_RAW(lists, 3 * most, frame, error);
    const esk_chunk **retired;
    ESK_TAKE_RAW(retired, stream->retired_count + 2 * stream->node_count, frame, error);
    ESK_TAKE_RAW(stream->events, 2 * stream->node_count, frame, error);
    for (size_t k = 0; k < stream->retired_count; k++)
        retired[k] = stream->retired[k];
    stream->retired = retired;
    stream->queue = (esk_stream_list){lists, 0};
    stream->ready = (esk_stream_list){lists + most, 0};
    *plan = (stream_plan){{lists + 2 * most, 0}, stream->options.memory_limit, ESK_OK};
    return ESK_OK;
}

static esk_status run_poll(esk_stream *stream, const esk_observer *observers, size_t count, esk_error *error) {
    const bool is_new_land_waiting = stream->has_just_remade && stream->taken < stream->queue.count;
    end_frame(stream);
    stream->polls++;
    for (size_t k = 0; k < count; k++)
        ESK_TRY(esk_observe(stream, &observers[k], error));
    esk_arena frame = {.memory = stream->memory};
    stream_plan plan;
    const esk_status status = take_frame(stream, &frame, &plan, error);
    esk_arena_clear(status == ESK_OK ? &stream->frame : &frame);
    ESK_TRY(status);
    stream->frame = frame;

    plan.status = show_finished(stream, is_new_land_waiting, error);
    plan_roots(stream, &plan, error);
    for (size_t first = 0, end; (end = plan.wanted.count) > first; first = end)
        plan_level_below(stream, &plan, first, error);
    list_work(stream, plan.wanted);
    return plan.status;
}

esk_status esk_stream_poll(esk_stream *stream, const esk_observer *observers, size_t count, esk_error *error) {
    if (!stream)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the stream is NULL");
    if (stream->thread_count == 0 && stream->options.threads > 0)
        esk_stream_work(stream); // No thread could be started.
    const esk_float_mode mode = esk_float_mode_enter();
    esk_lock_take(&stream->lock);
    stream->event_count = 0;
    esk_status status = esk_check_observers(stream, observers, count, error);
    if (status == ESK_OK)
        status = run_poll(stream, observers, count, error);
    if (status == ESK_OK && stream->failure.status != ESK_OK) {
        status = ESK_FAIL(error, stream->failure.status, "%s", stream->failure.message);
        stream->failure.status = ESK_OK;
    }
    const bool has_work = stream->taken < stream->queue.count;
    esk_lock_give(&stream->lock);
    if (has_work)
        esk_signal_all(&stream->has_work);
    esk_float_mode_leave(mode);
    return status;
}
