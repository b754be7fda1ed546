// Designer worlds: noise whose heights (Parberry, "Designer Worlds", 2014) or gradients (Parberry, "Modeling Real-World
// Terrain with Exponentially Distributed Noise", 2015) are drawn from those of real ground.
//
// The papers draw each lattice point's value or gradient from the distribution, but blending and summing octaves then
// narrow it. So here it is the finished sum that is matched, by trying it on a fixed sample of points. The octaves'
// amplitudes are fitted too, to how much the ground rises over each distance.
#include "land/likeness.h"

#include "base/blends.h"
#include "base/maths.h"
#include "kernels/kernels.h"

#include <stdlib.h>

#define TRIAL_POINTS 16384

/// The most samples of the ground whose distribution is found, and the fewest.
#define MOST_READINGS 65536
#define LEAST_READINGS 16

/// Few enough rounds that the amplitudes stay smooth from octave to octave.
#define AMPLITUDE_ROUNDS 24

/// The power of the ground's slopes that scales the noise is sought up to this, by halving.
#define MOST_CONTRAST 2.0
#define CONTRAST_ROUNDS 8

/// The gentlest ground is scaled as if it had this share of the mean slope.
#define LEAST_SLOPE_SHARE 0.02

/// How many knots to each side share in one.
#define CURVE_SMOOTHING 5

typedef struct distribution {
    double quantiles[ESK_LIKENESS_KNOTS], mean, deviation;
} distribution;

