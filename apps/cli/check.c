// esker check
#include "call.h"
#include "json.h"
#include "numbers.h"
#include "output.h"

#include <inttypes.h>
#include <string.h>

#define NAME_WIDTH 14

static const char *const shape_names[] = {
    [ESK_SHAPE_POINT] = "point",
    [ESK_SHAPE_LINE] = "line",
    [ESK_SHAPE_POLYGON] = "polygon",
};

static json_t *json_layer(const esk_layer *layer) {
    json_t *classes = layer->kind == ESK_KIND_CATEGORY ? json_array() : NULL;
    for (size_t n = 0; n < layer->class_count; n++)
        json_array_append_new(classes, json_pack("{s:o, s:s}", "name", json_text(layer->classes[n].name), "color",
                                                 color_text(layer->classes[n].color).text));
    const bool has_features = layer->kind == ESK_KIND_FEATURES;
    json_t *attributes = has_features ? json_array() : NULL;
    for (size_t n = 0; n < layer->attribute_count; n++)
        json_array_append_new(attributes, json_text(layer->attribute_names[n]));
    return json_pack("{s:o, s:s, s:b, s:o*, s:s*, s:o*}", "name", json_text(layer->name), "kind",
                     kind_name(layer->kind), "volume", layer->is_volume, "classes", classes, "shape",
                     has_features ? shape_names[layer->shape] : NULL, "attributes", attributes);
}

static json_t *json_parameter(const esk_parameter *parameter) {
    const char *unit = parameter->unit == ESK_UNIT_LENGTH ? "m" : parameter->unit == ESK_UNIT_ANGLE ? "deg" : NULL;
    return json_pack("{s:o, s:o, s:s?}", "name", json_text(parameter->name), "value", json_number(parameter->value),
                     "unit", unit);
}

static void add_world_results(const esk_world *world) {
    const esk_world_info *info = esk_world_describe(world);
    json_t *parameters = json_array(), *layers = json_array();
    for (size_t n = 0; esk_world_parameter_at(world, n); n++)
        json_array_append_new(parameters, json_parameter(esk_world_parameter_at(world, n)));
    for (size_t n = 0; esk_world_layer_at(world, n); n++)
        json_array_append_new(layers, json_layer(esk_world_layer_at(world, n)));
    json_t *extent = info->has_extent ? json_pair(info->extent[0], info->extent[1]) : NULL;
    json_t *range = info->has_height_range ? json_pair(info->height_range[0], info->height_range[1]) : NULL;
    add_results(json_pack("{s:o, s:o, s:i, s:o?, s:o?, s:s, s:o, s:o}", "name", json_text(info->name), "seed",
                          json_seed(info->seed), "edition", info->edition, "extent", extent, "height_range", range,
                          "fingerprint", info->fingerprint, "parameters", parameters, "layers", layers));
}

static void print_name(const char *name) {
    print("  %-*s ", NAME_WIDTH, name);
}

static void print_lengths(const char *name, const double *lengths, const char *absent) {
    print_name(name);
    if (lengths)
        print("[%s, %s]\n", quantity_text(lengths[0], ESK_UNIT_LENGTH).text,
              quantity_text(lengths[1], ESK_UNIT_LENGTH).text);
    else
        print("%s\n", absent);
}

static void print_settings(const esk_world_info *info) {
    print("Settings\n");
    print_name("seed");
    print("%" PRIu64 "\n", info->seed);
    print_lengths("extent", info->has_extent ? info->extent : NULL, "endless");
    print_lengths("height_range", info->has_height_range ? info->height_range : NULL, "measured by each bake");
    print_name("edition");
    print("%d\n", info->edition);
}

static void print_parameters(const esk_world *world) {
    const esk_parameter *parameter;
    for (size_t n = 0; (parameter = esk_world_parameter_at(world, n)); n++) {
        if (n == 0)
            print("\nParameters, for --set\n");
        print_name(parameter->name);
        print("%s\n", quantity_text(parameter->value, parameter->unit).text);
    }
}

static bool is_parameter(const esk_world *world, const esk_layer *layer) {
    for (size_t n = 0; layer->kind == ESK_KIND_CONSTANT && esk_world_parameter_at(world, n); n++)
        if (strcmp(esk_world_parameter_at(world, n)->name, layer->name) == 0)
            return true;
    return false;
}

static void print_layers(const esk_world *world) {
    const esk_layer *layer;
    for (size_t n = 0, shown = 0; (layer = esk_world_layer_at(world, n)); n++) {
        if (is_parameter(world, layer))
            continue;
        if (shown++ == 0)
            print("\nLayers, for --layer\n");
        print_name(layer->name);
        print("%s%s", kind_name(layer->kind), layer->is_volume ? " in 3D" : "");
        for (size_t index = 0; index < layer->class_count; index++)
            print("%s%s", index == 0 ? ": " : ", ", layer->classes[index].name);
        if (layer->kind == ESK_KIND_FEATURES)
            print(": %ss", shape_names[layer->shape]);
        for (size_t index = 0; index < layer->attribute_count; index++)
            print("%s%s", index == 0 ? " with " : ", ", layer->attribute_names[index]);
        print("\n");
    }
}

esk_status run_check(const cli_call *call, esk_error *error) {
    (void)error;
    const esk_world_info *info = esk_world_describe(call->world);
    if (json_results()) {
        add_world_results(call->world);
    } else {
        print("%s is valid; its fingerprint is %s\n\n", info->name, info->fingerprint);
        print_settings(info);
        print_parameters(call->world);
        print_layers(call->world);
    }
    if (!esk_world_find_layer(call->world, "height", NULL))
        warn("there is no layer called height, so other commands will need --layer");
    return ESK_OK;
}
