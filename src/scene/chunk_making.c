// Making a chunk: sampling the world without its edits, and then applying those. So a later edit needs only the last
// step.
#include "scene/chunk.h"

#include "base/float_mode.h"
#include "base/maths.h"
#include "geometry/height_mesh.h"
#include "world/edits.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

/// The planes of a draft: the heights, the water, and then the chosen layers.
enum { FIRST_CHOSEN_PLANE = 2, MOST_PLANES = FIRST_CHOSEN_PLANE + ESK_MAX_CHUNK_LAYERS };

typedef struct chunk_draft {
    const esk_chunk_order *order;
    esk_chunk chunk;
    esk_chunk_layer layers[ESK_MAX_CHUNK_LAYERS];
    esk_layer_buffer planes[MOST_PLANES]; ///< Each from the start of its rim.
    size_t plane_count;
    esk_features *found[ESK_MAX_CHUNK_LAYERS];
    esk_arena arena;
} chunk_draft;

static bool is_flat_field(const esk_layer *layer) {
    return layer && esk_holds_amounts(layer) && !layer->is_volume;
}

static esk_status keep_mesh_options(esk_chunk_options *options, esk_arena *arena, esk_error *error) {
    esk_mesh_options *kept;
    ESK_TAKE(kept, 1, arena, error);
    *kept = (esk_mesh_options)ESK_MESH_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(options->mesh, kept, sizeof *kept, "esk_mesh_options", error));
    kept->progress = (esk_progress){0};
    options->mesh = kept;
    return esk_check_mesh_request(options->cells + 1, options->cells + 1, kept, error);
}

esk_status esk_read_chunk_options(const esk_world *world, const esk_chunk_options *given, esk_chunk_options *options,
                                  esk_arena *arena, esk_error *error) {
    *options = (esk_chunk_options)ESK_CHUNK_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(given, options, sizeof *options, "esk_chunk_options", error));
    ESK_TRY(esk_begin_chunk((esk_chunk_key){0}, options->cells, options->ground_step, &(esk_chunk){0}, error));
    const esk_layer *height = esk_world_find_layer(world, "height", error);
    if (!is_flat_field(height))
        return height
                   ? ESK_FAIL(error, ESK_ERROR_ARGUMENT, "chunks need `height` to be a number at each place on the map")
                   : ESK_ERROR_ARGUMENT;
    if (options->layer_count > ESK_MAX_CHUNK_LAYERS)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a chunk holds at most %d layers, and %zu were chosen",
                        ESK_MAX_CHUNK_LAYERS, options->layer_count);
    if (options->layer_count > 0 && !options->layers)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the options count %zu layers, and point to none",
                        options->layer_count);
    esk_chunk_choice *choices;
    ESK_TAKE(choices, options->layer_count, arena, error);
    for (size_t k = 0; k < options->layer_count; k++) {
        const esk_layer *layer = esk_world_find_layer(world, options->layers[k].layer, error);
        if (!layer)
            return ESK_ERROR_ARGUMENT;
        if (layer->is_volume)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' varies with z, so a chunk cannot hold it as a layer",
                            layer->name);
        choices[k] = (esk_chunk_choice){layer->name, options->layers[k].coarsest_level};
    }
    options->layers = choices;
    ESK_TRY(esk_check_chunk_solid(world, options, error));
    return options->mesh ? keep_mesh_options(options, arena, error) : ESK_OK;
}

/// A chunk's samples, with the rim.
static esk_grid grid_of_chunk(const esk_chunk *chunk) {
    return (esk_grid){.size = sizeof(esk_grid),
                      .i0 = chunk->key.i * chunk->cells - 1,
                      .j0 = chunk->key.j * chunk->cells - 1,
                      .nx = chunk->stride,
                      .ny = chunk->stride,
                      .nz = 1,
                      .step = chunk->step,
                      .detail = esk_chunk_detail(chunk->key.level, chunk->step)};
}

