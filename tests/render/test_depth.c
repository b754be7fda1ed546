// What the first rays meet, against collision and closed forms.
#include "base/maths.h"
#include "geometry/vectors.h"
#include "render/vista.h"
#include "support/pictures.h"
#include "world/world.h"

#include <stdlib.h>

static const char rough_hills[] = "height = 300m + 160m * perlin(wavelength: 700m, octaves: 9)\n";

/// A world's ground in a space, as a game has it.
typedef struct collision {
    esk_space *space;
    esk_scenery *scenery;
} collision;

static collision collision_of(const esk_world *world) {
    collision made;
    esk_error error;
    ASSERT_OK(esk_space_create(NULL, &made.space, &error), error);
    ASSERT_OK(esk_scenery_create(world, made.space, NULL, &made.scenery, &error), error);
    return made;
}

static void free_collision(collision *made) {
    esk_scenery_destroy(made->scenery);
    esk_space_destroy(made->space);
}

static esk_hit collide_ray(const collision *with, esk_ray ray) {
    esk_hit hit;
    esk_error error;
    ASSERT_OK(esk_scenery_load_along(with->scenery, &ray, 1, &error), error);
    ASSERT_OK(esk_space_ray(with->space, ray, NULL, &hit, &error), error);
    return hit;
}

static double pixel_angle(const esk_render_options *options) {
    return 2 * tan(options->fov * ESK_PI / 360) / options->width;
}

/// The ground is all level 0 while a pixel is under 0.48 of its step.
static void check_near_depths(double x, double y) {
    esk_world *world = make_world(rough_hills, NULL);
    const esk_render_options options =
        small_view(96, 64, (esk_vector){x, y, sample_at(world, "height", x, y, 0) + 12}, 71, -28);
    picture taken = take_picture(world, &options);
    collision with = collision_of(world);
    const double far = 0.48 * 2 / pixel_angle(&options) - 4;
    size_t compared = 0;
    for (size_t n = 0; n < taken.pixels; n++) {
        const esk_ray ray = ray_of_pixel(&taken, n);
        const double reach = far / esk_length(ray.travel);
        const esk_hit hit = collide_ray(&with, (esk_ray){ray.origin, esk_times(ray.travel, reach)});
        if (hit.is_hit) {
            assert_near(taken.depths[n], hit.share * reach, 1e-4);
            assert_true(esk_dot(esk_vector_of(&taken.normals[3 * n]), hit.normal) > 0.9);
        }
        assert_true(hit.is_hit || taken.depths[n] > reach - 1e-4);
        compared += hit.is_hit;
    }
    assert_true(compared > taken.pixels / 2);
    free_collision(&with), free_picture(&taken), esk_world_destroy(world);
}

TEST(near_depths_are_those_of_collision_rays_even_far_from_the_origin) {
    check_near_depths(40, -25);
    check_near_depths(-999999900.25, 987654321.5);
}

TEST(far_points_are_within_a_pixel_of_the_ground_of_collision) {
    esk_world *world = make_world(rough_hills, NULL);
    const esk_render_options options = small_view(160, 60, (esk_vector){0, 0, 620}, 200, -17);
    picture taken = take_picture(world, &options);
    collision with = collision_of(world);
    double farthest = 0;
    for (size_t n = 0; n < taken.pixels; n += 23) {
        if (taken.classes[n] == ESK_SEEN_SKY)
            continue;
        const esk_vector at = point_of_pixel(&taken, n);
        const esk_hit hit = collide_ray(&with, (esk_ray){{at.x, at.y, 600}, {0, 0, -600}});
        assert_near((at.z - hit.point.z) * hit.normal.z, 0,
                    pixel_angle(&options) * esk_length(esk_minus(at, options.eye)));
        farthest = ESK_MAX(farthest, taken.depths[n]);
    }
    assert_true(farthest > 2500);
    free_collision(&with), free_picture(&taken), esk_world_destroy(world);
}

/// The height at the edge of a tile, by its own triangles.
static float height_by_tile(const esk_relief_tile *tile, double x, double y) {
    return esk_value_at_place(tile->samples->heights, esk_place_in_tile(tile, x, y));
}

