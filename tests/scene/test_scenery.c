// A world as bodies in a space.
#include "support/colliders.h"
#include "support/features.h"

#define HILLS "height = 14m * perlin(wavelength: 260m, octaves: 3)\n"
#define WOODS HILLS "trees = scatter(on: height, spacing: 14m)\n"

typedef struct stage {
    esk_world *world;
    esk_edits *edits;
    esk_space *space;
    esk_scenery *scenery;
} stage;

static stage set_stage(const char *recipe, size_t spare_tiles) {
    stage set = {make_world(recipe, NULL), .space = make_space(NULL)};
    esk_error error;
    ASSERT_OK(esk_edits_create(set.world, &set.edits, &error), error);
    esk_scenery_options options = ESK_SCENERY_OPTIONS_DEFAULT;
    options.edits = set.edits, options.spare_tiles = spare_tiles;
    ASSERT_OK(esk_scenery_create(set.world, set.space, &options, &set.scenery, &error), error);
    return set;
}

static void strike_stage(const stage *set) {
    esk_edits_destroy(set->edits);
    esk_world_destroy(set->world);
    esk_scenery_destroy(set->scenery);
    assert_int_equal(esk_space_describe(set->space).bodies, 0);
    esk_space_destroy(set->space);
}

static void load_around(const stage *set, esk_vector centre, double radius) {
    esk_error error;
    ASSERT_OK(esk_scenery_update(set->scenery, &(esk_zone){centre, radius}, 1, &error), error);
    update(set->space);
}

static esk_hit cast(const stage *set, esk_vector origin, esk_vector travel, uint32_t groups) {
    esk_hit hit;
    assert_int_equal(esk_space_ray(set->space, (esk_ray){origin, travel}, &(esk_filter){.mask = groups}, &hit, NULL),
                     ESK_OK);
    return hit;
}

static esk_hit ground_under(const stage *set, double x, double y) {
    return cast(set, (esk_vector){x, y, 100}, (esk_vector){0, 0, -200}, ESK_GROUP_GROUND);
}

static esk_features *features_near(const stage *set, const char *layer, double reach) {
    const esk_interval side = {-reach, reach};
    return find_features(set->world, layer, side, side, 0);
}

TEST(its_ground_is_that_of_chunks_also_on_their_seams_and_at_the_world_s_edge) {
    const stage set = set_stage(HILLS, 0);
    uint64_t stream = 1;
    for (int n = 0; n < 300; n++) {
        const double base = n < 150 ? 0 : -1e9 + 200;
        const double x = base + (n % 3 ? random_between(&stream, -200, 200) : 56),
                     y = n % 5 ? random_between(&stream, -200, 200) : 128;
        load_around(&set, (esk_vector){n % 2 ? x : floor(x / 128) * 128, y, 0}, 128);
        const double at = n % 2 ? x : floor(x / 128) * 128;
        const esk_chunk *chunk;
        assert_int_equal(esk_chunk_make(set.world, NULL,
                                        (esk_chunk_key){0, (int64_t)floor(at / 128), (int64_t)floor(y / 128)}, &chunk,
                                        NULL),
                         ESK_OK);
        assert_near(ground_under(&set, at, y).point.z, esk_chunk_ground(chunk, at, y).height, 1e-6);
        esk_chunk_let_go(chunk);
    }
    strike_stage(&set);
}

