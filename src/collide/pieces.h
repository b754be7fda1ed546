// Any two shapes, taken as the pairs of their convex pieces.
#ifndef ESK_COLLIDE_PIECES_H
#define ESK_COLLIDE_PIECES_H

#include "collide/collider.h"

/// A search for the pieces of two shapes that come close, as they stand or as the first slides.
typedef struct esk_approach {
    bool is_sliding;
    esk_vector travel;
    double margin; ///< Pieces count as this much larger.
    /// A distance, or a share of the travel. A visit may lower it, and ends the search by making it negative.
    double limit;
    void (*visit)(struct esk_approach *approach, const esk_placed *a, const esk_placed *b);
} esk_approach;

/// Visits at least the pairs within the limit, nearer ones mostly first. From pieces.c.
void esk_visit_pieces(esk_approach *approach, const esk_placed *a, const esk_placed *b);

/// One part of a compound, in its place.
esk_placed esk_place_part(const esk_placed *compound, uint32_t part);

/// Further than any two shapes are apart.
#define ESK_ANY_DISTANCE 1e11

// From measure.c. A `hint` is the normal that an earlier call left in it, or zero.

typedef enum esk_closeness { ESK_APART, ESK_CLOSE, ESK_TOUCHING } esk_closeness;

/// Whether shapes touch, or else are within `nearness`.
esk_closeness esk_judge_shapes(const esk_placed *a, const esk_placed *b, double nearness, esk_vector *hint);

/// Returns false if they are further apart than `limit`. The contact has no points unless they are wanted.
bool esk_measure_shapes(const esk_placed *a, const esk_placed *b, double limit, esk_vector hint, bool wants_points,
                        esk_contact *contact);

/// Measures a contact's positions from the world's origin again.
void esk_move_contact(esk_contact *contact, esk_vector anchor);

// From cast.c. Each replaces `hit` with a sooner one, if there is one, and says so. `hit` starts as ESK_NO_HIT.

#define ESK_NO_HIT ((esk_hit){.share = 1})

/// The ray starts at the point from which the shape is measured.
bool esk_cast_ray(const esk_placed *shape, esk_vector travel, esk_hit *hit);

/// Whether such a ray meets the shape at all.
bool esk_shape_blocks(const esk_placed *shape, esk_vector travel);

struct esk_glide;

/// Slides a until it is `gap` from b, passing what it glides over. `glide` may be NULL.
bool esk_cast_shape(const esk_placed *a, const esk_placed *b, esk_vector travel, double gap,
                    const struct esk_glide *glide, esk_hit *hit);

#endif
