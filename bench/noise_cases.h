// The cases of the noise group, each written once as a recipe and once as a FastNoise2 graph.
#ifndef BENCH_NOISE_CASES_H
#define BENCH_NOISE_CASES_H

#include "fastnoise2.h"

typedef enum noise_type { VALUE, PERLIN, SIMPLEX, OPENSIMPLEX, WORLEY } noise_type;

/// Both libraries default to a lacunarity of 2 and a persistence of 0.5.
typedef struct fractal {
    noise_type noise;
    double wavelength;
    int octaves;
} fractal;

/// A case is one fractal, or else a recipe and the graph that matches it.
typedef struct noise_case {
    const char *name;
    double target; ///< Times as fast as FastNoise2; 0 for none.
    const layout *layout;
    fractal fractal;
    const char *recipe;
    const fn2_node *(*graph)(fn2_graph *graph);
} noise_case;

/// NULL past the last. The first is the one that other peers are also timed on.
const noise_case *noise_case_at(size_t index);

typedef struct recipe_text {
    char text[512];
} recipe_text;

recipe_text noise_case_recipe(const noise_case *self);
const fn2_node *noise_case_graph(const noise_case *self, fn2_graph *graph);

#endif
