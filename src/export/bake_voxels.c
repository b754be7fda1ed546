// The palette comes from a coarse first look, by farthest-point clustering (Gonzalez, 1985). Then each model is sampled
// a slab at a time.
#include "export/bake_voxels.h"

#include "formats/vox.h"
#include "scene/window.h"

#define SLAB_SLICES 16
#define SLAB_SAMPLES ((size_t)ESK_VOX_SIDE * ESK_VOX_SIDE * SLAB_SLICES)

/// The first look has at most this many samples a side.
#define PALETTE_PROBES 48

#define REMEMBERED_COLORS 65536
#define BARE_ROCK 0xa39a8cU

typedef struct voxel_bake {
    const esk_file_job *job;
    const esk_layer *layer, *paint; ///< `paint` is NULL for bare rock.
    esk_vox_file vox;
    float *depths, *paints;
    esk_voxel *voxels;
    uint32_t palette[ESK_VOX_COLORS];
    int colors;
    uint32_t *remembered; ///< By a hash of the colour: the colour, and above it its index.
} voxel_bake;

esk_status esk_add_voxel_output(esk_file_job *job, size_t output, esk_error *error) {
    const esk_output *asked = &job->request.outputs[output];
    const esk_layer *layer = job->layers[output];
    const esk_grid *window = &job->window;
    esk_output_file *file = &job->files[output];
    if (layer->kind != ESK_KIND_FIELD && layer->kind != ESK_KIND_CONSTANT)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': voxels need a volume or a height, and '%s' is neither", asked->path,
                        layer->name);
    if (asked->encoding != ESK_ENCODING_USUAL || asked->is_south_first ||
        job->request.tiling.columns * job->request.tiling.rows > 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': voxels have no encoding, row order or tiles",
                        asked->path);
    if (window->nz < 2)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': voxels need a window with depth, such as 256x256x128", asked->path);
    if ((int64_t)window->nx * window->ny * window->nz > ESK_MAX_VOXELS)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a window of %dx%dx%d is past the limit of %d voxels in a .vox file",
                        window->nx, window->ny, window->nz, ESK_MAX_VOXELS);
    if (file->is_stream)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': it is a pipe or a device, and this file is not written in order",
                        asked->path);
    job->reports[output] = (esk_file_report){
        .path = asked->path, .layer = layer->name, .contents = ESK_CONTENTS_OTHER, .encoding = "MagicaVoxel models"};
    return esk_claim_file(job, file, &job->reports[output], error);
}

/// Leaves `depths` positive in the voxels that are filled.
static esk_status sample_voxels(const voxel_bake *bake, const esk_grid *grid, esk_error *error) {
    const esk_layer_buffer buffers[] = {{bake->layer->name, bake->depths},
                                        {bake->paint ? bake->paint->name : NULL, bake->paints}};
    ESK_TRY(esk_sample_grid_layers(bake->job->world, buffers, bake->paint ? 2 : 1, grid, error));
    const size_t slice = (size_t)grid->nx * (size_t)grid->ny;
    for (int k = 0; !bake->layer->is_volume && k < grid->nz; k++) {
        const double z = (double)(grid->k0 + k) * grid->step + grid->z_offset;
        for (float *depth = bake->depths + (size_t)k * slice; depth < bake->depths + (size_t)(k + 1) * slice; depth++)
            *depth = *depth > z ? 1 : 0;
    }
    return ESK_OK;
}

static uint32_t voxel_color(const voxel_bake *bake, size_t index) {
    if (!bake->paint)
        return BARE_ROCK;
    const uint32_t value = (uint32_t)bake->paints[index];
    return bake->paint->kind == ESK_KIND_CATEGORY ? bake->paint->classes[value].color : value;
}

static int32_t color_difference(uint32_t a, uint32_t b) {
    int32_t sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int32_t difference = (int32_t)(a >> shift & 255) - (int32_t)(b >> shift & 255);
        sum += difference * difference;
    }
    return sum;
}

static esk_status choose_palette(voxel_bake *bake, esk_error *error) {
    esk_grid probes = bake->job->window;
    const int stride = (ESK_MAX(ESK_MAX(probes.nx, probes.ny), probes.nz) - 1) / PALETTE_PROBES + 1;
    int *counts[] = {&probes.nx, &probes.ny, &probes.nz};
    int64_t *firsts[] = {&probes.i0, &probes.j0, &probes.k0};
    double *offsets[] = {&probes.x_offset, &probes.y_offset, &probes.z_offset};
    for (int axis = 0; axis < 3; axis++) {
        *counts[axis] = (*counts[axis] - 1) / stride + 1;
        *offsets[axis] += (double)(*firsts[axis] % stride) * probes.step;
        *firsts[axis] /= stride;
    }
    probes.step *= stride, probes.progress = (esk_progress){0};
    ESK_TRY(sample_voxels(bake, &probes, error));

    // From here on, each filled probe's depth is its difference from the nearest colour chosen.
    const size_t count = (size_t)probes.nx * (size_t)probes.ny * (size_t)probes.nz;
    size_t farthest = 0;
    for (size_t n = 0; n < count; n++) {
        bake->depths[n] = bake->depths[n] > 0 ? FLT_MAX : 0;
        farthest = bake->depths[n] > 0 ? n : farthest;
    }
    while (bake->colors < ESK_VOX_COLORS && bake->depths[farthest] > 0) {
        const uint32_t chosen = bake->palette[bake->colors++] = voxel_color(bake, farthest);
        farthest = 0;
        for (size_t n = 0; n < count; n++) {
            const float difference = (float)color_difference(chosen, voxel_color(bake, n));
            bake->depths[n] = ESK_MIN(bake->depths[n], difference);
            farthest = bake->depths[n] > bake->depths[farthest] ? n : farthest;
        }
    }
    return ESK_OK;
}

