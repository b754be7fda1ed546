// Shapes in the land, against closed forms and against looking at every feature.
#include "support/laws.h"
#include "support/settlements.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EVERYWHERE ((esk_interval){-2000, 2000})

static esk_grid square_grid(int side, double step) {
    return (esk_grid){
        .size = sizeof(esk_grid), .i0 = -side / 2, .j0 = -side / 2, .nx = side, .ny = side, .nz = 1, .step = step};
}

TEST(typed_shapes_have_their_distances) {
    assert_near(evaluate("distance(points([[3, 4], [90, 0]]), 50)", 0, 0), 5, 1e-6);
    assert_near(evaluate("distance(points([[3, 4]], width: 4), 50)", 0, 0), 3, 1e-6);
    assert_near(evaluate("distance(points([[3, 4]], width: 4), 50, width: 12).signed", 0, 0), -1, 1e-6);
    assert_near(evaluate("distance(line([[-9e8, -9e8], [9e8, 9e8]]), 50)", 10, 0), sqrt(50), 1e-5);
    assert_near(evaluate("distance(circle(100, at: [7, 9]), 500).signed", 37, 49), -50, 0.04);
    assert_near(evaluate("distance(circle(100), 500)", 30, 40), 0, 0);
    assert_near(evaluate("distance(box([20, 10], angle: 90deg), 50)", 8, 14), 5, 1e-6);
    assert_near(evaluate("distance(polygon([[0, 0], [0, 9km], [9km, 0]]), 50).signed", 3000, 3000), -50, 0);
    assert_near(evaluate("distance(stretch(line([[0, 0], [9, 0]], width: 2), by: 3), 50)", 20, 10), 7, 1e-6);
    assert_near(evaluate("distance(shapes(\"plan\").polygons, 50).signed", 85, 60), 5, 1e-6); // In its hole.
    assert_near(evaluate("distance(points([[0, 0]]), 50)", 1e9, 0), 50, 0);
}

TEST(a_spline_passes_through_its_points_with_no_kink) {
    esk_world *world = make_world("road = spline([[0, 0, 0], [100, 0, 10], [110, 20, 20], [0, 300, 0]])\n"
                                  "ring = spline([[100, 0], [0, -100], [-100, 0], [0, 100]], closed: true)\n"
                                  "off = distance(road, 9)\nround = distance(ring, 99).signed",
                                  NULL);
    assert_near(sample_at(world, "off", 100, 0, 0) + sample_at(world, "off", 110, 20, 0), 0, 1e-6);
    assert_near(sample_at(world, "round", 62.5, 62.5, 0), 0, 1e-4); // The middle of a uniform Catmull-Rom span.
    assert_true(sample_at(world, "round", 0, 0, 0) < -80);
    esk_features *found = find_features(world, "road", EVERYWHERE, EVERYWHERE, 0);
    const esk_feature *road = esk_feature_at(found, 0);
    for (const esk_vertex *v = road->vertices + 1; v + 1 < road->vertices + road->vertex_count; v++) {
        const double turn = atan2(v[1].y - v->y, v[1].x - v->x) - atan2(v->y - v[-1].y, v->x - v[-1].x);
        assert_true(fabs(turn) < 0.25 && v->z >= 0 && v->z <= 20);
    }
    esk_features_destroy(found);
    esk_world_destroy(world);
}

/// esk_find_nearest searches in its own way, and knows nothing of tiles or trees.
static void compare_with_nearest(const char *text, double spread) {
    esk_world *world = make_world(text, NULL);
    const esk_grid grid = square_grid(21, spread / 10);
    float *distances = sample_grid(world, "height", &grid);
    int near = 0;
    for (int n = 0; n < 21 * 21; n++) {
        esk_near_query query = ESK_NEAR_QUERY_DEFAULT;
        const int i = n % 21 - 10, j = n / 21 - 10;
        query.x = i * grid.step, query.y = j * grid.step, query.radius = 200;
        esk_features *found;
        esk_error error;
        ASSERT_OK(esk_find_nearest(world, "set", &query, &found, &error), error);
        const esk_feature *nearest = esk_feature_at(found, 0);
        double least = 200;
        for (size_t k = 0; nearest && k < nearest->vertex_count; k++) {
            const esk_vertex a = nearest->vertices[k - (k > 0)], b = nearest->vertices[k];
            const double dx = b.x - a.x, dy = b.y - a.y, x = query.x - a.x, y = query.y - a.y;
            const double t = fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy + 1e-30), 0), 1);
            least = fmin(least, hypot(x - t * dx, y - t * dy));
        }
        assert_near(distances[n], least, 1e-4);
        near += least < 200;
        esk_features_destroy(found);
    }
    assert_true(near > 20);
    free(distances);
    esk_world_destroy(world);
}