TEST(it_follows_moving_bodies_and_keeps_only_so_many_spare_tiles) {
    const stage set = set_stage(WOODS, 3);
    const esk_body ball = add_body(set.space, (esk_posed){esk_sphere_collider(1), esk_pose_at(0, 0, 0)}, false);
    for (int n = 0; n < 60; n++) {
        const esk_pose pose =
            esk_pose_at(n * 50, 64, sample_at(set.world, "height", n * 50, 64, 0) + (n % 2 ? 0.9 : 1.5));
        assert_int_equal(esk_body_move(set.space, ball, &pose, NULL), ESK_OK);
        assert_int_equal(esk_scenery_update(set.scenery, NULL, 0, NULL), ESK_OK);
        update(set.space);
        size_t count, on_ground = 0;
        const esk_pair *pairs = esk_space_pairs(set.space, &count);
        for (size_t k = 0; k < count; k++) {
            esk_body_options other = ESK_BODY_OPTIONS_DEFAULT;
            assert_true(pairs[k].a == ball && esk_body_describe(set.space, pairs[k].b, &other, NULL) == ESK_OK);
            on_ground += other.groups == ESK_GROUP_GROUND;
        }
        assert_int_equal(on_ground > 0, n % 2);
        const esk_scenery_report report = esk_scenery_describe(set.scenery);
        assert_true(report.tiles <= 5 && esk_space_describe(set.space).bodies == 1 + report.tiles + report.features);
    }
    assert_int_equal(esk_scenery_describe(set.scenery).loads, 25);
    assert_int_equal(esk_body_remove(set.space, ball, NULL), ESK_OK);
    strike_stage(&set);
}

TEST(a_character_crosses_triangles_and_tiles_without_catching_or_leaving_the_ground) {
    const stage set = set_stage(HILLS, 4);
    const esk_vector starts[] = {{-20, 0, 30}, {-20, -20, 30}, {9e8 - 20, -9e8, 30}},
                     paces[] = {{0.3, 0, -0.01}, {0.3, 0.3, -0.01}, {0.27, 0.01, -0.01}};
    for (size_t n = 0; n < ESK_COUNT(starts); n++) {
        esk_character walker = ESK_CHARACTER_DEFAULT;
        walker.position = starts[n];
        load_around(&set, walker.position, 5);
        assert_int_equal(esk_character_move(set.space, &walker, (esk_vector){0, 0, -60}, NULL), ESK_OK);
        for (int step = 0; step < 600; step++) {
            const esk_vector from = walker.position;
            load_around(&set, from, 5);
            assert_int_equal(esk_character_move(set.space, &walker, paces[n], NULL), ESK_OK);
            assert_true(walker.is_grounded);
            assert_near(walker.position.x - from.x, paces[n].x, 2e-3);
            assert_near(walker.position.y - from.y, paces[n].y, 2e-3);
            assert_near(walker.position.z - ground_under(&set, walker.position.x, walker.position.y).point.z, 0.03,
                        0.025);
        }
    }
    strike_stage(&set);
}

TEST(edits_move_its_ground_and_trees_and_take_features_away) {
    const stage set = set_stage(WOODS, 64);
    esk_features *trees = features_near(&set, "trees", 30);
    const esk_feature *kept = esk_feature_at(trees, 0), *felled = esk_feature_at(trees, 1);
    const esk_vector at = *kept->vertices, down = {0, 0, -200};
    load_around(&set, (esk_vector){600, 0, 0}, 10);
    load_around(&set, at, 100);
    const esk_hit ground = ground_under(&set, at.x, at.y),
                  trunk = cast(&set, (esk_vector){at.x, at.y, 100}, down, ESK_GROUP_TREES);
    assert_int_equal(trunk.user, kept->id);
    assert_int_equal(cast(&set, esk_minus(*felled->vertices, esk_times(down, 0.5)), down, ESK_GROUP_TREES).user,
                     felled->id);

    const esk_edit edits[] = {{sizeof(esk_edit), ESK_EDIT_RAISE, .x = at.x, .y = at.y, .radius = 20, .amount = 5},
                              {sizeof(esk_edit), ESK_EDIT_RAISE, .x = 600, .radius = 20, .amount = 5},
                              {sizeof(esk_edit), ESK_EDIT_REMOVE, .id = felled->id}};
    for (size_t n = 0; n < ESK_COUNT(edits); n++)
        assert_int_equal(esk_edits_add(set.edits, &edits[n], NULL), ESK_OK);
    load_around(&set, at, 100);
    const esk_hit raised = ground_under(&set, at.x, at.y),
                  lifted = cast(&set, (esk_vector){at.x, at.y, 100}, down, ESK_GROUP_TREES);
    assert_near(raised.point.z, ground.point.z + 5, 1e-4);
    assert_near(lifted.point.z, trunk.point.z + 5, 1e-4);
    assert_true(raised.body == ground.body && lifted.body == trunk.body);
    assert_false(cast(&set, esk_minus(*felled->vertices, esk_times(down, 0.5)), down, ESK_GROUP_TREES).is_hit);
    assert_false(ground_under(&set, 600, 1).is_hit); // A spare tile goes, rather than tell of old ground.
    esk_features_destroy(trees);
    strike_stage(&set);
}

