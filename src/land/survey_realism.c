// Five figures in which real land differs from noise: its closed depressions, the power laws of its channels' slope
// (Flint, 1974) and length (Hack, 1957), the skew of its curvature, and the directions in which it faces.
#include "base/maths.h"
#include "land/survey.h"

#include <stdlib.h>

/// A channel drains at least this many samples. Larger ones are binned by half octaves of area, and a bin counts when
/// it has enough of them.
#define CHANNEL_LEAST_AREA 50
#define CHANNEL_BINS 18
#define CHANNELS_FOR_A_BIN 30
#define BINS_FOR_A_LAW 4

/// A channel's slope is taken over this many steps, which is robust to heights that were rounded to whole metres.
#define CHANNEL_SLOPE_STEPS 8

/// How far the Gaussian filters reach, in samples. Their standard deviation is one sample.
#define GRADIENT_FILTER_REACH 4
#define CURVATURE_FILTER_REACH 6

/// Ground with a smaller gradient faces nowhere.
#define LEAST_FACING_GRADIENT 1e-6

/// A measure of one channel, and the area that it drains.
typedef struct channel_reading {
    int32_t area;
    double value;
} channel_reading;

typedef ESK_ARRAY(channel_reading) channel_readings;

static int by_channel_area(const void *first, const void *second) {
    const channel_reading *a = first, *b = second;
    return (a->area > b->area) - (a->area < b->area);
}

