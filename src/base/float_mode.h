// The floating-point mode. Game engines flush denormals, and some change the rounding or trap on overflow; every public
// call and every job that computes runs between these two functions.
//
// The compiler may move arithmetic across them, so the work in between belongs in a function that takes its inputs from
// memory and leaves its results there.
#ifndef ESK_BASE_FLOAT_MODE_H
#define ESK_BASE_FLOAT_MODE_H

#include <stdint.h>

typedef struct esk_float_mode {
    uint64_t control;
    int rounding; ///< The C library's view, which strtod follows.
} esk_float_mode;

/// Sets IEEE 754's defaults on this thread (round to nearest, keep denormals, no traps) and returns the old mode.
esk_float_mode esk_float_mode_enter(void);

void esk_float_mode_leave(esk_float_mode saved);

#endif
