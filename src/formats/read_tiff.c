// Reading the first image of a TIFF or a BigTIFF, with libtiff, one strip or tile at a time.
#include "base/threads.h"
#include "formats/read_geotags.h"

#include <esker/io.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct tiff_reader {
    esk_stored_raster *raster;
    uint16_t bits, samples; ///< In a sample; and in a pixel of one block, which is 1 if each band has its own.
    bool is_planar;
    size_t block_size, row_size;
    unsigned char absent[8]; ///< The sample for a block that was never written.

    esk_lock lock; ///< Guards all below.
    TIFF *tiff;
    uint64_t offset;
    bool ran_out;    ///< Whether a read has passed the end of the file.
    char fault[200]; ///< libtiff's first complaint.
} tiff_reader;

static tmsize_t read_for_tiff(thandle_t handle, void *bytes, tmsize_t size) {
    tiff_reader *reader = handle;
    const bool is_read = esk_input_read(&reader->raster->file, reader->offset, bytes, (size_t)size, NULL) == ESK_OK;
    reader->ran_out |= !is_read;
    reader->offset += (uint64_t)size;
    return is_read ? size : 0;
}

static toff_t size_for_tiff(thandle_t handle) {
    return ((const tiff_reader *)handle)->raster->file.size;
}

static toff_t seek_for_tiff(thandle_t handle, toff_t offset, int whence) {
    tiff_reader *reader = handle;
    return reader->offset = offset + (whence == SEEK_CUR   ? reader->offset
                                      : whence == SEEK_END ? size_for_tiff(handle)
                                                           : 0);
}

static tmsize_t refuse_tiff_write(thandle_t handle, void *bytes, tmsize_t size) {
    (void)handle, (void)bytes, (void)size;
    return -1;
}

static int leave_tiff_open(thandle_t handle) {
    (void)handle;
    return 0;
}

/// Returning 1 keeps libtiff from printing. `user` is NULL for warnings, which are about tags that it does not know.
ESK_PRINTF(4, 0)
static int note_tiff_fault(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module;
    tiff_reader *reader = user;
    if (reader && !reader->fault[0])
        (void)vsnprintf(reader->fault, sizeof reader->fault, format, arguments);
    return 1;
}

/// libtiff has no code for running out of memory, so `errno` is cleared before each use of it.
static esk_status refuse_tiff(const tiff_reader *reader, esk_error *error) {
    if (errno == ENOMEM)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_MEMORY, reader->raster->file.path, "out of memory");
    return reader->ran_out ? ESK_REFUSE_RASTER(reader->raster, error, "it is cut short")
                           : ESK_REFUSE_RASTER(reader->raster, error, "it is not a sound TIFF: %s",
                                               reader->fault[0] ? reader->fault : "its samples cannot be decoded");
}

/// Samples of an odd size are packed from the high bit down. They come out in one byte or two.
static void unpack_tiff_bits(const unsigned char *row, size_t index, unsigned bits, unsigned char *sample) {
    uint16_t number = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        number = (uint16_t)(number << 1 | (row[bit / 8] >> (7 - bit % 8) & 1));
    if (bits < 8)
        *sample = (unsigned char)number;
    else
        memcpy(sample, &number, sizeof number);
}

/// Copies `count` pixels' worth of one plane, from pixel `first` of a block's row, which is NULL if it is absent.
static void copy_tiff_row(const tiff_reader *reader, const unsigned char *row, size_t first, size_t count,
                          unsigned char *pixels) {
    const size_t size = (size_t)reader->raster->form.bytes, bands = (size_t)reader->raster->bands;
    if (row && reader->bits % 8 == 0 && reader->samples == bands) {
        memcpy(pixels, row + first * bands * size, count * bands * size);
        return;
    }
    for (size_t n = 0; n < count; n++) {
        for (size_t band = 0; band < ESK_MIN(bands, reader->samples); band++) {
            const size_t index = (first + n) * reader->samples + band;
            unsigned char *sample = pixels + (n * bands + band) * size;
            if (row && reader->bits % 8 != 0)
                unpack_tiff_bits(row, index, reader->bits, sample);
            else
                memcpy(sample, row ? row + index * size : reader->absent, size);
        }
    }
}

