// The public calls that make models: their arguments, the two passes, and the one block that holds the result.
#include "places/model.h"

#include "base/float_mode.h"
#include "base/memory.h"

/// A feature with a vertex further out than this, in metres, has no model.
#define FURTHEST_MODELLED 2e9

enum { TREE_SIZE, TREE_ROTATION, TREE_SPECIES, TREE_ATTRIBUTES };
static const char *const tree_attributes[TREE_ATTRIBUTES] = {"size", "rotation", "species"};

/// The start of a model's block. Its arrays follow.
typedef struct model_block {
    esk_model model;
    esk_allocator allocator;
} model_block;

/// Where a layer keeps the attributes that a kind of model reads; SIZE_MAX for those that it lacks.
typedef struct attribute_places {
    size_t count, at[ESK_HOUSE_ATTRIBUTES];
} attribute_places;

typedef struct model_job {
    const esk_feature *const *features;
    size_t count;
    esk_model_options options;
    attribute_places places;
    const esk_tree *tree; ///< NULL, or what the one feature is.
} model_job;

static attribute_places place_attributes(esk_model_kind kind, const char *const *names, size_t name_count) {
    static const struct {
        const char *const *names;
        size_t count;
    } wanted[] = {[ESK_MODEL_BUILDING] = {esk_house_attributes, ESK_HOUSE_ATTRIBUTES},
                  [ESK_MODEL_ROAD] = {esk_way_attributes, ESK_WAY_ATTRIBUTES},
                  [ESK_MODEL_TREE] = {tree_attributes, TREE_ATTRIBUTES}};
    attribute_places places = {.count = wanted[kind].count};
    for (size_t n = 0; n < places.count; n++) {
        places.at[n] = SIZE_MAX;
        for (size_t k = 0; names && k < name_count; k++)
            if (names[k] && strcmp(names[k], wanted[kind].names[n]) == 0)
                places.at[n] = k;
    }
    return places;
}

static void read_placed_attributes(const attribute_places *places, const esk_feature *feature,
                                   double values[ESK_HOUSE_ATTRIBUTES]) {
    for (size_t n = 0; n < ESK_HOUSE_ATTRIBUTES; n++) {
        const bool is_given = n < places->count && places->at[n] != SIZE_MAX && feature && feature->attributes;
        values[n] = is_given && isfinite(feature->attributes[places->at[n]]) ? feature->attributes[places->at[n]] : NAN;
    }
}

static bool can_be_modelled(const esk_feature *feature) {
    if (!feature || !feature->vertices)
        return false;
    for (const esk_vertex *at = feature->vertices; at < feature->vertices + feature->vertex_count; at++)
        if (!esk_is_within(*at, FURTHEST_MODELLED))
            return false;
    return feature->vertex_count > 0;
}

static void read_tree(const esk_feature *point, const double *attributes, esk_tree *tree) {
    *tree = (esk_tree){
        .at = can_be_modelled(point) ? point->vertices[0] : (esk_vertex){0},
        .species = (esk_species)esk_attribute_choice(attributes[TREE_SPECIES], ESK_SPECIES_SPRUCE, ESK_SPECIES_COUNT),
        .variation = point ? (int)(esk_mix(point->id) % ESK_TREE_VARIATIONS) : 0,
        .size = esk_attribute_within(attributes[TREE_SIZE], 1, 0.05, 20),
        .rotation = esk_attribute_within(attributes[TREE_ROTATION], 0, -1e6, 1e6),
    };
    esk_measure_tree(tree);
}

esk_tree esk_tree_of(const esk_feature *point, const char *const *attribute_names, size_t attribute_count) {
    const esk_float_mode mode = esk_float_mode_enter();
    const attribute_places places = place_attributes(ESK_MODEL_TREE, attribute_names, attribute_count);
    double attributes[ESK_HOUSE_ATTRIBUTES];
    esk_tree tree;
    read_placed_attributes(&places, point, attributes);
    read_tree(point, attributes, &tree);
    esk_float_mode_leave(mode);
    return tree;
}

