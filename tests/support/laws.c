#include "support/laws.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A layer's samples on a grid, which other ways of asking must agree with.
typedef struct reference {
    const char *text, *layer;
    const esk_grid *grid;
    float *values;
} reference;

static size_t samples_in(const esk_grid *grid) {
    return (size_t)grid->nx * (size_t)grid->ny * (size_t)grid->nz;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void expect_sample(const reference *expected, size_t index, float value, const char *how) {
    if (bits_of(value) != bits_of(expected->values[index]))
        fail_msg("%s: sample %zu of %s is %a, not %a, in:\n%s", how, index, expected->layer, value,
                 expected->values[index], expected->text);
}

static void position_of(const esk_grid *grid, size_t index, double *x, double *y, double *z) {
    const int64_t i = (int64_t)index % grid->nx, j = (int64_t)index / grid->nx % grid->ny,
                  k = (int64_t)index / grid->nx / grid->ny;
    *x = (double)(grid->i0 + i) * grid->step + grid->x_offset;
    *y = (double)(grid->j0 + j) * grid->step + grid->y_offset;
    *z = (double)(grid->k0 + k) * grid->step + grid->z_offset;
}

static void compare_points(const esk_world *world, const reference *expected, uint64_t *random) {
    enum { COUNT = 1100 };
    double x[COUNT], y[COUNT], z[COUNT];
    float values[COUNT];
    size_t indices[COUNT];
    for (size_t n = 0; n < COUNT; n++) {
        indices[n] = (size_t)random_between(random, 0, (double)samples_in(expected->grid));
        position_of(expected->grid, indices[n], &x[n], &y[n], &z[n]);
    }
    x[700] = -x[700], y[700] = 4e8; // A stray among its neighbours must not change them.
    const esk_points points = {
        .size = sizeof points, .count = COUNT, .x = x, .y = y, .z = z, .detail = expected->grid->detail};
    esk_error error;
    ASSERT_OK(esk_sample_points(world, expected->layer, &points, values, &error), error);
    for (size_t n = 0; n < COUNT; n++)
        if (n != 700)
            expect_sample(expected, indices[n], values[n], "as points");
}

static void compare_chunk(const esk_world *world, const reference *expected, bool is_whole, uint64_t *random) {
    const esk_grid *grid = expected->grid;
    const int sizes[3] = {grid->nx, grid->ny, grid->nz};
    int first[3], count[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = is_whole ? 0 : (int)random_between(random, 0, sizes[axis]);
        count[axis] = is_whole ? sizes[axis] : 1 + (int)random_between(random, 0, sizes[axis] - first[axis]);
    }
    esk_grid chunk = *grid;
    chunk.i0 += first[0], chunk.j0 += first[1], chunk.k0 += first[2];
    chunk.nx = count[0], chunk.ny = count[1], chunk.nz = count[2];
    float *values = sample_grid(world, expected->layer, &chunk);
    for (int n = 0; n < count[0] * count[1] * count[2]; n++) {
        const int i = first[0] + n % count[0], j = first[1] + n / count[0] % count[1],
                  k = first[2] + n / count[0] / count[1];
        const int index = (k * sizes[1] + j) * sizes[0] + i;
        expect_sample(expected, (size_t)index, values[n], "as a chunk");
    }
    free(values);
}

static void compare_bounds(const esk_world *world, const reference *expected) {
    const size_t count = samples_in(expected->grid);
    // The whole grid, and then single points, where bounds are at their tightest.
    for (size_t first = 0, last = count - 1; first < count; first = last = first + count / 16 + 1) {
        esk_box box;
        position_of(expected->grid, first, &box.x.low, &box.y.low, &box.z.low);
        position_of(expected->grid, last, &box.x.high, &box.y.high, &box.z.high);
        esk_interval bounds;
        esk_error error;
        ASSERT_OK(esk_bound_layer(world, expected->layer, &box, expected->grid->detail, &bounds, &error), error);
        for (size_t n = first; n <= last; n++) {
            const float value = expected->values[n];
            if (isnan(value) ? isfinite(bounds.low) : value < bounds.low || value > bounds.high)
                fail_msg("%.9g is outside %.9g..%.9g in:\n%s", value, bounds.low, bounds.high, expected->text);
        }
    }
}

bool next_machine(esk_world_options *options) {
    do
        options->simd++;
    while (esk_simd_name(options->simd) && !esk_simd_available(options->simd));
    options->threads = (int)options->simd;
    return esk_simd_name(options->simd) != NULL;
}

void assert_same_bits(const char *text, const char *layer, const esk_grid *grid, uint64_t *random) {
    reference expected = {text, layer, grid, NULL};
    for (esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT; next_machine(&options);) {
        esk_world *world = make_world(text, &options);
        if (expected.values) {
            compare_chunk(world, &expected, true, random);
        } else {
            expected.values = sample_grid(world, layer, grid);
            compare_bounds(world, &expected);
        }
        compare_chunk(world, &expected, false, random);
        compare_points(world, &expected, random);
        esk_world_destroy(world);
    }
    free(expected.values);
}

void assert_survives_any_refusal(const char *text) {
    const esk_grid grid = {.size = sizeof grid, .i0 = 30, .j0 = 30, .nx = 2, .ny = 2, .nz = 1, .step = 1};
    esk_status status = ESK_ERROR_MEMORY;
    for (long refuse = 1; status != ESK_OK; refuse++) {
        test_allocator counts = {.refuse = refuse};
        const esk_allocator allocator = counting_allocator(&counts);
        esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
        options.allocator = &allocator;
        options.threads = 1;
        esk_world *world;
        float values[4];
        status = esk_world_create(text, &options, &world, NULL);
        if (status == ESK_OK)
            status = esk_sample_grid(world, "height", &grid, values, NULL);
        esk_world_destroy(world);
        assert_int_equal(status, counts.calls >= refuse ? ESK_ERROR_MEMORY : ESK_OK);
        assert_int_equal(counts.bytes_held, 0);
    }
}
