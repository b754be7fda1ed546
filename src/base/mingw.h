// Two faults of GCC's on Windows. They are mended here rather than by flags, so that anyone's build has the cure.
#ifndef ESK_BASE_MINGW_H
#define ESK_BASE_MINGW_H

#if defined(__MINGW32__) && !defined(__clang__)

// It spills wide vectors with aligned moves to a stack that it does not align. This has the assembler use the unaligned
// ones, as -Wa,-muse-unaligned-vector-move would.
__asm__(".ifndef .Lesk_unaligned\n.set .Lesk_unaligned, 1\n"
        ".irp kind, ps, pd\n.macro vmova\\kind operands:vararg\nvmovu\\kind \\operands\n.endm\n.endr\n"
        ".irp bits, , 32, 64\n.macro vmovdqa\\bits operands:vararg\nvmovdqu\\bits \\operands\n.endm\n.endr\n"
        ".endif");

// Unless it optimises, it calls the library's square root, which is the x87's, and rounds twice.
#ifndef __OPTIMIZE__
#include <emmintrin.h>
#include <math.h>
#define sqrt(number) _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(number)))
#endif

#endif

#endif
