#include "workload.h"

#include <math.h>
#include <stdlib.h>

/// Scattered points lie up to this far from the origin, in metres: so far apart that hardly any two share a cell.
static const double scatter_reach = 500e3;

static size_t samples_in(int side, int dims) {
    return (size_t)side * (size_t)side * (dims == 3 ? (size_t)side : 1);
}

workload workload_create(layout shape) {
    workload work = {.layout = shape, .count = samples_in(shape.side, shape.dims)};
    work.values = allocate(work.count, sizeof *work.values);
    if (shape.chunk > 0)
        return work;

    unsigned short stream[3] = {1, 2, 3};
    for (int axis = 0; axis < shape.dims; axis++) {
        work.at[axis] = allocate(work.count, sizeof *work.at[axis]);
        for (size_t i = 0; i < work.count; i++)
            work.at[axis][i] = scatter_reach * (2 * erand48(stream) - 1);
    }
    return work;
}

void workload_destroy(workload *work) {
    free(work->values);
    for (size_t axis = 0; axis < COUNT(work->at); axis++)
        free(work->at[axis]);
}

float *workload_chunk(const workload *work, int index, esk_grid *grid) {
    const layout shape = work->layout;
    const size_t first = (size_t)index * samples_in(shape.chunk, shape.dims);
    if (first >= work->count)
        return NULL;

    const int64_t across = shape.side / shape.chunk;
    *grid = (esk_grid)ESK_GRID_DEFAULT;
    grid->i0 = index % across * shape.chunk;
    grid->j0 = index / across % across * shape.chunk;
    grid->k0 = index / across / across * shape.chunk;
    grid->nx = grid->ny = shape.chunk;
    grid->nz = shape.dims == 3 ? shape.chunk : 1;
    return work->values + first;
}

void workload_verify(const workload *work, const contender *side, const char *who) {
    for (size_t i = 0; i < work->count; i++)
        work->values[i] = NAN;
    side->run(side->context);

    size_t changes = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (!isfinite(work->values[i]))
            fail("%s gave no finite value for sample %zu", who, i);
        changes += i > 0 && work->values[i] != work->values[i - 1];
    }
    if (changes < work->count / 4 * 3)
        fail("%s gave flat output: only %zu of %zu samples differ from the one before", who, changes, work->count);
}

sampler sampler_create(const char *recipe, esk_simd simd, int threads, const workload *work) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.simd = simd;
    options.threads = threads;

    sampler made = {.work = work};
    esk_error error;
    require(esk_world_create(recipe, &options, &made.world, &error), &error);
    return made;
}

void sampler_run(const void *context) {
    const sampler *self = context;
    const workload *work = self->work;
    esk_error error;

    if (work->layout.chunk == 0) {
        esk_points points = ESK_POINTS_DEFAULT;
        points.count = work->count;
        points.x = work->at[0], points.y = work->at[1], points.z = work->at[2];
        require(esk_sample_points(self->world, "height", &points, work->values, &error), &error);
        return;
    }

    esk_grid grid;
    float *values;
    for (int i = 0; (values = workload_chunk(work, i, &grid)); i++)
        require(esk_sample_grid(self->world, "height", &grid, values, &error), &error);
}
