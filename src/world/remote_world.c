// Making a world from a catalog, which came over a link and so is trusted in nothing.
#include "base/float_mode.h"
#include "recipe/number.h"
#include "world/parts.h"
#include "world/remote.h"
#include "world/world.h"

#include <string.h>

#define MOST_CATALOG_BYTES (16 << 20)

/// An endless world that is not eroded is first shown at this many times its finest step.
#define USUAL_REMOTE_CELL 4

static const char remote_recipe[] = "# This world is served from elsewhere, and its recipe stays there.\n";

typedef struct catalog_reading {
    esk_world *world;
    esk_remote *remote;
    esk_unpacker in; ///< Of the world's own copy, so that names may point into it.
    int part_count;
} catalog_reading;

static esk_status refuse_damaged_catalog(esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_READ, "this is a catalog of a world that is damaged: its parts do not add up");
}

/// A layer's name goes into messages and the names of files, so it must be one that a recipe could have given.
static bool is_layer_name(const char *name) {
    while (esk_name_length(name) > 0 && name[esk_name_length(name)] == '.')
        name += esk_name_length(name) + 1;
    return *name && name[esk_name_length(name)] == '\0';
}

static esk_status unpack_catalog_layer(catalog_reading *reading, esk_layer *layer, esk_error *error) {
    esk_unpacker *in = &reading->in;
    layer->name = esk_unpack_text(in);
    const int kind = esk_unpack_byte(in), shape = esk_unpack_byte(in);
    layer->has_names = esk_unpack_byte(in);
    layer->cell = esk_unpack_number(in, 0);
    if (!is_layer_name(layer->name) || kind > ESK_KIND_FEATURES || shape > ESK_SHAPE_POLYGON ||
        !(layer->cell >= 0 && layer->cell <= ESK_MAX_COORDINATE))
        return refuse_damaged_catalog(error);
    layer->kind = (esk_kind)kind, layer->shape = (esk_shape)shape;
    layer->cell = layer->cell > 0 ? layer->cell : USUAL_REMOTE_CELL * reading->remote->layout.step;

    esk_class *classes;
    layer->class_count = esk_unpack_up_to(in, in->left);
    ESK_TAKE(classes, layer->class_count, &reading->world->arena, error);
    for (size_t n = 0; n < layer->class_count; n++) {
        classes[n].name = esk_unpack_text(in);
        classes[n].color = (uint32_t)esk_unpack_word(in, 3);
    }
    const char **attributes;
    layer->attribute_count = esk_unpack_up_to(in, in->left);
    ESK_TAKE(attributes, layer->attribute_count, &reading->world->arena, error);
    for (size_t n = 0; n < layer->attribute_count; n++)
        attributes[n] = esk_unpack_text(in);
    layer->classes = classes, layer->attribute_names = attributes;
    return in->has_failed || (kind == ESK_KIND_CATEGORY) != (layer->class_count > 0) ? refuse_damaged_catalog(error)
                                                                                     : ESK_OK;
}

static esk_status describe_remote_node(catalog_reading *reading, const esk_layer *layer, esk_node *node,
                                       esk_error *error) {
    esk_piece_layout *layout = &reading->remote->layout;
    esk_remote_layer *data;
    ESK_TAKE(data, 1, &reading->world->arena, error);
    *node = (esk_node){.settings = reading->world->fingerprint, .cell = layer->cell, .cost = 16};
    esk_digest_text(&node->settings, layer->name);
    if (layer->kind == ESK_KIND_FEATURES) {
        esk_feature_source *source;
        ESK_TAKE(source, 1, &reading->world->arena, error);
        *data = (esk_remote_layer){reading->remote, layer, ++reading->part_count};
        *source = esk_remote_features(data);
        node->type = &esk_features_type, node->data = source;
        return ESK_OK;
    }
    if (layout->layer_count == ESK_MOST_LAND_LAYERS)
        return refuse_damaged_catalog(error);
    *data = (esk_remote_layer){reading->remote, layer, layout->layer_count};
    layout->layers[layout->layer_count++] = layer;
    node->type = &esk_remote_land_type, node->data = data, node->reads[0] = ESK_AXIS_X | ESK_AXIS_Y;
    return ESK_OK;
}