static void assert_no_steps_between_tiles(const esk_relief_tree *relief) {
    size_t meetings = 0;
    for (size_t n = 0; n < relief->leaves.count; n++) {
        const esk_relief_tile *tile = relief->leaves.items[n];
        for (int k = 0; k < 4 * ESK_RELIEF_CELLS; k++) {
            const int side = k % 4, cell = k / 4;
            const double along = (cell + 0.3) * tile->tree.step, across = side % 2 ? tile->side + 1e-6 : -1e-6;
            const double x = tile->x + (side < 2 ? along : across), y = tile->y + (side < 2 ? across : along);
            const esk_relief_tile *beside = esk_relief_tile_at(relief, NULL, x, y);
            if (beside && !beside->is_out_of_sight && !tile->is_out_of_sight)
                assert_near(height_by_tile(tile, x, y), height_by_tile(beside, x, y), 0.01);
            meetings += beside && beside->level != tile->level;
        }
    }
    assert_true(meetings > 1000);
}

/// Unmixed, the levels of these hills differ by metres.
TEST(tiles_of_different_levels_meet_without_a_step) {
    esk_world *world = make_world(rough_hills, NULL);
    esk_render_options options = small_view(400, 200, (esk_vector){13, 7, 480}, 33, -10);
    options.ground_step = 2;
    esk_vista *vista = calloc(1, sizeof *vista);
    esk_error error;
    ASSERT_OK(esk_make_vista(vista, world, &options, (esk_progress){0}, &error), error);
    assert_true(vista->relief.thrift == 1);
    assert_no_steps_between_tiles(&vista->relief);
    esk_clear_vista(vista), free(vista), esk_world_destroy(world);
}

/// Left to itself, this view would have thousands.
TEST(a_narrow_view_of_the_horizon_keeps_to_its_tiles_and_still_has_no_step) {
    esk_world *world = make_world("height = 20m * perlin(wavelength: 200m)", NULL);
    esk_render_options options = small_view(1280, 720, (esk_vector){13, 7, 300}, 33, -1);
    options.fov = 4, options.reach = 40e3;
    const esk_lens lens = esk_lens_of(&options);
    esk_relief_tree relief = {
        .world = world, .lens = &lens, .materials = esk_materials_of(world), .ground_step = 2, .most_tiles = 400};
    esk_crew crew;
    esk_error error;
    ASSERT_OK(esk_gather_crew(&crew, esk_world_workers(world), esk_world_memory(world), &error), error);
    ASSERT_OK(esk_make_relief(&relief, &crew, (esk_progress){0}, &error), error);
    assert_in_range(relief.leaves.count, 200, 800);
    assert_no_steps_between_tiles(&relief);
    esk_dismiss_crew(&crew), esk_world_destroy(world);
}

TEST(land_behind_a_ridge_is_left_coarse_and_none_of_that_is_seen) {
    esk_world *world = make_world("height = 20m + 15m * perlin(wavelength: 90m) + 500m * radial(400m, at: [0, 700m]) * "
                                  "(radial(400m, at: [0, 700m]) > 0)",
                                  NULL);
    esk_render_options options = small_view(400, 100, (esk_vector){0, 0, 90}, 0, 0);
    options.ground_step = 2;
    esk_vista *vista = calloc(1, sizeof *vista);
    esk_error error;
    ASSERT_OK(esk_make_vista(vista, world, &options, (esk_progress){0}, &error), error);
    ASSERT_OK(esk_ready_eye_rays(vista, false, &error), error);
    size_t hidden = 0;
    for (size_t n = 0; n < vista->relief.leaves.count; n++)
        hidden += vista->relief.leaves.items[n]->is_out_of_sight;
    assert_true(hidden > 0);
    for (int y = 0; y < options.height; y++)
        for (int x = 0; x < options.width; x++) {
            const esk_beam beam = esk_lens_beam(&vista->lens, x + 0.5, y + 0.5);
            const esk_relief_tile *met = NULL;
            const double whole = esk_cast_at_relief(&vista->relief, &beam, (esk_ray_span){0, 3000}, &met);
            assert_true(whole < 0 || !met->is_out_of_sight);
            assert_true(whole < 0 ||
                        esk_head_start(&vista->starts, x, y) <= whole * esk_dot(beam.direction, vista->lens.forward));
        }
    esk_clear_vista(vista), free(vista), esk_world_destroy(world);
}

