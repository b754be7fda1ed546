// Open addressing with linear probing, kept at most half full.
#include "base/table.h"

typedef struct esk_table_entry {
    esk_digest key;
    uint32_t index;
    bool used;
} esk_table_entry;

/// The entry that holds `key`, or the free one where it belongs.
static esk_table_entry *probe_table(const esk_table *table, esk_digest key) {
    const size_t mask = table->capacity - 1;
    size_t at = (size_t)key.high & mask;
    while (table->entries[at].used && !esk_digest_equal(table->entries[at].key, key))
        at = (at + 1) & mask;
    return &table->entries[at];
}

bool esk_table_find(const esk_table *table, esk_digest key, uint32_t *index) {
    const esk_table_entry *entry = table->count > 0 ? probe_table(table, key) : NULL;
    if (!entry || !entry->used)
        return false;
    *index = entry->index;
    return true;
}

esk_status esk_table_put(esk_table *table, esk_digest key, uint32_t index, esk_arena *arena, esk_error *error) {
    if (2 * table->count >= table->capacity) {
        esk_table larger = {.count = table->count, .capacity = ESK_MAX(2 * table->capacity, 16)};
        ESK_TAKE(larger.entries, larger.capacity, arena, error);
        for (size_t i = 0; i < table->capacity; i++)
            if (table->entries[i].used)
                *probe_table(&larger, table->entries[i].key) = table->entries[i];
        *table = larger;
    }
    esk_table_entry *entry = probe_table(table, key);
    table->count += !entry->used;
    *entry = (esk_table_entry){key, index, true};
    return ESK_OK;
}
