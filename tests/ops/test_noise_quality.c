// What makes noise good, in statistics. Each bound is several standard errors wide, and the seeds are fixed.
#include "support/forms.h"
#include "support/squares.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 256
#define COUNT 65536 ///< SIDE squared.

static float *sample_square(const char *text, uint64_t seed, double x, double y, double step, double detail) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = true, options.seed = seed;
    esk_world *world = make_world(text, &options);
    const esk_grid grid = {.size = sizeof grid,
                           .nx = SIDE,
                           .ny = SIDE,
                           .nz = 1,
                           .step = step,
                           .x_offset = x,
                           .y_offset = y,
                           .detail = detail};
    float *values = sample_grid(world, "height", &grid);
    esk_world_destroy(world);
    return values;
}

/// Of `a` with `b` shifted by some samples, or transposed.
static double correlation(const float *a, const float *b, int shift_i, int shift_j, bool is_transposed) {
    const double mean_a = mean_of_values(a, COUNT), mean_b = mean_of_values(b, COUNT);
    double both = 0, only_a = 0, only_b = 0;
    for (int n = 0; n < COUNT; n++) {
        const int i = (n % SIDE + shift_i + SIDE) % SIDE, j = (n / SIDE + shift_j + SIDE) % SIDE;
        const double u = a[n] - mean_a, v = b[is_transposed ? i * SIDE + j : j * SIDE + i] - mean_b;
        both += u * v, only_a += u * u, only_b += v * v;
    }
    return both / sqrt(only_a * only_b);
}

/// A form's values at random points, each in a cell of its own.
static void sample_scattered(const named_form *named, const char *more_arguments, float *values) {
    static double axes[3][COUNT];
    uint64_t random = 0;
    for (int n = 0; n < 3 * COUNT; n++)
        axes[n % 3][n / 3] = random_between(&random, -1e5, 1e5);
    char text[200];
    (void)snprintf(text, sizeof text, "%s1%s)%s", named->call, more_arguments, named->output);
    esk_world *world = make_world(text, NULL);
    const esk_points points = {.size = sizeof points, .count = COUNT, .x = axes[0], .y = axes[1], .z = axes[2]};
    assert_int_equal(esk_sample_points(world, "height", &points, values, NULL), ESK_OK);
    esk_world_destroy(world);
}

static esk_interval range_of(const float *values) {
    esk_interval range = {values[0], values[0]};
    for (int n = 0; n < COUNT; n++) {
        assert_true(!isnan(values[n]));
        range = (esk_interval){fmin(range.low, values[n]), fmax(range.high, values[n])};
    }
    return range;
}

TEST(one_octave_uses_most_of_its_range_and_smooth_noise_has_zero_mean) {
    static float values[COUNT];
    named_form named;
    for (int i = 0; noise_form_at(i, &named); i++) {
        sample_scattered(&named, "", values);
        const esk_interval range = range_of(values);
        if (range.low < -1 || range.high > 1 || range.high - range.low < 1.0)
            fail_msg("%s spans %g..%g", named.name, range.low, range.high);
        if (named.form.kind != ESK_NOISE_WORLEY || named.form.output == ESK_WORLEY_CELL)
            assert_near(mean_of_values(values, COUNT), 0, 0.008);
    }
}

TEST(fractals_stay_within_range_at_their_extremes) {
    static const char *const settings[] = {", octaves: 32, fractal: ridged, lacunarity: 1.01, persistence: 0.01",
                                           ", octaves: 4, fractal: billow, persistence: 4",
                                           ", octaves: 3, fractal: ridged, persistence: x / 9km"};
    static float values[COUNT];
    named_form named;
    for (int i = 0; noise_form_at(i, &named); i += 3) {
        sample_scattered(&named, settings[i / 3 % 3], values);
        const esk_interval range = range_of(values);
        assert_true(range.low > -1 && range.high < 1);
    }
}

static const char *const plain_noises[] = {"value(1)",           "perlin(1)",          "simplex(1)",
                                           "opensimplex(1)",     "worley(1)",          "value(1, dims: 3)",
                                           "perlin(1, dims: 3)", "simplex(1, dims: 3)"};

/// Samples this far apart share no lattice point, so a correlation's standard error is 1 / SIDE.
#define APART 4.0
#define UNRELATED (4.5 / SIDE)

TEST(neighbouring_seeds_give_unrelated_worlds) {
    static const uint64_t others[] = {1, 2, 1ULL << 32, 1ULL << 63};
    for (size_t n = 0; n < ESK_COUNT(plain_noises); n++) {
        float *first = sample_square(plain_noises[n], 0, 0, 0, APART, 0);
        for (size_t s = 0; s < ESK_COUNT(others); s++) {
            float *other = sample_square(plain_noises[n], others[s], 0, 0, APART, 0);
            assert_near(correlation(first, other, 0, 0, false), 0, UNRELATED);
            assert_near(correlation(first, other, 1, 0, false), 0, UNRELATED);
            free(other);
        }
        free(first);
    }
}

