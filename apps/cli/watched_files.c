#include "watched_files.h"

#include "failure.h"

#include <esker/io.h>

#include <stdlib.h>
#include <string.h>

void watch_file(watched_files *files, const char *path) {
    for (size_t n = 0; n < files->count; n++)
        if (strcmp(files->items[n].path, path) == 0)
            return;
    files->items = resize(files->items, files->count + 1, sizeof *files->items);
    struct watched_file *file = &files->items[files->count++];
    file->path = resize(NULL, strlen(path) + 1, 1);
    memcpy(file->path, path, strlen(path) + 1);
    watch_begin(&file->watch, path);
}

static esk_status open_text(void *user, const char *path, esk_text_file *file, esk_error *error) {
    watch_file(user, path);
    return esk_file_loader()->open_text(NULL, path, file, error);
}

static esk_status open_shapes(void *user, const esk_file_request *request, esk_shape_file *file, esk_error *error) {
    watch_file(user, request->path);
    return esk_file_loader()->open_shapes(NULL, request, file, error);
}

static esk_status open_raster(void *user, const esk_file_request *request, esk_raster_file *file, esk_error *error) {
    watch_file(user, request->path);
    return esk_file_loader()->open_raster(NULL, request, file, error);
}

esk_loader watching_loader(watched_files *files) {
    esk_loader loader = *esk_file_loader();
    loader.open_text = open_text, loader.open_shapes = open_shapes, loader.open_raster = open_raster;
    loader.user = files;
    return loader;
}

bool have_files_changed(watched_files *files) {
    bool has_changed = false;
    for (size_t n = 0; n < files->count; n++)
        has_changed |= watch_look(&files->items[n].watch, files->items[n].path);
    return has_changed;
}

void forget_watched_files(watched_files *files) {
    while (files->count > 0)
        free(files->items[--files->count].path);
    free(files->items);
    files->items = NULL;
}
