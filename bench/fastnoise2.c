#include "fastnoise2.h"

#include "peer_program.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NODES = 64,
    SEED = 1,
    STRIP_POSITIONS = 1024, ///< Few enough to stay in the first-level cache, and a whole number of rows of any grid.
};

/// How FastNoise2 names a node type's inputs of one kind.
typedef struct input_list {
    int (*count)(int type);
    const char *(*name)(int type, int index);
} input_list;

/// The part of FastNoise2 1.1's C API that is used here. The last argument of each generator is for the output's range.
typedef struct fn2_api {
    int (*type_count)(void);
    const char *(*type_name)(int type);
    fn2_node *(*create)(int type, unsigned feature_set);
    void (*release)(fn2_node *node);
    unsigned (*feature_set)(const fn2_node *node);

    input_list variables, sources, hybrids; ///< Constants, nodes, and inputs that may be either.
    int (*variable_kind)(int type, int index);
    int (*choice_count)(int type, int index);
    const char *(*choice_name)(int type, int index, int choice);
    bool (*set_float)(fn2_node *node, int index, float value);
    bool (*set_integer)(fn2_node *node, int index, int value);
    bool (*set_source)(fn2_node *node, int index, const fn2_node *source);
    bool (*set_hybrid_float)(fn2_node *node, int index, float value);
    bool (*set_hybrid_source)(fn2_node *node, int index, const fn2_node *source);

    void (*grid_2d)(const fn2_node *, float *values, float x, float y, int nx, int ny, float dx, float dy, int seed,
                    float *);
    void (*grid_3d)(const fn2_node *, float *values, float x, float y, float z, int nx, int ny, int nz, float dx,
                    float dy, float dz, int seed, float *);
    void (*positions_2d)(const fn2_node *, float *values, int count, const float *xs, const float *ys, float x, float y,
                         int seed, float *);
    void (*positions_3d)(const fn2_node *, float *values, int count, const float *xs, const float *ys, const float *zs,
                         float x, float y, float z, int seed, float *);
} fn2_api;

enum { VARIABLE_FLOAT, VARIABLE_INTEGER, VARIABLE_CHOICE };

struct fn2_graph {
    fn2_api api;
    esk_simd simd;
    fn2_node *nodes[MOST_NODES];
    size_t node_count;
};

/// FastSIMD's FeatureSet for each of our instruction sets: a bit for each extension that it includes.
static const unsigned feature_sets[] = {
    [ESK_SIMD_SCALAR] = 0x1,    [ESK_SIMD_SSE2] = 0xe,     [ESK_SIMD_AVX2] = 0x3fe,
    [ESK_SIMD_AVX512] = 0x3ffe, [ESK_SIMD_NEON] = 0x1c000, [ESK_SIMD_SIMD128] = 0,
};

/// Stores the address of `symbol` in the function pointer at `function`.
static void bind_function(void *library, const char *symbol, void *function) {
    void *address = dlsym(library, symbol);
    if (!address)
        fail("FASTNOISE2_LIB is not FastNoise2 1.1: %s", dlerror());
    memcpy(function, &address, sizeof address);
}

static void bind_api(void *library, fn2_api *api) {
    bind_function(library, "fnGetMetadataCount", &api->type_count);
    bind_function(library, "fnGetMetadataName", &api->type_name);
    bind_function(library, "fnNewFromMetadata", &api->create);
    bind_function(library, "fnDeleteNodeRef", &api->release);
    bind_function(library, "fnGetActiveFeatureSet", &api->feature_set);
    bind_function(library, "fnGetMetadataVariableCount", &api->variables.count);
    bind_function(library, "fnGetMetadataVariableName", &api->variables.name);
    bind_function(library, "fnGetMetadataNodeLookupCount", &api->sources.count);
    bind_function(library, "fnGetMetadataNodeLookupName", &api->sources.name);
    bind_function(library, "fnGetMetadataHybridCount", &api->hybrids.count);
    bind_function(library, "fnGetMetadataHybridName", &api->hybrids.name);
    bind_function(library, "fnGetMetadataVariableType", &api->variable_kind);
    bind_function(library, "fnGetMetadataEnumCount", &api->choice_count);
    bind_function(library, "fnGetMetadataEnumName", &api->choice_name);
    bind_function(library, "fnSetVariableFloat", &api->set_float);
    bind_function(library, "fnSetVariableIntEnum", &api->set_integer);
    bind_function(library, "fnSetNodeLookup", &api->set_source);
    bind_function(library, "fnSetHybridFloat", &api->set_hybrid_float);
    bind_function(library, "fnSetHybridNodeLookup", &api->set_hybrid_source);
    bind_function(library, "fnGenUniformGrid2D", &api->grid_2d);
    bind_function(library, "fnGenUniformGrid3D", &api->grid_3d);
    bind_function(library, "fnGenPositionArray2D", &api->positions_2d);
    bind_function(library, "fnGenPositionArray3D", &api->positions_3d);
}

fn2_graph *fn2_graph_create(esk_simd simd, const char **absent) {
    const char *path = peer_path("FASTNOISE2_LIB");
    if (!path) {
        *absent = "no FastNoise2: FASTNOISE2_LIB is not set";
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW); // Stays loaded until the program ends.
    if (!library)
        fail("cannot load FASTNOISE2_LIB: %s", dlerror());

    fn2_graph *graph = allocate(1, sizeof *graph);
    graph->simd = simd;
    bind_api(library, &graph->api);
    return graph;
}

