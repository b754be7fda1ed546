// esker bake, esker map and esker mesh
#include "batch.h"
#include "mesh_options.h"
#include "output.h"
#include "stranded.h"
#include "system.h"
#include "window.h"

#include <strings.h>

/// A map leaves out what is smaller than this many pixels, which would only speckle it.
#define MAP_DETAIL_STEPS 2

/// What tells the three commands apart.
typedef struct file_command {
    const char *doing, *extension;
    esk_status (*plan)(const cli_call *call, const char *layer, esk_grid *window, esk_error *error);
    esk_status (*write)(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                        esk_error *error);
} file_command;

static const file_command baking = {"baking", "png", plan_window, esk_bake};
static const file_command drawing = {"drawing", "png", plan_window, esk_bake_maps};
static const file_command meshing = {"meshing", "glb", plan_mesh_window, esk_bake_meshes};

static esk_status settle_outputs(const cli_call *call, const file_command *command, esk_error *error) {
    if (call->output_count == 0 && call->target)
        return REFUSE(error, "--for needs a folder to write, such as: -o %s", esk_target_name(call->target));
    if (call->output_count == 0)
        return REFUSE(error, "%s needs a file to write, such as: -o %s.%s", call->command->name, call->layer,
                      command == &baking && holds_features(call, call->layer) ? "geojson" : command->extension);
    const bool lacks_ground = command == &meshing && !esk_world_find_layer(call->world, "height", NULL);
    for (esk_output *output = call->outputs; output < call->outputs + call->output_count; output++) {
        if (!output->layer && !call->given[OPTION_LAYER] && (holds_voxels(output) || lacks_ground) &&
            esk_world_find_layer(call->world, "solid", NULL))
            output->layer = "solid";
        output->layer = output->layer ? output->layer : call->layer;
        output->encoding = output->encoding || holds_features(call, output->layer) ? output->encoding : call->encoding;
        output->is_south_first = call->given[OPTION_SOUTH_FIRST] && !holds_features(call, output->layer);
        const esk_layer *layer;
        if (command == &drawing)
            TRY(find_sampled_layer(call, output->layer, &layer, error));
        TRY(keep_off_json(output->path, error));
    }
    return ESK_OK;
}

static esk_bake_request request_of(const cli_call *call) {
    esk_bake_request request = ESK_BAKE_REQUEST_DEFAULT;
    request.outputs = call->outputs, request.output_count = call->output_count;
    request.has_range = call->given[OPTION_RANGE], request.range = call->range;
    request.has_contours = call->given[OPTION_CONTOURS], request.contour_interval = call->contour_interval;
    request.has_scale_bar = call->given[OPTION_SCALE_BAR], request.has_legend = call->given[OPTION_LEGEND];
    request.font = call->font, request.title = call->title, request.omits_labels = call->given[OPTION_NO_LABELS];
    request.is_atlas = call->style && strcasecmp(call->style, "atlas") == 0;
    request.tiling = call->tiling, request.place = call->place, request.target = call->target;
    request.omits_features = call->given[OPTION_NO_FEATURES];
    request.mesh = call->mesh;
    request.mesh.omits_water = call->given[OPTION_NO_WATER];
    request.mesh.omits_models[ESK_MODEL_BUILDING] = call->given[OPTION_NO_BUILDINGS];
    request.mesh.omits_models[ESK_MODEL_ROAD] = call->given[OPTION_NO_ROADS];
    request.mesh.omits_models[ESK_MODEL_TREE] = call->given[OPTION_NO_TREES];
    return request;
}

static esk_status run_once(const file_command *command, file_reports *reports, esk_bake_request request,
                           double detail_steps, esk_error *error) {
    const cli_call *call = reports->call;
    esk_grid window;
    TRY(command->plan(call, call->outputs[0].layer, &window, error));
    window.detail += detail_steps * window.step;
    if (json_results())
        add_results(json_pack("{s:o}", "files", reports->json_files = json_array()));
    request.written = report_file, request.user = reports;
    window.progress = begin_progress(&reports->bar, command->doing, call->given[OPTION_QUIET]);
    const esk_status status = command->write(call->world, &window, &request, error);
    end_progress(&reports->bar);
    if (status != ESK_OK && was_interrupted()) {
        set_failure(error, ESK_ERROR_CANCELLED, "interrupted; no file was changed");
        return ESK_ERROR_CANCELLED;
    }
    TRY(status);
    warn_of_stranded(call, &window);
    report_window(call, &window);
    return ESK_OK;
}

static esk_status write_files(const cli_call *call, const file_command *command, esk_error *error) {
    const bool is_map = command == &drawing;
    TRY(settle_outputs(call, command, error));
    file_reports reports = {.call = call, .is_map = is_map};
    const esk_bake_request request = request_of(call);
    const double detail_steps = is_map && !call->given[OPTION_DETAIL] ? MAP_DETAIL_STEPS : 0;
    survive_broken_pipes();
    TRY(call->is_batch ? run_batch(&reports, request, detail_steps, error)
                       : run_once(command, &reports, request, detail_steps, error));
    if (request.has_range && !reports.used_range)
        warn("--range had no effect, since these files hold the values themselves");
    if (request.place.epsg && esk_crs_units(request.place.epsg) == ESK_UNITS_UNSAID)
        warn("EPSG:%d was taken to be in metres; if it is in feet or degrees, other programs will give the land the "
             "wrong size",
             request.place.epsg);
    if (request.font && !request.has_scale_bar && !request.has_legend && !request.is_atlas &&
        (request.omits_labels || !holds_features(call, "towns")))
        warn("--font had no effect, since the map has no words");
    return ESK_OK;
}

esk_status run_bake(const cli_call *call, esk_error *error) {
    return write_files(call, &baking, error);
}

esk_status run_map(const cli_call *call, esk_error *error) {
    static const char *const styles[] = {"relief", "atlas"};
    if (call->style && strcasecmp(call->style, styles[0]) != 0 && strcasecmp(call->style, styles[1]) != 0)
        return refuse_name(error, "style of map", call->style, styles, COUNT(styles), "they are relief and atlas");
    return write_files(call, &drawing, error);
}

esk_status run_mesh(const cli_call *call, esk_error *error) {
    if (call->mesh.is_fast && call->mesh.max_triangles)
        return REFUSE(error, "--max-triangles needs the method greedy, which can stop at any count");
    return write_files(call, &meshing, error);
}