TEST(distance_to_trees_and_rivers_is_that_to_the_nearest) {
    compare_with_nearest("set = rotate(scatter(0, 12, density: 0.1), 20deg)\nheight = distance(set, 200)", 700);
    compare_with_nearest("extent = 7km\nset = erode(500 * radial(3400) + 60 * perlin(900), cell: 40).rivers\n"
                         "height = distance(set, 200, width: 0)",
                         2700);
}

TEST(masks_and_raised_ground_fade_smoothly) {
    assert_near(evaluate("mask(box(20))", 10, 3), 1, 0);
    assert_near(evaluate("mask(box(20))", 10.0001, 3), 0, 0);
    assert_near(evaluate("mask(box(20), falloff: 8)", 12, 3), 27.0 / 32, 1e-6);
    assert_near(evaluate("raise(x, box(20), by: 6, falloff: 8)", 14, 3), 17, 1e-6);
    assert_near(evaluate("raise(x, points([[0, 0], [1, 0]], width: 9), by: 6)", 2, 0), 8, 0);
    assert_near(evaluate("raise(x, box(20), by: 6, falloff: 8)", 18, 3), 18, 0);
}

#define PLOTS "v = village(on: 9m, radius: 120m).parcels\n"

TEST(a_polygons_attribute_fills_it_and_nothing_else) {
    esk_world *world = make_world(PLOTS "use = attribute(v, \"use\", outside: -1)\nluck = attribute(v)", NULL);
    esk_features *plots = find_features(world, "v", (esk_interval){-120, 120}, (esk_interval){-120, 120}, 0);
    esk_interval lucks = {1, 0};
    for (size_t n = 0; n < esk_feature_count(plots); n++) {
        const esk_feature *plot = esk_feature_at(plots, n);
        const esk_vertex middle = middle_of_feature(plot), corner = plot->vertices[0];
        const double luck = sample_at(world, "luck", middle.x, middle.y, 0);
        assert_near(sample_at(world, "use", middle.x, middle.y, 0), plot->attributes[ESK_PLOT_USE], 0);
        assert_near(sample_at(world, "luck", (middle.x + corner.x) / 2, (middle.y + corner.y) / 2, 0), luck, 0);
        lucks = (esk_interval){ESK_MIN(lucks.low, luck), ESK_MAX(lucks.high, luck)};
    }
    assert_true(lucks.low >= 0 && lucks.low < 0.2 && lucks.high > 0.8 && lucks.high <= 1);
    assert_near(sample_at(world, "use", 121, 0, 0), -1, 0);
    esk_features_destroy(plots);
    esk_world_destroy(world);
    assert_refused(PLOTS "height = attribute(v, \"crop\")", ESK_ERROR_RECIPE, "they have: use");
    assert_refused("height = attribute(points([[0, 0]]))", ESK_ERROR_RECIPE, "needs polygons");
}

TEST(flattened_ground_takes_the_shapes_height_or_the_grounds) {
    assert_near(evaluate("flatten(x, circle(2km, at: [40, 0]))", 900, -700), 40, 1e-3);
    assert_near(evaluate("flatten(x, circle(20, at: [40, 0, 7]))", 45, 5), 7, 1e-6);
    assert_near(evaluate("flatten(x, circle(20), to: 3)", 5, 5), 3, 0);
    assert_near(evaluate("flatten(x, points([[4, 0]], width: 20))", 9, 5), 4, 1e-6);
    assert_near(evaluate("flatten(y, line([[0, 0, 10], [1km, 0, 110]], width: 8))", 333, 3), 43.3, 1e-4);
    assert_near(evaluate("flatten(y + 0.1 * x, line([[0, 0], [1km, 0]], width: 8))", 333, 3), 33.3, 0.05);
    assert_near(evaluate("flatten(y, line([[0, 0, 10], [1km, 0, 110]], width: 8))", 333, 14), 14, 0);
    assert_near(evaluate("carve(y, line([[0, 0, 1], [99, 0, 1]], width: 8), depth: 3)", 9, 3), -2, 1e-6);
    assert_near(evaluate("carve(y, line([[0, 0, 1], [99, 0, 1]], width: 8), depth: 3)", 9, -3), -3, 0);
}

TEST(a_road_of_many_pieces_is_as_even_as_one_of_a_single_piece) {
    for (int x = 100; x < 110; x++) {
        assert_near(evaluate("flatten(9, spline([[0, 0, 0], [300, 0, 60]], width: 12))", x, 5), 0.2 * x, 1e-4);
        assert_near(evaluate("flatten(y + 0.2 * x, line([[0, 0], [300, 0]], width: 12), falloff: 30)", x, 5), 0.2 * x,
                    1e-4);
    }
}

