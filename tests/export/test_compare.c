// esk_compare's failures. What it finds is tested through the command line.
#include "support/progress.h"
#include "support/support.h"

#include <esker/io.h>

static const esk_noise_case cases[] = {{"perlin", 0.03, 2, 0.5, 2, 2, 8}, {"diamond_square", 0.03, 2, 0.5, 2, 1, 9}};

static void count_result(void *user, const esk_noise_result *result) {
    assert_ptr_equal(result->settings, &cases[(*(int *)user)++]);
    assert_true(result->samples_per_second > 0 && !result->quality);
}

TEST(any_allocation_may_fail_and_nothing_is_reported_or_kept) {
    for (long refused = 1;; refused++) {
        test_allocator counts = {.refuse = refused};
        const esk_allocator allocator = counting_allocator(&counts);
        esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
        options.allocator = &allocator, options.threads = 1;
        int found = 0;
        const esk_comparison comparison = {.size = sizeof comparison,
                                           .cases = cases,
                                           .case_count = 2,
                                           .runs = 1,
                                           .options = &options,
                                           .found = count_result,
                                           .user = &found};
        const esk_status status = esk_compare(&comparison, NULL);
        assert_int_equal(counts.bytes_held, 0);
        assert_int_equal(status, counts.calls < refused ? ESK_OK : ESK_ERROR_MEMORY);
        assert_int_equal(found, status == ESK_OK ? 2 : 0);
        if (status == ESK_OK)
            break;
    }
}

TEST(a_comparison_can_be_cancelled_and_needs_cases) {
    esk_comparison comparison = ESK_COMPARISON_DEFAULT;
    assert_int_equal(esk_compare(&comparison, NULL), ESK_ERROR_ARGUMENT);
    assert_int_equal(esk_compare(NULL, NULL), ESK_ERROR_ARGUMENT);
    comparison.cases = cases, comparison.case_count = 2, comparison.measures_quality = false;
    comparison.progress = (esk_progress){go_on_until, &(double){0.5}};
    assert_int_equal(esk_compare(&comparison, NULL), ESK_ERROR_CANCELLED);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = &(esk_allocator){0}, comparison.options = &options;
    assert_int_equal(esk_compare(&comparison, NULL), ESK_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_and_nothing_is_reported_or_kept),
        cmocka_unit_test(a_comparison_can_be_cancelled_and_needs_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
