#include "forest.h"

#include <stdlib.h>

/// Trees have their near model within this share of the models' reach. Each change of level is dithered over the last
/// part of its distance, as in shaders/frame.glsl.
#define NEAR_SHARE 0.36
#define FADING_SHARE 0.12

/// A shadow map with texels wider than these, in metres, is drawn without models, and without trees.
#define WIDEST_MODEL_TEXEL 0.12
#define WIDEST_TREE_TEXEL 5.0

typedef struct tree {
    float foot[3]; ///< From its plot's origin.
    float size, turn[2];
    uint8_t shape, chance;
} tree;

/// One of the four corners of an impostor.
typedef struct impostor_vertex {
    float centre[3];
    float radius, half_height;
    uint8_t shape, chance, corner[2];
} impostor_vertex;

/// A plot's trees.
typedef struct stand {
    double origin[3];
    float low[3], high[3];
    tree *trees;
    size_t count;
    tree_bounds bounds[TREE_SHAPES];
} stand;

typedef struct wood {
    plot plot;
    stand stand;
    GLuint array, buffer;
} wood;

typedef struct wood_job {
    plot_job base;
    stand stand;
    impostor_vertex *vertices;
} wood_job;

static void plant_tree(wood_job *work, const esk_tree *given, uint64_t id) {
    stand *in = &work->stand;
    const size_t n = in->count++;
    const float size = (float)given->size, radius = (float)given->radius, height = (float)given->height;
    tree *planted = &in->trees[n];
    *planted = (tree){{(float)(given->at.x - in->origin[0]), (float)(given->at.y - in->origin[1]), (float)given->at.z},
                      size,
                      {(float)cos(given->rotation * DEGREE), (float)sin(given->rotation * DEGREE)},
                      (uint8_t)((int)given->species * ESK_TREE_VARIATIONS + given->variation),
                      (uint8_t)(id >> 24)};
    in->bounds[planted->shape] = (tree_bounds){radius / size, height / size};
    const float *foot = planted->foot;
    for (int k = 0; k < 3; k++) {
        const float low = foot[k] - radius, high = foot[k] + (k == 2 ? height : radius);
        in->low[k] = n > 0 ? fminf(in->low[k], low) : low, in->high[k] = n > 0 ? fmaxf(in->high[k], high) : high;
    }
    for (size_t corner = 0; corner < 4; corner++)
        work->vertices[4 * n + corner] = (impostor_vertex){{foot[0], foot[1], foot[2] + height / 2},
                                                           radius,
                                                           height / 2,
                                                           planted->shape,
                                                           planted->chance,
                                                           {corner & 1 ? UINT8_MAX : 0, corner & 2 ? UINT8_MAX : 0}};
}

/// Of too many trees it keeps those with the lowest ids, which is an even thinning.
static esk_status run_wood_job(job *running) {
    wood_job *work = (wood_job *)running;
    const esk_layer *layer = running->land->materials.trees;
    esk_features *found;
    SCENE_TRY(esk_find_features(running->world, layer->name, &work->base.area, &found, &running->error));
    const size_t count = (size_t)fmin((double)esk_feature_count(found), MOST_TREES_A_PLOT);
    work->stand.origin[0] = work->base.area.x.low, work->stand.origin[1] = work->base.area.y.low;
    work->stand.trees = malloc((count + 1) * sizeof *work->stand.trees);
    work->vertices = malloc((count + 1) * 4 * sizeof *work->vertices);
    const bool has_room = work->stand.trees && work->vertices;
    for (size_t n = 0; n < count && has_room; n++) {
        const esk_feature *point = esk_feature_at(found, n);
        const esk_tree given = esk_tree_of(point, layer->attribute_names, layer->attribute_count);
        plant_tree(work, &given, point->id);
    }
    esk_features_destroy(found);
    return has_room ? ESK_OK : out_of_memory(&running->error);
}

static void clean_wood_job(job *cleaned) {
    wood_job *work = (wood_job *)cleaned;
    free(work->stand.trees);
    free(work->vertices);
}

static void take_wood(plot *to, job *from) {
    wood_job *work = (wood_job *)from;
    wood *made = (wood *)to;
    made->stand = work->stand, work->stand.trees = NULL;
    to->is_occupied = made->stand.count > 0, to->bytes = 4 * made->stand.count * sizeof *work->vertices;
    if (!to->is_occupied)
        return;
    glGenVertexArrays(1, &made->array);
    glBindVertexArray(made->array);
    glGenBuffers(1, &made->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, made->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)to->bytes, work->vertices, GL_STATIC_DRAW);
    attribute_point(0, 3, GL_FLOAT, sizeof *work->vertices, offsetof(impostor_vertex, centre));
    attribute_point(1, 2, GL_FLOAT, sizeof *work->vertices, offsetof(impostor_vertex, radius));
    attribute_point(2, 4, GL_UNSIGNED_BYTE, sizeof *work->vertices, offsetof(impostor_vertex, shape));
}

static void empty_wood(plot *emptied) {
    wood *cleared = (wood *)emptied;
    free(cleared->stand.trees);
    glDeleteVertexArrays(1, &cleared->array);
    glDeleteBuffers(1, &cleared->buffer);
    cleared->stand = (stand){0}, cleared->array = cleared->buffer = 0;
}

