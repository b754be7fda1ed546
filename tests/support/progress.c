#include "support/progress.h"

bool cancel_at_once(void *unused, double done) {
    (void)unused, (void)done;
    return false;
}

bool go_on_until(void *share, double done) {
    return done < *(const double *)share;
}

bool count_down_reports(void *reports_left, double done) {
    (void)done;
    return --*(int *)reports_left > 0;
}

bool watch_progress(void *watch, double done) {
    progress_watch *seen = watch;
    seen->has_strayed |= !(done >= seen->done && done <= 1);
    seen->done = done;
    return ++seen->calls != seen->cancel_at;
}
