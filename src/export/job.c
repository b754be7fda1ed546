#include "export/job.h"

#include "base/float_mode.h"
#include "formats/png_writer.h"
#include "scene/map_subject.h"
#include "scene/window.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

/// Those that a GeoTIFF can hold.
#define LEAST_EPSG_CODE 1024
#define GREATEST_EPSG_CODE 32766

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

esk_status esk_check_bake_request(const esk_bake_request *request, esk_error *error) {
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

static esk_status check_tiling(const esk_grid *window, esk_tiling tiling, esk_error *error) {
    if (tiling.columns == 1 && tiling.rows == 1)
        return ESK_OK;
    if (tiling.columns < 1 || tiling.rows < 1 || tiling.columns > ESK_MAX(window->nx - tiling.shares_edges, 1) ||
        tiling.rows > ESK_MAX(window->ny - tiling.shares_edges, 1))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a window of %dx%d samples cannot be split into %dx%d tiles",
                        window->nx, window->ny, tiling.columns, tiling.rows);
    if ((int64_t)tiling.columns * tiling.rows > ESK_MAX_FILES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "%dx%d tiles are past the limit of %d files in one bake",
                        tiling.columns, tiling.rows, ESK_MAX_FILES);
    return ESK_OK;
}

static esk_status check_earth_place(esk_earth_place place, esk_error *error) {
    if (place.epsg != 0 && (place.epsg < LEAST_EPSG_CODE || place.epsg > GREATEST_EPSG_CODE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "EPSG:%d is not a code, since those run from %d to %d", place.epsg,
                        LEAST_EPSG_CODE, GREATEST_EPSG_CODE);
    if (esk_crs_units(place.epsg) == ESK_UNITS_DEGREES)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "EPSG:%d is in degrees, and a world is in metres; use a projected system, such as a UTM "
                        "zone (EPSG:32633) or Web Mercator (EPSG:3857)",
                        place.epsg);
    if (!(fabs(place.easting) <= ESK_MAX_COORDINATE && fabs(place.northing) <= ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the offset %g,%g is past the limit of 1e9 m", place.easting,
                        place.northing);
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

const esk_layer *esk_cover_of(const esk_world *world) {
    const esk_layer *color = esk_layer_of_kind(world, "color", ESK_KIND_COLOR);
    return color ? color : esk_layer_of_kind(world, "biome", ESK_KIND_CATEGORY);
}

esk_status esk_take_listed_layer(esk_file_job *job, const char **list, const esk_layer **layer, esk_error *error) {
    const char *name = *list + strspn(*list, " "), *comma = strchr(name, ',');
    size_t length = strcspn(name, ",");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    *list = comma ? comma + 1 : NULL;
    name = esk_arena_copy(&job->arena, name, length, error);
    if (!name)
        return ESK_ERROR_MEMORY;
    *layer = esk_world_find_layer(job->world, name, error);
    return *layer ? ESK_OK : ESK_ERROR_ARGUMENT;
}

static esk_status find_job_output(esk_file_job *job, size_t index, esk_error *error) {
    const esk_output *output = &job->request.outputs[index];
    if (!esk_encoding_name(output->encoding))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no encoding %d", (int)output->encoding);
    const char *name = output->layer ? output->layer : "height", *others = name;
    ESK_TRY(esk_take_listed_layer(job, &others, &job->layers[index], error));
    if (others && !esk_holds_weights(output))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "'%.200s' is several layers, which go together only as the encodings splat and masks", name);
    ESK_TRY(esk_output_locate(&job->files[index], output->path, &job->arena, error));
    job->reports[index] = (esk_file_report){.path = output->path, .layer = others ? name : job->layers[index]->name};
    find_stated_range(job, &job->reports[index]);
    return ESK_OK;
}

static esk_status check_and_do_job(esk_file_job *job, const esk_grid *window, const esk_bake_request *request,
                                   esk_file_work *work, esk_error *error) {
    ESK_TRY(esk_read_sized(request, &job->request, sizeof job->request, "esk_bake_request", error));
    ESK_TRY(esk_check_bake_request(&job->request, error));
    ESK_TRY(esk_read_window(window, &job->window, error));
    ESK_TRY(check_job_size(&job->window, error));
    if (job->request.tiling.columns == 0 && job->request.tiling.rows == 0)
        job->request.tiling.columns = job->request.tiling.rows = 1;
    ESK_TRY(check_tiling(&job->window, job->request.tiling, error));
    ESK_TRY(check_earth_place(job->request.place, error));
    for (size_t n = 0; n < job->request.output_count; n++)
        ESK_TRY(find_job_output(job, n, error));
    ESK_TRY(work(job, error));
    ESK_TRY(esk_tell_progress(job->window.progress, 1, error));
    return esk_output_commit(job->claimed.items, job->claimed.count, error);
}

esk_status esk_run_file_job(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                            esk_file_work *work, void *context, esk_error *error) {
    if (!world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world is NULL");
    esk_file_job job = {.world = world,
                        .request = ESK_BAKE_REQUEST_DEFAULT,
                        .context = context,
                        .arena.memory = esk_world_memory(world)};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = check_and_do_job(&job, window, request, work, error);
    esk_float_mode_leave(mode);
    for (size_t n = 0; n < job.claimed.count; n++) {
        if (job.claimed_reports.items[n])
            job.claimed_reports.items[n]->bytes = job.claimed.items[n]->size;
        esk_output_discard(job.claimed.items[n]);
    }
    for (size_t n = 0; status == ESK_OK && job.request.written && n < job.claimed.count; n++)
        if (job.claimed_reports.items[n])
            job.request.written(job.request.user, job.claimed_reports.items[n]);
    esk_arena_clear(&job.arena);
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
