// Isosurfaces of one box.
#include "support/laws.h"
#include "support/progress.h"
#include "support/shells.h"

#include <math.h>
#include <stdlib.h>

#define BALL "solid = 10 - sqrt(x * x + y * y + z * z)"
#define SPONGE "solid = perlin(wavelength: 9m, octaves: 2, dims: 3) - z / 12"

static const double pi = 3.14159265358979323846;

/// A box from -half to half on each axis, in steps.
static esk_grid centred(int half_x, int half_y, int half_z, double step) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = -half_x, grid.j0 = -half_y, grid.k0 = -half_z;
    grid.nx = 2 * half_x + 1, grid.ny = 2 * half_y + 1, grid.nz = 2 * half_z + 1;
    grid.step = step;
    return grid;
}

static esk_mesh *mesh_of(const esk_world *world, const esk_grid *grid, esk_volume_faces faces) {
    esk_mesh *mesh;
    esk_error error;
    ASSERT_OK(esk_mesh_volume(world, "solid", grid, faces, &mesh, &error), error);
    return mesh;
}

static esk_mesh *mesh_of_samples(const float *values, bool has_margin, const esk_grid *grid, esk_volume_faces faces) {
    esk_volume_samples samples = ESK_VOLUME_SAMPLES_DEFAULT;
    samples.values = values, samples.has_margin = has_margin;
    esk_mesh *mesh;
    esk_error error;
    ASSERT_OK(esk_mesh_volume_samples(&samples, grid, faces, &mesh, &error), error);
    return mesh;
}

static shell_census census_of(const char *text, esk_grid grid, esk_volume_faces faces) {
    esk_world *world = make_world(text, NULL);
    esk_mesh *mesh = mesh_of(world, &grid, faces);
    const shell_census census = assert_closed_shell(mesh, faces == ESK_FACES_CUT ? BY_POSITION : BY_INDEX);
    esk_mesh_destroy(mesh);
    esk_world_destroy(world);
    return census;
}

TEST(known_shapes_have_their_euler_characteristic_volume_and_area) {
    const shell_census ball = census_of(BALL, centred(44, 44, 44, 0.25), ESK_FACES_OPEN);
    assert_int_equal(ball.euler, 2);
    assert_near(ball.volume / (4 * pi * 1000 / 3), 1, 1e-3);
    assert_near(ball.area / (4 * pi * 100), 1, 1e-3);

    const shell_census ring = census_of("r = sqrt(x * x + y * y) - 8\nsolid = 3 - sqrt(r * r + z * z)",
                                        centred(40, 40, 12, 0.3), ESK_FACES_OPEN);
    assert_int_equal(ring.euler, 0);
    assert_near(ring.volume / (2 * pi * pi * 8 * 9), 1, 4e-3);
}

TEST(caps_close_the_rock_that_reaches_the_box) {
    for (esk_volume_faces faces = ESK_FACES_CLOSED; faces <= ESK_FACES_CUT; faces++) {
        const shell_census block = census_of("solid = 1", centred(40, 2, 35, 1), faces);
        assert_int_equal(block.euler, 2);
        assert_near(block.volume, 80 * 4 * 70, 1e-6);

        const shell_census wedge = census_of("solid = 0.3 * x + 0.1 * y - z", centred(40, 5, 35, 1), faces);
        assert_int_equal(wedge.euler, 2);
        assert_near(wedge.volume, 80 * 10 * 35, 0.5);

        const shell_census bubble =
            census_of("solid = sqrt(x * x + y * y + z * z) - 10", centred(22, 22, 22, 0.5), faces);
        assert_int_equal(bubble.euler, 4);
        assert_near(bubble.volume, 22 * 22 * 22 - 4 * pi * 1000 / 3, 10);
    }
}

