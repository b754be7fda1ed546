// Shapes of many parts: meshes, grounds and compounds, each against its parts taken one by one.
#include "support/colliders.h"

enum { SIDE = 13, SAMPLES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };

#define STEP 0.7

/// The same rough land as a ground and as a mesh.
typedef struct land {
    float heights[SAMPLES], positions[3 * SAMPLES];
    uint32_t indices[3 * TRIANGLES];
    esk_posed ground, mesh;
} land;

static esk_mesh mesh_of_land(land *rough) {
    return (esk_mesh){
        .vertex_count = SAMPLES, .triangle_count = TRIANGLES, .positions = rough->positions, .indices = rough->indices};
}

static void make_land(land *rough, uint64_t *stream, esk_pose pose) {
    for (uint32_t n = 0, *index = rough->indices; n < SAMPLES; n++) {
        const uint32_t i = n % SIDE, j = n / SIDE, corners[] = {n, n + 1, n + SIDE + 1, n, n + SIDE + 1, n + SIDE};
        float *position = rough->positions + (size_t)3 * n;
        position[0] = (float)(i * STEP), position[1] = (float)(j * STEP);
        position[2] = rough->heights[n] = (float)random_between(stream, -0.4, 0.4);
        for (int k = 0; k < 6 && i < SIDE - 1 && j < SIDE - 1; k++)
            *index++ = corners[k];
    }
    rough->ground = (esk_posed){ground_of(rough->heights, SIDE, STEP), pose}, rough->mesh.pose = pose;
    const esk_mesh mesh = mesh_of_land(rough);
    esk_error error;
    ASSERT_OK(esk_mesh_collider(&mesh, NULL, &rough->mesh.collider, &error), error);
}

static void let_go_of_land(const land *rough) {
    esk_collider_let_go(rough->ground.collider);
    esk_collider_let_go(rough->mesh.collider);
}

static known_shape triangle_of(const land *rough, size_t triangle) {
    known_shape shape = {.posed.pose = rough->mesh.pose, .count = 3};
    for (size_t n = 0; n < 3; n++)
        shape.cloud[n] = esk_vector_of(rough->positions + (size_t)3 * rough->indices[3 * triangle + n]);
    return shape;
}

static esk_vector on_land(const land *rough, esk_vector own) {
    return esk_plus(rough->mesh.pose.position, esk_rotate(rough->mesh.pose.rotation, own));
}

TEST(a_mesh_and_a_ground_are_as_near_as_their_nearest_triangle) {
    uint64_t stream = 1;
    land rough;
    make_land(&rough, &stream, (esk_pose){{5e8, -3, 4}, random_rotation(&stream)});
    for (int n = 0; n < 16; n++) {
        known_shape shape = random_shape(&stream, n % 2 ? A_CAPSULE : A_SPHERE, 0.8);
        shape.posed.pose.position =
            on_land(&rough, esk_plus(random_vector(&stream, 0.4), (esk_vector){n * 0.6, 4, 0.5 + n % 3 * 0.5}));
        double nearest = INFINITY;
        size_t touching = 0, count;
        for (size_t k = 0; k < TRIANGLES; k++) {
            const known_shape triangle = triangle_of(&rough, k);
            const double distance = true_distance(&triangle, &shape);
            nearest = fmin(nearest, distance), touching += distance <= ESK_TOUCH_DISTANCE;
        }
        const esk_contact contact = contact_of(&rough.mesh, &shape.posed);
        const known_shape named = triangle_of(&rough, contact.part_a);
        assert_near(contact.distance, nearest, 1e-7);
        assert_near(true_distance(&named, &shape), nearest, 1e-7);
        assert_int_equal(do_touch(&shape.posed, &rough.ground), touching > 0);
        if (touching == 0)
            assert_near(contact_of(&shape.posed, &rough.ground).distance, nearest, 1e-6);
        esk_error error;
        ASSERT_OK(esk_shapes_contacts(&rough.mesh, &shape.posed, NULL, 0, &count, &error), error);
        assert_int_equal(count, touching);
    }
    let_go_of_land(&rough);
}

