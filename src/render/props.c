#include "render/props.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/progress.h"
#include "scene/place_marks.h"
#include "world/world.h"

#include <string.h>

/// The wanted steps, in metres, up to which trees have all their leaves, buildings have each level, and roads are more
/// than paint.
#define LEAFY_TREE_STEP 2.2
static const double model_steps[] = {[ESK_MODEL_NEAR] = 0.45, [ESK_MODEL_MIDDLE] = 2.5, [ESK_MODEL_FAR] = 9};
#define COARSEST_ROAD_STEP 4.0

/// How far from its centre line a road's triangles may lie, and how far its paving stays above the relief, in metres.
#define PROP_ROAD_MARGIN 24.0
#define PAVING_CLEARANCE 0.06

/// The props of one tile.
typedef struct esk_prop_lot {
    ESK_ARRAY(esk_prop) props;
    esk_ray_tree tree;
} esk_prop_lot;

/// One lot in the making.
typedef struct lot_work {
    const esk_props *props;
    const esk_relief_tile *tile;
    esk_prop_lot *lot;
    esk_hand *hand;
} lot_work;

static esk_status keep_prop_mesh(esk_prop_mesh *kept, const esk_model *model, esk_seen seen, esk_hand *hand,
                                 esk_error *error) {
    const esk_mesh *mesh = &model->mesh;
    kept->seen = seen;
    if (!(kept->indices =
              esk_arena_copy(&hand->arena, mesh->indices, 3 * mesh->triangle_count * sizeof(uint32_t), error)) ||
        !(kept->normals = esk_arena_copy(&hand->arena, mesh->normals, 3 * mesh->vertex_count * sizeof(float), error)) ||
        !(kept->colors = esk_arena_copy(&hand->arena, model->colors, 4 * mesh->vertex_count, error)))
        return ESK_ERROR_MEMORY;
    return esk_build_ray_mesh(&kept->rays, mesh, &hand->arena, &hand->scratch, error);
}

static const esk_allocator *prop_allocator(const esk_props *props) {
    return &esk_world_memory(props->relief->world)->allocator;
}

static esk_status make_tree_shape(void *context, size_t item, esk_hand *hand, esk_error *error) {
    esk_props *props = context;
    const size_t level = item % 2, variation = item / 2 % ESK_TREE_VARIATIONS, species = item / 2 / ESK_TREE_VARIATIONS;
    esk_model *model;
    ESK_TRY(esk_model_tree((esk_species)species, (int)variation, (esk_model_level)level, prop_allocator(props), &model,
                           error));
    const esk_status status =
        keep_prop_mesh(&props->shapes[species][variation][level], model, ESK_SEEN_TREE, hand, error);
    esk_model_destroy(model);
    return status;
}

/// Whether a place, measured from the lens's origin, is in the lot and in any block.
static bool is_in_lot(const lot_work *work, double x, double y) {
    const esk_relief_tile *tile = work->tile;
    const esk_lens *lens = work->props->relief->lens;
    return x >= tile->x && x < tile->x + tile->side && y >= tile->y && y < tile->y + tile->side &&
           esk_lens_covers(lens, x, y, 0);
}

static esk_status plant_trees(const lot_work *work, const esk_features *found, esk_error *error) {
    const esk_props *props = work->props;
    const esk_lens *lens = props->relief->lens;
    for (size_t n = 0; n < esk_feature_count(found); n++) {
        const esk_feature *point = esk_feature_at(found, n);
        const esk_vector at = esk_minus(point->vertices[0], lens->origin);
        const double wanted = esk_wanted_step(lens, at), luck = esk_unit_interval(esk_draw(point->id, 100));
        if (!is_in_lot(work, at.x, at.y) || !(wanted < props->tree_step * (ESK_TREE_FADE + (1 - ESK_TREE_FADE) * luck)))
            continue;
        const esk_tree tree = esk_tree_of(point, props->trees->attribute_names, props->trees->attribute_count);
        const esk_prop prop = {
            &props->shapes[tree.species][tree.variation][wanted > LEAFY_TREE_STEP * (0.5 + luck)],
            {(float)at.x, (float)at.y, (float)at.z},
            {(float)(esk_cos(tree.rotation) / tree.size), (float)(esk_sin(tree.rotation) / tree.size)},
            (float)(1 / tree.size),
            {(float)(2 * esk_unit_interval(esk_draw(point->id, 101)) - 1),
             (float)(2 * esk_unit_interval(esk_draw(point->id, 102)) - 1)}};
        ESK_PUSH(work->lot->props, &work->hand->scratch, error, prop);
    }
    return ESK_OK;
}

