// Watching over long work: a progress bar for a terminal, and signals turned into a cancellation, so that the work can
// clean up after itself.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "system.h"

#include <esker/host.h>

typedef struct progress_bar {
    const char *label;   ///< NULL for no bar.
    double began, drawn; ///< Seconds.
    bool is_visible;
} progress_bar;

/// Starts to catch signals, and returns the callback to give the work.
esk_progress begin_progress(progress_bar *bar, const char *label, bool is_quiet);

/// Takes the bar off the screen.
void end_progress(progress_bar *bar);

#endif