static int by_channel_value(const void *first, const void *second) {
    const channel_reading *a = first, *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

static double least_squares_slope(const double *x, const double *y, int count) {
    double mean_x = 0, mean_y = 0, covariance = 0, variance = 0;
    for (int n = 0; n < count; n++)
        mean_x += x[n] / count, mean_y += y[n] / count;
    for (int n = 0; n < count; n++) {
        covariance += (x[n] - mean_x) * (y[n] - mean_y);
        variance += (x[n] - mean_x) * (x[n] - mean_x);
    }
    return covariance / variance;
}

/// The power of area that the positive values follow, fitted to each bin's medians; NaN with too few. It sorts them.
static double fit_power_law(const channel_readings *readings) {
    if (readings->count == 0)
        return NAN;
    qsort(readings->items, readings->count, sizeof *readings->items, by_channel_area);
    double log_areas[CHANNEL_BINS], log_values[CHANNEL_BINS];
    int points = 0;
    size_t end = 0;
    for (int bin = 1; bin <= CHANNEL_BINS; bin++) {
        const double ceiling = ldexp(CHANNEL_LEAST_AREA * (bin % 2 ? ESK_SQRT2 : 1), bin / 2);
        channel_reading *binned = readings->items + end;
        size_t count = 0;
        while (end < readings->count && readings->items[end].area < ceiling)
            end++, count++;
        if (count < CHANNELS_FOR_A_BIN)
            continue;
        const channel_reading *below = &binned[(count - 1) / 2], *above = &binned[count / 2];
        log_areas[points] = esk_log2((below->area + above->area) / 2.0);
        qsort(binned, count, sizeof *binned, by_channel_value);
        log_values[points++] = esk_log2((below->value + above->value) / 2);
    }
    return points < BINS_FOR_A_LAW ? NAN : least_squares_slope(log_areas, log_values, points);
}

/// The fall for each step down the channel from `start`; negative if it reaches the edge too soon to tell.
static double channel_fall(const esk_survey *map, const esk_survey_routes *routes, int32_t start) {
    int32_t at = start;
    double run = 0;
    for (int n = 0; n < CHANNEL_SLOPE_STEPS; n++) {
        const int32_t next = routes->receiver[at], stride = next > at ? next - at : at - next;
        run += stride == 1 || stride == map->nx ? 1 : ESK_SQRT2;
        at = next;
    }
    return routes->receiver[at] == at ? -1 : ((double)routes->filled[start] - routes->filled[at]) / run;
}

static esk_status survey_drainage(const esk_survey *map, esk_realism_stats *realism, esk_arena *scratch,
                                  esk_error *error) {
    esk_survey_routes routes;
    ESK_TRY(esk_survey_route(map, &routes, scratch, error));
    channel_readings falls = {0}, lengths = {0};
    double sunken = 0;
    for (int32_t at = 0; at < esk_survey_count(map); at++) {
        sunken += routes.filled[at] > map->heights[at];
        const double fall = routes.area[at] >= CHANNEL_LEAST_AREA ? channel_fall(map, &routes, at) : -1;
        if (fall >= 0)
            ESK_PUSH(lengths, scratch, error, (channel_reading){routes.area[at], routes.length[at]});
        if (fall > 0)
            ESK_PUSH(falls, scratch, error, (channel_reading){routes.area[at], fall});
    }
    const double fall_power = fit_power_law(&falls);
    realism->depression_pct = 100 * sunken / esk_survey_count(map);
    realism->concavity = isnan(fall_power) ? NAN : 0 - fall_power;
    realism->hack_exponent = fit_power_law(&lengths);
    return ESK_OK;
}

/// A Gaussian and its first two derivatives: the weights at each distance from the middle.
typedef struct gaussian_weights {
    int reach;
    double of_order[3][CURVATURE_FILTER_REACH + 1];
} gaussian_weights;

static gaussian_weights weigh_gaussian(int reach) {
    gaussian_weights weights = {.reach = reach};
    double bell[CURVATURE_FILTER_REACH + 1], total = 0;
    for (int n = 0; n <= reach; n++) {
        bell[n] = esk_exp2(-n * n / (2 * ESK_LN2));
        total += n == 0 ? bell[n] : 2 * bell[n];
    }
    for (int n = 0; n <= reach; n++) {
        weights.of_order[0][n] = bell[n] / total;
        weights.of_order[1][n] = n * bell[n] / total;
        weights.of_order[2][n] = (n * n - 1) * bell[n] / total;
    }
    return weights;
}

/// Works on differences, so that level ground has derivatives of exactly 0 at any height.
static double filter_line(const double *middle, const gaussian_weights *weights, int order) {
    double sum = order == 0 ? *middle : 0;
    for (int n = 1; n <= weights->reach; n++)
        sum += weights->of_order[order][n] *
               (order == 1 ? middle[n] - middle[-n] : (middle[n] - *middle) + (middle[-n] - *middle));
    return sum;
}

/// Sets one row of the smoothed heights' derivatives along each axis, but for the filter's reach at both ends.
static void differentiate_row(const esk_survey *map, int row, const gaussian_weights *weights, int order,
                              double *const work[2], double *across, double *down) {
    const int reach = weights->reach;
    for (int column = 0; column < map->nx; column++) {
        double line[2 * CURVATURE_FILTER_REACH + 1] = {0};
        for (int n = -reach; n <= reach; n++)
            line[reach + n] = map->heights[(row + n) * map->nx + column];
        work[0][column] = filter_line(line + reach, weights, 0);
        work[1][column] = filter_line(line + reach, weights, order);
    }
    for (int column = reach; column < map->nx - reach; column++) {
        across[column] = filter_line(work[0] + column, weights, order);
        down[column] = filter_line(work[1] + column, weights, 0);
    }
}

/// Four rows of doubles for differentiate_row.
typedef struct derivative_rows {
    double *work[2], *across, *down;
} derivative_rows;

/// NaN if the curvature varies by no more than `rounding`.
static double measure_curvature_skew(const esk_survey *map, const derivative_rows *rows, double rounding) {
    const gaussian_weights weights = weigh_gaussian(CURVATURE_FILTER_REACH);
    double count = 0, mean = 0, squares = 0, cubes = 0;
    for (int row = weights.reach; row < map->ny - weights.reach; row++) {
        differentiate_row(map, row, &weights, 2, rows->work, rows->across, rows->down);
        for (int column = weights.reach; column < map->nx - weights.reach; column++) {
            // Central moments in one pass (Welford, 1962; Terriberry, 2007).
            const double offset = rows->across[column] + rows->down[column] - mean, shift = offset / (count + 1);
            const double added = offset * shift * count;
            cubes += added * shift * (count - 1) - 3 * shift * squares;
            count++, mean += shift, squares += added;
        }
    }
    const double deviation = sqrt(squares / count);
    return deviation > rounding ? cubes / squares / deviation : NAN;
}

/// The mean cosine of four times the direction of slope.
static double measure_grid_bias(const esk_survey *map, const derivative_rows *rows) {
    const gaussian_weights weights = weigh_gaussian(GRADIENT_FILTER_REACH);
    double count = 0, sum = 0;
    for (int row = weights.reach; row < map->ny - weights.reach; row++) {
        differentiate_row(map, row, &weights, 1, rows->work, rows->across, rows->down);
        for (int column = weights.reach; column < map->nx - weights.reach; column++) {
            const double across = rows->across[column], down = rows->down[column];
            const double squared = across * across + down * down;
            if (sqrt(squared) <= LEAST_FACING_GRADIENT * map->step)
                continue;
            const double sine_of_twice = 2 * across * down / squared;
            count++, sum += 1 - 2 * sine_of_twice * sine_of_twice;
        }
    }
    return count > 0 ? sum / count : NAN;
}

static const char *name_missing_realism(const esk_realism_stats *realism) {
    if (isnan(realism->concavity) || isnan(realism->hack_exponent))
        return "the square has too few channels to fit a law to";
    if (isnan(realism->curvature_skew))
        return "the square is curved alike everywhere";
    return isnan(realism->grid_bias_4) ? "the square has no slope" : NULL;
}

esk_status esk_survey_realism(const esk_survey *map, esk_realism_stats *realism, esk_arena *scratch, esk_error *error) {
    double low = INFINITY, high = -INFINITY;
    for (int at = 0; at < esk_survey_count(map); at++)
        low = ESK_MIN(low, map->heights[at]), high = ESK_MAX(high, map->heights[at]);
    if (low == high) {
        *realism = (esk_realism_stats){"the square is flat", realism->square, NAN, NAN, NAN, NAN, NAN};
        return ESK_OK;
    }

    const size_t nx = (size_t)map->nx;
    double *room;
    ESK_TAKE(room, 4 * nx, scratch, error);
    const derivative_rows rows = {{room, room + nx}, room + 2 * nx, room + 3 * nx};
    ESK_TRY(survey_drainage(map, realism, scratch, error));
    realism->curvature_skew = measure_curvature_skew(map, &rows, FLT_EPSILON * ESK_MAX(high, -low));
    realism->grid_bias_4 = measure_grid_bias(map, &rows);
    realism->absence = name_missing_realism(realism);
    return ESK_OK;
}