static int by_reading(const void *first, const void *second) {
    const float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

static distribution moments_of(const float *values, size_t count) {
    distribution found = {0};
    for (size_t n = 0; n < count; n++)
        found.mean += values[n] / (double)count;
    for (size_t n = 0; n < count; n++)
        found.deviation += (values[n] - found.mean) * (values[n] - found.mean) / (double)count;
    found.deviation = sqrt(found.deviation);
    return found;
}

/// Sorts the values. The quantiles crowd towards both ends, where the tails are.
static distribution distribution_of(float *values, size_t count) {
    distribution found = moments_of(values, count);
    qsort(values, count, sizeof *values, by_reading);
    for (int k = 0; k < ESK_LIKENESS_KNOTS; k++) {
        const double t = k / (ESK_LIKENESS_KNOTS - 1.0), share = esk_ease(t);
        found.quantiles[k] = values[(size_t)(share * (double)(count - 1))] + 0.0;
    }
    return found;
}

static float slope_between(const double cell[2], double here, double east, double north) {
    const double x = (east - here) / cell[0], y = (north - here) / cell[1];
    return (float)ESK_MIN(sqrt(x * x + y * y), FLT_MAX);
}

/// Of the heights or the slopes, at samples spread evenly over the ground. False if there are too few.
static bool survey_ground(const esk_real_ground *ground, bool of_slopes, float *readings, distribution *found) {
    const size_t width = (size_t)ground->counts[0], total = width * (size_t)ground->counts[1];
    const size_t stride = (total - 1) / MOST_READINGS + 1;
    size_t count = 0;
    for (size_t first = 0; first < total; first += stride) {
        const size_t n = first + (size_t)(esk_draw(0, first) % ESK_MIN(stride, total - first));
        const float *at = &ground->heights[n];
        const bool has_slope =
            n % width + 1 < width && n + width < total && isfinite(*at) && isfinite(at[1]) && isfinite(at[width]);
        if (of_slopes ? has_slope : isfinite(*at))
            readings[count++] = of_slopes ? slope_between(ground->cell, *at, at[1], at[width]) : *at;
    }
    if (count >= LEAST_READINGS)
        *found = distribution_of(readings, count);
    return count >= LEAST_READINGS;
}

/// The mean square of the rise between samples `lag` apart, along both axes.
static double square_rise(const esk_real_ground *ground, int lag) {
    const int width = ground->counts[0], height = ground->counts[1];
    double sum = 0, count = 0;
    for (int axis = 0; axis < 2; axis++) {
        const int across = axis == 0 ? lag : 0, up = lag - across;
        for (int j = 0; j + up < height; j++) {
            for (int i = 0; i + across < width; i++) {
                const double rise =
                    (double)ground->heights[(j + up) * width + i + across] - ground->heights[j * width + i];
                if (isfinite(rise))
                    sum += rise * rise, count++;
            }
        }
    }
    return count > 0 ? sum / count : 0;
}

/// Noise at fixed random points, and east and north of each.
typedef struct noise_trial {
    float values[3][TRIAL_POINTS];
} noise_trial;

static void try_noise(double wavelength, const double *amplitudes, int count, const double steps[2], uint64_t key,
                      noise_trial *trial) {
    enum { BATCH = 256 };
    esk_octave octaves[ESK_MOST_LIKENESS_OCTAVES];
    const esk_fractal fractal = {{.kind = ESK_NOISE_PERLIN, .dims = 2}, octaves, count, 0, 0};
    for (int k = 0; k < count; k++)
        octaves[k] = esk_octave_make(&fractal.form, ldexp(wavelength, -k), amplitudes[k], esk_draw(key, (uint64_t)k));
    for (int batch = 0; batch < 3 * TRIAL_POINTS / BATCH; batch++) {
        const int side = batch % 3, first = batch / 3 * BATCH;
        double axes[2][BATCH];
        float scratch[BATCH];
        for (int n = 0; n < 2 * BATCH; n++)
            axes[n % 2][n / 2] = 1000 * wavelength * esk_unit_interval(esk_draw(0, 2 * (uint64_t)first + (uint64_t)n)) +
                                 (side == 1 + n % 2 ? steps[n % 2] : 0);
        const esk_positions positions = {.count = BATCH, .axes = {axes[0], axes[1]}};
        esk_kernels_for(ESK_SIMD_BEST)->fractal(&fractal, &positions, scratch, trial->values[side] + first);
    }
}

/// The mean square of the rise of one octave over a distance of 2^power wavelengths.
static double square_rise_of_noise(int power, noise_trial *trial) {
    const double lag = ldexp(1, power);
    try_noise(1, (const double[]){1}, 1, (const double[]){lag, lag}, 0, trial);
    double sum = 0;
    for (int n = 0; n < TRIAL_POINTS; n++)
        sum +=
            ((double)trial->values[1][n] - trial->values[0][n]) * ((double)trial->values[1][n] - trial->values[0][n]);
    return sum / TRIAL_POINTS;
}

/// Each octave answers for the rise over half its wavelength, and in each round makes up what the sum lacks there.
/// Returns false if the ground does not rise at all.
static bool fit_amplitudes(const esk_real_ground *ground, noise_trial *trial, esk_likeness *likeness) {
    const int count = likeness->octave_count;
    double wanted[ESK_MOST_LIKENESS_OCTAVES], powers[ESK_MOST_LIKENESS_OCTAVES], total = 0;
    double responses[ESK_MOST_LIKENESS_OCTAVES + 1]; // Over 2^-k wavelengths; past one, no more.
    for (int k = 0; k <= count; k++)
        responses[k] = square_rise_of_noise(k == 0 ? 2 : -k, trial);
    for (int k = 0; k < count; k++)
        powers[k] = wanted[k] = square_rise(ground, 1 << (count - 1 - k));
    for (int round = 0; round < AMPLITUDE_ROUNDS; round++) {
        double sums[ESK_MOST_LIKENESS_OCTAVES] = {0};
        for (int k = 0; k < count; k++)
            for (int octave = 0; octave < count; octave++)
                sums[k] += powers[octave] * responses[ESK_MAX(k + 1 - octave, 0)];
        for (int k = 0; k < count; k++)
            powers[k] *= sums[k] > 0 ? wanted[k] / sums[k] : 0;
    }
    for (int k = 0; k < count; k++)
        total += likeness->amplitudes[k] = sqrt(powers[k]);
    for (int k = 0; total > 0 && k < count; k++)
        likeness->amplitudes[k] /= total;
    return total > 0;
}

/// The curve's inputs are the quantiles of a noise, with the ends moved out to where it all but never goes.
static void set_knot_inputs(const noise_trial *trial, float *readings, esk_likeness *likeness) {
    memcpy(readings, trial->values[0], sizeof trial->values[0]);
    const distribution noise = distribution_of(readings, TRIAL_POINTS);
    for (int k = 0; k < ESK_LIKENESS_KNOTS; k++) {
        // The noise is symmetric, so its two halves are two samples of one thing.
        const double quantile = (noise.quantiles[k] - noise.quantiles[ESK_LIKENESS_KNOTS - 1 - k]) / 2;
        likeness->knots[k][0] = quantile * (k % (ESK_LIKENESS_KNOTS - 1) == 0 ? 1.2 : 1);
    }
}

static double read_knots(const esk_likeness *likeness, double input) {
    int low = 0;
    for (int high = ESK_LIKENESS_KNOTS - 1; high - low > 1;)
        *(likeness->knots[(low + high) / 2][0] <= input ? &low : &high) = (low + high) / 2;
    const double *from = likeness->knots[low], *to = likeness->knots[low + 1];
    return from[1] + (to[1] - from[1]) * (input - from[0]) / (to[0] - from[0]);
}

/// What fitting works in.
typedef struct likeness_work {
    noise_trial sum, ruggedness;
    float readings[MOST_READINGS];
} likeness_work;

/// Makes the curve a power of the ground's slopes, and returns the slopes that result. `base` becomes the mean height.
static distribution try_contrast(const esk_real_ground *ground, const distribution *slopes, double contrast,
                                 likeness_work *work, esk_likeness *likeness) {
    for (int k = 0; k < ESK_LIKENESS_KNOTS; k++) {
        // A step in the curve would be a cliff. So it is smoothed, and leaves out the few steepest samples.
        double slope = 0;
        for (int near = k - CURVE_SMOOTHING; near <= k + CURVE_SMOOTHING; near++)
            slope += slopes->quantiles[ESK_MIN(abs(near), ESK_LIKENESS_KNOTS - 4)] / (2 * CURVE_SMOOTHING + 1);
        likeness->knots[k][1] = esk_pow(slope / slopes->mean + LEAST_SLOPE_SHARE, contrast);
    }
    likeness->base = 0;
    for (int n = 0; n < TRIAL_POINTS; n++) {
        double heights[3];
        for (int side = 0; side < 3; side++)
            heights[side] =
                read_knots(likeness, work->ruggedness.values[side][n]) * (work->sum.values[side][n] + likeness->lift);
        work->readings[n] = slope_between(ground->cell, heights[0], heights[1], heights[2]);
        likeness->base += heights[0] / TRIAL_POINTS;
    }
    return moments_of(work->readings, TRIAL_POINTS);
}

/// A broad noise picks a slope for each district, and the sum is scaled by that. It is lifted first, so that rugged
/// districts stand above gentle ones.
static void match_slopes(const esk_real_ground *ground, const distribution *heights, const distribution *slopes,
                         likeness_work *work, esk_likeness *likeness) {
    likeness->lift = 1.5 * moments_of(work->sum.values[0], TRIAL_POINTS).deviation;
    try_noise(ESK_DISTRICT_SIZE * likeness->wavelength, (const double[]){1}, 1, ground->cell, 2, &work->ruggedness);
    set_knot_inputs(&work->ruggedness, work->readings, likeness);
    distribution made = {0};
    double contrast = MOST_CONTRAST / 2;
    for (int round = 0; round < CONTRAST_ROUNDS; round++) {
        made = try_contrast(ground, slopes, contrast, work, likeness);
        const bool is_too_even = made.deviation / made.mean < slopes->deviation / slopes->mean;
        contrast += ldexp(is_too_even ? MOST_CONTRAST : -MOST_CONTRAST, -round - 2);
    }
    const double scale = slopes->mean / made.mean;
    for (int k = 0; k < ESK_LIKENESS_KNOTS; k++)
        likeness->knots[k][1] *= scale;
    likeness->base = heights->mean - likeness->base * scale;
}

esk_status esk_fit_likeness(const esk_real_ground *ground, bool matches_slopes, esk_likeness *likeness,
                            esk_arena *scratch, esk_error *error) {
    likeness_work *work;
    ESK_TAKE(work, 1, scratch, error);
    distribution heights, slopes;
    if (!survey_ground(ground, false, work->readings, &heights) ||
        !survey_ground(ground, true, work->readings, &slopes))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "too few of its samples have data");

    *likeness = (esk_likeness){.base = heights.quantiles[0]};
    while (2 << likeness->octave_count <= ESK_MIN(ground->counts[0], ground->counts[1]))
        likeness->octave_count++;
    likeness->wavelength = ldexp(sqrt(ground->cell[0] * ground->cell[1]), likeness->octave_count);
    if (!fit_amplitudes(ground, &work->sum, likeness) || slopes.mean == 0) {
        likeness->octave_count = 0;
        return ESK_OK;
    }
    try_noise(likeness->wavelength, likeness->amplitudes, likeness->octave_count, ground->cell, 1, &work->sum);
    if (matches_slopes) {
        match_slopes(ground, &heights, &slopes, work, likeness);
        return ESK_OK;
    }
    set_knot_inputs(&work->sum, work->readings, likeness);
    for (int k = 0; k < ESK_LIKENESS_KNOTS; k++)
        likeness->knots[k][1] = heights.quantiles[k];
    return ESK_OK;
}
