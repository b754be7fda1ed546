// Reading the first part of an OpenEXR file, with OpenEXRCore, one chunk of rows or one tile at a time.
#include "base/threads.h"
#include "formats/stored_raster.h"

#include <esker/io.h>

#include <errno.h>
#include <openexr.h>
#include <stdio.h>
#include <string.h>

#define MOST_EXR_CHANNELS 256

typedef struct exr_reader {
    esk_stored_raster *raster;
    exr_attr_box2i_t box;
    bool is_tiled;
    int channel_count, channels[4]; ///< In the file; and which of them each band is.
    size_t plane_size;              ///< Room for one channel of a chunk.

    esk_lock lock; ///< Guards all below.
    exr_context_t context;
    char fault[200]; ///< The library's first complaint.
} exr_reader;

/// The library reads ahead, so passing the end is no failure.
static int64_t read_for_exr(exr_const_context_t context, void *user, void *bytes, uint64_t size, uint64_t offset,
                            exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const esk_input_file *file = &((const exr_reader *)user)->raster->file;
    size = offset < file->size ? ESK_MIN(size, file->size - offset) : 0;
    return esk_input_read(file, offset, bytes, (size_t)size, NULL) == ESK_OK ? (int64_t)size : -1;
}

static int64_t size_for_exr(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const exr_reader *)user)->raster->file.size;
}

static void note_exr_fault(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)code;
    void *user = NULL;
    exr_reader *reader = context && exr_get_user_data(context, &user) == EXR_ERR_SUCCESS ? user : NULL;
    if (reader && !reader->fault[0])
        (void)snprintf(reader->fault, sizeof reader->fault, "%s", message);
}

static esk_status check_exr(const exr_reader *reader, exr_result_t result, esk_error *error) {
    if (result == EXR_ERR_SUCCESS)
        return ESK_OK;
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_MEMORY, reader->raster->file.path, "out of memory");
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return ESK_REFUSE_RASTER(reader->raster, error, "its compression is not one that is read; save it with ZIP");
    return ESK_REFUSE_RASTER(reader->raster, error, "it is cut short, or not a sound OpenEXR file: %s",
                             reader->fault[0] ? reader->fault : exr_get_default_error_message(result));
}

/// Each channel goes to a plane of its own, in its own type.
static exr_result_t run_exr_decoder(const exr_reader *reader, exr_decode_pipeline_t *decoder, unsigned char *planes) {
    for (int n = 0; n < decoder->channel_count; n++) {
        exr_coding_channel_info_t *channel = &decoder->channels[n];
        channel->decode_to_ptr = planes + (size_t)n * reader->plane_size;
        channel->user_pixel_stride = channel->user_bytes_per_element;
        channel->user_line_stride = channel->user_pixel_stride * channel->width;
    }
    const exr_result_t result = exr_decoding_choose_default_routines(reader->context, 0, decoder);
    return result == EXR_ERR_SUCCESS ? exr_decoding_run(reader->context, 0, decoder) : result;
}

/// Copies one band of the part of a chunk that lies in the window. The chunk starts at (x, y).
static void copy_exr_band(const exr_coding_channel_info_t *channel, int x, int y, esk_raster_window window, int bands,
                          float *samples) {
    const esk_number_form form = {channel->data_type == EXR_PIXEL_UINT ? ESK_UNSIGNED : ESK_FLOATING,
                                  channel->bytes_per_element, false};
    const int first = ESK_MAX(x, window.column), end = ESK_MIN(x + channel->width, window.column + window.width);
    for (int row = ESK_MAX(y, window.row); row < ESK_MIN(y + channel->height, window.row + window.height); row++) {
        const unsigned char *line = channel->decode_to_ptr + (ptrdiff_t)(row - y) * channel->user_line_stride;
        for (int column = first; column < end; column++) {
            double number;
            esk_unpack_numbers(form, line + (ptrdiff_t)(column - x) * form.bytes, 0, 1, &number);
            samples[((ptrdiff_t)(row - window.row) * window.width + (column - window.column)) * bands] = (float)number;
        }
    }
}

static exr_result_t copy_exr_chunk(const exr_reader *reader, int x, int y, esk_raster_window window,
                                   unsigned char *planes, float *pixels) {
    const esk_stored_raster *raster = reader->raster;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = reader->is_tiled
                              ? exr_read_tile_chunk_info(reader->context, 0, x / raster->block_width,
                                                         y / raster->block_height, 0, 0, &chunk)
                              : exr_read_scanline_chunk_info(reader->context, 0, reader->box.min.y + y, &chunk);
    if (result != EXR_ERR_SUCCESS)
        return result;
    // The library takes an uncompressed chunk's length on trust.
    const bool is_short = chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size;
    if (is_short || chunk.packed_size == 0 || chunk.data_offset + chunk.packed_size > raster->file.size)
        return EXR_ERR_CORRUPT_CHUNK;
    result = exr_decoding_initialize(reader->context, 0, &chunk, &decoder);
    if (result == EXR_ERR_SUCCESS)
        result = run_exr_decoder(reader, &decoder, planes);
    for (int band = 0; result == EXR_ERR_SUCCESS && band < raster->bands; band++)
        copy_exr_band(&decoder.channels[reader->channels[band]], x, y, window, raster->bands, pixels + band);
    exr_decoding_destroy(reader->context, &decoder);
    return result;
}

