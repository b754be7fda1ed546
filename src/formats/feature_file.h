// The formats that a layer of features can be baked to. Each is one descriptor in its own file.
#ifndef ESK_FORMATS_FEATURE_FILE_H
#define ESK_FORMATS_FEATURE_FILE_H

#include "formats/output_file.h"

#include <esker/io.h>

/// A member of our GeoJSON when it lies on the Earth: EPSG's code or 0, and the easting and northing of the world's
/// 0,0. Its name ends in its version.
#define ESK_GEOJSON_PLACE "esker_place_1"

/// A layer of features on its way to a text file.
typedef struct esk_feature_file {
    const esk_layer *layer;
    esk_output_file *file;
    esk_earth_place place;
    uint64_t count;    ///< Features written so far.
    esk_status status; ///< Of the first write that failed; later ones do nothing.
    esk_error *error;
} esk_feature_file;

typedef struct esk_feature_format {
    const char *extension;
    const char *encoding; ///< A few words for the user.
    void (*begin)(esk_feature_file *out);
    void (*write)(esk_feature_file *out, const esk_feature *feature);
    const char *ending;
} esk_feature_format;

extern const esk_feature_format esk_geojson_format, esk_csv_format;

/// The format that a located file's extension names; CSV for a device or a pipe with no extension. Without one it
/// returns NULL, and `error` says that the features of `layer` cannot go there.
const esk_feature_format *esk_feature_format_for(const esk_output_file *file, const esk_layer *layer, esk_error *error);

void esk_put_text(esk_feature_file *out, const char *text);

/// Enough digits to restore the double, whatever the locale; or `missing` if it is not finite.
void esk_put_number(esk_feature_file *out, double number, const char *missing);

/// A class is its word between two `quote`s, and any other attribute is as esk_put_number has it.
void esk_put_attribute(esk_feature_file *out, const esk_feature *feature, size_t attribute, const char *quote,
                       const char *missing);

/// As "0x" and 16 hexadecimal digits: readers of JSON and spreadsheets would round anything that looks like a number.
void esk_put_id(esk_feature_file *out, uint64_t id);

/// The marks around and within a list of vertices, and between two lists.
typedef struct esk_punctuation {
    const char *open, *between_axes, *between_vertices, *close, *between_rings;
} esk_punctuation;

/// A feature's vertices: one list, or one for each ring.
void esk_put_vertices(esk_feature_file *out, const esk_feature *feature, const esk_punctuation *marks);

#endif
