// esker render
#include "file_reports.h"
#include "flight.h"
#include "json.h"
#include "numbers.h"
#include "output.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_MARK "{frame}"

typedef struct render_run {
    const cli_call *call;
    esk_render_options picture;
    esk_vector target; ///< Of --look-at.
    esk_image_output outputs[ESK_MAX_OUTPUTS];
    flight way;
    size_t frame, frames; ///< `frames` is 0 without a flight.
    file_reports reports;
    esk_progress progress; ///< Of the whole run.
    json_t *json_views;
    bool has_saved_part; ///< Of a frame that was interrupted.
} render_run;

static esk_status refuse_clashes(const cli_call *call, esk_error *error) {
    static const option_id clashes[][2] = {{OPTION_PATH, OPTION_CAMERA},  {OPTION_PATH, OPTION_BLOCK},
                                           {OPTION_BLOCK, OPTION_FOV},    {OPTION_BLOCK, OPTION_HAZE},
                                           {OPTION_BLOCK, OPTION_CLOUDS}, {OPTION_BLOCK, OPTION_REACH}};
    for (size_t n = 0; n < COUNT(clashes); n++)
        if (call->given[clashes[n][0]] && call->given[clashes[n][1]])
            return REFUSE(error, "%s does not go with %s", cli_options[clashes[n][0]].name,
                          cli_options[clashes[n][1]].name);
    if (call->given[OPTION_FRAMES] && !call->given[OPTION_PATH])
        return REFUSE(error, "--frames needs --path");
    if (call->window.nz > 0)
        return REFUSE(error, "--size is the picture's, and so is WxH");
    return ESK_OK;
}

static esk_status settle_images(render_run *run, esk_error *error) {
    const cli_call *call = run->call;
    if (call->output_count == 0)
        return REFUSE(error, "render needs a file to write, such as: -o picture.png");
    if (call->output_count > ESK_MAX_OUTPUTS)
        return REFUSE(error, "%zu files are past the limit of %d in one render", call->output_count, ESK_MAX_OUTPUTS);
    const char *names[ESK_IMAGE_CLASS + 1];
    for (size_t kind = 0; kind < COUNT(names); kind++)
        names[kind] = esk_image_kind_name((esk_image_kind)kind);
    for (size_t n = 0; n < call->output_count; n++) {
        const esk_output *output = &call->outputs[n];
        size_t kind = 0;
        while (output->layer && kind < COUNT(names) && strcmp(output->layer, names[kind]) != 0)
            kind++;
        if (kind == COUNT(names))
            return refuse_name(error, "kind of image", output->layer, names, kind,
                               "they are picture, depth, normal and class");
        if (output->encoding)
            return REFUSE(error, "render takes no encoding; the extension picks the format");
        run->outputs[n] = (esk_image_output){(esk_image_kind)kind, output->path};
        TRY(keep_off_json(output->path, error));
    }
    return ESK_OK;
}

/// Whether the recipe says `air = 0`, as that of a moon does.
static bool is_airless(const esk_world *world) {
    const esk_layer *air = esk_world_find_layer(world, "air", NULL);
    float amount;
    return air && air->kind == ESK_KIND_CONSTANT &&
           esk_sample_grid(world, "air", &(esk_grid)ESK_GRID_DEFAULT, &amount, NULL) == ESK_OK && amount <= 0;
}

/// Makes a position's z count from sea level.
static esk_status settle_position(const esk_world *world, camera_option *camera, esk_error *error) {
    double top = 0;
    if (camera->is_above_ground)
        TRY(esk_top_at(world, camera->position[0], camera->position[1], &top, error));
    camera->position[2] += top, camera->is_above_ground = false;
    return ESK_OK;
}

static void take_camera(render_run *run, const camera_option *camera) {
    run->picture.eye = (esk_vector){camera->position[0], camera->position[1], camera->position[2]};
    run->picture.yaw = camera->yaw, run->picture.pitch = camera->pitch;
    if (run->call->given[OPTION_LOOK_AT])
        esk_face_point(&run->picture, run->target);
}

