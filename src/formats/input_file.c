#include "formats/input_file.h"

#include "recipe/number.h"
#include "recipe/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/// A whole number of this many digits is exact as a double, and so is its power of ten.
#define EXACT_DIGITS 15

void esk_set_read_error(esk_error *error, esk_status status, const char *path, const char *format, ...) {
    esk_error_set(error, status, "cannot read '%s': ", path);
    va_list arguments;
    va_start(arguments, format);
    esk_error_append_list(error, format, arguments);
    va_end(arguments);
}

esk_status esk_fail_to_read(const char *path, esk_error *error) {
    const int cause = errno;
    return ESK_UNREADABLE(error, path, "%s", cause == EISDIR ? "it is a folder" : esk_cause(cause));
}

esk_status esk_input_open(const char *path, esk_input_file *file, esk_error *error) {
    *file = (esk_input_file){.path = path, .descriptor = esk_open_file(path, ESK_OPEN_READ_AT_ONCE)};
    esk_file_facts found;
    if (file->descriptor < 0 || !esk_look_at_open(file->descriptor, &found))
        return esk_fail_to_read(path, error);
    if (found.kind != ESK_FILE_PLAIN)
        return ESK_UNREADABLE(error, path, "it is a %s", found.kind == ESK_FILE_FOLDER ? "folder" : "pipe or a device");
    file->size = found.size;
    file->seconds = found.seconds, file->nanoseconds = found.nanoseconds;
    return file->size > 0 ? ESK_OK : ESK_UNREADABLE(error, path, "it is empty");
}

void esk_input_close(esk_input_file *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

esk_status esk_input_read(const esk_input_file *file, uint64_t offset, void *bytes, size_t size, esk_error *error) {
    for (size_t done = 0; done < size;) {
        const int64_t count = offset < file->size
                                  ? esk_read_some_at(file->descriptor, offset + done, (char *)bytes + done, size - done)
                                  : 0;
        if (count == 0)
            return ESK_UNREADABLE(error, file->path, "it is cut short");
        if (count < 0)
            return esk_fail_to_read(file->path, error);
        done += (size_t)count;
    }
    return ESK_OK;
}

esk_status esk_input_check_unchanged(const esk_input_file *file, esk_error *error) {
    esk_file_facts found;
    if (!esk_look_at_open(file->descriptor, &found))
        return esk_fail_to_read(file->path, error);
    if (found.size != file->size || found.seconds != file->seconds || found.nanoseconds != file->nanoseconds)
        return ESK_UNREADABLE(error, file->path, "it has changed since it was opened");
    return ESK_OK;
}

esk_status esk_find_beside(const char *path, const char *extension, esk_arena *arena, const char **found,
                           esk_error *error) {
    const int stem = (int)(strrchr(path, '.') + 1 - path);
    char *beside = esk_arena_print(arena, error, "%.*s%s", stem, path, extension);
    if (!beside)
        return ESK_ERROR_MEMORY;
    *found = NULL;
    for (int is_capital = 0; is_capital < 2 && !*found; is_capital++) {
        for (char *letter = beside + stem; *letter; letter++)
            if (*letter >= 'A')
                *letter = (char)(is_capital ? *letter & ~' ' : *letter | ' ');
        *found = esk_path_exists(beside) ? beside : NULL;
    }
    return ESK_OK;
}

static esk_status decode_input(const esk_input_file *file, size_t limit, esk_arena *scratch, esk_arena *arena,
                               const char **text, esk_error *error) {
    if (file->size > limit)
        return ESK_FAIL_TO_READ(error, ESK_ERROR_LIMIT, file->path, "it is past the limit of %zu bytes", limit);
    char *bytes;
    ESK_TAKE_RAW(bytes, (size_t)file->size, scratch, error);
    ESK_TRY(esk_input_read(file, 0, bytes, (size_t)file->size, error));
    esk_source source;
    const esk_status status = esk_text_decode(file->path, bytes, (size_t)file->size, arena, &source, error);
    if (status == ESK_ERROR_RECIPE)
        return ESK_UNREADABLE(error, file->path, "it holds zero bytes, so it is not text");
    *text = status == ESK_OK ? source.text : NULL;
    return status;
}

esk_status esk_read_text_file(const char *path, size_t limit, esk_arena *arena, const char **text, esk_error *error) {
    esk_input_file file;
    esk_arena scratch = {.memory = arena->memory};
    esk_status status = esk_input_open(path, &file, error);
    if (status == ESK_OK)
        status = decode_input(&file, limit, &scratch, arena, text, error);
    esk_arena_clear(&scratch);
    esk_input_close(&file);
    return status;
}

/// Most numbers in a grid are short, and one division of exact numbers rounds correctly (Clinger, 1990).
static size_t scan_short_number(const char *text, double *number) {
    double digits = 0, divisor = 1;
    size_t length = 0;
    for (bool has_point = false; length <= EXACT_DIGITS; length++) {
        const char next = text[length];
        if (next >= '0' && next <= '9') {
            digits = 10 * digits + (next - '0');
            divisor *= has_point ? 10 : 1;
        } else if (next == '.' && !has_point) {
            has_point = true;
        } else {
            *number = digits / divisor;
            return (next | 32) == 'e' ? 0 : length;
        }
    }
    return 0;
}

size_t esk_scan_signed(const char *text, double *number) {
    const size_t minus = text[0] < '0' || text[0] > '9' ? esk_minus_length(text) : 0, sign = minus + (text[0] == '+');
    if (!esk_starts_number(text + sign))
        return 0;
    size_t length = scan_short_number(text + sign, number);
    if (length == 0) {
        esk_literal literal;
        length = esk_scan_number(text + sign, &literal);
        *number = literal.value;
    }
    *number = minus ? -*number : *number;
    return sign + length;
}

void esk_add_notice(esk_notices *notices, const char *format, ...) {
    const size_t used = strlen(notices->lines), room = sizeof notices->lines - used;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(notices->lines + used, room, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length + 2 <= room)
        memcpy(notices->lines + used + length, "\n", 2);
}
