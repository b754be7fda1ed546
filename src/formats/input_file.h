// A file that is being read, from any place and by any thread; and what its readers have to say about it.
#ifndef ESK_FORMATS_INPUT_FILE_H
#define ESK_FORMATS_INPUT_FILE_H

#include "base/arena.h"
#include "formats/system.h"

typedef struct esk_input_file {
    const char *path; ///< Borrowed.
    int descriptor;
    uint64_t size;
    uint64_t seconds, nanoseconds; ///< When it was last written to.
} esk_input_file;

/// Records "cannot read 'path': " and a printf-style cause, and yields the status.
#define ESK_FAIL_TO_READ(error, status, path, ...) (esk_set_read_error(error, status, path, __VA_ARGS__), (status))
#define ESK_UNREADABLE(error, path, ...) ESK_FAIL_TO_READ(error, ESK_ERROR_READ, path, __VA_ARGS__)

void esk_set_read_error(esk_error *error, esk_status status, const char *path, const char *format, ...)
    ESK_PRINTF(4, 5);

/// The same, with `errno` as the cause.
esk_status esk_fail_to_read(const char *path, esk_error *error);

/// Refuses all but an ordinary file with something in it. It needs closing even if this fails.
esk_status esk_input_open(const char *path, esk_input_file *file, esk_error *error);
void esk_input_close(esk_input_file *file);

/// Reads exactly `size` bytes.
esk_status esk_input_read(const esk_input_file *file, uint64_t offset, void *bytes, size_t size, esk_error *error);

/// Fails if the file has been written to since it was opened.
esk_status esk_input_check_unchanged(const esk_input_file *file, esk_error *error);

/// Looks for the file at `path` under another extension, which has no dot, in small letters or in capitals. `*found` is
/// NULL if there is none.
esk_status esk_find_beside(const char *path, const char *extension, esk_arena *arena, const char **found,
                           esk_error *error);

/// A whole file of at most `limit` bytes as UTF-8, from any encoding that recipes accept.
esk_status esk_read_text_file(const char *path, size_t limit, esk_arena *arena, const char **text, esk_error *error);

/// Reads the signed number at the start of `text`, whatever the locale, and returns its length or 0.
size_t esk_scan_signed(const char *text, double *number);

/// Lines for the user about how a file was read. Starts zeroed.
typedef struct esk_notices {
    char lines[2048];
} esk_notices;

void esk_add_notice(esk_notices *notices, const char *format, ...) ESK_PRINTF(2, 3);

#endif