/// Decodes the block of a plane that starts at (x, y), and copies the part of it that lies in the window.
static bool copy_tiff_block(const tiff_reader *reader, int x, int y, uint16_t plane, esk_raster_window window,
                            unsigned char *block, unsigned char *pixels) {
    const esk_stored_raster *raster = reader->raster;
    TIFF *tiff = reader->tiff;
    const bool is_tiled = TIFFIsTiled(tiff);
    const uint32_t index = is_tiled ? TIFFComputeTile(tiff, (uint32_t)x, (uint32_t)y, 0, plane)
                                    : TIFFComputeStrip(tiff, (uint32_t)y, plane);
    const bool is_absent = TIFFGetStrileByteCount(tiff, index) == 0;
    const tmsize_t needed = (tmsize_t)reader->row_size * ESK_MIN(raster->block_height, raster->height - y);
    if (!is_absent && (is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, block,
                                                                              (tmsize_t)reader->block_size) < needed)
        return false;
    const int first = ESK_MAX(x, window.column), end = ESK_MIN(x + raster->block_width, window.column + window.width);
    for (int row = ESK_MAX(y, window.row); row < ESK_MIN(y + raster->block_height, window.row + window.height); row++) {
        const size_t pixel = (size_t)(row - window.row) * (size_t)window.width + (size_t)(first - window.column);
        copy_tiff_row(reader, is_absent ? NULL : block + (size_t)(row - y) * reader->row_size, (size_t)(first - x),
                      (size_t)(end - first),
                      pixels + pixel * esk_stored_pixel_size(raster) + plane * (size_t)raster->form.bytes);
    }
    return true;
}

static esk_status fetch_tiff(esk_stored_raster *raster, esk_raster_window window, unsigned char *pixels,
                             esk_error *error) {
    tiff_reader *reader = raster->reader;
    unsigned char *block = esk_allocate(&raster->memory, reader->block_size, 1, error);
    if (!block)
        return ESK_ERROR_MEMORY;
    const int width = raster->block_width, height = raster->block_height;
    bool is_sound = true;
    esk_lock_take(&reader->lock);
    reader->fault[0] = '\0', errno = 0;
    for (int y = window.row / height * height; y < window.row + window.height; y += height)
        for (int x = window.column / width * width; x < window.column + window.width; x += width)
            for (int plane = 0; plane < (reader->is_planar ? raster->bands : 1); plane++)
                is_sound = is_sound && copy_tiff_block(reader, x, y, (uint16_t)plane, window, block, pixels);
    const esk_status status = is_sound ? ESK_OK : refuse_tiff(reader, error);
    esk_lock_give(&reader->lock);
    esk_release(&raster->memory, block);
    return status;
}

static uint16_t get_tiff_short(TIFF *tiff, uint32_t tag, uint16_t usual) {
    uint16_t value;
    return TIFFGetField(tiff, tag, &value) ? value : usual;
}

