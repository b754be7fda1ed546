// .png: a field as 16-bit grey, a colour layer as RGB, and a category as a palette.
#include "base/maths.h"
#include "formats/png_writer.h"
#include "formats/raster.h"

#define WHITE16 65535.0

/// A strip of samples that is becoming pixels.
typedef struct png_conversion {
    const esk_raster *raster;
    const float *values;
    size_t rows;
} png_conversion;

static esk_png_pixel png_pixel_for(const esk_layer *layer) {
    if (layer->kind == ESK_KIND_CATEGORY)
        return ESK_PNG_PALETTE8;
    return layer->kind == ESK_KIND_COLOR ? ESK_PNG_RGB8 : ESK_PNG_GREY16;
}

static esk_status plan_png(esk_raster *raster, esk_error *error) {
    static const char *const encodings[] = {
        [ESK_PNG_GREY16] = "16-bit grey PNG", [ESK_PNG_RGB8] = "8-bit RGB PNG", [ESK_PNG_PALETTE8] = "palette PNG"};
    if (raster->depth > 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': a PNG is flat, and this window is %d samples deep; use .npy or .f32",
                        raster->file->path, raster->depth);
    if (raster->layer->class_count > ESK_PNG_PALETTE_SIZE)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "cannot write '%s': a PNG holds %d classes, and '%s' has %zu; use .npy or .f32",
                        raster->file->path, ESK_PNG_PALETTE_SIZE, raster->layer->name, raster->layer->class_count);
    raster->encoding = encodings[png_pixel_for(raster->layer)];
    raster->needs_range = png_pixel_for(raster->layer) == ESK_PNG_GREY16;
    return ESK_OK;
}

static esk_status begin_png(esk_raster *raster, esk_arena *arena, esk_error *error) {
    const esk_png_layout layout = {
        .width = raster->width,
        .height = raster->height,
        .strip_rows = raster->strip_rows,
        .pixel = png_pixel_for(raster->layer),
        .palette = raster->layer->classes,
        .palette_size = raster->layer->class_count,
    };
    esk_png_writer *writer = NULL;
    const esk_status status = esk_png_begin(&layout, raster->file, raster->workers, arena, &writer, error);
    raster->state = writer;
    return status;
}

static void encode_greys(const float *values, size_t count, esk_interval range, uint8_t *restrict pixels) {
    const double scale = WHITE16 / (range.high - range.low);
    for (size_t n = 0; n < count; n++) {
        const int grey = (int)esk_clamp((values[n] - range.low) * scale + 0.5, 0, WHITE16);
        pixels[2 * n] = (uint8_t)(grey >> 8);
        pixels[2 * n + 1] = (uint8_t)grey;
    }
}

static void encode_colors(const float *values, size_t count, uint8_t *restrict pixels) {
    for (size_t n = 0; n < count; n++) {
        const int color = (int)esk_clamp(values[n], 0, 0xffffff);
        pixels[3 * n] = (uint8_t)(color >> 16);
        pixels[3 * n + 1] = (uint8_t)(color >> 8);
        pixels[3 * n + 2] = (uint8_t)color;
    }
}

static void encode_classes(const float *values, size_t count, size_t class_count, uint8_t *restrict pixels) {
    for (size_t n = 0; n < count; n++)
        pixels[n] = (uint8_t)esk_clamp(values[n], 0, (double)class_count - 1);
}

static esk_status encode_png_row(void *context, size_t row, int lane, esk_error *error) {
    (void)lane, (void)error;
    const png_conversion *strip = context;
    const esk_raster *raster = strip->raster;
    const size_t width = (size_t)raster->width, first = row * width;
    const float *values = strip->values + (strip->rows - 1 - row) * width;
    uint8_t *pixels = esk_png_strip(raster->state);
    switch (png_pixel_for(raster->layer)) {
    case ESK_PNG_GREY16: encode_greys(values, width, raster->range, pixels + 2 * first); break;
    case ESK_PNG_RGB8: encode_colors(values, width, pixels + 3 * first); break;
    case ESK_PNG_PALETTE8: encode_classes(values, width, raster->layer->class_count, pixels + first); break;
    }
    return ESK_OK;
}

static esk_status write_png_samples(esk_raster *raster, const float *values, int rows, esk_error *error) {
    png_conversion strip = {raster, values, (size_t)rows};
    const esk_loop loop = {.count = strip.rows, .body = encode_png_row, .context = &strip};
    ESK_TRY(esk_run_loop(raster->workers, &loop, error));
    return esk_png_write_strip(raster->state, rows, error);
}

static void release_png(esk_raster *raster) {
    esk_png_release(raster->state);
}

const esk_raster_format esk_png_format = {
    .extension = ".png",
    .plan = plan_png,
    .begin = begin_png,
    .write_strip = write_png_samples,
    .release = release_png,
};
