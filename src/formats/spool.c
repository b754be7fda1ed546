#include "formats/spool.h"

#include <errno.h>
#include <string.h>

/// Enough for 4097 by 4097 floats.
#define MOST_BYTES_IN_MEMORY (65 << 20)

static esk_status fail_to_spool(const esk_spool *spool, esk_error *error) {
    const int cause = errno;
    return ESK_FAIL_TO_READ(error, ESK_ERROR_WRITE, spool->file.path,
                            "it must be unpacked into '%s': %s\nTMPDIR names another folder",
                            esk_temporary_folder().text, esk_cause(cause));
}

esk_status esk_spool_open(uint64_t size, const char *path, esk_memory *memory, esk_spool *spool, esk_error *error) {
    *spool = (esk_spool){.memory = memory, .file = {.path = path, .descriptor = -1, .size = size}};
    if (size <= MOST_BYTES_IN_MEMORY) {
        spool->bytes = esk_allocate(memory, (size_t)size, 1, NULL);
        return spool->bytes ? ESK_OK : ESK_FAIL_TO_READ(error, ESK_ERROR_MEMORY, path, "out of memory");
    }
    spool->file.descriptor = esk_open_temporary(esk_temporary_folder().text);
    return spool->file.descriptor >= 0 ? ESK_OK : fail_to_spool(spool, error);
}

void esk_spool_close(esk_spool *spool) {
    if (!spool->memory)
        return;
    esk_release(spool->memory, spool->bytes);
    esk_input_close(&spool->file);
}

esk_status esk_spool_write(const esk_spool *spool, uint64_t offset, const void *bytes, size_t size, esk_error *error) {
    if (!spool->bytes)
        return esk_write_all_at(spool->file.descriptor, offset, bytes, size) ? ESK_OK : fail_to_spool(spool, error);
    memcpy(spool->bytes + offset, bytes, size);
    return ESK_OK;
}

esk_status esk_spool_read(const esk_spool *spool, uint64_t offset, void *bytes, size_t size, esk_error *error) {
    if (!spool->bytes)
        return esk_input_read(&spool->file, offset, bytes, size, error);
    memcpy(bytes, spool->bytes + offset, size);
    return ESK_OK;
}