static esk_status read_tiff_form(tiff_reader *reader, esk_error *error) {
    esk_stored_raster *raster = reader->raster;
    const int format = get_tiff_short(reader->tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const int bits = reader->bits = get_tiff_short(reader->tiff, TIFFTAG_BITSPERSAMPLE, 1);
    const bool is_whole = bits == 16 || bits == 32 || bits == 64 || (bits == 8 && format != SAMPLEFORMAT_IEEEFP);
    const bool is_packed = bits > 0 && bits < 16 && format == SAMPLEFORMAT_UINT;
    if (format > SAMPLEFORMAT_IEEEFP || !(is_whole || is_packed))
        return ESK_REFUSE_RASTER(
            raster, error, "its samples, of %d bits in TIFF's format %d, are not a sort that is read", bits, format);
    const esk_number_kind kind = format == SAMPLEFORMAT_IEEEFP ? ESK_FLOATING
                                 : format == SAMPLEFORMAT_INT  ? ESK_SIGNED
                                                               : ESK_UNSIGNED;
    raster->form = (esk_number_form){kind, (bits + 7) / 8, false};
    raster->full_scale = is_packed ? (1 << bits) - 1 : 0;
    return ESK_OK;
}

/// Heights are the first band as stored, whatever colours it is shown in.
static esk_status read_tiff_bands(tiff_reader *reader, esk_error *error) {
    esk_stored_raster *raster = reader->raster;
    TIFF *tiff = reader->tiff;
    const int model = get_tiff_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (model == PHOTOMETRIC_YCBCR && get_tiff_short(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    else if (model > PHOTOMETRIC_MASK)
        return ESK_REFUSE_RASTER(raster, error, "its colours are not grey, RGB or a palette; save it as one of those");
    const uint16_t samples = get_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1), *extras = NULL;
    uint16_t extra_count = 0;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const bool is_picture = raster->said.channel != ESK_CHANNEL_HEIGHT;
    const int colors = samples >= 3 && (is_picture || samples - extra_count >= 3) ? 3 : 1;
    const int next_extra = colors - (samples - extra_count);
    const bool has_alpha =
        samples > colors && (is_picture || (next_extra >= 0 && extras[next_extra] != EXTRASAMPLE_UNSPECIFIED));
    raster->bands = colors + has_alpha;
    raster->alpha_marks_voids = true;
    raster->white_is_zero = is_picture && model == PHOTOMETRIC_MINISWHITE;
    reader->is_planar = get_tiff_short(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    reader->samples = reader->is_planar ? 1 : samples;
    if (is_picture && model == PHOTOMETRIC_PALETTE && raster->form.kind == ESK_UNSIGNED && reader->bits <= 16 &&
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &raster->palette[0], &raster->palette[1], &raster->palette[2]))
        raster->bands = 1, raster->full_scale = UINT16_MAX;
    return ESK_OK;
}

static esk_status read_tiff_blocks(tiff_reader *reader, esk_error *error) {
    esk_stored_raster *raster = reader->raster;
    TIFF *tiff = reader->tiff;
    const bool is_tiled = TIFFIsTiled(tiff);
    uint32_t width = (uint32_t)raster->width, height = (uint32_t)raster->height;
    if (is_tiled)
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
    TIFFGetField(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
    height = is_tiled ? height : ESK_MIN(height, (uint32_t)raster->height);
    const uint64_t size = is_tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    const uint64_t row_size = ((uint64_t)width * reader->samples * reader->bits + 7) / 8;
    if (size > ESK_MAX_HELD_BYTES || ESK_MAX(width, height) > ESK_MAX_RASTER_SIDE)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_LIMIT, raster->file.path,
                                "one of its %s is past the limit of %d bytes; save it in small tiles",
                                is_tiled ? "tiles" : "strips", ESK_MAX_HELD_BYTES);
    if (size == 0 || size != row_size * height)
        return refuse_tiff(reader, error);
    raster->block_width = (int)width, raster->block_height = (int)height;
    reader->block_size = (size_t)size, reader->row_size = (size_t)row_size;

    bool has_samples = false;
    for (uint32_t n = 0, count = is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff); n < count; n++) {
        const uint64_t offset = TIFFGetStrileOffset(tiff, n), bytes = TIFFGetStrileByteCount(tiff, n);
        if (bytes > 0 && (offset > raster->file.size || bytes > raster->file.size - offset))
            return ESK_REFUSE_RASTER(raster, error, "it is cut short");
        // A block that is left out on purpose is still listed, in four bytes at least.
        if (n > raster->file.size / 4)
            return ESK_REFUSE_RASTER(raster, error, "it is cut short: it is too small to hold %d by %d samples",
                                     raster->width, raster->height);
        has_samples = has_samples || bytes > 0;
    }
    return has_samples ? ESK_OK : ESK_REFUSE_RASTER(raster, error, "none of its samples was ever written");
}

/// GDAL leaves out blocks that are all void, or all 0 if nothing marks voids.
static void choose_absent_sample(tiff_reader *reader) {
    const esk_stored_raster *raster = reader->raster;
    const size_t size = (size_t)raster->form.bytes;
    if (raster->has_nodata && raster->form.kind == ESK_FLOATING) {
        memset(reader->absent, 0xff, size); // NaN, in any size.
    } else if (raster->has_nodata && !raster->palette[0] && fabs(raster->nodata) < 0x1p63) {
        const int64_t number = (int64_t)raster->nodata;
        memcpy(reader->absent, &number, size);
    }
}

static void close_tiff(esk_stored_raster *raster) {
    tiff_reader *reader = raster->reader;
    if (reader->tiff)
        TIFFClose(reader->tiff);
    esk_lock_destroy(&reader->lock);
}

static esk_status start_tiff(tiff_reader *reader, esk_error *error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_MEMORY, reader->raster->file.path, "out of memory");
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, ESK_MAX_HELD_BYTES);
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_tiff_fault, reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_tiff_fault, NULL);
    errno = 0;
    reader->tiff = TIFFClientOpenExt("TIFF", "rm", reader, read_for_tiff, refuse_tiff_write, seek_for_tiff,
                                     leave_tiff_open, size_for_tiff, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    // libtiff only warns of tags that it could not reach or hold, and without those a file would be misread.
    return reader->tiff && !reader->ran_out && errno != ENOMEM ? ESK_OK : refuse_tiff(reader, error);
}

esk_status esk_open_tiff(esk_stored_raster *raster, esk_error *error) {
    tiff_reader *reader;
    ESK_TAKE(reader, 1, &raster->arena, error);
    reader->raster = raster;
    esk_lock_init(&reader->lock);
    raster->reader = reader, raster->fetch = fetch_tiff, raster->close = close_tiff;
    ESK_TRY(start_tiff(reader, error));
    uint32_t width = 0, height = 0;
    TIFFGetField(reader->tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(reader->tiff, TIFFTAG_IMAGELENGTH, &height);
    ESK_TRY(esk_set_raster_size(raster, width, height, error));
    const int orientation = get_tiff_short(reader->tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (orientation != ORIENTATION_TOPLEFT && orientation != ORIENTATION_BOTLEFT)
        return ESK_REFUSE_RASTER(raster, error, "it is stored turned or mirrored; save it upright");
    raster->starts_in_south = orientation == ORIENTATION_BOTLEFT;
    ESK_TRY(read_tiff_form(reader, error));
    ESK_TRY(read_tiff_bands(reader, error));
    ESK_TRY(read_tiff_blocks(reader, error));
    ESK_TRY(esk_read_geotags(reader->tiff, raster, error));
    choose_absent_sample(reader);
    return ESK_OK;
}
