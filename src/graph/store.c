#include "graph/store.h"

/// Raise this when any op's tiles change their layout or their values.
#define TILE_FORMAT_VERSION 4

/// A tile is the machine's own structs, so a record is only for this release, on machines that lay those out alike.
static esk_digest key_of_record(esk_digest key) {
    const uint32_t layout[] = {TILE_FORMAT_VERSION, sizeof(size_t), _Alignof(double)};
    esk_digest_bytes(&key, layout, sizeof layout); // In the machine's order of bytes, which so counts too.
    esk_digest_text(&key, ESK_VERSION);
    return key;
}

static esk_digest checksum_record(esk_digest key, const void *bytes, size_t size) {
    esk_digest_bytes(&key, bytes, size);
    esk_digest_word(&key, size);
    return key;
}

esk_status esk_store_load(const esk_store *store, esk_digest key, esk_memory *memory, esk_tile *tile,
                          esk_error *error) {
    if (!store->get)
        return ESK_OK;
    char name[33];
    key = key_of_record(key);
    esk_spell_digest(key, name);
    const size_t size = store->get(store->user, name, NULL, 0);
    if (size < sizeof(esk_digest) || size > ESK_MAX_RECORD_BYTES)
        return ESK_OK;
    char *bytes = esk_allocate(memory, size, 1, error);
    if (!bytes)
        return ESK_ERROR_MEMORY;
    const size_t tile_size = size - sizeof(esk_digest);
    esk_digest checksum;
    if (store->get(store->user, name, bytes, size) == size) {
        memcpy(&checksum, bytes + tile_size, sizeof checksum);
        if (esk_digest_equal(checksum, checksum_record(key, bytes, tile_size))) {
            *tile = (esk_tile){bytes, tile_size};
            return ESK_OK;
        }
    }
    esk_release(memory, bytes);
    return ESK_OK;
}

esk_status esk_store_save(const esk_store *store, esk_digest key, esk_memory *memory, const esk_tile *tile,
                          esk_error *error) {
    if (!store->put || tile->size > ESK_MAX_RECORD_BYTES - sizeof(esk_digest))
        return ESK_OK;
    char name[33];
    key = key_of_record(key);
    esk_spell_digest(key, name);
    const esk_digest checksum = checksum_record(key, tile->bytes, tile->size);
    char *record = esk_allocate(memory, tile->size + sizeof checksum, 1, error);
    if (!record)
        return ESK_ERROR_MEMORY;
    memcpy(record, tile->bytes, tile->size);
    memcpy(record + tile->size, &checksum, sizeof checksum);
    store->put(store->user, name, record, tile->size + sizeof checksum);
    esk_release(memory, record);
    return ESK_OK;
}