TEST(a_cut_box_has_flat_shaded_caps) {
    esk_world *world = make_world(BALL, NULL);
    const esk_grid grid = centred(12, 12, 6, 1);
    esk_mesh *mesh = mesh_of(world, &grid, ESK_FACES_CUT);
    int corners_on_top = 0;
    for (const uint32_t *three = mesh->indices; three < mesh->indices + 3 * mesh->triangle_count; three += 3) {
        bool is_on_top = true;
        for (int i = 0; i < 3; i++)
            is_on_top = is_on_top && mesh->positions[3 * three[i] + 2] == 12;
        for (int i = 0; i < 3 && is_on_top; i++, corners_on_top++)
            assert_true(mesh->normals[3 * three[i] + 2] == 1);
    }
    assert_true(corners_on_top > 1000);
    esk_mesh_destroy(mesh);
    esk_world_destroy(world);
}

TEST(a_balls_vertices_lie_on_it_and_their_normals_point_from_its_centre) {
    esk_world *world = make_world(BALL, NULL);
    const esk_grid grid = centred(12, 12, 7, 1);
    esk_mesh *mesh = mesh_of(world, &grid, ESK_FACES_OPEN);
    assert_true(mesh->vertex_count > 1000);
    for (size_t i = 0; i < 3 * mesh->vertex_count; i += 3) {
        double square = 0, along = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            const double coordinate = mesh->origin[axis] + mesh->positions[i + axis];
            square += coordinate * coordinate;
            along += coordinate * mesh->normals[i + axis];
        }
        assert_near(sqrt(square), 10, 0.015);
        assert_true(along / sqrt(square) > cos(0.2 * pi / 180));
    }
    esk_mesh_destroy(mesh);
    esk_world_destroy(world);
}

TEST(any_samples_give_a_closed_manifold) {
    const float awkward[] = {0, -0.0f, NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, 1, 1, -1};
    uint64_t random = 6;
    for (int round = 0; round < 30; round++) {
        esk_grid grid = ESK_GRID_DEFAULT;
        int *counts[] = {&grid.nx, &grid.ny, &grid.nz};
        for (int axis = 0; axis < 3; axis++) // One side may span two bricks.
            *counts[axis] =
                (int)(axis == round % 6 ? random_between(&random, 250, 270) : random_between(&random, 2, 9));
        grid.step = random_between(&random, 0.01, 30);
        const size_t count = (size_t)grid.nx * (size_t)grid.ny * (size_t)grid.nz;
        const double awkward_share = round % 5 / 4.0, bias = random_between(&random, -0.5, 0.5);
        float *values = calloc(count, sizeof *values);
        for (size_t i = 0; i < count; i++) {
            const size_t pick = (size_t)random_between(&random, 0, 1000) % ESK_COUNT(awkward);
            const bool is_awkward = random_between(&random, 0, 1) < awkward_share;
            values[i] = is_awkward ? awkward[pick] : (float)(random_between(&random, -1, 1) + bias);
        }
        esk_mesh *closed = mesh_of_samples(values, false, &grid, ESK_FACES_CLOSED);
        esk_mesh *cut = mesh_of_samples(values, false, &grid, ESK_FACES_CUT);
        const shell_census census = assert_closed_shell(closed, BY_INDEX);
        assert_true(census.volume > 0);
        assert_int_equal(assert_closed_shell(closed, BY_POSITION).euler, census.euler);
        assert_int_equal(assert_closed_shell(cut, BY_POSITION).euler, census.euler);
        esk_mesh_destroy(closed), esk_mesh_destroy(cut);
        free(values);
    }
}

TEST(zero_and_nan_are_air) {
    const esk_grid grid = centred(1, 1, 1, 1);
    float values[27];
    for (int i = 0; i < 27; i++)
        values[i] = i % 2 ? NAN : 0;
    esk_mesh *nothing = mesh_of_samples(values, false, &grid, ESK_FACES_CLOSED);
    assert_int_equal(nothing->vertex_count + nothing->triangle_count, 0);
    values[13] = 1; // Its six neighbours are zero, so it reaches all but a sliver of the way to them.
    esk_mesh *octahedron = mesh_of_samples(values, false, &grid, ESK_FACES_CLOSED);
    assert_int_equal(octahedron->triangle_count, 8);
    assert_near(assert_closed_shell(octahedron, BY_INDEX).volume, 4.0 / 3, 0.005);
    esk_mesh_destroy(nothing), esk_mesh_destroy(octahedron);
}

