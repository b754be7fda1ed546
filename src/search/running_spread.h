// The mean and spread of numbers that come one at a time (Welford, 1962).
#ifndef ESK_SEARCH_RUNNING_SPREAD_H
#define ESK_SEARCH_RUNNING_SPREAD_H

#include "base/maths.h"

/// Starts zeroed.
typedef struct esk_running_spread {
    double count, mean, squares;
} esk_running_spread;

static inline void esk_add_to_spread(esk_running_spread *sum, double value) {
    const double offset = value - sum->mean;
    sum->mean += offset / ++sum->count;
    sum->squares += offset * (value - sum->mean);
}

/// The standard deviation; 0 of no numbers.
static inline double esk_spread_so_far(const esk_running_spread *sum) {
    return sqrt(sum->squares / ESK_MAX(sum->count, 1));
}

#endif
