// Ops that map one value to another: eased, rescaled, stepped, along a curve, or to a colour.
//
// Smooth curves are the monotone cubics of Fritsch and Butland (1984), which never overshoot their points.
#include "ops/formula_bounds.h"
#include "ops/op.h"

#include <math.h>

#define MOST_KNOTS 256

/// What a knot counts towards the limit on compiling.
#define KNOT_WORK 100

static esk_status build_remap(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const esk_value *given = call->arguments;
    esk_value past, width, share;
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, given[0], given[1], &past));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_SUBTRACT, given[2], given[1], &width));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_DIVIDE, past, width, &share));
    return esk_apply(call, ESK_FORMULA_MIX, (const esk_value[]){given[3], given[4], share}, result);
}

/// A curve or a ramp.
typedef struct piecewise {
    bool is_ramp;
    int count;
    esk_piece *pieces; ///< One from each knot; the last is level.
} piecewise;

static esk_status run_piecewise(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const piecewise *curve = data;
    esk_piecewise_kernel *kernel = curve->is_ramp ? step->kernels->ramp : step->kernels->curve;
    kernel(step->inputs[0], curve->pieces, curve->count, step->count, step->values);
    return ESK_OK;
}

static void bound_piecewise(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                            esk_interval out[3]) {
    (void)positions;
    const piecewise *curve = data;
    const esk_piece *pieces = curve->pieces;
    int k = 0;
    while (k + 1 < curve->count && pieces[k + 1].start <= inputs[0].low)
        k++;
    esk_interval knots = {pieces[k].terms[0], pieces[k].terms[0]};
    do {
        k = ESK_MIN(k + 1, curve->count - 1);
        knots = esk_hull(knots, (esk_interval){pieces[k].terms[0], pieces[k].terms[0]});
    } while (k + 1 < curve->count && pieces[k].start <= inputs[0].high);
    out[0] = curve->is_ramp ? ESK_ALL_COLORS : esk_allow_rounding(knots, 4 * esk_magnitude(knots));
}

static const esk_node_type piecewise_type = {.name = "piecewise", .run = run_piecewise, .bound = bound_piecewise};

static double knot_input(const esk_value *knots, size_t k) {
    return knots->items[k].items[0].number;
}

static double knot_output(const esk_value *knots, size_t k) {
    return knots->items[k].items[1].number;
}

static esk_status check_knot(const esk_call *call, const esk_value *knots, size_t k, bool is_ramp) {
    const esk_value *knot = &knots->items[k];
    if (knot->type != ESK_VALUE_LIST || knot->count != 2 || knot->items[0].type != ESK_VALUE_NUMBER)
        return ESK_REFUSE(call, knots->span, "%s's point %zu must be a pair that starts with a number, as in %s",
                          call->name, k + 1, is_ramp ? "[200m, \"#3a6ea5\"]" : "[0.5, 200m]");
    esk_value output = knot->items[1];
    output.span = knots->span;
    if (is_ramp ? output.type != ESK_VALUE_COLOR || !output.text : output.type != ESK_VALUE_NUMBER)
        return esk_refuse_kind(call, &output, is_ramp ? "each of ramp's points" : "each of curve's points",
                               is_ramp ? "a fixed colour second" : "a number second");
    if (fabs(knot_input(knots, k)) > 1e30 || fabs(output.number) > 1e30)
        return ESK_REFUSE(call, knots->span, "%s's point %zu is past the limit of 1e30", call->name, k + 1);
    if (k == 0)
        return ESK_OK;
    const float width = (float)knot_input(knots, k) - (float)knot_input(knots, k - 1);
    if (width < FLT_MIN && !(is_ramp && width == 0))
        return ESK_REFUSE(call, knots->span, "%s's points must be in rising order, and point %zu (%g) follows %g",
                          call->name, k + 1, knot_input(knots, k), knot_input(knots, k - 1));
    return ESK_OK;
}

static double knot_width(const esk_value *knots, size_t k) {
    return knot_input(knots, k + 1) - knot_input(knots, k);
}

static double knot_secant(const esk_value *knots, size_t k) {
    return (knot_output(knots, k + 1) - knot_output(knots, k)) / knot_width(knots, k);
}

