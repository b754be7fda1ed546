// Stamping: a copy of a field at each of a set of points, as a texture is bombed (Glanville, 2004).
#include "base/blends.h"
#include "base/maths.h"
#include "graph/evaluate.h"
#include "ops/drawn.h"
#include "ops/nearby.h"

/// The field is read at this many places at a time.
#define STAMP_BATCH 4096

enum { STAMP_HEIGHT, STAMP_POINTS, STAMP_FIELD, STAMP_RADIUS, STAMP_FALLOFF, STAMP_OVERLAP };

typedef struct stamp_settings {
    esk_nearby nearby;
    esk_node_id field;
    double radius, falloff;
    bool sums;
    esk_interval range; ///< Of the relief.
} stamp_settings;

/// Places where the field is yet to be read, and the samples that each is for.
typedef struct stamp_batch {
    const stamp_settings *stamp;
    const esk_step *step;
    const esk_tile_packet *part;
    esk_error *error;
    size_t count;
    double x[STAMP_BATCH], y[STAMP_BATCH];
    float weights[STAMP_BATCH], values[STAMP_BATCH];
    int samples[STAMP_BATCH];
} stamp_batch;

/// The step's values gather the sum or the highest, and its scratch the deepest.
static esk_status press_stamps(stamp_batch *batch) {
    const esk_step *step = batch->step;
    const esk_points points = {
        .size = sizeof points, .count = batch->count, .x = batch->x, .y = batch->y, .detail = step->positions->detail};
    const esk_target target = {batch->stamp->field, batch->values};
    if (batch->count > 0)
        ESK_TRY(esk_evaluate_points(&(esk_request){step->work, &target, 1}, &points, batch->error));
    for (size_t n = 0; n < batch->count; n++) {
        const float relief = batch->values[n] * batch->weights[n];
        const int sample = batch->samples[n];
        if (batch->stamp->sums) {
            step->values[sample] += relief;
        } else {
            step->values[sample] = ESK_MAX(relief, step->values[sample]);
            step->scratch[sample] = ESK_MIN(relief, step->scratch[sample]);
        }
    }
    batch->count = 0;
    return ESK_OK;
}

static esk_status place_stamp(void *context, const esk_segment *point) {
    stamp_batch *batch = context;
    const stamp_settings *stamp = batch->stamp;
    const esk_tile_packet *part = batch->part;
    if (batch->count + ESK_LANES > STAMP_BATCH)
        ESK_TRY(press_stamps(batch));
    const double size = point->half_width / stamp->radius, cosine = point->marks[0], sine = point->marks[1];
    for (int n = 0; n < ESK_LANES; n++) {
        const double x = part->packet.x[n] - point->ends[0][0], y = part->packet.y[n] - point->ends[0][1];
        if (!(part->wanted >> n & 1) || x * x + y * y >= point->half_width * point->half_width)
            continue;
        const double t =
            esk_clamp((stamp->radius - sqrt(x * x + y * y) / size) / ESK_MAX(stamp->falloff, DBL_MIN), 0, 1);
        batch->x[batch->count] = (x * cosine + y * sine) / size;
        batch->y[batch->count] = (y * cosine - x * sine) / size;
        batch->weights[batch->count] = (float)(size * esk_ease(t));
        batch->samples[batch->count++] = part->first + n;
    }
    return ESK_OK;
}

static esk_status stamp_tile_packet(void *context, const esk_tile_packet *part, esk_error *error) {
    (void)error;
    stamp_batch *batch = context;
    batch->part = part;
    return esk_visit_segments(part->tree, &part->packet, place_stamp, batch);
}

static esk_status run_stamp(const void *data, const esk_step *step, esk_error *error) {
    const stamp_settings *stamp = data;
    stamp_batch *batch = esk_allocate(step->work->machine->memory, 1, sizeof *batch, error);
    if (!batch)
        return ESK_ERROR_MEMORY;
    batch->stamp = stamp, batch->step = step, batch->error = error, batch->count = 0;
    for (int n = 0; n < step->count; n++)
        step->values[n] = 0, step->scratch[n] = 0;
    esk_status status = esk_walk_nearby(&stamp->nearby, step, stamp_tile_packet, batch, error);
    if (status == ESK_OK)
        status = press_stamps(batch);
    for (int n = 0; n < step->count; n++)
        step->values[n] += (float)step->scratch[n];
    esk_release(step->work->machine->memory, batch);
    return status;
}

static void bound_stamp(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                        esk_interval out[3]) {
    (void)inputs;
    const stamp_settings *stamp = data;
    out[0] = esk_is_all_clear(&stamp->nearby, positions) ? (esk_interval){0, 0} : stamp->range;
}

