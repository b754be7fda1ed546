// Where a camera is and which way it looks, and the geometry of its picture.
#ifndef VIEW_POSE_H
#define VIEW_POSE_H

#include "scene/support.h"

#include <esker/lod.h>

/// From the top of the picture to the bottom, in degrees.
#define FIELD_OF_VIEW 50.0

/// `from + scale * by`
static inline esk_vector moved(esk_vector from, esk_vector by, double scale) {
    return (esk_vector){from.x + scale * by.x, from.y + scale * by.y, from.z + scale * by.z};
}

static inline double dot(esk_vector a, esk_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double distance_between(esk_vector a, esk_vector b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

typedef struct pose {
    esk_vector position;
    double yaw, pitch; ///< Degrees: a compass bearing, and up from level.
} pose;

esk_vector pose_forward(const pose *at);
esk_vector pose_right(const pose *at);
esk_vector pose_up(const pose *at);

/// The pose that looks at `target` from `distance` away.
pose pose_looking_at(esk_vector target, double distance, double yaw, double pitch);

/// The unit vector through a place in the picture, which is given from its centre, right and up, in half heights.
esk_vector pose_ray(const pose *at, double right, double up);

esk_camera pose_camera(const pose *at, int width, int height);

#endif