static esk_status add_remote_layer(catalog_reading *reading, esk_error *error) {
    esk_world *world = reading->world;
    esk_layer *layer;
    ESK_TAKE(layer, 1, &world->arena, error);
    ESK_TRY(unpack_catalog_layer(reading, layer, error));
    if (esk_find_layer(world, layer->name, NULL))
        return refuse_damaged_catalog(error);
    esk_node node;
    esk_world_layer added = {.layer = *layer};
    ESK_TRY(describe_remote_node(reading, layer, &node, error));
    ESK_TRY(esk_graph_add(&world->graph, &node, &added.node, error));
    ESK_TRY(esk_table_put(&world->layers_by_name, esk_digest_of(layer->name), (uint32_t)world->layers.count,
                          &world->arena, error));
    ESK_PUSH(world->layers, &world->arena, error, added);
    return ESK_OK;
}

/// Its values are rounded, so it is not quite the world at the other end, and has a fingerprint of its own.
static esk_status unpack_remote_settings(catalog_reading *reading, esk_error *error) {
    esk_unpacker *in = &reading->in;
    esk_world_info *info = &reading->world->info;
    reading->remote->identity = esk_unpack_text(in);
    esk_set_fingerprint(reading->world, esk_digest_of(reading->remote->identity));
    info->text = remote_recipe, info->edition = ESK_EDITION, info->seed = esk_unpack_word(in, 8);
    const double step = reading->remote->layout.step = esk_unpack_number(in, 0);
    for (int n = 0; n < 2; n++)
        info->extent[n] = esk_unpack_number(in, 0);
    for (int n = 0; n < 2; n++)
        info->height_range[n] = esk_unpack_number(in, 0);
    info->has_extent = info->extent[0] > 0 && info->extent[1] > 0;
    info->has_height_range = info->height_range[0] < info->height_range[1];
    const bool is_sound = step >= 0x1p-10 && step <= 0x1p10 &&
                          info->extent[0] + info->extent[1] <= 4 * ESK_MAX_COORDINATE &&
                          info->height_range[0] >= -FLT_MAX && info->height_range[1] <= FLT_MAX;
    return is_sound && !in->has_failed ? ESK_OK : refuse_damaged_catalog(error);
}

static esk_status fill_remote_world(esk_world *world, const void *catalog, size_t size, esk_fetcher fetcher,
                                    esk_arena *scratch, esk_error *error) {
    catalog_reading reading = {.world = world};
    const uint8_t *copy = esk_arena_copy(&world->arena, catalog, size, error);
    ESK_TRY(copy ? esk_open_record(&(esk_unpacker){copy, size, false}, &esk_catalog_record, &reading.in, error)
                 : ESK_ERROR_MEMORY);
    ESK_TAKE(reading.remote, 1, &world->arena, error);
    reading.remote->fetcher = fetcher;
    ESK_TRY(unpack_remote_settings(&reading, error));
    ESK_TRY(esk_graph_init(&world->graph, &world->arena, scratch, error));
    while (reading.in.left > 0)
        ESK_TRY(add_remote_layer(&reading, error));
    const esk_layer *first = reading.remote->layout.layers[0];
    return first && strcmp(first->name, "height") == 0 && first->kind <= ESK_KIND_FIELD ? ESK_OK
                                                                                        : refuse_damaged_catalog(error);
}

bool esk_is_world_remote(const esk_world *world) {
    return world->info.text == remote_recipe;
}

esk_status esk_remote_world(const void *catalog, size_t size, esk_fetcher fetcher, const esk_world_options *options,
                            esk_world **world, esk_error *error) {
    if (world)
        *world = NULL;
    if (!catalog || !fetcher.fetch || !world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the catalog, the fetcher or the place for the world is NULL");
    if (size > MOST_CATALOG_BYTES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "the catalog is past the limit of %d bytes", MOST_CATALOG_BYTES);
    ESK_TRY(esk_blank_world(options, world, error));
    esk_arena scratch = {.memory = esk_world_memory(*world)};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = fill_remote_world(*world, catalog, size, fetcher, &scratch, error);
    esk_float_mode_leave(mode);
    esk_arena_clear(&scratch);
    if (status != ESK_OK) {
        esk_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

const char *esk_catalog_identity(const void *catalog, size_t size) {
    esk_unpacker in;
    if (!catalog || esk_open_record(&(esk_unpacker){catalog, size, false}, &esk_catalog_record, &in, NULL) != ESK_OK)
        return NULL;
    const char *identity = esk_unpack_text(&in);
    return strlen(identity) == 32 && strspn(identity, "0123456789abcdef") == 32 ? identity : NULL;
}
