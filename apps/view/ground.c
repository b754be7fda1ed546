#include "ground.h"

/// A ray steps this share of its height over the land, which misses no slope under 70 degrees, and at least this share
/// of the way that it has come, so that it gets to the horizon.
#define CLEARANCE_SHARE 0.35
#define DISTANCE_SHARE 0.004
#define FURTHEST_PICK 4e6

bool surface_at(const esk_stream *stream, double x, double y, double *height) {
    esk_ground ground;
    if (!stream || !esk_stream_ground(stream, x, y, &ground) || !isfinite(ground.water))
        return false;
    *height = ground.water;
    return true;
}

/// Infinite where there is no land.
static double clearance_of(const esk_stream *stream, esk_vector place) {
    double height = -INFINITY;
    surface_at(stream, place.x, place.y, &height);
    return place.z - height;
}

bool pick_surface(const esk_stream *stream, esk_vector origin, esk_vector direction, esk_vector *hit) {
    double above = 0, under = 0, clearance;
    while ((clearance = clearance_of(stream, moved(origin, direction, under))) > 0 && under < FURTHEST_PICK) {
        above = under;
        under += fmax(isinf(clearance) ? 1 + under / 16 : CLEARANCE_SHARE * clearance, 1e-3 + DISTANCE_SHARE * under);
    }
    if (clearance > 0 || under == 0)
        return false;
    for (int halving = 0; halving < 24; halving++) {
        const double middle = (above + under) / 2;
        *(clearance_of(stream, moved(origin, direction, middle)) > 0 ? &above : &under) = middle;
    }
    *hit = moved(origin, direction, under);
    return true;
}
