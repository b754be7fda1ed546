// Sliding along a surface that is made of many pieces. The edge of the next piece is as near as the surface is, and so
// would stop a shape that touches that. But what lies wholly beneath the plane that a shape glides on is not in its
// way.
#ifndef ESK_COLLIDE_GLIDE_H
#define ESK_COLLIDE_GLIDE_H

#include "collide/pieces.h"

enum { ESK_MOST_GLIDE_PLANES = 8 };

/// Starts zeroed but for its travel.
typedef struct esk_glide {
    esk_vector travel;
    int count;
    struct esk_glide_plane {
        esk_vector normal;    ///< Towards the shape.
        double surface, foot; ///< Along that: the top of the piece that is touched, and the bottom of the shape's.
    } planes[ESK_MOST_GLIDE_PLANES];
} esk_glide;

/// Adds the planes on which a touches b, and into which its travel does not take it. The most level with that are kept.
void esk_find_glide_planes(esk_glide *glide, const esk_placed *a, const esk_placed *b);

/// Of two convex pieces.
bool esk_glides_over(const esk_glide *glide, const esk_placed *a, const esk_placed *b);

#endif
