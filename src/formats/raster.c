#include "formats/raster.h"

#include "base/suggest.h"

static const esk_raster_format *const raster_formats[] = {&esk_png_format, &esk_npy_format, &esk_f32_format};

const esk_raster_format *esk_raster_format_for(const esk_output_file *file, const esk_raster_format *plain,
                                               esk_error *error) {
    const char *extension = esk_output_extension(file);
    if (!extension && file->is_stream)
        return plain;
    for (size_t n = 0; extension && n < ESK_COUNT(raster_formats); n++)
        if (esk_same_but_for_case(extension, raster_formats[n]->extension))
            return raster_formats[n];

    if (extension)
        esk_error_set(error, ESK_ERROR_ARGUMENT, "cannot write '%s': '%s' is not a known format", file->path,
                      extension);
    else
        esk_error_set(error, ESK_ERROR_ARGUMENT, "cannot write '%s': it has no extension to pick a format", file->path);
    for (size_t n = 0; n < ESK_COUNT(raster_formats); n++)
        esk_error_append(error, "%s%s", n == 0 ? "; the formats are " : ", ", raster_formats[n]->extension);
    return NULL;
}
