#include "navigator.h"

#include "ground.h"

/// Degrees for each point that the mouse moves, and for each second that a key is down.
#define ORBIT_RATE 0.3
#define LOOK_RATE 0.16
#define TURN_RATE 90.0

/// One notch of the wheel leaves this share of the distance, or stands for a drag of this many points.
#define ZOOM_NOTCH 0.84
#define NOTCH_POINTS 24.0

/// Points a second that the keys move a map.
#define MAP_PACE 700.0

#define FAST 4.0

/// In degrees: how it looks down on a place that it is brought to, and the most that a new walker looks up.
#define APPROACH_PITCH (-35.0)
#define STEEPEST_OUTLOOK 15.0

/// It comes no nearer to the land than this share of the world's span, or than half a metre.
#define LEAST_CLEARANCE_SHARE 2e-3

static double axis_of(const input *keys, SDL_Scancode more, SDL_Scancode less) {
    return keys->has_control ? 0 : (double)keys->is_down[more] - keys->is_down[less];
}

steering read_steering(const input *keys) {
    return (steering){.ahead = axis_of(keys, SDL_SCANCODE_W, SDL_SCANCODE_S),
                      .right = axis_of(keys, SDL_SCANCODE_D, SDL_SCANCODE_A),
                      .up = axis_of(keys, SDL_SCANCODE_E, SDL_SCANCODE_Q),
                      .turn = axis_of(keys, SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT),
                      .tilt = axis_of(keys, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN),
                      .is_fast = keys->has_shift,
                      .jumps = keys->is_down[SDL_SCANCODE_SPACE]};
}

static double least_clearance(const navigator *camera) {
    return fmin(LEAST_CLEARANCE_SHARE * camera->span, 0.5);
}

double point_angle(const navigator *camera) {
    return 2 * tan(FIELD_OF_VIEW / 2 * DEGREE) / fmax(camera->flat.box.height, 1);
}

static esk_vector ray_through(const navigator *camera, ui_point point) {
    const ui_box box = camera->flat.box;
    return pose_ray(&camera->at, (2 * (point.x - box.x) - box.width) / box.height,
                    1 - 2 * (point.y - box.y) / box.height);
}

static void anchor_at(navigator *camera, esk_vector place) {
    camera->anchor = place;
    camera->is_anchored = camera->has_jumped = true;
}

void navigator_overlook(navigator *camera, const survey *land) {
    camera->mode = camera->mode == MODE_WALK ? MODE_ORBIT : camera->mode;
    camera->at = land->overlook, camera->distance = land->distance, camera->span = land->span;
    camera->pace = 1, camera->has_jumped = true, camera->is_anchored = false;
    camera->flat.x = camera->flat.y = 0;
    camera->flat.scale = land->span / fmax(fminf(camera->flat.box.width, camera->flat.box.height), 1);
}

esk_vector navigator_focus(const navigator *camera) {
    if (is_flat(camera))
        return (esk_vector){camera->flat.x, camera->flat.y, 0};
    return moved(camera->at.position, pose_forward(&camera->at), camera->mode == MODE_ORBIT ? camera->distance : 0);
}

/// Makes it orbit the land in the middle of the picture, if there is any within reason.
static void find_pivot(navigator *camera, const esk_stream *stream) {
    esk_vector hit;
    if (pick_surface(stream, camera->at.position, pose_forward(&camera->at), &hit))
        camera->distance = distance_between(hit, camera->at.position);
}

static bool is_underground(const navigator *camera, const esk_stream *stream) {
    const esk_vector eye = camera->at.position;
    double surface;
    return !is_flat(camera) && camera->may_burrow && surface_at(stream, eye.x, eye.y, &surface) && eye.z < surface;
}

/// Stands on a place, and turns as little as it must so as not to stare into a hill.
static pose pose_on_foot(const navigator *camera, esk_vector place, const esk_stream *stream) {
    static const double turns[] = {0, 45, -45, 90, -90, 135, -135, 180};
    const double distance = fmin(camera->span / 20, 40);
    pose standing = {.position = {place.x, place.y, place.z + EYE_HEIGHT}, .pitch = INFINITY};
    for (size_t n = 0; n < COUNT(turns) && standing.pitch > STEEPEST_OUTLOOK; n++) {
        standing.yaw = fmod(camera->at.yaw + turns[n] + 360, 360);
        esk_vector ahead = moved(place, pose_forward(&(pose){.yaw = standing.yaw}), distance);
        surface_at(stream, ahead.x, ahead.y, &ahead.z);
        standing.pitch = atan2(ahead.z - standing.position.z, distance) / DEGREE;
    }
    standing.pitch = clamp(standing.pitch, -10, STEEPEST_OUTLOOK);
    return standing;
}

