// The kernels for AVX-512 (F and DQ). With ESK_EMULATE_AVX512 the intrinsics come from SIMDe, so that this code can be
// tested on a processor that lacks them.
#include "kernels/kernels.h"

#if defined(__x86_64__) || defined(__i386__)
#ifdef ESK_EMULATE_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#else
#include <immintrin.h>
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq")
#endif
#endif

#define V_LANES 16
#include "kernels/vector.h"

V_INLINE v_f32 v_min(v_f32 a, v_f32 b) {
    return _mm512_min_ps(a, b);
}

V_INLINE v_f32 v_max(v_f32 a, v_f32 b) {
    return _mm512_max_ps(a, b);
}

V_INLINE v_f32 v_sqrt(v_f32 a) {
    return _mm512_sqrt_ps(a);
}

V_INLINE unsigned v_bits(v_u32 mask) {
    return _mm512_movepi32_mask((__m512i)mask);
}

V_INLINE float v_least(v_f32 a) {
    a = v_min(a, __builtin_shufflevector(a, a, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
    a = v_min(a, __builtin_shufflevector(a, a, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11));
    a = v_min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
    return ESK_MIN(a[0], a[1]);
}

V_INLINE v_u32 v_pick(const uint32_t table[4], v_u32 index) {
    const uint32_t a = table[0], b = table[1], c = table[2], d = table[3];
    const v_u32 repeated = {a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d};
    return (v_u32)_mm512_permutexvar_epi32((__m512i)index, (__m512i)repeated);
}

V_INLINE v_part v_load_doubles(const double *at, int part) {
    return _mm512_loadu_pd(at + 8 * part);
}

V_INLINE v_words v_unzip(const v_part parts[V_PARTS]) {
    const v_u32 evens = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    const __m512i a = (__m512i)parts[0], b = (__m512i)parts[1];
    return (v_words){(v_u32)_mm512_permutex2var_epi32(a, (__m512i)evens, b),
                     (v_u32)_mm512_permutex2var_epi32(a, (__m512i)(evens + 1), b)};
}

#include "kernels/loops.h"

#if defined(__clang__) && !defined(ESK_EMULATE_AVX512)
#pragma clang attribute pop
#elif !defined(ESK_EMULATE_AVX512)
#pragma GCC pop_options
#endif

const esk_kernels esk_avx512_kernels = V_KERNELS(ESK_SIMD_AVX512);
#endif
