// Measuring the world in the background: every layer at one place, and the ground along a line.
#ifndef VIEW_GAUGES_H
#define VIEW_GAUGES_H

#include "errand.h"
#include "pose.h"

#define MOST_READINGS 96
#define PROFILE_POINTS 256

typedef struct reading {
    char layer[64], value[48];
} reading;

typedef struct probe_result {
    esk_vector place;
    double detail;
    reading readings[MOST_READINGS];
    size_t count;
} probe_result;

/// Starts zeroed.
typedef struct probe {
    probe_result last, job;
    errand runner;
} probe;

/// Keeps `last` up with a place. Returns whether it is behind.
bool probe_advance(probe *gauge, shared_world *world, esk_vector place, double detail);

/// The last value of a layer, in words; NULL if there is none.
const char *probe_value(const probe *gauge, const char *layer);

typedef struct ground_line {
    double from[2], to[2];
} ground_line;

typedef struct profile_result {
    ground_line line;
    double length; ///< 0 before the first.
    float heights[PROFILE_POINTS], water[PROFILE_POINTS];
} profile_result;

/// Starts zeroed.
typedef struct profile {
    bool is_shown;
    ground_line line;
    profile_result last, job;
    errand runner;
} profile;

/// Keeps `last` up with the line. Returns whether it is behind.
bool profile_advance(profile *gauge, shared_world *world);

#endif
