// Python runs a signal's handler only between bytecodes of its main thread, and during a call that thread may be asleep
// while others work. So a long call has a handler of its own, whose flag any working thread can see.
#include "glue.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#define SECONDS_BETWEEN_REPORTS 0.05

static atomic_bool is_interrupted;

// The main thread alone uses these. A listener may make calls of its own, and then the outermost holds the signal.
static bool is_signal_held;
static struct sigaction pythons_handler;

static void note_interrupt(int number) {
    (void)number;
    atomic_store(&is_interrupted, true);
}

static bool should_go_on(void *user, double done) {
    esk_python_watch *watch = user;
    if (watch->hears_interrupts && atomic_load(&is_interrupted))
        return false;
    if (!watch->listener.report)
        return true;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (now - watch->last_told < SECONDS_BETWEEN_REPORTS)
        return true;
    watch->last_told = now;
    return watch->listener.report(watch->listener.user, done);
}

esk_progress esk_python_begin_watch(esk_python_watch *watch) {
    if (watch->hears_interrupts && !is_signal_held) {
        struct sigaction ours = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
        sigemptyset(&ours.sa_mask);
        is_signal_held = watch->holds_signal = sigaction(SIGINT, &ours, &pythons_handler) == 0;
    }
    return (esk_progress){should_go_on, watch};
}

void esk_python_end_watch(esk_python_watch *watch) {
    if (watch->holds_signal) {
        sigaction(SIGINT, &pythons_handler, NULL);
        is_signal_held = watch->holds_signal = false;
        watch->was_interrupted = atomic_exchange(&is_interrupted, false);
    } else {
        watch->was_interrupted = watch->hears_interrupts && atomic_load(&is_interrupted);
    }
}

esk_status esk_python_sample(const esk_world *world, const char *layer, const esk_grid *grid, bool hears_interrupts,
                             float *values, esk_error *error) {
    esk_python_watch watch = {.hears_interrupts = hears_interrupts};
    esk_grid watched = *grid;
    watched.progress = esk_python_begin_watch(&watch);
    const esk_status status = esk_sample_grid(world, layer, &watched, values, error);
    esk_python_end_watch(&watch);
    return watch.was_interrupted ? ESK_ERROR_CANCELLED : status;
}

void esk_python_tabulate(const esk_features *features, size_t attribute_count, uint64_t *ids, esk_vector *positions,
                         double *attributes) {
    const size_t count = esk_feature_count(features);
    for (size_t n = 0; n < count; n++) {
        const esk_feature *feature = esk_feature_at(features, n);
        ids[n] = feature->id;
        positions[n] = feature->vertices[0];
        for (size_t column = 0; column < attribute_count; column++)
            attributes[column * count + n] = feature->attributes[column];
    }
}
