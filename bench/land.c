// The land group: erosion on one thread, against FastScape. Every run starts from a new world with an empty cache, and
// takes long enough that both sides count processor time, which a busy machine disturbs less than the clock.

#include "bench.h"
#include "peer_program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAP_CELLS = 1024,
    SETTLING_STEPS = 40, ///< What FastScape needs on that grid.
    CHUNK_SIDE = 256,
    WALK_CHUNKS = 16,
    TRIES = 2,
    PROBE_SIDE = 8,    ///< Land is sought at this many places a side,
    PROBE_CHUNKS = 32, ///< which lie this many chunks apart.
};

static const double island_cell = 8;

/// Where in an endless world chunks are timed, in metres.
static const double places[][2] = {{0, 0}, {-3e6, 7e6}, {9e8, -9e8}};

typedef struct trial {
    esk_simd simd;
    const char *continents;
    double cell; ///< Of `continents`, in metres.
} trial;

static void sample_heights(const esk_world *world, const esk_grid *grid, float *heights) {
    esk_error error;
    require(esk_sample_grid(world, "height", grid, heights, &error), &error);
}

static esk_grid square_grid(int64_t i0, int64_t j0, int side, double step) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = i0, grid.j0 = j0;
    grid.nx = grid.ny = side;
    grid.step = step;
    return grid;
}

/// Fails unless a run made finite heights, some of them land, within its cache's limit.
static void verify_run(const esk_world *world, const float *heights, size_t count) {
    bool has_land = false;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(heights[i]))
            fail("erosion gave no finite height for sample %zu", i);
        has_land |= heights[i] > 0;
    }
    const esk_cache_report cache = esk_world_cache(world);
    if (!has_land || cache.tiles_made == 0)
        fail("no land was eroded");
    if (cache.bytes > cache.limit)
        fail("the cache holds %zu bytes, past its limit of %zu", cache.bytes, cache.limit);
}

typedef struct walk_times {
    double first; ///< With making the world.
    double each_further;
} walk_times;

/// Samples `grid` in a new world, and then `further` more like it towards the east. Keeps the best of `tries`.
static walk_times time_walk(const char *recipe, esk_simd simd, esk_grid grid, int further, int tries) {
    const size_t count = (size_t)grid.nx * (size_t)grid.ny;
    float *heights = allocate(count, sizeof *heights);
    walk_times best = {INFINITY, INFINITY};
    for (int attempt = 0; attempt < tries; attempt++) {
        double start = cpu_seconds();
        esk_world *world = one_thread_world(recipe, simd);
        sample_heights(world, &grid, heights);
        best.first = fmin(best.first, cpu_seconds() - start);
        verify_run(world, heights, count);

        start = cpu_seconds();
        esk_grid next = grid;
        for (int i = 0; i < further; i++) {
            next.i0 += grid.nx;
            sample_heights(world, &next, heights);
        }
        if (further > 0)
            best.each_further = fmin(best.each_further, (cpu_seconds() - start) / further);
        esk_world_destroy(world);
    }
    free(heights);
    return best;
}

/// The same island at any size, so that its share of land stays the same.
static double time_island(const trial *setting, int cells, int tries) {
    char recipe[512];
    snprintf(recipe, sizeof recipe,
             "side = %gm\n"
             "extent = side\n"
             "shore = radial(radius: 0.45 * side) + 0.3 * simplex(wavelength: 0.3 * side, octaves: 5)\n"
             "ranges = perlin(wavelength: 0.4 * side, octaves: 4, fractal: ridged)\n"
             "land = erode(0.1 * side * shore * (0.6 + 0.4 * ranges), cell: %gm)\n"
             "height = land.height\n",
             cells * island_cell, island_cell);
    const esk_grid whole = square_grid(-cells / 2, -cells / 2, cells + 1, island_cell);
    return time_walk(recipe, setting->simd, whole, 0, tries).first;
}

/// The chunk on the highest of some probes around a place, since the sea may be cheaper than land.
static esk_grid find_high_chunk(const trial *setting, const double place[2]) {
    const int64_t stride = (int64_t)PROBE_CHUNKS * CHUNK_SIDE;
    const double spacing = (double)stride * setting->cell;
    esk_grid probes = square_grid((int64_t)(place[0] / spacing), (int64_t)(place[1] / spacing), PROBE_SIDE, spacing);
    probes.detail = CHUNK_SIDE * setting->cell;
    float heights[PROBE_SIDE * PROBE_SIDE];
    esk_world *world = one_thread_world(setting->continents, setting->simd);
    sample_heights(world, &probes, heights);
    esk_world_destroy(world);

    int highest = 0;
    for (int i = 0; i < PROBE_SIDE * PROBE_SIDE; i++)
        highest = heights[i] > heights[highest] ? i : highest;
    return square_grid((probes.i0 + highest % PROBE_SIDE) * stride, (probes.j0 + highest / PROBE_SIDE) * stride,
                       CHUNK_SIDE, setting->cell);
}

