// Noise that repeats in space, and noise that changes and loops in time.
#include "support/forms.h"
#include "support/laws.h"
#include "support/squares.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 64
#define COUNT 4096 ///< SIDE squared.

/// Each takes `period` as its next argument, and is smooth.
static const char *const other_calls[] = {
    "wavelet(9, 2, dims: 1, ",
    "wavelet(9, 2, ",
    "wavelet(19, dims: 3, ",
    "perlin(9, 2, dims: 4, time: 0.4, ",
    "simplex(19, 2, dims: 4, time: 0.4, ",
    "value(9, 3, time: 2.5, ",
    "simplex(19, 3, fractal: hybrid, ",
    "perlin(9, 3, fractal: damped, ",
    "diamond_square(9, 3, ",
    "midpoint_displacement(9, 3, ",
    "craters(7, octaves: 2, density: 0.5, ",
    "hills(15, ",
    "dunes(9, wind: 200deg, ",
    "gullies(9 * perlin(20, period: [40, 48, 56]), 12, 2, ",
};

/// The `index`th recipe that repeats after 40, 48 and 56 m; false past the last.
static bool repeating_recipe(int index, char text[200]) {
    const int others = (int)ESK_COUNT(other_calls);
    named_form named;
    if (index < others)
        (void)snprintf(text, 200, "%speriod: [40, 48, 56])", other_calls[index]);
    else if (noise_form_at(index - others, &named))
        (void)snprintf(text, 200, "%s17, octaves: 2, lacunarity: 1.9, period: [40, 48, 56])%s", named.call,
                       named.output);
    else
        return false;
    return true;
}

static float *window_at(const esk_world *world, double x, double y, double z, double step) {
    const esk_grid grid = {.size = sizeof grid,
                           .nx = SIDE,
                           .ny = SIDE,
                           .nz = 1,
                           .step = step,
                           .x_offset = x,
                           .y_offset = y,
                           .z_offset = z};
    return sample_grid(world, "height", &grid);
}

static double greatest_difference(const float *a, const float *b) {
    double most = 0;
    for (int n = 0; n < COUNT; n++) {
        assert_true(!isnan(a[n] - b[n]));
        most = fmax(most, fabs((double)a[n] - b[n]));
    }
    return most;
}

TEST(every_noise_repeats_to_the_bit_after_its_period_and_not_after_half) {
    static const double shifts[][3] = {{40, 0, 0}, {0, -48, 0}, {0, 0, 56}, {-4e8, 4.8e8, 5.6e8}};
    char text[200];
    for (int index = 0; repeating_recipe(index, text); index++) {
        esk_world *world = make_world(text, NULL);
        float *first = window_at(world, 0, 0, 3, 0.75), *half = window_at(world, 20, 0, 3, 0.75);
        assert_true(greatest_difference(first, half) > 0.05);
        for (size_t s = 0; s < ESK_COUNT(shifts); s++) {
            float *other = window_at(world, shifts[s][0], shifts[s][1], 3 + shifts[s][2], 0.75);
            if (greatest_difference(first, other) != 0)
                fail_msg("%s differs after shift %zu", text, s);
            free(other);
        }
        free(first), free(half);
        esk_world_destroy(world);
    }
}

/// The greatest difference of an order, between samples `step` apart along a line through a whole period.
static double steepest(const esk_world *world, int axis, double step, int order) {
    const size_t count = (size_t)(60 / step);
    double *axes = calloc(3 * count, sizeof *axes), most = 0;
    float *values = calloc(count, sizeof *values);
    for (size_t n = 0; n < 3 * count; n++)
        axes[n] = n / count == (size_t)axis ? step * (double)(n % count) - 30 : 2.7;
    const esk_points points = {
        .size = sizeof points, .count = count, .x = axes, .y = axes + count, .z = axes + 2 * count};
    assert_int_equal(esk_sample_points(world, "height", &points, values, NULL), ESK_OK);
    for (size_t n = 2; n < count; n++)
        most =
            fmax(most, fabs((double)values[n] - values[n - 1] - (order - 1) * ((double)values[n - 1] - values[n - 2])));
    free(axes), free(values);
    return most;
}

