// The models of trees, roads and buildings for a mesh file: beside the ground, or as a file of their own.
#include "export/mesh_bake.h"

#include "export/feature_patches.h"
#include "formats/raster.h"
#include "graph/placement.h"
#include "places/model_tree.h"
#include "world/feature_squares.h"

#include <string.h>

/// Beside the ground, features are asked for at a detail of the window's side over this, which thins a very wide one.
#define MODEL_DETAILS_TO_A_SIDE 1024

/// How far a trunk runs on below its point, beyond the mesh's error, for the ground between the samples. In steps.
#define ROOT_STEPS 0.25

/// Metres from its centre line within which the widest road lies, even at a bend.
#define ROAD_MODEL_REACH 85

/// By esk_model_kind. Unless told, a window that is wider than each of `widest`, in metres, gets a coarser level.
static const struct modelled_layer {
    const char *name;
    esk_shape shape;
    esk_part_kind part;
    double widest[2];
} modelled_layers[] = {
    [ESK_MODEL_BUILDING] = {"buildings", ESK_SHAPE_POLYGON, ESK_PART_BUILDINGS, {1200, 5000}},
    [ESK_MODEL_ROAD] = {"roads", ESK_SHAPE_LINE, ESK_PART_ROADS, {1200, 5000}},
    [ESK_MODEL_TREE] = {"trees", ESK_SHAPE_POINT, ESK_PART_TREE, {400, 2000}},
};

/// One layer on its way to the file.
typedef struct model_export {
    esk_mesh_bake *bake;
    const esk_layer *layer;
    esk_model_options options;
    esk_interval x, y; ///< The window.
    uint64_t count;    ///< Of the features so far.
    bool has_tree[ESK_TREE_MODELS];
    esk_arena arena; ///< For one part.
} model_export;

bool esk_is_modelled(const esk_layer *layer, esk_model_kind *kind) {
    for (*kind = 0; *kind < ESK_COUNT(modelled_layers); ++*kind)
        if (layer->kind == ESK_KIND_FEATURES && layer->shape == modelled_layers[*kind].shape &&
            strcmp(layer->name, modelled_layers[*kind].name) == 0)
            return true;
    return false;
}

/// A road is cut off at the window's sides, to the nearest triangle.
static bool keeps_triangle(const model_export *job, const esk_mesh *mesh, const uint32_t corners[3]) {
    double middle[2] = {mesh->origin[0], mesh->origin[1]};
    if (job->options.kind != ESK_MODEL_ROAD)
        return true;
    for (size_t k = 0; k < 6; k++)
        middle[k % 2] += mesh->positions[3 * (size_t)corners[k / 2] + k % 2] / 3.0;
    return esk_area_owns((esk_area){job->x, job->y}, middle[0], middle[1]);
}

/// Writes the triangles that are kept, and only their vertices.
static esk_status write_model_part(model_export *job, const esk_model *model, esk_mesh_part part) {
    esk_mesh_bake *bake = job->bake;
    const esk_mesh *from = &model->mesh;
    const uint64_t first = bake->format->is_welded ? bake->out.vertex_count : 0;
    if (first + from->vertex_count > INT32_MAX)
        return esk_refuse_large_mesh(&bake->out, "2147483647 vertices");
    esk_mesh kept = {0};
    uint32_t *numbers; // From 1.
    uint8_t *colors;
    ESK_TAKE(numbers, from->vertex_count, &job->arena, bake->out.error);
    ESK_TAKE_RAW(colors, 3 * from->vertex_count, &job->arena, bake->out.error);
    ESK_TAKE_RAW(kept.positions, 3 * from->vertex_count, &job->arena, bake->out.error);
    ESK_TAKE_RAW(kept.normals, 3 * from->vertex_count, &job->arena, bake->out.error);
    ESK_TAKE_RAW(kept.indices, 3 * from->triangle_count, &job->arena, bake->out.error);
    for (const uint32_t *corners = from->indices; corners < from->indices + 3 * from->triangle_count; corners += 3) {
        if (!keeps_triangle(job, from, corners))
            continue;
        for (size_t k = 0; k < 3; k++) {
            const size_t old = corners[k];
            if (numbers[old] == 0) {
                memcpy(kept.positions + 3 * kept.vertex_count, from->positions + 3 * old, 3 * sizeof(float));
                memcpy(kept.normals + 3 * kept.vertex_count, from->normals + 3 * old, 3 * sizeof(float));
                memcpy(colors + 3 * kept.vertex_count, model->colors + 4 * old, 3);
                numbers[old] = (uint32_t)++kept.vertex_count;
            }
            kept.indices[3 * kept.triangle_count + k] = (uint32_t)first + numbers[old] - 1;
        }
        kept.triangle_count++;
    }
    part.mesh = &kept;
    part.colors = job->layer != bake->layer || bake->out.has_colors ? colors : NULL;
    return esk_add_mesh_part(bake, &part);
}

/// Takes over the model.
static esk_status write_model(model_export *job, esk_model *model, esk_mesh_part part) {
    const esk_status status = write_model_part(job, model, part);
    esk_arena_clear(&job->arena);
    esk_model_destroy(model);
    return status;
}

