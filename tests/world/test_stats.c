// Statistics, against closed forms and brute force. tests/cli/check_realism.py holds them to an outside judge.
#include "support/progress.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

#define DEGREES (180 / 3.14159265358979323846)
#define ROUGH "height = 6 + 30 * perlin(wavelength: 40, octaves: 4)"

/// Samples 1 m apart, from the origin to the north-east.
static esk_grid window_of(int nx, int ny) {
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = nx, window.ny = ny;
    return window;
}

static esk_stats measure_in(const char *text, esk_grid window) {
    esk_world *world = make_world(text, NULL);
    esk_stats stats = ESK_STATS_DEFAULT;
    esk_error error;
    ASSERT_OK(esk_measure(world, NULL, &window, &stats, &error), error);
    esk_world_destroy(world);
    return stats;
}

static esk_stats measure(const char *text, int side) {
    return measure_in(text, window_of(side, side));
}

TEST(a_ramp_has_the_figures_of_a_uniform_spread) {
    const esk_stats stats = measure_in("x - 16", window_of(64, 10));
    assert_null(stats.heights.absence);
    assert_true(stats.heights.min == -16 && stats.heights.max == 47 && stats.heights.mean == 15.5);
    assert_near(stats.heights.deviation, sqrt((64 * 64 - 1) / 12.0), 1e-12);
    assert_near(stats.heights.land_pct, 75, 0);
    for (int bin = 0; bin < ESK_HISTOGRAM_BINS; bin++)
        assert_int_equal(stats.heights.histogram[bin], 40);
    assert_near(stats.playability.erosion_score, 0, 1e-12);
}

TEST(a_planes_slope_is_the_arc_tangent_of_its_gradient) {
    static const struct {
        const char *text;
        double gradient;
    } planes[] = {{"(3 * x + 4 * y) / 64", 5 / 64.0}, {"(3 * x + 4 * y) / 4", 1.25}, {"1000 * y", 1000}};
    for (size_t n = 0; n < ESK_COUNT(planes); n++) {
        esk_grid window = window_of(12, 7);
        window.step = 8;
        const esk_slope_stats slopes = measure_in(planes[n].text, window).slopes;
        const double degrees = atan(planes[n].gradient) * DEGREES;
        assert_near(slopes.mean, degrees, 1e-10);
        assert_near(slopes.max, degrees, 1e-10);
        assert_int_equal(slopes.histogram[(int)(degrees / 5)], 10 * 5);
    }
}

TEST(lakes_are_land_and_the_sea_is_not) {
    assert_near(measure("height = x - 10\nwater = select(x < 20, 0, 25)", 40).heights.land_pct, 75, 0);
    assert_near(measure("height = x - 10\nwater = -100 + 0 * x", 40).heights.land_pct, 100, 0);
    assert_near(measure("height = x - 10\nwater = 10", 40).heights.land_pct, 50, 0);
}

TEST(a_pit_is_a_depression_until_a_lake_fills_it) {
#define PIT "height = select(max(abs(x - 20), abs(y - 20)) < 5, 10, 20) + (x == 0)\n"
    assert_near(measure(PIT, 40).realism.depression_pct, 100.0 * 81 / 1600, 1e-12);
    assert_near(measure(PIT "water = 20 + 0 * x", 40).realism.depression_pct, 0, 0);
}

TEST(grid_bias_is_the_cosine_of_four_times_a_planes_direction) {
    assert_near(measure("y", 40).realism.grid_bias_4, 1, 1e-12);
    assert_near(measure("x + y", 40).realism.grid_bias_4, -1, 1e-12);
    assert_near(measure("3 * x + y", 40).realism.grid_bias_4, cos(4 * atan(1 / 3.0)), 1e-12);
}

TEST(parallel_streams_show_the_power_of_their_profile) {
    // Each column is a stream running north, whose area and length are both its distance from the south edge.
    const esk_realism_stats realism = measure("1000 - 20 * pow(y + 0.001, 0.6)", 400).realism;
    assert_near(realism.hack_exponent, 1, 0.02);
    assert_near(realism.concavity, 0.4, 0.02);
    assert_near(realism.depression_pct, 0, 0);
}

