// heightmap, image and shapes, on a loader's stand-ins. The readers of real files have their own tests.
#include "support/features.h"
#include "support/laws.h"
#include "support/stand_ins.h"

#include <math.h>
#include <stdlib.h>

static double east_of(double column) {
    return -3000 + 30 * column;
}

static double north_of(double row) {
    return 2800 - 40 * row;
}

static double height_on_sample(const esk_world *world, int column, int row) {
    return sample_at(world, "height", east_of(column), north_of(row), 0);
}

TEST(a_heightmap_passes_through_its_samples_and_marks_its_voids) {
    esk_world *world = make_world("height = heightmap(\"a\")", NULL);
    for (int row = 0; row < STAND_IN_HEIGHT; row += 2) {
        for (int column = 0; column < STAND_IN_WIDTH; column++) {
            const float given = stand_in_sample(column, row);
            assert_near(sample_at(world, "height.known", east_of(column), north_of(row), 0), !isnan(given), 0);
            if (!isnan(given))
                assert_near(height_on_sample(world, column, row), given, 0);
        }
    }
    esk_world_destroy(world);
}

TEST(between_samples_it_is_catmull_and_roms_spline_even_where_tiles_meet) {
    for (int column = 125; column < 131; column++) {
        const double inner = stand_in_sample(column, 9) + stand_in_sample(column + 1, 9);
        const double outer = stand_in_sample(column - 1, 9) + stand_in_sample(column + 2, 9);
        assert_near(evaluate("heightmap(\"a\")", east_of(column + 0.5), north_of(9)), (9 * inner - outer) / 16, 1e-4);
    }
}

TEST(a_void_in_a_rough_slope_is_filled_with_the_slope) {
    esk_world *world = make_world("height = heightmap(\"a\")", NULL);
    for (int row = 66; row <= 78; row++) {
        for (int column = 84; column <= 96; column++) {
            const double around = height_on_sample(world, column - 1, row) + height_on_sample(world, column + 1, row) +
                                  height_on_sample(world, column, row - 1) + height_on_sample(world, column, row + 1);
            assert_near(height_on_sample(world, column, row), around / 4, 0.1);
            assert_near(height_on_sample(world, column, row), 2 * column + 3 * row + 11, 4);
        }
    }
    esk_world_destroy(world);
}

TEST(a_raster_is_sized_and_placed_in_metres) {
    const float north_west = stand_in_sample(0, 0), south_east = stand_in_sample(200, 140);
    assert_near(evaluate("heightmap(\"a\", size: 600m)", -300, 280), north_west, 0);
    assert_near(evaluate("heightmap(\"a\", size: [2km, 1km], at: [5km, 0])", 6000, -500), south_east, 0);
    assert_near(evaluate("heightmap(\"a\", cell: 2m)", 200, -140), south_east, 0);
    assert_near(evaluate("image(\"a\", cell: 2m)", 200, -140), south_east / 1000, 1e-6);
    assert_near(evaluate("heightmap(\"a\")", 9e8, -9e8), south_east, 0);
    assert_near(evaluate("heightmap(\"a\", outside: -7)", 3014, -2800), south_east, 0);
    assert_near(evaluate("heightmap(\"a\", outside: -7)", 3016, -2800), -7, 0);
}

static bool has_own_grid(const char *text) {
    esk_world *world = make_world(text, NULL);
    const bool has_one = esk_world_describe(world)->own_grid != NULL;
    esk_world_destroy(world);
    return has_one;
}

TEST(only_a_file_as_it_was_read_has_its_own_grid) {
    assert_true(has_own_grid("height = heightmap(\"a\"); extent = height.extent"));
    assert_false(has_own_grid("height = heightmap(\"a\"); extent = 1km"));
    assert_false(has_own_grid("height = 2 * heightmap(\"a\")"));
    assert_false(has_own_grid("height = move(heightmap(\"a\"), [1, 2])"));
}

TEST(a_far_view_shows_the_same_land_without_its_roughness) {
    esk_world *world = make_world("height = heightmap(\"a\")", NULL);
    const esk_grid grid = {
        .size = sizeof grid, .i0 = -9, .j0 = 5, .nx = 19, .ny = 1, .nz = 1, .step = 240, .detail = 480};
    float *values = sample_grid(world, "height", &grid);
    for (int n = 0; n < grid.nx; n++)
        assert_near(values[n], 2 * (100 + 8 * (n - 9)) + 3 * 40 + 11, 1);
    free(values);
    esk_world_destroy(world);
}

