// Checks every kernel of every instruction set against the plain reference, the scalar kernels taking one point at a
// time. With --time it then times each; a further argument picks the kernels whose names hold it.
#include "kernels/kernels.h"
#include "support/forms.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define MOST_SAMPLES (ESK_MAX_BLOCK_SIDE * ESK_MAX_BLOCK_SIDE)
#define TRIALS 24
#define OCTAVES 3

/// A kernel's inputs, drawn at random. `grid` and `points` are the same positions.
typedef struct trial {
    esk_positions grid, points;
    double columns[ESK_MAX_BLOCK_SIDE], rows[ESK_MAX_BLOCK_SIDE], axes[3][MOST_SAMPLES];
    float values[3][MOST_SAMPLES], scratch[MOST_SAMPLES];
    double room[MOST_SAMPLES];
    esk_operand operands[3];
    esk_octave octaves[OCTAVES];
    esk_fractal fractal;
    esk_piece pieces[5];
} trial;

typedef struct kernel_case {
    char name[64];
    void (*run)(const struct kernel_case *, const esk_kernels *, trial *, float *out);
    esk_noise_form form;
    int which; ///< A formula, or whether to use the grid.
} kernel_case;

static void run_fractal(const kernel_case *c, const esk_kernels *kernels, trial *t, float *out) {
    kernels->fractal(&t->fractal, c->which ? &t->grid : &t->points, t->scratch, out);
}

static void run_formula(const kernel_case *c, const esk_kernels *kernels, trial *t, float *out) {
    kernels->formulas[c->which](t->operands, t->grid.count, out);
}

static void run_pieces(const kernel_case *c, const esk_kernels *kernels, trial *t, float *out) {
    (c->which ? kernels->ramp : kernels->curve)(t->operands[2], t->pieces, ESK_COUNT(t->pieces), t->grid.count, out);
}

static void run_coordinates(const kernel_case *c, const esk_kernels *kernels, trial *t, float *out) {
    const double *coordinates = kernels->coordinates(&t->grid, c->which, t->room);
    kernels->displace(coordinates, t->operands[2], t->grid.count, t->room);
    kernels->narrow(t->room, t->axes[c->which][0], t->grid.count, out);
}

static void run_deliver(const kernel_case *c, const esk_kernels *kernels, trial *t, float *out) {
    (void)c;
    memset(out, 0, (size_t)t->grid.count * sizeof *out);
    kernels->deliver(t->operands[2], t->grid.columns, t->grid.columns - 3, t->grid.rows, out,
                     (size_t)t->grid.columns - 1);
}

static bool case_at(int index, kernel_case *c) {
    static const char *const others[] = {"add",        "subtract",   "multiply",   "divide",  "less",  "at most",
                                         "equal",      "unequal",    "abs",        "min",     "max",   "floor",
                                         "sqrt",       "pow",        "sin",        "cos",     "clamp", "mix",
                                         "mix colors", "select",     "smoothstep", "terrace", "curve", "ramp",
                                         "displace x", "displace y", "displace z", "deliver"};
    _Static_assert(ESK_COUNT(others) == ESK_FORMULA_COUNT + 6, "each formula needs a name here");
    const int past_formulas = index - ESK_FORMULA_COUNT, past_others = index - (int)ESK_COUNT(others);
    if (past_others >= 0) {
        named_form named;
        const bool exists = noise_form_at(past_others / 2, &named);
        *c = (kernel_case){.run = run_fractal, .form = named.form, .which = past_others % 2};
        (void)snprintf(c->name, sizeof c->name, "%s %s", named.name, c->which ? "grid" : "points");
        return exists;
    }
    *c = past_formulas < 0   ? (kernel_case){.run = run_formula, .which = index}
         : past_formulas < 2 ? (kernel_case){.run = run_pieces, .which = past_formulas}
         : past_formulas < 5 ? (kernel_case){.run = run_coordinates, .which = past_formulas - 2}
                             : (kernel_case){.run = run_deliver};
    c->form.dims = 1;
    (void)snprintf(c->name, sizeof c->name, "%s", others[index]);
    return true;
}

static void lay_out(trial *t, int columns, int rows, const double origin[3], double x_step, double y_step) {
    for (int i = 0; i < ESK_MAX_BLOCK_SIDE; i++) {
        t->columns[i] = origin[0] + i * x_step;
        t->rows[i] = origin[1] + ESK_MIN(i, rows - 1) * y_step;
    }
    for (int n = 0; n < columns * rows; n++) {
        t->axes[0][n] = t->columns[n % columns];
        t->axes[1][n] = t->rows[n / columns];
        t->axes[2][n] = origin[2];
    }
    t->grid = (esk_positions){columns * rows, columns, rows, {t->columns, t->rows}, origin[2], 0};
    t->points = (esk_positions){.count = columns * rows, .axes = {t->axes[0], t->axes[1], t->axes[2]}};
}

static float awkward_value(uint64_t *random) {
    static const float awkward[] = {0.0f, -0.0f,  1,     -1,     0.5f,    2,        -3,        90,
                                    180,  1e-40f, 3e38f, -3e38f, 0x1p23f, INFINITY, -INFINITY, NAN};
    const double choice = random_between(random, 0, 3);
    if (choice < 1)
        return awkward[(int)(choice * 16)];
    return (float)(random_between(random, -2, 2) * (choice < 2 ? 1 : exp2(random_between(random, -30, 30))));
}