/// A weighted harmonic mean of the secants to either side, and level at a peak or a trough.
static double knot_slope(const esk_value *knots, size_t k) {
    if (k == 0 || k + 1 == knots->count)
        return knot_secant(knots, k == 0 ? 0 : k - 1);
    const double before = knot_secant(knots, k - 1), after = knot_secant(knots, k);
    if (before * after <= 0)
        return 0;
    const double share = (1 + knot_width(knots, k) / (knot_width(knots, k - 1) + knot_width(knots, k))) / 3;
    return before * after / (share * after + (1 - share) * before);
}

typedef enum piece_shape { PIECE_SMOOTH, PIECE_LINEAR, PIECE_LEDGES, PIECE_DOMES, PIECE_COLORS } piece_shape;

static esk_piece make_piece(const esk_value *knots, size_t k, piece_shape shape) {
    const double from = knot_output(knots, k);
    esk_piece piece = {.start = (float)knot_input(knots, k), .terms = {(float)from}};
    if (k + 1 == knots->count)
        return piece;
    const double to = knot_output(knots, k + 1), rise = to - from;
    const float width = (float)knot_input(knots, k + 1) - piece.start;
    piece.scale = width > 0 ? 1 / width : 0;
    piece.terms[1] = (float)(shape == PIECE_COLORS ? to : rise);
    if (shape == PIECE_LEDGES || shape == PIECE_DOMES) {
        piece.terms[1] = (float)(shape == PIECE_DOMES ? 2 * rise : 0);
        piece.terms[2] = (float)(shape == PIECE_DOMES ? -rise : rise);
    }
    if (shape == PIECE_SMOOTH) {
        const double leaving = knot_slope(knots, k) * knot_width(knots, k),
                     arriving = knot_slope(knots, k + 1) * knot_width(knots, k);
        piece.terms[1] = (float)leaving;
        piece.terms[2] = (float)(3 * rise - 2 * leaving - arriving);
        piece.terms[3] = (float)(leaving + arriving - 2 * rise);
    }
    return piece;
}

static double fold_curve(const piecewise *curve, const esk_value *knots, double value) {
    size_t k = 0;
    while (k + 1 < knots->count && knot_input(knots, k + 1) <= value)
        k++;
    if (k + 1 == knots->count || value <= knot_input(knots, k))
        return knot_output(knots, k);
    const float *terms = curve->pieces[k].terms;
    const double t = (value - knot_input(knots, k)) / knot_width(knots, k);
    return knot_output(knots, k) + t * (terms[1] + t * (terms[2] + t * terms[3]));
}

static esk_status build_piecewise(const esk_op *op, const esk_call *call, esk_value *result) {
    const bool is_ramp = op->variant == PIECE_COLORS;
    const piece_shape shape = is_ramp ? PIECE_COLORS : (piece_shape)call->arguments[2].number;
    const esk_value *value = &call->arguments[0], *knots = &call->arguments[1];
    if (knots->count < 2 || knots->count > MOST_KNOTS)
        return ESK_REFUSE(call, knots->span, "%s needs from 2 points to the limit of %d, and this has %zu", call->name,
                          MOST_KNOTS, knots->count);
    for (size_t k = 0; k < knots->count; k++)
        ESK_TRY(check_knot(call, knots, k, is_ramp));

    ESK_TRY(esk_graph_spend(call->graph, KNOT_WORK * knots->count, call->error));
    piecewise *curve;
    ESK_TAKE(curve, 1, call->graph->arena, call->error);
    *curve = (piecewise){.is_ramp = is_ramp, .count = (int)knots->count};
    ESK_TAKE(curve->pieces, knots->count, call->graph->arena, call->error);
    esk_node node = {.type = &piecewise_type, .data = curve, .input_count = 1, .cost = 4 + 2 * (uint32_t)knots->count};
    esk_digest_word(&node.settings, shape);
    for (size_t k = 0; k < knots->count; k++) {
        curve->pieces[k] = make_piece(knots, k, shape);
        esk_digest_number(&node.settings, knot_input(knots, k));
        esk_digest_number(&node.settings, knot_output(knots, k));
    }
    if (!is_ramp && value->type == ESK_VALUE_NUMBER) {
        *result = esk_number_value(fold_curve(curve, knots, value->number));
        return ESK_OK;
    }
    ESK_TRY(esk_value_node(call, value, &node.inputs[0]));
    ESK_TRY(esk_add_field(call, &node, result));
    result->type = is_ramp ? ESK_VALUE_COLOR : ESK_VALUE_FIELD;
    return ESK_OK;
}

#define SHAPING "Shaping"

