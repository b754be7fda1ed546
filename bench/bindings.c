// The library as other languages see it.

#include "bench.h"
#include "peer_program.h"

#include <stdlib.h>
#include <unistd.h>

/// Returns why there are no times, or NULL. javascript.mjs times both sides in one process.
static const char *time_javascript(const char *wavelength, const char *octaves, row *line) {
    const char *modules = peer_path("JS_PEERS");
    if (!modules)
        return "no fastnoise-lite: JS_PEERS is not set";
    if (access(BENCH_JAVASCRIPT_PACKAGE, R_OK) != 0)
        return "no npm package: `make web` builds it";
    const char *words[] = {"node", SCRIPT("javascript.mjs"), BENCH_JAVASCRIPT_PACKAGE, modules, wavelength, octaves,
                           NULL};
    double seconds[2];
    if (!ask_program(words, seconds, COUNT(seconds)))
        return "the peer did not run from JS_PEERS";
    line->seconds = seconds[0], line->peer_seconds = seconds[1];
    return NULL;
}

static void bench_javascript(bench *run) {
    static const struct { const char *wavelength, *octaves; } cases[] = {{"1024", "8"}, {"33", "6"}, {"64", "1"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        row line = {.peer = "fastnoise-lite", .target = 10};
        char name[64];
        snprintf(name, sizeof name, "WebAssembly perlin, 1024x1024, wavelength %s, octaves %s", cases[i].wavelength,
                 cases[i].octaves);
        if (!row_is_wanted(run, &line, name, ESK_SIMD_BEST))
            continue;
        line.absent = time_javascript(cases[i].wavelength, cases[i].octaves, &line);
        report_row(run, &line);
    }
}

/// python.py times both sides in one process.
static void bench_python(bench *run) {
    static const char *const memories[] = {"reuse", "allocate"};
    for (size_t i = 0; i < COUNT(memories); i++) {
        row line = {.peer = "C", .target = 1 / 1.05};
        char name[64];
        snprintf(name, sizeof name, "Python perlin, 1024x1024, octaves 8, %s", memories[i]);
        if (!row_is_wanted(run, &line, name, ESK_SIMD_BEST))
            continue;
        const char *words[] = {BENCH_PYTHON, "-B", SCRIPT("python.py"), BENCH_PYTHON_PACKAGE, memories[i], NULL};
        double seconds[2];
        if (ask_program(words, seconds, COUNT(seconds)))
            line.seconds = seconds[0], line.peer_seconds = seconds[1];
        else
            line.absent = "Python with NumPy did not run";
        report_row(run, &line);
    }
}

void bench_bindings(bench *run) {
    bench_python(run);
    bench_javascript(run);
}
