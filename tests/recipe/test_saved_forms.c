// A recipe as people really save it gives the same world as a clean one.
#include "support/support.h"

#include <string.h>

static const char clean[] = "# A caf\xc3\xa9 by the sea\n"
                            "peak = -900m\n"
                            "height = peak * perlin(wavelength: 2km,\n"
                            "    salt: \"\xc3\xa9t\xc3\xa9\") +\n"
                            "    sin(30deg)\n";

static void assert_same_world(const char *bytes, size_t size) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.text_size = size;
    esk_world *expected = make_world(clean, NULL), *actual = make_world(bytes, &options);
    assert_string_equal(esk_world_describe(actual)->fingerprint, esk_world_describe(expected)->fingerprint);
    assert_true(sample_at(actual, "height", 10, 20, 0) == sample_at(expected, "height", 10, 20, 0));
    esk_world_destroy(expected);
    esk_world_destroy(actual);
}

/// Writes `prefix`, then the clean recipe with `from` replaced throughout, and returns the length.
static size_t respell(char *out, const char *prefix, const char *from, const char *to) {
    size_t length = strlen(prefix);
    memcpy(out, prefix, length + 1);
    for (const char *at = clean; *at;) {
        const bool matches = strncmp(at, from, strlen(from)) == 0;
        memcpy(out + length, matches ? to : at, matches ? strlen(to) : 1);
        length += matches ? strlen(to) : 1;
        at += matches ? strlen(from) : 1;
    }
    return length;
}

TEST(other_spellings_give_the_same_world) {
    static const char *const changes[][3] = {
        {"\xef\xbb\xbf", " ", " "}, {"", "\n", "\r\n"},
        {"", "\n", "\r"},           {"", " ", "\t"},
        {"", " ", "\xc2\xa0"},      {"", " ", "\xe2\x80\xaf"},
        {"", ")\n", ")"},           {"\n\n  \n", "\n", "  \n\n"},
        {"", "-", "\xe2\x88\x92"},  {"", "-", "\xe2\x80\x93"},
        {"", "\"", "\xe2\x80\x9d"}, {"", "\"", "'"},
        {"", "*", "\xc3\x97"},      {"", "deg", "\xc2\xb0"},
        {"", "2km", "2 km"},        {"", "m\nheight", "m; height"},
        {"", "\xc3\xa9", "\xe9"},   {"", " ", "\xa0"},
        {"", "\"", "\x93"},         {"", "30deg)\n", "30deg,)\n\x1a"},
    };
    char text[1024];
    for (size_t i = 0; i < ESK_COUNT(changes); i++)
        assert_same_world(text, respell(text, changes[i][0], changes[i][1], changes[i][2]));
    assert_same_world(clean, sizeof clean);
}

TEST(utf16_of_either_order_gives_the_same_world_with_or_without_a_mark) {
    char latin[1024];
    const size_t length = respell(latin, "", "\xc3\xa9", "\xe9");
    for (size_t form = 0; form < 4; form++) {
        const size_t is_big = form % 2, mark = form / 2;
        char bytes[2048] = {is_big ? '\xfe' : '\xff', is_big ? '\xff' : '\xfe'};
        for (size_t i = 0; i < length; i++) {
            bytes[2 * (i + mark) + is_big] = latin[i];
            bytes[2 * (i + mark) + !is_big] = 0;
        }
        assert_same_world(bytes, 2 * (length + mark));
    }
}

TEST(a_file_that_is_not_text_is_named_as_such) {
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.text_size = sizeof png - 1;
    esk_world *world;
    esk_error error;
    assert_int_equal(esk_world_create(png, &options, &world, &error), ESK_ERROR_RECIPE);
    assert_contains(error.message, "not a recipe");
}

TEST(a_recipe_cut_at_any_byte_compiles_or_is_refused) {
    for (size_t p = 0; esk_preset_at(p); p++) {
        esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
        for (options.text_size = 1; options.text_size < strlen(esk_preset_at(p)->text); options.text_size++) {
            esk_world *world;
            esk_error error;
            const esk_status status = esk_world_create(esk_preset_at(p)->text, &options, &world, &error);
            assert_int_equal(status, world ? ESK_OK : ESK_ERROR_RECIPE);
            assert_true(world || strncmp(error.message, "recipe:", 7) == 0);
            esk_world_destroy(world);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_give_the_same_world),
        cmocka_unit_test(utf16_of_either_order_gives_the_same_world_with_or_without_a_mark),
        cmocka_unit_test(a_file_that_is_not_text_is_named_as_such),
        cmocka_unit_test(a_recipe_cut_at_any_byte_compiles_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
