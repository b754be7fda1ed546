#include "support/support.h"

#include "base/hash.h"
#include "support/stand_ins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in:\n%s", part, text);
}

void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.17g is not within %g of %.17g", actual, tolerance, expected);
}

esk_world *make_world(const char *text, const esk_world_options *options) {
    esk_world *world;
    esk_error error;
    esk_world_options settled = options ? *options : (esk_world_options)ESK_WORLD_OPTIONS_DEFAULT;
    const esk_loader loader = stand_in_loader();
    settled.loader = settled.loader ? settled.loader : &loader;
    ASSERT_OK(esk_world_create(text, &settled, &world, &error), error);
    return world;
}

float sample_at(const esk_world *world, const char *layer, double x, double y, double z) {
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = 1, points.x = &x, points.y = &y, points.z = &z;
    float value;
    esk_error error;
    ASSERT_OK(esk_sample_points(world, layer, &points, &value, &error), error);
    return value;
}

float *sample_grid(const esk_world *world, const char *layer, const esk_grid *grid) {
    float *values = malloc((size_t)grid->nx * (size_t)grid->ny * (size_t)grid->nz * sizeof *values);
    esk_error error;
    ASSERT_OK(esk_sample_grid(world, layer, grid, values, &error), error);
    return values;
}

float evaluate(const char *text, double x, double y) {
    esk_world *world = make_world(text, NULL);
    const float value = sample_at(world, "height", x, y, 0);
    esk_world_destroy(world);
    return value;
}

esk_error assert_refused(const char *text, esk_status status, const char *part) {
    esk_world *world;
    esk_error error = {0};
    const esk_status actual = esk_world_create(text, NULL, &world, &error);
    if (actual != status)
        fail_msg("status %d, not %d, for:\n%.200s\n%s", actual, status, text, error.message);
    assert_null(world);
    assert_contains(error.message, part);
    return error;
}

double random_between(uint64_t *stream, double low, double high) {
    return low + (high - low) * esk_unit_interval(esk_draw(0, (*stream)++));
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sort_numbers(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
}

static void *allocate_counted(void *user, size_t size) {
    test_allocator *counts = user;
    if (++counts->calls == counts->refuse)
        return NULL;
    counts->bytes_held += size;
    return malloc(size);
}

static void release_counted(void *user, void *block, size_t size) {
    ((test_allocator *)user)->bytes_held -= size;
    free(block);
}

esk_allocator counting_allocator(test_allocator *counts) {
    return (esk_allocator){allocate_counted, release_counted, counts};
}

esk_world *make_counted_world(const char *text, test_allocator *counts) {
    const esk_allocator allocator = counting_allocator(counts);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = &allocator, options.threads = 1;
    return make_world(text, &options);
}
