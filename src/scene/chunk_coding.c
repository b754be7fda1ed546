// Chunks as bytes. docs/streaming.md has the layout.
#include "base/float_mode.h"
#include "scene/chunk.h"
#include "scene/plane_coding.h"

#define MOST_ATTRIBUTES 4096

/// Added to a layer's shape if each of its features ends in a name, which may be empty.
#define SHAPE_WITH_NAMES 4

static const esk_record_kind chunk_record = {"ESKC", 1, "a chunk"};

static void pack_chunk_plane(esk_packer *out, const esk_chunk *chunk, const float *plane, esk_kind kind,
                             double precision) {
    const bool is_whole = kind == ESK_KIND_CATEGORY || kind == ESK_KIND_COLOR;
    esk_pack_byte(out, plane != NULL);
    if (plane)
        esk_pack_plane(out, (esk_plane_coding){chunk->stride, is_whole ? 1 : precision, is_whole},
                       plane - esk_plane_origin(chunk));
}

static bool has_named_feature(const esk_chunk_layer *layer) {
    for (size_t n = 0; n < layer->feature_count; n++)
        if (layer->features[n].name)
            return true;
    return false;
}

/// Each number is written by how it differs from the last of its kind.
static void pack_features(esk_packer *out, const esk_chunk_layer *layer, bool has_names) {
    esk_vertex last = {0};
    for (size_t n = 0; n < layer->feature_count; n++) {
        const esk_feature *feature = &layer->features[n];
        esk_pack_word(out, feature->id, 8);
        esk_pack_count(out, feature->vertex_count);
        esk_pack_count(out, feature->ring_count);
        for (size_t k = 0; k < feature->vertex_count; last = feature->vertices[k++]) {
            esk_pack_number(out, feature->vertices[k].x, last.x);
            esk_pack_number(out, feature->vertices[k].y, last.y);
            esk_pack_number(out, feature->vertices[k].z, last.z);
        }
        for (size_t k = 0; k < feature->ring_count; k++)
            esk_pack_count(out, feature->ring_ends[k]);
        for (size_t k = 0; k < layer->attribute_count; k++)
            esk_pack_number(out, feature->attributes[k], n > 0 ? feature[-1].attributes[k] : 0);
        if (has_names)
            esk_pack_text(out, feature->name ? feature->name : "");
    }
}

static void pack_chunk(esk_packer *out, const esk_chunk *chunk, double precision) {
    esk_begin_record(out, &chunk_record);
    esk_pack_byte(out, (uint8_t)chunk->key.level);
    esk_pack_word(out, (uint64_t)chunk->key.i, 8);
    esk_pack_word(out, (uint64_t)chunk->key.j, 8);
    esk_pack_word(out, (uint64_t)chunk->cells, 2);
    esk_pack_number(out, chunk->step, 0);
    esk_pack_count(out, chunk->edit_count);
    pack_chunk_plane(out, chunk, chunk->heights, ESK_KIND_FIELD, precision);
    pack_chunk_plane(out, chunk, chunk->water, ESK_KIND_FIELD, precision);
    esk_pack_count(out, chunk->layer_count);
    for (size_t k = 0; k < chunk->layer_count; k++) {
        const esk_chunk_layer *layer = &chunk->layers[k];
        const bool has_names = has_named_feature(layer);
        esk_pack_text(out, layer->name);
        esk_pack_byte(out, (uint8_t)layer->kind);
        esk_pack_byte(out, (uint8_t)(layer->shape + (has_names ? SHAPE_WITH_NAMES : 0)));
        esk_pack_count(out, layer->attribute_count);
        esk_pack_count(out, layer->feature_count);
        pack_chunk_plane(out, chunk, layer->values, layer->kind, 0);
        pack_features(out, layer, has_names);
    }
    esk_end_record(out);
}

size_t esk_chunk_encode(const esk_chunk *chunk, double precision, void *bytes, size_t room) {
    esk_packer out = {bytes, bytes ? room : 0, 0};
    const esk_float_mode mode = esk_float_mode_enter();
    if (chunk)
        pack_chunk(&out, chunk, precision);
    esk_float_mode_leave(mode);
    return out.size;
}

typedef struct chunk_reading {
    esk_unpacker in;
    esk_chunk chunk;
    esk_arena arena;
    bool has_names; ///< Of the layer that is being read.
} chunk_reading;

static esk_status unpack_chunk_plane(chunk_reading *reading, const float **plane, esk_error *error) {
    const size_t samples = esk_plane_samples(&reading->chunk);
    float *values;
    if (esk_unpack_byte(&reading->in) == 0 || (reading->in.has_failed |= reading->in.left < samples / 8))
        return ESK_OK;
    ESK_TAKE_RAW(values, samples, &reading->arena, error);
    esk_unpack_plane(&reading->in, reading->chunk.stride, values);
    *plane = values + esk_plane_origin(&reading->chunk);
    return ESK_OK;
}

