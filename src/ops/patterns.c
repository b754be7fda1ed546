// The makings of solid textures, as libnoise (Bevins, 2003) has them: checks, rings, turbulence and bands of values.
#include "ops/fractals.h"

#include <math.h>

typedef struct pattern_data {
    bool is_rings;
    int dims;
    double size, centre[3];
} pattern_data;

/// 1 at whole numbers, and -1 halfway between them.
static double ring_at(double spacings) {
    return fabs(4 * (spacings - floor(spacings)) - 2) - 1;
}

static esk_status run_pattern(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const pattern_data *pattern = data;
    for (int first = 0; first < step->count; first += ESK_LANES) {
        double at[ESK_LANES], sums[ESK_LANES] = {0};
        for (int axis = 0; axis < pattern->dims; axis++) {
            esk_read_lanes(step->positions, axis, first, at);
            for (int n = 0; n < ESK_LANES; n++) {
                const double sizes = (at[n] - pattern->centre[axis]) / pattern->size;
                sums[n] += pattern->is_rings ? sizes * sizes : floor(sizes);
            }
        }
        for (int n = 0; n < ESK_LANES; n++)
            step->values[first + n] = (float)ring_at(pattern->is_rings ? sqrt(sums[n]) : sums[n] / 2);
    }
    return ESK_OK;
}

static const esk_node_type pattern_type = {.name = "pattern", .run = run_pattern, .bound = esk_bound_to_unit};

static esk_status build_pattern(const esk_op *op, const esk_call *call, esk_value *result) {
    pattern_data *pattern;
    ESK_TAKE(pattern, 1, call->graph->arena, call->error);
    *pattern = (pattern_data){
        .is_rings = op->variant, .size = call->arguments[0].number, .dims = (int)call->arguments[1].number};
    esk_read_vector(&call->arguments[2], 0, pattern->centre);
    esk_node node = {
        .type = &pattern_type, .data = pattern, .reads = {(uint8_t)((1U << pattern->dims) - 1)}, .cost = 100};
    esk_digest_numbers(&node.settings, (const double[]){pattern->is_rings, pattern->dims, pattern->size}, 3);
    esk_digest_numbers(&node.settings, pattern->centre, 3);
    return esk_add_field(call, &node, result);
}

enum { STIR_FIELD, STIR_WAVELENGTH, STIR_AMOUNT, STIR_OCTAVES, STIR_DIMS, STIR_PERIOD, STIR_SALT };

static esk_status build_turbulence(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value *given = call->arguments;
    const uint64_t key = esk_call_key(call, &given[STIR_SALT]);
    esk_noise_settings noise = esk_usual_noise(given[STIR_WAVELENGTH].number, (int)given[STIR_OCTAVES].number, 0);
    noise.form.dims = (int)given[STIR_DIMS].number;
    esk_read_vector(&given[STIR_PERIOD], 0, noise.period);
    esk_value arguments[4] = {given[STIR_FIELD], [3] = esk_number_value(0)};
    for (int axis = 0; axis < noise.form.dims; axis++) {
        esk_value *shift = &arguments[1 + axis];
        noise.key = esk_draw(key, (uint64_t)axis);
        ESK_TRY(esk_add_noise(call, &noise, shift));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, *shift, given[STIR_AMOUNT], shift));
    }
    return esk_build_op(call, "warp", arguments, result);
}

/// An eased step from 0 to 1 as `mover` passes `edge`, which it has passed once it is equal.
static esk_status pass_edge(const esk_call *call, esk_value mover, esk_value edge, esk_value falloff,
                            esk_value *result) {
    esk_value operands[3] = {[2] = mover};
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, edge, falloff, &operands[0]));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, edge, falloff, &operands[1]));
    return esk_apply(call, ESK_FORMULA_SMOOTHSTEP, operands, result);
}

static esk_status build_within(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value value = call->arguments[0], low = call->arguments[1], high = call->arguments[2];
    esk_value room, falloff, above, below;
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, high, low, &room));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_DIVIDE, room, esk_number_value(2), &room));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MIN, call->arguments[3], room, &falloff));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MAX, falloff, esk_number_value(0), &falloff));
    ESK_TRY(pass_edge(call, value, low, falloff, &above));
    ESK_TRY(pass_edge(call, high, value, falloff, &below));
    return esk_apply_2(call, ESK_FORMULA_MULTIPLY, above, below, result);
}

