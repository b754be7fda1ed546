// Volumes: that they are distances, that caves connect and rock does not float, and that their bounds hold and are
// tight.
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static float solid_at(const char *text, double x, double y, double z) {
    esk_world *world = make_world(text, NULL);
    const float value = sample_at(world, "solid", x, y, z);
    esk_world_destroy(world);
    return value;
}

static esk_grid block_of(int side, int depth, int64_t k0, double step) {
    return (esk_grid){.size = sizeof(esk_grid),
                      .i0 = -side / 2,
                      .j0 = -side / 2,
                      .k0 = k0,
                      .nx = side,
                      .ny = side,
                      .nz = depth,
                      .step = step};
}

static float *sample_solid(const char *text, const esk_grid *grid) {
    esk_world *world = make_world(text, NULL);
    float *values = sample_grid(world, "solid", grid);
    esk_world_destroy(world);
    return values;
}

/// Floods the positive samples from those on the grid's faces, and counts those that are left.
static int count_enclosed(float *values, const esk_grid *grid) {
    const int sizes[] = {grid->nx, grid->ny, grid->nz}, strides[] = {1, grid->nx, grid->nx * grid->ny};
    const int count = strides[2] * grid->nz;
    int *queue = malloc((size_t)count * sizeof *queue), queued = 0, left = 0;
    for (int n = 0; n < count; n++)
        for (int axis = 0; axis < 3; axis++)
            if (values[n] > 0 && n / strides[axis] % sizes[axis] % (sizes[axis] - 1) == 0)
                values[n] = 0, queue[queued++] = n;
    for (int done = 0; done < queued; done++)
        for (int way = 0; way < 27; way++) {
            const int n = queue[done] + way % 3 - 1 + (way / 3 % 3 - 1) * strides[1] + (way / 9 - 1) * strides[2];
            if (n >= 0 && n < count && values[n] > 0)
                values[n] = 0, queue[queued++] = n;
        }
    for (int n = 0; n < count; n++)
        left += values[n] > 0;
    free(queue);
    return left;
}

TEST(solid_is_the_shortest_distance_to_a_slope) {
    assert_near(solid_at("solid = solid(0.75 * x)", 8, 3, 1), 4, 1e-5);
    assert_near(solid_at("solid = solid(2 * x - 2 * y)", 0, 0, 6), -2, 1e-5);
    assert_near(solid_at("solid = solid(0.75 * x, radius: 0)", 8, 3, 1), 5, 0);
    esk_world *world = make_world("height = 90 * perlin(wavelength: 99, octaves: 5)\nsolid = solid(height)", NULL);
    assert_true(sample_at(world, "solid", 17, 5, sample_at(world, "height", 17, 5, 0)) == 0);
    esk_world_destroy(world);
}

/// The columns in which rock lies above air.
static int count_roofs(const float *values, const esk_grid *grid) {
    const int slice = grid->nx * grid->ny;
    int roofs = 0;
    for (int n = slice; n < slice * grid->nz; n++)
        roofs += values[n] > 0 && values[n - slice] <= 0;
    return roofs;
}

TEST(cliffs_overhang_and_no_rock_floats_or_rises) {
    const esk_grid grid = block_of(80, 44, -2, 1);
    const char *cliffs = "cliffs = solid(40 * smoothstep(-0.1, 0.1, radial(radius: 20)), radius: 0)\n";
    char text[300];
    (void)snprintf(text, sizeof text, "%ssolid = overhangs(cliffs, lean: 0)", cliffs);
    float *values = sample_solid(text, &grid);
    assert_int_equal(count_roofs(values, &grid), 0);
    free(values);
    (void)snprintf(text, sizeof text, "%ssolid = overhangs(cliffs, lean: 22, wavelength: 40, beds: 25, octaves: 1)",
                   cliffs);
    values = sample_solid(text, &grid);
    assert_true(count_roofs(values, &grid) > 300);
    for (int n = 0; n < 80 * 80; n++)
        assert_true(values[n] > 0 && values[43 * 80 * 80 + n] < 0);
    assert_int_equal(count_enclosed(values, &grid), 0);
    free(values);
    assert_refused("solid = overhangs(z, lean: 1km)", ESK_ERROR_RECIPE, "past the limit");
}

