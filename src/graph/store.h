// Tiles in a host's store. A record is a tile's bytes, then a 16-byte checksum of those and of its name. So one
// that is cut short, damaged or misfiled is simply not found, like one from another release or another kind of machine.
#ifndef ESK_GRAPH_STORE_H
#define ESK_GRAPH_STORE_H

#include "graph/cache.h"

/// Leaves the tile's bytes NULL if the store has no good record of it, or has no functions.
esk_status esk_store_load(const esk_store *store, esk_digest key, esk_memory *memory, esk_tile *tile, esk_error *error);

/// Passes over a tile that is too large for a record.
esk_status esk_store_save(const esk_store *store, esk_digest key, esk_memory *memory, const esk_tile *tile,
                          esk_error *error);

#endif
