// Gathering features from the squares around a rectangle or a point.
#include "graph/features.h"

#include "base/maths.h"
#include "base/progress.h"
#include "geometry/rings.h"

#include <stdlib.h>
#include <string.h>

/// A set that has been carried far, or shrunk, ends this many metres from its own origin.
#define FARTHEST_OWN_POSITION (2 * ESK_MAX_COORDINATE)

const esk_node_type esk_features_type = {.name = "features"};

typedef struct kept_feature {
    esk_feature feature;
    struct kept_feature *earlier;
} kept_feature;

typedef struct ranked_feature {
    const esk_feature *feature;
    double rank; ///< Before the id, in the order of a result.
} ranked_feature;

struct esk_feature_sink {
    const esk_feature_source *source; ///< The whole set, or the part of it that is being gathered.
    const esk_feature_source *whole;
    size_t part;
    const esk_area_query *query;
    esk_area wanted;
    esk_arena arena;
    kept_feature *latest;
    size_t count;
};

struct esk_features {
    esk_memory *memory;
    ranked_feature *ranked;
    size_t count;
    int lanes;
    esk_feature_sink sinks[]; ///< One for each lane. Their arenas hold the vertices.
};

static bool meets_query(esk_area area, const esk_area_query *query) {
    return area.x.high >= query->x.low && area.x.low < query->x.high && area.y.high >= query->y.low &&
           area.y.low < query->y.high;
}

static esk_vertex placed_vertex(const esk_placement *placement, esk_vertex own) {
    if (!placement)
        return own;
    const esk_affine *map = &placement->forward;
    return (esk_vertex){esk_affine_along(map, 0, own.x, own.y), esk_affine_along(map, 1, own.x, own.y), own.z};
}

esk_area esk_feature_area(const esk_placement *placement, const esk_feature *feature) {
    esk_area bounds = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (size_t n = 0; n < feature->vertex_count; n++) {
        const esk_vertex v = placed_vertex(placement, feature->vertices[n]);
        bounds = (esk_area){esk_hull(bounds.x, (esk_interval){v.x, v.x}), esk_hull(bounds.y, (esk_interval){v.y, v.y})};
    }
    return bounds;
}

int esk_attribute_index(const esk_feature_source *source, const char *name) {
    for (size_t n = 0; source->attribute_names && n < source->attribute_count; n++)
        if (strcmp(source->attribute_names[n], name) == 0)
            return (int)n;
    return -1;
}

double esk_attribute_or(const esk_feature_source *source, const esk_feature *feature, const char *name, double usual) {
    const int index = esk_attribute_index(source, name);
    return index >= 0 && isfinite(feature->attributes[index]) ? feature->attributes[index] : usual;
}

esk_area esk_area_of_source(const esk_feature_source *source) {
    if (!source->limits)
        return (esk_area){{-ESK_MAX_COORDINATE, ESK_MAX_COORDINATE}, {-ESK_MAX_COORDINATE, ESK_MAX_COORDINATE}};
    return source->placement ? esk_place_area(source->placement, source->limits->area) : source->limits->area;
}

double esk_widest_of_source(const esk_feature_source *source) {
    if (esk_attribute_index(source, "width") < 0)
        return 0;
    const double endless = source->widest > 0 ? source->widest : 2 * source->overhang;
    return (source->placement ? esk_placement_scale(source->placement) : 1) *
           (source->limits ? source->limits->widest : endless);
}

/// Heights stay as they are, like those of a field that moves. A mirrored ring is reversed, to keep its sense.
static void place_copy(const esk_feature_source *source, const esk_feature *own, esk_vertex *vertices,
                       double *attributes) {
    const bool is_reversed = own->ring_count > 0 && esk_affine_determinant(&source->placement->forward) < 0;
    for (size_t ring = 0, first = 0; first < own->vertex_count; ring++) {
        const size_t end = ring < own->ring_count ? own->ring_ends[ring] : own->vertex_count;
        for (size_t n = first; n < end; n++)
            vertices[n] = placed_vertex(source->placement, own->vertices[is_reversed ? end - 1 - (n - first) : n]);
        first = end;
    }
    const int width = esk_attribute_index(source, "width");
    if (width >= 0)
        attributes[width] *= esk_placement_scale(source->placement);
}

