// The surfaces that the levels of detail make. Each test runs for the three methods.
#include "support/triangles.h"
#include "support/views.h"

#include <math.h>
#include <stdlib.h>

static const double frame_seconds = 0.07;

/// A seeded flight that outruns its stream, climbs, turns, teleports to the edge of the world and digs as it goes.
typedef struct flight {
    view seen;
    uint64_t random;
    double x, y, bearing;
    int frame;
} flight;

static flight plan_flight(esk_lod_method method, uint64_t seed) {
    return (flight){small_lod_view(method), seed, .x = -130, .y = 75};
}

static void dig_near(flight *flown) {
    esk_edit edit = ESK_EDIT_DEFAULT;
    esk_error error;
    edit.kind = ESK_EDIT_DIG, edit.amount = 9, edit.radius = random_between(&flown->random, 3, 60);
    edit.x = flown->x + random_between(&flown->random, -40, 40),
    edit.y = flown->y + random_between(&flown->random, -40, 40);
    ASSERT_OK(esk_edits_add(flown->seen.edits, &edit, &error), error);
}

/// Moves the camera and polls, sometimes twice, so that the next update misses events.
static void fly_on(flight *flown) {
    const int frame = flown->frame++;
    if (frame == 50)
        flown->x = 1e9 - 3000, flown->y = -1e9 + 2777;
    if (frame % 9 == 8)
        dig_near(flown);
    flown->bearing += random_between(&flown->random, -0.25, 0.35);
    const double speed = random_between(&flown->random, 0, frame % 30 < 20 ? 9 : 45);
    flown->x += speed * sin(flown->bearing / 4), flown->y += speed * cos(flown->bearing / 4);
    place_camera(&flown->seen, flown->x, flown->y, 4 + 150 * pow(sin(frame / 16.0), 4), flown->bearing);
    for (int polls = frame % 13 == 12 ? 2 : 1; polls > 0; polls--)
        stream_chunks(&flown->seen, (int)random_between(&flown->random, 0, 70));
}

static double area_of(const esk_mesh *mesh) {
    double area = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const float *c = corner_of(mesh, t, 2);
        area += twice_area(corner_of(mesh, t, 0), corner_of(mesh, t, 1), c[0], c[1]) / 2;
    }
    return area;
}

static double area_of_roots(const esk_stream *stream) {
    double area = 0;
    const esk_chunk *chunk;
    for (size_t n = 0;
         (chunk = esk_stream_chunk_at(stream, n)) && chunk->key.level == esk_stream_options_of(stream)->top_level; n++)
        area += pow(chunk->cells * chunk->step, 2);
    return area;
}

TEST(no_crack_opens_on_a_flight) {
    // With the least nearness, chunks that touch are several levels apart. With a short radius and slow morphs, new
    // land comes beside land that is still moving.
    static const struct {
        double nearness, radius, morph_seconds;
    } kinds[] = {{1.5, 500, 0.3}, {0.25, 500, 0.3}, {1.5, 60, 1.5}};
    for (size_t k = 0; k < ESK_COUNT(kinds); k++) {
        flight flown = plan_flight(METHOD, 11 + k);
        flown.seen.nearness = kinds[k].nearness, flown.seen.radius = kinds[k].radius,
        flown.seen.options.morph_seconds = kinds[k].morph_seconds;
        open_view(&flown.seen);
        int morphing = 0, covered = 0;
        while (flown.frame < 90) {
            fly_on(&flown);
            flown.seen.camera.is_cut = flown.frame == 33;
            update_view(&flown.seen, frame_seconds);
            esk_mesh *mesh = mesh_of_view(&flown.seen, false);
            assert_no_cracks(&flown.seen, mesh);
            if (METHOD != ESK_LOD_CLIPMAPS)
                assert_int_equal(mesh->triangle_count, flown.seen.frame->triangles);
            morphing += !flown.seen.frame->is_settled;
            covered += METHOD == ESK_LOD_CLIPMAPS ? area_of(mesh) > 0.5 * area_of_roots(flown.seen.stream)
                                                  : area_of(mesh) == area_of_roots(flown.seen.stream);
            esk_mesh_destroy(mesh);
        }
        assert_true(morphing > 60);
        assert_true(covered >= (METHOD == ESK_LOD_CLIPMAPS ? 80 : 90));
        close_view(&flown.seen);
    }
}

typedef struct worst_gap {
    const esk_camera *camera;
    double pixels, metres;
    size_t seen;
} worst_gap;

static void keep_worst_gap(void *user, const double point[3], double gap) {
    worst_gap *worst = user;
    const double pixels = pixels_at(worst->camera, point);
    worst->pixels = fmax(worst->pixels, fabs(gap) * pixels), worst->metres = fmax(worst->metres, fabs(gap));
    worst->seen += pixels > 0;
}

