// The colours of maps.
#ifndef ESK_SCENE_PALETTE_H
#define ESK_SCENE_PALETTE_H

#include "base/compiler.h"

#include <stdint.h>

/// sRGB, each channel 0..255.
typedef struct esk_rgb {
    float r, g, b;
} esk_rgb;

/// Shown where a value is not a number. No ramp comes near it.
#define ESK_MISSING_COLOR 0xff00ffU

typedef enum esk_ramp {
    ESK_RAMP_LAND,  ///< From the coast to snow.
    ESK_RAMP_WATER, ///< From the shallows to the deep.
    ESK_RAMP_FIELD, ///< From dark to light, so that it also reads in grey.
} esk_ramp;

/// The colour at `share` of the way along a ramp; past either end, the end's.
esk_rgb esk_ramp_color(esk_ramp ramp, float share);

static inline esk_rgb esk_rgb_of(uint32_t color) {
    return (esk_rgb){(float)(color >> 16 & 255), (float)(color >> 8 & 255), (float)(color & 255)};
}

static inline esk_rgb esk_rgb_mix(esk_rgb a, esk_rgb b, float share) {
    return (esk_rgb){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share};
}

/// `value` held to 0..1; NaN gives 0.
static inline float esk_saturate(float value) {
    return ESK_MIN(ESK_MAX(value, 0.0F), 1.0F);
}

#endif
