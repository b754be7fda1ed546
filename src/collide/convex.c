// What the tests of pairs ask of one convex shape.
#include "collide/collider.h"
#include "geometry/hull.h"

/// A hull's vertices within this share of its size from a face's plane are on that face.
#define FACE_THICKNESS 1e-5

/// The most of those that are looked at.
enum { MOST_FACE_VERTICES = 256 };

esk_extent esk_placed_extent(const esk_placed *shape, const esk_axes *axes) {
    if (shape->corners) {
        esk_extent box = ESK_NO_EXTENT;
        for (int n = 0; n < shape->corner_count; n++)
            box = esk_extent_with(box, axes ? esk_place_in(axes, shape->corners[n]) : shape->corners[n]);
        return box;
    }
    esk_axes seen = shape->axes;
    if (axes)
        seen = (esk_axes){esk_place_in(axes, seen.origin), esk_turn_in(axes, seen.x), esk_turn_in(axes, seen.y),
                          esk_turn_in(axes, seen.z)};
    const esk_extent core = esk_core_extent(shape->collider);
    return esk_extent_around(
        esk_place_out(&seen, esk_extent_centre(core)),
        esk_plus(esk_turned_half(&seen, esk_extent_half(core)), esk_all_axes(shape->collider.radius)));
}

esk_vector esk_inner_point(const esk_placed *shape) {
    if (shape->corners)
        return shape->corners[0];
    const esk_geometry *hull = shape->collider.geometry;
    if (!hull)
        return shape->axes.origin;
    // Every hull has these four, and the first and the last are seldom neighbours.
    const esk_vector *v = hull->vertices;
    return esk_place_out(&shape->axes,
                         esk_times(esk_plus(esk_plus(v[0], v[1]), esk_plus(v[2], v[hull->count - 1])), 0.25));
}

/// In the box's own coordinates, as are those of a hull below.
static void box_face_towards(esk_vector half, esk_vector direction, esk_flat *face) {
    const esk_vector units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    esk_vector sides[3];
    int count = 0, facing = 0;
    for (int axis = 0; axis < 3; axis++)
        facing = fabs(esk_on_axis(direction, axis)) > fabs(esk_on_axis(direction, facing)) ? axis : facing;
    for (int axis = 0; axis < 3; axis++)
        if (axis != facing && esk_on_axis(half, axis) > 0)
            sides[count++] = esk_times(units[axis], esk_on_axis(half, axis));
    face->normal = esk_times(units[facing], esk_on_axis(direction, facing) < 0 ? -1 : 1);
    face->count = 1 << count;
    for (int n = 0; n < face->count; n++) {
        face->corners[n] = esk_times(face->normal, esk_on_axis(half, facing));
        for (int side = 0; side < count; side++)
            face->corners[n] = esk_along(face->corners[n], sides[side], (n ^ n >> 1) >> side & 1 ? 1 : -1);
    }
}

static void hull_face_towards(const esk_geometry *hull, esk_vector direction, esk_flat *face) {
    face->normal = hull->face_normals[esk_furthest_listed(hull->face_normals, NULL, hull->face_count, direction)];
    const double least = esk_dot(esk_hull_support(hull, face->normal), face->normal) -
                         FACE_THICKNESS * esk_greatest(esk_extent_half(hull->extent));
    const esk_vector right = esk_across(face->normal), up = esk_cross(face->normal, right);
    esk_xy flat[MOST_FACE_VERTICES];
    size_t vertices[MOST_FACE_VERTICES];
    int count = 0, order[MOST_FACE_VERTICES];
    for (size_t n = 0; n < hull->count && count < MOST_FACE_VERTICES; n++)
        if (esk_dot(hull->vertices[n], face->normal) >= least)
            vertices[count] = n,
            flat[count++] = (esk_xy){esk_dot(hull->vertices[n], right), esk_dot(hull->vertices[n], up)};
    count = count > 0 ? esk_wrap_points(flat, count, order) : 0;
    face->count = ESK_MIN(count, ESK_MOST_FACE_CORNERS);
    for (int n = 0; n < face->count; n++)
        face->corners[n] = hull->vertices[vertices[order[n * count / face->count]]];
}

void esk_face_towards(const esk_placed *shape, esk_vector direction, esk_flat *face) {
    if (shape->corners) {
        const esk_vector *corners = shape->corners,
                         normal = esk_direction(esk_triangle_normal(corners[0], corners[1], corners[2]));
        face->normal = esk_dot(normal, direction) < 0 ? esk_opposite(normal) : normal;
        for (face->count = 0; face->count < 3; face->count++)
            face->corners[face->count] = corners[face->count];
        return;
    }
    const esk_vector own = esk_turn_in(&shape->axes, direction);
    if (shape->collider.geometry)
        hull_face_towards(shape->collider.geometry, own, face);
    else
        box_face_towards(shape->collider.half, own, face);
    face->normal = esk_turn_out(&shape->axes, face->normal);
    for (int n = 0; n < face->count; n++)
        face->corners[n] = esk_place_out(&shape->axes, face->corners[n]);
}
