// The tile cache, on tiles that count how often they are made.
#include "graph/store.h"
#include "support/support.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#define TILE_BYTES 10000

/// Room for `count` tiles and their entries, and not for one more.
#define ROOM_FOR(count) ((size_t)(count)*TILE_BYTES + TILE_BYTES / 2)

typedef struct fixture {
    test_allocator counts;
    esk_memory memory;
    esk_machine machine;
    esk_work work;
    atomic_int attempts[100]; ///< By tile.
    int failures;             ///< How many attempts at each tile fail.
    bool is_pyramid;          ///< Whether tile n reads tiles n - 1 and n - 2.
    atomic_bool is_gated;     ///< While it is, makers wait.
    atomic_int arrivals;      ///< Threads that are about to fetch.
} fixture;

static void open_cache(fixture *f, size_t limit, const esk_store *store) {
    const esk_allocator allocator = counting_allocator(&f->counts);
    esk_memory_init(&f->memory, &allocator, 0);
    f->machine.memory = &f->memory;
    f->work.machine = &f->machine;
    assert_int_equal(esk_cache_create(limit, store, &f->memory, &f->machine.cache, NULL), ESK_OK);
}

static void close_cache(fixture *f) {
    esk_cache_destroy(f->machine.cache);
    assert_int_equal(f->counts.bytes_held, 0);
}

typedef struct numbered_tile {
    fixture *f;
    int number;
} numbered_tile;

static esk_status read_tile(fixture *f, const esk_work *work, int number);

static esk_status make_numbered(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    const numbered_tile *wanted = context;
    fixture *f = wanted->f;
    const int attempt = ++f->attempts[wanted->number];
    while (f->is_gated)
        sched_yield();
    ESK_TRY(esk_tile_reserve(work, TILE_BYTES, tile, error));
    for (int back = 1; f->is_pyramid && back <= 2 && back <= wanted->number; back++)
        ESK_TRY(read_tile(f, work, wanted->number - back));
    if (attempt <= f->failures)
        return ESK_ERROR_CANCELLED;
    memset(tile->bytes, wanted->number + 1, TILE_BYTES);
    return ESK_OK;
}

static esk_status hold_tile(fixture *f, const esk_work *work, int number, const esk_tile **tile) {
    const numbered_tile wanted = {f, number};
    const esk_tile_order order = {esk_tile_key(esk_digest_of("test"), 0, number, 0), make_numbered, &wanted};
    return esk_tile_fetch(work, &order, tile, NULL);
}

static bool is_tile(const esk_tile *tile, int number) {
    char expected[TILE_BYTES];
    memset(expected, number + 1, sizeof expected);
    return tile->size == TILE_BYTES && memcmp(tile->bytes, expected, TILE_BYTES) == 0;
}

/// Gives ESK_ERROR_READ for wrong bytes, since only the main thread may fail a test.
static esk_status read_tile(fixture *f, const esk_work *work, int number) {
    const esk_tile *tile;
    ESK_TRY(hold_tile(f, work, number, &tile));
    const bool is_right = is_tile(tile, number);
    esk_tile_release(work, tile);
    return is_right ? ESK_OK : ESK_ERROR_READ;
}

static esk_status read_if_cached(fixture *f, int number) {
    esk_work work = f->work;
    work.cached_only = true;
    return read_tile(f, &work, number);
}

TEST(the_least_recently_used_tile_goes_first) {
    enum { ROOM = 5 };
    fixture f = {0};
    open_cache(&f, ROOM_FOR(ROOM), NULL);
    int last_used[12] = {0};
    uint64_t random = 0, misses = 0;
    for (int time = 1; time < 1000; time++) {
        const int number = (int)random_between(&random, 0, 12);
        int newer = 0;
        for (int other = 0; other < 12; other++)
            newer += last_used[other] > last_used[number];
        misses += last_used[number] == 0 || newer >= ROOM;
        last_used[number] = time;
        assert_int_equal(read_tile(&f, &f.work, number), ESK_OK);
        assert_int_equal(esk_cache_describe(f.machine.cache).tiles_made, misses);
        assert_true(esk_cache_describe(f.machine.cache).bytes <= ROOM_FOR(ROOM));
    }
    close_cache(&f);
}