static const esk_op smoothstep_op = {
    .info = {.name = "smoothstep",
             .family = SHAPING,
             .summary = "An eased step from 0 to 1, for masks.",
             .notes = "With `low` above `high` it falls instead. With both equal it is a plain step.",
             .example = "height = 150m * smoothstep(-0.1, 0.2, perlin(wavelength: 2km, octaves: 4))"},
    .parameters = {{.name = "low", .meaning = "Where the result leaves 0."},
                   {.name = "high", .meaning = "Where it reaches 1."},
                   {.name = "value", .meaning = "The value."}},
    .outputs = {{.meaning = "The step.", .low = 0, .high = 1}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_SMOOTHSTEP,
};

static const esk_op remap_op = {
    .info = {.name = "remap",
             .family = SHAPING,
             .summary = "A value carried from one range to another.",
             .notes = "It carries on past the ends. If the first range is empty, the result is `to_low`.",
             .example = "height = remap(perlin(wavelength: 2km, octaves: 6), -1, 1, -100m, 500m)"},
    .parameters = {{.name = "value", .meaning = "The value."},
                   {.name = "from_low", .meaning = "The value that gives `to_low`."},
                   {.name = "from_high", .meaning = "The value that gives `to_high`."},
                   {.name = "to_low", .meaning = "One end of the new range."},
                   {.name = "to_high", .meaning = "Its other end."}},
    .outputs = {{.meaning = "The value in the new range."}},
    .build = build_remap,
};

static const esk_op terrace_op = {
    .info = {.name = "terrace",
             .family = SHAPING,
             .summary = "Level steps, joined by eased risers.",
             .example = "height = terrace(500m * perlin(wavelength: 3km, octaves: 5), step: 60m)"},
    .parameters = {{.name = "value", .meaning = "The value."},
                   {.name = "step", .meaning = "The rise from one level to the next; 0 changes nothing."},
                   {.name = "riser",
                    .meaning = "The share of each step that climbs: 0 gives cliffs, and 1 a gentle wave.",
                    .presence = ESK_OPTIONAL,
                    .unit = ESK_UNIT_NONE,
                    .default_text = "0.3",
                    .low = 0,
                    .high = 1}},
    .outputs = {{.meaning = "The stepped value."}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_TERRACE,
};

static const esk_op curve_op = {
    .info = {.name = "curve",
             .family = SHAPING,
             .summary = "A value read off a curve through given points.",
             .notes = "The curve never overshoots its points, and is level beyond the first and the last.",
             .example = "land   = perlin(wavelength: 3km, octaves: 6)\n"
                        "height = curve(land, [[-1, -200m], [0, 0m], [0.2, 30m], [1, 1200m]])"},
    .parameters = {{.name = "value", .meaning = "The value."},
                   {.name = "points",
                    .meaning = "From 2 to 256 pairs `[input, output]`, with rising inputs.",
                    .takes = ESK_TAKES_LIST},
                   {.name = "interpolation",
                    .meaning = "How the points are joined. `ledges` leaves each level and steepens to the next, and "
                               "`domes` does the reverse.",
                    .takes = ESK_TAKES_KEYWORD,
                    .presence = ESK_OPTIONAL,
                    .default_text = "smooth",
                    .keywords = (const char *const[]){"smooth", "linear", "ledges", "domes", NULL}}},
    .outputs = {{.meaning = "The curve's output."}},
    .build = build_piecewise,
};

static const esk_op ramp_op = {
    .info = {.name = "ramp",
             .family = SHAPING,
             .summary = "A colour for each value.",
             .notes = "Colours blend in sRGB. Two points at one value make a sharp edge.",
             .example = "height = 600m * perlin(wavelength: 3km, octaves: 6)\n"
                        "color  = ramp(height, [[0m, \"#d8c898\"], [40m, \"#6a9450\"], [300m, \"#f4f4f0\"]])"},
    .parameters = {{.name = "value", .meaning = "The value."},
                   {.name = "points",
                    .meaning = "From 2 to 256 pairs `[value, \"#rrggbb\"]`, in rising order.",
                    .takes = ESK_TAKES_LIST}},
    .outputs = {{.meaning = "The colour."}},
    .build = build_piecewise,
    .variant = PIECE_COLORS,
};

const esk_op *const esk_shaping_ops[] = {&smoothstep_op, &remap_op, &terrace_op, &curve_op, &ramp_op, NULL};
