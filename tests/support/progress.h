// Reports for an esk_progress, which cancel a call at a chosen moment.
#ifndef ESK_TESTS_PROGRESS_H
#define ESK_TESTS_PROGRESS_H

#include <stdbool.h>

bool cancel_at_once(void *unused, double done);

/// Cancels once the share that is done reaches `*share`, a double.
bool go_on_until(void *share, double done);

/// Counts down `*reports_left`, an int, and cancels when it reaches 0.
bool count_down_reports(void *reports_left, double done);

/// What a call has reported. It starts zeroed, but for `cancel_at`.
typedef struct progress_watch {
    int calls, cancel_at; ///< It cancels at that report, counted from 1; with 0, never.
    double done;
    bool has_strayed; ///< Whether a share was less than the one before, or outside 0..1.
} progress_watch;

bool watch_progress(void *watch, double done);

#endif