/// A colour that the first look missed joins the palette while there is room.
static uint8_t index_of_color(voxel_bake *bake, uint32_t color) {
    uint32_t *memory = &bake->remembered[esk_mix(color) % REMEMBERED_COLORS];
    if (*memory >> 24 && (*memory & 0xffffff) == color)
        return (uint8_t)(*memory >> 24);
    int nearest = 0;
    int32_t least = INT32_MAX;
    for (int n = 0; n < bake->colors; n++) {
        const int32_t difference = color_difference(color, bake->palette[n]);
        if (difference < least)
            least = difference, nearest = n;
    }
    if (least > 0 && bake->colors < ESK_VOX_COLORS)
        nearest = bake->colors++, bake->palette[nearest] = color;
    *memory = color | (uint32_t)(nearest + 1) << 24;
    return (uint8_t)(nearest + 1);
}

static esk_status write_voxel_model(voxel_bake *bake, esk_vox_model model, esk_progress progress, esk_error *error) {
    ESK_TRY(esk_begin_vox_model(&bake->vox, model, error));
    for (int bottom = 0; bottom < model.size[2]; bottom += SLAB_SLICES) {
        esk_grid slab = bake->job->window;
        slab.i0 += model.first[0], slab.j0 += model.first[1], slab.k0 += model.first[2] + bottom;
        slab.nx = model.size[0], slab.ny = model.size[1], slab.nz = ESK_MIN(model.size[2] - bottom, SLAB_SLICES);
        esk_stage stage = esk_stage_of(progress, bottom, slab.nz, model.size[2]);
        slab.progress = esk_stage_progress(&stage);
        ESK_TRY(sample_voxels(bake, &slab, error));
        size_t count = 0, n = 0;
        for (int z = bottom; z < bottom + slab.nz; z++)
            for (int y = 0; y < slab.ny; y++)
                for (int x = 0; x < slab.nx; x++, n++)
                    if (bake->depths[n] > 0)
                        bake->voxels[count++] =
                            (esk_voxel){(uint8_t)x, (uint8_t)y, (uint8_t)z, index_of_color(bake, voxel_color(bake, n))};
        ESK_TRY(esk_add_voxels(&bake->vox, bake->voxels, count, error));
    }
    return esk_end_vox_model(&bake->vox, error);
}

static esk_status write_voxel_models(voxel_bake *bake, esk_progress progress, esk_error *error) {
    int along[3];
    for (int axis = 0; axis < 3; axis++)
        along[axis] = (bake->vox.size[axis] - 1) / ESK_VOX_SIDE + 1;
    const int count = along[0] * along[1] * along[2];
    for (int n = 0; n < count; n++) {
        esk_vox_model model;
        for (int axis = 0, rest = n; axis < 3; rest /= along[axis++]) {
            model.first[axis] = rest % along[axis] * ESK_VOX_SIDE;
            model.size[axis] = ESK_MIN(bake->vox.size[axis] - model.first[axis], ESK_VOX_SIDE);
        }
        esk_stage stage = esk_stage_of(progress, n, 1, count);
        ESK_TRY(write_voxel_model(bake, model, esk_stage_progress(&stage), error));
    }
    return ESK_OK;
}

esk_status esk_write_voxel_output(esk_file_job *job, size_t output, esk_progress progress, esk_error *error) {
    voxel_bake bake = {.job = job,
                       .layer = job->layers[output],
                       .paint = esk_cover_of(job->world),
                       .vox = {.file = &job->files[output],
                               .arena = &job->arena,
                               .size = {job->window.nx, job->window.ny, job->window.nz}}};
    ESK_TAKE_RAW(bake.depths, SLAB_SAMPLES, &job->arena, error);
    ESK_TAKE_RAW(bake.paints, SLAB_SAMPLES, &job->arena, error);
    ESK_TAKE_RAW(bake.voxels, SLAB_SAMPLES, &job->arena, error);
    ESK_TAKE(bake.remembered, REMEMBERED_COLORS, &job->arena, error);
    ESK_TRY(choose_palette(&bake, error));
    ESK_TRY(esk_begin_vox(&bake.vox, error));
    ESK_TRY(write_voxel_models(&bake, progress, error));
    return esk_end_vox(&bake.vox, bake.palette, error);
}
