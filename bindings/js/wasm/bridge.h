// How JavaScript and C talk. An exported function asks for its arguments by name, and builds its reply as JavaScript
// values, so the layout of no struct is known outside C. src/engine.js is the other side.
#ifndef ESKER_JS_BRIDGE_H
#define ESKER_JS_BRIDGE_H

#include <esker/esker.h>

#ifdef __wasm__
#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name))) name
#define EXPORTED_AS(name) __attribute__((export_name(#name)))
#else // For linters.
#define IMPORTED(name) name
#define EXPORTED_AS(name)
#endif

/// Begins a function that JavaScript calls by this name.
#define EXPORT(name)                                     \
    EXPORTED_AS(name) esk_status name(esk_error *error); \
    esk_status name(__attribute__((unused)) esk_error *error)

#define TRY(call)                        \
    do {                                 \
        const esk_status tried = (call); \
        if (tried != ESK_OK)             \
            return tried;                \
    } while (0)

// The request. JavaScript has checked its types, and what it points to lasts until the call returns.

/// A flag is 0 or 1.
double IMPORTED(ask_number)(const char *key, double fallback);
uint64_t IMPORTED(ask_bigint)(const char *key);
/// A handle, a text, an array, or an array of texts; NULL if there is none.
void *IMPORTED(ask_address)(const char *key);
/// The bytes in a text, or the items in an array.
size_t IMPORTED(ask_count)(const char *key);
bool IMPORTED(is_asked)(const char *key);

// The reply, which starts as an empty object. Within a list the key is NULL. All that is given is copied.

void IMPORTED(begin_object)(const char *key);
void IMPORTED(begin_list)(const char *key);
void IMPORTED(end_nested)(void);
void IMPORTED(reply_number)(const char *key, double value);
void IMPORTED(reply_bigint)(const char *key, uint64_t value);
void IMPORTED(reply_flag)(const char *key, bool value);
void IMPORTED(reply_handle)(const char *key, const void *handle);
/// NULL becomes null.
void IMPORTED(reply_text)(const char *key, const char *text);
void IMPORTED(reply_floats)(const char *key, const float *values, size_t count);
void IMPORTED(reply_words)(const char *key, const uint32_t *values, size_t count);
void IMPORTED(reply_bytes)(const char *key, const uint8_t *values, size_t count);

/// Passes the share done to the request's `progress`, and returns whether to go on.
bool IMPORTED(tell_progress)(double done);

// bridge.c

/// Sets `error`, and returns `status`.
esk_status refuse(esk_error *error, esk_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));

/// Memory for free(). The count is a double, so that a product of sides cannot wrap. On failure it sets `error`.
void *take_memory(double count, size_t item_size, esk_error *error);

const esk_world *asked_world(void);
esk_progress asked_progress(void);
esk_grid asked_grid(void);
esk_interval asked_interval(const char *key);
esk_vector asked_vector(const char *key);

/// A list; or null, if `values` is NULL.
void reply_numbers(const char *key, const double *values, size_t count);
void reply_vector(const char *key, esk_vector vector);

// features.c

/// A feature's id, as the text that GeoJSON has for it.
void reply_id(const char *key, uint64_t id);

// loader.c

/// A loader of the request's `files`. Those with one `serial` must be the same files.
esk_loader host_loader(uintptr_t serial);

#endif
