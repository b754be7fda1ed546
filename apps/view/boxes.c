#include "boxes.h"

#include "ground.h"

// Lengths here are in units of the ground's step, so that the demo suits a world of any scale.
#define HALF_SIDE 0.55
#define NEARNESS 0.4
#define SPACING 3.0 ///< The pen is this wide for each box along its side.
#define DROP_HEIGHT 22.0
#define GRAVITY 7.0
#define FASTEST_DRIFT 3.0
#define LEAST_HOP 4.5 ///< The speed at which the ground sends a box off, so that none comes to rest.

#define BOUNCINESS 0.7
#define LONGEST_STEP 0.04 ///< Seconds.
#define MOST_STEPS 3      ///< In a frame. A slower machine shows slow motion.
#define FALLING_SECONDS 4.0

#define COLOR_ALONE 0xdfe4eaU
#define COLOR_NEAR 0xffc21aU
#define COLOR_TOUCHING 0xf0261cU

/// The group of the boxes, which is none of the scenery's.
#define GROUP_BOXES 1U

typedef struct box_crowd {
    errand runner;
    footing firm;
    esk_vector centre;
    double half_pen, unit;
    size_t count;
    esk_body *bodies; ///< Each one's `user` is its index.
    esk_pose *poses;
    esk_vector *velocities;
    double *xs, *ys;
    float *levels; ///< Of the water under each, or at first of the ground.
    scene_box *boxes;
    bool is_dropped;
    double seconds; ///< To move them on by.
    box_figures figures;
} box_crowd;

// On the errand's thread.

/// From 0 to 1, and the same in every run (SplitMix64).
static double chance(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)(bits >> 11) * 0x1p-53;
}

static esk_status sample_levels(box_crowd *crowd, const esk_world *world, const char *layer, esk_progress progress,
                                esk_error *error) {
    for (size_t n = 0; n < crowd->count; n++)
        crowd->xs[n] = crowd->poses[n].position.x, crowd->ys[n] = crowd->poses[n].position.y;
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = crowd->count, points.x = crowd->xs, points.y = crowd->ys, points.progress = progress;
    return esk_sample_points(world, layer, &points, crowd->levels, error);
}

static esk_status drop_boxes(box_crowd *crowd, const esk_world *world, esk_progress progress, esk_error *error) {
    uint64_t state = 0;
    for (size_t n = 0; n < crowd->count; n++) {
        const double x = crowd->centre.x + crowd->half_pen * (2 * chance(&state) - 1);
        crowd->poses[n] = esk_pose_at(x, crowd->centre.y + crowd->half_pen * (2 * chance(&state) - 1), 0);
        const double speed = FASTEST_DRIFT * crowd->unit * chance(&state), bearing = 2 * M_PI * chance(&state);
        crowd->velocities[n] = (esk_vector){speed * sin(bearing), speed * cos(bearing), 0};
    }
    TRY(sample_levels(crowd, world, "height", progress, error));
    for (size_t n = 0; n < crowd->count; n++) {
        const float half = (float)(HALF_SIDE * crowd->unit * (0.7 + 0.6 * chance(&state)));
        crowd->boxes[n] = (scene_box){.half_size = {half, half, half}};
        crowd->poses[n].position.z =
            fmax(crowd->levels[n], crowd->centre.z) + DROP_HEIGHT * crowd->unit * (0.2 + 0.8 * chance(&state));
        esk_body_options options = ESK_BODY_OPTIONS_DEFAULT;
        options.collider = esk_box_collider(half, half, half), options.pose = crowd->poses[n];
        options.groups = GROUP_BOXES, options.nearness = NEARNESS * crowd->unit, options.user = n;
        TRY(esk_body_add(crowd->firm.space, &options, &crowd->bodies[n], error));
    }
    crowd->is_dropped = true;
    return ESK_OK;
}

static void shift(box_crowd *crowd, size_t n, esk_vector way, double length) {
    crowd->poses[n].position = moved(crowd->poses[n].position, way, length);
}

/// Off something that does not move, whose normal is `away`.
static void rebound(box_crowd *crowd, size_t n, esk_vector away) {
    esk_vector *velocity = &crowd->velocities[n];
    const double speed = dot(*velocity, away);
    *velocity = moved(*velocity, away, fmax(fmax(-BOUNCINESS * speed, LEAST_HOP * crowd->unit) - speed, 0));
    const double drift = hypot(velocity->x, velocity->y), most = FASTEST_DRIFT * crowd->unit;
    if (drift > most)
        velocity->x *= most / drift, velocity->y *= most / drift;
}