static esk_status settle_flight(render_run *run, esk_error *error) {
    TRY(read_flight(run->call->render.path, &run->way, error));
    for (size_t n = 0; n < run->way.count; n++)
        TRY(settle_position(run->call->world, &run->way.cameras[n], error));
    run->frames = run->call->render.frames > 0 ? (size_t)run->call->render.frames : run->way.count;
    take_camera(run, run->way.cameras);
    return ESK_OK;
}

/// A block takes only its direction from a camera.
static esk_status settle_view(render_run *run, esk_error *error) {
    const cli_call *call = run->call;
    camera_option target = call->render.target, camera = call->view.camera;
    TRY(settle_position(call->world, &target, error));
    TRY(settle_position(call->world, &camera, error));
    run->target = (esk_vector){target.position[0], target.position[1], target.position[2]};
    if (call->render.path)
        return settle_flight(run, error);
    run->picture.block_x.high = call->render.block_side;
    if (run->picture.is_block || !call->given[OPTION_CAMERA])
        TRY(esk_find_view(call->world, call->given[OPTION_LOOK_AT] ? &run->target : NULL, &run->picture, &run->progress,
                          error));
    if (call->given[OPTION_CAMERA] && run->picture.is_block)
        run->picture.yaw = camera.yaw, run->picture.pitch = camera.pitch;
    else if (call->given[OPTION_CAMERA])
        take_camera(run, &camera);
    return ESK_OK;
}

/// The frame's number goes in place of the mark, or else before the extension. The caller frees it.
static char *numbered_path(const char *path, size_t frame, size_t frames) {
    const char *mark = strstr(path, FRAME_MARK), *dot = strrchr(last_part(path), '.');
    const char *cut = dot ? dot : path + strlen(path);
    const size_t size = strlen(path) + 32;
    char *numbered = resize(NULL, size, 1);
    (void)snprintf(numbered, size, "%.*s%s%0*zu%s", (int)((mark ? mark : cut) - path), path, mark ? "" : "_",
                   frames > 10000 ? 5 : 4, frame, mark ? mark + strlen(FRAME_MARK) : cut);
    return numbered;
}

static bool report_frame(void *user, double done) {
    const render_run *run = user;
    return run->progress.report(run->progress.user,
                                run->frames > 0 ? ((double)run->frame + done) / (double)run->frames : done);
}

static json_t *json_view(const esk_render_options *view, int samples) {
    json_t *json = json_pack("{s:o, s:o, s:i}", "yaw", json_number(view->yaw), "pitch", json_number(view->pitch),
                             "samples", samples);
    if (view->is_block)
        json_object_set_new(json, "block",
                            json_pack("[o, o]", json_pair(view->block_x.low, view->block_x.high),
                                      json_pair(view->block_y.low, view->block_y.high)));
    else
        json_object_set_new(json, "eye", json_pack("[f, f, f]", view->eye.x, view->eye.y, view->eye.z));
    return json;
}

static esk_status render_frame(render_run *run, esk_error *error) {
    const size_t count = run->call->output_count;
    esk_image_output outputs[ESK_MAX_OUTPUTS];
    char *paths[ESK_MAX_OUTPUTS] = {0};
    for (size_t n = 0; n < count; n++) {
        outputs[n] = run->outputs[n];
        if (run->frames > 0)
            outputs[n].path = paths[n] = numbered_path(outputs[n].path, run->frame, run->frames);
    }
    int samples = 0;
    const esk_render_files files = {
        sizeof files, outputs,     count,        {report_frame, run}, run->call->given[OPTION_KEEP_PARTIAL],
        &samples,     report_file, &run->reports};
    const esk_status status = esk_write_render(run->call->world, &run->picture, &files, error);
    for (size_t n = 0; n < count; n++)
        free(paths[n]);
    if (status == ESK_ERROR_ARGUMENT && strstr(error->message, "under the ground"))
        strncat(error->message, "; write Z as +N for N metres above it",
                sizeof error->message - strlen(error->message) - 1);
    TRY(status);
    if (run->json_views)
        json_array_append_new(run->json_views, json_view(&run->picture, samples));
    run->has_saved_part = was_interrupted();
    if (!run->has_saved_part)
        return ESK_OK;
    set_failure(error, ESK_ERROR_CANCELLED, "interrupted; saved with %d of %d samples", samples,
                run->picture.samples > 0 ? run->picture.samples : 1);
    return ESK_ERROR_CANCELLED;
}

