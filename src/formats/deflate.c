// libdeflate compresses several times as fast as zlib, but only writes whole streams. So each piece is compressed as a
// stream and then reopened: its last block loses the mark that says so, and an empty stored block pads it to a whole
// byte. zlib's inflate finds where that block begins and ends, as in Mark Adler's gzjoin.
#include "formats/deflate.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

/// The bits of zlib's `data_type`, after an inflate with Z_BLOCK.
#define INFLATE_UNUSED_BITS 63
#define INFLATE_IN_LAST_BLOCK 64
#define INFLATE_BETWEEN_BLOCKS 128

/// An empty stored block: three zero bits, padding to a byte, then a length of 0 and its complement.
#define STORED_HEADER_BITS 3
static const uint8_t empty_stored_lengths[] = {0, 0, 0xff, 0xff};

struct esk_deflater {
    esk_memory *memory;
    struct libdeflate_compressor *compressor; ///< From malloc: libdeflate's allocator can only be set process-wide.
    z_stream inflater;
    uint8_t discarded[1 << 17];
};

static void *allocate_for_zlib(void *memory, unsigned count, unsigned size) {
    return esk_allocate(memory, count, size, NULL);
}

static void release_for_zlib(void *memory, void *block) {
    esk_release(memory, block);
}

esk_status esk_deflater_create(int level, esk_memory *memory, esk_deflater **deflater, esk_error *error) {
    esk_deflater *made = *deflater = esk_allocate(memory, 1, sizeof *made, error);
    if (!made)
        return ESK_ERROR_MEMORY;
    made->memory = memory;
    made->compressor = libdeflate_alloc_compressor(level);
    made->inflater = (z_stream){.zalloc = allocate_for_zlib, .zfree = release_for_zlib, .opaque = memory};
    if (!made->compressor || inflateInit2(&made->inflater, -MAX_WBITS) != Z_OK)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for a compressor");
    return ESK_OK;
}

void esk_deflater_destroy(esk_deflater *deflater) {
    if (!deflater)
        return;
    inflateEnd(&deflater->inflater);
    libdeflate_free_compressor(deflater->compressor);
    esk_release(deflater->memory, deflater);
}

size_t esk_deflate_bound(size_t size) {
    return libdeflate_deflate_compress_bound(NULL, size) + 1 + sizeof empty_stored_lengths;
}

/// Finds the first bit of a stream's last block, and the bit after its end.
static esk_status find_last_block(esk_deflater *deflater, uint8_t *packed, size_t size, size_t *begin, size_t *end,
                                  esk_error *error) {
    z_stream *inflater = &deflater->inflater;
    inflateReset(inflater);
    inflater->next_in = packed, inflater->avail_in = (unsigned)size;
    for (*end = 0;;) {
        inflater->next_out = deflater->discarded, inflater->avail_out = sizeof deflater->discarded;
        const int result = inflate(inflater, Z_BLOCK);
        if (result == Z_MEM_ERROR)
            return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while compressing");
        if (result != Z_OK)
            return ESK_FAIL(error, ESK_ERROR_WRITE, "zlib cannot read what libdeflate wrote (code %d)", result);
        if (!(inflater->data_type & INFLATE_BETWEEN_BLOCKS))
            continue;
        *begin = *end;
        *end = 8 * (size - inflater->avail_in) - (size_t)(inflater->data_type & INFLATE_UNUSED_BITS);
        if (inflater->data_type & INFLATE_IN_LAST_BLOCK)
            return ESK_OK;
    }
}

esk_status esk_deflate_piece(esk_deflater *deflater, const uint8_t *bytes, size_t size, bool is_last, uint8_t *packed,
                             size_t *packed_size, esk_error *error) {
    *packed_size = libdeflate_deflate_compress(deflater->compressor, bytes, size, packed, esk_deflate_bound(size));
    if (is_last)
        return ESK_OK;
    size_t begin = 0, end = 0;
    ESK_TRY(find_last_block(deflater, packed, *packed_size, &begin, &end, error));
    packed[begin / 8] &= (uint8_t) ~(1U << begin % 8);

    packed[*packed_size] = 0;
    packed[end / 8] &= (uint8_t)((1U << end % 8) - 1);
    const size_t padded = (end + STORED_HEADER_BITS + 7) / 8;
    memcpy(packed + padded, empty_stored_lengths, sizeof empty_stored_lengths);
    *packed_size = padded + sizeof empty_stored_lengths;
    return ESK_OK;
}
