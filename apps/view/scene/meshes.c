#include "meshes.h"

#include <string.h>

enum { AT_VERTEX, AT_FACING, AT_PAINT, AT_OFFSET, AT_SCALE, AT_TURN_AND_KEPT, AT_TINT };

mesh_vertex *draft_vertex(mesh_draft *draft, const float position[3], const float normal[3], const uint8_t color[4]) {
    mesh_vertex *vertex = list_add(&draft->vertices, 1, sizeof *vertex);
    if (!vertex)
        return NULL;
    *vertex = (mesh_vertex){.water_level = NEVER_WET, .openness = INT8_MAX};
    for (int k = 0; k < 3; k++)
        vertex->position[k] = position[k], vertex->normal[k] = (int8_t)(INT8_MAX * clamp(normal[k], -1, 1));
    memcpy(vertex->color, color, sizeof vertex->color);
    return vertex;
}

esk_status draft_mesh(mesh_draft *draft, const esk_mesh *from, const uint8_t *colors, esk_error *error) {
    static const uint8_t white[4] = {255, 255, 255, ESK_FINISH_MATTE};
    const uint32_t first = (uint32_t)draft->vertices.count;
    memcpy(draft->origin, from->origin, sizeof draft->origin);
    for (size_t n = 0; n < from->vertex_count; n++)
        if (!draft_vertex(draft, from->positions + 3 * n, from->normals + 3 * n, colors ? colors + 4 * n : white))
            return out_of_memory(error);
    uint32_t *indices = list_add(&draft->indices, 3 * from->triangle_count, sizeof *indices);
    if (!indices)
        return out_of_memory(error);
    for (size_t n = 0; n < 3 * from->triangle_count; n++)
        indices[n] = first + from->indices[n];
    return ESK_OK;
}

void draft_free(mesh_draft *draft) {
    list_free(&draft->vertices);
    list_free(&draft->indices);
}

void mesh_upload(mesh *to, const mesh_draft *draft) {
    mesh_free(to);
    if (draft->indices.count == 0)
        return;
    const mesh_vertex *vertices = draft->vertices.items;
    for (int k = 0; k < 3; k++)
        to->origin[k] = draft->origin[k], to->low[k] = to->high[k] = vertices->position[k];
    for (const mesh_vertex *vertex = vertices; vertex < vertices + draft->vertices.count; vertex++)
        for (int k = 0; k < 3; k++) {
            to->low[k] = vertex->position[k] < to->low[k] ? vertex->position[k] : to->low[k];
            to->high[k] = vertex->position[k] > to->high[k] ? vertex->position[k] : to->high[k];
        }
    const size_t vertex_bytes = draft->vertices.count * sizeof *vertices;
    const size_t index_bytes = draft->indices.count * sizeof(uint32_t);
    to->triangles = draft->indices.count / 3, to->bytes = vertex_bytes + index_bytes;
    glGenVertexArrays(1, &to->array);
    glBindVertexArray(to->array);
    glGenBuffers(2, to->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, to->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, to->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, draft->indices.items, GL_STATIC_DRAW);
    attribute_point(AT_VERTEX, 4, GL_FLOAT, sizeof *vertices, offsetof(mesh_vertex, position));
    attribute_point(AT_FACING, 4, GL_BYTE, sizeof *vertices, offsetof(mesh_vertex, normal));
    attribute_point(AT_PAINT, 4, GL_UNSIGNED_BYTE, sizeof *vertices, offsetof(mesh_vertex, color));
}

void mesh_free(mesh *freed) {
    if (freed->array) {
        glDeleteVertexArrays(1, &freed->array);
        glDeleteBuffers(2, freed->buffers);
    }
    *freed = (mesh){0};
}

bool mesh_draw(const mesh *drawn, float low, float high, pass *in) {
    const bool has_middle = low <= 0.5F && high > 0.5F, has_pixels = in->camera ? low < high : has_middle;
    if (drawn->triangles == 0 || !has_pixels || !lens_sees(&in->view, drawn->origin, drawn->low, drawn->high))
        return false;
    float offset[3];
    lens_offset(&in->view, drawn->origin, offset);
    glBindVertexArray(drawn->array);
    glVertexAttrib3fv(AT_OFFSET, offset);
    glVertexAttrib3f(AT_SCALE, 1, 1, 1);
    glVertexAttrib4f(AT_TURN_AND_KEPT, 1, 0, low, high);
    glVertexAttrib4f(AT_TINT, 1, 1, 1, 1);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * drawn->triangles), GL_UNSIGNED_INT, NULL);
    in->triangles += drawn->triangles;
    return has_middle;
}

void mesh_draw_copies(const mesh *drawn, const mesh_copy *copies, size_t count, GLuint scratch, pass *in) {
    if (drawn->triangles == 0 || count == 0)
        return;
    glBindVertexArray(drawn->array);
    glBindBuffer(GL_ARRAY_BUFFER, scratch);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *copies), copies, GL_STREAM_DRAW);
    attribute_point(AT_OFFSET, 3, GL_FLOAT, sizeof *copies, offsetof(mesh_copy, offset));
    attribute_point(AT_SCALE, 3, GL_FLOAT, sizeof *copies, offsetof(mesh_copy, scale));
    attribute_point(AT_TURN_AND_KEPT, 4, GL_FLOAT, sizeof *copies, offsetof(mesh_copy, turn));
    attribute_point(AT_TINT, 4, GL_UNSIGNED_BYTE, sizeof *copies, offsetof(mesh_copy, tint));
    for (GLuint index = AT_OFFSET; index <= AT_TINT; index++)
        glVertexAttribDivisor(index, 1);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * drawn->triangles), GL_UNSIGNED_INT, NULL, (GLsizei)count);
    in->triangles += count * drawn->triangles;
}
