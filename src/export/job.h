// What the jobs that write a window to files share: checks before the work, strips, and an all-or-nothing ending.
#ifndef ESK_EXPORT_JOB_H
#define ESK_EXPORT_JOB_H

#include "base/table.h"
#include "formats/output_file.h"

#include <esker/io.h>

typedef struct esk_file_job {
    const esk_world *world;
    esk_grid window;
    esk_bake_request request;
    void *context; ///< The work's own.
    esk_arena arena;

    // For each output. The layer and the file are found before the work, and so is a range that was stated. An output
    // may become other files than this one, and its report then sums theirs up.
    const esk_layer *layers[ESK_MAX_OUTPUTS]; ///< For weights, the first.
    esk_output_file files[ESK_MAX_OUTPUTS];
    esk_file_report reports[ESK_MAX_OUTPUTS];

    // The files that the job will leave.
    ESK_ARRAY(esk_output_file *) claimed;
    ESK_ARRAY(esk_file_report *) claimed_reports;
    esk_table claimed_by_place;
} esk_file_job;

/// Claims, opens and fills the job's files, and completes their reports.
typedef esk_status esk_file_work(esk_file_job *job, esk_error *error);

/// Checks the number of outputs, and the range.
esk_status esk_check_bake_request(const esk_bake_request *request, esk_error *error);

/// Checks a caller's request, does the work, and commits the files only if all went well.
esk_status esk_run_file_job(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                            esk_file_work *work, void *context, esk_error *error);

static inline bool esk_holds_weights(const esk_output *output) {
    return output->encoding == ESK_ENCODING_SPLAT || output->encoding == ESK_ENCODING_MASKS;
}

/// `color`, or else `biome`; NULL if the world has neither.
const esk_layer *esk_cover_of(const esk_world *world);

/// Finds the first layer in a list of names with commas between them. `*list` moves on, to NULL after the last.
esk_status esk_take_listed_layer(esk_file_job *job, const char **list, const esk_layer **layer, esk_error *error);

/// Refuses a located file that the world's recipe reads.
esk_status esk_spare_inputs(const esk_world *world, const esk_output_file *file, esk_error *error);

/// Refuses those, and the file that the world was opened from.
esk_status esk_spare_source(const esk_world *world, const esk_output_file *file, esk_error *error);

/// Makes a located file one of those that the job leaves. Both must last as long as the job; `report` may be NULL.
esk_status esk_claim_file(esk_file_job *job, esk_output_file *file, esk_file_report *report, esk_error *error);

/// Whether a path leads to one of those files.
bool esk_is_claimed(esk_file_job *job, const char *path);

/// Locates and claims a file that is not itself an output. `path` is NULL if there was no memory to make it.
esk_status esk_add_file(esk_file_job *job, const char *path, esk_file_report *report, esk_output_file **file,
                        esk_error *error);

/// A file's path with `suffix` before its extension, and with another `extension` unless that is NULL.
const char *esk_path_with_suffix(const esk_output_file *file, const char *suffix, const char *extension,
                                 esk_arena *arena, esk_error *error);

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
