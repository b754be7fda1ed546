// The viewer's scene, judged by its pictures. An argument is a pattern for the tests to run.
#include "easel.h"

#include "view/scene/quality.h"

#include <esker/materials.h>

#include <stdio.h>
#include <stdlib.h>

/// A whole number of every period in the scene and in RED_HILLS, near the world's edge.
#define FAR_OUT (15000 * 65536.0)

#define RED_HILLS                                                                                    \
    "height = 200m + 150m * perlin(wavelength: 512m, octaves: 7, persistence: 0.6, period: 4096m)\n" \
    "color = \"#e02020\"\n"

static const esk_lod_method methods[] = {ESK_LOD_QUADTREE, ESK_LOD_CLIPMAPS, ESK_LOD_ROAM};

static pose looking_down(double height) {
    return (pose){{0, 0, height}, 0, -90};
}

static bool is_red(pixel seen) {
    return seen.red > seen.blue && seen.red > seen.green;
}

static bool is_blue(pixel seen) {
    return seen.blue > seen.red + 20 && seen.blue > seen.green;
}

static int count_red(const picture *in) {
    int count = 0;
    for (int n = 0; n < PICTURE_PIXELS; n++)
        count += is_red(in->pixels[n]);
    return count;
}

TEST(each_method_draws_a_peak_where_it_stands) {
    easel_show("height = 10m + 300m * max(radial(400m), 0)\ncolor = \"#e02020\"");
    const pose from = {{0, -900, 100}, 0, 0};
    for (size_t n = 0; n < ESK_COUNT(methods); n++) {
        easel.settings.method = methods[n];
        const picture seen = paint_complete(from);
        assert_true(is_red(pixel_of(&seen, from, (esk_vector){0, 0, 280})));
        assert_true(is_blue(pixel_of(&seen, from, (esk_vector){0, 0, 335})));
        assert_true(is_blue(pixel_of(&seen, from, (esk_vector){200, 0, 280})));
    }
}

TEST(no_method_shows_a_crack_while_land_streams_in_far_from_the_origin) {
    easel_show(RED_HILLS);
    for (size_t n = 0; n < ESK_COUNT(methods); n++) {
        easel.settings.method = methods[n];
        pose at = {{FAR_OUT, -FAR_OUT, 420}, 30, -45};
        paint_complete(at);
        for (int frame = 0; frame < 20; frame++) {
            at.position.x += 37, at.position.y += 53, at.yaw += 4;
            const picture seen = paint_frame(at, 0.05);
            assert_int_equal(count_red(&seen), PICTURE_PIXELS);
        }
    }
}

/// There a float could only tell places 64 m apart.
TEST(a_repeating_world_looks_the_same_far_out_and_a_step_of_centimetres_shows) {
    easel_show(RED_HILLS);
    esk_world *world = make_world(RED_HILLS, NULL);
    const pose near = {{10.3, 20.7, sample_at(world, "height", 10.3, 20.7, 0) + 2}, 40, -30};
    esk_world_destroy(world);
    pose far = near;
    far.position.x += FAR_OUT, far.position.y -= FAR_OUT;
    const picture here = paint_complete(near), there = paint_complete(far);
    assert_true(share_changed(&here, &there, 1) < 0.002);
    far.position.x += 0.05;
    const picture stepped = paint_complete(far);
    assert_true(share_changed(&there, &stepped, 1) > 0.1);
}

/// Holds the camera still until the view is complete. At least `least` of the picture has to change meanwhile, and no
/// frame may bring more than `most_at_once` of that.
static void assert_changes_by_degrees(pose at, double least, double most_at_once) {
    const picture first = paint_frame(at, 0.01);
    picture last = first;
    double largest_step = 0;
    while (!easel.progress.is_complete) {
        const picture next = paint_frame(at, 0.01);
        largest_step = fmax(largest_step, share_changed(&last, &next, 16));
        last = next;
    }
    const double whole = share_changed(&first, &last, 16);
    assert_true(whole > least);
    assert_true(largest_step < most_at_once * whole);
}