static void turn_triple(float triple[3], esk_vertex turn, double scale, esk_vertex shift) {
    const double x = triple[0], y = triple[1], z = triple[2];
    triple[0] = (float)(scale * (x * turn.x - y * turn.y) + shift.x);
    triple[1] = (float)(scale * (x * turn.y + y * turn.x) + shift.y);
    triple[2] = (float)(scale * z + shift.z);
}

static void sketch_tree_copy(esk_sketch *sketch, const esk_tree *tree) {
    const esk_vertex shift = sketch->shift, turn = esk_bearing(tree->rotation);
    const size_t first = (size_t)sketch->vertex_count;
    sketch->shift = (esk_vertex){0};
    esk_sketch_tree(sketch, tree->species, tree->variation);
    for (size_t n = first; sketch->model && n < sketch->vertex_count; n++) {
        turn_triple(sketch->model->mesh.positions + 3 * n, turn, tree->size, shift);
        turn_triple(sketch->model->mesh.normals + 3 * n, turn, 1, (esk_vertex){0});
    }
}

static void sketch_feature(esk_sketch *sketch, const model_job *job, const esk_feature *feature, esk_vertex origin) {
    if (!can_be_modelled(feature))
        return;
    double attributes[ESK_HOUSE_ATTRIBUTES];
    read_placed_attributes(&job->places, feature, attributes);
    sketch->shift = esk_minus(feature->vertices[0], origin);
    sketch->level = job->options.level;
    if (job->options.kind == ESK_MODEL_BUILDING) {
        esk_sketch_building(sketch, feature, attributes);
    } else if (job->options.kind == ESK_MODEL_ROAD) {
        esk_sketch_road(sketch, feature, attributes);
    } else {
        esk_tree tree;
        read_tree(feature, attributes, &tree);
        sketch_tree_copy(sketch, job->tree ? job->tree : &tree);
    }
}

static esk_vertex origin_of_job(const model_job *job) {
    const double *given = job->options.origin;
    for (size_t n = 0; !given && n < job->count; n++)
        if (can_be_modelled(job->features[n]))
            return job->features[n]->vertices[0];
    return given ? (esk_vertex){given[0], given[1], given[2]} : (esk_vertex){0};
}

static esk_status allocate_model(const model_job *job, const esk_sketch *counted, esk_model **model, esk_error *error) {
    const uint64_t bytes = sizeof(model_block) + (uint64_t)job->count * sizeof(size_t) +
                           counted->vertex_count * (6 * sizeof(float) + sizeof(esk_coat)) +
                           counted->triangle_count * 3 * sizeof(uint32_t);
    esk_memory memory;
    esk_memory_init(&memory, job->options.allocator, 0);
    model_block *block = esk_allocate(&memory, (size_t)ESK_MIN(bytes, SIZE_MAX), 1, error);
    if (!block)
        return ESK_ERROR_MEMORY;
    *block = (model_block){.model = {.feature_count = job->count, .triangle_ends = (size_t *)(block + 1)},
                           .allocator = memory.allocator};
    esk_mesh *mesh = &block->model.mesh;
    mesh->positions = (void *)(block->model.triangle_ends + job->count);
    mesh->normals = mesh->positions + 3 * counted->vertex_count;
    mesh->indices = (void *)(mesh->normals + 3 * counted->vertex_count);
    block->model.colors = (uint8_t *)(mesh->indices + 3 * counted->triangle_count);
    *model = &block->model;
    return ESK_OK;
}

static void widen_to_positions(float ends[2][3], const float *positions, size_t first, size_t end) {
    for (const float *position = positions + 3 * first; position < positions + 3 * end; position += 3)
        for (size_t axis = 0; axis < 3; axis++) {
            ends[0][axis] = ESK_MIN(ends[0][axis], position[axis]);
            ends[1][axis] = ESK_MAX(ends[1][axis], position[axis]);
        }
}

