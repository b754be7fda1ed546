// How drawing a labelled map ends when it cannot finish. tests/cli/test_atlas.py judges what is drawn.
#include "formats/files.h"
#include "support/progress.h"

static const char realm[] = "height = 0.1 * x + 300m * perlin(wavelength: 900m)\n"
                            "biome = classify(forest: y > 0, else: grass)\n"
                            "towns = settlement(\"Ash\", at: [1100m, 1200m], rank: hamlet)\n"
                            "water = 0; rivers = line([[500m, 0m, 90m], [600m, 2km, 40m]], width: 9m)\n"
                            "roads = line([[0m, 900m], [3km, 1km]])\n";

static esk_status draw_realm(const esk_allocator *allocator, esk_progress progress, bool is_atlas) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = allocator, options.threads = 1;
    esk_world *world;
    esk_status status = esk_world_create(realm, &options, &world, NULL);
    const esk_grid window = {.size = sizeof window, .nx = 80, .ny = 80, .nz = 1, .step = 30, .progress = progress};
    const esk_output output = {.path = is_atlas ? "a.svg" : "a.png"};
    const esk_bake_request request = {
        .size = sizeof request, .outputs = &output, .output_count = 1, .is_atlas = is_atlas};
    if (status == ESK_OK)
        status = esk_bake_maps(world, &window, &request, NULL);
    esk_world_destroy(world);
    return status;
}

TEST(every_failed_allocation_is_reported_and_leaves_nothing) {
    for (int is_atlas = 0; is_atlas < 2; is_atlas++) {
        esk_status status = ESK_ERROR_MEMORY;
        for (long refuse = 1; status != ESK_OK; refuse++) {
            assert_folder_holds(is_atlas ? "a.png " : "");
            test_allocator counts = {.refuse = refuse};
            const esk_allocator allocator = counting_allocator(&counts);
            status = draw_realm(&allocator, (esk_progress){0}, is_atlas);
            assert_int_equal(status, counts.calls >= refuse ? ESK_ERROR_MEMORY : ESK_OK);
            assert_int_equal(counts.bytes_held, 0);
        }
    }
}

TEST(progress_only_rises_and_can_cancel) {
    for (int is_atlas = 0; is_atlas < 2; is_atlas++)
        assert_int_equal(draw_realm(NULL, (esk_progress){go_on_until, &(double){0.5}}, is_atlas), ESK_ERROR_CANCELLED);
    assert_folder_holds("");
    for (int is_atlas = 0; is_atlas < 2; is_atlas++) {
        progress_watch seen = {0};
        assert_int_equal(draw_realm(NULL, (esk_progress){watch_progress, &seen}, is_atlas), ESK_OK);
        assert_true(seen.done == 1 && !seen.has_strayed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_failed_allocation_is_reported_and_leaves_nothing),
        FOLDER_TEST(progress_only_rises_and_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
