// Simulated erosion: what each method is for, what they all conserve, and that tiles do not show.
#include "support/laws.h"
#include "support/progress.h"

#include "base/maths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 161, NODES = SIDE * SIDE };

/// A rough hill on a plain so wide that nothing reaches the window's edge. It stands on the corner of four tiles.
#define HILL                                                                                                        \
    "extent = 1280m; hill = 130m * smoothstep(0, 0.8, radial(radius: 220m)) * (1 + 0.4 * perlin(wavelength: 150m, " \
    "octaves: 3))\n"

static const char *const calls[] = {"thermal(hill, iterations: 40", "playable(hill, threshold: 50deg, iterations: 10",
                                    "hydraulic(hill, iterations: 48", "droplets(hill, cell: 8m, life: 40"};

static const esk_grid window = {
    .size = sizeof window, .i0 = -80, .j0 = -80, .nx = SIDE, .ny = SIDE, .nz = 1, .step = 8};

static esk_world *erode_hill(const char *call, const char *arguments) {
    char text[600];
    (void)snprintf(text, sizeof text,
                   HILL "land = %s%s); height = land.height; wear = land.wear; sediment = land.sediment\n"
                        "change = height - hill; east_wear = wear * (x > 0); west_wear = wear * (x < 0)",
                   call, arguments);
    return make_world(text, NULL);
}

static double sum_of(const esk_world *world, const char *layer) {
    float *values = sample_grid(world, layer, &window);
    double sum = 0;
    for (int n = 0; n < NODES; n++)
        sum += values[n];
    free(values);
    return sum;
}

static double wear_with(const char *call, const char *arguments) {
    esk_world *world = erode_hill(call, arguments);
    const double wear = sum_of(world, "wear");
    esk_world_destroy(world);
    return wear;
}

TEST(material_is_moved_and_never_made_or_lost) {
    static const char *const settings[] = {"", ", hardness: 0.5 + perlin(90m), vegetation: 0.3 + perlin(70m)"};
    for (size_t n = 0; n < 2 * ESK_COUNT(calls); n++) {
        esk_world *world = erode_hill(calls[n / 2], settings[n % 2]);
        const double wear = sum_of(world, "wear");
        assert_true(wear > 0.005 * sum_of(world, "hill"));
        assert_near(sum_of(world, "change"), 0, 1e-5 * wear);
        assert_near(sum_of(world, "sediment"), wear, 1e-5 * wear);
        esk_world_destroy(world);
    }
}

TEST(hardness_and_vegetation_slow_wear_and_then_stop_it) {
    for (size_t n = 0; n < ESK_COUNT(calls); n++) {
        const double usual = wear_with(calls[n], "");
        const double hard = wear_with(calls[n], ", hardness: 0.8"), green = wear_with(calls[n], ", vegetation: 0.8");
        assert_true(hard > 0 && hard < 0.8 * usual && green > 0 && green < 0.8 * usual);
        assert_true(wear_with(calls[n], ", hardness: 1") == 0 && wear_with(calls[n], ", vegetation: 1") == 0);

        esk_world *world = erode_hill(calls[n], ", hardness: x > 0");
        assert_true(sum_of(world, "west_wear") > 0.3 * usual);
        assert_near(sum_of(world, "east_wear"), 0, 1e-5 * usual);
        esk_world_destroy(world);
    }
}

TEST(water_wears_more_with_more_slope_rain_and_strength) {
    static const char *const gentler[] = {"hydraulic(hill / 4, iterations: 48",
                                          "droplets(hill / 4, cell: 8m, life: 40"};
    for (size_t n = 0; n < 2; n++) {
        const char *call = calls[2 + n];
        const double usual = wear_with(call, "");
        assert_true(wear_with(gentler[n], "") < 0.4 * usual);
        assert_true(wear_with(call, ", rainfall: 2") > 1.2 * usual && wear_with(call, ", strength: 2") > 1.2 * usual);
        assert_true(wear_with(call, ", rainfall: 0") == 0 && wear_with(call, ", strength: 0") == 0);
    }
}

TEST(a_column_falls_into_a_round_cone_at_the_talus_angle) {
    for (int talus = 25; talus <= 45; talus += 20) {
        char text[200];
        (void)snprintf(
            text, sizeof text,
            "column = 60m * (radial(radius: 20m) > 0); height = thermal(column, talus: %d, iterations: 250, cell: 8m)",
            talus);
        esk_world *world = make_world(text, NULL);
        const double gradient = tan(talus * ESK_PI / 180), volume = sum_of(world, "column") * 64;
        const double radius = cbrt(3 * volume / (ESK_PI * gradient));
        for (int bearing = 0; bearing < 360; bearing += 15)
            for (int tenths = 4; tenths <= 12; tenths += 4) {
                const double distance = radius * tenths / 10;
                assert_near(sample_at(world, "height", distance * esk_sin(bearing), distance * esk_cos(bearing), 0),
                            gradient * fmax(radius - distance, 0), 0.04 * gradient * radius);
            }
        for (int x = 0; x < 100; x++)
            assert_true(sample_at(world, "height", x, 3, 0) >= 0);
        float *heights = sample_grid(world, "height", &window);
        for (int n = 0; n < NODES - SIDE; n++)
            assert_true(fmaxf(fabsf(heights[n + 1] - heights[n]), fabsf(heights[n + SIDE] - heights[n])) <
                        8.1 * gradient);
        free(heights);
        esk_world_destroy(world);
    }
}

