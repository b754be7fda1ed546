#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double parsed(const char *text) {
    double value;
    esk_error error;
    ASSERT_OK(esk_parse_number(text, ESK_UNIT_ANY, &value, &error), error);
    return value;
}

TEST(units_scale_exactly) {
    assert_true(parsed("1.1km") == 1100 && parsed("7 km") == 7000 && parsed("3mm") == 0.003 && parsed("35cm") == 0.35);
    assert_true(parsed("7%") == 0.07 && parsed("30deg") == 30 && parsed("30\xc2\xb0") == 30 && parsed("2e-3km") == 2);
    assert_true(parsed(" -.5 ") == -0.5 && parsed("+5.") == 5 &&
                parsed("\xe2\x88\x92"
                       "4m") == -4 &&
                parsed("000") == 0);
}

TEST(any_double_survives_being_written_out) {
    uint64_t random = 0;
    char text[1200];
    for (int i = 0; i < 5000; i++) {
        const double value = random_between(&random, -1, 1) * exp2(random_between(&random, -300, 300));
        (void)snprintf(text, sizeof text, i % 2 ? "%.17g" : "%.1000f", value);
        assert_true(parsed(text) == value);
    }
}

TEST(a_digit_far_down_breaks_a_tie) {
    char text[1200];
    (void)snprintf(text, sizeof text, "9007199254740993.%01000d", 0);
    assert_true(parsed(text) == 9007199254740992.0);
    text[strlen(text) - 1] = '1';
    assert_true(parsed(text) == 9007199254740994.0);
}

TEST(what_is_not_a_number_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"", "not a number"}, {"abc", "not a number"}, {"nan", "not a number"},         {"0,5", "decimal point"},
        {"3ft", "'ft'"},      {"1e999", "too large"},  {"30deg", "a length is needed"}, {"1 2", "not a number"},
    };
    for (size_t i = 0; i < ESK_COUNT(cases); i++) {
        double value;
        esk_error error;
        assert_int_equal(esk_parse_number(cases[i][0], ESK_UNIT_LENGTH, &value, &error), ESK_ERROR_ARGUMENT);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_scale_exactly),
        cmocka_unit_test(any_double_survives_being_written_out),
        cmocka_unit_test(a_digit_far_down_breaks_a_tie),
        cmocka_unit_test(what_is_not_a_number_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