void navigator_set_mode(navigator *camera, view_mode mode, const esk_stream *stream) {
    const view_mode last = camera->mode;
    if (last < MODE_MAP)
        find_pivot(camera, stream);
    esk_vector focus = navigator_focus(camera);
    if (last < MODE_MAP && mode >= MODE_MAP) {
        camera->flat.x = focus.x, camera->flat.y = focus.y;
        camera->flat.scale = fmax(camera->distance, last == MODE_ORBIT ? 0 : camera->span / 16) * point_angle(camera);
    } else if (mode == MODE_WALK && is_underground(camera, stream)) {
        camera->at.pitch = 0, camera->is_anchored = false; // It walks on in the cave that it has flown into.
    } else if (last >= MODE_MAP || (mode == MODE_WALK && last != mode)) {
        surface_at(stream, focus.x, focus.y, &focus.z);
        if (last >= MODE_MAP)
            camera->distance = camera->flat.scale / point_angle(camera);
        camera->at =
            mode == MODE_WALK ? pose_on_foot(camera, focus, stream) : pose_looking_at(focus, camera->distance, 0, -40);
        anchor_at(camera, focus);
    } else if (last == MODE_WALK && mode == MODE_ORBIT) {
        camera->distance = fmin(camera->span / 2, 60);
        camera->at = pose_looking_at(focus, camera->distance, camera->at.yaw, -25);
    }
    camera->mode = mode;
}

void navigator_travel(navigator *camera, double x, double y, const esk_stream *stream) {
    if (is_flat(camera)) {
        camera->flat.x = x, camera->flat.y = y;
        return;
    }
    esk_vector from = navigator_focus(camera);
    if (camera->mode == MODE_WALK)
        from.z -= EYE_HEIGHT;
    else if (camera->mode == MODE_FLY)
        surface_at(stream, from.x, from.y, &from.z);
    camera->at.position.x += x - from.x, camera->at.position.y += y - from.y;
    anchor_at(camera, (esk_vector){x, y, from.z});
}

void navigator_approach(navigator *camera, esk_vector place, double distance) {
    camera->mode = MODE_ORBIT, camera->distance = distance;
    camera->at = pose_looking_at(place, distance, camera->at.yaw, APPROACH_PITCH);
    anchor_at(camera, place);
}

bool navigator_pick(const navigator *camera, ui_point point, const esk_stream *stream, esk_vector *place) {
    *place = (esk_vector){0};
    if (is_flat(camera))
        map_place(&camera->flat, point, &place->x, &place->y);
    else if (!pick_surface(stream, camera->at.position, ray_through(camera, point), place))
        return false;
    return fmax(fabs(place->x), fabs(place->y)) <= ESK_MAX_COORDINATE;
}

static void turn(navigator *camera, double yaw, double pitch) {
    const esk_vector pivot = navigator_focus(camera);
    camera->at.yaw = fmod(camera->at.yaw + yaw + 360, 360);
    camera->at.pitch = clamp(camera->at.pitch + pitch, -90, 90);
    if (camera->mode == MODE_ORBIT)
        camera->at = pose_looking_at(pivot, camera->distance, camera->at.yaw, camera->at.pitch);
}

static void move_level(navigator *camera, double right, double ahead) {
    const pose level = {.yaw = camera->at.yaw};
    camera->at.position = moved(moved(camera->at.position, pose_right(&level), right), pose_forward(&level), ahead);
    camera->is_anchored = false;
}

/// Moves so that the land follows the mouse by this many points.
static void pan(navigator *camera, double right, double down) {
    if (is_flat(camera)) {
        camera->flat.x -= right * camera->flat.scale, camera->flat.y += down * camera->flat.scale;
        return;
    }
    const double metres = camera->distance * point_angle(camera);
    move_level(camera, -right * metres, down * metres / fmax(fabs(sin(camera->at.pitch * DEGREE)), 0.35));
}

void navigator_drag(navigator *camera, const ui_touch *touch, const input *keys, const esk_stream *stream) {
    if (touch->is_pressed && !is_flat(camera))
        find_pivot(camera, stream);
    const ui_point by = touch->moved;
    if (by.x == 0 && by.y == 0)
        return;
    const bool is_orbit = camera->mode == MODE_ORBIT;
    if (is_flat(camera) || (is_orbit && (keys->has_shift || touch->button == SDL_BUTTON_RIGHT)))
        pan(camera, by.x, by.y);
    else
        turn(camera, by.x * (is_orbit ? ORBIT_RATE : LOOK_RATE), -by.y * (is_orbit ? ORBIT_RATE : LOOK_RATE));
}

