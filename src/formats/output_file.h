// Output files that appear whole or not at all. Each is written beside its destination, as a provisional file where the
// system allows, so that even a killed process leaves nothing, and is renamed into place at the end.
#ifndef ESK_FORMATS_OUTPUT_FILE_H
#define ESK_FORMATS_OUTPUT_FILE_H

#include "base/arena.h"
#include "formats/system.h"

#include <stdio.h>

/// Starts zeroed. The steps are locate, open, write and commit, and always discard at the end.
typedef struct esk_output_file {
    const char *path;   ///< As given, for messages.
    const char *target; ///< The path after symbolic links, in `folder`.
    const char *folder;
    bool exists;
    bool is_stream;          ///< A device or a pipe, which is written in place.
    esk_file_facts identity; ///< Of the target if it exists, or else of its folder.

    FILE *stream;
    uint64_t size, position;
    esk_memory *memory;
    char *buffer;         ///< The stream's, from `memory`.
    char *draft, *backup; ///< Hidden names for the new file, and for the old one while others may yet fail.
    bool has_draft, has_backup;
} esk_output_file;

/// Finds where `path` leads and checks that a file could go there, touching nothing.
esk_status esk_output_locate(esk_output_file *file, const char *path, esk_arena *arena, esk_error *error);

/// The last dot of the file's name as given and what follows it, or NULL.
const char *esk_output_extension(const esk_output_file *file);

/// Whether that is `extension`, in any letter case.
bool esk_output_has_extension(const esk_output_file *file, const char *extension);

/// Equal for two located files that are one, by whatever names.
esk_digest esk_output_place(const esk_output_file *file);

/// Whether a located file is the existing file at `path`.
bool esk_output_is(const esk_output_file *file, const char *path);

/// Fails at once if the disk has no room for `least_size` bytes.
esk_status esk_output_open(esk_output_file *file, uint64_t least_size, esk_arena *arena, esk_error *error);

esk_status esk_output_write(esk_output_file *file, const void *bytes, size_t size, esk_error *error);

/// Moves where the next write goes, perhaps past the end. A pipe refuses.
esk_status esk_output_seek(esk_output_file *file, uint64_t position, esk_error *error);

/// Ends the writing before the commit does, so that few files are open at once. Meanwhile it has a hidden name.
esk_status esk_output_close(esk_output_file *file, esk_error *error);

/// Puts all of the files in place, or none.
esk_status esk_output_commit(esk_output_file *const *files, size_t count, esk_error *error);

/// Removes whatever was not committed. The file's arena must still be alive.
void esk_output_discard(esk_output_file *file);

#endif
