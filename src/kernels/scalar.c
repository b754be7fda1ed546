// The kernels one sample at a time, in plain C: the reference for the others, and what any processor can run.
#include "kernels/kernels.h"

#include <math.h>

#define V_LANES 1
#include "kernels/vector.h"

V_INLINE v_f32 v_min(v_f32 a, v_f32 b) {
    return ESK_MIN(a, b);
}

V_INLINE v_f32 v_max(v_f32 a, v_f32 b) {
    return ESK_MAX(a, b);
}

V_INLINE v_f32 v_sqrt(v_f32 a) {
    return sqrtf(a);
}

V_INLINE unsigned v_bits(v_u32 mask) {
    return mask & 1;
}

V_INLINE float v_least(v_f32 a) {
    return a;
}

V_INLINE v_u32 v_pick(const uint32_t table[4], v_u32 index) {
    return table[index % 4];
}

V_INLINE v_part v_load_doubles(const double *at, int part) {
    return at[part];
}

V_INLINE v_words v_unzip(const v_part parts[V_PARTS]) {
    uint64_t bits;
    memcpy(&bits, parts, sizeof bits);
    return (v_words){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

#include "kernels/loops.h"

const esk_kernels esk_scalar_kernels = V_KERNELS(ESK_SIMD_SCALAR);
