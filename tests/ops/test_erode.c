// Eroded land, through the public API.
#include "support/features.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char isle[] = "extent = 5km; drawn = 400m * (radial(2km) + 0.5 * perlin(1500m, 4))\n"
                           "land = erode(drawn, cell: 12m, catchment: 200m)";
static const char endless[] = "drawn = 150m + 500m * perlin(9km, 5); land = erode(drawn, catchment: 300m)";

static esk_grid square_grid(int64_t i0, int64_t j0, int side, double step) {
    return (esk_grid){.size = sizeof(esk_grid), .i0 = i0, .j0 = j0, .nx = side, .ny = side, .nz = 1, .step = step};
}

static esk_features *features_in(const esk_world *world, const char *layer, double x, double y, double side) {
    return find_features(world, layer, (esk_interval){x, x + side}, (esk_interval){y, y + side}, 0);
}

TEST(a_chunk_alone_and_cold_is_part_of_a_window_far_out_with_any_cache) {
    enum { WIDE = 150, NARROW = 20, SKIP = 60, OUTPUTS = 5 };
    static const char *const names[OUTPUTS] = {"land.height", "land.water", "land.flow", "land.sediment", "land.wear"};
    esk_world *warm = make_world(endless, &(esk_world_options){.size = sizeof(esk_world_options), .threads = 3});
    esk_world *cold = make_world(
        endless, &(esk_world_options){.size = sizeof(esk_world_options), .threads = 1, .simd = ESK_SIMD_SCALAR});
    esk_world *forgetful =
        make_world(endless, &(esk_world_options){.size = sizeof(esk_world_options), .cache_limit = 1});
    const esk_grid window = square_grid(-142857000, 142856000, WIDE, 7),
                   chunk = square_grid(window.i0 + SKIP, window.j0 + SKIP, NARROW, 7);
    for (int k = 0; k < OUTPUTS; k++) {
        float *whole = sample_grid(warm, names[k], &window),
              *part = sample_grid(k == 1 ? forgetful : cold, names[k], &chunk);
        for (ptrdiff_t j = 0; j < NARROW; j++)
            assert_memory_equal(part + j * NARROW, whole + (j + SKIP) * WIDE + SKIP, NARROW * sizeof *part);
        free(whole), free(part);
    }
    esk_world_destroy(warm);
    esk_world_destroy(cold);
    esk_world_destroy(forgetful);
}

/// A grid that ends on the edge between two surfaces reads the first, and one that starts there reads the second.
static void check_edges(const esk_world *world, int level) {
    enum { CELL = 8, LENGTH = 2000, EDGE = 0 };
    static const char *const names[] = {"land.height", "land.water", "land.flow", "land.sediment"};
    for (size_t k = 0; k < 2 * ESK_COUNT(names); k++) {
        const bool is_row = k % 2;
        esk_grid before = square_grid(is_row ? -LENGTH / 2 : EDGE - 1, is_row ? EDGE - 1 : -LENGTH / 2, 2, 2);
        *(is_row ? &before.nx : &before.ny) = LENGTH;
        before.detail = 2 * CELL << level;
        before.x_offset = before.y_offset = 0.5 * ((CELL << level) - CELL);
        esk_grid after = before;
        ++*(is_row ? &after.j0 : &after.i0);
        float *first = sample_grid(world, names[k / 2], &before), *second = sample_grid(world, names[k / 2], &after);
        for (ptrdiff_t n = 0; n < LENGTH; n++)
            assert_true(is_row ? first[LENGTH + n] == second[n] : first[2 * n + 1] == second[2 * n]);
        free(first), free(second);
    }
}

TEST(neighbouring_surfaces_agree_along_their_edges_at_any_detail) {
    esk_world *world = make_world("extent = 5km; drawn = 90 + 200 * perlin(2km, 4)\n"
                                  "land = erode(drawn, 8m, hardness: 0.2, strata: 40m, catchment: 100m)",
                                  NULL);
    for (int level = 0; level <= 2; level++)
        check_edges(world, level);
    esk_world_destroy(world);
}

