// The meshers of heights, held by brute force to their error, to covering the grid, and to their neighbours.
#include "geometry/ground.h"
#include "support/progress.h"
#include "support/triangles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const lands[] = {
    "90m * perlin(wavelength: 150m, octaves: 7)",
    "max(0, 60m * perlin(wavelength: 70m, octaves: 4, fractal: ridged) - 25m)",
    "2000m + 40m * (simplex(wavelength: 23m) > 0.6)", // Cliffs and spikes, which the middle of an edge does not show.
    "0.5 * x - 0.25 * y",
};

static const esk_mesh_method methods[] = {ESK_MESH_FAST, ESK_MESH_GREEDY};

static esk_grid grid_at(int i0, int j0, int nx, int ny) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = i0, grid.j0 = j0, grid.nx = nx, grid.ny = ny, grid.step = 2;
    return grid;
}

static esk_mesh_options options_of(esk_mesh_method method, double max_error) {
    esk_mesh_options options = ESK_MESH_OPTIONS_DEFAULT;
    options.method = method, options.max_error = max_error;
    return options;
}

static esk_mesh *mesh_of(const esk_world *world, esk_grid grid, esk_mesh_options options) {
    esk_mesh *mesh;
    esk_error error;
    ASSERT_OK(esk_mesh_layer(world, "height", &grid, &options, &mesh, &error), error);
    return mesh;
}

static int compare_edges(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/// Every triangle is anticlockwise, their areas add up to the grid's, and only edges on its sides are open.
static void assert_covers(const esk_mesh *mesh, const esk_grid *grid) {
    const double far[2] = {(grid->nx - 1) * grid->step, (grid->ny - 1) * grid->step};
    const size_t count = 3 * mesh->triangle_count;
    uint64_t *edges = malloc(count * sizeof *edges);
    double area = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const float *c = corner_of(mesh, t, 2);
        const double twice = twice_area(corner_of(mesh, t, 0), corner_of(mesh, t, 1), c[0], c[1]);
        assert_true(twice > 0);
        area += twice / 2;
        for (size_t k = 0; k < 3; k++)
            edges[3 * t + k] = (uint64_t)mesh->indices[3 * t + k] << 32 | mesh->indices[3 * t + (k + 1) % 3];
    }
    assert_true(area == far[0] * far[1]);
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        assert_true(i == 0 || edges[i] != edges[i - 1]);
        const uint64_t twin = edges[i] << 32 | edges[i] >> 32;
        const float *a = &mesh->positions[3 * (edges[i] >> 32)], *b = &mesh->positions[3 * (twin >> 32)];
        const bool is_on_side =
            (a[0] == b[0] && (a[0] == 0 || a[0] == far[0])) || (a[1] == b[1] && (a[1] == 0 || a[1] == far[1]));
        assert_true(is_on_side == !bsearch(&twin, edges, count, sizeof *edges, compare_edges));
    }
    free(edges);
}

static double true_error(const esk_mesh *mesh, const esk_world *world, const esk_grid *grid) {
    float *heights = sample_grid(world, "height", grid);
    double worst = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const float *a = corner_of(mesh, t, 0), *b = corner_of(mesh, t, 1), *c = corner_of(mesh, t, 2);
        int low[2], high[2];
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = (int)(fminf(a[axis], fminf(b[axis], c[axis])) / grid->step);
            high[axis] = (int)(fmaxf(a[axis], fmaxf(b[axis], c[axis])) / grid->step);
        }
        for (int j = low[1]; j <= high[1]; j++)
            for (int i = low[0]; i <= high[0]; i++) {
                const double x = i * grid->step, y = j * grid->step;
                const double u = twice_area(b, c, x, y), v = twice_area(c, a, x, y), w = twice_area(a, b, x, y);
                if (u >= 0 && v >= 0 && w >= 0)
                    worst =
                        fmax(worst, fabs((u * a[2] + v * b[2] + w * c[2]) / (u + v + w) - heights[j * grid->nx + i]));
            }
    }
    free(heights);
    return worst;
}

static void assert_sound(const esk_world *world, esk_grid grid, esk_mesh_options options) {
    esk_mesh *mesh = mesh_of(world, grid, options);
    assert_covers(mesh, &grid);
    assert_true(mesh->max_error == options.max_error);
    assert_true(true_error(mesh, world, &grid) <= options.max_error + 1e-9);
    esk_mesh_destroy(mesh);
}

