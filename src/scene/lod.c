// The public calls of the levels of detail, and the camera and the clock that all methods follow.
#include "scene/lod.h"

#include "base/float_mode.h"
#include "scene/stream.h"

static esk_status check_lod_options(const esk_lod_options *options, esk_error *error) {
    const int patch = options->patch_cells, ring = options->ring_cells;
    if ((unsigned)options->method > ESK_LOD_ROAM)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no method of level of detail numbered %d",
                        (int)options->method);
    if (!(options->morph_seconds >= 0 && options->morph_seconds <= 60))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "morph_seconds must be from 0 to 60, and is %g",
                        options->morph_seconds);
    if (!(options->ground_radius >= 0 && options->ground_radius <= ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "ground_radius must be from 0 to 1e9 m, and is %g",
                        options->ground_radius);
    if (patch < 4 || patch >= ESK_MOST_READ_SIDE || (patch & (patch - 1)) != 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "patch_cells must be a power of two from 4 to 128, and is %d",
                        patch);
    if (ring < 64 || ring > 512 || ring % 16 != 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "ring_cells must be a multiple of 16 from 64 to 512, and is %d",
                        ring);
    if (options->ring_count < 0 || options->ring_count > 30)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "ring_count must be from 0 to 30, and is %d", options->ring_count);
    if (options->max_triangles != 0 && (options->max_triangles < 4096 || options->max_triangles > 4194304))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "max_triangles must be 0, or from 4096 to 4194304, and is %zu",
                        options->max_triangles);
    return ESK_OK;
}

esk_status esk_lod_create(const esk_stream *stream, const esk_lod_options *options, esk_lod **lod, esk_error *error) {
    static const esk_lod_kind *const kinds[] = {&esk_quadtree_kind, &esk_clipmap_kind, &esk_roam_kind};
    esk_lod_options settled = ESK_LOD_OPTIONS_DEFAULT;
    if (lod)
        *lod = NULL;
    if (!stream || !lod)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the stream or the place for its levels of detail is NULL");
    ESK_TRY(esk_read_sized(options, &settled, sizeof settled, "esk_lod_options", error));
    ESK_TRY(check_lod_options(&settled, error));
    esk_memory *memory = stream->memory;
    if (!(*lod = esk_allocate(memory, 1, sizeof **lod, error)))
        return ESK_ERROR_MEMORY;
    **lod = (esk_lod){memory,
                      stream,
                      settled,
                      kinds[settled.method],
                      .arena = {.memory = memory},
                      .drawn = {.arena = {.memory = memory}}};
    return ESK_OK;
}

static void empty_lod(esk_lod *lod) {
    esk_close_arrays(lod);
    esk_arena_clear(&lod->arena);
    lod->state = NULL;
}

void esk_lod_destroy(esk_lod *lod) {
    if (!lod)
        return;
    empty_lod(lod);
    esk_arena_clear(&lod->drawn.arena);
    esk_release(lod->memory, lod);
}

static esk_status read_camera(const esk_camera *given, esk_camera *camera, esk_frustum *frustum, esk_error *error) {
    *camera = (esk_camera)ESK_CAMERA_DEFAULT;
    ESK_TRY(esk_read_sized(given, camera, sizeof *camera, "esk_camera", error));
    return esk_make_frustum(camera, frustum, error);
}

/// The clock stands still while nothing morphs, so that it takes months to come round.
static void advance_lod_clock(esk_lod *lod, double seconds, bool is_cut) {
    esk_morph_clock *clock = &lod->clock;
    clock->is_instant = is_cut || lod->options.morph_seconds == 0;
    lod->ticks = clock->is_instant ? INFINITY : seconds / lod->options.morph_seconds * ESK_LOD_MORPH_TICKS;
    const double due = lod->spare_ticks + lod->ticks,
                 ticks = ESK_MIN(floor(due), (double)(clock->last_end - clock->now));
    clock->now += (uint64_t)ticks;
    lod->spare_ticks = clock->now < clock->last_end ? due - ticks : 0;
}

