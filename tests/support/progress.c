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
