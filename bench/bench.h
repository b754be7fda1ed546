// What every group of benchmarks shares: the options, timing, and the report.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <esker/esker.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/// One run of the program.
typedef struct bench {
    const char *case_text; ///< Only cases whose name holds this are run; NULL for all.
    esk_simd simd;         ///< The one instruction set to time, or ESK_SIMD_BEST for each group's usual ones.
    const char *group;     ///< The group that is running.
    struct json_t *json;   ///< The rows so far, or NULL when they are printed as a table.
    int rows, targets, targets_met;
} bench;

/// Prints the message and ends the program: a benchmark has no use for half a measurement.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Fails with the error's message unless the status is ESK_OK.
void require(esk_status status, const esk_error *error);

/// A world that works on the calling thread alone; never NULL.
esk_world *one_thread_world(const char *recipe, esk_simd simd);

/// Zeroed memory for free(); never NULL.
void *allocate(size_t count, size_t item_size);

// race.c

/// One side of a comparison.
typedef struct contender {
    void (*run)(const void *context);
    const void *context;
    double seconds; ///< Its best time, once it has raced.
} contender;

/// Times the contenders in turns, so that a busy spell on the machine slows them all, and keeps the best of each.
void race(contender *contenders, size_t count);

/// The processor time that the program has used, for runs too long to race.
double cpu_seconds(void);

/// The time on a clock that never goes back.
double wall_seconds(void);

/// For work on one thread that takes seconds: the best of three turns each, in processor time.
void race_long(contender *contenders, size_t count);

// report.c

/// One line of the report. Its result is `peer_seconds / seconds`, or for a case about size `peer_bytes / bytes`.
typedef struct row {
    char name[96];
    const char *peer;
    double target;                ///< The least result that is good enough; 0 for a case that is only reported.
    double seconds, peer_seconds; ///< 0 for a side that did not run.
    double bytes, peer_bytes;     ///< 0 for a case about time.
    const char *absent;           ///< What was missing, when there is no result.
    char note[96];                ///< What else was measured, or nothing.
} row;

/// Names a row after its case and instruction set, and returns whether the options ask for it.
bool row_is_wanted(const bench *run, row *line, const char *name, esk_simd simd);

void report_begin(bench *run, bool as_json);
void report_row(bench *run, const row *line);
void report_end(bench *run);

// places.c

/// Finds a layer's features within `reach` of the origin, and returns how many there are. Unless `kind` is NULL, it
/// makes their nearest models, a few hundred at a time as a game would, and adds to `triangles`.
size_t build_layer(const esk_world *world, const char *name, double reach, const esk_model_kind *kind,
                   size_t *triangles);

/// A file's cases. The table in main.c makes groups of these.
typedef void bench_cases(bench *run);

bench_cases bench_noise, bench_land, bench_files, bench_render, bench_search, bench_view, bench_bindings;
bench_cases bench_height_meshes, bench_volume_meshes, bench_streaming, bench_levels_of_detail;
bench_cases bench_simulations, bench_shapes;
bench_cases bench_crowds, bench_hulls, bench_sight;
bench_cases bench_roads, bench_villages, bench_cities, bench_dungeons;
bench_cases bench_serve, bench_pieces;

#endif
