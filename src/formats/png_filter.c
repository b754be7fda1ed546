// The filters and the way to choose one are from the PNG specification, "Filtering" and "Filter selection".
#include "formats/png_filter.h"

#include "base/compiler.h"

#include <string.h>

static int16_t byte_distance(int16_t difference) {
    return (int16_t)ESK_MAX(difference, (int16_t)-difference);
}

/// In 16 bits and without branches, so that compilers vectorise it.
static uint8_t paeth_prediction(uint8_t left, uint8_t above, uint8_t corner) {
    const int16_t down = (int16_t)(above - corner), across = (int16_t)(left - corner);
    const int16_t from_left = byte_distance(down), from_above = byte_distance(across);
    const int16_t from_corner = byte_distance((int16_t)(down + across));
    const uint8_t other = from_above <= from_corner ? above : corner;
    return from_left <= ESK_MIN(from_above, from_corner) ? left : other;
}

static inline uint8_t filter_prediction(esk_png_filter filter, uint8_t left, uint8_t above, uint8_t corner) {
    switch (filter) {
    case ESK_FILTER_SUB: return left;
    case ESK_FILTER_UP: return above;
    case ESK_FILTER_AVERAGE: return (uint8_t)((left + above) / 2);
    case ESK_FILTER_PAETH: return paeth_prediction(left, above, corner);
    default: return 0;
    }
}

static inline void subtract_predictions(esk_png_filter filter, esk_png_row row, uint8_t *restrict out) {
    const uint8_t *pixels = row.pixels, *above = row.above;
    const size_t back = row.pixel_size;
    for (size_t n = 0; n < back; n++)
        out[n] = (uint8_t)(pixels[n] - filter_prediction(filter, 0, above[n], 0));
    for (size_t n = back; n < row.size; n++)
        out[n] = (uint8_t)(pixels[n] - filter_prediction(filter, pixels[n - back], above[n], above[n - back]));
}

void esk_filter_row(esk_png_filter filter, esk_png_row row, uint8_t *filtered) {
    *filtered++ = (uint8_t)filter;
    switch (filter) { // Each case becomes a loop of its own.
    case ESK_FILTER_NONE: memcpy(filtered, row.pixels, row.size); break;
    case ESK_FILTER_SUB: subtract_predictions(ESK_FILTER_SUB, row, filtered); break;
    case ESK_FILTER_UP: subtract_predictions(ESK_FILTER_UP, row, filtered); break;
    case ESK_FILTER_AVERAGE: subtract_predictions(ESK_FILTER_AVERAGE, row, filtered); break;
    case ESK_FILTER_PAETH: subtract_predictions(ESK_FILTER_PAETH, row, filtered); break;
    }
}

static uint32_t sum_of_differences(const uint8_t *differences, size_t size) {
    uint32_t sum = 0;
    for (size_t n = 0; n < size; n++)
        sum += ESK_MIN(differences[n], (uint8_t)-differences[n]);
    return sum;
}

esk_png_filter esk_choose_filter(esk_png_row row, uint8_t *scratch) {
    esk_png_filter best = ESK_FILTER_NONE;
    uint32_t least = UINT32_MAX;
    for (int filter = ESK_FILTER_NONE; filter <= ESK_FILTER_PAETH; filter++) {
        esk_filter_row((esk_png_filter)filter, row, scratch);
        const uint32_t sum = sum_of_differences(scratch + 1, row.size);
        if (sum < least)
            best = (esk_png_filter)filter, least = sum;
    }
    return best;
}