/// The legs differ by 8 m in height where they are 20 m apart, and cross the edges of tiles.
TEST(a_hairpin_leaves_no_step_between_its_legs) {
    const char *text = "flatten(0, line([[-40, -10, 0], [40, 0, 4], [-40, 10, 8]], width: 2), falloff: 30)";
    esk_world *world = make_world(text, NULL);
    esk_grid grid = square_grid(600, 0.05);
    grid.i0 = -500;
    float *heights = sample_grid(world, "height", &grid);
    for (int n = 601; n < 600 * 600; n++)
        assert_true(fabsf(heights[n] - heights[n - 600]) < 0.8 &&
                    (n % 600 == 0 || fabsf(heights[n] - heights[n - 1]) < 0.2));
    free(heights);
    esk_world_destroy(world);
    uint64_t random = 0;
    grid = square_grid(90, 1.1);
    assert_same_bits(text, "height", &grid, &random);
    assert_same_bits("flatten(x + 9 * perlin(30), spline([[-40, -10], [40, 0], [-40, 10]]))", "height", &grid, &random);
}

TEST(stamps_are_turned_and_scaled_copies) {
    esk_world *world = make_world(
        "set = scatter(0, 40)\nheight = stamp(1, set, 30 + x + 2 * y, radius: 20, falloff: 0, overlap: sum)\n"
        "peaks = stamp(0, set, x, radius: 20, falloff: 0)",
        NULL);
    esk_features *set = find_features(world, "set", (esk_interval){-300, 300}, (esk_interval){-300, 300}, 0);
    const esk_grid grid = square_grid(80, 6.1);
    float *sums = sample_grid(world, "height", &grid), *peaks = sample_grid(world, "peaks", &grid);
    for (int n = 0; n < 80 * 80; n++) {
        const int i = n % 80 - 40, j = n / 80 - 40;
        double sum = 1, highest = 0, deepest = 0;
        for (size_t k = 0; k < esk_feature_count(set); k++) {
            const esk_feature *point = esk_feature_at(set, k);
            const double x = i * grid.step - point->vertices->x, y = j * grid.step - point->vertices->y;
            const double size = point->attributes[0], angle = point->attributes[1] * acos(-1) / 180;
            if (hypot(x, y) >= 20 * size)
                continue;
            const double u = x * cos(angle) + y * sin(angle), v = y * cos(angle) - x * sin(angle);
            sum += 30 * size + u + 2 * v, highest = fmax(highest, u), deepest = fmin(deepest, u);
        }
        assert_near(sums[n], sum, 1e-3);
        assert_near(peaks[n], highest + deepest, 1e-3);
    }
    free(sums), free(peaks);
    esk_features_destroy(set);
    esk_world_destroy(world);
    assert_near(evaluate("stamp(0, points([[5, 5]]), 8, radius: 20, falloff: 10)", 20, 5), 4, 1e-6);
}

/// Checks that the course descends under its water and within its banks, and returns the deepest cut along it.
static double check_river(const char *land, const char *call, esk_vertex source, esk_vertex mouth) {
    char text[400];
    (void)snprintf(text, sizeof text, "land = %s\nr = river(land, %s, width: 10, depth: 2, water: -999)", land, call);
    esk_world *world = make_world(text, NULL);
    esk_features *found = find_features(world, "r.course", EVERYWHERE, EVERYWHERE, 0);
    assert_int_equal(esk_feature_count(found), 1);
    const esk_vertex *first = esk_feature_at(found, 0)->vertices,
                     *last = first + esk_feature_at(found, 0)->vertex_count - 1;
    assert_true(first->x == source.x && first->y == source.y && last->x == mouth.x && last->y == mouth.y);
    double deepest = 0;
    for (const esk_vertex *v = first + 1; v < last; v++) {
        assert_true(v->z < v[-1].z);
        assert_near(sample_at(world, "r.water", v->x, v->y, 0), v->z, 1e-3);
        assert_near(sample_at(world, "r.height", v->x, v->y, 0), v->z - 2, 1e-3);
        deepest = fmax(deepest, sample_at(world, "land", v->x, v->y, 0) - v->z);
        const double dx = v[1].x - v[-1].x, dy = v[1].y - v[-1].y, aside = (v - first) % 2 ? 7.4 : -7.4;
        const double x = v->x + aside * dy / hypot(dx, dy), y = v->y - aside * dx / hypot(dx, dy);
        assert_true(sample_at(world, "r.height", x, y, 0) > sample_at(world, "r.water", x, y, 0));
    }
    assert_true(sample_at(world, "r.height", 0, 1900, 0) == sample_at(world, "land", 0, 1900, 0));
    assert_near(sample_at(world, "r.water", 0, 1900, 0), -999, 0);
    esk_features_destroy(found);
    esk_world_destroy(world);
    return deepest;
}

