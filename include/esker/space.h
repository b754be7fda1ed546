// A space holds bodies, finds the pairs that touch or are near, and answers queries. It moves nothing by itself.
//
// Calls that take a const space may run on many threads at once; any other needs the space to itself. The same calls
// give the same results, in the same order, on any machine and any number of threads. A call that fails changes
// nothing.
#ifndef ESKER_SPACE_H
#define ESKER_SPACE_H

#include <esker/colliders.h>
#include <esker/lod.h>

ESK_BEGIN_C

#define ESK_MAX_BODIES 268435456

typedef struct esk_space esk_space;

/// Start from ESK_SPACE_OPTIONS_DEFAULT. The fields are as for a world, and none changes a result.
typedef struct esk_space_options {
    size_t size; ///< sizeof(esk_space_options)
    int threads;
    esk_simd simd;
    size_t memory_limit;
    const esk_allocator *allocator;
    const esk_jobs *jobs;
} esk_space_options;

/// Start from ESK_BODY_OPTIONS_DEFAULT.
typedef struct esk_body_options {
    size_t size; ///< sizeof(esk_body_options)
    esk_collider collider;
    esk_pose pose;
    bool is_static; ///< Two static bodies never make a pair. One may still be moved.
    /// Two bodies make a pair only if each has a group in the other's mask. Each bit is a group.
    uint32_t groups, mask;
    double nearness; ///< Bodies within this many metres of its surface are near; 0 for none.
    uint64_t user;   ///< For the host: an index, or a pointer by way of uintptr_t.
} esk_body_options;

#define ESK_ALL_GROUPS 0xffffffffU

// clang-format off
#define ESK_SPACE_OPTIONS_DEFAULT {sizeof(esk_space_options), 1, ESK_SIMD_BEST, 0, NULL, NULL}
#define ESK_BODY_OPTIONS_DEFAULT {sizeof(esk_body_options), {{0.0, 0.0, 0.0}, 0.0, NULL}, \
                                  {{0.0, 0.0, 0.0}, {0.0, 0.0, 0.0, 1.0}}, false, 1U, ESK_ALL_GROUPS, 0.0, 0}
// clang-format on

/// `options` may be NULL.
ESK_API esk_status esk_space_create(const esk_space_options *options, esk_space **space, esk_error *error);

/// NULL is allowed.
ESK_API void esk_space_destroy(esk_space *space);

// Bodies. A handle of one that was removed is an error.

ESK_API esk_status esk_body_add(esk_space *space, const esk_body_options *options, esk_body *body, esk_error *error);
ESK_API esk_status esk_body_remove(esk_space *space, esk_body body, esk_error *error);

/// A move to where it already is costs nothing later.
ESK_API esk_status esk_body_move(esk_space *space, esk_body body, const esk_pose *pose, esk_error *error);
ESK_API esk_status esk_bodies_move(esk_space *space, const esk_body *bodies, const esk_pose *poses, size_t count,
                                   esk_error *error);

/// Fills `options`, whose `size` must be set. Its collider lasts until the body is changed or removed.
ESK_API esk_status esk_body_describe(const esk_space *space, esk_body body, esk_body_options *options,
                                     esk_error *error);

/// Replaces all that describes a body, such as its collider after a mesh has bent. Its pairs carry on.
ESK_API esk_status esk_body_change(esk_space *space, esk_body body, const esk_body_options *options, esk_error *error);

// Pairs.

/// A ball around an observer.
typedef struct esk_zone {
    esk_vector centre;
    double radius;
} esk_zone;

/// From the next update on, a pair is found only if the bounds of one of its bodies reach into one of these zones. With
/// `count` 0, as at first, all pairs are. Queries take no notice of zones.
ESK_API esk_status esk_space_watch(esk_space *space, const esk_zone *zones, size_t count, esk_error *error);

