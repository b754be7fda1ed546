#include "formats/vox.h"

#include <string.h>

#define VOX_VERSION 150

/// A chunk's name, the size of its contents and the size of its children.
#define VOX_HEAD_SIZE 12
#define VOX_MAIN_START 8

bool esk_is_vox(const esk_output_file *file) {
    return esk_output_has_extension(file, ".vox");
}

static esk_status put_vox_head(esk_output_file *file, const char *name, uint64_t size, uint64_t children,
                               esk_error *error) {
    ESK_TRY(esk_output_write(file, name, 4, error));
    return esk_output_write(file, (const uint32_t[]){(uint32_t)size, (uint32_t)children}, 8, error);
}

static esk_status put_vox_chunk(esk_output_file *file, const char *name, const void *contents, size_t size,
                                esk_error *error) {
    ESK_TRY(put_vox_head(file, name, size, 0, error));
    return esk_output_write(file, contents, size, error);
}

esk_status esk_begin_vox(esk_vox_file *vox, esk_error *error) {
    ESK_TRY(esk_output_write(vox->file, "VOX ", 4, error));
    ESK_TRY(esk_output_write(vox->file, &(int32_t){VOX_VERSION}, 4, error));
    return put_vox_head(vox->file, "MAIN", 0, 0, error);
}

esk_status esk_begin_vox_model(esk_vox_file *vox, esk_vox_model model, esk_error *error) {
    ESK_PUSH(vox->models, vox->arena, error, model);
    const int32_t size[] = {model.size[0], model.size[1], model.size[2]};
    ESK_TRY(put_vox_chunk(vox->file, "SIZE", size, sizeof size, error));
    vox->voxels_start = vox->file->position;
    return put_vox_chunk(vox->file, "XYZI", &(int32_t){0}, 4, error);
}

esk_status esk_add_voxels(esk_vox_file *vox, const esk_voxel *voxels, size_t count, esk_error *error) {
    return esk_output_write(vox->file, voxels, count * sizeof *voxels, error);
}

esk_status esk_end_vox_model(esk_vox_file *vox, esk_error *error) {
    const uint64_t end = vox->file->position, size = end - vox->voxels_start - VOX_HEAD_SIZE;
    ESK_TRY(esk_output_seek(vox->file, vox->voxels_start, error));
    ESK_TRY(put_vox_head(vox->file, "XYZI", size, 0, error));
    ESK_TRY(esk_output_write(vox->file, &(uint32_t){(uint32_t)(size / sizeof(esk_voxel) - 1)}, 4, error));
    return esk_output_seek(vox->file, end, error);
}

/// A transform and the shape under it. A model is placed by its middle voxel, and the whole stands on the origin.
static esk_status put_vox_placement(const esk_vox_file *vox, int32_t index, esk_error *error) {
    const esk_vox_model *model = &vox->models.items[index];
    char move[48];
    const int32_t length =
        snprintf(move, sizeof move, "%d %d %d", model->first[0] + model->size[0] / 2 - vox->size[0] / 2,
                 model->first[1] + model->size[1] / 2 - vox->size[1] / 2, model->first[2] + model->size[2] / 2);
    // Its id, no attributes, its child, a reserved -1, its layer, and one frame of one pair, whose key has two letters.
    const int32_t id = 2 + 2 * index, transform[] = {id, 0, id + 1, -1, 0, 1, 1, 2};
    ESK_TRY(put_vox_head(vox->file, "nTRN", sizeof transform + 2 + sizeof length + (size_t)length, 0, error));
    ESK_TRY(esk_output_write(vox->file, transform, sizeof transform, error));
    ESK_TRY(esk_output_write(vox->file, "_t", 2, error));
    ESK_TRY(esk_output_write(vox->file, &length, sizeof length, error));
    ESK_TRY(esk_output_write(vox->file, move, (size_t)length, error));
    const int32_t shape[] = {id + 1, 0, 1, index, 0};
    return put_vox_chunk(vox->file, "nSHP", shape, sizeof shape, error);
}

static esk_status put_vox_scene(const esk_vox_file *vox, esk_error *error) {
    const int32_t count = (int32_t)vox->models.count, root[] = {0, 0, 1, -1, -1, 1, 0}, group[] = {1, 0, count};
    ESK_TRY(put_vox_chunk(vox->file, "nTRN", root, sizeof root, error));
    ESK_TRY(put_vox_head(vox->file, "nGRP", sizeof group + 4 * (size_t)count, 0, error));
    ESK_TRY(esk_output_write(vox->file, group, sizeof group, error));
    for (int32_t n = 0; n < count; n++)
        ESK_TRY(esk_output_write(vox->file, &(int32_t){2 + 2 * n}, 4, error));
    for (int32_t n = 0; n < count; n++)
        ESK_TRY(put_vox_placement(vox, n, error));
    const int32_t layer[] = {0, 0, -1};
    return put_vox_chunk(vox->file, "LAYR", layer, sizeof layer, error);
}

esk_status esk_end_vox(esk_vox_file *vox, const uint32_t palette[ESK_VOX_COLORS], esk_error *error) {
    ESK_TRY(put_vox_scene(vox, error));
    uint8_t colors[ESK_VOX_COLORS + 1][4] = {{0}};
    for (int n = 0; n < ESK_VOX_COLORS; n++)
        memcpy(colors[n],
               (uint8_t[]){(uint8_t)(palette[n] >> 16), (uint8_t)(palette[n] >> 8), (uint8_t)palette[n], 255}, 4);
    ESK_TRY(put_vox_chunk(vox->file, "RGBA", colors, sizeof colors, error));
    const uint64_t children = vox->file->position - VOX_MAIN_START - VOX_HEAD_SIZE;
    ESK_TRY(esk_output_seek(vox->file, VOX_MAIN_START, error));
    return put_vox_head(vox->file, "MAIN", 0, children, error);
}