static esk_status fetch_exr(esk_stored_raster *raster, esk_raster_window window, unsigned char *pixels,
                            esk_error *error) {
    exr_reader *reader = raster->reader;
    unsigned char *planes = esk_allocate(&raster->memory, (size_t)reader->channel_count, reader->plane_size, error);
    if (!planes)
        return ESK_ERROR_MEMORY;
    const int width = raster->block_width, height = raster->block_height;
    exr_result_t result = EXR_ERR_SUCCESS;
    esk_lock_take(&reader->lock);
    for (int y = window.row / height * height; y < window.row + window.height; y += height)
        for (int x = window.column / width * width; result == EXR_ERR_SUCCESS && x < window.column + window.width;
             x += width)
            result = copy_exr_chunk(reader, x, y, window, planes, (void *)pixels);
    const esk_status status = check_exr(reader, result, error);
    esk_lock_give(&reader->lock);
    esk_release(&raster->memory, planes);
    return status;
}

/// The first channel with this name, alone or after a layer's; or -1.
static int find_exr_channel(const exr_attr_chlist_t *list, const char *name) {
    int in_layer = -1;
    for (int n = 0; n < list->num_channels; n++) {
        const char *whole = list->entries[n].name.str, *dot = strrchr(whole, '.');
        if (strcmp(whole, name) == 0)
            return n;
        if (in_layer < 0 && dot && strcmp(dot + 1, name) == 0)
            in_layer = n;
    }
    return in_layer;
}

/// Takes R, G and B; or else Y, R, or the first that is not alpha.
static esk_status choose_exr_channels(exr_reader *reader, esk_error *error) {
    esk_stored_raster *raster = reader->raster;
    const exr_attr_chlist_t *list;
    ESK_TRY(check_exr(reader, exr_get_channels(reader->context, 0, &list), error));
    reader->channel_count = list->num_channels;
    if (list->num_channels < 1 || list->num_channels > MOST_EXR_CHANNELS)
        return ESK_REFUSE_RASTER(raster, error, "it has %d channels, and 1 to %d are read", list->num_channels,
                                 MOST_EXR_CHANNELS);
    for (int n = 0; n < list->num_channels; n++)
        if (list->entries[n].x_sampling != 1 || list->entries[n].y_sampling != 1)
            return ESK_REFUSE_RASTER(raster, error, "some of its channels are subsampled; save it as RGB");
    const int red = find_exr_channel(list, "R"), green = find_exr_channel(list, "G"),
              blue = find_exr_channel(list, "B");
    const int grey = find_exr_channel(list, "Y"), alpha = find_exr_channel(list, "A");
    raster->bands = red >= 0 && green >= 0 && blue >= 0 ? 3 : 1;
    reader->channels[0] = raster->bands == 1 && grey >= 0 ? grey
                          : red >= 0                      ? red
                                                          : alpha == 0 && list->num_channels > 1;
    reader->channels[1] = green, reader->channels[2] = blue;
    if (alpha >= 0 && alpha != reader->channels[0])
        reader->channels[raster->bands++] = alpha;
    raster->form = (esk_number_form){ESK_FLOATING, sizeof(float), false};
    return ESK_OK;
}

static esk_status read_exr_layout(exr_reader *reader, esk_error *error) {
    esk_stored_raster *raster = reader->raster;
    exr_storage_t storage;
    ESK_TRY(check_exr(reader, exr_get_storage(reader->context, 0, &storage), error));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return ESK_REFUSE_RASTER(raster, error, "it is a deep image, with many samples in each pixel");
    const exr_attr_box2i_t *box = &reader->box;
    ESK_TRY(check_exr(reader, exr_get_data_window(reader->context, 0, &reader->box), error));
    ESK_TRY(
        esk_set_raster_size(raster, (double)box->max.x - box->min.x + 1, (double)box->max.y - box->min.y + 1, error));
    int32_t width = raster->width, height = 0;
    reader->is_tiled = storage == EXR_STORAGE_TILED;
    ESK_TRY(check_exr(reader,
                      reader->is_tiled ? exr_get_tile_sizes(reader->context, 0, 0, 0, &width, &height)
                                       : exr_get_scanlines_per_chunk(reader->context, 0, &height),
                      error));
    if (ESK_MIN(width, height) < 1 ||
        (double)width * height * sizeof(float) * reader->channel_count > ESK_MAX_HELD_BYTES)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_LIMIT, raster->file.path,
                                "one of its chunks is past the limit of %d bytes", ESK_MAX_HELD_BYTES);
    raster->block_width = width, raster->block_height = height;
    reader->plane_size = (size_t)width * (size_t)height * sizeof(float);
    return ESK_OK;
}

static void close_exr(esk_stored_raster *raster) {
    exr_reader *reader = raster->reader;
    if (reader->context)
        exr_finish(&reader->context);
    esk_lock_destroy(&reader->lock);
}

esk_status esk_open_exr(esk_stored_raster *raster, esk_error *error) {
    exr_reader *reader;
    ESK_TAKE(reader, 1, &raster->arena, error);
    reader->raster = raster;
    esk_lock_init(&reader->lock);
    raster->reader = reader, raster->fetch = fetch_exr, raster->close = close_exr;
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = reader;
    settings.error_handler_fn = note_exr_fault;
    settings.read_fn = read_for_exr, settings.size_fn = size_for_exr;
    errno = 0; // Without memory, the library may put a default in an attribute's place.
    const exr_result_t result = exr_start_read(&reader->context, raster->file.path, &settings);
    ESK_TRY(check_exr(reader, errno == ENOMEM ? EXR_ERR_OUT_OF_MEMORY : result, error));
    ESK_TRY(choose_exr_channels(reader, error));
    return read_exr_layout(reader, error);
}
