// CSV, a feature to a row. A point has columns x, y and z. A line or a polygon is well-known text in a column called
// WKT, which GDAL takes as the geometry.
#include "formats/feature_file.h"

#include <string.h>

static const struct csv_geometry {
    const char *heading, *begin, *end;
    esk_punctuation marks;
} csv_geometries[] = {
    [ESK_SHAPE_POINT] = {"id,x,y,z", ",", "", {"", ",", "", "", ""}},
    [ESK_SHAPE_LINE] = {"id,WKT", ",\"LINESTRING Z ", "\"", {"(", " ", ",", ")", ""}},
    [ESK_SHAPE_POLYGON] = {"id,WKT", ",\"POLYGON Z (", ")\"", {"(", " ", ",", ")", ","}},
};

static void begin_csv(esk_feature_file *out) {
    esk_put_text(out, csv_geometries[out->layer->shape].heading);
    for (size_t n = 0; n < out->layer->attribute_count; n++) {
        esk_put_text(out, ",");
        esk_put_text(out, out->layer->attribute_names[n]);
    }
    esk_put_text(out, out->layer->has_names ? ",name\n" : "\n");
}

/// In quotes (RFC 4180). What a spreadsheet would run as a formula gets an apostrophe before it.
static void put_csv_name(esk_feature_file *out, const char *name) {
    esk_put_text(out, strchr("=+-@\t\r\n", name[strspn(name, " ")]) ? "\"'" : "\"");
    for (; *name; name++)
        esk_put_text(out, *name == '"' ? "\"\"" : (const char[]){*name, '\0'});
    esk_put_text(out, "\"");
}

static void write_csv_row(esk_feature_file *out, const esk_feature *feature) {
    const struct csv_geometry *geometry = &csv_geometries[out->layer->shape];
    esk_put_id(out, feature->id);
    esk_put_text(out, geometry->begin);
    esk_put_vertices(out, feature, &geometry->marks);
    esk_put_text(out, geometry->end);
    for (size_t n = 0; n < out->layer->attribute_count; n++) {
        esk_put_text(out, ",");
        esk_put_attribute(out, feature, n, "", "");
    }
    esk_put_text(out, out->layer->has_names ? "," : "");
    if (out->layer->has_names && feature->name)
        put_csv_name(out, feature->name);
    esk_put_text(out, "\n");
}

const esk_feature_format esk_csv_format = {".csv", "CSV in metres", begin_csv, write_csv_row, ""};
