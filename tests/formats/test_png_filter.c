#include "formats/png_filter.h"
#include "support/support.h"

#include <stdlib.h>

#define ROW_SIZE 6006

/// The predictions in the specification's own terms.
static int predict(int filter, int a, int b, int c) {
    const int p = a + b - c, pa = abs(p - a), pb = abs(p - b), pc = abs(p - c);
    const int b_or_c = pb <= pc ? b : c;
    return (int[]){0, a, b, (a + b) / 2, pa <= pb && pa <= pc ? a : b_or_c}[filter];
}

static void assert_filter_as_specified(int filter, esk_png_row row) {
    uint8_t filtered[ROW_SIZE + 1];
    esk_filter_row((esk_png_filter)filter, row, filtered);
    assert_int_equal(filtered[0], filter);
    for (size_t n = 0; n < row.size; n++) {
        const bool has_left = n >= row.pixel_size;
        const int a = has_left ? row.pixels[n - row.pixel_size] : 0, c = has_left ? row.above[n - row.pixel_size] : 0;
        assert_int_equal((uint8_t)(filtered[n + 1] + predict(filter, a, row.above[n], c)), row.pixels[n]);
    }
}

TEST(each_filter_is_undone_by_the_specified_prediction) {
    uint8_t pixels[ROW_SIZE], above[ROW_SIZE];
    uint64_t stream = 1;
    for (size_t n = 0; n < ROW_SIZE; n++) {
        const double symbols = n < ROW_SIZE / 2 ? 256 : 5; // Few symbols make ties.
        pixels[n] = (uint8_t)random_between(&stream, 0, symbols);
        above[n] = (uint8_t)random_between(&stream, 0, symbols);
    }
    for (int filter = ESK_FILTER_NONE; filter <= ESK_FILTER_PAETH; filter++)
        for (size_t pixel_size = 1; pixel_size <= 3; pixel_size++)
            assert_filter_as_specified(filter, (esk_png_row){pixels, above, ROW_SIZE, pixel_size});
}

TEST(the_filter_that_predicts_a_row_is_chosen) {
    uint8_t noise[64], ramp[64], scratch[65];
    uint64_t stream = 2;
    for (size_t n = 0; n < 64; n++)
        noise[n] = (uint8_t)random_between(&stream, 0, 256), ramp[n] = (uint8_t)(100 + n);
    assert_int_equal(esk_choose_filter((esk_png_row){noise, noise, 64, 1}, scratch), ESK_FILTER_UP);
    assert_int_equal(esk_choose_filter((esk_png_row){ramp, noise, 64, 1}, scratch), ESK_FILTER_SUB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_filter_is_undone_by_the_specified_prediction),
        cmocka_unit_test(the_filter_that_predicts_a_row_is_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