TEST(two_meshes_list_each_pair_of_triangles_that_overlap) {
    uint64_t stream = 2;
    land first, second;
    make_land(&first, &stream, esk_pose_at(0, 0, 0));
    make_land(&second, &stream, (esk_pose){{5.1, 6.2, -1}, esk_rotation_about((esk_vector){1, 0.2, 0.1}, 60)});
    static esk_contact contacts[200];
    size_t count, expected = 0;
    esk_error error;
    ASSERT_OK(esk_shapes_contacts(&first.mesh, &second.mesh, contacts, ESK_COUNT(contacts), &count, &error), error);
    assert_in_range(count, 10, ESK_COUNT(contacts));
    for (size_t n = 0; n < (size_t)TRIANGLES * TRIANGLES; n++) {
        const known_shape a = triangle_of(&first, n / TRIANGLES), b = triangle_of(&second, n % TRIANGLES);
        if (!esk_is_within(esk_minus(a.cloud[0], on_land(&second, b.cloud[0])), 2.6) ||
            true_distance(&a, &b) > ESK_TOUCH_DISTANCE)
            continue;
        size_t listed = 0;
        for (size_t k = 0; k < count; k++)
            listed += contacts[k].part_a == n / TRIANGLES && contacts[k].part_b == n % TRIANGLES;
        assert_int_equal(listed, 1);
        expected++;
    }
    assert_int_equal(count, expected);
    assert_true(do_touch(&first.ground, &second.ground) && do_touch(&first.ground, &second.mesh));
    let_go_of_land(&first), let_go_of_land(&second);
}

TEST(no_ray_slips_through_an_edge_or_a_corner_of_triangles) {
    uint64_t stream = 3;
    for (int round = 0; round < 4; round++) {
        land rough;
        make_land(&rough, &stream,
                  (esk_pose){esk_all_axes(round % 2 ? 9e8 : 0),
                             round < 2 ? (esk_rotation){.w = 1} : random_rotation(&stream)});
        for (int n = 0; n < 6000; n++) {
            const int cell =
                (int)random_between(&stream, 2, SIDE - 3) * (SIDE - 1) + (int)random_between(&stream, 2, SIDE - 3);
            const known_shape triangle = triangle_of(&rough, (size_t)2 * (size_t)cell + (size_t)n % 2);
            const esk_vector from = triangle.cloud[n % 3], edge = esk_minus(triangle.cloud[(n + 1) % 3], from);
            const esk_vector aim = esk_along(from, edge, n % 5 ? random_between(&stream, 0, 1) : 0);
            const esk_vector down = esk_plus(random_vector(&stream, n % 7 ? 0.5 : 0), (esk_vector){0, 0, -2});
            const esk_ray ray = {on_land(&rough, esk_minus(aim, down)),
                                 esk_rotate(rough.mesh.pose.rotation, esk_times(down, 2))};
            const esk_hit on_mesh = ray_at(&rough.mesh, ray), on_ground = ray_at(&rough.ground, ray);
            assert_true(on_mesh.is_hit && on_ground.is_hit);
            assert_near(on_mesh.share, 0.5, 1e-6);
            assert_near(on_ground.share, 0.5, 1e-6);
        }
        let_go_of_land(&rough);
    }
}

TEST(a_low_ray_meets_a_ground_where_it_meets_the_same_mesh) {
    uint64_t stream = 4;
    land rough;
    make_land(&rough, &stream, esk_pose_at(0, 0, 0));
    int hits = 0;
    for (int n = 0; n < 4000; n++) {
        esk_vector origin = esk_plus(random_vector(&stream, 4), esk_all_axes(4.2)), travel = random_vector(&stream, 9);
        origin.z = 0.45, travel.z /= 20, travel.x *= n % 9 != 0;
        const esk_hit on_mesh = ray_at(&rough.mesh, (esk_ray){origin, travel}),
                      on_ground = ray_at(&rough.ground, (esk_ray){origin, travel});
        assert_int_equal(on_ground.is_hit, on_mesh.is_hit);
        assert_near(on_ground.share, on_mesh.share, 1e-4); // The mesh's x and y are floats.
        assert_int_equal(on_ground.part, on_mesh.part);
        assert_vectors_near(on_ground.normal, on_mesh.normal, 1e-5);
        hits += on_mesh.is_hit;
    }
    assert_in_range(hits, 200, 3000);
    let_go_of_land(&rough);
}

