// Reading SRTM's .hgt: one degree square of big-endian 16-bit metres, named after its south-west sample.
#include "formats/stored_raster.h"

#include <inttypes.h>
#include <string.h>

#define HGT_VOID (-32768)

/// Finds a name such as N44W072 in the last part of a path.
static bool find_hgt_corner(const char *path, double corner[2]) {
    for (const char *at = esk_last_part(path); *at; at++) {
        if (!strchr("NnSs", at[0]) || strspn(at + 1, "0123456789") != 2)
            continue;
        const char *east = at + 3 + (at[3] == '_');
        if (!*east || !strchr("EeWw", *east) || strspn(east + 1, "0123456789") != 3)
            continue;
        corner[0] = (100 * (east[1] - '0') + 10 * (east[2] - '0') + (east[3] - '0')) * ((*east | 32) == 'w' ? -1 : 1);
        corner[1] = (10 * (at[1] - '0') + (at[2] - '0')) * ((at[0] | 32) == 's' ? -1 : 1);
        return true;
    }
    return false;
}

esk_status esk_open_hgt(esk_stored_raster *raster, esk_error *error) {
    // The last is for one-second tiles far from the equator, which have half as many columns.
    static const int sizes[][2] = {{1201, 1201}, {3601, 3601}, {1801, 3601}};
    raster->form = (esk_number_form){ESK_SIGNED, 2, true};
    raster->bands = 1;
    raster->has_nodata = true, raster->nodata = HGT_VOID;
    raster->height_unit = 1;
    for (size_t n = 0; n < ESK_COUNT(sizes); n++)
        if (raster->file.size == 2 * (uint64_t)sizes[n][0] * (uint64_t)sizes[n][1])
            raster->width = sizes[n][0], raster->height = sizes[n][1];
    if (raster->width == 0)
        return ESK_REFUSE_RASTER(raster, error,
                                 "it is cut short, or no SRTM tile: those have 2884802 or 25934402 bytes, and it has "
                                 "%" PRIu64,
                                 raster->file.size);
    if (find_hgt_corner(raster->file.path, raster->origin)) {
        raster->coordinates.units = ESK_UNITS_DEGREES;
        raster->cell[0] = 1.0 / (raster->width - 1), raster->cell[1] = 1.0 / (raster->height - 1);
    } else if (!raster->said.is_sized) {
        return ESK_REFUSE_RASTER(raster, error,
                                 "only a name such as N44W072.hgt says where it lies, and so how wide it is\n"
                                 "give it its name back, or give its 'cell', such as [66m,93m]");
    }
    return ESK_OK;
}
