// libesker-io: worlds from files, a store of tiles in a folder, and saving edits, bytes and pictures.
#ifndef ESKER_FILES_H
#define ESKER_FILES_H

#include <esker/edits.h>
#include <esker/window.h>

ESK_BEGIN_C

/// The most samples in a raster that is read, and the most bytes of them in one that cannot be read in parts, as a PNG
/// or an .asc cannot. Past 65 MiB, such a file is unpacked into TMPDIR.
#define ESK_MAX_READ_SAMPLES 2147483648
#define ESK_MAX_HELD_BYTES 1100000000

/// The largest file of shapes, and the most attributes that it gives them.
#define ESK_MAX_SHAPE_BYTES 67108864
#define ESK_MAX_SHAPE_ATTRIBUTES 32

/// Reads the files that a recipe names from the file system. It is static, and safe from several threads.
ESK_API const esk_loader *esk_file_loader(void);

/// Compiles the recipe file at the path `source` or, if there is none, the preset of that name. `options` may be NULL;
/// its `name` and `text_size` are not read, and without a loader it gets esk_file_loader().
///
/// `source` may be an elevation file, which stands for `height = heightmap("FILE")` with that file's extent. Overrides
/// that name parameters of `heightmap` are then its arguments.
ESK_API esk_status esk_world_open(const char *source, const esk_world_options *options, esk_world **world,
                                  esk_error *error);

/// Whether esk_world_open takes a path for an elevation file, which goes by its extension.
ESK_API bool esk_is_elevation_file(const char *path);

/// Opens a store of tiles in `folder`, which is made, with its parents, if it is missing. Any number of threads and
/// processes may share the folder, and may be killed at any time. Nothing limits its size: it, or any file in it, can
/// be deleted at will. On failure `*store` is NULL.
ESK_API esk_status esk_folder_store_open(const char *folder, esk_store **store, esk_error *error);

/// ESK_OK, or else why the first tile that could not be kept was lost, such as a full disk. No result is the worse.
ESK_API esk_status esk_folder_store_status(const esk_store *store, esk_error *error);

/// No world that was given the store may still exist. NULL is allowed.
ESK_API void esk_folder_store_close(esk_store *store);

/// As esk_edits_load, from a file.
ESK_API esk_status esk_edits_read_file(esk_edits *edits, const char *path, esk_error *error);

/// Saves all the edits. An existing file is replaced whole, or not at all.
ESK_API esk_status esk_edits_write_file(const esk_edits *edits, const char *path, esk_error *error);

/// Saves bytes as they are, such as a recipe's text. An existing file is replaced whole, or not at all.
ESK_API esk_status esk_write_file(const char *path, const void *bytes, size_t size, esk_error *error);

/// Likewise saves a picture as a PNG. `rgb` has three bytes a pixel, the top row first.
ESK_API esk_status esk_write_picture(const char *path, int width, int height, const uint8_t *rgb, esk_error *error);

ESK_END_C

#endif
