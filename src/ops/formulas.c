// Formulas as parts of a recipe: folded in doubles when all their operands are numbers, and otherwise nodes that run
// the kernels in pointwise.h. The folds here keep to the edge cases defined there.
#include "base/blends.h"
#include "ops/formula_bounds.h"
#include "ops/op.h"

#include "base/maths.h"

typedef struct formula_facts {
    esk_formula formula;
    uint8_t arity;
    uint8_t cost;
    uint8_t alike;   ///< A bit for each operand that must measure the same as the others so marked.
    bool keeps_unit; ///< Whether the result measures what those do.
} formula_facts;

#define FACTS(name, ...) [ESK_FORMULA_##name] = {ESK_FORMULA_##name, __VA_ARGS__}
static const formula_facts formula_table[ESK_FORMULA_COUNT] = {
    FACTS(ADD, 2, 1, 3, true),         FACTS(SUBTRACT, 2, 1, 3, true), FACTS(MULTIPLY, 2, 1, 0, false),
    FACTS(DIVIDE, 2, 3, 0, false),     FACTS(LESS, 2, 1, 3, false),    FACTS(AT_MOST, 2, 1, 3, false),
    FACTS(EQUAL, 2, 1, 3, false),      FACTS(UNEQUAL, 2, 1, 3, false), FACTS(ABS, 1, 1, 1, true),
    FACTS(MIN, 2, 1, 3, true),         FACTS(MAX, 2, 1, 3, true),      FACTS(FLOOR, 1, 2, 1, true),
    FACTS(SQRT, 1, 3, 0, false),       FACTS(POW, 2, 30, 0, false),    FACTS(SIN, 1, 10, 0, false),
    FACTS(COS, 1, 10, 0, false),       FACTS(CLAMP, 3, 1, 7, true),    FACTS(MIX, 3, 2, 3, true),
    FACTS(MIX_COLORS, 3, 6, 0, false), FACTS(SELECT, 3, 1, 6, true),   FACTS(SMOOTHSTEP, 3, 4, 7, false),
    FACTS(TERRACE, 3, 8, 3, true),
};
#undef FACTS

static double fold_smoothstep(double low, double high, double value) {
    const double t = low == high ? value >= low : esk_clamp((value - low) / (high - low), 0, 1);
    return esk_ease(t);
}

static double fold_terrace(double value, double size, double riser) {
    if (size == 0 || fabs(value / size) >= 0x1p52)
        return value;
    const double steps = value / size, tread = floor(steps);
    return (tread + fold_smoothstep(1 - esk_clamp(riser, 0, 1), 1, steps - tread)) * size;
}

static double fold_formula(esk_formula formula, double a, double b, double c) {
    switch (formula) {
    case ESK_FORMULA_ADD: return a + b;
    case ESK_FORMULA_SUBTRACT: return a - b;
    case ESK_FORMULA_MULTIPLY: return a * b;
    case ESK_FORMULA_DIVIDE: return b == 0 ? 0 : a / b;
    case ESK_FORMULA_LESS: return a < b;
    case ESK_FORMULA_AT_MOST: return a <= b;
    case ESK_FORMULA_EQUAL: return a == b;
    case ESK_FORMULA_UNEQUAL: return a != b;
    case ESK_FORMULA_ABS: return fabs(a);
    case ESK_FORMULA_MIN: return ESK_MIN(a, b);
    case ESK_FORMULA_MAX: return ESK_MAX(a, b);
    case ESK_FORMULA_FLOOR: return floor(a);
    case ESK_FORMULA_SQRT: return sqrt(ESK_MAX(a, 0));
    case ESK_FORMULA_POW: return esk_pow(a, b);
    case ESK_FORMULA_SIN: return esk_sin(a);
    case ESK_FORMULA_COS: return esk_cos(a);
    case ESK_FORMULA_CLAMP: return esk_clamp(a, b, c);
    case ESK_FORMULA_MIX: return c == 1 ? b : a + (b - a) * c;
    case ESK_FORMULA_SELECT: return a > 0 ? b : c;
    case ESK_FORMULA_SMOOTHSTEP: return fold_smoothstep(a, b, c);
    default: return fold_terrace(a, fabs(b), c); // Colours are never numbers, so they never fold.
    }
}

/// A product's unit, or with `power` -1 a quotient's. A percentage of something is that something.
static esk_dimension multiply_dimensions(esk_dimension a, esk_dimension b, int power) {
    return (esk_dimension){(int8_t)esk_clamp(a.length + power * b.length, -60, 60),
                           (int8_t)esk_clamp(a.angle + power * b.angle, -60, 60), false};
}

/// The root of a length measures nothing that a parameter takes, so it counts as a far power.
static esk_dimension root_dimension(esk_dimension square) {
    const bool is_whole = square.length % 2 == 0 && square.angle % 2 == 0;
    return (esk_dimension){(int8_t)(is_whole ? square.length / 2 : 60), (int8_t)(square.angle / 2), false};
}