TEST(filled_and_smoothed_rasters_have_the_same_bits_everywhere) {
    uint64_t random = 0;
    for (int level = 0; level < 3; level++) {
        const esk_grid grid = {
            .size = sizeof grid, .i0 = -35, .j0 = -30, .nx = 70, .ny = 35, .nz = 1, .step = 97, .detail = 130 * level};
        assert_same_bits("height = heightmap(\"a\", steps: smooth, outside: 5)", "height", &grid, &random);
    }
}

static esk_features *find_all(const esk_world *world, const char *layer) {
    return find_features(world, layer, (esk_interval){-2e4, 2e4}, (esk_interval){-2e4, 2e4}, 0);
}

TEST(outlines_turn_anticlockwise_and_holes_clockwise) {
    esk_world *world = make_world("drawn = shapes(\"a\")", NULL);
    esk_features *found = find_all(world, "drawn.polygons");
    const esk_feature *polygon = esk_feature_at(found, 0);
    assert_int_equal(polygon->ring_count, 2);
    assert_near(area_of_ring(polygon, 0), 300 * 300, 0);
    assert_near(area_of_ring(polygon, 1), -800, 0);
    esk_features_destroy(found);
    esk_world_destroy(world);
}

TEST(shapes_are_sized_and_placed_with_their_widths) {
    esk_world *world = make_world("drawn = shapes(\"a\", size: 3km, at: [10km, 0])", NULL);
    esk_features *found = find_all(world, "drawn.points");
    const esk_feature *first = feature_with_id(found, 1);
    assert_int_equal(esk_feature_count(found), 2);
    assert_near(first->vertices->x, 8500, 0);
    assert_near(first->vertices->y, 150, 0);
    assert_near(first->vertices->z, 5, 0);
    assert_near(first->attributes[0], 24, 0);
    esk_features_destroy(found);
    esk_world_destroy(world);
}

TEST(a_long_line_is_found_from_any_rectangle_that_meets_its_box) {
    esk_world *world = make_world("drawn = shapes(\"a\", size: 100km)", NULL);
    uint64_t random = 0;
    for (int n = 0; n < 300; n++) {
        const double x = random_between(&random, -6e4, 6e4), y = random_between(&random, -3e4, 3e4);
        esk_features *found =
            find_features(world, "drawn.lines", (esk_interval){x, x + 1}, (esk_interval){y, y + 1}, 0);
        assert_int_equal(esk_feature_count(found), x > -50001 && x <= 40000 && y > -25001 && y <= 25000);
        esk_features_destroy(found);
    }
    esk_world_destroy(world);
}

TEST(without_a_loader_no_file_is_read) {
    assert_refused("heightmap(\"a.tif\")", ESK_ERROR_READ, "cannot read 'a.tif': this program reads no such files");
    assert_refused("a = shapes(\"a.geojson\")", ESK_ERROR_READ, "this program reads no such files");
    assert_refused("a = shapes(\"a.geojson\", where: \"road\")", ESK_ERROR_RECIPE, "a property and its value");
    assert_refused("image(\"a.png\", size: 1km, cell: 2m)", ESK_ERROR_RECIPE, "'size' or 'cell', not both");
    assert_refused("heightmap(\"a.png\", range: [1])", ESK_ERROR_RECIPE, "a list of two lengths");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heightmap_passes_through_its_samples_and_marks_its_voids),
        cmocka_unit_test(between_samples_it_is_catmull_and_roms_spline_even_where_tiles_meet),
        cmocka_unit_test(a_void_in_a_rough_slope_is_filled_with_the_slope),
        cmocka_unit_test(a_raster_is_sized_and_placed_in_metres),
        cmocka_unit_test(only_a_file_as_it_was_read_has_its_own_grid),
        cmocka_unit_test(a_far_view_shows_the_same_land_without_its_roughness),
        cmocka_unit_test(filled_and_smoothed_rasters_have_the_same_bits_everywhere),
        cmocka_unit_test(outlines_turn_anticlockwise_and_holes_clockwise),
        cmocka_unit_test(shapes_are_sized_and_placed_with_their_widths),
        cmocka_unit_test(a_long_line_is_found_from_any_rectangle_that_meets_its_box),
        cmocka_unit_test(without_a_loader_no_file_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
