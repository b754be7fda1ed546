// The point ops against closed forms and the C library, both as fields and folded.
#include "support/support.h"

#include <math.h>
#include <stdio.h>

#define DEGREE (3.14159265358979323846 / 180)

/// Checks an expression in a, b and c, with those as fields and as constants.
static void check_both_ways(const char *expression, double a, double b, double c, double expected, double tolerance) {
    char text[400];
    (void)snprintf(text, sizeof text, "height = %s; a = x; b = y; c = z", expression);
    esk_world *world = make_world(text, NULL);
    const float as_field = sample_at(world, "height", a, b, c);
    esk_world_destroy(world);
    (void)snprintf(text, sizeof text, "height = %s; a = %.17g; b = %.17g; c = %.17g", expression, a, b, c);
    const float folded = evaluate(text, 0, 0);
    if (!(fabs(as_field - expected) <= tolerance && fabs(folded - expected) <= tolerance))
        fail_msg("%s gives %.9g as a field and %.9g folded, not %.9g", text, as_field, folded, expected);
}

static double smoothstep(double t) {
    return t <= 0 ? 0 : t >= 1 ? 1 : 3 * t * t - 2 * t * t * t;
}

TEST(each_formula_is_its_closed_form) {
    uint64_t random = 0;
    for (int trial = 0; trial < 200; trial++) {
        const double a = (float)random_between(&random, -4, 4), b = (float)random_between(&random, -4, 4),
                     c = (float)random_between(&random, -4, 4);
        const struct {
            const char *expression;
            double expected;
        } cases[] = {
            {"a + b * c - -a", a + b * c + a},
            {"a - b - c", a - b - c},
            {"a / b / 4", a / b / 4},
            {"(a < b) + 2 * (a <= c) + 4 * (a > b) + 8 * (b >= c)",
             (a < b) + 2 * (a <= c) + 4 * (a > b) + 8 * (b >= c)},
            {"(a == a) + 2 * (a == b) + 4 * (a != b) + 8 * (a <= a) + 16 * (a > a)", 13},
            {"abs(a) + floor(b)", fabs(a) + floor(b)},
            {"min(a, b, c) + 8 * max(a, b, c)", fmin(fmin(a, b), c) + 8 * fmax(fmax(a, b), c)},
            {"clamp(a, -1, abs(b))", fmin(fmax(a, -1), fabs(b))},
            {"mix(a, b, c)", a * (1 - c) + b * c},
            {"select(a, b, c)", a > 0 ? b : c},
            {"sqrt(abs(a))", sqrt(fabs(a))},
            {"pow(a, 2) + pow(b, 3) + pow(c / 4, 4) + pow(abs(a), 0.5)",
             a * a + b * b * b + pow(c / 4, 4) + sqrt(fabs(a))},
            {"pow(a, floor(b))", pow(a, floor(b))},
            {"smoothstep(a, b, c)", smoothstep((c - a) / (b - a))},
            {"remap(a, 5, 9, b, c)", b + (a - 5) / 4 * (c - b)},
            {"terrace(a, 0.5, 0.25)", 0.5 * (floor(2 * a) + smoothstep((2 * a - floor(2 * a) - 0.75) * 4))},
            {"terrace(a, 2, riser: 0)", 2 * floor(a / 2)},
        };
        for (size_t i = 0; i < ESK_COUNT(cases); i++)
            check_both_ways(cases[i].expression, a, b, c, cases[i].expected, 1e-5 + 1e-6 * fabs(cases[i].expected));
    }
}

TEST(sines_and_powers_are_good_to_a_floats_last_bits) {
    uint64_t random = 0;
    for (int trial = 0; trial < 2000; trial++) {
        const double angle = (float)(random_between(&random, -360, 360) * (trial % 2 ? 1 : 1e5));
        check_both_ways("sin(a)", angle, 0, 0, sin(fmod(angle, 360) * DEGREE), 1.5e-7);
        check_both_ways("cos(a)", angle, 0, 0, cos(fmod(angle, 360) * DEGREE), 1.5e-7);
        const double base = (float)exp2(random_between(&random, -20, 20)),
                     exponent = (float)random_between(&random, -5, 5);
        check_both_ways("pow(a, b)", base, exponent, 0, pow(base, exponent), 7e-8 * pow(base, exponent));
    }
}