TEST(a_river_goes_round_a_hill_or_is_cut_through_it) {
    const char *hill = "max(0, 90 * radial(250)) - 0.05 * x + 3 * perlin(300, 3)";
    const esk_vertex west = {-600, 0, 0}, east = {600, 0, 0};
    assert_true(check_river(hill, "from: [-600, 0], to: [600, 0]", west, east) < 6);
    assert_true(check_river(hill, "along: line([[600, 0], [-600, 0]])", west, east) > 70);
}

TEST(a_river_meets_the_sea_at_its_level) {
    const char *text = "r = river(-0.1 * x, along: line([[-500, 0], [500, 0]]))\nheight = r.water";
    assert_near(evaluate(text, 300, 0), 0, 0);
    assert_near(evaluate(text, -300, 0), 30 - 0.8, 1e-3);
}

TEST(mistakes_are_named) {
    assert_refused("a = line([[0, 0]])", ESK_ERROR_RECIPE, "at least 2");
    assert_refused("a = line([0, 0, 1, 1])", ESK_ERROR_RECIPE, "a list of [x, y] or [x, y, z]");
    assert_refused("a = line([[0, 0, 1], [1, 1]])", ESK_ERROR_RECIPE, "every point or for none");
    assert_refused("a = circle(1e9, at: [5, 0])", ESK_ERROR_RECIPE, "past the limit");
    assert_refused("mask(x)", ESK_ERROR_RECIPE, "needs a set of features");
    assert_refused("mask(box(9), width: 2)", ESK_ERROR_RECIPE, "these are polygons");
    assert_refused("mask(scatter(0, 1), falloff: 9km)", ESK_ERROR_LIMIT, "past their limit");
    assert_refused("distance(box(9), 9, cell: 1)", ESK_ERROR_RECIPE, "'cell' for a condition");
    assert_refused("stamp(0, box(9), 1, 1)", ESK_ERROR_RECIPE, "needs points");
    assert_refused("river(x, from: [0, 0])", ESK_ERROR_RECIPE, "either 'from' and 'to'");
    assert_refused("river(x, along: box(9))", ESK_ERROR_RECIPE, "lines that were drawn");
    assert_refused("river(x, along: line([[0, 0], [9, 9]]), stray: 5)", ESK_ERROR_RECIPE, "cannot 'stray'");
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    const char *text =
        "stamp(flatten(river(x, along: spline([[0, 0], [9, 5], [30, 0]])), box(9)), points([[1, 1]]), y, 5)";
    const esk_grid grid = square_grid(4, 2);
    esk_status status = ESK_ERROR_MEMORY;
    for (long refuse = 1; status != ESK_OK; refuse++) {
        test_allocator counts = {.refuse = refuse};
        const esk_allocator allocator = counting_allocator(&counts);
        esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
        options.allocator = &allocator, options.threads = 1;
        esk_world *world = NULL;
        esk_error error;
        float heights[16];
        status = esk_world_create(text, &options, &world, &error);
        if (status == ESK_OK)
            status = esk_sample_grid(world, "height", &grid, heights, &error);
        esk_world_destroy(world);
        assert_int_equal(status, counts.calls >= refuse || refuse <= 10 ? ESK_ERROR_MEMORY : ESK_OK);
        assert_int_equal(counts.bytes_held, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_shapes_have_their_distances),
        cmocka_unit_test(a_spline_passes_through_its_points_with_no_kink),
        cmocka_unit_test(distance_to_trees_and_rivers_is_that_to_the_nearest),
        cmocka_unit_test(masks_and_raised_ground_fade_smoothly),
        cmocka_unit_test(a_polygons_attribute_fills_it_and_nothing_else),
        cmocka_unit_test(flattened_ground_takes_the_shapes_height_or_the_grounds),
        cmocka_unit_test(a_road_of_many_pieces_is_as_even_as_one_of_a_single_piece),
        cmocka_unit_test(a_hairpin_leaves_no_step_between_its_legs),
        cmocka_unit_test(stamps_are_turned_and_scaled_copies),
        cmocka_unit_test(a_river_goes_round_a_hill_or_is_cut_through_it),
        cmocka_unit_test(a_river_meets_the_sea_at_its_level),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
