// Slope, aspect, curvature, blur, distance and occlusion, against closed forms and brute force.
#include "support/support.h"

#include "base/maths.h"

#include <stdio.h>
#include <stdlib.h>

#define RADIANS (ESK_PI / 180)

/// NaN east of x = 0, and 0 elsewhere.
#define HOLE "select(x > 0, (x + 1) * 1e30 * 1e30 - (x + 1) * 1e30 * 1e30, 0)"

TEST(a_plane_has_its_own_slope_and_aspect) {
    uint64_t random = 1;
    for (int n = 0; n < 300; n++) {
        const double slope = random_between(&random, 0.01, 89.9), aspect = random_between(&random, 0.01, 359.99);
        char text[200];
        (void)snprintf(text, sizeof text, "height = %.12f * x + %.12f * y\ns = slope(height)\na = aspect(height)",
                       -tan(slope * RADIANS) * sin(aspect * RADIANS), -tan(slope * RADIANS) * cos(aspect * RADIANS));
        esk_world *world = make_world(text, NULL);
        assert_near(sample_at(world, "s", 1, 2, 0), slope, 3e-5);
        assert_near(sample_at(world, "a", 1, 2, 0), aspect, 1e-4);
        esk_world_destroy(world);
    }
}

TEST(level_ground_and_the_compass_points_are_exact) {
    static const struct {
        const char *text;
        float expected;
    } cases[] = {{"slope(0 * x)", 0},  {"slope(12m)", 0},      {"slope(x)", 45},           {"slope(x) > 35deg", 1},
                 {"aspect(0 * x)", 0}, {"aspect(-y)", 0},      {"aspect(-x)", 90},         {"aspect(y)", 180},
                 {"aspect(x)", 270},   {"aspect(x + y)", 225}, {"curvature(3 * x + y)", 0}};
    for (size_t i = 0; i < ESK_COUNT(cases); i++)
        assert_near(evaluate(cases[i].text, 3, 4), cases[i].expected, 0);
}

TEST(curvature_is_the_negated_laplacian) {
    assert_near(evaluate("curvature(-x * x / 200)", 7, 9), 0.01, 1e-8);
    assert_near(evaluate("curvature(x * x + 2 * y * y, radius: 2m)", 7, 9), -6, 1e-6);
}

TEST(slope_passes_over_waves_that_fit_its_radius) {
    assert_near(evaluate("slope(sin(x * 18), radius: 10m)", 3, 0), 0, 1e-4);
    assert_near(evaluate("slope(sin(x * 18), radius: 5m)", 0, 0), atan(0.2) / RADIANS, 1e-4);
}

typedef double closed_form(double x, double y);

/// The greatest error of `height` over a grid that crosses tiles' edges on both sides of the origin.
static double worst_error(const char *text, double step, closed_form *expected) {
    const esk_grid grid = {.size = sizeof grid, .i0 = -70, .j0 = -60, .nx = 141, .ny = 121, .nz = 1, .step = step};
    esk_world *world = make_world(text, NULL);
    float *values = sample_grid(world, "height", &grid);
    double worst = 0;
    for (int j = 0; j < grid.ny; j++) {
        for (int i = 0; i < grid.nx; i++) {
            const double form = expected((double)(grid.i0 + i) * step, (double)(grid.j0 + j) * step);
            assert_true(isfinite(values[j * grid.nx + i]));
            worst = fmax(worst, fabs(values[j * grid.nx + i] - form));
        }
    }
    free(values);
    esk_world_destroy(world);
    return worst;
}

/// A Gaussian of deviation s scales a wave of k radians a metre by exp(-(k s)^2 / 2).
static double blurred_wave(double x, double y) {
    return sin((2 * x + y) * RADIANS) * exp(-5 * RADIANS * RADIANS * 30 * 30 / 2);
}

TEST(blur_damps_a_wave_as_a_gaussian_does) {
    assert_near(worst_error("blur(sin(2 * x + y), 30m)", 11.3, blurred_wave), 0, 2e-4);
    assert_near(worst_error("blur(sin(2 * x + y), 30m, cell: 2m)", 1.7, blurred_wave), 0, 2e-4);
}

static double one(double x, double y) {
    (void)x, (void)y;
    return 1;
}

TEST(blur_keeps_a_level_field_exactly) {
    assert_near(worst_error("blur(x < 1e6, 30m)", 11.3, one), 0, 0);
    assert_near(evaluate("blur(7, 30m)", 0, 0), 7, 0);
}

TEST(blur_leaves_out_what_is_not_a_number) {
    assert_true(isnan(evaluate(HOLE, 20, 0)));
    assert_near(evaluate("blur(5 + " HOLE ", 30m)", 20, 0), 5, 0);
    assert_near(evaluate("blur(5 + " HOLE ", 30m)", 500, 0), 0, 0);
}

TEST(blur_reads_no_farther_than_it_says) {
    assert_near(evaluate("blur(x > 0, 30m)", -(4 * 30 + 3 * 10), 0), 0, 0);
    assert_true(evaluate("blur(x > 0, 30m)", -100, 0) > 0);
}

static double from_disc(double x, double y) {
    return esk_clamp(hypot(x - 31, y + 17) - 203, 0, 320);
}

static double from_half_plane(double x, double y) {
    return esk_clamp(0.6 * x + 0.8 * y - 13, 0, 320);
}

static double from_wall(double x, double y) {
    (void)y;
    return esk_clamp(x - 3.7, 0, 320);
}

