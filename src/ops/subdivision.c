// `diamond_square` and `midpoint_displacement`, which land/subdivision.c computes.
#include "land/subdivision.h"
#include "ops/fractals.h"

#include "base/maths.h"

enum {
    HALVING_WAVELENGTH,
    HALVING_OCTAVES,
    HALVING_PERSISTENCE,
    HALVING_FREQUENCY,
    HALVING_PERIOD,
    HALVING_SALT,
    HALVING_DIMS
};

typedef struct subdivision_data {
    esk_subdivision subdivision;
    double wavelength;
    int dims;
} subdivision_data;

/// Where a row of samples, or a scattered point, lies on the last level's lattice.
static esk_place place_in_y(const subdivision_data *data, int last, const esk_positions *positions, int item) {
    return esk_axis_locate(&data->subdivision.levels[last].axes[1], data->dims == 1 ? 0 : positions->axes[1][item]);
}

static void subdivide_points(const subdivision_data *data, int last, const esk_step *step, int first) {
    const esk_axis *x_axis = &data->subdivision.levels[last].axes[0];
    const int count = ESK_MIN(step->count - first, ESK_SUBDIVISION_BATCH);
    esk_subdivision_sample samples[ESK_SUBDIVISION_BATCH];
    for (int n = first; n < first + count; n++)
        samples[n - first] = (esk_subdivision_sample){
            {esk_axis_locate(x_axis, step->positions->axes[0][n]), place_in_y(data, last, step->positions, n)},
            &step->values[n]};
    esk_subdivide(&data->subdivision, last, samples, count);
}

/// The square of a grid that starts at column `i` and row `j`.
static void subdivide_square(const subdivision_data *data, int last, const esk_step *step, int i, int j) {
    const esk_positions *positions = step->positions;
    esk_place columns[ESK_LANES];
    for (int k = 0; k < ESK_LANES; k++)
        columns[k] = esk_axis_locate(&data->subdivision.levels[last].axes[0], positions->axes[0][i + k]);
    esk_subdivision_sample samples[ESK_SUBDIVISION_BATCH];
    int count = 0;
    for (; j < positions->rows && count < ESK_SUBDIVISION_BATCH; j++) {
        const esk_place row = place_in_y(data, last, positions, j);
        for (int k = 0; k < ESK_LANES; k++)
            samples[count++] =
                (esk_subdivision_sample){{columns[k], row}, &step->values[j * positions->columns + i + k]};
    }
    esk_subdivide(&data->subdivision, last, samples, count);
}

static esk_status run_subdivision(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const subdivision_data *own = data;
    const esk_positions *positions = step->positions;
    int last = own->subdivision.level_count - 1;
    while (last > 0 && ldexp(own->wavelength, -last) < positions->detail)
        last--;
    for (int first = 0; positions->columns == 0 && first < step->count; first += ESK_SUBDIVISION_BATCH)
        subdivide_points(own, last, step, first);
    for (int j = 0; j < positions->rows; j += ESK_SUBDIVISION_BATCH / ESK_LANES)
        for (int i = 0; i < positions->columns; i += ESK_LANES)
            subdivide_square(own, last, step, i, j);
    return ESK_OK;
}

static const esk_node_type subdivision_type = {
    .name = "subdivision", .run = run_subdivision, .bound = esk_bound_to_unit};

static esk_status make_subdivision(const esk_call *call, const double period[3], uint64_t key, subdivision_data *data) {
    // Enough that the sum all but never leaves -1..1.
    const double room = data->subdivision.scheme == ESK_DIAMOND_SQUARE ? 1.15 : 1.35;
    const double persistence = call->arguments[HALVING_PERSISTENCE].number;
    const int count = data->subdivision.level_count;
    esk_subdivision_level *levels;
    ESK_TAKE(levels, (size_t)count, call->graph->arena, call->error);
    data->subdivision.levels = levels;
    double total = 0;
    for (int k = 0; k < count; k++)
        total = total * persistence + room;
    for (int k = 0; k < count; k++) {
        for (int axis = 0; axis < 2; axis++) {
            const double frequency = k == 0 ? 1 / data->wavelength : 2 * levels[k - 1].axes[axis].frequency;
            levels[k].axes[axis] =
                (esk_axis){.frequency = frequency, .key = esk_draw(key, 2 * (uint64_t)k + (uint64_t)axis)};
            ESK_TRY(esk_repeat_lattice(call, &levels[k].axes[axis], axis < data->dims ? period[axis] : 0, 1));
        }
        levels[k].amplitude = (float)(esk_pow(persistence, k) / total);
        levels[k].half_step_amplitude = k == 0 ? 0 : (float)(esk_pow(persistence, k - 0.5) / total);
    }
    return ESK_OK;
}

