// Worlds from the file system, and the loader of the files that they name.
#include "base/suggest.h"
#include "formats/elevation_world.h"
#include "formats/input_file.h"
#include "formats/readers.h"

#include <esker/io.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static esk_status fail_to_hold(const char *path, esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while reading '%s'", path);
}

/// Reads rather than asks the size, which a pipe or a device does not know. `bytes` has room for the limit and one
/// more.
static esk_status read_up_to_limit(int descriptor, const char *path, char *bytes, size_t *size, esk_error *error) {
    for (*size = 0; *size <= ESK_MAX_RECIPE_BYTES;) {
        const int64_t count = esk_read_some(descriptor, bytes + *size, ESK_MAX_RECIPE_BYTES + 1 - *size);
        if (count == 0) {
            bytes[*size] = '\0';
            return ESK_OK;
        }
        if (count < 0)
            return esk_fail_to_read(path, error);
        *size += (size_t)count;
    }
    return ESK_FAIL(error, ESK_ERROR_LIMIT, "cannot read '%s': it is past the limit of %d bytes for a recipe", path,
                    ESK_MAX_RECIPE_BYTES);
}

static esk_status open_text_file(void *user, const char *path, esk_text_file *file, esk_error *error) {
    (void)user;
    const int descriptor = esk_open_file(path, ESK_OPEN_READ);
    if (descriptor < 0)
        return esk_fail_to_read(path, error);
    char *bytes = malloc(ESK_MAX_RECIPE_BYTES + 1);
    size_t size = 0;
    const esk_status status =
        bytes ? read_up_to_limit(descriptor, path, bytes, &size, error) : fail_to_hold(path, error);
    close(descriptor);
    if (status == ESK_OK)
        *file = (esk_text_file){.bytes = bytes, .size = size, .handle = bytes};
    else
        free(bytes);
    return status;
}

static void close_text_file(void *user, esk_text_file *file) {
    (void)user;
    free(file->handle);
}

const esk_loader *esk_file_loader(void) {
    static const esk_loader loader = {.size = sizeof loader,
                                      .open_text = open_text_file,
                                      .close_text = close_text_file,
                                      .open_shapes = esk_open_shape_file,
                                      .close_shapes = esk_close_shape_file,
                                      .open_raster = esk_open_raster_file,
                                      .read_raster = esk_read_raster_file,
                                      .close_raster = esk_close_raster_file};
    return &loader;
}

static esk_status fail_to_find_world(const char *source, esk_error *error) {
    esk_suggestion suggestion = {.typed = source};
    for (size_t n = 0; esk_preset_at(n); n++)
        esk_suggest(&suggestion, esk_preset_at(n)->name);
    esk_error_set(error, ESK_ERROR_READ, "there is no file or preset called '%s'", source);
    if (suggestion.best)
        esk_error_append(error, "; did you mean '%s'?", suggestion.best);
    else
        for (size_t n = 0; esk_preset_at(n); n++)
            esk_error_append(error, "%s%s", n == 0 ? "; the presets are " : ", ", esk_preset_at(n)->name);
    return ESK_ERROR_READ;
}

bool esk_is_elevation_file(const char *path) {
    return path && esk_names_raster(path);
}

esk_status esk_world_open(const char *source, const esk_world_options *options, esk_world **world, esk_error *error) {
    if (world)
        *world = NULL;
    if (!source || !world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the %s is NULL", source ? "place for the world" : "source");
    esk_world_options chosen = ESK_WORLD_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(options, &chosen, sizeof chosen, "esk_world_options", error));
    chosen.name = source;
    chosen.text_size = 0;
    chosen.loader = chosen.loader ? chosen.loader : esk_file_loader();

    // A folder does not hide a preset: it is likely where the preset's files go.
    esk_file_facts found;
    const bool exists = esk_look_at(source, &found), is_missing = !exists && errno == ENOENT;
    const esk_preset *preset = esk_preset_find(source);
    if (preset && (!exists || found.kind == ESK_FILE_FOLDER))
        return esk_world_create(preset->text, &chosen, world, error);
    if (esk_names_raster(source))
        return esk_open_elevation_world(&chosen, world, error);
    if (is_missing)
        return fail_to_find_world(source, error);

    esk_text_file file = {0};
    ESK_TRY(open_text_file(NULL, source, &file, error));
    chosen.text_size = file.size;
    const esk_status status = esk_world_create(file.bytes, &chosen, world, error);
    close_text_file(NULL, &file);
    return status;
}