#define PATTERNS "Patterns"

// clang-format off
#define PATTERN_PARAMETERS(size_name, size_meaning, dims_meaning, at_meaning)                                     \
    {{.name = (size_name), .meaning = (size_meaning), .takes = ESK_TAKES_NUMBER, .unit = ESK_UNIT_LENGTH,         \
      .low = 1e-6, .high = 1e12},                                                                                 \
     {.name = "dims", .meaning = (dims_meaning), .takes = ESK_TAKES_INTEGER, .presence = ESK_OPTIONAL,            \
      .unit = ESK_UNIT_NONE, .default_text = "2", .low = 1, .high = 3},                                           \
     ESK_AT_PARAMETER(at_meaning)}
// clang-format on

static const esk_op checkerboard_op = {
    .info = {.name = "checkerboard",
             .family = PATTERNS,
             .summary = "Squares of 1 and -1 by turns.",
             .notes = "A square holds its south and west edges.",
             .example = "height = 20m * checkerboard(size: 500m)"},
    .parameters = PATTERN_PARAMETERS("size", "The side of a square.", "1 gives stripes, 2 squares and 3 cubes.",
                                     "The south-west corner of a square of 1."),
    .outputs = {{.meaning = "The pattern.", .low = -1, .high = 1}},
    .build = build_pattern,
};

static const esk_op rings_op = {
    .info = {.name = "rings",
             .family = PATTERNS,
             .summary = "Rings around a point: 1 on each, falling evenly to -1 halfway between.",
             .example = "height = 60m * rings(spacing: 600m)"},
    .parameters = PATTERN_PARAMETERS("spacing", "The distance from one to the next.",
                                     "1 gives planes, 2 upright cylinders and 3 spheres.", "Their centre."),
    .outputs = {{.meaning = "The pattern.", .low = -1, .high = 1}},
    .build = build_pattern,
    .variant = true,
};

static const esk_op turbulence_op = {
    .info = {.name = "turbulence",
             .family = PATTERNS,
             .summary = "A layer stirred by noise: `warp`, with Perlin noise for each axis.",
             .reach = "`amount`.",
             .example = "height = 60m * turbulence(rings(spacing: 600m), wavelength: 1km, amount: 400m)"},
    .parameters = {{.name = "field",
                    .meaning = "What to stir. If it has outputs, they all follow.",
                    .takes = ESK_TAKES_LAYER},
                   ESK_WAVELENGTH_PARAMETER("The size of the largest swirls."),
                   {.name = "amount",
                    .meaning = "The farthest that a point moves along each axis.",
                    .unit = ESK_UNIT_LENGTH,
                    .low = -1e12,
                    .high = 1e12},
                   ESK_OCTAVES_PARAMETER("More is rougher.", "3", 32),
                   {.name = "dims",
                    .meaning = "2 stirs across the map, and 3 up and down too.",
                    .takes = ESK_TAKES_INTEGER,
                    .presence = ESK_OPTIONAL,
                    .unit = ESK_UNIT_NONE,
                    .default_text = "2",
                    .low = 2,
                    .high = 3},
                   ESK_PERIOD_PARAMETER,
                   ESK_SALT_PARAMETER},
    .outputs = {{.meaning = "The stirred layer."}},
    .build = build_turbulence,
};

static const esk_op within_op = {
    .info = {.name = "within",
             .family = PATTERNS,
             .summary = "1 where a value lies from `low` to `high`, and 0 elsewhere, with eased edges.",
             .example = "height = 80m * within(perlin(wavelength: 2km, octaves: 4), -0.1, 0.1, falloff: 0.05)"},
    .parameters = {{.name = "value", .meaning = "The value."},
                   {.name = "low", .meaning = "Where the band starts."},
                   {.name = "high", .meaning = "Where it ends."},
                   {.name = "falloff",
                    .meaning = "How far to each side of an edge the easing runs, up to half the band.",
                    .presence = ESK_OPTIONAL,
                    .default_text = "0"}},
    .outputs = {{.meaning = "The mask.", .low = 0, .high = 1}},
    .build = build_within,
};

const esk_op *const esk_pattern_ops[] = {&checkerboard_op, &rings_op, &turbulence_op, &within_op, NULL};
