// Features, as the GeoJSON that the command line writes.
#include "bridge.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void reply_path(const char *key, const esk_vertex *vertices, size_t begin, size_t end) {
    begin_list(key);
    for (size_t n = begin; n < end; n++)
        reply_vector(NULL, vertices[n]);
    end_nested();
}

static void reply_geometry(esk_shape shape, const esk_feature *feature) {
    static const char *const types[] = {
        [ESK_SHAPE_POINT] = "Point", [ESK_SHAPE_LINE] = "LineString", [ESK_SHAPE_POLYGON] = "Polygon"};
    begin_object("geometry");
    reply_text("type", types[shape]);
    if (shape == ESK_SHAPE_POINT) {
        reply_vector("coordinates", feature->vertices[0]);
    } else if (shape == ESK_SHAPE_LINE) {
        reply_path("coordinates", feature->vertices, 0, feature->vertex_count);
    } else {
        begin_list("coordinates");
        for (size_t n = 0; n < feature->ring_count; n++)
            reply_path(NULL, feature->vertices, n > 0 ? feature->ring_ends[n - 1] : 0, feature->ring_ends[n]);
        end_nested();
    }
    end_nested();
}

void reply_id(const char *key, uint64_t id) {
    char text[sizeof "0x0123456789abcdef"];
    snprintf(text, sizeof text, "0x%016" PRIx64, id);
    reply_text(key, text);
}

static void reply_feature(const esk_layer *layer, const esk_feature *feature) {
    begin_object(NULL);
    reply_text("type", "Feature");
    reply_id("id", feature->id);
    reply_geometry(layer->shape, feature);
    begin_object("properties");
    for (size_t n = 0; n < layer->attribute_count; n++) {
        if (isfinite(feature->attributes[n]))
            reply_number(layer->attribute_names[n], feature->attributes[n]);
        else
            reply_text(layer->attribute_names[n], NULL);
    }
    if (feature->name)
        reply_text("name", feature->name);
    end_nested();
    end_nested();
}

/// Also destroys them.
static void reply_features(esk_features *found) {
    const esk_layer *layer = esk_world_find_layer(asked_world(), ask_address("layer"), NULL);
    reply_text("type", "FeatureCollection");
    begin_list("features");
    for (size_t n = 0; n < esk_feature_count(found); n++)
        reply_feature(layer, esk_feature_at(found, n));
    end_nested();
    esk_features_destroy(found);
}

EXPORT(find_features) {
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = asked_interval("x"), query.y = asked_interval("y");
    query.detail = ask_number("detail", 0);
    query.progress = asked_progress();
    query.cached_only = ask_number("cachedOnly", false) != 0;
    esk_features *found;
    TRY(esk_find_features(asked_world(), ask_address("layer"), &query, &found, error));
    reply_features(found);
    return ESK_OK;
}

EXPORT(find_nearest) {
    esk_near_query query = ESK_NEAR_QUERY_DEFAULT;
    query.x = ask_number("x", 0), query.y = ask_number("y", 0);
    query.radius = ask_number("radius", query.radius);
    query.count = (size_t)ask_number("count", (double)query.count);
    query.detail = ask_number("detail", 0);
    query.progress = asked_progress();
    query.cached_only = ask_number("cachedOnly", false) != 0;
    esk_features *found;
    TRY(esk_find_nearest(asked_world(), ask_address("layer"), &query, &found, error));
    reply_features(found);
    return ESK_OK;
}