/// The last views have the middles of pixels on the edges of cells and tiles, and the eye a hair above the ground.
TEST(depths_that_are_drawn_are_those_of_rays_that_are_cast) {
    esk_world *world = make_world(rough_hills, NULL);
    const double ground = sample_at(world, "height", 0, 0, 0);
    const struct {
        double above, yaw, pitch, fov;
    } views[] = {{200, 33, -10, 55}, {30, 200, 5, 140}, {500, 0, -90, 90}, {0.01, 90, 0, 90}};
    for (size_t n = 0; n < ESK_COUNT(views); n++) {
        esk_render_options options =
            small_view(301, 45, (esk_vector){0, 0, ground + views[n].above}, views[n].yaw, views[n].pitch);
        options.ground_step = 2, options.reach = 3000, options.fov = views[n].fov;
        esk_vista *vista = calloc(1, sizeof *vista);
        esk_error error;
        ASSERT_OK(esk_make_vista(vista, world, &options, (esk_progress){0}, &error), error);
        ASSERT_OK(esk_ready_eye_rays(vista, true, &error), error);
        esk_caster caster = {.vista = vista};
        int hits = 0;
        for (int y = 0; y < options.height; y++)
            for (int x = 0; x < options.width; x++) {
                const esk_beam beam = esk_lens_beam(&vista->lens, x + 0.5, y + 0.5);
                esk_strike drawn, cast;
                esk_strike_from_eye(&caster, &beam, x, y, true, &drawn);
                esk_strike_along(&caster, &beam, &cast);
                assert_int_equal(drawn.struck, cast.struck);
                assert_near(drawn.distance, cast.distance,
                            1e-6 * cast.distance + 3e-5); // A float's step in these heights.
                hits += cast.struck == ESK_STRUCK_RELIEF;
            }
        assert_true(hits > 2000);
        esk_clear_vista(vista), free(vista);
    }
    esk_world_destroy(world);
}

TEST(a_volumes_depths_are_close_to_those_of_collision_rays) {
    esk_world *world = make_world("solid = 7m * perlin(wavelength: 30m, dims: 3) + 20m - z", NULL);
    esk_render_options options = small_view(160, 40, (esk_vector){0, 0, 36}, 30, -50);
    options.fov = 40;
    picture taken = take_picture(world, &options);
    collision with = collision_of(world);
    for (size_t n = 0; n < taken.pixels; n += 7) {
        const esk_ray ray = ray_of_pixel(&taken, n);
        const esk_hit hit = collide_ray(&with, (esk_ray){ray.origin, esk_times(ray.travel, 50)});
        assert_true(hit.is_hit);
        assert_near(esk_dot(esk_minus(point_of_pixel(&taken, n), hit.point), hit.normal), 0, 0.1);
    }
    free_collision(&with), free_picture(&taken), esk_world_destroy(world);
}

TEST(a_floating_ball_has_the_depths_and_normals_of_a_sphere) {
    const esk_render_options options = small_view(64, 64, (esk_vector){0, -90, 0}, 0, 0);
    picture taken = picture_of("solid = 30m - sqrt(x * x + y * y + z * z)", &options);
    for (size_t n = 0; n < taken.pixels; n++) {
        const esk_ray ray = ray_of_pixel(&taken, n);
        const double miss = esk_length(esk_cross(ray.origin, esk_direction(ray.travel)));
        if (fabs(miss - 30) > 1)
            assert_int_equal(taken.classes[n], miss < 30 ? ESK_SEEN_GROUND : ESK_SEEN_SKY);
        if (miss < 29) {
            assert_near(esk_length(point_of_pixel(&taken, n)), 30, 0.5 * pixel_angle(&options) * taken.depths[n]);
            assert_true(esk_dot(esk_vector_of(&taken.normals[3 * n]), esk_direction(point_of_pixel(&taken, n))) > 0.99);
        }
    }
    free_picture(&taken);
}