static void draw_inputs(trial *t, const kernel_case *c, uint64_t *random, bool is_awkward) {
    const bool has_colors = c->run == run_formula && c->which == ESK_FORMULA_MIX_COLORS;
    for (int k = 0; k < 3; k++) {
        for (int n = 0; c->run != run_fractal && n < t->grid.count; n++)
            t->values[k][n] = has_colors && k < 2 ? (float)(int)random_between(random, 0, 0x1000000)
                              : is_awkward        ? awkward_value(random)
                                                  : (float)random_between(random, 0.1, 2);
        t->operands[k] = (esk_operand){t->values[k], -1};
    }
    for (size_t p = 0; p < ESK_COUNT(t->pieces); p++) {
        t->pieces[p] = (esk_piece){.start = (float)p - 2, .scale = 1};
        for (int k = 0; k < 4; k++)
            t->pieces[p].terms[k] = (float)(int)random_between(random, 0, 0x1000000);
    }
    for (int k = 0; k < OCTAVES; k++)
        t->octaves[k] = esk_octave_make(&c->form, 1.0 / (1 << k), 1.0 / (2 << k), esk_draw(1, (*random)++));
    t->fractal = (esk_fractal){c->form, t->octaves, OCTAVES, 0.25f, is_awkward && *random % 3 == 0 ? -2.0f : 0.0f};
}

/// Near the origin, far out, astride the end of an era, and too far for a cell to fit a word; from many samples a cell
/// to many cells a sample; and in either direction.
static void draw_trial(trial *t, const kernel_case *c, int number, uint64_t *random) {
    static const double places[] = {0, -1e9, 0x1p31, 0x1p40, -0x1p29, 1e19};
    static const double steps[] = {0.003, 0.03, 0.11, 0.3, 1.7, 40000.3};
    const double step = steps[(number + number / 6) % 6];
    double origin[3];
    for (int axis = 0; axis < 3; axis++)
        origin[axis] = places[number % 4 == axis ? 0 : number % 6] + random_between(random, -30 * step, 0);
    const int columns = ESK_LANES * (int)random_between(random, 1, 6),
              rows = (int)random_between(random, 1, number % 5 ? 24 : 81);
    lay_out(t, columns, rows, origin, number % 7 == 3 ? -step : step, number % 5 == 2 ? -step : step);
    draw_inputs(t, c, random, true);
}

static uint32_t canonical_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0x7fc00000 : bits;
}

static void check_case(const kernel_case *c, uint64_t *random) {
    static trial t;
    static float expected[MOST_SAMPLES], actual[MOST_SAMPLES + 1];
    kernel_case plain = *c;
    plain.which = c->run == run_fractal ? 0 : c->which;
    for (int number = 0; number < TRIALS; number++) {
        draw_trial(&t, c, number, random);
        c->run(&plain, esk_kernels_for(ESK_SIMD_SCALAR), &t, expected);
        for (esk_simd simd = ESK_SIMD_SCALAR; esk_simd_name(simd); simd++) {
            if (!esk_simd_available(simd))
                continue;
            actual[t.grid.count] = 12345;
            c->run(c, esk_kernels_for(simd), &t, actual);
            assert_true(actual[t.grid.count] == 12345);
            for (int n = 0; n < t.grid.count; n++)
                if (canonical_bits(actual[n]) != canonical_bits(expected[n]))
                    fail_msg("%s, %s, trial %d, sample %d: %a, not %a", c->name, esk_simd_name(simd), number, n,
                             actual[n], expected[n]);
        }
    }
}

TEST(every_kernel_gives_the_bits_of_the_plain_reference) {
    uint64_t random = 0;
    kernel_case c;
    for (int index = 0; case_at(index, &c); index++)
        check_case(&c, &random);
    for (esk_simd simd = ESK_SIMD_SCALAR; esk_simd_name(simd); simd++)
        print_message("%s: %s\n", esk_simd_name(simd), esk_simd_available(simd) ? "checked" : "not available here");
}

static double seconds_since(struct timespec start) {
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec - start.tv_sec) + 1e-9 * (double)(now.tv_nsec - start.tv_nsec);
}

static void time_case(const kernel_case *c) {
    static trial t;
    static float out[MOST_SAMPLES];
    uint64_t random = 0;
    lay_out(&t, 64, 64, (const double[]){0.3, 0.6, 0.9}, 1.0 / 64, 1.0 / 64);
    draw_inputs(&t, c, &random, false);
    printf("%-36s", c->name);
    for (esk_simd simd = ESK_SIMD_SCALAR; esk_simd_name(simd); simd++) {
        double best = INFINITY;
        for (int run = 0; run < 40 && esk_simd_available(simd); run++) {
            struct timespec start;
            (void)timespec_get(&start, TIME_UTC);
            c->run(c, esk_kernels_for(simd), &t, out);
            best = fmin(best, seconds_since(start));
        }
        if (esk_simd_available(simd))
            printf("  %s %7.3f", esk_simd_name(simd),
                   1e9 * best / t.grid.count / (c->run == run_fractal ? OCTAVES : 1));
    }
    printf("\n");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_gives_the_bits_of_the_plain_reference)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures > 0 || argc < 2 || strcmp(argv[1], "--time") != 0)
        return failures;
    printf("\nNanoseconds a sample on a 64 x 64 block; for noise, an octave of wavelength 64, 32 or 16 samples.\n");
    kernel_case c;
    for (int index = 0; case_at(index, &c); index++)
        if (argc < 3 || strstr(c.name, argv[2]))
            time_case(&c);
    return 0;
}