TEST(what_is_under_a_ground_is_sent_up_but_a_mesh_is_a_surface) {
    const float level[9] = {2, 2, 2, 2, 2, 2, 2, 2, 2};
    const esk_posed ground = {ground_of(level, 3, 10), esk_pose_at(0, 0, 0)};
    for (int n = 0; n < 12; n++) {
        const esk_posed ball = {n % 2 ? esk_sphere_collider(0.5) : esk_box_collider(0.3, 0.3, 0.5),
                                esk_pose_at(10.1, 9.95, 2.4 - 0.3 * n)};
        const esk_contact contact = contact_of(&ground, &ball), swapped = contact_of(&ball, &ground);
        assert_near(contact.distance, -0.1 - 0.3 * n, 1e-6);
        assert_vectors_near(contact.normal, (esk_vector){0, 0, 1}, 1e-9);
        assert_near(contact.on_a.z, 2, 1e-6);
        assert_near(swapped.distance, contact.distance, 1e-9);
        assert_near(swapped.on_b.z, 2, 1e-6);
        assert_true(contact.point_count > 0);
    }
    assert_true(ray_at(&ground, (esk_ray){{5, 5, -60}, {1, 0, 0}}).is_hit);
    assert_false(ray_at(&ground, (esk_ray){{5, 5, -63}, {1, 0, 0}}).is_hit);
    esk_collider_let_go(ground.collider);

    land rough;
    make_land(&rough, &(uint64_t){5}, esk_pose_at(0, 0, 0));
    const esk_posed ball = {esk_sphere_collider(0.5), esk_pose_at(4, 4, -3)};
    assert_true(do_touch(&rough.ground, &ball));
    assert_false(do_touch(&rough.mesh, &ball));
    let_go_of_land(&rough);
}

TEST(what_is_buried_in_a_slope_is_as_deep_as_it_is_from_that_plane) {
    float slope[SAMPLES];
    for (int n = 0; n < SAMPLES; n++)
        slope[n] = (float)(n % SIDE) * 1.5F;
    const esk_rotation turn = random_rotation(&(uint64_t){9});
    const esk_posed ground = {ground_of(slope, SIDE, 2), {.rotation = turn}};
    const esk_vector up = esk_rotate(turn, (esk_vector){-0.6, 0, 0.8});
    for (int n = 0; n < 12; n++) {
        const double half_length = n % 2 * 0.5, depth = 0.8 * (n + half_length) + 0.4;
        const esk_posed shape = {esk_capsule_collider(0.4, half_length),
                                 {esk_rotate(turn, (esk_vector){20.8, 12.2, 0.75 * 20.8 - n}), turn}};
        const esk_contact contact = contact_of(&ground, &shape), swapped = contact_of(&shape, &ground);
        assert_near(contact.distance, -depth, 1e-6);
        assert_vectors_near(contact.normal, up, 1e-6);
        assert_near(esk_dot(contact.on_a, up), 0, 1e-6);
        assert_vectors_near(swapped.on_b, contact.on_a, 1e-6);
        assert_vectors_near(swapped.on_a, contact.on_b, 1e-6);
    }
    esk_collider_let_go(ground.collider);
}

TEST(a_ball_that_grazes_a_sharp_ridge_is_only_that_deep) {
    const float ridge[9] = {0, 4, 0, 0, 4, 0, 0, 4, 0};
    const esk_posed ground = {ground_of(ridge, 3, 1), esk_pose_at(0, 0, 0)};
    for (int n = -3; n <= 3; n++) {
        const esk_vector out = esk_direction((esk_vector){n, 0, 1});
        const esk_posed ball = {esk_sphere_collider(0.5), {esk_along((esk_vector){1, 0.7, 4}, out, 0.499), {.w = 1}}};
        const esk_contact contact = contact_of(&ground, &ball);
        assert_near(contact.distance, -0.001, 1e-9);
        assert_vectors_near(contact.normal, out, 1e-9);
    }
    esk_collider_let_go(ground.collider);
}

TEST(a_deformed_mesh_answers_as_one_made_afresh) {
    uint64_t stream = 6;
    land before, after;
    make_land(&before, &stream, esk_pose_at(0, 0, 0));
    make_land(&after, &stream, esk_pose_at(0, 0, 0));
    esk_posed bent = before.mesh;
    esk_error error;
    assert_int_equal(esk_deformed_collider(before.mesh.collider, after.positions, 5, &bent.collider, &error),
                     ESK_ERROR_ARGUMENT);
    ASSERT_OK(esk_deformed_collider(before.mesh.collider, after.positions, SAMPLES, &bent.collider, &error), error);
    let_go_of_land(&before);
    for (int n = 0; n < 100; n++) {
        const esk_posed ball = {esk_sphere_collider(0.1),
                                {esk_plus(random_vector(&stream, 4), (esk_vector){4, 4, 0}), {.w = 1}}};
        assert_near(contact_of(&bent, &ball).distance, contact_of(&after.mesh, &ball).distance, 1e-12);
    }
    esk_collider_let_go(bent.collider);
    let_go_of_land(&after);
}

