// The public calls that mesh volumes: checking what the caller asks for.
#include "base/float_mode.h"
#include "geometry/mesh.h"
#include "scene/volume_job.h"
#include "world/world.h"

static esk_status check_volume_box(const esk_grid *grid, esk_error *error) {
    if (grid->nx < 2 || grid->ny < 2 || grid->nz < 2)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "a volume's mesh needs at least two samples a side, and this grid is %d by %d by %d", grid->nx,
                        grid->ny, grid->nz);
    if (grid->nx > ESK_MAX_VOLUME_SIDE || grid->ny > ESK_MAX_VOLUME_SIDE || grid->nz > ESK_MAX_VOLUME_SIDE)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a volume of %d by %d by %d is past the limit of %d samples a side",
                        grid->nx, grid->ny, grid->nz, ESK_MAX_VOLUME_SIDE);
    ESK_TRY(esk_check_grid(grid, error));
    ESK_TRY(esk_check_square_cells(grid, "a mesh", error));
    if (grid->step < ESK_MIN_VOLUME_STEP)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a volume's step of %g m is under the limit of %g m", grid->step,
                        ESK_MIN_VOLUME_STEP);
    return ESK_OK;
}

esk_status esk_check_solid_layer(const esk_world *world, const char *name, esk_error *error) {
    const esk_layer *layer = esk_world_find_layer(world, name, error);
    if (!layer)
        return ESK_ERROR_ARGUMENT;
    if (!esk_holds_amounts(layer))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "'%s' is not a field of numbers, so it has no surface between rock and air", layer->name);
    return ESK_OK;
}

static esk_status check_volume_layer(const esk_volume_job *job, esk_error *error) {
    ESK_TRY(esk_check_solid_layer(job->world, job->layer, error));
    // Refused here, or else it would depend on which bricks are skipped.
    const esk_brick whole = {.cells = {job->grid.nx - 1, job->grid.ny - 1, job->grid.nz - 1}};
    const esk_grid read = esk_brick_grid(&job->grid, &whole, 1, job->is_seam ? 2 : 1);
    return esk_check_grid(&read, error);
}

static esk_status check_volume_seam(const esk_volume_job *job, esk_error *error) {
    const esk_grid *grid = &job->grid;
    if ((unsigned)job->face > ESK_FACE_TOP)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%d is not a face of a box", (int)job->face);
    if ((grid->i0 | grid->j0 | grid->k0) & 1 || !(grid->nx & grid->ny & grid->nz & 1))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "a seam needs a grid whose corners lie on the grid of twice its step: even first indices, and "
                        "odd counts of samples");
    return esk_check_detail(job->coarse_detail, error);
}

static esk_status check_volume_job(const esk_volume_job *job, esk_error *error) {
    if ((unsigned)job->faces > ESK_FACES_CUT)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%d is not a way to treat a box's faces", (int)job->faces);
    ESK_TRY(check_volume_box(&job->grid, error));
    if (job->is_seam)
        ESK_TRY(check_volume_seam(job, error));
    if (job->world)
        return check_volume_layer(job, error);
    if (!job->samples.values)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the samples' values are NULL");
    return ESK_OK;
}

static esk_status mesh_volume(esk_volume_job *job, const esk_grid *grid, esk_mesh **mesh, esk_error *error) {
    if (!grid || !mesh)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the %s is NULL", grid ? "place for the mesh" : "grid");
    job->grid = (esk_grid)ESK_GRID_DEFAULT;
    ESK_TRY(esk_read_sized(grid, &job->grid, sizeof job->grid, "esk_grid", error));
    const esk_float_mode mode = esk_float_mode_enter();
    esk_status status = check_volume_job(job, error);
    if (status == ESK_OK)
        status = esk_run_volume_job(job, mesh, error);
    esk_float_mode_leave(mode);
    return status;
}

static esk_status mesh_volume_layer(esk_volume_job job, const esk_grid *grid, esk_mesh **mesh, esk_error *error) {
    if (mesh)
        *mesh = NULL;
    if (!job.world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world is NULL");
    job.memory = esk_world_memory(job.world);
    return mesh_volume(&job, grid, mesh, error);
}

esk_status esk_mesh_volume(const esk_world *world, const char *layer, const esk_grid *grid, esk_volume_faces faces,
                           esk_mesh **mesh, esk_error *error) {
    return mesh_volume_layer((esk_volume_job){.world = world, .layer = layer, .faces = faces}, grid, mesh, error);
}

esk_status esk_mesh_volume_seam(const esk_world *world, const char *layer, const esk_grid *grid, esk_face face,
                                double coarse_detail, esk_mesh **mesh, esk_error *error) {
    const esk_volume_job job = {
        .world = world, .layer = layer, .is_seam = true, .face = face, .coarse_detail = coarse_detail};
    return mesh_volume_layer(job, grid, mesh, error);
}

esk_status esk_mesh_volume_samples(const esk_volume_samples *samples, const esk_grid *grid, esk_volume_faces faces,
                                   esk_mesh **mesh, esk_error *error) {
    if (mesh)
        *mesh = NULL;
    esk_memory memory;
    esk_volume_job job = {.samples = ESK_VOLUME_SAMPLES_DEFAULT, .memory = &memory, .faces = faces};
    ESK_TRY(esk_read_sized(samples, &job.samples, sizeof job.samples, "esk_volume_samples", error));
    const esk_allocator *allocator = job.samples.allocator;
    ESK_TRY(esk_check_allocator(allocator, error));
    esk_memory_init(&memory, allocator, 0);
    ESK_TRY(mesh_volume(&job, grid, mesh, error));
    esk_mesh_detach(*mesh);
    return ESK_OK;
}
