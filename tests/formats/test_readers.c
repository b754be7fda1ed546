// What every reader must survive: a file cut at any byte, memory refused at any allocation, and a file that changes.
#include "formats/files.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static esk_error error;

static const char *const paths[] = {"a.png", "a.tif", "a.exr", "a.npy", "a.r16", "a.f32", "a.asc", "a.geojson"};
static const esk_grid window = {.size = sizeof window, .i0 = -4, .j0 = -2, .nx = 9, .ny = 5, .nz = 1, .step = 10};

static bool holds_shapes(const char *path) {
    return strstr(path, "geojson") != NULL;
}

static void export_file(const char *path) {
    esk_world *world = make_world("height = x + y * y; posts = scatter(on: height, spacing: 20m)", NULL);
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = &(esk_output){.layer = holds_shapes(path) ? "posts" : "height", .path = path};
    request.output_count = 1;
    ASSERT_OK(esk_bake(world, &window, &request, &error), error);
    esk_world_destroy(world);
}

static esk_status import_file(const char *path, const esk_allocator *allocator) {
    char recipe[80];
    (void)snprintf(recipe, sizeof recipe,
                   holds_shapes(path) ? "height = 1; a = shapes('%s')" : "heightmap('%s', steps: smooth)", path);
    const esk_world_options options = {
        .size = sizeof options, .loader = esk_file_loader(), .threads = 1, .allocator = allocator};
    esk_world *world;
    float values[9 * 5];
    esk_status status = esk_world_create(recipe, &options, &world, &error);
    if (status == ESK_OK)
        status = esk_sample_grid(world, "height", &window, values, &error);
    esk_world_destroy(world);
    return status;
}

/// Text may lose the end of its last line, and in an .asc with it some digits, which nothing can show.
static size_t bytes_needed(const char *path) {
    size_t size;
    char *bytes = read_file(path, &size);
    if (strstr(path, "asc"))
        size = (size_t)(strrchr(bytes, ' ') - bytes) + 2;
    else if (strstr(path, "json"))
        size = (size_t)(strrchr(bytes, '}') - bytes) + 1;
    free(bytes);
    return size;
}

static void assert_every_cut_is_refused(const char *cut, const char *path) {
    for (size_t size = bytes_needed(cut); size-- > 0;) {
        assert_int_equal(truncate(cut, (off_t)size), 0);
        if (import_file(path, NULL) != ESK_ERROR_READ)
            fail_msg("%s was not refused with %zu bytes", cut, size);
        assert_contains(error.message, cut);
    }
}

TEST(a_file_cut_at_any_byte_is_refused) {
    for (size_t n = 0; n < ESK_COUNT(paths); n++) {
        export_file(paths[n]);
        ASSERT_OK(import_file(paths[n], NULL), error);
        assert_every_cut_is_refused(paths[n], paths[n]);
    }
    export_file("a.r16");
    assert_every_cut_is_refused("a.r16.json", "a.r16");
}

TEST(failing_any_allocation_is_an_error_and_leaks_nothing) {
    for (size_t n = 0; n < ESK_COUNT(paths); n++) {
        export_file(paths[n]);
        esk_status status = ESK_ERROR_MEMORY;
        for (long refused = 1; status != ESK_OK; refused++) {
            test_allocator counts = {.refuse = refused};
            const esk_allocator allocator = counting_allocator(&counts);
            status = import_file(paths[n], &allocator);
            assert_int_equal(counts.bytes_held, 0);
            assert_int_equal(status, counts.calls < refused ? ESK_OK : ESK_ERROR_MEMORY);
        }
    }
}

static long json_calls_left;

static void *allocate_for_json(size_t size) {
    if (--json_calls_left != 0)
        return malloc(size);
    errno = ENOMEM;
    return NULL;
}

static esk_status fingerprint_file(const char *path, char fingerprint[64]) {
    char recipe[80];
    (void)snprintf(recipe, sizeof recipe, "a = %s('%s')", holds_shapes(path) ? "shapes" : "heightmap", path);
    esk_world *world;
    const esk_world_options options = {.size = sizeof options, .loader = esk_file_loader()};
    const esk_status status = esk_world_create(recipe, &options, &world, &error);
    (void)snprintf(fingerprint, 64, "%s", world ? esk_world_describe(world)->fingerprint : "");
    esk_world_destroy(world);
    return status;
}

TEST(json_without_memory_is_an_error_and_never_another_world) {
    static const char *const with_json[] = {"a.tif", "a.r16", "a.geojson"};
    write_file("a.geojson", "{\"features\": [{\"geometry\": {\"type\": \"Point\", \"coordinates\": [500, 2]}}]}");
    export_file("a.tif"), export_file("a.r16");
    json_set_alloc_funcs(allocate_for_json, free);
    for (size_t n = 0; n < ESK_COUNT(with_json); n++) {
        char whole[64], found[64];
        json_calls_left = 0;
        ASSERT_OK(fingerprint_file(with_json[n], whole), error);
        const long calls = -json_calls_left;
        assert_true(calls > 0);
        for (long refused = 1; refused <= calls; refused++) {
            json_calls_left = refused;
            if (fingerprint_file(with_json[n], found) != ESK_ERROR_MEMORY && strcmp(found, whole) != 0)
                fail_msg("allocation %ld for %s gave '%s': %s", refused, with_json[n], found, error.message);
        }
    }
    json_set_alloc_funcs(malloc, free);
}

TEST(a_file_that_changes_under_a_world_is_an_error_and_never_other_land) {
    export_file("a.npy");
    esk_world *world;
    ASSERT_OK(esk_world_open("a.npy", NULL, &world, &error), error);
    write_file("a.npy", "something else");
    float values[9 * 5];
    assert_int_equal(esk_sample_grid(world, "height", &window, values, &error), ESK_ERROR_READ);
    assert_contains(error.message, "it has changed since it was opened");
    esk_world_destroy(world);
}

TEST(a_derived_world_keeps_its_parents_files_open) {
    export_file("a.tif");
    esk_world *parent, *child;
    ASSERT_OK(esk_world_open("a.tif", NULL, &parent, &error), error);
    assert_int_equal(remove("a.tif"), 0);
    ASSERT_OK(esk_world_derive(parent, NULL, NULL, &child, &error), error);
    esk_world_destroy(parent);
    assert_near(sample_at(child, "height", 30, -20, 0), 430, 0);
    esk_world_destroy(child);
}

TEST(a_raster_far_larger_than_the_memory_limit_is_read_in_parts) {
    write_file("wide.f32", "");
    assert_int_equal(truncate("wide.f32", 2048L * 2048 * 4), 0);
    const esk_world_options options = {.size = sizeof options, .threads = 2, .memory_limit = 6 << 20};
    esk_world *world;
    ASSERT_OK(esk_world_open("wide.f32", &options, &world, &error), error);
    const esk_grid whole = {.size = sizeof whole, .i0 = -16, .j0 = -16, .nx = 32, .ny = 32, .nz = 1, .step = 64};
    float values[32 * 32];
    ASSERT_OK(esk_sample_grid(world, "height", &whole, values, &error), error);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_file_cut_at_any_byte_is_refused),
        FOLDER_TEST(failing_any_allocation_is_an_error_and_leaks_nothing),
        FOLDER_TEST(json_without_memory_is_an_error_and_never_another_world),
        FOLDER_TEST(a_file_that_changes_under_a_world_is_an_error_and_never_other_land),
        FOLDER_TEST(a_derived_world_keeps_its_parents_files_open),
        FOLDER_TEST(a_raster_far_larger_than_the_memory_limit_is_read_in_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
