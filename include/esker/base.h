// What every other header needs: the version, statuses and errors, and instruction sets.
#ifndef ESKER_BASE_H
#define ESKER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ESK_VERSION "1.0.0"

/// The same for `#if`: 10000 times the major version, 100 times the minor one, and the patch.
#define ESK_VERSION_NUMBER 10000

// On Windows, a program that uses esker.dll defines ESK_DLL, as the CMake target does for it.
#if defined(_WIN32) && defined(ESK_MAKING_DLL)
#define ESK_API __declspec(dllexport)
#elif defined(_WIN32) && defined(ESK_DLL)
#define ESK_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ESK_API __attribute__((visibility("default")))
#else
#define ESK_API
#endif

// clang-format off
#ifdef __cplusplus
#define ESK_BEGIN_C extern "C" {
#define ESK_END_C }
#else
#define ESK_BEGIN_C
#define ESK_END_C
#endif
// clang-format on

ESK_BEGIN_C

/// How a call ended. The library never prints, exits or aborts.
typedef enum esk_status {
    ESK_OK = 0,
    ESK_ERROR_ARGUMENT = 1,  ///< The call was wrong: an unknown layer, a position too far out, a missing pointer.
    ESK_ERROR_RECIPE = 2,    ///< The recipe, or a value set in it, has a mistake.
    ESK_ERROR_LIMIT = 3,     ///< The input is past a documented limit.
    ESK_ERROR_MEMORY = 4,    ///< The allocator refused, or the memory limit was reached.
    ESK_ERROR_CANCELLED = 5, ///< A progress callback asked to stop.
    ESK_ERROR_READ = 6,      ///< An input file is missing or unreadable.
    ESK_ERROR_WRITE = 7,     ///< An output file could not be written.
    ESK_ERROR_NOT_READY = 8, ///< A request for cached data only would have had to compute or wait.
} esk_status;

/// Why a call failed. The caller owns it, and may pass NULL instead. A call that succeeds leaves it alone.
typedef struct esk_error {
    esk_status status;
    int line, column;   ///< Where a recipe's mistake is, counted from 1; both 0 for other errors.
    char message[1024]; ///< UTF-8 that names the cause, with no last newline. A recipe's mistake takes several lines.
} esk_error;

/// An instruction set. The choice changes the speed, never the result.
typedef enum esk_simd {
    ESK_SIMD_BEST = 0, ///< The fastest that this machine has.
    ESK_SIMD_SCALAR = 1,
    ESK_SIMD_SSE2 = 2,
    ESK_SIMD_AVX2 = 3,
    ESK_SIMD_AVX512 = 4,
    ESK_SIMD_NEON = 5,
    ESK_SIMD_SIMD128 = 6, ///< WebAssembly's.
} esk_simd;

/// The version of the library that is linked, in the form of ESK_VERSION.
ESK_API const char *esk_version(void);

/// "best", "scalar", "sse2", "avx2", "avx512", "neon" or "simd128"; NULL past the last, so that a loop can list them.
ESK_API const char *esk_simd_name(esk_simd simd);

/// Whether this build has kernels for `simd` and this processor can run them.
ESK_API bool esk_simd_available(esk_simd simd);

ESK_END_C

#endif
