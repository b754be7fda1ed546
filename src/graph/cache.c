#include "graph/cache.h"

#include "base/arena.h"
#include "base/threads.h"
#include "graph/store.h"

#include <esker/world.h>

#define CACHE_BUCKETS 4096

/// What one thread holds, at most, of the tiles that it has read to make another: enough for a pyramid of erosion.
#define MOST_HELD_BYTES ((size_t)32 << 20)

/// A tile that is read deep within the making of others is wanted seldom, and is dear to make again. So each depth has
/// a rank, and each rank may lie idle this many times as long as the one below.
#define DEEPEST_RANK 6
#define RANK_PATIENCE 1.5

/// A tile whose making read this many times its own bytes, as a settlement or a road does of eroded land, saves much
/// work for little room. Such tiles have a rank of their own, with more patience than the deepest.
#define SUMMARY_RATIO 32
#define SUMMARY_PATIENCE 8
#define SUMMARY_RANK (DEEPEST_RANK + 1)
#define CACHE_RANKS (SUMMARY_RANK + 1)

/// Of a tile that a request reads directly, and may well read again.
#define SAMPLED_RANK 2

#define WHOLE_MAPS_KEPT 4

/// A thread that erodes takes several MB, so only so many make tiles at once; more if the cache is larger than usual.
#define USUAL_MAKERS 32

typedef struct cache_entry {
    esk_tile tile; ///< First, so that a tile leads back to its entry.
    esk_digest key;
    bool is_made;
    int rank;            ///< The highest that it has been read at.
    uint64_t idle_since; ///< By the cache's `clock`.
    size_t holders;
    struct cache_entry *next_in_bucket;
    struct cache_entry *older, *newer; ///< In its rank's ring of those that nobody holds.
} cache_entry;

struct esk_cache {
    esk_memory *memory;
    esk_store store;

    esk_lock lock; ///< Guards all below, and every entry but for its tile's bytes.
    esk_signal settled;
    esk_cache_report report;
    size_t free_makers;            ///< How many more threads may begin to make a tile.
    uint64_t clock;                ///< Bytes that have ever come in.
    cache_entry idle[CACHE_RANKS]; ///< The heads of the rings: a head's `newer` is the least recently used.
    cache_entry *buckets[CACHE_BUCKETS];
    cache_entry *maps[WHOLE_MAPS_KEPT]; ///< Held by the cache itself, the most recently fetched first; or NULL.
    size_t map_bytes;
};

typedef struct held_entry {
    cache_entry *entry;
} held_entry;

typedef struct esk_holds {
    esk_arena arena;
    ESK_ARRAY(held_entry) held; ///< Each once, the least recently read first.
    size_t bytes;
    int depth;     ///< Tiles being made within the outermost.
    uint64_t read; ///< Bytes of the tiles that the innermost has fetched.
} esk_holds;

static size_t bytes_of_entry(const cache_entry *entry) {
    return sizeof *entry + entry->tile.size;
}

/// The link that points to the entry with this key, or the empty one at the end of its bucket.
static cache_entry **find_link(esk_cache *cache, esk_digest key) {
    cache_entry **link = &cache->buckets[key.high % CACHE_BUCKETS];
    while (*link && !esk_digest_equal((*link)->key, key))
        link = &(*link)->next_in_bucket;
    return link;
}

static void leave_ring(cache_entry *entry) {
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
}

static void join_ring(esk_cache *cache, cache_entry *entry) {
    cache_entry *head = &cache->idle[entry->rank];
    entry->older = head->older;
    entry->newer = head;
    entry->older->newer = head->older = entry;
    entry->idle_since = cache->clock;
}

static void discard_entry(esk_cache *cache, cache_entry *entry) {
    *find_link(cache, entry->key) = entry->next_in_bucket;
    esk_release(cache->memory, entry->tile.bytes);
    esk_release(cache->memory, entry);
}

/// The entry that has been idle longest for its rank, or NULL if all are held.
static cache_entry *stalest_entry(const esk_cache *cache) {
    cache_entry *stalest = NULL;
    double greatest = -1, patience = 1;
    for (const cache_entry *head = cache->idle; head < cache->idle + CACHE_RANKS; head++) {
        const double staleness = (double)(cache->clock - head->newer->idle_since) / patience;
        if (head->newer != head && staleness > greatest)
            stalest = head->newer, greatest = staleness;
        patience *= head == cache->idle + DEEPEST_RANK ? SUMMARY_PATIENCE : RANK_PATIENCE;
    }
    return stalest;
}