TEST(finer_land_comes_in_by_degrees) {
    easel_show(RED_HILLS);
    paint_complete(looking_down(20000));
    assert_changes_by_degrees((pose){{0, 0, 600}, 0, -50}, 0.2, 0.1);
}

TEST(finer_buildings_come_in_by_degrees) {
    easel_show("v = village(on: 30m, houses: 20)\nheight = 30m\nroads = v.roads\nbuildings = v.buildings");
    paint_complete(looking_down(2000));
    assert_changes_by_degrees((pose){{0, -20, 42}, 0, -25}, 0.01, 0.2);
}

TEST(a_town_and_a_wood_that_come_late_come_by_degrees) {
    easel_show("v = village(on: 30m, houses: 20)\nheight = 30m\nbuildings = v.buildings\ncolor = \"#e02020\"");
    const pose low = {{0, -20, 42}, 0, -25};
    easel.settings.shows_buildings = false;
    paint_complete(low);
    easel.settings.shows_buildings = true;
    assert_changes_by_degrees(low, 0.05, 0.2);

    easel_show("height = 10m\ncolor = \"#e02020\"\ntrees = scatter(on: height, spacing: 20m)");
    easel.settings.shows_trees = false;
    paint_complete(looking_down(150));
    easel.settings.shows_trees = true;
    assert_changes_by_degrees(looking_down(150), 0.05, 0.2);
}

TEST(caves_gain_and_lose_detail_by_degrees) {
    easel_show("height = 40m + 12m * perlin(wavelength: 40m, octaves: 2)\nwater = -500m\nsolid = solid(height)");
    paint_complete(looking_down(3000));
    const pose low = {{0, 0, 90}, 0, -50};
    assert_changes_by_degrees(low, 0.1, 0.2);

    // The land is chosen from afar, and watched from near.
    paint_frame(looking_down(3000), 0);
    easel.settings.is_frozen = true;
    assert_changes_by_degrees(low, 0.1, 0.2);
}

TEST(the_smallest_clipmaps_reach_the_far_corner_of_a_block) {
    easel_show("extent = 2km\nheight = 10m\nwater = -500m\ncolor = \"#e02020\"");
    easel.settings.method = ESK_LOD_CLIPMAPS, easel.settings.quality = 0, easel.settings.chunk_cells = 64;
    const pose from = {{-1500, -1500, 900}, 45, -20};
    const picture seen = paint_complete(from);
    assert_true(is_red(pixel_of(&seen, from, (esk_vector){750, 750, 10})));
}

TEST(a_tower_casts_a_shadow_as_long_as_the_sun_is_low) {
    easel_show("height = 10m + 100m * (abs(x) < 20m) * (abs(y) < 60m)\ncolor = \"#c0c0c0\"");
    easel.settings.quality = SCENE_BEST_QUALITY, easel.settings.sun_bearing = 270, easel.settings.sun_elevation = 30;
    const pose from = looking_down(600);
    const picture unshaded = paint_complete(from);
    easel.settings.shows_shadows = true;
    const picture shaded = paint_complete(from);
    const double tip = 20 + 100 / tan(30 * DEGREE);
    const esk_vector within = {tip - 35, 0, 10}, outside[] = {{tip + 25, 0, 10}, {-100, 0, 10}, {100, 100, 10}};
    assert_true(brightness(pixel_of(&shaded, from, within)) < brightness(pixel_of(&unshaded, from, within)) - 80);
    for (size_t n = 0; n < ESK_COUNT(outside); n++)
        assert_near(brightness(pixel_of(&shaded, from, outside[n])), brightness(pixel_of(&unshaded, from, outside[n])),
                    6);
}