const plot_kind forest_plots = {256,       0,         sizeof(wood), sizeof(wood_job), run_wood_job, clean_wood_job,
                                take_wood, empty_wood};

esk_status forest_stock(const plots *all, nursery *from, programs *set, esk_error *error) {
    tree_bounds wanted[TREE_SHAPES] = {0};
    for (size_t n = 0; n < all->shown.count; n++) {
        const tree_bounds *bounds = ((const wood *)plot_shown(all, n))->stand.bounds;
        for (int shape = 0; shape < TREE_SHAPES; shape++)
            wanted[shape] = bounds[shape].height > 0 ? bounds[shape] : wanted[shape];
    }
    return nursery_grow(from, wanted, set, error);
}

static float share_within(double reach, double away) {
    return (float)clamp((reach - away) / (FADING_SHARE * reach), 0, 1);
}

static void list_copies(const stand *of, float grown, nursery *to, const pass *in) {
    const double reach = in->quality->model_reach;
    float origin[3];
    lens_offset(&in->view, of->origin, origin);
    for (const tree *one = of->trees; one < of->trees + of->count; one++) {
        const float radius = of->bounds[one->shape].radius * one->size,
                    height = of->bounds[one->shape].height * one->size;
        const float *foot = one->foot, at[3] = {origin[0] + foot[0], origin[1] + foot[1], origin[2] + foot[2]};
        const float away = sqrtf(at[0] * at[0] + at[1] * at[1] + (at[2] + height / 2) * (at[2] + height / 2));
        if (away >= reach || !lens_sees(&in->view, of->origin, (float[]){foot[0] - radius, foot[1] - radius, foot[2]},
                                        (float[]){foot[0] + radius, foot[1] + radius, foot[2] + height}))
            continue;
        const float ends[TREE_LEVELS + 1] = {0, share_within(NEAR_SHARE * reach, away), share_within(reach, away)};
        for (int level = 0; level < TREE_LEVELS; level++) {
            mesh_copy *copy =
                ends[level] < ends[level + 1] ? list_add(&to->copies[one->shape][level], 1, sizeof *copy) : NULL;
            if (copy)
                *copy = (mesh_copy){{at[0], at[1], at[2]},
                                    {grown * one->size, grown * one->size, grown * one->size},
                                    {one->turn[0], one->turn[1]},
                                    {ends[level], ends[level + 1]},
                                    {255, 255, 255, one->chance}};
        }
    }
}

static void draw_models(const plots *all, nursery *from, pass *in) {
    for (size_t n = 0; n < all->shown.count; n++) {
        const wood *shown = plot_shown(all, n);
        const double *eye = in->view.eye;
        if (distance_to_square(eye[0], eye[1], shown->plot.piece.key.i, shown->plot.piece.key.j, forest_plots.width) <
            in->quality->model_reach)
            list_copies(&shown->stand, shown->plot.share, from, in);
    }
    for (int level = 0; level < TREE_LEVELS; level++)
        for (int shape = 0; shape < TREE_SHAPES; shape++) {
            list *copies = &from->copies[shape][level];
            if (copies->count > 0 && programs_use(in->programs, PROGRAM_MODEL, in->options | OPTION_TREES))
                mesh_draw_copies(&from->models[shape][level], copies->items, copies->count, from->scratch, in);
            copies->count = 0;
        }
}

static void draw_impostors(const plots *all, const nursery *from, bool has_models, pass *in) {
    const GLuint program = programs_use(in->programs, PROGRAM_IMPOSTOR, in->options);
    if (!program)
        return;
    const GLint offset_place = glGetUniformLocation(program, "offset"),
                grown_place = glGetUniformLocation(program, "grown");
    glUniform1f(glGetUniformLocation(program, "has_models"), has_models);
    texture_bind(UNIT_TREE_COLORS, from->colors);
    texture_bind(UNIT_TREE_NORMALS, from->normals);
    for (size_t n = 0; n < all->shown.count; n++) {
        const wood *shown = plot_shown(all, n);
        const stand *trees = &shown->stand;
        if (trees->count == 0 || !lens_sees(&in->view, trees->origin, trees->low, trees->high))
            continue;
        float offset[3];
        lens_offset(&in->view, trees->origin, offset);
        glUniform3fv(offset_place, 1, offset);
        glUniform1f(grown_place, shown->plot.share);
        glBindVertexArray(shown->array);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, from->quads);
        glDrawElements(GL_TRIANGLES, (GLsizei)(6 * trees->count), GL_UNSIGNED_SHORT, NULL);
        in->triangles += 2 * trees->count, in->trees += trees->count;
    }
}

void forest_draw(const plots *all, nursery *from, pass *in) {
    if (all->shown.count == 0 || !from->quads || in->texel > WIDEST_TREE_TEXEL)
        return;
    const bool has_models =
        in->quality->model_reach > 0 && (in->camera || (in->quality->is_fine && in->texel <= WIDEST_MODEL_TEXEL));
    if (has_models)
        draw_models(all, from, in);
    draw_impostors(all, from, has_models, in);
}
