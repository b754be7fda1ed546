// The kernels for WebAssembly's SIMD128. A module cannot ask for it at run time, so the build chooses.
#include "kernels/kernels.h"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>

#define V_LANES 4
#include "kernels/vector.h"

// The "pseudo" minimum and maximum are one comparison and a choice, and give their first operand where it fails.

V_INLINE v_f32 v_min(v_f32 a, v_f32 b) {
    return (v_f32)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

V_INLINE v_f32 v_max(v_f32 a, v_f32 b) {
    return (v_f32)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

V_INLINE v_f32 v_sqrt(v_f32 a) {
    return (v_f32)wasm_f32x4_sqrt((v128_t)a);
}

V_INLINE unsigned v_bits(v_u32 mask) {
    return (unsigned)wasm_i32x4_bitmask((v128_t)mask);
}

V_INLINE float v_least(v_f32 a) {
    a = v_min(a, __builtin_shufflevector(a, a, 2, 3, 2, 3));
    return ESK_MIN(a[0], a[1]);
}

/// Each lane asks for its entry's four bytes.
V_INLINE v_u32 v_pick(const uint32_t table[4], v_u32 index) {
    const v128_t first = (v128_t)((index & 3) << 2);
    const v128_t bytes = wasm_i8x16_shuffle(first, first, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    return (v_u32)wasm_i8x16_swizzle(wasm_v128_load(table), (v128_t)((v_u32)bytes + 0x03020100U));
}

V_INLINE v_part v_load_doubles(const double *at, int part) {
    return (v_part)wasm_v128_load(at + 2 * part);
}

V_INLINE v_words v_unzip(const v_part parts[V_PARTS]) {
    const v_u32 a = (v_u32)parts[0], b = (v_u32)parts[1];
    return (v_words){__builtin_shufflevector(a, b, 0, 2, 4, 6), __builtin_shufflevector(a, b, 1, 3, 5, 7)};
}

#include "kernels/loops.h"

const esk_kernels esk_simd128_kernels = V_KERNELS(ESK_SIMD_SIMD128);
#endif