/// Finds the pairs, and what has changed since the last update. Its cost follows the bodies that have moved.
ESK_API esk_status esk_space_update(esk_space *space, esk_error *error);

typedef struct esk_pair {
    esk_body a, b;
    bool is_touching;
    bool is_near; ///< Whether they are within the `nearness` of either, touching or not. Never, if both have none.
} esk_pair;

/// For one pair in one update they come in this order.
typedef enum esk_pair_change {
    ESK_NEAR_BEGIN = 0,
    ESK_TOUCH_BEGIN = 1,
    ESK_TOUCH_END = 2,
    ESK_NEAR_END = 3,
} esk_pair_change;

/// Every beginning has its end, also when a body is removed, or leaves the zones.
typedef struct esk_pair_event {
    esk_pair_change change;
    esk_body a, b;
    uint64_t user_a, user_b;
} esk_pair_event;

// What the last update found, until the next. A pair's bodies keep their order while it lasts.
ESK_API const esk_pair *esk_space_pairs(const esk_space *space, size_t *count);
ESK_API const esk_pair_event *esk_space_events(const esk_space *space, size_t *count);

/// How two bodies stand now. The search starts from what the last update learnt of them.
ESK_API esk_status esk_space_contact(const esk_space *space, esk_body a, esk_body b, esk_contact *contact,
                                     esk_error *error);

typedef struct esk_space_report {
    size_t bodies, bytes;
    size_t placed, tested; ///< In the last update: bodies put into a grid, and pairs whose bounds met.
} esk_space_report;

ESK_API esk_space_report esk_space_describe(const esk_space *space);

// Queries. They see bodies as they are now, but each looks at every body that has moved since the last update.

/// Which bodies a query sees. NULL is all of them.
typedef struct esk_filter {
    uint32_t mask;       ///< Those with any of these groups,
    esk_body ignored[2]; ///< but for these, such as the one who looks and the one looked for.
} esk_filter;

ESK_API esk_status esk_space_ray(const esk_space *space, esk_ray ray, const esk_filter *filter, esk_hit *hit,
                                 esk_error *error);

/// Many rays, on the space's threads.
ESK_API esk_status esk_space_rays(const esk_space *space, const esk_ray *rays, size_t count, const esk_filter *filter,
                                  esk_hit *hits, esk_error *error);

/// Lines of sight: whether each ray meets nothing, which is quicker to learn than what it meets first.
ESK_API esk_status esk_space_sight(const esk_space *space, const esk_ray *rays, size_t count, const esk_filter *filter,
                                   bool *is_clear, esk_error *error);

/// Slides a shape along `travel`, and finds what it would first touch, however fast it goes and however thin that is.
/// What it already touches stops it only if it is going further in, and nor does what lies level with that.
ESK_API esk_status esk_space_sweep(const esk_space *space, const esk_posed *shape, esk_vector travel,
                                   const esk_filter *filter, esk_hit *hit, esk_error *error);

// For these two, `*count` is how many bodies there are; if that is more than `room`, call again with more.

/// The bodies that touch a shape, such as a sphere or a box.
ESK_API esk_status esk_space_overlap(const esk_space *space, const esk_posed *shape, const esk_filter *filter,
                                     esk_body *bodies, size_t room, size_t *count, esk_error *error);

/// The bodies that reach into a camera's frustum.
ESK_API esk_status esk_space_in_view(const esk_space *space, const esk_camera *camera, const esk_filter *filter,
                                     esk_body *bodies, size_t room, size_t *count, esk_error *error);

typedef struct esk_neighbour {
    esk_body body;
    double distance; ///< To its surface; 0 from inside.
} esk_neighbour;

/// The `room` bodies nearest to the centre of a zone and within it, the nearest first. `*count` is how many were found.
ESK_API esk_status esk_space_nearest(const esk_space *space, esk_zone zone, const esk_filter *filter,
                                     esk_neighbour *nearest, size_t room, size_t *count, esk_error *error);

ESK_END_C

#endif
