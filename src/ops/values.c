// Making and reading values, and a call's randomness.
#include "ops/op.h"

#include <stdio.h>
#include <stdlib.h>

const char *esk_value_name(const esk_value *value) {
    switch (value->type) {
    case ESK_VALUE_NUMBER: return esk_dimension_name(value->dimension);
    case ESK_VALUE_FIELD: return "a field";
    case ESK_VALUE_CATEGORY: return "a category";
    case ESK_VALUE_COLOR: return "a colour";
    case ESK_VALUE_FEATURES: return "a set of features";
    case ESK_VALUE_STRING: return "a string";
    case ESK_VALUE_LIST: return "a list";
    case ESK_VALUE_GROUP: return "a set of outputs";
    default: return "a word";
    }
}

esk_status esk_refuse_kind(const esk_call *call, const esk_value *value, const char *subject, const char *wanted) {
    (void)ESK_REFUSE(call, value->span, "%s needs %s, and this is %s", subject, wanted, esk_value_name(value));
    if (value->type == ESK_VALUE_STRING && value->text[0] == '#')
        esk_error_append(call->error, "\na colour is '#' and six hexadecimal digits, as in \"#3a6ea5\"");
    if (value->type == ESK_VALUE_CATEGORY)
        esk_error_append(call->error, "\ncompare it with a class to get 0 or 1: == %s", value->classes[0].name);
    if (value->type == ESK_VALUE_GROUP) {
        esk_error_append(call->error, "\npick one with a dot: ");
        for (size_t i = 0; i < value->output_count; i++)
            esk_error_list(call->error, i, value->outputs[i].label);
    }
    return ESK_ERROR_RECIPE;
}

esk_status esk_value_node(const esk_call *call, const esk_value *value, esk_node_id *node) {
    if (value->type == ESK_VALUE_NUMBER)
        return esk_graph_constant(call->graph, (float)value->number, node, call->error);
    *node = value->node;
    return ESK_OK;
}

esk_status esk_add_field(const esk_call *call, const esk_node *node, esk_value *result) {
    *result = (esk_value){.type = ESK_VALUE_FIELD, .span = call->span};
    return esk_graph_add(call->graph, node, &result->node, call->error);
}

void esk_digest_numbers(esk_digest *digest, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        esk_digest_number(digest, numbers[i]);
}

void esk_bound_to_unit(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                       esk_interval out[3]) {
    (void)data, (void)positions, (void)inputs;
    out[0] = (esk_interval){-1, 1};
}

esk_status esk_give_outputs(const esk_op *op, const esk_call *call, const esk_value *values, size_t count,
                            esk_value *result) {
    esk_value *outputs;
    ESK_TAKE(outputs, count, call->graph->scratch, call->error);
    for (size_t i = 0; i < count; i++) {
        outputs[i] = values[i];
        outputs[i].label = op->outputs[i].name;
    }
    *result = outputs[0];
    result->outputs = outputs;
    result->output_count = count > 1 ? count : 0;
    return ESK_OK;
}

esk_status esk_capture_field(const esk_call *call, const esk_value *field, esk_node *node, esk_node_id *captured) {
    ESK_TRY(esk_value_node(call, field, captured));
    const esk_node *source = &call->graph->nodes.items[*captured];
    if (source->varies_with_z)
        return ESK_REFUSE(call, field->span, "%s works across the map, and this varies with z", call->name);
    esk_digest_digest(&node->settings, source->digest);
    node->nesting = (uint8_t)ESK_MAX(node->nesting, source->nesting + 1);
    node->cell = ESK_MAX(node->cell, source->cell);
    return ESK_OK;
}

esk_status esk_bound_captured(const esk_call *call, esk_node_id captured, esk_area area, esk_interval *bounds) {
    esk_graph *graph = call->graph;
    ESK_TRY(esk_graph_spend(graph, 20 * (size_t)captured, call->error));
    return esk_graph_bound(graph, captured, &(esk_box){area.x, area.y, {0, 0}}, graph->scratch->memory, bounds,
                           call->error);
}

esk_status esk_add_features(const esk_call *call, const esk_node *node, const esk_feature_source *source,
                            esk_value *result) {
    const esk_node set = {.type = &esk_features_type,
                          .data = esk_arena_copy(call->graph->arena, source, sizeof *source, call->error),
                          .settings = node->settings,
                          .nesting = node->nesting,
                          .cell = node->cell};
    *result = (esk_value){.type = ESK_VALUE_FEATURES, .span = call->span};
    return set.data ? esk_graph_add(call->graph, &set, &result->node, call->error) : ESK_ERROR_MEMORY;
}

esk_status esk_require_extent(const esk_call *call) {
    if (call->extent[0] > 0)
        return ESK_OK;
    return ESK_REFUSE(
        call, call->span,
        "%s works on a whole map, and this world is endless\ngive it a size with a line such as: extent = 8km",
        call->name);
}

esk_status esk_string_value(esk_graph *graph, const char *text, esk_value *result, esk_error *error) {
    *result = (esk_value){.type = ESK_VALUE_STRING, .text = text};
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[digits + 1] != '\0')
        return ESK_OK;
    unsigned long color = strtoul(text + 1, NULL, 16);
    if (digits == 3)
        color = ((color & 0xf00) << 8 | (color & 0xf0) << 4 | (color & 0xf)) * 0x11;
    result->type = ESK_VALUE_COLOR;
    result->number = (double)color;
    return esk_graph_constant(graph, (float)color, &result->node, error);
}

void esk_read_vector(const esk_value *value, double rest, double vector[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        const bool is_listed = value->type == ESK_VALUE_LIST && axis < value->count;
        vector[axis] = is_listed ? value->items[axis].number : value->type == ESK_VALUE_NUMBER ? value->number : rest;
    }
}

esk_digest esk_call_salt(const esk_call *call, const esk_value *salt) {
    // A line's first call of an op is salted "name", its second "name.2", and so on.
    char usual[ESK_MAX_NAME_LENGTH + 16];
    (void)snprintf(usual, sizeof usual, "%s.%u", call->line_name, (unsigned)call->ordinal + 1);
    esk_digest digest = call->scope;
    esk_digest_text(&digest, call->name);
    esk_digest_text(&digest, salt->type == ESK_VALUE_STRING ? salt->text : call->ordinal ? usual : call->line_name);
    return digest;
}

uint64_t esk_call_key(const esk_call *call, const esk_value *salt) {
    esk_digest digest = esk_call_salt(call, salt);
    esk_digest_word(&digest, call->seed);
    return digest.low;
}