static walk_times time_slowest_place(const trial *setting, int further) {
    walk_times slowest = {0, 0};
    for (size_t i = 0; i < COUNT(places); i++) {
        const esk_grid chunk = find_high_chunk(setting, places[i]);
        const walk_times times = time_walk(setting->continents, setting->simd, chunk, further, TRIES);
        slowest = (walk_times){fmax(slowest.first, times.first), fmax(slowest.each_further, times.each_further)};
    }
    return slowest;
}

/// What fastscape.py prints.
enum { ALL_STEPS, MEDIAN_STEP, FASTSCAPE_FIGURES };

/// Returns why there are no figures, or NULL.
static const char *time_fastscape(double seconds[FASTSCAPE_FIGURES]) {
    const char *python = peer_path("FASTSCAPE_PYTHON");
    if (!python)
        return "no FastScape: FASTSCAPE_PYTHON is not set";
    char side[16], steps[16];
    snprintf(side, sizeof side, "%d", MAP_CELLS + 1);
    snprintf(steps, sizeof steps, "%d", SETTLING_STEPS);
    const char *words[] = {python, "-B", SCRIPT("fastscape.py"), side, steps, NULL};
    return ask_program(words, seconds, FASTSCAPE_FIGURES) ? NULL
                                                          : "no FastScape: it did not run under FASTSCAPE_PYTHON";
}

/// FastScape runs once, when a case first needs it.
static double against_fastscape(row *line, int figure) {
    static double seconds[FASTSCAPE_FIGURES];
    static const char *absent;
    if (!absent && seconds[figure] == 0)
        absent = time_fastscape(seconds);
    line->absent = absent;
    return absent ? 0 : seconds[figure];
}

static void time_whole_map(const trial *setting, row *line) {
    line->peer_seconds = against_fastscape(line, ALL_STEPS);
    line->seconds = time_island(setting, MAP_CELLS, TRIES);
}

static void time_cold_chunk(const trial *setting, row *line) {
    line->peer_seconds = against_fastscape(line, MEDIAN_STEP);
    line->seconds = time_slowest_place(setting, 0).first;
}

static void time_further_chunk(const trial *setting, row *line) {
    line->peer_seconds = against_fastscape(line, MEDIAN_STEP);
    line->seconds = time_slowest_place(setting, WALK_CHUNKS).each_further;
}

static void time_larger_map(const trial *setting, row *line) {
    line->peer_seconds = 16 * time_island(setting, MAP_CELLS, TRIES);
    line->seconds = time_island(setting, 4 * MAP_CELLS, 1);
}

static const struct land_case {
    const char *name, *peer;
    double target;
    void (*time)(const trial *setting, row *line);
} land_cases[] = {
    {"1025^2 eroded from nothing, against 40 steps", "FastScape", 30, time_whole_map},
    {"cold 256^2 chunk, against one step", "FastScape", 1, time_cold_chunk},
    {"each further chunk, against one step", "FastScape", 15, time_further_chunk},
    {"16 times the area, 4097^2", "16 x 1025^2", 16.0 / 18, time_larger_map},
};

static double read_cell(const char *recipe) {
    esk_world *world = one_thread_world(recipe, ESK_SIMD_BEST);
    double cell = 0;
    for (size_t i = 0; esk_world_parameter_at(world, i); i++)
        if (strcmp(esk_world_parameter_at(world, i)->name, "cell") == 0)
            cell = esk_world_parameter_at(world, i)->value;
    esk_world_destroy(world);
    return cell;
}

void bench_land(bench *run) {
    const char *continents = esk_preset_find("continents")->text;
    const trial setting = {run->simd, continents, read_cell(continents)};
    for (const struct land_case *each = land_cases; each < land_cases + COUNT(land_cases); each++) {
        row line = {.peer = each->peer, .target = each->target};
        if (!row_is_wanted(run, &line, each->name, run->simd))
            continue;
        if (esk_simd_available(run->simd))
            each->time(&setting, &line);
        else
            line.absent = "this machine lacks the instruction set";
        report_row(run, &line);
    }
}
