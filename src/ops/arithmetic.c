// Ops that are one formula, or a few.
#include "ops/op.h"

static esk_status build_extreme(const esk_op *op, const esk_call *call, esk_value *result) {
    ESK_TRY(esk_build_formula(op, call, result));
    for (size_t i = 0; i < call->extra_count; i++)
        ESK_TRY(esk_apply_2(call, (esk_formula)op->variant, *result, call->extras[i], result));
    return ESK_OK;
}

static esk_status build_clamp(const esk_op *op, const esk_call *call, esk_value *result) {
    const esk_value *low = &call->arguments[1], *high = &call->arguments[2];
    if (low->type == ESK_VALUE_NUMBER && high->type == ESK_VALUE_NUMBER && low->number > high->number)
        return ESK_REFUSE(call, call->span, "clamp's 'low' is above its 'high': the order is clamp(value, low, high)");
    return esk_build_formula(op, call, result);
}

/// Small whole powers and square roots are far quicker by other means.
static esk_status build_pow(const esk_op *op, const esk_call *call, esk_value *result) {
    const esk_value *base = &call->arguments[0];
    const double exponent = call->arguments[1].type == ESK_VALUE_NUMBER ? call->arguments[1].number : 0;
    if (exponent == 0.5)
        return esk_apply(call, ESK_FORMULA_SQRT, call->arguments, result);
    if (exponent != 2 && exponent != 3 && exponent != 4)
        return esk_build_formula(op, call, result);
    // The square of a size is bounded more tightly than a product of two signed values.
    ESK_TRY(esk_apply(call, ESK_FORMULA_ABS, call->arguments, result));
    ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, *result, *result, result));
    return exponent == 2 ? ESK_OK
                         : esk_apply_2(call, ESK_FORMULA_MULTIPLY, *result, exponent == 3 ? *base : *result, result);
}

/// mix and select, whose two choices are both colours or both not.
static esk_status build_choice(const esk_op *op, const esk_call *call, esk_value *result) {
    const bool is_mix = op->variant == ESK_FORMULA_MIX;
    const esk_value *choices = &call->arguments[is_mix ? 0 : 1];
    const bool is_color = choices[0].type == ESK_VALUE_COLOR;
    if (is_color != (choices[1].type == ESK_VALUE_COLOR))
        return ESK_REFUSE(call, choices[1].span, "%s needs two colours or none, and has %s and %s", call->name,
                          esk_value_name(&choices[0]), esk_value_name(&choices[1]));
    const esk_value *condition = &call->arguments[0];
    if (!is_mix && condition->type == ESK_VALUE_NUMBER) {
        *result = choices[condition->number > 0 ? 0 : 1];
        return ESK_OK;
    }
    ESK_TRY(esk_apply(call, is_mix && is_color ? ESK_FORMULA_MIX_COLORS : (esk_formula)op->variant, call->arguments,
                      result));
    if (is_color)
        result->type = ESK_VALUE_COLOR;
    return ESK_OK;
}

static esk_status build_random(const esk_op *op, const esk_call *call, esk_value *result) {
    (void)op;
    const double share = esk_unit_interval(esk_draw(esk_call_key(call, &call->arguments[2]), 0));
    return esk_apply(call, ESK_FORMULA_MIX,
                     (const esk_value[]){call->arguments[0], call->arguments[1], esk_number_value(share)}, result);
}

#define ARITHMETIC "Arithmetic"

