#include "window.h"

#include "json.h"
#include "numbers.h"
#include "output.h"

#include <math.h>
#include <string.h>

/// The most that one of MagicaVoxel's models has.
#define VOXELS_SIDE 256

/// The step in an endless world that has only features, and so no field to take its scale from.
#define FEATURES_STEP 1

/// Cells whose sides differ by less than this share are square.
#define SQUARE_ENOUGH 1e-12

/// The steps along a file's longer side, unless told: at least the first in a map, and at most the second outside a
/// bake.
#define FEWEST_MAP_STEPS 1024
#define MOST_VIEWED_STEPS 4096

/// A small file would make a tiny map, and a large one too much to look at or to measure.
static double step_to_view_file(const cli_call *call, const esk_file_grid *file) {
    const double span = fmax((file->counts[0] - 1) * file->cell[0], (file->counts[1] - 1) * file->cell[1]);
    const double step = fmax(fmin(file->cell[0], file->cell[1]), span / MOST_VIEWED_STEPS);
    return call->command->run == run_map ? fmin(step, span / FEWEST_MAP_STEPS) : step;
}

static esk_window_request complete_request(const cli_call *call, esk_window_request request) {
    const bool has_scale = esk_world_describe(call->world)->has_extent ||
                           (request.layer && !holds_features(call, request.layer)) ||
                           esk_world_find_layer(call->world, "height", NULL);
    if (request.step == 0 && !has_scale)
        request.step = FEATURES_STEP;
    const esk_file_grid *file = esk_world_describe(call->world)->own_grid;
    if (file && request.nx == 0 && request.step == 0 && call->command->run != run_bake)
        request.step = step_to_view_file(call, file);
    return request;
}

/// A target's sizes seldom have a file's proportions, and what lies beyond the file is not real land.
static void warn_of_margins(const cli_call *call, const esk_file_grid *file, const esk_grid *taken) {
    const int counts[] = {taken->nx, taken->ny};
    for (int axis = 0; axis < 2; axis++) {
        const double span = (file->counts[axis] - 1) * file->cell[axis], length = (counts[axis] - 1) * taken->step;
        if (length > span + 2 * fmax(file->cell[axis], taken->step))
            warn("the terrain for %s is %.0f m from %s, and the file only %.0f m; its edges fill the rest, unless "
                 "'outside' gives a height",
                 esk_target_name(call->target), length, axis == 0 ? "west to east" : "south to north", span);
    }
}

/// Says so if the target makes the window larger than was asked, or than a file.
static esk_status warn_of_growth(const cli_call *call, const esk_window_request *request, esk_error *error) {
    const esk_world_info *info = esk_world_describe(call->world);
    esk_grid asked = ESK_GRID_DEFAULT, taken = ESK_GRID_DEFAULT;
    TRY(esk_plan_window(call->world, request, &asked, error));
    TRY(esk_plan_target_window(call->world, request, call->target, &call->tiling, &taken, error));
    if (asked.nx == taken.nx && asked.ny == taken.ny)
        return ESK_OK;
    if (request->nx > 0 || (request->step > 0 && info->has_extent))
        warn("%s does not take %dx%d samples, so the window grew to %dx%d at the same step",
             esk_target_name(call->target), asked.nx, asked.ny, taken.nx, taken.ny);
    if (info->own_grid)
        warn_of_margins(call, info->own_grid, &taken);
    return ESK_OK;
}

bool holds_voxels(const esk_output *output) {
    return has_extension(output->path, ".vox");
}

/// Voxels need depth, and unless told they fill one model.
static void make_room_for_voxels(const cli_call *call, esk_window_request *request) {
    for (size_t n = 0; n < call->output_count; n++) {
        if (holds_voxels(&call->outputs[n]) && request->nx == 0)
            request->nx = request->ny = VOXELS_SIDE;
        if (holds_voxels(&call->outputs[n]) && request->nz == 0)
            request->nz = request->nx < VOXELS_SIDE ? request->nx : VOXELS_SIDE;
    }
}

esk_status request_window(const cli_call *call, const char *layer, esk_window_request *request, esk_error *error) {
    esk_window_request given = call->window;
    given.layer = layer;
    make_room_for_voxels(call, &given);
    *request = complete_request(call, given);
    return call->target ? warn_of_growth(call, request, error) : ESK_OK;
}

/// Only a plain bake of rasters and features, with no window given, can have cells that are not square.
static bool keeps_oblong_cells(const cli_call *call, const esk_file_grid *file) {
    bool keeps = file && fabs(file->cell[1] / file->cell[0] - 1) >= SQUARE_ENOUGH && call->command->run == run_bake &&
                 !call->target && !call->given[OPTION_SIZE] && !call->given[OPTION_STEP] && !call->given[OPTION_ORIGIN];
    for (size_t n = 0; n < call->output_count; n++)
        keeps = keeps && !holds_voxels(&call->outputs[n]) && !has_extension(call->outputs[n].path, ".tmx") &&
                !has_extension(call->outputs[n].path, ".tmj");
    return keeps;
}

esk_status plan_window(const cli_call *call, const char *layer, esk_grid *window, esk_error *error) {
    esk_window_request request;
    TRY(request_window(call, layer, &request, error));
    *window = (esk_grid)ESK_GRID_DEFAULT;
    window->detail = call->detail;
    const esk_file_grid *file = esk_world_describe(call->world)->own_grid;
    if (!keeps_oblong_cells(call, file))
        return esk_plan_target_window(call->world, &request, call->target, &call->tiling, window, error);
    window->nx = file->counts[0], window->ny = file->counts[1];
    window->step = file->cell[0], window->y_step = file->cell[1];
    window->x_offset = file->origin[0], window->y_offset = file->origin[1];
    return ESK_OK;
}

void report_window(const cli_call *call, const esk_grid *window) {
    const double x = (double)window->i0 * window->step + window->x_offset;
    const double y = (double)window->j0 * esk_row_step(window) + window->y_offset;
    const double z = (double)window->k0 * window->step + window->z_offset;
    const esk_world_info *info = esk_world_describe(call->world);
    if (json_results() && window->y_step > 0)
        add_results(json_pack("{s:f}", "y_step", window->y_step));
    if (json_results())
        add_results(json_pack("{s:o, s:s, s:[i, i, i], s:f, s:[f, f, f], s:f}", "seed", json_seed(info->seed),
                              "fingerprint", info->fingerprint, "size", window->nx, window->ny, window->nz, "step",
                              window->step, "origin", x, y, z, "detail", window->detail));
    else if (call->given[OPTION_QUIET])
        return;
    else if (window->y_step > 0)
        tell("window: the file's own %dx%d cells, of %.4g m by %.4g m; --step makes them square", window->nx,
             window->ny, window->step, window->y_step);
    else if (window->nz > 1 || z != 0)
        tell("window: --size %dx%dx%d --step %s --origin %.15g,%.15g,%.15g", window->nx, window->ny, window->nz,
             double_text(window->step).text, x, y, z);
    else
        tell("window: --size %dx%d --step %s --origin %.15g,%.15g", window->nx, window->ny,
             double_text(window->step).text, x, y);
}