static const esk_feature *reach_from(const esk_features *rivers, esk_vertex start) {
    for (size_t n = 0; n < esk_feature_count(rivers); n++) {
        const esk_vertex first = esk_feature_at(rivers, n)->vertices[0];
        if (first.x == start.x && first.y == start.y)
            return esk_feature_at(rivers, n);
    }
    return NULL;
}

/// Every reach descends, lies in water, and goes on as another or ends in still water. Returns how many went on.
static int check_rivers(const char *text, double x, double y, double side) {
    esk_world *world = make_world(text, NULL);
    esk_features *rivers = features_in(world, "land.rivers", x, y, side),
                 *around = features_in(world, "land.rivers", x - 500, y - 500, side + 1000);
    int joined = 0;
    for (size_t n = 0; n < esk_feature_count(rivers); n++) {
        const esk_feature *reach = esk_feature_at(rivers, n);
        const esk_vertex *v = reach->vertices, end = v[reach->vertex_count - 1];
        for (size_t k = 1; k < reach->vertex_count; k++)
            assert_true(v[k].z <= v[k - 1].z && hypot(v[k].x - v[k - 1].x, v[k].y - v[k - 1].y) < 60);
        assert_true(sample_at(world, "land.water", v->x, v->y, 0) > sample_at(world, "land.height", v->x, v->y, 0));
        const esk_feature *next = reach_from(around, end);
        if (next) {
            assert_true(next->vertices[0].z == end.z);
            joined++;
            continue;
        }
        const esk_near_query near = {.size = sizeof near, .x = end.x, .y = end.y, .radius = 40, .count = 1};
        esk_features *lakes;
        assert_int_equal(esk_find_nearest(world, "land.lakes", &near, &lakes, NULL), ESK_OK);
        if (end.z != 0 && esk_feature_count(lakes) == 0)
            fail_msg("a river ends at %.1f, %.1f, %.1f", end.x, end.y, end.z);
        esk_features_destroy(lakes);
    }
    esk_features_destroy(rivers);
    esk_features_destroy(around);
    esk_world_destroy(world);
    return joined;
}

TEST(rivers_descend_across_tiles_to_a_lake_or_the_sea) {
    assert_true(check_rivers(isle, -2500, -2500, 5000) > 50);
    assert_true(check_rivers(endless, 999990000, -1500, 3000) > 50);
}

static void check_widening(const char *text, double x, double y, double side) {
    esk_world *world = make_world(text, NULL);
    esk_features *rivers = features_in(world, "land.rivers", x, y, side);
    int wider = 0, narrower = 0;
    for (size_t n = 0; n < esk_feature_count(rivers); n++) {
        const esk_feature *reach = esk_feature_at(rivers, n),
                          *next = reach_from(rivers, reach->vertices[reach->vertex_count - 1]);
        wider += next && next->attributes[0] > reach->attributes[0];
        narrower += next && (next->attributes[0] < reach->attributes[0] || next->attributes[2] < reach->attributes[2]);
    }
    assert_true(wider > 50);
    assert_int_equal(narrower, 0);
    esk_features_destroy(rivers);
    esk_world_destroy(world);
}

TEST(rivers_widen_downstream) {
    check_widening(isle, -2500, -2500, 5000);
    check_widening(endless, -4000, -4000, 8000);
    // These rivers are far longer than the reach.
    check_widening("land = erode(900 + 0.05 * x + 40 * perlin(900, 3), reach: 500m, catchment: 150m)", -2000, -2000,
                   4000);
}

