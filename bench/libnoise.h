// libnoise as a peer. It has a C++ interface only, and is built in when BENCH_HAS_LIBNOISE is defined.
#ifndef BENCH_LIBNOISE_H
#define BENCH_LIBNOISE_H

#include <esker/base.h>

ESK_BEGIN_C

/// A Perlin fractal on a square of samples one metre apart: the context of `libnoise_run`.
typedef struct libnoise_sampler {
    double wavelength;
    int octaves;
    int side;
    float *values;
} libnoise_sampler;

void libnoise_run(const void *context);

ESK_END_C

#endif
