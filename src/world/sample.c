// Sampling and bounding layers: checking what the caller asks for, then handing it to the evaluator.
#include "base/float_mode.h"
#include "world/parts.h"
#include "world/world.h"

/// Grid indices stay where doubles count them exactly.
#define LARGEST_INDEX ((int64_t)1 << 52)

esk_status esk_check_detail(double detail, esk_error *error) {
    if (!(detail >= 0 && detail <= DBL_MAX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the detail must be 0 or a positive length, and is %g", detail);
    return ESK_OK;
}

esk_status esk_check_grid(const esk_grid *grid, esk_error *error) {
    if (grid->nx < 1 || grid->ny < 1 || grid->nz < 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "a grid needs at least one sample a side, and this is %d by %d by %d", grid->nx, grid->ny,
                        grid->nz);
    if ((double)grid->nx * grid->ny * grid->nz > (double)(SIZE_MAX / 2 / sizeof(float)))
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "a grid of %d by %d by %d is past the limit of what memory can hold",
                        grid->nx, grid->ny, grid->nz);
    if (!(grid->step > 0 && grid->step <= DBL_MAX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a grid's step must be a positive length, and is %g", grid->step);
    if (!(grid->y_step >= 0 && grid->y_step <= DBL_MAX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a grid's y_step must be 0 or a length, and is %g", grid->y_step);
    const double steps[3] = {grid->step, esk_row_step(grid), grid->step};
    const int64_t firsts[3] = {grid->i0, grid->j0, grid->k0};
    const int counts[3] = {grid->nx, grid->ny, grid->nz};
    const double offsets[3] = {grid->x_offset, grid->y_offset, grid->z_offset};
    for (int axis = 0; axis < 3; axis++) {
        ESK_TRY(esk_check_coordinate(esk_grid_coordinate(firsts[axis], steps[axis], offsets[axis]), axis, "the grid",
                                     error));
        if (firsts[axis] < -LARGEST_INDEX || firsts[axis] > LARGEST_INDEX)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the grid's first index in %c is past the limit of 2^52",
                            "xyz"[axis]);
        const int64_t last = firsts[axis] + counts[axis] - 1;
        ESK_TRY(esk_check_coordinate(esk_grid_coordinate(last, steps[axis], offsets[axis]), axis, "the grid", error));
    }
    return esk_check_detail(grid->detail, error);
}

esk_status esk_check_square_cells(const esk_grid *grid, const char *what, esk_error *error) {
    if (grid->y_step != 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "%s has square cells, and these are %g by %g m: give a step, and no y_step", what, grid->step,
                        grid->y_step);
    return ESK_OK;
}

static esk_status check_points(const esk_points *points, esk_error *error) {
    if (points->count > 0 && (!points->x || !points->y))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the points' x or y is NULL");
    return esk_check_detail(points->detail, error);
}

static const esk_world_layer *find_sampled_layer(const esk_world *world, const char *name, esk_error *error) {
    const esk_world_layer *layer = esk_find_layer(world, name, error);
    if (!layer || layer->layer.kind != ESK_KIND_FEATURES)
        return layer;
    esk_error_set(error, ESK_ERROR_ARGUMENT, "'%s' is a set of features, which has no value at a position",
                  layer->layer.name);
    return NULL;
}

/// Samples on whichever of `grid` and `points` is not NULL.
static esk_status sample_targets(const esk_world *world, const esk_layer_buffer *buffers, esk_target *targets,
                                 size_t count, const esk_grid *grid, const esk_points *points, esk_error *error) {
    ESK_TRY(grid ? esk_check_grid(grid, error) : check_points(points, error));
    for (size_t i = 0; i < count; i++) {
        const esk_world_layer *layer = find_sampled_layer(world, buffers[i].layer, error);
        if (!layer)
            return ESK_ERROR_ARGUMENT;
        if (!buffers[i].values && (grid || points->count > 0))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the buffer for '%s' is NULL", layer->layer.name);
        targets[i] = (esk_target){layer->node, buffers[i].values};
    }
    const esk_work work = esk_begin_work(world, grid ? grid->cached_only : points->cached_only);
    const esk_request request = {&work, targets, count};
    ESK_TRY(grid ? esk_evaluate_grid(&request, grid, error) : esk_evaluate_points(&request, points, error));
    for (size_t i = 0; i < count && world->edits.end > 0; i++) {
        const esk_layer *layer = esk_world_find_layer(world, buffers[i].layer, error);
        ESK_TRY(grid ? esk_edit_grid(world->edits, layer, grid, buffers[i].values, error)
                     : esk_edit_points(world->edits, layer, points, buffers[i].values, error));
    }
    return ESK_OK;
}

static esk_status sample_layers(const esk_world *world, const esk_layer_buffer *buffers, size_t count,
                                const esk_grid *grid, const esk_points *points, esk_error *error) {
    if (!world || !buffers)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the %s is NULL", world ? "list of buffers" : "world");
    esk_target *targets = esk_allocate(&world->runtime->memory, count, sizeof *targets, error);
    if (!targets)
        return ESK_ERROR_MEMORY;
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = sample_targets(world, buffers, targets, count, grid, points, error);
    esk_float_mode_leave(mode);
    esk_release(&world->runtime->memory, targets);
    return status;
}

esk_status esk_sample_grid_layers(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                                  const esk_grid *grid, esk_error *error) {
    esk_grid settled = ESK_GRID_DEFAULT;
    if (!grid)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the grid is NULL");
    ESK_TRY(esk_read_sized(grid, &settled, sizeof settled, "esk_grid", error));
    return sample_layers(world, buffers, buffer_count, &settled, NULL, error);
}

esk_status esk_sample_points_layers(const esk_world *world, const esk_layer_buffer *buffers, size_t buffer_count,
                                    const esk_points *points, esk_error *error) {
    esk_points settled = ESK_POINTS_DEFAULT;
    if (!points)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the points are NULL");
    ESK_TRY(esk_read_sized(points, &settled, sizeof settled, "esk_points", error));
    return sample_layers(world, buffers, buffer_count, NULL, &settled, error);
}

esk_status esk_sample_grid(const esk_world *world, const char *layer, const esk_grid *grid, float *values,
                           esk_error *error) {
    return esk_sample_grid_layers(world, &(esk_layer_buffer){layer, values}, 1, grid, error);
}

esk_status esk_sample_points(const esk_world *world, const char *layer, const esk_points *points, float *values,
                             esk_error *error) {
    return esk_sample_points_layers(world, &(esk_layer_buffer){layer, values}, 1, points, error);
}

esk_status esk_check_sides(const esk_interval *sides, int axes, const char *whose, esk_error *error) {
    for (int axis = 0; axis < axes; axis++) {
        ESK_TRY(esk_check_coordinate(sides[axis].low, axis, whose, error));
        ESK_TRY(esk_check_coordinate(sides[axis].high, axis, whose, error));
        if (sides[axis].low > sides[axis].high)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s's low end in %c is above its high end", whose, "xyz"[axis]);
    }
    return ESK_OK;
}

static esk_status bound_in_box(const esk_world *world, const esk_world_layer *layer, const esk_box *box, double detail,
                               esk_interval *bounds, esk_error *error) {
    if (!(detail >= 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "bounds cannot be found up to a detail of %g", detail);
    ESK_TRY(esk_check_sides((const esk_interval[]){box->x, box->y, box->z}, 3, "the box", error));
    ESK_TRY(esk_graph_bound_detail(&world->graph, layer->node, box, detail, &world->runtime->memory, bounds, error));
    return esk_edit_bounds(world->edits, &layer->layer, box, bounds, error);
}

esk_status esk_bound_layer(const esk_world *world, const char *layer, const esk_box *box, double detail,
                           esk_interval *bounds, esk_error *error) {
    const esk_world_layer *found = find_sampled_layer(world, layer, error);
    if (!found)
        return ESK_ERROR_ARGUMENT;
    if (!box || !bounds)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the box or the place for its bounds is NULL");
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = bound_in_box(world, found, box, detail, bounds, error);
    esk_float_mode_leave(mode);
    return status;
}
