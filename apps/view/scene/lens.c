#include "lens.h"

#include "support.h"

static void unit_cross(const double a[3], const double b[3], double result[3]) {
    for (int k = 0; k < 3; k++)
        result[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    const double length = sqrt(dot3(result, result));
    for (int k = 0; k < 3; k++)
        result[k] /= length;
}

static lens lens_facing(const double eye[3], const double forward[3], const double up[3]) {
    lens view = {.eye = {eye[0], eye[1], eye[2]}};
    unit_cross(forward, up, view.right);
    unit_cross(view.right, forward, view.up);
    unit_cross(view.up, view.right, view.forward);
    return view;
}

lens lens_of_camera(const esk_camera *camera, double near) {
    lens view = lens_facing(camera->position, camera->forward, camera->up);
    const double zoom = 1 / tan(camera->field_of_view * DEGREE / 2);
    for (int k = 0; k < 3; k++) {
        view.rows[0][k] = view.right[k] * zoom * camera->height / camera->width;
        view.rows[1][k] = view.up[k] * zoom;
        view.rows[3][k] = view.forward[k];
    }
    view.rows[2][3] = near;
    return view;
}

lens lens_parallel(const double eye[3], const double forward[3], const double half[3]) {
    const bool is_upright = hypot(forward[0], forward[1]) < 1e-6;
    lens view = lens_facing(eye, forward, (double[]){0, is_upright, !is_upright});
    for (int k = 0; k < 3; k++) {
        view.rows[0][k] = view.right[k] / half[0];
        view.rows[1][k] = view.up[k] / half[1];
        view.rows[2][k] = view.forward[k] / half[2];
    }
    view.rows[3][3] = 1;
    return view;
}

lens lens_measured_from(const lens *view, const double eye[3]) {
    const double shift[3] = {eye[0] - view->eye[0], eye[1] - view->eye[1], eye[2] - view->eye[2]};
    lens moved = *view;
    for (int k = 0; k < 3; k++)
        moved.eye[k] = eye[k];
    for (int row = 0; row < 4; row++)
        moved.rows[row][3] += dot3(view->rows[row], shift);
    return moved;
}

bool lens_sees(const lens *view, const double origin[3], const float low[3], const float high[3]) {
    for (int side = 0; side < 4; side++) {
        const double *row = view->rows[side / 2], *last = view->rows[3], sign = side % 2 ? -1 : 1;
        double inside = last[3] + sign * row[3];
        for (int k = 0; k < 3; k++) {
            const double normal = last[k] + sign * row[k];
            inside += normal * (origin[k] - view->eye[k] + (normal > 0 ? high[k] : low[k]));
        }
        if (inside < 0)
            return false;
    }
    return true;
}

void lens_offset(const lens *view, const double place[3], float offset[3]) {
    for (int k = 0; k < 3; k++)
        offset[k] = (float)(place[k] - view->eye[k]);
}