/// What turns the images back into metres and names.
static void add_render_results(render_run *run) {
    const esk_render_options *picture = &run->picture;
    json_t *classes = json_array();
    for (int seen = 0; esk_seen_class(run->call->world, seen).name; seen++)
        json_array_append_new(classes, json_text(esk_seen_class(run->call->world, seen).name));
    add_results(json_pack("{s:o, s:o, s:[i, i], s:o, s:o, s:o, s:o, s:o}", "files",
                          run->reports.json_files = json_array(), "views", run->json_views = json_array(), "size",
                          picture->width, picture->height, "fov", json_number(picture->is_block ? NAN : picture->fov),
                          "focal_length",
                          json_number(picture->is_block ? NAN : picture->width / (2 * tan(picture->fov * M_PI / 360))),
                          "sun", json_pair(picture->sun_bearing, picture->sun_elevation), "classes", classes, "seed",
                          json_seed(esk_world_describe(run->call->world)->seed)));
}

static void tell_of_view(const esk_render_options *view) {
    if (view->is_block)
        tell("view: a block from %.12g,%.12g to %.12g,%.12g, with --sun %g,%g", view->block_x.low, view->block_y.low,
             view->block_x.high, view->block_y.high, view->sun_bearing, view->sun_elevation);
    else
        tell("view: --camera %s,%s,%s,%s,%s --sun %g,%g", double_text(view->eye.x).text, double_text(view->eye.y).text,
             double_text(view->eye.z).text, double_text(view->yaw).text, double_text(view->pitch).text,
             view->sun_bearing, view->sun_elevation);
}

static esk_status render_frames(render_run *run, esk_error *error) {
    const cli_call *call = run->call;
    TRY(settle_view(run, error));
    if (!call->given[OPTION_SUN])
        esk_place_sun(&run->picture);
    if (json_results())
        add_render_results(run);
    if (run->frames == 0)
        TRY(render_frame(run, error));
    for (; run->frame < run->frames; run->frame++) {
        const camera_option camera = camera_in_flight(&run->way, run->frame, run->frames);
        take_camera(run, &camera);
        if (render_frame(run, error) != ESK_OK)
            return was_interrupted() ? error->status : locate_failure(error, "frame %zu", run->frame);
    }
    if (run->frames == 0 && !json_results() && !call->given[OPTION_QUIET])
        tell_of_view(&run->picture);
    if (call->given[OPTION_CLOUDS] && run->picture.samples == 0)
        warn("--clouds had no effect, since a draft has none; add --quality final");
    return ESK_OK;
}

esk_status run_render(const cli_call *call, esk_error *error) {
    render_run run = {.call = call, .picture = call->render.picture, .reports.call = call};
    TRY(refuse_clashes(call, error));
    TRY(settle_images(&run, error));
    if (call->given[OPTION_SIZE])
        run.picture.width = call->window.nx, run.picture.height = call->window.ny;
    run.picture.ground_step = call->window.step, run.picture.is_bare = call->given[OPTION_BARE];
    if (!call->given[OPTION_SKY] && is_airless(call->world))
        run.picture.sky = ESK_SKY_SPACE;
    survive_broken_pipes();
    run.progress = begin_progress(&run.reports.bar, "rendering", call->given[OPTION_QUIET]);
    const esk_status status = render_frames(&run, error);
    end_progress(&run.reports.bar);
    free(run.way.cameras);
    if (status == ESK_OK || !was_interrupted() || run.has_saved_part)
        return status;
    set_failure(error, ESK_ERROR_CANCELLED, "interrupted; %s",
                run.frame > 0 ? "the frames so far are kept" : "no file was changed");
    return ESK_ERROR_CANCELLED;
}