TEST(a_solid_world_has_caves_with_floors_and_roofs_and_can_be_dug) {
    const stage set = set_stage("height = 0m\nsolid = min(-z, abs(z + 70) - 5)\n", 0);
    const esk_vector within = {63, 1, -70}, up = {0, 0, 100};
    load_around(&set, within, 80);
    assert_near(cast(&set, within, up, ESK_GROUP_GROUND).point.z, -65, 0.02);
    assert_near(cast(&set, within, esk_opposite(up), ESK_GROUP_GROUND).point.z, -75, 0.02);
    assert_near(ground_under(&set, 64, 0).point.z, 0, 0.02);
    const esk_edit shaft = {sizeof shaft, ESK_EDIT_CARVE, .x = 63, .z = -70, .dz = 80, .radius = 4};
    assert_int_equal(esk_edits_add(set.edits, &shaft, NULL), ESK_OK);
    load_around(&set, within, 80);
    assert_near(ground_under(&set, 64, 0).point.z, -75, 0.02);
    strike_stage(&set);
}

TEST(a_building_is_one_body_however_many_tiles_it_spans) {
    const stage set = set_stage("land = 5m + 0.002 * x\nplace = village(on: land, houses: 60)\nheight = "
                                "place.height\nbuildings = place.buildings\n",
                                0);
    esk_features *buildings = features_near(&set, "buildings", 383);
    assert_true(esk_feature_count(buildings) > 40);
    load_around(&set, esk_all_axes(0), 380);
    assert_int_equal(esk_scenery_describe(set.scenery).features, esk_feature_count(buildings));
    for (size_t n = 0; n < esk_feature_count(buildings); n++) {
        const esk_feature *building = esk_feature_at(buildings, n);
        const esk_vector corner = building->vertices[0], beside = building->vertices[1];
        const esk_vector wall = esk_plus(esk_times(esk_plus(corner, beside), 0.5), (esk_vector){0, 0, 1});
        const esk_vector inward = esk_direction((esk_vector){corner.y - beside.y, beside.x - corner.x, 0});
        load_around(&set, wall, 1);
        const esk_hit hit = cast(&set, esk_along(wall, inward, -0.2), inward, ESK_GROUP_BUILDINGS);
        assert_int_equal(hit.user, building->id);
        assert_near(hit.share, 0.2, 0.05);
    }
    esk_features_destroy(buildings);
    strike_stage(&set);
}

static void walk_on(const stage *set, esk_character *walker, esk_vector pace, int steps) {
    for (int n = 0; n < steps; n++) {
        load_around(set, walker->position, 5);
        assert_int_equal(esk_character_move(set->space, walker, pace, NULL), ESK_OK);
        assert_true(walker->is_grounded);
    }
}

static uint32_t group_under(const stage *set, const esk_character *walker) {
    esk_body_options ground = ESK_BODY_OPTIONS_DEFAULT;
    assert_int_equal(esk_body_describe(set->space, walker->ground, &ground, NULL), ESK_OK);
    return ground.groups;
}

