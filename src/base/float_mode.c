#include "base/float_mode.h"

#include <fenv.h>

#if defined(__SSE2__)
#include <xmmintrin.h>

#define DEFAULT_CONTROL 0x1f80

static uint64_t read_control(void) {
    return _mm_getcsr();
}

static void write_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}
#elif defined(__aarch64__)
#define DEFAULT_CONTROL 0

static uint64_t read_control(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

static void write_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}
#else
#define DEFAULT_CONTROL 0

static uint64_t read_control(void) {
    return DEFAULT_CONTROL;
}

static void write_control(uint64_t control) {
    (void)control;
}
#endif

esk_float_mode esk_float_mode_enter(void) {
    const esk_float_mode saved = {read_control(), fegetround()};
    if (saved.rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    write_control(DEFAULT_CONTROL);
    return saved;
}

void esk_float_mode_leave(esk_float_mode saved) {
    if (saved.rounding != FE_TONEAREST)
        fesetround(saved.rounding);
    write_control(saved.control);
}
