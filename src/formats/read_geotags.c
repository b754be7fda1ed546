#include "formats/read_geotags.h"

#include "formats/geotiff_codes.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/// A tag's items and their count, which is 0 if it is absent or of another type. libtiff passes a count in one of three
/// ways, by whether it or its host knows the tag.
static size_t get_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, const void **items) {
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    uint32_t count = 0;
    uint16_t short_count = 0;
    *items = NULL;
    if (!field || TIFFFieldDataType(field) != type)
        return 0;
    if (!TIFFFieldPassCount(field))
        return type == TIFF_ASCII && TIFFGetField(tiff, tag, items) && *items ? strlen(*items) : 0;
    if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        return TIFFGetField(tiff, tag, &count, items) && *items ? count : 0;
    return TIFFGetField(tiff, tag, &short_count, items) && *items ? short_count : 0;
}

/// NULL if it has fewer than `least`.
static const double *get_doubles(TIFF *tiff, uint32_t tag, size_t least) {
    const void *items;
    return get_tag(tiff, tag, TIFF_DOUBLE, &items) >= least ? items : NULL;
}

/// An absent tag gives "".
static esk_status get_text(TIFF *tiff, uint32_t tag, esk_arena *arena, const char **text, esk_error *error) {
    const void *items;
    const size_t length = get_tag(tiff, tag, TIFF_ASCII, &items);
    *text = esk_arena_copy(arena, items, length, error);
    return *text ? ESK_OK : ESK_ERROR_MEMORY;
}

/// 0 if it is absent. After a header of four shorts, each key has four: its id, the tag that holds its value, a count,
/// and the value or its index.
static double get_key(TIFF *tiff, int id) {
    const void *items;
    const size_t count = get_tag(tiff, KEY_DIRECTORY_TAG, TIFF_SHORT, &items);
    const uint16_t *keys = items;
    for (size_t at = 4; at + 4 <= count; at += 4) {
        if (keys[at] != id)
            continue;
        const double *doubles = get_doubles(tiff, KEY_DOUBLES_TAG, (size_t)keys[at + 3] + 1);
        return keys[at + 1] == 0                            ? keys[at + 3]
               : keys[at + 1] == KEY_DOUBLES_TAG && doubles ? doubles[keys[at + 3]]
                                                            : 0;
    }
    return 0;
}

/// Metres in the unit of that code, or 0.
static double unit_by_code(double code) {
    return code == METRE         ? 1
           : code == FOOT        ? ESK_METRES_PER_FOOT
           : code == SURVEY_FOOT ? ESK_METRES_PER_SURVEY_FOOT
                                 : 0;
}

/// Metres in the unit that a system's name gives, as in "NAD83 / Texas North (ftUS)", before any of `ends`; or 0.
static double unit_in_name(const char *name, const char *ends) {
    const char *feet = strstr(name, "(ft");
    if (!feet || (size_t)(feet - name) > strcspn(name, ends))
        return 0;
    return feet[3] == 'U' ? ESK_METRES_PER_SURVEY_FOOT : ESK_METRES_PER_FOOT;
}

/// GeoTIFF 1.1 leaves out the units that a system's code implies, so only its name shows them.
static void read_coordinate_keys(TIFF *tiff, const char *names, esk_coordinates *coordinates) {
    const double model = get_key(tiff, MODEL_TYPE_KEY), projection = get_key(tiff, PROJECTED_SYSTEM_KEY);
    const double coded = unit_by_code(get_key(tiff, LINEAR_UNITS_KEY));
    const double unit = coded > 0 ? coded : unit_in_name(names, "+|");
    if (model == MODEL_PROJECTED || projection > 0 || (unit > 0 && model != MODEL_GEOGRAPHIC)) {
        *coordinates = (esk_coordinates){.units = unit > 0 && unit < 1 ? ESK_UNITS_FEET : ESK_UNITS_METRES,
                                         .foot = unit,
                                         .is_web_mercator = projection == ESK_WEB_MERCATOR};
    } else if (model == MODEL_GEOGRAPHIC || get_key(tiff, GEOGRAPHIC_SYSTEM_KEY) > 0) {
        const double major = get_key(tiff, MAJOR_AXIS_KEY), minor = get_key(tiff, MINOR_AXIS_KEY);
        const double inverse = get_key(tiff, INVERSE_FLATTENING_KEY);
        *coordinates = (esk_coordinates){.units = ESK_UNITS_DEGREES,
                                         .radius = major,
                                         .flattening = inverse > 1              ? 1 / inverse
                                                       : minor > 0 && major > 0 ? 1 - minor / major
                                                                                : 0};
    }
}