TEST(water_hides_what_is_below_its_level_and_moves_while_the_land_does_not) {
    easel_show("height = 0.5 * x\nwater = 0m\ncolor = \"#e02020\"");
    const pose from = looking_down(150);
    const esk_vector sea = {-60, 0, 0}, land = {10, 0, 5};
    const picture wet = paint_complete(from);
    assert_true(is_blue(pixel_of(&wet, from, sea)) && is_red(pixel_of(&wet, from, land)));
    assert_false(easel.progress.needs_frame);

    easel.settings.keeps_water_moving = true;
    paint_frame(from, 0.2), paint_frame(from, 0.2);
    const picture later = paint_frame(from, 0.2);
    assert_true(easel.progress.needs_frame && share_changed(&wet, &later, 1) > 0.01);
    assert_int_equal(brightness(pixel_of(&wet, from, land)), brightness(pixel_of(&later, from, land)));

    easel.settings.shows_water = false;
    const picture drained = paint_complete(from);
    assert_false(is_blue(pixel_of(&drained, from, sea)));
}

TEST(no_bed_shows_through_deep_water_where_it_is_seen_edge_on) {
    easel_show("height = -25m - 900m * abs(perlin(wavelength: 700m))\nwater = 0m");
    const picture seen = paint_complete((pose){{0, 0, 600}, 0, -10});
    for (int n = 0; n < PICTURE_PIXELS / 2; n++)
        assert_true(is_blue(seen.pixels[n]));
}

/// How well the picture matches an earlier one that is moved this many pixels east: the less, the better.
static double mismatch(const picture *earlier, const picture *later, int east) {
    double sum = 0;
    for (int j = PICTURE_HEIGHT / 2 - 10; j < PICTURE_HEIGHT / 2 + 10; j++)
        for (int n = j * PICTURE_WIDTH + 20; n < (j + 1) * PICTURE_WIDTH - 20; n++)
            sum += abs(brightness(later->pixels[n]) - brightness(earlier->pixels[n - east]));
    return sum;
}

TEST(ripples_ride_a_river_downstream) {
    for (int way = -1; way <= 1; way += 2) {
        char recipe[300];
        snprintf(recipe, sizeof recipe,
                 "height = 9m\nwater = 10m + 0 * x\nrivers = line([[%d, 0, 60], [%d, 0, 10]], width: 40m)", -200 * way,
                 200 * way);
        easel_show(recipe);
        easel.settings.quality = 3;
        picture last = paint_complete(looking_down(20));
        double downstream = 0, upstream = 0;
        for (int frame = 0; frame < 10; frame++) {
            const picture next = paint_frame(looking_down(20), 0.1);
            downstream += mismatch(&last, &next, 3 * way), upstream += mismatch(&last, &next, -3 * way);
            last = next;
        }
        assert_true(downstream < 0.7 * upstream);
    }
}

TEST(a_world_without_air_has_a_black_sky) {
    easel_show("height = 10m\nair = 0\ncolor = \"#e02020\"");
    easel.settings.shows_clouds = true, easel.settings.haze = 1;
    const picture seen = paint_complete((pose){{0, 0, 20}, 65, 10});
    assert_true(is_red(seen.pixels[0]));
    for (int n = PICTURE_PIXELS / 2; n < PICTURE_PIXELS; n++)
        assert_true(brightness(seen.pixels[n]) < 12);
}

TEST(a_hill_hides_a_box_behind_it_and_not_one_before_it) {
    easel_show("height = 10m + 300m * max(radial(400m), 0)\ncolor = \"#e02020\"");
    const pose from = {{0, -900, 100}, 0, 0};
    const scene_box boxes[] = {{{0, 500, 200}, {30, 30, 30}, 0x2020ff}, {{0, -500, 80}, {10, 10, 10}, 0x2020ff}};
    easel.overlays = (scene_overlays){.boxes = boxes, .box_count = ESK_COUNT(boxes)};
    const picture seen = paint_complete(from);
    assert_true(is_red(pixel_of(&seen, from, (esk_vector){0, 500, 200})));
    assert_true(is_blue(pixel_of(&seen, from, (esk_vector){0, -500, 80})));
}