TEST(a_sharp_ridge_skews_curvature_down_and_a_sharp_valley_up) {
    const double ridge = measure("100 - abs(x - 32)", 64).realism.curvature_skew;
    assert_true(ridge < -3);
    assert_near(measure("100 + abs(x - 32)", 64).realism.curvature_skew, -ridge, 1e-9);
}

static bool is_all_land(const float *heights, int nx, esk_square square) {
    for (int n = 0; n < square.side * square.side; n++)
        if (heights[(square.j + n / square.side) * nx + square.i + n % square.side] < 0)
            return false;
    return true;
}

TEST(the_square_is_all_land_and_none_is_larger) {
    const esk_grid window = window_of(130, 90);
    const esk_square square = measure_in(ROUGH, window).realism.square;
    esk_world *world = make_world(ROUGH, NULL);
    float *heights = sample_grid(world, "height", &window);
    assert_in_range(square.side, 10, window.ny - 1);
    assert_true(is_all_land(heights, window.nx, square));
    for (int j = 0; j + square.side < window.ny; j++)
        for (int i = 0; i + square.side < window.nx; i++)
            assert_false(is_all_land(heights, window.nx, (esk_square){i, j, square.side + 1}));
    free(heights);
    esk_world_destroy(world);
}

TEST(a_cliff_parts_the_map_for_units_and_buildings) {
    // The two columns at the cliff are steep, a twentieth of the map; 28 columns lie east of them.
    const esk_playability_stats scores = measure("select(x > 10, 50, 5)", 40).playability;
    assert_near(scores.erosion_score, sqrt(19), 1e-9);
    assert_near(scores.unit_score, 0.7, 1e-12);
    assert_near(scores.building_score, 0.7, 1e-12);
    assert_near(scores.game_score, sqrt(19) * 0.49, 1e-9);
}

TEST(buildings_need_nine_gentle_samples_each_way) {
    const esk_playability_stats narrow = measure("max(y - 8, 0) / 4", 40).playability;
    assert_true(narrow.unit_score == 1 && narrow.building_score == 0);
    assert_near(measure("max(y - 9, 0) / 4", 40).playability.building_score, 9 / 40.0, 1e-12);
    assert_near(measure("max(x - 9, 0) / 4", 40).playability.building_score, 9 / 40.0, 1e-12);
    assert_near(measure("x * 0.49", 40).playability.unit_score, 1, 0);
    assert_near(measure("x * 0.51", 40).playability.unit_score, 0, 0);
}

static void assert_no_realism(esk_realism_stats realism, const char *reason) {
    assert_contains(realism.absence, reason);
    assert_true(isnan(realism.depression_pct) && isnan(realism.concavity) && isnan(realism.hack_exponent) &&
                isnan(realism.curvature_skew) && isnan(realism.grid_bias_4));
}

TEST(a_window_without_a_figure_says_why) {
    const esk_stats flat = measure("7", 40), sea = measure("-1 - x", 40), tiny = measure("7", 1);
    assert_no_realism(flat.realism, "flat");
    assert_contains(flat.playability.absence, "flat");
    assert_true(isnan(flat.playability.game_score) && flat.playability.unit_score == 1);
    assert_int_equal(flat.heights.histogram[0], 1600);
    assert_no_realism(sea.realism, "all sea");
    assert_true(sea.heights.land_pct == 0 && sea.slopes.absence && isnan(sea.slopes.mean));
    assert_no_realism(tiny.realism, "under 32");
    assert_true(tiny.heights.mean == 7 && tiny.playability.absence && isnan(tiny.playability.unit_score));

    const esk_realism_stats plane = measure("x / 3 + y / 7", 32).realism;
    assert_contains(plane.absence, "too few channels");
    assert_true(isnan(plane.concavity) && isnan(plane.curvature_skew) && plane.depression_pct == 0);
}

