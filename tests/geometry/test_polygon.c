// Polygons and the faces of graphs, against closed forms and the counting of points.
#include "geometry/faces.h"
#include "support/support.h"

enum { MOST = 12 };

/// Corners at random distances round (100, -50). It is convex if they are all at one.
static esk_polygon random_star(uint64_t *random, double least_radius, esk_xy room[MOST]) {
    const size_t count = (size_t)random_between(random, 4, MOST + 1);
    for (size_t n = 0; n < count; n++) {
        const double angle = ((double)n + random_between(random, 0, 0.8)) * 360 / (double)count;
        room[n] = esk_xy_moved((esk_xy){100, -50}, esk_xy_at_angle(angle), random_between(random, least_radius, 10));
    }
    return (esk_polygon){room, count};
}

static esk_xy random_point(uint64_t *random) {
    return (esk_xy){random_between(random, 88, 112), random_between(random, -62, -38)};
}

static double gap_to_outline(esk_polygon polygon, esk_xy point) {
    double least = INFINITY;
    for (size_t n = 0; n < polygon.count; n++)
        least = fmin(least, esk_distance_to_segment(point, polygon.corners[n], esk_corner_after(polygon, n)));
    return least;
}

TEST(a_turned_rectangle_has_its_area_its_centre_and_itself_for_bounds) {
    esk_xy corners[4];
    const esk_polygon polygon = esk_rectangle_polygon((esk_rectangle){{7, 9}, esk_xy_at_angle(30), 2, 5}, corners);
    const esk_rectangle bounds = esk_oriented_bounds(polygon);
    assert_near(esk_polygon_area(polygon), 10, 1e-12);
    assert_near(esk_xy_distance(esk_polygon_centre(polygon), (esk_xy){7, 9}), 0, 1e-12);
    assert_near(esk_xy_distance(bounds.centre, (esk_xy){7, 9}), 0, 1e-12);
    assert_near(bounds.length, 5, 1e-12);
    assert_near(bounds.width, 2, 1e-12);
    assert_near(esk_xy_dot(bounds.along, esk_xy_at_angle(30)), 0, 1e-12);
}

TEST(gaps_are_to_areas_and_not_to_outlines) {
    esk_xy room[3][4];
    const esk_polygon large = esk_rectangle_polygon((esk_rectangle){{0, 0}, {1, 0}, 10, 10}, room[0]);
    const esk_polygon within = esk_rectangle_polygon((esk_rectangle){{1, 1}, {1, 0}, 2, 2}, room[1]);
    const esk_polygon apart = esk_rectangle_polygon((esk_rectangle){{9, 10}, {1, 0}, 2, 2}, room[2]);
    assert_true(esk_gap_between_polygons(large, within) == 0 && esk_gap_between_polygons(within, large) == 0);
    assert_near(esk_gap_between_polygons(large, apart), 5, 1e-12);
    assert_true(esk_polygon_gap_to_segment(large, (esk_xy){-9, 0}, (esk_xy){9, 1}) == 0);
    assert_near(esk_polygon_gap_to_segment(large, (esk_xy){-9, 7}, (esk_xy){9, 7}), 2, 1e-12);
}

TEST(cuts_share_out_every_point) {
    uint64_t random = 2;
    for (int trial = 0; trial < 300; trial++) {
        esk_xy corners[MOST], kept[2 * MOST], halves[MOST + 4];
        const esk_polygon star = random_star(&random, 3, corners);
        const esk_xy through = random_point(&random), way = esk_xy_at_angle(random_between(&random, 0, 360));
        const esk_polygon left = esk_clip_polygon(star, through, way, kept);
        esk_polygon parts[2] = {star, {0}};
        esk_chord chord;
        assert_int_equal(esk_chord_through(star, through, way, &chord), esk_polygon_contains(star, through));
        if (esk_polygon_contains(star, through)) {
            esk_split_polygon(star, &chord, halves, parts);
            assert_true(esk_polygon_contains(parts[1], esk_xy_moved(through, esk_xy_left(way), 1e-6)));
        }
        for (int n = 0; n < 50; n++) {
            const esk_xy p = random_point(&random);
            const bool is_in = esk_polygon_contains(star, p);
            assert_int_equal(esk_polygon_contains(left, p), is_in && esk_xy_cross(way, esk_xy_from_to(through, p)) > 0);
            assert_int_equal(esk_polygon_contains(parts[0], p) + esk_polygon_contains(parts[1], p), is_in);
        }
    }
}

TEST(an_inset_holds_the_points_that_are_deep_enough) {
    uint64_t random = 3;
    int made = 0;
    for (int trial = 0; trial < 400; trial++) {
        esk_xy corners[MOST], room[2 * MOST];
        const bool is_convex = trial % 2;
        const esk_polygon star = random_star(&random, is_convex ? 10 : 5, corners);
        const double depth = random_between(&random, 0.1, 3);
        const esk_polygon inset = esk_offset_polygon(star, -depth, room);
        made += inset.count > 0;
        for (int n = 0; n < 50; n++) {
            const esk_xy p = random_point(&random);
            const bool is_deep = esk_polygon_contains(star, p) && gap_to_outline(star, p) > depth;
            assert_true(esk_polygon_contains(inset, p) ? is_deep : !(is_deep && is_convex));
        }
        assert_int_equal(esk_offset_polygon(star, -10, room).count, 0);
    }
    assert_in_range(made, 380, 400);
    esk_xy corners[4], room[8];
    const esk_polygon square = esk_rectangle_polygon((esk_rectangle){{0, 0}, {0, 1}, 2, 2}, corners);
    assert_near(esk_polygon_area(esk_offset_polygon(square, 1.5, room)), 25, 1e-12);
}

TEST(faces_leave_out_dead_ends_and_the_outside) {
    // A square cut along its diagonal, with a crooked dead end inside and a straight one outside.
    const esk_xy points[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {3, 1}, {3, 2}, {9, 0}};
    const int32_t ends[] = {4, 5, 0, 1, 2, 1, 2, 3, 3, 0, 0, 2, 1, 4, 1, 6};
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    esk_arena arena = {.memory = &memory};
    esk_faces faces;
    esk_error error;
    ASSERT_OK(esk_find_faces(&(esk_plane_graph){points, 7, ends, 8}, &arena, &faces, &error), error);
    assert_int_equal(faces.count, 2);
    for (size_t n = 0; n < 2; n++) {
        assert_int_equal(faces.outlines[n].count, 3);
        assert_near(esk_polygon_area(faces.outlines[n]), 8, 0);
    }
    const int32_t expected[] = {0, 0, 0, -1, -1, 0, 1, -1, 1, -1, 1, 0, 0, 0, -1, -1};
    assert_memory_equal(faces.left_of, expected, sizeof expected);
    esk_arena_clear(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_rectangle_has_its_area_its_centre_and_itself_for_bounds),
        cmocka_unit_test(gaps_are_to_areas_and_not_to_outlines),
        cmocka_unit_test(cuts_share_out_every_point),
        cmocka_unit_test(an_inset_holds_the_points_that_are_deep_enough),
        cmocka_unit_test(faces_leave_out_dead_ends_and_the_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
