// Edits: what each does, and that they obey the first law.
#include "support/edit_lists.h"
#include "support/features.h"
#include "support/progress.h"
#include "world/edits.h"

#include <math.h>
#include <stdlib.h>

static float after(esk_edit edit, const char *layer, double x, double y, double z) {
    esk_edits *edits = new_edits(recipe);
    add(edits, edit);
    esk_world *world = world_of(edits);
    esk_edits_destroy(edits); // The world keeps it.
    const float value = sample_at(world, layer, x, y, z);
    esk_world_destroy(world);
    return value;
}

TEST(brushes_raise_dig_and_flatten_the_ground) {
    const esk_edit raise = EDIT(RAISE, .radius = 10, .softness = 0.5, .amount = 4);
    assert_near(after(raise, "height", 0, 5, 0), 104, 0);
    assert_near(after(raise, "height", 0, 7.5, 0), 102, 0);
    assert_near(after(raise, "height", 0, 10.1, 0), 100, 0);
    assert_near(after(raise, "solid", 0, 0, 100), 0, 0);
    assert_near(after(EDIT(DIG, .radius = 10, .amount = 4, .dy = 50), "height", 0, 59, 0), 96, 0);
    assert_near(after(EDIT(DIG, .radius = 10, .amount = 4), "height", 9, 9, 0), 100.9, 1e-4);
    assert_near(after(EDIT(DIG, .radius = 10, .amount = 4, .is_square = true), "height", 9, 9, 0), 96.9, 1e-4);
    assert_near(after(EDIT(FLATTEN, .radius = 5, .z = 20, .dx = 100, .dz = 8), "height", 25, 3, 0), 22, 0);
}

TEST(paint_suits_numbers_classes_and_colours) {
    assert_near(after(EDIT(PAINT, .layer = "wet", .radius = 8, .softness = 1, .amount = 1.25), "wet", 4, 0, 0), 0.75,
                0);
    assert_near(after(EDIT(PAINT, .layer = "biome", .radius = 8, .softness = 1), "biome", 3.9, 0, 0), 0, 0);
    assert_near(after(EDIT(PAINT, .layer = "biome", .radius = 8, .softness = 1), "biome", 4.1, 0, 0), 1, 0);
    assert_near(after(EDIT(PAINT, .layer = "color", .radius = 8, .softness = 1, .amount = 0x602000), "color", 4, 0, 0),
                0x403030, 0);
}

TEST(volumes_are_carved_and_filled) {
    const esk_edit tunnel = EDIT(CARVE, .z = 50, .dx = 40, .radius = 3);
    assert_near(after(tunnel, "solid", 20, 0, 51), -2, 0);
    assert_near(after(tunnel, "solid", 20, 3, 50), 0, 0);
    assert_near(after(tunnel, "solid", 20, 0, 60), 42, 0);
    assert_near(after(EDIT(FILL, .z = 200, .radius = 5), "solid", 0, 4, 200), 1, 0);
}

TEST(carving_makes_no_rock_of_air_that_is_not_a_number) {
    esk_edits *edits = new_edits("big = 1e30 * z * 1e30; solid = big - big; height = 0");
    add(edits, EDIT(CARVE, .z = 50, .radius = 4));
    add(edits, EDIT(FILL, .z = 90, .radius = 4));
    esk_world *world = world_of(edits);
    assert_true(isnan(sample_at(world, "solid", 0, 0, 10)));
    assert_true(isnan(sample_at(world, "solid", 5, 0, 50)));
    assert_near(sample_at(world, "solid", 1, 0, 90), 3, 0);
    esk_world_destroy(world);
    esk_edits_destroy(edits);
}

TEST(a_point_moves_alike_whether_edits_come_together_or_one_by_one) {
    esk_edits *edits = new_edits(recipe);
    add(edits, EDIT(RAISE, .radius = 5, .amount = 1));
    add(edits, EDIT(DIG, .radius = 5, .amount = 1));
    esk_vertex together = {1, 1, 100.1}, apart = together; // A point from a file may be finer than a float.
    assert_int_equal(esk_edit_vertex((esk_edit_span){edits, 0, 2}, &together, NULL), ESK_OK);
    for (size_t k = 0; k < 2; k++)
        assert_int_equal(esk_edit_vertex((esk_edit_span){edits, k, k + 1}, &apart, NULL), ESK_OK);
    assert_near(together.z, apart.z, 0);
    esk_edits_destroy(edits);
}

