// What every source file needs from the compiler. Each one includes this, most of them by way of error.h.
#ifndef ESK_BASE_COMPILER_H
#define ESK_BASE_COMPILER_H

#include "base/mingw.h"

#include <float.h>

// The same bits on every machine need every operation rounded by itself. The build asks for that too; these lines keep
// it true in someone else's build.
#if defined(__FAST_MATH__)
#error "esker cannot be built with -ffast-math: its results would differ between machines"
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "esker needs floats that round at their own precision: on 32-bit x86, build with -msse2 -mfpmath=sse"
#endif
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif !defined(ESK_CONTRACTION_IS_OFF)
#pragma GCC optimize("fp-contract=off")
#endif

// Where it may use them, GCC 12 fuses the multiplies and adds of a rotation even so, as it packs them into a vector.
#if !defined(__clang__) && __GNUC__ < 13 && defined(__FP_FAST_FMA)
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

#define ESK_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ESK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ESK_MAX(a, b) ((a) > (b) ? (a) : (b))
#define ESK_ROUND_UP(count, multiple) (((count) + (multiple)-1) / (multiple) * (multiple))

/// Before a loop: no pass of it reads what another writes, so it may be vectorised without testing its pointers.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" // It is leave to vectorise, and no order.
#define ESK_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define ESK_INDEPENDENT _Pragma("GCC ivdep")
#endif

#if defined(_WIN32) && !defined(__clang__)
// MinGW brings a printf of the standard's, but takes the attribute's plain name for Microsoft's old one.
#define ESK_PRINTF(format_index, first_argument) __attribute__((format(gnu_printf, format_index, first_argument)))
#else
#define ESK_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))
#endif

#endif
