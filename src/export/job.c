#include "export/job.h"

#include "base/float_mode.h"
#include "formats/png_writer.h"
#include "scene/window.h"
#include "world/world.h"

#include <string.h>

/// A strip holds this many of a PNG's pieces, shared between its layers: about four million samples.
#define PIECES_PER_STRIP 16

static esk_status check_job_size(const esk_grid *window, esk_error *error) {
    if (ESK_MAX(ESK_MAX(window->nx, window->ny), window->nz) > ESK_MAX_FILE_SIDE)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a window of %dx%dx%d is past the limit of %d samples a side",
                        window->nx, window->ny, window->nz, ESK_MAX_FILE_SIDE);
    if ((int64_t)window->nx * window->ny * window->nz > ESK_MAX_FILE_SAMPLES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a window of %dx%dx%d is past the limit of %lld samples in a file",
                        window->nx, window->ny, window->nz, (long long)ESK_MAX_FILE_SAMPLES);
    return ESK_OK;
}

static esk_status check_job_request(const esk_bake_request *request, esk_error *error) {
    if (request->output_count == 0 || !request->outputs)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no file to write");
    if (request->output_count > ESK_MAX_OUTPUTS)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "%zu files are past the limit of %d in one bake", request->output_count,
                        ESK_MAX_OUTPUTS);
    const esk_interval range = request->range;
    if (request->has_range && !(range.low < range.high && range.low >= -FLT_MAX && range.high <= FLT_MAX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "the range is %g to %g, and must rise from one number that a float holds to another", range.low,
                        range.high);
    return ESK_OK;
}

static void find_stated_range(const esk_file_job *job, esk_file_report *report) {
    const esk_world_info *info = esk_world_describe(job->world);
    const bool is_height = strcmp(report->layer, "height") == 0 || strcmp(report->layer, "water") == 0;
    if (job->request.has_range) {
        report->range_source = ESK_RANGE_GIVEN;
        report->range = job->request.range;
    } else if (info->has_height_range && is_height) {
        report->range_source = ESK_RANGE_RECIPE;
        report->range = (esk_interval){info->height_range[0], info->height_range[1]};
    } else {
        report->range_source = ESK_RANGE_MEASURED;
    }
}

static esk_status find_job_output(esk_file_job *job, size_t index, esk_error *error) {
    const esk_output *output = &job->request.outputs[index];
    const esk_layer *layer = esk_world_find_layer(job->world, output->layer ? output->layer : "height", error);
    if (!layer)
        return ESK_ERROR_ARGUMENT;
    esk_output_file *file = &job->files[index];
    ESK_TRY(esk_output_locate(file, output->path, &job->arena, error));
    if (!file->is_stream && esk_output_is(file, esk_world_describe(job->world)->name))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': it is the recipe", file->path);
    for (const esk_output_file *other = job->files; other < file; other++)
        if (esk_output_same(file, other) && !esk_output_is(file, "/dev/null"))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the outputs '%s' and '%s' are the same file", other->path,
                            file->path);
    job->layers[index] = layer;
    job->reports[index] = (esk_file_report){.path = output->path, .layer = layer->name};
    find_stated_range(job, &job->reports[index]);
    return ESK_OK;
}

static esk_status check_and_do_job(esk_file_job *job, const esk_grid *window, const esk_bake_request *request,
                                   esk_file_work *work, esk_error *error) {
    ESK_TRY(esk_read_sized(request, &job->request, sizeof job->request, "esk_bake_request", error));
    ESK_TRY(check_job_request(&job->request, error));
    ESK_TRY(esk_read_window(window, &job->window, error));
    ESK_TRY(check_job_size(&job->window, error));
    for (size_t n = 0; n < job->request.output_count; n++)
        ESK_TRY(find_job_output(job, n, error));
    ESK_TRY(work(job, error));
    ESK_TRY(esk_tell_progress(job->window.progress, 1, error));
    for (size_t n = 0; n < job->request.output_count; n++)
        job->reports[n].bytes = job->files[n].size;
    return esk_output_commit(job->files, job->request.output_count, error);
}

esk_status esk_run_file_job(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                            esk_file_work *work, esk_error *error) {
    if (!world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world is NULL");
    esk_file_job job = {.world = world, .request = ESK_BAKE_REQUEST_DEFAULT, .arena.memory = esk_world_memory(world)};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = check_and_do_job(&job, window, request, work, error);
    esk_float_mode_leave(mode);
    for (size_t n = 0; n < ESK_MAX_OUTPUTS; n++)
        esk_output_discard(&job.files[n]);
    esk_arena_clear(&job.arena);
    for (size_t n = 0; status == ESK_OK && job.request.written && n < job.request.output_count; n++)
        job.request.written(job.request.user, &job.reports[n]);
    return status;
}

esk_strips esk_cut_strips(const esk_grid *window, size_t layer_count) {
    const int piece_rows = esk_png_piece_rows(window->nx);
    // A row that is longer than a piece counts as several.
    const size_t weight = (size_t)(window->nx / esk_png_piece_rows(1)) + 1;
    const int pieces = (int)ESK_MAX(PIECES_PER_STRIP / (layer_count * weight), 1);
    const int rows = ESK_MIN(pieces * piece_rows, window->ny);
    const int64_t per_slice = (window->ny + rows - 1) / rows;
    return (esk_strips){window, rows, per_slice, per_slice * window->nz};
}

esk_grid esk_strip_at(const esk_strips *strips, int64_t index) {
    const int rows_left = strips->window->ny - (int)(index % strips->per_slice) * strips->rows;
    esk_grid strip = *strips->window;
    strip.ny = ESK_MIN(rows_left, strips->rows);
    strip.j0 += rows_left - strip.ny;
    strip.k0 += index / strips->per_slice;
    strip.nz = 1;
    strip.progress = (esk_progress){0};
    return strip;
}
