// The positions that a case samples, and esker's way of sampling them.
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench.h"

/// A square or a cube of samples one metre apart, or as many scattered points.
typedef struct layout {
    int dims;
    int side;
    int chunk; ///< Samples a side in one request; 0 for scattered points, which are all one request.
} layout;

typedef struct workload {
    layout layout;
    size_t count;
    float *values; ///< Where every contender writes, one request after another.
    double *at[3]; ///< The scattered points, by axis; NULL for an axis that they lack, and for grids.
} workload;

workload workload_create(layout shape);
void workload_destroy(workload *work);

/// Gives a grid's request number `index` and the place for its values, or NULL past the last.
float *workload_chunk(const workload *work, int index, esk_grid *grid);

/// Runs a contender once, and fails unless it wrote a finite value for every sample, nearly all unlike the one before.
void workload_verify(const workload *work, const contender *side, const char *who);

/// A world and what to ask of it: the context of `sampler_run`.
typedef struct sampler {
    esk_world *world;
    const workload *work;
} sampler;

/// The caller destroys the sampler's world.
sampler sampler_create(const char *recipe, esk_simd simd, int threads, const workload *work);
void sampler_run(const void *context);

#endif
