#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static const char coast[] = "height = 60 * perlin(wavelength: 50, octaves: 3) + 10\n"
                            "water = 4 * perlin(wavelength: 300)\n"
                            "biome = classify(sea: water > height, rock: height > 30, else: grass)\n";

static esk_error error;

static esk_grid window_at(int64_t i0, int64_t j0, int nx, int ny, double step) {
    esk_grid window = ESK_GRID_DEFAULT;
    window.i0 = i0, window.j0 = j0, window.nx = nx, window.ny = ny, window.step = step;
    return window;
}

static esk_map_style fitted(const esk_world *world, const char *layer, const esk_grid *window) {
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.layer = layer;
    ASSERT_OK(esk_fit_map_style(world, window, &style, &error), error);
    return style;
}

static uint8_t *draw(const esk_world *world, const esk_grid *window, const esk_map_style *style) {
    uint8_t *rgb = malloc(3 * (size_t)window->nx * (size_t)window->ny);
    ASSERT_OK(esk_draw_map(world, window, style, rgb, &error), error);
    return rgb;
}

/// The pixel at the origin, as 0xRRGGBB, in the default style.
static uint32_t pixel_of(const char *recipe, const char *layer) {
    esk_world *world = make_world(recipe, NULL);
    const esk_grid window = window_at(0, 0, 1, 1, 1);
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.layer = layer;
    uint8_t rgb[3];
    ASSERT_OK(esk_draw_map(world, &window, &style, rgb, &error), error);
    esk_world_destroy(world);
    return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

static int red(uint32_t color) {
    return (int)(color >> 16);
}

static int green(uint32_t color) {
    return (int)(color >> 8 & 255);
}

static int blue(uint32_t color) {
    return (int)(color & 255);
}

static void assert_parts_match_whole(esk_grid window) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 3;
    esk_world *world = make_world(coast, &options);
    options.threads = 1;
    esk_world *alone = make_world(coast, &options);
    const esk_map_style style = fitted(world, NULL, &window);
    uint8_t *whole = draw(world, &window, &style);
    uint64_t stream = 1;
    for (int round = 0; round < 30; round++) {
        const int i = (int)random_between(&stream, 0, window.nx), j = (int)random_between(&stream, 0, window.ny);
        esk_grid part = window;
        part.i0 += i, part.nx = 1 + (int)random_between(&stream, 0, window.nx - i);
        part.j0 += j, part.ny = 1 + (int)random_between(&stream, 0, window.ny - j);
        uint8_t *rgb = draw(alone, &part, &style);
        for (int row = 0; row < part.ny; row++) {
            const int first = 3 * row * part.nx, in_whole = 3 * ((window.ny - j - part.ny + row) * window.nx + i);
            assert_memory_equal(rgb + first, whole + in_whole, 3 * (size_t)part.nx);
        }
        free(rgb);
    }
    free(whole);
    esk_world_destroy(world);
    esk_world_destroy(alone);
}

TEST(any_part_drawn_alone_matches_the_whole) {
    assert_parts_match_whole(window_at(-601, -13, 1100, 40, 0.3));
    assert_parts_match_whole(window_at(-7, -1000, 30, 1100, 2));
}

TEST(the_corners_of_the_world_can_be_drawn_in_parts_too) {
    assert_parts_match_whole(window_at(1000000000 - 59, 1000000000 - 49, 60, 50, 1));
    assert_parts_match_whole(window_at(-1000000000, -1000000000, 60, 50, 1));
    assert_parts_match_whole(window_at(-1, -1, 3, 3, 1e9));
}

TEST(north_is_at_the_top_and_east_on_the_right) {
    esk_world *world = make_world("paint = select(x + 2 * y > 2.5, \"#ff0000\", \"#0000ff\")", NULL);
    const esk_grid window = window_at(0, 0, 2, 2, 1);
    const esk_map_style style = fitted(world, "paint", &window);
    uint8_t *rgb = draw(world, &window, &style);
    assert_memory_equal(rgb, ((uint8_t[]){0, 0, 255, 255, 0, 0, 0, 0, 255, 0, 0, 255}), 12);
    free(rgb);
    esk_world_destroy(world);
}

TEST(level_ground_shows_its_color_else_its_biome_else_its_height) {
    const char *both = "height = 5\nbiome = classify(else: rock, low: x > 9)\ncolor = \"#123456\"";
    const char *biome = "height = 5\nbiome = classify(else: rock, low: x > 9)";
    assert_int_equal(pixel_of(both, NULL), 0x123456);
    assert_int_equal(pixel_of(biome, NULL), pixel_of(biome, "biome"));
    const uint32_t lowland = pixel_of("5", NULL), summit = pixel_of("3000", NULL);
    assert_true(green(lowland) > red(lowland) && green(lowland) > blue(lowland));
    assert_true(red(summit) > 235 && blue(summit) > 235);
}

