// PNG's row filters, which turn pixels into small differences that compress well.
#ifndef ESK_FORMATS_PNG_FILTER_H
#define ESK_FORMATS_PNG_FILTER_H

#include <stddef.h>
#include <stdint.h>

/// The numbers are those of the PNG specification.
typedef enum esk_png_filter {
    ESK_FILTER_NONE,
    ESK_FILTER_SUB,
    ESK_FILTER_UP,
    ESK_FILTER_AVERAGE,
    ESK_FILTER_PAETH,
} esk_png_filter;

/// A row of pixels and the one above it, which for the first row is zeros.
typedef struct esk_png_row {
    const uint8_t *pixels, *above;
    size_t size, pixel_size; ///< In bytes.
} esk_png_row;

/// Writes the filter's number and then the filtered row: `row.size + 1` bytes.
void esk_filter_row(esk_png_filter filter, esk_png_row row, uint8_t *filtered);

/// The filter that leaves the smallest differences. `scratch` has room for a filtered row.
esk_png_filter esk_choose_filter(esk_png_row row, uint8_t *scratch);

#endif
