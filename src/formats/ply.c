// Stanford PLY: binary, with z up. Positions are floats, or doubles for a mesh far from the origin.
#include "formats/mesh_file.h"
#include "formats/scratch_file.h"
#include "formats/text.h"

#include <inttypes.h>
#include <string.h>

enum { PLY_VERTICES, PLY_FACES };

static bool needs_doubles(const esk_mesh_file *out) {
    return out->anchor[0] != 0 || out->anchor[1] != 0 || out->anchor[2] != 0;
}

static esk_status begin_ply(esk_mesh_file *out) {
    ESK_TRY(esk_scratch_open(&out->waiting[PLY_VERTICES], out->file, out->error));
    return esk_scratch_open(&out->waiting[PLY_FACES], out->file, out->error);
}

static esk_status write_ply_vertex(esk_mesh_file *out, const esk_mesh_part *part, size_t vertex) {
    const float *position = &part->mesh->positions[3 * vertex];
    const double far[3] = {out->anchor[0] + position[0], out->anchor[1] + position[1], out->anchor[2] + position[2]};
    char record[sizeof far + 3 * sizeof(float) + 3];
    const size_t position_size = needs_doubles(out) ? sizeof far : 3 * sizeof(float), normal_size = 3 * sizeof(float);
    memcpy(record, needs_doubles(out) ? (const void *)far : position, position_size);
    memcpy(record + position_size, &part->mesh->normals[3 * vertex], normal_size);
    if (part->colors)
        memcpy(record + position_size + normal_size, &part->colors[3 * vertex], 3);
    const size_t size = position_size + normal_size + (part->colors ? 3 : 0);
    return esk_output_write(&out->waiting[PLY_VERTICES], record, size, out->error);
}

static esk_status add_to_ply(esk_mesh_file *out, const esk_mesh_part *part) {
    for (size_t vertex = 0; vertex < part->mesh->vertex_count; vertex++)
        ESK_TRY(write_ply_vertex(out, part, vertex));
    for (size_t triangle = 0; triangle < part->mesh->triangle_count; triangle++) {
        char record[1 + 3 * sizeof(uint32_t)] = {3};
        memcpy(record + 1, &part->mesh->indices[3 * triangle], 3 * sizeof(uint32_t));
        ESK_TRY(esk_output_write(&out->waiting[PLY_FACES], record, sizeof record, out->error));
    }
    return ESK_OK;
}

static esk_status end_ply(esk_mesh_file *out) {
    esk_text header = {.arena = out->arena, .error = out->error};
    esk_say(&header, "ply\nformat binary_little_endian 1.0\n");
    esk_say(&header, "comment Made by esker. In metres: x is east, y is north and z is up.\n");
    esk_say(&header, "element vertex %" PRIu64 "\n", out->vertex_count);
    for (const char *axis = "xyz"; *axis; axis++)
        esk_say(&header, "property %s %c\n", needs_doubles(out) ? "double" : "float", *axis);
    esk_say(&header, "property float nx\nproperty float ny\nproperty float nz\n");
    if (out->has_colors)
        esk_say(&header, "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    esk_say(&header, "element face %" PRIu64 "\n", out->triangle_count);
    esk_say(&header, "property list uchar uint vertex_indices\nend_header\n");
    ESK_TRY(esk_flush_text(&header, out->file));
    ESK_TRY(esk_scratch_copy(&out->waiting[PLY_VERTICES], out->file, out->error));
    return esk_scratch_copy(&out->waiting[PLY_FACES], out->file, out->error);
}

const esk_mesh_format esk_ply_format = {
    .extension = ".ply",
    .encoding = "binary PLY with z up",
    .usual_colors = ESK_COLORS_VERTICES,
    .takes_colors = true,
    .is_welded = true,
    .has_anchor = true,
    .begin = begin_ply,
    .add = add_to_ply,
    .end = end_ply,
};
