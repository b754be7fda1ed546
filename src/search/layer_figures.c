// Figures of any layer: a class's share, a summary of values, and the amount of features.
#include "base/maths.h"
#include "geometry/polylines.h"
#include "graph/placement.h"
#include "search/appraisal.h"
#include "search/phrases.h"
#include "search/running_spread.h"

#include <esker/features.h>

static esk_status hold_samples(esk_appraisal *appraisal, const esk_world *world, const char *layer, esk_error *error) {
    if (!appraisal->held)
        ESK_TAKE_RAW(appraisal->held, (size_t)appraisal->grid.nx * (size_t)appraisal->grid.ny, &appraisal->arena,
                     error);
    appraisal->held_layer = NULL;
    return esk_sample_grid(world, layer, &appraisal->grid, appraisal->held, error);
}

static esk_status work_out_class_share(esk_appraisal *appraisal, const esk_named_figure *named, double *value,
                                       esk_error *error) {
    const esk_layer *layer = esk_world_find_layer(appraisal->world, named->subject, NULL);
    if (layer != appraisal->held_layer)
        ESK_TRY(hold_samples(appraisal, appraisal->world, named->subject, error));
    appraisal->held_layer = layer;
    const int count = appraisal->grid.nx * appraisal->grid.ny;
    int members = 0;
    for (int at = 0; at < count; at++)
        members += appraisal->held[at] == (float)named->which;
    *value = 100.0 * members / count;
    return ESK_OK;
}

/// Of those that are finite.
static double summarise_values(const float *values, int count, esk_summary summary) {
    esk_running_spread finite = {0};
    double positive = 0, least = INFINITY, most = -INFINITY;
    for (int at = 0; at < count; at++) {
        if (!isfinite(values[at]))
            continue;
        esk_add_to_spread(&finite, values[at]);
        positive += values[at] > 0;
        least = ESK_MIN(least, values[at]), most = ESK_MAX(most, values[at]);
    }
    if (finite.count == 0)
        return NAN;
    const double summaries[] = {least, most, finite.mean, esk_spread_so_far(&finite), 100 * positive / finite.count};
    return summaries[summary];
}

/// Of the stretches whose middles are in the area. A polygon's is that of its outline.
static double length_in_area(const esk_feature *feature, esk_area area) {
    double length = 0;
    const size_t count = feature->ring_count > 0 ? feature->ring_ends[0] : feature->vertex_count;
    for (size_t n = 1; n < count; n++) {
        const esk_vertex a = feature->vertices[n - 1], b = feature->vertices[n];
        if (esk_area_owns(area, (a.x + b.x) / 2, (a.y + b.y) / 2))
            length += esk_vertex_distance(a, b);
    }
    return length;
}

static esk_status work_out_features(const esk_appraisal *appraisal, const esk_named_figure *named, double *value,
                                    esk_error *error) {
    const esk_grid *grid = &appraisal->grid;
    const double west = (double)grid->i0 * grid->step + grid->x_offset;
    const double south = (double)grid->j0 * grid->step + grid->y_offset;
    esk_area_query area = ESK_AREA_QUERY_DEFAULT;
    area.x = (esk_interval){west, west + (grid->nx - 1) * grid->step};
    area.y = (esk_interval){south, south + (grid->ny - 1) * grid->step};
    area.detail = grid->detail, area.progress = grid->progress;
    esk_features *found;
    ESK_TRY(esk_find_features(appraisal->world, named->subject, &area, &found, error));
    *value = 0;
    for (size_t n = 0; n < esk_feature_count(found); n++)
        *value += named->which == ESK_SUMMARY_COUNT
                      ? 1
                      : length_in_area(esk_feature_at(found, n), (esk_area){area.x, area.y});
    esk_features_destroy(found);
    return ESK_OK;
}

esk_status esk_work_out_layer_figure(esk_appraisal *appraisal, const esk_named_figure *named, double *value,
                                     esk_error *error) {
    if (named->kind == ESK_OF_CLASS)
        return work_out_class_share(appraisal, named, value, error);
    if (named->kind == ESK_OF_FEATURES)
        return work_out_features(appraisal, named, value, error);
    esk_asked_layer asked;
    ESK_TRY(esk_ask_for_layer(appraisal->world, named->subject, &asked, error));
    const esk_status status = hold_samples(appraisal, asked.world, asked.layer->name, error);
    esk_world_destroy(asked.derived);
    ESK_TRY(status);
    *value = summarise_values(appraisal->held, appraisal->grid.nx * appraisal->grid.ny, (esk_summary)named->which);
    return ESK_OK;
}