/// A road runs through many lots, and each keeps the triangles whose first corner is in it. Where the relief is coarser
/// than the ground, paving that faces up is raised clear of it.
static void fit_roads_to_lot(const lot_work *work, const esk_model *model, esk_mesh *mesh) {
    size_t kept = 0;
    for (size_t n = 0; n < mesh->triangle_count; n++) {
        const float *corner = &mesh->positions[3 * (size_t)mesh->indices[3 * n]];
        if (is_in_lot(work, corner[0], corner[1]))
            memmove(&mesh->indices[3 * kept++], &mesh->indices[3 * n], 3 * sizeof *mesh->indices);
    }
    mesh->triangle_count = kept;
    for (size_t n = 0; n < mesh->vertex_count && work->tile->finest > work->props->relief->ground_step / 2; n++) {
        float *at = &mesh->positions[3 * n];
        const esk_relief_tile *under = esk_relief_tile_at(work->props->relief, work->tile, at[0], at[1]);
        if (under && model->colors[4 * n + 3] == ESK_FINISH_PAVING) {
            const float ground = esk_value_at_place(under->samples->heights, esk_place_in_tile(under, at[0], at[1]));
            at[2] = ESK_MAX(at[2], ground + (float)PAVING_CLEARANCE);
        }
    }
}

static esk_status add_modelled(const lot_work *work, esk_model *model, bool is_road, esk_error *error) {
    if (is_road)
        fit_roads_to_lot(work, model, &model->mesh);
    if (model->mesh.triangle_count == 0)
        return ESK_OK;
    esk_prop_mesh *mesh;
    ESK_TAKE(mesh, 1, &work->hand->arena, error);
    ESK_TRY(keep_prop_mesh(mesh, model, is_road ? ESK_SEEN_ROAD : ESK_SEEN_BUILDING, work->hand, error));
    ESK_PUSH(work->lot->props, &work->hand->scratch, error, (esk_prop){.mesh = mesh, .unturn = {1, 0}, .shrink = 1});
    return ESK_OK;
}

static esk_status raise_models(const lot_work *work, const esk_layer *layer, const esk_features *found,
                               esk_error *error) {
    const esk_vector origin = work->props->relief->lens->origin;
    const bool is_road = layer == work->props->roads;
    const esk_feature **features;
    size_t count = 0;
    ESK_TAKE(features, esk_feature_count(found), &work->hand->scratch, error);
    for (size_t n = 0; n < esk_feature_count(found); n++) {
        const esk_feature *feature = features[count] = esk_feature_at(found, n);
        count +=
            is_road ? work->tile->finest < COARSEST_ROAD_STEP || esk_layer_attribute_or(layer, feature, "bridge", 0) > 0
                    : is_in_lot(work, feature->vertices[0].x - origin.x, feature->vertices[0].y - origin.y);
    }
    if (count == 0)
        return ESK_OK;
    esk_model_options options = {sizeof options,
                                 is_road ? ESK_MODEL_ROAD : ESK_MODEL_BUILDING,
                                 ESK_MODEL_NEAR,
                                 layer->attribute_names,
                                 layer->attribute_count,
                                 (const double[]){origin.x, origin.y, 0},
                                 prop_allocator(work->props)};
    while (options.level < ESK_MODEL_FAR && work->tile->finest > model_steps[options.level])
        options.level++;
    esk_model *model;
    ESK_TRY(esk_model_features(features, count, &options, &model, error));
    const esk_status status = add_modelled(work, model, is_road, error);
    esk_model_destroy(model);
    return status;
}

static esk_status add_layer_to_lot(const lot_work *work, const esk_layer *layer, esk_error *error) {
    const esk_props *props = work->props;
    if (!layer || work->tile->is_out_of_sight ||
        work->tile->finest > (layer == props->trees ? props->tree_step : model_steps[ESK_MODEL_FAR]))
        return ESK_OK;
    esk_grid grid = esk_relief_grid(work->tile, -1);
    grid.detail = 0, grid.progress = work->hand->pulse, grid.nx = grid.ny = ESK_RELIEF_CELLS - 1;
    esk_features *found;
    ESK_TRY(esk_find_around_grid(props->relief->world, layer, &grid, layer == props->roads ? PROP_ROAD_MARGIN : 0,
                                 &found, error));
    const esk_status status =
        layer == props->trees ? plant_trees(work, found, error) : raise_models(work, layer, found, error);
    esk_features_destroy(found);
    return status;
}

