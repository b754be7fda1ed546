// The curves that blend between samples.
#ifndef ESK_BASE_BLENDS_H
#define ESK_BASE_BLENDS_H

#include "base/compiler.h"

/// Eases from 0 to 1 as `t` does, and is level at both ends.
static inline double esk_ease(double t) {
    return t * t * (3 - 2 * t);
}

/// What each of four even samples counts for, at a place between the middle two.
typedef struct esk_spline_weights {
    double of[4];
} esk_spline_weights;

/// Catmull and Rom's spline, which passes through the samples.
static inline esk_spline_weights esk_catmull_rom(double t) {
    const double s = 1 - t;
    return (esk_spline_weights){
        {-0.5 * t * s * s, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t}};
}

/// The cubic B-spline, which is smoother and never overshoots.
static inline esk_spline_weights esk_b_spline(double t) {
    const double s = 1 - t;
    return (esk_spline_weights){{s * s * s * (1.0 / 6), 2.0 / 3 + t * t * (0.5 * t - 1),
                                 2.0 / 3 + s * s * (0.5 * s - 1), t * t * t * (1.0 / 6)}};
}

static inline double esk_spline(const esk_spline_weights *weights, double a, double b, double c, double d) {
    return (weights->of[0] * a + weights->of[1] * b) + (weights->of[2] * c + weights->of[3] * d);
}

#endif
