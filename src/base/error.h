// Reporting a failure, and passing one on.
#ifndef ESK_BASE_ERROR_H
#define ESK_BASE_ERROR_H

#include "base/compiler.h"

#include <esker/base.h>

#include <stdarg.h>

/// Returns from the calling function if `call` fails. Not for use while holding something that needs releasing.
#define ESK_TRY(call)                        \
    do {                                     \
        const esk_status esk_tried = (call); \
        if (esk_tried != ESK_OK)             \
            return esk_tried;                \
    } while (0)

/// Records a status and a printf-style message in `error`, which may be NULL, and yields the status.
#define ESK_FAIL(error, status, ...) (esk_error_set(error, status, __VA_ARGS__), (status))

void esk_error_set(esk_error *error, esk_status status, const char *format, ...) ESK_PRINTF(3, 4);

/// Adds to the message, cutting it at a whole character when it is full.
void esk_error_append(esk_error *error, const char *format, ...) ESK_PRINTF(2, 3);
void esk_error_append_list(esk_error *error, const char *format, va_list arguments) ESK_PRINTF(2, 0);

/// Copies a caller's options or request, which begins with its own size, over `defaults`. An older, smaller struct
/// keeps the defaults that it lacks; NULL keeps them all. `type` names the struct in messages.
esk_status esk_read_sized(const void *given, void *defaults, size_t size, const char *type, esk_error *error);

#endif
