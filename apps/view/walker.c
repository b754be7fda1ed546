#include "walker.h"

#include <esker/character.h>

/// Metres a second. Both are brisker than life, as in games, since worlds are wide.
#define WALKING_PACE 4.0
#define RUNNING_PACE 14.0
#define SWIMMING_SHARE 0.6
#define JUMP_SPEED 6.0
#define FASTEST_FALL 50.0
#define GRAVITY 16.0

#define STEEPEST_CLIMB 58.0 ///< Degrees.
#define SWIMMING_DEPTH 1.25 ///< Of its feet, in metres.
#define LONGEST_STRIDE 0.03 ///< Seconds.

/// Scenery is loaded this many metres around, and again once it is half way to the edge.
#define LOADED_RADIUS 24.0
#define FURTHEST_WALK (ESK_MAX_COORDINATE - 1000)

/// Ground is looked for from this many metres over `height`, and this many further down.
#define SEARCH_HEIGHT 60.0
#define SEARCH_DEPTH 400.0

#define MOST_LANDINGS 64
#define LANDING_SPACING 4.0 ///< Metres.
#define GOLDEN_ANGLE (137.508 * DEGREE)

/// Scenery that is in the cache comes within this many milliseconds, so that no frame is missed.
#define LOADING_PATIENCE 4

struct walker {
    footing firm;
    esk_character body;
    double rise;    ///< Metres a second.
    esk_vector eye; ///< Where it last left the camera. If that has moved since, it goes there.
    bool is_placed; ///< Whether it has found ground under the camera.
    bool is_stuck;  ///< Its scenery could not be had, so it stays put until it is released.

    errand runner;
    esk_zone loaded;
    size_t edit_count; ///< That the scenery has.
};

// On the errand's thread.

/// Finds what is under the sky at its feet; or, if its eyes are in a cave, the floor of that.
static esk_status look_down(walker *legs, const esk_world *world, bool *is_roof, esk_error *error) {
    esk_vector *feet = &legs->body.position;
    esk_points point = ESK_POINTS_DEFAULT;
    point.count = 1, point.x = &feet->x, point.y = &feet->y, point.z = &legs->eye.z;
    float height, solid = 1;
    TRY(esk_sample_points(world, "height", &point, &height, error));
    (void)esk_sample_points(world, "solid", &point, &solid, NULL);
    if (!isfinite(height))
        return REFUSE(error, "'height' is not a number here, so there is no ground to walk on");
    const double top = solid < 0 && legs->eye.z < height ? legs->eye.z : height + SEARCH_HEIGHT;
    const esk_ray down = {{feet->x, feet->y, top}, {0, 0, -SEARCH_DEPTH}};
    const esk_filter all_but_trees = {.mask = ESK_GROUP_SCENERY & ~ESK_GROUP_TREES};
    esk_hit hit;
    TRY(esk_scenery_load_along(legs->firm.scenery, &down, 1, error));
    TRY(esk_space_ray(legs->firm.space, down, &all_but_trees, &hit, error));
    feet->z = hit.is_hit ? hit.point.z : height;
    esk_body_options under = ESK_BODY_OPTIONS_DEFAULT;
    if (hit.is_hit)
        TRY(esk_body_describe(legs->firm.space, hit.body, &under, error));
    *is_roof = under.groups & ESK_GROUP_BUILDINGS;
    return ESK_OK;
}

/// Over a roof, it looks for a street, along a sunflower's spiral.
static esk_status find_ground(walker *legs, const esk_world *world, esk_error *error) {
    bool is_roof = true;
    for (int n = 0; n < MOST_LANDINGS && is_roof; n++) {
        legs->body.position.x = legs->eye.x + LANDING_SPACING * sqrt(n) * sin(n * GOLDEN_ANGLE);
        legs->body.position.y = legs->eye.y + LANDING_SPACING * sqrt(n) * cos(n * GOLDEN_ANGLE);
        TRY(look_down(legs, world, &is_roof, error));
    }
    return ESK_OK;
}

static esk_status load_around(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    (void)progress;
    walker *legs = user;
    if (!legs->is_placed)
        TRY(find_ground(legs, world, error));
    legs->loaded = (esk_zone){legs->body.position, LOADED_RADIUS};
    TRY(esk_scenery_update(legs->firm.scenery, &legs->loaded, 1, error));
    return esk_space_update(legs->firm.space, error);
}

// On the window's thread.

static void go_to_camera(walker *legs, esk_vector eye) {
    legs->body = (esk_character)ESK_CHARACTER_DEFAULT;
    legs->body.slope_limit = STEEPEST_CLIMB;
    legs->body.position = (esk_vector){eye.x, eye.y, eye.z - EYE_HEIGHT};
    legs->eye = eye, legs->rise = 0, legs->is_placed = false;
}

static bool needs_scenery(const walker *legs, const land_now *land) {
    return !legs->is_placed || legs->edit_count != esk_edits_count(land->edits) ||
           distance_between(legs->body.position, legs->loaded.centre) > LOADED_RADIUS / 2;
}