/// At the vertices of both, and within each triangle of one, where a flipped edge would show.
static worst_gap gap_between(const esk_camera *camera, const esk_mesh *a, const esk_mesh *b) {
    worst_gap worst = {camera, 0, 0, 0};
    compare_surfaces(a, b, keep_worst_gap, &worst);
    compare_surfaces(b, a, keep_worst_gap, &worst);
    esk_mesh inner = *b;
    inner.vertex_count = b->triangle_count, inner.positions = calloc(3 * b->triangle_count + 1, sizeof(float));
    assert_non_null(inner.positions);
    for (size_t n = 0; n < 3 * b->triangle_count; n++)
        for (size_t axis = 0; axis < 3; axis++)
            inner.positions[n - n % 3 + axis] +=
                b->positions[3 * (size_t)b->indices[n] + axis] * (n % 3 ? 0.25f : 0.5f);
    compare_surfaces(&inner, a, keep_worst_gap, &worst);
    free(inner.positions);
    return worst;
}

/// The most that the land in sight jumps, over a flight, in updates that take no time.
static double worst_pop(esk_lod_method method, double morph_seconds, int frames) {
    flight flown = plan_flight(method, 5);
    flown.seen.camera.height *= 4, flown.seen.camera.width *= 4, flown.seen.camera.pixel_error *= 4;
    flown.seen.options.morph_seconds = morph_seconds;
    flown.seen.radius = 1100; // So that new land appears out of sight.
    flown.seen.camera.far_plane = 500;
    open_view(&flown.seen);
    double worst = 0;
    while (flown.frame < frames) {
        const esk_camera last = flown.seen.camera;
        esk_mesh *before = mesh_of_view(&flown.seen, false);
        fly_on(&flown);
        // Rings blend by the camera's place, so only the stream may change under them. They have another test.
        const esk_camera next = flown.seen.camera;
        if (method == ESK_LOD_CLIPMAPS)
            flown.seen.camera = last;
        update_view(&flown.seen, 0);
        esk_mesh *after = mesh_of_view(&flown.seen, false);
        if (flown.frame > 4)
            worst = fmax(worst, gap_between(&flown.seen.camera, before, after).pixels);
        esk_mesh_destroy(before), esk_mesh_destroy(after);
        flown.seen.camera = next;
        update_view(&flown.seen, frame_seconds);
    }
    close_view(&flown.seen);
    return worst;
}

TEST(nothing_pops_on_a_flight) {
    assert_near(worst_pop(METHOD, 0.3, 45), 0, 0.15);
    assert_true(worst_pop(METHOD, 0, 12) > 2);
}

TEST(nothing_pops_while_the_land_loads) {
    view seen = small_lod_view(METHOD);
    seen.options.morph_seconds = 1, seen.radius = 200, seen.nearness = 0.6;
    seen.camera.width = 3840, seen.camera.height = 2160, seen.camera.pixel_error *= 8;
    open_view(&seen);
    place_camera(&seen, 250, 260, 30, 2);
    stream_chunks(&seen, 0);
    stream_chunks(&seen, 1);
    update_view(&seen, 0);
    for (int frame = 0; frame < 40; frame++) {
        esk_mesh *before = mesh_of_view(&seen, false);
        stream_chunks(&seen, 2);
        update_view(&seen, 0);
        esk_mesh *after = mesh_of_view(&seen, false);
        assert_near(gap_between(&seen.camera, before, after).pixels, 0, 0.15);
        esk_mesh_destroy(before), esk_mesh_destroy(after);
        update_view(&seen, 0.25);
    }
    assert_true(seen.frame->triangles > 500);
    close_view(&seen);
}

TEST(the_land_moves_smoothly_as_time_and_the_camera_do) {
    view seen = small_lod_view(METHOD);
    seen.nearness = 3, seen.camera.far_plane = 400;
    open_view(&seen);
    place_camera(&seen, -8, -8, 20, 0.6);
    stream_everything(&seen);
    settle_view(&seen);
    // It climbs past where the finest ring fades, and crosses the lines at which every ring shifts.
    esk_mesh *before = mesh_of_view(&seen, false);
    double worst = 0, moved = 0;
    for (int frame = 0; frame < 50; frame++) {
        seen.camera.position[0] += 0.25, seen.camera.position[1] += 0.2, seen.camera.position[2] += 1;
        update_view(&seen, 0.02);
        esk_mesh *after = mesh_of_view(&seen, false);
        const worst_gap gap = gap_between(&seen.camera, before, after);
        worst = fmax(worst, gap.pixels), moved += gap.pixels;
        esk_mesh_destroy(before);
        before = after;
    }
    assert_true(moved > 0.5);
    assert_near(worst, 0, 0.25);
    esk_mesh_destroy(before);
    close_view(&seen);
}