TEST(held_tiles_outlast_the_limit_until_they_are_released) {
    fixture f = {0};
    open_cache(&f, ROOM_FOR(2), NULL);
    const size_t when_empty = f.counts.bytes_held;
    const esk_tile *tiles[9];
    for (int n = 0; n < 9; n++)
        assert_int_equal(hold_tile(&f, &f.work, n, &tiles[n]), ESK_OK);
    for (int n = 0; n < 9; n++) {
        assert_true(is_tile(tiles[n], n));
        esk_tile_release(&f.work, tiles[n]);
    }
    assert_in_range(f.counts.bytes_held - when_empty, 2 * TILE_BYTES, ROOM_FOR(2));
    close_cache(&f);
}

TEST(with_no_room_a_tile_still_makes_each_that_it_needs_once) {
    fixture f = {.is_pyramid = true};
    open_cache(&f, 1, NULL);
    assert_int_equal(read_tile(&f, &f.work, 20), ESK_OK);
    assert_int_equal(esk_cache_describe(f.machine.cache).tiles_made, 21);
    assert_int_equal(esk_cache_describe(f.machine.cache).bytes, 0);
    close_cache(&f);
}

TEST(the_far_source_of_a_tile_outlasts_it_but_not_for_ever) {
    fixture f = {.is_pyramid = true};
    open_cache(&f, ROOM_FOR(12), NULL);
    assert_int_equal(read_tile(&f, &f.work, 8), ESK_OK);
    f.is_pyramid = false;
    for (int n = 10; n < 25; n++)
        assert_int_equal(read_tile(&f, &f.work, n), ESK_OK);
    assert_int_equal(read_if_cached(&f, 8), ESK_ERROR_NOT_READY);
    assert_int_equal(read_if_cached(&f, 0), ESK_OK);
    for (int n = 25; n < 100; n++)
        assert_int_equal(read_tile(&f, &f.work, n), ESK_OK);
    assert_int_equal(read_if_cached(&f, 0), ESK_ERROR_NOT_READY);
    close_cache(&f);
}

/// One byte, which takes a whole tile to make.
static esk_status make_summary(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    const numbered_tile *source = context;
    ESK_TRY(read_tile(source->f, work, source->number));
    return esk_tile_reserve(work, 1, tile, error);
}

TEST(a_small_summary_of_much_outlasts_many_large_tiles_but_not_for_ever) {
    fixture f = {0};
    open_cache(&f, ROOM_FOR(4), NULL);
    const esk_tile_order order = {esk_digest_of("summary"), make_summary, &(numbered_tile){&f, 0}};
    static const int reads_between[] = {0, 40, 400}, times_made[] = {1, 1, 2};
    for (size_t round = 0; round < ESK_COUNT(times_made); round++) {
        for (int n = 0; n < reads_between[round]; n++)
            assert_int_equal(read_tile(&f, &f.work, 1 + n % 99), ESK_OK);
        const esk_tile *summary;
        assert_int_equal(esk_tile_fetch(&f.work, &order, &summary, NULL), ESK_OK);
        esk_tile_release(&f.work, summary);
        assert_int_equal(f.attempts[0], times_made[round]);
    }
    close_cache(&f);
}

typedef struct reader {
    fixture *f;
    pthread_t thread;
    int first, count; ///< It reads this many tiles, in steps of 7 around 30.
    esk_status status;
} reader;

static void *run_reader(void *argument) {
    reader *self = argument;
    self->f->arrivals++;
    for (int n = 0; n < self->count && self->status == ESK_OK; n++)
        self->status = read_tile(self->f, &self->f->work, (self->first + 7 * n) % 30);
    return NULL;
}

enum { READERS = 4 };

/// Returns with one reader making tile 0, and the others waiting for it or about to.
static void crowd_one_tile(fixture *f, reader *readers) {
    f->is_gated = true;
    for (int r = 0; r < READERS; r++) {
        readers[r] = (reader){.f = f, .count = 1};
        assert_int_equal(pthread_create(&readers[r].thread, NULL, run_reader, &readers[r]), 0);
    }
    while (f->arrivals < READERS || f->attempts[0] == 0)
        sched_yield();
}

static int count_successes(fixture *f, reader *readers) {
    f->is_gated = false;
    int successes = 0;
    for (int r = 0; r < READERS; r++) {
        pthread_join(readers[r].thread, NULL);
        successes += readers[r].status == ESK_OK;
    }
    return successes;
}

