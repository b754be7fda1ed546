// Shapes in their places, as the tests of pairs see them. All of one test's positions are measured from a point near
// the shapes, so that they keep their precision anywhere in the world.
#ifndef ESK_COLLIDE_PLACED_H
#define ESK_COLLIDE_PLACED_H

#include "geometry/box_tree.h"

#include <esker/colliders.h>

/// Where a shape's origin lies, and which way its axes point.
typedef struct esk_axes {
    esk_vector origin, x, y, z;
} esk_axes;

/// The rotation must be of length 1.
static inline esk_axes esk_axes_of(esk_vector origin, esk_rotation q) {
    const double xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z, xy = 2 * q.x * q.y, xz = 2 * q.x * q.z,
                 yz = 2 * q.y * q.z, wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    return (esk_axes){
        origin, {1 - yy - zz, xy + wz, xz - wy}, {xy - wz, 1 - xx - zz, yz + wx}, {xz + wy, yz - wx, 1 - xx - yy}};
}

// From a shape's own coordinates, and to them.

static inline esk_vector esk_turn_out(const esk_axes *axes, esk_vector own) {
    return esk_along(esk_along(esk_times(axes->x, own.x), axes->y, own.y), axes->z, own.z);
}

static inline esk_vector esk_turn_in(const esk_axes *axes, esk_vector direction) {
    return (esk_vector){esk_dot(axes->x, direction), esk_dot(axes->y, direction), esk_dot(axes->z, direction)};
}

static inline esk_vector esk_place_out(const esk_axes *axes, esk_vector own) {
    return esk_plus(axes->origin, esk_turn_out(axes, own));
}

static inline esk_vector esk_place_in(const esk_axes *axes, esk_vector position) {
    return esk_turn_in(axes, esk_minus(position, axes->origin));
}

/// How far a box with these half sides reaches along each outer axis.
static inline esk_vector esk_turned_half(const esk_axes *axes, esk_vector half) {
    const esk_axes spread = {.x = esk_absolute(axes->x), .y = esk_absolute(axes->y), .z = esk_absolute(axes->z)};
    return esk_turn_out(&spread, half);
}

static inline double esk_rotation_squared(esk_rotation q) {
    return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
}

/// Of length 1. One that already is keeps its bits, so a pose that is read back and set again has not moved.
static inline esk_rotation esk_unit_rotation(esk_rotation q) {
    const double squared = esk_rotation_squared(q);
    if (fabs(squared - 1) <= 8 * DBL_EPSILON)
        return q;
    const double scale = 1 / sqrt(squared);
    return (esk_rotation){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

static inline esk_rotation esk_compose(esk_rotation first, esk_rotation second) {
    const esk_rotation a = second, b = first;
    return (esk_rotation){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// From pose.c.
esk_rotation esk_turning(esk_vector axis, double degrees);

/// A collider, or a convex piece of one: a box, a hull or a few corners, which are its core, grown by a radius.
typedef struct esk_placed {
    esk_axes axes;
    esk_collider collider;
    const esk_vector *corners; ///< If not NULL they are the core, and the axes do not apply to them.
    int corner_count;
    bool is_ground;     ///< A triangle with ground beneath it. Its axes are that ground's.
    bool is_over_other; ///< Such a triangle, with the other shape of the pair in that ground.
    bool is_part;       ///< Whether `part` is set: the triangles of a mesh in a compound keep the mesh's number.
    uint32_t part;
} esk_placed;

/// Of a checked shape whose rotation has length 1, measured from `anchor`.
static inline esk_placed esk_place_shape(const esk_posed *shape, esk_vector anchor) {
    return (esk_placed){.axes = esk_axes_of(esk_minus(shape->pose.position, anchor), shape->pose.rotation),
                        .collider = shape->collider};
}

// What follows is from convex.c.

/// A box that holds a shape, in the coordinates of `axes`, or with NULL in the outer ones.
esk_extent esk_placed_extent(const esk_placed *shape, const esk_axes *axes);

/// A point within a convex shape's core.
esk_vector esk_inner_point(const esk_placed *shape);

enum { ESK_MOST_FACE_CORNERS = 32 };

/// A face, an edge or a corner of a core.
typedef struct esk_flat {
    esk_vector corners[ESK_MOST_FACE_CORNERS]; ///< In order around it.
    int count;
    esk_vector normal; ///< Outwards, if it has three corners or more.
} esk_flat;

/// The face of a convex shape's core that looks most nearly in a direction.
void esk_face_towards(const esk_placed *shape, esk_vector direction, esk_flat *face);

#endif
