// What a host program may supply: memory, threads, a store of tiles and progress reports. All of it is optional.
#ifndef ESKER_HOST_H
#define ESKER_HOST_H

#include <esker/base.h>

ESK_BEGIN_C

/// The source of all of a world's memory. Both functions may be called from several threads at once.
typedef struct esk_allocator {
    void *(*allocate)(void *user, size_t size); ///< Returns NULL to refuse. Any alignment will do.
    void (*release)(void *user, void *block, size_t size);
    void *user;
} esk_allocator;

/// One share of a parallel piece of work.
typedef void esk_job(void *work, int index);

/// The host's job system, used in place of the library's own threads.
typedef struct esk_jobs {
    /// Calls `job(work, i)` once for each i in 0..count-1 and returns when all have returned. Jobs never wait for one
    /// that has not started, so any threads and any order will do, a plain loop included.
    void (*run)(void *user, esk_job *job, void *work, int count);
    void *user;
} esk_jobs;

/// Reports on a long call, and lets the host cancel it. A call that takes a pointer to one also takes NULL.
typedef struct esk_progress {
    /// Called between small pieces of work with the share done, 0..1, from any working thread but never from two at
    /// once. Returning false ends the call with ESK_ERROR_CANCELLED. It may come while a tile is half made, so it must
    /// not ask for that tile: it should make no request of the same world, unless `cached_only`. May be NULL.
    bool (*report)(void *user, double done);
    void *user;
} esk_progress;

/// The largest record that a store is given or asked for.
#define ESK_MAX_RECORD_BYTES 67108864

/// Keeps computed tiles beyond the life of a world; <esker/io.h> has one in a folder. Both functions may be called from
/// several threads at once. A `name` is 32 hexadecimal digits, and always stands for the same bytes. Records carry a
/// checksum, so a store may lose or damage them: the tile is then computed again.
typedef struct esk_store {
    /// Returns a record's size, or 0 if there is none, and copies it to `bytes` if it fits `room`.
    size_t (*get)(void *user, const char *name, void *bytes, size_t room);
    void (*put)(void *user, const char *name, const void *bytes, size_t size);
    void *user;
} esk_store;

/// How a world's tile cache stands, and what it has done.
typedef struct esk_cache_report {
    size_t limit, bytes;
    uint64_t tiles_made, tiles_loaded; ///< Computed, and read from the store.
} esk_cache_report;

ESK_END_C

#endif