static void zoom_map(navigator *camera, ui_point point, double share) {
    map_view *view = &camera->flat;
    double x, y;
    map_place(view, point, &x, &y);
    const double scale = clamp(view->scale * share, camera->span / 1e6, camera->span / 16);
    view->x = x + (view->x - x) * scale / view->scale, view->y = y + (view->y - y) * scale / view->scale;
    view->scale = scale;
}

static void zoom_towards(navigator *camera, ui_point point, double share, const esk_stream *stream) {
    esk_vector target;
    if (!navigator_pick(camera, point, stream, &target))
        target = navigator_focus(camera);
    const double distance = distance_between(target, camera->at.position);
    if (share < 1 ? distance < 2 * least_clearance(camera) : distance > 8 * camera->span)
        return;
    camera->at.position = moved(target, moved(camera->at.position, target, -1), share);
    camera->distance *= share, camera->is_anchored = false;
}

void navigator_scroll(navigator *camera, ui_point point, ui_point wheel, const input *keys, const esk_stream *stream) {
    const bool is_orbit = camera->mode == MODE_ORBIT;
    if (wheel.x == 0 && wheel.y == 0)
        return;
    if (keys->has_shift && (is_orbit || is_flat(camera))) {
        pan(camera, -NOTCH_POINTS * wheel.x, NOTCH_POINTS * wheel.y);
    } else if (is_flat(camera)) {
        pan(camera, -NOTCH_POINTS * wheel.x, 0);
        zoom_map(camera, point, pow(ZOOM_NOTCH, wheel.y));
    } else {
        turn(camera, NOTCH_POINTS * LOOK_RATE * wheel.x, 0);
        if (is_orbit && wheel.y != 0)
            zoom_towards(camera, point, pow(ZOOM_NOTCH, wheel.y), stream);
        else if (camera->mode == MODE_FLY)
            camera->pace = clamp(camera->pace * pow(ZOOM_NOTCH, -wheel.y), 0.01, 1000);
    }
}

/// Flight is faster the higher it is, so that the land goes by at one rate.
static void fly(navigator *camera, steering way, double seconds, double clearance) {
    const double usual =
        fmax(camera->mode == MODE_ORBIT ? camera->distance / 2 : clearance, 24 * least_clearance(camera));
    const double step = seconds * usual * camera->pace * (way.is_fast ? FAST : 1);
    const double pitch = camera->mode == MODE_FLY ? camera->at.pitch * DEGREE : 0;
    move_level(camera, step * way.right, step * way.ahead * cos(pitch));
    camera->at.position.z += step * (way.up + way.ahead * sin(pitch));
}

static void keep_within_limits(double *x, double *y) {
    *x = clamp(*x, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE), *y = clamp(*y, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
}

void navigator_advance(navigator *camera, steering way, double seconds, const esk_stream *stream) {
    if (is_flat(camera)) {
        const double points = seconds * MAP_PACE * (way.is_fast ? FAST : 1);
        const ui_box box = camera->flat.box;
        pan(camera, -points * (way.right + way.turn), points * (way.ahead + way.tilt));
        if (way.up != 0)
            zoom_map(camera, (ui_point){box.x + box.width / 2, box.y + box.height / 2}, pow(4, seconds * way.up));
        keep_within_limits(&camera->flat.x, &camera->flat.y);
        return;
    }
    esk_vector *eye = &camera->at.position;
    const double anchor_was = camera->anchor.z;
    if (camera->is_anchored && surface_at(stream, camera->anchor.x, camera->anchor.y, &camera->anchor.z))
        eye->z += camera->anchor.z - anchor_was;
    if (way.turn != 0 || way.tilt != 0)
        turn(camera, seconds * TURN_RATE * way.turn, seconds * TURN_RATE * way.tilt);

    double surface = -INFINITY;
    const bool has_land = surface_at(stream, eye->x, eye->y, &surface);
    if (camera->mode != MODE_WALK && (way.ahead != 0 || way.right != 0 || way.up != 0))
        fly(camera, way, seconds, has_land ? eye->z - surface : camera->distance);
    if (camera->mode != MODE_WALK && !camera->may_burrow)
        eye->z = fmax(eye->z, surface + least_clearance(camera));
    keep_within_limits(&eye->x, &eye->y);
    eye->z = clamp(eye->z, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
}
