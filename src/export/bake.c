// Baking layers to files: a pass to measure the ranges that nobody stated, a pass to write, and then features.
#include "export/bake_features.h"
#include "export/job.h"
#include "export/tally.h"
#include "formats/feature_file.h"
#include "formats/raster.h"
#include "scene/window.h"
#include "world/world.h"

#include <math.h>

/// The outputs that are rasters.
typedef struct layer_bake {
    esk_file_job *job;
    size_t count;
    esk_strips strips;
    int passes;
    esk_progress progress;
    esk_file_report *reports[ESK_MAX_OUTPUTS];
    esk_raster rasters[ESK_MAX_OUTPUTS];
    esk_layer_buffer buffers[ESK_MAX_OUTPUTS];
} layer_bake;

static bool awaits_measuring(const layer_bake *bake, size_t output) {
    return bake->reports[output]->range_source == ESK_RANGE_MEASURED;
}

static esk_status plan_baked_layer(layer_bake *bake, size_t output, esk_error *error) {
    esk_file_job *job = bake->job;
    const size_t index = bake->count++;
    esk_file_report *report = bake->reports[index] = &job->reports[output];
    esk_raster *raster = &bake->rasters[index];
    *raster = (esk_raster){
        .format = esk_raster_format_for(&job->files[output], &esk_f32_format, error),
        .layer = job->layers[output],
        .width = job->window.nx,
        .height = job->window.ny,
        .depth = job->window.nz,
        .strip_rows = bake->strips.rows,
        .file = &job->files[output],
        .workers = esk_world_workers(job->world),
        .range = report->range,
    };
    if (!raster->format && esk_feature_format_for(raster->file, raster->layer, NULL))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': that format holds features, such as rivers or trees, and '%s' has a value "
                        "at each position",
                        report->path, report->layer);
    if (!raster->format)
        return ESK_ERROR_ARGUMENT;
    ESK_TRY(raster->format->plan(raster, error));
    report->encoding = raster->encoding;
    if (!raster->needs_range) {
        report->range_source = ESK_RANGE_UNUSED;
        report->range = (esk_interval){0, 0};
    }
    if (awaits_measuring(bake, index))
        bake->passes = 2;
    return ESK_OK;
}

static esk_status open_baked_layer(layer_bake *bake, size_t output, esk_error *error) {
    esk_arena *arena = &bake->job->arena;
    esk_raster *raster = &bake->rasters[output];
    bake->buffers[output].layer = raster->layer->name;
    ESK_TAKE(bake->buffers[output].values, (size_t)raster->width * (size_t)raster->strip_rows, arena, error);
    ESK_TRY(esk_output_open(raster->file, raster->least_size, arena, error));
    return raster->format->begin ? raster->format->begin(raster, arena, error) : ESK_OK;
}

/// Samples a strip of every layer, or in a measuring pass only of those that it needs. A window that is a single strip
/// is sampled just once, for both passes.
static esk_status sample_baked_strip(const layer_bake *bake, int pass, int64_t index, esk_error *error) {
    const bool is_single = bake->strips.count == 1, is_measuring = pass + 1 < bake->passes;
    if (is_single && pass > 0)
        return ESK_OK;
    esk_layer_buffer buffers[ESK_MAX_OUTPUTS];
    size_t count = 0;
    for (size_t n = 0; n < bake->count; n++)
        if (is_single || !is_measuring || awaits_measuring(bake, n))
            buffers[count++] = bake->buffers[n];
    esk_stage stage = esk_stage_of(bake->progress, (double)(pass * bake->strips.count + index), 1,
                                   is_single ? 1 : (double)(bake->passes * bake->strips.count));
    esk_grid strip = esk_strip_at(&bake->strips, index);
    strip.progress = esk_stage_progress(&stage);
    return esk_sample_grid_layers(bake->job->world, buffers, count, &strip, error);
}

static esk_status tally_baked_strip(const layer_bake *bake, size_t output, int rows, const esk_interval *range,
                                    esk_tally *tally, esk_error *error) {
    const esk_raster *raster = &bake->rasters[output];
    return esk_tally_add(tally, bake->buffers[output].values, (size_t)raster->width * (size_t)rows, range,
                         raster->workers, error);
}

