// The lines on a map: rivers and contours.
#include "scene/contours.h"
#include "scene/palette.h"
#include "support/features.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64 };

static esk_error error;

/// On white ground, a pixel's red tells how much ink it has.
#define WHITE "color = \"#ffffff\"\n"
#define RIVERS "rivers = scatter(on: 0, spacing: 1m)\n"

static const esk_map_style unlit = {.size = sizeof unlit, .range = {0, 100}};
static const esk_grid square = {.size = sizeof square, .nx = SIDE, .ny = SIDE, .nz = 1, .step = 1};

static uint8_t pixels[SIDE][SIDE][3];

static void draw_square(const char *recipe, const esk_feature *rivers, const esk_map_style *style) {
    esk_world *world = make_world(recipe, NULL);
    if (rivers)
        replace_with_lines(world, "rivers", rivers);
    ASSERT_OK(esk_draw_map(world, &square, style, &pixels[0][0][0], &error), error);
    esk_world_destroy(world);
}

/// The width that a river from south to north is drawn at, in pixels of full ink, on the row where it is least.
static double drawn_width(const char *recipe, double width, double lean) {
    const esk_feature rivers[] = {
        {1, (const esk_vertex[]){{30.3, -20, 0}, {30.3 + lean, 90, 0}}, 2, NULL, 0, &width, NULL}, {0}};
    draw_square(recipe, rivers, &unlit);
    double least = INFINITY;
    for (int row = 0; row < SIDE; row++) {
        double sum = 0;
        for (int i = 0; i < SIDE; i++)
            sum += (pixels[row][0][0] - pixels[row][i][0]) / (255.0 - esk_rgb_of(ESK_RIVER_COLOR).r);
        least = fmin(least, sum);
    }
    return least;
}

TEST(a_rivers_line_follows_its_width_and_fades_but_never_vanishes) {
    const char *land = "height = 5\n" WHITE RIVERS;
    assert_near(drawn_width(land, 15, 0), sqrt(15 * (15 + 3.6)), 0.1);
    assert_near(drawn_width(land, 4, 0), sqrt(4 * (4 + 3.6)), 0.1);
    assert_true(drawn_width(land, 0.3, 0) > 2 * drawn_width(land, 0.01, 0));
    assert_true(drawn_width(land, 0, 9) > 0.15);
    assert_near(drawn_width(land, 1, 9), drawn_width(land, 1, 0), 0.05); // No steps along a slanting line.
    assert_true(drawn_width("height = -5\n" WHITE RIVERS, 4, 0) == 0);
}

TEST(a_narrow_river_looks_the_same_whether_or_not_pixels_hit_its_water) {
    static uint8_t dry[sizeof pixels];
    drawn_width("height = 5\n" WHITE RIVERS, 0.3, 11);
    memcpy(dry, pixels, sizeof pixels);
    drawn_width("height = 5\nwater = 6 * (abs(x - 30.3 - (y + 20) / 10) < 0.15)\n" WHITE RIVERS, 0.3, 11);
    assert_memory_equal(pixels, dry, sizeof pixels);
}

TEST(a_river_is_not_drawn_where_dry_ground_has_buried_it) {
    static const struct {
        const char *water;
        double z;
        bool is_buried;
    } cases[] = {{"water = 6 * (abs(x - 30) < 0.1)", 6, true},
                 {"water = 0", 6, true},
                 {"water = 9 * (abs(x - 30) < 0.1)", 6, false},
                 {"water = 0", 0, false},
                 {"", 6, false}};
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        char recipe[200];
        (void)snprintf(recipe, sizeof recipe, "height = flatten(5, box([40, 20], at: [30, 32, 8]), falloff: 0)\n%s\n%s",
                       cases[n].water, WHITE RIVERS);
        const esk_vertex ends[] = {{30, -20, cases[n].z}, {30, 90, cases[n].z}};
        draw_square(recipe, (const esk_feature[]){{1, ends, 2, NULL, 0, &(double){1}, NULL}, {0}}, &unlit);
        for (int y = 0; y < SIDE; y++) {
            const bool is_inked = pixels[SIDE - 1 - y][30][0] + 50 < pixels[SIDE - 1 - y][20][0];
            if (abs(abs(y - 32) - 10) > 2)
                assert_int_equal(is_inked, !cases[n].is_buried || abs(y - 32) > 10);
        }
    }
}

