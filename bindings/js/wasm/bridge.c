// What the exported functions share.
#include "bridge.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

EXPORTED_AS(new_error) esk_error *new_error(void);

esk_error *new_error(void) {
    return calloc(1, sizeof(esk_error));
}

EXPORT(describe_error) {
    reply_number("line", error->line);
    reply_number("column", error->column);
    reply_text("message", error->message);
    return ESK_OK;
}

esk_status refuse(esk_error *error, esk_status status, const char *format, ...) {
    *error = (esk_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

void *take_memory(double count, size_t item_size, esk_error *error) {
    const double bytes = (count > 1 ? count : 1) * (double)item_size;
    void *block = bytes <= INT32_MAX ? malloc((size_t)bytes) : NULL;
    if (!block)
        refuse(error, ESK_ERROR_MEMORY, "out of memory: there is no room for %.0f bytes; ask for less at once", bytes);
    return block;
}

const esk_world *asked_world(void) {
    return ask_address("world");
}

static bool report_progress(void *user, double done) {
    (void)user;
    return tell_progress(done);
}

esk_progress asked_progress(void) {
    return (esk_progress){is_asked("progress") ? report_progress : NULL, NULL};
}

esk_grid asked_grid(void) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = (int64_t)ask_number("i0", 0);
    grid.j0 = (int64_t)ask_number("j0", 0);
    grid.k0 = (int64_t)ask_number("k0", 0);
    grid.nx = (int)ask_number("nx", grid.nx);
    grid.ny = (int)ask_number("ny", grid.ny);
    grid.nz = (int)ask_number("nz", grid.nz);
    grid.step = ask_number("step", grid.step);
    grid.x_offset = ask_number("xOffset", 0);
    grid.y_offset = ask_number("yOffset", 0);
    grid.z_offset = ask_number("zOffset", 0);
    grid.detail = ask_number("detail", 0);
    grid.progress = asked_progress();
    grid.cached_only = ask_number("cachedOnly", false) != 0;
    return grid;
}

esk_interval asked_interval(const char *key) {
    const double *ends = ask_address(key);
    return (esk_interval){ends[0], ends[1]};
}

esk_vector asked_vector(const char *key) {
    const double *parts = ask_address(key);
    return (esk_vector){parts[0], parts[1], parts[2]};
}

void reply_numbers(const char *key, const double *values, size_t count) {
    if (!values) {
        reply_text(key, NULL);
        return;
    }
    begin_list(key);
    for (size_t n = 0; n < count; n++)
        reply_number(NULL, values[n]);
    end_nested();
}

void reply_vector(const char *key, esk_vector vector) {
    reply_numbers(key, (const double[]){vector.x, vector.y, vector.z}, 3);
}
