// How well threads scale: two of them against two processes, which share nothing and so show what the machine allows.
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

#include "workload.h"

/// Fills in the times for doing `work` twice: on a world of two threads, and in two processes at once. No other thread
/// may be running, since it forks.
void race_threads_against_processes(const char *recipe, esk_simd simd, const workload *work, row *line);

#endif
