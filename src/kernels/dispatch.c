// Choosing kernels at run time.
#include "kernels/kernels.h"

#if defined(__x86_64__) || defined(__i386__)
static bool processor_has_avx512(void) {
#ifdef ESK_EMULATE_AVX512
    return true;
#else
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
#endif
}

/// These tests also ask whether the operating system saves the registers.
static const esk_kernels *vector_kernels(esk_simd simd) {
    __builtin_cpu_init();
    switch (simd) {
    case ESK_SIMD_SSE2: return __builtin_cpu_supports("sse2") ? &esk_sse2_kernels : NULL;
    case ESK_SIMD_AVX2: return __builtin_cpu_supports("avx2") ? &esk_avx2_kernels : NULL;
    case ESK_SIMD_AVX512: return processor_has_avx512() ? &esk_avx512_kernels : NULL;
    default: return NULL;
    }
}
#elif defined(__aarch64__)
static const esk_kernels *vector_kernels(esk_simd simd) {
    return simd == ESK_SIMD_NEON ? &esk_neon_kernels : NULL;
}
#elif defined(__wasm_simd128__)
static const esk_kernels *vector_kernels(esk_simd simd) {
    return simd == ESK_SIMD_SIMD128 ? &esk_simd128_kernels : NULL;
}
#else
static const esk_kernels *vector_kernels(esk_simd simd) {
    (void)simd;
    return NULL;
}
#endif

const esk_kernels *esk_kernels_for(esk_simd simd) {
    static const esk_simd fastest_first[] = {ESK_SIMD_AVX512, ESK_SIMD_AVX2, ESK_SIMD_SSE2, ESK_SIMD_NEON,
                                             ESK_SIMD_SIMD128};
    for (size_t i = 0; simd == ESK_SIMD_BEST && i < ESK_COUNT(fastest_first); i++)
        if (vector_kernels(fastest_first[i]))
            return vector_kernels(fastest_first[i]);
    return simd == ESK_SIMD_BEST || simd == ESK_SIMD_SCALAR ? &esk_scalar_kernels : vector_kernels(simd);
}

bool esk_simd_available(esk_simd simd) {
    return esk_kernels_for(simd) != NULL;
}

const char *esk_simd_name(esk_simd simd) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "simd128"};
    return (size_t)simd < ESK_COUNT(names) ? names[simd] : NULL;
}