TEST(river_banks_have_no_steps) {
    enum { LENGTH = 3000 };
    esk_world *world = make_world(isle, NULL);
    esk_features *rivers = features_in(world, "land.rivers", -1000, -1000, 2000);
    assert_true(esk_feature_count(rivers) > 30);
    for (size_t n = 0; n < esk_feature_count(rivers); n++) {
        const esk_vertex start = esk_feature_at(rivers, n)->vertices[0];
        esk_grid row = square_grid(-LENGTH / 2, 0, 1, 0.01);
        row.nx = LENGTH, row.x_offset = start.x, row.y_offset = start.y + 4;
        float *height = sample_grid(world, "land", &row);
        for (int i = 1; i < LENGTH; i++)
            assert_near(height[i], height[i - 1], 0.05);
        free(height);
    }
    esk_features_destroy(rivers);
    esk_world_destroy(world);
}

/// Whether the ends of stretch `b` lie to either side of the line through stretch `a`.
static bool is_astride(const esk_vertex a[2], const esk_vertex b[2]) {
    const double dx = a[1].x - a[0].x, dy = a[1].y - a[0].y;
    return (dx * (b[0].y - a[0].y) - dy * (b[0].x - a[0].x)) * (dx * (b[1].y - a[0].y) - dy * (b[1].x - a[0].x)) < 0;
}

static int count_crossings(const esk_feature *a, const esk_feature *b) {
    int crossings = 0;
    for (const esk_vertex *u = a->vertices; u + 1 < a->vertices + a->vertex_count; u++)
        for (const esk_vertex *v = b->vertices; v + 1 < b->vertices + b->vertex_count; v++)
            crossings += is_astride(u, v) && is_astride(v, u);
    return crossings;
}

TEST(meandering_rivers_seldom_cross) {
    esk_world *world = make_world(
        "extent = 8km; land = erode(30 + 0.005 * x + 20 * perlin(2km, 3), 6m, hardness: 0, catchment: 250m)", NULL);
    esk_features *rivers = features_in(world, "land.rivers", -3000, -3000, 6000);
    const size_t count = esk_feature_count(rivers);
    int crossings = 0;
    for (size_t n = 0; n < count; n++) {
        for (size_t m = 0; m <= n; m++) {
            const esk_feature *a = esk_feature_at(rivers, n), *b = esk_feature_at(rivers, m);
            if (hypot(a->vertices->x - b->vertices->x, a->vertices->y - b->vertices->y) < 600)
                crossings += count_crossings(a, b);
        }
    }
    assert_true(count > 500 && (size_t)crossings < count / 500);
    esk_features_destroy(rivers);
    esk_world_destroy(world);
}

TEST(a_wide_rivers_bends_are_no_tighter_than_its_half_width_and_alike_in_any_tile) {
    esk_world *world = make_world("extent = 11km; drawn = 30 + 0.0005 * x + 0.01 * abs(y) + 3 * perlin(2km, 3)\n"
                                  "land = erode(drawn, 8m, hardness: 0, rainfall: 4, catchment: 2km)",
                                  NULL);
    esk_features *rivers = features_in(world, "land.rivers", -4000, -1500, 3000);
    int bends = 0;
    for (size_t n = 0; n < esk_feature_count(rivers); n++) {
        const esk_feature *reach = esk_feature_at(rivers, n);
        const double width = reach->attributes[0];
        for (const esk_vertex *v = reach->vertices; width > 32 && v + 4 < reach->vertices + reach->vertex_count;
             v++, bends++) {
            const double ax = v[2].x - v[0].x, ay = v[2].y - v[0].y, bx = v[4].x - v[2].x, by = v[4].y - v[2].y;
            const double turn = fabs(atan2(ax * by - ay * bx, ax * bx + ay * by)),
                         way = (hypot(ax, ay) + hypot(bx, by)) / 2;
            assert_true(way >= turn * width / 2);
        }
    }
    assert_true(bends > 200);
    check_edges(world, 0); // The river runs along one edge, and across another.
    esk_features_destroy(rivers);
    esk_world_destroy(world);
}

