// Rays, lines of sight and sliding shapes among the bodies of a space.
#include "collide/glide.h"
#include "collide/mode.h"
#include "collide/space.h"

enum { RAYS_TO_A_JOB = 256 };

typedef struct space_cast {
    const esk_space *space;
    esk_ray ray;
    const esk_placed *shape; ///< NULL for a ray.
    esk_glide *glide;        ///< May be NULL.
    double gap, limit;
    esk_hit hit;
} space_cast;

static void cast_at_body(void *context, uint32_t slot) {
    space_cast *cast = context;
    const esk_body_record *body = &cast->space->bodies.items[slot];
    const esk_placed placed = esk_place_shape(&body->shape, cast->ray.origin);
    if (cast->shape ? !esk_cast_shape(cast->shape, &placed, cast->ray.travel, cast->gap, cast->glide, &cast->hit)
                    : !esk_cast_ray(&placed, cast->ray.travel, &cast->hit))
        return;
    cast->hit.point = esk_plus(cast->hit.point, cast->ray.origin);
    cast->hit.body = esk_handle_of(cast->space, slot), cast->hit.user = body->user;
    cast->limit = cast->hit.share;
}

static void stop_if_blocked(void *context, uint32_t slot) {
    space_cast *cast = context;
    const esk_placed placed = esk_place_shape(&cast->space->bodies.items[slot].shape, cast->ray.origin);
    if (esk_shape_blocks(&placed, cast->ray.travel))
        cast->limit = -1;
}

static void glide_on_body(void *context, uint32_t slot) {
    const space_cast *cast = context;
    const esk_placed placed = esk_place_shape(&cast->space->bodies.items[slot].shape, cast->ray.origin);
    esk_find_glide_planes(cast->glide, cast->shape, &placed);
}

/// `box` holds what slides, measured from the ray's origin.
static void run_space_cast(space_cast *cast, esk_extent box, const esk_filter *filter,
                           void (*visit)(void *context, uint32_t slot)) {
    const esk_ray ray = cast->ray;
    cast->limit = 1, cast->hit = ESK_NO_HIT;
    esk_probe_space(cast->space, filter,
                    &(esk_probe){esk_plus(ray.origin, esk_extent_centre(box)), esk_extent_half(box), true, ray.travel,
                                 esk_slowness(ray.travel), &cast->limit, visit, cast});
}

esk_hit esk_cast_space_ray(const esk_space *space, esk_ray ray, const esk_filter *filter) {
    space_cast cast = {space, .ray = ray};
    run_space_cast(&cast, (esk_extent){0}, filter, cast_at_body);
    return cast.hit;
}

esk_hit esk_sweep_space(const esk_space *space, const esk_posed *shape, esk_vector travel, double gap,
                        const esk_filter *filter) {
    const esk_placed placed = esk_place_shape(shape, shape->pose.position);
    space_cast cast = {space, {shape->pose.position, travel}, &placed, .gap = gap};
    const esk_extent box = esk_extent_grown(esk_placed_extent(&placed, NULL), esk_all_axes(gap + ESK_TOUCH_DISTANCE));
    run_space_cast(&cast, box, filter, cast_at_body);
    if (!cast.hit.is_hit || gap > 0)
        return cast.hit;

    // It may have caught on a seam of what it stands on.
    esk_glide glide = {.travel = travel};
    cast.glide = &glide;
    const esk_extent start = {esk_plus(box.low, cast.ray.origin), esk_plus(box.high, cast.ray.origin)};
    esk_probe_space_around(space, filter, start, &(double){0}, glide_on_body, &cast);
    if (glide.count > 0)
        run_space_cast(&cast, box, filter, cast_at_body);
    return cast.hit;
}

static esk_status sweep_given_shape(const esk_space *space, const esk_posed *given, esk_vector travel,
                                    const esk_filter *filter, esk_hit *hit, esk_error *error) {
    ESK_NEED(space, error);
    ESK_NEED(hit, error);
    esk_posed shape;
    ESK_TRY(esk_read_posed(given, &shape, error));
    ESK_TRY(esk_check_travel(travel, "a shape's travel", error));
    *hit = esk_sweep_space(space, &shape, travel, 0, filter);
    return ESK_OK;
}

esk_status esk_space_sweep(const esk_space *space, const esk_posed *shape, esk_vector travel, const esk_filter *filter,
                           esk_hit *hit, esk_error *error) {
    ESK_RETURN_IN_MODE(sweep_given_shape(space, shape, travel, filter, hit, error));
}

typedef struct ray_batch {
    const esk_space *space;
    const esk_ray *rays;
    size_t count;
    const esk_filter *filter;
    esk_hit *hits; ///< NULL for lines of sight.
    bool *is_clear;
} ray_batch;

static esk_status cast_some_rays(void *context, size_t job, int lane, esk_error *error) {
    (void)lane, (void)error;
    const ray_batch *batch = context;
    space_cast cast = {.space = batch->space};
    for (size_t n = job * RAYS_TO_A_JOB; n < ESK_MIN((job + 1) * RAYS_TO_A_JOB, batch->count); n++) {
        cast.ray = batch->rays[n];
        run_space_cast(&cast, (esk_extent){0}, batch->filter, batch->hits ? cast_at_body : stop_if_blocked);
        if (batch->hits)
            batch->hits[n] = cast.hit;
        else
            batch->is_clear[n] = cast.limit >= 0;
    }
    return ESK_OK;
}

static esk_status cast_ray_batch(ray_batch *batch, esk_error *error) {
    const esk_space *space = batch->space;
    ESK_NEED(space, error);
    if (batch->count > 0 && (!batch->rays || (!batch->hits && !batch->is_clear)))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the rays, or the place for their results, is NULL");
    for (size_t n = 0; n < batch->count; n++)
        ESK_TRY(esk_check_ray(batch->rays[n], error));
    const size_t jobs = (batch->count + RAYS_TO_A_JOB - 1) / RAYS_TO_A_JOB;
    if (jobs <= 1)
        return cast_some_rays(batch, 0, 0, error);
    return esk_run_loop(space->workers, &(esk_loop){.count = jobs, .body = cast_some_rays, .context = batch}, error);
}

esk_status esk_space_rays(const esk_space *space, const esk_ray *rays, size_t count, const esk_filter *filter,
                          esk_hit *hits, esk_error *error) {
    ray_batch batch = {space, rays, count, filter, .hits = hits};
    ESK_RETURN_IN_MODE(cast_ray_batch(&batch, error));
}

esk_status esk_space_ray(const esk_space *space, esk_ray ray, const esk_filter *filter, esk_hit *hit,
                         esk_error *error) {
    return esk_space_rays(space, &ray, 1, filter, hit, error);
}

esk_status esk_space_sight(const esk_space *space, const esk_ray *rays, size_t count, const esk_filter *filter,
                           bool *is_clear, esk_error *error) {
    ray_batch batch = {space, rays, count, .filter = filter};
    batch.is_clear = is_clear;
    ESK_RETURN_IN_MODE(cast_ray_batch(&batch, error));
}
