// What the tests share: cmocka, short ways to make and sample worlds, and an allocator that fails on request.
#ifndef ESK_TESTS_SUPPORT_H
#define ESK_TESTS_SUPPORT_H

#include "base/compiler.h"

#include <esker/esker.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

/// Begins a test, whose name states a fact.
#define TEST(name) static void name(void **state __attribute__((unused)))

/// Fails the test with the error's message unless `call`, which fills `error`, succeeds.
#define ASSERT_OK(call, error)               \
    do {                                     \
        if ((call) != ESK_OK)                \
            fail_msg("%s", (error).message); \
    } while (0)

void assert_contains(const char *text, const char *part);
void assert_near(double actual, double expected, double tolerance);

/// These fail the test if the library does. `options` may be NULL; without a loader, files are stand-ins.
esk_world *make_world(const char *text, const esk_world_options *options);
float sample_at(const esk_world *world, const char *layer, double x, double y, double z);

/// The samples of a grid, in a buffer of exactly their size that the caller frees.
float *sample_grid(const esk_world *world, const char *layer, const esk_grid *grid);

/// `height` of a recipe at one point.
float evaluate(const char *text, double x, double y);

/// Checks that a recipe is refused with `status` and a message that holds `part`, and returns the error.
esk_error assert_refused(const char *text, esk_status status, const char *part);

/// The next of a seeded stream of numbers from `low` up to `high`.
double random_between(uint64_t *stream, double low, double high);

void sort_numbers(double *numbers, size_t count);

/// Counts allocations and refuses one of them. Starts as `{.refuse = n}`, counted from 1; 0 refuses none.
typedef struct test_allocator {
    long refuse;
    atomic_long calls;
    atomic_size_t bytes_held;
} test_allocator;

esk_allocator counting_allocator(test_allocator *counts);

/// A world with such an allocator, and one thread.
esk_world *make_counted_world(const char *text, test_allocator *counts);

#endif