void fn2_graph_destroy(fn2_graph *graph) {
    while (graph->node_count > 0)
        graph->api.release(graph->nodes[--graph->node_count]);
    free(graph);
}

/// The index of `input` in a list, or -1. An input for each axis is listed once for each, in order.
static int find_input(input_list list, int type, const fn2_input *input) {
    for (int i = 0, axis = 0; i < list.count(type); i++)
        if (strcmp(list.name(type, i), input->name) == 0 && axis++ == input->axis)
            return i;
    return -1;
}

static bool set_variable(const fn2_api *api, fn2_node *node, int type, int index, const fn2_input *input) {
    switch (api->variable_kind(type, index)) {
    case VARIABLE_FLOAT: return api->set_float(node, index, (float)input->number);
    case VARIABLE_INTEGER: return api->set_integer(node, index, (int)input->number);
    case VARIABLE_CHOICE:
        for (int i = 0; input->choice && i < api->choice_count(type, index); i++)
            if (strcmp(api->choice_name(type, index, i), input->choice) == 0)
                return api->set_integer(node, index, i);
        return false;
    default: return false;
    }
}

static bool set_input(const fn2_api *api, fn2_node *node, int type, const fn2_input *input) {
    const int variable = find_input(api->variables, type, input);
    const int source = find_input(api->sources, type, input);
    const int hybrid = find_input(api->hybrids, type, input);
    if (variable >= 0)
        return set_variable(api, node, type, variable, input);
    if (source >= 0)
        return input->node && api->set_source(node, source, input->node);
    if (hybrid >= 0)
        return input->node ? api->set_hybrid_source(node, hybrid, input->node)
                           : api->set_hybrid_float(node, hybrid, (float)input->number);
    return false;
}

static int find_type(const fn2_api *api, const char *name) {
    for (int type = 0; type < api->type_count(); type++)
        if (strcmp(api->type_name(type), name) == 0)
            return type;
    fail("FastNoise2 has no node called %s", name);
}

const fn2_node *fn2_add(fn2_graph *graph, const char *type_name, const fn2_input *inputs) {
    const fn2_api *api = &graph->api;
    if (graph->node_count == MOST_NODES)
        fail("a FastNoise2 graph has more than %d nodes", MOST_NODES);

    // Asked for an instruction set that it was built without, the library quietly gives a lower one.
    const int type = find_type(api, type_name);
    fn2_node *node = api->create(type, feature_sets[graph->simd]);
    if (!node || api->feature_set(node) != feature_sets[graph->simd])
        fail("this FastNoise2 was built without %s", esk_simd_name(graph->simd));
    graph->nodes[graph->node_count++] = node;

    for (const fn2_input *input = inputs; input->name; input++)
        if (!set_input(api, node, type, input))
            fail("FastNoise2's %s refused its input '%s'", type_name, input->name);
    return node;
}

fn2_sampler fn2_sampler_create(const fn2_graph *graph, const fn2_node *root, const workload *work) {
    const size_t width = (size_t)work->layout.chunk;
    fn2_sampler made = {.graph = graph, .root = root, .work = work, .count = width ? STRIP_POSITIONS : work->count};
    for (int axis = 0; axis < work->layout.dims; axis++) {
        made.at[axis] = allocate(made.count, sizeof *made.at[axis]);
        for (size_t i = 0; i < made.count; i++) {
            if (width == 0)
                made.at[axis][i] = (float)work->at[axis][i];
            else if (axis < 2)
                made.at[axis][i] = (float)(axis == 0 ? i % width : i / width);
        }
    }
    return made;
}

void fn2_sampler_destroy(fn2_sampler *self) {
    for (size_t axis = 0; axis < COUNT(self->at); axis++)
        free(self->at[axis]);
}

void fn2_run_grids(const void *context) {
    const fn2_sampler *self = context;
    const fn2_api *api = &self->graph->api;
    esk_grid grid;
    float *values;
    for (int i = 0; (values = workload_chunk(self->work, i, &grid)); i++) {
        const float x = (float)grid.i0, y = (float)grid.j0, z = (float)grid.k0;
        if (self->work->layout.dims == 2)
            api->grid_2d(self->root, values, x, y, grid.nx, grid.ny, 1, 1, SEED, NULL);
        else
            api->grid_3d(self->root, values, x, y, z, grid.nx, grid.ny, grid.nz, 1, 1, 1, SEED, NULL);
    }
}

/// Samples at the prepared positions, moved by (x, y, z).
static void sample_positions(const fn2_sampler *self, float *values, float x, float y, float z) {
    const fn2_api *api = &self->graph->api;
    const int count = (int)self->count;
    if (self->work->layout.dims == 2)
        api->positions_2d(self->root, values, count, self->at[0], self->at[1], x, y, SEED, NULL);
    else
        api->positions_3d(self->root, values, count, self->at[0], self->at[1], self->at[2], x, y, z, SEED, NULL);
}

void fn2_run_positions(const void *context) {
    const fn2_sampler *self = context;
    if (self->work->layout.chunk == 0) {
        sample_positions(self, self->work->values, 0, 0, 0);
        return;
    }

    esk_grid grid;
    float *values;
    for (int i = 0; (values = workload_chunk(self->work, i, &grid)); i++)
        for (int k = 0; k < grid.nz; k++)
            for (int j = 0; j < grid.ny; j += STRIP_POSITIONS / grid.nx, values += STRIP_POSITIONS)
                sample_positions(self, values, (float)grid.i0, (float)(grid.j0 + j), (float)(grid.k0 + k));
}
