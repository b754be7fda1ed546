#include "scene/window.h"

#include "base/maths.h"
#include "graph/evaluate.h"

/// How many samples past the end of the world are read at once.
#define MARGIN_RUN 256

/// Probes along the window's longer side, at most.
#define MOST_PROBES 256

static bool axis_is_in_world(int64_t first, int count, double step, double offset) {
    return fabs(esk_grid_coordinate(first, step, offset)) <= ESK_MAX_COORDINATE &&
           fabs(esk_grid_coordinate(first + count - 1, step, offset)) <= ESK_MAX_COORDINATE;
}

static esk_status check_window_axis(char axis, int64_t first, int count, double step, double offset, esk_error *error) {
    if (count < 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the window has %d samples along %c, and needs at least 1", count,
                        axis);
    if (first < -ESK_MAX_WINDOW_INDEX || first > ESK_MAX_WINDOW_INDEX)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a step of %g m is too small for a window so far out", step);
    if (!axis_is_in_world(first, count, step, offset))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "the window runs from %c = %.15g to %.15g, past the limit of 1e9 m from the origin", axis,
                        esk_grid_coordinate(first, step, offset), esk_grid_coordinate(first + count - 1, step, offset));
    return ESK_OK;
}

esk_status esk_read_window(const esk_grid *given, esk_grid *window, esk_error *error) {
    if (!given)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the window is NULL");
    *window = (esk_grid)ESK_GRID_DEFAULT;
    ESK_TRY(esk_read_sized(given, window, sizeof *window, "esk_grid", error));
    if (!(window->step > 0 && window->step <= 2 * ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the step is %g, and must be above 0 and at most 2e9 m",
                        window->step);
    if (!(window->detail >= 0 && isfinite(window->detail)))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the detail is %g, and must be 0 or a length", window->detail);
    ESK_TRY(check_window_axis('x', window->i0, window->nx, window->step, window->x_offset, error));
    ESK_TRY(check_window_axis('y', window->j0, window->ny, esk_row_step(window), window->y_offset, error));
    return check_window_axis('z', window->k0, window->nz, window->step, window->z_offset, error);
}

static double position_held_in_world(int64_t index, double step, double offset) {
    return esk_clamp(esk_grid_coordinate(index, step, offset), -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
}

/// Points give the same bits as a grid, so it does not matter which pieces of a window come this way.
static esk_status sample_margin_run(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                                    const esk_grid *grid, size_t first, size_t count, esk_error *error) {
    double x[MARGIN_RUN], y[MARGIN_RUN], z[MARGIN_RUN];
    for (size_t n = 0; n < count; n++) {
        const int64_t i = (int64_t)((first + n) % (size_t)grid->nx), j = (int64_t)((first + n) / (size_t)grid->nx);
        x[n] = position_held_in_world(grid->i0 + i, grid->step, grid->x_offset);
        y[n] = position_held_in_world(grid->j0 + j, esk_row_step(grid), grid->y_offset);
        z[n] = position_held_in_world(grid->k0, grid->step, grid->z_offset);
    }
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = count, points.x = x, points.y = y, points.z = z;
    points.detail = grid->detail;
    for (size_t n = 0; n < buffer_count; n++)
        ESK_TRY(esk_sample_points(world, buffers[n].layer, &points, buffers[n].values + first, error));
    return ESK_OK;
}

esk_status esk_sample_margin(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                             const esk_grid *grid, esk_error *error) {
    if (axis_is_in_world(grid->i0, grid->nx, grid->step, grid->x_offset) &&
        axis_is_in_world(grid->j0, grid->ny, esk_row_step(grid), grid->y_offset) && grid->step <= ESK_MAX_COORDINATE)
        return esk_sample_grid_layers(world, buffers, buffer_count, grid, error);
    const size_t count = (size_t)grid->nx * (size_t)grid->ny;
    for (size_t first = 0; first < count; first += MARGIN_RUN) {
        ESK_TRY(esk_tell_progress(grid->progress, (double)first / (double)count, error));
        ESK_TRY(
            sample_margin_run(world, buffers, buffer_count, grid, first, ESK_MIN(count - first, MARGIN_RUN), error));
    }
    return ESK_OK;
}

esk_status esk_sample_heights(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                              const esk_grid *window, esk_height_grid *heights, esk_error *error) {
    esk_grid wider = *window;
    wider.i0--, wider.j0--, wider.nx += 2, wider.ny += 2;
    *heights = (esk_height_grid){
        .size = sizeof *heights,
        .values = buffers[0].values + wider.nx + 1,
        .nx = window->nx,
        .ny = window->ny,
        .stride = (size_t)wider.nx,
        .step = window->step,
        .origin = {esk_grid_coordinate(window->i0, window->step, window->x_offset),
                   esk_grid_coordinate(window->j0, window->step, window->y_offset)},
        .has_margin = true,
    };
    return esk_sample_margin(world, buffers, buffer_count, &wider, error);
}

esk_grid esk_probe_lattice(const esk_grid *window) {
    const int stride = (ESK_MAX(window->nx, window->ny) - 1) / MOST_PROBES + 1;
    esk_grid lattice = *window;
    lattice.x_offset += (double)window->i0 * window->step;
    lattice.y_offset += (double)window->j0 * window->step;
    lattice.i0 = lattice.j0 = 0;
    lattice.nx = (window->nx - 1) / stride + 1;
    lattice.ny = (window->ny - 1) / stride + 1;
    lattice.step *= stride;
    lattice.detail *= stride > 1 ? 2 : 1;
    return lattice;
}
