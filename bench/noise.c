// The noise group. Against a peer, both sides use one thread and fill the same buffer.

#include "libnoise.h"
#include "noise_cases.h"
#include "scaling.h"

#include <math.h>

/// What two threads must reach of the speed of two processes.
static const double scaling_target = 0.9;

/// Races esker, which is `sides[0]`, against the rest, which are ways of calling the peer, and records the best way.
static void race_sides(contender *sides, size_t count, const workload *work, row *line) {
    for (size_t i = 0; i < count; i++)
        workload_verify(work, &sides[i], i == 0 ? "esker" : line->peer);
    race(sides, count);

    line->seconds = sides[0].seconds;
    for (size_t i = 1; i < count; i++)
        line->peer_seconds = i == 1 ? sides[i].seconds : fmin(line->peer_seconds, sides[i].seconds);
}

static void against_fastnoise2(const noise_case *subject, esk_simd simd, const workload *work, row *line) {
    const sampler ours = sampler_create(noise_case_recipe(subject).text, simd, 1, work);
    fn2_sampler theirs;
    contender sides[] = {
        {.run = sampler_run, .context = &ours},
        {.run = fn2_run_positions, .context = &theirs},
        {.run = fn2_run_grids, .context = &theirs},
    };

    fn2_graph *graph = fn2_graph_create(simd, &line->absent);
    if (graph) {
        theirs = fn2_sampler_create(graph, noise_case_graph(subject, graph), work);
        race_sides(sides, work->layout.chunk > 0 ? 3 : 2, work, line);
        fn2_sampler_destroy(&theirs);
        fn2_graph_destroy(graph);
    } else {
        race_sides(sides, 1, work, line);
    }
    esk_world_destroy(ours.world);
}

static void against_libnoise(const noise_case *subject, esk_simd simd, const workload *work, row *line) {
    const sampler ours = sampler_create(noise_case_recipe(subject).text, simd, 1, work);
#ifdef BENCH_HAS_LIBNOISE
    const fractal shape = subject->fractal;
    const libnoise_sampler theirs = {shape.wavelength, shape.octaves, work->layout.side, work->values};
    contender sides[] = {{.run = sampler_run, .context = &ours}, {.run = libnoise_run, .context = &theirs}};
#else
    contender sides[] = {{.run = sampler_run, .context = &ours}};
    line->absent = "no libnoise: it was not found at build time";
#endif
    race_sides(sides, COUNT(sides), work, line);
    esk_world_destroy(ours.world);
}

static void against_processes(const noise_case *subject, esk_simd simd, const workload *work, row *line) {
    race_threads_against_processes(noise_case_recipe(subject).text, simd, work, line);
}

typedef void comparison(const noise_case *subject, esk_simd simd, const workload *work, row *line);

static void compare(bench *run, const noise_case *subject, esk_simd simd, const char *peer, comparison *against) {
    row line = {.peer = peer, .target = subject->target};
    if (!row_is_wanted(run, &line, subject->name, simd))
        return;

    if (esk_simd_available(simd)) {
        workload work = workload_create(*subject->layout);
        against(subject, simd, &work, &line);
        workload_destroy(&work);
    } else {
        line.absent = "this machine lacks the instruction set";
    }
    report_row(run, &line);
}

static void compare_all(bench *run, esk_simd simd) {
    for (size_t i = 0; noise_case_at(i); i++)
        compare(run, noise_case_at(i), simd, "FastNoise2", against_fastnoise2);

    noise_case perlin = *noise_case_at(0);
    perlin.name = "perlin against libnoise, 1024^2 grid, 8 octaves";
    perlin.target = 0;
    compare(run, &perlin, simd, "libnoise", against_libnoise);

    perlin.name = "two threads against two processes, 2048^2 grid";
    perlin.target = scaling_target;
    perlin.layout = &(const layout){.dims = 2, .side = 2048, .chunk = 2048};
    compare(run, &perlin, simd, "two processes", against_processes);
}

void bench_noise(bench *run) {
    if (run->simd != ESK_SIMD_BEST) {
        compare_all(run, run->simd);
        return;
    }
    compare_all(run, ESK_SIMD_AVX512);
    compare_all(run, ESK_SIMD_AVX2);
}
