// GeoJSON (RFC 7946), a feature to a line, but in world metres and not degrees. Attributes have the ops' own names,
// which need no escaping.
#include "formats/feature_file.h"
#include "formats/text.h"

static const struct geojson_geometry {
    const char *begin, *end;
    esk_punctuation marks;
} geojson_geometries[] = {
    [ESK_SHAPE_POINT] = {"\"Point\",\"coordinates\":", "", {"[", ",", "", "]", ""}},
    [ESK_SHAPE_LINE] = {"\"LineString\",\"coordinates\":", "", {"[[", ",", "],[", "]]", ""}},
    [ESK_SHAPE_POLYGON] = {"\"Polygon\",\"coordinates\":[", "]", {"[[", ",", "],[", "]]", ","}},
};

static void begin_geojson(esk_feature_file *out) {
    esk_put_text(out, "{\"type\":\"FeatureCollection\",");
    if (out->place.epsg) { // As the format's first edition had it, which GDAL still reads.
        esk_put_text(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"urn:ogc:def:crs:EPSG::");
        esk_put_number(out, out->place.epsg, "");
        esk_put_text(out, "\"}},");
    }
    if (out->place.epsg || out->place.easting != 0 || out->place.northing != 0) {
        const double numbers[] = {out->place.epsg, out->place.easting, out->place.northing};
        for (size_t n = 0; n < ESK_COUNT(numbers); n++) {
            esk_put_text(out, n == 0 ? "\"" ESK_GEOJSON_PLACE "\":[" : ",");
            esk_put_number(out, numbers[n], "");
        }
        esk_put_text(out, "],");
    }
    esk_put_text(out, "\"features\":[");
}

static void write_geojson_feature(esk_feature_file *out, const esk_feature *feature) {
    const struct geojson_geometry *geometry = &geojson_geometries[out->layer->shape];
    esk_put_text(out, out->count > 0 ? ",\n" : "\n");
    esk_put_text(out, "{\"type\":\"Feature\",\"id\":\"");
    esk_put_id(out, feature->id);
    esk_put_text(out, "\",\"geometry\":{\"type\":");
    esk_put_text(out, geometry->begin);
    esk_put_vertices(out, feature, &geometry->marks);
    esk_put_text(out, geometry->end);
    esk_put_text(out, "},\"properties\":{");
    for (size_t n = 0; n < out->layer->attribute_count; n++) {
        esk_put_text(out, n > 0 ? ",\"" : "\"");
        esk_put_text(out, out->layer->attribute_names[n]);
        esk_put_text(out, "\":");
        esk_put_attribute(out, feature, n, "\"", "null");
    }
    if (feature->name) {
        esk_put_text(out, out->layer->attribute_count > 0 ? ",\"name\":\"" : "\"name\":\"");
        for (const char *rest = feature->name; *rest;)
            esk_put_text(out, esk_json_character(&rest).text);
        esk_put_text(out, "\"");
    }
    esk_put_text(out, "}}");
}

const esk_feature_format esk_geojson_format = {".geojson", "GeoJSON in metres", begin_geojson, write_geojson_feature,
                                               "\n]}\n"};
