// The land as it is on the screen, for cameras and for picking. In these, `stream` may be NULL.
#ifndef VIEW_GROUND_H
#define VIEW_GROUND_H

#include "pose.h"

/// The top of the ground, or of any water over it. Returns false, and leaves `height` alone, where none is ready.
bool surface_at(const esk_stream *stream, double x, double y, double *height);

/// Where a ray from above the surface first meets it. `direction` is a unit vector.
bool pick_surface(const esk_stream *stream, esk_vector origin, esk_vector direction, esk_vector *hit);

#endif
