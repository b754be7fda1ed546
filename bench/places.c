// What the places group shares. It has no peer: the baselines are the papers' own times, on their older machines, or a
// budget.

#include "bench.h"

#define MODELS_IN_A_BATCH 256

size_t build_layer(const esk_world *world, const char *name, double reach, const esk_model_kind *kind,
                   size_t *triangles) {
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = query.y = (esk_interval){-reach, reach};
    esk_features *found;
    esk_error error;
    require(esk_find_features(world, name, &query, &found, &error), &error);
    const esk_layer *layer = esk_world_find_layer(world, name, NULL);
    const size_t count = esk_feature_count(found);
    for (size_t first = 0; kind && first < count; first += MODELS_IN_A_BATCH) {
        const esk_feature *features[MODELS_IN_A_BATCH];
        size_t held = 0;
        for (; held < MODELS_IN_A_BATCH && first + held < count; held++)
            features[held] = esk_feature_at(found, first + held);
        esk_model_options options = ESK_MODEL_OPTIONS_DEFAULT;
        options.kind = *kind;
        options.attribute_names = layer->attribute_names, options.attribute_count = layer->attribute_count;
        esk_model *model;
        require(esk_model_features(features, held, &options, &model, &error), &error);
        *triangles += model->mesh.triangle_count;
        esk_model_destroy(model);
    }
    esk_features_destroy(found);
    return count;
}
