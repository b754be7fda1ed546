#include "formats/mesh_file.h"

static const esk_mesh_format *const mesh_formats[] = {&esk_glb_format, &esk_obj_format, &esk_ply_format,
                                                      &esk_stl_format};

const esk_mesh_format *esk_mesh_format_for(const esk_output_file *file, esk_error *error) {
    for (size_t n = 0; n < ESK_COUNT(mesh_formats); n++)
        if (esk_output_has_extension(file, mesh_formats[n]->extension))
            return mesh_formats[n];

    esk_error_set(error, ESK_ERROR_ARGUMENT, "cannot write '%s': the name of a mesh ends in one of", file->path);
    for (size_t n = 0; n < ESK_COUNT(mesh_formats); n++)
        esk_error_append(error, "%s %s", n == 0 ? "" : ",", mesh_formats[n]->extension);
    return NULL;
}

esk_status esk_refuse_large_mesh(const esk_mesh_file *out, const char *limit) {
    return ESK_FAIL(
        out->error, ESK_ERROR_LIMIT,
        "cannot write '%s': it is past the format's limit of %s; allow more error, or mesh the window in parts",
        out->file->path, limit);
}
