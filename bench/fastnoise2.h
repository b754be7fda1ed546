// FastNoise2 as a peer, loaded at run time and driven through its C API.
#ifndef BENCH_FASTNOISE2_H
#define BENCH_FASTNOISE2_H

#include "workload.h"

typedef struct fn2_graph fn2_graph;
typedef struct fn2_node fn2_node;

/// Starts an empty graph on one instruction set. Without the library it returns NULL, and `absent` says why.
fn2_graph *fn2_graph_create(esk_simd simd, const char **absent);

/// Frees the graph's nodes too.
void fn2_graph_destroy(fn2_graph *graph);

/// One input of a node, under the name that FastNoise2's metadata gives it. It has one of the three kinds of value.
typedef struct fn2_input {
    const char *name;
    int axis; ///< For an input that exists once for each axis.
    double number;
    const char *choice;
    const fn2_node *node;
} fn2_input;

/// Adds a node. `inputs` ends at one without a name; any that the node lacks is a failure.
const fn2_node *fn2_add(fn2_graph *graph, const char *type_name, const fn2_input *inputs);

#define FN2_NODE(graph, type, ...) fn2_add(graph, type, (const fn2_input[]){__VA_ARGS__, {0}})

/// A graph's last node and what to ask of it: the context of the two functions that run it.
typedef struct fn2_sampler {
    const fn2_graph *graph;
    const fn2_node *root;
    const workload *work;
    size_t count; ///< Positions in `at`.
    float *at[3]; ///< The scattered points, or a grid's first few rows.
} fn2_sampler;

fn2_sampler fn2_sampler_create(const fn2_graph *graph, const fn2_node *root, const workload *work);
void fn2_sampler_destroy(fn2_sampler *self);

/// Samples a grid with the library's grid functions.
void fn2_run_grids(const void *context);

/// Samples either layout from positions made beforehand, which FastNoise2's manual recommends even for grids.
void fn2_run_positions(const void *context);

#endif
