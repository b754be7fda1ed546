#include "support/features.h"

#include "base/hash.h"
#include "support/laws.h"
#include "world/parts.h"

#include <math.h>

esk_features *find_features(const esk_world *world, const char *layer, esk_interval x, esk_interval y, double detail) {
    const esk_area_query query = {.size = sizeof query, .x = x, .y = y, .detail = detail};
    esk_features *found;
    esk_error error;
    ASSERT_OK(esk_find_features(world, layer, &query, &found, &error), error);
    return found;
}

const esk_feature *feature_with_id(const esk_features *features, uint64_t id) {
    size_t low = 0, high = esk_feature_count(features);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (esk_feature_at(features, middle)->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    const esk_feature *found = esk_feature_at(features, low);
    return found && found->id == id ? found : NULL;
}

double area_of_ring(const esk_feature *polygon, size_t ring) {
    assert_true(ring < polygon->ring_count);
    double twice = 0;
    for (size_t n = ring > 0 ? polygon->ring_ends[ring - 1] : 0; n + 1 < polygon->ring_ends[ring]; n++) {
        const esk_vertex *v = &polygon->vertices[n];
        twice += v[0].x * v[1].y - v[1].x * v[0].y;
    }
    return twice / 2;
}

double area_of_polygon(const esk_feature *polygon) {
    double area = 0;
    for (size_t ring = 0; ring < polygon->ring_count; ring++)
        area += area_of_ring(polygon, ring);
    return area;
}

void assert_features_equal(const esk_feature *a, const esk_feature *b, size_t attribute_count) {
    if (!a || !b) {
        fail_msg("a feature is missing");
        return;
    }
    assert_int_equal(a->id, b->id);
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->ring_count, b->ring_count);
    assert_memory_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
    assert_memory_equal(a->attributes, b->attributes, attribute_count * sizeof *a->attributes);
    assert_string_equal(a->name ? a->name : "", b->name ? b->name : "");
    for (size_t ring = 0; ring < a->ring_count; ring++)
        assert_int_equal(a->ring_ends[ring], b->ring_ends[ring]);
}

static esk_status list_lines(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                             esk_feature_sink *sink, esk_error *error) {
    (void)work, (void)detail;
    for (const esk_feature *line = data; line->vertices; line++)
        if (floor(line->vertices->x / 10) == (double)i && floor(line->vertices->y / 10) == (double)j)
            ESK_TRY(esk_emit_feature(sink, line, error));
    return ESK_OK;
}

void replace_with_lines(esk_world *world, const char *layer, const esk_feature *lines) {
    static const char *const names[] = {"width"};
    const esk_feature_source source = {ESK_SHAPE_LINE, names, 1, 10, 200, list_lines, .data = lines};
    esk_world_layer *own = &world->layers.items[esk_find_layer(world, layer, NULL) - world->layers.items];
    own->layer.shape = ESK_SHAPE_LINE, own->layer.attribute_names = names, own->layer.attribute_count = 1;
    world->graph.nodes.items[own->node].data = esk_arena_copy(&world->arena, &source, sizeof source, NULL);
}

bool is_feature_layer(const char *text, const char *layer) {
    esk_world *world = make_world(text, NULL);
    const esk_layer *found = esk_world_find_layer(world, layer, NULL);
    const bool is_features = found && found->kind == ESK_KIND_FEATURES;
    esk_world_destroy(world);
    return is_features;
}

static void digest_features(esk_digest *digest, const esk_features *features, size_t attribute_count) {
    for (size_t n = 0; n < esk_feature_count(features); n++) {
        const esk_feature *feature = esk_feature_at(features, n);
        esk_digest_word(digest, feature->id);
        if (feature->name)
            esk_digest_text(digest, feature->name);
        for (const esk_vertex *v = feature->vertices; v < feature->vertices + feature->vertex_count; v++)
            esk_digest_number(digest, v->x), esk_digest_number(digest, v->y), esk_digest_number(digest, v->z);
        for (size_t k = 0; k < attribute_count; k++)
            esk_digest_number(digest, feature->attributes[k]);
    }
}

static uint64_t check_and_hash_world(const esk_world *world, const char *layer, uint64_t *random) {
    static const esk_interval sides[] = {{-900, 800}, {1e9 - 1500, 1e9}};
    const size_t attribute_count = esk_world_find_layer(world, layer, NULL)->attribute_count;
    esk_digest digest = {0};
    size_t total = 0;
    for (const esk_interval *side = sides; side < sides + ESK_COUNT(sides); side++) {
        const double x = random_between(random, side->low, side->high), y = random_between(random, side->low, x);
        esk_features *part = find_features(world, layer, (esk_interval){x, side->high}, (esk_interval){y, x}, 0);
        esk_features *whole = find_features(world, layer, *side, *side, 0);
        for (size_t n = 0; n < esk_feature_count(part); n++)
            assert_features_equal(esk_feature_at(part, n), feature_with_id(whole, esk_feature_at(part, n)->id),
                                  attribute_count);
        digest_features(&digest, whole, attribute_count);
        total += esk_feature_count(whole);
        esk_features_destroy(part);
        esk_features_destroy(whole);
    }
    assert_true(total > 0);
    return digest.low;
}

void assert_same_features(const char *text, const char *layer) {
    uint64_t first = 0, random = 0;
    for (esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT; next_machine(&options);) {
        esk_world *world = make_world(text, &options);
        const uint64_t hash = check_and_hash_world(world, layer, &random);
        first = options.simd == ESK_SIMD_SCALAR ? hash : first;
        assert_int_equal(hash, first);
        esk_world_destroy(world);
    }
}