static esk_extent extent_of_prop(const void *context, uint32_t item) {
    const esk_prop *prop = &((const esk_prop *)context)[item];
    esk_extent box = prop->mesh->rays.tree.bounds;
    if (prop->mesh->seen != ESK_SEEN_TREE)
        return box;
    // A crown is nearly round, so turning it takes little more room.
    const double radius =
        1.1 * esk_greatest((esk_vector){ESK_MAX(-box.low.x, box.high.x), ESK_MAX(-box.low.y, box.high.y), 0});
    box.low.x = box.low.y = -radius, box.high.x = box.high.y = radius;
    return (esk_extent){esk_along(esk_vector_of(prop->at), box.low, 1 / prop->shrink),
                        esk_along(esk_vector_of(prop->at), box.high, 1 / prop->shrink)};
}

static esk_status make_prop_lot(void *context, size_t item, esk_hand *hand, esk_error *error) {
    const esk_props *props = context;
    esk_prop_lot *lot = &props->lots[item];
    const lot_work work = {props, props->relief->leaves.items[item], lot, hand};
    ESK_TRY(add_layer_to_lot(&work, props->trees, error));
    ESK_TRY(add_layer_to_lot(&work, props->buildings, error));
    ESK_TRY(add_layer_to_lot(&work, props->roads, error));
    if (!(lot->props.items =
              esk_arena_copy(&hand->arena, lot->props.items, lot->props.count * sizeof(esk_prop), error)))
        return ESK_ERROR_MEMORY;
    return esk_build_ray_tree(&lot->tree, lot->props.count, extent_of_prop, lot->props.items, &hand->arena,
                              &hand->scratch, error);
}

static esk_extent extent_of_lot(const void *context, uint32_t item) {
    return ((const esk_prop_lot *)context)[item].tree.bounds;
}

esk_status esk_make_props(esk_props *props, esk_crew *crew, esk_progress progress, esk_error *error) {
    const size_t tiles = props->trees || props->buildings || props->roads ? props->relief->leaves.count : 0;
    bool has_trees = false;
    for (size_t n = 0; n < tiles && props->trees; n++)
        has_trees |= props->relief->leaves.items[n]->finest <= props->tree_step;
    esk_stage stages[] = {esk_stage_of(progress, 0, 1, 20), esk_stage_of(progress, 1, 19, 20)};
    if (has_trees)
        ESK_TRY(esk_set_crew_to(crew, make_tree_shape, props, sizeof props->shapes / sizeof ***props->shapes,
                                esk_stage_progress(&stages[0]), error));
    ESK_TAKE(props->lots, tiles, &crew->arena, error);
    ESK_TRY(esk_set_crew_to(crew, make_prop_lot, props, tiles, esk_stage_progress(&stages[1]), error));
    size_t count = 0;
    for (size_t n = 0; n < tiles; n++)
        if (props->lots[n].props.count > 0)
            props->lots[count++] = props->lots[n];
    return esk_build_ray_tree(&props->tree, count, extent_of_lot, props->lots, &crew->arena, &crew->arena, error);
}

static inline esk_float4 unturned_by_prop(const esk_prop *prop, esk_float4 vector) {
    return vector * (esk_float4){prop->unturn[0], prop->unturn[0], prop->shrink} +
           (esk_float4){vector[1], -vector[0]} * prop->unturn[1];
}

const esk_prop *esk_cast_at_props(const esk_props *props, const esk_beam *beam, bool takes_any, esk_triangle_hit *hit) {
    const esk_float4 origin = {(float)beam->origin.x, (float)beam->origin.y, (float)beam->origin.z};
    const esk_float4 travel = {(float)beam->direction.x, (float)beam->direction.y, (float)beam->direction.z};
    const esk_float4_ray ray = esk_float4_ray_of(origin, travel);
    const esk_prop *met = NULL;
    esk_ray_walk lots, within;
    esk_begin_ray_walk(&lots, &props->tree);
    for (uint32_t lot, item; esk_next_on_ray(&lots, &ray, hit->share, &lot);) {
        esk_begin_ray_walk(&within, &props->lots[lot].tree);
        while (esk_next_on_ray(&within, &ray, hit->share, &item)) {
            const esk_prop *prop = &props->lots[lot].props.items[item];
            const esk_float4_ray own = esk_float4_ray_of(
                unturned_by_prop(prop, origin - esk_float4_of_triple(prop->at)), unturned_by_prop(prop, travel));
            met = esk_ray_meets_mesh(&prop->mesh->rays, &own, takes_any, hit) ? prop : met;
            if (met && takes_any)
                return met;
        }
    }
    return met;
}
