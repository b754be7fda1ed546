// The options of esker render.
#ifndef CLI_RENDER_OPTIONS_H
#define CLI_RENDER_OPTIONS_H

#include "view_options.h"

#include <esker/render.h>

#define MOST_FRAMES 100000

typedef struct render_options {
    esk_render_options picture; ///< All but its size, its step and its view.
    camera_option target;       ///< Of --look-at, with no yaw or pitch.
    double block_side;          ///< 0 to have it chosen.
    const char *path;           ///< May be NULL.
    int frames;                 ///< 0 for one at each of the path's cameras.
} render_options;

esk_status read_quality(cli_call *call, char *text, esk_error *error);
esk_status read_samples(cli_call *call, char *text, esk_error *error);
esk_status read_look_at(cli_call *call, char *text, esk_error *error);
esk_status read_fov(cli_call *call, char *text, esk_error *error);
esk_status read_block(cli_call *call, char *text, esk_error *error);
esk_status read_sun(cli_call *call, char *text, esk_error *error);
esk_status read_sky(cli_call *call, char *text, esk_error *error);
esk_status read_clouds(cli_call *call, char *text, esk_error *error);
esk_status read_haze(cli_call *call, char *text, esk_error *error);
esk_status read_clay(cli_call *call, char *text, esk_error *error);
esk_status read_exposure(cli_call *call, char *text, esk_error *error);
esk_status read_reach(cli_call *call, char *text, esk_error *error);
esk_status read_flight_path(cli_call *call, char *text, esk_error *error);
esk_status read_frames(cli_call *call, char *text, esk_error *error);

#endif
