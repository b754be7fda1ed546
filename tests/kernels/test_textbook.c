// The noise kernels against each method as its textbook has it: in doubles, a vertex at a time, by brute force. The two
// share only the lattice's hashes and the table of gradients.
#include "kernels/kernels.h"
#include "support/forms.h"
#include "support/support.h"

#include <math.h>

#define PI 3.14159265358979323846

/// A lattice point near a sample: its random word, the sample's offset from it, and its weight there.
typedef struct vertex {
    uint32_t word;
    double offset[3], weight;
} vertex;

typedef struct neighbourhood {
    vertex vertices[9 * 9 * 9];
    int count;
} neighbourhood;

static double as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double slope_at(const vertex *v, uint32_t word, int dims) {
    static const uint32_t flat[4] = ESK_GRADIENTS_2D, solid[4] = ESK_GRADIENTS_3D, heights[4] = ESK_GRADIENTS_3D_Z;
    if (dims == 1)
        return (int32_t)word * 0x1p-31 * v->offset[0];
    const uint32_t xy = (dims == 2 ? flat : solid)[word >> 15 & 3] ^ (word & 0x80000000U) ^ (word >> 30 & 1) << 15;
    const double z = dims == 3 ? as_float(heights[word >> 15 & 3]) * (word >> 29 & 1 ? -1 : 1) : 0;
    return as_float(xy) * v->offset[0] + as_float(xy << 16) * v->offset[1] + z * v->offset[2];
}

/// Adds the lattice points within `radius` cells. With `parity` 0 or 1, only those where x + y + parity is even.
static void gather(const esk_axis axes[3], int dims, const double position[3], int radius, int parity,
                   neighbourhood *near) {
    const int side = 2 * radius + 1, total = (int)pow(side, dims);
    for (int n = 0; n < total; n++) {
        vertex v = {.word = dims == 1 ? ESK_HASH_LONE : 1};
        int64_t sum = parity;
        for (int axis = 0, rest = n; axis < dims; axis++, rest /= side) {
            const long double cells = (long double)position[axis] * axes[axis].frequency + axes[axis].offset;
            const int64_t cell = (int64_t)floorl(cells) + rest % side - radius;
            v.offset[axis] = (double)(cells - (long double)cell);
            v.word *= esk_axis_hash(&axes[axis], cell);
            sum += axis < 2 ? cell : 0;
        }
        if (parity < 0 || sum % 2 == 0)
            near->vertices[near->count++] = v;
    }
}

static double blend_weight(esk_blend blend, double distance) {
    const double t = fmax(1 - distance, 0);
    switch (blend) {
    case ESK_BLEND_LINEAR: return t;
    case ESK_BLEND_COSINE: return (1 - cos(PI * t)) / 2;
    case ESK_BLEND_QUINTIC: return 6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3);
    default: return (pow(fmax(2 - distance, 0), 3) - 4 * pow(t, 3)) / 6;
    }
}

static void weigh_square_lattice(const esk_noise_form *form, const esk_octave *octave, const double position[3],
                                 neighbourhood *near) {
    const bool is_value = form->kind == ESK_NOISE_VALUE;
    gather(octave->axes, form->dims, position, is_value ? 2 : 1, -1, near);
    for (vertex *v = near->vertices; v < near->vertices + near->count; v++) {
        v->weight = 1;
        for (int axis = 0; axis < form->dims; axis++)
            v->weight *= blend_weight(is_value ? form->blend : ESK_BLEND_QUINTIC, fabs(v->offset[axis]));
    }
}