TEST(a_tile_has_no_seam_in_value_or_slope) {
    // With a step an eighth as long, a jump stays as it is, a crease falls to an eighth, and a bend to a 64th.
    char text[200];
    for (int index = 0; repeating_recipe(index, text); index++) {
        const bool has_creases = strstr(text, "worley") || strstr(text, "linear") || strstr(text, "dunes") ||
                                 strstr(text, "craters") || strstr(text, "gullies") || strstr(text, "hybrid");
        const int order = has_creases ? 1 : 2;
        esk_world *world = make_world(text, NULL);
        for (int axis = 0; axis < 3 && !strstr(text, ".cell"); axis++) {
            const double coarse = steepest(world, axis, 0.16, order), fine = steepest(world, axis, 0.02, order);
            if (fine > coarse / (has_creases ? 2.5 : 25))
                fail_msg("%s has a seam along axis %d: %g against %g", text, axis, fine, coarse);
        }
        esk_world_destroy(world);
    }
}

TEST(repeating_noise_has_the_same_bits_on_any_path) {
    const esk_grid grid = {
        .size = sizeof grid, .i0 = -40, .j0 = 1000000, .nx = 70, .ny = 19, .nz = 1, .step = 1.3, .z_offset = 28};
    uint64_t random = 0;
    char text[200];
    for (int index = 0; repeating_recipe(index, text); index++)
        assert_same_bits(text, "height", &grid, &random);
    // One cell to a period; and cells too many to count in a word, or in a double.
    assert_same_bits("wavelet(90, dims: 3, period: 7)", "height", &grid, &random);
    assert_same_bits("worley(9, dims: 3, period: 7, metric: manhattan).f2", "height", &grid, &random);
    assert_same_bits("stretch(simplex(0.00001, 3, dims: 3, period: 0.0007), [1, 0.000001])", "height", &grid, &random);
}

TEST(a_period_of_0_leaves_an_axis_alone) {
    esk_world *world = make_world("perlin(8, 3, period: [0, 32])", NULL);
    float *first = window_at(world, 0, 0, 0, 1), *east = window_at(world, 32, 0, 0, 1),
          *north = window_at(world, 0, 32, 0, 1);
    assert_true(greatest_difference(first, north) == 0 && greatest_difference(first, east) > 0.3);
    free(first), free(east), free(north);
    esk_world_destroy(world);
}

static const char *const timed_calls[] = {"perlin(6, 2, dims: 4", "simplex(6, 2, dims: 4", "simplex(6, 2, dims: 3",
                                          "opensimplex(6, 2",     "worley(6, 2",           "wavelet(6, 2"};

static float *frame_of(const char *call, double time, double loop) {
    char text[100];
    (void)snprintf(text, sizeof text, "%s, time: %.17g, loop: %g)", call, time, loop);
    return square_of(text, "height", SIDE, 1, 0);
}

static double change_between(const char *call, double from, double to, double loop) {
    float *before = frame_of(call, from, loop), *after = frame_of(call, to, loop);
    const double change = greatest_difference(before, after);
    free(before), free(after);
    return change;
}

TEST(time_changes_noise_smoothly_and_a_loop_closes_without_a_jump) {
    for (size_t n = 0; n < ESK_COUNT(timed_calls); n++) {
        const char *call = timed_calls[n];
        assert_true(change_between(call, 0.25, 3.25, 3) == 0 && change_between(call, 0.25, -2.75, 3) == 0);
        assert_true(change_between(call, 0.25, 3.25, 0) > 0.3 && change_between(call, 0.25, 1.75, 3) > 0.3);
        for (int frame = 0; frame < 24; frame++)
            assert_true(change_between(call, frame / 8.0 - 0.001, frame / 8.0 + 0.001, 3) < 0.02);
    }
}

