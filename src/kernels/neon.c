// The kernels for NEON, which every Arm64 processor has.
#include "kernels/kernels.h"

#if defined(__aarch64__)
#include <arm_neon.h>

#define V_LANES 4
#include "kernels/vector.h"

// NEON's own minimum and maximum treat NaN and the two zeros otherwise than the other sets do, so these compare.

V_INLINE v_f32 v_min(v_f32 a, v_f32 b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

V_INLINE v_f32 v_max(v_f32 a, v_f32 b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

V_INLINE v_f32 v_sqrt(v_f32 a) {
    return vsqrtq_f32(a);
}

V_INLINE unsigned v_bits(v_u32 mask) {
    return vaddvq_u32(mask & (v_u32){1, 2, 4, 8});
}

V_INLINE float v_least(v_f32 a) {
    return vminvq_f32(a);
}

/// Looks up the four bytes of each word.
V_INLINE v_u32 v_pick(const uint32_t table[4], v_u32 index) {
    const v_u32 bytes = (index & 3) * 0x04040404U + 0x03020100U;
    return (v_u32)vqtbl1q_u8((uint8x16_t)vld1q_u32(table), (uint8x16_t)bytes);
}

V_INLINE v_part v_load_doubles(const double *at, int part) {
    return vld1q_f64(at + 2 * part);
}

V_INLINE v_words v_unzip(const v_part parts[V_PARTS]) {
    const uint32x4_t a = (uint32x4_t)parts[0], b = (uint32x4_t)parts[1];
    return (v_words){vuzp1q_u32(a, b), vuzp2q_u32(a, b)};
}

#include "kernels/loops.h"

const esk_kernels esk_neon_kernels = V_KERNELS(ESK_SIMD_NEON);
#endif
