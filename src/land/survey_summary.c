// The plain figures of a map: its heights, its slopes, and its largest square of land.
#include "base/maths.h"
#include "land/survey.h"

static int bin_of(double value, double low, double high, int bins) {
    return high > low ? ESK_MIN((int)((value - low) / (high - low) * bins), bins - 1) : 0;
}

esk_height_stats esk_survey_heights(const esk_survey *map, const bool *is_land) {
    esk_height_stats stats = {.min = INFINITY, .max = -INFINITY};
    double finite = 0, land = 0, sum = 0, squares = 0;
    for (int at = 0; at < esk_survey_count(map); at++) {
        const double height = map->heights[at];
        if (!isfinite(height)) {
            stats.not_finite++;
            continue;
        }
        finite++, land += is_land[at], sum += height;
        stats.min = ESK_MIN(stats.min, height);
        stats.max = ESK_MAX(stats.max, height);
    }
    if (finite == 0) {
        stats.absence = "no sample is a finite number";
        stats.min = stats.max = stats.mean = stats.deviation = stats.land_pct = NAN;
        return stats;
    }
    stats.mean = sum / finite;
    stats.land_pct = 100 * land / finite;
    for (int at = 0; at < esk_survey_count(map); at++) {
        const double height = map->heights[at];
        if (isfinite(height)) {
            squares += (height - stats.mean) * (height - stats.mean);
            stats.histogram[bin_of(height, stats.min, stats.max, ESK_HISTOGRAM_BINS)]++;
        }
    }
    stats.deviation = sqrt(squares / finite);
    return stats;
}

/// The angle of a gradient, in degrees: halved three times, and then summed as a series.
static double gradient_degrees(double rise, double run) {
    for (int halving = 0; halving < 3; halving++)
        run += sqrt(rise * rise + run * run);
    const double tangent = rise == 0 ? 0 : rise / run;
    double sum = 0;
    for (int n = 21; n > 0; n -= 2)
        sum = 1.0 / n - sum * (tangent * tangent);
    return tangent * sum * (8 * 180 / ESK_PI);
}

esk_slope_stats esk_survey_slopes(const esk_survey *map, const bool *is_land) {
    esk_slope_stats stats = {0};
    double count = 0, sum = 0;
    for (int row = 1; row < map->ny - 1; row++)
        for (int at = row * map->nx + 1; at < (row + 1) * map->nx - 1; at++) {
            const double across = (double)map->heights[at + 1] - map->heights[at - 1];
            const double down = (double)map->heights[at + map->nx] - map->heights[at - map->nx];
            const double rise = sqrt(across * across + down * down);
            if (!is_land[at] || !isfinite(rise))
                continue;
            const double degrees = gradient_degrees(rise, 2 * map->step);
            count++, sum += degrees;
            stats.max = ESK_MAX(stats.max, degrees);
            stats.histogram[bin_of(degrees, 0, 90, ESK_SLOPE_CLASSES)]++;
        }
    if (count == 0)
        return (esk_slope_stats){"no land has a finite sample on each side", NAN, NAN, {0}};
    stats.mean = sum / count;
    return stats;
}

esk_status esk_largest_square(const bool *is_in, int nx, int ny, esk_square *square, esk_arena *scratch,
                              esk_error *error) {
    int *sides; // Of the largest square with its south-east corner in each column, in this row or the one before.
    ESK_TAKE(sides, (size_t)nx, scratch, error);
    *square = (esk_square){0};
    for (int row = 0; row < ny; row++)
        for (int column = 0, west = 0, north_west = 0; column < nx; column++) {
            const int north = sides[column];
            const int side = is_in[row * nx + column] ? 1 + ESK_MIN(ESK_MIN(west, north), north_west) : 0;
            if (side > square->side)
                *square = (esk_square){column + 1 - side, ny - 1 - row, side};
            sides[column] = west = side;
            north_west = north;
        }
    return ESK_OK;
}
