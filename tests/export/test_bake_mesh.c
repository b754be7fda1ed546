// Mesh files when memory runs out or the host cancels. tests/cli/test_meshes.py reads what they hold.
#include "formats/files.h"
#include "support/progress.h"

static const char recipe[] = "height = 9 * perlin(wavelength: 20)\n"
                             "trees = scatter(on: height, spacing: 9m)\n"
                             "roads = line([[0m, 5m, 9m], [20m, 9m, 9m]])\n"
                             "buildings = box([6m, 5m], at: [9m, 9m])\n"
                             "solid = height - z\n"
                             "biome = classify(low: x < 9, else: high)";

static const esk_output sheets[] = {{.path = "old.glb"}, {.path = "a.obj"}, {.path = "a.ply"}, {.path = "a.stl"}};
static const esk_output volumes[] = {{.layer = "solid", .path = "old.glb"}};

/// Says whether it succeeded, and checks that if it did not, it left no trace.
static bool try_to_bake(const esk_world *world, bool is_volume, esk_progress progress, esk_status failure) {
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = window.ny = 12, window.step = 2, window.progress = progress;
    window.k0 = is_volume ? -6 : 0, window.nz = is_volume ? 12 : 1;
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = is_volume ? volumes : sheets, request.output_count = is_volume ? 1 : ESK_COUNT(sheets);
    const esk_status status = esk_bake_meshes(world, &window, &request, NULL);
    if (status == ESK_OK)
        return true;
    assert_int_equal(status, failure);
    assert_file_holds("old.glb", "before");
    assert_folder_holds("old.glb ");
    return false;
}

TEST(a_mesh_that_is_refused_its_nth_allocation_leaks_nothing_and_changes_no_file) {
    test_allocator counts = {0};
    const esk_allocator allocator = counting_allocator(&counts);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = &allocator, options.threads = 1;
    for (int is_volume = 1; is_volume >= 0; is_volume--) {
        write_file("old.glb", "before");
        long nth = 0;
        for (bool is_done = false; !is_done;) {
            counts.refuse = 0;
            esk_world *world = make_world(recipe, &options);
            counts.refuse = counts.calls + ++nth;
            is_done = try_to_bake(world, is_volume, (esk_progress){0}, ESK_ERROR_MEMORY);
            assert_true(is_done == (counts.calls < counts.refuse));
            esk_world_destroy(world);
            assert_int_equal(counts.bytes_held, 0);
        }
        assert_true(nth > 10);
    }
}

TEST(a_mesh_that_is_cancelled_at_its_nth_report_changes_no_file) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1;
    esk_world *world = make_world(recipe, &options);
    for (int is_volume = 1; is_volume >= 0; is_volume--) {
        write_file("old.glb", "before");
        progress_watch host = {.cancel_at = 1};
        while (!try_to_bake(world, is_volume, (esk_progress){watch_progress, &host}, ESK_ERROR_CANCELLED))
            host = (progress_watch){.cancel_at = host.cancel_at + 1};
        assert_true(host.calls > 1 && host.calls < host.cancel_at && host.done == 1 && !host.has_strayed);
    }
    esk_world_destroy(world);
}

static int count_reports(const esk_world *world, size_t budget) {
    progress_watch host = {0};
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = window.ny = 160, window.progress = (esk_progress){watch_progress, &host};
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = &(esk_output){.path = "a.stl"}, request.output_count = 1, request.mesh.max_triangles = budget;
    assert_int_equal(esk_bake_meshes(world, &window, &request, NULL), ESK_OK);
    return host.calls;
}

TEST(the_host_is_asked_while_a_large_budget_is_spent) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1;
    esk_world *world = make_world(recipe, &options);
    assert_true(count_reports(world, 40000) >= count_reports(world, 2) + 4);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_mesh_that_is_refused_its_nth_allocation_leaks_nothing_and_changes_no_file),
        FOLDER_TEST(a_mesh_that_is_cancelled_at_its_nth_report_changes_no_file),
        FOLDER_TEST(the_host_is_asked_while_a_large_budget_is_spent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