TEST(edge_cases_have_defined_results) {
    check_both_ways("a / b", 3, 0, 0, 0, 0);
    check_both_ways("a / b", 0, 0, 0, 0, 0);
    check_both_ways("sqrt(a)", -4, 0, 0, 0, 0);
    check_both_ways("pow(a, b)", -8, 1.5, 0, 0, 0);
    check_both_ways("pow(a, b)", 0, -1, 0, 0, 0);
    check_both_ways("pow(a, b)", 0, 0, 0, 1, 0);
    check_both_ways("pow(a, b)", 3, 2, 0, 9, 0);
    check_both_ways("pow(a, b)", 0x1p-140, 0.25, 0, 0x1p-35, 0);
    check_both_ways("pow(a, b)", 10, -1e9, 0, 0, 0);
    check_both_ways("smoothstep(a, a, b) + 2 * smoothstep(a, a, c)", 1, 1, 0.5, 1, 0);
    check_both_ways("remap(a, b, b, 7, 9)", 1, 2, 0, 7, 0);
    check_both_ways("terrace(a, b)", 1.25, 0, 0, 1.25, 0);
    check_both_ways("mix(a, b, c)", 1e8, 0.125, 1, 0.125, 0);
    check_both_ways("sin(a) + cos(b) + cos(a) + sin(b)", 90, 180, 0, 0, 0);
    check_both_ways("floor(a)", -1e9, 0, 0, -1e9, 0);
}

TEST(constants_fold_in_doubles_with_their_units) {
    assert_true(evaluate("(1e9 + 0.25) - 1e9", 0, 0) == 0.25f);
    assert_true(evaluate("1km + 50cm + 10% * 30m + true", 0, 0) == 1004.5f);
    assert_true(evaluate("perlin(frequency: 1 / 2km)", 30, 40) == evaluate("perlin(sqrt(4km * 1km))", 30, 40));
}

TEST(a_curve_meets_its_points_and_never_overshoots) {
    static const char smooth[] = "curve(a, [[-1, 5], [0, 0], [0.125, 10], [2, 10], [3, 30], [4, 31]])";
    static const double points[][2] = {{-9, 5}, {-1, 5}, {0, 0},  {0.125, 10}, {1, 10},
                                       {2, 10}, {3, 30}, {4, 31}, {9, 31}};
    for (size_t i = 0; i < ESK_COUNT(points); i++)
        check_both_ways(smooth, points[i][0], 0, 0, points[i][1], 0);
    check_both_ways("curve(a, [[0, 0], [2, 10], [3, 0]], linear)", 2.25, 0, 0, 7.5, 0);
    check_both_ways("curve(a, [[0, 0], [1, 1], [2, 0]])", 0.5, 0, 0, 0.625, 0); // Hermite, with slopes 1 and 0.

    esk_world *world = make_world("curve(x, [[0, 0], [0.125, 10], [2, 10], [3, 30], [4, 31]])", NULL);
    for (int i = 0; i < 400; i++)
        assert_true(sample_at(world, "height", (i + 1) * 0.01, 0, 0) >=
                    sample_at(world, "height", i * 0.01, 0, 0) - 1e-5f);
    const double before = sample_at(world, "height", 2.999, 0, 0), after = sample_at(world, "height", 3.001, 0, 0);
    assert_near((30 - before) / (after - 30), 1, 0.05);
    esk_world_destroy(world);
}

TEST(colours_blend_by_channel) {
    esk_world *world =
        make_world("color = ramp(x, [[0, \"#000000\"], [4, \"#ff8010\"], [4, \"#00f\"], [6, \"#00f\"]])\n"
                   "mixed = mix(\"#204060\", \"#406080\", x)\n"
                   "picked = select(x, color, \"#123456\")",
                   NULL);
    static const double ramp[][2] = {{-1, 0}, {1, 0x402004}, {3.999, 0xff8010}, {4, 0xff}, {99, 0xff}};
    for (size_t i = 0; i < ESK_COUNT(ramp); i++)
        assert_true(sample_at(world, "color", ramp[i][0], 0, 0) == ramp[i][1]);
    assert_true(sample_at(world, "mixed", 0.5, 0, 0) == 0x305070 && sample_at(world, "mixed", 7, 0, 0) == 0x406080);
    assert_true(sample_at(world, "picked", 0, 0, 0) == 0x123456 && sample_at(world, "picked", 1, 0, 0) == 0x402004);
    assert_int_equal(esk_world_find_layer(world, "picked", NULL)->kind, ESK_KIND_COLOR);
    esk_world_destroy(world);
}