TEST(no_sample_is_further_from_the_mesh_than_the_error_at_any_size) {
    static const int sizes[][2] = {{2, 2},    {2, 70},  {3, 3},     {33, 33}, {65, 129},
                                   {97, 161}, {34, 66}, {128, 100}, {300, 41}};
    static const double errors[] = {1e-12, 0.05, 0.7, 6, 500};
    for (size_t land = 0; land < ESK_COUNT(lands); land++) {
        esk_world *world = make_world(lands[land], NULL);
        for (size_t size = 0; size < ESK_COUNT(sizes); size++)
            for (size_t n = 0; n < 3 * ESK_COUNT(errors); n++) {
                esk_mesh_options options = options_of(methods[n % 3 > 0], errors[n / 3]);
                options.matches_edges = n % 3 < 2;
                assert_sound(world, grid_at(-40, 17 * (int)n, sizes[size][0], sizes[size][1]), options);
            }
        esk_world_destroy(world);
    }
}

TEST(the_longest_grids_are_meshed_exactly) {
    esk_world *world = make_world("30m * perlin(wavelength: 9km, octaves: 3) + (abs(x + y - 40km) < 1m)", NULL);
    for (size_t n = 0; n < 4; n++) {
        esk_mesh_options options = options_of(methods[n % 2], 0.3);
        options.matches_edges = false;
        assert_sound(world, n < 2 ? grid_at(0, 0, ESK_MAX_MESH_SIDE, 33) : grid_at(0, 0, 5, ESK_MAX_MESH_SIDE),
                     options);
    }
    esk_world_destroy(world);
}

/// Copies the position and normal of each vertex on a side, and returns how many floats that makes.
static size_t side_of(const esk_mesh *mesh, int axis, float at, float *side) {
    size_t count = 0;
    for (size_t v = 0; v < 3 * mesh->vertex_count; v += 3)
        if (mesh->positions[v + (size_t)axis] == at) {
            side[count++] = mesh->positions[v + (size_t)!axis];
            side[count++] = mesh->positions[v + 2];
            memcpy(&side[count], &mesh->normals[v], 3 * sizeof *side);
            count += 3;
        }
    return count;
}

TEST(neighbours_share_every_vertex_and_normal_of_a_side_whatever_their_methods_and_depths) {
    uint64_t random = 5;
    for (int n = 0; n < 120; n++) {
        esk_world *world = make_world(lands[n % 3], NULL);
        const int axis = n % 2, length = n % 5 ? (int)random_between(&random, 2, 140) : 129;
        const int depths[2] = {n % 7 ? 65 : 50, n % 11 < 6 ? 97 : (int)random_between(&random, 2, 90)};
        const double max_error = n < 6 ? 0 : random_between(&random, 0.05, 4);
        float sides[2][5 * 140];
        size_t counts[2];
        for (int k = 0; k < 2; k++) {
            const int start = k ? depths[0] - 1 : 0;
            esk_mesh_options options = options_of(methods[random_between(&random, 0, 3) > 2], max_error);
            options.max_triangles = k && n % 4 == 3 ? 500 : 0;
            esk_mesh *mesh = mesh_of(
                world, axis ? grid_at(9 * n, start, length, depths[k]) : grid_at(start, 9 * n, depths[k], length),
                options);
            counts[k] = side_of(mesh, axis, k ? 0 : 2 * (float)(depths[0] - 1), sides[k]);
            esk_mesh_destroy(mesh);
        }
        assert_int_equal(counts[0], counts[1]);
        assert_memory_equal(sides[0], sides[1], counts[0] * sizeof(float));
        esk_world_destroy(world);
    }
}

TEST(with_no_error_the_mesh_is_the_ground) {
    esk_world *world = make_world(lands[0], NULL);
    const esk_grid grid = grid_at(5, -9, 19, 12);
    float *heights = sample_grid(world, "height", &grid);
    for (size_t m = 0; m < ESK_COUNT(methods); m++) {
        esk_mesh *mesh = mesh_of(world, grid, options_of(methods[m], 0));
        assert_covers(mesh, &grid);
        assert_true(mesh->origin[0] == 10 && mesh->origin[1] == -18 && mesh->origin[2] == 0);
        for (size_t t = 0; t < mesh->triangle_count; t++) {
            double centre[3] = {0};
            for (size_t k = 0; k < 9; k++)
                centre[k % 3] += corner_of(mesh, t, k / 3)[k % 3] / 3.0;
            const double u = centre[0] / grid.step, v = centre[1] / grid.step;
            const float *cell = &heights[(int)v * grid.nx + (int)u];
            const float corners[4] = {cell[0], cell[1], cell[grid.nx], cell[grid.nx + 1]};
            assert_near(centre[2], esk_ground_height(corners, u - floor(u), v - floor(v)), 1e-9);
        }
        esk_mesh_destroy(mesh);
    }
    const float north_east_up[4] = {0, 0, 0, 8};
    assert_near(esk_ground_height(north_east_up, 0.5, 0.5), 4, 0);
    assert_near(esk_ground_height(north_east_up, 0.75, 0.25), 2, 0);
    free(heights);
    esk_world_destroy(world);
}

