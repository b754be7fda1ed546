// A space's queries, against asking each body in turn.
#include "support/colliders.h"

enum { BODIES = 1500 };

/// Bodies at rest, awake, and moved since the last update.
typedef struct field {
    esk_space *space;
    uint64_t stream;
    esk_vector centre;
    esk_body bodies[BODIES];
    esk_posed shapes[BODIES];
} field;

static esk_vector somewhere(field *scene) {
    const esk_vector at = random_vector(&scene->stream, 80);
    return esk_plus(scene->centre, (esk_vector){at.x, at.y, at.z / 8});
}

static int make_field(void **state) {
    static field scene;
    esk_space_options options = ESK_SPACE_OPTIONS_DEFAULT;
    options.threads = 3;
    scene = (field){make_space(&options), 1, .centre = {9e8, -9e8, 0}};
    for (int n = 0; n < BODIES; n++) {
        scene.shapes[n] = random_shape(&scene.stream, n % SHAPE_KINDS, n % 300 ? 0.3 + n % 2 : 9).posed;
        scene.shapes[n].pose.position = somewhere(&scene);
        scene.bodies[n] = add_body(scene.space, scene.shapes[n], n % 2);
        esk_collider_let_go(scene.shapes[n].collider);
    }
    for (int stride = 3; stride <= 27; stride *= 3) {
        update(scene.space);
        for (int n = 0; n < BODIES; n += stride) {
            scene.shapes[n].pose.position = somewhere(&scene);
            assert_int_equal(esk_body_move(scene.space, scene.bodies[n], &scene.shapes[n].pose, NULL), ESK_OK);
        }
    }
    *state = &scene;
    return 0;
}

static int destroy_field(void **state) {
    esk_space_destroy(((field *)*state)->space);
    return 0;
}

TEST(rays_and_lines_of_sight_meet_the_first_body_in_their_way) {
    field *scene = *state;
    enum { RAYS = 600, JUDGED = 120 };
    static esk_ray rays[RAYS];
    static esk_hit hits[RAYS];
    bool is_clear[RAYS];
    for (int n = 0; n < RAYS; n++) {
        rays[n].origin = somewhere(scene);
        rays[n].travel = esk_times(esk_minus(somewhere(scene), rays[n].origin), n % 3 ? 0.3 : 1e4);
        rays[n].travel.y *= n % 5 != 0, rays[n].travel.z *= n % 2;
    }
    assert_int_equal(esk_space_rays(scene->space, rays, RAYS, NULL, hits, NULL), ESK_OK);
    assert_int_equal(esk_space_sight(scene->space, rays, RAYS, NULL, is_clear, NULL), ESK_OK);
    int blocked = 0;
    for (int n = 0; n < RAYS; n++) {
        assert_int_equal(is_clear[n], !hits[n].is_hit);
        blocked += hits[n].is_hit;
    }
    assert_in_range(blocked, RAYS / 10, RAYS * 9 / 10);
    for (int n = RAYS - JUDGED; n < RAYS; n++) {
        double first = 1;
        for (int k = 0; k < BODIES; k++) {
            const esk_hit hit = ray_at(&scene->shapes[k], rays[n]);
            first = fmin(first, hit.share);
            assert_true(scene->bodies[k] != hits[n].body || fabs(hit.share - hits[n].share) < 1e-7);
        }
        assert_near(hits[n].share, first, 1e-7);
        esk_hit next;
        assert_int_equal(esk_space_ray(scene->space, rays[n], &(esk_filter){1, {0, hits[n].body}}, &next, NULL),
                         ESK_OK);
        assert_true(next.share >= hits[n].share && (!next.is_hit || next.body != hits[n].body));
        assert_true(esk_space_ray(scene->space, rays[n], &(esk_filter){.mask = 2}, &next, NULL) == ESK_OK &&
                    !next.is_hit);
    }
}

TEST(a_sweep_stops_at_the_first_body_that_it_would_meet) {
    field *scene = *state;
    int hits = 0;
    for (int n = 0; n < 30; n++) {
        esk_posed shape = random_shape(&scene->stream, n % SHAPE_KINDS, 0.6).posed;
        shape.pose.position = somewhere(scene);
        const esk_motion motion = {.velocity = esk_times(esk_minus(somewhere(scene), shape.pose.position), 0.4)};
        esk_hit hit, one;
        assert_int_equal(esk_space_sweep(scene->space, &shape, motion.velocity, NULL, &hit, NULL), ESK_OK);
        double first = 1;
        for (int k = 0; k < BODIES; k++) {
            assert_int_equal(esk_shapes_meet(&shape, motion, &scene->shapes[k], (esk_motion){0}, 1, &one, NULL),
                             ESK_OK);
            first = fmin(first, one.share);
        }
        if (first > 0)
            assert_near(hit.share, first, 1e-6);
        hits += first > 0 && hit.is_hit;
        esk_collider_let_go(shape.collider);
    }
    assert_in_range(hits, 5, 28);
}

