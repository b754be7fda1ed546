// Making worlds: settings, overrides, salts, deriving and fingerprints.
#include "support/support.h"

#include <string.h>

static const char hill[] = "seed = 18446744073709551615; extent = [2 * radius, 1km]; height_range = [-5m, peak]\n"
                           "peak = 1.4km # the top\n"
                           "radius = 3km; tilt = -5deg; rough = true\n"
                           "height = peak * perlin(radius); solid = height - z; width = 2 * radius";

static esk_world_options overriding(const esk_override *overrides, size_t count) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.overrides = overrides, options.override_count = count;
    return options;
}

TEST(a_world_describes_its_settings_layers_and_parameters) {
    esk_world *world = make_world(hill, NULL);
    const esk_world_info *info = esk_world_describe(world);
    assert_true(info->seed == UINT64_MAX && info->edition == 1 && strlen(info->fingerprint) == 32);
    assert_true(info->has_extent && info->extent[0] == 6000 && info->extent[1] == 1000);
    assert_true(info->has_height_range && info->height_range[0] == -5 && info->height_range[1] == 1400);

    const esk_parameter *peak = esk_world_parameter_at(world, 0), *tilt = esk_world_parameter_at(world, 2);
    assert_true(peak->value == 1400 && peak->unit == ESK_UNIT_LENGTH && tilt->unit == ESK_UNIT_ANGLE);
    assert_true(tilt->end - tilt->begin == 5 && strncmp(info->text + tilt->begin, "-5deg", 5) == 0);
    assert_string_equal(esk_world_parameter_at(world, 3)->name, "rough");
    assert_null(esk_world_parameter_at(world, 4));

    assert_true(esk_world_layer_at(world, 4)->kind == ESK_KIND_FIELD && !esk_world_layer_at(world, 4)->is_volume);
    assert_true(esk_world_layer_at(world, 5)->is_volume && esk_world_layer_at(world, 6)->kind == ESK_KIND_CONSTANT);
    assert_null(esk_world_layer_at(world, 7));
    esk_error error;
    assert_null(esk_world_find_layer(world, "hieght", &error));
    assert_contains(error.message, "did you mean 'height'?");
    esk_world_destroy(world);
}

TEST(overrides_reach_every_line_that_reads_them) {
    const esk_override overrides[] = {
        {"radius", "1"}, {"seed", "5"}, {"radius", "500m * 4"}, {"height_range", "[0, 1]"}};
    esk_world_options options = overriding(overrides, ESK_COUNT(overrides));
    options.seed = 6;
    esk_world *world = make_world(hill, &options);
    const esk_world_info *info = esk_world_describe(world);
    assert_true(info->seed == 6 && info->extent[0] == 4000 && info->height_range[1] == 1);
    assert_true(sample_at(world, "width", 0, 0, 0) == 4000 && esk_world_parameter_at(world, 1)->value == 2000);
    esk_world_destroy(world);

    options = overriding(&(esk_override){"extent", "2km"}, 1);
    world = make_world("x", &options);
    assert_true(esk_world_describe(world)->has_extent && esk_world_describe(world)->extent[1] == 2000);
    esk_world_destroy(world);
}

TEST(bad_overrides_are_refused_by_name) {
    static const char *const cases[][3] = {
        {"peek", "1", "did you mean 'peak'?"}, {"height", "1", "plain number"},    {"peak", "9deg", "is a length"},
        {"peak", "0,5", "decimal comma"},      {"peak", "x", "this is a field"},   {"peak", " ", "is empty"},
        {"peak", "a = 1", "one value"},        {"seed", "-1", "whole number"},     {"extent", "-1", "limits"},
        {"edition", "1", "only the text"},     {"peak", "tall", "set for 'peak'"},
    };
    for (size_t i = 0; i < ESK_COUNT(cases); i++) {
        const esk_override override = {cases[i][0], cases[i][1]};
        const esk_world_options options = overriding(&override, 1);
        esk_world *world;
        esk_error error;
        assert_int_equal(esk_world_create(hill, &options, &world, &error), ESK_ERROR_RECIPE);
        assert_contains(error.message, cases[i][2]);
    }
}

static float at_a_point(const char *text) {
    return evaluate(text, 12.3, 45.6);
}

TEST(salts_keep_noises_apart_and_lines_stable) {
    const float first = at_a_point("a = perlin(9); height = a");
    assert_true(at_a_point("b = perlin(9); height = b") != first);
    assert_true(at_a_point("perlin(9) - perlin(9)") != 0);
    assert_true(at_a_point("b = perlin(5); height = a; a = 0 * simplex(3) + perlin(9)") == first);
    assert_true(at_a_point("renamed = perlin(9, salt: \"a\"); height = renamed") == first);
    assert_true(at_a_point("a = 0 * perlin(1) + perlin(9); height = a") == at_a_point("perlin(9, salt: \"a.2\")"));
    assert_true(at_a_point("perlin(9)") == at_a_point("height = perlin(9)"));
}