TEST(every_tunnel_and_cavern_leads_out) {
    static const char *const texts[] = {"solid = tunnels(spacing: 20, radius: 2.5, links: 0, roughness: 0)",
                                        "solid = caverns(spacing: 24, passages: 2.5, roughness: 0)",
                                        "solid = caverns(spacing: 24, passages: 0, roughness: 0)"};
    const esk_grid grid = block_of(80, 50, 0, 1);
    for (size_t t = 0; t < ESK_COUNT(texts); t++) {
        float *values = sample_solid(texts[t], &grid);
        int open = 0;
        for (int n = 0; n < 80 * 80 * 50; n++)
            open += values[n] > 0;
        assert_in_range(open, 5000, 100000);
        assert_true((count_enclosed(values, &grid) == 0) == (t < 2)); // Without passages, some are sealed.
        free(values);
    }
    assert_refused("solid = tunnels(spacing: 20, radius: 9)", ESK_ERROR_RECIPE, "within the limits 0m and 2.5m");
}

/// A piece that was passed over where it mattered would show as a jump.
TEST(caves_change_by_about_a_metre_a_metre) {
    static const char *const texts[] = {"solid = tunnels(spacing: 16, radius: 2, links: 1, roughness: 0)",
                                        "solid = tunnels(spacing: 16, radius: 2, storey: 2, roughness: 0)",
                                        "solid = caverns(spacing: 16, radius: 12, passages: 0, roughness: 0)"};
    const esk_grid grid = block_of(150, 12, 0, 0.7);
    const int strides[] = {1, 150, 150 * 150};
    for (size_t t = 0; t < ESK_COUNT(texts); t++) {
        float *values = sample_solid(texts[t], &grid);
        double steepest = 0;
        for (int n = 0; n < 150 * 150 * 11; n++)
            for (int axis = 0; axis < 3 && n % 150 < 149 && n / 150 % 150 < 149; axis++)
                steepest = fmax(steepest, fabsf(values[n + strides[axis]] - values[n]) / grid.step);
        assert_near(steepest, 1.05, 0.1);
        free(values);
    }
}

TEST(a_lone_metaball_is_exact_and_near_ones_merge) {
    for (int x = 0; x < 90; x += 7)
        assert_near(solid_at("solid = metaballs([[0, 0, 5, 20], [500, 0, 0, 20]])", x, 0, 5), 20 - x, 1e-5);
    assert_true(solid_at("solid = metaballs([[-21, 0, 0, 20], [21, 0, 0, 20]], blend: 7)", 0, 0, 0) > 0);
    assert_true(solid_at("solid = metaballs([[-21, 0, 0, 20], [21, 0, 0, 20]], blend: 6)", 0, 0, 0) < 0);
    assert_refused("solid = metaballs([[0, 0, 5]])", ESK_ERROR_RECIPE, "[x, y, z, radius], and item 1");
    assert_refused("solid = metaballs([[0, 0, 5, 3deg]])", ESK_ERROR_RECIPE,
                   "item 1 given to metaballs needs a length");
    assert_refused("solid = metaballs([[0, 0, 5, 0]])", ESK_ERROR_RECIPE, "above 0");
}

TEST(joins_are_exact_away_from_the_crease_and_round_at_it) {
    assert_near(solid_at("solid = union(x, y, smooth: 4)", 9, 5, 0), 9, 0);
    assert_near(solid_at("solid = union(x, y, smooth: 4)", 2, 2, 0), 3, 0);
    assert_near(solid_at("solid = intersect(x, y, smooth: 4)", 2, 2, 0), 1, 0);
    assert_near(solid_at("solid = subtract(x, y, smooth: 4)", 2, -2, 0), 1, 0);
    assert_near(solid_at("solid = subtract(x, y, z)", 9, -7, -3), 3, 0);
    assert_near(solid_at("solid = union(x, y, smooth: z)", 2, 2, -5), 2, 0);
    // Its slope has no jump: half of each at the crease.
    assert_near(solid_at("solid = union(x, 0, smooth: 4)", 0.01, 0, 0), 1.005, 1e-4);
}