static int count_attempts(const fixture *f) {
    int count = 0;
    for (size_t n = 0; n < ESK_COUNT(f->attempts); n++)
        count += f->attempts[n];
    return count;
}

static void *read_first_tile(void *argument) {
    reader *self = argument;
    self->f->arrivals++;
    self->status = read_tile(self->f, &self->f->work, self->first);
    return NULL;
}

TEST(only_32_threads_make_tiles_at_once_and_the_rest_get_their_turn) {
    enum { CROWD = 48, MAKERS = 32 };
    fixture f = {.is_gated = true, .is_pyramid = true};
    reader readers[CROWD];
    open_cache(&f, ROOM_FOR(CROWD), NULL);
    for (int r = 0; r < CROWD; r++) {
        readers[r] = (reader){.f = &f, .first = CROWD - 1 - r};
        assert_int_equal(pthread_create(&readers[r].thread, NULL, read_first_tile, &readers[r]), 0);
    }
    while (f.arrivals < CROWD || count_attempts(&f) < MAKERS)
        sched_yield();
    const int begun = count_attempts(&f);
    f.is_gated = false;
    for (int r = 0; r < CROWD; r++) {
        pthread_join(readers[r].thread, NULL);
        assert_int_equal(readers[r].status, ESK_OK);
    }
    assert_int_equal(begun, MAKERS);
    assert_int_equal(count_attempts(&f), CROWD);
    close_cache(&f);
}

TEST(threads_that_want_one_tile_make_it_once) {
    fixture f = {0};
    reader readers[READERS];
    open_cache(&f, ROOM_FOR(1), NULL);
    crowd_one_tile(&f, readers);
    assert_int_equal(count_successes(&f, readers), READERS);
    assert_int_equal(f.attempts[0], 1);
    close_cache(&f);
}

TEST(a_maker_that_fails_hands_over_to_one_that_waits) {
    fixture f = {.failures = 2};
    reader readers[READERS];
    open_cache(&f, ROOM_FOR(1), NULL);
    crowd_one_tile(&f, readers);
    assert_int_equal(count_successes(&f, readers), READERS - 2);
    assert_int_equal(f.attempts[0], 3);
    assert_int_equal(esk_cache_describe(f.machine.cache).tiles_made, 1);
    close_cache(&f);
}

TEST(a_request_for_cached_tiles_neither_makes_nor_waits) {
    fixture f = {0};
    reader readers[READERS];
    open_cache(&f, ROOM_FOR(1), NULL);
    assert_int_equal(read_if_cached(&f, 0), ESK_ERROR_NOT_READY);
    assert_int_equal(f.attempts[0], 0);
    crowd_one_tile(&f, readers);
    const esk_status while_it_is_made = read_if_cached(&f, 0);
    assert_int_equal(count_successes(&f, readers), READERS);
    assert_int_equal(while_it_is_made, ESK_ERROR_NOT_READY);
    assert_int_equal(read_if_cached(&f, 0), ESK_OK);
    close_cache(&f);
}

TEST(threads_that_make_tiles_of_tiles_in_a_small_cache_all_finish) {
    fixture f = {.is_pyramid = true};
    reader readers[READERS];
    open_cache(&f, ROOM_FOR(3), NULL);
    for (int r = 0; r < READERS; r++) {
        readers[r] = (reader){.f = &f, .first = r, .count = 200};
        assert_int_equal(pthread_create(&readers[r].thread, NULL, run_reader, &readers[r]), 0);
    }
    assert_int_equal(count_successes(&f, readers), READERS);
    assert_true(esk_cache_describe(f.machine.cache).bytes <= ROOM_FOR(3));
    close_cache(&f);
}

/// A store of a few records, for one thread.
typedef struct shelf {
    struct record {
        char name[33];
        size_t size;
        unsigned char bytes[TILE_BYTES + 100];
    } records[4];
    int count;
    bool loses_on_reading; ///< A record goes between being measured and being read.
} shelf;

static struct record *find_record(shelf *s, const char *name) {
    for (int r = 0; r < s->count; r++)
        if (strcmp(s->records[r].name, name) == 0)
            return &s->records[r];
    return NULL;
}

static size_t get_record(void *user, const char *name, void *bytes, size_t room) {
    const struct record *record = find_record(user, name);
    if (!record || (room > 0 && ((shelf *)user)->loses_on_reading))
        return 0;
    if (room > 0 && record->size <= room)
        memcpy(bytes, record->bytes, record->size);
    return record->size;
}

