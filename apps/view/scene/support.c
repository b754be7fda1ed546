#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

esk_status scene_fail(esk_error *error, esk_status status, const char *format, ...) {
    if (!error)
        return status;
    *error = (esk_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

void *list_add(list *to, size_t count, size_t item_size) {
    if (!to->items || to->count + count > to->room) {
        const size_t room = 2 * to->room + count + 1;
        void *larger = room <= SIZE_MAX / item_size ? realloc(to->items, room * item_size) : NULL;
        if (!larger)
            return NULL;
        to->items = larger, to->room = room;
    }
    to->count += count;
    return (char *)to->items + (to->count - count) * item_size;
}

void list_free(list *of) {
    free(of->items);
    *of = (list){0};
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}
