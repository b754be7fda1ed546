#include "geometry/frustum.h"

#include "base/maths.h"
#include "geometry/vectors.h"

static esk_vector vector_of_doubles(const double numbers[3]) {
    return (esk_vector){numbers[0], numbers[1], numbers[2]};
}

/// Returns false if the vector has no direction.
static bool make_unit_vector(esk_vector *vector) {
    const double length = esk_length(*vector);
    *vector = (esk_vector){vector->x / length, vector->y / length, vector->z / length};
    return length > 1e-9 && isfinite(length);
}

static esk_status check_camera(const esk_camera *camera, esk_error *error) {
    const double *at = camera->position;
    if (!esk_is_within(vector_of_doubles(at), ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "the camera must be within 1e9 m of the origin, and is at %g, %g, %g", at[0], at[1], at[2]);
    if (!(camera->field_of_view >= 0.01 && camera->field_of_view <= 179))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the field of view must be from 0.01 to 179 degrees, and is %g",
                        camera->field_of_view);
    if (camera->width < 1 || camera->height < 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the camera's picture must have pixels, and is %d by %d",
                        camera->width, camera->height);
    if (!(camera->far_plane >= 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the far plane must be ahead, or 0 for none, and is %g",
                        camera->far_plane);
    return ESK_OK;
}

esk_status esk_make_frustum(const esk_camera *camera, esk_frustum *frustum, esk_error *error) {
    ESK_TRY(check_camera(camera, error));
    esk_vector forward = vector_of_doubles(camera->forward);
    const bool has_direction = make_unit_vector(&forward);
    esk_vector right = esk_cross(forward, vector_of_doubles(camera->up));
    if (!has_direction || !make_unit_vector(&right))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the camera's forward and up must be two different directions");
    const esk_vector up = esk_cross(right, forward);

    const double tall = esk_sin(camera->field_of_view / 2) / esk_cos(camera->field_of_view / 2),
                 wide = tall * camera->width / camera->height;
    *frustum = (esk_frustum){.pixels = camera->height / (2 * tall)};
    const esk_vector inwards[ESK_FRUSTUM_PLANES] = {
        esk_along(right, forward, wide), esk_along(esk_opposite(right), forward, wide), esk_along(up, forward, tall),
        esk_along(esk_opposite(up), forward, tall), esk_opposite(forward)};
    for (int axis = 0; axis < 3; axis++) {
        frustum->eye[axis] = camera->position[axis];
        for (int plane = 0; plane < ESK_FRUSTUM_PLANES; plane++)
            frustum->planes[plane][axis] = esk_on_axis(inwards[plane], axis);
    }
    frustum->planes[4][3] = camera->far_plane > 0 ? camera->far_plane : INFINITY;
    return ESK_OK;
}

bool esk_same_frustum(const esk_frustum *a, const esk_frustum *b) {
    bool is_same = a->eye[0] == b->eye[0] && a->eye[1] == b->eye[1] && a->eye[2] == b->eye[2];
    for (int k = 0; k < ESK_FRUSTUM_PLANES; k++)
        for (int term = 0; term < 4; term++)
            is_same = is_same && a->planes[k][term] == b->planes[k][term];
    return is_same;
}

unsigned esk_cull(const esk_frustum *frustum, const esk_seen_box *box, unsigned outer_flags) {
    if (outer_flags == ESK_CULLED || box->low[2] > box->high[2])
        return ESK_CULLED;
    unsigned flags = outer_flags;
    for (unsigned k = 0; k < ESK_FRUSTUM_PLANES; k++) {
        if (flags >> k & 1)
            continue;
        double least = frustum->planes[k][3], most = least;
        for (int axis = 0; axis < 3; axis++) {
            const double a = frustum->planes[k][axis] * box->low[axis], b = frustum->planes[k][axis] * box->high[axis];
            least += ESK_MIN(a, b), most += ESK_MAX(a, b);
        }
        if (most < 0)
            return ESK_CULLED;
        flags |= (unsigned)(least >= 0) << k;
    }
    return flags;
}
