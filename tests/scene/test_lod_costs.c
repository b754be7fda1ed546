// What the levels of detail cost, counted in steps and bytes; and how they fail.
#include "support/views.h"

#include <math.h>

static view wide_view(esk_lod_method method) {
    view seen = small_lod_view(method);
    seen.nearness = 5, seen.radius = 1500, seen.camera.pixel_error = method == ESK_LOD_ROAM ? 0.2 : 0.5;
    seen.options.patch_cells = 8, seen.options.ring_cells = 128;
    seen.options.max_triangles = method == ESK_LOD_ROAM ? 40000 : 0;
    open_view(&seen);
    place_camera(&seen, 21, 37, 10, 0);
    stream_everything(&seen);
    return seen;
}

typedef struct cost {
    size_t work, bytes;
} cost;

static cost cost_of_frame(view *seen) {
    stream_chunks(seen, 100000);
    update_view(seen, 1.0 / 60);
    return (cost){seen->frame->work, seen->uploaded};
}

/// The mean of some frames in which the camera goes north so far each.
static cost cost_of_walking(view *seen, double metres) {
    enum { FRAMES = 40 };
    cost sum = {0, 0};
    for (int frame = 0; frame < FRAMES; frame++) {
        seen->camera.position[1] += metres;
        const cost one = cost_of_frame(seen);
        sum.work += one.work, sum.bytes += one.bytes;
    }
    return (cost){sum.work / FRAMES, sum.bytes / FRAMES};
}

TEST(an_update_costs_what_changed) {
    view seen = wide_view(METHOD);
    const cost whole = cost_of_frame(&seen);
    assert_true(seen.frame->is_settled && seen.frame->triangles > 30000);
    const cost still = cost_of_walking(&seen, 0), slow = cost_of_walking(&seen, 0.1),
               fast = cost_of_walking(&seen, 1.6);
    assert_in_range(still.work, 0, 4);
    assert_int_equal(still.bytes, 0);
    assert_in_range(slow.work, 0, whole.work / 100);
    assert_in_range(slow.bytes, 0, whole.bytes / 100);
    assert_in_range(fast.work, 2 * slow.work, whole.work / 10);
    assert_in_range(fast.bytes, 2 * slow.bytes, whole.bytes / 10);
    close_view(&seen);
}

TEST(an_edit_costs_what_it_touches) {
    view seen = wide_view(METHOD);
    const cost whole = cost_of_frame(&seen);
    esk_edit edit = ESK_EDIT_DEFAULT;
    esk_error error;
    edit.kind = ESK_EDIT_DIG, edit.x = 0, edit.y = 64, edit.radius = 3, edit.amount = 50; // A sample of every level.
    ASSERT_OK(esk_edits_add(seen.edits, &edit, &error), error);
    cost sum = {0, 0};
    for (int frame = 0; frame < 30; frame++) {
        const cost one = cost_of_frame(&seen);
        sum.work += one.work, sum.bytes += one.bytes;
    }
    assert_in_range(sum.work, 1, whole.work / 15);
    assert_in_range(sum.bytes, 1, whole.bytes / 15);

    esk_mesh *mesh = mesh_of_view(&seen, false);
    double bottom = NAN;
    for (const float *at = mesh->positions; at < mesh->positions + 3 * mesh->vertex_count; at += 3)
        if (mesh->origin[0] + at[0] == edit.x && mesh->origin[1] + at[1] == edit.y)
            bottom = at[2];
    assert_near(bottom, sample_at(seen.world, "height", edit.x, edit.y, 0) - edit.amount, 1e-4);
    esk_mesh_destroy(mesh);
    close_view(&seen);
}

/// Uses a second object on a view's stream, with one allocation refused. Returns whether that was reached.
static bool survives_refusal(view *seen, test_allocator *counts, long refusal) {
    const size_t held = counts->bytes_held;
    counts->refuse = counts->calls + refusal;
    esk_lod *lod;
    esk_mesh *mesh = NULL;
    esk_error error;
    const esk_lod_draw *draws;
    size_t count = 0;
    esk_status status = esk_lod_create(seen->stream, &seen->options, &lod, &error);
    if (status == ESK_OK && (status = esk_lod_update(lod, &seen->camera, 0, &error)) != ESK_OK) {
        assert_int_equal(esk_lod_draws(lod, NULL, &draws, &count, NULL), ESK_OK);
        assert_int_equal(count, 0);
        assert_int_equal(esk_lod_update(lod, &seen->camera, 0, NULL), ESK_OK);
        assert_true(esk_lod_frame_of(lod)->is_new);
        assert_int_equal(esk_lod_frame_of(lod)->triangles, seen->frame->triangles);
    }
    if (status == ESK_OK)
        status = esk_lod_draws(lod, NULL, &draws, &count, &error);
    if (status == ESK_OK)
        status = esk_lod_mesh(lod, &seen->camera, &mesh, &error);
    const bool was_refused = counts->calls >= counts->refuse;
    assert_int_equal(status, was_refused ? ESK_ERROR_MEMORY : ESK_OK);
    if (was_refused)
        assert_contains(error.message, "out of memory");
    esk_mesh_destroy(mesh);
    esk_lod_destroy(lod);
    assert_int_equal(counts->bytes_held, held);
    return was_refused;
}

