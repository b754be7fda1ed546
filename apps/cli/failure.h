// Failures travel as an esk_error, as they do in the library, and main reports them.
#ifndef CLI_FAILURE_H
#define CLI_FAILURE_H

#include <esker/base.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__clang__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else // MinGW would take the plain name for Microsoft's old printf.
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#endif

/// Returns from the calling function if `call` fails.
#define TRY(call)                        \
    do {                                 \
        const esk_status tried = (call); \
        if (tried != ESK_OK)             \
            return tried;                \
    } while (0)

/// Records that the call or its input was wrong, and yields that status.
#define REFUSE(error, ...) (set_failure(error, ESK_ERROR_ARGUMENT, __VA_ARGS__), ESK_ERROR_ARGUMENT)

void set_failure(esk_error *error, esk_status status, const char *format, ...) PRINTF_LIKE(3);

/// Puts where a failure happened before its message, and returns its status.
esk_status locate_failure(esk_error *error, const char *format, ...) PRINTF_LIKE(2);

/// Refuses a name that is none of `names`, with the nearest of them or else `advice`.
esk_status refuse_name(esk_error *error, const char *kind, const char *typed, const char *const *names, size_t count,
                       const char *advice);

/// Finds a name among `names`, in any letter case, or refuses it likewise.
esk_status choose_name(const char *typed, const char *kind, const char *const *names, size_t count, const char *advice,
                       size_t *choice, esk_error *error);

/// Like realloc, but ends the program with a report if there is no memory.
void *resize(void *block, size_t count, size_t item_size);

#endif