TEST(a_bridge_can_be_crossed_and_passed_under_and_its_parapets_hold) {
    const stage set = set_stage("gorge = 10m + 20m * smoothstep(15m, 30m, abs(x))\n"
                                "way = road(on: gorge, along: line([[-90m, 9m, 30m], [90m, 9m, 30m]]))\n"
                                "height = way.height\nroads = way.roads\n",
                                4);
    esk_character walker = ESK_CHARACTER_DEFAULT;
    walker.position = (esk_vector){-50, 9, 30.02};
    walk_on(&set, &walker, (esk_vector){0.2, 0, -0.05}, 250);
    assert_vectors_near(walker.position, (esk_vector){0, 9, 30}, 0.05);
    assert_int_equal(group_under(&set, &walker), ESK_GROUP_BRIDGES);
    walk_on(&set, &walker, (esk_vector){0, 0.2, -0.05}, 30);
    assert_vectors_near(walker.position, (esk_vector){0, 9 + 2.5 - walker.radius, 30}, 0.05);
    walk_on(&set, &walker, (esk_vector){0.2, 0, -0.05}, 250);
    assert_near(walker.position.x, 50, 0.05);
    assert_int_equal(group_under(&set, &walker), ESK_GROUP_GROUND);

    walker.position = (esk_vector){1, -1, 10.02};
    walk_on(&set, &walker, (esk_vector){0, 0.2, -0.05}, 100);
    assert_vectors_near(walker.position, (esk_vector){1, 19, 10}, 0.05);
    assert_near(cast(&set, (esk_vector){1, 9, 11}, (esk_vector){0, 0, 50}, ESK_GROUP_SCENERY).point.z, 29.6, 0.05);
    strike_stage(&set);
}

TEST(a_wide_bridge_is_loaded_from_the_tile_that_only_its_edge_is_over) {
    const stage set = set_stage("gorge = 10m + 20m * smoothstep(15m, 30m, abs(x))\n"
                                "way = road(on: gorge, width: 30m, along: line([[-90m, 1m, 30m], [90m, 1m, 30m]]))\n"
                                "height = way.height\nroads = way.roads\n",
                                0);
    const esk_ray down = {{5, -13, 100}, {0, 0, -200}};
    assert_int_equal(esk_scenery_load_along(set.scenery, &down, 1, NULL), ESK_OK);
    assert_near(cast(&set, down.origin, down.travel, ESK_GROUP_SCENERY).point.z, 30, 0.05);
    strike_stage(&set);
}

TEST(a_character_comes_up_at_once_when_a_hill_is_raised_over_it) {
    const stage set = set_stage("height = 0.3 * x\n", 4);
    esk_character walker = ESK_CHARACTER_DEFAULT;
    walker.position = (esk_vector){0.5, 0.3, 0.2};
    const esk_edit hill = {sizeof hill, ESK_EDIT_RAISE, .x = 5, .radius = 60, .amount = 12};
    assert_int_equal(esk_edits_add(set.edits, &hill, NULL), ESK_OK);
    walk_on(&set, &walker, (esk_vector){0, 0, -0.05}, 1);
    assert_true(walker.position.z > 8);
    assert_near(walker.position.z, ground_under(&set, walker.position.x, walker.position.y).point.z, 0.1);
    strike_stage(&set);
}

TEST(no_ray_slips_between_the_meshes_of_a_solid_world) {
    const stage set = set_stage("height = 0m\nsolid = 20m + 3m * perlin(wavelength: 50m) - z\n", 0);
    load_around(&set, (esk_vector){64, 30, 20}, 10);
    uint64_t stream = 2;
    for (int n = 0; n < 2000; n++) {
        const esk_hit seam = ground_under(&set, 64, random_between(&stream, 5, 60));
        const esk_vector down = esk_plus(random_vector(&stream, 2), (esk_vector){0, 0, -5});
        assert_true(seam.is_hit);
        assert_near(cast(&set, esk_minus(seam.point, down), esk_times(down, 2), ESK_GROUP_GROUND).share, 0.5, 1e-6);
    }
    strike_stage(&set);
}

TEST(a_line_of_sight_loads_the_hill_that_is_in_its_way) {
    const stage set = set_stage("height = 50m * radial(radius: 60m, at: [2km, 1km])\n", 0);
    const esk_ray rays[] = {{{0, 0, 40}, {4000, 2000, 0}}, {{0, 0, 51}, {4000, 2000, 0}}};
    bool is_clear[2];
    assert_int_equal(esk_scenery_load_along(set.scenery, rays, 2, NULL), ESK_OK);
    assert_int_equal(esk_space_sight(set.space, rays, 2, NULL, is_clear, NULL), ESK_OK);
    assert_true(!is_clear[0] && is_clear[1]);
    assert_in_range(esk_scenery_describe(set.scenery).tiles, 32, 80);
    strike_stage(&set);
}

