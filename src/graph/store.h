// Tiles in a host's store. A record is a tile's bytes, then a 16-byte checksum of those, its key and the format's
// version, so that one that is cut short, damaged, misfiled or from another version is simply not found.
#ifndef ESK_GRAPH_STORE_H
#define ESK_GRAPH_STORE_H

#include "graph/cache.h"

/// Leaves the tile's bytes NULL if the store has no good record of it, or has no functions.
esk_status esk_store_load(const esk_store *store, esk_digest key, esk_memory *memory, esk_tile *tile, esk_error *error);

esk_status esk_store_save(const esk_store *store, esk_digest key, esk_memory *memory, const esk_tile *tile,
                          esk_error *error);

#endif
