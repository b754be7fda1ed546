// Peaks and cols. Streams alone only scratch a smooth range, and leave its skyline level. So the level that carves the
// largest valleys first parts the drawn land into cones, between which the streams then gather.
#ifndef ESK_LAND_PEAKS_H
#define ESK_LAND_PEAKS_H

#include "land/passes.h"

/// How many cells a cone reaches, which is a little more than lie between peaks.
/// An endless world's cells are larger, and its halos have less room.
#define ESK_WHOLE_PEAK_SPACING 12
#define ESK_ENDLESS_PEAK_SPACING 6

/// How much of the rim is not exact, in an endless world.
#define ESK_PEAK_MARGIN (ESK_ENDLESS_PEAK_SPACING + ESK_ENDLESS_PEAK_SPACING / 3)

/// Fills `cones` with shares that fall from 1 on each drawn summit, and from a little less at other places by chance,
/// to 0 far from any. Level ground is all summit. 6 divides `spacing`.
void esk_raise_cones(const esk_erosion *erosion, const esk_land *patch, int spacing, float *cones, float *spare);

/// How tall the cones are, in metres, on land of this height that rises by `rise` from one peak to the next.
static inline float esk_cone_height(const esk_erosion *erosion, int n, float land, float rise) {
    const float hold = esk_hold(1.5f * erosion->strength[n] * (1 - erosion->lake_mark[n]), 0, 1);
    const float by_height = 0.5f * land, by_rise = 1.1f * rise;
    return hold * by_height * by_rise / (by_height + by_rise + 1e-9f);
}

/// The share of that height by which the ceiling comes down.
ESK_WIDE_INLINE float esk_cone_cut(float cone) {
    return esk_hold(0.9f - cone, 0, 1);
}

/// Soil is thin on the peaks, and gathers between them.
ESK_WIDE_INLINE float esk_cone_soil(float cone) {
    return 0.6f - 3 * cone * cone * cone;
}

#endif
