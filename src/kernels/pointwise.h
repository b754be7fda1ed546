// Functions of the values at one position: the formulas, curves and colour ramps.

V_INLINE v_f32 v_truth(v_u32 mask) {
    return v_where(mask, v_splat(1));
}

/// 0 where the divisor is.
V_INLINE v_f32 v_divide(v_f32 a, v_f32 b) {
    return v_where(V_MASK(b != 0.0f), a / b);
}

/// Exact at both ends, and where both are equal.
V_INLINE v_f32 v_mix(v_f32 a, v_f32 b, v_f32 t) {
    return v_select(V_MASK(t == 1.0f), b, a + (b - a) * t);
}

/// A plain step where the edges meet.
V_INLINE v_f32 v_smoothstep(v_f32 low, v_f32 high, v_f32 value) {
    const v_f32 t =
        v_select(V_MASK(low == high), v_truth(V_MASK(value >= low)), v_saturate((value - low) / (high - low)));
    return t * t * (3.0f - 2.0f * t);
}

/// Level treads `step` apart. The last share `riser` of each climbs to the next. A step of 0 changes nothing.
V_INLINE v_f32 v_terrace(v_f32 value, v_f32 step, v_f32 riser) {
    const v_f32 size = v_abs(step), steps = value / size, tread = v_floor(steps);
    const v_f32 climbed = v_smoothstep(1.0f - v_saturate(riser), v_splat(1), steps - tread);
    return v_select(V_MASK(v_abs(steps) < 0x1p23f), (tread + climbed) * size, value);
}

/// Blends two colours, each the whole number 0xRRGGBB, channel by channel. NaN gives the first.
V_INLINE v_f32 v_mix_colors(v_f32 a, v_f32 b, v_f32 t) {
    const v_f32 share = v_min(v_max(t, v_splat(0)), v_splat(1));
    v_u32 mixed = v_splat_u32(0);
    V_UNROLL
    for (int shift = 0; shift < 24; shift += 8) {
        const v_f32 from = v_to_f32(v_to_u32(a) >> shift & 255), to = v_to_f32(v_to_u32(b) >> shift & 255);
        mixed |= v_to_u32(from + (to - from) * share + 0.5f) << shift;
    }
    return v_to_f32(mixed);
}

/// Defines the kernel `name`, whose `result` is an expression in the first `arity` of a, b and c.
#define V_FORMULA(name, arity, result)                                                                      \
    static void name(const esk_operand *operands, int count, float *out) {                                  \
        const esk_operand first = operands[0], second = operands[(arity) > 1], third = operands[(arity)-1]; \
        V_EACH (i, count) {                                                                                 \
            const v_f32 a = v_operand(first, i), b = v_operand(second, i), c = v_operand(third, i);         \
            (void)b, (void)c;                                                                               \
            v_store(out + i, result);                                                                       \
        }                                                                                                   \
    }

// clang-format off
V_FORMULA(v_add_all,        2, a + b)
V_FORMULA(v_subtract_all,   2, a - b)
V_FORMULA(v_multiply_all,   2, a * b)
V_FORMULA(v_divide_all,     2, v_divide(a, b))
V_FORMULA(v_less_all,       2, v_truth(V_MASK(a < b)))
V_FORMULA(v_at_most_all,    2, v_truth(V_MASK(a <= b)))
V_FORMULA(v_equal_all,      2, v_truth(V_MASK(a == b)))
V_FORMULA(v_unequal_all,    2, v_truth(V_MASK(a != b)))
V_FORMULA(v_abs_all,        1, v_abs(a))
V_FORMULA(v_min_all,        2, v_min(a, b))
V_FORMULA(v_max_all,        2, v_max(a, b))
V_FORMULA(v_floor_all,      1, v_floor(a))
V_FORMULA(v_sqrt_all,       1, v_sqrt(v_max(v_splat(0), a)))
V_FORMULA(v_pow_all,        2, v_pow(a, b))
V_FORMULA(v_sin_all,        1, v_sin(a))
V_FORMULA(v_cos_all,        1, v_cos(a))
V_FORMULA(v_clamp_all,      3, v_clamp(a, b, c))
V_FORMULA(v_mix_all,        3, v_mix(a, b, c))
V_FORMULA(v_mix_colors_all, 3, v_mix_colors(a, b, c))
V_FORMULA(v_select_all,     3, v_select(V_MASK(a > 0.0f), b, c))
V_FORMULA(v_smoothstep_all, 3, v_smoothstep(a, b, c))
V_FORMULA(v_terrace_all,    3, v_terrace(a, b, c))

