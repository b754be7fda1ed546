#include "formats/deflate.h"
#include "support/support.h"

#include <stdlib.h>
#include <zlib.h>

#define PIECES 12
#define LARGEST_PIECE 400000

/// Noise gives stored blocks, a short piece a fixed code, and a long one of few symbols several dynamic blocks.
static void fill_piece(uint8_t *bytes, size_t size, uint64_t *stream) {
    static const double alphabets[] = {1, 2, 7, 60, 256};
    const double symbols = alphabets[(int)random_between(stream, 0, 5)];
    for (size_t n = 0; n < size; n++)
        bytes[n] = (uint8_t)random_between(stream, 0, symbols);
}

static void assert_inflates_to(uint8_t *packed, size_t packed_size, const uint8_t *plain, size_t size) {
    uint8_t *restored = malloc(size + 1);
    z_stream inflater = {.avail_in = (unsigned)packed_size, .next_out = restored, .avail_out = (unsigned)size + 1};
    inflater.next_in = packed;
    assert_int_equal(inflateInit2(&inflater, -MAX_WBITS), Z_OK);
    assert_int_equal(inflate(&inflater, Z_FINISH), Z_STREAM_END);
    assert_int_equal(inflater.avail_in, 0);
    assert_int_equal(inflater.total_out, size);
    assert_memory_equal(restored, plain, size);
    inflateEnd(&inflater);
    free(restored);
}

TEST(pieces_of_any_size_and_content_join_into_one_stream) {
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    uint8_t *plain = malloc((size_t)PIECES * LARGEST_PIECE),
            *packed = malloc(PIECES * esk_deflate_bound(LARGEST_PIECE));
    uint64_t stream = 1;
    for (int round = 0; round < 60; round++) {
        esk_deflater *deflater;
        esk_error error;
        ASSERT_OK(esk_deflater_create(1 + round % 6, &memory, &deflater, &error), error);
        size_t size = 0, packed_size = 0;
        for (int n = 0; n < PIECES; n++) {
            const size_t piece = (size_t)random_between(&stream, 1, n == round % PIECES ? LARGEST_PIECE : 300);
            fill_piece(plain + size, piece, &stream);
            size_t made;
            ASSERT_OK(
                esk_deflate_piece(deflater, plain + size, piece, n == PIECES - 1, packed + packed_size, &made, &error),
                error);
            assert_true(made <= esk_deflate_bound(piece));
            size += piece, packed_size += made;
        }
        assert_inflates_to(packed, packed_size, plain, size);
        esk_deflater_destroy(deflater);
    }
    assert_int_equal(memory.used, 0);
    free(plain);
    free(packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_any_size_and_content_join_into_one_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
