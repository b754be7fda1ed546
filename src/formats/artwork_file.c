#include "formats/artwork_file.h"

#include "formats/png_writer.h"
#include "scene/palette.h"
#include "scene/window.h"

/// The rows that one thread paints at once, and about how many pixels a strip of a PNG has.
#define BAND_ROWS 64
#define STRIP_PIXELS (1 << 22)

typedef struct band_job {
    const esk_artwork *art;
    esk_easel all; ///< Its `cover` has room for a band in each lane.
} band_job;

static esk_status paint_band(void *context, size_t item, int lane, esk_error *error) {
    (void)error;
    const band_job *job = context;
    esk_easel band = job->all;
    band.top += (int64_t)item * BAND_ROWS;
    band.height = ESK_MIN(band.height - (int)item * BAND_ROWS, BAND_ROWS);
    band.rgb += item * BAND_ROWS * band.row_bytes;
    band.cover += (size_t)lane * BAND_ROWS * ((size_t)band.width + 1);
    esk_paint_artwork(job->art, &band);
    return ESK_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the bands write to it.
esk_status esk_paint_rows(const esk_artwork *art, int width, int top, int rows, uint8_t *rgb, esk_workers *workers) {
    if (art->marks.count == 0)
        return ESK_OK;
    band_job job = {art, {.top = top, .width = width, .height = rows, .rgb = rgb, .row_bytes = 3 * (size_t)width}};
    const esk_loop bands = {.count = ((size_t)rows + BAND_ROWS - 1) / BAND_ROWS, .body = paint_band, .context = &job};
    esk_arena arena = {.memory = art->arena->memory};
    const size_t lanes = (size_t)esk_loop_lanes(workers, bands.count);
    job.all.cover = esk_arena_take(&arena, lanes * BAND_ROWS * ((size_t)width + 1), sizeof(int32_t), art->error);
    const esk_status status = job.all.cover ? esk_run_loop(workers, &bands, art->error) : ESK_ERROR_MEMORY;
    esk_arena_clear(&arena);
    return status;
}

static esk_status paint_strips(const esk_artwork *art, esk_page page, int strip_rows, esk_png_writer *writer,
                               esk_workers *workers, esk_progress progress) {
    for (int top = 0; top < page.height; top += strip_rows) {
        ESK_TRY(esk_tell_progress(progress, (double)top / page.height, art->error));
        const int rows = ESK_MIN(strip_rows, page.height - top);
        uint8_t *rgb = esk_png_strip(writer);
        for (size_t n = 0; n < (size_t)rows * (size_t)page.width; n++)
            esk_rgb_store(esk_rgb_of(page.paper), rgb + 3 * n);
        ESK_TRY(esk_paint_rows(art, page.width, top, rows, rgb, workers));
        ESK_TRY(esk_png_write_strip(writer, rows, art->error));
    }
    return ESK_OK;
}

static esk_status write_artwork_png(const esk_artwork *art, esk_page page, esk_output_file *file, esk_workers *workers,
                                    esk_progress progress, esk_arena *arena) {
    const int piece_rows = esk_png_piece_rows(page.width);
    const int strip_rows = ESK_MIN(ESK_ROUND_UP(STRIP_PIXELS / page.width, piece_rows), page.height);
    const esk_png_layout layout = {
        .width = page.width, .height = page.height, .strip_rows = strip_rows, .pixel = ESK_PNG_RGB8};
    esk_png_writer *writer = NULL;
    esk_status status = esk_png_begin(&layout, file, workers, arena, &writer, art->error);
    if (status == ESK_OK)
        status = paint_strips(art, page, strip_rows, writer, workers, progress);
    esk_png_release(writer);
    return status;
}

bool esk_is_svg(const esk_output_file *file) {
    return esk_output_has_extension(file, ".svg");
}

esk_status esk_write_artwork(const esk_artwork *art, esk_page page, esk_output_file *file, esk_workers *workers,
                             esk_progress progress) {
    ESK_TRY(art->status);
    esk_arena arena = {.memory = art->arena->memory};
    const esk_status status = esk_is_svg(file) ? esk_write_svg(art, page, file, progress, &arena)
                                               : write_artwork_png(art, page, file, workers, progress, &arena);
    esk_arena_clear(&arena);
    return status;
}