static esk_features *trees_of(const esk_world *world) {
    return find_features(world, "trees", (esk_interval){0, 100}, (esk_interval){0, 100}, 0);
}

TEST(a_removed_tree_is_gone_and_the_rest_follow_the_ground) {
    esk_edits *edits = new_edits(recipe);
    esk_world *before = world_of(edits);
    esk_features *all = trees_of(before), *nearest;
    const esk_feature *felled = esk_feature_at(all, 0);
    add(edits, EDIT(REMOVE, .id = felled->id));
    add(edits, EDIT(RAISE, .radius = 70, .softness = 1, .amount = 9));
    esk_world *world = world_of(edits);
    esk_features *left = trees_of(world), *still = trees_of(before);
    assert_int_equal(esk_feature_count(still), esk_feature_count(all));
    assert_int_equal(esk_feature_count(left), esk_feature_count(all) - 1);
    for (size_t n = 0; n < esk_feature_count(left); n++) {
        const esk_vertex *v = esk_feature_at(left, n)->vertices;
        assert_true(esk_feature_at(left, n)->id == esk_feature_at(all, n + 1)->id);
        assert_true(v->z == sample_at(world, "height", v->x, v->y, 0));
    }
    const esk_near_query near = {
        .size = sizeof near, .x = felled->vertices->x, .y = felled->vertices->y, .radius = 50, .count = 1};
    assert_int_equal(esk_find_nearest(world, "trees", &near, &nearest, NULL), ESK_OK);
    assert_true(esk_feature_count(nearest) == 1 && esk_feature_at(nearest, 0)->id != felled->id);
    esk_features_destroy(all), esk_features_destroy(left), esk_features_destroy(still), esk_features_destroy(nearest);
    esk_world_destroy(before), esk_world_destroy(world);
    esk_edits_destroy(edits);
}

TEST(grids_points_and_bounds_agree_on_many_edits_far_out) {
    enum { SIDE = 40, DEPTH = 3, COUNT = SIDE * SIDE * DEPTH };
    esk_edits *edits = new_edits("height = 10 * perlin(50); solid = height - z; wet = 0");
    add_at_random(edits, 1, 400, 9e8);
    esk_world *world = world_of(edits);
    const esk_grid grid = {
        .size = sizeof grid, .i0 = 90000000 - 20, .j0 = -20, .nx = SIDE, .ny = SIDE, .nz = DEPTH, .step = 10};
    static double x[COUNT], y[COUNT], z[COUNT];
    static float values[COUNT];
    for (int n = 0; n < COUNT; n++) {
        const int cell = n * 7 % COUNT, row = cell / SIDE, slice = row / SIDE;
        x[n] = (double)(grid.i0 + cell % SIDE) * 10, y[n] = (double)(grid.j0 + row % SIDE) * 10, z[n] = slice * 10;
    }
    for (const char *const *layer = (const char *const[]){"height", "solid", "wet", NULL}; *layer; layer++) {
        float *whole = sample_grid(world, *layer, &grid);
        const esk_points points = {.size = sizeof points, .count = COUNT, .x = x, .y = y, .z = z};
        assert_int_equal(esk_sample_points(world, *layer, &points, values, NULL), ESK_OK);
        for (int n = 0; n < COUNT; n++) {
            esk_interval bounds;
            const esk_box box = {{x[n], x[n] + 1}, {y[n], y[n] + 1}, {z[n], z[n] + 1}};
            assert_memory_equal(&values[n], &whole[n * 7 % COUNT], sizeof(float));
            assert_int_equal(esk_bound_layer(world, *layer, &box, INFINITY, &bounds, NULL), ESK_OK);
            assert_true(values[n] >= bounds.low && values[n] <= bounds.high);
        }
        free(whole);
    }
    esk_world_destroy(world);
    esk_edits_destroy(edits);
}

