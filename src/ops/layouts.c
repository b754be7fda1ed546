#include "ops/layouts.h"

#include "base/maths.h"

/// A set's squares are sized to hold some thousands at most, so one whose squares are under this many metres has points
/// less than about 15 m apart.
#define LEAST_SQUARE_OF_PLACES 700

esk_status esk_capture_features(const esk_call *call, const esk_value *features, const char *parameter, esk_shape shape,
                                esk_node *node, const esk_feature_source **source) {
    static const char *const names[] = {
        [ESK_SHAPE_POINT] = "points", [ESK_SHAPE_LINE] = "lines", [ESK_SHAPE_POLYGON] = "polygons"};
    const esk_node *set = &call->graph->nodes.items[features->node];
    *source = set->data;
    if ((*source)->shape != shape)
        return ESK_REFUSE(call, features->span, "%s's '%s' needs %s, and these are not", call->name, parameter,
                          names[shape]);
    esk_digest_digest(&node->settings, set->digest);
    node->nesting = (uint8_t)ESK_MAX(node->nesting, set->nesting + 1);
    return ESK_OK;
}

esk_status esk_capture_places(const esk_call *call, const esk_value *points, const char *parameter, esk_node *node,
                              const esk_feature_source **source) {
    ESK_TRY(esk_capture_features(call, points, parameter, ESK_SHAPE_POINT, node, source));
    const esk_feature_source *whole = *source;
    for (size_t n = 0; n < ESK_MAX(whole->part_count, 1); n++) {
        const esk_feature_source *part = whole->parts ? whole->parts[n].source : whole;
        if (!part->limits && ESK_MIN(esk_placed_square(part), esk_placed_square(whole)) < LEAST_SQUARE_OF_PLACES)
            return ESK_FAIL_AT(call->error, ESK_ERROR_LIMIT, call->source, points->span,
                               "%s's '%s' needs points that are further apart than these", call->name, parameter);
    }
    return ESK_OK;
}

esk_status esk_read_at_places(const esk_work *work, esk_vertex middle, const esk_xy *places, size_t count,
                              const esk_target *targets, size_t target_count, esk_arena *arena, esk_error *error) {
    double *x, *y;
    if (count == 0)
        return ESK_OK;
    ESK_TAKE_RAW(x, count, arena, error);
    ESK_TAKE_RAW(y, count, arena, error);
    for (size_t n = 0; n < count; n++) {
        x[n] = esk_clamp(middle.x + places[n].x, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
        y[n] = esk_clamp(middle.y + places[n].y, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
    }
    const esk_points points = {.size = sizeof points, .count = count, .x = x, .y = y};
    return esk_evaluate_points(&(esk_request){work, targets, target_count}, &points, error);
}

static size_t attribute_bytes(esk_layout_set set) {
    return esk_source_of_layout(set).attribute_count * sizeof(double);
}

esk_status esk_store_layout(const esk_work *work, const esk_layout *layout, esk_vertex middle, esk_interval z,
                            uint64_t key, esk_tile *tile) {
    size_t features = 0, contents = 0;
    for (esk_layout_set set = 0; set < ESK_LAYOUT_SETS; set++) {
        features += layout->sets[set].count, contents += layout->sets[set].count * attribute_bytes(set);
        for (size_t n = 0; n < layout->sets[set].count; n++)
            contents += layout->sets[set].items[n].line.count * sizeof(esk_vertex);
    }
    size_t offset = sizeof(esk_site_tile) + features * sizeof(struct esk_stored_feature);
    ESK_TRY(esk_tile_reserve(work, offset + contents, tile, layout->error));

    esk_site_tile *stored = tile->bytes;
    stored->key = key;
    struct esk_stored_feature *next = stored->features;
    for (esk_layout_set set = 0; set < ESK_LAYOUT_SETS; set++) {
        const size_t attributes = attribute_bytes(set);
        for (size_t n = 0; n < layout->sets[set].count; n++, next++) {
            const esk_laid *laid = &layout->sets[set].items[n];
            esk_vertex *vertices = (void *)((char *)stored + offset);
            for (size_t k = 0; k < laid->line.count; k++) {
                const esk_vertex v = laid->line.vertices[k];
                vertices[k] = (esk_vertex){middle.x + v.x, middle.y + v.y, esk_clamp(v.z, z.low, z.high)};
            }
            memcpy(vertices + laid->line.count, laid->attributes, attributes);
            const esk_feature placed = {.vertices = vertices, .vertex_count = laid->line.count};
            *next = (struct esk_stored_feature){esk_feature_area(NULL, &placed), offset, laid->line.count};
            offset += laid->line.count * sizeof *vertices + attributes;
        }
        stored->ends[set] = (uint64_t)(next - stored->features);
    }
    return ESK_OK;
}

esk_status esk_emit_layout(const esk_site_tile *tile, esk_layout_set set, esk_feature_sink *sink, esk_error *error) {
    const esk_area wanted = esk_wanted_area(sink);
    const bool is_ring = set != ESK_LAYOUT_ROADS;
    for (uint64_t n = set > 0 ? tile->ends[set - 1] : 0; n < tile->ends[set]; n++) {
        const struct esk_stored_feature *stored = &tile->features[n];
        if (!esk_areas_meet(stored->area, wanted))
            continue;
        const size_t count = (size_t)stored->vertex_count;
        const esk_vertex *vertices = (const void *)((const char *)tile + stored->offset);
        const esk_feature feature = {.id = esk_draw(esk_mix(tile->key), n),
                                     .vertices = vertices,
                                     .vertex_count = count,
                                     .ring_ends = is_ring ? &count : NULL,
                                     .ring_count = is_ring,
                                     .attributes = (const void *)(vertices + count)};
        ESK_TRY(esk_emit_feature(sink, &feature, error));
    }
    return ESK_OK;
}

esk_feature_source esk_source_of_layout(esk_layout_set set) {
    esk_feature_source source = {.shape = set == ESK_LAYOUT_ROADS ? ESK_SHAPE_LINE : ESK_SHAPE_POLYGON,
                                 .attribute_names = esk_plot_attributes,
                                 .attribute_count = ESK_PLOT_ATTRIBUTES};
    if (set == ESK_LAYOUT_ROADS)
        source.attribute_names = esk_way_attributes, source.attribute_count = ESK_WAY_ATTRIBUTES;
    if (set == ESK_LAYOUT_BUILDINGS)
        source.attribute_names = esk_house_attributes, source.attribute_count = ESK_HOUSE_ATTRIBUTES;
    return source;
}
