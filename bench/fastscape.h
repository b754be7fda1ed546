// FastScape, a landscape evolution model, timed by fastscape.py under the Python that FASTSCAPE_PYTHON names.
#ifndef BENCH_FASTSCAPE_H
#define BENCH_FASTSCAPE_H

/// Seconds of processor time.
typedef struct fastscape_times {
    double all_steps, median_step;
    const char *absent; ///< Why there are none, or NULL.
} fastscape_times;

fastscape_times fastscape_time(int side, int steps);

#endif
