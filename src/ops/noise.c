// The noise ops: fractals of the noises in src/kernels.
#include "ops/op.h"

#include <math.h>

#define MOST_OCTAVES 32
#define MOST_PERSISTENCE 4

/// The parameters that all share, in order, and then the one that `value` and `worley` add.
enum {
    NOISE_WAVELENGTH,
    NOISE_OCTAVES,
    NOISE_LACUNARITY,
    NOISE_PERSISTENCE,
    NOISE_FRACTAL,
    NOISE_DIMS,
    NOISE_FREQUENCY,
    NOISE_SALT,
    NOISE_STYLE
};

typedef enum fractal_shape { FRACTAL_FBM, FRACTAL_RIDGED, FRACTAL_BILLOW } fractal_shape;

/// All that decides a noise's values.
typedef struct noise_settings {
    esk_noise_form form;
    fractal_shape shape;
    int first_octave, octave_count;
    double wavelength, lacunarity, persistence; ///< The wavelength is octave 0's.
    uint64_t key;
} noise_settings;

typedef struct noise_data {
    esk_fractal fractal;
    double *wavelengths;
    float *starts; ///< The fractal's `start` when only this many octaves are summed, and the rest give their mean.
} noise_data;

static esk_status run_noise(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const noise_data *noise = data;
    esk_fractal fractal = noise->fractal;
    while (fractal.octave_count > 0 && noise->wavelengths[fractal.octave_count - 1] < step->positions->detail)
        fractal.octave_count--;
    fractal.start = noise->starts[fractal.octave_count];
    step->kernels->fractal(&fractal, step->positions, (float *)step->scratch, step->values);
    return ESK_OK;
}

static void bound_noise(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                        esk_interval out[3]) {
    (void)data, (void)positions, (void)inputs;
    out[0] = (esk_interval){-1, 1};
}

static const esk_node_type noise_type = {.name = "noise", .run = run_noise, .bound = bound_noise};

/// A ridged octave is 1 - 2|n| and a billowing one 2|n| - 1: this times |n|, less half of this.
static float fold_of(fractal_shape shape) {
    return shape == FRACTAL_FBM ? 0.0f : shape == FRACTAL_RIDGED ? -2.0f : 2.0f;
}

/// What an octave of this amplitude adds whatever the noise does.
static double octave_constant(fractal_shape shape, const esk_octave *octave, double amplitude) {
    return shape == FRACTAL_FBM ? octave->base : -0.5 * fold_of(shape) * amplitude * ESK_ROUNDING_ROOM;
}

static esk_digest digest_form(const noise_settings *settings) {
    const esk_noise_form *form = &settings->form;
    const unsigned words[] = {form->kind,   (unsigned)form->dims, form->blend,
                              form->metric, form->output,         settings->shape};
    esk_digest digest = {0};
    for (size_t i = 0; i < ESK_COUNT(words); i++)
        esk_digest_word(&digest, words[i]);
    return digest;
}

/// The mean of one octave of amplitude 1, from fixed random points: within about 0.005 of the true mean.
static float measure_mean(const noise_settings *settings) {
    enum { BATCH = 128, BATCHES = 32 };
    const esk_octave octave = esk_octave_make(&settings->form, 1, 1, 0);
    const float start = (float)octave_constant(settings->shape, &octave, 1);
    const esk_fractal fractal = {settings->form, &octave, 1, start, fold_of(settings->shape)};
    double axes[3][BATCH], total = 0;
    float values[BATCH], scratch[BATCH];
    for (uint64_t drawn = 0; drawn < (uint64_t)3 * BATCH * BATCHES;) {
        for (int i = 0; i < 3 * BATCH; i++)
            axes[i % 3][i / 3] = 10000 * esk_unit_interval(esk_draw(0, drawn++));
        const esk_positions positions = {.count = BATCH, .axes = {axes[0], axes[1], axes[2]}};
        esk_kernels_for(ESK_SIMD_BEST)->fractal(&fractal, &positions, scratch, values);
        for (int i = 0; i < BATCH; i++)
            total += values[i];
    }
    return (float)(total / (BATCH * BATCHES));
}