TEST(a_budget_is_spent_and_the_error_reached_is_told) {
    esk_world *world = make_world(lands[0], NULL);
    const esk_grid grid = grid_at(0, 0, 150, 140);
    double before = INFINITY;
    for (size_t budget = 2; budget < 30000; budget *= 5) {
        esk_mesh_options options = options_of(ESK_MESH_FAST, 0);
        options.max_triangles = budget, options.matches_edges = false;
        esk_mesh *mesh = mesh_of(world, grid, options);
        assert_covers(mesh, &grid);
        assert_in_range(mesh->triangle_count, budget - 1, budget);
        assert_near(mesh->max_error, true_error(mesh, world, &grid), 1e-9);
        assert_true(budget < 50 || mesh->max_error < before);
        before = mesh->max_error;
        esk_mesh_destroy(mesh);
    }
    esk_world_destroy(world);
}

TEST(smooth_land_needs_few_triangles_and_greedy_needs_fewest) {
    esk_world *world = make_world("90m * perlin(wavelength: 400m, octaves: 3)", NULL);
    esk_mesh *fast = mesh_of(world, grid_at(0, 0, 257, 257), options_of(ESK_MESH_FAST, 0.5));
    esk_mesh *greedy = mesh_of(world, grid_at(0, 0, 257, 257), options_of(ESK_MESH_GREEDY, 0.5));
    assert_true(fast->triangle_count < 2 * 256 * 256 / 10);
    assert_true(3 * greedy->triangle_count < 2 * fast->triangle_count);
    esk_mesh_destroy(fast);
    esk_mesh_destroy(greedy);
    esk_world_destroy(world);
}

TEST(normals_are_those_of_the_slope_even_with_no_margin) {
    const float values[] = {0, 3, 6, 99, 8, 11, 14, 99, 16, 19, 22, 99};
    esk_height_grid heights = ESK_HEIGHT_GRID_DEFAULT;
    heights.values = values, heights.nx = heights.ny = 3, heights.stride = 4, heights.step = 4;
    const esk_mesh_options options = options_of(ESK_MESH_FAST, 0);
    esk_mesh *mesh;
    esk_error error;
    ASSERT_OK(esk_mesh_heights(&heights, &options, &mesh, &error), error);
    const double normal[3] = {-3 / sqrt(89), -8 / sqrt(89), 4 / sqrt(89)};
    assert_int_equal(mesh->vertex_count, 9);
    for (size_t i = 0; i < 27; i++)
        assert_near(mesh->normals[i], normal[i % 3], 1e-7);
    esk_mesh_destroy(mesh);
}

static void assert_mesh_refused(esk_height_grid heights, esk_mesh_options options, esk_status status,
                                const char *part) {
    esk_mesh *mesh = &(esk_mesh){0};
    esk_error error;
    assert_int_equal(esk_mesh_heights(&heights, &options, &mesh, &error), status);
    assert_contains(error.message, part);
    assert_null(mesh);
}

TEST(a_wrong_call_is_refused_by_its_cause) {
    float values[16] = {0};
    const esk_height_grid good = {sizeof good, values, 4, 4, 0, 10, {100, 200}, false};
    const esk_mesh_options usual = ESK_MESH_OPTIONS_DEFAULT;
    esk_height_grid bad = good;
    bad.ny = 1, assert_mesh_refused(bad, usual, ESK_ERROR_ARGUMENT, "at least 2 samples");
    bad.ny = 40000, assert_mesh_refused(bad, usual, ESK_ERROR_LIMIT, "in tiles");
    bad = good, bad.values = NULL, assert_mesh_refused(bad, usual, ESK_ERROR_ARGUMENT, "NULL");
    bad = good, bad.step = NAN, assert_mesh_refused(bad, usual, ESK_ERROR_ARGUMENT, "step");
    bad = good, bad.has_margin = true, assert_mesh_refused(bad, usual, ESK_ERROR_ARGUMENT, "with its margins");
    assert_mesh_refused(good, options_of(ESK_MESH_FAST, -1), ESK_ERROR_ARGUMENT, "error must be");
    assert_mesh_refused(good, options_of((esk_mesh_method)7, 1), ESK_ERROR_ARGUMENT, "method 7");
    esk_mesh_options tight = options_of(ESK_MESH_GREEDY, 0);
    tight.max_triangles = 9, assert_mesh_refused(good, tight, ESK_ERROR_ARGUMENT, "need 10 triangles");
    values[6] = NAN, assert_mesh_refused(good, usual, ESK_ERROR_ARGUMENT, "height at 120,210 is not a number");
}