TEST(water_is_blue_where_it_is_above_the_ground_and_darker_where_deep) {
    const uint32_t shallow = pixel_of("-1", NULL), deep = pixel_of("-900", NULL);
    assert_true(blue(shallow) > red(shallow) + 30 && blue(deep) > red(deep) + 30);
    assert_true(green(deep) < green(shallow) - 50);
    assert_int_equal(pixel_of("height = 500\nwater = 501", NULL), shallow);
    assert_int_equal(pixel_of("height = -50\nwater = -60\ncolor = \"#804020\"", NULL), 0x804020);
    assert_int_equal(pixel_of("height = 0\ncolor = \"#804020\"", NULL), 0x804020);
}

TEST(fresh_water_is_bluer_than_a_shallow_sea) {
    const uint32_t sea = pixel_of("height = -1\nwater = x", NULL), lake = pixel_of("height = 49\nwater = x + 50", NULL);
    assert_true(blue(lake) - green(lake) > blue(sea) - green(sea) + 20);
}

TEST(a_crest_is_lighter_than_level_ground_and_a_gully_darker) {
    const uint32_t crest = pixel_of("height = 99 + (abs(x) + abs(y) < 0.5)\ncolor = \"#808080\"", NULL);
    const uint32_t gully = pixel_of("height = 99 - (abs(x) + abs(y) < 0.5)\ncolor = \"#808080\"", NULL);
    assert_true(green(crest) > 0x90 && green(gully) < 0x74);
}

TEST(a_shore_that_crosses_a_pixel_blends_land_and_water) {
    const int land = red(pixel_of("height = 0.001 * (x + 0.6)\ncolor = \"#ff0000\"", NULL));
    const int mostly_land = red(pixel_of("height = 0.001 * (x + 0.25)\ncolor = \"#ff0000\"", NULL));
    const int half = red(pixel_of("height = 0.001 * x\ncolor = \"#ff0000\"", NULL));
    const int mostly_water = red(pixel_of("height = 0.001 * (x - 0.25)\ncolor = \"#ff0000\"", NULL));
    assert_true(land > mostly_land + 15 && mostly_land > half + 15 && half > mostly_water + 15);
}

TEST(slopes_to_the_north_west_are_lit_warm_and_the_others_shaded_cool) {
    const uint32_t sunny = pixel_of("height = 99 + 0.5 * (x - y)\ncolor = \"#808080\"", NULL);
    const uint32_t shaded = pixel_of("height = 99 - 0.5 * (x - y)\ncolor = \"#808080\"", NULL);
    assert_true(green(sunny) > 0x90 && red(sunny) > blue(sunny));
    assert_true(green(shaded) < 0x60 && red(shaded) < blue(shaded));
}

TEST(false_colour_grows_lighter_with_the_value) {
    esk_world *world = make_world("wetness = x", NULL);
    const esk_grid window = window_at(-20, 0, 41, 1, 1);
    const esk_map_style style = fitted(world, "wetness", &window);
    assert_true(style.range.low == -20 && style.range.high == 20);
    uint8_t *rgb = draw(world, &window, &style);
    for (int n = 3; n < 3 * 41; n += 3)
        assert_true(rgb[n + 1] > rgb[n - 2]);
    free(rgb);
    esk_world_destroy(world);
}

TEST(a_fitted_style_lights_low_and_high_land_alike) {
    const char *const recipes[] = {"perlin(wavelength: 100)", "16 * perlin(wavelength: 100)"};
    const esk_grid window = window_at(0, 0, 300, 20, 1);
    uint8_t *maps[2];
    for (int n = 0; n < 2; n++) {
        esk_world *world = make_world(recipes[n], NULL);
        const esk_map_style style = fitted(world, NULL, &window);
        maps[n] = draw(world, &window, &style);
        esk_world_destroy(world);
    }
    assert_memory_equal(maps[0], maps[1], (size_t)3 * 300 * 20);
    free(maps[0]);
    free(maps[1]);
}

TEST(not_a_number_is_magenta_and_does_not_spread) {
    assert_int_equal(pixel_of("huge = (1 - x) * 1e38 * 9\nheight = huge - huge * 2", NULL), 0xff00ff);
    const char *beside = "huge = max(x, 0) * 1e38 * 9\nheight = 5 + huge - huge * 2\ncolor = \"#804020\"";
    assert_int_equal(pixel_of(beside, NULL), 0x804020);
}

