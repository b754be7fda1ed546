// Building the chunks that a stream wants, on its own threads or the host's.
#include "scene/stream.h"

#include "base/float_mode.h"
#include "world/edits.h"
#include "world/world.h"

/// Of the polls between tries at a chunk that keeps failing.
#define MOST_DOUBLINGS 10

static bool is_job_wanted(void *job, double done) {
    (void)done;
    return !atomic_load(&((esk_stream_job *)job)->is_cancelled);
}

static void hand_in(esk_stream *stream, esk_stream_node *node, const esk_chunk *chunk, bool is_remade) {
    size_t *largest = &stream->largest_on[chunk->key.level];
    *largest = ESK_MAX(*largest, chunk->bytes);
    *(is_remade ? &stream->remade : &stream->made) += 1;
    esk_chunk_let_go(node->fresh);
    node->fresh = chunk, node->newest_bytes = chunk->bytes;
}

/// Each failure in a row doubles the wait, so that a chunk that cannot be made leaves the workers to the others.
static void note_failure(esk_stream *stream, esk_stream_node *node, const esk_error *error) {
    stream->failure = *error;
    node->retry_at = stream->polls + ((uint64_t)1 << node->failures);
    node->failures = ESK_MIN(node->failures + 1, MOST_DOUBLINGS);
}

/// Gives no chunk if the earlier one, which is right for `edit_count` edits, is right for the rest too.
static esk_status fill_order(const esk_chunk_order *order, size_t edit_count, const esk_chunk **chunk,
                             esk_error *error) {
    const esk_float_mode mode = esk_float_mode_enter();
    const bool is_needed = !order->earlier || esk_chunk_is_touched(order->earlier, order->world, edit_count);
    const esk_status status = is_needed ? esk_build_chunk(order, chunk, error) : ESK_OK;
    esk_float_mode_leave(mode);
    return status;
}

/// Does the first job in the queue, and says whether there was anything to build. It is called with the lock, and gives
/// that up meanwhile.
static bool do_next_job(esk_stream *stream) {
    esk_stream_job job = {stream->queue.nodes[stream->taken++], false};
    const esk_chunk_order order = {
        stream->world, &stream->chunks, job.node->key, esk_newest_chunk(job.node), {is_job_wanted, &job}};
    const size_t edits_before = job.node->edit_count, edits_after = esk_edits_of(order.world).end;
    job.node->job = &job;
    stream->has_just_remade = order.earlier != NULL;
    esk_world_hold(order.world);
    esk_chunk_hold(order.earlier);
    esk_lock_give(&stream->lock);

    const esk_chunk *chunk = NULL;
    esk_error error;
    const esk_status status = fill_order(&order, edits_before, &chunk, &error);
    const bool has_built = chunk || status != ESK_OK;
    esk_chunk_let_go(order.earlier);
    esk_world_let_go(order.world);

    esk_lock_take(&stream->lock);
    if (!job.node) {
        stream->cancelled += has_built;
        esk_chunk_let_go(chunk);
        return has_built;
    }
    job.node->job = NULL;
    if (status == ESK_OK)
        job.node->edit_count = edits_after, job.node->failures = 0;
    else
        note_failure(stream, job.node, &error);
    if (chunk)
        hand_in(stream, job.node, chunk, order.earlier != NULL);
    return has_built;
}

bool esk_stream_work(esk_stream *stream) {
    if (!stream)
        return false;
    esk_lock_take(&stream->lock);
    bool has_worked = false;
    while (!has_worked && stream->taken < stream->queue.count)
        has_worked = do_next_job(stream);
    esk_lock_give(&stream->lock);
    return has_worked;
}

void *esk_serve_stream(void *stream) {
    esk_stream *served = stream;
    esk_lock_take(&served->lock);
    while (!served->is_ending)
        if (served->taken < served->queue.count)
            do_next_job(served);
        else
            esk_signal_wait(&served->has_work, &served->lock);
    esk_lock_give(&served->lock);
    return NULL;
}