TEST(a_catchment_under_the_least_counts_as_the_least) {
    esk_world *world = make_world("extent = 2km; drawn = 200 + 200 * perlin(900, 4)\n"
                                  "none = erode(drawn, 10m, catchment: 0, salt: \"a\")\n"
                                  "small = erode(drawn, 10m, catchment: 80m, salt: \"a\")",
                                  NULL);
    const esk_grid grid = square_grid(10, 10, 50, 10);
    float *none = sample_grid(world, "none", &grid), *small = sample_grid(world, "small", &grid);
    assert_memory_equal(none, small, sizeof *none * 50 * 50);
    free(none), free(small);
    esk_world_destroy(world);
}

TEST(strata_stand_as_cliffs_with_benches_between) {
    esk_world *world = make_world("extent = 3km; drawn = 500 + 0.3 * x\n"
                                  "plain = slope(erode(drawn, 6m, salt: \"a\"), 6m)\n"
                                  "banded = slope(erode(drawn, 6m, strata: 100m, salt: \"a\"), 6m)",
                                  NULL);
    const esk_grid grid = square_grid(-100, -100, 200, 6);
    float *plain = sample_grid(world, "plain", &grid), *banded = sample_grid(world, "banded", &grid);
    int steeper = 0, flatter = 0;
    for (int n = 0; n < 200 * 200; n++)
        steeper += banded[n] > plain[n] + 15, flatter += banded[n] < 0.6f * plain[n];
    assert_true(steeper > 200 * 200 / 20 && flatter > 200 * 200 / 5);
    free(plain), free(banded);
    esk_world_destroy(world);
}

TEST(the_coast_and_the_summit_stay_as_drawn_and_valleys_are_cut) {
    enum { SIDE = 400 };
    esk_world *world = make_world(isle, NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, 12);
    float *drawn = sample_grid(world, "drawn", &grid), *height = sample_grid(world, "land", &grid),
          *wear = sample_grid(world, "land.wear", &grid);
    float drawn_top = 0, top = 0, deepest = 0;
    int changed = 0;
    for (int n = 0; n < SIDE * SIDE; n++) {
        changed += (drawn[n] > 0) != (height[n] > 0);
        drawn_top = fmaxf(drawn_top, drawn[n]), top = fmaxf(top, height[n]), deepest = fmaxf(deepest, wear[n]);
    }
    assert_true(changed < SIDE * SIDE / 100);
    assert_near(top / drawn_top, 1, 0.1);
    assert_true(deepest > 0.1f * drawn_top);
    assert_true(sample_at(world, "land", 9e8, 0, 0) == sample_at(world, "drawn", 9e8, 0, 0));
    free(drawn), free(height), free(wear);
    esk_world_destroy(world);
}

TEST(a_lone_mountain_keeps_its_height_and_leaves_its_plain_level) {
    enum { SIDE = 250 };
    esk_world *world = make_world("extent = 8km; drawn = 100 + 1100 * max(0, radial(2400))\n"
                                  "hard = erode(drawn, 32m); soft = erode(drawn, 32m, hardness: 0.15)",
                                  NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, 32);
    for (int is_soft = 0; is_soft < 2; is_soft++) {
        float *height = sample_grid(world, is_soft ? "soft" : "hard", &grid), top = 0;
        for (int j = 0; j < SIDE; j++) {
            for (int i = 0; i < SIDE; i++) {
                top = fmaxf(top, height[j * SIDE + i]);
                if (32 * hypot(i - 0.5 * SIDE, j - 0.5 * SIDE) > 2600)
                    assert_near(height[j * SIDE + i], 100, 5);
            }
        }
        assert_near(top, 1200, 120);
        free(height);
    }
    esk_world_destroy(world);
}

TEST(where_the_strength_is_zero_the_land_is_as_drawn) {
    esk_world *world =
        make_world("extent = 2km; drawn = 90 + 200 * perlin(900, 4); land = erode(drawn, 12m, strength: x > 0)", NULL);
    int cut = 0;
    for (int y = -900; y < 900; y += 37) {
        assert_true(sample_at(world, "land", -300, y, 0) == sample_at(world, "drawn", -300, y, 0));
        cut += sample_at(world, "land.wear", 300, y, 0) > 1;
    }
    assert_true(cut > 5);
    esk_world_destroy(world);
}