TEST(trees_cover_the_ground_near_and_far_unless_hidden) {
    easel_show("height = 10m\ncolor = \"#e02020\"\ntrees = scatter(on: height, spacing: 8m)");
    const double heights[] = {35, 250};
    for (size_t n = 0; n < ESK_COUNT(heights); n++) {
        const picture wooded = paint_complete(looking_down(heights[n]));
        assert_true(count_red(&wooded) < 0.8 * PICTURE_PIXELS && scene_describe(easel.view).trees > 0);
    }
    easel.settings.shows_trees = false;
    const picture bare = paint_complete(looking_down(250));
    assert_int_equal(count_red(&bare), PICTURE_PIXELS);
}

TEST(grass_stands_on_green_ground_alone) {
    const pose crouching = {{1, 1, 10.05}, 0, 25};
    easel_show("height = 10m\ncolor = \"#60a040\"");
    easel.settings.quality = SCENE_BEST_QUALITY;
    const picture grassy = paint_complete(crouching);
    easel.settings.shows_trees = false;
    const picture mown = paint_complete(crouching);
    easel_show("height = 10m\ncolor = \"#d0b080\"");
    easel.settings.quality = SCENE_BEST_QUALITY;
    const picture sandy = paint_complete(crouching);
    assert_true(share_changed(&mown, &grassy, 30) > 0.05);
    assert_true(share_changed(&mown, &sandy, 30) < 0.001);
}

TEST(a_village_is_drawn_unless_hidden) {
    easel_show("v = village(on: 30m, houses: 20)\nheight = v.height\nroads = v.roads\nbuildings = v.buildings");
    const picture built = paint_complete(looking_down(700));
    assert_in_range(scene_describe(easel.view).buildings, 15, 60);
    easel.settings.shows_buildings = false;
    const picture bare = paint_complete(looking_down(700));
    assert_true(share_changed(&built, &bare, 20) > 0.005);
    assert_int_equal(scene_describe(easel.view).buildings, 0);
}

TEST(a_cave_has_a_roof) {
    easel_show("height = 50m\nwater = -500m\ncolor = \"#e02020\"\nsolid = min(solid(height), abs(z) - 10m)");
    const picture inside = paint_complete((pose){{0, 0, 0}, 0, 90}),
                  outside = paint_complete((pose){{0, 0, 60}, 0, 90});
    assert_int_equal(count_red(&inside), PICTURE_PIXELS);
    assert_int_equal(count_red(&outside), 0);
}

TEST(nothing_grows_under_a_roof) {
    easel_show("height = 22m\nwater = -500m\ncolor = \"#30c030\"\nsolid = min(solid(height), abs(z - 11m) - 4m)");
    const pixel floor = paint_complete(looking_down(13)).pixels[PICTURE_PIXELS / 2],
                turf = paint_complete(looking_down(30)).pixels[PICTURE_PIXELS / 2];
    assert_true(floor.red > floor.green && brightness(floor) > 100);
    assert_true(turf.green > turf.red + 50);
}

TEST(a_far_cave_is_no_window_on_the_land_behind_its_hill) {
    easel_show("height = 300m * (abs(y) < 200m) + 300m * (y > 400m)\nwater = -500m\ncolor = \"#e02020\"\n"
               "solid = min(solid(height), max(abs(z - 80m) - 60m, y))");
    easel.settings.sun_bearing = 180, easel.settings.sun_elevation = 60;
    const pose from = {{0, -500, 80}, 0, 0};
    const picture seen = paint_complete(from);
    assert_true(pixel_of(&seen, from, (esk_vector){0, -200, 190}).red > 120);
    assert_true(pixel_of(&seen, from, (esk_vector){0, 0, 80}).red < 50);
}

