// Street plans by iterated subdivision (Rudzicz and Verbrugge, "An iterated subdivision algorithm for procedural road
// plan generation", 2008): a polygon is cut in two, and its parts again, until all are small enough.
#ifndef ESK_PLACES_STREET_PLAN_H
#define ESK_PLACES_STREET_PLAN_H

#include "geometry/polygon.h"
#include "places/layout.h"

#define ESK_MOST_SUBDIVIDED_CORNERS 2000
#define ESK_MOST_SUBDIVIDED_LOTS 250000

/// What is asked of a part, at its centre: areas in square metres, and angles in degrees.
enum { ESK_STEER_LEAST, ESK_STEER_GREATEST, ESK_STEER_SKEW, ESK_STEER_ANGLE, ESK_STEERS };

typedef struct esk_street_rules {
    uint64_t key;
    /// The outline, and then any holes, whose corners run clockwise.
    const esk_polygon *rings;
    size_t ring_count;
    double width;   ///< Of the roads.
    bool has_angle; ///< If not, each part is cut across its length.

    // Each reads many places at once.
    esk_status (*steer)(void *context, const esk_xy *places, size_t count, float *const values[ESK_STEERS]);
    esk_status (*ground)(void *context, esk_vertex *places, size_t count); ///< Gives each a finite z.
    void *context;
    esk_progress pulse;
} esk_street_rules;

/// Lays the roads, which include the rings, and as plots the parts between them. Rings that are not simple give a
/// plan of no use, but nothing worse.
esk_status esk_plan_streets(const esk_street_rules *rules, esk_layout *layout);

#endif