static void weigh_simplex_lattice(const esk_noise_form *form, const esk_octave *octave, const double position[3],
                                  neighbourhood *near) {
    const double cell_sizes[3] = {form->dims == 1 ? 1 : 0.5, sqrt(3) / 2, sqrt(0.375)};
    if (form->dims < 3)
        gather(octave->axes, form->dims, position, 3, form->dims == 1 ? -1 : 0, near);
    for (int stack = 0; form->dims == 3 && stack < 3; stack++) {
        esk_axis axes[3] = {octave->axes[0], octave->axes[1], octave->axes[2]};
        for (int axis = 1; axis < 3; axis++) {
            axes[axis].offset -= round(stack * 65536 / 3.0) / 65536;
            axes[axis].key = esk_draw(axes[axis].key, (uint64_t)stack + 1);
        }
        gather(axes, 3, position, 2, stack, near);
    }
    for (vertex *v = near->vertices; v < near->vertices + near->count; v++) {
        double left = esk_simplex_reach(form);
        for (int axis = 0; axis < 3; axis++) {
            v->offset[axis] *= cell_sizes[axis];
            left -= v->offset[axis] * v->offset[axis];
        }
        v->weight = left > 0 ? left * left * left * left : 0;
    }
}

static void weigh(const esk_noise_form *form, const esk_octave *octave, const double position[3], neighbourhood *near) {
    near->count = 0;
    (form->kind <= ESK_NOISE_PERLIN ? weigh_square_lattice : weigh_simplex_lattice)(form, octave, position, near);
}

static double textbook_worley(const esk_noise_form *form, const esk_octave *octave, const double position[3]) {
    static neighbourhood near;
    near.count = 0;
    gather(octave->axes, form->dims, position, form->dims == 3 ? 4 : 3, -1, &near);
    double first = INFINITY, second = INFINITY;
    uint32_t owner = 0;
    for (const vertex *v = near.vertices; v < near.vertices + near.count; v++) {
        const uint32_t word = v->word ^ v->word >> 16;
        double squares = 0, sum = 0, most = 0;
        for (int axis = 0; axis < form->dims; axis++) {
            const double leg = fabs((word << (11 * axis) >> 8) * 0x1p-24 - v->offset[axis]);
            squares += leg * leg, sum += leg, most = fmax(most, leg);
        }
        const double distance = (const double[]){sqrt(squares), sum, most}[form->metric];
        second = fmin(second, fmax(first, distance));
        owner = distance < first ? word : owner;
        first = fmin(first, distance);
    }
    return (const double[]){first, second, second - first, (int32_t)(owner * ESK_HASH_LONE) * 0x1p-31}[form->output];
}

static double textbook(const esk_noise_form *form, const esk_octave *octave, const double position[3]) {
    if (form->kind == ESK_NOISE_WORLEY)
        return textbook_worley(form, octave, position);
    static neighbourhood near;
    weigh(form, octave, position, &near);
    double sum = 0;
    for (const vertex *v = near.vertices; v < near.vertices + near.count; v++)
        sum +=
            v->weight * (form->kind == ESK_NOISE_VALUE ? (int32_t)v->word * 0x1p-31 : slope_at(v, v->word, form->dims));
    return sum;
}

static void compare_with_textbook(const named_form *named, int batches, uint64_t *random) {
    enum { COUNT = 128 };
    static const double places[] = {0, 1e9, -1e9};
    for (int batch = 0; batch < batches; batch++) {
        const esk_octave octave = esk_octave_make(&named->form, 3.7, 1, esk_draw(2, (*random)++));
        double axes[3][COUNT];
        for (int n = 0; n < 3 * COUNT; n++)
            axes[n % 3][n / 3] = places[batch % 3] + random_between(random, -1000, 1000);
        float values[COUNT], scratch[COUNT];
        const esk_fractal fractal = {named->form, &octave, 1, 0, 0};
        const esk_positions positions = {.count = COUNT, .axes = {axes[0], axes[1], axes[2]}};
        // One lane at a time, so that no point gains from a wider search that its neighbour needed.
        esk_kernels_for(ESK_SIMD_SCALAR)->fractal(&fractal, &positions, scratch, values);
        for (int n = 0; n < COUNT; n++) {
            const double expected =
                octave.gain * textbook(&named->form, &octave, (const double[]){axes[0][n], axes[1][n], axes[2][n]});
            if (!(fabs(values[n] - expected) <= 5e-6))
                fail_msg("%s gives %.9g, not %.9g", named->name, values[n], expected);
        }
    }
}

