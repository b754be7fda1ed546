// The gap between two convex shapes, or how deep they overlap. Both are found in the set of all the differences between
// a point of b's core and one of a's, which holds the origin just when the cores overlap.
#ifndef ESK_COLLIDE_GAP_H
#define ESK_COLLIDE_GAP_H

#include "collide/collider.h"

/// Two convex shapes, with b moved by `shift`.
typedef struct esk_convex_pair {
    const esk_placed *a, *b;
    esk_vector shift;
} esk_convex_pair;

typedef struct esk_difference {
    esk_vector between, on_a;
} esk_difference;

/// The difference that is furthest in a direction.
static inline esk_difference esk_furthest_difference(const esk_convex_pair *pair, esk_vector direction) {
    const esk_vector on_a = esk_support(pair->a, esk_opposite(direction));
    return (esk_difference){esk_minus(esk_plus(esk_support(pair->b, direction), pair->shift), on_a), on_a};
}

/// Cores nearer than this many metres overlap, since no direction can be trusted between them.
#define ESK_CORE_CONTACT 1e-9

/// A shape that closes by less than this share of its speed is sliding past.
#define ESK_LEAST_CLOSING 1e-9

/// Of the cores.
typedef struct esk_gap {
    double distance;   ///< Negative for a depth.
    esk_vector normal; ///< From a to b.
    esk_vector on_a;
    esk_difference simplex[4]; ///< Those that the search ended on.
    int count;
} esk_gap;

/// Starts from `gap->normal`, which may be zero. It stops early, with a distance that is merely on the same side, once
/// that is sure to be at most `enough.low` or more than `enough.high`. Cores that overlap give 0. From gjk.c.
void esk_find_gap(const esk_convex_pair *pair, esk_interval enough, esk_gap *gap);

/// Goes on from a gap of 0 to the least move that parts the cores. From epa.c.
void esk_find_depth(const esk_convex_pair *pair, esk_gap *gap);

/// Slides a until it is `gap` from b, and if that is sooner than `hit`, replaces it. From cast.c.
bool esk_cast_convex(const esk_convex_pair *start, esk_vector travel, double gap, esk_hit *hit);

/// Gives a contact of two touching shapes its points. From manifold.c.
void esk_find_contact_points(const esk_placed *a, const esk_placed *b, esk_contact *contact);

#endif
