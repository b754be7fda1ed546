// Edits: what players change in a world, kept as a list that lies over the recipe's result.
//
// An edit changes one layer, and none that the recipe computes from it: erosion and scattering never run again. Points
// such as trees do rise and sink with the ground. The same list gives the same bits on every machine.
#ifndef ESKER_EDITS_H
#define ESKER_EDITS_H

#include <esker/sample.h>

ESK_BEGIN_C

#define ESK_MAX_EDITS 16777216
#define ESK_MAX_BRUSH_RADIUS 1e6

typedef enum esk_edit_kind {
    ESK_EDIT_RAISE = 0,   ///< Adds `amount` metres to `height`.
    ESK_EDIT_DIG = 1,     ///< Takes them away.
    ESK_EDIT_FLATTEN = 2, ///< Brings `height` to the stroke's `z`, so that a sloping stroke makes a ramp.
    ESK_EDIT_PAINT = 3,   ///< Brings `layer` to `amount`: a number, the index of a class, or a colour as 0xRRGGBB.
    ESK_EDIT_CARVE = 4,   ///< Turns `solid` to air within the brush, which is a ball or a cube.
    ESK_EDIT_FILL = 5,    ///< Turns it to rock.
    ESK_EDIT_REMOVE = 6,  ///< Removes the feature with this `id`, from any layer.
} esk_edit_kind;

/// One stroke of a brush. Start from ESK_EDIT_DEFAULT.
typedef struct esk_edit {
    size_t size; ///< sizeof(esk_edit)
    esk_edit_kind kind;
    bool is_square;    ///< Whether the brush has straight sides, along the axes.
    double x, y, z;    ///< Where the stroke begins, in metres.
    double dx, dy, dz; ///< How far it goes; all 0 for a dab.
    double radius;     ///< Metres.
    double softness;   ///< The share of the radius over which a brush on the ground fades out, 0..1.
    double amount;
    const char *layer;
    uint64_t id;
} esk_edit;

// clang-format off
#define ESK_EDIT_DEFAULT {sizeof(esk_edit), ESK_EDIT_RAISE, false, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.5, 1.0, NULL, 0}
// clang-format on

/// A list of edits that only grows. Its functions are safe from several threads.
typedef struct esk_edits esk_edits;

/// Begins a list for a world, with the edits that it already has, if any. Either may be destroyed first.
ESK_API esk_status esk_edits_create(const esk_world *world, esk_edits **edits, esk_error *error);

/// NULL is allowed.
ESK_API void esk_edits_destroy(esk_edits *edits);

/// Copies an edit to the end of the list.
ESK_API esk_status esk_edits_add(esk_edits *edits, const esk_edit *edit, esk_error *error);

ESK_API size_t esk_edits_count(const esk_edits *edits);

/// NULL past the last. It lasts as long as the list.
ESK_API const esk_edit *esk_edits_at(const esk_edits *edits, size_t index);

/// Makes, in microseconds, the world with the edits so far. It is a world like any other, to sample, mesh, stream or
/// bake: later edits do not change it, it has its own fingerprint, and it may outlive the list. A world that is derived
/// from it has no edits.
ESK_API esk_status esk_edited_world(const esk_edits *edits, esk_world **world, esk_error *error);

/// Writes the edits from index `since` on as a blob, and returns its size. If that is more than `room`, call again with
/// more. With `since` 0 it is a whole save; otherwise it brings up to date a list that has the earlier ones.
ESK_API size_t esk_edits_save(const esk_edits *edits, size_t since, void *bytes, size_t room);

/// Adds the edits in any number of blobs, end to end, passing over any that the list already has. A blob that is
/// damaged, for another world, or from another history gives ESK_ERROR_READ. A failure adds none.
ESK_API esk_status esk_edits_load(esk_edits *edits, const void *bytes, size_t size, esk_error *error);

/// `size`, less a last blob that was cut short, as when a game dies while it appends to a save. Load that many bytes,
/// and append from there. Any other fault is left for esk_edits_load to name.
ESK_API size_t esk_edits_whole_size(const void *bytes, size_t size);

ESK_END_C

#endif
