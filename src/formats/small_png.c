#include "formats/small_png.h"

#include "formats/png_filter.h"

#include <libdeflate.h>

/// Past this, tiles take twice the time for a few bytes in a hundred.
#define SMALL_PNG_LEVEL 4

static void add_big_endian(esk_buffer *png, size_t word) {
    esk_buffer_add(png, (uint8_t[]){(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8), (uint8_t)word},
                   4);
}

static void add_png_chunk(esk_buffer *png, const char type[4], const uint8_t *bytes, size_t size) {
    add_big_endian(png, size);
    esk_buffer_add(png, type, 4);
    esk_buffer_add(png, bytes, size);
    if (png->status == ESK_OK)
        add_big_endian(png, libdeflate_crc32(0, png->bytes + png->size - size - 4, size + 4));
}

esk_status esk_encode_small_png(const uint8_t *pixels, int side, size_t pixel_size, esk_buffer *png) {
    const size_t row_size = pixel_size * (size_t)side, filtered_size = (row_size + 1) * (size_t)side;
    const size_t room = libdeflate_zlib_compress_bound(NULL, filtered_size);
    uint8_t *zeros, *filtered, *packed;
    ESK_TAKE(zeros, row_size, png->arena, png->error);
    ESK_TAKE_RAW(filtered, filtered_size, png->arena, png->error);
    ESK_TAKE_RAW(packed, room, png->arena, png->error);
    for (size_t j = 0; j < (size_t)side; j++) {
        const esk_png_row row = {pixels + j * row_size, j > 0 ? pixels + (j - 1) * row_size : zeros, row_size,
                                 pixel_size};
        uint8_t *out = filtered + j * (row_size + 1);
        esk_filter_row(esk_choose_filter(row, out), row, out);
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(SMALL_PNG_LEVEL);
    if (!compressor)
        return ESK_FAIL(png->error, ESK_ERROR_MEMORY, "out of memory for a compressor");
    const size_t packed_size = libdeflate_zlib_compress(compressor, filtered, filtered_size, packed, room);
    libdeflate_free_compressor(compressor);

    const uint8_t high = (uint8_t)(side >> 8), low = (uint8_t)side, depth = 8, color_type = pixel_size == 3 ? 2 : 0;
    const uint8_t header[] = {0, 0, high, low, 0, 0, high, low, depth, color_type, 0, 0, 0};
    esk_buffer_add(png, "\x89PNG\r\n\x1a\n", 8);
    add_png_chunk(png, "IHDR", header, sizeof header);
    add_png_chunk(png, "IDAT", packed, packed_size);
    add_png_chunk(png, "IEND", NULL, 0);
    return png->status;
}
