// A hash table from digests to indices, in an arena.
#ifndef ESK_BASE_TABLE_H
#define ESK_BASE_TABLE_H

#include "base/arena.h"
#include "base/hash.h"

/// Starts zeroed.
typedef struct esk_table {
    struct esk_table_entry *entries;
    size_t count, capacity;
} esk_table;

/// Whether `key` is there; if so, its index goes to `index`.
bool esk_table_find(const esk_table *table, esk_digest key, uint32_t *index);

/// Adds `key`, or replaces its index.
esk_status esk_table_put(esk_table *table, esk_digest key, uint32_t index, esk_arena *arena, esk_error *error);

#endif
