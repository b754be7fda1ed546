#include "terrain.h"

#include <stdlib.h>

enum { PLACES, POINTS, INDICES };

/// The surface is exactly the ground within this many steps of the camera.
#define EXACT_STEPS 24

/// The outermost clipmap is this many of the coarsest chunks wide, which holds all that is ever in reach.
#define WIDEST_RING 16.0
#define MOST_RINGS 30

#define MOST_ROAM_TRIANGLES 131072

typedef struct sorted_draw {
    float distance;
    const esk_lod_draw *draw;
} sorted_draw;

void terrain_clear(terrain *cleared) {
    esk_lod_destroy(cleared->lod);
    cleared->lod = NULL;
}

static void delete_arrays(terrain *of) {
    glDeleteVertexArrays(1, &of->array);
    glDeleteBuffers(COUNT_OF(of->buffers), of->buffers);
    glDeleteTextures(1, &of->point_texture);
    of->point_texture = 0;
}

void terrain_close(terrain *closed) {
    terrain_clear(closed);
    delete_arrays(closed);
    list_free(&closed->draws);
}

esk_status terrain_update(terrain *of, const land *on, esk_lod_method method, int ring_cells, const esk_camera *camera,
                          double seconds, esk_error *error) {
    esk_camera viewer = *camera;
    ring_cells = (int)clamp(ring_cells, 64, fmax(16 * floor(on->nearness * on->cells / 4), 64));
    if (method != of->method || (method == ESK_LOD_CLIPMAPS && ring_cells != of->ring_cells))
        terrain_clear(of);
    if (!of->lod) {
        esk_lod_options options = ESK_LOD_OPTIONS_DEFAULT;
        options.method = of->method = method, options.ring_cells = of->ring_cells = ring_cells;
        options.ring_count =
            (int)fmin(on->top_level + 1 + fmax(ceil(log2(WIDEST_RING * on->cells / ring_cells)), 1), MOST_RINGS);
        options.ground_radius = EXACT_STEPS * on->ground_step;
        options.max_triangles = method == ESK_LOD_ROAM ? MOST_ROAM_TRIANGLES : 0;
        SCENE_TRY(esk_lod_create(on->stream, &options, &of->lod, error));
        viewer.is_cut = true;
    }
    return esk_lod_update(of->lod, &viewer, seconds, error);
}

static void fill_buffer(terrain *of, int buffer, size_t bytes, const void *data) {
    const GLenum target = buffer == INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
    glBindBuffer(target, of->buffers[buffer]);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_DYNAMIC_DRAW);
    of->bytes += bytes;
}

static void upload_whole(terrain *of, const esk_lod_frame *frame) {
    delete_arrays(of);
    glGenVertexArrays(1, &of->array);
    glGenBuffers(COUNT_OF(of->buffers), of->buffers);
    glBindVertexArray(of->array);
    of->bytes = 0;
    fill_buffer(of, INDICES, frame->index_count * sizeof *frame->indices, frame->indices);
    if (frame->rings) {
        of->point_texture = texture_make(UNIT_POINTS, GL_RGBA32UI, 2 * (int)frame->row_length,
                                         (int)(frame->point_count / frame->row_length), GL_UNSIGNED_INT, frame->points);
        of->bytes += frame->point_count * sizeof *frame->points;
        return;
    }
    fill_buffer(of, PLACES, frame->point_count * 2 * sizeof *frame->places, frame->places);
    attribute_point(0, 2, GL_FLOAT, 0, 0);
    fill_buffer(of, POINTS, frame->point_count * sizeof *frame->points, frame->points);
    attribute_point(1, 4, GL_UNSIGNED_INT, sizeof *frame->points, offsetof(esk_lod_point, to));
    attribute_point(2, 4, GL_UNSIGNED_INT, sizeof *frame->points, offsetof(esk_lod_point, from));
}

static void upload_runs(GLuint buffer, const esk_lod_change *changes, size_t count, size_t item_size,
                        const void *items) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    for (const esk_lod_change *change = changes; change < changes + count; change++)
        glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(change->first * item_size),
                        (GLsizeiptr)(change->count * item_size), (const char *)items + change->first * item_size);
}