static void put_record(void *user, const char *name, const void *bytes, size_t size) {
    shelf *s = user;
    struct record *record = find_record(s, name);
    if (!record)
        record = &s->records[s->count++];
    assert_int_equal(strspn(name, "0123456789abcdef"), 32);
    memcpy(record->name, name, sizeof record->name);
    memcpy(record->bytes, bytes, size);
    record->size = size;
}

/// Reads a tile through a new cache, and says whether it came from the store.
static bool is_loaded(shelf *s, int number) {
    fixture f = {0};
    open_cache(&f, ROOM_FOR(1), &(esk_store){get_record, put_record, s});
    assert_int_equal(read_tile(&f, &f.work, number), ESK_OK);
    assert_int_equal(esk_cache_describe(f.machine.cache).tiles_loaded, 1 - f.attempts[number]);
    close_cache(&f);
    return f.attempts[number] == 0;
}

TEST(a_record_that_is_lost_cut_damaged_or_misfiled_is_made_again) {
    static shelf s;
    struct record *record = &s.records[0];
    assert_false(is_loaded(&s, 0));
    assert_true(is_loaded(&s, 0));
    const size_t size = record->size;
    for (size_t at = 0; at < size; at += at < 40 || at + 80 > size ? 1 : 37) {
        record->size = at;
        assert_false(is_loaded(&s, 0));
        record->bytes[at] ^= (unsigned char)(1U << at % 8);
        assert_false(is_loaded(&s, 0));
    }
    record->size = size + 1;
    assert_false(is_loaded(&s, 0));
    record->size = SIZE_MAX;
    assert_false(is_loaded(&s, 0));
    assert_false(is_loaded(&s, 1));
    memcpy(record->bytes, s.records[1].bytes, size);
    assert_false(is_loaded(&s, 0));
    s.loses_on_reading = true;
    assert_false(is_loaded(&s, 0));
    s.loses_on_reading = false;
    assert_true(is_loaded(&s, 0));
}

TEST(a_store_is_given_no_record_past_the_limit) {
    static shelf s;
    fixture f = {0};
    open_cache(&f, 1, NULL);
    const esk_tile tile = {&s, ESK_MAX_RECORD_BYTES}; // It is not read.
    assert_int_equal(esk_store_save(&(esk_store){get_record, put_record, &s}, (esk_digest){0}, &f.memory, &tile, NULL),
                     ESK_OK);
    assert_int_equal(s.count, 0);
    close_cache(&f);
}

TEST(a_failed_allocation_leaves_the_cache_usable) {
    static shelf s;
    esk_status status = ESK_ERROR_MEMORY;
    for (long refuse = 2; status != ESK_OK; refuse++) {
        fixture f = {.counts.refuse = refuse, .is_pyramid = true};
        s.count = 0;
        open_cache(&f, 1, &(esk_store){get_record, put_record, &s});
        status = read_tile(&f, &f.work, 3);
        assert_int_equal(status, f.counts.calls >= refuse ? ESK_ERROR_MEMORY : ESK_OK);
        f.counts.refuse = 0;
        assert_int_equal(read_tile(&f, &f.work, 3), ESK_OK);
        close_cache(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_recently_used_tile_goes_first),
        cmocka_unit_test(held_tiles_outlast_the_limit_until_they_are_released),
        cmocka_unit_test(with_no_room_a_tile_still_makes_each_that_it_needs_once),
        cmocka_unit_test(the_far_source_of_a_tile_outlasts_it_but_not_for_ever),
        cmocka_unit_test(a_small_summary_of_much_outlasts_many_large_tiles_but_not_for_ever),
        cmocka_unit_test(only_32_threads_make_tiles_at_once_and_the_rest_get_their_turn),
        cmocka_unit_test(threads_that_want_one_tile_make_it_once),
        cmocka_unit_test(a_maker_that_fails_hands_over_to_one_that_waits),
        cmocka_unit_test(a_request_for_cached_tiles_neither_makes_nor_waits),
        cmocka_unit_test(threads_that_make_tiles_of_tiles_in_a_small_cache_all_finish),
        cmocka_unit_test(a_record_that_is_lost_cut_damaged_or_misfiled_is_made_again),
        cmocka_unit_test(a_store_is_given_no_record_past_the_limit),
        cmocka_unit_test(a_failed_allocation_leaves_the_cache_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
