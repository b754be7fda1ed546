#include "ops/fractals.h"

#include "ops/formula_bounds.h"
#include "ops/noise_bounds.h"

#include <math.h>

/// The shortest period, in metres, and the shortest loop.
#define LEAST_PERIOD 1e-6

typedef struct noise_data {
    esk_fractal fractal;
    esk_multifractal multifractal; ///< Used in its place, if it has octaves.
    double *wavelengths;
    float *starts; ///< The fractal's `start` when only this many octaves are summed, and the rest give their mean.
    bool has_time_for_z;
    double time; ///< As a coordinate.
} noise_data;

static esk_status run_noise(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    const noise_data *noise = data;
    esk_positions positions = *step->positions;
    if (noise->has_time_for_z)
        positions.axes[2] = NULL, positions.flat_z = noise->time;
    esk_fractal fractal = noise->fractal;
    while (fractal.octave_count > 0 && noise->wavelengths[fractal.octave_count - 1] < positions.detail)
        fractal.octave_count--;
    if (noise->multifractal.octaves) {
        esk_multifractal multifractal = noise->multifractal;
        multifractal.live_count = fractal.octave_count;
        step->kernels->multifractal(&multifractal, &positions, step->values);
        return ESK_OK;
    }
    fractal.start = noise->starts[fractal.octave_count];
    step->kernels->fractal(&fractal, &positions, (float *)step->scratch, step->values);
    return ESK_OK;
}

/// Each count of octaves that `detail` could leave has its own start, and its own sum.
static esk_interval narrow_noise(const void *data, const esk_interval positions[3], double detail) {
    const noise_data *noise = data;
    const esk_fractal *fractal = &noise->fractal;
    if (noise->multifractal.octaves || noise->has_time_for_z || !esk_can_bound_octaves(&fractal->form))
        return (esk_interval){-1, 1};
    esk_interval sum = {0, 0}, all = {INFINITY, -INFINITY};
    for (int k = 0; k <= fractal->octave_count; k++) {
        if (k == fractal->octave_count || noise->wavelengths[k] <= detail)
            all = esk_hull(all, (esk_interval){noise->starts[k] + sum.low, noise->starts[k] + sum.high});
        if (k == fractal->octave_count)
            break;
        esk_interval added = esk_bound_octave(&fractal->form, &fractal->octaves[k], positions);
        if (fractal->fold != 0) {
            added = esk_bound_formula(ESK_FORMULA_ABS, added, added, added);
            added = esk_between(added.low * fractal->fold, added.high * fractal->fold);
        }
        sum = (esk_interval){sum.low + added.low, sum.high + added.high};
    }
    return esk_allow_rounding(all, 2);
}

static const esk_node_type noise_type = {
    .name = "noise", .run = run_noise, .bound = esk_bound_to_unit, .narrow = narrow_noise};

/// A ridged octave is 1 - 2|n| and a billowing one 2|n| - 1: this times |n|, less half of this.
static float fold_of(esk_fractal_shape shape) {
    return shape == ESK_FRACTAL_RIDGED ? -2.0f : shape == ESK_FRACTAL_BILLOW ? 2.0f : 0.0f;
}

/// What an octave of this amplitude adds whatever the noise does.
static double octave_constant(esk_fractal_shape shape, const esk_octave *octave, double amplitude) {
    return fold_of(shape) == 0 ? octave->base : -0.5 * fold_of(shape) * amplitude * ESK_ROUNDING_ROOM;
}

static esk_digest digest_form(const esk_noise_settings *settings) {
    const esk_noise_form *form = &settings->form;
    const unsigned words[] = {form->kind,   (unsigned)form->dims, form->blend,
                              form->metric, form->output,         settings->shape};
    esk_digest digest = {0};
    for (size_t i = 0; i < ESK_COUNT(words); i++)
        esk_digest_word(&digest, words[i]);
    return digest;
}

/// What a shape makes of an octave's value, once any fold has been applied.
static double signal_of(esk_fractal_shape shape, double value) {
    if (shape == ESK_FRACTAL_RIDGED_MULTI)
        return (1 - fabs(value)) * (1 - fabs(value));
    return shape == ESK_FRACTAL_HYBRID ? (1 + value) / 2 : value;
}