TEST(every_allocation_may_fail) {
    test_allocator counts = {0};
    const esk_allocator allocator = counting_allocator(&counts);
    view seen = small_lod_view(METHOD);
    seen.allocator = &allocator;
    open_view(&seen);
    place_camera(&seen, 0, 0, 5, 0);
    stream_everything(&seen);
    update_view(&seen, 0);
    long refusal = 1;
    while (survives_refusal(&seen, &counts, refusal))
        refusal++;
    assert_true(refusal > 10);
    close_view(&seen);
    assert_int_equal(counts.bytes_held, 0);
}

#define ASSERT_BAD_OPTION(field, value, part)                                                      \
    do {                                                                                           \
        esk_lod_options options = ESK_LOD_OPTIONS_DEFAULT;                                         \
        options.field = value;                                                                     \
        assert_int_equal(esk_lod_create(seen.stream, &options, &lod, &error), ESK_ERROR_ARGUMENT); \
        assert_contains(error.message, part);                                                      \
    } while (0)

#define ASSERT_BAD_CAMERA(field, value, part)                                               \
    do {                                                                                    \
        esk_camera camera = ESK_CAMERA_DEFAULT;                                             \
        camera.field = value;                                                               \
        assert_int_equal(esk_lod_update(seen.lod, &camera, 0, &error), ESK_ERROR_ARGUMENT); \
        assert_contains(error.message, part);                                               \
    } while (0)

TEST(a_wrong_call_is_refused_by_name_and_changes_nothing) {
    view seen = small_lod_view(ESK_LOD_QUADTREE);
    open_view(&seen);
    stream_everything(&seen);
    update_view(&seen, 0);
    esk_lod *lod;
    esk_error error;
    ASSERT_BAD_OPTION(method, (esk_lod_method)3, "method");
    ASSERT_BAD_OPTION(morph_seconds, NAN, "morph_seconds");
    ASSERT_BAD_OPTION(ground_radius, -1, "ground_radius");
    ASSERT_BAD_OPTION(patch_cells, 24, "patch_cells");
    ASSERT_BAD_OPTION(ring_cells, 100, "ring_cells");
    ASSERT_BAD_OPTION(ring_count, 31, "ring_count");
    ASSERT_BAD_OPTION(max_triangles, 10, "max_triangles");
    ASSERT_BAD_CAMERA(position[0], 2e9, "within 1e9 m");
    ASSERT_BAD_CAMERA(forward[1], 0, "two different directions");
    ASSERT_BAD_CAMERA(up[2], NAN, "two different directions");
    ASSERT_BAD_CAMERA(field_of_view, 180, "field of view");
    ASSERT_BAD_CAMERA(height, 0, "pixels");
    ASSERT_BAD_CAMERA(far_plane, -1, "far plane");
    ASSERT_BAD_CAMERA(pixel_error, 0, "pixel_error");
    assert_int_equal(esk_lod_update(seen.lod, &seen.camera, -1, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_lod_update(seen.lod, NULL, 0, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_lod_create(NULL, NULL, &lod, NULL), ESK_ERROR_ARGUMENT);
    update_view(&seen, 0);
    assert_int_equal(seen.uploaded, 0);
    close_view(&seen);
}

TEST(a_patch_names_the_finest_chunk_that_holds_it) {
    view seen = wide_view(ESK_LOD_QUADTREE);
    update_view(&seen, 0);
    const esk_lod_draw *draws;
    size_t count;
    esk_error error;
    ASSERT_OK(esk_lod_draws(seen.lod, &seen.camera, &draws, &count, &error), error);
    assert_true(count > 50);
    for (const esk_lod_draw *draw = draws; draw < draws + count; draw++) {
        assert_int_equal(draw->chunk->key.level, draw->level); // Its patches are as large as its chunks.
        assert_true(draw->chunk->x == seen.frame->origin[0] + draw->low[0]);
        assert_true(draw->chunk->y == seen.frame->origin[1] + draw->low[1]);
    }
    close_view(&seen);
}

int main(void) {
    static esk_lod_method methods[] = {ESK_LOD_QUADTREE, ESK_LOD_CLIPMAPS, ESK_LOD_ROAM};
    const struct CMUnitTest tests[] = {
        FOR_EACH_METHOD(an_update_costs_what_changed, methods),
        FOR_EACH_METHOD(an_edit_costs_what_it_touches, methods),
        FOR_EACH_METHOD(every_allocation_may_fail, methods),
        cmocka_unit_test(a_wrong_call_is_refused_by_name_and_changes_nothing),
        cmocka_unit_test(a_patch_names_the_finest_chunk_that_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
