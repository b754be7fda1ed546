// Making worlds, and describing them.
#include "bridge.h"

#include <stdlib.h>

static void reply_layer(const esk_layer *layer) {
    static const char *const kinds[] = {[ESK_KIND_CONSTANT] = "constant",
                                        [ESK_KIND_FIELD] = "field",
                                        [ESK_KIND_CATEGORY] = "category",
                                        [ESK_KIND_COLOR] = "color",
                                        [ESK_KIND_FEATURES] = "features"};
    static const char *const shapes[] = {
        [ESK_SHAPE_POINT] = "point", [ESK_SHAPE_LINE] = "line", [ESK_SHAPE_POLYGON] = "polygon"};
    begin_object(NULL);
    reply_text("name", layer->name);
    reply_text("kind", kinds[layer->kind]);
    reply_flag("isVolume", layer->is_volume);
    reply_number("cell", layer->cell);
    reply_text("shape", layer->kind == ESK_KIND_FEATURES ? shapes[layer->shape] : NULL);
    begin_list("classes");
    for (size_t n = 0; n < layer->class_count; n++) {
        begin_object(NULL);
        reply_text("name", layer->classes[n].name);
        reply_number("color", layer->classes[n].color);
        end_nested();
    }
    end_nested();
    begin_list("attributeNames");
    for (size_t n = 0; n < layer->attribute_count; n++)
        reply_text(NULL, layer->attribute_names[n]);
    end_nested();
    end_nested();
}

static void reply_parameter(const esk_parameter *parameter) {
    static const char *const units[] = {[ESK_UNIT_ANY] = "any",
                                        [ESK_UNIT_NONE] = "none",
                                        [ESK_UNIT_LENGTH] = "length",
                                        [ESK_UNIT_ANGLE] = "angle",
                                        [ESK_UNIT_FREQUENCY] = "frequency"};
    begin_object(NULL);
    reply_text("name", parameter->name);
    reply_number("value", parameter->value);
    reply_text("unit", units[parameter->unit]);
    end_nested();
}

static void reply_description(const esk_world *world) {
    const esk_world_info *info = esk_world_describe(world);
    reply_text("name", info->name);
    reply_text("text", info->text);
    reply_bigint("seed", info->seed);
    reply_number("edition", info->edition);
    reply_numbers("extent", info->has_extent ? info->extent : NULL, 2);
    reply_numbers("heightRange", info->has_height_range ? info->height_range : NULL, 2);
    reply_text("fingerprint", info->fingerprint);
    reply_text("simd", esk_simd_name(info->simd));
    begin_list("layers");
    for (size_t n = 0; esk_world_layer_at(world, n); n++)
        reply_layer(esk_world_layer_at(world, n));
    end_nested();
    begin_list("parameters");
    for (size_t n = 0; esk_world_parameter_at(world, n); n++)
        reply_parameter(esk_world_parameter_at(world, n));
    end_nested();
    begin_list("notices");
    for (size_t n = 0; esk_world_notice_at(world, n); n++)
        reply_text(NULL, esk_world_notice_at(world, n));
    end_nested();
}

static esk_world_options asked_options(void) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.name = ask_address("name");
    options.text_size = ask_count("text");
    options.has_seed = is_asked("seed");
    options.seed = ask_bigint("seed");
    options.simd = ask_number("isScalar", false) != 0 ? ESK_SIMD_SCALAR : ESK_SIMD_BEST;
    options.memory_limit = (size_t)ask_number("memoryLimit", 0);
    options.cache_limit = (size_t)ask_number("cacheLimit", 0);
    return options;
}

/// With a `world`, it derives one from that.
EXPORT(make_world) {
    const esk_loader loader = host_loader((uintptr_t)ask_number("filesSerial", 0));
    const char *const *names = ask_address("overrideNames"), *const *values = ask_address("overrideValues");
    esk_world_options options = asked_options();
    options.loader = &loader;
    options.override_count = ask_count("overrideNames");
    esk_override *overrides = take_memory((double)options.override_count, sizeof *overrides, error);
    if (!overrides)
        return error->status;
    for (size_t n = 0; n < options.override_count; n++)
        overrides[n] = (esk_override){names[n], values[n]};
    options.overrides = overrides;

    const esk_world *parent = asked_world();
    const char *text = ask_address("text");
    esk_world *world;
    const esk_status status = parent ? esk_world_derive(parent, text, &options, &world, error)
                                     : esk_world_create(text, &options, &world, error);
    free(overrides);
    TRY(status);
    reply_handle("handle", world);
    begin_object("description");
    reply_description(world);
    end_nested();
    return ESK_OK;
}

EXPORT(destroy_world) {
    esk_world_destroy(ask_address("handle"));
    return ESK_OK;
}

EXPORT(plan_window) {
    esk_window_request request = ESK_WINDOW_REQUEST_DEFAULT;
    request.nx = (int)ask_number("nx", 0);
    request.ny = (int)ask_number("ny", 0);
    request.nz = (int)ask_number("nz", 0);
    request.step = ask_number("step", 0);
    request.layer = ask_address("layer");
    request.origin_axes = (int)ask_count("origin");
    const double *origin = ask_address("origin");
    for (int axis = 0; axis < request.origin_axes; axis++)
        request.origin[axis] = origin[axis];

    esk_grid window = ESK_GRID_DEFAULT;
    TRY(esk_plan_window(asked_world(), &request, &window, error));
    reply_number("i0", (double)window.i0);
    reply_number("j0", (double)window.j0);
    reply_number("k0", (double)window.k0);
    reply_number("nx", window.nx);
    reply_number("ny", window.ny);
    reply_number("nz", window.nz);
    reply_number("step", window.step);
    reply_number("xOffset", window.x_offset);
    reply_number("yOffset", window.y_offset);
    reply_number("zOffset", window.z_offset);
    return ESK_OK;
}