static void shrink_cache(esk_cache *cache, size_t limit) {
    while (cache->report.bytes - cache->map_bytes > limit) {
        cache_entry *oldest = stalest_entry(cache);
        if (!oldest)
            return;
        leave_ring(oldest);
        cache->report.bytes -= bytes_of_entry(oldest);
        discard_entry(cache, oldest);
    }
}

static void release_entry(esk_cache *cache, cache_entry *entry) {
    esk_lock_take(&cache->lock);
    if (--entry->holders == 0) {
        join_ring(cache, entry);
        shrink_cache(cache, cache->report.limit);
    }
    esk_lock_give(&cache->lock);
}

static void drop_hold(esk_cache *cache, esk_holds *holds, size_t place) {
    held_entry *items = holds->held.items;
    cache_entry *entry = items[place].entry;
    memmove(&items[place], &items[place + 1], (--holds->held.count - place) * sizeof *items);
    holds->bytes -= bytes_of_entry(entry);
    release_entry(cache, entry);
}

/// Holds once more an entry that the caller holds.
static esk_status add_hold(esk_cache *cache, esk_holds *holds, cache_entry *entry, esk_error *error) {
    for (size_t place = holds->held.count; place-- > 0;)
        if (holds->held.items[place].entry == entry) {
            drop_hold(cache, holds, place);
            break;
        }
    ESK_PUSH(holds->held, &holds->arena, error, (held_entry){entry});
    holds->bytes += bytes_of_entry(entry), holds->read += bytes_of_entry(entry);
    esk_lock_take(&cache->lock);
    entry->holders++;
    esk_lock_give(&cache->lock);
    while (holds->bytes > MOST_HELD_BYTES)
        drop_hold(cache, holds, 0);
    return ESK_OK;
}

/// Holds the entry with this key: one that is made, or else a new one for the caller to make. A thread waits for its
/// turn to make tiles before it claims one, so no maker waits for it.
static esk_status claim_entry(const esk_work *work, esk_digest key, cache_entry **claimed, esk_error *error) {
    esk_cache *cache = work->machine->cache;
    cache_entry **link = find_link(cache, key);
    while (!work->cached_only && (*link ? !(*link)->is_made : !work->is_making && cache->free_makers == 0)) {
        esk_signal_wait(&cache->settled, &cache->lock);
        link = find_link(cache, key);
    }
    if (work->cached_only && !(*link && (*link)->is_made))
        return ESK_FAIL(error, ESK_ERROR_NOT_READY, "not ready: the request needs a tile that is not in the cache");
    *claimed = *link;
    if (!*claimed) {
        *claimed = *link = esk_allocate(cache->memory, 1, sizeof **link, error);
        if (!*claimed)
            return ESK_ERROR_MEMORY;
        **claimed = (cache_entry){.key = key};
        cache->free_makers -= !work->is_making;
    } else if ((*claimed)->holders == 0) {
        leave_ring(*claimed);
    }
    (*claimed)->holders++;
    const int rank = work->holds ? ESK_MIN(work->holds->depth, DEEPEST_RANK) : SAMPLED_RANK;
    (*claimed)->rank = ESK_MAX((*claimed)->rank, rank);
    return ESK_OK;
}

/// `read` gets the bytes of the tiles that its maker fetched.
static esk_status make_tile(const esk_work *work, const esk_tile_order *order, esk_tile *tile, uint64_t *read,
                            esk_error *error) {
    ESK_TRY(esk_check_pulse(&work->pulse, error));
    if (work->holds) {
        const uint64_t outer_read = work->holds->read;
        work->holds->depth++, work->holds->read = 0;
        const esk_status status = order->make(order->context, work, tile, error);
        *read = work->holds->read;
        work->holds->depth--, work->holds->read = outer_read;
        return status;
    }
    esk_holds holds = {.arena = {.memory = work->machine->memory}};
    esk_work inner = *work;
    inner.holds = &holds, inner.is_making = true;
    const esk_status status = order->make(order->context, &inner, tile, error);
    *read = holds.read;
    for (size_t i = 0; i < holds.held.count; i++)
        release_entry(work->machine->cache, holds.held.items[i].entry);
    esk_arena_clear(&holds.arena);
    return status;
}