/// Afterwards the errand is out only if the scenery has yet to come.
static esk_status keep_scenery_loaded(walker *legs, esk_vector eye, const land_now *land, esk_error *error) {
    errand *runner = &legs->runner;
    if (!legs->firm.space)
        TRY(footing_begin(&legs->firm, land, error));
    if (!runner->is_out && (!legs->is_placed || eye.x != legs->eye.x || eye.y != legs->eye.y))
        go_to_camera(legs, eye);
    if (!runner->is_out && needs_scenery(legs, land)) {
        if (legs->is_placed && legs->edit_count != esk_edits_count(land->edits))
            go_to_camera(legs, eye); // A brush may have buried it.
        legs->edit_count = esk_edits_count(land->edits);
        errand_send(runner, land->edited, load_around, legs);
    }
    if (!errand_is_back_within(runner, LOADING_PATIENCE))
        return ESK_OK;
    legs->is_placed = true;
    *error = runner->error;
    return error->status;
}

/// Where its feet would float; minus infinity on dry land, and in a cave under the water's bed.
static double floating_level(const esk_character *body, const esk_stream *stream) {
    esk_ground ground;
    const bool is_wet = esk_stream_ground(stream, body->position.x, body->position.y, &ground) &&
                        ground.water > ground.height && body->position.z > ground.height - 2 * body->height;
    return is_wet ? ground.water - SWIMMING_DEPTH : -INFINITY;
}

/// As much of a step along an axis as takes it no further beyond the world's edge.
static double step_within(double from, double step, double edge) {
    return clamp(step, fmin(-edge - from, 0), fmax(edge - from, 0));
}

/// Sets `*is_held_up` if it ends on the ground or afloat.
static esk_status stride(walker *legs, double yaw, steering way, const land_now *land, double seconds, bool *is_held_up,
                         esk_error *error) {
    esk_character *body = &legs->body;
    const double to_float = floating_level(body, land->stream) - body->position.z;
    const bool is_afloat = to_float > -1e-3 && legs->rise <= 0;
    if (body->is_grounded || is_afloat)
        legs->rise = way.jumps ? JUMP_SPEED : 0;
    legs->rise = fmax(legs->rise - GRAVITY * seconds, -FASTEST_FALL);

    const double pace = (way.is_fast ? RUNNING_PACE : WALKING_PACE) * (is_afloat ? SWIMMING_SHARE : 1);
    const double length = seconds * pace / fmax(hypot(way.ahead, way.right), 1);
    const pose level = {.yaw = yaw};
    esk_vector step =
        moved(moved((esk_vector){0}, pose_forward(&level), length * way.ahead), pose_right(&level), length * way.right);
    const esk_world_info *info = esk_world_describe(land->base);
    step.x = step_within(body->position.x, step.x, info->has_extent ? info->extent[0] / 2 : FURTHEST_WALK);
    step.y = step_within(body->position.y, step.y, info->has_extent ? info->extent[1] / 2 : FURTHEST_WALK);
    const double up = fmax(legs->rise * seconds, to_float);
    TRY(esk_character_move(legs->firm.space, body, (esk_vector){step.x, step.y, up}, error));
    if (body->has_hit_ceiling)
        legs->rise = fmin(legs->rise, 0);
    *is_held_up = body->is_grounded || (is_afloat && legs->rise <= 0);
    return ESK_OK;
}

static esk_status walk(walker *legs, navigator *camera, steering way, const land_now *land, double seconds,
                       bool *is_at_rest, esk_error *error) {
    esk_vector *eye = &camera->at.position;
    TRY(keep_scenery_loaded(legs, *eye, land, error));
    if (legs->runner.is_out || eye->x != legs->eye.x || eye->y != legs->eye.y)
        return ESK_OK;
    const int strides = (int)ceil(seconds / LONGEST_STRIDE);
    for (int n = 0; n < strides; n++)
        TRY(stride(legs, camera->at.yaw, way, land, seconds / strides, is_at_rest, error));
    const esk_vector feet = legs->body.position;
    const esk_vector next = {feet.x, feet.y, feet.z + EYE_HEIGHT};
    if (!*is_at_rest || is_steered(way) || distance_between(next, *eye) > 1e-3) // Or else rounding would stir it.
        *eye = legs->eye = next;
    camera->is_anchored = false;
    return ESK_OK;
}

static void dispose_of_walker(void *job) {
    walker *legs = job;
    footing_release(&legs->firm);
    free(legs);
}

void walker_release(walker **place) {
    if (*place)
        errand_abandon(&(*place)->runner, *place, dispose_of_walker);
    *place = NULL;
}

bool walker_is_waiting(const walker *legs) {
    return legs && legs->runner.is_out;
}

bool walker_advance(walker **place, navigator *camera, steering way, const land_now *land, double seconds,
                    esk_error *error) {
    if (*place && (*place)->firm.ground_step != land->ground_step)
        walker_release(place);
    if (!land->stream || (*place && (*place)->is_stuck))
        return false;
    if (!*place)
        *place = memset(resize(NULL, 1, sizeof **place), 0, sizeof **place);
    walker *legs = *place;
    bool is_at_rest = false;
    legs->is_stuck = walk(legs, camera, way, land, seconds, &is_at_rest, error) != ESK_OK;
    return !legs->is_stuck && !is_at_rest;
}