TEST(a_wide_dig_has_a_floor_in_daylight_from_afar) {
    easel_show("height = 0m");
    esk_world *world = make_world("height = 50m\nwater = -900m\ncolor = \"#e02020\"\nsolid = solid(height)", NULL);
    esk_edits *edits;
    esk_error error;
    ASSERT_OK(esk_edits_create(world, &edits, &error), error);
    ASSERT_OK(scene_set_world(easel.view, world, edits, &error), error);
    easel.settings.sun_elevation = 80;
    const pose from = looking_down(600);
    const picture level = paint_complete(from);
    esk_edit pit = ESK_EDIT_DEFAULT;
    pit.kind = ESK_EDIT_CARVE, pit.z = 50, pit.radius = 250;
    ASSERT_OK(esk_edits_add(edits, &pit, &error), error);
    const picture dug = paint_complete(from);
    assert_true(share_changed(&level, &dug, 8) > 0.05);
    assert_int_equal(count_red(&dug), PICTURE_PIXELS);
    assert_true(pixel_of(&dug, from, (esk_vector){0, 0, -200}).red > 150);
    easel_show("height = 0m");
    esk_edits_destroy(edits);
    esk_world_destroy(world);
}

TEST(false_colour_is_the_maps) {
    const char *recipe = "height = 10m\nwarmth = x";
    easel_show(recipe);
    snprintf(easel.settings.false_layer, sizeof easel.settings.false_layer, "warmth");
    easel.settings.false_range = (esk_interval){-100, 100};
    easel.settings.sun_elevation = 50; // At which level ground is neither lightened nor shaded.
    const picture seen = paint_complete(looking_down(200));
    esk_world *world = make_world(recipe, NULL);
    for (int x = -80; x <= 80; x += 40) {
        const uint32_t wanted =
            esk_false_color(esk_world_find_layer(world, "warmth", NULL), easel.settings.false_range, (float)x);
        const pixel got = pixel_of(&seen, looking_down(200), (esk_vector){x, 0, 10});
        assert_near(got.red, wanted >> 16, 6), assert_near(got.green, wanted >> 8 & 255, 6);
        assert_near(got.blue, wanted & 255, 6);
    }
    esk_world_destroy(world);
}

TEST(wireframe_darkens_edges_and_a_frozen_view_keeps_its_land) {
    easel_show(RED_HILLS);
    const pose north = {{0, 0, 500}, 0, -30}, south = {{0, 0, 500}, 180, -30};
    const picture plain = paint_complete(north);
    const size_t triangles = scene_describe(easel.view).triangles;
    easel.settings.is_wireframe = true;
    const picture wired = paint_complete(north);
    assert_true(share_changed(&plain, &wired, 20) > 0.05);

    easel.settings.is_wireframe = false, easel.settings.is_frozen = true;
    const picture behind = paint_complete(south);
    assert_int_equal(scene_describe(easel.view).triangles, triangles);
    assert_true(count_red(&behind) < PICTURE_PIXELS / 2);
}

TEST(an_edit_shows_and_a_world_without_heights_changes_nothing) {
    easel_show("height = 0m");
    esk_world *world = make_world("height = 10m\ncolor = \"#e02020\"", NULL), *flat = make_world("depth = x", NULL);
    esk_edits *edits;
    esk_error error;
    ASSERT_OK(esk_edits_create(world, &edits, &error), error);
    ASSERT_OK(scene_set_world(easel.view, world, edits, &error), error);
    const pose from = {{0, -300, 30}, 0, 0};
    const picture before = paint_complete(from);
    esk_edit mound = ESK_EDIT_DEFAULT;
    mound.radius = 60, mound.amount = 80;
    ASSERT_OK(esk_edits_add(edits, &mound, &error), error);
    const picture after = paint_complete(from);
    assert_true(is_blue(pixel_of(&before, from, (esk_vector){0, 0, 70})));
    assert_true(is_red(pixel_of(&after, from, (esk_vector){0, 0, 70})));

    assert_int_not_equal(scene_set_world(easel.view, flat, NULL, &error), ESK_OK);
    assert_contains(error.message, "height");
    const picture still = paint_complete(from);
    assert_true(share_changed(&after, &still, 0) == 0);
    easel_show("height = 0m");
    esk_edits_destroy(edits);
    esk_world_destroy(world), esk_world_destroy(flat);
}