static esk_status build_subdivision(const esk_op *op, const esk_call *call, esk_value *result) {
    const esk_value *given = call->arguments;
    subdivision_data *data;
    ESK_TAKE(data, 1, call->graph->arena, call->error);
    *data = (subdivision_data){.subdivision = {.scheme = (esk_subdivision_scheme)op->variant,
                                               .level_count = (int)given[HALVING_OCTAVES].number},
                               .dims = op->variant == ESK_DIAMOND_SQUARE ? 2 : (int)given[HALVING_DIMS].number};
    ESK_TRY(esk_read_wavelength(call, &given[HALVING_WAVELENGTH], &given[HALVING_FREQUENCY], &data->wavelength));
    const uint64_t key = esk_call_key(call, &given[HALVING_SALT]);
    double numbers[] = {0,
                        0,
                        0,
                        op->variant,
                        data->dims,
                        data->wavelength,
                        given[HALVING_OCTAVES].number,
                        given[HALVING_PERSISTENCE].number};
    esk_read_vector(&given[HALVING_PERIOD], 0, numbers);
    ESK_TRY(make_subdivision(call, numbers, key, data));
    esk_node node = {.type = &subdivision_type,
                     .data = data,
                     .reads = {(uint8_t)((1U << data->dims) - 1)},
                     .cost = 400 * (uint32_t)data->subdivision.level_count};
    esk_digest_numbers(&node.settings, numbers, ESK_COUNT(numbers));
    esk_digest_word(&node.settings, key);
    return esk_add_field(call, &node, result);
}

// clang-format off
#define HALVING_PARAMETERS                                                                                         \
    {.name = "wavelength", .meaning = "The side of the largest squares.",                                          \
     .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_LENGTH, .low = 1e-6, .high = 1e12},     \
    ESK_OCTAVES_PARAMETER("How many sizes of square, each half the last.", "8", 24),                               \
    ESK_RATIO_PARAMETER("persistence", "Each size's displacement as a share of the last's: more is rougher.",      \
                        "0.5", 0, 4),                                                                              \
    ESK_FREQUENCY_PARAMETER, ESK_PERIOD_PARAMETER, ESK_SALT_PARAMETER
// clang-format on

static const esk_op diamond_square_op = {
    .info = {.name = "diamond_square",
             .family = "Noise",
             .summary = "Squares split at their centres, then diamonds at theirs, each time displaced at random.",
             .notes = "It is endless, and has none of the classic method's creases and spikes. It is fastest on a grid "
                      "whose step is no wider than its smallest squares.",
             .example = "height = 500m * diamond_square(wavelength: 2km)"},
    .parameters = {HALVING_PARAMETERS},
    .outputs = {{.meaning = "The noise.", .low = -1, .high = 1}},
    .build = build_subdivision,
    .variant = ESK_DIAMOND_SQUARE,
};

static const esk_op midpoint_displacement_op = {
    .info = {.name = "midpoint_displacement",
             .family = "Noise",
             .summary = "Squares split in four, with the new points displaced at random and the old ones kept.",
             .notes =
                 "It is endless. Midpoints are found on cubics and not straight lines, which leaves no creases. It "
                 "is fastest on a grid whose step is no wider than its smallest squares.",
             .example = "height = 500m * midpoint_displacement(wavelength: 2km)"},
    .parameters = {HALVING_PARAMETERS,
                   {.name = "dims",
                    .meaning = "1 is a skyline, which varies with x alone.",
                    .takes = ESK_TAKES_INTEGER,
                    .presence = ESK_OPTIONAL,
                    .unit = ESK_UNIT_NONE,
                    .default_text = "2",
                    .low = 1,
                    .high = 2}},
    .outputs = {{.meaning = "The noise.", .low = -1, .high = 1}},
    .build = build_subdivision,
    .variant = ESK_MIDPOINT_DISPLACEMENT,
};

const esk_op *const esk_subdivision_ops[] = {&diamond_square_op, &midpoint_displacement_op, NULL};