/// They turn back at the sides of the pen, and skip on water.
static void fly_freely(box_crowd *crowd, double seconds, bool has_water) {
    for (size_t n = 0; n < crowd->count; n++) {
        esk_vector *velocity = &crowd->velocities[n];
        const esk_vector at = crowd->poses[n].position;
        if (fabs(at.x - crowd->centre.x) > crowd->half_pen)
            velocity->x = copysign(velocity->x, crowd->centre.x - at.x);
        if (fabs(at.y - crowd->centre.y) > crowd->half_pen)
            velocity->y = copysign(velocity->y, crowd->centre.y - at.y);
        if (has_water && at.z < crowd->levels[n])
            rebound(crowd, n, (esk_vector){0, 0, 1});
        velocity->z = fmax(velocity->z - GRAVITY * crowd->unit * seconds, -HALF_SIDE * crowd->unit / LONGEST_STEP);
        shift(crowd, n, *velocity, seconds);
    }
}

/// Of equal masses, with `normal` from a to b.
static void collide(box_crowd *crowd, size_t a, size_t b, esk_vector normal, double depth) {
    const double closing = fmax(dot(moved(crowd->velocities[a], crowd->velocities[b], -1), normal), 0);
    crowd->velocities[a] = moved(crowd->velocities[a], normal, -closing * (1 + BOUNCINESS) / 2);
    crowd->velocities[b] = moved(crowd->velocities[b], normal, closing * (1 + BOUNCINESS) / 2);
    shift(crowd, a, normal, -depth / 4), shift(crowd, b, normal, depth / 4);
}

static esk_status answer_pair(box_crowd *crowd, const esk_pair *pair, esk_error *error) {
    esk_body_options a = ESK_BODY_OPTIONS_DEFAULT, b = ESK_BODY_OPTIONS_DEFAULT;
    TRY(esk_body_describe(crowd->firm.space, pair->a, &a, error));
    TRY(esk_body_describe(crowd->firm.space, pair->b, &b, error));
    const bool are_boxes = !a.is_static && !b.is_static;
    for (int side = 0; side < 2 && are_boxes; side++) {
        uint32_t *color = &crowd->boxes[side ? a.user : b.user].color;
        *color = pair->is_touching || *color == COLOR_TOUCHING ? COLOR_TOUCHING : COLOR_NEAR;
    }
    if (!pair->is_touching)
        return ESK_OK;
    esk_contact contact;
    TRY(esk_space_contact(crowd->firm.space, pair->a, pair->b, &contact, error));
    if (are_boxes) {
        collide(crowd, a.user, b.user, contact.normal, -contact.distance);
    } else {
        const esk_vector away = moved((esk_vector){0}, contact.normal, a.is_static ? 1 : -1);
        rebound(crowd, a.is_static ? b.user : a.user, away);
        shift(crowd, a.is_static ? b.user : a.user, away, -contact.distance / 2); // It may touch two tiles.
    }
    return ESK_OK;
}

static esk_status meet(box_crowd *crowd, esk_error *error) {
    TRY(esk_bodies_move(crowd->firm.space, crowd->bodies, crowd->poses, crowd->count, error));
    TRY(esk_scenery_update(crowd->firm.scenery, NULL, 0, error));
    const double start = thread_seconds();
    TRY(esk_space_update(crowd->firm.space, error));
    crowd->figures.seconds = thread_seconds() - start;
    for (size_t n = 0; n < crowd->count; n++) {
        const esk_vector at = crowd->poses[n].position;
        scene_box *box = &crowd->boxes[n];
        box->centre[0] = at.x, box->centre[1] = at.y, box->centre[2] = at.z, box->color = COLOR_ALONE;
    }
    size_t pair_count;
    const esk_pair *pairs = esk_space_pairs(crowd->firm.space, &pair_count);
    for (size_t n = 0; n < pair_count; n++)
        TRY(answer_pair(crowd, &pairs[n], error));
    return ESK_OK;
}

