// Relief is lit in the manner of Swiss maps: from the north-west, warm on the sunny side and cool in shadow, with the
// large forms shaded under the small ones and hollows darker than ridges.
#include "scene/paint.h"

#include "base/maths.h"
#include "scene/contours.h"

#include <esker/materials.h>

/// Unit vectors to the lights, and their weights. The side lights model the slopes that the main one only grazes.
static const struct map_light {
    float east, north, up, weight;
} map_lights[] = {
    {-0.5417F, 0.5417F, 0.6428F, 0.56F},
    {-0.7912F, -0.2120F, 0.5736F, 0.22F},
    {0.2120F, 0.7912F, 0.5736F, 0.22F},
};

/// The light on level ground.
#define LEVEL_LIGHT (0.56F * 0.6428F + 0.44F * 0.5736F)

/// The slope, as rise over run, that lit slopes approach.
#define STEEPEST_LIT 1.5F

/// The share of a pixel's slope that is its surroundings'.
#define BROAD_SHARE 0.42F

/// The most light that a hollow loses or a ridge gains, and the depth in pixels at which it is half that. First against
/// the surroundings, and then against the next pixels, which draws crests and gullies as lines.
#define HOLLOW_SHADE 0.16F
#define HOLLOW_DEPTH 3.0F
#define CREASE_SHADE 0.20F
#define CREASE_DEPTH 0.35F

/// Light departs from that of level ground this many times as far on the lowest land, and on the highest, which is
/// nearest to the eye: Imhof's aerial perspective.
#define LOWLAND_CONTRAST 1.0F
#define SUMMIT_CONTRAST 1.35F

/// The deepest shadow keeps this share of a colour, and adds the blue of the sky.
#define SHADOW_SHARE 0.20F
static const esk_rgb sky_color = {6, 26, 70};

/// How fast each channel brightens in the sun.
static const esk_rgb sun_gain = {2.9F, 2.5F, 1.9F};

/// A pixel's own cover counts this many times as much as each neighbour's.
#define OWN_COVER_WEIGHT 4.0F

/// How much of the bed's relief shows through the shallowest and the deepest water, and a river's line.
#define SHALLOW_RELIEF 0.45F
#define DEEP_RELIEF 0.30F
#define RIVER_RELIEF 0.30F

/// How much the water darkens where it meets the land, which draws the shore as a fine line.
#define SHORE_LINE 0.55F

/// The distance from the shore, in pixels, that stands for any greater.
#define OPEN_WATER 2.0F

/// Land that rises this high, in metres, spans the whole ramp, up to snow. Lower land spans less, but not under this.
#define SNOWY_SUMMIT 1500.0
#define LEAST_LAND_RAMP 0.58

/// A map's style as the factors that each pixel needs.
typedef struct paint_scales {
    float base, per_height; ///< From a value to its place on the ramp.
    float per_depth;
    float per_rise; ///< From metres a pixel to the slope as lit.
} paint_scales;

/// 1 / span, or 0 where there is none, and never too large for a float.
static float per_span(double share, double span) {
    return span > 0 ? (float)ESK_MIN(share / span, FLT_MAX) : 0;
}

static paint_scales scales_of(const esk_map_subject *subject) {
    const esk_interval range = subject->style.range;
    if (!subject->is_land)
        return (paint_scales){.base = (float)range.low, .per_height = per_span(1, range.high - range.low)};
    const double base = ESK_MAX(range.low, 0), ramp = esk_clamp(range.high / SNOWY_SUMMIT, LEAST_LAND_RAMP, 1);
    // Lakes far above the sea, and a mere sliver of sea, take their scale from the land.
    const double deepest = ESK_MAX(-range.low, (range.high - range.low) / 2);
    return (paint_scales){(float)base, per_span(ramp, range.high - base), per_span(1, deepest),
                          per_span(subject->style.exaggeration, subject->window.step)};
}

static esk_rgb color_on_scale(const esk_map_subject *subject, const paint_scales *scales, float value) {
    return esk_ramp_color(subject->is_land ? ESK_RAMP_LAND : ESK_RAMP_FIELD,
                          (value - scales->base) * scales->per_height);
}

esk_rgb esk_scale_color(const esk_map_subject *subject, float value) {
    const paint_scales scales = scales_of(subject);
    return color_on_scale(subject, &scales, value);
}

esk_rgb esk_height_color(esk_interval range, float height) {
    return esk_scale_color(&(esk_map_subject){.style = {.range = range}, .is_land = true}, height);
}

