#include "base/progress.h"

esk_stage esk_stage_of(esk_progress whole, double done, double amount, double total) {
    return (esk_stage){whole, done / total, (done + amount) / total};
}

static bool report_stage(void *user, double done) {
    const esk_stage *stage = user;
    return stage->whole.report(stage->whole.user,
                               ESK_MIN(stage->begin + done * (stage->end - stage->begin), stage->end));
}

esk_progress esk_stage_progress(esk_stage *stage) {
    return (esk_progress){stage->whole.report ? report_stage : NULL, stage};
}

esk_status esk_tell_progress(esk_progress progress, double done, esk_error *error) {
    if (progress.report && !progress.report(progress.user, done))
        return ESK_FAIL(error, ESK_ERROR_CANCELLED, "cancelled");
    return ESK_OK;
}
