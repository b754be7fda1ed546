// A warped, moved, turned or stretched layer is the plain one read somewhere else.
#include "support/features.h"

#include <stdio.h>
#include <string.h>

typedef void position_map(double *x, double *y, double *z);

static void assert_reads_at(const char *expression, position_map *map, double place, double tolerance) {
    char text[300];
    (void)snprintf(text, sizeof text, "plain = simplex(9, 2, dims: 3) + worley(20).f2; moved = %s", expression);
    esk_world *world = make_world(text, NULL);
    uint64_t random = 0;
    for (int i = 0; i < 50; i++) {
        double x = place + (float)random_between(&random, -99, 99), y = (float)random_between(&random, -99, 99),
               z = (float)random_between(&random, -99, 99);
        const float moved = sample_at(world, "moved", x, y, z);
        map(&x, &y, &z);
        assert_near(moved, sample_at(world, "plain", x, y, z), tolerance);
    }
    esk_world_destroy(world);
}

#define POSITION_MAP(name, new_x, new_y, new_z)            \
    static void name(double *px, double *py, double *pz) { \
        const double x = *px, y = *py, z = *pz;            \
        *px = (new_x), *py = (new_y), *pz = (new_z);       \
    }

POSITION_MAP(sheared, x + y / 2, y + 3, z)
POSITION_MAP(sheared_in_3d, x + z, y, z + y)
POSITION_MAP(shifted, x - 0.125, y + 7, z - 1)
POSITION_MAP(quarter_turned, y - 2 + 1, 1 - x + 2, z)
POSITION_MAP(tipped, x, z, -y)
POSITION_MAP(turned_30, x * 0.8660254037844386 + y / 2, y * 0.8660254037844386 - x / 2, z)
POSITION_MAP(stretched, (x - 8) / 4 + 8, -y, z)
POSITION_MAP(halved, x / 2, y / 2, z / 2)
POSITION_MAP(halved_then_shifted, x / 2 - 5, y / 2, z / 2)

TEST(warp_reads_at_the_shifted_position_in_doubles) {
    assert_reads_at("warp(plain, y / 2, 3)", sheared, 0, 0);
    assert_reads_at("warp(plain, y / 2, 3)", sheared, 999999000, 0);
    assert_reads_at("warp(plain, z, 0, y)", sheared_in_3d, 0, 0);
    assert_reads_at("warp(plain, -0.125, 7, -1)", shifted, -999999000, 0);
}

TEST(move_rotate_and_stretch_carry_the_layer) {
    assert_reads_at("move(plain, [0.125, -7, 1])", shifted, 999999000, 0);
    assert_reads_at("rotate(plain, 90deg, at: [1, 2])", quarter_turned, 0, 0);
    assert_reads_at("rotate(plain, 90deg, axis: x)", tipped, 0, 0);
    assert_reads_at("rotate(plain, 30deg)", turned_30, 0, 1e-6);
    assert_reads_at("stretch(plain, [4, -1], at: [8, 0])", stretched, 0, 0);
    assert_reads_at("stretch(plain, 2)", halved, 0, 0);
    assert_reads_at("stretch(move(plain, [5, 0]), 2)", halved_then_shifted, 0, 0);
}

TEST(a_turn_is_anticlockwise) {
    assert_true(evaluate("rotate(radial(1, at: [10, 0]), 90deg)", 0, 10) == 1);
}

TEST(kinds_and_outputs_follow_a_move) {
    esk_world *world = make_world("biome = move(classify(west: x < 0, else: east), [10, 0])\n"
                                  "cells = worley(9); moved = move(cells, [10, 0]); raised = rotate(y, 9deg, axis: x)",
                                  NULL);
    assert_int_equal(esk_world_find_layer(world, "biome", NULL)->class_count, 2);
    assert_true(sample_at(world, "biome", 9, 0, 0) == 0 && sample_at(world, "biome", 10, 0, 0) == 1);
    assert_true(sample_at(world, "moved.cell", 13, 0, 0) == sample_at(world, "cells.cell", 3, 0, 0));
    assert_true(esk_world_find_layer(world, "raised", NULL)->is_volume &&
                !esk_world_find_layer(world, "moved", NULL)->is_volume);
    esk_world_destroy(world);
}

