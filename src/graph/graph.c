// Building a graph: sharing equal nodes, and copying a value's nodes into another domain.
#include "graph/graph.h"

/// A fraction of a second. Passing over a node counts as 1, and copying it as COPYING_WORK.
#define MOST_WORK 100000000
#define COPYING_WORK 50

#define NOT_NEEDED UINT32_MAX

static void bound_constant(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                           esk_interval out[3]) {
    (void)positions, (void)inputs;
    out[0].low = out[0].high = *(const float *)data;
}

static const esk_node_type requested_type = {.name = "requested positions", .yields_positions = true};
static const esk_node_type constant_type = {.name = "constant", .bound = bound_constant};

esk_status esk_graph_init(esk_graph *graph, esk_arena *arena, esk_arena *scratch, esk_error *error) {
    *graph = (esk_graph){.arena = arena, .scratch = scratch};
    ESK_PUSH(
        graph->nodes, arena, error,
        (esk_node){.type = &requested_type, .digest = esk_digest_of(requested_type.name), .varies_with_z = ESK_AXIS_Z});
    return ESK_OK;
}

static esk_digest digest_node(const esk_graph *graph, const esk_node *node) {
    esk_digest digest = esk_digest_of(node->type->name);
    esk_digest_digest(&digest, node->settings);
    if (esk_node_has_domain(node))
        esk_digest_digest(&digest, graph->nodes.items[node->domain].digest);
    for (int k = 0; k < node->input_count; k++)
        esk_digest_digest(&digest, graph->nodes.items[node->inputs[k]].digest);
    return digest;
}

static uint8_t find_z_dependence(const esk_graph *graph, const esk_node *node) {
    const esk_node *nodes = graph->nodes.items;
    unsigned varying = 0;
    for (int k = 0; k < 3; k++) {
        const bool by_position = node->reads[k] & nodes[node->domain].varies_with_z;
        const bool by_input = k < node->input_count && nodes[node->inputs[k]].varies_with_z;
        varying |= (unsigned)(by_position || by_input) << k;
    }
    return (uint8_t)varying;
}

esk_status esk_graph_spend(esk_graph *graph, size_t work, esk_error *error) {
    graph->work += work;
    if (graph->work > MOST_WORK)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "the recipe repeats large parts so often that it is past the limit on compiling");
    return ESK_OK;
}

bool esk_graph_find(const esk_graph *graph, const esk_node *node, esk_node_id *id) {
    return esk_table_find(&graph->by_digest, digest_node(graph, node), id);
}

esk_status esk_graph_add(esk_graph *graph, const esk_node *node, esk_node_id *id, esk_error *error) {
    esk_node added = *node;
    added.digest = digest_node(graph, node);
    if (esk_table_find(&graph->by_digest, added.digest, id))
        return ESK_OK;
    if (graph->nodes.count == ESK_MAX_NODES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "the recipe needs more than the limit of %d nodes; each warp repeats those of its field",
                        ESK_MAX_NODES);
    graph->cost += node->cost;
    if (graph->cost > ESK_MAX_COST)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "the recipe's evaluation cost is past the limit of %d; each warp repeats that of its field",
                        ESK_MAX_COST);
    for (int k = 0; k <= node->input_count; k++) {
        const esk_node *source = &graph->nodes.items[k < node->input_count ? node->inputs[k] : node->domain];
        added.nesting = ESK_MAX(added.nesting, source->nesting);
        added.cell = ESK_MAX(added.cell, source->cell);
    }
    if (added.nesting > ESK_MAX_NODE_NESTING)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "ops that read their neighbours feed one another deeper than the limit of %d",
                        ESK_MAX_NODE_NESTING);
    added.varies_with_z = find_z_dependence(graph, node);
    *id = (esk_node_id)graph->nodes.count;
    ESK_PUSH(graph->nodes, graph->arena, error, added);
    return esk_table_put(&graph->by_digest, added.digest, *id, graph->scratch, error);
}

esk_status esk_graph_constant(esk_graph *graph, float value, esk_node_id *id, esk_error *error) {
    esk_node node = {.type = &constant_type};
    esk_digest_number(&node.settings, value + 0.0);
    if (esk_graph_find(graph, &node, id))
        return ESK_OK;
    float *copies;
    ESK_TAKE(copies, ESK_LANES, graph->arena, error);
    for (int i = 0; i < ESK_LANES; i++)
        copies[i] = value + 0.0f;
    node.data = copies;
    return esk_graph_add(graph, &node, id, error);
}

/// Makes each node that `value` needs its own stand-in, and marks the rest NOT_NEEDED.
static esk_status mark_needed(esk_graph *graph, esk_node_id value, esk_error *error) {
    while (graph->stand_ins.count <= value)
        ESK_PUSH(graph->stand_ins, graph->scratch, error, 0);
    esk_node_id *stand_ins = graph->stand_ins.items;
    memset(stand_ins, 0xff, value * sizeof *stand_ins);
    stand_ins[value] = value;
    size_t work = value;
    for (esk_node_id id = value; id > 0; id--) {
        if (stand_ins[id] == NOT_NEEDED)
            continue;
        const esk_node *node = &graph->nodes.items[id];
        stand_ins[node->domain] = node->domain;
        for (int k = 0; k < node->input_count; k++)
            stand_ins[node->inputs[k]] = node->inputs[k];
        work += COPYING_WORK;
    }
    return esk_graph_spend(graph, work, error);
}

esk_status esk_graph_relocate(esk_graph *graph, esk_node_id value, esk_node_id domain, esk_node_id *id,
                              esk_error *error) {
    ESK_TRY(mark_needed(graph, value, error));
    esk_node_id *stand_ins = graph->stand_ins.items;
    stand_ins[ESK_REQUESTED_POSITIONS] = domain;
    for (esk_node_id original = 1; original <= value; original++) {
        if (stand_ins[original] == NOT_NEEDED)
            continue;
        esk_node copy = graph->nodes.items[original];
        if (esk_node_has_domain(&copy))
            copy.domain = stand_ins[copy.domain];
        for (int k = 0; k < copy.input_count; k++)
            copy.inputs[k] = stand_ins[copy.inputs[k]];
        ESK_TRY(esk_graph_add(graph, &copy, &stand_ins[original], error));
    }
    *id = stand_ins[value];
    return ESK_OK;
}