esk_rgb esk_named_color(const esk_layer *layer, float value) {
    if (layer->kind == ESK_KIND_COLOR)
        return esk_rgb_of(value >= 0 && value <= 0xffffff ? (uint32_t)value : ESK_MISSING_COLOR);
    const bool is_class = value >= 0 && value < (float)layer->class_count;
    return esk_rgb_of(is_class ? layer->classes[(size_t)value].color : ESK_MISSING_COLOR);
}

static float finite_or_level(float rise) {
    return fabsf(rise) < 1e15F ? rise : 0;
}

/// From -1 to 1, and a half where `rise` is `half`.
static float prominence_of(float rise, float half) {
    rise = finite_or_level(rise);
    return rise / (half + fabsf(rise));
}

/// The light on a pixel: 1 on level ground, about 0 in shadow, and up to about 2 facing the sun.
static float light_on(const float *height, int pitch, esk_surrounding around, const paint_scales *scales) {
    const float per_rise = scales->per_rise;
    const float near_east = (height[1] - height[-1]) / 2, near_north = (height[pitch] - height[-pitch]) / 2;
    const float east = finite_or_level((near_east + (around.east_rise - near_east) * BROAD_SHARE) * per_rise);
    const float north = finite_or_level((near_north + (around.north_rise - near_north) * BROAD_SHARE) * per_rise);
    // A cliff is lit as if less steep, so that its shadow still has shape.
    const float squared = east * east + north * north, up = sqrtf(1 + squared / (STEEPEST_LIT * STEEPEST_LIT));
    float light = 0;
    for (size_t n = 0; n < ESK_COUNT(map_lights); n++) {
        const struct map_light *from = &map_lights[n];
        const float facing = up * from->up - east * from->east - north * from->north;
        light += from->weight * ESK_MAX(facing, 0.0F);
    }
    light /= LEVEL_LIGHT * sqrtf(up * up + squared);
    const float beside = ((height[1] + height[-1]) + (height[pitch] + height[-pitch])) / 4;
    light += HOLLOW_SHADE * prominence_of((*height - around.height) * per_rise, HOLLOW_DEPTH);
    light += CREASE_SHADE * prominence_of((*height - beside) * per_rise, CREASE_DEPTH);
    const float altitude = esk_saturate((*height - scales->base) * scales->per_height);
    return 1 + (light - 1) * (LOWLAND_CONTRAST + (SUMMIT_CONTRAST - LOWLAND_CONTRAST) * altitude);
}

/// Sunlight brightens a channel in proportion while it is dark, so that a forest stays green, and never past white.
static float sunlit_channel(float channel, float gain) {
    return channel * (1 + gain) / (1 + gain * channel / 255);
}

static esk_rgb lit_color(esk_rgb color, float light) {
    const float sun = light - 1;
    if (sun > 0)
        return (esk_rgb){sunlit_channel(color.r, sun * sun_gain.r), sunlit_channel(color.g, sun * sun_gain.g),
                         sunlit_channel(color.b, sun * sun_gain.b)};
    const esk_rgb shaded = {color.r * SHADOW_SHARE + sky_color.r, color.g * SHADOW_SHARE + sky_color.g,
                            color.b * SHADOW_SHARE + sky_color.b};
    // Shadow only approaches its deepest, so that the darkest slopes keep their shape.
    return esk_rgb_mix(color, shaded, -sun / sqrtf(1 + sun * sun));
}

static float depth_at(const esk_map_tile *tile, int n) {
    return tile->water[n] - tile->values[n];
}

/// Among a pixel and its four neighbours.
static int count_wet(const esk_map_tile *tile, int n, int pitch) {
    return (depth_at(tile, n) > 0) + (depth_at(tile, n + 1) > 0) + (depth_at(tile, n - 1) > 0) +
           (depth_at(tile, n + pitch) > 0) + (depth_at(tile, n - pitch) > 0);
}

/// How far a pixel's centre lies from the shore, in pixels, taking the depth to change evenly; negative on land.
static float offshore_distance(const esk_map_tile *tile, int n, int pitch) {
    const float depth = depth_at(tile, n);
    const float east = depth_at(tile, n + 1), west = depth_at(tile, n - 1);
    const float north = depth_at(tile, n + pitch), south = depth_at(tile, n - pitch);
    const float far = depth > 0 ? OPEN_WATER : -OPEN_WATER;
    if (count_wet(tile, n, pitch) % 5 == 0)
        return far;
    const float change = sqrtf((east - west) * (east - west) + (north - south) * (north - south)) / 2;
    return change > 0 && isfinite(change) ? depth / change : far;
}

