#include "formats/files.h"
#include "support/progress.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char lopsided[] = "height = x + 1000 * y + 0.5 * z\n"
                               "rough = 90 * perlin(wavelength: 40, octaves: 4)\n"
                               "biome = classify(low: rough < 0, else: high)\n";

typedef esk_status bake_function(const esk_world *, const esk_grid *, const esk_bake_request *, esk_error *);

static esk_error error;
static esk_file_report last_report;

static void keep_report(void *user, const esk_file_report *report) {
    (void)user;
    last_report = *report;
}

static esk_grid window_of(int nx, int ny) {
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = nx, window.ny = ny;
    return window;
}

static esk_bake_request request_of(const esk_output *outputs, size_t count) {
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = outputs, request.output_count = count, request.written = keep_report;
    return request;
}

static esk_status bake_with(bake_function *bake, const char *recipe, int threads, esk_grid window,
                            esk_bake_request request) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = threads;
    esk_world *world = make_world(recipe, &options);
    const esk_status status = bake(world, &window, &request, &error);
    esk_world_destroy(world);
    return status;
}

static void bake_png(const char *recipe, esk_grid window) {
    ASSERT_OK(bake_with(esk_bake, recipe, 2, window, request_of(&(esk_output){.path = "a.png"}, 1)), error);
}

TEST(floats_run_west_to_east_then_north_to_south_then_upward) {
    esk_grid window = window_of(3, 2);
    window.nz = 2;
    ASSERT_OK(bake_with(esk_bake, lopsided, 1, window, request_of(&(esk_output){.path = "a.f32"}, 1)), error);
    const float expected[] = {1000, 1001, 1002, 0, 1, 2, 1000.5F, 1001.5F, 1002.5F, 0.5F, 1.5F, 2.5F};
    size_t size;
    float *values = read_file("a.f32", &size);
    assert_int_equal(size, sizeof expected);
    assert_int_equal(last_report.bytes, sizeof expected);
    assert_memory_equal(values, expected, size);
    free(values);
}

TEST(a_files_bytes_depend_on_neither_threads_nor_the_other_outputs) {
    const esk_grid window = window_of(1500, 800);
    const esk_output many[] = {{.layer = "rough", .path = "b.png"},
                               {.layer = "biome", .path = "biome.png"},
                               {.layer = "rough", .path = "b.f32"},
                               {.path = "/dev/null"},
                               {.path = "/dev/null"},
                               {.path = "/dev/null"}};
    ASSERT_OK(bake_with(esk_bake, lopsided, 1, window, request_of(&(esk_output){.layer = "rough", .path = "a.png"}, 1)),
              error);
    ASSERT_OK(bake_with(esk_bake, lopsided, 1, window, request_of(&(esk_output){.layer = "rough", .path = "a.f32"}, 1)),
              error);
    ASSERT_OK(bake_with(esk_bake, lopsided, 5, window, request_of(many, ESK_COUNT(many))), error);
    assert_files_equal("a.png", "b.png");
    assert_files_equal("a.f32", "b.f32");
}

TEST(files_do_not_depend_on_the_hosts_rounding_mode) {
    bake_function *const bakes[] = {esk_bake, esk_bake_maps};
    for (size_t n = 0; n < ESK_COUNT(bakes); n++) {
        const char *recipe = "9 * perlin(wavelength: 70, octaves: 3)";
        ASSERT_OK(bake_with(bakes[n], recipe, 1, window_of(300, 200), request_of(&(esk_output){.path = "a.png"}, 1)),
                  error);
        fesetround(FE_UPWARD);
        const esk_status status =
            bake_with(bakes[n], recipe, 1, window_of(300, 200), request_of(&(esk_output){.path = "b.png"}, 1));
        const int mode = fegetround();
        fesetround(FE_TONEAREST);
        ASSERT_OK(status, error);
        assert_int_equal(mode, FE_UPWARD);
        assert_files_equal("a.png", "b.png");
    }
}

TEST(a_range_comes_from_the_request_else_the_recipe_else_the_window) {
    const char *recipe = "height_range = [-2, 5]\nheight = x - 3\nother = x - 3";
    esk_bake_request request = request_of(&(esk_output){.layer = "other", .path = "a.png"}, 1);
    ASSERT_OK(bake_with(esk_bake, recipe, 1, window_of(11, 2), request), error);
    assert_int_equal(last_report.range_source, ESK_RANGE_MEASURED);
    assert_true(last_report.range.low == -3 && last_report.range.high == 7 && last_report.clipped == 0);

    bake_png(recipe, window_of(11, 2));
    assert_int_equal(last_report.range_source, ESK_RANGE_RECIPE);
    assert_true(last_report.values.low == -3 && last_report.values.high == 7);
    assert_int_equal(last_report.clipped, 2 * 3); // -3, 6 and 7

    request.has_range = true, request.range = (esk_interval){0, 100};
    ASSERT_OK(bake_with(esk_bake, recipe, 1, window_of(11, 2), request), error);
    assert_int_equal(last_report.range_source, ESK_RANGE_GIVEN);
    assert_int_equal(last_report.clipped, 2 * 3); // -3, -2 and -1
}

