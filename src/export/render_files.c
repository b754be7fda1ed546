// A render's images as files, through the formats that rasters use.
#include "base/float_mode.h"
#include "base/maths.h"
#include "export/job.h"
#include "formats/encoder.h"
#include "formats/png_writer.h"
#include "scene/window.h"
#include "world/world.h"

#include <string.h>

/// How long making the land takes, in passes of one sample: a guess, for the progress bar.
#define MAKING_PASSES 1.5

typedef struct image_file {
    esk_image_kind kind;
    const esk_raster_format *format;
    esk_output_file file;
} image_file;

typedef struct render_job {
    const esk_world *world;
    esk_render_files request;
    esk_arena arena;
    image_file images[ESK_MAX_OUTPUTS];
    bool wants[ESK_IMAGE_CLASS + 1];
    esk_renderer *renderer;
    esk_first_hits hits;
    int width, height;
    size_t pixels;
} render_job;

const char *esk_image_kind_name(esk_image_kind kind) {
    static const char *const names[] = {"picture", "depth", "normal", "class"};
    return (size_t)kind < ESK_COUNT(names) ? names[kind] : NULL;
}

static esk_status open_image_file(render_job *job, size_t index, esk_error *error) {
    const esk_image_output *output = &job->request.outputs[index];
    image_file *image = &job->images[index];
    if (!esk_image_kind_name(image->kind = output->kind))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no kind of image %d", (int)output->kind);
    ESK_TRY(esk_output_locate(&image->file, output->path, &job->arena, error));
    ESK_TRY(esk_spare_source(job->world, &image->file, error));
    const bool is_depth = image->kind == ESK_IMAGE_DEPTH;
    image->format = esk_raster_format_for(&image->file, is_depth ? &esk_npy_format : &esk_png_format, NULL);
    if (image->format != &esk_exr_format && image->format != &esk_npy_format &&
        (is_depth || image->format != &esk_png_format))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': a %s goes to %s.exr or .npy", output->path,
                        is_depth ? "depth, in metres," : esk_image_kind_name(image->kind), is_depth ? "" : ".png, ");
    for (size_t n = 0; n < index && !image->file.is_stream; n++)
        if (esk_digest_equal(esk_output_place(&image->file), esk_output_place(&job->images[n].file)))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' would be written twice", output->path);
    job->wants[image->kind] = true;
    return esk_output_open(&image->file, 0, &job->arena, error);
}

/// An image's floats, of which each pixel has `*channels`.
static esk_status floats_of_image(render_job *job, esk_image_kind kind, float **floats, size_t *channels,
                                  esk_error *error) {
    *channels = kind == ESK_IMAGE_PICTURE || kind == ESK_IMAGE_NORMAL ? 3 : 1;
    *floats = kind == ESK_IMAGE_DEPTH ? job->hits.depths : job->hits.normals;
    if (kind == ESK_IMAGE_DEPTH || kind == ESK_IMAGE_NORMAL)
        return ESK_OK;
    ESK_TAKE_RAW(*floats, *channels * job->pixels, &job->arena, error);
    if (kind == ESK_IMAGE_PICTURE)
        esk_renderer_light(job->renderer, *floats);
    for (size_t n = 0; kind == ESK_IMAGE_CLASS && n < job->pixels; n++)
        (*floats)[n] = job->hits.classes[n];
    return ESK_OK;
}

/// A raster counts its rows from the bottom, and OpenEXR has each channel's row in turn, blue first.
static void encode_image_row(const esk_raster *raster, size_t first, uint8_t *restrict pixels) {
    const size_t width = (size_t)raster->window->nx, channels = esk_pixel_size(raster->encoder->pixel) / sizeof(float);
    const float *row = raster->samples[0] + channels * ((size_t)(raster->rows - 1) * width - first);
    for (size_t channel = channels; channel-- > 0;)
        for (size_t x = 0; x < width; x++, pixels += sizeof(float))
            memcpy(pixels, &row[channels * x + channel], sizeof(float));
}

static esk_status write_float_image(render_job *job, image_file *image, esk_error *error) {
    float *floats;
    size_t channels;
    ESK_TRY(floats_of_image(job, image->kind, &floats, &channels, error));
    const bool is_exr = image->format == &esk_exr_format;
    const esk_grid shape = is_exr || channels == 1 ? (esk_grid){.nx = job->width, .ny = job->height, .nz = 1}
                                                   : (esk_grid){.nx = 3, .ny = job->width, .nz = job->height};
    const esk_encoder encoder = {.pixel = channels == 1 ? ESK_PIXEL_FLOAT32 : ESK_PIXEL_FLOAT32_RGB,
                                 .encode = encode_image_row};
    esk_raster raster = {.world = job->world,
                         .format = image->format,
                         .encoder = &encoder,
                         .window = &shape,
                         .file = &image->file,
                         .strip_rows = job->height,
                         .samples = {floats},
                         .rows = job->height};
    esk_status status = image->format->begin(&raster, &job->arena, error);
    if (status == ESK_OK)
        status = is_exr ? image->format->write_strip(&raster, error)
                        : esk_output_write(&image->file, floats, channels * job->pixels * sizeof *floats, error);
    if (raster.state && image->format->release)
        image->format->release(&raster);
    return status;
}

static void fill_png_image(const render_job *job, esk_image_kind kind, uint8_t *bytes) {
    if (kind == ESK_IMAGE_PICTURE)
        esk_renderer_pixels(job->renderer, bytes);
    else if (kind == ESK_IMAGE_CLASS)
        memcpy(bytes, job->hits.classes, job->pixels);
    for (size_t n = 0; kind == ESK_IMAGE_NORMAL && n < 3 * job->pixels; n++)
        bytes[n] = (uint8_t)esk_clamp(128 + 127.5 * job->hits.normals[n], 0, UINT8_MAX);
}