/// Cover is averaged with the four neighbours', which smooths its borders. Wet places are left out, since their
/// colour is likely the sea's; so a pixel that is partly land takes the colour of the land beside it.
static esk_rgb ground_color(const esk_map_tile *tile, int n, int pitch, const paint_scales *scales) {
    const esk_layer *cover = tile->subject->cover;
    if (!cover)
        return color_on_scale(tile->subject, scales, tile->values[n]);
    esk_rgb color = esk_named_color(cover, tile->cover[n]);
    float weight = depth_at(tile, n) > 0 ? 0 : OWN_COVER_WEIGHT;
    const int neighbours[] = {n - 1, n + 1, n - pitch, n + pitch};
    for (size_t side = 0; side < ESK_COUNT(neighbours); side++)
        if (depth_at(tile, neighbours[side]) <= 0)
            color = esk_rgb_mix(color, esk_named_color(cover, tile->cover[neighbours[side]]), 1 / ++weight);
    return color;
}

static esk_rgb water_color(const esk_map_tile *tile, int n, float offshore, float light, const paint_scales *scales) {
    // The root spends most of the ramp on the shallows, where depth matters.
    const float deepness = sqrtf(esk_saturate(depth_at(tile, n) * scales->per_depth));
    const float relief = SHALLOW_RELIEF + (DEEP_RELIEF - SHALLOW_RELIEF) * deepness;
    const float shore = SHORE_LINE * esk_saturate(1 - offshore);
    const float freshness = esk_water_freshness(&(esk_materials){.water = tile->subject->water}, tile->water[n]);
    const esk_rgb color =
        esk_rgb_mix(esk_ramp_color(ESK_RAMP_WATER, deepness), esk_ramp_color(ESK_RAMP_LAKE, deepness), freshness);
    return lit_color(color, 1 + (light - 1) * relief - shore);
}

static esk_rgb with_contours(const esk_map_tile *tile, int n, esk_rgb color) {
    const esk_map_style *style = &tile->subject->style;
    if (!style->has_contours)
        return color;
    const float ink = esk_contour_ink(&tile->values[n], tile->width + 2 * ESK_TILE_MARGIN, style->contour_interval);
    return esk_rgb_mix(color, esk_rgb_of(ESK_CONTOUR_COLOR), ink);
}

static esk_rgb land_pixel(const esk_map_tile *tile, int n, esk_surrounding around, const paint_scales *scales) {
    const int pitch = tile->width + 2 * ESK_TILE_MARGIN;
    const float light = light_on(&tile->values[n], pitch, around, scales);
    const float offshore = offshore_distance(tile, n, pitch);
    // Pixels only now and then hit a narrow river, so its line stands in for its water, and ends where that is open.
    const float river = tile->river_ink && count_wet(tile, n, pitch) < 5 ? tile->river_ink[n] : 0;
    const float wetness = river > 0 && tile->values[n] > 0 ? 0 : esk_saturate(0.5F + offshore);
    esk_rgb color = {0};
    if (wetness < 1)
        color = with_contours(tile, n, lit_color(ground_color(tile, n, pitch, scales), light));
    if (wetness > 0)
        color = esk_rgb_mix(color, water_color(tile, n, offshore, light, scales), wetness);
    if (river > 0)
        color = esk_rgb_mix(color, lit_color(esk_rgb_of(ESK_RIVER_COLOR), 1 + (light - 1) * RIVER_RELIEF), river);
    return color;
}

void esk_paint_row(const esk_map_tile *tile, int j, uint8_t *rgb) {
    const esk_map_subject *subject = tile->subject;
    const paint_scales scales = scales_of(subject);
    const int first = (j + ESK_TILE_MARGIN) * (tile->width + 2 * ESK_TILE_MARGIN) + ESK_TILE_MARGIN;
    for (int i = 0; i < tile->width; i++) {
        const float value = tile->values[first + i];
        esk_rgb color;
        if (isnan(value))
            color = esk_rgb_of(ESK_MISSING_COLOR);
        else if (subject->is_land)
            color = land_pixel(tile, first + i, esk_surrounding_at(&tile->around, i, j), &scales);
        else if (esk_holds_amounts(subject->layer))
            color = with_contours(tile, first + i, color_on_scale(subject, &scales, value));
        else
            color = esk_named_color(subject->layer, value);
        esk_rgb_store(color, rgb + 3 * (size_t)i);
    }
}