TEST(a_flat_layer_still_gets_a_range) {
    bake_png("7", window_of(4, 4));
    assert_true(last_report.range.low == 7 && last_report.range.high == 8);
    bake_png("1e30", window_of(4, 4));
    assert_true(last_report.range.high > last_report.range.low);
}

TEST(samples_that_are_not_finite_are_counted_and_left_out_of_the_range) {
    bake_png("x * 1e38", window_of(10, 3)); // Overflows from x = 4 on.
    assert_int_equal(last_report.not_finite, 6 * 3);
    assert_true(last_report.range.low == 0 && last_report.range.high == (double)(3 * 1e38F));
    assert_int_equal(last_report.clipped, 0);
}

static void assert_bake_refused(esk_grid window, esk_bake_request request, esk_status status, const char *cause) {
    assert_int_equal(bake_with(esk_bake, lopsided, 1, window, request), status);
    assert_contains(error.message, cause);
    assert_folder_holds("");
}

TEST(wrong_requests_are_refused_with_nothing_written) {
    const esk_output good = {.path = "a.png"};
    const esk_output twice[] = {good, {.layer = "rough", .path = "./a.png"}}, unknown[] = {good, {.path = "a.jpg"}};
    const esk_output misspelt[] = {good, {.layer = "ruogh", .path = "b.png"}}, many[ESK_MAX_OUTPUTS + 1] = {good};
    const esk_grid small = window_of(4, 4);
    assert_bake_refused(small, request_of(NULL, 0), ESK_ERROR_ARGUMENT, "no file");
    assert_bake_refused(small, request_of(twice, 2), ESK_ERROR_ARGUMENT, "the same file");
    assert_bake_refused(small, request_of(unknown, 2), ESK_ERROR_ARGUMENT, "the formats are .png, .npy, .f32");
    assert_bake_refused(small, request_of(misspelt, 2), ESK_ERROR_ARGUMENT, "rough");
    assert_bake_refused(small, request_of(many, ESK_COUNT(many)), ESK_ERROR_LIMIT, "limit of 16");
    assert_bake_refused(window_of(0, 4), request_of(&good, 1), ESK_ERROR_ARGUMENT, "at least 1");
    assert_bake_refused(window_of(ESK_MAX_FILE_SIDE + 1, 1), request_of(&good, 1), ESK_ERROR_LIMIT, "a side");
    assert_bake_refused(window_of(262145, 262144), request_of(&good, 1), ESK_ERROR_LIMIT, "in a file");

    esk_grid deep = small, far = small;
    deep.nz = 2, far.j0 = 999999998;
    assert_bake_refused(deep, request_of(&good, 1), ESK_ERROR_ARGUMENT, "a PNG is flat");
    assert_bake_refused(far, request_of(&good, 1), ESK_ERROR_ARGUMENT, "y = 999999998 to 1000000001");
    esk_bake_request ranged = request_of(&good, 1);
    ranged.has_range = true, ranged.range = (esk_interval){0, NAN};
    assert_bake_refused(small, ranged, ESK_ERROR_ARGUMENT, "the range");
}

static void assert_progress_cancels(bake_function *bake, size_t output_count) {
    const esk_output outputs[] = {
        {.layer = "rough", .path = "old.png"}, {.path = "new.png"}, {.path = "/dev/null"}, {.path = "/dev/null"}};
    const esk_bake_request request = request_of(outputs, output_count);
    esk_grid window = window_of(1100, output_count > 2 ? 1000 : 100);
    progress_watch whole = {0};
    window.progress = (esk_progress){watch_progress, &whole};
    ASSERT_OK(bake_with(bake, lopsided, 1, window, request), error);
    assert_true(whole.done == 1 && !whole.has_strayed);

    remove("new.png"), remove("new.png.json"), remove("old.png.json");
    write_file("old.png", "before");
    const int moments[] = {1, whole.calls / 3, whole.calls * 3 / 4, whole.calls};
    for (size_t n = 0; n < ESK_COUNT(moments); n++) {
        progress_watch cancelling = {.cancel_at = moments[n]};
        window.progress.user = &cancelling;
        assert_int_equal(bake_with(bake, lopsided, 1, window, request), ESK_ERROR_CANCELLED);
        assert_int_equal(cancelling.calls, moments[n]);
        assert_file_holds("old.png", "before");
        assert_folder_holds("old.png ");
    }
}

TEST(progress_rises_to_one_and_cancelling_at_any_stage_changes_no_file) {
    assert_progress_cancels(esk_bake, 4);
    assert_progress_cancels(esk_bake_maps, 2);
}

