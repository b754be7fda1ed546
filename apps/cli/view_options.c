#include "view_options.h"

#include "option_values.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define LEAST_WINDOW_SIDE 16
#define MOST_WINDOW_SIDE 8192

esk_status read_position(const field_list *fields, camera_option *camera, esk_error *error) {
    *camera = (camera_option){.is_above_ground = fields->count < 3 || fields->items[2][0] == '+'};
    for (size_t axis = 0; axis < 3 && axis < fields->count; axis++) {
        TRY(esk_parse_number(fields->items[axis], ESK_UNIT_LENGTH, &camera->position[axis], error));
        if (fabs(camera->position[axis]) > ESK_MAX_COORDINATE)
            return REFUSE(error, "'%.200s' is past the limit of %g m", fields->items[axis], ESK_MAX_COORDINATE);
    }
    return ESK_OK;
}

esk_status read_camera_fields(const field_list *fields, camera_option *camera, esk_error *error) {
    if (fields->count != 5)
        return REFUSE(error, "expected X,Y,Z,YAW,PITCH, with a point for any decimals, and found %zu value%s",
                      fields->count, fields->count == 1 ? "" : "s");
    TRY(read_position(fields, camera, error));
    TRY(esk_parse_number(fields->items[3], ESK_UNIT_ANGLE, &camera->yaw, error));
    TRY(esk_parse_number(fields->items[4], ESK_UNIT_ANGLE, &camera->pitch, error));
    if (fabs(camera->pitch) > 90)
        return REFUSE(error, "the pitch is %g, and must be from -90, straight down, to 90", camera->pitch);
    return ESK_OK;
}

esk_status read_camera(cli_call *call, char *text, esk_error *error) {
    field_list fields;
    TRY(split_fields(text, &fields, error));
    return read_camera_fields(&fields, &call->view.camera, error);
}

esk_status read_window(cli_call *call, char *text, esk_error *error) {
    int *sides = call->view.window;
    if (!read_sides(text, 2, sides) || fmin(sides[0], sides[1]) < LEAST_WINDOW_SIDE ||
        fmax(sides[0], sides[1]) > MOST_WINDOW_SIDE)
        return REFUSE(error, "'%.200s' is not WxH, in whole numbers from %d to %d", text, LEAST_WINDOW_SIDE,
                      MOST_WINDOW_SIDE);
    return ESK_OK;
}

esk_status read_screenshot(cli_call *call, char *text, esk_error *error) {
    if (!has_extension(text, ".png"))
        return REFUSE(error, "'%.200s' does not end in .png", text);
    call->view.screenshot = text;
    return ESK_OK;
}

esk_status read_show(cli_call *call, char *text, esk_error *error) {
    static const char *const names[SHOW_COUNT] = {"panels", "map", "sprites", "wireframe", "clipmaps", "roam", "boxes"};
    field_list fields;
    TRY(split_fields(text, &fields, error));
    for (size_t n = 0; n < fields.count; n++) {
        size_t thing = 0;
        while (thing < SHOW_COUNT && strcasecmp(fields.items[n], names[thing]) != 0)
            thing++;
        if (thing == SHOW_COUNT)
            return refuse_name(error, "such thing as", fields.items[n], names, SHOW_COUNT,
                               "'esker view --help' lists them");
        call->view.shows[thing] = true;
    }
    return ESK_OK;
}
