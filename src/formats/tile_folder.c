// Web tiles as files, ZOOM/COLUMN/ROW.EXTENSION, beside a tiles.json. Any number of processes may fill one folder.
//
// A tile is written under a name that depends on the tile alone, and then renamed. So what a killed process leaves half
// written, the next one writes over; and two that write one tile at once write the same bytes.
#include "formats/folders.h"
#include "formats/input_file.h"
#include "formats/output_file.h"
#include "formats/tile_archive.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define MANIFEST_NAME "tiles.json"
#define LARGEST_MANIFEST ((size_t)16 << 20)

/// Leaves room in a path for a tile's part of it.
#define LONGEST_TILE_FOLDER (ESK_PATH_ROOM - 64)

static esk_path path_of_manifest(const esk_tile_archive *archive) {
    esk_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/" MANIFEST_NAME, archive->path);
    return path;
}

static esk_path path_of_tile(const esk_tile_archive *archive, esk_web_tile tile, const char *ending) {
    esk_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%d/%d/%d.%s%s", archive->path, tile.zoom, tile.column, tile.row,
                   esk_has_vector_tiles(archive->manifest) ? "pbf" : "png", ending);
    return path;
}

static esk_status fail_on_file(esk_status status, const char *path, int cause, esk_error *error) {
    return ESK_FAIL(error, status, "cannot %s '%s': %s", status == ESK_ERROR_WRITE ? "write" : "read", path,
                    esk_cause(cause));
}

static bool is_visible_name(void *context, const char *name) {
    (void)context;
    return name[0] != '.' && strcmp(name, "lost+found") != 0;
}

/// Files without a manifest stand as an empty one, which is refused as somebody else's.
static esk_status read_folder_manifest(esk_tile_archive *archive, esk_error *error) {
    const esk_path path = path_of_manifest(archive);
    if (!esk_path_exists(path.text)) {
        archive->manifest = json_null();
        return ESK_OK;
    }
    const char *text;
    ESK_TRY(esk_read_text_file(path.text, LARGEST_MANIFEST, archive->arena, &text, error));
    json_error_t mistake;
    archive->manifest = json_loads(text, 0, &mistake);
    if (!archive->manifest)
        return ESK_FAIL(error, ESK_ERROR_READ, "'%s' is not JSON, at line %d", path.text, mistake.line);
    return ESK_OK;
}

static esk_status open_tile_folder(esk_tile_archive *archive, bool will_write, esk_error *error) {
    if (strlen(archive->path) > LONGEST_TILE_FOLDER)
        return fail_on_file(ESK_ERROR_ARGUMENT, archive->path, ENAMETOOLONG, error);
    esk_made_folders made;
    if (will_write)
        ESK_TRY(esk_make_output_folders(path_of_manifest(archive).text, &made, error));
    return esk_folder_has(archive->path, is_visible_name, NULL) ? read_folder_manifest(archive, error) : ESK_OK;
}

/// The first manifest takes its name in a way that fails if another process was quicker.
static esk_status store_folder_manifest(esk_tile_archive *archive, const char *text, esk_output_file *file,
                                        esk_error *error) {
    const char *path = esk_arena_print(archive->arena, error, "%s", path_of_manifest(archive).text);
    ESK_TRY(path ? esk_output_locate(file, path, archive->arena, error) : ESK_ERROR_MEMORY);
    ESK_TRY(esk_output_open(file, 0, archive->arena, error));
    ESK_TRY(esk_output_write(file, text, strlen(text), error));
    ESK_TRY(esk_output_write(file, "\n", 1, error));
    ESK_TRY(esk_output_close(file, error));
    if (!archive->manifest && (esk_give_new_name(file->draft, file->target) || errno == EEXIST))
        return read_folder_manifest(archive, error);
    return esk_output_commit(&file, 1, error);
}

static esk_status describe_tile_folder(esk_tile_archive *archive, json_t *manifest, esk_error *error) {
    char *text = json_dumps(manifest, JSON_INDENT(2));
    if (!text)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for JSON");
    esk_output_file file = {0};
    const esk_status status = store_folder_manifest(archive, text, &file, error);
    esk_output_discard(&file);
    free(text);
    return status;
}

static esk_status read_tile_file(const char *path, esk_buffer *bytes, esk_error *error) {
    const int descriptor = esk_open_file(path, ESK_OPEN_READ);
    if (descriptor < 0)
        return fail_on_file(ESK_ERROR_READ, path, errno, error);
    uint8_t piece[16384];
    int64_t count;
    while ((count = esk_read_some(descriptor, piece, sizeof piece)) > 0 && bytes->size <= ESK_MOST_TILE_BYTES)
        esk_buffer_add(bytes, piece, (size_t)count);
    const int cause = count < 0 ? errno : EFBIG;
    close(descriptor);
    return count == 0 ? bytes->status : fail_on_file(ESK_ERROR_READ, path, cause, error);
}

/// A picture that is empty, as a power cut can leave it, counts as missing.
static esk_status get_from_folder(esk_tile_archive *archive, esk_web_tile tile, bool *is_there, esk_buffer *bytes,
                                  esk_error *error) {
    const esk_path path = path_of_tile(archive, tile, "");
    esk_file_facts found;
    *is_there = esk_look_at(path.text, &found) && found.kind == ESK_FILE_PLAIN &&
                (found.size > 0 || esk_has_vector_tiles(archive->manifest));
    return *is_there && bytes ? read_tile_file(path.text, bytes, error) : ESK_OK;
}

/// Returns 0 or an errno.
static int write_tile_file(const char *path, const uint8_t *bytes, size_t size) {
    const int descriptor = esk_open_file(path, ESK_OPEN_OVER);
    if (descriptor < 0)
        return errno;
    const int cause = esk_write_all(descriptor, bytes, size) && esk_set_file_size(descriptor, size) ? 0 : errno;
    return close(descriptor) == 0 || cause != 0 ? cause : errno;
}

static esk_status put_in_folder(esk_tile_archive *archive, esk_web_tile tile, const void *bytes, size_t size,
                                esk_error *error) {
    const esk_path path = path_of_tile(archive, tile, ""), draft = path_of_tile(archive, tile, ".part");
    int cause = write_tile_file(draft.text, bytes, size);
    if (cause == ENOENT) {
        esk_made_folders made;
        ESK_TRY(esk_make_output_folders(draft.text, &made, error));
        cause = write_tile_file(draft.text, bytes, size);
    }
    if (cause == 0 && !esk_rename_over(draft.text, path.text))
        cause = errno;
    if (cause == 0 || (cause == ENOENT && esk_path_exists(path.text)))
        return ESK_OK;
    esk_remove_file(draft.text);
    return fail_on_file(ESK_ERROR_WRITE, path.text, cause, error);
}

const esk_archive_format esk_tile_folder_format = {open_tile_folder, describe_tile_folder, get_from_folder,
                                                   put_in_folder, NULL};
