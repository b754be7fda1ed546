// What the Python package cannot do well in Python: hear Ctrl-C during a call, and walk a million features.
#ifndef ESKER_PYTHON_GLUE_H
#define ESKER_PYTHON_GLUE_H

#include <esker/features.h>

/// Watches one long call. It starts zeroed, and the caller sets the first two.
typedef struct esk_python_watch {
    bool hears_interrupts; ///< Only on the main thread, which is where Python raises KeyboardInterrupt.
    esk_progress listener; ///< Told at most 20 times a second, since each time costs it the interpreter's lock.
    double last_told;
    bool holds_signal, was_interrupted;
} esk_python_watch;

/// Takes SIGINT over if the watch hears it, and returns the progress to give to the call.
ESK_API esk_progress esk_python_begin_watch(esk_python_watch *watch);

/// Gives SIGINT back, and sets `was_interrupted`. It is harmless if the watch has not begun.
ESK_API void esk_python_end_watch(esk_python_watch *watch);

/// esk_sample_grid under a watch with no listener. It gives ESK_ERROR_CANCELLED just if it was interrupted.
///
/// A grid can take only a millisecond, and pushes the interpreter out of the processor's cache, so that each further
/// call from Python would cost a hundredth of it.
ESK_API esk_status esk_python_sample(const esk_world *world, const char *layer, const esk_grid *grid,
                                     bool hears_interrupts, float *values, esk_error *error);

/// Writes each feature's id, its first vertex, and its attributes, all of the first attribute coming first.
ESK_API void esk_python_tabulate(const esk_features *features, size_t attribute_count, uint64_t *ids,
                                 esk_vector *positions, double *attributes);

#endif