TEST(slopes_run_on_for_several_cells) {
    enum { SIDE = 300 };
    esk_world *world = make_world("extent = 8km; land = erode(900 + 0.15 * x, 10m)", NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, 10);
    float *height = sample_grid(world, "land", &grid);
    double rises = 0, bends = 0;
    for (int j = 0; j < SIDE; j++) {
        for (int n = j * SIDE + 2; n < (j + 1) * SIDE; n++) {
            rises += fabsf(height[n] - height[n - 1]);
            bends += fabsf(height[n] - 2 * height[n - 1] + height[n - 2]);
        }
    }
    assert_true(bends < 0.45 * rises);
    free(height);
    esk_world_destroy(world);
}

TEST(a_long_smooth_ridge_parts_into_peaks_and_cols) {
    enum { SIDE = 300 };
    esk_world *world =
        make_world("extent = 16km; land = erode(100 + (900 + 0.005 * x) * smoothstep(7km, 0, abs(y)), 40m)", NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, 40);
    float *height = sample_grid(world, "land", &grid), peak = 0, col = INFINITY;
    for (int i = 0; i < SIDE; i++) {
        float skyline = 0;
        for (int j = 0; j < SIDE; j++)
            skyline = fmaxf(skyline, height[j * SIDE + i]);
        peak = fmaxf(peak, skyline), col = fminf(col, skyline);
    }
    assert_near(peak, 1000, 100);
    assert_true(col < 0.82f * peak);
    free(height);
    esk_world_destroy(world);
}

TEST(a_round_basins_lake_has_bays) {
    enum { SIDE = 240 };
    esk_world *world =
        make_world("extent = 4km; land = erode(200 + 0.02 * x - 150 * smoothstep(0, 0.6, radial(1km)), 10m)", NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, 10);
    float *water = sample_grid(world, "land.water", &grid), *height = sample_grid(world, "land", &grid);
    const float level = sample_at(world, "land.water", 0, 0, 0);
    int area = 0, ends = 0;
    for (int n = 0, was_wet = 0; n < SIDE * SIDE; n++) {
        const int is_wet = water[n] == level && height[n] < level;
        area += is_wet, ends += is_wet != was_wet;
        was_wet = is_wet;
    }
    assert_true(ends > 1.12 * 4 * sqrt(area / 3.14159)); // Each row that crosses a circle has two ends.
    free(water), free(height);
    esk_world_destroy(world);
}

/// The area of the lake at the origin, after checking that it is level, that its polygons cover it, and that it spills.
static double lake_area(const char *basin, const char *arguments) {
    enum { SIDE = 240, STEP = 10 };
    char text[300];
    (void)snprintf(text, sizeof text, "extent = 4km; land = erode(200 + 0.02 * x - %s, cell: 10m, catchment: 300m%s)",
                   basin, arguments);
    esk_world *world = make_world(text, NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, STEP);
    float *water = sample_grid(world, "land.water", &grid), *height = sample_grid(world, "land", &grid);
    esk_features *lakes = features_in(world, "land.lakes", -1200, -1200, 2400);
    const float level = sample_at(world, "land.water", 0, 0, 0);
    double wet = 0, outlined = 0;
    for (int n = 0; n < SIDE * SIDE; n++)
        wet += water[n] > height[n] && water[n] == level ? STEP * STEP : 0;
    for (size_t n = 0; n < esk_feature_count(lakes); n++) {
        assert_true(esk_feature_at(lakes, n)->attributes[0] == level);
        outlined += area_of_polygon(esk_feature_at(lakes, n));
    }
    assert_near(outlined, wet, 0.1 * wet + 5000);
    if (outlined > 0)
        assert_true(check_rivers(text, -1500, -1500, 3000) > 0);
    esk_features_destroy(lakes);
    free(water), free(height);
    esk_world_destroy(world);
    return outlined;
}

