// Sampling: layout, limits, the host's threads and floating-point mode, and running out of memory.
#include "support/files.h"
#include "support/progress.h"
#include "support/support.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

TEST(a_grid_of_any_size_is_laid_out_as_documented_and_nothing_else_is_written) {
    static const int sides[] = {1, 2, 3, 15, 16, 17, 63, 64, 65, 80, 81, 128, 129, 144, 145, 209};
    enum { GUARD = 64 };
    static float buffer[2 * GUARD + 209 * 209 * 2];
    esk_world *world = make_world("x + 256 * y + 65536 * z", NULL);
    for (size_t n = 0; n < ESK_COUNT(sides) * ESK_COUNT(sides); n++) {
        const esk_grid grid = {.size = sizeof grid,
                               .i0 = -2,
                               .j0 = 3,
                               .k0 = 1,
                               .nx = sides[n % ESK_COUNT(sides)],
                               .ny = sides[n / ESK_COUNT(sides)],
                               .nz = 1 + (int)n % 2,
                               .step = 1,
                               .x_offset = 2,
                               .y_offset = -3,
                               .z_offset = -1};
        const int count = grid.nx * grid.ny * grid.nz;
        for (int i = 0; i < count + 2 * GUARD; i++)
            buffer[i] = -1;
        assert_int_equal(esk_sample_grid(world, "height", &grid, buffer + GUARD, NULL), ESK_OK);
        for (int i = -GUARD; i < count + GUARD; i++) {
            const int expected = i < 0 || i >= count
                                     ? -1
                                     : i % grid.nx + 256 * (i / grid.nx % grid.ny) + 65536 * (i / grid.nx / grid.ny);
            assert_true(buffer[GUARD + i] == (float)expected);
        }
    }
    esk_world_destroy(world);
}

TEST(a_tall_volume_and_any_number_of_points_are_whole) {
    esk_world *world = make_world("x + z", NULL);
    float *column =
        sample_grid(world, "height", &(esk_grid){.size = sizeof(esk_grid), .nx = 1, .ny = 1, .nz = 700, .step = 1});
    for (int k = 0; k < 700; k++)
        assert_true(column[k] == (float)k);
    free(column);
    for (size_t count = 0; count < 2100; count += 1 + count / 3) {
        double *x = malloc((count + !count) * sizeof *x);
        float *values = malloc((count + 1) * sizeof *values);
        for (size_t n = 0; n < count; n++)
            x[n] = (double)n;
        values[count] = -1;
        assert_int_equal(esk_sample_points(world, "height",
                                           &(esk_points){.size = sizeof(esk_points), .count = count, .x = x, .y = x},
                                           values, NULL),
                         ESK_OK);
        for (size_t n = 0; n <= count; n++)
            assert_true(values[n] == (n < count ? (float)n : -1));
        free(x), free(values);
    }
    esk_world_destroy(world);
}

static const char layered[] = "height = 90 * warp(perlin(30, 3), simplex(50), 2); water = 4; solid = height - z";
static const esk_grid block = {.size = sizeof block, .nx = 150, .ny = 90, .nz = 2, .step = 0.7};
#define BLOCK_BYTES (sizeof(float) * 150 * 90 * 2)

TEST(layers_sampled_together_equal_those_sampled_alone) {
    esk_world *world = make_world(layered, NULL);
    esk_layer_buffer buffers[] = {{"solid", NULL}, {"water", NULL}, {"height", NULL}, {"solid", NULL}};
    for (size_t i = 0; i < ESK_COUNT(buffers); i++)
        buffers[i].values = malloc(BLOCK_BYTES);
    assert_int_equal(esk_sample_grid_layers(world, buffers, ESK_COUNT(buffers), &block, NULL), ESK_OK);
    for (size_t i = 0; i < ESK_COUNT(buffers); i++) {
        float *alone = sample_grid(world, buffers[i].layer, &block);
        assert_memory_equal(buffers[i].values, alone, BLOCK_BYTES);
        free(alone), free(buffers[i].values);
    }
    esk_world_destroy(world);
}

TEST(results_have_one_nan_and_one_zero) {
    const float values[] = {evaluate("far = x * 1e30 * 1e30; height = far - far", 1, 0), evaluate("x * -1", 0, 0)};
    assert_memory_equal(values, ((const uint32_t[]){0x7fc00000, 0}), sizeof values);
}

