// Reading the sidecar that an export leaves beside a file which cannot say where it lies or what its samples mean.
#include "formats/read_json.h"
#include "formats/sidecar.h"
#include "formats/stored_raster.h"

#include <esker/recipe.h>

#include <errno.h>
#include <math.h>

/// A sidecar holds its recipe, each byte of which may take six to write.
#define LARGEST_SIDECAR (8 * (size_t)ESK_MAX_RECIPE_BYTES)

typedef struct sidecar {
    const char *path;
    json_t *root;
    esk_error *error;
} sidecar;

/// Reads a number, or a list of two. `numbers` stays as it is if the key is absent and need not be there.
static esk_status read_sidecar_numbers(const sidecar *from, const char *key, bool is_needed, size_t count,
                                       double *numbers) {
    const json_t *value = esk_json_member(from->root, key);
    if ((!value || json_is_null(value)) && !is_needed)
        return ESK_OK;
    const bool is_sound = count == 1 ? esk_json_as_number(value, numbers)
                                     : json_array_size(value) == 2 &&
                                           esk_json_as_number(json_array_get(value, 0), &numbers[0]) &&
                                           esk_json_as_number(json_array_get(value, 1), &numbers[1]);
    return is_sound ? ESK_OK
                    : ESK_UNREADABLE(from->error, from->path, "it needs %s for \"%s\"",
                                     count == 1 ? "a number" : "a list of two numbers", key);
}

/// The place of a key's word in `words`, counted from 1; 0 if the key is absent, and -1 for any other value.
static int find_sidecar_word(const sidecar *from, const char *key, const char *const *words) {
    const json_t *value = esk_json_member(from->root, key);
    for (int n = 0; words[n]; n++)
        if (esk_json_is_word(value, words[n]))
            return n + 1;
    return value ? -1 : 0;
}

static esk_status read_sidecar_place(const sidecar *from, esk_stored_raster *raster) {
    double width, height, depth = 1;
    ESK_TRY(read_sidecar_numbers(from, "width", true, 1, &width));
    ESK_TRY(read_sidecar_numbers(from, "height", true, 1, &height));
    ESK_TRY(read_sidecar_numbers(from, "depth", false, 1, &depth));
    if (depth != 1)
        return ESK_REFUSE_RASTER(raster, from->error, "its sidecar says that it is a volume");
    ESK_TRY(esk_set_raster_size(raster, width, height, from->error));
    ESK_TRY(read_sidecar_numbers(from, "step", true, 1, &raster->cell[0]));
    raster->cell[1] = raster->cell[0];
    ESK_TRY(read_sidecar_numbers(from, "y_step", false, 1, &raster->cell[1]));
    if (ESK_MIN(raster->cell[0], raster->cell[1]) <= 0)
        return ESK_UNREADABLE(from->error, from->path, "its step must be above 0");
    raster->origin[0] = -0.5 * (width - 1) * raster->cell[0], raster->origin[1] = -0.5 * (height - 1) * raster->cell[1];
    raster->coordinates.units = ESK_UNITS_METRES;
    return read_sidecar_numbers(from, "origin", false, 2, raster->origin);
}

/// What the recipe has said stands.
static esk_status read_sidecar_meaning(const sidecar *from, esk_file_request *said) {
    static const char *const codes[] = {"uint8", "uint16", "int16", "float32", "terrain-rgb", "terrarium", NULL};
    static const char *const orders[] = {"little", "big", NULL}, *const rows[] = {"north", "south", NULL};
    const int code = find_sidecar_word(from, "encoding", codes), order = find_sidecar_word(from, "byte_order", orders),
              row = find_sidecar_word(from, "first_row", rows);
    if (order < 0 || row < 0)
        return ESK_UNREADABLE(from->error, from->path, "it needs %s",
                              row < 0 ? "\"north\" or \"south\" for \"first_row\""
                                      : "\"little\" or \"big\" for \"byte_order\"");
    if (code < 0 && said->channel == ESK_CHANNEL_HEIGHT && !said->has_range && !said->code)
        return ESK_UNREADABLE(from->error, said->path,
                              "its sidecar's \"encoding\" is not one of heights; the op 'image' reads pictures");
    said->code = said->code ? said->code : (esk_height_code)ESK_MAX(code, 0);
    said->byte_order = said->byte_order ? said->byte_order : (esk_byte_order)order;
    said->first_row = said->first_row ? said->first_row : (esk_first_row)row;
    if (said->has_range || code > ESK_CODE_UINT16 || !json_is_array(esk_json_member(from->root, "range")))
        return ESK_OK;
    said->has_range = true;
    return read_sidecar_numbers(from, "range", true, 2, said->range);
}

