#include "mesh_options.h"

#include "option_values.h"
#include "window.h"

/// A volume has many slices, so by default it has fewer samples a side than a map.
#define VOLUME_SIDE 257

esk_status read_max_error(cli_call *call, char *text, esk_error *error) {
    call->mesh.has_max_error = true;
    TRY(esk_parse_number(text, ESK_UNIT_LENGTH, &call->mesh.max_error, error));
    return call->mesh.max_error < 0 ? REFUSE(error, "'%.200s' is below 0", text) : ESK_OK;
}

esk_status read_max_triangles(cli_call *call, char *text, esk_error *error) {
    uint64_t count;
    TRY(read_whole_number(text, UINT32_MAX, &count, error));
    call->mesh.max_triangles = (size_t)count;
    return count < 2 ? REFUSE(error, "a mesh needs at least 2") : ESK_OK;
}

esk_status read_mesh_method(cli_call *call, char *text, esk_error *error) {
    static const char *const names[] = {"fast", "greedy"};
    size_t choice;
    TRY(choose_name(text, "method", names, COUNT(names), "they are fast and greedy", &choice, error));
    call->mesh.is_fast = choice == 0;
    return ESK_OK;
}

esk_status read_mesh_colors(cli_call *call, char *text, esk_error *error) {
    const char *names[8];
    size_t count = 0, choice;
    for (; count < COUNT(names) && esk_mesh_colors_name((esk_mesh_colors)count); count++)
        names[count] = esk_mesh_colors_name((esk_mesh_colors)count);
    TRY(choose_name(text, "way of colouring", names, count, "they are texture, vertices and none", &choice, error));
    call->mesh.colors = (esk_mesh_colors)choice;
    return ESK_OK;
}

esk_status read_model_level(cli_call *call, char *text, esk_error *error) {
    static const char *const names[] = {
        [ESK_MODEL_NEAR] = "near", [ESK_MODEL_MIDDLE] = "middle", [ESK_MODEL_FAR] = "far", [ESK_MODEL_SOLID] = "solid"};
    size_t choice;
    TRY(choose_name(text, "level", names, COUNT(names), "they are near, middle, far and solid", &choice, error));
    call->mesh.has_model_level = true, call->mesh.model_level = (esk_model_level)choice;
    return ESK_OK;
}

esk_status read_base(cli_call *call, char *text, esk_error *error) {
    return read_above_zero(text, ESK_UNIT_LENGTH, &call->mesh.base, error);
}

esk_status plan_mesh_window(const cli_call *call, const char *layer, esk_grid *window, esk_error *error) {
    const esk_layer *found = esk_world_find_layer(call->world, layer, NULL);
    if (!found || !found->is_volume || call->window.nz > 0)
        return plan_window(call, layer, window, error);
    cli_call smaller = *call;
    if (call->window.nx == 0 && !(call->window.step > 0 && esk_world_describe(call->world)->has_extent))
        smaller.window.nx = smaller.window.ny = VOLUME_SIDE;
    TRY(plan_window(&smaller, layer, window, error));
    if (call->window.origin_axes < 3)
        return esk_fit_volume_window(call->world, layer, window, error);
    window->nz = window->nx;
    return ESK_OK;
}