/// Adds a plane to the draft, as a copy of `earlier` unless that is NULL.
static esk_status add_plane(chunk_draft *draft, const char *layer, const float *earlier, const float **plane,
                            esk_error *error) {
    const ptrdiff_t origin = esk_plane_origin(&draft->chunk);
    float *values;
    ESK_TAKE_RAW(values, esk_plane_samples(&draft->chunk), &draft->arena, error);
    if (earlier)
        memcpy(values, earlier - origin, esk_plane_samples(&draft->chunk) * sizeof *values);
    draft->planes[draft->plane_count++] = (esk_layer_buffer){layer, values};
    *plane = values + origin;
    return ESK_OK;
}

static esk_status lay_out_draft(chunk_draft *draft, esk_error *error) {
    const esk_chunk_order *order = draft->order;
    const esk_chunk *earlier = order->earlier;
    ESK_TRY(add_plane(draft, "height", earlier ? earlier->heights : NULL, &draft->chunk.heights, error));
    if (is_flat_field(esk_world_find_layer(order->world, "water", NULL)))
        ESK_TRY(add_plane(draft, "water", earlier ? earlier->water : NULL, &draft->chunk.water, error));
    for (size_t k = 0; k < order->options->layer_count; k++) {
        const esk_chunk_choice *choice = &order->options->layers[k];
        const esk_layer *layer = esk_world_find_layer(order->world, choice->layer, error);
        draft->layers[k] = (esk_chunk_layer){layer->name, layer->kind, .attribute_count = layer->attribute_count,
                                             .shape = layer->shape};
        if (layer->kind != ESK_KIND_FEATURES && order->key.level <= choice->coarsest_level)
            ESK_TRY(add_plane(draft, layer->name, earlier ? earlier->layers[k].values : NULL, &draft->layers[k].values,
                              error));
    }
    draft->chunk.layers = draft->layers;
    draft->chunk.layer_count = order->options->layer_count;
    return ESK_OK;
}

static int64_t hold_index(int64_t index, int64_t low, int64_t high) {
    return index < low ? low : ESK_MIN(index, high);
}

/// Gives each sample of the `whole` the nearest of those of `part`.
static void spread_part(const esk_grid *part, const esk_grid *whole, const float *packed, float *values) {
    for (int64_t j = 0; j < whole->ny; j++)
        for (int64_t i = 0; i < whole->nx; i++)
            values[j * whole->nx + i] = packed[hold_index(whole->j0 + j - part->j0, 0, part->ny - 1) * part->nx +
                                               hold_index(whole->i0 + i - part->i0, 0, part->nx - 1)];
}

/// Samples past the limit of the world repeat those at the limit.
static esk_status sample_planes_of(chunk_draft *draft, const esk_world *world, esk_error *error) {
    const esk_grid whole = grid_of_chunk(&draft->chunk);
    int64_t last = (int64_t)(ESK_MAX_COORDINATE / whole.step);
    last -= (double)last * whole.step > ESK_MAX_COORDINATE;
    esk_grid part = whole;
    part.i0 = hold_index(whole.i0, -last, last),
    part.nx = (int)(hold_index(whole.i0 + whole.nx - 1, -last, last) - part.i0 + 1);
    part.j0 = hold_index(whole.j0, -last, last),
    part.ny = (int)(hold_index(whole.j0 + whole.ny - 1, -last, last) - part.j0 + 1);
    part.progress = draft->order->progress;
    ESK_TRY(esk_sample_grid_layers(world, draft->planes, draft->plane_count, &part, error));
    for (size_t k = 0; k < draft->plane_count && (part.nx < whole.nx || part.ny < whole.ny); k++) {
        const float *packed = esk_arena_copy(&draft->arena, draft->planes[k].values,
                                             (size_t)part.nx * (size_t)part.ny * sizeof(float), error);
        if (!packed)
            return ESK_ERROR_MEMORY;
        spread_part(&part, &whole, packed, draft->planes[k].values);
    }
    return ESK_OK;
}

static esk_interval side_of_chunk(const esk_chunk *chunk, int64_t index) {
    return (esk_interval){
        esk_clamp((double)(index * chunk->cells) * chunk->step, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE),
        esk_clamp((double)((index + 1) * chunk->cells) * chunk->step, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE)};
}

