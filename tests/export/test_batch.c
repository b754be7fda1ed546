#include "formats/files.h"

#include <esker/io.h>

#include <stdio.h>

static const char recipe[] = "peak = 2\nheight = peak * perlin(wavelength: 9)";

static esk_error error;

typedef struct watcher {
    atomic_int inside;
    int calls, cancel_at, files;
    double done;
    bool went_wrong;
} watcher;

static bool watch(void *user, double done) {
    watcher *seen = user;
    seen->went_wrong |= atomic_fetch_add(&seen->inside, 1) != 0 || done < seen->done;
    seen->done = done;
    const bool goes_on = ++seen->calls != seen->cancel_at;
    atomic_fetch_sub(&seen->inside, 1);
    return goes_on;
}

static void count_file(void *user, const esk_file_report *report) {
    (void)report;
    watcher *seen = user;
    seen->went_wrong |= atomic_fetch_add(&seen->inside, 1) != 0;
    seen->files++;
    atomic_fetch_sub(&seen->inside, 1);
}

/// Two worlds for each seed.
static esk_status bake_seeds(const esk_world *world, uint64_t seeds, const char *path, watcher *seen,
                             esk_batch_report *report) {
    esk_window_request window = ESK_WINDOW_REQUEST_DEFAULT;
    window.nx = window.ny = 70, window.step = 1;
    esk_batch_request batch = ESK_BATCH_REQUEST_DEFAULT;
    batch.seeds = &(esk_seed_run){1, seeds}, batch.seed_run_count = 1;
    batch.sweeps = &(esk_sweep){"peak", (const char *[]){"1", "3"}, 2}, batch.sweep_count = 1;
    batch.window = &window, batch.progress = (esk_progress){watch, seen};
    esk_bake_request bake = ESK_BAKE_REQUEST_DEFAULT;
    bake.outputs = &(esk_output){.path = path}, bake.output_count = 1;
    bake.written = count_file, bake.user = seen;
    *report = (esk_batch_report)ESK_BATCH_REPORT_DEFAULT;
    return esk_bake_batch(world, &batch, &bake, report, &error);
}

TEST(callbacks_never_overlap_and_progress_rises_to_one) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 4;
    esk_world *world = make_world(recipe, &options);
    watcher seen = {0};
    esk_batch_report report;
    ASSERT_OK(bake_seeds(world, 20, "{seed}_{peak}.npy", &seen, &report), error);
    assert_true(seen.done == 1 && !seen.went_wrong && seen.files == 40);
    assert_true(report.worlds == 40 && report.baked == 40 && report.kept == 0);
    assert_string_equal(report.index, "index.csv");
    esk_world_destroy(world);
}

TEST(a_batch_that_is_cancelled_again_and_again_bakes_each_world_once) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 3;
    esk_world *world = make_world(recipe, &options);
    esk_status status = ESK_ERROR_CANCELLED;
    size_t baked = 0;
    for (int moment = 1; status == ESK_ERROR_CANCELLED; moment++) {
        watcher seen = {.cancel_at = moment};
        esk_batch_report report;
        status = bake_seeds(world, 4, "{seed}_{peak}.npy", &seen, &report);
        assert_true(status == ESK_OK || seen.calls == moment);
        baked += report.baked;
    }
    assert_int_equal(status, ESK_OK);
    assert_int_equal(baked, 8);
    esk_world_destroy(world);
}

TEST(a_batch_that_is_refused_its_nth_allocation_leaks_nothing) {
    test_allocator counts = {0};
    const esk_allocator allocator = counting_allocator(&counts);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = &allocator, options.threads = 1;
    for (long nth = 1;; nth++) {
        (void)remove(".index.csv.done");
        counts.refuse = 0;
        esk_world *world = make_world("peak = 2\nheight = peak", &options);
        counts.refuse = counts.calls + nth;
        esk_batch_report report;
        const esk_status status = bake_seeds(world, 1, "{peak}.f32", &(watcher){0}, &report);
        esk_world_destroy(world);
        assert_int_equal(counts.bytes_held, 0);
        if (counts.calls < counts.refuse) {
            assert_true(status == ESK_OK && report.baked == 2 && nth > 5);
            return;
        }
        assert_int_equal(status, ESK_ERROR_MEMORY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(callbacks_never_overlap_and_progress_rises_to_one),
        FOLDER_TEST(a_batch_that_is_cancelled_again_and_again_bakes_each_world_once),
        FOLDER_TEST(a_batch_that_is_refused_its_nth_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