static void fill_model(const model_job *job, esk_vertex origin, esk_model *model) {
    esk_sketch sketch = {.model = model};
    float ends[2][3] = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (size_t n = 0; n < job->count; n++) {
        const size_t first = (size_t)sketch.vertex_count;
        sketch_feature(&sketch, job, job->features[n], origin);
        widen_to_positions(ends, model->mesh.positions, first, (size_t)sketch.vertex_count);
        model->triangle_ends[n] = (size_t)sketch.triangle_count;
    }
    esk_mesh *mesh = &model->mesh;
    mesh->origin[0] = origin.x, mesh->origin[1] = origin.y, mesh->origin[2] = origin.z;
    mesh->vertex_count = (size_t)sketch.vertex_count, mesh->triangle_count = (size_t)sketch.triangle_count;
    if (mesh->triangle_count > 0)
        model->bounds = (esk_box){.x = {origin.x + ends[0][0], origin.x + ends[1][0]},
                                  .y = {origin.y + ends[0][1], origin.y + ends[1][1]},
                                  .z = {origin.z + ends[0][2], origin.z + ends[1][2]}};
}

static esk_status count_and_fill(const model_job *job, esk_model **model, esk_error *error) {
    const esk_vertex origin = origin_of_job(job);
    if (!esk_is_within(origin, FURTHEST_MODELLED))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a model's origin must be finite, and within the world");
    esk_sketch counted = {0};
    for (size_t n = 0; n < job->count; n++) {
        sketch_feature(&counted, job, job->features[n], origin);
        if (counted.vertex_count >= UINT32_MAX)
            return ESK_FAIL(error, ESK_ERROR_LIMIT,
                            "the first %zu models have more vertices than 32-bit indices can count: ask for fewer",
                            n + 1);
    }
    ESK_TRY(allocate_model(job, &counted, model, error));
    fill_model(job, origin, *model);
    return ESK_OK;
}

static esk_status run_model_job(model_job *job, const esk_model_options *options, esk_model **model, esk_error *error) {
    if (!model)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the model is NULL");
    *model = NULL;
    job->options = (esk_model_options)ESK_MODEL_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(options, &job->options, sizeof job->options, "esk_model_options", error));
    ESK_TRY(esk_check_allocator(job->options.allocator, error));
    if ((unsigned)job->options.kind > ESK_MODEL_TREE)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no kind of model %d", (int)job->options.kind);
    if ((unsigned)job->options.level > ESK_MODEL_SOLID)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no level of model %d", (int)job->options.level);
    if (!job->features && job->count > 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the features to model are NULL");
    if (job->tree && !esk_species_name(job->tree->species))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no species %d", (int)job->tree->species);
    if (job->tree && (unsigned)job->tree->variation >= ESK_TREE_VARIATIONS)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a tree's variation is from 0 to %d, not %d",
                        ESK_TREE_VARIATIONS - 1, job->tree->variation);
    job->places = place_attributes(job->options.kind, job->options.attribute_names, job->options.attribute_count);
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = count_and_fill(job, model, error);
    esk_float_mode_leave(mode);
    return status;
}

esk_status esk_model_features(const esk_feature *const *features, size_t count, const esk_model_options *options,
                              esk_model **model, esk_error *error) {
    return run_model_job(&(model_job){.features = features, .count = count}, options, model, error);
}

esk_status esk_model_tree(esk_species species, int variation, esk_model_level level, const esk_allocator *allocator,
                          esk_model **model, esk_error *error) {
    const esk_tree tree = {.species = species, .variation = variation, .size = 1};
    const esk_feature *point = &(esk_feature){.vertices = &tree.at, .vertex_count = 1};
    const esk_model_options options = {
        .size = sizeof options, .kind = ESK_MODEL_TREE, .level = level, .allocator = allocator};
    return run_model_job(&(model_job){.features = &point, .count = 1, .tree = &tree}, &options, model, error);
}

void esk_model_destroy(esk_model *model) {
    if (!model)
        return;
    esk_memory uncounted;
    esk_memory_init(&uncounted, &((model_block *)model)->allocator, 0);
    esk_release(&uncounted, model);
}