TEST(ops_and_keywords_are_not_reserved) {
    assert_true(at_a_point("abs = abs(-2); height = abs") == 2);
    assert_true(at_a_point("ridged = perlin(9, fractal: ridged); height = ridged") ==
                at_a_point("perlin(9, fractal: ridged, salt: \"ridged\")"));
}

static bool same_fingerprint(const char *a, const char *b) {
    esk_world *first = make_world(a, NULL), *second = make_world(b, NULL);
    const bool same = strcmp(esk_world_describe(first)->fingerprint, esk_world_describe(second)->fingerprint) == 0;
    esk_world_destroy(first);
    esk_world_destroy(second);
    return same;
}

TEST(a_fingerprint_follows_meaning_and_not_spelling) {
    static const char base[] = "a = 2km; b = perlin(a)";
    assert_true(same_fingerprint(base, "edition = 1\nb = perlin(wavelength: a, octaves: 1) # note\na = 2000"));
    static const char *const others[] = {"a = 2km; b = perlin(a, 2)", "a = 2km; c = perlin(a)",
                                         "a = 2km; b = perlin(a); seed = 1", "a = 2km; b = perlin(a); extent = 1",
                                         "a = 2km; b = simplex(a)"};
    for (size_t i = 0; i < ESK_COUNT(others); i++)
        assert_false(same_fingerprint(base, others[i]));
    assert_false(same_fingerprint("b = classify(p: x, else: q)", "b = classify(p: x, else: r)"));
}

TEST(a_derived_world_keeps_what_it_is_not_given_and_outlives_its_parent) {
    esk_world_options options = overriding(&(esk_override){"peak", "10m"}, 1);
    options.threads = 3, options.has_seed = true, options.seed = 4;
    esk_world *parent = make_world(hill, &options), *child, *other;
    options = overriding(&(esk_override){"radius", "7m"}, 1);
    esk_error error;
    ASSERT_OK(esk_world_derive(parent, NULL, &options, &child, &error), error);
    ASSERT_OK(esk_world_derive(parent, "height = 3", NULL, &other, &error), error);
    assert_true(sample_at(parent, "radius", 0, 0, 0) == 3000);
    esk_world_destroy(parent);
    assert_true(sample_at(child, "peak", 0, 0, 0) == 10 && sample_at(child, "radius", 0, 0, 0) == 7);
    assert_true(esk_world_describe(child)->seed == 4 && esk_world_describe(child)->threads == 3);
    assert_true(esk_world_describe(other)->seed == 0 && sample_at(other, "height", 0, 0, 0) == 3);
    esk_world_destroy(child);
    esk_world_destroy(other);
}

TEST(bad_options_are_refused_and_an_older_struct_is_read) {
    const esk_world_options bad[] = {
        {.size = 0},
        {.size = sizeof bad[0] + 8},
        {.size = sizeof bad[0], .threads = -1},
        {.size = sizeof bad[0], .simd = (esk_simd)99},
        {.size = sizeof bad[0], .override_count = 1},
        {.size = sizeof bad[0], .allocator = &(esk_allocator){0}},
        {.size = sizeof bad[0], .jobs = &(esk_jobs){0}},
        {.size = sizeof bad[0], .loader = &(esk_loader){0}},
    };
    esk_world *world;
    for (size_t i = 0; i < ESK_COUNT(bad); i++)
        assert_int_equal(esk_world_create("x", &bad[i], &world, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_world_create(NULL, NULL, &world, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_world_create("x", NULL, NULL, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_world_create("x +", NULL, &world, NULL), ESK_ERROR_RECIPE);
    esk_world_destroy(
        make_world("x", &(esk_world_options){.size = offsetof(esk_world_options, threads), .threads = -1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_describes_its_settings_layers_and_parameters),
        cmocka_unit_test(overrides_reach_every_line_that_reads_them),
        cmocka_unit_test(bad_overrides_are_refused_by_name),
        cmocka_unit_test(salts_keep_noises_apart_and_lines_stable),
        cmocka_unit_test(ops_and_keywords_are_not_reserved),
        cmocka_unit_test(a_fingerprint_follows_meaning_and_not_spelling),
        cmocka_unit_test(a_derived_world_keeps_what_it_is_not_given_and_outlives_its_parent),
        cmocka_unit_test(bad_options_are_refused_and_an_older_struct_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
