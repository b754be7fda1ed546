#include "support/chunks.h"

#include <stdlib.h>

static void assert_plane_is_of(const esk_chunk *chunk, const float *plane, const esk_world *world, const char *layer) {
    const int side = chunk->cells + 3;
    const esk_grid grid = {.size = sizeof grid,
                           .i0 = chunk->key.i * chunk->cells - 1,
                           .j0 = chunk->key.j * chunk->cells - 1,
                           .nx = side,
                           .ny = side,
                           .nz = 1,
                           .step = chunk->step,
                           .detail = chunk->key.level ? 2 * chunk->step : 0};
    float *values = sample_grid(world, layer, &grid);
    assert_memory_equal(plane - side - 1, values, sizeof(float) * (size_t)side * (size_t)side);
    free(values);
}

static void assert_features_are_of(const esk_chunk *chunk, const esk_chunk_layer *layer, const esk_world *world) {
    const double width = chunk->cells * chunk->step;
    const esk_area_query query = {sizeof query,
                                  {chunk->x, chunk->x + width},
                                  {chunk->y, chunk->y + width},
                                  .detail = chunk->key.level ? 2 * chunk->step : 0};
    esk_features *found;
    assert_int_equal(esk_find_features(world, layer->name, &query, &found, NULL), ESK_OK);
    assert_int_equal(layer->feature_count, esk_feature_count(found));
    for (size_t n = 0; n < layer->feature_count; n++) {
        const esk_feature *own = &layer->features[n], *right = esk_feature_at(found, n);
        assert_true(own->id == right->id && own->vertex_count == right->vertex_count &&
                    own->ring_count == right->ring_count);
        assert_memory_equal(own->vertices, right->vertices, own->vertex_count * sizeof *own->vertices);
        assert_memory_equal(own->attributes, right->attributes, layer->attribute_count * sizeof(double));
    }
    esk_features_destroy(found);
}

void assert_chunk_is_of(const esk_chunk *chunk, const esk_world *world) {
    assert_plane_is_of(chunk, chunk->heights, world, "height");
    for (size_t n = 0; chunk->mesh && n < chunk->mesh->vertex_count; n++) {
        const float *at = chunk->mesh->positions + 3 * n;
        assert_near(at[2],
                    esk_chunk_ground(chunk, chunk->mesh->origin[0] + at[0], chunk->mesh->origin[1] + at[1]).height,
                    1e-9);
    }
    if (esk_world_find_layer(world, "water", NULL))
        assert_plane_is_of(chunk, chunk->water, world, "water");
    for (size_t k = 0; k < chunk->layer_count; k++) {
        if (chunk->layers[k].values)
            assert_plane_is_of(chunk, chunk->layers[k].values, world, chunk->layers[k].name);
        else if (chunk->layers[k].feature_count > 0 || chunk->key.level == 0)
            assert_features_are_of(chunk, &chunk->layers[k], world);
    }
}