static esk_status write_png_image(render_job *job, image_file *image, esk_error *error) {
    esk_class palette[ESK_PNG_PALETTE_SIZE];
    esk_png_layout layout = {job->width, job->height, job->height, ESK_PNG_RGB8, palette, 0};
    if (image->kind == ESK_IMAGE_CLASS) {
        layout.pixel = ESK_PNG_PALETTE8;
        while (layout.palette_size < ESK_COUNT(palette) &&
               (palette[layout.palette_size] = esk_seen_class(job->world, (int)layout.palette_size)).name)
            layout.palette_size++;
    }
    esk_png_writer *writer = NULL;
    esk_status status =
        esk_png_begin(&layout, &image->file, esk_world_workers(job->world), &job->arena, &writer, error);
    if (status == ESK_OK) {
        fill_png_image(job, image->kind, esk_png_strip(writer));
        status = esk_png_write_strip(writer, job->height, error);
    }
    esk_png_release(writer);
    return status;
}

static esk_status find_wanted_hits(render_job *job, const esk_progress *progress, esk_error *error) {
    job->hits.size = sizeof job->hits;
    if (job->wants[ESK_IMAGE_DEPTH])
        ESK_TAKE_RAW(job->hits.depths, job->pixels, &job->arena, error);
    if (job->wants[ESK_IMAGE_NORMAL])
        ESK_TAKE_RAW(job->hits.normals, 3 * job->pixels, &job->arena, error);
    if (job->wants[ESK_IMAGE_CLASS])
        ESK_TAKE_RAW(job->hits.classes, job->pixels, &job->arena, error);
    const bool is_wanted = job->hits.depths || job->hits.normals || job->hits.classes;
    return is_wanted ? esk_renderer_first_hits(job->renderer, &job->hits, progress, error) : ESK_OK;
}

static esk_status render_images(render_job *job, const esk_render_options *given, esk_error *error) {
    esk_render_options options = ESK_RENDER_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(given, &options, sizeof options, "esk_render_options", error));
    const double passes = job->wants[ESK_IMAGE_PICTURE] * ESK_MAX(options.samples, 1), all = MAKING_PASSES + passes;
    esk_stage stages[] = {esk_stage_of(job->request.progress, 0, MAKING_PASSES, all),
                          esk_stage_of(job->request.progress, MAKING_PASSES, 0, all),
                          esk_stage_of(job->request.progress, MAKING_PASSES, passes, all)};
    const esk_progress progress[] = {esk_stage_progress(&stages[0]), esk_stage_progress(&stages[1]),
                                     esk_stage_progress(&stages[2])};
    ESK_TRY(esk_renderer_create(job->world, &options, &progress[0], &job->renderer, error));
    job->width = options.width, job->height = options.height, job->pixels = (size_t)job->width * (size_t)job->height;
    ESK_TRY(find_wanted_hits(job, &progress[1], error));
    esk_error failure;
    const esk_status status = passes > 0 ? esk_renderer_draw(job->renderer, &progress[2], &failure) : ESK_OK;
    const int samples = esk_renderer_samples(job->renderer);
    if (job->request.samples_taken)
        *job->request.samples_taken = samples;
    if (status == ESK_OK || (status == ESK_ERROR_CANCELLED && job->request.keeps_partial && samples > 0))
        return ESK_OK;
    return ESK_FAIL(error, status, "%s", failure.message);
}

static esk_status do_render_job(render_job *job, const esk_render_options *options, const esk_render_files *files,
                                esk_error *error) {
    ESK_TRY(esk_read_sized(files, &job->request, sizeof job->request, "esk_render_files", error));
    const size_t count = job->request.output_count;
    if (count == 0 || !job->request.outputs)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no file to write");
    if (count > ESK_MAX_OUTPUTS)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "%zu files are past the limit of %d in one render", count,
                        ESK_MAX_OUTPUTS);
    for (size_t n = 0; n < count; n++)
        ESK_TRY(open_image_file(job, n, error));
    ESK_TRY(render_images(job, options, error));
    esk_output_file *written[ESK_MAX_OUTPUTS];
    for (size_t n = 0; n < count; n++) {
        image_file *image = &job->images[n];
        ESK_TRY(image->format == &esk_png_format ? write_png_image(job, image, error)
                                                 : write_float_image(job, image, error));
        written[n] = &image->file;
    }
    return esk_output_commit(written, count, error);
}

esk_status esk_write_render(const esk_world *world, const esk_render_options *options, const esk_render_files *files,
                            esk_error *error) {
    if (!world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world is NULL");
    render_job job = {.world = world, .request = ESK_RENDER_FILES_DEFAULT, .arena.memory = esk_world_memory(world)};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = do_render_job(&job, options, files, error);
    esk_float_mode_leave(mode);
    esk_renderer_destroy(job.renderer);
    for (image_file *image = job.images; image < job.images + ESK_MAX_OUTPUTS && image->file.path; image++) {
        const esk_file_report report = {.path = image->file.path,
                                        .layer = esk_image_kind_name(image->kind),
                                        .contents = ESK_CONTENTS_OTHER,
                                        .encoding = image->format ? image->format->name : NULL,
                                        .bytes = image->file.size};
        esk_output_discard(&image->file);
        if (status == ESK_OK && job.request.written)
            job.request.written(job.request.user, &report);
    }
    esk_arena_clear(&job.arena);
    return status;
}