/// An octave that `detail` drops gives its mean, so that a coarse view lies at the same height as a fine one.
static esk_status find_mean(const esk_call *call, const noise_settings *settings, float *mean) {
    const bool is_distance = settings->form.kind == ESK_NOISE_WORLEY && settings->form.output != ESK_WORLEY_CELL;
    *mean = 0;
    if (settings->shape == FRACTAL_FBM && !is_distance)
        return ESK_OK;
    uint32_t bits;
    if (esk_table_find(call->memo, digest_form(settings), &bits)) {
        memcpy(mean, &bits, sizeof bits);
        return ESK_OK;
    }
    *mean = measure_mean(settings);
    memcpy(&bits, mean, sizeof bits);
    return esk_table_put(call->memo, digest_form(settings), bits, call->graph->scratch, call->error);
}

static esk_status make_noise_data(const esk_call *call, const noise_settings *settings, noise_data *noise) {
    const size_t count = (size_t)settings->octave_count;
    esk_octave *octaves;
    float mean;
    ESK_TRY(find_mean(call, settings, &mean));
    ESK_TAKE(octaves, count, call->graph->arena, call->error);
    ESK_TAKE(noise->wavelengths, count, call->graph->arena, call->error);
    ESK_TAKE(noise->starts, count + 1, call->graph->arena, call->error);
    noise->fractal = (esk_fractal){settings->form, octaves, settings->octave_count, 0, fold_of(settings->shape)};

    double total = 0, amplitude = 1, wavelength = settings->wavelength;
    for (size_t k = 0; k < count; k++)
        total = total * settings->persistence + 1;
    for (int k = 0; k < settings->first_octave; k++)
        wavelength /= settings->lacunarity;
    double start = mean;
    noise->starts[0] = mean;
    for (size_t k = 0; k < count; k++) {
        const double share = amplitude / total;
        octaves[k] = esk_octave_make(&settings->form, wavelength, share,
                                     esk_draw(settings->key, (size_t)settings->first_octave + k));
        noise->wavelengths[k] = wavelength;
        start += octave_constant(settings->shape, &octaves[k], share) - mean * share;
        noise->starts[k + 1] = (float)start;
        amplitude *= settings->persistence;
        wavelength /= settings->lacunarity;
    }
    return ESK_OK;
}

static esk_status add_noise(const esk_call *call, const noise_settings *settings, esk_value *result) {
    static const uint32_t octave_costs[] = {[ESK_NOISE_VALUE] = 2,
                                            [ESK_NOISE_PERLIN] = 2,
                                            [ESK_NOISE_SIMPLEX] = 4,
                                            [ESK_NOISE_OPENSIMPLEX] = 5,
                                            [ESK_NOISE_WORLEY] = 5};
    const uint32_t dims = (uint32_t)settings->form.dims;
    esk_node node = {.type = &noise_type, .settings = digest_form(settings), .reads = {(uint8_t)((1U << dims) - 1)}};
    node.cost = (uint32_t)settings->octave_count * octave_costs[settings->form.kind] * dims * dims;
    const double numbers[] = {settings->first_octave, settings->octave_count, settings->wavelength,
                              settings->lacunarity, settings->persistence};
    for (size_t i = 0; i < ESK_COUNT(numbers); i++)
        esk_digest_number(&node.settings, numbers[i]);
    esk_digest_word(&node.settings, settings->key);
    *result = (esk_value){.type = ESK_VALUE_FIELD, .span = call->span};
    if (esk_graph_find(call->graph, &node, &result->node))
        return ESK_OK;

    noise_data *noise;
    ESK_TAKE(noise, 1, call->graph->arena, call->error);
    ESK_TRY(make_noise_data(call, settings, noise));
    node.data = noise;
    return esk_add_field(call, &node, result);
}

esk_status esk_plain_noise(const esk_call *call, double wavelength, int octaves, uint64_t key, esk_value *result) {
    const noise_settings settings = {.form = {.kind = ESK_NOISE_PERLIN, .dims = 2},
                                     .octave_count = octaves,
                                     .wavelength = wavelength,
                                     .lacunarity = 2,
                                     .persistence = 0.5,
                                     .key = key};
    return add_noise(call, &settings, result);
}

/// Where the persistence is a field, each octave is a node, and Horner's rule sums them and their weights.
static esk_status add_varying_noise(const esk_call *call, const noise_settings *settings, esk_value *result) {
    esk_value persistence, weight = esk_number_value(0), octave;
    const esk_value limits[] = {call->arguments[NOISE_PERSISTENCE], esk_number_value(0),
                                esk_number_value(MOST_PERSISTENCE)};
    ESK_TRY(esk_apply(call, ESK_FORMULA_CLAMP, limits, &persistence));
    noise_settings one = *settings;
    one.octave_count = 1;
    *result = weight;
    for (one.first_octave = settings->octave_count - 1; one.first_octave >= 0; one.first_octave--) {
        ESK_TRY(add_noise(call, &one, &octave));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, *result, persistence, result));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, *result, octave, result));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_MULTIPLY, weight, persistence, &weight));
        ESK_TRY(esk_apply_2(call, ESK_FORMULA_ADD, weight, esk_number_value(1), &weight));
    }
    return esk_apply_2(call, ESK_FORMULA_DIVIDE, *result, weight, result);
}

