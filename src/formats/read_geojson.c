#include "formats/read_geojson.h"

#include "base/table.h"
#include "formats/feature_file.h"
#include "formats/read_json.h"
#include "formats/read_properties.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A geometry may be within this many collections.
#define DEEPEST_COLLECTION 8

typedef struct geojson_reader {
    const esk_file_request *request;
    esk_stored_shapes *shapes;
    esk_properties properties;
    esk_arena scratch;
    esk_table ids;
    esk_error *error;

    // Of the feature that is being read.
    size_t number; ///< Counted from 1.
    bool is_kept;
    const double *attributes;
    const char *name;
    const char *our_id; ///< Its digits, or NULL.
} geojson_reader;

static esk_status refuse_feature(const geojson_reader *reader, const char *cause) {
    return ESK_UNREADABLE(reader->error, reader->request->path, "feature %zu %s", reader->number, cause);
}

static esk_status read_position(const geojson_reader *reader, const json_t *position, esk_vertex *vertex) {
    double axes[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        const json_t *value = json_array_get(position, axis);
        if ((axis < 2 || (value && !json_is_null(value))) && !esk_json_as_number(value, &axes[axis]))
            return refuse_feature(reader, "has a position that is not a list of two or three numbers");
    }
    if (json_array_size(position) > 3) // 1,5 and 2,5 would otherwise pass for 1, 5 and 2.
        return refuse_feature(reader,
                              "has a position of more than three numbers; if it has decimal commas, write points");
    esk_stored_shapes *shapes = reader->shapes;
    for (int axis = 0; axis < 2; axis++) {
        shapes->low[axis] = ESK_MIN(shapes->low[axis], axes[axis]);
        shapes->high[axis] = ESK_MAX(shapes->high[axis], axes[axis]);
        shapes->has_fractions |= axes[axis] != floor(axes[axis]);
    }
    *vertex = (esk_vertex){axes[0], axes[1], axes[2]};
    return ESK_OK;
}

static esk_status read_positions(const geojson_reader *reader, const json_t *list, esk_vertex *vertices) {
    for (size_t n = 0; n < json_array_size(list); n++)
        ESK_TRY(read_position(reader, json_array_get(list, n), &vertices[n]));
    return ESK_OK;
}

/// A ring that was left open is closed.
static esk_status read_rings(const geojson_reader *reader, const json_t *rings, esk_feature *polygon) {
    const size_t count = json_array_size(rings);
    size_t room = 0, end = 0, *ends;
    for (size_t n = 0; n < count; n++)
        room += json_array_size(json_array_get(rings, n)) + 1;
    esk_vertex *vertices;
    ESK_TAKE(vertices, room, &reader->shapes->arena, reader->error);
    ESK_TAKE(ends, count, &reader->shapes->arena, reader->error);
    for (size_t n = 0; n < count; n++) {
        esk_vertex *ring = vertices + end;
        size_t corners = json_array_size(json_array_get(rings, n));
        ESK_TRY(read_positions(reader, json_array_get(rings, n), ring));
        corners -= corners > 0 && ring[corners - 1].x == ring->x && ring[corners - 1].y == ring->y;
        if (corners < 3)
            return refuse_feature(reader, "has a ring of fewer than three corners");
        ring[corners] = ring[0];
        ends[n] = end += corners + 1;
    }
    *polygon = (esk_feature){.vertices = vertices, .vertex_count = end, .ring_ends = ends, .ring_count = count};
    return ESK_OK;
}

/// An id comes from the shape itself, so that it outlasts edits to the others. Twins count on from it.
static esk_status choose_shape_id(geojson_reader *reader, esk_feature *feature) {
    esk_digest digest = {0};
    for (const esk_vertex *v = feature->vertices; v < feature->vertices + feature->vertex_count; v++)
        esk_digest_number(&digest, v->x + 0.0), esk_digest_number(&digest, v->y + 0.0);
    const uint64_t own = reader->our_id ? strtoull(reader->our_id, NULL, 16) : digest.low;
    const esk_digest key = {esk_mix(own), own};
    uint32_t twins = 0;
    (void)esk_table_find(&reader->ids, key, &twins);
    feature->id = twins == 0 ? own : esk_draw(own, twins);
    return esk_table_put(&reader->ids, key, twins + 1, &reader->scratch, reader->error);
}