/// The mean signal of one octave of amplitude 1, from fixed random points: within about 0.005 of the true mean.
static float measure_mean(const esk_noise_settings *settings) {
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
            total += signal_of(settings->shape, values[i]);
    }
    return (float)(total / (BATCH * BATCHES));
}

/// An octave that `detail` drops gives its mean, so that a coarse view lies at the same height as a fine one.
static esk_status find_mean(const esk_call *call, const esk_noise_settings *settings, float *mean) {
    const bool is_distance = settings->form.kind == ESK_NOISE_WORLEY && settings->form.output != ESK_WORLEY_CELL;
    const bool is_folded = fold_of(settings->shape) != 0 || settings->shape == ESK_FRACTAL_RIDGED_MULTI;
    *mean = (float)signal_of(settings->shape, 0);
    if (!is_folded && !is_distance)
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

esk_status esk_read_wavelength(const esk_call *call, const esk_value *wavelength, const esk_value *frequency,
                               double *result) {
    const bool has_frequency = frequency->type != ESK_VALUE_ABSENT;
    if (has_frequency == (wavelength->type != ESK_VALUE_ABSENT))
        return ESK_REFUSE(
            call, call->span, "%s needs %s, as in %s(wavelength: 2km)", call->name,
            has_frequency ? "'wavelength' or 'frequency' but not both" : "a 'wavelength' or a 'frequency'", call->name);
    *result = has_frequency ? 1 / frequency->number : wavelength->number;
    return ESK_OK;
}

esk_status esk_repeat_lattice(const esk_call *call, esk_axis *axis, double period, int multiple) {
    if (period != 0 && period < LEAST_PERIOD)
        return ESK_REFUSE(call, call->span, "%s cannot repeat after %g, which is under the limit of %g", call->name,
                          period, LEAST_PERIOD);
    if (!esk_axis_repeat(axis, period, multiple))
        return ESK_REFUSE(call, call->span,
                          "%s's finest octave has %.3g cells before it repeats, past the limit of %d\n"
                          "give it fewer octaves, or a shorter period or loop",
                          call->name, period * axis->frequency, ESK_MAX_CYCLE);
    return ESK_OK;
}

/// Time as a coordinate: like one in metres, but within one loop, so that whole loops change nothing at all.
static double time_coordinate(const esk_noise_settings *settings) {
    const double loop = settings->loop, time = loop > 0 ? fmod(settings->time, loop) : settings->time;
    return (time < 0 && loop > 0 ? time + loop : time) * settings->wavelength;
}

static esk_status make_octave(const esk_call *call, const esk_noise_settings *settings, int index, double wavelength,
                              double amplitude, esk_octave *octave) {
    const esk_noise_form *form = &settings->form;
    *octave = esk_octave_make(form, wavelength, amplitude, esk_draw(settings->key, (uint64_t)index));
    octave->time = time_coordinate(settings);
    for (int axis = 0; axis < form->dims; axis++) {
        const bool is_time = axis == 3 || (settings->has_time && axis + 1 == form->dims);
        const double period = is_time ? settings->loop * settings->wavelength : settings->period[axis];
        ESK_TRY(esk_repeat_lattice(call, &octave->axes[axis], period, esk_cells_per_pattern(form, axis)));
    }
    return ESK_OK;
}

static esk_multifractal make_multifractal(const esk_noise_settings *settings, const esk_octave *octaves,
                                          const float *shares, float mean) {
    static const float usual_gains[] = {
        [ESK_FEEDBACK_HYBRID] = 1.8f, [ESK_FEEDBACK_RIDGED] = 2, [ESK_FEEDBACK_SLOPE] = 1};
    const esk_feedback feedback = (esk_feedback)(settings->shape - ESK_FRACTAL_HYBRID);
    return (esk_multifractal){.form = settings->form,
                              .feedback = feedback,
                              .gain = usual_gains[feedback] * (float)settings->feedback,
                              .octaves = octaves,
                              .shares = shares,
                              .octave_count = settings->octave_count,
                              .mean = mean};
}

static esk_status make_noise_data(const esk_call *call, const esk_noise_settings *settings, noise_data *noise) {
    const size_t count = (size_t)settings->octave_count;
    const bool is_multifractal = esk_is_multifractal(settings->shape);
    esk_octave *octaves;
    float mean, *shares;
    ESK_TRY(find_mean(call, settings, &mean));
    ESK_TAKE(octaves, count, call->graph->arena, call->error);
    ESK_TAKE(shares, count, call->graph->arena, call->error);
    ESK_TAKE(noise->wavelengths, count, call->graph->arena, call->error);
    ESK_TAKE(noise->starts, count + 1, call->graph->arena, call->error);
    noise->fractal = (esk_fractal){settings->form, octaves, settings->octave_count, 0, fold_of(settings->shape)};
    if (is_multifractal)
        noise->multifractal = make_multifractal(settings, octaves, shares, mean);
    noise->has_time_for_z = settings->has_time && settings->form.dims == 3;
    noise->time = time_coordinate(settings);

    double total = 0, amplitude = 1, wavelength = settings->wavelength;
    for (size_t k = 0; k < count; k++)
        total = total * settings->persistence + 1;
    for (int k = 0; k < settings->first_octave; k++)
        wavelength /= settings->lacunarity;
    double start = mean;
    noise->starts[0] = mean;
    for (size_t k = 0; k < count; k++) {
        const double share = amplitude / total;
        ESK_TRY(make_octave(call, settings, settings->first_octave + (int)k, wavelength, is_multifractal ? 1 : share,
                            &octaves[k]));
        shares[k] = (float)(share * ESK_ROUNDING_ROOM);
        noise->wavelengths[k] = wavelength;
        start += octave_constant(settings->shape, &octaves[k], share) - mean * share;
        noise->starts[k + 1] = (float)start;
        amplitude *= settings->persistence;
        wavelength /= settings->lacunarity;
    }
    return ESK_OK;
}

static uint32_t noise_cost(const esk_noise_settings *settings) {
    static const uint32_t octave_costs[] = {
        [ESK_NOISE_VALUE] = 2,       [ESK_NOISE_PERLIN] = 2, [ESK_NOISE_SIMPLEX] = 4,
        [ESK_NOISE_OPENSIMPLEX] = 5, [ESK_NOISE_WORLEY] = 5, [ESK_NOISE_WAVELET] = 10};
    const uint32_t dims = (uint32_t)settings->form.dims;
    const uint32_t depth = settings->form.kind == ESK_NOISE_WAVELET && dims == 3 ? 4 : 1;
    const uint32_t readings = settings->shape == ESK_FRACTAL_DAMPED ? 3 : 1;
    return (uint32_t)settings->octave_count * octave_costs[settings->form.kind] * dims * dims * depth * readings;
}

esk_status esk_add_noise(const esk_call *call, const esk_noise_settings *settings, esk_value *result) {
    const int axes = settings->form.dims - settings->has_time;
    esk_node node = {.type = &noise_type,
                     .settings = digest_form(settings),
                     .reads = {(uint8_t)((1U << axes) - 1)},
                     .cost = noise_cost(settings)};
    const double numbers[] = {settings->first_octave, settings->octave_count, settings->wavelength,
                              settings->lacunarity,   settings->persistence,  settings->feedback,
                              settings->has_time,     settings->time,         settings->loop};
    esk_digest_numbers(&node.settings, numbers, ESK_COUNT(numbers));
    esk_digest_numbers(&node.settings, settings->period, ESK_COUNT(settings->period));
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

esk_noise_settings esk_usual_noise(double wavelength, int octaves, uint64_t key) {
    return (esk_noise_settings){.form = {.kind = ESK_NOISE_PERLIN, .dims = 2},
                                .octave_count = octaves,
                                .wavelength = wavelength,
                                .lacunarity = 2,
                                .persistence = 0.5,
                                .key = key};
}

esk_status esk_plain_noise(const esk_call *call, double wavelength, int octaves, uint64_t key, esk_value *result) {
    const esk_noise_settings settings = esk_usual_noise(wavelength, octaves, key);
    return esk_add_noise(call, &settings, result);
}
