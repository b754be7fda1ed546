// What a stream is made of. stream.c makes and reads it, stream_observers.c finds what is near, stream_poll.c decides
// what it holds, and stream_work.c builds that.
//
// A poll holds the lock throughout, and a worker only to take a job or hand one in. What readers see (`shown`,
// `children`, the roots and the lists) changes only in a poll, so they need no lock.
#ifndef ESK_SCENE_STREAM_H
#define ESK_SCENE_STREAM_H

#include "base/threads.h"
#include "scene/chunk.h"

#include <esker/stream.h>

/// Chunks are kept until they are this many times as far as where they are first wanted, so that none comes and goes.
#define ESK_KEEPING_SHARE 1.15

/// A chunk that is wanted.
typedef struct esk_stream_node {
    esk_chunk_key key;
    const esk_chunk *shown;
    const esk_chunk *fresh;           ///< Built, and waiting for its siblings or for the rest of an edit.
    size_t shown_bytes, newest_bytes; ///< Theirs, so that a poll need not read each chunk.
    size_t edit_count;                ///< How many edits the newer of those is known to be right for.
    struct esk_stream_node *children; ///< Four, by rows from the south-west; or NULL.
    struct esk_stream_job *job;       ///< Under way.
    double distance;                  ///< To the nearest observer, at poll number `seen`.
    uint64_t seen;
    double rank;       ///< Its place in the line for memory: the distance, less a little if it has its share already.
    int failures;      ///< Of its jobs, in a row.
    uint64_t retry_at; ///< The first poll that may queue it after those.
} esk_stream_node;

/// It lives on its worker's stack.
typedef struct esk_stream_job {
    esk_stream_node *node; ///< NULL once that is no longer wanted.
    atomic_bool is_cancelled;
} esk_stream_job;

typedef struct esk_stream_list {
    esk_stream_node **nodes;
    size_t count;
} esk_stream_list;

struct esk_stream {
    esk_memory *memory;
    esk_arena arena; ///< For the options and the threads.
    esk_stream_options options;
    esk_chunk_options chunks;
    esk_thread *threads;
    int thread_count;

    esk_lock lock;
    esk_signal has_work;
    bool is_ending;
    const esk_world *world; ///< With the edits that chunks are being brought up to.
    esk_stream_list roots;  ///< In order of j, and then i.
    size_t root_room, node_count;
    size_t largest_on[ESK_MAX_CHUNK_LEVEL + 1]; ///< The bytes of the largest chunk so far, by level.
    uint64_t polls, made, remade, cancelled;
    bool has_just_remade; ///< Whether the last job taken was to edit a chunk.
    esk_error failure;    ///< Of a job, until a poll reports it.

    // These last from one poll to the next, in `frame`.
    esk_arena frame;
    esk_stream_list queue; ///< The most wanted first.
    size_t taken;          ///< From it.
    esk_stream_list ready;
    esk_stream_event *events;
    const esk_chunk **retired; ///< Held at least until the next poll.
    size_t event_count, retired_count;
    uint64_t events_ever; ///< By which a reader can tell that it has missed some.
    esk_stream_report report;
};

static inline const esk_chunk *esk_newest_chunk(const esk_stream_node *node) {
    return node->fresh ? node->fresh : node->shown;
}

/// Where a root is, or would go. From stream.c.
size_t esk_place_of_root(const esk_stream *stream, int64_t i, int64_t j);

/// That root, or NULL.
esk_stream_node *esk_find_root(const esk_stream *stream, int64_t i, int64_t j);

// These three are from stream_observers.c.

esk_status esk_check_observers(const esk_stream *stream, const esk_observer *observers, size_t count, esk_error *error);

/// Marks as seen in this poll the nodes that an observer needs, and brings their distances down to its own.
esk_status esk_observe(esk_stream *stream, const esk_observer *observer, esk_error *error);

/// Whether an observer at that distance is near enough. A chunk wholly past the limit of the world has none.
bool esk_wants_children(const esk_stream *stream, const esk_stream_node *node, double distance);

/// Cancels or lets go all that a node and those beneath it have, for the end of a stream. From stream_poll.c.
void esk_empty_stream(esk_stream *stream);

/// A background thread. From stream_work.c.
void *esk_serve_stream(void *stream);

#endif