static esk_status move_boxes(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    box_crowd *crowd = user;
    if (!crowd->is_dropped)
        TRY(drop_boxes(crowd, world, progress, error));
    const bool has_water = sample_levels(crowd, world, "water", progress, NULL) == ESK_OK;
    const int steps = (int)clamp(ceil(crowd->seconds / LONGEST_STEP), 1, MOST_STEPS);
    const double seconds = fmin(crowd->seconds / steps, LONGEST_STEP);
    for (int step = 0; step < steps; step++) {
        fly_freely(crowd, seconds, has_water);
        TRY(meet(crowd, error));
    }
    box_figures *figures = &crowd->figures;
    figures->age += steps * seconds, figures->near = figures->touching = 0;
    for (size_t n = 0; n < crowd->count; n++) {
        figures->near += crowd->boxes[n].color == COLOR_NEAR;
        figures->touching += crowd->boxes[n].color == COLOR_TOUCHING;
    }
    return ESK_OK;
}

// On the window's thread.

static void dispose_of_crowd(void *job) {
    box_crowd *crowd = job;
    footing_release(&crowd->firm);
    void *const blocks[] = {crowd->bodies, crowd->poses,  crowd->velocities, crowd->xs,
                            crowd->ys,     crowd->levels, crowd->boxes,      crowd};
    for (size_t n = 0; n < COUNT(blocks); n++)
        free(blocks[n]);
}

void boxes_clear(box_demo *demo) {
    if (demo->crowd)
        errand_abandon(&demo->crowd->runner, demo->crowd, dispose_of_crowd);
    free(demo->shown);
    *demo = (box_demo){.wanted = demo->wanted, .must_drop = demo->must_drop};
}

/// The pen is about the land in the middle of the picture, or else under the camera.
static void place_pen(box_crowd *crowd, navigator *camera, const esk_stream *stream) {
    esk_vector *centre = &crowd->centre;
    if (camera->mode == MODE_WALK || !pick_surface(stream, camera->at.position, pose_forward(&camera->at), centre)) {
        *centre = navigator_focus(camera);
        surface_at(stream, centre->x, centre->y, &centre->z);
    }
    if (distance_between(*centre, camera->at.position) > 4 * crowd->half_pen)
        navigator_approach(camera, *centre, 2 * crowd->half_pen);
}

static esk_status make_crowd(box_demo *demo, navigator *camera, const land_now *land, esk_error *error) {
    const size_t count = (size_t)demo->wanted;
    demo->must_drop = false;
    boxes_clear(demo);
    demo->shown = resize(NULL, count, sizeof *demo->shown);
    box_crowd *crowd = demo->crowd = resize(NULL, 1, sizeof *crowd);
    *crowd = (box_crowd){.half_pen = SPACING * land->ground_step * sqrt((double)count) / 2,
                         .unit = land->ground_step,
                         .count = count,
                         .bodies = resize(NULL, count, sizeof *crowd->bodies),
                         .poses = resize(NULL, count, sizeof *crowd->poses),
                         .velocities = resize(NULL, count, sizeof *crowd->velocities),
                         .xs = resize(NULL, count, sizeof *crowd->xs),
                         .ys = resize(NULL, count, sizeof *crowd->ys),
                         .levels = resize(NULL, count, sizeof *crowd->levels),
                         .boxes = resize(NULL, count, sizeof *crowd->boxes)};
    place_pen(crowd, camera, land->stream);
    return footing_begin(&crowd->firm, land, error);
}

static esk_status take_step(box_demo *demo, esk_error *error) {
    *error = demo->crowd->runner.error;
    TRY(error->status);
    demo->shown_count = demo->crowd->count, demo->figures = demo->crowd->figures;
    memcpy(demo->shown, demo->crowd->boxes, demo->shown_count * sizeof *demo->shown);
    return ESK_OK;
}

bool boxes_advance(box_demo *demo, navigator *camera, const land_now *land, double seconds, esk_error *error) {
    esk_status status = demo->crowd && errand_is_back(&demo->crowd->runner) ? take_step(demo, error) : ESK_OK;
    if (demo->must_drop && land->stream)
        status = make_crowd(demo, camera, land, error);
    if (status != ESK_OK)
        boxes_clear(demo);
    if (demo->crowd && !demo->crowd->runner.is_out && !demo->is_paused) {
        demo->crowd->seconds = seconds;
        errand_send(&demo->crowd->runner, land->edited, move_boxes, demo->crowd);
    }
    return demo->crowd && demo->crowd->runner.is_out;
}

bool boxes_are_falling(const box_demo *demo) {
    return demo->must_drop || (demo->crowd && demo->figures.age < FALLING_SECONDS);
}
