// The vector types, and the operations on them that need no intrinsics.
//
// This header and the loops are included once per instruction set, so they have no guards, and every name that they
// define begins with v_ or V_, which lets a single-file build rename them. An instruction set's file defines V_LANES,
// includes this, and supplies the rest:
//
//   v_min(a, b), v_max(a, b)   a < b ? a : b and a > b ? a : b, so `b` when either is NaN
//   v_sqrt(a)                  correctly rounded
//   v_bits(mask)               bit i set where lane i is
//   v_least(a)                 the least lane, of lanes that are not NaN
//   v_pick(table, index)       table[index % 4] in each lane
//   v_load_doubles(at, part)   one of the V_PARTS vectors that V_LANES doubles fill, in any order that suits...
//   v_unzip(parts)             ...this, which gives their low and high words in the order that they had in memory

#define V_INLINE static inline __attribute__((always_inline))
#define V_ALIGNED __attribute__((aligned(64)))
#define V_UNROLL _Pragma("GCC unroll 16")

/// Steps `i` through `count` items, a vector at a time.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared.
#define V_EACH(i, count) for (int i = 0; (i) < (count); (i) += V_LANES)

#if V_LANES == 1
#define V_PARTS 1
#define V_OF(bytes)
#define V_CONVERT(value, type) ((type)(value))
#define V_MASK(comparison) (0U - (uint32_t)(comparison))
#else
#define V_PARTS 2
#define V_OF(bytes) __attribute__((vector_size(bytes)))
#define V_CONVERT(value, type) __builtin_convertvector(value, type)
#define V_MASK(comparison) ((v_u32)(comparison))
#endif

typedef float v_f32 V_OF(4 * V_LANES);
typedef int32_t v_i32 V_OF(4 * V_LANES);
typedef uint32_t v_u32 V_OF(4 * V_LANES); ///< Also a mask, each lane all ones or all zeros: V_MASK(a < b).
typedef double v_f64 V_OF(8 * V_LANES);   ///< Two registers wide: for local arithmetic, never an argument.
typedef double v_part V_OF(8 * V_LANES / V_PARTS);

/// V_LANES doubles in memory. Through memcpy, a vector wider than a register would pass through the stack.
typedef v_f64 v_stored_f64 __attribute__((aligned(8), may_alias));

typedef struct v_words {
    v_u32 low, high;
} v_words;

V_INLINE v_f32 v_load(const float *at) {
    v_f32 value;
    memcpy(&value, at, sizeof value);
    return value;
}

V_INLINE v_u32 v_load_u32(const uint32_t *at) {
    v_u32 value;
    memcpy(&value, at, sizeof value);
    return value;
}

V_INLINE void v_store(float *at, v_f32 value) {
    memcpy(at, &value, sizeof value);
}

V_INLINE void v_store_u32(uint32_t *at, v_u32 value) {
    memcpy(at, &value, sizeof value);
}

V_INLINE void v_add_to(float *at, v_f32 value) {
    v_store(at, v_load(at) + value);
}

V_INLINE v_f32 v_splat(float value) {
    return value - (v_f32){0}; // Subtracting zero changes nothing, not even the sign of a zero.
}

V_INLINE v_u32 v_splat_u32(uint32_t value) {
    return value + (v_u32){0};
}

/// 0, 1, 2 and so on.
V_INLINE v_u32 v_counting(void) {
    static const uint32_t numbers[ESK_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return v_load_u32(numbers);
}

V_INLINE v_u32 v_as_u32(v_f32 value) {
    v_u32 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

V_INLINE v_f32 v_as_f32(v_u32 bits) {
    v_f32 value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// Reads each word as signed.
V_INLINE v_f32 v_to_f32(v_u32 words) {
    return V_CONVERT((v_i32)words, v_f32);
}

/// Rounds towards zero. The values must fit a signed word.
V_INLINE v_u32 v_to_u32(v_f32 value) {
    return (v_u32)V_CONVERT(value, v_i32);
}

V_INLINE v_u32 v_select_u32(v_u32 mask, v_u32 yes, v_u32 no) {
    return (mask & yes) | (~mask & no);
}

V_INLINE v_f32 v_select(v_u32 mask, v_f32 yes, v_f32 no) {
    return v_as_f32(v_select_u32(mask, v_as_u32(yes), v_as_u32(no)));
}

/// `value` where `mask` is set, and 0 elsewhere.
V_INLINE v_f32 v_where(v_u32 mask, v_f32 value) {
    return v_as_f32(mask & v_as_u32(value));
}

V_INLINE v_f32 v_abs(v_f32 value) {
    return v_as_f32(v_as_u32(value) & 0x7fffffffU);
}

V_INLINE v_f32 v_operand(esk_operand operand, int i) {
    return v_load(operand.values + (i & operand.mask));
}

V_INLINE void v_fill(float *values, int count, float value) {
    V_EACH (i, count)
        v_store(values + i, v_splat(value));
}