static void assert_lists_what_touches(const field *scene, const esk_posed *shape, const esk_body *found, size_t count) {
    size_t next = 0;
    for (int k = 0; k < BODIES; k++)
        if (do_touch(shape, &scene->shapes[k]))
            assert_true(next < count && found[next++] == scene->bodies[k]);
    assert_int_equal(next, count);
}

/// A floor of a mesh, a ground and a box in a row, with a kerb a millimetre high at 22 m.
static esk_space *make_patchwork(esk_pose pose) {
    static const float level[9 * 9];
    float positions[] = {0, 0, 0, 4, 0, 0, 8, 0, 0, 0, 8, 0, 4, 8, 0, 8, 8, 0};
    uint32_t indices[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4};
    esk_collider mesh;
    assert_int_equal(
        esk_mesh_collider(
            &(esk_mesh){.vertex_count = 6, .triangle_count = 4, .positions = positions, .indices = indices}, NULL,
            &mesh, NULL),
        ESK_OK);
    const esk_collider parts[] = {mesh, ground_of(level, 9, 1), esk_box_collider(4, 4, 1), esk_box_collider(1, 4, 1)};
    const esk_vector places[] = {{0, 0, 0}, {8, 0, 0}, {20, 4, -1}, {23, 4, -0.999}};
    esk_space *space = make_space(NULL);
    for (size_t n = 0; n < ESK_COUNT(parts); n++) {
        add_body(space,
                 (esk_posed){parts[n], {esk_plus(pose.position, esk_rotate(pose.rotation, places[n])), pose.rotation}},
                 true);
        esk_collider_let_go(parts[n]);
    }
    update(space);
    return space;
}

TEST(a_sweep_glides_over_the_seams_of_what_it_touches_and_stops_at_a_kerb) {
    uint64_t stream = 5;
    for (int n = 0; n < 36; n++) {
        const esk_pose floor = {random_vector(&stream, 1000),
                                n < 12 ? (esk_rotation){0, 0, 0, 1} : random_rotation(&stream)};
        esk_space *space = make_patchwork(floor);
        const esk_collider shapes[] = {esk_box_collider(0.5, 0.5, 0.5), esk_sphere_collider(0.5),
                                       esk_capsule_collider(0.25, 0.25)};
        const double sunk = (const double[]){0, -4e-7, 4e-7, 0.01}[n % 4], radius = shapes[n % 3].radius;
        const esk_posed shape = {
            shapes[n % 3],
            {esk_plus(floor.position, esk_rotate(floor.rotation, (esk_vector){1, 3.3, 0.5 - sunk})), floor.rotation}};
        esk_hit hit;
        assert_int_equal(
            esk_space_sweep(space, &shape, esk_rotate(floor.rotation, (esk_vector){25, 1, 0}), NULL, &hit, NULL),
            ESK_OK);
        const double depth = 0.001 + sunk, ahead = radius > 0 ? sqrt(depth * (2 * radius - depth)) : 0.5;
        assert_true(hit.is_hit);
        assert_near(1 + 25 * hit.share + ahead, 22, 1e-4);

        assert_int_equal(
            esk_space_sweep(space, &shape, esk_rotate(floor.rotation, (esk_vector){25, 1, -1}), NULL, &hit, NULL),
            ESK_OK);
        assert_true(hit.is_hit && hit.share < 1e-5);
        esk_space_destroy(space);
    }
}

TEST(an_overlap_lists_the_bodies_that_touch_its_shape_in_order) {
    field *scene = *state;
    size_t total = 0;
    for (int n = 0; n < 30; n++) {
        esk_posed shape = random_shape(&scene->stream, n % 2 ? A_BOX : A_SPHERE, n % 10 ? 6 : 100).posed;
        shape.pose.position = somewhere(scene);
        static esk_body found[BODIES];
        size_t count, counted;
        assert_int_equal(esk_space_overlap(scene->space, &shape, NULL, found, BODIES, &count, NULL), ESK_OK);
        assert_lists_what_touches(scene, &shape, found, count);
        assert_true(esk_space_overlap(scene->space, &shape, NULL, found, 1, &counted, NULL) == ESK_OK &&
                    counted == count);
        total += count;
    }
    assert_true(total > 200);
}

