// Places are given out in one pass, as registers are: a node takes a free one, and frees each that it is last to read.
// Reusing the most recently freed keeps a block's work in the nearest cache.
#include "graph/plan.h"

typedef struct esk_planned_node {
    size_t place;            ///< Its result's offset in the workspace.
    esk_node_id last_reader; ///< 0 if nothing needs it, or KEPT.
    esk_node_id next_free;   ///< Once its place is free: the node whose place was freed before it, or 0.
    bool runs_each_slice;
} esk_planned_node;

/// A result that must outlast the run: a target's, or one that later slices read but do not compute.
#define KEPT UINT32_MAX

#define LARGEST_WORKSPACE (128 << 20)

/// A place for positions has their struct, then three axes. A workspace starts with one, for the requested positions,
/// and then the steps' scratch.
#define POSITIONS_HEADER ESK_ROUND_UP(sizeof(esk_positions), ESK_ALIGNMENT)

static size_t axis_size(const esk_plan *plan) {
    return plan->block_capacity * sizeof(double);
}

static size_t positions_size(const esk_plan *plan) {
    return POSITIONS_HEADER + 3 * axis_size(plan);
}

static void *at_place(void *workspace, size_t place) {
    return (char *)workspace + place;
}

double *esk_plan_room(const esk_plan *plan, void *workspace, int axis) {
    return at_place(workspace, POSITIONS_HEADER + (size_t)axis * axis_size(plan));
}

/// The nodes that `node` reads.
static int list_sources(const esk_node *node, esk_node_id sources[ESK_MAX_INPUTS + 1]) {
    memcpy(sources, node->inputs, sizeof node->inputs);
    sources[node->input_count] = node->domain;
    return node->input_count + esk_node_has_domain(node);
}

/// Works back from the targets, finding what is needed, until when, and whether in every slice.
static void trace_needs(esk_plan *plan, esk_node_id last, bool has_slices) {
    for (esk_node_id id = last; id > 0; id--) {
        const esk_node *node = &plan->graph->nodes.items[id];
        esk_planned_node *planned = &plan->nodes[id];
        if (!planned->last_reader)
            continue;
        // Positions run again only for a reader that does: a 2D field under a warp still runs once a column.
        if (!node->type->yields_positions)
            planned->runs_each_slice = has_slices && node->varies_with_z;
        esk_node_id sources[ESK_MAX_INPUTS + 1];
        for (int k = list_sources(node, sources) - 1; k >= 0; k--) {
            esk_planned_node *source = &plan->nodes[sources[k]];
            source->last_reader = ESK_MAX(source->last_reader, id);
            if (planned->runs_each_slice && plan->graph->nodes.items[sources[k]].varies_with_z)
                source->runs_each_slice = true;
            else if (planned->runs_each_slice)
                source->last_reader = KEPT;
        }
    }
}

/// Results that each slice writes anew never share a place with those that it does not.
typedef struct free_places {
    esk_node_id heads[2][2];
} free_places;

static esk_node_id *free_list_for(const esk_plan *plan, free_places *free, esk_node_id id) {
    return &free->heads[plan->graph->nodes.items[id].type->yields_positions][plan->nodes[id].runs_each_slice];
}

static void take_place(esk_plan *plan, free_places *free, esk_node_id id) {
    esk_node_id *head = free_list_for(plan, free, id);
    if (*head) {
        plan->nodes[id].place = plan->nodes[*head].place;
        *head = plan->nodes[*head].next_free;
        return;
    }
    const bool yields_positions = plan->graph->nodes.items[id].type->yields_positions;
    plan->nodes[id].place = plan->workspace_size;
    plan->workspace_size += yields_positions ? positions_size(plan) : plan->block_capacity * sizeof(float);
}

static void free_sources(esk_plan *plan, free_places *free, esk_node_id id) {
    esk_node_id sources[ESK_MAX_INPUTS + 1];
    for (int k = list_sources(&plan->graph->nodes.items[id], sources) - 1; k >= 0; k--) {
        esk_planned_node *source = &plan->nodes[sources[k]];
        if (source->last_reader != id || !plan->graph->nodes.items[sources[k]].type->run)
            continue;
        esk_node_id *head = free_list_for(plan, free, sources[k]);
        source->last_reader = KEPT; // Not to be freed twice, if it is two of the inputs.
        source->next_free = *head;
        *head = sources[k];
    }
}

esk_status esk_plan_make(esk_plan *plan, const esk_target *targets, size_t target_count, bool has_slices,
                         esk_arena *arena, esk_error *error) {
    esk_node_id last = 0;
    for (size_t t = 0; t < target_count; t++)
        last = ESK_MAX(last, targets[t].node);
    ESK_TAKE(plan->nodes, last + 1, arena, error);
    ESK_TAKE(plan->order, last, arena, error);
    for (size_t t = 0; t < target_count; t++)
        plan->nodes[targets[t].node].last_reader = KEPT;
    trace_needs(plan, last, has_slices);

    free_places free = {0};
    plan->step_count = 0;
    plan->workspace_size = positions_size(plan) + axis_size(plan);
    for (esk_node_id id = 1; id <= last; id++) {
        const esk_node_type *type = plan->graph->nodes.items[id].type;
        if (!plan->nodes[id].last_reader || !type->run)
            continue;
        plan->order[plan->step_count++] = id;
        plan->slice_cost += plan->nodes[id].runs_each_slice ? plan->graph->nodes.items[id].cost : 0;
        if (type->yields_positions)
            take_place(plan, &free, id);
        free_sources(plan, &free, id);
        if (!type->yields_positions)
            take_place(plan, &free, id);
        if (plan->workspace_size > LARGEST_WORKSPACE)
            return ESK_FAIL(error, ESK_ERROR_LIMIT,
                            "the recipe holds more values at once than the limit of %d MiB a thread",
                            LARGEST_WORKSPACE >> 20);
    }
    return ESK_OK;
}

esk_operand esk_plan_values(const esk_plan *plan, void *workspace, esk_node_id node) {
    const esk_node *source = &plan->graph->nodes.items[node];
    if (!source->type->run)
        return (esk_operand){source->data, 0};
    return (esk_operand){at_place(workspace, plan->nodes[node].place), -1};
}

esk_status esk_plan_run(const esk_plan *plan, const esk_positions *positions, bool is_next_slice, void *workspace,
                        esk_error *error) {
    *(esk_positions *)workspace = *positions;
    esk_step step = {.work = plan->work,
                     .kernels = plan->work->machine->kernels,
                     .count = positions->count,
                     .scratch = at_place(workspace, positions_size(plan))};
    for (size_t s = 0; s < plan->step_count; s++) {
        const esk_node *node = &plan->graph->nodes.items[plan->order[s]];
        const esk_planned_node *planned = &plan->nodes[plan->order[s]];
        if (is_next_slice && !planned->runs_each_slice)
            continue;
        step.positions = at_place(workspace, plan->nodes[node->domain].place);
        for (int k = 0; k < node->input_count; k++)
            step.inputs[k] = esk_plan_values(plan, workspace, node->inputs[k]);
        void *result = at_place(workspace, planned->place);
        step.values = result;
        step.moved = result;
        for (int axis = 0; node->type->yields_positions && axis < 3; axis++)
            step.room[axis] = esk_plan_room(plan, result, axis);
        ESK_TRY(node->type->run(node->data, &step, error));
    }
    return ESK_OK;
}