/// Each point's z is the ground where it first stood, so it is on the carried ground only if both went the same way.
static void assert_points_follow(const char *carried) {
    char text[300];
    (void)snprintf(text, sizeof text,
                   "plain = 9 * perlin(wavelength: 30); trees = scatter(on: plain, spacing: 2m)\n"
                   "ground = ");
    for (int n = 0; n < 2; n++) {
        const char *mark = strchr(carried, '$');
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%.*s%s%s%s", (int)(mark - carried), carried,
                       n ? "trees" : "plain", mark + 1, n ? "" : "\nwoods = ");
    }
    esk_world *world = make_world(text, NULL);
    esk_features *found = find_features(world, "woods", (esk_interval){-40, 50}, (esk_interval){-30, 60}, 0);
    assert_true(esk_feature_count(found) > 100);
    for (size_t n = 0; n < esk_feature_count(found); n++) {
        const esk_vertex place = esk_feature_at(found, n)->vertices[0];
        assert_near(place.z, sample_at(world, "ground", place.x, place.y, 0), 1e-4);
    }
    esk_features_destroy(found);
    esk_world_destroy(world);
}

TEST(features_follow_a_move_a_turn_and_a_stretch) {
    assert_points_follow("move($, [9e8, -7, 3])");
    assert_points_follow("warp($, 11, -7)");
    assert_points_follow("rotate($, 30deg, at: [50, 9])");
    assert_points_follow("stretch($, [-3, 0.5], at: [8, 70])");
    assert_points_follow("move(rotate(stretch($, [2, 1]), 115deg), [40, 9])");
    assert_same_features("woods = rotate(scatter(on: x, spacing: 40m), 20deg)", "woods");
}

TEST(a_stretched_river_is_wider_and_as_detailed_as_its_land) {
    esk_world *world = make_world("extent = 4km; land = erode(300m * radial(2km), cell: 16m, catchment: 200m)\n"
                                  "large = stretch(land, 4)",
                                  NULL);
    const esk_interval side = {-2000, 2000}, wider = {-8000, 8000};
    esk_features *own = find_features(world, "land.rivers", side, side, 32);
    esk_features *large = find_features(world, "large.rivers", wider, wider, 4 * 32);
    assert_true(esk_feature_count(own) > 9);
    assert_int_equal(esk_feature_count(large), esk_feature_count(own));
    for (size_t n = 0; n < esk_feature_count(own); n++) {
        const esk_feature *a = esk_feature_at(own, n), *b = esk_feature_at(large, n);
        assert_true(b->id == a->id && b->vertices->x == 4 * a->vertices->x && b->vertices->z == a->vertices->z);
        assert_true(b->attributes[0] == 4 * a->attributes[0] && b->attributes[1] == a->attributes[1]);
    }
    esk_features_destroy(own), esk_features_destroy(large);
    esk_world_destroy(world);
}

TEST(features_that_cannot_follow_are_refused_where_they_are_used) {
    assert_refused("trees = warp(scatter(0, 1m), y, 0)", ESK_ERROR_RECIPE, "cannot follow a warp");
    assert_refused("trees = rotate(scatter(0, 1m), 9deg, axis: x)", ESK_ERROR_RECIPE, "cannot follow a turn");
    assert_refused("trees = stretch(stretch(scatter(0, 1m), 1e-6), 1e-6)", ESK_ERROR_RECIPE, "past the limits");
    assert_refused("bent = move(warp(erode(x, 9m), y, 0), [1, 1]); rivers = bent.rivers", ESK_ERROR_RECIPE,
                   "cannot follow a warp");
    esk_world *world = make_world("bent = warp(erode(x, 9m), y, 0); water = bent.water", NULL);
    assert_null(esk_world_find_layer(world, "bent.rivers", NULL));
    esk_world_destroy(world);
}

TEST(a_shift_that_is_not_finite_is_held) {
    assert_true(evaluate("far = x * 1e30 * 1e30; height = warp(x, far - far, 0)", 5, 0) == 5);
    assert_true(evaluate("far = x * 1e30 * 1e30; height = warp(x, -far, 0)", 5, 0) == -1e12f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warp_reads_at_the_shifted_position_in_doubles),
        cmocka_unit_test(move_rotate_and_stretch_carry_the_layer),
        cmocka_unit_test(a_turn_is_anticlockwise),
        cmocka_unit_test(kinds_and_outputs_follow_a_move),
        cmocka_unit_test(features_follow_a_move_a_turn_and_a_stretch),
        cmocka_unit_test(a_stretched_river_is_wider_and_as_detailed_as_its_land),
        cmocka_unit_test(features_that_cannot_follow_are_refused_where_they_are_used),
        cmocka_unit_test(a_shift_that_is_not_finite_is_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
