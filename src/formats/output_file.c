#include "formats/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#define OUTPUT_BUFFER_BYTES 65536

/// Reports the system call that just failed.
static esk_status fail_to_write(const esk_output_file *file, esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_WRITE, "cannot write '%s': %s", file->path, esk_cause(errno));
}

/// The names differ between processes, threads and runs, and are short however long the target's is.
static esk_status choose_hidden_names(esk_output_file *file, esk_arena *arena, esk_error *error) {
    const uint64_t owner = esk_draw((uintptr_t)file, (uint64_t)getpid());
    const uint64_t mark = esk_draw(esk_draw(owner, (uint64_t)time(NULL)), (uint64_t)(esk_wall_seconds() * 1e9));
    file->draft = esk_arena_print(arena, error, "%s.esker-%016" PRIx64 ".new", file->folder, mark);
    file->backup = esk_arena_print(arena, error, "%s.esker-%016" PRIx64 ".old", file->folder, mark);
    return file->draft && file->backup ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status check_disk_room(const esk_output_file *file, uint64_t size, esk_error *error) {
    const uint64_t room = esk_disk_room(file->folder);
    if (size > room)
        return ESK_FAIL(error, ESK_ERROR_WRITE, "cannot write '%s': it needs %.1f MB, and the disk has %.1f MB free",
                        file->path, (double)size / 1e6, (double)room / 1e6);
    return ESK_OK;
}

static int open_draft(esk_output_file *file) {
#ifdef ESK_NO_UNNAMED_FILES
    int descriptor = -1;
#else
    int descriptor = esk_open_provisional(file->folder, file->draft);
#endif
    if (descriptor < 0) {
        descriptor = esk_open_file(file->draft, ESK_OPEN_NEW);
        file->has_draft = descriptor >= 0;
    }
    if (descriptor >= 0 && file->exists)
        esk_set_permissions(descriptor, file->identity.permissions);
    return descriptor;
}

esk_status esk_output_open(esk_output_file *file, uint64_t least_size, esk_arena *arena, esk_error *error) {
    file->memory = arena->memory;
    file->buffer = esk_allocate(file->memory, OUTPUT_BUFFER_BYTES, 1, error);
    if (!file->buffer)
        return ESK_ERROR_MEMORY;
    if (!file->is_stream) {
        ESK_TRY(check_disk_room(file, least_size, error));
        ESK_TRY(choose_hidden_names(file, arena, error));
    }
    const int descriptor = file->is_stream ? esk_open_file(file->path, ESK_OPEN_STREAM) : open_draft(file);
    if (descriptor < 0)
        return fail_to_write(file, error);
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream) {
        const esk_status status = fail_to_write(file, error);
        close(descriptor);
        return status;
    }
    (void)setvbuf(file->stream, file->buffer, _IOFBF, OUTPUT_BUFFER_BYTES);
    return ESK_OK;
}

esk_status esk_output_write(esk_output_file *file, const void *bytes, size_t size, esk_error *error) {
    if (size > 0 && fwrite(bytes, 1, size, file->stream) != size)
        return fail_to_write(file, error);
    file->position += size;
    file->size = ESK_MAX(file->size, file->position);
    return ESK_OK;
}

esk_status esk_output_seek(esk_output_file *file, uint64_t position, esk_error *error) {
    if (position != file->position && fseeko(file->stream, (off_t)position, SEEK_SET) != 0)
        return fail_to_write(file, error);
    file->position = position;
    return ESK_OK;
}

esk_status esk_output_close(esk_output_file *file, esk_error *error) {
    if (!file->stream)
        return ESK_OK;
    if (fflush(file->stream) != 0)
        return fail_to_write(file, error);
    if (!file->is_stream && !file->has_draft) {
        if (!esk_keep_provisional(fileno(file->stream), file->draft))
            return fail_to_write(file, error);
        file->has_draft = true;
    }
    const esk_status status = fclose(file->stream) == 0 ? ESK_OK : fail_to_write(file, error);
    esk_release(file->memory, file->buffer);
    file->stream = NULL, file->buffer = NULL;
    return status;
}

static esk_status put_in_place(esk_output_file *file, bool keep_old, esk_error *error) {
    if (file->is_stream)
        return ESK_OK;
    if (keep_old && file->exists) {
        // A second name leaves the old file in view meanwhile, but not every disk has those.
        file->has_backup = esk_give_new_name(file->target, file->backup) || esk_rename_over(file->target, file->backup);
        if (!file->has_backup && errno != ENOENT)
            return fail_to_write(file, error);
    }
    if (!esk_rename_over(file->draft, file->target))
        return fail_to_write(file, error);
    file->has_draft = false;
    return ESK_OK;
}

static void take_back(esk_output_file *file) {
    if (file->has_backup)
        file->has_backup = esk_rename_over(file->backup, file->target); // If that fails, the backup must stay.
    else if (!file->is_stream && !file->has_draft)
        esk_remove_file(file->target);
}

esk_status esk_output_commit(esk_output_file *const *files, size_t count, esk_error *error) {
    for (size_t n = 0; n < count; n++)
        ESK_TRY(esk_output_close(files[n], error));
    for (size_t n = 0; n < count; n++) {
        const esk_status status = put_in_place(files[n], n + 1 < count, error);
        if (status != ESK_OK) {
            for (size_t placed = 0; placed <= n; placed++)
                take_back(files[placed]);
            return status;
        }
    }
    return ESK_OK;
}

void esk_output_discard(esk_output_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->buffer)
        esk_release(file->memory, file->buffer);
    if (file->has_draft)
        esk_remove_file(file->draft);
    if (file->has_backup)
        esk_remove_file(file->backup);
    *file = (esk_output_file){0};
}