TEST(slopes_under_the_talus_angle_do_not_move) {
    assert_true(wear_with("thermal(hill, talus: 70deg", "") == 0);
    esk_world *world = erode_hill("thermal(hill, talus: mix(30deg, 80deg, x > 0)", "");
    assert_true(sum_of(world, "west_wear") > 0 && sum_of(world, "east_wear") < 0.1 * sum_of(world, "west_wear"));
    esk_world_destroy(world);
}

TEST(all_the_rain_stays_until_it_evaporates) {
    esk_world *world = make_world(HILL "kept = hydraulic(hill, iterations: 48, evaporation: 0).depth\n"
                                       "left = hydraulic(hill, iterations: 48, evaporation: 0.1).depth",
                                  NULL);
    const double rain = 8.0 / 5000;
    assert_near(sum_of(world, "kept") / NODES, 48 * rain, 1e-4 * 48 * rain);
    assert_near(sum_of(world, "left") / NODES, rain * (1 - pow(0.9, 48)) / 0.1, 1e-2 * rain);
    esk_world_destroy(world);
}

TEST(water_runs_downhill_at_chezys_speed_and_gathers_in_hollows) {
    esk_world *world =
        make_world("land = hydraulic(0.03 * x - 0.04 * y, iterations: 20, evaporation: 0)\n"
                   "east = land.velocity_x; north = land.velocity_y; speed = land.velocity\n"
                   "bowl = hydraulic(-60m * radial(radius: 300m), iterations: 60); wet = bowl.water > bowl",
                   NULL);
    const double speed = 30 * sqrt(20 * 8.0 / 5000 * 0.05);
    assert_near(sample_at(world, "speed", 5, 9, 0), speed, 1e-3);
    assert_near(sample_at(world, "east", 5, 9, 0), -0.6 * speed, 1e-3);
    assert_near(sample_at(world, "north", 5, 9, 0), 0.8 * speed, 1e-3);
    assert_true(sample_at(world, "wet", 0, 0, 0) == 1 && sample_at(world, "wet", 280, 0, 0) == 0);
    esk_world_destroy(world);
}

static void assert_same_samples(const esk_world *world, const char *layer, const char *other) {
    float *values = sample_grid(world, layer, &window), *others = sample_grid(world, other, &window);
    assert_memory_equal(values, others, NODES * sizeof *values);
    free(values);
    free(others);
}

/// Moving the land against the tiles and back must change no bit.
TEST(tiles_do_not_show_in_an_endless_world) {
    static const char *const ops[][2] = {{"thermal(", ", iterations: 13).height"},
                                         {"playable(", ", iterations: 4).height"},
                                         {"hydraulic(", ", iterations: 15).height"},
                                         {"hydraulic(", ", iterations: 7).velocity"}};
    for (size_t n = 0; n < ESK_COUNT(ops); n++) {
        char text[500];
        (void)snprintf(text, sizeof text,
                       "rough = 200m * perlin(wavelength: 256m, octaves: 5); here = %srough%s\n"
                       "there = move(%smove(rough, [800000104m, -88m])%s, [-800000104m, 88m])",
                       ops[n][0], ops[n][1], ops[n][0], ops[n][1]);
        esk_world *world = make_world(text, NULL);
        assert_same_samples(world, "here", "there");
        esk_world_destroy(world);
    }
}

TEST(every_output_has_the_same_bits_everywhere) {
    static const esk_grid grid = {.size = sizeof grid, .i0 = -20, .j0 = -9, .nx = 45, .ny = 20, .nz = 1, .step = 6};
    uint64_t random = 0;
    assert_same_bits(HILL "a = hydraulic(hill, iterations: 12, hardness: perlin(50m), rainfall: 1 + perlin(80m))\n"
                          "b = droplets(a, cell: 16m, life: 20, vegetation: a.depth); c = thermal(b, iterations: 9)\n"
                          "all = a.water + a.velocity + a.sediment + a.wear + b.traffic + c.wear + c.sediment",
                     "all", &grid, &random);
}

