// A plan: the nodes that one request needs, in order, each with its place in a workspace. Running it on a block
// allocates nothing.
#ifndef ESK_GRAPH_PLAN_H
#define ESK_GRAPH_PLAN_H

#include "graph/graph.h"

/// A value that a request wants, and the caller's buffer for it.
typedef struct esk_target {
    esk_node_id node;
    float *values;
} esk_target;

/// Only read once made, so that threads can share it, each with a workspace of its own.
typedef struct esk_plan {
    const esk_graph *graph;
    const esk_work *work;           ///< For its steps.
    struct esk_planned_node *nodes; ///< By id.
    esk_node_id *order;
    size_t step_count;
    size_t slice_cost;     ///< Of the nodes that run again for each slice.
    size_t block_capacity; ///< The most samples in a block, padding included.
    size_t workspace_size; ///< Bytes; a multiple of ESK_ALIGNMENT.
} esk_plan;

/// Completes a plan whose `graph`, `work` and `block_capacity` are set. `has_slices` is whether it will be run on
/// the same columns at several heights.
esk_status esk_plan_make(esk_plan *plan, const esk_target *targets, size_t target_count, bool has_slices,
                         esk_arena *arena, esk_error *error);

/// Room in a workspace for one axis of the requested positions.
double *esk_plan_room(const esk_plan *plan, void *workspace, int axis);

/// Computes the targets for one block. With `is_next_slice`, the block is the last one that this workspace ran but for
/// its z, and only what varies with z is computed again.
esk_status esk_plan_run(const esk_plan *plan, const esk_positions *positions, bool is_next_slice, void *workspace,
                        esk_error *error);

/// Where a target's values are after a run.
esk_operand esk_plan_values(const esk_plan *plan, void *workspace, esk_node_id node);

#endif
