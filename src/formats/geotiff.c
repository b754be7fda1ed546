// .tif: a tiled GeoTIFF. libtiff lays out the file, and our threads do its prediction and Deflate (TIFF 6.0, section
// 14, and Adobe's TIFF Technical Note 3).
#include "formats/blocks.h"
#include "formats/encoder.h"
#include "formats/geotiff_tags.h"

#include <errno.h>
#include <string.h>

#define TIFF_TILE_SIDE 256

/// A tile's sides are multiples of this. A very wide image has low tiles, so that a row of them fits in memory.
#define LEAST_TIFF_TILE_SIDE 16
#define MOST_TILE_ROW_SAMPLES (1 << 23)

/// A file whose tiles could come to more than this is a BigTIFF. It leaves room below 4 GiB for tags and Deflate.
#define MOST_CLASSIC_TIFF_BYTES 4.2e9

typedef struct tiff_writer {
    TIFF *tiff;
    esk_block_writer *blocks;
    int tile_height;
    esk_output_file *file; ///< NULL once the file is abandoned.
    esk_error failure;     ///< The first.
} tiff_writer;

static tmsize_t write_for_tiff(thandle_t user, void *bytes, tmsize_t size) {
    tiff_writer *writer = user;
    return writer->file && esk_output_write(writer->file, bytes, (size_t)size, &writer->failure) == ESK_OK ? size : -1;
}

static toff_t size_for_tiff(thandle_t user) {
    const tiff_writer *writer = user;
    return writer->file ? writer->file->size : 0;
}

static toff_t seek_for_tiff(thandle_t user, toff_t offset, int whence) {
    tiff_writer *writer = user;
    if (!writer->file)
        return (toff_t)-1;
    offset += whence == SEEK_END ? writer->file->size : whence == SEEK_CUR ? writer->file->position : 0;
    return esk_output_seek(writer->file, offset, &writer->failure) == ESK_OK ? offset : (toff_t)-1;
}

/// A file of one image is never read back.
static tmsize_t read_for_tiff(thandle_t user, void *bytes, tmsize_t size) {
    (void)user, (void)bytes, (void)size;
    return 0;
}

static int close_for_tiff(thandle_t user) {
    (void)user;
    return 0;
}

/// Without a handler, the library prints. For a warning, `user` is NULL.
static int ESK_PRINTF(4, 0)
    keep_tiff_message(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module;
    tiff_writer *writer = user;
    if (writer && writer->file && writer->failure.status == ESK_OK) {
        esk_error_set(&writer->failure, ESK_ERROR_WRITE, "cannot write '%s': ", writer->file->path);
        esk_error_append_list(&writer->failure, format, arguments);
    }
    return 1;
}

/// Without memory libtiff may drop a tag and say nothing, so `errno` is cleared before each use of it.
static esk_status check_tiff(const tiff_writer *writer, bool has_succeeded, esk_error *error) {
    if (writer->failure.status != ESK_OK && errno != ENOMEM)
        return ESK_FAIL(error, writer->failure.status, "%s", writer->failure.message);
    return has_succeeded && errno != ENOMEM ? ESK_OK : ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for a TIFF");
}

/// The floats' highest bytes, then their next, and so on, each as its difference from the one before.
static void predict_floats(const uint8_t *pixels, uint8_t *restrict row) {
    uint8_t planes[sizeof(float) * TIFF_TILE_SIDE];
    for (size_t n = 0; n < TIFF_TILE_SIDE; n++)
        for (size_t byte = 0; byte < sizeof(float); byte++)
            planes[(3 - byte) * TIFF_TILE_SIDE + n] = pixels[4 * n + byte];
    row[0] = planes[0];
    for (size_t n = 1; n < sizeof planes; n++)
        row[n] = (uint8_t)(planes[n] - planes[n - 1]);
}

static void predict_16_bits(const uint8_t *pixels, uint8_t *restrict row) {
    uint16_t levels[TIFF_TILE_SIDE + 1] = {0}, differences[TIFF_TILE_SIDE];
    memcpy(levels + 1, pixels, sizeof differences);
    for (size_t n = 0; n < TIFF_TILE_SIDE; n++)
        differences[n] = (uint16_t)(levels[n + 1] - levels[n]);
    memcpy(row, differences, sizeof differences);
}

static void predict_bytes(const uint8_t *pixels, size_t pixel_size, uint8_t *restrict row) {
    memcpy(row, pixels, pixel_size);
    for (size_t n = pixel_size; n < pixel_size * TIFF_TILE_SIDE; n++)
        row[n] = (uint8_t)(pixels[n] - pixels[n - pixel_size]);
}

