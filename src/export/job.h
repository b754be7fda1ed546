// What the jobs that write a window to files share: checks before the work, strips, and an all-or-nothing ending.
#ifndef ESK_EXPORT_JOB_H
#define ESK_EXPORT_JOB_H

#include "formats/output_file.h"

#include <esker/io.h>

typedef struct esk_file_job {
    const esk_world *world;
    esk_grid window;
    esk_bake_request request;
    esk_arena arena;

    // For each output. The layer and the file are found before the work, and so is a range that was stated.
    const esk_layer *layers[ESK_MAX_OUTPUTS];
    esk_output_file files[ESK_MAX_OUTPUTS];
    esk_file_report reports[ESK_MAX_OUTPUTS];
} esk_file_job;

/// Opens and fills the job's files, and completes their reports.
typedef esk_status esk_file_work(esk_file_job *job, esk_error *error);

/// Checks a caller's request, does the work, and commits the files only if all went well.
esk_status esk_run_file_job(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                            esk_file_work *work, esk_error *error);

/// How a window is cut into strips: from north to south, slice by slice from the lowest.
typedef struct esk_strips {
    const esk_grid *window;
    int rows; ///< In each strip but a slice's last.
    int64_t per_slice, count;
} esk_strips;

/// Strips of a size that lets `layer_count` of them be held at once.
esk_strips esk_cut_strips(const esk_grid *window, size_t layer_count);

/// One strip, as a grid with no progress callback.
esk_grid esk_strip_at(const esk_strips *strips, int64_t index);

#endif
