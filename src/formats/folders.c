#include "formats/folders.h"

#include "formats/system.h"

#include <errno.h>
#include <string.h>

/// Copies the path as far as `end`, if a folder's name ends there.
static bool cut_at_folder(const esk_made_folders *made, size_t end, char part[ESK_PATH_ROOM]) {
    if (end < made->length && !esk_is_separator(made->path[end]))
        return false;
    memcpy(part, made->path, end);
    part[end] = '\0';
    return true;
}

/// 0 past the 64th.
static uint64_t bit_of_folder(const char *part) {
    uint64_t bit = 1;
    while (*++part)
        bit <<= esk_is_separator(*part);
    return bit;
}

int esk_make_folders(const char *path, size_t length, esk_made_folders *made) {
    *made = (esk_made_folders){path, length, 0};
    char part[ESK_PATH_ROOM];
    if (length >= sizeof part)
        return ENAMETOOLONG;
    for (size_t end = esk_root_length(path) + 1; end <= length; end++) {
        if (!cut_at_folder(made, end, part))
            continue;
        const int cause = esk_make_folder(part) ? 0 : errno;
        made->depths |= cause == 0 ? bit_of_folder(part) : 0;
        esk_file_facts found;
        if (!esk_look_at(part, &found))
            return cause == 0 || cause == EEXIST ? errno : cause;
        if (found.kind != ESK_FILE_FOLDER)
            return ENOTDIR;
    }
    return 0;
}

esk_status esk_make_output_folders(const char *path, esk_made_folders *made, esk_error *error) {
    const size_t folders = (size_t)(esk_last_part(path) - path);
    const int cause = esk_make_folders(path, folders > 0 ? folders - 1 : 0, made);
    if (cause == 0)
        return ESK_OK;
    return ESK_FAIL(error, cause == ENOTDIR || cause == ENAMETOOLONG ? ESK_ERROR_ARGUMENT : ESK_ERROR_WRITE,
                    "cannot make the folder '%.*s': %s", (int)ESK_MIN(made->length, 600), path,
                    esk_folder_failure(cause));
}

void esk_unmake_folders(const esk_made_folders *made) {
    char part[ESK_PATH_ROOM];
    for (size_t end = made->depths ? made->length : 0; end > 0; end--)
        if (cut_at_folder(made, end, part) && made->depths & bit_of_folder(part))
            esk_remove_folder(part);
}

const char *esk_folder_failure(int cause) {
    return cause == ENOTDIR ? "a file is in the folder's place" : esk_cause(cause);
}
