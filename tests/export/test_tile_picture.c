#include "formats/files.h"

enum { TILES = 12, SIDE = TILES * ESK_TILE_PIXELS };

static esk_error error;

static esk_world *make_shore(void) {
    return make_world("height = x + 9m * perlin(wavelength: 40m)\nbiome = classify(sea: height < 0, else: grass)",
                      NULL);
}

static esk_grid window_of(int64_t i0, int64_t j0, int tiles) {
    return (esk_grid){
        .size = sizeof(esk_grid), .i0 = i0, .j0 = j0, .nx = tiles + 1, .ny = tiles + 1, .nz = 1, .step = 8};
}

TEST(the_sea_is_blue_and_the_grass_green) {
    static uint8_t pixels[SIDE][SIDE][3];
    esk_world *world = make_shore();
    const esk_grid window = window_of(-TILES / 2, 0, TILES);
    ASSERT_OK(esk_draw_tile_map(world, &window, NULL, &pixels[0][0][0], &error), error);
    int west = 0, east = 0;
    for (int row = 0; row < SIDE; row++) {
        west += pixels[row][0][2] > pixels[row][0][1];
        east += pixels[row][SIDE - 1][1] > pixels[row][SIDE - 1][2];
    }
    assert_int_equal(west, SIDE);
    assert_int_equal(east, SIDE);
    esk_world_destroy(world);
}

TEST(a_part_has_the_pixels_of_the_whole) {
    static uint8_t whole[SIDE][SIDE][3], part[SIDE / 2][SIDE / 2][3];
    esk_world *world = make_shore();
    const esk_grid all = window_of(-TILES / 2, -3, TILES), south_east = window_of(0, -3, TILES / 2);
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    ASSERT_OK(esk_fit_map_style(world, &all, &style, &error), error);
    ASSERT_OK(esk_draw_tile_map(world, &all, &style, &whole[0][0][0], &error), error);
    ASSERT_OK(esk_draw_tile_map(world, &south_east, &style, &part[0][0][0], &error), error);
    for (int row = 0; row < SIDE / 2; row++)
        assert_memory_equal(part[row], whole[SIDE / 2 + row][SIDE / 2], sizeof part[row]);
    esk_world_destroy(world);
}

TEST(a_window_without_a_tile_is_refused) {
    uint8_t pixel[3];
    esk_world *world = make_shore();
    const esk_grid corner = window_of(0, 0, 0);
    assert_int_equal(esk_draw_tile_map(world, &corner, NULL, pixel, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "at least 2x2");
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sea_is_blue_and_the_grass_green),
        cmocka_unit_test(a_part_has_the_pixels_of_the_whole),
        cmocka_unit_test(a_window_without_a_tile_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