static esk_status list_layer(chunk_draft *draft, const esk_world *world, size_t k, esk_error *error) {
    const esk_chunk *chunk = &draft->chunk, *earlier = draft->order->earlier;
    esk_chunk_layer *layer = &draft->layers[k];
    const esk_area_query query = {sizeof query,
                                  side_of_chunk(chunk, chunk->key.i),
                                  side_of_chunk(chunk, chunk->key.j),
                                  grid_of_chunk(chunk).detail,
                                  draft->order->progress,
                                  false};
    if (!earlier)
        ESK_TRY(esk_find_features(world, layer->name, &query, &draft->found[k], error));
    layer->feature_count = earlier ? earlier->layers[k].feature_count : esk_feature_count(draft->found[k]);
    esk_feature *features;
    ESK_TAKE(features, layer->feature_count, &draft->arena, error);
    for (size_t n = 0; n < layer->feature_count; n++)
        features[n] = earlier ? earlier->layers[k].features[n] : *esk_feature_at(draft->found[k], n);
    layer->features = features;
    return ESK_OK;
}

static esk_status edit_features(chunk_draft *draft, esk_edit_span edits, esk_chunk_layer *layer, esk_error *error) {
    esk_feature *features = (esk_feature *)layer->features;
    esk_vertex *points;
    size_t kept = 0;
    ESK_TAKE(points, layer->feature_count, &draft->arena, error);
    for (size_t n = 0; n < layer->feature_count; n++) {
        if (esk_is_removed(edits, features[n].id))
            continue;
        if (layer->shape == ESK_SHAPE_POINT) {
            points[n] = *features[n].vertices;
            features[n].vertices = &points[n];
            ESK_TRY(esk_edit_vertex(edits, &points[n], error));
        }
        features[kept++] = features[n];
    }
    layer->feature_count = kept;
    return ESK_OK;
}

static esk_status fill_draft(chunk_draft *draft, esk_error *error) {
    const esk_chunk_order *order = draft->order;
    const esk_world *plain = esk_unedited_world(order->world);
    const esk_grid grid = grid_of_chunk(&draft->chunk);
    esk_edit_span edits = esk_edits_of(order->world);
    edits.first = order->earlier ? order->earlier->edit_count : 0;
    draft->chunk.edit_count = edits.end;
    if (!order->earlier)
        ESK_TRY(sample_planes_of(draft, plain, error));
    for (const esk_layer_buffer *plane = draft->planes; plane < draft->planes + draft->plane_count; plane++)
        ESK_TRY(esk_edit_grid(edits, esk_world_find_layer(plain, plane->layer, NULL), &grid, plane->values, error));
    for (size_t k = 0; k < draft->chunk.layer_count; k++) {
        if (draft->layers[k].kind != ESK_KIND_FEATURES || order->key.level > order->options->layers[k].coarsest_level)
            continue;
        ESK_TRY(list_layer(draft, plain, k, error));
        if (edits.first < edits.end)
            ESK_TRY(edit_features(draft, edits, &draft->layers[k], error));
    }
    return ESK_OK;
}

static esk_status mesh_draft(chunk_draft *draft, esk_error *error) {
    esk_chunk *chunk = &draft->chunk;
    const esk_height_grid heights = {sizeof heights,        chunk->heights, chunk->cells + 1,     chunk->cells + 1,
                                     (size_t)chunk->stride, chunk->step,    {chunk->x, chunk->y}, true};
    esk_mesh_options options = *draft->order->options->mesh;
    options.max_error = ldexp(options.max_error, chunk->key.level);
    esk_mesh *ground, *water = NULL;
    ESK_TRY(esk_triangulate_heights(&heights, &options, draft->arena.memory, &ground, error));
    chunk->mesh = ground;
    if (chunk->water)
        ESK_TRY(esk_triangulate_water(&heights, chunk->water, &options, draft->arena.memory, &water, error));
    chunk->water_mesh = water;
    return ESK_OK;
}

