// Law 1 and the bounds, on seeded random recipes that mix every sort of node.
#include "support/laws.h"

#include <stdio.h>
#include <string.h>

#define LINES 9

/// '@' stands for an earlier line, a coordinate or a number.
static const char *const patterns[] = {
    "@ + @",
    "@ - @",
    "@ * @",
    "@ / @",
    "@ < @",
    "@ >= @",
    "@ == @",
    "@ != @",
    "-@",
    "abs(@)",
    "min(@, @)",
    "max(@, @, @)",
    "clamp(@ + 0 * x, @ + 0 * y, @)",
    "mix(@, @, @)",
    "select(@, @, @)",
    "floor(@)",
    "sqrt(@)",
    "pow(@ + 0 * x, @)",
    "pow(@ + 0 * y, 3)",
    "sin(@)",
    "cos(90 * @)",
    "smoothstep(@, @, @)",
    "remap(@, @, @, @, @)",
    "terrace(@, @)",
    "curve(@, [[-2, 3], [0, -1], [0.5, 9], [40, 2]])",
    "radial(20, at: [1, 2, 3])",
    "classify(p: @, q: @, else: r) == q",
    "x * 1e30 * @",
    "perlin(7, 3)",
    "value(5, dims: 1)",
    "simplex(9, 2, dims: 3)",
    "opensimplex(0.4, fractal: ridged)",
    "worley(6, 2, persistence: @ + 0 * x).edge",
    "worley(11, dims: 3).cell",
    "warp(@, @, @)",
    "warp(@, @, @, @)",
    "warp(@, 5 * @, 0)",
    "move(@, [3.3, -1, 2])",
    "rotate(@, 33deg)",
    "rotate(@, 70deg, [1, 2, 3], y)",
    "stretch(@, [-2, 0.3])",
    "stretch(@, 1e-5)",
};

static void write_recipe(char *text, size_t room, uint64_t *random) {
    static const char *const leaves[] = {"x", "y", "z", "0", "2.5", "-0.3"};
    size_t length = 0;
    for (int line = 0; line < LINES; line++) {
        const size_t pattern = (size_t)random_between(random, 0, 1e6) % ESK_COUNT(patterns);
        length += (size_t)snprintf(text + length, room - length, "a%d = ", line);
        for (const char *at = patterns[pattern]; *at; at++) {
            const int back = 1 + (int)random_between(random, 0, 4);
            if (*at != '@')
                text[length++] = *at;
            else if (back < 4 && back <= line)
                length += (size_t)snprintf(text + length, room - length, "a%d", line - back);
            else
                length +=
                    (size_t)snprintf(text + length, room - length, "%s", leaves[(int)random_between(random, 0, 6)]);
        }
        length += (size_t)snprintf(text + length, room - length, "\n");
    }
}

TEST(random_recipes_have_the_same_bits_everywhere) {
    uint64_t random = 0;
    for (int trial = 0; trial < 400; trial++) {
        char text[2000];
        write_recipe(text, sizeof text, &random);
        const esk_grid grid = {.size = sizeof grid,
                               .i0 = trial % 4 == 3 ? -3333333333 : -9,
                               .j0 = -4,
                               .k0 = -1,
                               .nx = trial % 8 ? 19 : 85,
                               .ny = 9,
                               .nz = 3,
                               .step = 0.3,
                               .detail = trial % 5 == 4 ? 4 : 0};
        assert_same_bits(text, "a8", &grid, &random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_recipes_have_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