TEST(samples_that_are_not_finite_are_counted_and_left_out) {
#define HUGE_EAST "huge = max(x - 35, 0) * 1e30 * (1e30 + y)\n"
    static const char *const texts[] = {HUGE_EAST "height = x + huge", HUGE_EAST "height = x + (huge - huge)"};
    for (size_t n = 0; n < ESK_COUNT(texts); n++) {
        const esk_stats stats = measure(texts[n], 40);
        assert_int_equal(stats.heights.not_finite, 4 * 40);
        assert_true(stats.heights.max == 35 && stats.heights.land_pct == 100);
        assert_near(stats.slopes.max, 45, 1e-10);
        assert_no_realism(stats.realism, "NaN");
        assert_contains(stats.playability.absence, "NaN");
    }
    const esk_height_stats none = measure("(1e30 + x) * (1e30 + y)", 4).heights;
    assert_true(none.absence && isnan(none.mean) && isnan(none.land_pct));
}

TEST(a_wrong_call_is_refused_with_its_cause) {
    esk_world *world = make_world("height = x\nbiome = classify(low: x < 0, else: high)", NULL);
    esk_stats stats = ESK_STATS_DEFAULT;
    esk_error error;
    esk_grid window = window_of(4098, 4097);
    assert_int_equal(esk_measure(world, NULL, &window, &stats, &error), ESK_ERROR_LIMIT);
    assert_contains(error.message, "4097 by 4097");
    window = window_of(8, 8);
    assert_int_equal(esk_measure(world, "biome", &window, &stats, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "not a field");
    assert_int_equal(esk_measure(NULL, NULL, &window, &stats, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_measure(world, NULL, &window, NULL, NULL), ESK_ERROR_ARGUMENT);
    window.nz = 2;
    assert_int_equal(esk_measure(world, NULL, &window, &stats, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "one slice");
    esk_world_destroy(world);
}

TEST(measuring_can_be_cancelled_early_or_late) {
    esk_world *world = make_world(ROUGH, NULL);
    double limits[] = {0.1, 0.9};
    for (size_t n = 0; n < ESK_COUNT(limits); n++) {
        esk_stats stats = ESK_STATS_DEFAULT;
        esk_grid window = window_of(200, 200);
        window.progress = (esk_progress){go_on_until, &limits[n]};
        assert_int_equal(esk_measure(world, NULL, &window, &stats, NULL), ESK_ERROR_CANCELLED);
    }
    esk_world_destroy(world);
}

TEST(each_refused_allocation_is_an_error_and_leaks_nothing) {
    test_allocator counts = {0};
    esk_world *world = make_counted_world(ROUGH " + 100", &counts);
    const size_t held = counts.bytes_held;
    const esk_grid window = window_of(128, 128);
    esk_stats stats = ESK_STATS_DEFAULT;
    esk_status status = ESK_ERROR_MEMORY;
    long refused = 0;
    while (status == ESK_ERROR_MEMORY) {
        counts.refuse = counts.calls + ++refused;
        status = esk_measure(world, NULL, &window, &stats, NULL);
        assert_int_equal(counts.bytes_held, held);
    }
    assert_int_equal(status, ESK_OK);
    assert_true(refused > 8 && counts.calls < counts.refuse);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_has_the_figures_of_a_uniform_spread),
        cmocka_unit_test(a_planes_slope_is_the_arc_tangent_of_its_gradient),
        cmocka_unit_test(lakes_are_land_and_the_sea_is_not),
        cmocka_unit_test(a_pit_is_a_depression_until_a_lake_fills_it),
        cmocka_unit_test(grid_bias_is_the_cosine_of_four_times_a_planes_direction),
        cmocka_unit_test(parallel_streams_show_the_power_of_their_profile),
        cmocka_unit_test(a_sharp_ridge_skews_curvature_down_and_a_sharp_valley_up),
        cmocka_unit_test(the_square_is_all_land_and_none_is_larger),
        cmocka_unit_test(a_cliff_parts_the_map_for_units_and_buildings),
        cmocka_unit_test(buildings_need_nine_gentle_samples_each_way),
        cmocka_unit_test(a_window_without_a_figure_says_why),
        cmocka_unit_test(samples_that_are_not_finite_are_counted_and_left_out),
        cmocka_unit_test(a_wrong_call_is_refused_with_its_cause),
        cmocka_unit_test(measuring_can_be_cancelled_early_or_late),
        cmocka_unit_test(each_refused_allocation_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
