// Lattices under the laws: the same bits however they are asked for, at a cost that follows the request.
#include "support/laws.h"

#include <stdlib.h>

static const char filters[] = "height = 300m * perlin(wavelength: 400m, octaves: 3)\n"
                              "soft = blur(height, 12m)\n"
                              "inland = distance(height < -40m, 60m, cell: 5m)\n"
                              "shade = occlusion(height, 30m, cell: 4m)\n"
                              "wet = moisture(height, water: 0.2 * soft, flow: 1e4 * height, reach: 200m, bank: 70m)\n"
                              "nested = blur(distance(shade > 0.3, 50m, cell: 7m), 18m)\n"
                              "bent = warp(soft, height, 0.5 * height)\n"
                              "mirrored = stretch(inland, by: [-0.7, -2])";

static const char *const layers[] = {"soft", "inland", "shade", "wet", "nested", "bent", "mirrored"};

static void compare_chunk_alone(const char *layer, const esk_grid *window) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1;
    esk_world *roomy = make_world(filters, &options);
    options.threads = 3;
    options.cache_limit = 1;
    esk_world *cramped = make_world(filters, &options);
    esk_grid chunk = *window;
    chunk.i0 += 23, chunk.j0 += 31;
    chunk.nx = 100, chunk.ny = 40;
    float *whole = sample_grid(roomy, layer, window), *part = sample_grid(cramped, layer, &chunk);
    bool varies = false;
    for (ptrdiff_t j = 0; j < chunk.ny; j++) {
        assert_memory_equal(&part[j * chunk.nx], &whole[(j + 31) * window->nx + 23], sizeof(float[100]));
        for (int i = 0; i < chunk.nx; i++)
            varies = varies || part[j * chunk.nx + i] != part[0];
    }
    assert_true(varies);
    assert_int_equal(esk_world_cache(cramped).bytes, 0);
    free(whole), free(part);
    esk_world_destroy(roomy), esk_world_destroy(cramped);
}

TEST(a_chunk_alone_with_no_cache_equals_its_part_of_a_window) {
    const esk_grid near = {.size = sizeof near, .i0 = -70, .j0 = -50, .nx = 140, .ny = 90, .nz = 1, .step = 3.3};
    esk_grid far = near;
    far.i0 = 303030000, far.j0 = -303030300;
    for (size_t i = 0; i < ESK_COUNT(layers); i++) {
        compare_chunk_alone(layers[i], &near);
        compare_chunk_alone(layers[i], &far);
    }
}

TEST(grids_and_points_agree_at_any_detail) {
    esk_grid grid = {.size = sizeof grid, .i0 = -20, .j0 = -9, .nx = 41, .ny = 18, .nz = 1, .step = 7.1};
    uint64_t random = 0;
    for (size_t i = 0; i < ESK_COUNT(layers); i++) {
        grid.detail = i % 2 ? 0 : 20;
        assert_same_bits(filters, layers[i], &grid, &random);
    }
    grid.detail = 1e9;
    assert_same_bits(filters, "nested", &grid, &random);
}

TEST(a_wide_view_costs_what_its_samples_do_and_shows_the_same_field) {
    esk_world *world = make_world("wave = sin(x / 100)\nheight = blur(wave, 3m)", NULL);
    const esk_grid grid = {.size = sizeof grid, .nx = 128, .ny = 128, .nz = 1, .step = 256, .detail = 256};
    float *blurred = sample_grid(world, "height", &grid), *wave = sample_grid(world, "wave", &grid);
    for (int n = 0; n < grid.nx * grid.ny; n++)
        assert_near(blurred[n], wave[n], 1e-3);
    assert_int_equal(esk_world_cache(world).tiles_made, 4);
    free(blurred), free(wave);
    esk_world_destroy(world);
}

TEST(points_in_any_order_make_each_tile_once_with_no_cache) {
    enum { COUNT = 600 };
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.cache_limit = 1;
    esk_world *world = make_world("blur(x, 3m)", &options);
    double x[COUNT], y[COUNT] = {0};
    float values[COUNT];
    for (int n = 0; n < COUNT; n++)
        x[n] = (n % 12 - 6) * 256;
    esk_error error;
    const esk_points points = {.size = sizeof points, .count = COUNT, .x = x, .y = y};
    ASSERT_OK(esk_sample_points(world, "height", &points, values, &error), error);
    for (int n = 0; n < COUNT; n++)
        assert_near(values[n], x[n], 1e-3);
    assert_int_equal(esk_world_cache(world).tiles_made, 12);
    esk_world_destroy(world);
}

TEST(positions_warped_far_past_the_world_are_still_sampled) {
    assert_near(evaluate("stretch(stretch(blur(x < 1e30, 0.01m), by: 1e-6), by: 1e-6)", 1e9, -1e9), 1, 0);
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    assert_survives_any_refusal("blur(x, 1m, cell: 1m) + distance(x < 9, 2m, cell: 1m) + occlusion(x, 2m, cell: 1m) +"
                                "moisture(x, reach: 24m)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_alone_with_no_cache_equals_its_part_of_a_window),
        cmocka_unit_test(grids_and_points_agree_at_any_detail),
        cmocka_unit_test(a_wide_view_costs_what_its_samples_do_and_shows_the_same_field),
        cmocka_unit_test(points_in_any_order_make_each_tile_once_with_no_cache),
        cmocka_unit_test(positions_warped_far_past_the_world_are_still_sampled),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
