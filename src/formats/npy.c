// .npy: NumPy's array format, version 1.0 (numpy.lib.format). A header in Python's syntax, then the floats of .f32.
#include "formats/raster.h"

#include <string.h>

/// Room for any shape, and a multiple of 64 as the format asks.
#define NPY_HEADER_SIZE 128

static esk_status plan_npy(esk_raster *raster, esk_error *error) {
    ESK_TRY(esk_f32_format.plan(raster, error));
    raster->encoding = "NumPy array of 32-bit floats";
    raster->least_size += NPY_HEADER_SIZE;
    return ESK_OK;
}

static esk_status begin_npy(esk_raster *raster, esk_arena *arena, esk_error *error) {
    static const uint8_t opening[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_SIZE - 10, 0};
    const char *depth = raster->depth > 1 ? esk_arena_print(arena, error, "%d, ", raster->depth) : "";
    if (!depth)
        return ESK_ERROR_MEMORY;
    const char *fields =
        esk_arena_print(arena, error, "{'descr': '<f4', 'fortran_order': False, 'shape': (%s%d, %d), }", depth,
                        raster->height, raster->width);
    if (!fields)
        return ESK_ERROR_MEMORY;
    char header[NPY_HEADER_SIZE + 1];
    memcpy(header, opening, sizeof opening);
    const int room = NPY_HEADER_SIZE - (int)sizeof opening;
    (void)snprintf(header + sizeof opening, (size_t)room + 1, "%-*s\n", room - 1, fields);
    return esk_output_write(raster->file, header, NPY_HEADER_SIZE, error);
}

const esk_raster_format esk_npy_format = {
    .extension = ".npy",
    .plan = plan_npy,
    .begin = begin_npy,
    .write_strip = esk_write_float_strip,
};