static esk_status write_model_batch(void *context, const esk_feature **features, size_t count) {
    model_export *job = context;
    size_t owned = 0;
    for (size_t n = 0; n < count; n++)
        if (job->options.kind != ESK_MODEL_BUILDING ||
            esk_area_owns((esk_area){job->x, job->y}, features[n]->vertices->x, features[n]->vertices->y))
            features[owned++] = features[n];
    esk_model *model;
    ESK_TRY(esk_model_features(features, owned, &job->options, &model, job->bake->out.error));
    for (size_t n = 0; n < owned; n++)
        job->count += model->triangle_ends[n] > (n > 0 ? model->triangle_ends[n - 1] : 0);
    if (job->options.kind == ESK_MODEL_ROAD) // So that simplified ground does not hide it.
        for (size_t n = 0; n < model->mesh.vertex_count; n++)
            model->mesh.positions[3 * n + 2] += (float)job->bake->report->max_error;
    return write_model(job, model, (esk_mesh_part){.kind = modelled_layers[job->options.kind].part});
}

static esk_status write_tree_model(model_export *job, const esk_tree *tree, int number) {
    const esk_mesh_bake *bake = job->bake;
    esk_model *model;
    ESK_TRY(esk_model_tree(tree->species, tree->variation, job->options.level, job->options.allocator, &model,
                           bake->out.error));
    const float deeper = (float)fmin(bake->report->max_error + ROOT_STEPS * bake->window->step, model->bounds.z.high);
    for (size_t n = 0; n < model->mesh.vertex_count; n++)
        if (model->mesh.positions[3 * n + 2] < -ESK_TREE_ROOT / 2)
            model->mesh.positions[3 * n + 2] -= deeper;
    return write_model(job, model, (esk_mesh_part){.kind = ESK_PART_TREE, .tree_model = number});
}

static esk_status plant_tree_copy(void *context, const esk_feature *feature) {
    model_export *job = context;
    esk_mesh_bake *bake = job->bake;
    const esk_tree tree = esk_tree_of(feature, job->layer->attribute_names, job->layer->attribute_count);
    const int number = (int)tree.species * ESK_TREE_VARIATIONS + tree.variation;
    if (job->options.level == ESK_MODEL_SOLID && tree.trunk_radius == 0)
        return ESK_OK;
    if (!job->has_tree[number])
        ESK_TRY(write_tree_model(job, &tree, number));
    job->has_tree[number] = true, job->count++;
    const esk_tree_copy copy = {
        {(float)(tree.at.x - bake->out.anchor[0]), (float)(tree.at.y - bake->out.anchor[1]), (float)tree.at.z},
        (float)tree.size,
        (float)tree.rotation};
    return bake->format->add_tree(&bake->out, number, copy);
}

static esk_model_level level_for_window(const esk_mesh_bake *bake, esk_model_kind kind) {
    const double side = esk_longer_side(bake->window), *widest = modelled_layers[kind].widest;
    if (bake->style.has_model_level)
        return bake->style.model_level;
    return (esk_model_level)((side > widest[0]) + (side > widest[1]));
}

/// A road whose centre line is outside the window may have triangles in it. The window becomes one larger cell.
static void widen_for_roads(const model_export *job, esk_grid *window) {
    window->i0 = window->j0 = 0, window->nx = window->ny = 2;
    window->x_offset = fmax(job->x.low - ROAD_MODEL_REACH, -ESK_MAX_COORDINATE);
    window->y_offset = fmax(job->y.low - ROAD_MODEL_REACH, -ESK_MAX_COORDINATE);
    window->step = floor(fmin(job->x.high + ROAD_MODEL_REACH, ESK_MAX_COORDINATE) - window->x_offset);
    window->y_step = floor(fmin(job->y.high + ROAD_MODEL_REACH, ESK_MAX_COORDINATE) - window->y_offset);
}

esk_status esk_write_mesh_models(esk_mesh_bake *bake, esk_model_kind kind, esk_progress progress) {
    const esk_layer *layer = esk_world_find_layer(bake->world, modelled_layers[kind].name, NULL);
    if (!layer || !esk_is_modelled(layer, &kind))
        return ESK_OK;
    esk_grid window = *bake->window;
    window.progress = progress;
    if (layer != bake->layer) {
        const double square_steps = esk_feature_square(bake->world, layer) / window.step;
        bake->report->lacks_models[kind] =
            ((window.nx - 1) / square_steps + 1) * ((window.ny - 1) / square_steps + 1) > ESK_MAX_MODEL_SQUARES;
        if (bake->report->lacks_models[kind])
            return ESK_OK;
        window.detail = fmax(window.detail, esk_longer_side(&window) / MODEL_DETAILS_TO_A_SIDE);
    }
    const esk_vertex corner = esk_window_origin(&window);
    model_export job = {.bake = bake,
                        .layer = layer,
                        .options = {.size = sizeof job.options,
                                    .kind = kind,
                                    .level = level_for_window(bake, kind),
                                    .attribute_names = layer->attribute_names,
                                    .attribute_count = layer->attribute_count,
                                    .origin = bake->out.anchor,
                                    .allocator = &bake->out.arena->memory->allocator},
                        .x = {corner.x, corner.x + (window.nx - 1) * window.step},
                        .y = {corner.y, corner.y + (window.ny - 1) * window.step},
                        .arena.memory = bake->out.arena->memory};
    if (kind == ESK_MODEL_ROAD)
        widen_for_roads(&job, &window);
    const esk_status status =
        kind == ESK_MODEL_TREE && bake->format->add_tree
            ? esk_visit_features(bake->world, layer, &window, plant_tree_copy, &job, bake->out.error)
            : esk_visit_feature_batches(bake->world, layer, &window, write_model_batch, &job, bake->out.error);
    bake->report->model_counts[kind] = job.count;
    return status;
}