TEST(too_much_scenery_is_refused_before_any_is_loaded) {
    const stage set = set_stage(HILLS, 0);
    esk_error error;
    assert_int_equal(esk_scenery_update(set.scenery, &(esk_zone){.radius = INFINITY}, 1, &error), ESK_ERROR_LIMIT);
    assert_contains(error.message, "65536 tiles");
    assert_int_equal(esk_scenery_load_along(set.scenery, &(esk_ray){.travel.x = 1e9}, 1, &error), ESK_ERROR_LIMIT);
    assert_int_equal(esk_scenery_describe(set.scenery).loads, 0);
    esk_world *other = make_world("height = 1m", NULL);
    esk_scenery_options options = ESK_SCENERY_OPTIONS_DEFAULT;
    options.edits = set.edits;
    assert_int_equal(esk_scenery_create(other, set.space, &options, &(esk_scenery *){0}, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "another world");
    esk_world_destroy(other);
    strike_stage(&set);
}

TEST(an_update_that_runs_out_of_memory_can_be_made_again) {
    esk_world *world = make_world(HILLS "trees = scatter(on: height, spacing: 50m)\n", NULL);
    size_t expected = 0;
    for (long refuse = 0, calls = 0; refuse <= calls; refuse++) {
        test_allocator counts = {.refuse = refuse};
        const esk_allocator allocator = counting_allocator(&counts);
        const esk_space_options options = {sizeof options, 1, .allocator = &allocator};
        esk_space *space;
        esk_scenery *scenery = NULL;
        if (esk_space_create(&options, &space, NULL) == ESK_OK &&
            esk_scenery_create(world, space, NULL, &scenery, NULL) == ESK_OK) {
            const esk_zone zone = {.radius = 10};
            assert_true(esk_scenery_update(scenery, &zone, 1, NULL) == ESK_OK ||
                        esk_scenery_update(scenery, &zone, 1, NULL) == ESK_OK);
            expected = refuse == 0 ? esk_space_describe(space).bodies : expected;
            assert_true(expected > 10 && esk_space_describe(space).bodies == expected &&
                        esk_scenery_describe(scenery).features == expected - 4);
        }
        esk_scenery_destroy(scenery);
        esk_space_destroy(space);
        assert_int_equal(counts.bytes_held, 0);
        calls = refuse == 0 ? counts.calls : calls;
    }
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_ground_is_that_of_chunks_also_on_their_seams_and_at_the_world_s_edge),
        cmocka_unit_test(it_follows_moving_bodies_and_keeps_only_so_many_spare_tiles),
        cmocka_unit_test(a_character_crosses_triangles_and_tiles_without_catching_or_leaving_the_ground),
        cmocka_unit_test(edits_move_its_ground_and_trees_and_take_features_away),
        cmocka_unit_test(a_solid_world_has_caves_with_floors_and_roofs_and_can_be_dug),
        cmocka_unit_test(a_building_is_one_body_however_many_tiles_it_spans),
        cmocka_unit_test(a_bridge_can_be_crossed_and_passed_under_and_its_parapets_hold),
        cmocka_unit_test(a_wide_bridge_is_loaded_from_the_tile_that_only_its_edge_is_over),
        cmocka_unit_test(a_character_comes_up_at_once_when_a_hill_is_raised_over_it),
        cmocka_unit_test(no_ray_slips_between_the_meshes_of_a_solid_world),
        cmocka_unit_test(a_line_of_sight_loads_the_hill_that_is_in_its_way),
        cmocka_unit_test(too_much_scenery_is_refused_before_any_is_loaded),
        cmocka_unit_test(an_update_that_runs_out_of_memory_can_be_made_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
