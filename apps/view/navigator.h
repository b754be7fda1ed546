// The camera, in each of its modes, and how the mouse and the keys move it.
#ifndef VIEW_NAVIGATOR_H
#define VIEW_NAVIGATOR_H

#include "charts.h"
#include "survey.h"
#include "ui/input.h"

#define EYE_HEIGHT 1.7

typedef enum view_mode { MODE_ORBIT, MODE_FLY, MODE_WALK, MODE_MAP, MODE_SPRITES, MODE_COUNT } view_mode;

typedef struct navigator {
    view_mode mode;
    pose at;
    double distance; ///< To the point that it orbits.
    double pace;     ///< Multiplies the speed of flight.
    map_view flat;   ///< For the two modes of two dimensions. Its box is the stage's, in any mode.
    double span;     ///< Of the world, as surveyed.
    bool may_burrow; ///< Whether it can go under the ground, as it must to enter caves.
    bool has_jumped; ///< To a new place, since this was last cleared.

    /// Until the user moves it, it rises and sinks with the surface at `anchor`, as finer land arrives.
    bool is_anchored;
    esk_vector anchor;
} navigator;

/// Which way the keys ask to go, each from -1 to 1.
typedef struct steering {
    double ahead, right, up, turn, tilt;
    bool is_fast, jumps;
} steering;

static inline bool is_flat(const navigator *camera) {
    return camera->mode >= MODE_MAP;
}

steering read_steering(const input *keys);

static inline bool is_steered(steering way) {
    return way.ahead != 0 || way.right != 0 || way.up != 0 || way.turn != 0 || way.tilt != 0 || way.jumps;
}

/// Metres in a point of the stage, at a distance of one metre.
double point_angle(const navigator *camera);

/// Takes in the whole of a world. A walker takes to the air.
void navigator_overlook(navigator *camera, const survey *land);

/// Keeps the same place in view.
void navigator_set_mode(navigator *camera, view_mode mode, const esk_stream *stream);

/// The place that it is about: the point that it orbits, the centre of a map, or else where it is.
esk_vector navigator_focus(const navigator *camera);

/// Moves its focus, and keeps its bearing and its height over the land.
void navigator_travel(navigator *camera, double x, double y, const esk_stream *stream);

/// Orbits a place on the land from `distance` away.
void navigator_approach(navigator *camera, esk_vector place, double distance);

/// The place under a point of the stage. On a map, its z is 0.
bool navigator_pick(const navigator *camera, ui_point point, const esk_stream *stream, esk_vector *place);

/// Follows a drag on the stage.
void navigator_drag(navigator *camera, const ui_touch *touch, const input *keys, const esk_stream *stream);

/// Follows the wheel, or two fingers, at a point of the stage.
void navigator_scroll(navigator *camera, ui_point point, ui_point wheel, const input *keys, const esk_stream *stream);

/// Follows the keys, but for a walker's steps, and keeps clear of the ground.
void navigator_advance(navigator *camera, steering way, double seconds, const esk_stream *stream);

#endif