/// Puts a part's attributes in the order of the whole's, with NaN for those that it lacks.
static esk_status take_whole_columns(esk_feature_sink *sink, esk_feature *feature, esk_error *error) {
    const int *columns = sink->whole->parts[sink->part].columns;
    double *attributes;
    ESK_TAKE(attributes, sink->whole->attribute_count, &sink->arena, error);
    for (size_t n = 0; n < sink->whole->attribute_count; n++)
        attributes[n] = columns[n] < 0 ? NAN : feature->attributes[columns[n]];
    feature->attributes = attributes;
    return ESK_OK;
}

/// Two parts may have the same ids, as a set and a moved copy of it do, so all but the first get new ones.
esk_status esk_emit_feature(esk_feature_sink *sink, const esk_feature *feature, esk_error *error) {
    const esk_feature_source *source = sink->source;
    const esk_feature_reviser *reviser = sink->whole->reviser;
    const uint64_t id = sink->part > 0 ? esk_draw(feature->id, sink->part) : feature->id;
    if (!meets_query(esk_feature_area(source->placement, feature), sink->query) ||
        (reviser && !reviser->keeps(reviser->context, id)))
        return ESK_OK;
    esk_arena *arena = &sink->arena;
    esk_vertex *vertices = esk_arena_copy(arena, feature->vertices, feature->vertex_count * sizeof *vertices, error);
    double *attributes = esk_arena_copy(arena, feature->attributes, source->attribute_count * sizeof(double), error);
    esk_feature copy = *feature;
    copy.id = id, copy.vertices = vertices, copy.attributes = attributes;
    if (feature->ring_count > 0)
        copy.ring_ends = esk_arena_copy(arena, feature->ring_ends, feature->ring_count * sizeof(size_t), error);
    if (feature->name)
        copy.name = esk_arena_copy(arena, feature->name, strlen(feature->name), error);
    if (!vertices || !attributes || (feature->ring_count > 0 && !copy.ring_ends) || (feature->name && !copy.name))
        return ESK_ERROR_MEMORY;
    if (source->placement)
        place_copy(source, feature, vertices, attributes);
    if (sink->whole->parts)
        ESK_TRY(take_whole_columns(sink, &copy, error));
    if (reviser && source->shape == ESK_SHAPE_POINT)
        ESK_TRY(reviser->moves(reviser->context, vertices, error));
    kept_feature *kept;
    ESK_TAKE(kept, 1, arena, error);
    *kept = (kept_feature){copy, sink->latest};
    sink->latest = kept, sink->count++;
    return ESK_OK;
}

esk_area esk_wanted_area(const esk_feature_sink *sink) {
    return sink->wanted;
}

double esk_placed_square(const esk_feature_source *source) {
    return source->square * (source->placement ? esk_placement_scale(source->placement) : 1);
}

/// A source's squares for one query, in its own metres.
typedef struct square_layout {
    double side, overhang, detail;
} square_layout;

static square_layout lay_out_squares(const esk_feature_source *source, double detail) {
    detail /= source->placement ? source->placement->zoom : 1;
    const int level = source->level_for ? source->level_for(source->data, detail) : 0;
    return (square_layout){ldexp(source->square, level), ldexp(source->overhang, level), detail};
}

/// Where the features of a square may lie in the world.
static esk_area placed_reach(const esk_placement *placement, const square_layout *layout, double i, double j) {
    const double side = layout->side, overhang = layout->overhang;
    return esk_place_area(placement, (esk_area){{i * side - overhang, (i + 1) * side + overhang},
                                                {j * side - overhang, (j + 1) * side + overhang}});
}

static esk_interval held_to_own_world(esk_interval side) {
    return (esk_interval){esk_clamp(side.low, -FARTHEST_OWN_POSITION, FARTHEST_OWN_POSITION),
                          esk_clamp(side.high, -FARTHEST_OWN_POSITION, FARTHEST_OWN_POSITION)};
}

