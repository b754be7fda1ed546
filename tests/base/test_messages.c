// What the messages of errors are made with.
#include "base/error.h"
#include "support/support.h"

#include <string.h>

TEST(a_full_message_ends_at_a_whole_character) {
    esk_error error;
    esk_error_set(&error, ESK_ERROR_READ, "a");
    for (int i = 0; i < 400; i++)
        esk_error_append(&error, "\xe2\x82\xac");
    assert_int_equal(strlen(error.message), 1 + 340 * 3);
}

TEST(a_near_name_is_suggested_and_a_far_one_is_not) {
    static const char *const names[] = {"perlin", "simplex", "wavelength", "min", "mix"};
    assert_string_equal(esk_nearest_name("perlni", names, 5), "perlin");
    assert_string_equal(esk_nearest_name("SIMPLEX", names, 5), "simplex");
    assert_string_equal(esk_nearest_name("wave", names, 5), "wavelength");
    assert_null(esk_nearest_name("erode", names, 5));
    assert_null(esk_nearest_name("q", names, 5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_message_ends_at_a_whole_character),
        cmocka_unit_test(a_near_name_is_suggested_and_a_far_one_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
