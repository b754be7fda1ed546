#include "base/maths.h"
#include "support/support.h"

TEST(sines_and_cosines_match_the_c_library) {
    uint64_t random = 0;
    for (int i = 0; i < 20000; i++) {
        const double degrees = random_between(&random, -1e4, 1e4);
        const long double radians = fmodl(degrees, 360) * 3.14159265358979323846264338L / 180;
        assert_near(esk_sin(degrees), (double)sinl(radians), 1e-15);
        assert_near(esk_cos(degrees), (double)cosl(radians), 1e-15);
    }
}

TEST(right_angles_are_exact) {
    static const double sines[] = {0, 1, 0, -1};
    for (int quarter = -8; quarter <= 8; quarter++) {
        assert_true(esk_sin(90.0 * quarter) == sines[(quarter + 8) % 4]);
        assert_true(esk_cos(90.0 * quarter) == sines[(quarter + 9) % 4]);
    }
}

TEST(angles_match_the_c_library) {
    uint64_t random = 1;
    for (int n = 0; n < 2000; n++) {
        const double x = random_between(&random, -3, 3), y = random_between(&random, -3, 3);
        assert_near(esk_atan2(y, x), atan2(y, x) * 180 / ESK_PI, 1e-12);
    }
    assert_true(esk_atan2(0, 0) == 0 && esk_atan2(2, 0) == 90 && esk_atan2(0, -1) == 180 && esk_atan2(-1, 0) == -90);
}

TEST(powers_and_logarithms_match_the_c_library) {
    uint64_t random = 0;
    for (int i = 0; i < 20000; i++) {
        const double base = exp2(random_between(&random, -20, 20)), exponent = random_between(&random, -5, 5);
        assert_near(esk_log2(base), log2(base), 1e-14);
        assert_near(esk_exp2(exponent) / exp2(exponent), 1, 1e-15);
        assert_near(esk_pow(base, exponent) / pow(base, exponent), 1, 1e-13);
    }
}

TEST(powers_have_defined_edges) {
    assert_true(esk_pow(10, 3) == 1000 && esk_pow(2, -2) == 0.25 && esk_pow(-2, 3) == -8 && esk_pow(0, 0) == 1);
    assert_true(esk_pow(-8, 0.5) == 0 && esk_pow(0, -1) == 0 && esk_pow(-1, 101) == -1);
    assert_true(isinf(esk_pow(10, 1e9)) && esk_pow(10, -1e9) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_and_cosines_match_the_c_library),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(angles_match_the_c_library),
        cmocka_unit_test(powers_and_logarithms_match_the_c_library),
        cmocka_unit_test(powers_have_defined_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
