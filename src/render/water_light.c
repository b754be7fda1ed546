// Water: waves, what they mirror, and the bed seen through them. A path follows both the mirrored ray and the bent one.
#include "render/paths.h"

#include "scene/palette.h"

#define WATER_INDEX 1.333
#define WATER_MIRRORS 0.02F

/// The lengths of waves, in metres, and the slope of each on the sea. Fresh water has the next share of those slopes.
static const struct wave_octave {
    double length;
    float slope;
} wave_octaves[] = {{46, 0.022F}, {15, 0.04F}, {4.6, 0.05F}, {1.4, 0.055F}, {0.42, 0.05F}};
#define FRESH_WAVE_SHARE 0.3F

/// The width of the patches that the wind ruffles, in metres.
#define GUST_SIZE 420.0

/// Surf breaks in water shallower than this, in metres.
#define SURF_DEPTH 0.55F

/// A bed that this many halvings of light would hide is not sought.
#define HIDING_HALVINGS 7.0F

typedef struct water_face {
    esk_vector place, normal;
    float spread; ///< The mean square of the slopes of the waves that are too small to see.
    float crest;  ///< From about -1 in a trough to 1.
    float freshness;
    esk_float4 color, fading;
} water_face;

static water_face calm_face_at(const esk_vista *vista, esk_vector place, float level) {
    const float freshness = esk_water_freshness(&vista->materials, level);
    const esk_water_material water = esk_water_material_of(freshness);
    return (water_face){.place = place,
                        .normal = {0, 0, 1},
                        .freshness = freshness,
                        .color = esk_float4_of_triple(water.color),
                        .fading = esk_float4_of_triple(water.fading)};
}

/// Waves are longer across the wind than along it.
static void raise_waves(const esk_vista *vista, double pixel, water_face *face) {
    const esk_vector world = esk_plus(face->place, vista->lens.origin);
    const esk_vector place = {0.9 * world.x + 0.45 * world.y, 0.42 * (0.9 * world.y - 0.45 * world.x), 0};
    const float gust = 1 + 0.35F * esk_grain_octave(&vista->grain, place, 1 / GUST_SIZE, 0)[3] +
                       0.18F * esk_grain_octave(&vista->grain, place, 3.7 / GUST_SIZE, 1)[3];
    const float strength = gust * (1 + (FRESH_WAVE_SHARE - 1) * face->freshness);
    esk_float4 sum = {0};
    face->spread = 1e-4F;
    for (int n = 0; n < (int)ESK_COUNT(wave_octaves); n++) {
        const float slope = wave_octaves[n].slope * strength,
                    shown = esk_saturate((float)(wave_octaves[n].length / pixel) - 0.6F);
        if (shown > 0)
            sum += esk_grain_octave(&vista->grain, place, 1 / wave_octaves[n].length, n) *
                   (esk_float4){slope, slope, 0, 0.4F} * shown;
        face->spread += slope * slope * (1 - shown * shown);
    }
    face->normal = esk_direction((esk_vector){0.19F * sum[1] - 0.9F * sum[0], -0.45F * sum[0] - 0.38F * sum[1], 1});
    face->crest = sum[3];
}

/// One of the waves too small to see, picked by a place on the unit disc. Those that lean towards the eye hide the
/// others.
static esk_vector small_wave(const water_face *face, esk_vector direction, esk_chances disc) {
    const double slope = sqrtf(face->spread), grazing = slope / (slope + fabs(direction.z));
    const double lean = (0.9 * slope + 0.012) * grazing;
    return esk_direction(esk_plus(face->normal, (esk_vector){0.6 * slope * disc.first - lean * direction.x,
                                                             0.6 * slope * disc.second - lean * direction.y, 0}));
}

static esk_vector mirrored_upwards(esk_vector incoming, esk_vector normal) {
    const esk_vector mirrored = esk_along(incoming, normal, -2 * esk_dot(incoming, normal));
    return (esk_vector){mirrored.x, mirrored.y, fabs(mirrored.z)};
}

/// The sun's image, spread by small waves as in Trowbridge and Reitz (1975).
static float sun_glint(const esk_vista *vista, const water_face *face, esk_vector direction) {
    const esk_vector half = esk_direction(esk_minus(vista->air.sun, direction));
    const double cosine = esk_dot(half, face->normal), spread = 2 * face->spread + 2e-4;
    const double off = cosine * cosine * (spread - 1) + 1;
    const double glint = spread / (4 * off * off * ESK_MAX(-direction.z, 0.15));
    return (float)ESK_MIN(glint * esk_mirrored_share(WATER_MIRRORS, -esk_dot(half, direction)), 6);
}