TEST(skipping_space_loses_nothing) {
    esk_world *world = make_world(SPONGE, NULL);
    const esk_grid grid = centred(40, 6, 50, 1), wider = centred(41, 7, 51, 1);
    float *values = sample_grid(world, "solid", &wider);
    esk_mesh *both[] = {mesh_of(world, &grid, ESK_FACES_CUT), mesh_of_samples(values, true, &grid, ESK_FACES_CUT)};
    const shell_census one = assert_closed_shell(both[0], BY_POSITION);
    assert_int_equal(both[0]->vertex_count, both[1]->vertex_count);
    assert_int_equal(both[0]->triangle_count, both[1]->triangle_count);
    assert_near(assert_closed_shell(both[1], BY_POSITION).volume, one.volume, 1e-6);
    // Laid over each other they have no more vertices and edges than one has.
    assert_int_equal(survey_shell(both, 2, BY_POSITION_AND_NORMAL, NULL).euler,
                     survey_shell(both, 1, BY_POSITION_AND_NORMAL, NULL).euler + one.triangles);
    esk_mesh_destroy(both[0]), esk_mesh_destroy(both[1]);
    free(values);
    esk_world_destroy(world);
}

static bool count_reports(void *user, double done) {
    *(int *)user += done > 0;
    return true;
}

TEST(space_that_is_provably_empty_is_not_sampled) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.memory_limit = 16 << 20, options.threads = 1;
    esk_world *world = make_world("solid = 10 - abs(x) - abs(y) - abs(z)", &options);
    int reports = 0; // One for each brick that is sampled, of 23,000.
    esk_grid grid = centred(500, 500, 4000, 1);
    grid.progress = (esk_progress){count_reports, &reports};
    esk_mesh *mesh = mesh_of(world, &grid, ESK_FACES_CLOSED);
    assert_near(assert_closed_shell(mesh, BY_INDEX).volume, 4000.0 / 3, 1);
    assert_in_range(reports, 1, 3);
    esk_mesh_destroy(mesh);
    esk_world_destroy(world);
}

TEST(the_search_for_empty_space_can_be_cancelled) {
    esk_world *world = make_world("solid = -z", NULL);
    esk_grid grid = centred(40, 40, 40, 1);
    grid.k0 = 1000, grid.progress.report = cancel_at_once;
    esk_mesh *mesh;
    assert_int_equal(esk_mesh_volume(world, "solid", &grid, ESK_FACES_OPEN, &mesh, NULL), ESK_ERROR_CANCELLED);
    esk_world_destroy(world);
}

TEST(every_instruction_set_and_number_of_threads_gives_the_same_bits) {
    esk_grid grid = centred(45, 40, 14, 1);
    grid.i0 += 900000000;
    esk_world *first = make_world(SPONGE, NULL);
    esk_mesh *expected = mesh_of(first, &grid, ESK_FACES_CUT);
    assert_true(expected->triangle_count > 10000);
    for (esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT; next_machine(&options);) {
        esk_world *world = make_world(SPONGE, &options);
        esk_mesh *mesh = mesh_of(world, &grid, ESK_FACES_CUT);
        assert_same_mesh(mesh, expected);
        esk_mesh_destroy(mesh);
        esk_world_destroy(world);
    }
    esk_mesh_destroy(expected);
    esk_world_destroy(first);
}