static esk_status draft_and_seal(chunk_draft *draft, const esk_chunk **chunk, esk_error *error) {
    const esk_chunk_order *order = draft->order;
    ESK_TRY(esk_begin_chunk(order->key, order->options->cells, ldexp(order->options->ground_step, order->key.level),
                            &draft->chunk, error));
    ESK_TRY(lay_out_draft(draft, error));
    ESK_TRY(fill_draft(draft, error));
    if (order->options->mesh)
        ESK_TRY(mesh_draft(draft, error));
    if (order->options->solid_z.low < order->options->solid_z.high)
        ESK_TRY(esk_mesh_chunk_solid(order, &draft->chunk, error));
    return esk_seal_chunk(&draft->chunk, esk_unedited_world(order->world), draft->arena.memory, chunk, error);
}

esk_status esk_build_chunk(const esk_chunk_order *order, const esk_chunk **chunk, esk_error *error) {
    chunk_draft draft = {order, .arena = {.memory = esk_world_memory(order->world)}};
    const esk_status status = draft_and_seal(&draft, chunk, error);
    for (size_t k = 0; k < ESK_COUNT(draft.found); k++)
        esk_features_destroy(draft.found[k]);
    if (status != ESK_OK)
        esk_destroy_chunk_meshes(&draft.chunk);
    esk_arena_clear(&draft.arena);
    return status;
}

esk_status esk_chunk_make(const esk_world *world, const esk_chunk_options *options, esk_chunk_key key,
                          const esk_chunk **chunk, esk_error *error) {
    if (chunk)
        *chunk = NULL;
    if (!world || !chunk)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world or the place for its chunk is NULL");
    esk_arena arena = {.memory = esk_world_memory(world)};
    esk_chunk_options settled;
    const esk_float_mode mode = esk_float_mode_enter();
    esk_status status = esk_read_chunk_options(world, options, &settled, &arena, error);
    if (status == ESK_OK)
        status = esk_build_chunk(&(esk_chunk_order){world, &settled, .key = key}, chunk, error);
    esk_float_mode_leave(mode);
    esk_arena_clear(&arena);
    return status;
}

static int compare_feature_id(const void *id, const void *feature) {
    const uint64_t a = *(const uint64_t *)id, b = ((const esk_feature *)feature)->id;
    return (a > b) - (a < b);
}

const esk_feature *esk_chunk_feature(const esk_chunk_layer *layer, uint64_t id) {
    if (layer->feature_count == 0)
        return NULL;
    return bsearch(&id, layer->features, layer->feature_count, sizeof *layer->features, compare_feature_id);
}

/// It goes through the edits or the features, whichever are fewer.
static bool loses_feature(const esk_chunk_layer *layer, esk_edit_span edits) {
    const bool has_fewer_edits = edits.end - edits.first < layer->feature_count;
    for (size_t n = 0; !has_fewer_edits && n < layer->feature_count; n++)
        if (esk_is_removed(edits, layer->features[n].id))
            return true;
    for (size_t n = edits.first; has_fewer_edits && n < edits.end; n++) {
        const esk_edit *edit = esk_edits_at(edits.list, n);
        if (edit->kind == ESK_EDIT_REMOVE && esk_chunk_feature(layer, edit->id))
            return true;
    }
    return false;
}

static bool is_layer_touched(const esk_chunk *chunk, const esk_world *world, esk_edit_span edits, const char *name) {
    const double reach = (chunk->cells + 1) * chunk->step;
    return esk_edits_touch(edits, esk_world_find_layer(world, name, NULL),
                           (esk_interval){chunk->x - chunk->step, chunk->x + reach},
                           (esk_interval){chunk->y - chunk->step, chunk->y + reach});
}

bool esk_chunk_is_touched(const esk_chunk *chunk, const esk_world *world, size_t since) {
    esk_edit_span edits = esk_edits_of(world);
    edits.first = since;
    bool is_touched = is_layer_touched(chunk, world, edits, "height") ||
                      (chunk->water && is_layer_touched(chunk, world, edits, "water")) ||
                      esk_chunk_solid_is_touched(chunk, world, since);
    for (size_t k = 0; k < chunk->layer_count && !is_touched; k++)
        is_touched = chunk->layers[k].values ? is_layer_touched(chunk, world, edits, chunk->layers[k].name)
                                             : loses_feature(&chunk->layers[k], edits);
    return is_touched;
}
