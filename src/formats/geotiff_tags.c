#include "formats/geotiff_tags.h"

#include "formats/encoder.h"
#include "formats/geotiff_codes.h"
#include "formats/sidecar.h"

#include <errno.h>

#define PALETTE_ENTRIES 256

/// libtiff learns them for this file alone, so nothing changes for the rest of the process.
static bool teach_geotiff_tags(TIFF *tiff) {
    static const TIFFFieldInfo fields[] = {
        {PIXEL_SCALE_TAG, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, true, true, "ModelPixelScale"},
        {TIE_POINT_TAG, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, true, true, "ModelTiepoint"},
        {KEY_DIRECTORY_TAG, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_SHORT, FIELD_CUSTOM, true, true, "GeoKeyDirectory"},
        {GDAL_METADATA_TAG, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, true, false, "GDALMetadata"},
        {GDAL_NODATA_TAG, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, true, false, "GDALNoData"},
    };
    return TIFFMergeFieldInfo(tiff, fields, ESK_COUNT(fields)) == 0;
}

static bool set_palette(TIFF *tiff, const esk_layer *layer) {
    uint16_t channels[3][PALETTE_ENTRIES] = {{0}};
    for (size_t n = 0; n < layer->class_count; n++)
        for (int channel = 0; channel < 3; channel++)
            channels[channel][n] = (uint16_t)((layer->classes[n].color >> (16 - 8 * channel) & 255) * 257);
    return TIFFSetField(tiff, TIFFTAG_COLORMAP, channels[0], channels[1], channels[2]);
}

static bool set_pixel_tags(TIFF *tiff, const esk_raster *raster) {
    const esk_pixel pixel = raster->encoder->pixel;
    const bool is_rgb = pixel == ESK_PIXEL_RGB8 || pixel == ESK_PIXEL_RGBA8, is_float = pixel == ESK_PIXEL_FLOAT32;
    const bool has_palette = pixel == ESK_PIXEL_PALETTE8;
    const int size = (int)esk_pixel_size(pixel);
    const int photometric = is_rgb ? PHOTOMETRIC_RGB : has_palette ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_MINISBLACK;
    const uint16_t not_opacity = EXTRASAMPLE_UNSPECIFIED;
    return TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)raster->window->nx) &&
           TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)raster->window->ny) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, is_rgb ? size : 1) &&
           TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, is_rgb ? 8 : 8 * size) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT) &&
           TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric) &&
           (pixel != ESK_PIXEL_RGBA8 || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &not_opacity)) &&
           (!has_palette || set_palette(tiff, raster->layers[0])) &&
           (!is_float || TIFFSetField(tiff, GDAL_NODATA_TAG, "nan"));
}

/// Each sample is the centre of a pixel. Without a CRS the file still says that it is in metres.
static bool set_place_tags(TIFF *tiff, const esk_raster *raster) {
    const double step = raster->window->step, row_step = esk_row_step(raster->window);
    const esk_vertex origin = esk_window_origin(raster->window);
    const double scale[] = {step, row_step, 0};
    const double west = origin.x - step / 2, north = origin.y + (raster->window->ny - 0.5) * row_step;
    const double tie_point[] = {0, 0, 0, raster->place.easting + west, raster->place.northing + north, 0};

    // A header that counts the keys, and then each as its number, 0, 1 and its value.
    const uint16_t placed[][4] = {{1, 1, 0, 3},
                                  {MODEL_TYPE_KEY, 0, 1, MODEL_PROJECTED},
                                  {RASTER_TYPE_KEY, 0, 1, PIXEL_IS_AREA},
                                  {PROJECTED_SYSTEM_KEY, 0, 1, (uint16_t)raster->place.epsg}};
    const uint16_t local[][4] = {{1, 1, 0, 2}, {RASTER_TYPE_KEY, 0, 1, PIXEL_IS_AREA}, {LINEAR_UNITS_KEY, 0, 1, METRE}};
    const uint16_t(*keys)[4] = raster->place.epsg ? placed : local;
    return TIFFSetField(tiff, PIXEL_SCALE_TAG, (int)ESK_COUNT(scale), scale) &&
           TIFFSetField(tiff, TIE_POINT_TAG, (int)ESK_COUNT(tie_point), tie_point) &&
           TIFFSetField(tiff, KEY_DIRECTORY_TAG, 4 * (keys[0][3] + 1), keys);
}

static void say_band_item(esk_text *xml, const char *name, const char *role, size_t band, const char *value) {
    esk_say(xml, "<Item name=\"%s\" sample=\"%zu\" role=\"%s\">", name, band, role);
    esk_say_xml(xml, value);
    esk_say(xml, "</Item>");
}

static void say_metadata(esk_text *xml, const esk_raster *raster) {
    esk_say(xml, "<GDALMetadata>");
    for (size_t n = 0; n < ESK_MAX(raster->weight_count, 1); n++)
        say_band_item(xml, "DESCRIPTION", "description", n,
                      raster->weight_count > 0 ? raster->weight_names[n] : raster->name);
    if (raster->encoder->needs_range) {
        const double full = raster->encoder->pixel == ESK_PIXEL_UINT8 ? UINT8_MAX : UINT16_MAX;
        say_band_item(xml, "OFFSET", "offset", 0, esk_decimal_of(raster->range.low).text);
        say_band_item(xml, "SCALE", "scale", 0, esk_decimal_of((raster->range.high - raster->range.low) / full).text);
    }
    esk_say(xml, "</GDALMetadata>");
}

esk_status esk_set_geotiff_tags(TIFF *tiff, const esk_raster *raster, esk_arena *arena, esk_error *error) {
    esk_text metadata = {.arena = arena, .error = error}, description = metadata;
    say_metadata(&metadata, raster);
    ESK_TRY(metadata.status);
    esk_say_sidecar(&description, raster);
    ESK_TRY(description.status);
    errno = 0; // Without memory, libtiff may drop a tag and say nothing.
    if (teach_geotiff_tags(tiff) && set_pixel_tags(tiff, raster) && set_place_tags(tiff, raster) &&
        TIFFSetField(tiff, GDAL_METADATA_TAG, metadata.bytes) &&
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.bytes) && errno != ENOMEM)
        return ESK_OK;
    return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for the tags of '%s'", raster->file->path);
}
