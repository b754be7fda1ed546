#include "formats/feature_file.h"

#include "formats/attribute_words.h"
#include "formats/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const esk_feature_format *const feature_formats[] = {&esk_geojson_format, &esk_csv_format};

const esk_feature_format *esk_feature_format_for(const esk_output_file *file, const esk_layer *layer,
                                                 esk_error *error) {
    if (!esk_output_extension(file) && file->is_stream)
        return &esk_csv_format;
    for (size_t n = 0; n < ESK_COUNT(feature_formats); n++)
        if (esk_output_has_extension(file, feature_formats[n]->extension))
            return feature_formats[n];

    esk_error_set(error, ESK_ERROR_ARGUMENT, "cannot write '%s': '%s' is a set of features", file->path, layer->name);
    for (size_t n = 0; n < ESK_COUNT(feature_formats); n++)
        esk_error_append(error, "%s%s", n == 0 ? ", whose formats are " : ", ", feature_formats[n]->extension);
    return NULL;
}

void esk_put_text(esk_feature_file *out, const char *text) {
    if (out->status == ESK_OK)
        out->status = esk_output_write(out->file, text, strlen(text), out->error);
}

void esk_put_number(esk_feature_file *out, double number, const char *missing) {
    if (!isfinite(number)) {
        esk_put_text(out, missing);
        return;
    }
    // The double nearest to a short decimal is restored by that decimal.
    const bool is_short = fabs(number) < 1e11 && round(number * 1000) / 1000 == number;
    esk_put_text(out, esk_decimal_to(number, is_short ? DBL_DIG : DBL_DECIMAL_DIG).text);
}

void esk_put_attribute(esk_feature_file *out, const esk_feature *feature, size_t attribute, const char *quote,
                       const char *missing) {
    const char *word = esk_attribute_word(out->layer, attribute, feature->attributes[attribute]);
    if (word)
        esk_put_text(out, quote), esk_put_text(out, word), esk_put_text(out, quote);
    else
        esk_put_number(out, feature->attributes[attribute], missing);
}

void esk_put_id(esk_feature_file *out, uint64_t id) {
    char text[sizeof "0x0123456789abcdef"];
    (void)snprintf(text, sizeof text, "0x%016" PRIx64, id);
    esk_put_text(out, text);
}

void esk_put_vertices(esk_feature_file *out, const esk_feature *feature, const esk_punctuation *marks) {
    for (size_t ring = 0, first = 0; first < feature->vertex_count; ring++) {
        const size_t end = ring < feature->ring_count ? feature->ring_ends[ring] : feature->vertex_count;
        esk_put_text(out, ring > 0 ? marks->between_rings : "");
        for (size_t n = first; n < end; n++) {
            const esk_vertex *vertex = &feature->vertices[n];
            const double axes[] = {out->place.easting + vertex->x, out->place.northing + vertex->y, vertex->z};
            esk_put_text(out, n == first ? marks->open : marks->between_vertices);
            for (size_t axis = 0; axis < ESK_COUNT(axes); axis++) {
                esk_put_text(out, axis > 0 ? marks->between_axes : "");
                esk_put_number(out, axes[axis], "0");
            }
        }
        esk_put_text(out, marks->close);
        first = end;
    }
}
