// A picture as a PNG in memory, for those small enough to compress at one go.
#ifndef ESK_FORMATS_SMALL_PNG_H
#define ESK_FORMATS_SMALL_PNG_H

#include "formats/buffer.h"

/// Appends a square of grey or RGB, by whether a pixel has 1 byte or 3. The top row is first.
esk_status esk_encode_small_png(const uint8_t *pixels, int side, size_t pixel_size, esk_buffer *png);

#endif