TEST(bad_requests_are_refused_by_name) {
    static const struct {
        esk_grid grid;
        const char *cause;
    } cases[] = {
        {{.size = sizeof block, .nx = 0, .ny = 1, .nz = 1, .step = 1}, "at least one"},
        {{.size = sizeof block, .nx = 1, .ny = 1, .nz = 1, .step = 0}, "step"},
        {{.size = sizeof block, .nx = 1, .ny = 1, .nz = 1, .step = NAN}, "step"},
        {{.size = sizeof block, .nx = 1, .ny = 1, .nz = 1, .step = 1, .detail = -1}, "detail"},
        {{.size = sizeof block, .nx = 1, .ny = 2, .nz = 1, .step = 1, .j0 = 1000000000}, "y = 1000000001 m"},
        {{.size = sizeof block, .nx = 2, .ny = 1, .nz = 1, .step = 1, .i0 = INT64_MAX}, "1e9"},
        {{.size = sizeof block, .nx = 2, .ny = 1, .nz = 1, .step = 1e-30, .i0 = INT64_MAX}, "2^52"},
        {{.size = sizeof block, .nx = 1, .ny = 1, .nz = 1, .step = 1, .z_offset = NAN}, "not a number"},
        {{.size = sizeof block, .nx = INT32_MAX, .ny = INT32_MAX, .nz = INT32_MAX, .step = 1e-3}, "memory"},
        {{.size = 0}, "_DEFAULT"},
    };
    esk_world *world = make_world("x", NULL);
    float values[2];
    esk_error error;
    for (size_t i = 0; i < ESK_COUNT(cases); i++) {
        assert_int_not_equal(esk_sample_grid(world, "height", &cases[i].grid, values, &error), ESK_OK);
        assert_contains(error.message, cases[i].cause);
    }
    static const double fine[] = {1e9, -1e9}, strays[][2] = {{0, -1.0000001e9}, {NAN, 0}, {0, INFINITY}};
    esk_points points = {.size = sizeof points, .count = 2, .x = fine, .y = fine};
    assert_int_equal(esk_sample_points(world, "height", &points, values, NULL), ESK_OK);
    assert_int_equal(esk_sample_points(world, "height", &points, NULL, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_sample_points(world, NULL, &points, values, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_sample_points(NULL, "height", &points, values, NULL), ESK_ERROR_ARGUMENT);
    for (size_t i = 0; i < ESK_COUNT(strays); i++) {
        points.z = strays[i];
        assert_int_equal(esk_sample_points(world, "height", &points, values, NULL), ESK_ERROR_ARGUMENT);
    }
    esk_world_destroy(world);
}

TEST(a_request_can_be_cancelled) {
    esk_world *world = make_world(layered, NULL);
    esk_grid grid = block;
    grid.progress.report = cancel_at_once;
    float *values = malloc(BLOCK_BYTES);
    assert_int_equal(esk_sample_grid(world, "height", &grid, values, NULL), ESK_ERROR_CANCELLED);
    free(values);
    esk_world_destroy(world);
}

typedef struct reader {
    const esk_world *world;
    const float *expected;
    int agreements;
} reader;

static void *read_repeatedly(void *context) {
    reader *self = context;
    float *values = malloc(BLOCK_BYTES);
    for (int i = 0; i < 20; i++) {
        esk_world *derived;
        if (esk_world_derive(self->world, NULL, NULL, &derived, NULL) == ESK_OK &&
            esk_sample_grid(i % 2 ? derived : self->world, "solid", &block, values, NULL) == ESK_OK)
            self->agreements += memcmp((const void *)values, (const void *)self->expected, BLOCK_BYTES) == 0;
        esk_world_destroy(derived);
    }
    free(values);
    return NULL;
}

TEST(many_threads_can_share_one_world) {
    esk_world *world = make_world(layered, &(esk_world_options){.size = sizeof(esk_world_options), .threads = 3});
    float *expected = sample_grid(world, "solid", &block);
    reader readers[4];
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        readers[i] = (reader){world, expected, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, read_repeatedly, &readers[i]), 0);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(readers[i].agreements, 20);
    }
    free(expected);
    esk_world_destroy(world);
}

