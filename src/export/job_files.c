// The files that a job will leave: each is claimed before the work, so that no two are one.
#include "export/job.h"

#include "world/world.h"

#include <string.h>

esk_status esk_spare_inputs(const esk_world *world, const esk_output_file *file, esk_error *error) {
    for (size_t n = 0; !file->is_stream && esk_world_input_at(world, n); n++)
        if (esk_output_is(file, esk_world_input_at(world, n)))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': the recipe reads it, and it would be lost",
                            file->path);
    return ESK_OK;
}

esk_status esk_spare_source(const esk_world *world, const esk_output_file *file, esk_error *error) {
    if (!file->is_stream && esk_output_is(file, esk_world_describe(world)->name))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': it is the recipe, or the file that the world is",
                        file->path);
    return esk_spare_inputs(world, file, error);
}

esk_status esk_claim_file(esk_file_job *job, esk_output_file *file, esk_file_report *report, esk_error *error) {
    if (job->claimed.count == ESK_MAX_FILES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "this is past the limit of %d files in one bake, sidecars included",
                        ESK_MAX_FILES);
    ESK_TRY(esk_spare_source(job->world, file, error));
    const esk_digest place = esk_output_place(file);
    uint32_t other;
    if (esk_table_find(&job->claimed_by_place, place, &other) && !esk_output_is(file, "/dev/null"))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the outputs '%s' and '%s' are the same file",
                        job->claimed.items[other]->path, file->path);
    ESK_TRY(esk_table_put(&job->claimed_by_place, place, (uint32_t)job->claimed.count, &job->arena, error));
    // NOLINTBEGIN(bugprone-sizeof-expression): lists of pointers.
    ESK_PUSH(job->claimed_reports, &job->arena, error, report);
    ESK_PUSH(job->claimed, &job->arena, error, file);
    // NOLINTEND(bugprone-sizeof-expression)
    return ESK_OK;
}

bool esk_is_claimed(esk_file_job *job, const char *path) {
    esk_output_file file;
    uint32_t index;
    return esk_output_locate(&file, path, &job->arena, NULL) == ESK_OK &&
           esk_table_find(&job->claimed_by_place, esk_output_place(&file), &index);
}

esk_status esk_add_file(esk_file_job *job, const char *path, esk_file_report *report, esk_output_file **file,
                        esk_error *error) {
    if (!path)
        return ESK_ERROR_MEMORY;
    ESK_TAKE(*file, 1, &job->arena, error);
    ESK_TRY(esk_output_locate(*file, path, &job->arena, error));
    return esk_claim_file(job, *file, report, error);
}

const char *esk_path_with_suffix(const esk_output_file *file, const char *suffix, const char *extension,
                                 esk_arena *arena, esk_error *error) {
    const char *own = esk_output_extension(file) ? esk_output_extension(file) : "";
    return esk_arena_print(arena, error, "%.*s%s%s", (int)(strlen(file->path) - strlen(own)), file->path, suffix,
                           extension ? extension : own);
}