static size_t count_seen_triangles(const esk_camera *camera, const esk_mesh *mesh) {
    size_t count = 0;
    for (size_t n = 0; n < 3 * mesh->triangle_count; n += 3) {
        bool is_seen = false;
        for (size_t k = 0; k < 3 && !is_seen; k++) {
            const float *at = mesh->positions + 3 * (size_t)mesh->indices[n + k];
            is_seen = pixels_at(camera, (const double[]){mesh->origin[0] + at[0], mesh->origin[1] + at[1], at[2]}) > 0;
        }
        count += is_seen;
    }
    return count;
}

TEST(culling_drops_much_and_nothing_in_sight) {
    flight flown = plan_flight(METHOD, 23);
    open_view(&flown.seen);
    size_t all = 0, kept = 0, seen = 0;
    while (flown.frame < 70) {
        fly_on(&flown);
        flown.seen.camera.far_plane = flown.frame % 20 < 5 ? 150 : 0;
        update_view(&flown.seen, frame_seconds);
        esk_mesh *whole = mesh_of_view(&flown.seen, false), *part = mesh_of_view(&flown.seen, true);
        const size_t in_sight = count_seen_triangles(&flown.seen.camera, whole);
        assert_int_equal(count_seen_triangles(&flown.seen.camera, part), in_sight);
        all += whole->triangle_count, kept += part->triangle_count, seen += in_sight;
        esk_mesh_destroy(whole), esk_mesh_destroy(part);
    }
    assert_true(seen > 10000 && kept - seen < (all - seen) / 3);
    close_view(&flown.seen);
}

/// Points of the stream's finest ground, `spacing` apart around the camera, as the vertices of a mesh.
static esk_mesh ground_around(const view *seen, int each_way, double spacing) {
    const size_t side = 2 * (size_t)each_way + 1;
    esk_mesh points = {{seen->frame->origin[0], seen->frame->origin[1], 0},
                       side * side,
                       .positions = calloc(3 * side * side, sizeof(float))};
    assert_non_null(points.positions);
    for (size_t n = 0; n < side * side; n++) {
        const int i = (int)(n % side) - each_way, j = (int)(n / side) - each_way;
        float *at = points.positions + 3 * n;
        esk_ground ground;
        at[0] = (float)(i * spacing), at[1] = (float)(j * spacing);
        assert_true(esk_stream_ground(seen->stream, points.origin[0] + at[0], points.origin[1] + at[1], &ground));
        at[2] = (float)ground.height;
    }
    return points;
}

static worst_gap gap_from_ground(const view *seen, int each_way, double spacing) {
    esk_mesh *mesh = mesh_of_view(seen, false), points = ground_around(seen, each_way, spacing);
    worst_gap worst = {&seen->camera, 0, 0, 0};
    compare_surfaces(&points, mesh, keep_worst_gap, &worst);
    free(points.positions);
    esk_mesh_destroy(mesh);
    return worst;
}

TEST(the_nearest_land_is_the_ground_with_its_diagonal_anywhere) {
    static const double places[][3] = {{3, -5, 2}, {1e9 - 2000.3, -1e9 + 2000.7, 2}, {-1e9 + 999, 7e8, 0.7}};
    for (size_t k = 0; k < ESK_COUNT(places); k++) {
        view seen = small_lod_view(METHOD);
        seen.step = places[k][2], seen.radius = 100 * seen.step, seen.options.ground_radius = 9 * seen.step;
        seen.camera.pixel_error = 1000;
        open_view(&seen);
        place_camera(&seen, places[k][0], places[k][1], 2, 0);
        update_view(&seen, 0);
        stream_everything(&seen);
        settle_view(&seen);
        // Quarters of a cell would show the other diagonal, by decimetres.
        const worst_gap gap = gap_from_ground(&seen, 16, seen.step / 4);
        assert_true(gap.seen > 0);
        assert_near(gap.metres, 0, 2e-5);
        close_view(&seen);
    }
}

TEST(a_place_keeps_its_bits_as_the_camera_creeps_along_far_out) {
    view seen = small_lod_view(METHOD);
    open_view(&seen);
    place_camera(&seen, 1e9 - 4000.05, -1e9 + 4001.97, 5, 1);
    stream_everything(&seen);
    for (int frame = 0; frame < 6; frame++) {
        seen.camera.position[0] += 0.013, seen.camera.position[1] += 0.013;
        update_view(&seen, 1);
        esk_mesh *mesh = mesh_of_view(&seen, true);
        assert_true(mesh->vertex_count > 200);
        for (size_t axis = 0; axis < 2; axis++) {
            assert_near(mesh->origin[axis], seen.camera.position[axis], seen.step);
            for (size_t n = 0; n < mesh->vertex_count; n++)
                assert_true(fmod(mesh->origin[axis] + mesh->positions[3 * n + axis], seen.step / 2) == 0);
        }
        esk_mesh_destroy(mesh);
    }
    close_view(&seen);
}