TEST(every_edit_is_found_wherever_it_lies_and_whatever_its_size) {
    enum { COUNT = 500 };
    esk_edits *edits = new_edits("height = 0");
    uint64_t seed = 5;
    for (int n = 0; n < COUNT; n++)
        add(edits, EDIT(RAISE, .x = random_between(&seed, -900, 900), .y = random_between(&seed, -900, 900),
                        .radius = pow(2, random_between(&seed, 0, 11)), .amount = 1));
    esk_world *world = world_of(edits);
    for (size_t n = 0; n < COUNT; n++) {
        const double x = esk_edits_at(edits, n)->x + 0.9 * esk_edits_at(edits, n)->radius,
                     y = esk_edits_at(edits, n)->y;
        int covering = 0;
        for (size_t k = 0; k < COUNT; k++)
            covering +=
                hypot(x - esk_edits_at(edits, k)->x, y - esk_edits_at(edits, k)->y) <= esk_edits_at(edits, k)->radius;
        assert_near(sample_at(world, "height", x, y, 0), covering, 0);
    }
    esk_world_destroy(world);
    esk_edits_destroy(edits);
}

TEST(a_place_under_many_edits_takes_them_in_order_and_only_those_of_its_layer) {
    esk_edits *edits = new_edits("height = 0\nmoss = 0");
    for (int n = 0; n < 100; n++) {
        add(edits, EDIT(FLATTEN, .x = 40.0 * (n % 7), .z = n, .radius = 300.0 + n % 5 * 900));
        add(edits, EDIT(PAINT, .layer = "moss", .radius = 500, .amount = -1));
        add(edits, EDIT(FLATTEN, .x = 1e5, .z = -1, .radius = 9));
    }
    esk_world *world = world_of(edits);
    assert_near(sample_at(world, "height", 0, 0, 0), 99, 0);
    esk_world_destroy(world);
    esk_edits_destroy(edits);
}

TEST(a_grid_under_many_edits_can_be_cancelled_among_them) {
    esk_edits *edits = new_edits(recipe);
    for (int n = 0; n < 1000; n++)
        add(edits, EDIT(RAISE, .radius = 5, .amount = 1));
    esk_world *world = world_of(edits);
    int left = 6; // More than one block of the recipe makes.
    const esk_grid grid = {sizeof grid, .nx = 1, 1, 1, .step = 1, .progress = {count_down_reports, &left}};
    assert_int_equal(esk_sample_grid(world, "height", &grid, &(float){0}, NULL), ESK_ERROR_CANCELLED);
    esk_world_destroy(world), esk_edits_destroy(edits);
}

TEST(a_bad_edit_is_refused_with_its_cause) {
    const struct {
        esk_edit edit;
        const char *cause;
    } cases[] = {{EDIT(RAISE, .radius = 0), "radius"},
                 {EDIT(RAISE, .radius = 1, .amount = NAN), "amount"},
                 {EDIT(DIG, .radius = 1, .dx = 2e9), "an edit"},
                 {EDIT(DIG, .radius = 1, .softness = 2), "softness"},
                 {EDIT(PAINT, .radius = 1), "NULL"},
                 {EDIT(PAINT, .radius = 1, .layer = "colour"), "no layer called 'colour'"},
                 {EDIT(PAINT, .radius = 1, .layer = "trees"), "cannot take"},
                 {EDIT(PAINT, .radius = 1, .layer = "biome", .amount = 2), "from 0 to 1"}};
    esk_edits *edits = new_edits(recipe);
    for (size_t k = 0; k < ESK_COUNT(cases); k++) {
        esk_error error;
        assert_int_equal(esk_edits_add(edits, &cases[k].edit, &error), ESK_ERROR_ARGUMENT);
        assert_contains(error.message, cases[k].cause);
    }
    assert_int_equal(esk_edits_count(edits), 0);
    esk_edits_destroy(edits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brushes_raise_dig_and_flatten_the_ground),
        cmocka_unit_test(paint_suits_numbers_classes_and_colours),
        cmocka_unit_test(volumes_are_carved_and_filled),
        cmocka_unit_test(carving_makes_no_rock_of_air_that_is_not_a_number),
        cmocka_unit_test(a_point_moves_alike_whether_edits_come_together_or_one_by_one),
        cmocka_unit_test(a_removed_tree_is_gone_and_the_rest_follow_the_ground),
        cmocka_unit_test(grids_points_and_bounds_agree_on_many_edits_far_out),
        cmocka_unit_test(every_edit_is_found_wherever_it_lies_and_whatever_its_size),
        cmocka_unit_test(a_place_under_many_edits_takes_them_in_order_and_only_those_of_its_layer),
        cmocka_unit_test(a_grid_under_many_edits_can_be_cancelled_among_them),
        cmocka_unit_test(a_bad_edit_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