TEST(the_first_class_that_holds_wins) {
    esk_world *world = make_world("biome = classify(sea: x < 0, rock: x < 5, else: forest)\n"
                                  "forest = biome == forest; rock = 9; bare = rock == biome; dry = biome != \"sea\"\n"
                                  "own = classify(a: x, b: y, else: a, colors: [\"#010203\", \"#fff\"])",
                                  NULL);
    for (int expected = 0; expected < 3; expected++) {
        const double x = 4.0 * expected - 1;
        assert_true(sample_at(world, "biome", x, 0, 0) == (float)expected);
        assert_true(sample_at(world, "forest", x, 0, 0) == (expected == 2));
        assert_true(sample_at(world, "bare", x, 0, 0) == (expected == 1));
        assert_true(sample_at(world, "dry", x, 0, 0) == (expected != 0));
    }
    const esk_layer *biome = esk_world_find_layer(world, "biome", NULL),
                    *own = esk_world_find_layer(world, "own", NULL);
    assert_int_equal(biome->class_count, 3);
    assert_string_equal(biome->classes[2].name, "forest");
    assert_true(own->class_count == 2 && own->classes[0].color == 0x010203 && own->classes[1].color == 0xffffff);
    esk_world_destroy(world);
}

TEST(a_class_may_share_its_name_with_a_line_that_reads_it) {
    assert_true(
        evaluate("biome = classify(sea: x, else: land); sea = 2 * wet; wet = sea == biome; height = sea", 1, 0) == 2);
}

TEST(radial_is_a_cone_that_keeps_its_precision_far_out) {
    assert_true(evaluate("radial(10)", 0, 0) == 1 && evaluate("radial(10)", 3, -4) == 0.5f);
    assert_true(evaluate("radial(10)", 6, 8) == 0 && evaluate("radial(10)", 1e9, 0) == -1);
    assert_true(evaluate("radial(1, at: [999999999, -999999999])", 999999999.25, -999999999) == 0.75f);
    assert_true(evaluate("radial(10, at: [0, 3, 4])", 0, 0) == 0.5f && evaluate("radial(2 * x)", 5, 0) == 0.5f);
}

TEST(random_is_even_over_seeds_and_independent_between_calls) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = true;
    int bins[4] = {0};
    for (options.seed = 0; options.seed < 2000; options.seed++) {
        esk_world *world = make_world("height = floor(random(2km, 4km) / 1km) - 2 + 2 * (random() < 0.5)", &options);
        const float bin = sample_at(world, "height", 0, 0, 0);
        assert_true(bin >= 0 && bin <= 3 && esk_world_find_layer(world, "height", NULL)->kind == ESK_KIND_CONSTANT);
        bins[(int)bin]++;
        esk_world_destroy(world);
    }
    for (int i = 0; i < 4; i++)
        assert_in_range(bins[i], 430, 570);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_formula_is_its_closed_form),
        cmocka_unit_test(sines_and_powers_are_good_to_a_floats_last_bits),
        cmocka_unit_test(edge_cases_have_defined_results),
        cmocka_unit_test(constants_fold_in_doubles_with_their_units),
        cmocka_unit_test(a_curve_meets_its_points_and_never_overshoots),
        cmocka_unit_test(colours_blend_by_channel),
        cmocka_unit_test(the_first_class_that_holds_wins),
        cmocka_unit_test(a_class_may_share_its_name_with_a_line_that_reads_it),
        cmocka_unit_test(radial_is_a_cone_that_keeps_its_precision_far_out),
        cmocka_unit_test(random_is_even_over_seeds_and_independent_between_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