static esk_status read_noise_settings(const esk_op *op, const esk_call *call, noise_settings *settings) {
    const esk_value *given = call->arguments;
    const bool has_frequency = given[NOISE_FREQUENCY].type != ESK_VALUE_ABSENT;
    if (has_frequency == (given[NOISE_WAVELENGTH].type != ESK_VALUE_ABSENT))
        return ESK_REFUSE(
            call, call->span, "%s needs %s, as in %s(wavelength: 2km)", call->name,
            has_frequency ? "'wavelength' or 'frequency' but not both" : "a 'wavelength' or a 'frequency'", call->name);
    *settings = (noise_settings){
        .form = {.kind = (esk_noise_kind)op->variant, .dims = (int)given[NOISE_DIMS].number},
        .shape = (fractal_shape)given[NOISE_FRACTAL].number,
        .octave_count = (int)given[NOISE_OCTAVES].number,
        .wavelength = has_frequency ? 1 / given[NOISE_FREQUENCY].number : given[NOISE_WAVELENGTH].number,
        .lacunarity = given[NOISE_LACUNARITY].number,
        .persistence = given[NOISE_PERSISTENCE].number,
        .key = esk_call_key(call, &given[NOISE_SALT]),
    };
    if (op->variant == ESK_NOISE_VALUE)
        settings->form.blend = (esk_blend)given[NOISE_STYLE].number;
    if (op->variant == ESK_NOISE_WORLEY)
        settings->form.metric = (esk_metric)given[NOISE_STYLE].number;
    return ESK_OK;
}

static esk_status build_noise(const esk_op *op, const esk_call *call, esk_value *result) {
    noise_settings settings;
    ESK_TRY(read_noise_settings(op, call, &settings));
    const bool varies = call->arguments[NOISE_PERSISTENCE].type == ESK_VALUE_FIELD;
    const size_t count = op->variant == ESK_NOISE_WORLEY ? ESK_WORLEY_CELL + 1 : 1;
    esk_value *outputs;
    ESK_TAKE(outputs, count, call->graph->scratch, call->error);
    for (size_t i = 0; i < count; i++) {
        settings.form.output = (esk_worley_output)i;
        ESK_TRY((varies ? add_varying_noise : add_noise)(call, &settings, &outputs[i]));
        outputs[i].label = op->outputs[i].name;
    }
    *result = outputs[0];
    result->outputs = outputs;
    result->output_count = count > 1 ? count : 0;
    return ESK_OK;
}

static const char *const fractal_words[] = {"fbm", "ridged", "billow", NULL};

// clang-format off
#define NOISE_PARAMETERS                                                                                           \
    {.name = "wavelength", .meaning = "The size of the largest features.",                                         \
     .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_LENGTH, .low = 1e-6, .high = 1e12},     \
    {.name = "octaves", .meaning = "How many layers of ever finer noise to sum.", .default_text = "1",             \
     .takes = ESK_TAKES_INTEGER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_NONE, .low = 1, .high = MOST_OCTAVES}, \
    {.name = "lacunarity", .meaning = "How many times finer each octave is than the last.", .default_text = "2",   \
     .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_NONE, .low = 1, .high = 16},            \
    {.name = "persistence", .meaning = "Each octave's strength as a share of the last's: more is rougher.",        \
     .default_text = "0.5", .presence = ESK_OPTIONAL, .unit = ESK_UNIT_NONE, .low = 0, .high = MOST_PERSISTENCE},  \
    {.name = "fractal", .meaning = "Octaves as they are, folded into sharp crests, or folded into round lumps.",   \
     .default_text = "fbm", .takes = ESK_TAKES_KEYWORD, .presence = ESK_OPTIONAL, .keywords = fractal_words},      \
    {.name = "dims", .meaning = "1 varies with x alone, 2 with x and y, and 3 with z too.", .default_text = "2",   \
     .takes = ESK_TAKES_INTEGER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_NONE, .low = 1, .high = 3},            \
    {.name = "frequency", .meaning = "1 / wavelength; give one or the other.",                                     \
     .takes = ESK_TAKES_NUMBER, .presence = ESK_OPTIONAL, .unit = ESK_UNIT_FREQUENCY, .low = 1e-12, .high = 1e6},  \
    ESK_SALT_PARAMETER