TEST(water_is_met_at_its_level_and_the_ground_has_its_biome) {
    const esk_render_options options = small_view(80, 50, (esk_vector){0, 0, 160}, 0, -40);
    picture taken =
        picture_of("height = 100m + x / 4\nwater = 90m\nbiome = classify(rock: x > 20m, else: grass)", &options);
    for (size_t n = 0; n < taken.pixels; n++) {
        const esk_vector at = point_of_pixel(&taken, n);
        assert_near(at.z, ESK_MAX(100 + at.x / 4, 90), 1e-3);
        if (fabs(at.x + 40) > 1 && fabs(at.x - 20) > 4)
            assert_int_equal(taken.classes[n], at.x < -40 ? ESK_SEEN_WATER : ESK_SEEN_BIOMES + (at.x < 20));
    }
    assert_true(count_of_class(&taken, ESK_SEEN_WATER) > 100 && count_of_class(&taken, ESK_SEEN_BIOMES) > 100);
    free_picture(&taken);
}

TEST(trees_stand_where_the_world_has_them) {
    esk_world *world = make_world("height = 5m\ntrees = scatter(on: height, spacing: 30m)", NULL);
    esk_render_options options = small_view(96, 64, (esk_vector){1000, 2000, 60}, 130, -45);
    picture taken = take_picture(world, &options);
    const esk_layer *layer = esk_world_find_layer(world, "trees", NULL);
    assert_true(count_of_class(&taken, ESK_SEEN_TREE) > 100);
    for (size_t n = 0; n < taken.pixels; n += 3) {
        if (taken.classes[n] != ESK_SEEN_TREE)
            continue;
        const esk_vector at = point_of_pixel(&taken, n);
        esk_features *found;
        esk_error error;
        ASSERT_OK(esk_find_nearest(world, "trees",
                                   &(esk_near_query){sizeof(esk_near_query), at.x, at.y, 30, .count = 1}, &found,
                                   &error),
                  error);
        const esk_tree tree = esk_tree_of(esk_feature_at(found, 0), layer->attribute_names, layer->attribute_count);
        assert_true(hypot(at.x - tree.at.x, at.y - tree.at.y) < tree.radius + 0.01 && at.z < 5.01 + tree.height);
        esk_features_destroy(found);
    }
    free_picture(&taken);
    options.is_bare = true, taken = take_picture(world, &options);
    assert_int_equal(count_of_class(&taken, ESK_SEEN_GROUND), taken.pixels);
    free_picture(&taken), esk_world_destroy(world);
}

TEST(a_block_is_whole_in_its_picture_and_is_cut_at_its_sides) {
    esk_render_options options = small_view(90, 70, (esk_vector){0}, 45, -35);
    options.is_block = true, options.block_x = (esk_interval){500, 700}, options.block_y = (esk_interval){-50, 50};
    picture taken = picture_of("height = (x - 560m) / 3", &options);
    size_t on_sides = 0;
    for (size_t n = 0; n < taken.pixels; n++) {
        const bool is_on_rim = n < 90 || n >= taken.pixels - 90 || n % 90 == 0 || n % 90 == 89;
        if (taken.classes[n] == ESK_SEEN_SKY)
            continue;
        const esk_vector at = point_of_pixel(&taken, n);
        assert_false(is_on_rim);
        if (taken.normals[3 * n + 2] == 0)
            assert_near(ESK_MIN(at.x - 500, at.y + 50), 0, 1e-3), on_sides++;
        else
            assert_near(at.z, ESK_MAX((at.x - 560) / 3, 0), 1e-3);
    }
    assert_true(on_sides > 200 && count_of_class(&taken, ESK_SEEN_WATER) > 200);
    free_picture(&taken);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_depths_are_those_of_collision_rays_even_far_from_the_origin),
        cmocka_unit_test(far_points_are_within_a_pixel_of_the_ground_of_collision),
        cmocka_unit_test(tiles_of_different_levels_meet_without_a_step),
        cmocka_unit_test(a_narrow_view_of_the_horizon_keeps_to_its_tiles_and_still_has_no_step),
        cmocka_unit_test(land_behind_a_ridge_is_left_coarse_and_none_of_that_is_seen),
        cmocka_unit_test(depths_that_are_drawn_are_those_of_rays_that_are_cast),
        cmocka_unit_test(a_volumes_depths_are_close_to_those_of_collision_rays),
        cmocka_unit_test(a_floating_ball_has_the_depths_and_normals_of_a_sphere),
        cmocka_unit_test(water_is_met_at_its_level_and_the_ground_has_its_biome),
        cmocka_unit_test(trees_stand_where_the_world_has_them),
        cmocka_unit_test(a_block_is_whole_in_its_picture_and_is_cut_at_its_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
