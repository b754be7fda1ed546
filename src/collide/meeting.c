// Whether two moving shapes will meet. Without spin it is a slide. With it, time advances by as much as the gap allows
// at the greatest speed that any point can have (Mirtich, 1996).
#include "base/maths.h"
#include "collide/mode.h"
#include "collide/pieces.h"

/// Spinning shapes meet when they are within this share of the larger spinning one's reach.
#define SPIN_TOLERANCE 1e-4

/// The work grows with the turning, so there is a limit to that.
#define MOST_TURNS 1000.0

/// It grows too as the gap that turning shapes keep gets narrower.
enum { MOST_MEETING_STEPS = 100000 };

/// A shape, and its motion over the whole time.
typedef struct moving_shape {
    esk_posed start;
    esk_vector travel, axis;
    double degrees;
    double sweep; ///< How far turning can carry any of its points.
} moving_shape;

static esk_status read_moving_shape(const esk_posed *shape, esk_motion motion, double seconds, moving_shape *moving,
                                    esk_error *error) {
    ESK_TRY(esk_read_posed(shape, &moving->start, error));
    moving->travel = esk_times(motion.velocity, seconds), moving->axis = motion.spin;
    ESK_TRY(esk_check_travel(moving->travel, "a shape's travel", error));
    moving->degrees = esk_length(motion.spin) * seconds;
    if (!(moving->degrees <= 360 * MOST_TURNS))
        return ESK_FAIL(error, isnan(moving->degrees) ? ESK_ERROR_ARGUMENT : ESK_ERROR_LIMIT,
                        "a shape may make up to %g turns in the time, and would make %g", MOST_TURNS,
                        moving->degrees / 360);
    const double radius = moving->start.collider.radius; // The rounding of a core looks the same however it is turned.
    moving->sweep = moving->degrees * (ESK_PI / 180) * (esk_collider_reach(moving->start.collider) - radius);
    return ESK_OK;
}

static esk_placed place_moving_shape(const moving_shape *shape, double share, esk_vector anchor) {
    esk_posed now = shape->start;
    now.pose.rotation =
        esk_unit_rotation(esk_compose(now.pose.rotation, esk_turning(shape->axis, share * shape->degrees)));
    esk_placed placed = esk_place_shape(&now, anchor);
    placed.axes.origin = esk_along(placed.axes.origin, shape->travel, share);
    return placed;
}

/// The most by which two shapes can close along a direction, in the whole time. Turning about that closes nothing.
static double closing_along(const moving_shape *a, const moving_shape *b, esk_vector normal) {
    return esk_dot(esk_minus(a->travel, b->travel), normal) +
           a->sweep * esk_length(esk_cross(esk_direction(a->axis), normal)) +
           b->sweep * esk_length(esk_cross(esk_direction(b->axis), normal));
}

static esk_status advance_to_meeting(const moving_shape *a, const moving_shape *b, esk_hit *hit, esk_error *error) {
    const esk_vector anchor = a->start.pose.position, travel = esk_minus(a->travel, b->travel);
    const double sweep = a->sweep + b->sweep;
    const double size = ESK_MAX(a->sweep > 0 ? esk_collider_reach(a->start.collider) : 0,
                                b->sweep > 0 ? esk_collider_reach(b->start.collider) : 0);
    const double tolerance = ESK_MAX(SPIN_TOLERANCE * size, ESK_TOUCH_DISTANCE);
    const bool are_convex = esk_is_convex(a->start.collider) && esk_is_convex(b->start.collider);
    esk_contact contact = {.distance = 0};
    double share = 0;
    for (int step = 0; share <= 1; step++) {
        if (step == MOST_MEETING_STEPS)
            return ESK_FAIL(error, ESK_ERROR_LIMIT,
                            "the shapes turn too near each other for too long, and only %.2g of the time is settled "
                            "after %d steps: ask about a shorter time",
                            share, MOST_MEETING_STEPS);
        const esk_placed first = place_moving_shape(a, share, anchor), second = place_moving_shape(b, share, anchor);
        esk_measure_shapes(&first, &second, ESK_ANY_DISTANCE, contact.normal, false, &contact);
        if (contact.distance <= tolerance) {
            *hit = (esk_hit){.is_hit = true,
                             .share = share,
                             .point = esk_plus(contact.on_b, anchor),
                             .normal = esk_opposite(contact.normal),
                             .part = contact.part_b};
            break;
        }
        // Convex shapes are apart for as long as the plane between them lasts.
        const double closing = are_convex && sweep > 0 ? closing_along(a, b, contact.normal) : DBL_MAX,
                     room = contact.distance - tolerance / 2;
        if (closing * (1 - share) < room)
            break;
        // Turning may use up half of the gap, while a slide finds how long the other half is sure to last.
        const double allowed = contact.distance / 2 >= sweep * (1 - share) ? 1 - share : contact.distance / 2 / sweep;
        esk_hit slide = ESK_NO_HIT;
        if (!esk_cast_shape(&first, &second, esk_times(travel, allowed), sweep * allowed, NULL, &slide) &&
            allowed == 1 - share)
            break;
        share += ESK_MAX(ESK_MAX(allowed * slide.share, room / closing), DBL_EPSILON);
    }
    return ESK_OK;
}

static esk_status find_meeting(const esk_posed *a, esk_motion a_motion, const esk_posed *b, esk_motion b_motion,
                               double seconds, esk_hit *hit, esk_error *error) {
    ESK_NEED(hit, error);
    if (!(seconds >= 0 && seconds <= DBL_MAX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the time must be 0 seconds or more, and is %g", seconds);
    moving_shape first, second;
    ESK_TRY(read_moving_shape(a, a_motion, seconds, &first, error));
    ESK_TRY(read_moving_shape(b, b_motion, seconds, &second, error));
    *hit = ESK_NO_HIT;
    return advance_to_meeting(&first, &second, hit, error);
}

esk_status esk_shapes_meet(const esk_posed *a, esk_motion a_motion, const esk_posed *b, esk_motion b_motion,
                           double seconds, esk_hit *hit, esk_error *error) {
    ESK_RETURN_IN_MODE(find_meeting(a, a_motion, b, b_motion, seconds, hit, error));
}
