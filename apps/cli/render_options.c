// The library checks the ranges of these numbers.
#include "render_options.h"

#include "option_values.h"

#include <strings.h>

static const char see_help[] = "'esker render --help' lists them";

esk_status read_quality(cli_call *call, char *text, esk_error *error) {
    size_t is_final;
    TRY(choose_name(text, "quality", (const char *const[]){"draft", "final"}, 2, see_help, &is_final, error));
    if (call->given[OPTION_SAMPLES] && !is_final)
        return REFUSE(error, "a draft takes no --samples");
    if (!call->given[OPTION_SAMPLES])
        call->render.picture.samples = is_final ? ESK_FINAL_SAMPLES : 0;
    return ESK_OK;
}

esk_status read_samples(cli_call *call, char *text, esk_error *error) {
    if (call->given[OPTION_QUALITY] && call->render.picture.samples == 0)
        return REFUSE(error, "a draft takes none");
    return read_count(text, ESK_MAX_RENDER_SAMPLES, &call->render.picture.samples, error);
}

esk_status read_look_at(cli_call *call, char *text, esk_error *error) {
    field_list fields;
    TRY(split_fields(text, &fields, error));
    if (fields.count != 2 && fields.count != 3)
        return REFUSE(error, "expected X,Y or X,Y,Z, with a point for any decimals, and found %zu value%s",
                      fields.count, fields.count == 1 ? "" : "s");
    return read_position(&fields, &call->render.target, error);
}

esk_status read_fov(cli_call *call, char *text, esk_error *error) {
    return esk_parse_number(text, ESK_UNIT_ANGLE, &call->render.picture.fov, error);
}

esk_status read_block(cli_call *call, char *text, esk_error *error) {
    call->render.picture.is_block = true, call->render.block_side = 0;
    return strcasecmp(text, "auto") == 0 ? ESK_OK
                                         : read_above_zero(text, ESK_UNIT_LENGTH, &call->render.block_side, error);
}

esk_status read_sun(cli_call *call, char *text, esk_error *error) {
    double angles[2];
    size_t count;
    TRY(read_numbers(text, ESK_UNIT_ANGLE, 2, 2, "BEARING,ELEVATION", angles, &count, error));
    call->render.picture.sun_bearing = angles[0], call->render.picture.sun_elevation = angles[1];
    return ESK_OK;
}

esk_status read_sky(cli_call *call, char *text, esk_error *error) {
    static const char *const names[] = {[ESK_SKY_AIR] = "air", [ESK_SKY_SPACE] = "space", [ESK_SKY_EVEN] = "even"};
    size_t choice;
    TRY(choose_name(text, "sky", names, COUNT(names), see_help, &choice, error));
    call->render.picture.sky = (esk_sky_kind)choice;
    return ESK_OK;
}

esk_status read_clouds(cli_call *call, char *text, esk_error *error) {
    return esk_parse_number(text, ESK_UNIT_NONE, &call->render.picture.clouds, error);
}

esk_status read_haze(cli_call *call, char *text, esk_error *error) {
    return esk_parse_number(text, ESK_UNIT_NONE, &call->render.picture.haze, error);
}

esk_status read_clay(cli_call *call, char *text, esk_error *error) {
    return read_above_zero(text, ESK_UNIT_NONE, &call->render.picture.clay, error);
}

esk_status read_exposure(cli_call *call, char *text, esk_error *error) {
    return esk_parse_number(text, ESK_UNIT_NONE, &call->render.picture.exposure, error);
}

esk_status read_reach(cli_call *call, char *text, esk_error *error) {
    return read_above_zero(text, ESK_UNIT_LENGTH, &call->render.picture.reach, error);
}

esk_status read_flight_path(cli_call *call, char *text, esk_error *error) {
    return read_path(text, &call->render.path, error);
}

esk_status read_frames(cli_call *call, char *text, esk_error *error) {
    return read_count(text, MOST_FRAMES, &call->render.frames, error);
}