/// By Snell's law, with `ratio` the index before over that after. Returns false if the ray cannot pass.
static bool bend_ray(esk_vector direction, esk_vector normal, double ratio, esk_vector *bent) {
    const double facing = ESK_MAX(-esk_dot(direction, normal), 0), rest = 1 - ratio * ratio * (1 - facing * facing);
    *bent = esk_direction(esk_along(esk_times(direction, ratio), normal, ratio * facing - sqrt(ESK_MAX(rest, 0))));
    return rest > 0;
}

static esk_float4 daylight_on_level(const esk_air *air, esk_float4 sunshine) {
    return sunshine * (float)air->sun.z + air->skylight;
}

/// A bed's light as it leaves it, which has come down through the water.
static esk_float4 light_from_bed(const esk_light_path *path, const esk_beam *beam, const esk_strike *bed,
                                 const water_face *face, float level, esk_float4 sunshine) {
    const esk_vista *vista = path->caster->vista;
    esk_lit_facet facet;
    esk_facet_of(path->caster, beam, bed, esk_pixel_after(&vista->lens, path->travelled + bed->distance), &facet);
    const float facing = (float)ESK_MAX(esk_dot(facet.normal, vista->air.sun), 0),
                depth = (float)ESK_MAX(level - facet.place.z, 0);
    return facet.color * (sunshine * facing + vista->air.skylight) * esk_float4_exp2(face->fading * -depth);
}

/// What comes up out of the water. A draft keeps the bed that the straight ray struck, and only shortens the way to it.
static esk_float4 light_from_depths(const esk_light_path *path, const esk_beam *beam, const esk_strike *strike,
                                    const water_face *face, esk_float4 sunshine) {
    const esk_air *air = &path->caster->vista->air;
    const esk_float4 murk = face->color * daylight_on_level(air, esk_float4_mix(sunshine, air->sunlight, 0.25F));
    const double depth = (strike->distance - strike->water_distance) * -beam->direction.z;
    if (strike->struck == ESK_STRUCK_NOTHING || (float)depth * face->fading[2] > HIDING_HALVINGS)
        return murk;
    esk_beam bent = {face->place, beam->direction};
    esk_strike bed = *strike;
    bed.distance -= strike->water_distance;
    double length = bed.distance;
    if (!strike->is_water_cut) {
        esk_vector direction;
        bend_ray(beam->direction, face->normal, 1 / WATER_INDEX, &direction);
        length = fabs(depth) / ESK_MAX(-direction.z, 0.1);
        if (!path->is_draft) {
            bent.direction = direction;
            esk_strike_along(path->caster, &bent, &bed);
            length = bed.distance;
        }
    }
    if (bed.struck == ESK_STRUCK_NOTHING || bed.struck == ESK_STRUCK_FLOOR)
        return murk;
    const esk_float4 kept = esk_float4_exp2(face->fading * (float)-length);
    return light_from_bed(path, &bent, &bed, face, strike->level, sunshine) * kept + murk * (1.0F - kept);
}

/// The share of the surface that is foam.
static float surf_on(esk_caster *caster, const water_face *face, double pixel) {
    const esk_relief_tile *tile =
        esk_relief_tile_at(&caster->vista->relief, caster->tile, face->place.x, face->place.y);
    if (!tile || face->freshness == 1)
        return 0;
    const float depth =
        (float)face->place.z -
        esk_value_at_place(tile->samples->heights, esk_place_in_tile(tile, face->place.x, face->place.y));
    const float shallowness = 1 - depth / SURF_DEPTH;
    if (shallowness < -1)
        return 0;
    const float patches =
        esk_grain_octave(&caster->vista->grain, esk_plus(face->place, caster->vista->lens.origin), 1.0 / 60, 2)[3];
    return (1 - face->freshness) * esk_saturate(1.4F * shallowness + 0.9F * face->crest + 0.6F * patches - 0.45F) *
           (pixel < 30 ? 0.75F : 0.3F);
}

/// The side of a block's water glows less the deeper it is.
static esk_float4 light_from_cut_water(const esk_light_path *path, const esk_beam *beam, const esk_strike *strike,
                                       water_face *face) {
    const esk_vista *vista = path->caster->vista;
    const float height = (float)(vista->lens.block.high.z - vista->lens.block.low.z);
    const float down = (strike->level - (float)face->place.z) / height;
    const esk_float4 glow = (esk_float4){0.03F, 0.13F, 0.16F} * daylight_on_level(&vista->air, vista->air.sunlight);
    face->fading *= 0.2F;
    return light_from_depths(path, beam, strike, face, vista->air.sunlight) * 0.7F + glow * (0.7F / (1 + 14 * down));
}

