#include "nursery.h"

#include <stdlib.h>

/// shaders/impostor.glsl has the same: the views of a shape, the degrees between them, and the cells along the texture.
enum { VIEWS = 4, VIEW_STEP = 26, CELLS = 16, CELL_SIDE = 96, PICTURES_SIDE = CELLS * CELL_SIDE, SMALLEST_LEVEL = 4 };

/// A picture fills this much of its cell, so that its smaller levels do not bleed into the next.
#define CELL_SHARE (15.0 / 16)

static GLuint make_pictures(texture_unit unit, GLenum attachment) {
    const GLuint texture = texture_make(unit, GL_RGBA8, PICTURES_SIDE, PICTURES_SIDE, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, SMALLEST_LEVEL);
    glGenerateMipmap(GL_TEXTURE_2D);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static esk_status open_nursery(nursery *opened, esk_error *error) {
    static const uint16_t corners[6] = {0, 1, 3, 0, 3, 2};
    const size_t count = 6 * (size_t)MOST_TREES_A_PLOT;
    uint16_t *indices = malloc(count * sizeof *indices);
    if (!indices)
        return out_of_memory(error);
    for (size_t n = 0; n < count; n++)
        indices[n] = (uint16_t)(n / 6 * 4 + corners[n % 6]);
    glGenBuffers(1, &opened->scratch);
    glGenBuffers(1, &opened->quads);
    glBindBuffer(GL_COPY_WRITE_BUFFER, opened->quads);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices, GL_STATIC_DRAW);
    free(indices);

    glGenFramebuffers(1, &opened->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, opened->framebuffer);
    opened->colors = make_pictures(UNIT_TREE_COLORS, GL_COLOR_ATTACHMENT0);
    opened->normals = make_pictures(UNIT_TREE_NORMALS, GL_COLOR_ATTACHMENT1);
    opened->depth = attach_storage(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0, PICTURES_SIDE, PICTURES_SIDE);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClearColor(0, 0, 0, 0);
    glClearDepth(1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    opened->bytes = (size_t)PICTURES_SIDE * PICTURES_SIDE * 13;
    return ESK_OK;
}

static esk_status make_model(nursery *in, int shape, int level, esk_error *error) {
    esk_model *model;
    SCENE_TRY(esk_model_tree((esk_species)(shape / ESK_TREE_VARIATIONS), shape % ESK_TREE_VARIATIONS,
                             (esk_model_level)level, NULL, &model, error));
    mesh_draft draft = {0};
    const esk_status status = draft_mesh(&draft, &model->mesh, model->colors, error);
    if (status == ESK_OK)
        mesh_upload(&in->models[shape][level], &draft);
    in->bytes += in->models[shape][level].bytes;
    draft_free(&draft);
    esk_model_destroy(model);
    return status;
}

static void take_pictures(const nursery *in, int shape, tree_bounds bounds) {
    const mesh_copy upright = {{0, 0, -bounds.height / 2}, {1, 1, 1}, {1, 0}, {0, 1}, {255, 255, 255, 255}};
    for (int view = 0; view < VIEWS; view++) {
        const double level = cos(view * VIEW_STEP * DEGREE), down = sin(view * VIEW_STEP * DEGREE);
        const double tall = bounds.height / 2 * level + bounds.radius * down;
        pass taking = {
            lens_parallel((double[]){0, 0, 0}, (double[]){0, level, -down},
                          (double[]){bounds.radius / CELL_SHARE, tall / CELL_SHARE, bounds.height + bounds.radius}),
            .camera = NULL};
        frame_block block = {0};
        block_upload(&block, &taking.view);
        const int cell = shape * VIEWS + view;
        glViewport(cell % CELLS * CELL_SIDE, cell / CELLS * CELL_SIDE, CELL_SIDE, CELL_SIDE);
        mesh_draw_copies(&in->models[shape][ESK_MODEL_NEAR], &upright, 1, in->scratch, &taking);
    }
}

static esk_status grow_shape(nursery *in, int shape, tree_bounds bounds, programs *set, esk_error *error) {
    if (!in->framebuffer)
        SCENE_TRY(open_nursery(in, error));
    for (int level = 0; level < TREE_LEVELS; level++)
        SCENE_TRY(make_model(in, shape, level, error));
    glBindFramebuffer(GL_FRAMEBUFFER, in->framebuffer);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LESS);
    if (programs_use(set, PROGRAM_MODEL, OPTION_BAKING))
        take_pictures(in, shape, bounds);
    in->is_grown[shape] = true;
    return ESK_OK;
}

esk_status nursery_grow(nursery *in, const tree_bounds wanted[TREE_SHAPES], programs *set, esk_error *error) {
    bool has_grown = false;
    for (int shape = 0; shape < TREE_SHAPES; shape++)
        if (wanted[shape].height > 0 && !in->is_grown[shape]) {
            SCENE_TRY(grow_shape(in, shape, wanted[shape], set, error));
            has_grown = true;
        }
    if (has_grown) {
        texture_bind(UNIT_TREE_COLORS, in->colors);
        glGenerateMipmap(GL_TEXTURE_2D);
        texture_bind(UNIT_TREE_NORMALS, in->normals);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    return ESK_OK;
}

void nursery_close(nursery *closed) {
    for (int shape = 0; shape < TREE_SHAPES; shape++)
        for (int level = 0; level < TREE_LEVELS; level++) {
            mesh_free(&closed->models[shape][level]);
            list_free(&closed->copies[shape][level]);
        }
    glDeleteTextures(2, (GLuint[]){closed->colors, closed->normals});
    glDeleteBuffers(2, (GLuint[]){closed->quads, closed->scratch});
    glDeleteRenderbuffers(1, &closed->depth);
    glDeleteFramebuffers(1, &closed->framebuffer);
}
