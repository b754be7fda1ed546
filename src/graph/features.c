// Gathering features from the squares around a rectangle or a point.
#include "graph/features.h"

#include "base/maths.h"

#include <stdlib.h>

const esk_node_type esk_features_type = {.name = "features"};

typedef struct ranked_feature {
    esk_feature feature;
    double rank; ///< Before the id, in the order of a result.
} ranked_feature;

struct esk_feature_sink {
    const esk_feature_source *source;
    const esk_area_query *query;
    esk_arena arena;
    ESK_ARRAY(ranked_feature) kept;
};

struct esk_features {
    esk_memory *memory;
    ranked_feature *ranked;
    size_t count;
    int lanes;
    esk_feature_sink sinks[]; ///< One for each lane. Their arenas hold the vertices.
};

static bool meets_query(const esk_feature *feature, const esk_area_query *query) {
    esk_interval x = {INFINITY, -INFINITY}, y = x;
    for (const esk_vertex *v = feature->vertices; v < feature->vertices + feature->vertex_count; v++) {
        x = esk_hull(x, (esk_interval){v->x, v->x});
        y = esk_hull(y, (esk_interval){v->y, v->y});
    }
    return x.high >= query->x.low && x.low < query->x.high && y.high >= query->y.low && y.low < query->y.high;
}

esk_status esk_emit_feature(esk_feature_sink *sink, const esk_feature *feature, esk_error *error) {
    if (!meets_query(feature, sink->query))
        return ESK_OK;
    esk_feature copy = *feature;
    copy.vertices = esk_arena_copy(&sink->arena, feature->vertices, feature->vertex_count * sizeof(esk_vertex), error);
    copy.attributes =
        esk_arena_copy(&sink->arena, feature->attributes, sink->source->attribute_count * sizeof(double), error);
    if (feature->ring_count > 0)
        copy.ring_ends = esk_arena_copy(&sink->arena, feature->ring_ends, feature->ring_count * sizeof(size_t), error);
    if (!copy.vertices || !copy.attributes || (feature->ring_count > 0 && !copy.ring_ends))
        return ESK_ERROR_MEMORY;
    ESK_PUSH(sink->kept, &sink->arena, error, (ranked_feature){copy, 0});
    return ESK_OK;
}

typedef struct gathering {
    esk_work work;
    int64_t first_i, first_j;
    size_t across;
    esk_features *found;
} gathering;

static esk_status gather_square(void *context, size_t item, int lane, esk_error *error) {
    const gathering *job = context;
    esk_feature_sink *sink = &job->found->sinks[lane];
    return sink->source->list(sink->source->data, &job->work, job->first_i + (int64_t)(item % job->across),
                              job->first_j + (int64_t)(item / job->across), sink->query->detail, sink, error);
}

static int compare_ranked(const void *first, const void *second) {
    const ranked_feature *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->feature.id > b->feature.id) - (a->feature.id < b->feature.id);
}

static esk_status merge_lanes(esk_features *found, esk_error *error) {
    size_t total = 0;
    for (int lane = 0; lane < found->lanes; lane++)
        total += found->sinks[lane].kept.count;
    ESK_TAKE(found->ranked, total, &found->sinks[0].arena, error);
    for (int lane = 0; lane < found->lanes; lane++)
        for (size_t n = 0; n < found->sinks[lane].kept.count; n++)
            found->ranked[found->count++] = found->sinks[lane].kept.items[n];
    qsort(found->ranked, total, sizeof *found->ranked, compare_ranked);
    return ESK_OK;
}

static esk_interval squares_along(const esk_feature_source *source, esk_interval side, double detail) {
    const int level = source->level_for ? source->level_for(source->data, detail) : 0;
    side = (esk_interval){ldexp(side.low, -level), ldexp(side.high, -level)};
    return (esk_interval){floor((side.low - source->overhang) / source->square),
                          floor((side.high + source->overhang) / source->square)};
}