static const esk_op abs_op = {
    .info = {.name = "abs",
             .family = ARITHMETIC,
             .summary = "A value without its sign.",
             .example = "height = 200m * abs(perlin(wavelength: 2km))"},
    .parameters = {{.name = "value", .meaning = "The value."}},
    .outputs = {{.meaning = "Its size."}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_ABS,
};

static const esk_op min_op = {
    .info = {.name = "min",
             .family = ARITHMETIC,
             .summary = "The least of two or more values.",
             .example = "height = min(400m * perlin(wavelength: 2km, octaves: 5), 60m)"},
    .parameters = {{.name = "a", .meaning = "One value."},
                   {.name = "b", .meaning = "Another."},
                   {.name = "more", .meaning = "Any others.", .presence = ESK_REPEATED}},
    .outputs = {{.meaning = "The least."}},
    .build = build_extreme,
    .variant = ESK_FORMULA_MIN,
};

static const esk_op max_op = {
    .info = {.name = "max",
             .family = ARITHMETIC,
             .summary = "The greatest of two or more values.",
             .example = "height = 500m * max(radial(radius: 2km), radial(radius: 1km, at: [1500m, 0]), 0)"},
    .parameters = {{.name = "a", .meaning = "One value."},
                   {.name = "b", .meaning = "Another."},
                   {.name = "more", .meaning = "Any others.", .presence = ESK_REPEATED}},
    .outputs = {{.meaning = "The greatest."}},
    .build = build_extreme,
    .variant = ESK_FORMULA_MAX,
};

static const esk_op clamp_op = {
    .info = {.name = "clamp",
             .family = ARITHMETIC,
             .summary = "A value held between two limits.",
             .notes = "Where limits that are fields cross, `high` wins.",
             .example = "height = clamp(400m * perlin(wavelength: 2km, octaves: 5), -20m, 90m)"},
    .parameters = {{.name = "value", .meaning = "The value."},
                   {.name = "low", .meaning = "The least result."},
                   {.name = "high", .meaning = "The greatest result."}},
    .outputs = {{.meaning = "The value, or the limit that it is past."}},
    .build = build_clamp,
    .variant = ESK_FORMULA_CLAMP,
};

static const esk_op mix_op = {
    .info = {.name = "mix",
             .family = ARITHMETIC,
             .summary = "A blend of two values, or of two colours.",
             .notes = "Values carry on past either end. Colours stop there, and blend in sRGB.",
             .example = "plains = 20m * perlin(wavelength: 1km)\n"
                        "peaks  = 600m * perlin(wavelength: 2km, octaves: 6, fractal: ridged)\n"
                        "height = mix(plains, peaks, smoothstep(-1km, 1km, x))"},
    .parameters = {{.name = "a", .meaning = "The result where `t` is 0.", .takes = ESK_TAKES_SHADE},
                   {.name = "b", .meaning = "The result where `t` is 1.", .takes = ESK_TAKES_SHADE},
                   {.name = "t", .meaning = "The share of `b`.", .unit = ESK_UNIT_NONE}},
    .outputs = {{.meaning = "The blend."}},
    .build = build_choice,
    .variant = ESK_FORMULA_MIX,
};

static const esk_op select_op = {
    .info = {.name = "select",
             .family = ARITHMETIC,
             .summary = "One of two values, or of two colours, by a condition.",
             .example = "height = select(perlin(wavelength: 2km, octaves: 4) > 0.1, 80m, -10m)"},
    .parameters = {{.name = "condition", .meaning = "Holds where it is above 0."},
                   {.name = "yes", .meaning = "The result where it holds.", .takes = ESK_TAKES_SHADE},
                   {.name = "no", .meaning = "The result elsewhere.", .takes = ESK_TAKES_SHADE}},
    .outputs = {{.meaning = "The choice."}},
    .build = build_choice,
    .variant = ESK_FORMULA_SELECT,
};

static const esk_op floor_op = {
    .info = {.name = "floor",
             .family = ARITHMETIC,
             .summary = "A value rounded down to a whole number.",
             .example = "height = 25m * floor(8 * perlin(wavelength: 2km, octaves: 3))"},
    .parameters = {{.name = "value", .meaning = "The value."}},
    .outputs = {{.meaning = "The greatest whole number that is not above it."}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_FLOOR,
};

static const esk_op sqrt_op = {
    .info = {.name = "sqrt",
             .family = ARITHMETIC,
             .summary = "The square root.",
             .example = "height = 500m * sqrt(radial(radius: 2km))"},
    .parameters = {{.name = "value", .meaning = "The value."}},
    .outputs = {{.meaning = "Its root, or 0 where it is negative."}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_SQRT,
};

static const esk_op pow_op = {
    .info =
        {.name = "pow",
         .family = ARITHMETIC,
         .summary = "A value raised to a power.",
         .notes =
             "Where there is no real answer (a negative base to a fraction, 0 to a negative power) the result is 0.",
         .example = "height = 900m * pow(0.5 + 0.5 * perlin(wavelength: 2km, octaves: 6), 2.5)"},
    .parameters = {{.name = "base", .meaning = "The value."},
                   {.name = "exponent", .meaning = "The power.", .unit = ESK_UNIT_NONE}},
    .outputs = {{.meaning = "The result."}},
    .build = build_pow,
    .variant = ESK_FORMULA_POW,
};

static const esk_op sin_op = {
    .info = {.name = "sin",
             .family = ARITHMETIC,
             .summary = "The sine of an angle in degrees.",
             .example = "height = 30m * sin(360deg * x / 800m)"},
    .parameters = {{.name = "angle", .meaning = "The angle.", .unit = ESK_UNIT_ANGLE}},
    .outputs = {{.meaning = "Its sine.", .low = -1, .high = 1}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_SIN,
};

static const esk_op cos_op = {
    .info = {.name = "cos",
             .family = ARITHMETIC,
             .summary = "The cosine of an angle in degrees.",
             .example = "height = 40m * cos(1800deg * radial(radius: 2km))"},
    .parameters = {{.name = "angle", .meaning = "The angle.", .unit = ESK_UNIT_ANGLE}},
    .outputs = {{.meaning = "Its cosine.", .low = -1, .high = 1}},
    .build = esk_build_formula,
    .variant = ESK_FORMULA_COS,
};

static const esk_op random_op = {
    .info = {.name = "random",
             .family = ARITHMETIC,
             .summary = "One number for each seed.",
             .notes = "The result is a constant, so it can set a wavelength or place a mountain.",
             .example = "height = 800m * radial(radius: random(1km, 2km), at: [random(-1km, 1km), 0])"},
    .parameters = {{.name = "low",
                    .meaning = "The least result.",
                    .takes = ESK_TAKES_NUMBER,
                    .presence = ESK_OPTIONAL,
                    .default_text = "0"},
                   {.name = "high",
                    .meaning = "The greatest result.",
                    .takes = ESK_TAKES_NUMBER,
                    .presence = ESK_OPTIONAL,
                    .default_text = "1"},
                   ESK_SALT_PARAMETER},
    .outputs = {{.meaning = "A number drawn evenly from between them."}},
    .build = build_random,
};

const esk_op *const esk_arithmetic_ops[] = {&abs_op,  &min_op, &max_op, &clamp_op, &mix_op,    &select_op, &floor_op,
                                            &sqrt_op, &pow_op, &sin_op, &cos_op,   &random_op, NULL};