/// Holds the bounds of random cubes to their samples, and returns the share of those without a surface that are proved
/// so.
static double share_skipped(const char *text, double side, double spread, double detail) {
    enum { SIDE = 9, CUBES = 150 };
    esk_world *world = make_world(text, NULL);
    uint64_t random = 0;
    int empty = 0, skipped = 0;
    for (int cube = 0; cube < CUBES; cube++) {
        esk_grid grid = block_of(SIDE, SIDE, 0, side / (SIDE - 1));
        grid.i0 = grid.j0 = 0, grid.detail = detail;
        const double x = grid.x_offset = random_between(&random, -9, 9) * spread;
        const double y = grid.y_offset = random_between(&random, -9, 9) * spread;
        const double z = grid.z_offset = random_between(&random, -1, 1) * spread;
        const esk_box box = {{x, x + side}, {y, y + side}, {z, z + side}};
        esk_interval bounds, loose;
        esk_error error;
        ASSERT_OK(esk_bound_layer(world, "solid", &box, detail, &bounds, &error), error);
        ASSERT_OK(esk_bound_layer(world, "solid", &box, INFINITY, &loose, &error), error);
        assert_true(loose.low <= bounds.low && loose.high >= bounds.high);
        float *values = sample_grid(world, "solid", &grid);
        int inside = 0;
        for (int n = 0; n < SIDE * SIDE * SIDE; n++) {
            if (!(values[n] >= bounds.low && values[n] <= bounds.high))
                fail_msg("%g is outside %g..%g in:\n%s", values[n], bounds.low, bounds.high, text);
            inside += values[n] > 0;
        }
        empty += inside % (SIDE * SIDE * SIDE) == 0;
        skipped += bounds.low > 0 || bounds.high < 0;
        free(values);
    }
    esk_world_destroy(world);
    print_message("%d of %d empty cubes are skipped\n", skipped, empty);
    return (double)skipped / empty;
}

TEST(bounds_hold_and_skip_most_of_what_is_empty) {
    assert_true(share_skipped("solid = solid(300 * perlin(wavelength: 2km, octaves: 8))", 16, 200, 0) > 0.9);
    assert_true(share_skipped("solid = solid(300 * simplex(2km, 6, fractal: ridged))", 16, 200, 200) > 0.85);
    assert_true(share_skipped("solid = stretch(opensimplex(400, 4, dims: 3), by: 0.25)", 2, 200, 30) > 0.6);
    assert_true(share_skipped("solid = tunnels(spacing: 80)", 8, 200, 0) > 0.7);
    assert_true(share_skipped("solid = metaballs([[0, 0, 0, 40], [50, 0, 0, 20]])", 8, 9, 0) > 0.9);
    assert_true(share_skipped(esk_preset_find("caves")->text, 8, 100, 0) > 0.45);
}

/// The bounds of noise rest on these limits.
TEST(no_smooth_noise_bends_near_its_limit) {
    static const struct {
        const char *name;
        double limit;
    } noises[] = {{"value", 6.5}, {"perlin", 24}, {"simplex", 100}, {"opensimplex", 60}};
    const esk_grid grid = block_of(200, 5, 0, 0.0625);
    const int strides[] = {1, 200, 200 * 200};
    for (size_t form = 0; form < 3 * ESK_COUNT(noises); form++) {
        char text[99];
        (void)snprintf(text, sizeof text, "solid = %s(wavelength: 1, dims: %zu)", noises[form / 3].name, form % 3 + 1);
        float *values = sample_solid(text, &grid), sharpest = 0;
        for (int n = 0; n < 200 * 200 * 3; n++)
            for (int axis = 0; axis < 3 && n % 200 < 198 && n / 200 % 200 < 198; axis++)
                sharpest =
                    fmaxf(sharpest, fabsf(values[n] - 2 * values[n + strides[axis]] + values[n + 2 * strides[axis]]));
        assert_true(sharpest > 0 && 1.5 * sharpest < noises[form / 3].limit * grid.step * grid.step);
        free(values);
    }
}

TEST(the_example_of_overhangs_has_air_under_rock_in_the_section_that_is_pictured) {
    esk_world *world = make_world(esk_op_find("overhangs")->example, NULL);
    const esk_grid grid = {.size = sizeof grid, .i0 = -150, .nx = 300, .ny = 1, .nz = 120, .step = 1};
    float *rock = sample_grid(world, "solid", &grid);
    int roofed = 0;
    for (int n = grid.nx; n < grid.nx * (grid.nz - 1); n++)
        roofed += rock[n] < 0 && rock[n + grid.nx] > 0;
    assert_true(roofed >= 20);
    free(rock);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_of_overhangs_has_air_under_rock_in_the_section_that_is_pictured),
        cmocka_unit_test(solid_is_the_shortest_distance_to_a_slope),
        cmocka_unit_test(cliffs_overhang_and_no_rock_floats_or_rises),
        cmocka_unit_test(every_tunnel_and_cavern_leads_out),
        cmocka_unit_test(caves_change_by_about_a_metre_a_metre),
        cmocka_unit_test(a_lone_metaball_is_exact_and_near_ones_merge),
        cmocka_unit_test(joins_are_exact_away_from_the_crease_and_round_at_it),
        cmocka_unit_test(bounds_hold_and_skip_most_of_what_is_empty),
        cmocka_unit_test(no_smooth_noise_bends_near_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