esk_status esk_gather_features(const esk_work *work, const esk_feature_source *source, const esk_area_query *query,
                               esk_features **found, esk_error *error) {
    const esk_interval i = squares_along(source, query->x, query->detail),
                       j = squares_along(source, query->y, query->detail);
    const double across = i.high - i.low + 1, squares = across * (j.high - j.low + 1);
    *found = NULL;
    if (squares > ESK_MAX_QUERY_SQUARES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "the area is past the limit for one query of these features: %d squares of %g m",
                        ESK_MAX_QUERY_SQUARES, source->square);
    esk_workers *workers = esk_workers_of(work);
    const int lanes = esk_loop_lanes(workers, (size_t)squares);
    esk_memory *memory = work->machine->memory;
    esk_features *made = esk_allocate(memory, 1, sizeof *made + (size_t)lanes * sizeof made->sinks[0], error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = (esk_features){.memory = memory, .lanes = lanes};
    for (int lane = 0; lane < lanes; lane++)
        made->sinks[lane] = (esk_feature_sink){.source = source, .query = query, .arena = {.memory = memory}};

    gathering job = {esk_inner_work(work), (int64_t)i.low, (int64_t)j.low, (size_t)across, made};
    esk_status status =
        esk_run_loop(workers, &(esk_loop){(size_t)squares, gather_square, &job, query->progress}, error);
    if (status == ESK_OK)
        status = merge_lanes(made, error);
    if (status == ESK_OK)
        *found = made;
    else
        esk_features_destroy(made);
    return status;
}

static double squared_distance_to_segment(double x, double y, const esk_vertex *a, const esk_vertex *b) {
    const double dx = b->x - a->x, dy = b->y - a->y, px = x - a->x, py = y - a->y;
    const double t = esk_clamp((px * dx + py * dy) / ESK_MAX(dx * dx + dy * dy, DBL_MIN), 0, 1);
    return (px - t * dx) * (px - t * dx) + (py - t * dy) * (py - t * dy);
}

static double distance_to_feature(double x, double y, const esk_feature *feature) {
    const esk_vertex *v = feature->vertices;
    double least = squared_distance_to_segment(x, y, v, v);
    bool is_inside = false;
    for (size_t n = 1, ring = 0; n < feature->vertex_count; n++) {
        if (ring < feature->ring_count && n == feature->ring_ends[ring]) {
            ring++; // No edge joins one ring to the next.
            continue;
        }
        const esk_vertex *a = &v[n - 1], *b = &v[n];
        least = ESK_MIN(least, squared_distance_to_segment(x, y, a, b));
        if ((a->y > y) != (b->y > y) && x - a->x < (y - a->y) / (b->y - a->y) * (b->x - a->x))
            is_inside = !is_inside;
    }
    return is_inside && feature->ring_count > 0 ? 0 : sqrt(least);
}

/// Looks twice as far each time, until enough lie within the distance searched.
esk_status esk_gather_nearest(const esk_work *work, const esk_feature_source *source, const esk_near_query *query,
                              esk_features **found, esk_error *error) {
    double reach = source->square / 8;
    for (;;) {
        reach = ESK_MIN(2 * reach, query->radius);
        const double margin = reach * 1.001 + 1e-3;
        const esk_area_query area = {sizeof area,
                                     {query->x - margin, query->x + margin},
                                     {query->y - margin, query->y + margin},
                                     query->detail,
                                     query->progress,
                                     query->cached_only};
        ESK_TRY(esk_gather_features(work, source, &area, found, error));
        ranked_feature *ranked = (*found)->ranked;
        size_t within = 0;
        for (size_t n = 0; n < (*found)->count; n++) {
            ranked[n].rank = distance_to_feature(query->x, query->y, &ranked[n].feature);
            within += ranked[n].rank <= reach;
        }
        if (within >= query->count || reach == query->radius) {
            qsort(ranked, (*found)->count, sizeof *ranked, compare_ranked);
            (*found)->count = ESK_MIN(within, query->count);
            return ESK_OK;
        }
        esk_features_destroy(*found);
    }
}

size_t esk_feature_count(const esk_features *features) {
    return features ? features->count : 0;
}

const esk_feature *esk_feature_at(const esk_features *features, size_t index) {
    return index < esk_feature_count(features) ? &features->ranked[index].feature : NULL;
}

void esk_features_destroy(esk_features *features) {
    if (!features)
        return;
    for (int lane = 0; lane < features->lanes; lane++)
        esk_arena_clear(&features->sinks[lane].arena);
    esk_release(features->memory, features);
}
