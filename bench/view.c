// The view group: the viewer's scene against its budgets. esker-view-timing does the measuring, a process for each
// case.

#include "bench.h"
#include "peer_program.h"

#include <stdlib.h>

#ifndef BENCH_VIEW_TIMING
#define BENCH_VIEW_TIMING NULL
#endif

enum { MOST_FIGURES = 3 };

static void note_slowest(row *line, const double *figures) {
    snprintf(line->note, sizeof line->note, "the slowest %.0f ms", 1e3 * figures[1]);
}

static void note_mean(row *line, const double *figures) {
    snprintf(line->note, sizeof line->note, "the mean %.2f ms", 1e3 * figures[1]);
}

static void note_quality(row *line, const double *figures) {
    snprintf(line->note, sizeof line->note, "95%% within %.0f ms, at quality %.0f", 1e3 * figures[1], figures[2] - 1);
}

static const struct view_case {
    const char *name, *timing;
    bool keeps_shaders; ///< Whether Mesa may use those that an earlier run compiled.
    double budget, target;
    size_t figure_count;
    void (*note)(row *line, const double *figures); ///< NULL where there is only one.
} view_cases[] = {
    {"first picture of island, shaders not cached", "first", false, 1, 0, 1, NULL},
    {"first picture of island", "first", true, 1, 1, 1, NULL},
    {"a slider's change on the screen", "slider", true, 0.2, 1, 2, note_slowest},
    {"a frame of a flight at 960x540", "frames", true, 0.1, 1, 3, note_quality},
    {"the main thread in flight, 99th percentile", "thread", true, 0.004, 1, 2, note_mean},
};

static void time_case(const struct view_case *one, row *line) {
    const char *program = BENCH_VIEW_TIMING;
    const char *cache = one->keeps_shaders ? "MESA_SHADER_CACHE_DISABLE=false" : "MESA_SHADER_CACHE_DISABLE=true";
    const char *words[] = {"xvfb-run", "-a", "env", "LIBGL_ALWAYS_SOFTWARE=1", cache, program, one->timing, NULL};
    const bool has_display = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY");
    double figures[MOST_FIGURES];
    if (!program) {
        line->absent = "built without ESKER_VIEWER";
    } else if (!ask_program(has_display ? words + 2 : words, figures, one->figure_count)) {
        line->absent = has_display ? "it did not run on this display" : "it needs a display, or xvfb-run";
    } else {
        line->seconds = figures[0];
        if (one->note)
            one->note(line, figures);
    }
}

void bench_view(bench *run) {
    for (const struct view_case *one = view_cases; one < view_cases + COUNT(view_cases); one++) {
        row line = {.peer = "the budget", .peer_seconds = one->budget, .target = one->target};
        if (!row_is_wanted(run, &line, one->name, ESK_SIMD_BEST))
            continue;
        time_case(one, &line);
        report_row(run, &line);
    }
}