/// A tile is always whole, and is zeros beyond the image.
static size_t prepare_tiff_tile(const esk_raster *raster, const esk_block *block, uint8_t *restrict bytes) {
    const tiff_writer *writer = raster->state;
    const esk_pixel pixel = raster->encoder->pixel;
    const size_t pixel_size = esk_pixel_size(pixel), row_size = pixel_size * TIFF_TILE_SIDE;
    uint8_t pixels[sizeof(float) * TIFF_TILE_SIDE] = {0};
    for (size_t y = 0; y < (size_t)block->height; y++) {
        memcpy(pixels, block->pixels + y * block->stride, (size_t)block->width * pixel_size);
        if (pixel == ESK_PIXEL_FLOAT32)
            predict_floats(pixels, bytes + y * row_size);
        else if (pixel == ESK_PIXEL_UINT16)
            predict_16_bits(pixels, bytes + y * row_size);
        else
            predict_bytes(pixels, pixel_size, bytes + y * row_size);
    }
    memset(bytes + (size_t)block->height * row_size, 0, (size_t)(writer->tile_height - block->height) * row_size);
    return (size_t)writer->tile_height * row_size;
}

static esk_status store_tiff_tile(esk_raster *raster, const esk_block *block, uint8_t *packed, size_t size,
                                  esk_error *error) {
    const tiff_writer *writer = raster->state;
    const uint32_t tile = TIFFComputeTile(writer->tiff, (uint32_t)block->x, (uint32_t)block->y, 0, 0);
    errno = 0;
    return check_tiff(writer, TIFFWriteRawTile(writer->tiff, tile, packed, (tmsize_t)size) >= 0, error);
}

static esk_status open_tiff(const esk_raster *raster, tiff_writer *writer, esk_error *error) {
    const double most_bytes = (double)(raster->window->nx + TIFF_TILE_SIDE) *
                              (raster->window->ny + writer->tile_height) *
                              (double)esk_pixel_size(raster->encoder->pixel);
    errno = 0;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetErrorHandlerExtR(options, keep_tiff_message, writer);
        TIFFOpenOptionsSetWarningHandlerExtR(options, keep_tiff_message, NULL);
        writer->tiff =
            TIFFClientOpenExt("esker", most_bytes > MOST_CLASSIC_TIFF_BYTES ? "w8" : "w", writer, read_for_tiff,
                              write_for_tiff, seek_for_tiff, close_for_tiff, size_for_tiff, NULL, NULL, options);
        TIFFOpenOptionsFree(options);
    }
    return check_tiff(writer, writer->tiff, error);
}

static esk_status begin_tiff(esk_raster *raster, esk_arena *arena, esk_error *error) {
    tiff_writer *writer;
    ESK_TAKE(writer, 1, arena, error);
    writer->file = raster->file;
    writer->tile_height =
        raster->window->nx <= MOST_TILE_ROW_SAMPLES / TIFF_TILE_SIDE ? TIFF_TILE_SIDE : LEAST_TIFF_TILE_SIDE;
    raster->state = writer;
    ESK_TRY(open_tiff(raster, writer, error));
    ESK_TRY(esk_set_geotiff_tags(writer->tiff, raster, arena, error));
    errno = 0;
    const int predictor = raster->encoder->pixel == ESK_PIXEL_FLOAT32 ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL;
    const bool is_set = TIFFSetField(writer->tiff, TIFFTAG_TILEWIDTH, (uint32_t)TIFF_TILE_SIDE) &&
                        TIFFSetField(writer->tiff, TIFFTAG_TILELENGTH, (uint32_t)writer->tile_height) &&
                        TIFFSetField(writer->tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
                        TIFFSetField(writer->tiff, TIFFTAG_PREDICTOR, predictor);
    ESK_TRY(check_tiff(writer, is_set, error));
    const esk_block_layout layout = {TIFF_TILE_SIDE, writer->tile_height, prepare_tiff_tile, store_tiff_tile};
    return esk_blocks_begin(raster, &layout, arena, &writer->blocks, error);
}

static esk_status write_tiff_samples(esk_raster *raster, esk_error *error) {
    const tiff_writer *writer = raster->state;
    ESK_TRY(esk_blocks_write_strip(writer->blocks, error));
    if (raster->rows_before + raster->rows < raster->window->ny)
        return ESK_OK;
    errno = 0;
    return check_tiff(writer, TIFFWriteDirectory(writer->tiff), error);
}

static void release_tiff(esk_raster *raster) {
    tiff_writer *writer = raster->state;
    writer->file = NULL;
    if (writer->tiff)
        TIFFCleanup(writer->tiff);
    esk_blocks_release(writer->blocks);
}

const esk_raster_format esk_geotiff_format = {
    .extensions = {".tif", ".tiff"},
    .name = "GeoTIFF",
    .pixels = ESK_HOLDS(UINT8) | ESK_HOLDS(UINT16) | ESK_HOLDS(FLOAT32) | ESK_HOLDS(PALETTE8) | ESK_HOLDS(RGB8) |
              ESK_HOLDS(RGBA8),
    .seeks = true,
    .describes_itself = true,
    .begin = begin_tiff,
    .write_strip = write_tiff_samples,
    .release = release_tiff,
};