/// Finds what the result measures, and refuses operands that should measure the same and do not.
static esk_status find_dimension(const esk_call *call, const formula_facts *facts, const esk_value *operands,
                                 esk_dimension *result) {
    esk_dimension shared = {0};
    for (int k = 0; k < facts->arity; k++) {
        const esk_dimension own = operands[k].dimension;
        if (!(facts->alike >> k & 1) || esk_dimension_is_plain(own))
            continue;
        if (!esk_dimension_is_plain(shared) && !esk_dimension_equal(shared, own))
            return ESK_REFUSE(call, call->span, "the units do not match: this brings together %s and %s",
                              esk_dimension_name(shared), esk_dimension_name(own));
        shared = own;
    }
    const esk_dimension first = operands[0].dimension;
    *result = facts->keeps_unit ? shared : (esk_dimension){0};
    if (facts->formula == ESK_FORMULA_MULTIPLY || facts->formula == ESK_FORMULA_DIVIDE)
        *result = multiply_dimensions(first, operands[1].dimension, facts->formula == ESK_FORMULA_DIVIDE ? -1 : 1);
    if (facts->formula == ESK_FORMULA_SQRT)
        *result = root_dimension(first);
    return ESK_OK;
}

static esk_status run_formula(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    step->kernels->formulas[((const formula_facts *)data)->formula](step->inputs, step->count, step->values);
    return ESK_OK;
}

static void bound_formula_node(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                               esk_interval out[3]) {
    (void)positions;
    out[0] = esk_bound_formula(((const formula_facts *)data)->formula, inputs[0], inputs[1], inputs[2]);
}

static const esk_node_type formula_type = {.name = "formula", .run = run_formula, .bound = bound_formula_node};

esk_status esk_apply(const esk_call *call, esk_formula formula, const esk_value *operands, esk_value *result) {
    const formula_facts *facts = &formula_table[formula];
    esk_dimension dimension;
    ESK_TRY(find_dimension(call, facts, operands, &dimension));
    double numbers[3] = {0};
    bool folds = true;
    for (int k = 0; k < facts->arity; k++) {
        folds = folds && operands[k].type == ESK_VALUE_NUMBER;
        numbers[k] = operands[k].number;
    }
    if (folds) {
        const double number = fold_formula(formula, numbers[0], numbers[1], numbers[2]) + 0.0;
        if (!(fabs(number) <= FLT_MAX))
            return ESK_REFUSE(call, call->span, "this comes to more than a value can hold, 3.4e38");
        *result = (esk_value){.type = ESK_VALUE_NUMBER, .number = number, .dimension = dimension, .span = call->span};
        return ESK_OK;
    }
    esk_node node = {.type = &formula_type, .data = facts, .input_count = facts->arity, .cost = facts->cost};
    esk_digest_word(&node.settings, formula);
    for (int k = 0; k < facts->arity; k++)
        ESK_TRY(esk_value_node(call, &operands[k], &node.inputs[k]));
    return esk_add_field(call, &node, result);
}

esk_status esk_apply_2(const esk_call *call, esk_formula formula, esk_value a, esk_value b, esk_value *result) {
    return esk_apply(call, formula, (const esk_value[3]){a, b}, result);
}

esk_status esk_build_formula(const esk_op *op, const esk_call *call, esk_value *result) {
    return esk_apply(call, (esk_formula)op->variant, call->arguments, result);
}

esk_status esk_apply_operator(const esk_call *call, esk_token_kind symbol, esk_value a, esk_value b,
                              esk_value *result) {
    static const struct {
        const char *name;
        esk_formula formula;
        bool is_swapped;
    } operators[] = {
        [ESK_TOKEN_EQUAL] = {"'=='", ESK_FORMULA_EQUAL, false},
        [ESK_TOKEN_UNEQUAL] = {"'!='", ESK_FORMULA_UNEQUAL, false},
        [ESK_TOKEN_LESS] = {"'<'", ESK_FORMULA_LESS, false},
        [ESK_TOKEN_AT_MOST] = {"'<='", ESK_FORMULA_AT_MOST, false},
        [ESK_TOKEN_GREATER] = {"'>'", ESK_FORMULA_LESS, true},
        [ESK_TOKEN_AT_LEAST] = {"'>='", ESK_FORMULA_AT_MOST, true},
        [ESK_TOKEN_PLUS] = {"'+'", ESK_FORMULA_ADD, false},
        [ESK_TOKEN_MINUS] = {"'-'", ESK_FORMULA_SUBTRACT, false},
        [ESK_TOKEN_TIMES] = {"'*'", ESK_FORMULA_MULTIPLY, false},
        [ESK_TOKEN_OVER] = {"'/'", ESK_FORMULA_DIVIDE, false},
    };
    if (!esk_is_numeric(&a) || !esk_is_numeric(&b))
        return esk_refuse_kind(call, esk_is_numeric(&a) ? &b : &a, operators[symbol].name,
                               esk_takes_name(ESK_TAKES_FIELD));
    const bool is_swapped = operators[symbol].is_swapped;
    return esk_apply_2(call, operators[symbol].formula, is_swapped ? b : a, is_swapped ? a : b, result);
}