TEST(a_compound_is_its_nearest_part) {
    uint64_t stream = 7;
    known_shape parts[10];
    esk_posed posed[10], whole = {.pose = {{1e9, 0, 0}, random_rotation(&stream)}};
    for (int n = 0; n < 10; n++) {
        parts[n] = random_shape(&stream, n % SHAPE_KINDS, 1);
        parts[n].posed.pose.position = random_vector(&stream, 4);
        posed[n] = parts[n].posed;
    }
    esk_error error;
    ASSERT_OK(esk_compound_collider(posed, 10, NULL, &whole.collider, &error), error);
    for (int n = 0; n < 10; n++)
        esk_collider_let_go(posed[n].collider);
    for (int n = 0; n < 40; n++) {
        esk_vector at = esk_minus(whole.pose.position, esk_absolute(random_vector(&stream, 5)));
        const esk_posed ball = {esk_sphere_collider(0.5), {at, {.w = 1}}};
        const esk_rotation turn = whole.pose.rotation, undo = {-turn.x, -turn.y, -turn.z, turn.w};
        const known_shape own =
            known_box(ball.collider, (esk_pose){esk_rotate(undo, esk_minus(at, whole.pose.position)), {.w = 1}});
        const esk_contact contact = contact_of(&ball, &whole);
        assert_near(true_distance(&parts[contact.part_b], &own), contact.distance, 1e-8);
        for (int k = 0; k < 10; k++)
            assert_true(true_distance(&parts[k], &own) >= contact.distance - 1e-8);
    }
    assert_int_equal(esk_compound_collider(&whole, 1, NULL, &(esk_collider){0}, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "cannot hold");
    esk_collider_let_go(whole.collider);
}

TEST(a_damaged_mesh_or_ground_is_refused_and_a_failed_allocation_leaks_nothing) {
    land rough;
    make_land(&rough, &(uint64_t){8}, esk_pose_at(0, 0, 0));
    const esk_mesh mesh = mesh_of_land(&rough);
    const known_shape cube = known_box(esk_box_collider(1, 1, 1), rough.mesh.pose);
    const esk_height_grid grid = {sizeof grid, rough.heights, SIDE, SIDE, .step = 1};
    esk_collider made;
    esk_error error;
    for (int kind = 0; kind < 4; kind++) {
        esk_status status = ESK_ERROR_MEMORY;
        for (long refuse = 1; status == ESK_ERROR_MEMORY; refuse++) {
            test_allocator counts = {.refuse = refuse};
            const esk_allocator allocator = counting_allocator(&counts);
            switch (kind) {
            case 0: status = esk_mesh_collider(&mesh, &allocator, &made, &error); break;
            case 1: status = esk_hull_collider(cube.cloud, 8, &allocator, &made, &error); break;
            case 2: status = esk_ground_collider(&grid, &allocator, &made, &error); break;
            default: status = esk_compound_collider(&rough.mesh, 1, &allocator, &made, &error);
            }
            assert_int_equal(status, counts.calls >= refuse ? ESK_ERROR_MEMORY : ESK_OK);
            assert_int_equal(esk_collider_bytes(made), counts.bytes_held);
            esk_collider_let_go(made);
            assert_int_equal(counts.bytes_held, 0);
        }
    }
    rough.indices[4] = SAMPLES;
    assert_int_equal(esk_mesh_collider(&mesh, NULL, &made, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "triangle 1 names vertex");
    rough.positions[7] = rough.heights[7] = NAN;
    assert_int_equal(esk_mesh_collider(&mesh, NULL, &made, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "vertex 2");
    assert_int_equal(esk_ground_collider(&grid, NULL, &made, &error), ESK_ERROR_ARGUMENT);
    let_go_of_land(&rough);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_and_a_ground_are_as_near_as_their_nearest_triangle),
        cmocka_unit_test(two_meshes_list_each_pair_of_triangles_that_overlap),
        cmocka_unit_test(no_ray_slips_through_an_edge_or_a_corner_of_triangles),
        cmocka_unit_test(a_low_ray_meets_a_ground_where_it_meets_the_same_mesh),
        cmocka_unit_test(what_is_under_a_ground_is_sent_up_but_a_mesh_is_a_surface),
        cmocka_unit_test(what_is_buried_in_a_slope_is_as_deep_as_it_is_from_that_plane),
        cmocka_unit_test(a_ball_that_grazes_a_sharp_ridge_is_only_that_deep),
        cmocka_unit_test(a_deformed_mesh_answers_as_one_made_afresh),
        cmocka_unit_test(a_compound_is_its_nearest_part),
        cmocka_unit_test(a_damaged_mesh_or_ground_is_refused_and_a_failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
