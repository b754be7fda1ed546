// The features are sorted by the square that owns each.
#include "ops/drawn.h"

#include "base/maths.h"

#include <stdlib.h>

/// At most this many squares lie across a set.
#define MOST_DRAWN_SQUARES 64

typedef struct drawn_feature {
    const esk_feature *feature;
    int64_t i, j; ///< Its square.
} drawn_feature;

typedef struct drawn_set {
    drawn_feature *features; ///< By square.
    size_t count;
    esk_feature_limits limits;
} drawn_set;

static int compare_drawn_squares(const drawn_feature *a, const drawn_feature *b) {
    return a->j != b->j ? (a->j > b->j) - (a->j < b->j) : (a->i > b->i) - (a->i < b->i);
}

/// Those of one square keep the order that they were given in.
static int compare_drawn_features(const void *first, const void *second) {
    const drawn_feature *a = first, *b = second;
    const int by_square = compare_drawn_squares(a, b);
    return by_square != 0 ? by_square : (a->feature > b->feature) - (a->feature < b->feature);
}

static esk_status list_drawn(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                             esk_feature_sink *sink, esk_error *error) {
    (void)work, (void)detail;
    const drawn_set *set = data;
    const drawn_feature square = {.i = i, .j = j};
    size_t first = 0;
    for (size_t end = set->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (compare_drawn_squares(&set->features[middle], &square) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t n = first; n < set->count && compare_drawn_squares(&set->features[n], &square) == 0; n++)
        ESK_TRY(esk_emit_feature(sink, set->features[n].feature, error));
    return ESK_OK;
}

static esk_digest digest_drawing(const esk_drawing *drawing) {
    esk_digest digest = esk_digest_of("drawing");
    esk_digest_word(&digest, drawing->shape);
    esk_digest_word(&digest, drawing->has_z);
    for (size_t n = 0; n < drawing->attribute_count; n++)
        esk_digest_text(&digest, drawing->attribute_names[n]);
    for (const esk_feature *each = drawing->features; each < drawing->features + drawing->count; each++) {
        esk_digest_word(&digest, each->id);
        esk_digest_word(&digest, each->vertex_count);
        if (each->name)
            esk_digest_text(&digest, each->name);
        for (const esk_vertex *v = each->vertices; v < each->vertices + each->vertex_count; v++)
            esk_digest_number(&digest, v->x), esk_digest_number(&digest, v->y), esk_digest_number(&digest, v->z);
        for (size_t n = 0; n < each->ring_count; n++)
            esk_digest_word(&digest, each->ring_ends[n]);
        for (size_t n = 0; n < drawing->attribute_count; n++)
            esk_digest_number(&digest, isnan(each->attributes[n]) ? INFINITY : each->attributes[n]);
    }
    return digest;
}

/// Sets the source's `square`, `overhang` and `has_names` too.
static void measure_drawing(const esk_drawing *drawing, esk_feature_limits *limits, esk_feature_source *source) {
    const int width = esk_attribute_index(source, "width");
    double largest = 0;
    *limits = (esk_feature_limits){.has_z = drawing->has_z};
    for (const esk_feature *each = drawing->features; each < drawing->features + drawing->count; each++) {
        const esk_area box = esk_feature_area(NULL, each);
        if (each == drawing->features)
            limits->area = box, limits->z = (esk_interval){each->vertices->z, each->vertices->z};
        limits->area = (esk_area){esk_hull(limits->area.x, box.x), esk_hull(limits->area.y, box.y)};
        for (const esk_vertex *v = each->vertices; v < each->vertices + each->vertex_count; v++)
            limits->z = esk_hull(limits->z, (esk_interval){v->z, v->z});
        if (width >= 0)
            limits->widest = esk_clamp(each->attributes[width], limits->widest, ESK_MAX_COORDINATE);
        source->has_names |= each->name != NULL;
        largest = ESK_MAX(largest, ESK_MAX(box.x.high - box.x.low, box.y.high - box.y.low));
    }
    const double span = ESK_MAX(limits->area.x.high - limits->area.x.low, limits->area.y.high - limits->area.y.low);
    source->overhang = largest / 2 + 1; // The metre is for rounding.
    source->square = ESK_MAX(ESK_MAX(source->overhang / 4, span / MOST_DRAWN_SQUARES), ESK_LEAST_DRAWN_SQUARE);
}

/// Each feature goes to the square that holds its middle.
esk_status esk_add_drawing(const esk_call *call, const esk_drawing *drawing, esk_value *result) {
    drawn_set *set;
    ESK_TAKE(set, 1, call->graph->arena, call->error);
    ESK_TAKE(set->features, drawing->count, call->graph->arena, call->error);
    esk_feature_source source = {.shape = drawing->shape,
                                 .attribute_names = drawing->attribute_names,
                                 .attribute_count = drawing->attribute_count,
                                 .list = list_drawn,
                                 .data = set,
                                 .limits = &set->limits};
    measure_drawing(drawing, &set->limits, &source);
    for (const esk_feature *each = drawing->features; each < drawing->features + drawing->count; each++) {
        const esk_area box = esk_feature_area(NULL, each);
        set->features[set->count++] =
            (drawn_feature){each, (int64_t)floor((box.x.low + box.x.high) / 2 / source.square),
                            (int64_t)floor((box.y.low + box.y.high) / 2 / source.square)};
    }
    qsort(set->features, set->count, sizeof *set->features, compare_drawn_features);
    return esk_add_features(call, &(esk_node){.settings = digest_drawing(drawing)}, &source, result);
}
