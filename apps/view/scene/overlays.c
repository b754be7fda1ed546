#include "overlays.h"

/// How many straight strokes a line on the ground, a ring and an edge of a frustum are made of.
enum { LINE_STROKES = 192, RING_STROKES = 96, EDGE_STROKES = 32 };

#define FRUSTUM_COLOR 0xffd23cU

typedef struct stroke {
    float from[3], to[3]; ///< From the camera.
    uint8_t color[4];
} stroke;

/// Draws strokes from each place that it is given to the next.
typedef struct pen {
    list *strokes;
    const lens *view;
    uint32_t color;
    bool is_down;
    float at[3];
} pen;

static void make_cube(mesh *cube) {
    mesh_draft draft = {0};
    bool has_room = true;
    for (uint32_t face = 0; face < 6 && has_room; face++) {
        const uint32_t axis = face / 2, corners[6] = {0, 1, 3, 0, 3, 2};
        const float sign = face % 2 ? -1 : 1;
        float normal[3] = {0}, position[3];
        position[axis] = normal[axis] = sign;
        for (int corner = 0; corner < 4 && has_room; corner++) {
            position[(axis + 1) % 3] = corner & 1 ? sign : -sign, position[(axis + 2) % 3] = corner & 2 ? 1 : -1;
            has_room = draft_vertex(&draft, position, normal, (uint8_t[]){210, 210, 210, ESK_FINISH_MATTE});
        }
        uint32_t *indices = has_room ? list_add(&draft.indices, 6, sizeof *indices) : NULL;
        has_room = indices;
        for (int n = 0; n < 6 && indices; n++)
            indices[n] = 4 * face + corners[n];
    }
    if (has_room)
        mesh_upload(cube, &draft);
    draft_free(&draft);
}

static void open_kit(overlay_kit *kit) {
    if (kit->scratch)
        return;
    make_cube(&kit->cube);
    glGenBuffers(1, &kit->scratch);
    glGenVertexArrays(1, &kit->line_array);
    glBindVertexArray(kit->line_array);
    glBindBuffer(GL_ARRAY_BUFFER, kit->scratch);
    attribute_point(0, 3, GL_FLOAT, sizeof(stroke), offsetof(stroke, from));
    attribute_point(1, 3, GL_FLOAT, sizeof(stroke), offsetof(stroke, to));
    attribute_point(2, 4, GL_UNSIGNED_BYTE, sizeof(stroke), offsetof(stroke, color));
    for (GLuint index = 0; index < 3; index++)
        glVertexAttribDivisor(index, 1);
}

void overlays_draw_boxes(overlay_kit *kit, const scene_overlays *overlays, pass *in) {
    kit->copies.count = 0;
    mesh_copy *copies = overlays->box_count > 0 ? list_add(&kit->copies, overlays->box_count, sizeof *copies) : NULL;
    if (!copies || !programs_use(in->programs, PROGRAM_MODEL, in->options))
        return;
    open_kit(kit);
    for (size_t n = 0; n < overlays->box_count; n++) {
        const scene_box *box = &overlays->boxes[n];
        copies[n] = (mesh_copy){.scale = {box->half_size[0], box->half_size[1], box->half_size[2]},
                                .turn = {1, 0},
                                .kept = {0, 1},
                                .tint[3] = 255};
        lens_offset(&in->view, box->centre, copies[n].offset);
        store_color(box->color, copies[n].tint);
    }
    mesh_draw_copies(&kit->cube, copies, overlays->box_count, kit->scratch, in);
}

static void move_pen(pen *with, const double place[3]) {
    stroke drawn = {{with->at[0], with->at[1], with->at[2]}, .color[3] = 255};
    lens_offset(with->view, place, drawn.to);
    lens_offset(with->view, place, with->at);
    store_color(with->color, drawn.color);
    stroke *added = with->is_down ? list_add(with->strokes, 1, sizeof *added) : NULL;
    if (added)
        *added = drawn;
    with->is_down = true;
}

static void move_on_ground(pen *with, const esk_stream *stream, double x, double y) {
    esk_ground ground;
    if (esk_stream_ground(stream, x, y, &ground))
        move_pen(with, (double[]){x, y, ground.water});
    else
        with->is_down = false;
}

static void trace_frustum(pen *with, const esk_camera *camera, double reach) {
    const lens view = lens_of_camera(camera, 1);
    const double up = reach * tan(camera->field_of_view * DEGREE / 2), right = up * camera->width / camera->height;
    double corners[5][3];
    for (int n = 0; n < 5; n++)
        for (int k = 0; k < 3; k++)
            corners[n][k] = view.eye[k] + reach * view.forward[k] +
                            (n == 1 || n == 2 ? right : -right) * view.right[k] + (n & 2 ? up : -up) * view.up[k];
    for (int edge = 0; edge < 8; edge++) {
        const double *from = edge < 4 ? view.eye : corners[edge - 3], *to = corners[edge % 4];
        with->is_down = false;
        for (int n = 0; n <= EDGE_STROKES; n++) {
            const double share = (double)n / EDGE_STROKES;
            move_pen(with, (double[]){from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share,
                                      from[2] + (to[2] - from[2]) * share});
        }
    }
}

static void trace_on_ground(pen *with, const scene_overlays *overlays, const esk_stream *stream) {
    for (size_t k = 0; k < overlays->line_count; k++) {
        const scene_line *line = &overlays->lines[k];
        with->color = line->color, with->is_down = false;
        for (int n = 0; n <= LINE_STROKES; n++)
            move_on_ground(with, stream, line->from[0] + (line->to[0] - line->from[0]) * n / LINE_STROKES,
                           line->from[1] + (line->to[1] - line->from[1]) * n / LINE_STROKES);
    }
    with->color = overlays->ring_color, with->is_down = false;
    for (int n = 0; n <= RING_STROKES && overlays->ring_radius > 0; n++)
        move_on_ground(with, stream,
                       overlays->ring_centre[0] + overlays->ring_radius * cos(2 * M_PI * n / RING_STROKES),
                       overlays->ring_centre[1] + overlays->ring_radius * sin(2 * M_PI * n / RING_STROKES));
}

void overlays_draw_lines(overlay_kit *kit, const scene_overlays *overlays, const esk_stream *stream,
                         const esk_camera *frozen, double frozen_reach, pass *in) {
    pen with = {&kit->strokes, &in->view, .color = FRUSTUM_COLOR};
    kit->strokes.count = 0;
    if (frozen)
        trace_frustum(&with, frozen, frozen_reach);
    trace_on_ground(&with, overlays, stream);
    if (kit->strokes.count == 0 || !programs_use(in->programs, PROGRAM_LINE, in->options & OPTION_WRITES_DEPTH))
        return;
    open_kit(kit);
    glBindVertexArray(kit->line_array);
    glBindBuffer(GL_ARRAY_BUFFER, kit->scratch);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(kit->strokes.count * sizeof(stroke)), kit->strokes.items,
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)kit->strokes.count);
}

void overlays_close(overlay_kit *closed) {
    mesh_free(&closed->cube);
    glDeleteBuffers(1, &closed->scratch);
    glDeleteVertexArrays(1, &closed->line_array);
    list_free(&closed->copies);
    list_free(&closed->strokes);
}
