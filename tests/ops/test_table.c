// Walks the table of ops and every form of noise, and holds each to law 1.
#include "support/features.h"
#include "support/forms.h"
#include "support/laws.h"

#include <stdio.h>
#include <string.h>

static void hold_to_law_1(const char *text, const char *layer) {
    static const esk_grid grids[] = {
        {.size = sizeof(esk_grid), .i0 = -45, .j0 = -9, .nx = 97, .ny = 18, .nz = 1, .step = 53.1, .y_offset = 0.7},
        {.size = sizeof(esk_grid),
         .i0 = 3333333313,
         .j0 = -3333333333,
         .k0 = -1,
         .nx = 21,
         .ny = 17,
         .nz = 3,
         .step = 0.3},
        {.size = sizeof(esk_grid), .i0 = -10, .j0 = -5, .nx = 17, .ny = 11, .nz = 1, .step = 1e8, .detail = 300},
    };
    if (is_feature_layer(text, layer)) {
        assert_same_features(text, layer);
        return;
    }
    uint64_t random = 0;
    for (size_t g = 0; g < ESK_COUNT(grids); g++)
        assert_same_bits(text, layer, &grids[g], &random);
}

TEST(every_ops_example_has_the_same_bits_everywhere) {
    for (size_t i = 0; esk_op_at(i); i++) {
        const esk_op_info *op = esk_op_at(i);
        const char *last_line = strrchr(op->example, '\n') ? strrchr(op->example, '\n') + 1 : op->example;
        char layer[32];
        (void)snprintf(layer, sizeof layer, "%.*s", (int)strcspn(last_line, " "), last_line);
        assert_contains(op->example, op->name);
        hold_to_law_1(op->example, layer);
    }
}

TEST(every_form_of_noise_has_the_same_bits_everywhere) {
    static const char *const fractals[] = {"fbm", "ridged", "billow", "fbm"};
    named_form named;
    for (int i = 0; noise_form_at(i, &named); i++) {
        char text[200];
        (void)snprintf(text, sizeof text, "%s700, octaves: 3, lacunarity: 13.7, fractal: %s)%s", named.call,
                       fractals[i % 4], named.output);
        hold_to_law_1(text, "height");
    }
}

static void assert_sentence(const char *text) {
    assert_non_null(text);
    assert_int_equal(text[strlen(text) - 1], '.');
}

static void check_parameter(const esk_op_parameter *parameter) {
    assert_sentence(parameter->meaning);
    assert_non_null(esk_takes_name(parameter->takes));
    assert_true((parameter->takes == ESK_TAKES_KEYWORD || parameter->takes == ESK_TAKES_CHOICE) ==
                (parameter->keywords != NULL));
    if (!parameter->default_text)
        return;
    assert_int_equal(parameter->presence, ESK_OPTIONAL);
    bool is_valid = strcmp(parameter->default_text, "[0, 0]") == 0;
    for (size_t k = 0; parameter->keywords && parameter->keywords[k]; k++)
        is_valid = is_valid || strcmp(parameter->keywords[k], parameter->default_text) == 0;
    double value;
    if (esk_parse_number(parameter->default_text, parameter->unit, &value, NULL) == ESK_OK)
        is_valid = parameter->low == parameter->high || (value >= parameter->low && value <= parameter->high);
    assert_true(is_valid);
}

TEST(every_descriptor_is_whole) {
    for (size_t i = 0; esk_op_at(i); i++) {
        const esk_op_info *op = esk_op_at(i);
        assert_ptr_equal(esk_op_find(op->name), op);
        assert_sentence(op->summary);
        assert_sentence(esk_op_output_at(op, 0)->meaning);
        for (size_t p = 0; esk_op_parameter_at(op, p); p++)
            check_parameter(esk_op_parameter_at(op, p));
    }
    assert_null(esk_op_find("nothing"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ops_example_has_the_same_bits_everywhere),
        cmocka_unit_test(every_form_of_noise_has_the_same_bits_everywhere),
        cmocka_unit_test(every_descriptor_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
