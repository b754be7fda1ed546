// Large recipes work up to each limit, and past it are refused by name.
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static char text[2 * ESK_MAX_RECIPE_BYTES];

/// `head`, then `count` copies of `middle` with each '@' as the copy's number and each '$' as the next, then `tail`.
static const char *repeat(const char *head, const char *middle, int count, const char *tail) {
    int length = sprintf(text, "%s", head);
    for (int i = 0; i < count; i++)
        for (const char *at = middle; *at; at++)
            length += *at == '@' || *at == '$' ? sprintf(text + length, "%d", i + (*at == '$'))
                                               : sprintf(text + length, "%c", *at);
    (void)sprintf(text + length, "%s", tail);
    return text;
}

TEST(long_sums_and_long_chains_of_lines_work_in_either_order) {
    assert_true(evaluate(repeat("x", " + 1", 20000, ""), 3, 0) == 20003);
    assert_true(evaluate(repeat("a0 = x\n", "a$ = a@ + 1\n", 20000, "height = a20000"), 3, 0) == 20003);
    assert_true(evaluate(repeat("height = a0\n", "a@ = a$ + 1\n", 20000, "a20000 = x"), 3, 0) == 20003);
}

TEST(shared_lines_are_computed_once) {
    assert_true(evaluate(repeat("a0 = x\n", "a$ = (a@ + a@) / 2\n", 200, "height = a200"), 3, 0) == 3);
}

TEST(each_limit_is_named) {
    assert_refused(repeat("height = 1 #", "1234", ESK_MAX_RECIPE_BYTES / 4, ""), ESK_ERROR_LIMIT, "1048576 bytes");
    assert_refused(repeat("", "(", 100000, ""), ESK_ERROR_LIMIT, "nested deeper");
    assert_refused(repeat("", "-", 100000, "1"), ESK_ERROR_LIMIT, "nested deeper");
    assert_refused(repeat("", "abs([", 100000, ""), ESK_ERROR_LIMIT, "nested deeper");
    assert_refused(repeat("x", ".a", 100000, ""), ESK_ERROR_LIMIT, "nested deeper");
    assert_refused(repeat("1", "+1", 300000, ""), ESK_ERROR_LIMIT, "200000 terms");
    assert_refused(repeat("", "a", 65, " = 1"), ESK_ERROR_LIMIT, "64 letters");
    assert_refused(repeat("a = \"", "a", 1025, "\""), ESK_ERROR_LIMIT, "1024 bytes");
    assert_refused(repeat("max(", "1, ", 301, ")"), ESK_ERROR_LIMIT, "300 arguments");
    assert_refused(repeat("b = classify(", "c@: x, ", 256, "else: d)"), ESK_ERROR_LIMIT, "256 classes");
    assert_refused(repeat("x", " + @", 30000, ""), ESK_ERROR_LIMIT, "50000 nodes");
    assert_refused(repeat("0", " + simplex(9, 32, dims: 3)", 300, ""), ESK_ERROR_LIMIT, "evaluation cost");
    assert_refused(repeat("", "a@ = a$\n", 5000, "a5000 = a0"), ESK_ERROR_LIMIT, "circle");
}

TEST(warps_of_warps_cannot_explode) {
    const esk_error error =
        assert_refused(repeat("a0 = x\n", "a$ = warp(a@, a@, 1)\n", 60, ""), ESK_ERROR_LIMIT, "each warp repeats");
    assert_true(error.line > 5);
    char *sum = malloc(sizeof text);
    (void)sprintf(sum, "%s", repeat("a = x", " + 1", 9000, "\nb = 0"));
    assert_refused(repeat(sum, " + move(a, [1, 0])", 5000, ""), ESK_ERROR_LIMIT, "limit on compiling");
    free(sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_sums_and_long_chains_of_lines_work_in_either_order),
        cmocka_unit_test(shared_lines_are_computed_once),
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(warps_of_warps_cannot_explode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