TEST(contours_lie_at_multiples_of_the_interval_and_every_fifth_is_heavier) {
    esk_map_style style = unlit;
    style.has_contours = true, style.contour_interval = 20;
    draw_square("height = 2 * (x - 5)\nwater = -9\n" WHITE, NULL, &style);
    const uint8_t plain = pixels[0][15][0], index = pixels[0][55][0];
    assert_true(index + 20 < plain && plain < 200 && pixels[0][5][0] == index);
    for (int i = 7; i < 54; i++)
        assert_int_equal(pixels[9][i][0], i % 10 == 5 ? plain : 255);
}

TEST(contours_stay_off_level_ground_cliffs_and_water) {
    esk_map_style style = unlit;
    style.has_contours = true, style.contour_interval = 20;
    const char *const recipes[] = {"height = 40\n" WHITE, "height = 90 * (x + 9)\n" WHITE, "height = -1e4 + x"};
    for (size_t n = 0; n < ESK_COUNT(recipes); n++) {
        draw_square(recipes[n], NULL, &style);
        for (int i = 0; i < SIDE; i++)
            assert_true(n < 2 ? pixels[0][i][0] == 255 : pixels[0][i][0] == pixels[0][0][0]);
    }
}

TEST(an_interval_left_open_is_a_round_figure_that_keeps_lines_apart) {
    esk_world *world = make_world("height = 7 * x\ncover = classify(else: rock, low: x > 9)", NULL);
    esk_map_style style = unlit;
    style.has_contours = true;
    assert_int_equal(esk_draw_map(world, &square, &style, &pixels[0][0][0], &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "interval");
    ASSERT_OK(esk_fit_map_style(world, &square, &style, &error), error);
    assert_true(style.contour_interval == 50);
    style.contour_interval = 3;
    ASSERT_OK(esk_fit_map_style(world, &square, &style, &error), error);
    assert_true(style.contour_interval == 3);
    style.layer = "cover";
    assert_int_equal(esk_fit_map_style(world, &square, &style, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "contours need a field");
    esk_world_destroy(world);
    assert_true(esk_round_figure(0.011) == 0.02 && esk_round_figure(500) == 500 && esk_round_figure(5001) == 1e4);
}

TEST(lines_join_to_the_bit_between_parts_drawn_alone) {
    enum { COUNT = 12 };
    esk_vertex vertices[COUNT][2];
    double widths[COUNT];
    esk_feature rivers[COUNT + 1] = {{0}};
    uint64_t random = 3;
    for (int n = 0; n < COUNT; n++) {
        const double x = random_between(&random, -10, 74), y = random_between(&random, -10, 74);
        vertices[n][0] = (esk_vertex){x, y, 30};
        vertices[n][1] = (esk_vertex){x + random_between(&random, -15, 15), y + random_between(&random, -15, 15), 30};
        widths[n] = pow(1.7, n - 4);
        rivers[n] = (esk_feature){(uint64_t)n, vertices[n], 2, NULL, 0, &widths[n], NULL};
    }
    const char *recipe = "height = 30 + 40 * perlin(wavelength: 50)\nwater = 0\n" RIVERS;
    const esk_map_style style = {sizeof style, NULL, {-10, 70}, 1, true, 5, false};
    draw_square(recipe, rivers, &style);
    esk_world *world = make_world(recipe, NULL);
    replace_with_lines(world, "rivers", rivers);
    for (int n = 0; n < 64; n++) {
        const int i = n % 8 * 8, j = n / 8 * 8;
        const esk_grid part = {.size = sizeof part, .i0 = i, .j0 = j, .nx = 8, .ny = 8, .nz = 1, .step = 1};
        uint8_t rgb[8][8][3];
        ASSERT_OK(esk_draw_map(world, &part, &style, &rgb[0][0][0], &error), error);
        for (int row = 0; row < 8; row++)
            assert_memory_equal(rgb[row], pixels[SIDE - 8 - j + row][i], sizeof rgb[row]);
    }
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rivers_line_follows_its_width_and_fades_but_never_vanishes),
        cmocka_unit_test(a_narrow_river_looks_the_same_whether_or_not_pixels_hit_its_water),
        cmocka_unit_test(a_river_is_not_drawn_where_dry_ground_has_buried_it),
        cmocka_unit_test(contours_lie_at_multiples_of_the_interval_and_every_fifth_is_heavier),
        cmocka_unit_test(contours_stay_off_level_ground_cliffs_and_water),
        cmocka_unit_test(an_interval_left_open_is_a_round_figure_that_keeps_lines_apart),
        cmocka_unit_test(lines_join_to_the_bit_between_parts_drawn_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
