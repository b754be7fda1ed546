#include "export/map_key.h"
#include "formats/files.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 400, HEIGHT = 300 };

static esk_error error;
static uint8_t pixels[HEIGHT][WIDTH][3];

/// Lays a key with no words over a black map, in strips of `rows`. Returns whether the map had room for any of it.
static bool draw_key(const char *recipe, int width, double step, bool is_legend, int rows) {
    esk_world *world = make_world(recipe, NULL);
    const esk_grid window = {.size = sizeof window, .nx = width, .ny = HEIGHT, .nz = 1, .step = step};
    esk_map_subject subject;
    ASSERT_OK(esk_read_map_subject(world, &window, NULL, &subject, &error), error);
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    esk_arena arena = {.memory = &memory};
    esk_map_key key = {.subject = &subject};
    ASSERT_OK((is_legend ? esk_make_legend : esk_make_scale_bar)(&key, &arena, &error), error);
    const esk_panel *panel = is_legend ? &key.legend : &key.scale_bar;
    memset(pixels, 0, sizeof pixels);
    for (int row = 0; row < HEIGHT; row += rows)
        esk_panel_overlay(panel, &pixels[row][0][0], WIDTH, row, ESK_MIN(rows, HEIGHT - row));
    const bool has_room = panel->pixels != NULL;
    esk_arena_clear(&arena);
    esk_world_destroy(world);
    return has_room;
}

/// The longest run of a colour along a row.
static int longest_run(esk_rgb color) {
    uint8_t wanted[3];
    esk_rgb_store(color, wanted);
    int longest = 0;
    for (int row = 0; row < HEIGHT; row++)
        for (int i = 0, run = 0; i < WIDTH; i++) {
            run = memcmp(pixels[row][i], wanted, 3) == 0 ? run + 1 : 0;
            longest = ESK_MAX(longest, run);
        }
    return longest;
}

TEST(a_scale_bar_is_a_round_length_at_the_maps_own_scale) {
    assert_true(draw_key("0", WIDTH, 12.5, false, HEIGHT));
    assert_int_equal(longest_run(esk_rgb_of(ESK_PANEL_INK)), 1000 / 12.5);
    assert_true(draw_key("0", WIDTH, 0.004, false, HEIGHT));
    assert_int_equal(longest_run(esk_rgb_of(ESK_PANEL_INK)), 50); // 20 cm.
    assert_false(draw_key("0", 30, 1, false, HEIGHT));
}

static const char coast[] =
    "height = x - 100\nbiome = classify(sand: height < 0, snow: x > 999, rock: x > 390, else: grass)";

TEST(a_legend_lists_the_classes_that_show_and_the_water) {
    assert_true(draw_key(coast, WIDTH, 1, true, HEIGHT));
    esk_world *world = make_world(coast, NULL);
    const esk_layer *biome = esk_world_find_layer(world, "biome", NULL);
    for (const esk_class *entry = biome->classes; entry < biome->classes + 4; entry++)
        assert_int_equal(longest_run(esk_rgb_of(entry->color)) > 9, strstr("rock grass", entry->name) != NULL);
    assert_true(longest_run(esk_ramp_color(ESK_RAMP_WATER, 0.3F)) > 9);
    esk_world_destroy(world);
    assert_false(draw_key(coast, 30, 10, true, HEIGHT));
}

TEST(under_a_color_layer_each_biome_has_the_mean_of_its_paint) {
    assert_true(draw_key("height = 1\nbiome = classify(rock: x < 100, else: grass)\n"
                         "color = select(x < 100, \"#804020\", select(y < 150, \"#006000\", \"#00a040\"))",
                         WIDTH, 1, true, HEIGHT));
    assert_true(longest_run(esk_rgb_of(0x804020)) > 9 && longest_run(esk_rgb_of(0x008020)) > 9);
    assert_int_equal(longest_run(esk_ramp_color(ESK_RAMP_WATER, 0.3F)), 0);
}

TEST(a_key_is_the_same_in_any_strips) {
    static uint8_t whole[sizeof pixels];
    assert_true(draw_key("x", WIDTH, 1, true, HEIGHT));
    memcpy(whole, pixels, sizeof pixels);
    draw_key("x", WIDTH, 1, true, 7);
    assert_memory_equal(whole, pixels, sizeof pixels);
}

static void sum_ink(void *user, int x, int y, float ink) {
    assert_true(x >= -2 && x < 80 && y >= -20 && y < 6);
    *(float *)user += ink;
}

TEST(the_systems_font_draws_words_on_their_baseline) {
    esk_font *font;
    ASSERT_OK(esk_font_open(NULL, ESK_TYPEFACE_PLAIN, &font, &error), error);
    if (!font)
        skip();
    float ink = 0;
    assert_in_range(esk_font_draw(font, "50 km", 20, sum_ink, &ink), 40, 80);
    assert_true(ink > 100 && ink < 500);
    assert_int_equal(esk_font_close(font, ESK_OK, NULL), ESK_OK);
}

TEST(a_font_that_was_named_must_be_one) {
    write_file("notes.txt", "not a font");
    esk_world *world = make_world("x", NULL);
    const esk_grid window = ESK_GRID_DEFAULT;
    esk_bake_request request = {.size = sizeof request, .outputs = &(esk_output){.path = "a.png"}, .output_count = 1};
    request.has_legend = true;
    const char *const paths[] = {"notes.txt", "missing.ttf"}, *const causes[] = {"not a font", "No such file"};
    for (int n = 0; n < 2; n++) {
        request.font = paths[n];
        assert_int_equal(esk_bake_maps(world, &window, &request, &error), ESK_ERROR_READ);
        assert_contains(error.message, causes[n]);
    }
    assert_folder_holds("notes.txt ");
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_scale_bar_is_a_round_length_at_the_maps_own_scale),
        FOLDER_TEST(a_legend_lists_the_classes_that_show_and_the_water),
        FOLDER_TEST(under_a_color_layer_each_biome_has_the_mean_of_its_paint),
        FOLDER_TEST(a_key_is_the_same_in_any_strips),
        FOLDER_TEST(the_systems_font_draws_words_on_their_baseline),
        FOLDER_TEST(a_font_that_was_named_must_be_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
