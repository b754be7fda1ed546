// Rounding, sines and powers on vectors, from + - * / alone. Each passes NaN on. The series are Taylor's.

/// `value` held to low..high. NaN stays NaN.
V_INLINE v_f32 v_clamp(v_f32 value, v_f32 low, v_f32 high) {
    return v_min(high, v_max(low, value));
}

V_INLINE v_f32 v_saturate(v_f32 value) {
    return v_clamp(value, v_splat(0), v_splat(1));
}

/// To the nearest whole number, ties to even.
V_INLINE v_f32 v_round(v_f32 value) {
    const v_f32 magic = v_as_f32((v_as_u32(value) & 0x80000000U) | v_as_u32(v_splat(0x1p23f)));
    return v_select(V_MASK(v_abs(value) < 0x1p23f), (value + magic) - magic, value);
}

V_INLINE v_f32 v_floor(v_f32 value) {
    const v_f32 nearest = v_round(value);
    return nearest - v_where(V_MASK(nearest > value), v_splat(1));
}

/// The sine of 0..90 degrees, given also as its `complement`; exact at both ends.
V_INLINE v_f32 v_quadrant_sine(v_f32 degrees, v_f32 complement) {
    const v_f32 x = v_min(complement, degrees) * 0.017453292f, xx = x * x;
    const v_f32 sine = x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880))));
    const v_f32 cosine = 1.0f + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320))));
    return v_select(V_MASK(complement < degrees), cosine, sine);
}

/// Within half a turn of zero. Exact up to 10^8 degrees, by when floats are 8 degrees apart.
V_INLINE v_f32 v_reduce_angle(v_f32 degrees) {
    const v_f32 rest = degrees - 360.0f * v_round(degrees / 360.0f);
    const v_f32 turn = v_where(V_MASK(rest > 180.0f), v_splat(360)) - v_where(V_MASK(rest < -180.0f), v_splat(360));
    return v_clamp(rest - turn, v_splat(-180), v_splat(180));
}

V_INLINE v_f32 v_sin(v_f32 degrees) {
    const v_f32 angle = v_reduce_angle(degrees), acute = v_min(180.0f - v_abs(angle), v_abs(angle));
    const v_f32 size = v_quadrant_sine(acute, 90.0f - acute);
    return v_select(V_MASK(angle < 0.0f), -size, size);
}

V_INLINE v_f32 v_cos(v_f32 degrees) {
    const v_f32 angle = v_abs(v_reduce_angle(degrees)), acute = v_min(180.0f - angle, angle);
    const v_f32 size = v_quadrant_sine(90.0f - acute, acute);
    return v_select(V_MASK(angle > 90.0f), -size, size);
}

/// 2 to a whole power within -126..127.
V_INLINE v_f32 v_power_of_two(v_u32 exponent) {
    return v_as_f32((exponent + 127) << 23);
}

/// A positive number to any power, worked in doubles so that the result is all but correctly rounded.
V_INLINE v_f32 v_positive_pow(v_f32 base, v_f32 exponent) {
    // base = mantissa * 2^scale, with the mantissa between sqrt(1/2) and sqrt(2).
    const v_u32 is_tiny = V_MASK(base < 0x1p-100f);
    const v_u32 bits = v_as_u32(v_select(is_tiny, base * 0x1p32f, base));
    const v_u32 scale = (v_u32)((v_i32)(bits - 0x3f3504f3U) >> 23);
    const v_f64 mantissa = V_CONVERT(v_as_f32(bits - (scale << 23)), v_f64);

    // log2 m = (2 / ln 2) atanh((m - 1) / (m + 1))
    const v_f64 r = (mantissa - 1.0) / (mantissa + 1.0), rr = r * r;
    const v_f64 atanh = r * (1.0 + rr * (1.0 / 3 + rr * (1.0 / 5 + rr * (1.0 / 7 + rr * (1.0 / 9 + rr * (1.0 / 11))))));
    const v_f64 logarithm = V_CONVERT(v_to_f32(scale - (is_tiny & 32)), v_f64) + atanh * 2.8853900817779268;
    const v_f64 power = V_CONVERT(exponent, v_f64) * logarithm;

    // Past 2^200 either way the result is 0 or infinite, whatever the rest.
    const v_f32 whole = v_min(v_max(v_round(V_CONVERT(power, v_f32)), v_splat(-200)), v_splat(200));
    const v_f64 x = (power - V_CONVERT(whole, v_f64)) * 0.69314718055994531;
    const v_f64 tail = 1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040 + x * (1.0 / 40320)));
    const v_f64 series = 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24 + x * tail))));
    const v_f32 rest = v_select(V_MASK(v_abs(whole) < 200.0f), V_CONVERT(series, v_f32), v_splat(1));
    const v_u32 half = v_to_u32(whole * 0.5f);
    return rest * v_power_of_two(half) * v_power_of_two(v_to_u32(whole) - half);
}

/// 0 where there is no real answer, as esk_pow has it.
V_INLINE v_f32 v_pow(v_f32 base, v_f32 exponent) {
    const v_f32 size = v_positive_pow(v_abs(base), exponent), half = exponent * 0.5f;
    const v_u32 is_negative = V_MASK(base < 0.0f);
    const v_u32 is_zero = V_MASK(base == 0.0f) | (is_negative & V_MASK(v_round(exponent) != exponent));
    const v_f32 power = v_where(~is_zero, v_select(is_negative & V_MASK(v_round(half) != half), -size, size));
    const v_u32 is_number = V_MASK(v_abs(base) + v_abs(exponent) >= 0.0f);
    return v_select(is_number, v_select(V_MASK(exponent == 0.0f), v_splat(1), power), base + exponent);
}
