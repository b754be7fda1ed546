// Water surfaces: their area, their level, where they end, and that they join.
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

typedef struct surface {
    esk_world *world;
    esk_mesh *mesh;
    double area, steepest;
    double open_length; ///< Of the edges that have a triangle on one side only.
} surface;

static bool has_edge(const esk_mesh *mesh, uint32_t from, uint32_t to) {
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        if (mesh->indices[i] == from && mesh->indices[i - i % 3 + (i + 1) % 3] == to)
            return true;
    return false;
}

static void measure_triangle(surface *water, const uint32_t *corners) {
    double sides[3][3];
    for (size_t k = 0; k < 3; k++) {
        const size_t from = corners[k], to = corners[(k + 1) % 3];
        for (size_t axis = 0; axis < 3; axis++)
            sides[k][axis] = (double)water->mesh->positions[3 * to + axis] - water->mesh->positions[3 * from + axis];
        if (!has_edge(water->mesh, (uint32_t)to, (uint32_t)from))
            water->open_length += hypot(sides[k][0], sides[k][1]);
    }
    const double *a = sides[0], *b = sides[1], up = a[0] * b[1] - a[1] * b[0];
    assert_true(up > 0);
    water->area += up / 2;
    water->steepest = fmax(water->steepest, hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2]) / up);
}

/// At a step of 1 m.
static surface surface_of(const char *text, int i0, int j0, int side, double max_error, bool matches_edges) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = i0, grid.j0 = j0, grid.nx = grid.ny = side;
    esk_mesh_options options = ESK_MESH_OPTIONS_DEFAULT;
    options.max_error = max_error, options.matches_edges = matches_edges;
    surface water = {.world = make_world(text, NULL)};
    esk_error error;
    ASSERT_OK(esk_mesh_world_water(water.world, &grid, &options, &water.mesh, &error), error);
    for (size_t t = 0; t < water.mesh->triangle_count; t++)
        measure_triangle(&water, &water.mesh->indices[3 * t]);
    return water;
}

static void drop(surface water) {
    esk_mesh_destroy(water.mesh);
    esk_world_destroy(water.world);
}

TEST(a_round_lake_is_level_up_to_its_shore_and_open_nowhere_else) {
    // The water is far below the ground wherever it is dry.
    const char *text = "height = (x * x + y * y) / 100\nwater = 9 - 500 * (height >= 9)";
    const surface lake = surface_of(text, -45, -40, 90, 0, true), tucked = surface_of(text, -45, -40, 90, 0.1, true);
    const double pi = acos(-1);
    assert_near(lake.area, pi * 900, 2);
    assert_near(lake.open_length, 2 * pi * 30, 1);
    assert_true(lake.steepest == 0 && tucked.steepest == 0 && lake.mesh->positions[2] == 9);
    assert_true((double)lake.mesh->triangle_count < lake.area * 0.6);
    assert_true(tucked.area > pi * 905 && tucked.area < pi * 910); // It stops short at the first dry sample.
    drop(lake);
    drop(tucked);
}

TEST(open_sea_is_two_triangles_and_dry_land_is_none) {
    const surface sea = surface_of("-20m", 0, 0, 65, 0.5, false), land = surface_of("20m", 0, 0, 65, 0.5, false);
    assert_int_equal(sea.mesh->triangle_count, 2);
    assert_true(sea.area == 64 * 64 && sea.mesh->positions[2] == 0 && sea.mesh->normals[2] == 1);
    assert_int_equal(land.mesh->triangle_count + land.mesh->vertex_count, 0);
    drop(sea);
    drop(land);
}

TEST(no_wall_joins_bodies_at_different_levels) {
    static const char *const texts[] = {
        "height = 0\nwater = 3 + 7 * (x + 0.3 * y > 14)",                  // Side by side.
        "height = 40 * (x > 10.5) - 2\nwater = 40 * (x > 10.5)",           // Above and below a cliff.
        "height = 12 - 3 * abs(x - 10)\nwater = 2 + 8 * (x > 10)",         // Either side of a ridge.
        "height = 0\nwater = 20 * (abs(x - 10) + abs(y - 10) < 6.5) - 10", // Held up by nothing.
    };
    for (size_t i = 0; i < ESK_COUNT(texts); i++) {
        const surface water = surface_of(texts[i], 0, 0, 21, 0, true);
        assert_true(water.area > 60 && water.steepest == 0);
        drop(water);
    }
}

TEST(a_river_is_one_sloping_sheet_between_its_banks) {
    const surface river = surface_of("height = -0.5 * x + abs(y - 10) - 3.5\nwater = -0.5 * x", 0, 0, 21, 0, true);
    assert_near(river.area, 20 * 7, 1e-4);
    assert_near(river.open_length, 2 * (20 + 7), 1e-4);
    for (size_t v = 0; v < 3 * river.mesh->vertex_count; v += 3) {
        assert_near(river.mesh->positions[v + 2], -0.5 * river.mesh->positions[v], 1e-6);
        assert_near(river.mesh->normals[v], 1 / sqrt(5), 1e-6);
    }
    drop(river);
}

/// How many vertices of `a` on x = `at_a` there are; each must have its like in `b`.
static int match_side(const esk_mesh *a, float at_a, const esk_mesh *b, float at_b) {
    int count = 0;
    for (size_t v = 0; v < 3 * a->vertex_count; v += 3) {
        bool is_matched = a->positions[v] != at_a;
        count += !is_matched;
        for (size_t w = 0; !is_matched && w < 3 * b->vertex_count; w += 3)
            is_matched = b->positions[w] == at_b && b->positions[w + 1] == a->positions[v + 1] &&
                         b->positions[w + 2] == a->positions[v + 2] && b->normals[w] == a->normals[v];
        assert_true(is_matched);
    }
    return count;
}

TEST(neighbouring_tiles_share_their_vertices) {
    const char *text = "height = 6m * perlin(wavelength: 19m, octaves: 2)\nwater = max(0, 0.1 * (y + x - 60))";
    const surface west = surface_of(text, 0, 0, 41, 0.2, true), east = surface_of(text, 40, 0, 41, 0.2, true);
    assert_true(match_side(west.mesh, 40, east.mesh, 0) > 10);
    assert_true(match_side(east.mesh, 0, west.mesh, 40) > 10);
    drop(west);
    drop(east);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_lake_is_level_up_to_its_shore_and_open_nowhere_else),
        cmocka_unit_test(open_sea_is_two_triangles_and_dry_land_is_none),
        cmocka_unit_test(no_wall_joins_bodies_at_different_levels),
        cmocka_unit_test(a_river_is_one_sloping_sheet_between_its_banks),
        cmocka_unit_test(neighbouring_tiles_share_their_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
