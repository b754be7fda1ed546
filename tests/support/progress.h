// Reports for an esk_progress, which cancel a call at a chosen moment.
#ifndef ESK_TESTS_PROGRESS_H
#define ESK_TESTS_PROGRESS_H

#include <stdbool.h>

bool cancel_at_once(void *unused, double done);

/// Cancels once the share that is done reaches `*share`, a double.
bool go_on_until(void *share, double done);

/// Counts down `*reports_left`, an int, and cancels when it reaches 0.
bool count_down_reports(void *reports_left, double done);

#endif