TEST(noise_does_not_repeat_or_mirror) {
    for (size_t n = 0; n < ESK_COUNT(plain_noises); n++) {
        float *values = sample_square(plain_noises[n], 0, 0, 0, APART, 0);
        for (int shift = 1; shift < SIDE; shift += 1 + shift / 8) {
            assert_near(correlation(values, values, shift, 0, false), 0, UNRELATED);
            assert_near(correlation(values, values, 0, shift, false), 0, UNRELATED);
            assert_near(correlation(values, values, shift, n % 2 ? shift : -shift, false), 0, UNRELATED);
        }
        assert_near(correlation(values, values, 0, 0, true), 0, 1.5 * UNRELATED);
        free(values);
    }
}

TEST(no_row_of_gradient_noise_echoes_another) {
    // Were any sign drawn from a word's low half, about 16 of these pairs of rows would agree in it all along.
    enum { ROWS = 512, LENGTH = 2048 };
    esk_world *world = make_world("perlin(1)", NULL);
    float *rows = sample_grid(world, "height",
                              &(esk_grid){.size = sizeof(esk_grid), .nx = LENGTH, .ny = ROWS, .nz = 1, .step = 2});
    for (const float *a = rows; a < rows + (ptrdiff_t)ROWS * LENGTH; a += LENGTH) {
        for (const float *b = rows; b < a; b += LENGTH) {
            float both = 0, own = 0;
            for (int i = 0; i < LENGTH; i += 2)
                both += a[i] * b[i], own += a[i] * a[i];
            assert_true(fabsf(both) < 0.18f * own);
        }
    }
    free(rows);
    esk_world_destroy(world);
}

TEST(noise_does_not_repeat_after_any_power_of_two_cells) {
    float *near = sample_square("value(1 / 1024)", 0, 0, 0, APART / 1024, 0);
    for (int bits = 10; bits <= 39; bits++) {
        const double far = ldexp(1, bits - 10);
        float *values = sample_square("value(1 / 1024)", 0, bits % 2 ? far : 0, bits % 2 ? 0 : far, APART / 1024, 0);
        assert_near(correlation(near, values, 0, 0, false), 0, UNRELATED);
        free(values);
    }
    free(near);
}

TEST(lattice_words_have_no_pattern_in_squares_or_cubes) {
    // Products of hashes could tie together the corners of a square, which pairs of points would not show.
    esk_world *world = make_world("value(1, dims: 3, interpolation: linear) > 0", NULL);
    enum { EDGE = 64, STEP = 2 };
    const esk_grid grid = {.size = sizeof grid, .nx = EDGE, .ny = EDGE, .nz = EDGE, .step = STEP};
    float *signs = sample_grid(world, "height", &grid);
    int patterns[256] = {0};
    for (int n = 0; n < EDGE * EDGE * EDGE / 8; n++) {
        const int corner =
            2 * (n % (EDGE / 2) + n / (EDGE / 2) % (EDGE / 2) * EDGE + n / (EDGE * EDGE / 4) * EDGE * EDGE);
        int pattern = 0;
        for (int k = 0; k < 8; k++)
            pattern |= (int)signs[corner + (k & 1) + (k >> 1 & 1) * EDGE + (k >> 2) * EDGE * EDGE] << k;
        patterns[pattern]++;
    }
    double chi_square = 0;
    for (int p = 0; p < 256; p++)
        chi_square += pow(patterns[p] - 128, 2) / 128;
    assert_near(chi_square, 255, 4 * sqrt(2 * 255));
    free(signs);
    esk_world_destroy(world);
}

/// The largest of the second, fourth and sixth harmonics of the directions of slopes: 0 when none is favoured.
static double direction_bias(const char *text) {
    double sums[3][2] = {{0}}, total = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        float *v = sample_square(text, seed, 0, 0, 1, 0);
        for (int n = SIDE; n < COUNT - SIDE; n++) {
            if (n % SIDE == 0 || n % SIDE == SIDE - 1)
                continue;
            const double angle = atan2((double)v[n + SIDE] - v[n - SIDE], (double)v[n + 1] - v[n - 1]);
            for (int h = 0; h < 3; h++)
                sums[h][0] += cos(2 * (h + 1) * angle), sums[h][1] += sin(2 * (h + 1) * angle);
            total++;
        }
        free(v);
    }
    return fmax(fmax(hypot(sums[0][0], sums[0][1]), hypot(sums[1][0], sums[1][1])), hypot(sums[2][0], sums[2][1])) /
           total;
}