#define V_FORMULAS {                                                                        \
    [ESK_FORMULA_ADD] = v_add_all,               [ESK_FORMULA_SUBTRACT] = v_subtract_all,   \
    [ESK_FORMULA_MULTIPLY] = v_multiply_all,     [ESK_FORMULA_DIVIDE] = v_divide_all,       \
    [ESK_FORMULA_LESS] = v_less_all,             [ESK_FORMULA_AT_MOST] = v_at_most_all,     \
    [ESK_FORMULA_EQUAL] = v_equal_all,           [ESK_FORMULA_UNEQUAL] = v_unequal_all,     \
    [ESK_FORMULA_ABS] = v_abs_all,               [ESK_FORMULA_MIN] = v_min_all,             \
    [ESK_FORMULA_MAX] = v_max_all,               [ESK_FORMULA_FLOOR] = v_floor_all,         \
    [ESK_FORMULA_SQRT] = v_sqrt_all,             [ESK_FORMULA_POW] = v_pow_all,             \
    [ESK_FORMULA_SIN] = v_sin_all,               [ESK_FORMULA_COS] = v_cos_all,             \
    [ESK_FORMULA_CLAMP] = v_clamp_all,           [ESK_FORMULA_MIX] = v_mix_all,             \
    [ESK_FORMULA_MIX_COLORS] = v_mix_colors_all, [ESK_FORMULA_SELECT] = v_select_all,       \
    [ESK_FORMULA_SMOOTHSTEP] = v_smoothstep_all, [ESK_FORMULA_TERRACE] = v_terrace_all,     \
}
// clang-format on

/// The piece that holds a value, and how far along it the value lies.
typedef struct v_piece {
    v_f32 t, terms[4];
} v_piece;

V_INLINE v_piece v_find_piece(v_f32 value, const esk_piece *pieces, int piece_count) {
    v_f32 start = v_splat(0), scale = v_splat(0);
    v_piece found = {0};
    for (int p = 0; p < piece_count; p++) {
        const v_u32 reached = p == 0 ? v_splat_u32(~0U) : V_MASK(value >= pieces[p].start);
        if (!v_bits(reached))
            break;
        start = v_select(reached, v_splat(pieces[p].start), start);
        scale = v_select(reached, v_splat(pieces[p].scale), scale);
        V_UNROLL
        for (int k = 0; k < 4; k++)
            found.terms[k] = v_select(reached, v_splat(pieces[p].terms[k]), found.terms[k]);
    }
    found.t = v_saturate((value - start) * scale);
    return found;
}

static void v_curve(esk_operand in, const esk_piece *pieces, int piece_count, int count, float *out) {
    V_EACH (i, count) {
        const v_piece p = v_find_piece(v_operand(in, i), pieces, piece_count);
        v_store(out + i, p.terms[0] + p.t * (p.terms[1] + p.t * (p.terms[2] + p.t * p.terms[3])));
    }
}

static void v_ramp(esk_operand in, const esk_piece *pieces, int piece_count, int count, float *out) {
    V_EACH (i, count) {
        const v_piece p = v_find_piece(v_operand(in, i), pieces, piece_count);
        v_store(out + i, v_mix_colors(p.terms[0], p.terms[1], p.t));
    }
}
