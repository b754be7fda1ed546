// Each mistake is placed, and named.
#include "support/support.h"

#include <string.h>

typedef struct mistake {
    const char *text;
    int line, column;
    const char *cause;
} mistake;

static void assert_all_refused(const mistake *mistakes, size_t count) {
    for (const mistake *m = mistakes; m < mistakes + count; m++) {
        const esk_error error = assert_refused(m->text, ESK_ERROR_RECIPE, m->cause);
        if (error.line != m->line || error.column != m->column)
            fail_msg("expected %d:%d in:\n%s", m->line, m->column, error.message);
    }
}

TEST(a_message_has_the_place_the_line_a_caret_and_a_suggestion) {
    assert_string_equal(assert_refused("a = 1\r\n\theight = perln(wavelength: 2km)\r\n", ESK_ERROR_RECIPE, "").message,
                        "recipe:2:11: there is no op called 'perln'\n"
                        "     height = perln(wavelength: 2km)\n"
                        "              ^~~~~\n"
                        "did you mean 'perlin'?");
}

TEST(a_long_line_is_shown_around_its_mistake_and_without_controls) {
    char text[4000] = "height = 1";
    for (size_t i = 0; i < 900; i++)
        memcpy(text + 10 + 4 * i, i == 600 ? " + q" : " + 1", 5);
    const esk_error error = assert_refused(text, ESK_ERROR_RECIPE, "'q' is not defined");
    const char *line = strchr(error.message, '\n'), *carets = strchr(line + 1, '\n');
    assert_int_equal(strchr(line, 'q') - line, strchr(carets, '^') - carets);
    assert_null(strchr(assert_refused("height = q # \x1b[2J", ESK_ERROR_RECIPE, "").message, '\x1b'));
}

TEST(a_mistake_of_syntax_is_placed_and_named) {
    static const mistake mistakes[] = {
        {"", 0, 0, "empty"},
        {"# nothing\n", 0, 0, "empty"},
        {"a = (1 + 2\nb = 3", 1, 5, "never closed"},
        {"a = min(1, 2\nb = 3", 1, 8, "never closed"},
        {"a = min(1,\nb = 3", 1, 8, "never closed"},
        {"a = [1, 2", 1, 5, "never closed"},
        {"a = (1]", 1, 7, "expected an operator or ')'"},
        {"a = 1)", 1, 6, "not ')'"},
        {"a =\nb = 3", 1, 3, "value is missing"},
        {"a = 1 +", 1, 7, "value is missing"},
        {"a = 1\n  + 2", 2, 3, "end the line before"},
        {"a = 1\n2 * a", 2, 1, "has no name"},
        {"a: 1", 1, 1, "name = value"},
        {"a = perlin(wavelength = 2km)", 1, 23, "name: value"},
        {"a = perlin(wavelength: 2 octaves: 3)", 1, 26, "',' or ')'"},
        {"a = \"abc", 1, 5, "no closing quote"},
        {"a = 2 ^ 3", 1, 7, "pow("},
        {"a = 2 // note", 1, 7, "'#'"},
        {"a = 1 < x < 2", 1, 11, "do not chain"},
        {"a = 3ft", 1, 6, "'ft' is not a unit"},
        {"a = 2x", 1, 6, "to multiply"},
        {"a = 3KM", 1, 6, "letter case matters: did you mean 'km'?"},
        {"a = 1e39", 1, 5, "3.4e38"},
        {"color = #3a6ea5", 1, 9, "needs quotes"},
        {"h\xc3\xb6he = 1", 1, 2, "U+00F6"},
        {"a = worley(9).", 1, 14, "output is missing"},
    };
    assert_all_refused(mistakes, ESK_COUNT(mistakes));
}

TEST(a_decimal_comma_is_never_misread) {
    static const mistake mistakes[] = {
        {"a = 0,5", 1, 6, "decimal comma"},
        {"a = 1,500m", 1, 6, "thousands"},
        {"a = (0,5 * x)", 1, 7, "decimal comma"},
        {"a = perlin(wavelength: 1,5km)", 1, 25, "decimal comma"},
        {"a = perlin(1,5)", 1, 13, "decimal comma"},
        {"a = max(x,0,5)", 1, 12, "decimal comma"},
        {"extent = [2,5km]", 1, 12, "decimal comma"},
        {"a = max(x, 0,5)", 1, 13, "decimal comma"},
        {"a = abs(0,5)", 1, 10, "decimal comma"},
        {"a = terrace(x, 2,5)", 1, 17, "decimal comma"},
        {"a = move(x, [0,5, 1])", 1, 15, "decimal comma"},
    };
    assert_all_refused(mistakes, ESK_COUNT(mistakes));
    assert_true(evaluate("max(1,5) + clamp(x, 0,1) + move(x, [1,2]) + min(0.5,2, 3.5,0.25)", 7, 0) == 12.25f);
}

