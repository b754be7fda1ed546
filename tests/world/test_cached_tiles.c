// Which tiles a world makes, keeps and shares.
#include "support/support.h"

static uint64_t tiles_made_for(const esk_world *world, const char *layer) {
    const uint64_t before = esk_world_cache(world).tiles_made;
    (void)sample_at(world, layer, 20, 20, 0);
    return esk_world_cache(world).tiles_made - before;
}

TEST(a_derived_world_makes_only_the_tiles_that_an_edit_touches) {
    esk_world *parent = make_world("shore = 5m\n"
                                   "soft = blur(100m * perlin(wavelength: 70m), 9m)\n"
                                   "inland = distance(soft < shore, 8m, cell: 1m)",
                                   NULL);
    // The distance's tile reaches across the origin, into four of the blur's.
    assert_int_equal(tiles_made_for(parent, "inland"), 1 + 4);
    assert_int_equal(tiles_made_for(parent, "inland"), 0);

    esk_world_options edit = ESK_WORLD_OPTIONS_DEFAULT, reseed = ESK_WORLD_OPTIONS_DEFAULT;
    edit.overrides = &(esk_override){"shore", "6m"};
    edit.override_count = 1;
    reseed.has_seed = true;
    reseed.seed = 99;
    esk_world *edited, *reseeded;
    esk_error error;
    ASSERT_OK(esk_world_derive(parent, NULL, &edit, &edited, &error), error);
    ASSERT_OK(esk_world_derive(parent, NULL, &reseed, &reseeded, &error), error);
    esk_world_destroy(parent);
    assert_int_equal(tiles_made_for(edited, "inland"), 1);
    assert_int_equal(tiles_made_for(reseeded, "inland"), 1 + 4);
    esk_world_destroy(edited), esk_world_destroy(reseeded);
}

TEST(a_tile_made_from_thousands_does_not_hold_them_all) {
    // Each of the outer blur's 91 by 91 samples needs a tile of its own from the inner one: 150 MB in all.
    const esk_world_options options = {.size = sizeof options, .memory_limit = 48 << 20, .cache_limit = 1 << 20};
    esk_world *world = make_world("blur(warp(blur(x, 0.3m, cell: 1m), 999 * x, 999 * y), 3m)", &options);
    assert_near(sample_at(world, "height", 20, 20, 0), 20000, 0.1);
    assert_true(esk_world_cache(world).tiles_made > 4000);
    esk_world_destroy(world);
}

TEST(a_world_is_not_ready_until_its_tiles_are_cached) {
    esk_world *world = make_world("blur(x, 9m)", NULL);
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = grid.j0 = 20;
    grid.cached_only = true;
    float value;
    assert_int_equal(esk_sample_grid(world, "height", &grid, &value, NULL), ESK_ERROR_NOT_READY);
    assert_int_equal(tiles_made_for(world, "height"), 1);
    assert_int_equal(esk_sample_grid(world, "height", &grid, &value, NULL), ESK_OK);
    assert_near(value, 20, 1e-5);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_derived_world_makes_only_the_tiles_that_an_edit_touches),
        cmocka_unit_test(a_tile_made_from_thousands_does_not_hold_them_all),
        cmocka_unit_test(a_world_is_not_ready_until_its_tiles_are_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