TEST(every_noise_is_its_textbook_method_near_and_far) {
    uint64_t random = 0;
    named_form named;
    for (int index = 0; noise_form_at(index, &named); index++)
        compare_with_textbook(&named, named.form.dims == 3 ? 6 : 12, &random);
}

TEST(worley_finds_the_rare_winners_beyond_the_nine_nearest_cells) {
    // A search of 3 x 3 cells gets F1 wrong about once in 30,000 samples.
    uint64_t random = 0;
    compare_with_textbook(&(named_form){.form = {.kind = ESK_NOISE_WORLEY, .dims = 2}, .name = "worley"}, 800, &random);
}

/// The noise at a position if every vertex had the word that raises it most.
static double worst_case(const esk_noise_form *form, const esk_octave *octave, const double position[3]) {
    static neighbourhood near;
    weigh(form, octave, position, &near);
    double sum = 0;
    for (const vertex *v = near.vertices; v < near.vertices + near.count; v++) {
        double most = form->kind == ESK_NOISE_VALUE ? 1 : form->dims == 1 ? fabs(v->offset[0]) : 0;
        for (uint32_t bits = 0; form->kind != ESK_NOISE_VALUE && v->weight != 0 && bits < 32; bits++)
            most = fmax(most, fabs(slope_at(v, bits << 29 | (bits >> 3) << 15, form->dims)));
        sum += fabs(v->weight) * most;
    }
    return sum;
}

/// Climbs from a random start, by random steps that shrink.
static double climb(const esk_noise_form *form, uint64_t *random) {
    const esk_octave octave = esk_octave_make(form, 1, 1, 0);
    double at[3] = {0}, best = 0;
    for (int step = 0; step < 200; step++) {
        double next[3];
        for (int axis = 0; axis < 3; axis++)
            next[axis] = at[axis] + random_between(random, -1, 1) * pow(0.96, step);
        const double value = worst_case(form, &octave, next);
        if (value > best)
            best = value, memcpy(at, next, sizeof at);
    }
    return best;
}

TEST(each_peak_is_the_worst_case_of_its_noise_and_no_more) {
    uint64_t random = 0;
    named_form named;
    for (int index = 0; noise_form_at(index, &named) && named.form.kind != ESK_NOISE_WORLEY; index++) {
        double found = 0;
        for (int start = 0; start < 12; start++)
            found = fmax(found, climb(&named.form, &random));
        const double peak = esk_noise_peak(&named.form);
        if (found > peak * (1 + 1e-12) || found < peak * 0.998)
            fail_msg("%s can reach %.9g, and its peak is given as %.9g", named.name, found, peak);
    }
}

TEST(the_3d_simplex_lattice_is_body_centred_cubic) {
    // Each vertex has 8 neighbours at one distance, then 6 at 2 / sqrt(3) times that.
    const esk_noise_form form = {.kind = ESK_NOISE_SIMPLEX, .dims = 3};
    esk_octave octave = esk_octave_make(&form, 1, 1, 0);
    for (int axis = 0; axis < 3; axis++)
        octave.axes[axis].offset = 0;
    static neighbourhood near;
    weigh(&form, &octave, (const double[]){0, 0, 0}, &near);
    int nearer = 0, corners = 0, faces = 0;
    for (const vertex *v = near.vertices; v < near.vertices + near.count; v++) {
        const double square = v->offset[0] * v->offset[0] + v->offset[1] * v->offset[1] + v->offset[2] * v->offset[2];
        nearer += square < 0.374, corners += fabs(square - 0.375) < 1e-3, faces += fabs(square - 0.5) < 1e-3;
    }
    assert_int_equal(nearer, 1);
    assert_int_equal(corners, 8);
    assert_int_equal(faces, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_noise_is_its_textbook_method_near_and_far),
        cmocka_unit_test(worley_finds_the_rare_winners_beyond_the_nine_nearest_cells),
        cmocka_unit_test(each_peak_is_the_worst_case_of_its_noise_and_no_more),
        cmocka_unit_test(the_3d_simplex_lattice_is_body_centred_cubic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
