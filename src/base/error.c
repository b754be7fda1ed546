#include "base/error.h"

#include <stdio.h>
#include <string.h>

static void drop_cut_character(char *text) {
    size_t end = strlen(text);
    while (end > 0 && ((unsigned char)text[end - 1] & 0xc0) == 0x80)
        end--;
    if (end > 0 && (unsigned char)text[end - 1] >= 0xc0)
        text[end - 1] = '\0';
}

void esk_error_append_list(esk_error *error, const char *format, va_list arguments) {
    if (!error)
        return;
    const size_t used = strlen(error->message), room = sizeof error->message - used;
    const int wanted = vsnprintf(error->message + used, room, format, arguments);
    if (wanted >= 0 && (size_t)wanted >= room)
        drop_cut_character(error->message);
}

void esk_error_append(esk_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    esk_error_append_list(error, format, arguments);
    va_end(arguments);
}

void esk_error_set(esk_error *error, esk_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    error->line = error->column = 0;
    error->message[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    esk_error_append_list(error, format, arguments);
    va_end(arguments);
}

esk_status esk_read_sized(const void *given, void *defaults, size_t size, const char *type, esk_error *error) {
    if (!given)
        return ESK_OK;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > size)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "the %s gives its size as %zu, and this library's is %zu: start from its _DEFAULT macro, and "
                        "link a library at least as new as the headers",
                        type, given_size, size);
    memcpy(defaults, given, given_size);
    memcpy(defaults, &size, sizeof size);
    return ESK_OK;
}
