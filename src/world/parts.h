// What a world is made of. For src/world alone.
#ifndef ESK_WORLD_PARTS_H
#define ESK_WORLD_PARTS_H

#include "world/compiler.h"
#include "world/edits.h"
#include "world/runtime.h"
#include "world/world.h"

#define ESK_MAX_LAYERS 100000

typedef struct esk_world_layer {
    esk_layer layer;
    esk_node_id node;
} esk_world_layer;

/// An edited world is a copy of the one that its list holds, but for its holders, edits and fingerprint. It frees
/// nothing that it has copied.
struct esk_world {
    atomic_size_t holders; ///< First, since it alone changes, and so is not copied.
    esk_runtime *runtime;
    esk_edit_span edits;
    esk_digest fingerprint;
    esk_arena arena; ///< Holds all below.
    esk_world_info info;
    esk_graph graph;
    ESK_ARRAY(esk_world_layer) layers;
    esk_table layers_by_name;
    ESK_ARRAY(esk_parameter) parameters;
    esk_inputs inputs;

    // Kept for deriving.
    ESK_ARRAY(esk_override) overrides; ///< Each name once; a seed given in the options is among them.
};

/// Applies a world's overrides to its recipe, and finds every definition and setting. From settings.c.
esk_status esk_settle_world(esk_world *world, esk_scope *scope);

/// Lists a settled world's layers and parameters, and takes its fingerprint. From layers.c.
esk_status esk_list_layers(esk_world *world, esk_scope *scope);

void esk_set_fingerprint(esk_world *world, esk_digest fingerprint);

/// Makes a world that has only a name, and no graph yet. From world.c.
esk_status esk_blank_world(const esk_world_options *options, esk_world **world, esk_error *error);

/// Makes a world that is `base` with some edits. From world.c.
esk_status esk_lay_edits_over(const esk_world *base, esk_edit_span edits, esk_digest fingerprint, esk_world **world,
                              esk_error *error);

/// As esk_world_find_layer, with the layer's node.
const esk_world_layer *esk_find_layer(const esk_world *world, const char *name, esk_error *error);

static inline esk_work esk_begin_work(const esk_world *world, bool cached_only) {
    return (esk_work){.graph = &world->graph, .machine = &world->runtime->machine, .cached_only = cached_only};
}

/// Refuses sides that are reversed or too far out. `whose` begins the message. From sample.c.
esk_status esk_check_sides(const esk_interval *sides, int axes, const char *whose, esk_error *error);

#endif
