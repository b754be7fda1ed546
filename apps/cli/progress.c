#include "progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Seconds before the bar appears, so that quick work shows none, and between its redrawings.
#define BAR_DELAY 0.5
#define BAR_PERIOD 0.1
#define BAR_WIDTH 30

#define ERASE_LINE "\r\033[K"

static void draw_bar(progress_bar *bar, double done) {
    const double now = seconds_now();
    if (now - bar->began < BAR_DELAY || now - bar->drawn < BAR_PERIOD || done <= 0)
        return;
    char cells[BAR_WIDTH + 1] = {0};
    memset(cells, '-', BAR_WIDTH);
    memset(cells, '#', (size_t)(done * BAR_WIDTH));
    (void)fprintf(stderr, ERASE_LINE "%s [%s] %3.0f%%  %.0f s left", bar->label, cells, 100 * done,
                  (now - bar->began) * (1 - done) / done);
    bar->drawn = now;
    bar->is_visible = true;
}

static bool report_progress(void *user, double done) {
    progress_bar *bar = user;
    if (bar->label)
        draw_bar(bar, done);
    return !was_interrupted();
}

esk_progress begin_progress(progress_bar *bar, const char *label, bool is_quiet) {
    const char *terminal = getenv("TERM");
    const bool is_watched = is_terminal(stderr) && !(terminal && strcmp(terminal, "dumb") == 0);
    *bar = (progress_bar){.label = is_watched && !is_quiet ? label : NULL, .began = seconds_now()};
    catch_interruptions();
    return (esk_progress){report_progress, bar};
}

void end_progress(progress_bar *bar) {
    if (bar->is_visible)
        (void)fputs(ERASE_LINE, stderr);
    bar->is_visible = false;
}
