// Turning one tile of a world into bodies, and taking those out again.
#include "base/maths.h"
#include "scene/chunk.h"
#include "scene/scenery.h"
#include "world/edits.h"

#include <esker/models.h>

#include <stdlib.h>
#include <string.h>

static int compare_scenery_keys(esk_scenery_key a, esk_scenery_key b) {
    if (a.i != b.i)
        return a.i < b.i ? -1 : 1;
    if (a.j != b.j)
        return a.j < b.j ? -1 : 1;
    return (a.k > b.k) - (a.k < b.k);
}

/// The first tile that is not before a key.
static size_t place_of_scenery_key(const esk_scenery *scenery, esk_scenery_key key) {
    size_t low = 0, high = scenery->tiles.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_scenery_keys(scenery->tiles.items[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

esk_scenery_tile *esk_find_scenery_tile(const esk_scenery *scenery, esk_scenery_key key) {
    const size_t place = place_of_scenery_key(scenery, key);
    const bool is_there =
        place < scenery->tiles.count && compare_scenery_keys(scenery->tiles.items[place].key, key) == 0;
    return is_there ? &scenery->tiles.items[place] : NULL;
}

static esk_status put_scenery_body(esk_scenery *scenery, esk_posed shape, uint32_t group, uint64_t user, esk_body *body,
                                   esk_error *error) {
    const esk_body_options options = {sizeof options, shape.collider, shape.pose, true, group, ESK_ALL_GROUPS, 0, user};
    const esk_status status = esk_put_body(scenery->space, &options, body, error);
    esk_collider_let_go(shape.collider);
    return status;
}

/// An empty mesh has no body.
static esk_status put_mesh_body(esk_scenery *scenery, const esk_mesh *mesh, uint32_t group, uint64_t user,
                                esk_body *body, esk_error *error) {
    if (mesh->triangle_count == 0) {
        *body = 0;
        return ESK_OK;
    }
    esk_posed shape = {.pose = esk_pose_at(mesh->origin[0], mesh->origin[1], mesh->origin[2])};
    ESK_TRY(esk_mesh_collider(mesh, &scenery->space->memory.allocator, &shape.collider, error));
    return put_scenery_body(scenery, shape, group, user, body, error);
}

// Features.

static esk_body body_in_tile(const esk_scenery_tile *tile, size_t layer, uint64_t id) {
    const esk_body *bodies = tile->features;
    for (size_t k = 0; k < layer; k++)
        bodies += tile->chunk->layers[k].feature_count;
    const esk_feature *found = esk_chunk_feature(&tile->chunk->layers[layer], id);
    return found ? bodies[found - tile->chunk->layers[layer].features] : 0;
}

/// The body that a loaded tile has for a feature, or 0.
static esk_body loaded_body_of(const esk_scenery *scenery, size_t layer, const esk_feature *feature) {
    esk_extent box = ESK_NO_EXTENT;
    for (size_t n = 0; n < feature->vertex_count; n++)
        box = esk_extent_with(box, feature->vertices[n]);
    const double width = esk_chunk_width(&scenery->chunk_options, 0);
    box = esk_extent_grown(box, esk_all_axes(width / 1024));
    const esk_scenery_key first = {(int64_t)floor(box.low.x / width), (int64_t)floor(box.low.y / width),
                                   ESK_SCENERY_COLUMN},
                          last = {(int64_t)floor(box.high.x / width), (int64_t)floor(box.high.y / width),
                                  ESK_SCENERY_COLUMN};
    esk_body body = 0;
    for (size_t n = place_of_scenery_key(scenery, first); n < scenery->tiles.count && body == 0; n++) {
        const esk_scenery_tile *tile = &scenery->tiles.items[n];
        if (compare_scenery_keys(tile->key, last) > 0)
            break;
        if (tile->chunk && tile->key.j >= first.j && tile->key.j <= last.j)
            body = body_in_tile(tile, layer, feature->id);
    }
    return body;
}

static esk_status put_trunk(esk_scenery *scenery, const esk_layer *layer, const esk_feature *feature, esk_body *body,
                            esk_error *error) {
    const esk_tree tree = esk_tree_of(feature, layer->attribute_names, layer->attribute_count);
    if (!(tree.trunk_radius > 0 && esk_is_within(tree.at, ESK_MAX_COORDINATE)))
        return ESK_OK;
    const double half_length = ESK_MAX(tree.trunk_height - tree.trunk_radius, 0) / 2;
    const esk_posed trunk = {esk_capsule_collider(tree.trunk_radius, half_length),
                             esk_pose_at(tree.at.x, tree.at.y, tree.at.z + half_length)};
    return put_scenery_body(scenery, trunk, ESK_GROUP_TREES, feature->id, body, error);
}

static esk_status put_structure(esk_scenery *scenery, const esk_layer *layer, uint32_t group,
                                const esk_feature *feature, esk_body *body, esk_error *error) {
    const esk_model_options options = {sizeof options,
                                       group == ESK_GROUP_BRIDGES ? ESK_MODEL_ROAD : ESK_MODEL_BUILDING,
                                       ESK_MODEL_SOLID,
                                       layer->attribute_names,
                                       layer->attribute_count,
                                       NULL,
                                       &scenery->space->memory.allocator};
    esk_model *model;
    ESK_TRY(esk_model_features(&feature, 1, &options, &model, error));
    const esk_status status = put_mesh_body(scenery, &model->mesh, group, feature->id, body, error);
    esk_model_destroy(model);
    return status;
}

/// A tree is put again though it has a body, since it rises and sinks with the ground.
static esk_status put_features(esk_scenery *scenery, esk_scenery_tile *tile, esk_error *error) {
    size_t count = 0;
    for (size_t k = 0; k < tile->chunk->layer_count; k++)
        count += tile->chunk->layers[k].feature_count;
    esk_body *body = tile->features = esk_allocate(&scenery->space->memory, count, sizeof *body, error);
    if (!body)
        return ESK_ERROR_MEMORY;
    memset(body, 0, count * sizeof *body);
    for (size_t k = 0; k < tile->chunk->layer_count; k++) {
        const esk_layer *layer = esk_world_find_layer(scenery->world, scenery->layers[k].layer, NULL);
        for (size_t n = 0; n < tile->chunk->layers[k].feature_count; n++, body++) {
            const esk_feature *feature = &tile->chunk->layers[k].features[n];
            const esk_body loaded = *body = loaded_body_of(scenery, k, feature);
            if (scenery->layer_groups[k] == ESK_GROUP_TREES)
                ESK_TRY(put_trunk(scenery, layer, feature, body, error));
            else if (loaded == 0)
                ESK_TRY(put_structure(scenery, layer, scenery->layer_groups[k], feature, body, error));
            scenery->report.features += *body != loaded;
        }
    }
    return ESK_OK;
}

/// For a tile that is not among the loaded ones: it takes out the bodies that none of those has.
static void release_scenery_tile(esk_scenery *scenery, const esk_scenery_tile *tile) {
    const esk_scenery_tile *loaded = esk_find_scenery_tile(scenery, tile->key);
    if (tile->ground != 0 && !(loaded && loaded->ground == tile->ground))
        esk_body_remove(scenery->space, tile->ground, NULL);
    const esk_body *body = tile->features;
    for (size_t k = 0; tile->features && k < tile->chunk->layer_count; k++) {
        for (size_t n = 0; n < tile->chunk->layers[k].feature_count; n++, body++) {
            if (*body != 0 && loaded_body_of(scenery, k, &tile->chunk->layers[k].features[n]) == 0) {
                esk_body_remove(scenery->space, *body, NULL);
                scenery->report.features--;
            }
        }
    }
    esk_release(&scenery->space->memory, tile->features);
    esk_chunk_let_go(tile->chunk);
}

// Tiles.

static esk_status fill_column(esk_scenery *scenery, esk_scenery_tile *tile, const esk_chunk *earlier,
                              esk_error *error) {
    const esk_chunk_order order = {
        scenery->world, &scenery->chunk_options, {0, tile->key.i, tile->key.j}, .earlier = earlier};
    ESK_TRY(esk_build_chunk(&order, &tile->chunk, error));
    ESK_TRY(put_features(scenery, tile, error));
    if (scenery->has_bricks || !(scenery->options.groups & ESK_GROUP_GROUND))
        return ESK_OK;
    const esk_chunk *chunk = tile->chunk;
    const esk_height_grid heights = {sizeof heights,   chunk->heights,        chunk->cells + 1,
                                     chunk->cells + 1, (size_t)chunk->stride, .step = chunk->step};
    esk_posed shape = {.pose = esk_pose_at(chunk->x, chunk->y, 0)};
    ESK_TRY(esk_ground_collider(&heights, &scenery->space->memory.allocator, &shape.collider, error));
    return put_scenery_body(scenery, shape, ESK_GROUP_GROUND, 0, &tile->ground, error);
}

static esk_status fill_scenery_brick(esk_scenery *scenery, esk_scenery_tile *tile, esk_error *error) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.step = scenery->options.ground_step;
    const int64_t indices[] = {tile->key.i, tile->key.j, tile->key.k};
    int64_t *firsts[] = {&grid.i0, &grid.j0, &grid.k0};
    int *counts[] = {&grid.nx, &grid.ny, &grid.nz};
    const double limit = floor(ESK_MAX_COORDINATE / grid.step) - 2; // Meshing reads a sample more all round.
    for (int axis = 0; axis < 3; axis++) {
        const double first = (double)(indices[axis] * ESK_SCENERY_BRICK_CELLS);
        *firsts[axis] = (int64_t)esk_clamp(first, -limit, limit);
        *counts[axis] = (int)((int64_t)esk_clamp(first + ESK_SCENERY_BRICK_CELLS, -limit, limit) - *firsts[axis]) + 1;
        if (*counts[axis] < 2)
            return ESK_OK;
    }
    esk_mesh *mesh;
    ESK_TRY(esk_mesh_volume(scenery->world, "solid", &grid, ESK_FACES_OPEN, &mesh, error));
    const esk_status status = put_mesh_body(scenery, mesh, ESK_GROUP_GROUND, 0, &tile->ground, error);
    esk_mesh_destroy(mesh);
    return status;
}

esk_status esk_load_scenery_tile(esk_scenery *scenery, esk_scenery_key key, esk_error *error) {
    ESK_RESERVE(scenery->tiles, scenery->tiles.count + 1, &scenery->space->memory, error);
    const esk_scenery_tile *loaded = esk_find_scenery_tile(scenery, key),
                           old = loaded ? *loaded : (esk_scenery_tile){.key = key};
    esk_scenery_tile tile = {key, scenery->clock, .ground = old.ground};
    const esk_status status = key.k == ESK_SCENERY_COLUMN ? fill_column(scenery, &tile, old.chunk, error)
                                                          : fill_scenery_brick(scenery, &tile, error);
    if (status == ESK_OK) {
        const size_t place = place_of_scenery_key(scenery, key);
        if (!loaded)
            memmove(scenery->tiles.items + place + 1, scenery->tiles.items + place,
                    (scenery->tiles.count++ - place) * sizeof tile);
        scenery->tiles.items[place] = tile;
        scenery->report.loads++;
    }
    release_scenery_tile(scenery, status == ESK_OK ? &old : &tile);
    return status;
}

void esk_drop_scenery_tile(esk_scenery *scenery, size_t index) {
    const esk_scenery_tile tile = scenery->tiles.items[index];
    memmove(scenery->tiles.items + index, scenery->tiles.items + index + 1,
            (--scenery->tiles.count - index) * sizeof tile);
    release_scenery_tile(scenery, &tile);
}

bool esk_scenery_tile_is_touched(const esk_scenery *scenery, const esk_scenery_tile *tile, const esk_world *world,
                                 size_t since) {
    if (tile->chunk)
        return esk_chunk_is_touched(tile->chunk, world, since);
    const double step = scenery->options.ground_step, width = step * ESK_SCENERY_BRICK_CELLS;
    const double x = (double)tile->key.i * width, y = (double)tile->key.j * width;
    esk_edit_span edits = esk_edits_of(world);
    edits.first = since;
    return esk_edits_touch(edits, esk_world_find_layer(world, "solid", NULL),
                           (esk_interval){x - step, x + width + step}, (esk_interval){y - step, y + width + step});
}