static esk_status unpack_feature(chunk_reading *reading, const esk_chunk_layer *layer, const esk_feature *before,
                                 esk_feature *feature, esk_error *error) {
    esk_unpacker *in = &reading->in;
    esk_vertex *vertices, last = before ? before->vertices[before->vertex_count - 1] : (esk_vertex){0};
    size_t *ring_ends;
    double *attributes;
    const uint64_t id = esk_unpack_word(in, 8);
    const size_t vertex_count = esk_unpack_up_to(in, in->left / 3), ring_count = esk_unpack_up_to(in, vertex_count);
    ESK_TAKE(vertices, vertex_count, &reading->arena, error);
    ESK_TAKE(ring_ends, ring_count, &reading->arena, error);
    ESK_TAKE(attributes, layer->attribute_count, &reading->arena, error);
    for (size_t k = 0; k < vertex_count; last = vertices[k++]) {
        vertices[k].x = esk_unpack_number(in, last.x);
        vertices[k].y = esk_unpack_number(in, last.y);
        vertices[k].z = esk_unpack_number(in, last.z);
    }
    for (size_t k = 0; k < ring_count; k++) {
        ring_ends[k] = esk_unpack_up_to(in, vertex_count);
        in->has_failed |= ring_ends[k] <= (k > 0 ? ring_ends[k - 1] : 0);
    }
    for (size_t k = 0; k < layer->attribute_count; k++)
        attributes[k] = esk_unpack_number(in, before ? before->attributes[k] : 0);
    in->has_failed |= vertex_count == 0;
    const char *name = reading->has_names ? esk_unpack_text(in) : "";
    *feature = (esk_feature){id, vertices, vertex_count, ring_ends, ring_count, attributes, name[0] ? name : NULL};
    return ESK_OK;
}

static esk_status unpack_chunk_layer(chunk_reading *reading, esk_chunk_layer *layer, esk_error *error) {
    esk_unpacker *in = &reading->in;
    esk_feature *features;
    layer->name = esk_unpack_text(in);
    layer->kind = (esk_kind)esk_unpack_up_to(in, ESK_KIND_FEATURES);
    const size_t shape = esk_unpack_up_to(in, SHAPE_WITH_NAMES + ESK_SHAPE_POLYGON);
    in->has_failed |= shape % SHAPE_WITH_NAMES > ESK_SHAPE_POLYGON;
    layer->shape = (esk_shape)(shape % SHAPE_WITH_NAMES), reading->has_names = shape >= SHAPE_WITH_NAMES;
    layer->attribute_count = esk_unpack_up_to(in, MOST_ATTRIBUTES);
    layer->feature_count = esk_unpack_up_to(in, in->left / 13); // An id, two counts and a vertex.
    ESK_TRY(unpack_chunk_plane(reading, &layer->values, error));
    ESK_TAKE(features, layer->feature_count, &reading->arena, error);
    for (size_t n = 0; n < layer->feature_count && !in->has_failed; n++)
        ESK_TRY(unpack_feature(reading, layer, n > 0 ? &features[n - 1] : NULL, &features[n], error));
    layer->features = features;
    return ESK_OK;
}

static esk_status unpack_chunk(chunk_reading *reading, esk_unpacker record, const esk_chunk **chunk, esk_error *error) {
    esk_unpacker *in = &reading->in;
    esk_chunk *draft = &reading->chunk;
    esk_chunk_layer *layers;
    ESK_TRY(esk_open_record(&record, &chunk_record, in, error));
    const int level = esk_unpack_byte(in);
    const int64_t i = (int64_t)esk_unpack_word(in, 8), j = (int64_t)esk_unpack_word(in, 8);
    const int cells = (int)esk_unpack_word(in, 2);
    in->has_failed |=
        esk_begin_chunk((esk_chunk_key){level, i, j}, cells, esk_unpack_number(in, 0), draft, NULL) != ESK_OK;
    draft->edit_count = esk_unpack_up_to(in, UINT32_MAX);
    ESK_TRY(unpack_chunk_plane(reading, &draft->heights, error));
    ESK_TRY(unpack_chunk_plane(reading, &draft->water, error));
    draft->layer_count = esk_unpack_up_to(in, ESK_MAX_CHUNK_LAYERS);
    ESK_TAKE(layers, draft->layer_count, &reading->arena, error);
    for (size_t k = 0; k < draft->layer_count; k++)
        ESK_TRY(unpack_chunk_layer(reading, &layers[k], error));
    draft->layers = layers;
    if (in->has_failed || !draft->heights || in->left > 0 || record.left > 0)
        return ESK_FAIL(error, ESK_ERROR_READ, "this is a chunk that is damaged: its parts do not add up");
    return esk_seal_chunk(draft, NULL, reading->arena.memory, chunk, error);
}

esk_status esk_chunk_decode(const void *bytes, size_t size, const esk_allocator *allocator, const esk_chunk **chunk,
                            esk_error *error) {
    if (chunk)
        *chunk = NULL;
    if (!chunk || (!bytes && size > 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the record or the place for its chunk is NULL");
    ESK_TRY(esk_check_allocator(allocator, error));
    esk_memory memory;
    esk_memory_init(&memory, allocator, 0);
    chunk_reading reading = {.arena = {.memory = &memory}};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = unpack_chunk(&reading, (esk_unpacker){bytes, size, false}, chunk, error);
    esk_float_mode_leave(mode);
    esk_arena_clear(&reading.arena);
    return status;
}