TEST(noise_in_4d_varies_with_z_and_keeps_its_range_and_contrast) {
    for (size_t n = 0; n < 2; n++) {
        double least = INFINITY, most = 0;
        for (int frame = 0; frame < 16; frame++) {
            float *values = frame_of(n ? "simplex(0.37, dims: 4" : "perlin(0.37, dims: 4", frame / 15.0, 0);
            const double size = size_of_values(values, COUNT);
            least = fmin(least, size), most = fmax(most, size);
            assert_near(mean_of_values(values, COUNT), 0, 0.02);
            free(values);
        }
        assert_true(least > 0.11 && most < 1.5 * least);
    }
    esk_world *world = make_world("a = perlin(9, dims: 4); b = simplex(9, dims: 4); flat = perlin(9, time: 1)", NULL);
    assert_true(sample_at(world, "a", 1, 2, 3) != sample_at(world, "a", 1, 2, 4));
    assert_true(sample_at(world, "b", 1, 2, 3) != sample_at(world, "b", 1, 2, 4));
    assert_true(sample_at(world, "flat", 1, 2, 3) == sample_at(world, "flat", 1, 2, 4));
    esk_world_destroy(world);
}

TEST(time_leaves_solid_perlin_noise_its_contrast) {
    double sizes[2] = {0, 0};
    for (int n = 0; n < 2 * 16; n++) {
        char text[100];
        (void)snprintf(text, sizeof text, "perlin(0.37, dims: %d, salt: \"%d\")", 3 + n % 2, n);
        float *values = square_of(text, "height", SIDE, 1, 0);
        sizes[n % 2] += size_of_values(values, COUNT);
        free(values);
    }
    assert_near(sizes[1] / sizes[0], 1, 0.1);
}

TEST(the_peak_of_4d_simplex_noise_is_its_worst_case) {
    // Each corner of the skewed simplex has a unit gradient that points at the position.
    const double unskew = (5 - sqrt(5)) / 20;
    double found = 0;
    uint64_t random = 0;
    for (int trial = 0; trial < 50000; trial++) {
        double at[4], sum = 0;
        for (int axis = 0; axis < 4; axis++)
            at[axis] = random_between(&random, 0, axis == 0 ? 1 : at[axis - 1]);
        for (int corner = 0; corner <= 4; corner++) {
            double square = 0;
            for (int axis = 0; axis < 4; axis++)
                square += pow(at[axis] - (axis < corner) - unskew * (at[0] + at[1] + at[2] + at[3] - corner), 2);
            sum += pow(fmax(0.5 - square, 0), 4) * sqrt(square);
        }
        found = fmax(found, sum);
    }
    assert_near(found / esk_noise_peak(&(esk_noise_form){.kind = ESK_NOISE_SIMPLEX, .dims = 4}), 0.995, 0.003);
}

TEST(what_cannot_repeat_or_have_time_is_refused) {
    assert_refused("perlin(1km, 32, period: 4km)", ESK_ERROR_RECIPE, "fewer octaves");
    assert_refused("perlin(1km, period: -1)", ESK_ERROR_RECIPE, "limits");
    assert_refused("perlin(1km, period: 1e-300)", ESK_ERROR_RECIPE, "under the limit");
    assert_refused("craters(1km, period: 2km)", ESK_ERROR_RECIPE, "at least 5 diameters");
    assert_refused("worley(9, dims: 3, time: 1)", ESK_ERROR_RECIPE, "perlin and simplex");
    assert_refused("worley(9, dims: 4)", ESK_ERROR_RECIPE, "limits 1 and 3");
    assert_refused("perlin(9, dims: 1, loop: 1)", ESK_ERROR_RECIPE, "2 or more");
    assert_refused("perlin(9, time: x)", ESK_ERROR_RECIPE, "cannot vary");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_noise_repeats_to_the_bit_after_its_period_and_not_after_half),
        cmocka_unit_test(a_tile_has_no_seam_in_value_or_slope),
        cmocka_unit_test(repeating_noise_has_the_same_bits_on_any_path),
        cmocka_unit_test(a_period_of_0_leaves_an_axis_alone),
        cmocka_unit_test(time_changes_noise_smoothly_and_a_loop_closes_without_a_jump),
        cmocka_unit_test(noise_in_4d_varies_with_z_and_keeps_its_range_and_contrast),
        cmocka_unit_test(time_leaves_solid_perlin_noise_its_contrast),
        cmocka_unit_test(the_peak_of_4d_simplex_noise_is_its_worst_case),
        cmocka_unit_test(what_cannot_repeat_or_have_time_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
