// .f32: little-endian floats with no header, north row first, lowest slice first.
#include "formats/raster.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are written as they lie in memory");

static esk_status plan_f32(esk_raster *raster, esk_error *error) {
    (void)error;
    raster->encoding = "raw 32-bit floats";
    raster->least_size = sizeof(float) * (uint64_t)raster->width * (uint64_t)raster->height * (uint64_t)raster->depth;
    return ESK_OK;
}

esk_status esk_write_float_strip(esk_raster *raster, const float *values, int rows, esk_error *error) {
    const size_t width = (size_t)raster->width;
    for (size_t row = (size_t)rows; row-- > 0;)
        ESK_TRY(esk_output_write(raster->file, values + row * width, width * sizeof *values, error));
    return ESK_OK;
}

const esk_raster_format esk_f32_format = {.extension = ".f32", .plan = plan_f32, .write_strip = esk_write_float_strip};