// clang-format on

static const esk_op value_op = {
    .info = {.name = "value",
             .family = "Noise",
             .summary = "Random heights on a square lattice, blended.",
             .notes = "`cubic` is a B-spline over four points a side, which hides the lattice. The others show it, and "
                      "pass through its heights. They ease between two: `linear` leaves creases, and `cosine` and "
                      "`quintic` leave level spots at the lattice points.",
             .example = "height = 300m * value(wavelength: 1km, octaves: 6)"},
    .parameters = {NOISE_PARAMETERS,
                   {.name = "interpolation",
                    .meaning = "How the lattice's heights are blended.",
                    .takes = ESK_TAKES_KEYWORD,
                    .presence = ESK_OPTIONAL,
                    .default_text = "cubic",
                    .keywords = (const char *const[]){"linear", "cosine", "cubic", "quintic", NULL}}},
    .outputs = {{.meaning = "The noise.", .low = -1, .high = 1}},
    .build = build_noise,
    .variant = ESK_NOISE_VALUE,
};

static const esk_op perlin_op = {
    .info = {.name = "perlin",
             .family = "Noise",
             .summary = "Gradient noise on a square lattice: smooth, rolling and fast.",
             .example = "height = 400m * perlin(wavelength: 2km, octaves: 8)"},
    .parameters = {NOISE_PARAMETERS},
    .outputs = {{.meaning = "The noise.", .low = -1, .high = 1}},
    .build = build_noise,
    .variant = ESK_NOISE_PERLIN,
};

static const esk_op simplex_op = {
    .info = {.name = "simplex",
             .family = "Noise",
             .summary = "Gradient noise on a lattice of triangles, with round, even bumps.",
             .example = "height = 300m * simplex(wavelength: 2km, octaves: 6, fractal: ridged)"},
    .parameters = {NOISE_PARAMETERS},
    .outputs = {{.meaning = "The noise.", .low = -1, .high = 1}},
    .build = build_noise,
    .variant = ESK_NOISE_SIMPLEX,
};

static const esk_op opensimplex_op = {
    .info = {.name = "opensimplex",
             .family = "Noise",
             .summary = "Simplex noise with a wider reach: smoother, and the most even in all directions.",
             .notes = "It has the lattice and the reach of OpenSimplex2S, which FastNoise2 calls SuperSimplex.",
             .example = "height = 300m * opensimplex(wavelength: 2km, octaves: 6, fractal: billow)"},
    .parameters = {NOISE_PARAMETERS},
    .outputs = {{.meaning = "The noise.", .low = -1, .high = 1}},
    .build = build_noise,
    .variant = ESK_NOISE_OPENSIMPLEX,
};

static const esk_op worley_op = {
    .info = {.name = "worley",
             .family = "Noise",
             .summary = "Cells around random points, one in each square of a wavelength.",
             .notes = "Distances are exact. Each is scaled so that -1 is no distance and 1 is the most that it could "
                      "ever be: for "
                      "`f1` in 2D, the square's diagonal.",
             .example = "height = 200m * worley(wavelength: 800m).edge"},
    .parameters = {NOISE_PARAMETERS,
                   {.name = "metric",
                    .meaning = "How distance is measured: cells are round, diamonds or squares.",
                    .takes = ESK_TAKES_KEYWORD,
                    .presence = ESK_OPTIONAL,
                    .default_text = "euclidean",
                    .keywords = (const char *const[]){"euclidean", "manhattan", "chebyshev", NULL}}},
    .outputs = {{.name = "f1", .meaning = "The distance to the nearest point.", .low = -1, .high = 1},
                {.name = "f2", .meaning = "The distance to the second nearest.", .low = -1, .high = 1},
                {.name = "edge",
                 .meaning = "Their difference, which is -1 along the borders of the cells.",
                 .low = -1,
                 .high = 1},
                {.name = "cell", .meaning = "A random value for each cell.", .low = -1, .high = 1}},
    .build = build_noise,
    .variant = ESK_NOISE_WORLEY,
};

const esk_op *const esk_noise_ops[] = {&value_op, &perlin_op, &simplex_op, &opensimplex_op, &worley_op, NULL};
