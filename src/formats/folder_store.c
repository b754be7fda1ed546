// A store of tiles in a folder: a file for each record, in a subfolder named by the first two digits.
//
// A record is renamed into place when it is whole, and a name always stands for the same bytes, so writers need no
// lock. Nothing is flushed to the disk: what a power cut damages fails its checksum, and is written again.
#include "base/threads.h"
#include "formats/folders.h"
#include "formats/output_file.h"

#include <esker/io.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORD_NAME_DIGITS 32

/// What a record's path, or its draft's, adds to the folder's.
#define RECORD_PATH_ROOM 64

typedef struct folder_store {
    esk_store store;
    esk_memory memory;
    esk_path folder; ///< From the root, in case the host changes its current folder.
    esk_lock lock;
    esk_error first_loss; ///< Under the lock.
} folder_store;

static bool path_of_record(const folder_store *store, const char *name, char path[ESK_PATH_ROOM]) {
    return strspn(name, "0123456789abcdef") == RECORD_NAME_DIGITS && name[RECORD_NAME_DIGITS] == '\0' &&
           snprintf(path, ESK_PATH_ROOM, "%s/%.2s/%s", store->folder.text, name, name) < ESK_PATH_ROOM;
}

static bool read_exactly(int descriptor, char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const int64_t count = esk_read_some(descriptor, bytes + done, size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static size_t get_record(void *user, const char *name, void *bytes, size_t room) {
    char path[ESK_PATH_ROOM];
    // A pipe in a record's place must not block.
    const int descriptor = path_of_record(user, name, path) ? esk_open_file(path, ESK_OPEN_READ_OWN) : -1;
    if (descriptor < 0)
        return 0;
    esk_file_facts file;
    const bool is_record =
        esk_look_at_open(descriptor, &file) && file.kind == ESK_FILE_PLAIN && file.size <= ESK_MAX_RECORD_BYTES;
    size_t size = is_record ? (size_t)file.size : 0;
    if (size <= room && !read_exactly(descriptor, bytes, size))
        size = 0;
    close(descriptor);
    return size;
}

/// Makes the folder that `path` is in. If that fails, so will the write, which says why.
static void make_parent_folder(char *path) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    (void)esk_make_folder(path);
    *slash = '/';
}

/// Replaces whatever is there, and never writes through a link or into a pipe.
static esk_status write_record(esk_output_file *file, char *path, const void *bytes, size_t size, esk_arena *arena,
                               esk_error *error) {
    make_parent_folder(path);
    *file = (esk_output_file){.path = path, .target = path};
    file->folder = esk_arena_copy(arena, path, strlen(path) - RECORD_NAME_DIGITS, error);
    if (!file->folder)
        return ESK_ERROR_MEMORY;
    ESK_TRY(esk_output_open(file, size, arena, error));
    ESK_TRY(esk_output_write(file, bytes, size, error));
    return esk_output_commit(&file, 1, error);
}

static void put_record(void *user, const char *name, const void *bytes, size_t size) {
    folder_store *store = user;
    char path[ESK_PATH_ROOM];
    if (!path_of_record(store, name, path))
        return;
    (void)esk_make_folder(store->folder.text); // It may have been deleted.
    esk_arena arena = {.memory = &store->memory};
    esk_output_file file;
    esk_error error;
    if (write_record(&file, path, bytes, size, &arena, &error) != ESK_OK) {
        esk_lock_take(&store->lock);
        if (store->first_loss.status == ESK_OK)
            store->first_loss = error;
        esk_lock_give(&store->lock);
    }
    esk_output_discard(&file);
    esk_arena_clear(&arena);
}

static esk_status refuse_folder(const char *folder, int cause, esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_WRITE, "cannot keep a cache in '%.600s': %s", folder, esk_folder_failure(cause));
}

/// Makes each folder along a path, and finds its name from the root.
static esk_status make_folders(const char *folder, esk_path *whole, esk_error *error) {
    esk_made_folders made;
    const int cause = esk_make_folders(folder, strlen(folder), &made);
    if (cause != 0)
        return refuse_folder(folder, cause, error);
    if (!esk_whole_path(folder, whole))
        return refuse_folder(folder, errno, error);
    return strlen(whole->text) < ESK_PATH_ROOM - RECORD_PATH_ROOM ? ESK_OK : refuse_folder(folder, ENAMETOOLONG, error);
}

/// Permissions do not tell the whole story, so this begins a file and drops it.
static esk_status try_writing(folder_store *store, const char *folder, esk_error *error) {
    esk_arena arena = {.memory = &store->memory};
    esk_output_file file = {.path = folder, .folder = esk_arena_print(&arena, error, "%s/", store->folder.text)};
    const esk_status status = file.folder ? esk_output_open(&file, 0, &arena, error) : ESK_ERROR_MEMORY;
    esk_output_discard(&file);
    esk_arena_clear(&arena);
    return status;
}

esk_status esk_folder_store_open(const char *folder, esk_store **store, esk_error *error) {
    if (!store)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the store is NULL");
    *store = NULL;
    if (!folder || !*folder)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the cache's folder has no name");
    folder_store *made = calloc(1, sizeof *made);
    if (!made)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while opening the cache '%s'", folder);
    made->store = (esk_store){get_record, put_record, made};
    esk_memory_init(&made->memory, NULL, 0);
    esk_lock_init(&made->lock);
    esk_status status = make_folders(folder, &made->folder, error);
    if (status == ESK_OK)
        status = try_writing(made, folder, error);
    if (status == ESK_OK)
        *store = &made->store;
    else
        esk_folder_store_close(&made->store);
    return status;
}

esk_status esk_folder_store_status(const esk_store *store, esk_error *error) {
    if (!store)
        return ESK_OK;
    folder_store *own = store->user;
    esk_lock_take(&own->lock);
    const esk_status status = own->first_loss.status;
    if (status != ESK_OK && error)
        *error = own->first_loss;
    esk_lock_give(&own->lock);
    return status;
}

void esk_folder_store_close(esk_store *store) {
    if (!store)
        return;
    folder_store *own = store->user;
    esk_lock_destroy(&own->lock);
    free(own);
}
