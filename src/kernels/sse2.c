// The kernels for SSE2, which every x86-64 processor has.
#include "kernels/kernels.h"

#if defined(__x86_64__) || defined(__i386__)
#include <emmintrin.h>

#define V_LANES 4
#include "kernels/vector.h"

V_INLINE v_f32 v_min(v_f32 a, v_f32 b) {
    return _mm_min_ps(a, b);
}

V_INLINE v_f32 v_max(v_f32 a, v_f32 b) {
    return _mm_max_ps(a, b);
}

V_INLINE v_f32 v_sqrt(v_f32 a) {
    return _mm_sqrt_ps(a);
}

V_INLINE unsigned v_bits(v_u32 mask) {
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

V_INLINE float v_least(v_f32 a) {
    a = v_min(a, _mm_movehl_ps(a, a));
    return ESK_MIN(a[0], a[1]);
}

V_INLINE v_u32 v_pick(const uint32_t table[4], v_u32 index) {
    const v_u32 odd = (v_u32)((v_i32)(index << 31) >> 31), upper = (v_u32)((v_i32)(index << 30) >> 31);
    return v_select_u32(upper, (odd & (table[2] ^ table[3])) ^ table[2], (odd & (table[0] ^ table[1])) ^ table[0]);
}

V_INLINE v_part v_load_doubles(const double *at, int part) {
    return _mm_loadu_pd(at + 2 * part);
}

V_INLINE v_words v_unzip(const v_part parts[V_PARTS]) {
    const __m128 a = (__m128)parts[0], b = (__m128)parts[1];
    return (v_words){(v_u32)_mm_shuffle_ps(a, b, 0x88), (v_u32)_mm_shuffle_ps(a, b, 0xdd)};
}

#include "kernels/loops.h"

const esk_kernels esk_sse2_kernels = V_KERNELS(ESK_SIMD_SSE2);
#endif
