// A world's layers and parameters, and the fingerprint that stands for them.
#include "graph/features.h"
#include "ops/raster_field.h"
#include "world/parts.h"

static esk_kind kind_of_layer(const esk_value *value) {
    switch (value->type) {
    case ESK_VALUE_NUMBER: return ESK_KIND_CONSTANT;
    case ESK_VALUE_CATEGORY: return ESK_KIND_CATEGORY;
    case ESK_VALUE_COLOR: return ESK_KIND_COLOR;
    case ESK_VALUE_FEATURES: return ESK_KIND_FEATURES;
    default: return ESK_KIND_FIELD;
    }
}

static void describe_node(const esk_node *node, esk_layer *layer) {
    layer->is_volume = node->varies_with_z;
    layer->cell = node->cell;
    if (node->type != &esk_features_type)
        return;
    const esk_feature_source *source = node->data;
    layer->shape = source->shape;
    layer->attribute_names = source->attribute_names;
    layer->attribute_count = source->attribute_count;
    layer->has_names = source->has_names;
}

/// Adds a value as the layer `prefix.label`, and its outputs under that.
static esk_status add_layers(esk_world *world, const esk_call *call, const char *prefix, const char *label,
                             const esk_value *value) {
    if (world->layers.count == ESK_MAX_LAYERS)
        return ESK_FAIL(call->error, ESK_ERROR_LIMIT, "the recipe has more than the limit of %d layers",
                        ESK_MAX_LAYERS);
    ESK_TRY(esk_graph_spend(call->graph, 100 + strlen(prefix), call->error));
    const char *name = esk_arena_print(&world->arena, call->error, "%s%s%s", prefix, *prefix ? "." : "", label);
    if (!name)
        return ESK_ERROR_MEMORY;
    if (esk_is_layer(value) || value->type == ESK_VALUE_FEATURES) {
        const size_t class_count = value->type == ESK_VALUE_CATEGORY ? value->count : 0;
        esk_world_layer added = {
            .layer = {
                .name = name, .kind = kind_of_layer(value), .classes = value->classes, .class_count = class_count}};
        ESK_TRY(esk_value_node(call, value, &added.node));
        describe_node(&world->graph.nodes.items[added.node], &added.layer);
        ESK_TRY(esk_table_put(&world->layers_by_name, esk_digest_of(name), (uint32_t)world->layers.count, &world->arena,
                              call->error));
        ESK_PUSH(world->layers, &world->arena, call->error, added);
    }
    for (size_t i = 0; i < value->output_count; i++)
        ESK_TRY(add_layers(world, call, name, value->outputs[i].label, &value->outputs[i]));
    return ESK_OK;
}

static esk_digest digest_layer(const esk_world *world, const esk_world_layer *entry) {
    esk_digest digest = esk_digest_of(entry->layer.name);
    esk_digest_word(&digest, entry->layer.kind);
    esk_digest_digest(&digest, world->graph.nodes.items[entry->node].digest);
    for (size_t i = 0; i < entry->layer.class_count; i++) {
        esk_digest_text(&digest, entry->layer.classes[i].name);
        esk_digest_word(&digest, entry->layer.classes[i].color);
    }
    return digest;
}

void esk_set_fingerprint(esk_world *world, esk_digest fingerprint) {
    world->fingerprint = fingerprint;
    esk_spell_digest(fingerprint, world->info.fingerprint);
}

/// Overrides and used files count by what they do to the layers, so that spelling and the order of lines do not.
static void take_fingerprint(esk_world *world) {
    const esk_world_info *info = &world->info;
    esk_digest digest = {0};
    for (size_t i = 0; i < world->layers.count; i++) {
        const esk_digest layer = digest_layer(world, &world->layers.items[i]);
        digest = (esk_digest){digest.low + layer.low, digest.high + layer.high};
    }
    esk_digest_word(&digest, (uint64_t)info->edition);
    esk_digest_word(&digest, info->seed);
    for (int i = 0; i < 2; i++) {
        esk_digest_number(&digest, info->extent[i]);
        esk_digest_number(&digest, info->height_range[i]);
    }
    esk_set_fingerprint(world, digest);
}

static const esk_file_grid *find_own_grid(const esk_world *world) {
    const esk_world_layer *height = esk_find_layer(world, "height", NULL);
    const esk_file_grid *grid = height ? esk_file_grid_of(&world->graph.nodes.items[height->node]) : NULL;
    for (int axis = 0; grid && world->info.has_extent && axis < 2; axis++)
        if (world->info.extent[axis] != esk_file_grid_extent(grid, axis))
            return NULL;
    return grid;
}

esk_status esk_list_layers(esk_world *world, esk_scope *scope) {
    for (size_t i = 0; i < scope->recipe.lines.count; i++) {
        const esk_definition *definition = &scope->definitions[i];
        const esk_line *line = definition->line;
        if (esk_setting_named(line->name) != ESK_NO_SETTING)
            continue;
        const esk_call call = esk_scope_call(scope, line->name_span);
        ESK_TRY(esk_place_error(scope, add_layers(world, &call, "", line->name, &definition->value), line->name_span));
        if (!esk_is_parameter(line))
            continue;
        const esk_span span = line->expression->span;
        ESK_PUSH(world->parameters, &world->arena, call.error,
                 (esk_parameter){world->layers.items[world->layers.count - 1].layer.name, definition->value.number,
                                 esk_dimension_unit(definition->value.dimension), span.begin, span.end});
    }
    world->info.own_grid = find_own_grid(world);
    take_fingerprint(world);
    return ESK_OK;
}

const esk_world_layer *esk_find_layer(const esk_world *world, const char *name, esk_error *error) {
    uint32_t index;
    if (!world || !name) {
        esk_error_set(error, ESK_ERROR_ARGUMENT, "the %s is NULL", world ? "layer's name" : "world");
        return NULL;
    }
    if (esk_table_find(&world->layers_by_name, esk_digest_of(name), &index))
        return &world->layers.items[index];
    esk_error_set(error, ESK_ERROR_ARGUMENT, "%s has no layer called '%.80s'", world->info.name, name);
    esk_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < world->layers.count; i++) {
        esk_error_append(error, "%s", i == 0 ? "\nits layers are: " : "");
        esk_error_list(error, i, world->layers.items[i].layer.name);
        esk_suggest(&suggestion, world->layers.items[i].layer.name);
    }
    esk_error_suggest(error, &suggestion);
    return NULL;
}

const esk_layer *esk_world_find_layer(const esk_world *world, const char *name, esk_error *error) {
    const esk_world_layer *entry = esk_find_layer(world, name, error);
    return entry ? &entry->layer : NULL;
}

const esk_layer *esk_world_layer_at(const esk_world *world, size_t index) {
    return world && index < world->layers.count ? &world->layers.items[index].layer : NULL;
}

const esk_parameter *esk_world_parameter_at(const esk_world *world, size_t index) {
    return world && index < world->parameters.count ? &world->parameters.items[index] : NULL;
}