/// A flat layer becomes black, under a range that is still one.
static esk_interval range_holding(esk_interval values) {
    if (values.low < values.high)
        return values;
    return (esk_interval){values.low, values.low + ESK_MAX(1, fabs(values.low) * FLT_EPSILON)};
}

static esk_status measure_baked_layers(layer_bake *bake, esk_error *error) {
    esk_tally tallies[ESK_MAX_OUTPUTS] = {{0}};
    for (int64_t index = 0; index < bake->strips.count; index++) {
        ESK_TRY(sample_baked_strip(bake, 0, index, error));
        for (size_t n = 0; n < bake->count; n++)
            if (awaits_measuring(bake, n))
                ESK_TRY(tally_baked_strip(bake, n, esk_strip_at(&bake->strips, index).ny, NULL, &tallies[n], error));
    }
    for (size_t n = 0; n < bake->count; n++)
        if (awaits_measuring(bake, n))
            bake->rasters[n].range = bake->reports[n]->range = range_holding(tallies[n].values);
    return ESK_OK;
}

static esk_status write_baked_layers(layer_bake *bake, esk_error *error) {
    esk_tally tallies[ESK_MAX_OUTPUTS] = {{0}};
    for (int64_t index = 0; index < bake->strips.count; index++) {
        ESK_TRY(sample_baked_strip(bake, bake->passes - 1, index, error));
        const int rows = esk_strip_at(&bake->strips, index).ny;
        for (size_t n = 0; n < bake->count; n++) {
            esk_raster *raster = &bake->rasters[n];
            ESK_TRY(tally_baked_strip(bake, n, rows, raster->needs_range ? &raster->range : NULL, &tallies[n], error));
            ESK_TRY(raster->format->write_strip(raster, bake->buffers[n].values, rows, error));
        }
    }
    for (size_t n = 0; n < bake->count; n++) {
        esk_file_report *report = bake->reports[n];
        report->values = tallies[n].values;
        report->clipped = tallies[n].outside;
        report->not_finite = tallies[n].not_finite;
    }
    return ESK_OK;
}

static bool holds_features(const esk_file_job *job, size_t output) {
    return job->layers[output]->kind == ESK_KIND_FEATURES;
}

static esk_status run_bake_passes(layer_bake *bake, esk_error *error) {
    esk_file_job *job = bake->job;
    const size_t outputs = job->request.output_count;
    for (size_t n = 0; n < outputs; n++)
        ESK_TRY(holds_features(job, n) ? esk_plan_feature_output(job, n, error) : plan_baked_layer(bake, n, error));
    for (size_t n = 0; n < outputs; n++)
        if (holds_features(job, n))
            ESK_TRY(esk_output_open(&job->files[n], 0, &job->arena, error));
    for (size_t n = 0; n < bake->count; n++)
        ESK_TRY(open_baked_layer(bake, n, error));
    if (bake->passes == 2)
        ESK_TRY(measure_baked_layers(bake, error));
    if (bake->count > 0)
        ESK_TRY(write_baked_layers(bake, error));

    for (size_t n = 0, done = bake->count; n < outputs; n++)
        if (holds_features(job, n)) {
            esk_stage stage = esk_stage_of(job->window.progress, (double)done++, 1, (double)outputs);
            ESK_TRY(esk_write_feature_output(job, n, esk_stage_progress(&stage), error));
        }
    return ESK_OK;
}

static esk_status bake_layers(esk_file_job *job, esk_error *error) {
    size_t count = 0;
    for (size_t n = 0; n < job->request.output_count; n++)
        count += !holds_features(job, n);
    esk_stage stage = esk_stage_of(job->window.progress, 0, (double)count, (double)job->request.output_count);
    layer_bake bake = {.job = job,
                       .strips = esk_cut_strips(&job->window, ESK_MAX(count, 1)),
                       .passes = 1,
                       .progress = esk_stage_progress(&stage)};
    const esk_status status = run_bake_passes(&bake, error);
    for (esk_raster *raster = bake.rasters; raster < bake.rasters + count; raster++)
        if (raster->format && raster->format->release)
            raster->format->release(raster);
    return status;
}

esk_status esk_bake(const esk_world *world, const esk_grid *window, const esk_bake_request *request, esk_error *error) {
    return esk_run_file_job(world, window, request, bake_layers, error);
}