TEST(the_error_on_the_screen_is_about_what_was_asked) {
    view seen = small_lod_view(METHOD);
    seen.nearness = 4, seen.options.max_triangles = 100000;
    open_view(&seen);
    place_camera(&seen, 40, -20, 30, 2);
    stream_everything(&seen);
    static const double asked[] = {4, 1, 8};
    for (size_t k = 0; k < ESK_COUNT(asked); k++) {
        seen.camera.pixel_error = asked[k];
        settle_view(&seen);
        const double pixels = gap_from_ground(&seen, 150, 2).pixels;
        assert_true(pixels > asked[k] / 3 && pixels < asked[k] * 1.15);
    }
    close_view(&seen);
}

TEST(a_budget_is_spent_and_never_passed) {
    const size_t budget = METHOD == ESK_LOD_ROAM ? 6000 : 12000;
    flight flown = plan_flight(METHOD, 3);
    flown.seen.options.max_triangles = budget, flown.seen.camera.pixel_error = 0.1;
    open_view(&flown.seen);
    while (flown.frame < 90) {
        fly_on(&flown);
        update_view(&flown.seen, frame_seconds);
        esk_mesh *mesh = mesh_of_view(&flown.seen, false);
        assert_no_cracks(&flown.seen, mesh);
        assert_true(mesh->triangle_count <= budget);
        esk_mesh_destroy(mesh);
    }
    stream_everything(&flown.seen);
    settle_view(&flown.seen);
    assert_in_range(flown.seen.frame->triangles, METHOD == ESK_LOD_ROAM ? budget * 3 / 4 : budget * 2 / 5, budget);

    // What it has reached by small steps is as good as a fresh start.
    const double kept = gap_from_ground(&flown.seen, 150, 2).pixels;
    esk_error error;
    esk_lod_destroy(flown.seen.lod);
    ASSERT_OK(esk_lod_create(flown.seen.stream, &flown.seen.options, &flown.seen.lod, &error), error);
    flown.seen.frame = esk_lod_frame_of(flown.seen.lod);
    settle_view(&flown.seen);
    assert_true(kept < 1.5 * gap_from_ground(&flown.seen, 150, 2).pixels);
    close_view(&flown.seen);
}

TEST(the_land_comes_to_rest_among_cliffs) {
    flight flown = plan_flight(METHOD, 7);
    flown.seen.recipe = "300m * smoothstep(-0.02, 0.02, perlin(wavelength: 400m, octaves: 2))";
    flown.seen.options.ground_radius = 30, flown.seen.camera.pixel_error = 30;
    open_view(&flown.seen);
    while (flown.frame < 40) {
        fly_on(&flown);
        settle_view(&flown.seen);
        update_view(&flown.seen, 1);
        assert_int_equal(flown.seen.uploaded, 0);
    }
    close_view(&flown.seen);
}

int main(void) {
    static esk_lod_method methods[] = {ESK_LOD_QUADTREE, ESK_LOD_CLIPMAPS, ESK_LOD_ROAM};
    const struct CMUnitTest tests[] = {
        FOR_EACH_METHOD(no_crack_opens_on_a_flight, methods),
        FOR_EACH_METHOD(nothing_pops_on_a_flight, methods),
        FOR_EACH_METHOD(nothing_pops_while_the_land_loads, methods),
        FOR_EACH_METHOD(the_land_moves_smoothly_as_time_and_the_camera_do, methods),
        FOR_EACH_METHOD(culling_drops_much_and_nothing_in_sight, methods),
        FOR_EACH_METHOD(the_nearest_land_is_the_ground_with_its_diagonal_anywhere, methods),
        FOR_EACH_METHOD(a_place_keeps_its_bits_as_the_camera_creeps_along_far_out, methods),
        FOR_EACH_METHOD(the_land_comes_to_rest_among_cliffs, methods),
        METHOD_TEST(the_error_on_the_screen_is_about_what_was_asked, "quadtree", methods[ESK_LOD_QUADTREE]),
        METHOD_TEST(the_error_on_the_screen_is_about_what_was_asked, "ROAM", methods[ESK_LOD_ROAM]),
        METHOD_TEST(a_budget_is_spent_and_never_passed, "quadtree", methods[ESK_LOD_QUADTREE]),
        METHOD_TEST(a_budget_is_spent_and_never_passed, "ROAM", methods[ESK_LOD_ROAM]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
