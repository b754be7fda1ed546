// libesker-io: files of renders, of dungeons, and of what a search found.
#ifndef ESKER_RESULTS_H
#define ESKER_RESULTS_H

#include <esker/bake.h>
#include <esker/render.h>
#include <esker/search.h>

ESK_BEGIN_C

/// What a file of a render holds.
typedef enum esk_image_kind {
    ESK_IMAGE_PICTURE = 0, ///< Tone mapped in .png, and the light itself in .exr and .npy.
    ESK_IMAGE_DEPTH = 1,   ///< Metres, in .exr or .npy.
    ESK_IMAGE_NORMAL = 2,  ///< In .exr or .npy, or from -1 at 0 to 1 at 255 in .png.
    ESK_IMAGE_CLASS = 3,   ///< An esk_seen: the index into a palette in .png, or a float in .exr and .npy.
} esk_image_kind;

/// "picture", "depth", "normal" or "class"; NULL past the last, so that a loop can list them.
ESK_API const char *esk_image_kind_name(esk_image_kind kind);

typedef struct esk_image_output {
    esk_image_kind kind;
    const char *path;
} esk_image_output;

/// The files to write for one view.
typedef struct esk_render_files {
    size_t size; ///< sizeof(esk_render_files)
    const esk_image_output *outputs;
    size_t output_count; ///< At most ESK_MAX_OUTPUTS.
    esk_progress progress;
    /// If it is cancelled once every pixel has a sample, the files are written from the samples so far, and it
    /// succeeds.
    bool keeps_partial;
    int *samples_taken;                                         ///< Gets the fewest that any pixel had. May be NULL.
    void (*written)(void *user, const esk_file_report *report); ///< As for a bake.
    void *user;
} esk_render_files;

// clang-format off
#define ESK_RENDER_FILES_DEFAULT {sizeof(esk_render_files), NULL, 0, {NULL, NULL}, false, NULL, NULL, NULL}
// clang-format on

/// Renders a view. An .npy has the shape (height, width), or (height, width, 3), and an .exr the channel Y, or R, G and
/// B.
ESK_API esk_status esk_write_render(const esk_world *world, const esk_render_options *options,
                                    const esk_render_files *files, esk_error *error);

/// The files to write for one dungeon.
typedef struct esk_dungeon_files {
    size_t size; ///< sizeof(esk_dungeon_files)
    const char *const *paths;
    size_t path_count; ///< At most ESK_MAX_OUTPUTS.
    int cell_pixels;   ///< The side of a cell in a picture; 0 for 20, or fewer in a large dungeon.
    esk_progress progress;
    void (*written)(void *user, const esk_file_report *report); ///< As for a bake.
    void *user;
} esk_dungeon_files;

// clang-format off
#define ESK_DUNGEON_FILES_DEFAULT {sizeof(esk_dungeon_files), NULL, 0, 0, {NULL, NULL}, NULL, NULL}
// clang-format on

/// The extension picks the format; a device or a pipe without one gets `.txt`. docs/dungeons.md describes each.
///
///   .txt        a line for each row, of esk_cell_symbol
///   .json       those rows, with the rooms and the figures
///   .png, .svg  a plan in pen and ink
///   .tmx, .tmj  a map for Tiled, with its sprite sheet as FILE.png
ESK_API esk_status esk_write_dungeon(const esk_dungeon *dungeon, const esk_dungeon_files *files, esk_error *error);

/// The files to write for what a search of a world found.
typedef struct esk_found_files {
    size_t size;                ///< sizeof(esk_found_files)
    const char *const *recipes; ///< A path for each finding. Any past the last finding are left alone.
    size_t recipe_count;
    const char *sheet; ///< The path of a PNG with a small map of each; or NULL.
} esk_found_files;

// clang-format off
#define ESK_FOUND_FILES_DEFAULT {sizeof(esk_found_files), NULL, 0, NULL}
// clang-format on

/// `world` and `window` are those of the search. With NULL `findings` it only checks the paths, as is wise before one.
ESK_API esk_status esk_write_findings(const esk_world *world, const esk_grid *window, const esk_findings *findings,
                                      const esk_found_files *files, esk_error *error);

ESK_END_C

#endif
