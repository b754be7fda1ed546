// Compressing pieces of one deflate stream (RFC 1951) apart from each other, so that a large stream takes little memory
// and many threads.
#ifndef ESK_FORMATS_DEFLATE_H
#define ESK_FORMATS_DEFLATE_H

#include "base/memory.h"

/// For one thread at a time.
typedef struct esk_deflater esk_deflater;

/// `level` runs from 1, the fastest, to 12. On failure `*deflater` still needs destroying.
esk_status esk_deflater_create(int level, esk_memory *memory, esk_deflater **deflater, esk_error *error);

/// NULL is allowed.
void esk_deflater_destroy(esk_deflater *deflater);

/// The most that a piece of `size` bytes can become.
size_t esk_deflate_bound(size_t size);

/// Compresses `size` bytes to whole bytes of deflate blocks that another piece can follow, unless it `is_last`.
esk_status esk_deflate_piece(esk_deflater *deflater, const uint8_t *bytes, size_t size, bool is_last, uint8_t *packed,
                             size_t *packed_size, esk_error *error);

#endif
