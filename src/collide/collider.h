// What colliders are made of, and the checks on what a caller gives.
#ifndef ESK_COLLIDE_COLLIDER_H
#define ESK_COLLIDE_COLLIDER_H

#include "collide/placed.h"
#include "geometry/extremes.h"
#include "geometry/height_tree.h"

typedef enum esk_geometry_kind { ESK_OF_HULL, ESK_OF_MESH, ESK_OF_GROUND, ESK_OF_COMPOUND } esk_geometry_kind;

struct esk_geometry {
    esk_geometry_kind kind;
    esk_extent extent;
    size_t count;      ///< Of a hull's or a mesh's vertices, or of a compound's parts.
    esk_box_tree tree; ///< Over triangles or parts.
    union {
        struct {
            esk_vector *vertices, *face_normals;
            size_t face_count;
            esk_extremes extremes;
        };
        struct {
            float *positions;
            uint32_t *indices;
        };
        esk_height_tree ground;
        esk_posed *parts;
    };
    atomic_size_t holders;
    esk_memory memory;
    esk_arena arena; ///< Begins in the geometry's own block.
};

static inline bool esk_is_convex(esk_collider collider) {
    return !collider.geometry || collider.geometry->kind == ESK_OF_HULL;
}

static inline bool esk_is_ground(esk_collider collider) {
    return collider.geometry && collider.geometry->kind == ESK_OF_GROUND;
}

/// A box that holds a collider's core, in its own coordinates.
static inline esk_extent esk_core_extent(esk_collider collider) {
    return collider.geometry ? collider.geometry->extent : (esk_extent){esk_opposite(collider.half), collider.half};
}

/// No point of a collider is further than this from its origin.
static inline double esk_collider_reach(esk_collider collider) {
    const esk_extent core = esk_core_extent(collider);
    return esk_length(esk_greater(esk_absolute(core.low), esk_absolute(core.high))) + collider.radius;
}

static inline void esk_mesh_triangle(const esk_geometry *mesh, uint32_t triangle, esk_vector corners[3]) {
    for (size_t n = 0; n < 3; n++)
        corners[n] = esk_vector_of(mesh->positions + 3 * (size_t)mesh->indices[3 * (size_t)triangle + n]);
}

static inline esk_vector esk_hull_support(const esk_geometry *hull, esk_vector direction) {
    return hull->vertices[esk_furthest_point(hull->vertices, hull->count, &hull->extremes, direction)];
}

/// A point of a convex shape's core that is furthest in a direction. A call would pass its vectors through memory.
static inline __attribute__((always_inline)) esk_vector esk_support(const esk_placed *shape, esk_vector direction) {
    if (shape->corners)
        return shape->corners[esk_furthest_listed(shape->corners, NULL, (size_t)shape->corner_count, direction)];
    const esk_vector own = esk_turn_in(&shape->axes, direction), half = shape->collider.half;
    if (shape->collider.geometry)
        return esk_place_out(&shape->axes, esk_hull_support(shape->collider.geometry, own));
    return esk_place_out(&shape->axes, (esk_vector){own.x < 0 ? -half.x : half.x, own.y < 0 ? -half.y : half.y,
                                                    own.z < 0 ? -half.z : half.z});
}

// The checks are from checks.c. `what` begins the message.

static inline bool esk_is_sound_pose(const esk_pose *pose) {
    const double squared = esk_rotation_squared(pose->rotation);
    return esk_is_within(pose->position, ESK_MAX_COORDINATE) && squared >= 1e-200 && squared <= 1e200;
}

esk_status esk_check_position(esk_vector position, const char *what, esk_error *error);
esk_status esk_check_travel(esk_vector travel, const char *what, esk_error *error);
esk_status esk_check_ray(esk_ray ray, esk_error *error);
esk_status esk_check_pose(const esk_pose *pose, esk_error *error);

/// From 0 to `limit` metres.
esk_status esk_check_length(double length, double limit, const char *what, esk_error *error);

/// Checks a shape, and copies it with a rotation of length 1.
esk_status esk_read_posed(const esk_posed *given, esk_posed *shape, esk_error *error);

/// At least one, and each within `limit` of the origin.
esk_status esk_check_cloud(const esk_vector *points, size_t count, double limit, esk_error *error);

/// Fails if a pointer that a call needs is NULL.
#define ESK_NEED(pointer, error) \
    ESK_TRY((pointer) ? ESK_OK : ESK_FAIL(error, ESK_ERROR_ARGUMENT, "`%s` is NULL", #pointer))

#endif