static void upload_rectangles(const terrain *of, const esk_lod_frame *frame) {
    texture_bind(UNIT_POINTS, of->point_texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 2 * (GLint)frame->row_length);
    for (size_t n = 0; n < frame->point_change_count; n++) {
        const esk_lod_change *change = &frame->point_changes[n];
        glTexSubImage2D(GL_TEXTURE_2D, 0, 2 * (GLint)(change->first % frame->row_length),
                        (GLint)(change->first / frame->row_length), 2 * (GLsizei)change->count, (GLsizei)change->rows,
                        GL_RGBA_INTEGER, GL_UNSIGNED_INT, frame->points + change->first);
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

bool terrain_upload(terrain *of) {
    const esk_lod_frame *frame = esk_lod_frame_of(of->lod);
    if (frame->is_new)
        upload_whole(of, frame);
    if (frame->index_change_count > 0)
        upload_runs(of->buffers[INDICES], frame->index_changes, frame->index_change_count, sizeof *frame->indices,
                    frame->indices);
    if (frame->point_change_count > 0 && frame->rings) {
        upload_rectangles(of, frame);
    } else if (frame->point_change_count > 0) {
        upload_runs(of->buffers[POINTS], frame->point_changes, frame->point_change_count, sizeof *frame->points,
                    frame->points);
        upload_runs(of->buffers[PLACES], frame->point_changes, frame->point_change_count, 2 * sizeof *frame->places,
                    frame->places);
    }
    return !frame->is_settled;
}

static int compare_draws(const void *a, const void *b) {
    const sorted_draw *first = a, *second = b;
    if (first->distance != second->distance)
        return first->distance > second->distance ? 1 : -1;
    return (first->draw > second->draw) - (first->draw < second->draw);
}

/// Near land goes first, so that what it hides is not shaded.
static void list_draws(terrain *of, const pass *in) {
    const esk_lod_frame *frame = esk_lod_frame_of(of->lod);
    const esk_lod_draw *draws;
    size_t count;
    of->draws.count = 0;
    if (esk_lod_draws(of->lod, in->camera, &draws, &count, NULL) != ESK_OK)
        return;
    for (const esk_lod_draw *draw = draws; draw < draws + count; draw++) {
        if (!in->camera && !lens_sees(&in->view, frame->origin, draw->low, draw->high))
            continue;
        sorted_draw *sorted = list_add(&of->draws, 1, sizeof *sorted);
        if (sorted)
            *sorted = (sorted_draw){fabsf(draw->low[0] + draw->high[0]) + fabsf(draw->low[1] + draw->high[1]), draw};
    }
    if (in->camera && of->draws.count > 1)
        qsort(of->draws.items, of->draws.count, sizeof(sorted_draw), compare_draws);
}

static void set_ring(GLuint program, const esk_lod_frame *frame, int level) {
    const esk_lod_ring *ring = &frame->rings[level];
    glUniform1i(glGetUniformLocation(program, "level"), level);
    glUniform4i(glGetUniformLocation(program, "firsts"), ring->first[0], ring->first[1], ring->coarse_first[0],
                ring->coarse_first[1]);
    glUniform2fv(glGetUniformLocation(program, "centre"), 1, ring->centre);
    glUniform3f(glGetUniformLocation(program, "blending"), ring->blend_start, ring->blend_width, ring->fade);
}

static void issue_draws(const terrain *of, GLuint program, pass *in) {
    const esk_lod_frame *frame = esk_lod_frame_of(of->lod);
    const GLint placing = glGetUniformLocation(program, "placing");
    int level = -1;
    for (size_t n = 0; n < of->draws.count; n++) {
        const esk_lod_draw *draw = ((const sorted_draw *)of->draws.items)[n].draw;
        if (frame->rings && draw->level != level)
            set_ring(program, frame, level = draw->level);
        glUniform3f(placing, draw->offset[0], draw->offset[1], draw->scale);
        glDrawElementsBaseVertex(frame->has_strips ? GL_TRIANGLE_STRIP : GL_TRIANGLES, (GLsizei)draw->index_count,
                                 GL_UNSIGNED_INT, buffer_offset(draw->first_index * sizeof *frame->indices),
                                 (GLint)draw->base_vertex);
        in->triangles += draw->triangles;
    }
}

void terrain_draw(terrain *of, pass *in, bool is_wire) {
    const esk_lod_frame *frame = of->lod ? esk_lod_frame_of(of->lod) : NULL;
    const GLuint program =
        frame ? programs_use(in->programs, PROGRAM_TERRAIN, in->options | (frame->rings ? OPTION_CLIPMAPS : 0)) : 0;
    if (!program)
        return;
    list_draws(of, in);

    float origin[3];
    lens_offset(&in->view, frame->origin, origin);
    glUniform3fv(glGetUniformLocation(program, "origin"), 1, origin);
    glUniform1ui(glGetUniformLocation(program, "clock"), frame->clock);
    glUniform1i(glGetUniformLocation(program, "ring_cells"), frame->ring_cells);
    glUniform1i(glGetUniformLocation(program, "row_length"), (GLint)frame->row_length);
    glUniform1f(glGetUniformLocation(program, "wire"), is_wire);
    glBindVertexArray(of->array);
    texture_bind(UNIT_POINTS, of->point_texture);
    if (frame->rings)
        glEnable(GL_CLIP_DISTANCE0);
    if (frame->has_strips)
        glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(ESK_LOD_RESTART);
    issue_draws(of, program, in);
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_PRIMITIVE_RESTART);
}