TEST(any_allocation_may_fail_and_nothing_leaks) {
    esk_world *world = make_world(lands[0], NULL);
    const esk_grid grid = grid_at(0, 0, 80, 75);
    float *values = sample_grid(world, "height", &grid), *sea = calloc((size_t)80 * 75, sizeof *sea);
    const esk_height_grid heights = {sizeof heights, values, 80, 75, 0, 2, {0, 0}, false};
    for (int kind = 0; kind < 3; kind++) {
        esk_status status = ESK_ERROR_MEMORY;
        for (long refuse = 1; status != ESK_OK; refuse++) {
            test_allocator counts = {.refuse = refuse};
            const esk_allocator allocator = counting_allocator(&counts);
            esk_mesh_options options = options_of(methods[kind % 2], 0.5);
            options.allocator = &allocator;
            esk_mesh *mesh;
            status = kind < 2 ? esk_mesh_heights(&heights, &options, &mesh, NULL)
                              : esk_mesh_water(&heights, sea, &options, &mesh, NULL);
            assert_int_equal(status, counts.calls >= refuse ? ESK_ERROR_MEMORY : ESK_OK);
            esk_mesh_destroy(mesh);
            assert_int_equal(counts.bytes_held, 0);
        }
    }
    free(values);
    free(sea);
    esk_world_destroy(world);
}

TEST(each_mesher_reports_up_to_one_and_can_be_cancelled_first_or_last) {
    esk_world *world = make_world(lands[0], NULL);
    const esk_grid grid = grid_at(0, 0, 193, 193);
    float *values = sample_grid(world, "height", &grid);
    const esk_height_grid heights = {sizeof heights, values, 193, 193, 0, 2, {0, 0}, false};
    for (int kind = 0; kind < 4; kind++) {
        test_allocator counts = {0};
        const esk_allocator allocator = counting_allocator(&counts);
        esk_mesh_options options = options_of(methods[kind % 2], kind == 2 ? 0 : 0.001);
        progress_watch seen = {0};
        options.allocator = &allocator, options.progress = (esk_progress){watch_progress, &seen};
        for (int run = 0; run < 3; run++) { // To the end; cancelled at the last report; and at the first.
            seen = (progress_watch){.cancel_at = run == 2 ? 1 : seen.calls};
            esk_mesh *mesh;
            assert_int_equal(kind < 3 ? esk_mesh_heights(&heights, &options, &mesh, NULL)
                                      : esk_mesh_water(&heights, values, &options, &mesh, NULL),
                             run == 0 ? ESK_OK : ESK_ERROR_CANCELLED);
            assert_true(!mesh == (run > 0) && (seen.done == 1) == (run < 2) && !seen.has_strayed);
            esk_mesh_destroy(mesh);
        }
        assert_int_equal(counts.bytes_held, 0);
    }
    free(values);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sample_is_further_from_the_mesh_than_the_error_at_any_size),
        cmocka_unit_test(the_longest_grids_are_meshed_exactly),
        cmocka_unit_test(neighbours_share_every_vertex_and_normal_of_a_side_whatever_their_methods_and_depths),
        cmocka_unit_test(with_no_error_the_mesh_is_the_ground),
        cmocka_unit_test(a_budget_is_spent_and_the_error_reached_is_told),
        cmocka_unit_test(smooth_land_needs_few_triangles_and_greedy_needs_fewest),
        cmocka_unit_test(normals_are_those_of_the_slope_even_with_no_margin),
        cmocka_unit_test(a_wrong_call_is_refused_by_its_cause),
        cmocka_unit_test(any_allocation_may_fail_and_nothing_leaks),
        cmocka_unit_test(each_mesher_reports_up_to_one_and_can_be_cancelled_first_or_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