TEST(a_deep_basin_holds_a_lake_and_a_shallow_one_only_if_marked) {
    assert_true(lake_area("150 * smoothstep(0, 0.6, radial(1km))", "") > 5e5);
    assert_true(lake_area("16 * smoothstep(0, 0.6, radial(400m))", "") == 0);
    assert_true(lake_area("16 * smoothstep(0, 0.6, radial(400m))", ", lakes: radial(900m) > 0") > 5e4);
}

TEST(a_lake_stands_above_no_dry_shore) {
    enum { SIDE = 1000 };
    esk_world *world = make_world("extent = 4km; basin = smoothstep(0, 0.6, radial(1km))\n"
                                  "land = erode(300 + 0.02 * x - 200 * basin + 60 * perlin(300, 3), 10m)",
                                  NULL);
    const esk_grid grid = square_grid(-SIDE / 2, -SIDE / 2, SIDE, 1.7);
    float *water = sample_grid(world, "land.water", &grid), *height = sample_grid(world, "land", &grid);
    const float level = sample_at(world, "land.water", 0, 0, 0);
    int shores = 0, walls = 0;
    for (int n = 1; n < SIDE * SIDE; n++) {
        for (int k = 0; k < 2; k++) {
            const int wet = n - k, dry = n - 1 + k;
            const bool is_shore = water[wet] == level && height[wet] < level && water[dry] <= height[dry];
            shores += is_shore;
            walls += is_shore && height[dry] < level - 0.05f;
        }
    }
    assert_true(shores > 1000);
    assert_int_equal(walls, 0);
    free(water), free(height);
    esk_world_destroy(world);
}

TEST(the_ground_has_detail_finer_than_a_cell) {
    esk_world *world = make_world(isle, NULL);
    const esk_grid grid = square_grid(1000, 1000, 40, 0.25);
    float *height = sample_grid(world, "land", &grid);
    double roughness = 0;
    for (int i = 2; i < 40; i++)
        roughness += fabsf(height[i] - 2 * height[i - 1] + height[i - 2]) / 38;
    assert_true(roughness > 0.003 && roughness < 0.2); // A spline through cells of 12 m would give under 0.002.
    free(height);
    esk_world_destroy(world);
}

TEST(failing_any_allocation_is_an_error_and_leaks_nothing) {
    // Each try goes on from the tiles that the last one left in the cache, which keeps this quick.
    test_allocator counts = {0};
    const esk_allocator allocator = counting_allocator(&counts);
    const esk_world_options options = {.size = sizeof options, .threads = 1, .allocator = &allocator};
    esk_world *world = make_world(
        "extent = 2km; land = erode(200 - 150 * smoothstep(0, 0.6, radial(400m)), 10m, catchment: 0)", &options);
    const esk_area_query query = {.size = sizeof query, .x = {300, 310}, .y = {300, 310}};
    for (int layer = 0; layer < 2; layer++) {
        esk_features *found = NULL;
        for (long n = 1; !found; n++) {
            counts.refuse = counts.calls + n;
            const esk_status status =
                esk_find_features(world, layer ? "land.lakes" : "land.rivers", &query, &found, NULL);
            assert_int_equal(status, counts.calls < counts.refuse ? ESK_OK : ESK_ERROR_MEMORY);
        }
        esk_features_destroy(found);
    }
    esk_world_destroy(world);
    assert_int_equal(counts.bytes_held, 0);
}

TEST(an_endless_plateau_far_from_any_sea_is_not_flooded) {
    enum { SIDE = 200 };
    esk_world *world = make_world("drawn = 1000 + 30 * perlin(5km, 4); land = erode(drawn)", NULL);
    esk_grid grid = square_grid(0, 0, SIDE, 256);
    grid.detail = 512;
    float *height = sample_grid(world, "land", &grid), *water = sample_grid(world, "land.water", &grid);
    int wet = 0;
    for (int n = 0; n < SIDE * SIDE; n++) {
        wet += water[n] > height[n];
        assert_near(height[n], 1000, 100);
    }
    assert_in_range(wet, 1, SIDE * SIDE / 8);
    free(height), free(water);
    esk_world_destroy(world);
}