static esk_status read_shape(geojson_reader *reader, esk_shape shape, const json_t *coordinates) {
    if (!json_is_array(coordinates))
        return refuse_feature(reader, "has \"coordinates\" that do not suit its \"type\"");
    if (json_array_size(coordinates) == 0) // That is how an empty geometry is written.
        return ESK_OK;
    esk_feature feature = {.vertex_count = shape == ESK_SHAPE_POINT ? 1 : json_array_size(coordinates)};
    if (shape == ESK_SHAPE_POLYGON) {
        ESK_TRY(read_rings(reader, coordinates, &feature));
    } else {
        esk_vertex *vertices;
        ESK_TAKE(vertices, feature.vertex_count, &reader->shapes->arena, reader->error);
        ESK_TRY((shape == ESK_SHAPE_POINT ? read_position : read_positions)(reader, coordinates, vertices));
        feature.vertices = vertices;
    }
    if (shape == ESK_SHAPE_LINE && feature.vertex_count < 2)
        return refuse_feature(reader, "has a line of one position");
    feature.attributes = reader->attributes, feature.name = reader->name;
    ESK_TRY(choose_shape_id(reader, &feature));
    if (reader->is_kept)
        ESK_PUSH(reader->shapes->features[shape], &reader->shapes->arena, reader->error, feature);
    return ESK_OK;
}

static const char *const geometry_types[][2] = {[ESK_SHAPE_POINT] = {"Point", "MultiPoint"},
                                                [ESK_SHAPE_LINE] = {"LineString", "MultiLineString"},
                                                [ESK_SHAPE_POLYGON] = {"Polygon", "MultiPolygon"}};

static bool find_geometry_shape(json_t *geometry, esk_shape *found) {
    const json_t *type = esk_json_member(geometry, "type");
    for (esk_shape shape = ESK_SHAPE_POINT; shape <= ESK_SHAPE_POLYGON; shape++)
        if (esk_json_is_word(type, geometry_types[shape][0]) || esk_json_is_word(type, geometry_types[shape][1]))
            return *found = shape, true;
    return false;
}

/// Each part of a geometry that has several becomes a feature of its own.
static esk_status read_geometry(geojson_reader *reader, json_t *geometry, int depth) {
    const json_t *type = esk_json_member(geometry, "type"), *coordinates = esk_json_member(geometry, "coordinates");
    esk_shape shape;
    if (find_geometry_shape(geometry, &shape)) {
        if (!esk_json_is_word(type, geometry_types[shape][1]) || !json_is_array(coordinates))
            return read_shape(reader, shape, coordinates);
        for (size_t n = 0; n < json_array_size(coordinates); n++)
            ESK_TRY(read_shape(reader, shape, json_array_get(coordinates, n)));
        return ESK_OK;
    }
    const json_t *parts = esk_json_member(geometry, "geometries");
    if (!esk_json_is_word(type, "GeometryCollection") || !json_is_array(parts))
        return refuse_feature(reader, "has no geometry of GeoJSON's: Point, LineString, Polygon, or several of those");
    if (depth == DEEPEST_COLLECTION)
        return refuse_feature(reader, "has collections within collections, past the limit of 8");
    for (size_t n = 0; n < json_array_size(parts); n++)
        ESK_TRY(read_geometry(reader, json_array_get(parts, n), depth + 1));
    return ESK_OK;
}

static esk_status learn_from_feature(void *context, json_t *feature) {
    geojson_reader *reader = context;
    reader->properties.has_shape = find_geometry_shape(esk_json_member(feature, "geometry"), &reader->properties.shape);
    return esk_learn_properties(&reader->properties, esk_json_member(feature, "properties"), reader->error);
}

/// `feature` may be a bare geometry.
static esk_status read_feature(void *context, json_t *feature) {
    geojson_reader *reader = context;
    reader->number++;
    json_t *properties = esk_json_member(feature, "properties"), *geometry = esk_json_member(feature, "geometry");
    if (json_is_null(geometry))
        return ESK_OK;
    const char *id = json_string_value(esk_json_member(feature, "id"));
    const bool is_ours =
        id && strlen(id) == 18 && strncmp(id, "0x", 2) == 0 && strspn(id + 2, "0123456789abcdef") == 16;
    reader->our_id = is_ours ? id + 2 : NULL;
    reader->shapes->is_ours |= is_ours;
    reader->properties.has_shape = find_geometry_shape(geometry, &reader->properties.shape);
    reader->is_kept = esk_properties_match(&reader->properties, properties);
    if (reader->is_kept) {
        ESK_TRY(esk_read_attributes(&reader->properties, properties, &reader->attributes, reader->error));
        ESK_TRY(esk_read_shape_name(&reader->properties, properties, &reader->name, reader->error));
    }
    return read_geometry(reader, geometry ? geometry : feature, 0);
}

