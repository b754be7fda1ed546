// Small things that the scene's parts use, and the viewer around it too: errors, growing arrays, clocks and arithmetic.
#ifndef ESKER_VIEW_SUPPORT_H
#define ESKER_VIEW_SUPPORT_H

#include <esker/base.h>

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))
#define DEGREE (M_PI / 180)

#define SCENE_TRY(call)                  \
    do {                                 \
        const esk_status tried = (call); \
        if (tried != ESK_OK)             \
            return tried;                \
    } while (0)

/// Fills in `error`, which may be NULL, and returns `status`.
__attribute__((format(printf, 3, 4))) esk_status scene_fail(esk_error *error, esk_status status, const char *format,
                                                            ...);

static inline esk_status out_of_memory(esk_error *error) {
    scene_fail(error, ESK_ERROR_MEMORY, "there is no memory left for the scene");
    return ESK_ERROR_MEMORY;
}

/// For work that goes on after a failure. The last is kept, as its message is.
static inline void keep_failure(esk_status *kept, esk_status status) {
    *kept = status != ESK_OK ? status : *kept;
}

/// A growing array of items of one size. All zeros is an empty one.
typedef struct list {
    void *items;
    size_t count, room;
} list;

/// Adds `count` items at the end, for the caller to fill in. Returns NULL, and changes nothing, without the memory.
void *list_add(list *to, size_t count, size_t item_size);

void list_free(list *of);

/// Seconds on a clock that only goes forward.
double wall_seconds(void);

/// The processor time of the calling thread, which others' work does not stretch.
double thread_seconds(void);

/// NaN gives `low`.
static inline double clamp(double value, double low, double high) {
    const double raised = value > low ? value : low;
    return raised < high ? raised : high;
}

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A share from 0 to 1 as a byte.
static inline uint8_t byte_of(double share) {
    return (uint8_t)(255 * clamp(share, 0, 1) + 0.5);
}

/// 0xRRGGBB as three bytes.
static inline void store_color(uint32_t color, uint8_t bytes[3]) {
    bytes[0] = (uint8_t)(color >> 16), bytes[1] = (uint8_t)(color >> 8), bytes[2] = (uint8_t)color;
}

#endif