TEST(a_coarse_view_shows_the_same_land_from_few_tiles) {
    for (size_t n = 0; n < 3; n++) {
        esk_world *world = erode_hill(calls[n], "");
        esk_grid grid = {.size = sizeof grid, .i0 = -10, .j0 = -10, .nx = 21, .ny = 21, .nz = 1, .step = 32};
        float *fine = sample_grid(world, "height", &grid);
        grid.detail = 32;
        float *coarse = sample_grid(world, "height", &grid);
        for (int k = 0; k < 21 * 21; k++)
            assert_near(coarse[k], fine[k], 25);
        const size_t before = esk_world_cache(world).tiles_made;
        grid.step = grid.detail = 1e6;
        free(sample_grid(world, "height", &grid));
        assert_true(esk_world_cache(world).tiles_made - before <= 4);
        free(fine);
        free(coarse);
        esk_world_destroy(world);
    }
}

TEST(wild_inputs_give_finite_land) {
    static const char *const wild[] = {"thermal(bad, iterations: 9, talus: bad", "playable(bad, iterations: 2",
                                       "hydraulic(bad, iterations: 20, strength: 4, rainfall: bad, evaporation: 1",
                                       "droplets(bad, cell: 16m, life: 9, strength: 4, rainfall: bad"};
    for (size_t n = 0; n < ESK_COUNT(wild); n++) {
        char text[300];
        (void)snprintf(text, sizeof text,
                       "extent = 1280m; bad = 1e30 * perlin(40m) * 1e30 * (y > 0); height = %s, hardness: -bad)",
                       wild[n]);
        esk_world *world = make_world(text, NULL);
        assert_true(fabs(sum_of(world, "height")) < 1e9 * NODES / 4);
        esk_world_destroy(world);
    }
}

TEST(droplets_need_an_extent_and_leave_the_rest_as_drawn) {
    assert_refused("droplets(perlin(90m))", ESK_ERROR_RECIPE, "extent = 8km");
    assert_refused("extent = 9km; height = droplets(x, cell: 1m)", ESK_ERROR_LIMIT, "4096 by 4096");
    assert_refused("extent = 9km; height = droplets(x, density: 90)", ESK_ERROR_LIMIT, "past the limit of 2e+09");
    assert_refused("thermal(z)", ESK_ERROR_RECIPE, "varies with z");
    assert_true(evaluate("extent = 100m; height = droplets(x, cell: 10m)", 50.5, 0) == 50.5);
    assert_true(evaluate("extent = 100m; height = droplets(x, cell: 10m)", 40, 0) < 40);
    assert_true(evaluate("extent = 1m; height = droplets(x, cell: 1km).wear", 0, 0) >= 0);
}

TEST(a_simulation_can_be_cancelled_midway_and_leaves_nothing_half_made) {
    static const char *const texts[] = {"thermal(90m * perlin(99m), iterations: 100)",
                                        "hydraulic(90m * perlin(99m), iterations: 100)",
                                        "extent = 500m; height = droplets(90m * perlin(99m), cell: 8m)"};
    for (size_t n = 0; n < ESK_COUNT(texts); n++) {
        esk_world *world = make_world(texts[n], NULL);
        esk_grid grid = {.size = sizeof grid, .i0 = 2, .j0 = 2, .nx = 1, .ny = 1, .nz = 1, .step = 8};
        // The first request only counts its reports. The last few of them come after the inputs are read.
        int reports_left = INT_MAX;
        grid.progress = (esk_progress){count_down_reports, &reports_left};
        float whole, again;
        assert_int_equal(esk_sample_grid(world, "height", &grid, &whole, NULL), ESK_OK);
        esk_world_destroy(world);

        world = make_world(texts[n], NULL);
        reports_left = INT_MAX - reports_left - 8;
        assert_true(reports_left > 8);
        assert_int_equal(esk_sample_grid(world, "height", &grid, &again, NULL), ESK_ERROR_CANCELLED);
        assert_int_equal(reports_left, 0);
        assert_int_equal(esk_world_cache(world).tiles_made, 0);
        assert_true(sample_at(world, "height", 16, 16, 0) == whole);
        esk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(material_is_moved_and_never_made_or_lost),
        cmocka_unit_test(hardness_and_vegetation_slow_wear_and_then_stop_it),
        cmocka_unit_test(water_wears_more_with_more_slope_rain_and_strength),
        cmocka_unit_test(a_column_falls_into_a_round_cone_at_the_talus_angle),
        cmocka_unit_test(slopes_under_the_talus_angle_do_not_move),
        cmocka_unit_test(all_the_rain_stays_until_it_evaporates),
        cmocka_unit_test(water_runs_downhill_at_chezys_speed_and_gathers_in_hollows),
        cmocka_unit_test(tiles_do_not_show_in_an_endless_world),
        cmocka_unit_test(every_output_has_the_same_bits_everywhere),
        cmocka_unit_test(a_coarse_view_shows_the_same_land_from_few_tiles),
        cmocka_unit_test(a_simulation_can_be_cancelled_midway_and_leaves_nothing_half_made),
        cmocka_unit_test(wild_inputs_give_finite_land),
        cmocka_unit_test(droplets_need_an_extent_and_leave_the_rest_as_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