TEST(a_wrong_name_is_placed_and_explained) {
    static const mistake mistakes[] = {
        {"peak = 1\nheight = peek", 2, 10, "did you mean 'peak'?"},
        {"peak = 1\nheight = Peak", 2, 10, "letter case"},
        {"height = Perlin(9)", 1, 10, "letter case"},
        {"Seed = 7", 1, 1, "write 'seed'"},
        {"HEIGHT = 7", 1, 1, "write 'height'"},
        {"height = perlin", 1, 10, "give it arguments"},
        {"a = 1\nb = a(2)", 2, 5, "multiplied with"},
        {"a = 1\na = 2", 2, 1, "already defined on line 1"},
        {"x = 1", 1, 1, "built in"},
        {"a = a + 1", 1, 5, "depends on itself"},
        {"a = b\nb = c\nc = a", 2, 5, "by way of: b, a"},
        {"a = worley(9).f3", 1, 15, "f1, f2, edge, cell"},
        {"a = perlin(9).height", 1, 15, "only a field"},
        {"b = classify(sea: x, else: land)\nc = b == lnd", 2, 10, "did you mean 'land'?"},
    };
    assert_all_refused(mistakes, ESK_COUNT(mistakes));
}

TEST(a_mistake_in_a_call_is_placed_and_named) {
    static const mistake mistakes[] = {
        {"perlin(wavelenght: 2km)", 1, 8, "did you mean 'wavelength'?"},
        {"perlin()", 1, 1, "needs a 'wavelength'"},
        {"perlin(wavelength: 1, frequency: 1)", 1, 1, "not both"},
        {"perlin(2km, wavelength: 1)", 1, 13, "given twice"},
        {"perlin(octaves: 2, 3km)", 1, 20, "needs a name"},
        {"abs(1, 2)", 1, 8, "too many"},
        {"mix(1, 2)", 1, 1, "needs its 't'"},
        {"perlin(30deg)", 1, 8, "needs a length, and this is an angle"},
        {"perlin(50%)", 1, 8, "percentage"},
        {"perlin(frequency: 2km)", 1, 19, "per length"},
        {"perlin(9, octaves: 3m)", 1, 20, "without a unit"},
        {"perlin(9, octaves: 2.5)", 1, 20, "whole number"},
        {"perlin(9, octaves: 33)", 1, 20, "limits 1 and 32"},
        {"perlin(0)", 1, 8, "limits"},
        {"perlin(x)", 1, 8, "cannot vary"},
        {"perlin(9, fractal: rigded)", 1, 20, "did you mean 'ridged'?"},
        {"perlin(9, fractal: 2)", 1, 20, "fbm, ridged, billow"},
        {"perlin(sqrt(4km))", 1, 8, "product of units"},
        {"sin(3m)", 1, 5, "needs an angle"},
        {"1km + 30deg", 1, 1, "a length and an angle"},
        {"1e30 * 1e30", 1, 1, "more than a value can hold"},
        {"1 + \"#fff\"", 1, 5, "this is a colour"},
        {"classify(a: x, else: b) * 2", 1, 1, "compare it with a class"},
        {"move(x, [1])", 1, 9, "2 or 3 numbers"},
        {"move(x, [1deg, 0])", 1, 9, "needs a length"},
        {"stretch(x, 0)", 1, 12, "nearer to 0"},
        {"clamp(x, 2, 1)", 1, 1, "the order is"},
        {"mix(1, \"#fff\", x)", 1, 8, "two colours or none"},
        {"curve(x, [[1, 0], [1, 2]])", 1, 10, "rising order"},
        {"curve(x, [1, 2])", 1, 10, "must be a pair"},
        {"color = ramp(x, [[0, \"#12345\"], [1, \"#fff\"]])", 1, 17, "six hexadecimal digits"},
        {"b = classify(a: x, else: c, colors: [\"#fff\"])", 1, 37, "2 classes"},
    };
    assert_all_refused(mistakes, ESK_COUNT(mistakes));
}

TEST(a_setting_or_a_special_layer_refuses_what_it_cannot_be) {
    static const mistake mistakes[] = {
        {"seed = -1", 1, 8, "whole number"},
        {"seed = 1.5", 1, 8, "whole number"},
        {"seed = 18446744073709551616", 1, 8, "18446744073709551615"},
        {"extent = 0", 1, 10, "limits"},
        {"extent = 30deg", 1, 10, "a length"},
        {"extent = [1, 2, 3]", 1, 10, "[width, height]"},
        {"height_range = [2, 1]", 1, 16, "lower first"},
        {"edition = 2", 1, 11, "newer esker"},
        {"edition = 0", 1, 11, "from 1"},
        {"height = \"#fff\"", 1, 10, "height needs a field"},
        {"height = 30deg", 1, 10, "needs a length"},
        {"color = x", 1, 9, "needs a colour"},
        {"biome = x", 1, 9, "needs a category"},
    };
    assert_all_refused(mistakes, ESK_COUNT(mistakes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_has_the_place_the_line_a_caret_and_a_suggestion),
        cmocka_unit_test(a_long_line_is_shown_around_its_mistake_and_without_controls),
        cmocka_unit_test(a_mistake_of_syntax_is_placed_and_named),
        cmocka_unit_test(a_decimal_comma_is_never_misread),
        cmocka_unit_test(a_wrong_name_is_placed_and_explained),
        cmocka_unit_test(a_mistake_in_a_call_is_placed_and_named),
        cmocka_unit_test(a_setting_or_a_special_layer_refuses_what_it_cannot_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