esk_float4 esk_light_from_water(esk_light_path path, const esk_beam *beam, const esk_strike *strike) {
    const esk_vista *vista = path.caster->vista;
    water_face face =
        calm_face_at(vista, esk_along(beam->origin, beam->direction, strike->water_distance), strike->level);
    path.travelled += strike->water_distance;
    if (strike->is_water_cut)
        return light_from_cut_water(&path, beam, strike, &face);
    const double pixel = esk_pixel_after(&vista->lens, path.travelled);
    raise_waves(vista, pixel / sqrt(fabs(beam->direction.z) + 0.01), &face); // A pixel is long on water seen aslant.
    const esk_vector clear = {face.place.x, face.place.y, face.place.z + 0.01 + 0.1 * pixel};
    const esk_float4 sunshine = esk_sunshine(&path, clear);
    const esk_vector mean = small_wave(&face, beam->direction, (esk_chances){0, 0});
    const esk_vector wave =
        small_wave(&face, beam->direction, esk_chances_on_disc(esk_path_chances(&path, ESK_FOR_WAVES)));
    const esk_float4 mirrored = esk_light_to_water(path, &(esk_beam){clear, mirrored_upwards(beam->direction, wave)},
                                                   mirrored_upwards(beam->direction, mean));
    const float share = 0.85F * esk_mirrored_share(WATER_MIRRORS, -esk_dot(mean, beam->direction));
    const esk_float4 light = esk_float4_mix(light_from_depths(&path, beam, strike, &face, sunshine), mirrored, share) +
                             sunshine * sun_glint(vista, &face, beam->direction);
    const float surf = vista->has_relief ? surf_on(path.caster, &face, pixel) : 0;
    return esk_float4_mix(light, 0.7F * daylight_on_level(&vista->air, sunshine), surf);
}

esk_float4 esk_matte_water(const esk_vista *vista, const esk_beam *beam, const esk_strike *strike) {
    const water_face face = calm_face_at(vista, beam->origin, strike->level);
    const esk_vector mirrored = {beam->direction.x, beam->direction.y, fabs(beam->direction.z)};
    return esk_float4_mix(face.color * daylight_on_level(&vista->air, vista->air.sunlight),
                          esk_sky_dome(&vista->clouds, mirrored), esk_mirrored_share(WATER_MIRRORS, mirrored.z + 0.1));
}

/// From below, the whole sky lies within a cone, and outside it the surface mirrors the depths.
static esk_float4 light_from_above(esk_light_path path, const esk_beam *beam, water_face *face, esk_float4 murk) {
    const esk_vista *vista = path.caster->vista;
    raise_waves(vista, esk_pixel_after(&vista->lens, path.travelled), face);
    esk_beam out = {.origin = {face->place.x, face->place.y, face->place.z + 0.01}};
    if (!bend_ray(beam->direction, esk_opposite(face->normal), WATER_INDEX, &out.direction))
        return murk * (1 + 0.3F * face->crest);
    const esk_float4 sky = esk_light_to_water(path, &out, out.direction) +
                           esk_float4_min(esk_sun_disc(&vista->air, out.direction), esk_float4_of(8));
    return esk_float4_mix(sky * (float)(WATER_INDEX * WATER_INDEX), murk,
                          esk_mirrored_share(WATER_MIRRORS, esk_dot(out.direction, face->normal)));
}

esk_float4 esk_light_under_water(esk_light_path path, const esk_beam *beam, const esk_strike *strike) {
    const esk_vista *vista = path.caster->vista;
    const double to_surface =
        beam->direction.z > 0 ? (vista->eye_level - beam->origin.z) / beam->direction.z : INFINITY;
    const double distance = ESK_MIN(strike->distance, to_surface);
    water_face face = calm_face_at(vista, esk_along(beam->origin, beam->direction, distance), vista->eye_level);
    face.fading *= 0.5F; // The eye adapts.
    const esk_float4 murk = face.color * daylight_on_level(&vista->air, vista->air.sunlight) *
                            (float)(2.2 + 1.4 * beam->direction.z) *
                            esk_float4_mix(esk_float4_exp2(face.fading * (float)(beam->origin.z - vista->eye_level)),
                                           esk_float4_of(1), 0.3F);
    esk_float4 light = murk;
    if (to_surface < strike->distance) {
        path.travelled = distance;
        light = light_from_above(path, beam, &face, murk);
    } else if (strike->struck != ESK_STRUCK_NOTHING) {
        const esk_float4 sunshine =
            esk_sunshine(&path, (esk_vector){face.place.x, face.place.y, vista->eye_level + 0.01});
        light = light_from_bed(&path, beam, strike, &face, vista->eye_level, sunshine);
    }
    const esk_float4 kept = esk_float4_exp2(face.fading * (float)-distance);
    return light * kept + murk * (1.0F - kept);
}
