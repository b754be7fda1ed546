#include "export/tally.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

TEST(a_tally_agrees_with_counting_one_by_one) {
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    esk_workers *workers;
    esk_error error;
    ASSERT_OK(esk_workers_create(3, NULL, &memory, &workers, &error), error);
    const esk_interval spans[] = {{-9, -2}, {-5, 5}, {3, 8}}, range = {-3, 4};
    const size_t count = 200003, first_finite = 70000; // So that a whole share has no finite sample.
    float *values = malloc(count * sizeof *values);
    uint64_t stream = 1;
    for (size_t round = 0; round < ESK_COUNT(spans); round++) {
        esk_tally expected = {.values = {INFINITY, -INFINITY}}, tally = {0};
        for (size_t n = 0; n < count; n++) {
            values[n] = (float[]){NAN, INFINITY, -INFINITY}[n % 3];
            if (n < first_finite || n % 101 == 0)
                continue;
            values[n] = (float)random_between(&stream, spans[round].low, spans[round].high);
            expected.values =
                (esk_interval){fmin(expected.values.low, values[n]), fmax(expected.values.high, values[n])};
            expected.outside += values[n] < range.low || values[n] > range.high;
            expected.finite++;
        }
        expected.not_finite = count - expected.finite;
        ASSERT_OK(esk_tally_add(&tally, values, count - 7, &range, workers, &error), error);
        ASSERT_OK(esk_tally_add(&tally, values + count - 7, 7, &range, workers, &error), error);
        assert_memory_equal(&tally, &expected, sizeof tally);
    }
    free(values);
    esk_workers_destroy(workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tally_agrees_with_counting_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