TEST(the_hosts_floating_point_mode_changes_nothing_and_is_kept) {
    static const char tiny[] = "perlin(0.1 + 0.7, 3) * 1e-39 + x / 0";
    esk_world *world = make_world(tiny, NULL);
    float *expected = sample_grid(world, "height", &block);
    assert_true(expected[1] != 0);
    esk_world_destroy(world);

    fenv_t saved;
    fegetenv(&saved);
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    const unsigned hostile = (_mm_getcsr() | 0x8040) & ~0x2bfU; // Flush denormals; trap on invalid and divide by zero.
    _mm_setcsr(hostile);
#endif
    world = make_world(tiny, NULL);
    float *actual = sample_grid(world, "height", &block);
    const int rounding = fegetround();
#ifdef __SSE2__
    assert_int_equal(_mm_getcsr(), hostile);
#endif
    fesetenv(&saved);
    assert_int_equal(rounding, FE_UPWARD);
    assert_memory_equal(actual, expected, BLOCK_BYTES);
    free(expected), free(actual);
    esk_world_destroy(world);
}

/// Does all that allocates, with every op.
static esk_status use_everything(const esk_allocator *allocator, const char *text, esk_error *error) {
    test_files files = {(const test_file[]){{"part.esk", text}, {NULL, NULL}}, 0};
    const esk_loader loader = memory_loader(&files);
    const esk_world_options options = {.size = sizeof options,
                                       .threads = 2,
                                       .allocator = allocator,
                                       .loader = &loader,
                                       .overrides = &(esk_override){"a", "2"},
                                       .override_count = 1,
                                       .has_seed = true};
    esk_world *world, *derived = NULL;
    float values[81];
    esk_status status = esk_world_create("a = 1; part = use(\"part.esk\"); height = a * part", &options, &world, error);
    if (status == ESK_OK)
        status = esk_world_derive(world, text, NULL, &derived, error);
    if (status == ESK_OK)
        status = esk_sample_grid(
            derived, "height", &(esk_grid){.size = sizeof block, .nx = 81, .ny = 1, .nz = 1, .step = 1}, values, error);
    if (status == ESK_OK)
        status =
            esk_bound_layer(world, "height", &(esk_box){{0, 1}, {0, 1}, {0, 1}}, INFINITY, &(esk_interval){0}, error);
    esk_world_destroy(world);
    esk_world_destroy(derived);
    assert_int_equal(files.open_count, 0);
    return status;
}

TEST(failing_any_allocation_is_an_error_and_leaks_nothing) {
    for (size_t op = 0; esk_op_at(op); op++) {
        const char *name = esk_op_at(op)->name;
        if (strcmp(name, "erode") == 0 || strcmp(name, "highways") == 0 || strcmp(name, "village") == 0 ||
            strcmp(name, "city") == 0)
            continue; // Too slow to do so often; their own tests do it on smaller worlds.
        esk_status status = ESK_ERROR_MEMORY;
        for (long n = 1; status != ESK_OK; n++) {
            test_allocator counts = {.refuse = n};
            const esk_allocator allocator = counting_allocator(&counts);
            esk_error error = {0};
            status = use_everything(&allocator, esk_op_at(op)->example, &error);
            assert_int_equal(counts.bytes_held, 0);
            if (status != (counts.calls < n ? ESK_OK : ESK_ERROR_MEMORY))
                fail_msg("%s, with allocation %ld refused, gives status %d: %s", name, n, status, error.message);
            assert_contains(error.message, status == ESK_OK ? "" : "out of memory");
        }
    }
}

TEST(memory_follows_the_block_and_not_the_window) {
    esk_world_options options = {.size = sizeof options, .threads = 1, .memory_limit = 1 << 20};
    esk_world *world = make_world(layered, &options);
    free(sample_grid(world, "height", &(esk_grid){.size = sizeof block, .nx = 1500, .ny = 1000, .nz = 1, .step = 1}));
    esk_world_destroy(world);
    options.memory_limit = 1000;
    esk_error error;
    assert_int_equal(esk_world_create(layered, &options, &world, &error), ESK_ERROR_MEMORY);
    assert_contains(error.message, "limit of 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_of_any_size_is_laid_out_as_documented_and_nothing_else_is_written),
        cmocka_unit_test(a_tall_volume_and_any_number_of_points_are_whole),
        cmocka_unit_test(layers_sampled_together_equal_those_sampled_alone),
        cmocka_unit_test(results_have_one_nan_and_one_zero),
        cmocka_unit_test(bad_requests_are_refused_by_name),
        cmocka_unit_test(a_request_can_be_cancelled),
        cmocka_unit_test(many_threads_can_share_one_world),
        cmocka_unit_test(the_hosts_floating_point_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(failing_any_allocation_is_an_error_and_leaks_nothing),
        cmocka_unit_test(memory_follows_the_block_and_not_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
