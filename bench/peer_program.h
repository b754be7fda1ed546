// Work in other processes: peers that another program runs and times, and our own where its memory is weighed.
#ifndef BENCH_PEER_PROGRAM_H
#define BENCH_PEER_PROGRAM_H

#include <stdbool.h>
#include <stdio.h>

/// The path of one of the scripts beside this file.
#define SCRIPT(name) (BENCH_FOLDER "/" name)

/// The variable that says where a peer is; NULL if it is not set, or is empty.
const char *peer_path(const char *variable);

/// Runs the command `words`, which end at NULL, on one thread, and reads the positive numbers that it prints. Returns
/// false if it fails, or prints too few.
bool ask_program(const char *const *words, double *numbers, size_t count);

/// The same, with floats as its standard input.
bool ask_program_about(const char *const *words, const float *values, size_t value_count, double *numbers,
                       size_t count);

typedef struct process_cost {
    double cpu_seconds, peak_bytes;
} process_cost;

/// Does some work in a child process. No other thread may be running. `name` is for the message if it fails.
process_cost run_apart(void (*work)(const void *context), const void *context, const char *name);

#endif
