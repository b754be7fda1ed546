// Edits in a file: one blob, or several end to end.
#include "formats/input_file.h"
#include "formats/output_file.h"
#include "world/edits.h"
#include "world/world.h"

#include <esker/io.h>

#include <string.h>

#define MOST_EDIT_FILE_BYTES ((uint64_t)1 << 31)

static esk_status load_edits_from(esk_edits *edits, const esk_input_file *file, esk_arena *arena, esk_error *error) {
    char start[4] = {0}, *bytes = start;
    size_t size = (size_t)ESK_MIN(file->size, sizeof start);
    if (size == 0)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_READ, file->path, "it is empty");
    ESK_TRY(esk_input_read(file, 0, start, size, error));
    if (memcmp(start, "ESKE", sizeof start) == 0) { // Any other file is refused by its start, however large.
        if (file->size > MOST_EDIT_FILE_BYTES)
            return ESK_FAIL_TO_READ(error, ESK_ERROR_LIMIT, file->path, "it is past the limit of 2 GiB for edits");
        size = (size_t)file->size;
        ESK_TAKE_RAW(bytes, size, arena, error);
        ESK_TRY(esk_input_read(file, 0, bytes, size, error));
    }
    esk_error why;
    const esk_status status = esk_edits_load(edits, bytes, size, &why);
    return status == ESK_OK ? ESK_OK : ESK_FAIL_TO_READ(error, status, file->path, "%s", why.message);
}

esk_status esk_edits_read_file(esk_edits *edits, const char *path, esk_error *error) {
    if (!edits || !path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the list of edits or the path is NULL");
    esk_arena arena = {.memory = esk_world_memory(esk_world_under(edits))};
    esk_input_file file;
    esk_status status = esk_input_open(path, &file, error);
    if (status == ESK_OK)
        status = load_edits_from(edits, &file, &arena, error);
    esk_input_close(&file);
    esk_arena_clear(&arena);
    return status;
}

static esk_status save_edits_to(const esk_edits *edits, const char *path, esk_output_file *file, esk_arena *arena,
                                esk_error *error) {
    char *bytes = NULL;
    size_t room = 0, size;
    ESK_TRY(esk_output_locate(file, path, arena, error));
    while ((size = esk_edits_save(edits, 0, bytes, room)) > room) { // Another thread may be adding to them.
        room = size + size / 8;
        ESK_TAKE_RAW(bytes, room, arena, error);
    }
    ESK_TRY(esk_output_open(file, size, arena, error));
    ESK_TRY(esk_output_write(file, bytes, size, error));
    return esk_output_commit(&file, 1, error);
}

esk_status esk_edits_write_file(const esk_edits *edits, const char *path, esk_error *error) {
    if (!edits || !path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the list of edits or the path is NULL");
    esk_arena arena = {.memory = esk_world_memory(esk_world_under(edits))};
    esk_output_file file = {0};
    const esk_status status = save_edits_to(edits, path, &file, &arena, error);
    esk_output_discard(&file);
    esk_arena_clear(&arena);
    return status;
}