TEST(slopes_favour_no_direction_at_one_octave_or_many) {
    static const char *const single[] = {
        "value(8)",          "perlin(16)",          "simplex(16)",          "opensimplex(16)",         "worley(16)",
        "value(8, dims: 3)", "perlin(16, dims: 3)", "simplex(16, dims: 3)", "opensimplex(16, dims: 3)"};
    static const char *const many[] = {"value(64, 4)", "perlin(128, 4)", "simplex(128, 4)", "opensimplex(128, 4)",
                                       "worley(128, 4)"};
    for (size_t n = 0; n < ESK_COUNT(single); n++)
        assert_near(direction_bias(single[n]), 0, 0.075);
    for (size_t n = 0; n < ESK_COUNT(many); n++)
        assert_near(direction_bias(many[n]), 0, 0.03);
    assert_true(direction_bias("value(16, interpolation: quintic)") > 0.1); // The measure does see a grid.
}

TEST(detail_drops_fine_octaves_without_rescaling_the_rest) {
    // Amplitudes are 4/7, 2/7 and 1/7 of three octaves, and 2/3 and 1/3 of two.
    float *coarse = sample_square("perlin(64, 3)", 0, 0, 0, 3, 17),
          *two = sample_square("perlin(64, 2)", 0, 0, 0, 3, 0);
    float *stretched = sample_square("stretch(perlin(64, 3), 4)", 0, 0, 0, 12, 68);
    float *kept = sample_square("perlin(64, 3)", 0, 0, 0, 3, 16), *all = sample_square("perlin(64, 3)", 0, 0, 0, 3, 0);
    for (int n = 0; n < COUNT; n++)
        assert_near(coarse[n], two[n] * 6.0 / 7, 1e-6);
    assert_memory_equal(coarse, stretched, COUNT * sizeof *coarse);
    assert_memory_equal(kept, all, COUNT * sizeof *kept);
    free(coarse), free(two), free(stretched), free(kept), free(all);
}

TEST(a_coarse_view_lies_at_the_same_height_as_a_fine_one) {
    static const char *const noises[] = {"perlin(8, 5, fractal: ridged)", "simplex(8, 5, fractal: billow)",
                                         "worley(8, 5).edge"};
    for (size_t n = 0; n < ESK_COUNT(noises); n++) {
        float *fine = sample_square(noises[n], 0, 0, 0, 3.7, 0), *coarse = sample_square(noises[n], 0, 0, 0, 3.7, 5);
        assert_near(mean_of_values(coarse, COUNT), mean_of_values(fine, COUNT), 0.01);
        assert_true(correlation(fine, coarse, 0, 0, false) > 0.8);
        free(fine), free(coarse);
    }
}

TEST(ridged_and_billow_fold_each_octave_and_persistence_may_be_a_field) {
    esk_world *world =
        make_world("plain = perlin(9, salt: \"a\"); ridged = perlin(9, fractal: ridged, salt: \"a\")\n"
                   "billow = perlin(9, fractal: billow, salt: \"a\")\n"
                   "fixed = worley(9, 4, 3, 0.75, salt: \"a\"); varied = worley(9, 4, 3, z, salt: \"a\")",
                   NULL);
    for (int x = 0; x < 100; x++) {
        const double size = fabsf(sample_at(world, "plain", x, 3, 0));
        assert_near(sample_at(world, "ridged", x, 3, 0), 1 - 2 * size, 1e-4);
        assert_near(sample_at(world, "billow", x, 3, 0), 2 * size - 1, 1e-4);
        assert_near(sample_at(world, "varied.f2", x, 3, 0.75), sample_at(world, "fixed.f2", x, 3, 0), 1e-6);
    }
    esk_world_destroy(world);
}

TEST(noise_keeps_its_detail_a_billion_metres_out) {
    float *values = sample_square("perlin(1)", 0, 1e9 - 1, -1e9, 0.001, 0);
    for (int n = 2; n < SIDE; n++)
        assert_near(values[n] - 2 * values[n - 1] + values[n - 2], 0, 3e-5); // Smooth, with no steps.
    assert_true(values[0] != values[1] && values[1] != values[2] && values[0] != values[SIDE]);
    free(values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_octave_uses_most_of_its_range_and_smooth_noise_has_zero_mean),
        cmocka_unit_test(fractals_stay_within_range_at_their_extremes),
        cmocka_unit_test(neighbouring_seeds_give_unrelated_worlds),
        cmocka_unit_test(noise_does_not_repeat_or_mirror),
        cmocka_unit_test(no_row_of_gradient_noise_echoes_another),
        cmocka_unit_test(noise_does_not_repeat_after_any_power_of_two_cells),
        cmocka_unit_test(lattice_words_have_no_pattern_in_squares_or_cubes),
        cmocka_unit_test(slopes_favour_no_direction_at_one_octave_or_many),
        cmocka_unit_test(detail_drops_fine_octaves_without_rescaling_the_rest),
        cmocka_unit_test(a_coarse_view_lies_at_the_same_height_as_a_fine_one),
        cmocka_unit_test(ridged_and_billow_fold_each_octave_and_persistence_may_be_a_field),
        cmocka_unit_test(noise_keeps_its_detail_a_billion_metres_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
