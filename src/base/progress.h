// Telling the host how far a job has come, when that job has stages.
#ifndef ESK_BASE_PROGRESS_H
#define ESK_BASE_PROGRESS_H

#include "base/error.h"

#include <esker/host.h>

/// What a public call was given, which may be NULL.
static inline esk_progress esk_given_progress(const esk_progress *progress) {
    return progress ? *progress : (esk_progress){0};
}

/// Tells the host, if it listens, and fails if it cancels.
esk_status esk_tell_progress(esk_progress progress, double done, esk_error *error);

/// A stretch of a longer job's progress.
typedef struct esk_stage {
    esk_progress whole;
    double begin, end;
} esk_stage;

/// The share of `whole` from `done` to `done + amount`, out of `total`.
esk_stage esk_stage_of(esk_progress whole, double done, double amount, double total);

/// Turns 0..1 into the stage's stretch of the whole. `stage` must outlive the result.
esk_progress esk_stage_progress(esk_stage *stage);

#endif