static double read_height_unit(TIFF *tiff, const char *names) {
    const double coded = unit_by_code(get_key(tiff, VERTICAL_UNITS_KEY)), system = get_key(tiff, VERTICAL_SYSTEM_KEY);
    const char *vertical_name = strstr(names, " + ");
    const double named = vertical_name ? unit_in_name(vertical_name, "|") : 0;
    if (coded > 0 || named > 0)
        return coded > 0 ? coded : named;
    if (system == NAVD88_IN_SURVEY_FEET || system == NAVD88_IN_FEET)
        return system == NAVD88_IN_FEET ? ESK_METRES_PER_FOOT : ESK_METRES_PER_SURVEY_FOOT;
    return system > 0 ? 1 : 0;
}

/// The text of the first band's item with this role, as in <Item name="SCALE" sample="0" role="scale">2</Item>; or "".
static const char *find_gdal_item(const char *metadata, const char *role) {
    static const char lead[] = "sample=\"0\" role=\"";
    for (const char *at = metadata; (at = strstr(at, lead));) {
        at += strlen(lead);
        if (strncmp(at, role, strlen(role)) == 0 && strchr(at, '>'))
            return strchr(at, '>') + 1;
    }
    return "";
}

static void read_gdal_metadata(const char *metadata, esk_stored_raster *raster) {
    static const struct {
        const char *start;
        double metres;
    } units[] = {{"m<", 1},
                 {"met", 1},
                 {"cm", 0.01},
                 {"mm", 0.001},
                 {"km", 1000},
                 {"us", ESK_METRES_PER_SURVEY_FOOT},
                 {"ftus", ESK_METRES_PER_SURVEY_FOOT},
                 {"foot_us", ESK_METRES_PER_SURVEY_FOOT},
                 {"f", ESK_METRES_PER_FOOT}};
    (void)esk_scan_signed(find_gdal_item(metadata, "scale"), &raster->scale);
    (void)esk_scan_signed(find_gdal_item(metadata, "offset"), &raster->offset);
    const char *unit = find_gdal_item(metadata, "unittype");
    for (size_t n = 0; n < ESK_COUNT(units); n++) {
        if (strncasecmp(unit, units[n].start, strlen(units[n].start)) == 0) {
            raster->height_unit = units[n].metres;
            return;
        }
    }
}

/// `steps` are from one column and one row to the next, and `corner` is where column 0 and row 0 are tied.
static esk_status place_tiff(TIFF *tiff, const double steps[2], const double corner[2], esk_stored_raster *raster,
                             esk_error *error) {
    const double inset = get_key(tiff, RASTER_TYPE_KEY) == PIXEL_IS_POINT ? 0 : 0.5;
    const double first[] = {corner[0] + inset * steps[0], corner[1] + inset * steps[1]};
    return esk_place_raster(raster, steps, first, error);
}

static esk_status read_tiff_place(TIFF *tiff, esk_stored_raster *raster, esk_error *error) {
    const double *scale = get_doubles(tiff, PIXEL_SCALE_TAG, 3), *tie = get_doubles(tiff, TIE_POINT_TAG, 6);
    const double *matrix = get_doubles(tiff, TRANSFORMATION_TAG, 16);
    if (scale && tie) {
        if (scale[2] != 0 && get_key(tiff, VERTICAL_SYSTEM_KEY) > 0)
            raster->scale = scale[2], raster->offset = tie[5] - tie[2] * scale[2];
        const double corner[] = {tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]};
        return place_tiff(tiff, (const double[]){scale[0], -scale[1]}, corner, raster, error);
    }
    if (matrix && (matrix[1] != 0 || matrix[4] != 0))
        return ESK_REFUSE_RASTER(raster, error, ESK_TURNED_GRID);
    return matrix ? place_tiff(tiff, (const double[]){matrix[0], matrix[5]}, (const double[]){matrix[3], matrix[7]},
                               raster, error)
                  : ESK_OK;
}

esk_status esk_read_geotags(TIFF *tiff, esk_stored_raster *raster, esk_error *error) {
    const char *names, *metadata, *nodata;
    ESK_TRY(get_text(tiff, KEY_TEXT_TAG, &raster->arena, &names, error));
    ESK_TRY(get_text(tiff, GDAL_METADATA_TAG, &raster->arena, &metadata, error));
    ESK_TRY(get_text(tiff, GDAL_NODATA_TAG, &raster->arena, &nodata, error));
    read_coordinate_keys(tiff, names, &raster->coordinates);
    ESK_TRY(read_tiff_place(tiff, raster, error));
    const char *description;
    if (raster->cell[0] > 0 && TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description))
        ESK_TRY(esk_recall_description(description, raster, error));
    raster->height_unit = read_height_unit(tiff, names);
    read_gdal_metadata(metadata, raster);
    raster->has_nodata = nodata[0] != '\0';
    if (raster->has_nodata && esk_scan_signed(nodata + strspn(nodata, " "), &raster->nodata) == 0)
        raster->nodata = NAN;
    return ESK_OK;
}