TEST(odd_inputs_give_sane_land) {
    static const struct {
        const char *text;
        double low, high;
    } cases[] = {
        {"extent = 2km; height = erode(100)", 99, 106},
        {"extent = 2km; height = erode(0)", -1, 2},
        {"extent = 2km; height = erode(-50)", -50, -50},
        {"extent = 1m; height = erode(100 + 0.01 * x)", 90, 110},
        {"extent = 2km; height = erode(500 * (x > 0) - 20)", -90, 560},
        {"extent = 2km; far = 1e30 * (x > 0) * 1e30; height = erode(50 + (far - far), hardness: far - far)", -6, 60},
        {"extent = 2km; height = erode(x * 1e30, strength: 4, rainfall: 0)", -1.3e6, 1.3e6},
        {"height = erode(100)", 99, 106},
        {"height = erode(1000 + 0.002 * x)", 950, 1051},
        {"height = erode(100 + 0.1 * x, cell: 1m, reach: 1cm, strata: 1e-30, catchment: 0)", 50, 170},
        {"extent = 2km; height = erode(100 + 0.01 * x, cell: 10km, strata: 10km, catchment: 1e9)", 0, 155},
    };
    const esk_grid grid = square_grid(-30, -30, 60, 7.5);
    for (size_t i = 0; i < ESK_COUNT(cases); i++) {
        esk_world *world = make_world(cases[i].text, NULL);
        float *height = sample_grid(world, "height", &grid);
        for (int n = 0; n < 60 * 60; n++)
            if (!(height[n] >= cases[i].low && height[n] <= cases[i].high))
                fail_msg("%g from: %s", height[n], cases[i].text);
        free(height);
        esk_world_destroy(world);
    }
    assert_refused("erode(z)", ESK_ERROR_RECIPE, "varies with z");
    assert_refused("extent = 2e9; height = erode(x, cell: 1cm)", ESK_ERROR_LIMIT, "larger cell");
    assert_refused("erode(x, cell: 1m, reach: 100km)", ESK_ERROR_LIMIT, "the reach is past");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_alone_and_cold_is_part_of_a_window_far_out_with_any_cache),
        cmocka_unit_test(rivers_descend_across_tiles_to_a_lake_or_the_sea),
        cmocka_unit_test(rivers_widen_downstream),
        cmocka_unit_test(neighbouring_surfaces_agree_along_their_edges_at_any_detail),
        cmocka_unit_test(river_banks_have_no_steps),
        cmocka_unit_test(meandering_rivers_seldom_cross),
        cmocka_unit_test(a_wide_rivers_bends_are_no_tighter_than_its_half_width_and_alike_in_any_tile),
        cmocka_unit_test(a_catchment_under_the_least_counts_as_the_least),
        cmocka_unit_test(a_lake_stands_above_no_dry_shore),
        cmocka_unit_test(strata_stand_as_cliffs_with_benches_between),
        cmocka_unit_test(the_coast_and_the_summit_stay_as_drawn_and_valleys_are_cut),
        cmocka_unit_test(a_lone_mountain_keeps_its_height_and_leaves_its_plain_level),
        cmocka_unit_test(where_the_strength_is_zero_the_land_is_as_drawn),
        cmocka_unit_test(slopes_run_on_for_several_cells),
        cmocka_unit_test(a_round_basins_lake_has_bays),
        cmocka_unit_test(a_long_smooth_ridge_parts_into_peaks_and_cols),
        cmocka_unit_test(a_deep_basin_holds_a_lake_and_a_shallow_one_only_if_marked),
        cmocka_unit_test(the_ground_has_detail_finer_than_a_cell),
        cmocka_unit_test(failing_any_allocation_is_an_error_and_leaks_nothing),
        cmocka_unit_test(an_endless_plateau_far_from_any_sea_is_not_flooded),
        cmocka_unit_test(odd_inputs_give_sane_land),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
