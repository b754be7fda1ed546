// The kernels for AVX2.
#include "kernels/kernels.h"

#if defined(__x86_64__) || defined(__i386__)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#define V_LANES 8
#include "kernels/vector.h"

V_INLINE v_f32 v_min(v_f32 a, v_f32 b) {
    return _mm256_min_ps(a, b);
}

V_INLINE v_f32 v_max(v_f32 a, v_f32 b) {
    return _mm256_max_ps(a, b);
}

V_INLINE v_f32 v_sqrt(v_f32 a) {
    return _mm256_sqrt_ps(a);
}

V_INLINE unsigned v_bits(v_u32 mask) {
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

V_INLINE float v_least(v_f32 a) {
    a = v_min(a, _mm256_permute2f128_ps(a, a, 1));
    a = v_min(a, _mm256_permute_ps(a, 0x4e));
    return ESK_MIN(a[0], a[1]);
}

V_INLINE v_u32 v_pick(const uint32_t table[4], v_u32 index) {
    const v_u32 twice = {table[0], table[1], table[2], table[3], table[0], table[1], table[2], table[3]};
    return (v_u32)_mm256_permutevar_ps((__m256)twice, (__m256i)index);
}

/// Doubles 0 1 4 5, then 2 3 6 7: loading them so spares v_unzip a slow shuffle across the register's halves.
V_INLINE v_part v_load_doubles(const double *at, int part) {
    return _mm256_loadu2_m128d(at + 2 * part + 4, at + 2 * part);
}

V_INLINE v_words v_unzip(const v_part parts[V_PARTS]) {
    const __m256 a = (__m256)parts[0], b = (__m256)parts[1];
    return (v_words){(v_u32)_mm256_shuffle_ps(a, b, 0x88), (v_u32)_mm256_shuffle_ps(a, b, 0xdd)};
}

#include "kernels/loops.h"

#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const esk_kernels esk_avx2_kernels = V_KERNELS(ESK_SIMD_AVX2);
#endif