TEST(chunks_of_any_size_give_the_finest_ground_underfoot) {
    easel_show("height = 10m\ncolor = mix(\"#2020e0\", \"#e02020\", abs(x) < 3m)");
    for (easel.settings.chunk_cells = 16; easel.settings.chunk_cells <= 256; easel.settings.chunk_cells *= 16) {
        const picture seen = paint_complete(looking_down(30));
        assert_true(is_red(pixel_of(&seen, looking_down(30), (esk_vector){0, 0, 10})));
        assert_true(is_blue(pixel_of(&seen, looking_down(30), (esk_vector){7, 0, 10})));
    }
}

TEST(quality_settles_on_the_best_that_keeps_ten_frames_a_second) {
    static const double machines[][SCENE_BEST_QUALITY + 1] = {
        {0.2, 0.3, 0.4, 0.6, 0.9, 1.3}, {0.02, 0.03, 0.04, 0.2, 0.3, 0.4}, {0.005, 0.01, 0.01, 0.02, 0.02, 0.03}};
    static const int best[] = {0, 2, SCENE_BEST_QUALITY};
    for (size_t n = 0; n < ESK_COUNT(machines); n++) {
        governor timer;
        governor_open(&timer);
        assert_true(timer.is_software);
        int frames_at_best = 0;
        for (int frame = 0; frame < 2000; frame++) {
            governor_judge(&timer, machines[n][timer.number]);
            frames_at_best += timer.number == best[n];
        }
        assert_true(frames_at_best > 1900);
        governor_close(&timer);
    }
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        // These two go first, since the waves' clock runs on through later tests for as long as land takes to come.
        cmocka_unit_test(water_hides_what_is_below_its_level_and_moves_while_the_land_does_not),
        cmocka_unit_test(ripples_ride_a_river_downstream),
        cmocka_unit_test(each_method_draws_a_peak_where_it_stands),
        cmocka_unit_test(no_method_shows_a_crack_while_land_streams_in_far_from_the_origin),
        cmocka_unit_test(a_repeating_world_looks_the_same_far_out_and_a_step_of_centimetres_shows),
        cmocka_unit_test(finer_land_comes_in_by_degrees),
        cmocka_unit_test(finer_buildings_come_in_by_degrees),
        cmocka_unit_test(a_town_and_a_wood_that_come_late_come_by_degrees),
        cmocka_unit_test(caves_gain_and_lose_detail_by_degrees),
        cmocka_unit_test(the_smallest_clipmaps_reach_the_far_corner_of_a_block),
        cmocka_unit_test(a_tower_casts_a_shadow_as_long_as_the_sun_is_low),
        cmocka_unit_test(no_bed_shows_through_deep_water_where_it_is_seen_edge_on),
        cmocka_unit_test(a_world_without_air_has_a_black_sky),
        cmocka_unit_test(a_hill_hides_a_box_behind_it_and_not_one_before_it),
        cmocka_unit_test(trees_cover_the_ground_near_and_far_unless_hidden),
        cmocka_unit_test(grass_stands_on_green_ground_alone),
        cmocka_unit_test(a_village_is_drawn_unless_hidden),
        cmocka_unit_test(a_cave_has_a_roof),
        cmocka_unit_test(nothing_grows_under_a_roof),
        cmocka_unit_test(a_far_cave_is_no_window_on_the_land_behind_its_hill),
        cmocka_unit_test(a_wide_dig_has_a_floor_in_daylight_from_afar),
        cmocka_unit_test(false_colour_is_the_maps),
        cmocka_unit_test(wireframe_darkens_edges_and_a_frozen_view_keeps_its_land),
        cmocka_unit_test(an_edit_shows_and_a_world_without_heights_changes_nothing),
        cmocka_unit_test(chunks_of_any_size_give_the_finest_ground_underfoot),
        cmocka_unit_test(quality_settles_on_the_best_that_keeps_ten_frames_a_second),
    };
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    return cmocka_run_group_tests(tests, easel_open, easel_close);
}
