// Where an output's path leads, and whether a file could go there.
#include "formats/output_file.h"

#include "base/suggest.h"

#include <errno.h>
#include <string.h>

#define MOST_SYMBOLIC_LINKS 40

/// Unlike realpath, this also follows a link to a file that does not exist yet.
static esk_status follow_links(esk_output_file *file, esk_arena *arena, esk_error *error) {
    esk_path link;
    for (int hops = 0; hops < MOST_SYMBOLIC_LINKS && esk_read_link(file->target, &link); hops++) {
        const int kept = esk_root_length(link.text) > 0 ? 0 : (int)(esk_last_part(file->target) - file->target);
        file->target = esk_arena_print(arena, error, "%.*s%s", kept, file->target, link.text);
        if (!file->target)
            return ESK_ERROR_MEMORY;
    }
    return ESK_OK;
}

static esk_status locate_folder(esk_output_file *file, esk_arena *arena, esk_error *error) {
    const size_t length = (size_t)(esk_last_part(file->target) - file->target);
    file->folder = length > 0 ? esk_arena_copy(arena, file->target, length, error) : "./";
    if (!file->folder)
        return ESK_ERROR_MEMORY;
    if (!file->exists && !esk_look_at(file->folder, &file->identity))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': the folder '%s' does not exist", file->path,
                        file->folder);
    return ESK_OK;
}

esk_status esk_output_locate(esk_output_file *file, const char *path, esk_arena *arena, esk_error *error) {
    if (!path || !*path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an output has no file name");
    *file = (esk_output_file){.path = path, .target = path};
    file->exists = esk_look_at(path, &file->identity);
    const int cause = file->exists ? 0 : errno;
    if (cause != 0 && cause != ENOENT)
        return ESK_FAIL(error, cause == EACCES ? ESK_ERROR_WRITE : ESK_ERROR_ARGUMENT, "cannot write '%s': %s", path,
                        esk_cause(cause));
    if (file->exists ? file->identity.kind == ESK_FILE_FOLDER : !*esk_last_part(path))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': it is a folder; name a file in it", path);
    // Renaming would replace a read-only file, against its owner's wish.
    if (file->exists && !esk_may_write(path))
        return ESK_FAIL(error, ESK_ERROR_WRITE, "cannot write '%s': %s", path, esk_cause(errno));
    file->is_stream = file->identity.kind == ESK_FILE_STREAM;
    if (file->is_stream)
        return ESK_OK;
    ESK_TRY(follow_links(file, arena, error));
    return locate_folder(file, arena, error);
}

const char *esk_output_extension(const esk_output_file *file) {
    return strrchr(esk_last_part(file->path), '.');
}

bool esk_output_has_extension(const esk_output_file *file, const char *extension) {
    return esk_output_extension(file) && esk_same_but_for_case(esk_output_extension(file), extension);
}

esk_digest esk_output_place(const esk_output_file *file) {
    esk_digest place = esk_digest_of_name(file->exists ? "" : esk_last_part(file->target));
    esk_digest_word(&place, file->identity.disk);
    esk_digest_word(&place, file->identity.number);
    return place;
}

bool esk_output_is(const esk_output_file *file, const char *path) {
    esk_file_facts other;
    return file->exists && esk_look_at(path, &other) && esk_are_one_file(&file->identity, &other);
}
