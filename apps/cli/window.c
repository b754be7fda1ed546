#include "window.h"

#include "json.h"
#include "numbers.h"
#include "output.h"

/// The step in an endless world that has only features, and so no field to take its scale from.
#define FEATURES_STEP 1

esk_status plan_window(const cli_call *call, const char *layer, esk_grid *window, esk_error *error) {
    esk_window_request request = call->window;
    request.layer = layer;
    const bool has_scale = esk_world_describe(call->world)->has_extent || !holds_features(call, layer) ||
                           esk_world_find_layer(call->world, "height", NULL);
    if (request.step == 0 && !has_scale)
        request.step = FEATURES_STEP;
    *window = (esk_grid)ESK_GRID_DEFAULT;
    window->detail = call->detail;
    return esk_plan_window(call->world, &request, window, error);
}

void report_window(const cli_call *call, const esk_grid *window) {
    const double x = (double)window->i0 * window->step + window->x_offset;
    const double y = (double)window->j0 * window->step + window->y_offset;
    const double z = (double)window->k0 * window->step + window->z_offset;
    const esk_world_info *info = esk_world_describe(call->world);
    if (json_results())
        add_results(json_pack("{s:o, s:s, s:[i, i, i], s:f, s:[f, f, f], s:f}", "seed", json_seed(info->seed),
                              "fingerprint", info->fingerprint, "size", window->nx, window->ny, window->nz, "step",
                              window->step, "origin", x, y, z, "detail", window->detail));
    else if (call->given[OPTION_QUIET])
        return;
    else if (window->nz > 1 || z != 0)
        tell("window: --size %dx%dx%d --step %s --origin %.15g,%.15g,%.15g", window->nx, window->ny, window->nz,
             double_text(window->step).text, x, y, z);
    else
        tell("window: --size %dx%d --step %s --origin %.15g,%.15g", window->nx, window->ny,
             double_text(window->step).text, x, y);
}
