// The toolbox group's simulations, on one thread. Every run starts from a new world with an empty cache, and so also
// pays for the heights, for memory, and for sampling the result.

#include "bench.h"
#include "peer_program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILLING_RUNS = 5, ERODING_RUNS = 3, ERODED_SIDE = 512 };

static const double simulated_cell = 8;

/// A square of `side` samples, from node `first` on both axes.
typedef struct simulation_case {
    const char *name, *recipe;
    int64_t first;
    int side;
} simulation_case;

static size_t samples_of(const simulation_case *each) {
    return (size_t)each->side * (size_t)each->side;
}

/// Returns the processor seconds that it took.
static double sample_anew(const simulation_case *each, const char *layer, esk_simd simd, float *values) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = grid.j0 = each->first;
    grid.nx = grid.ny = each->side;
    grid.step = simulated_cell;
    esk_error error;
    const double start = cpu_seconds();
    esk_world *world = one_thread_world(each->recipe, simd);
    require(esk_sample_grid(world, layer, &grid, values, &error), &error);
    esk_world_destroy(world);
    return cpu_seconds() - start;
}

/// `planes` holds the heights, and then the same filled.
static void time_richdem(const simulation_case *each, const float *planes, row *line) {
    const char *python = peer_path("RICHDEM_PYTHON");
    if (!python) {
        line->absent = "no RichDEM: RICHDEM_PYTHON is not set";
        return;
    }
    char side[16];
    snprintf(side, sizeof side, "%d", each->side);
    const char *words[] = {python, "-B", SCRIPT("richdem_fill.py"), side, NULL};
    if (!ask_program_about(words, planes, 2 * samples_of(each), &line->peer_seconds, 1)) {
        line->peer_seconds = 0;
        line->absent = "no RichDEM: it did not run under RICHDEM_PYTHON, or did not agree";
    }
}

static void time_filling(const simulation_case *each, esk_simd simd, row *line) {
    float *planes = allocate(2 * samples_of(each), sizeof *planes);
    sample_anew(each, "drawn", simd, planes);
    line->seconds = INFINITY;
    for (int attempt = 0; attempt < FILLING_RUNS; attempt++)
        line->seconds = fmin(line->seconds, sample_anew(each, "height", simd, planes + samples_of(each)));
    time_richdem(each, planes, line);
    free(planes);
}

static void time_against_scalar(const simulation_case *each, esk_simd simd, row *line) {
    const size_t count = samples_of(each);
    float *scalar = allocate(2 * count, sizeof *scalar), *vector = scalar + count;
    line->seconds = line->peer_seconds = INFINITY;
    for (int attempt = 0; attempt < ERODING_RUNS; attempt++) {
        line->peer_seconds = fmin(line->peer_seconds, sample_anew(each, "height", ESK_SIMD_SCALAR, scalar));
        line->seconds = fmin(line->seconds, sample_anew(each, "height", simd, vector));
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): the bits are what must agree.
    if (memcmp(scalar, vector, count * sizeof *scalar) != 0)
        fail("%s: the scalar and the vector kernels disagree", each->name);
    free(scalar);
}

#define FILLED(extent, heights) "extent = " extent "; drawn = " heights "; height = fill_depressions(drawn, cell: 8m)"
#define ERODED(op) "height = " op "(900m * perlin(wavelength: 2km, octaves: 7), cell: 8m)"

static const simulation_case fillings[] = {
    {"fill_depressions, 1025^2 of hills", FILLED("8192m", "500m * perlin(wavelength: 2km, octaves: 8)"), -512, 1025},
    {"fill_depressions, 1025^2, rough", FILLED("8192m", "500m * perlin(wavelength: 1km, octaves: 8, persistence: 0.8)"),
     -512, 1025},
    {"fill_depressions, 4097^2 of hills", FILLED("32768m", "500m * perlin(wavelength: 2km, octaves: 8)"), -2048, 4097},
};

static const simulation_case erosions[] = {
    {"thermal, 512^2 of an endless world", ERODED("thermal"), 1 << 26, ERODED_SIDE},
    {"hydraulic, 512^2 of an endless world", ERODED("hydraulic"), 1 << 26, ERODED_SIDE},
};

static void run_case(bench *run, const simulation_case *each, esk_simd simd, row line,
                     void (*time)(const simulation_case *, esk_simd, row *)) {
    if (!row_is_wanted(run, &line, each->name, simd))
        return;
    if (esk_simd_available(simd))
        time(each, simd, &line);
    else
        line.absent = "this machine lacks the instruction set";
    report_row(run, &line);
}

void bench_simulations(bench *run) {
    for (size_t i = 0; i < COUNT(fillings); i++)
        run_case(run, &fillings[i], run->simd, (row){.peer = "RichDEM", .target = 2}, time_filling);
    for (size_t i = 0; i < COUNT(erosions); i++)
        run_case(run, &erosions[i], run->simd, (row){.peer = "our scalar", .target = 4}, time_against_scalar);
}
