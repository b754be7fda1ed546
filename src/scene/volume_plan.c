// Cutting a box into bricks: columns, less the slabs that interval arithmetic proves to be all rock or all air.
#include "base/progress.h"
#include "geometry/voxels.h"
#include "graph/evaluate.h"
#include "scene/volume_job.h"

// In cells, and even for the sake of seams. Samples that are already in memory go in the largest bricks instead, since
// long rows are the quickest to read.
enum {
    BRICK_WIDTH = (ESK_MAX_BLOCK_SIDE - 3) / 2 * 2, ///< With its margin, a slice is one block of the evaluator.
    BRICK_HEIGHT = 64,
    THINNEST_SLAB = 4,
};

typedef struct brick_planner {
    const esk_volume_job *job;
    esk_arena *arena;
    esk_bricks *bricks;
    int height; ///< Of the largest brick.
} brick_planner;

esk_grid esk_brick_grid(const esk_grid *grid, const esk_brick *brick, int scale, int margin) {
    esk_grid part = *grid;
    part.i0 = (grid->i0 + brick->first[0]) / scale - margin;
    part.j0 = (grid->j0 + brick->first[1]) / scale - margin;
    part.k0 = (grid->k0 + brick->first[2]) / scale - margin;
    part.nx = brick->cells[0] / scale + 1 + 2 * margin;
    part.ny = brick->cells[1] / scale + 1 + 2 * margin;
    part.nz = brick->cells[2] / scale + 1 + 2 * margin;
    part.step = grid->step * scale;
    part.progress = (esk_progress){0};
    return part;
}

esk_box esk_grid_box(const esk_grid *grid) {
    return (esk_box){esk_grid_side(grid->i0, grid->nx, grid->step, grid->x_offset),
                     esk_grid_side(grid->j0, grid->ny, grid->step, grid->y_offset),
                     esk_grid_side(grid->k0, grid->nz, grid->step, grid->z_offset)};
}

static unsigned faces_to_cap(const esk_volume_job *job, const esk_brick *brick) {
    const int cells[3] = {job->grid.nx - 1, job->grid.ny - 1, job->grid.nz - 1};
    unsigned faces = 0;
    for (int axis = 0; axis < 3 && job->faces != ESK_FACES_OPEN; axis++) {
        faces |= (unsigned)(brick->first[axis] == 0) << 2 * axis;
        faces |= (unsigned)(brick->first[axis] + brick->cells[axis] == cells[axis]) << (2 * axis + 1);
    }
    return faces;
}

/// Adds a slab, to the top of the last brick if it carries that on.
static esk_status add_slab(const brick_planner *planner, esk_brick slab, esk_error *error) {
    esk_bricks *bricks = planner->bricks;
    esk_brick *last = bricks->count > 0 ? &bricks->items[bricks->count - 1] : NULL;
    if (last && last->first[0] == slab.first[0] && last->first[1] == slab.first[1] &&
        last->first[2] + last->cells[2] == slab.first[2] && last->is_all_rock == slab.is_all_rock &&
        last->cells[2] + slab.cells[2] <= planner->height) {
        last->cells[2] += slab.cells[2];
        last->caps |= slab.caps;
        return ESK_OK;
    }
    ESK_PUSH(*bricks, planner->arena, error, slab);
    return ESK_OK;
}

/// Halves a column until each part is proved empty, or is too thin to be worth another bound.
static esk_status plan_column(const brick_planner *planner, esk_brick column, esk_error *error) {
    const esk_volume_job *job = planner->job;
    esk_interval bounds = {-DBL_MAX, DBL_MAX};
    if (job->world) {
        const esk_grid grid = esk_brick_grid(&job->grid, &column, 1, 0);
        const esk_box box = esk_grid_box(&grid);
        ESK_TRY(
            esk_bound_layer(job->world, job->layer, &box, ESK_MAX(grid.detail, job->coarse_detail), &bounds, error));
    }
    column.caps = faces_to_cap(job, &column);
    column.is_all_rock = bounds.low >= FLT_MIN;
    if (bounds.high <= 0 || (column.is_all_rock && !column.caps))
        return ESK_OK;
    if (column.cells[2] <= THINNEST_SLAB)
        return add_slab(planner, column, error);

    esk_brick upper = column;
    column.cells[2] = ESK_ROUND_UP(column.cells[2] / 2, THINNEST_SLAB);
    upper.first[2] += column.cells[2];
    upper.cells[2] -= column.cells[2];
    ESK_TRY(plan_column(planner, column, error));
    return plan_column(planner, upper, error);
}

esk_status esk_plan_bricks(const esk_volume_job *job, esk_arena *arena, esk_bricks *bricks, esk_error *error) {
    const int width = job->world ? BRICK_WIDTH : ESK_MAX_BRICK_SIDE;
    const brick_planner planner = {job, arena, bricks, job->world ? BRICK_HEIGHT : ESK_MAX_BRICK_SIDE};
    esk_brick whole = {.cells = {job->grid.nx - 1, job->grid.ny - 1, job->grid.nz - 1}};
    if (job->is_seam) {
        const unsigned axis = job->face / 2;
        whole.first[axis] = job->face % 2 ? whole.cells[axis] : 0;
        whole.cells[axis] = 0;
    }
    for (int j = 0; j == 0 || j < whole.cells[1]; j += width) {
        for (int i = 0; i == 0 || i < whole.cells[0]; i += width) {
            const esk_brick column = {
                .first = {whole.first[0] + i, whole.first[1] + j, whole.first[2]},
                .cells = {ESK_MIN(whole.cells[0] - i, width), ESK_MIN(whole.cells[1] - j, width), whole.cells[2]}};
            ESK_TRY(esk_tell_progress(job->grid.progress, 0, error));
            ESK_TRY(plan_column(&planner, column, error));
        }
    }
    return ESK_OK;
}