static esk_area own_area(const esk_feature_source *source, esk_area placed) {
    if (!source->placement)
        return placed;
    const esk_area own = esk_unplace_area(source->placement, placed);
    return (esk_area){held_to_own_world(own.x), held_to_own_world(own.y)};
}

/// A turned feature's bounding box can meet a rectangle that the feature itself misses by as much as its own size.
static esk_area area_to_search(const esk_feature_source *source, const square_layout *layout, esk_area asked) {
    if (!source->placement)
        return asked;
    const esk_area reach = placed_reach(source->placement, layout, 0, 0);
    const double width = reach.x.high - reach.x.low, height = reach.y.high - reach.y.low;
    return own_area(
        source, (esk_area){{asked.x.low - width, asked.x.high + width}, {asked.y.low - height, asked.y.high + height}});
}

static esk_interval squares_along(const square_layout *layout, esk_interval side) {
    return (esk_interval){floor((side.low - layout->overhang) / layout->side),
                          floor((side.high + layout->overhang) / layout->side)};
}

typedef struct gathering {
    esk_work work;
    square_layout layout;
    int64_t first_i, first_j;
    size_t across;
    esk_features *found;
} gathering;

static esk_status gather_square(void *context, size_t item, int lane, esk_error *error) {
    const gathering *job = context;
    esk_feature_sink *sink = &job->found->sinks[lane];
    const esk_feature_source *source = sink->source;
    const int64_t i = job->first_i + (int64_t)(item % job->across), j = job->first_j + (int64_t)(item / job->across);
    if (source->placement &&
        !meets_query(placed_reach(source->placement, &job->layout, (double)i, (double)j), sink->query))
        return ESK_OK;
    return source->list(source->data, &job->work, i, j, job->layout.detail, sink, error);
}

static int compare_ranked(const void *first, const void *second) {
    const ranked_feature *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->feature->id > b->feature->id) - (a->feature->id < b->feature->id);
}

/// Puts the lanes' features in order of id. Most ids are hashes, so dealing them out by their top bits leaves little to
/// sort.
static esk_status merge_lanes(esk_features *found, esk_error *error) {
    const esk_feature_sink *sinks = found->sinks, *end = sinks + found->lanes;
    for (const esk_feature_sink *sink = sinks; sink < end; sink++)
        found->count += sink->count;
    int bits = 1;
    while (found->count >> bits > 0)
        bits++;
    const size_t piles = (size_t)1 << bits;
    size_t *starts;
    ESK_TAKE(starts, piles + 1, &found->sinks[0].arena, error);
    ESK_TAKE(found->ranked, found->count, &found->sinks[0].arena, error);
    for (const esk_feature_sink *sink = sinks; sink < end; sink++)
        for (const kept_feature *kept = sink->latest; kept; kept = kept->earlier)
            starts[kept->feature.id >> (64 - bits)]++;
    for (size_t n = 0; n < piles; n++)
        starts[n + 1] += starts[n];
    for (const esk_feature_sink *sink = sinks; sink < end; sink++)
        for (const kept_feature *kept = sink->latest; kept; kept = kept->earlier)
            found->ranked[--starts[kept->feature.id >> (64 - bits)]].feature = &kept->feature;
    for (size_t n = 0; n < piles; n++)
        if (starts[n + 1] - starts[n] > 1)
            qsort(found->ranked + starts[n], starts[n + 1] - starts[n], sizeof *found->ranked, compare_ranked);
    return ESK_OK;
}

/// One part of a set, where the whole's placement puts it. A set with no parts is its own.
typedef struct placed_part {
    esk_feature_source source;
    esk_placement placement;
    gathering job;
    size_t squares;
} placed_part;