static void assert_not_drawn(esk_grid window, esk_map_style style, const char *cause) {
    esk_world *world = make_world(coast, NULL);
    uint8_t rgb[3];
    assert_int_equal(esk_draw_map(world, &window, &style, rgb, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
    esk_world_destroy(world);
}

TEST(wrong_requests_are_refused_by_cause) {
    const esk_map_style plain = ESK_MAP_STYLE_DEFAULT;
    const esk_grid one = window_at(0, 0, 1, 1, 1);
    esk_grid deep = one;
    deep.nz = 2;
    assert_not_drawn(deep, plain, "a map is flat");
    assert_not_drawn(window_at(1000000001, 0, 1, 1, 1), plain, "1e9");
    assert_not_drawn(window_at(INT64_MAX, 0, 1, 1, 1e-30), plain, "too small");
    assert_not_drawn(window_at(0, 0, 1, 1, 0), plain, "step");
    assert_not_drawn(one, (esk_map_style){sizeof plain, "boime", {0, 1}, 1, false, 0, false}, "biome");
    assert_not_drawn(one, (esk_map_style){sizeof plain, NULL, {1, 0}, 1, false, 0, false}, "range");
    assert_not_drawn(one, (esk_map_style){sizeof plain, NULL, {0, 1}, NAN, false, 0, false}, "exaggeration");
    assert_not_drawn(one, (esk_map_style){0}, "esk_map_style");
}

TEST(a_map_that_is_refused_its_nth_allocation_leaks_nothing) {
    test_allocator counts = {0};
    const esk_grid window = window_at(0, 0, 80, 80, 1);
    long nth = 0;
    for (bool was_refused = true; was_refused;) {
        counts.refuse = 0;
        esk_world *world = make_counted_world(coast, &counts);
        counts.refuse = counts.calls + ++nth;
        esk_map_style style = ESK_MAP_STYLE_DEFAULT;
        uint8_t rgb[3 * 80 * 80];
        esk_status status = esk_fit_map_style(world, &window, &style, &error);
        if (status == ESK_OK)
            status = esk_draw_map(world, &window, &style, rgb, &error);
        esk_world_destroy(world);
        was_refused = counts.calls >= counts.refuse;
        assert_int_equal(status, was_refused ? ESK_ERROR_MEMORY : ESK_OK);
        assert_int_equal(counts.bytes_held, 0);
    }
    assert_true(nth > 5);
}

static double fitted_exaggeration(const char *text) {
    esk_world *world = make_world(text, NULL);
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    const esk_grid window = {.size = sizeof window, .nx = 32, .ny = 32, .nz = 1, .step = 1};
    assert_int_equal(esk_fit_map_style(world, &window, &style, NULL), ESK_OK);
    esk_world_destroy(world);
    return style.exaggeration;
}

TEST(faint_relief_is_exaggerated_unless_it_is_that_of_a_texture) {
    assert_true(fitted_exaggeration("height = 0.0001 * x") > 1000);
    assert_true(fitted_exaggeration("height = 0.01 * x; color = \"#fff\"") > 10);
    assert_true(fitted_exaggeration("height = 0.0001 * x; color = \"#fff\"") == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_part_drawn_alone_matches_the_whole),
        cmocka_unit_test(the_corners_of_the_world_can_be_drawn_in_parts_too),
        cmocka_unit_test(north_is_at_the_top_and_east_on_the_right),
        cmocka_unit_test(level_ground_shows_its_color_else_its_biome_else_its_height),
        cmocka_unit_test(water_is_blue_where_it_is_above_the_ground_and_darker_where_deep),
        cmocka_unit_test(fresh_water_is_bluer_than_a_shallow_sea),
        cmocka_unit_test(a_crest_is_lighter_than_level_ground_and_a_gully_darker),
        cmocka_unit_test(a_shore_that_crosses_a_pixel_blends_land_and_water),
        cmocka_unit_test(slopes_to_the_north_west_are_lit_warm_and_the_others_shaded_cool),
        cmocka_unit_test(false_colour_grows_lighter_with_the_value),
        cmocka_unit_test(a_fitted_style_lights_low_and_high_land_alike),
        cmocka_unit_test(not_a_number_is_magenta_and_does_not_spread),
        cmocka_unit_test(wrong_requests_are_refused_by_cause),
        cmocka_unit_test(a_map_that_is_refused_its_nth_allocation_leaks_nothing),
        cmocka_unit_test(faint_relief_is_exaggerated_unless_it_is_that_of_a_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
