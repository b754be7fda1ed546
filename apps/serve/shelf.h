// Tiles that are made, by their tags. Past a limit of bytes, the one unused for longest goes. For one thread at a time.
#ifndef SERVE_SHELF_H
#define SERVE_SHELF_H

#include "body.h"

typedef struct shelf {
    size_t limit, bytes, count;
    struct shelved **buckets;
    size_t bucket_count; ///< A power of two.
    struct shelved *newest, *oldest;
} shelf;

void shelf_begin(shelf *tiles, size_t limit);
void shelf_release(shelf *tiles);

/// NULL if it is not there. The caller does not hold it.
body *shelf_find(shelf *tiles, const char *tag);

/// Holds a tile that is not there yet, unless it alone is past the limit.
void shelf_add(shelf *tiles, const char *tag, body *tile);

#endif
