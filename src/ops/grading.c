// Cuttings and embankments: the ground held between two slopes that rise and fall from the edge of a road or a pad.
#include "base/blends.h"
#include "base/maths.h"
#include "ops/nearby.h"
#include "places/road_shape.h"

/// Beside a road that is spared, works return over this many metres.
#define SPARED_VERGE 0.5

/// Works show in full up to the first `detail`, and not at all from the second.
#define FULL_GRADING_DETAIL 8.0
#define LAST_GRADING_DETAIL 24.0

typedef struct grading_job {
    const esk_nearby *nearby;
    const esk_step *step;
    double share;
} grading_job;

static esk_status grade_tile_packet(void *context, const esk_tile_packet *part, esk_error *error) {
    (void)error;
    const grading_job *job = context;
    const double reach = job->nearby->reach;
    double distances[ESK_LANES], levels[ESK_LANES];
    const esk_nearness question = {.tree = part->tree,
                                   .packet = &part->packet,
                                   .reach = reach,
                                   .is_outline = job->nearby->source->shape == ESK_SHAPE_POLYGON,
                                   .distances = distances,
                                   .levels = levels};
    esk_measure_nearness(job->step->kernels->simd, &question);
    float *values = job->step->values + part->first;
    const double *water = job->step->scratch + part->first;
    for (int n = 0; n < ESK_LANES; n++) {
        if (!(part->wanted >> n & 1) || distances[n] >= reach || !isfinite(values[n]))
            continue;
        const double room = ESK_MAX(distances[n] - ESK_BANK_VERGE, 0) * ESK_BANK_SLOPE, gap = levels[n] - values[n];
        const double deepest = water[n] > values[n] && distances[n] > 0 ? 0 : reach;
        const double change = esk_clamp(gap - esk_clamp(gap, -room, room), -reach, deepest);
        const double t = esk_clamp(2 - 2 * distances[n] / reach, 0, 1);
        values[n] = (float)(values[n] + change * job->share * esk_ease(t));
    }
    return ESK_OK;
}

/// The first to the results, and the second to the scratch.
static void copy_grading_inputs(const esk_step *step) {
    for (int n = 0; n < step->count; n++) {
        step->scratch[n] = step->inputs[1].values[n & step->inputs[1].mask];
        step->values[n] = step->inputs[0].values[n & step->inputs[0].mask];
    }
}

static esk_status run_grading(const void *data, const esk_step *step, esk_error *error) {
    copy_grading_inputs(step);
    const double share = (LAST_GRADING_DETAIL - step->positions->detail) / (LAST_GRADING_DETAIL - FULL_GRADING_DETAIL);
    if (share <= 0)
        return ESK_OK;
    return esk_walk_nearby(data, step, grade_tile_packet, &(grading_job){data, step, ESK_MIN(share, 1)}, error);
}

static void bound_grading(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                          esk_interval out[3]) {
    const esk_nearby *nearby = data;
    const double most = esk_is_all_clear(nearby, positions) ? 0 : nearby->reach;
    out[0] = esk_allow_rounding((esk_interval){inputs[0].low - most, inputs[0].high + most},
                                esk_magnitude(inputs[0]) + most);
}

static const esk_node_type grading_type = {.name = "grading", .run = run_grading, .bound = bound_grading};

static esk_status add_grading_node(const esk_call *call, const esk_node_type *type, esk_nearby wanted,
                                   const esk_value *features, const esk_value inputs[2], esk_value *result) {
    esk_nearby *nearby;
    ESK_TAKE(nearby, 1, call->graph->arena, call->error);
    *nearby = wanted;
    esk_node node;
    ESK_TRY(esk_look_nearby(call, features, NULL, nearby, &node));
    node.type = type, node.data = nearby, node.input_count = 2;
    for (int n = 0; n < 2; n++)
        ESK_TRY(esk_value_node(call, &inputs[n], &node.inputs[n]));
    return esk_add_field(call, &node, result);
}

esk_status esk_grade_by_water(const esk_call *call, const esk_value *ground, const esk_value *water,
                              const esk_value *features, double reach, esk_value *graded) {
    const esk_nearby nearby = {.reach = reach, .width = -1, .marks = ESK_MARKS_OWN_Z, .leaves_spans = true};
    return add_grading_node(call, &grading_type, nearby, features, (const esk_value[]){*ground, *water}, graded);
}

esk_status esk_grade_ground(const esk_call *call, const esk_value *ground, const esk_value *features, double reach,
                            esk_value *graded) {
    const esk_value none = esk_number_value(-ESK_MAX_COORDINATE);
    return esk_grade_by_water(call, ground, &none, features, reach, graded);
}

static esk_status spare_tile_packet(void *context, const esk_tile_packet *part, esk_error *error) {
    (void)error;
    const esk_step *step = context;
    double distances[ESK_LANES];
    const esk_nearness question = {
        .tree = part->tree, .packet = &part->packet, .reach = SPARED_VERGE, .distances = distances};
    esk_measure_nearness(step->kernels->simd, &question);
    for (int n = 0; n < ESK_LANES; n++) {
        if (!(part->wanted >> n & 1) || distances[n] >= SPARED_VERGE || !isfinite(step->values[part->first + n]))
            continue;
        float *value = &step->values[part->first + n];
        const double before = step->scratch[part->first + n];
        *value = (float)(before + (*value - before) * ESK_MAX(distances[n], 0) / SPARED_VERGE);
    }
    return ESK_OK;
}

static esk_status run_sparing(const void *data, const esk_step *step, esk_error *error) {
    copy_grading_inputs(step);
    return step->positions->detail < LAST_GRADING_DETAIL
               ? esk_walk_nearby(data, step, spare_tile_packet, (void *)step, error)
               : ESK_OK;
}

static void bound_sparing(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                          esk_interval out[3]) {
    (void)data, (void)positions;
    out[0] = (esk_interval){ESK_MIN(inputs[0].low, inputs[1].low), ESK_MAX(inputs[0].high, inputs[1].high)};
}

static const esk_node_type sparing_type = {.name = "sparing", .run = run_sparing, .bound = bound_sparing};

esk_status esk_spare_roads(const esk_call *call, const esk_value *ground, const esk_value *roads, esk_value *graded) {
    const esk_nearby nearby = {.reach = SPARED_VERGE, .width = -1, .marks = ESK_MARKS_OWN_Z, .leaves_spans = true};
    const esk_value inputs[] = {*graded, *ground};
    if (roads->type == ESK_VALUE_ABSENT)
        return ESK_OK;
    const esk_feature_source *source = call->graph->nodes.items[roads->node].data;
    const bool has_surface = !source->limits || source->limits->has_z;
    return has_surface ? add_grading_node(call, &sparing_type, nearby, roads, inputs, graded) : ESK_OK;
}