static esk_status apply_sidecar(const sidecar *from, esk_stored_raster *raster) {
    double version = 0;
    ESK_TRY(read_sidecar_numbers(from, "esker_sidecar", false, 1, &version));
    if (version == 0) {
        esk_add_notice(&raster->notices, "the .json beside it has no \"esker_sidecar\", and was not used");
        return ESK_OK;
    }
    if (version != ESK_SIDECAR_VERSION)
        return ESK_UNREADABLE(from->error, from->path, "it is a sidecar of version %g, and esker %s reads version %d",
                              version, ESK_VERSION, ESK_SIDECAR_VERSION);
    raster->has_sidecar = raster->is_ours = true;
    ESK_TRY(read_sidecar_place(from, raster));
    return read_sidecar_meaning(from, &raster->said);
}

/// Leaves `from->root` NULL if there is no sidecar.
static esk_status load_sidecar(esk_stored_raster *raster, sidecar *from) {
    from->path = esk_arena_print(&raster->arena, from->error, "%s" ESK_SIDECAR_SUFFIX, raster->file.path);
    if (!from->path)
        return ESK_ERROR_MEMORY;
    if (!esk_path_exists(from->path))
        return ESK_OK;
    return esk_read_json(from->path, LARGEST_SIDECAR, &raster->memory, &from->root, from->error);
}

esk_status esk_read_sidecar(esk_stored_raster *raster, esk_error *error) {
    sidecar from = {.error = error};
    ESK_TRY(load_sidecar(raster, &from));
    const esk_status status = from.root ? apply_sidecar(&from, raster) : ESK_OK;
    json_decref(from.root);
    return status;
}

/// `root` may be NULL.
static void recall_place(json_t *root, esk_stored_raster *raster) {
    const sidecar from = {.path = "", .root = root};
    double origin[2], *offset = raster->world_origin;
    raster->is_ours = json_number_value(esk_json_member(root, "esker_sidecar")) == ESK_SIDECAR_VERSION &&
                      read_sidecar_numbers(&from, "origin", true, 2, origin) == ESK_OK &&
                      read_sidecar_numbers(&from, "offset", false, 2, offset) == ESK_OK;
    // A program that crops or reprojects a file may keep its description.
    for (int axis = 0; raster->is_ours && axis < 2; axis++)
        raster->is_ours = fabs(origin[axis] + offset[axis] - raster->origin[axis]) < raster->cell[axis] / 1024;
    if (raster->is_ours)
        raster->coordinates = (esk_coordinates){.units = ESK_UNITS_METRES};
}

esk_status esk_recall_description(const char *text, esk_stored_raster *raster, esk_error *error) {
    errno = 0;
    const sidecar from = {raster->file.path, json_loads(text, JSON_DECODE_INT_AS_REAL, NULL), error};
    if (!from.root && errno == ENOMEM) // Otherwise it is some other program's.
        return ESK_FAIL_TO_READ(error, ESK_ERROR_MEMORY, from.path, "out of memory");
    recall_place(from.root, raster);
    // Tags say what one band means, and stay true when another program converts it. They cannot say it of colours.
    const bool has_colors = raster->is_ours && raster->bands >= 3;
    const esk_status status = has_colors ? read_sidecar_meaning(&from, &raster->said) : ESK_OK;
    json_decref(from.root);
    return status;
}

esk_status esk_recall_place_from_sidecar(esk_stored_raster *raster, esk_error *error) {
    sidecar from = {.error = error};
    ESK_TRY(load_sidecar(raster, &from));
    recall_place(from.root, raster);
    json_decref(from.root);
    return ESK_OK;
}