/// A name such as "urn:ogc:def:crs:EPSG::32633" ends in its code, and OGC's own, such as CRS84, are in degrees.
static void read_geojson_system(json_t *root, esk_stored_shapes *shapes) {
    const char *name =
        json_string_value(esk_json_member(esk_json_member(esk_json_member(root, "crs"), "properties"), "name"));
    const char *colon = name ? strrchr(name, ':') : NULL;
    if (!colon)
        return;
    const long long code = strtoll(colon + 1, NULL, 10);
    shapes->epsg = code > 0 && code <= INT_MAX ? (int)code : 0;
    shapes->coordinates.units = strncmp(colon + 1, "CRS", 3) == 0 ? ESK_UNITS_DEGREES : esk_crs_units(shapes->epsg);
    shapes->coordinates.is_web_mercator = code == ESK_WEB_MERCATOR;
}

/// A program that reprojects a file may keep our note of its place, which then names another system than the file.
static void read_own_place(json_t *root, esk_stored_shapes *shapes) {
    const json_t *place = esk_json_member(root, ESK_GEOJSON_PLACE);
    double epsg, *offset = shapes->world_origin;
    shapes->has_world_origin = esk_json_as_number(json_array_get(place, 0), &epsg) && epsg == shapes->epsg &&
                               shapes->coordinates.units != ESK_UNITS_DEGREES &&
                               esk_json_as_number(json_array_get(place, 1), &offset[0]) &&
                               esk_json_as_number(json_array_get(place, 2), &offset[1]);
    if (shapes->has_world_origin)
        shapes->coordinates = (esk_coordinates){.units = ESK_UNITS_METRES};
}

/// All but the features.
static esk_status read_geojson_root(geojson_reader *reader, const esk_json_list *list) {
    json_t *root;
    ESK_TRY(esk_parse_around_json_list(list, &reader->scratch, &root, reader->error));
    const bool is_geojson = list->start || (esk_json_member(root, "type") && !esk_json_member(root, "features"));
    read_geojson_system(root, reader->shapes);
    read_own_place(root, reader->shapes);
    json_decref(root);
    return is_geojson ? ESK_OK
                      : ESK_UNREADABLE(reader->error, reader->request->path,
                                       "it is JSON, but not GeoJSON: it has no \"type\", or no list of \"features\"");
}

/// The features are parsed twice, since any of them may add an attribute to all.
static esk_status read_geojson_text(geojson_reader *reader) {
    const char *path = reader->request->path, *text;
    esk_error *error = reader->error;
    ESK_TRY(esk_read_text_file(path, ESK_MAX_SHAPE_BYTES, &reader->scratch, &text, error));
    ESK_TRY(esk_begin_properties(reader->request->where, reader->shapes, &reader->properties, error));
    esk_json_list list = esk_find_json_list(path, text, "features");
    ESK_TRY(esk_visit_json_list(&list, learn_from_feature, reader, error));
    ESK_TRY(read_geojson_root(reader, &list));
    ESK_TRY(esk_visit_json_list(&list, read_feature, reader, error));
    return esk_finish_properties(&reader->properties, path, error);
}

esk_status esk_read_geojson(const esk_file_request *request, esk_stored_shapes *shapes, esk_error *error) {
    shapes->low[0] = shapes->low[1] = INFINITY, shapes->high[0] = shapes->high[1] = -INFINITY;
    geojson_reader reader = {
        .request = request, .shapes = shapes, .scratch = {.memory = shapes->arena.memory}, .error = error};
    const esk_status status = read_geojson_text(&reader);
    for (int axis = 0; axis < 2; axis++)
        if (shapes->low[axis] > shapes->high[axis])
            shapes->low[axis] = shapes->high[axis] = 0;
    esk_arena_clear(&reader.scratch);
    return status;
}
