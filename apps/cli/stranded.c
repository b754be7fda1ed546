#include "stranded.h"

#include "output.h"
#include "progress.h"

#include <string.h>

#define STRANDED_OUTPUT ".stranded"

static bool holds_roads(const esk_layer *layer) {
    for (size_t n = 0; layer && layer->shape == ESK_SHAPE_LINE && n < layer->attribute_count; n++)
        if (strcmp(layer->attribute_names[n], "bridge") == 0)
            return true;
    return false;
}

static bool wrote_roads(const cli_call *call) {
    if (call->target)
        return !call->given[OPTION_NO_FEATURES] && holds_roads(esk_world_find_layer(call->world, "roads", NULL));
    for (size_t n = 0; n < call->output_count; n++)
        if (holds_roads(esk_world_find_layer(call->world, call->outputs[n].layer, NULL)))
            return true;
    return false;
}

static void warn_of_places(const esk_layer *layer, const esk_features *places) {
    const esk_feature *first = esk_feature_at(places, 0);
    const size_t count = esk_feature_count(places);
    if (count == 1)
        warn("no road reaches the place at %.0f,%.0f; the layer %s has it", first->vertices->x, first->vertices->y,
             layer->name);
    if (count > 1)
        warn("no road reaches %zu places, such as that at %.0f,%.0f; the layer %s has them", count, first->vertices->x,
             first->vertices->y, layer->name);
}

static esk_interval side_of_window(int64_t first, int count, double step, double offset) {
    return (esk_interval){(double)first * step + offset, (double)(first + count - 1) * step + offset};
}

void warn_of_stranded(const cli_call *call, const esk_grid *window) {
    if (!wrote_roads(call))
        return;
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = side_of_window(window->i0, window->nx, window->step, window->x_offset);
    query.y = side_of_window(window->j0, window->ny, esk_row_step(window), window->y_offset);
    progress_bar no_bar;
    query.detail = window->detail, query.progress = begin_progress(&no_bar, NULL, true);
    const esk_layer *layer;
    for (size_t n = 0; (layer = esk_world_layer_at(call->world, n)); n++) {
        const char *output = strrchr(layer->name, '.');
        esk_features *places;
        if (!output || strcmp(output, STRANDED_OUTPUT) != 0 ||
            esk_find_features(call->world, layer->name, &query, &places, NULL) != ESK_OK)
            continue;
        warn_of_places(layer, places);
        esk_features_destroy(places);
    }
}