static void assert_request_survives_each_refusal(bake_function *bake, esk_grid window, esk_bake_request request) {
    test_allocator counts = {0};
    const esk_allocator allocator = counting_allocator(&counts);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = &allocator, options.threads = 1;
    write_file("old.png", "before");
    for (long nth = 1;; nth++) {
        counts.refuse = 0;
        esk_world *world = make_world("height = x / 99\nbiome = classify(low: x < 9, else: high)", &options);
        counts.refuse = counts.calls + nth;
        const esk_status status = bake(world, &window, &request, &error);
        esk_world_destroy(world);
        assert_int_equal(counts.bytes_held, 0);
        if (counts.calls < counts.refuse) {
            assert_true(status == ESK_OK && nth > 5);
            return;
        }
        assert_int_equal(status, ESK_ERROR_MEMORY);
        assert_contains(error.message, "out of memory");
        assert_file_holds("old.png", "before");
        assert_folder_holds("old.png ");
    }
}

static void assert_survives_each_refusal(bake_function *bake, const esk_output *outputs, size_t count) {
    assert_request_survives_each_refusal(bake, window_of(131073, 2),
                                         request_of(outputs, count)); // Two pieces of a PNG.
}

TEST(a_bake_that_is_refused_its_nth_allocation_leaks_nothing_and_changes_no_file) {
    assert_survives_each_refusal(
        esk_bake, (esk_output[]){{.path = "old.png"}, {.layer = "biome", .path = "b.png"}, {.path = "c.npy"}}, 3);
}

TEST(a_bake_in_tiles_to_the_other_formats_survives_each_refused_allocation) {
    const esk_output outputs[] = {{.path = "old.png", .encoding = ESK_ENCODING_NORMAL},
                                  {.path = "a.tif"},
                                  {.path = "a.exr"},
                                  {.path = "a.asc"},
                                  {.layer = "biome,height", .path = "a.raw", .encoding = ESK_ENCODING_MASKS}};
    esk_bake_request request = request_of(outputs, ESK_COUNT(outputs));
    request.tiling = (esk_tiling){2, 1, true};
    assert_request_survives_each_refusal(esk_bake, window_of(9, 5), request);
}

TEST(a_tile_map_survives_each_refused_allocation) {
    assert_request_survives_each_refusal(esk_bake, window_of(9, 5), request_of(&(esk_output){.path = "a.tmj"}, 1));
}

TEST(a_bake_for_a_target_survives_each_refused_allocation) {
    esk_bake_request request = request_of(&(esk_output){.path = "new/folder"}, 1);
    request.target = ESK_TARGET_GAZEBO;
    assert_request_survives_each_refusal(esk_bake, window_of(33, 33), request);
}

TEST(a_target_refuses_a_window_that_was_not_planned_for_it) {
    esk_bake_request request = request_of(&(esk_output){.path = "out"}, 1);
    request.target = ESK_TARGET_UNITY;
    assert_bake_refused(window_of(64, 20), request, ESK_ERROR_ARGUMENT, "the next size is 65x65");
    request.target = (esk_target)99;
    assert_bake_refused(window_of(65, 65), request, ESK_ERROR_ARGUMENT, "no target 99");
}

TEST(a_map_that_is_refused_its_nth_allocation_leaks_nothing_and_changes_no_file) {
    assert_survives_each_refusal(esk_bake_maps, &(esk_output){.layer = "biome", .path = "old.png"}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(floats_run_west_to_east_then_north_to_south_then_upward),
        FOLDER_TEST(a_files_bytes_depend_on_neither_threads_nor_the_other_outputs),
        FOLDER_TEST(files_do_not_depend_on_the_hosts_rounding_mode),
        FOLDER_TEST(a_range_comes_from_the_request_else_the_recipe_else_the_window),
        FOLDER_TEST(a_flat_layer_still_gets_a_range),
        FOLDER_TEST(samples_that_are_not_finite_are_counted_and_left_out_of_the_range),
        FOLDER_TEST(wrong_requests_are_refused_with_nothing_written),
        FOLDER_TEST(progress_rises_to_one_and_cancelling_at_any_stage_changes_no_file),
        FOLDER_TEST(a_bake_that_is_refused_its_nth_allocation_leaks_nothing_and_changes_no_file),
        FOLDER_TEST(a_bake_in_tiles_to_the_other_formats_survives_each_refused_allocation),
        FOLDER_TEST(a_tile_map_survives_each_refused_allocation),
        FOLDER_TEST(a_bake_for_a_target_survives_each_refused_allocation),
        FOLDER_TEST(a_target_refuses_a_window_that_was_not_planned_for_it),
        FOLDER_TEST(a_map_that_is_refused_its_nth_allocation_leaks_nothing_and_changes_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
