// The public meshers of ground and water: over the caller's heights, and over a window of a world.
#include "base/float_mode.h"
#include "geometry/height_mesh.h"
#include "scene/window.h"
#include "world/world.h"

#include <string.h>

static esk_status read_mesh_options(const esk_mesh_options *given, esk_mesh_options *options, esk_mesh **mesh,
                                    esk_error *error) {
    if (!mesh)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the mesh is NULL");
    *mesh = NULL;
    *options = (esk_mesh_options)ESK_MESH_OPTIONS_DEFAULT;
    return esk_read_sized(given, options, sizeof *options, "esk_mesh_options", error);
}

/// The ground, or with `water` its surface.
static esk_status mesh_surface(const esk_height_grid *heights, const float *const *water,
                               const esk_mesh_options *options, esk_memory *memory, esk_mesh **mesh, esk_error *error) {
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = water ? esk_triangulate_water(heights, *water, options, memory, mesh, error)
                                    : esk_triangulate_heights(heights, options, memory, mesh, error);
    esk_float_mode_leave(mode);
    return status;
}

static esk_status mesh_given_surface(const esk_height_grid *given, const float *const *water,
                                     const esk_mesh_options *given_options, esk_mesh **mesh, esk_error *error) {
    esk_mesh_options options;
    esk_height_grid heights = ESK_HEIGHT_GRID_DEFAULT;
    ESK_TRY(read_mesh_options(given_options, &options, mesh, error));
    ESK_TRY(esk_read_sized(given, &heights, sizeof heights, "esk_height_grid", error));
    ESK_TRY(esk_check_allocator(options.allocator, error));
    esk_memory memory;
    esk_memory_init(&memory, options.allocator, 0);
    ESK_TRY(mesh_surface(&heights, water, &options, &memory, mesh, error));
    esk_mesh_detach(*mesh);
    const esk_status status = esk_tell_progress(options.progress, 1, error);
    if (status != ESK_OK) {
        esk_mesh_destroy(*mesh);
        *mesh = NULL;
    }
    return status;
}

esk_status esk_mesh_heights(const esk_height_grid *heights, const esk_mesh_options *options, esk_mesh **mesh,
                            esk_error *error) {
    return mesh_given_surface(heights, NULL, options, mesh, error);
}

esk_status esk_mesh_water(const esk_height_grid *heights, const float *water, const esk_mesh_options *options,
                          esk_mesh **mesh, esk_error *error) {
    return mesh_given_surface(heights, &water, options, mesh, error);
}

static esk_status mesh_window(const esk_world *world, const char *layer, bool is_water, const esk_grid *grid,
                              const esk_mesh_options *given_options, esk_mesh **mesh, esk_error *error) {
    esk_mesh_options options;
    esk_grid window;
    ESK_TRY(read_mesh_options(given_options, &options, mesh, error));
    if (!esk_world_find_layer(world, layer, error))
        return ESK_ERROR_ARGUMENT;
    ESK_TRY(esk_read_window(grid, &window, error));
    ESK_TRY(esk_check_square_cells(&window, "a mesh", error));
    if (window.nz != 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "heights are meshed from one slice, and the grid has %d", window.nz);
    ESK_TRY(esk_check_mesh_request(window.nx, window.ny, &options, error));

    esk_memory *memory = esk_world_memory(world);
    const size_t count = esk_margined_count(&window);
    float *values = esk_allocate(memory, count, (is_water ? 2 : 1) * sizeof *values, error);
    if (!values)
        return ESK_ERROR_MEMORY;
    const esk_layer_buffer buffers[] = {{layer, values}, {"water", values + count}};
    const bool reads_water = is_water && esk_world_find_layer(world, "water", NULL);
    if (is_water && !reads_water)
        memset(buffers[1].values, 0, count * sizeof *values);
    esk_height_grid heights;
    esk_status status = esk_sample_heights(world, buffers, reads_water ? 2 : 1, &window, &heights, error);
    if (status == ESK_OK) {
        const float *water = is_water ? heights.values + count : NULL;
        esk_stage sampled = {window.progress, 1, 1};
        options.progress = esk_stage_progress(&sampled);
        status = mesh_surface(&heights, is_water ? &water : NULL, &options, memory, mesh, error);
    }
    esk_release(memory, values);
    return status;
}

esk_status esk_mesh_layer(const esk_world *world, const char *layer, const esk_grid *grid,
                          const esk_mesh_options *options, esk_mesh **mesh, esk_error *error) {
    return mesh_window(world, layer, false, grid, options, mesh, error);
}

esk_status esk_mesh_world_water(const esk_world *world, const esk_grid *grid, const esk_mesh_options *options,
                                esk_mesh **mesh, esk_error *error) {
    return mesh_window(world, "height", true, grid, options, mesh, error);
}
