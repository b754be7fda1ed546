// Statistics: a window of a world in numbers. They say how high and steep its land is, how like real land it drains,
// and how much of it a game could use.
//
// A figure that a window does not have is NaN, and the `absence` of its group says why in a few static words; when the
// group is whole that is NULL. Like samples, the figures are the same to the bit on every machine.
#ifndef ESKER_STATS_H
#define ESKER_STATS_H

#include <esker/sample.h>

ESK_BEGIN_C

/// The most samples in a window that is measured: 4097 squared. The work takes about 50 bytes for each.
#define ESK_MAX_STATS_SAMPLES 16785409

/// The side of the smallest square of land whose realism is measured, in samples.
#define ESK_MIN_REALISM_SIDE 32

#define ESK_HISTOGRAM_BINS 16

/// Slopes are counted in classes of 5 degrees.
#define ESK_SLOPE_CLASSES 18

/// Of the finite samples.
typedef struct esk_height_stats {
    const char *absence;
    double min, max, mean, deviation;
    double land_pct; ///< The share that is not sea. Lakes and rivers count as land.
    /// Counts in equal bins from `min` to `max`. Each holds its low end, and the last holds `max` too.
    uint64_t histogram[ESK_HISTOGRAM_BINS];
    uint64_t not_finite; ///< The samples left out.
} esk_height_stats;

/// Of the land within the window's edge, in degrees, by central differences.
typedef struct esk_slope_stats {
    const char *absence;
    double mean, max;
    uint64_t histogram[ESK_SLOPE_CLASSES];
} esk_slope_stats;

/// A square of a window's samples.
typedef struct esk_square {
    int i, j; ///< Its south-west sample, counted from the window's.
    int side;
} esk_square;

/// Of the surface of ground and water, in the largest square without sea, whose edges are taken as its outlets. The
/// ranges are those of real land: necessary for a convincing look, and not sufficient.
typedef struct esk_realism_stats {
    const char *absence;
    esk_square square;     ///< Of several as large, the northernmost and then the westernmost.
    double depression_pct; ///< The share in closed depressions: under 6.
    double concavity;      ///< Channels' slope goes as drained area to minus this power: 0.24 to 0.6.
    double hack_exponent;  ///< Channels' length goes as drained area to this power: 0.48 to 0.6.
    double curvature_skew; ///< Negative where ridges are sharper than valleys: -0.8 to -0.05.
    double grid_bias_4;    ///< 1 if all slopes face along the axes, -1 if along the diagonals: within 0.05 of 0.
} esk_realism_stats;

/// Olsen's scores (2004), of the whole window's ground, wet or dry. Here a sample's slope is its greatest difference
/// from its four neighbours. They do not measure realism.
typedef struct esk_playability_stats {
    const char *absence;
    double erosion_score;  ///< The standard deviation of slope over its mean.
    double unit_score;     ///< The share in the largest connected area under 26.6 degrees, 0..1.
    double building_score; ///< The share covered by 9 by 9 squares under 7.1 degrees within that area, 0..1.
    double game_score;     ///< The product of the three.
} esk_playability_stats;

typedef struct esk_stats {
    size_t size; ///< sizeof(esk_stats)
    esk_height_stats heights;
    esk_slope_stats slopes;
    esk_realism_stats realism;
    esk_playability_stats playability;
} esk_stats;

// clang-format off
#define ESK_STATS_DEFAULT \
    {sizeof(esk_stats), {NULL, 0, 0, 0, 0, 0, {0}, 0}, {NULL, 0, 0, {0}}, {NULL, {0, 0, 0}, 0, 0, 0, 0, 0}, \
     {NULL, 0, 0, 0, 0}}
// clang-format on

/// Measures the field `layer` as heights in `window`, whose `nz` must be 1. `stats` starts as ESK_STATS_DEFAULT.
///
/// The layer `height`, for which NULL stands, lies under the layer `water`. The sea is what is wet under a surface at 0
/// or below, or under any that is constant. With no `water`, and for any other layer, the sea is all below 0.
ESK_API esk_status esk_measure(const esk_world *world, const char *layer, const esk_grid *window, esk_stats *stats,
                               esk_error *error);

ESK_END_C

#endif
