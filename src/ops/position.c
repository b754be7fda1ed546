// Fields of the position itself: the coordinates, and the distance from a point.
#include "ops/op.h"

/// One coordinate, measured from an origin in doubles and then rounded.
typedef struct coordinate_settings {
    int axis;
    double origin;
} coordinate_settings;

static esk_status run_coordinate(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const coordinate_settings *settings = data;
    const double *coordinates = step->kernels->coordinates(step->positions, settings->axis, step->scratch);
    step->kernels->narrow(coordinates, settings->origin, step->count, step->values);
    return ESK_OK;
}

static void bound_coordinate(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                             esk_interval out[3]) {
    (void)inputs;
    const coordinate_settings *settings = data;
    const esk_interval along = positions[settings->axis];
    out[0] = esk_round_ends((esk_interval){along.low - settings->origin, along.high - settings->origin});
}

static const esk_node_type coordinate_type = {.name = "coordinate", .run = run_coordinate, .bound = bound_coordinate};

esk_status esk_coordinate_field(const esk_call *call, int axis, double origin, esk_value *result) {
    coordinate_settings *settings;
    ESK_TAKE(settings, 1, call->graph->arena, call->error);
    *settings = (coordinate_settings){axis, origin};
    esk_node node = {.type = &coordinate_type, .data = settings, .reads = {(uint8_t)(1 << axis)}, .cost = 3};
    esk_digest_word(&node.settings, (uint64_t)axis);
    esk_digest_number(&node.settings, origin);
    return esk_add_field(call, &node, result);
}

static esk_status build_radial(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value *radius = &call->arguments[0], *at = &call->arguments[1];
    double centre[3];
    esk_read_vector(at, 0, centre);
    for (int axis = 0; axis < (at->count == 3 ? 3 : 2); axis++) {
        esk_value leg;
        ESK_TRY(esk_coordinate_field(call, axis, centre[axis], &leg));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_ABS, leg, leg, &leg)); // So that its square is bounded tightly.
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, leg, leg, axis == 0 ? result : &leg));
        if (axis > 0)
            ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, *result, leg, result));
    }
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SQRT, *result, *result, result));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_DIVIDE, *result, *radius, result));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, esk_number_value(1), *result, result));
    return esk_apply(call, ESK_FORMULA_CLAMP, (const esk_value[]){*result, esk_number_value(-1), esk_number_value(1)},
                     result);
}

static const esk_op radial_op = {
    .info = {.name = "radial",
             .family = "Shapes",
             .summary = "A cone: 1 at a point, 0 at a radius from it, and -1 from twice as far.",
             .notes = "With `at: [x, y, z]` the distance is measured in 3D, which gives a ball.",
             .example = "height = 600m * (radial(radius: 1500m) + 0.4 * simplex(wavelength: 1km, octaves: 5))"},
    .parameters =
        {{.name = "radius", .meaning = "Where the result is 0.", .unit = ESK_UNIT_LENGTH, .low = 1e-6, .high = 1e12},
         ESK_AT_PARAMETER("The centre.")},
    .outputs = {{.meaning = "The cone's height.", .low = -1, .high = 1}},
    .build = build_radial,
};

const esk_op *const esk_position_ops[] = {&radial_op, NULL};