TEST(any_allocation_may_fail) {
    test_allocator counts = {0};
    esk_world *world = make_counted_world(SPONGE, &counts);
    const esk_grid grid = centred(40, 2, 16, 2);
    const size_t held = counts.bytes_held;
    for (int is_seam = 0; is_seam < 2; is_seam++) {
        long refusals = 0;
        for (esk_status status = ESK_ERROR_MEMORY; status != ESK_OK; refusals++) {
            esk_mesh *mesh;
            counts.refuse = counts.calls + refusals + 1;
            status = is_seam ? esk_mesh_volume_seam(world, "solid", &grid, ESK_FACE_NORTH, 8, &mesh, NULL)
                             : esk_mesh_volume(world, "solid", &grid, ESK_FACES_CLOSED, &mesh, NULL);
            assert_true(status == ESK_OK ? mesh && counts.calls < counts.refuse : status == ESK_ERROR_MEMORY && !mesh);
            esk_mesh_destroy(mesh);
            assert_int_equal(counts.bytes_held, held);
        }
        assert_true(refusals > 10);
    }
    esk_world_destroy(world);
}

static void assert_not_meshed(const esk_world *world, const char *layer, esk_grid grid, esk_status status,
                              const char *part) {
    esk_mesh *mesh = &(esk_mesh){0};
    esk_error error;
    assert_int_equal(esk_mesh_volume(world, layer, &grid, ESK_FACES_OPEN, &mesh, &error), status);
    assert_null(mesh);
    assert_contains(error.message, part);
}

TEST(a_wrong_call_is_refused_with_its_cause) {
    esk_world *world = make_world(BALL "\nkind = classify(high: z > 0, else: low)", NULL);
    esk_grid grid = centred(8, 8, 8, 1);
    assert_not_meshed(NULL, "solid", grid, ESK_ERROR_ARGUMENT, "world is NULL");
    assert_not_meshed(world, "solod", grid, ESK_ERROR_ARGUMENT, "solid");
    assert_not_meshed(world, "kind", grid, ESK_ERROR_ARGUMENT, "not a field");
    assert_not_meshed(world, "solid", centred(8, 8, 0, 1), ESK_ERROR_ARGUMENT, "two samples a side");
    assert_not_meshed(world, "solid", centred(8, 5000, 8, 1), ESK_ERROR_LIMIT, "8193");
    assert_not_meshed(world, "solid", centred(8, 8, 8, NAN), ESK_ERROR_ARGUMENT, "step");
    assert_not_meshed(world, "solid", centred(8, 8, 8, 1e-30), ESK_ERROR_LIMIT, "step");
    assert_not_meshed(world, "solid", centred(8, 8, 8, 1e9), ESK_ERROR_ARGUMENT, "1e9");

    esk_mesh *mesh;
    esk_error error;
    assert_int_equal(esk_mesh_volume_samples(NULL, &grid, ESK_FACES_OPEN, &mesh, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "values are NULL");
    assert_int_equal(esk_mesh_volume_seam(world, "solid", &grid, ESK_FACE_TOP, -1, &mesh, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "detail");
    grid.k0++;
    assert_int_equal(esk_mesh_volume_seam(world, "solid", &grid, ESK_FACE_EAST, 0, &mesh, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "even first indices");

    grid.progress.report = cancel_at_once;
    assert_not_meshed(world, "solid", grid, ESK_ERROR_CANCELLED, "cancel");
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_shapes_have_their_euler_characteristic_volume_and_area),
        cmocka_unit_test(caps_close_the_rock_that_reaches_the_box),
        cmocka_unit_test(a_cut_box_has_flat_shaded_caps),
        cmocka_unit_test(a_balls_vertices_lie_on_it_and_their_normals_point_from_its_centre),
        cmocka_unit_test(any_samples_give_a_closed_manifold),
        cmocka_unit_test(zero_and_nan_are_air),
        cmocka_unit_test(skipping_space_loses_nothing),
        cmocka_unit_test(space_that_is_provably_empty_is_not_sampled),
        cmocka_unit_test(the_search_for_empty_space_can_be_cancelled),
        cmocka_unit_test(every_instruction_set_and_number_of_threads_gives_the_same_bits),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_wrong_call_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