TEST(a_camera_sees_the_bodies_that_touch_the_hull_of_its_frustum) {
    field *scene = *state;
    size_t total = 0;
    for (int n = 0; n < 10; n++) {
        const esk_vector eye = somewhere(scene);
        esk_posed pyramid = {.pose = {eye, random_rotation(&scene->stream)}};
        const esk_vector forward = esk_rotate(pyramid.pose.rotation, (esk_vector){0, 1, 0}),
                         up = esk_rotate(pyramid.pose.rotation, (esk_vector){0, 0, 1});
        const esk_camera camera = {
            sizeof camera, {eye.x, eye.y, eye.z},      {forward.x, forward.y, forward.z}, {up.x, up.y, up.z}, 90, 200,
            100,           .far_plane = n % 2 ? 30 : 0};
        const double depth = n % 2 ? 30 : 1000;
        esk_vector corners[5] = {{0, 0, 0}};
        for (int k = 0; k < 4; k++)
            corners[k + 1] = (esk_vector){k % 2 ? 2 * depth : -2 * depth, depth, k / 2 ? depth : -depth};
        assert_int_equal(esk_hull_collider(corners, 5, NULL, &pyramid.collider, NULL), ESK_OK);
        static esk_body found[BODIES];
        size_t count;
        assert_int_equal(esk_space_in_view(scene->space, &camera, NULL, found, BODIES, &count, NULL), ESK_OK);
        assert_lists_what_touches(scene, &pyramid, found, count);
        esk_collider_let_go(pyramid.collider);
        total += count;
    }
    assert_true(total > 200);
}

TEST(the_nearest_bodies_come_in_order_and_none_nearer_is_left_out) {
    field *scene = *state;
    for (int n = 0; n < 20; n++) {
        const esk_zone zone = {n == 0 ? esk_all_axes(0) : somewhere(scene), n % 2 ? 4 : INFINITY};
        esk_neighbour nearest[7];
        size_t count, next = 0;
        assert_int_equal(esk_space_nearest(scene->space, zone, NULL, nearest, 7, &count, NULL), ESK_OK);
        assert_true(count == 7 || n % 2);
        for (size_t k = 1; k < count; k++)
            assert_true(nearest[k - 1].distance <= nearest[k].distance);
        for (int k = 0; k < BODIES; k++) {
            const double distance =
                fmax(contact_of(&(esk_posed){.pose = {zone.centre, {.w = 1}}}, &scene->shapes[k]).distance, 0);
            size_t place = 0;
            while (place < count && nearest[place].body != scene->bodies[k])
                place++;
            if (place < count)
                assert_near(nearest[place].distance, distance, 1e-9 * (1 + distance)), next++;
            else
                assert_true(distance >= (count < 7 ? zone.radius : nearest[6].distance));
        }
        assert_int_equal(next, count);
    }
}

TEST(a_query_that_makes_no_sense_is_refused) {
    const esk_space *space = ((field *)*state)->space;
    const esk_posed ball = {esk_sphere_collider(1), esk_pose_at(0, 0, 0)};
    const esk_camera blind = {.size = sizeof blind};
    esk_hit hit;
    size_t count;
    assert_int_equal(esk_space_ray(space, (esk_ray){.origin.z = NAN}, NULL, &hit, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_sight(space, &(esk_ray){0}, 1, NULL, NULL, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_sweep(space, &ball, (esk_vector){INFINITY, 0, 0}, NULL, &hit, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_overlap(space, &ball, NULL, NULL, 1, &count, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_in_view(space, &blind, NULL, NULL, 0, &count, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_space_nearest(space, (esk_zone){.radius = -1}, NULL, NULL, 0, &count, NULL),
                     ESK_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_and_lines_of_sight_meet_the_first_body_in_their_way),
        cmocka_unit_test(a_sweep_stops_at_the_first_body_that_it_would_meet),
        cmocka_unit_test(a_sweep_glides_over_the_seams_of_what_it_touches_and_stops_at_a_kerb),
        cmocka_unit_test(an_overlap_lists_the_bodies_that_touch_its_shape_in_order),
        cmocka_unit_test(a_camera_sees_the_bodies_that_touch_the_hull_of_its_frustum),
        cmocka_unit_test(the_nearest_bodies_come_in_order_and_none_nearer_is_left_out),
        cmocka_unit_test(a_query_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, make_field, destroy_field);
}