static const esk_node_type stamp_type = {.name = "stamp", .run = run_stamp, .bound = bound_stamp};

/// Nothing limits how many stamps overlap, and so nothing bounds their sum.
static esk_status bound_stamp_relief(const esk_call *call, stamp_settings *stamp) {
    esk_interval field;
    ESK_TRY(esk_bound_captured(call, stamp->field, esk_grow_area((esk_area){{0, 0}, {0, 0}}, 1.001 * stamp->radius),
                               &field));
    const double largest = esk_attribute_index(stamp->nearby.source, "size") < 0 ? 1 : ESK_MAX_POINT_SIZE;
    stamp->range = (esk_interval){ESK_MIN(field.low, 0) * largest, ESK_MAX(field.high, 0) * largest};
    stamp->range = stamp->sums ? (esk_interval){-INFINITY, INFINITY}
                               : esk_allow_rounding(stamp->range, esk_magnitude(stamp->range));
    return ESK_OK;
}

static esk_status build_stamp(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value *given = call->arguments;
    const esk_feature_source *source = call->graph->nodes.items[given[STAMP_POINTS].node].data;
    if (source->shape != ESK_SHAPE_POINT)
        return ESK_REFUSE(call, given[STAMP_POINTS].span, "stamp needs points, and these are lines or polygons");
    stamp_settings *stamp;
    ESK_TAKE(stamp, 1, call->graph->arena, call->error);
    stamp->radius = given[STAMP_RADIUS].number;
    stamp->falloff = given[STAMP_FALLOFF].type == ESK_VALUE_ABSENT ? stamp->radius / 4 : given[STAMP_FALLOFF].number;
    stamp->sums = given[STAMP_OVERLAP].number != 0;
    stamp->nearby = (esk_nearby){.width = 2 * stamp->radius, .marks = ESK_MARKS_TURN};
    esk_node node;
    ESK_TRY(esk_look_nearby(call, &given[STAMP_POINTS], NULL, &stamp->nearby, &node));
    ESK_TRY(esk_capture_field(call, &given[STAMP_FIELD], &node, &stamp->field));
    ESK_TRY(bound_stamp_relief(call, stamp));
    esk_digest_number(&node.settings, stamp->falloff);
    esk_digest_word(&node.settings, stamp->sums);
    node.type = &stamp_type, node.data = stamp, node.cost = 1000;
    ESK_TRY(esk_add_field(call, &node, result));
    return esk_apply_2(call, ESK_FORMULA_ADD, given[STAMP_HEIGHT], *result, result);
}

static const esk_op stamp_op = {
    .info = {.name = "stamp",
             .family = ESK_SHAPES,
             .summary = "A copy of a relief added to the ground at each of a set of points.",
             .notes = "The relief is any field, drawn about the origin. A point's `rotation` turns its copy "
                      "anticlockwise, and its `size`, up to 4, scales it in width and height; `scatter` gives both.",
             .reach = "`radius`, times the points' `size`.",
             .example = "cone   = 150m * radial(radius: 260m) + 25m * perlin(wavelength: 120m, octaves: 4)\n"
                        "crater = min(cone, 200m - cone)\n"
                        "height = stamp(40m, scatter(on: 0m, spacing: 500m), crater, radius: 260m, falloff: 120m)"},
    .parameters = {[STAMP_HEIGHT] = {.name = "height", .meaning = "The ground.", .unit = ESK_UNIT_LENGTH},
                   [STAMP_POINTS] = {.name = "points", .meaning = "Where the copies go.", .takes = ESK_TAKES_FEATURES},
                   [STAMP_FIELD] = {.name = "relief", .meaning = "What to add.", .unit = ESK_UNIT_LENGTH},
                   [STAMP_RADIUS] = {.name = "radius",
                                     .meaning = "How much of the relief is copied.",
                                     .takes = ESK_TAKES_NUMBER,
                                     .unit = ESK_UNIT_LENGTH,
                                     .low = 1e-3,
                                     .high = 1e7},
                   [STAMP_FALLOFF] = ESK_OPTIONAL_LENGTH(
                       "falloff", "How far inside `radius` it begins to fade: a quarter of that unless given.", NULL, 0,
                       1e7),
                   [STAMP_OVERLAP] = {.name = "overlap",
                                      .meaning =
                                          "Where copies overlap: the highest and the deepest, or the sum of all.",
                                      .takes = ESK_TAKES_KEYWORD,
                                      .presence = ESK_OPTIONAL,
                                      .default_text = "extremes",
                                      .keywords = (const char *const[]){"extremes", "sum", NULL}}},
    .outputs = {{.meaning = "The new ground."}},
    .build = build_stamp,
};

const esk_op *const esk_stamp_ops[] = {&stamp_op, NULL};
