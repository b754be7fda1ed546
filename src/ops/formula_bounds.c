#include "ops/formula_bounds.h"

#include "base/maths.h"

#define UNBOUNDED ((esk_interval){-INFINITY, INFINITY})

static esk_interval rounded_to_floats(esk_interval exact) {
    return esk_magnitude(exact) <= FLT_MAX ? esk_round_ends(exact) : UNBOUNDED;
}

static esk_interval bound_product(esk_interval a, esk_interval b) {
    return esk_hull(esk_between(a.low * b.low, a.low * b.high), esk_between(a.high * b.low, a.high * b.high));
}

static esk_interval bound_quotient(esk_interval a, esk_interval b) {
    if (b.low <= 0 && b.high >= 0)
        return b.low == b.high ? b : UNBOUNDED;
    return esk_hull(esk_between(a.low / b.low, a.low / b.high), esk_between(a.high / b.low, a.high / b.high));
}

static esk_interval bound_size(esk_interval a) {
    return (esk_interval){ESK_MAX(ESK_MAX(a.low, -a.high), 0), esk_magnitude(a)};
}

static esk_interval bound_least(esk_interval a, esk_interval b) {
    return (esk_interval){ESK_MIN(a.low, b.low), ESK_MIN(a.high, b.high)};
}

static esk_interval bound_greatest(esk_interval a, esk_interval b) {
    return (esk_interval){ESK_MAX(a.low, b.low), ESK_MAX(a.high, b.high)};
}

static esk_interval bound_equality(esk_interval a, esk_interval b) {
    return (esk_interval){a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high};
}

/// A power of a positive base is monotonic in each operand, so its extremes are at the corners.
static esk_interval bound_power(esk_interval base, esk_interval exponent) {
    const esk_interval size = bound_size(base);
    if (size.low == 0 && exponent.low < 0)
        return UNBOUNDED;
    esk_interval power = esk_hull(esk_between(esk_pow(size.low, exponent.low), esk_pow(size.low, exponent.high)),
                                  esk_between(esk_pow(size.high, exponent.low), esk_pow(size.high, exponent.high)));
    power = (esk_interval){ESK_MAX(power.low * (1 - 0x1p-20) - FLT_MIN, 0), power.high * (1 + 0x1p-20) + FLT_MIN};
    return base.low < 0 ? (esk_interval){-power.high, power.high} : power;
}

static esk_interval bound_mix(esk_interval a, esk_interval b, esk_interval t) {
    const double ends[2] = {t.low, t.high};
    esk_interval mixes[2];
    for (int i = 0; i < 2; i++) {
        const esk_interval from_a = bound_product(a, (esk_interval){1 - ends[i], 1 - ends[i]});
        const esk_interval from_b = bound_product(b, (esk_interval){ends[i], ends[i]});
        mixes[i] = (esk_interval){from_a.low + from_b.low, from_a.high + from_b.high};
    }
    const double largest = (esk_magnitude(a) + esk_magnitude(b)) * (1 + esk_magnitude(t));
    return largest <= FLT_MAX ? esk_allow_rounding(esk_hull(mixes[0], mixes[1]), largest) : UNBOUNDED;
}

static esk_interval bound_smoothstep(esk_interval low, esk_interval high, esk_interval value) {
    const bool rises = low.high < high.low, falls = high.high < low.low;
    if ((rises && value.high <= low.low) || (falls && value.low >= low.high))
        return (esk_interval){0, 0};
    if ((rises && value.low >= high.high) || (falls && value.high <= high.low))
        return (esk_interval){1, 1};
    return (esk_interval){0, 1};
}

static esk_interval bound_terrace(esk_interval value, esk_interval step) {
    const double size = esk_magnitude(step);
    return esk_allow_rounding((esk_interval){value.low - size, value.high + size}, esk_magnitude(value) + size);
}

esk_interval esk_bound_formula(esk_formula formula, esk_interval a, esk_interval b, esk_interval c) {
    switch (formula) {
    case ESK_FORMULA_ADD: return rounded_to_floats((esk_interval){a.low + b.low, a.high + b.high});
    case ESK_FORMULA_SUBTRACT: return rounded_to_floats((esk_interval){a.low - b.high, a.high - b.low});
    case ESK_FORMULA_MULTIPLY: return rounded_to_floats(bound_product(a, b));
    case ESK_FORMULA_DIVIDE: return rounded_to_floats(bound_quotient(a, b));
    case ESK_FORMULA_LESS: return (esk_interval){a.high < b.low, a.low < b.high};
    case ESK_FORMULA_AT_MOST: return (esk_interval){a.high <= b.low, a.low <= b.high};
    case ESK_FORMULA_EQUAL: return bound_equality(a, b);
    case ESK_FORMULA_UNEQUAL: return (esk_interval){1 - bound_equality(a, b).high, 1 - bound_equality(a, b).low};
    case ESK_FORMULA_ABS: return bound_size(a);
    case ESK_FORMULA_MIN: return bound_least(a, b);
    case ESK_FORMULA_MAX: return bound_greatest(a, b);
    case ESK_FORMULA_FLOOR: return (esk_interval){floor(a.low), floor(a.high)};
    case ESK_FORMULA_SQRT: return rounded_to_floats((esk_interval){sqrt(ESK_MAX(a.low, 0)), sqrt(ESK_MAX(a.high, 0))});
    case ESK_FORMULA_POW: return bound_power(a, b);
    case ESK_FORMULA_SIN:
    case ESK_FORMULA_COS: return (esk_interval){-1, 1};
    case ESK_FORMULA_CLAMP: return bound_least(bound_greatest(a, b), c);
    case ESK_FORMULA_MIX: return bound_mix(a, b, c);
    case ESK_FORMULA_MIX_COLORS: return ESK_ALL_COLORS;
    case ESK_FORMULA_SELECT: return a.low > 0 ? b : a.high <= 0 ? c : esk_hull(b, c);
    case ESK_FORMULA_SMOOTHSTEP: return bound_smoothstep(a, b, c);
    default: return bound_terrace(a, b);
    }
}
