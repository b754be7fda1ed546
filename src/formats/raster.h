// The formats that a layer can be baked to. Each is one descriptor in its own file, listed in raster.c.
#ifndef ESK_FORMATS_RASTER_H
#define ESK_FORMATS_RASTER_H

#include "base/workers.h"
#include "formats/output_file.h"

#include <esker/sample.h>

/// A layer on its way to a file.
typedef struct esk_raster {
    const struct esk_raster_format *format;
    const esk_layer *layer;
    int width, height, depth;
    int strip_rows; ///< The most rows in a strip.
    esk_output_file *file;
    esk_workers *workers;

    // Set by the format's `plan`.
    const char *encoding; ///< A few words for the user.
    bool needs_range;
    uint64_t least_size; ///< In bytes.

    esk_interval range; ///< Set before the first strip, if it is needed.
    void *state;        ///< The format's own.
} esk_raster;

typedef struct esk_raster_format {
    const char *extension;
    /// Decides how the layer will be stored, or refuses it. The file is not open yet.
    esk_status (*plan)(esk_raster *raster, esk_error *error);
    /// Writes what comes before the samples. May be NULL.
    esk_status (*begin)(esk_raster *raster, esk_arena *arena, esk_error *error);
    /// Strips come from north to south, slice by slice from the lowest. Each is as sampled, with its south row first.
    esk_status (*write_strip)(esk_raster *raster, const float *values, int rows, esk_error *error);
    /// Frees what is not in the arena, however far the writing got. May be NULL.
    void (*release)(esk_raster *raster);
} esk_raster_format;

extern const esk_raster_format esk_png_format, esk_npy_format, esk_f32_format;

/// The format that a located file's extension names; `plain` for a device or a pipe with no extension. Without one it
/// returns NULL, and `error` lists those that there are.
const esk_raster_format *esk_raster_format_for(const esk_output_file *file, const esk_raster_format *plain,
                                               esk_error *error);

/// The `write_strip` of bare floats, for the formats that put a header before them.
esk_status esk_write_float_strip(esk_raster *raster, const float *values, int rows, esk_error *error);

#endif