static void follow_camera(esk_lod *lod, const esk_frustum *frustum, double pixel_error) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++)
        squared += (frustum->eye[axis] - lod->frustum.eye[axis]) * (frustum->eye[axis] - lod->frustum.eye[axis]);
    lod->travelled += sqrt(squared);
    lod->has_view_changed = !esk_same_frustum(frustum, &lod->frustum);
    lod->is_refocused = frustum->pixels / pixel_error != lod->detail;
    lod->frustum = *frustum, lod->detail = frustum->pixels / pixel_error;
    lod->frame.ground_step = lod->land.step;
    for (int axis = 0; axis < 2; axis++) {
        lod->origin[axis] = (int64_t)floor(frustum->eye[axis] / lod->land.step);
        lod->frame.origin[axis] = (double)lod->origin[axis] * lod->land.step;
    }
}

static esk_status begin_lod(esk_lod *lod, esk_error *error) {
    ESK_TRY(esk_open_land(lod->stream, &lod->land, &lod->arena, error));
    ESK_TRY(esk_open_arrays(lod, error));
    return lod->kind->begin(lod, error);
}

static esk_status step_lod(esk_lod *lod, const esk_camera *camera, const esk_frustum *frustum, double seconds,
                           esk_error *error) {
    const bool is_first = !lod->state;
    lod->frame.is_new = is_first;
    lod->point_changes.count = lod->index_changes.count = lod->land.work = 0;
    lod->is_waiting = false;
    advance_lod_clock(lod, seconds, is_first || camera->is_cut);
    if (is_first)
        ESK_TRY(begin_lod(lod, error));
    follow_camera(lod, frustum, camera->pixel_error);
    esk_take_land_changes(&lod->land, lod->kind->take_change, lod);
    ESK_TRY(lod->kind->update(lod, error));
    esk_publish_arrays(lod);
    lod->frame.clock = (uint32_t)lod->clock.now;
    lod->frame.is_settled = !lod->is_waiting && lod->clock.now == lod->clock.last_end;
    lod->frame.work = lod->land.work;
    return ESK_OK;
}

static esk_status update_lod(esk_lod *lod, const esk_camera *given, double seconds, esk_error *error) {
    esk_camera camera;
    esk_frustum frustum;
    ESK_TRY(read_camera(given, &camera, &frustum, error));
    if (!(camera.pixel_error >= 0.1 && isfinite(camera.pixel_error)))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "pixel_error must be at least 0.1, and is %g", camera.pixel_error);
    if (!(seconds >= 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the seconds since the last update must be 0 or more, and are %g",
                        seconds);
    const esk_status status = step_lod(lod, &camera, &frustum, seconds, error);
    if (status != ESK_OK)
        empty_lod(lod);
    return status;
}

esk_status esk_lod_update(esk_lod *lod, const esk_camera *camera, double seconds, esk_error *error) {
    if (!lod || !camera)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the levels of detail or the camera is NULL");
    volatile double given = seconds; // The mode must be set before it is read.
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = update_lod(lod, camera, given, error);
    esk_float_mode_leave(mode);
    return status;
}

const esk_lod_frame *esk_lod_frame_of(const esk_lod *lod) {
    return lod ? &lod->frame : NULL;
}

esk_status esk_gather_draws(const esk_lod *lod, const esk_camera *camera, esk_draw_list *list, esk_error *error) {
    esk_frustum frustum;
    list->draws.count = 0;
    if (camera)
        ESK_TRY(read_camera(camera, &(esk_camera){0}, &frustum, error));
    return lod->state ? lod->kind->list_draws(lod, camera ? &frustum : NULL, list, error) : ESK_OK;
}

esk_status esk_lod_draws(esk_lod *lod, const esk_camera *camera, const esk_lod_draw **draws, size_t *count,
                         esk_error *error) {
    if (!lod || !draws || !count)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the levels of detail or the place for their draws is NULL");
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = esk_gather_draws(lod, camera, &lod->drawn, error);
    esk_float_mode_leave(mode);
    *draws = lod->drawn.draws.items, *count = status == ESK_OK ? lod->drawn.draws.count : 0;
    return status;
}