TEST(distance_is_true_to_a_fraction_of_its_cell) {
    const double cell = 10;
    assert_near(worst_error("distance(x < 3.7, 320m)", 7.3, from_wall), 0, cell / 64);
    assert_near(worst_error("distance(radial(203m, at: [31, -17]) > 0, 320m)", 9.7, from_disc), 0, cell / 4);
    assert_near(worst_error("distance(0.6 * x + 0.8 * y < 13, 320m)", 9.7, from_half_plane), 0, cell / 4);
}

TEST(distance_to_a_ragged_coast_matches_brute_force) {
    enum { SIDE = 500 };
    esk_world *world = make_world("sea = perlin(wavelength: 150m, octaves: 2) < -0.3\n"
                                  "height = distance(sea, 64m)",
                                  NULL);
    const esk_grid fine = {.size = sizeof fine, .i0 = -250, .j0 = -250, .nx = SIDE, .ny = SIDE, .nz = 1, .step = 0.5};
    float *sea = sample_grid(world, "sea", &fine);
    uint64_t random = 2;
    int within_reach = 0;
    for (int n = 0; n < 60; n++) {
        const double x = random_between(&random, -60, 60), y = random_between(&random, -60, 60);
        double nearest = 64;
        for (int j = 0; j < SIDE; j++)
            for (int i = 0; i < SIDE; i++)
                if (sea[j * SIDE + i] > 0)
                    nearest = fmin(nearest, hypot((i - 250) * 0.5 - x, (j - 250) * 0.5 - y));
        assert_near(sample_at(world, "height", x, y, 0), nearest, 0.7);
        within_reach += nearest > 0 && nearest < 64;
    }
    assert_true(within_reach > 20);
    free(sea);
    esk_world_destroy(world);
}

TEST(distance_is_zero_inside_and_its_reach_far_away) {
    assert_near(evaluate("distance(x < 0, 333m)", -5, 0), 0, 0);
    assert_near(evaluate("distance(x < 0, 333m)", 340, 0), 333, 0);
    assert_near(evaluate("distance(1, 333m)", 0, 0), 0, 0);
    assert_near(evaluate("distance(0, 333m)", 0, 0), 333, 0);
    assert_near(evaluate("distance(1 + " HOLE ", 333m)", 100, 0), 100, 0.2);
}

/// The uphill half of the horizon of a plane at angle a hides a / 180 of the sky, in degrees.
static double beside_plane(double x, double y) {
    (void)x, (void)y;
    return atan(0.5) / ESK_PI;
}

TEST(occlusion_matches_planes_bowls_and_summits) {
    assert_near(worst_error("occlusion(0.3 * x - 0.4 * y, 100m)", 7.3, beside_plane), 0, 0.002);
    assert_near(evaluate("occlusion(0 * x, 100m)", 3, 4), 0, 0);
    assert_near(evaluate("occlusion(-x * x - y * y, 100m)", 0, 0), 0, 0.15);
    // Level out to 50 m, so that the horizon is the rim at the radius: 100 m out and 50 m up.
    assert_near(evaluate("occlusion(max(sqrt(x * x + y * y) - 50, 0), 100m, cell: 2m)", 0, 0), sin(atan(0.5)), 0.01);
}

TEST(occlusion_sees_nothing_past_its_radius_nor_in_a_hole) {
    assert_near(evaluate("occlusion(1000 * (x > 0), 160m)", -(160 + 5 * 10), 0), 0, 0);
    assert_true(evaluate("occlusion(1000 * (x > 0), 160m)", -120, 0) > 0.1);
    assert_near(evaluate("occlusion(" HOLE ", 160m)", 0, 0), 0, 0);
    assert_near(evaluate("occlusion(abs(x) * 1e30 * 1e30, 160m)", 0, 0), 0.5, 0.5);
}

TEST(absurd_calls_are_refused_with_their_cause) {
    assert_refused("blur(x, 10km, cell: 1m)", ESK_ERROR_LIMIT, "make 'cell' at least 156.25m");
    assert_refused("distance(x, 257m, cell: 1m)", ESK_ERROR_LIMIT, "spans 257 cells, past the limit of 256");
    assert_refused("occlusion(x, 129m, cell: 1m)", ESK_ERROR_LIMIT, "limit of 128");
    assert_refused("blur(x + z, 10m)", ESK_ERROR_RECIPE, "varies with z");
    assert_refused("blur(x, 0m)", ESK_ERROR_RECIPE, "radius");
    assert_refused("slope(x, radius: 3deg)", ESK_ERROR_RECIPE, "a length");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_its_own_slope_and_aspect),
        cmocka_unit_test(level_ground_and_the_compass_points_are_exact),
        cmocka_unit_test(curvature_is_the_negated_laplacian),
        cmocka_unit_test(slope_passes_over_waves_that_fit_its_radius),
        cmocka_unit_test(blur_damps_a_wave_as_a_gaussian_does),
        cmocka_unit_test(blur_keeps_a_level_field_exactly),
        cmocka_unit_test(blur_leaves_out_what_is_not_a_number),
        cmocka_unit_test(blur_reads_no_farther_than_it_says),
        cmocka_unit_test(distance_is_true_to_a_fraction_of_its_cell),
        cmocka_unit_test(distance_to_a_ragged_coast_matches_brute_force),
        cmocka_unit_test(distance_is_zero_inside_and_its_reach_far_away),
        cmocka_unit_test(occlusion_matches_planes_bowls_and_summits),
        cmocka_unit_test(occlusion_sees_nothing_past_its_radius_nor_in_a_hole),
        cmocka_unit_test(absurd_calls_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