/// If this fails the entry goes, and one of those waiting for it takes over.
static esk_status settle_entry(const esk_work *work, const esk_tile_order *order, cache_entry *entry,
                               esk_error *error) {
    esk_cache *cache = work->machine->cache;
    esk_status status = esk_store_load(&cache->store, order->key, cache->memory, &entry->tile, error);
    const bool was_stored = entry->tile.bytes != NULL;
    uint64_t read = 0;
    if (status == ESK_OK && !was_stored)
        status = make_tile(work, order, &entry->tile, &read, error);
    if (status == ESK_OK && !was_stored)
        status = esk_store_save(&cache->store, order->key, cache->memory, &entry->tile, error);

    esk_lock_take(&cache->lock);
    cache->free_makers += !work->is_making;
    if (status == ESK_OK) {
        entry->is_made = true;
        if (read / SUMMARY_RATIO >= bytes_of_entry(entry))
            entry->rank = SUMMARY_RANK;
        cache->report.bytes += bytes_of_entry(entry);
        cache->clock += bytes_of_entry(entry);
        ++*(was_stored ? &cache->report.tiles_loaded : &cache->report.tiles_made);
        shrink_cache(cache, cache->report.limit);
    } else {
        discard_entry(cache, entry);
    }
    esk_lock_give(&cache->lock);
    esk_signal_all(&cache->settled);
    return status;
}

esk_status esk_tile_fetch(const esk_work *work, const esk_tile_order *order, const esk_tile **tile, esk_error *error) {
    esk_cache *cache = work->machine->cache;
    *tile = NULL;
    cache_entry *entry = NULL;
    esk_lock_take(&cache->lock);
    esk_status status = claim_entry(work, order->key, &entry, error);
    const bool is_made = entry && entry->is_made;
    esk_lock_give(&cache->lock);
    if (!entry)
        return status;
    if (!is_made)
        ESK_TRY(settle_entry(work, order, entry, error));
    if (work->holds)
        status = add_hold(cache, work->holds, entry, error);
    if (status == ESK_OK)
        *tile = &entry->tile;
    else
        release_entry(cache, entry);
    return status;
}

esk_status esk_whole_map_fetch(const esk_work *work, const esk_tile_order *order, const esk_tile **tile,
                               esk_error *error) {
    const esk_status status = esk_tile_fetch(work, order, tile, error);
    if (!*tile)
        return status;
    esk_cache *cache = work->machine->cache;
    cache_entry *entry = (cache_entry *)*tile;
    esk_lock_take(&cache->lock);
    int place = 0;
    while (place < WHOLE_MAPS_KEPT - 1 && cache->maps[place] != entry)
        place++;
    cache_entry *displaced = cache->maps[place];
    for (; place > 0; place--)
        cache->maps[place] = cache->maps[place - 1];
    cache->maps[0] = entry;
    entry->holders++;
    cache->map_bytes += bytes_of_entry(entry) - (displaced ? bytes_of_entry(displaced) : 0);
    esk_lock_give(&cache->lock);
    if (displaced)
        release_entry(cache, displaced);
    return ESK_OK;
}

void esk_tile_release(const esk_work *work, const esk_tile *tile) {
    if (tile)
        release_entry(work->machine->cache, (cache_entry *)tile);
}

esk_status esk_tile_reserve(const esk_work *work, size_t size, esk_tile *tile, esk_error *error) {
    tile->bytes = esk_allocate(work->machine->memory, size, 1, error);
    if (!tile->bytes)
        return ESK_ERROR_MEMORY;
    memset(tile->bytes, 0, size);
    tile->size = size;
    return ESK_OK;
}

esk_digest esk_tile_key(esk_digest settings, int level, int64_t i, int64_t j) {
    esk_digest_word(&settings, (uint64_t)level);
    esk_digest_word(&settings, (uint64_t)i);
    esk_digest_word(&settings, (uint64_t)j);
    return settings;
}

esk_status esk_cache_create(size_t limit, const esk_store *store, esk_memory *memory, esk_cache **cache,
                            esk_error *error) {
    esk_cache *made = esk_allocate(memory, 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    memset(made, 0, sizeof *made);
    made->memory = memory;
    made->report.limit = limit;
    made->free_makers = ESK_MAX(limit / (ESK_DEFAULT_CACHE_LIMIT / USUAL_MAKERS), USUAL_MAKERS);
    for (int ring = 0; ring < CACHE_RANKS; ring++)
        made->idle[ring].older = made->idle[ring].newer = &made->idle[ring];
    if (store)
        made->store = *store;
    esk_lock_init(&made->lock);
    esk_signal_init(&made->settled);
    *cache = made;
    return ESK_OK;
}

void esk_cache_destroy(esk_cache *cache) {
    if (!cache)
        return;
    cache->map_bytes = 0;
    for (int place = 0; place < WHOLE_MAPS_KEPT && cache->maps[place]; place++)
        release_entry(cache, cache->maps[place]);
    shrink_cache(cache, 0);
    esk_signal_destroy(&cache->settled);
    esk_lock_destroy(&cache->lock);
    esk_release(cache->memory, cache);
}

esk_cache_report esk_cache_describe(esk_cache *cache) {
    esk_lock_take(&cache->lock);
    const esk_cache_report report = cache->report;
    esk_lock_give(&cache->lock);
    return report;
}