static esk_status place_part(const esk_feature_source *whole, size_t index, const esk_area_query *query,
                             placed_part *part, esk_error *error) {
    esk_feature_source *source = &part->source;
    *source = whole->parts ? *whole->parts[index].source : *whole;
    if (whole->parts && whole->placement) {
        part->placement = source->placement ? esk_place_again(source->placement, whole->placement) : *whole->placement;
        source->placement = &part->placement;
    }
    const square_layout layout = lay_out_squares(source, query->detail);
    const esk_area searched = area_to_search(source, &layout, (esk_area){query->x, query->y});
    const esk_interval i = squares_along(&layout, searched.x), j = squares_along(&layout, searched.y);
    const double across = i.high - i.low + 1, squares = across * (j.high - j.low + 1);
    if (squares > ESK_MAX_QUERY_SQUARES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "the area is past the limit for one query of these features: %d squares of %g m",
                        ESK_MAX_QUERY_SQUARES, esk_placed_square(source));
    part->job =
        (gathering){.layout = layout, .first_i = (int64_t)i.low, .first_j = (int64_t)j.low, .across = (size_t)across};
    part->squares = (size_t)squares;
    return ESK_OK;
}

double esk_count_query_squares(const esk_feature_source *source, const esk_area_query *query) {
    double squares = 0;
    for (size_t index = 0; index < ESK_MAX(source->part_count, 1); index++) {
        placed_part part;
        squares += place_part(source, index, query, &part, NULL) == ESK_OK ? (double)part.squares : INFINITY;
    }
    return squares;
}

static esk_status gather_part(const esk_work *work, const esk_feature_source *whole, size_t index,
                              const esk_area_query *query, esk_features *found, esk_error *error) {
    placed_part part;
    ESK_TRY(place_part(whole, index, query, &part, error));
    for (esk_feature_sink *sink = found->sinks; sink < found->sinks + found->lanes; sink++) {
        sink->source = &part.source, sink->part = index;
        sink->wanted = own_area(&part.source, (esk_area){query->x, query->y});
    }
    part.job.work = esk_inner_work(work), part.job.found = found;
    esk_stage stage = esk_stage_of(query->progress, (double)index, 1, (double)ESK_MAX(whole->part_count, 1));
    const esk_loop loop = {part.squares, gather_square, &part.job, esk_stage_progress(&stage), &part.job.work.pulse};
    return esk_run_loop(esk_workers_of(work), &loop, error);
}

esk_status esk_gather_features(const esk_work *work, const esk_feature_source *source, const esk_area_query *query,
                               esk_features **found, esk_error *error) {
    const size_t parts = ESK_MAX(source->part_count, 1);
    int lanes = 1;
    *found = NULL;
    for (size_t n = 0; n < parts; n++) {
        placed_part part;
        ESK_TRY(place_part(source, n, query, &part, error));
        lanes = ESK_MAX(lanes, esk_loop_lanes(esk_workers_of(work), part.squares));
    }
    esk_memory *memory = work->machine->memory;
    esk_features *made = esk_allocate(memory, 1, sizeof *made + (size_t)lanes * sizeof made->sinks[0], error);
    if (!made)
        return ESK_ERROR_MEMORY;
    *made = (esk_features){.memory = memory, .lanes = lanes};
    for (int lane = 0; lane < lanes; lane++)
        made->sinks[lane] = (esk_feature_sink){.whole = source, .query = query, .arena = {.memory = memory}};

    esk_status status = ESK_OK;
    for (size_t n = 0; n < parts && status == ESK_OK; n++)
        status = gather_part(work, source, n, query, made, error);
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
        is_inside ^= esk_edge_crosses_ray(x, y, a->x, a->y, b->x, b->y);
    }
    return is_inside && feature->ring_count > 0 ? 0 : sqrt(least);
}

/// Looks twice as far each time, until enough lie within the distance searched.
esk_status esk_gather_nearest(const esk_work *work, const esk_feature_source *source, const esk_near_query *query,
                              esk_features **found, esk_error *error) {
    double reach = esk_placed_square(source) / 32;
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
            ranked[n].rank = distance_to_feature(query->x, query->y, ranked[n].feature);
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
    return index < esk_feature_count(features) ? features->ranked[index].feature : NULL;
}

void esk_features_destroy(esk_features *features) {
    if (!features)
        return;
    for (int lane = 0; lane < features->lanes; lane++)
        esk_arena_clear(&features->sinks[lane].arena);
    esk_release(features->memory, features);
}
