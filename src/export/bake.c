// Every output is checked first. Then come the rasters, all together, and then the others in turn.
#include "export/bake.h"

#include "export/bake_features.h"
#include "export/bake_maps.h"
#include "export/bake_mesh.h"
#include "export/bake_rasters.h"
#include "export/bake_target.h"
#include "export/bake_tile_map.h"
#include "export/bake_voxels.h"
#include "formats/mesh_file.h"
#include "formats/tile_map.h"
#include "formats/vox.h"
#include "scene/window.h"

static bool holds_features(const esk_file_job *job, size_t output) {
    return job->layers[output]->kind == ESK_KIND_FEATURES;
}

static esk_status add_feature_output(esk_file_job *job, size_t output, esk_error *error) {
    const esk_output *asked = &job->request.outputs[output];
    if (asked->encoding != ESK_ENCODING_USUAL)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': %s needs a field, and '%s' is a set of features",
                        asked->path, esk_encoding_name(asked->encoding), job->layers[output]->name);
    ESK_TRY(esk_plan_feature_output(job, output, error));
    job->reports[output].contents = ESK_CONTENTS_FEATURES;
    return esk_claim_file(job, &job->files[output], &job->reports[output], error);
}

static bool is_map(const esk_file_job *job, size_t output) {
    return job->reports[output].contents == ESK_CONTENTS_MAP;
}

static bool is_mesh(const esk_file_job *job, size_t output) {
    return esk_mesh_format_for(&job->files[output], NULL);
}

bool esk_holds_raster(const esk_output_file *file) {
    return !esk_tile_map_format_for(file) && !esk_is_vox(file) && !esk_mesh_format_for(file, NULL);
}

static bool is_raster(const esk_file_job *job, size_t output) {
    return !holds_features(job, output) && !is_map(job, output) && esk_holds_raster(&job->files[output]);
}

static esk_status write_other_output(esk_file_job *job, size_t output, esk_tile_bake *tile_map, esk_progress progress,
                                     esk_error *error) {
    if (tile_map)
        return esk_write_tile_map(tile_map, progress, error);
    if (esk_is_vox(&job->files[output]))
        return esk_write_voxel_output(job, output, progress, error);
    if (is_mesh(job, output))
        return esk_write_mesh_output(job, output, progress, error);
    return is_map(job, output) ? esk_write_map_output(job, output, NULL, progress, error)
                               : esk_write_feature_output(job, output, progress, error);
}

esk_status esk_bake_outputs(esk_file_job *job, esk_error *error) {
    const size_t outputs = job->request.output_count;
    esk_raster_bake rasters = {.job = job};
    esk_tile_bake *tile_maps[ESK_MAX_OUTPUTS] = {0};
    size_t done = 0;
    for (size_t n = 0; n < outputs; n++) {
        if (is_raster(job, n))
            ESK_TRY(esk_add_raster_output(&rasters, n, error));
        else if (esk_is_vox(&job->files[n]))
            ESK_TRY(esk_add_voxel_output(job, n, error));
        else if (is_mesh(job, n))
            ESK_TRY(esk_add_mesh_output(job, n, error));
        else if (holds_features(job, n))
            ESK_TRY(add_feature_output(job, n, error));
        else if (is_map(job, n))
            ESK_TRY(esk_claim_file(job, &job->files[n], &job->reports[n], error));
        else
            ESK_TRY(esk_add_tile_map_output(job, n, &tile_maps[n], error));
        done += is_raster(job, n);
    }
    for (size_t n = 0; n < outputs; n++)
        if (!is_raster(job, n))
            ESK_TRY(esk_output_open(&job->files[n], 0, &job->arena, error));

    esk_stage stage = esk_stage_of(job->window.progress, 0, (double)done, (double)outputs);
    if (done > 0)
        ESK_TRY(esk_bake_rasters(&rasters, esk_stage_progress(&stage), error));
    for (size_t n = 0; n < outputs; n++)
        if (!is_raster(job, n)) {
            stage = esk_stage_of(job->window.progress, (double)done++, 1, (double)outputs);
            ESK_TRY(write_other_output(job, n, tile_maps[n], esk_stage_progress(&stage), error));
        }
    return ESK_OK;
}

esk_status esk_bake(const esk_world *world, const esk_grid *window, const esk_bake_request *request, esk_error *error) {
    esk_bake_request settled = ESK_BAKE_REQUEST_DEFAULT;
    ESK_TRY(esk_read_sized(request, &settled, sizeof settled, "esk_bake_request", error));
    if (world && settled.target != ESK_TARGET_NONE && settled.outputs && settled.output_count > 0)
        return esk_bake_for_target(world, window, &settled, error);
    return esk_run_file_job(world, window, request, esk_bake_outputs, NULL, error);
}
