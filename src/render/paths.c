// Path tracing (Kajiya, 1986): the sun is sought from every bounce, and the sky is found by the bounces themselves.
#include "render/paths.h"

#include "scene/palette.h"

/// Half the angle of the sun, in radians. It is twice the true one, as haze makes it.
#define SUN_RADIUS 0.009

/// A path goes on with a chance of this many times the share of light that it still carries. None outlasts the next.
#define SURVIVAL_GAIN 2.5F
enum { MOST_BOUNCES = 256 };

/// The land fades into the sky from this share of the reach on.
#define HORIZON_FADE 0.62

/// The lamp at the eye, and the number of ground steps at which it has half its strength.
static const esk_float4 lamp_light = {1.9F, 1.4F, 0.9F};
#define LAMP_STEPS 10.0

/// For a draft: the share of the sky's light that the land around leaves, and the colour of that land.
#define DRAFT_OPENNESS 0.9F
static const esk_float4 draft_land_color = {0.11F, 0.11F, 0.07F};

/// A direction at right angles to `axis` plus one along it, by the frame of Duff and others (2017).
static esk_vector around_axis(esk_vector axis, esk_chances aside, double along) {
    const double sign = axis.z < 0 ? -1 : 1, a = -1 / (sign + axis.z), b = axis.x * axis.y * a;
    const esk_vector first = {1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
    const esk_vector second = {b, sign + axis.y * axis.y * a, -axis.y};
    return esk_along(esk_along(esk_times(axis, along), first, aside.first), second, aside.second);
}

esk_float4 esk_sunshine(const esk_light_path *path, esk_vector place) {
    const esk_vista *vista = path->caster->vista;
    esk_beam beam = {place, vista->air.sun};
    if (!path->is_draft && path->bounces == 0) {
        const esk_chances disc = esk_chances_on_disc(esk_path_chances(path, ESK_FOR_SUN));
        beam.direction =
            around_axis(beam.direction, (esk_chances){SUN_RADIUS * disc.first, SUN_RADIUS * disc.second}, 1);
    }
    if (vista->air.kind == ESK_SKY_EVEN || esk_is_beam_blocked(path->caster, &beam))
        return esk_float4_of(0);
    return vista->air.sunlight * esk_cloud_shadow(&vista->clouds, place);
}

/// What white would give back at a facet, of the sun alone.
static esk_float4 sunlight_on_facet(const esk_light_path *path, const esk_lit_facet *facet) {
    const esk_vector sun = path->caster->vista->air.sun;
    const float facing = (float)esk_dot(facet->normal, sun);
    const float lit = ESK_MAX(facing, 0.0F) * facet->openness + facet->translucency * (0.6F - 0.4F * facing);
    if (lit <= 0 || (facet->translucency == 0 && esk_dot(facet->outward, sun) < -0.1))
        return esk_float4_of(0);
    return esk_sunshine(path, facet->clear) * lit;
}

static esk_float4 draft_skylight(const esk_vista *vista, const esk_lit_facet *facet) {
    const esk_air *air = &vista->air;
    const esk_float4 below = draft_land_color * (air->sunlight * (float)air->sun.z + air->skylight);
    const float sunward = (float)(facet->normal.x * air->sunward[0] + facet->normal.y * air->sunward[1]);
    const float openness = facet->translucency > 0 ? 0.7F : DRAFT_OPENNESS;
    return esk_float4_mix(below, air->skylight * (1 + 0.3F * sunward), 0.5F + 0.5F * (float)facet->normal.z) * openness;
}

/// In proportion to the cosine. One that roughness would send into the surface is turned back out.
static esk_beam bounce_from(const esk_light_path *path, const esk_lit_facet *facet) {
    const esk_chances disc = esk_chances_on_disc(esk_path_chances(path, ESK_FOR_BOUNCE));
    const double rise = sqrt(ESK_MAX(1 - disc.first * disc.first - disc.second * disc.second, 0));
    const esk_vector direction = around_axis(facet->normal, disc, rise);
    const double outward = esk_dot(direction, facet->outward);
    return (esk_beam){facet->clear, outward < 0 ? esk_along(direction, facet->outward, -2 * outward) : direction};
}

/// The facet that a beam has struck; with clay, water is one too.
static void facet_or_clay_water(esk_caster *caster, const esk_beam *beam, const esk_strike *strike, double pixel,
                                esk_lit_facet *facet) {
    if (strike->water_distance < 0) {
        esk_facet_of(caster, beam, strike, pixel, facet);
        return;
    }
    const esk_vector place = esk_along(beam->origin, beam->direction, strike->water_distance);
    const esk_vector normal =
        strike->is_water_cut ? esk_block_side(&caster->vista->lens, place) : (esk_vector){0, 0, 1};
    *facet = (esk_lit_facet){
        place,        normal, normal, esk_along(place, normal, 0.01), esk_float4_of((float)caster->vista->options.clay),
        .openness = 1};
}

static bool is_sky(const esk_strike *strike) {
    return strike->struck == ESK_STRUCK_NOTHING && strike->water_distance < 0;
}

static bool is_clear_water(const esk_vista *vista, const esk_strike *strike) {
    return strike->water_distance >= 0 && vista->options.clay == 0;
}

/// What white would give back at a facet, of the sky and of all that light bounces from.
static esk_float4 bounced_light(esk_light_path path, esk_lit_facet facet) {
    const esk_vista *vista = path.caster->vista;
    esk_float4 light = {0}, carried = esk_float4_of(1);
    while (path.bounces < MOST_BOUNCES) {
        const esk_beam beam = bounce_from(&path, &facet);
        esk_strike strike;
        esk_strike_along(path.caster, &beam, &strike);
        if (is_sky(&strike))
            return light + carried * esk_sky_dome(&vista->clouds, beam.direction);
        if (is_clear_water(vista, &strike))
            return light + carried * esk_matte_water(vista, &beam, &strike);
        facet_or_clay_water(path.caster, &beam, &strike, INFINITY, &facet);
        path.bounces++;
        carried *= facet.color;
        light += carried * sunlight_on_facet(&path, &facet);
        const float survival = SURVIVAL_GAIN * ESK_MAX(ESK_MAX(carried[0], carried[1]), carried[2]);
        if (survival < 1 && esk_path_chances(&path, ESK_FOR_SURVIVAL).first >= survival)
            break;
        carried /= ESK_MIN(survival, 1.0F);
    }
    return light;
}

static esk_float4 light_from_facet(esk_light_path path, const esk_beam *beam, const esk_strike *strike,
                                   bool is_mirrored) {
    const esk_vista *vista = path.caster->vista;
    esk_lit_facet facet;
    facet_or_clay_water(path.caster, beam, strike, esk_pixel_after(&vista->lens, path.travelled + strike->distance),
                        &facet);
    esk_float4 light = sunlight_on_facet(&path, &facet);
    if (path.is_draft || is_mirrored) {
        light += draft_skylight(vista, &facet);
    } else {
        const esk_float4 bounced = bounced_light(path, facet), color = facet.color * (1 - facet.gloss);
        const esk_vector normal = facet.outward;
        *path.record = (esk_bounce_record){
            bounced * color, color, {(float)normal.x, (float)normal.y, (float)normal.z, (float)strike->distance}};
        path.record->filter[3] = 1;
        light += bounced;
    }
    const double facing = -esk_dot(facet.normal, beam->direction);
    if (vista->has_lamp) {
        const double away = (path.travelled + strike->distance) / (LAMP_STEPS * vista->options.ground_step);
        light += lamp_light * (float)((0.1 + ESK_MAX(facing, 0)) / (1 + away * away));
    }
    light *= facet.color;
    if (facet.gloss == 0)
        return light;
    const esk_vector mirrored = esk_along(beam->direction, facet.normal, 2 * facing);
    const esk_float4 seen = esk_sky_dome(&vista->clouds, mirrored) * (mirrored.z > 0 ? 1 : 0.25F);
    return esk_float4_mix(light, seen, ESK_MIN(esk_mirrored_share(facet.gloss, facing), 4 * facet.gloss));
}

/// The air before the land, which also hides where that ends.
static esk_veil veil_before_land(const esk_vista *vista, const esk_beam *beam, double distance) {
    if (vista->lens.is_block || vista->air.kind != ESK_SKY_AIR)
        return (esk_veil){esk_float4_of(1), {0}};
    const esk_veil haze = esk_haze_along(&vista->air, beam, distance);
    const esk_vector end = esk_along(beam->origin, beam->direction, distance);
    const double out = (end.x * end.x + end.y * end.y) / (vista->lens.reach * vista->lens.reach);
    if (out < HORIZON_FADE * HORIZON_FADE)
        return haze;
    const float past = esk_saturate((float)((sqrt(out) - HORIZON_FADE) / (1 - HORIZON_FADE))),
                fade = past * past * (3 - 2 * past);
    return (esk_veil){haze.kept * (1 - fade),
                      esk_float4_mix(haze.added, esk_clear_sky(&vista->air, beam->direction), fade)};
}

/// Dims the path's record as it dims the light.
static esk_float4 through_veil(const esk_light_path *path, esk_float4 light, esk_veil veil) {
    veil.kept[3] = 1;
    path->record->light *= veil.kept, path->record->filter *= veil.kept;
    return light * veil.kept + veil.added;
}

esk_float4 esk_light_to_water(esk_light_path path, const esk_beam *beam, esk_vector skyward) {
    const esk_vista *vista = path.caster->vista;
    esk_strike strike = {.struck = ESK_STRUCK_NOTHING};
    if (!path.is_draft)
        esk_strike_along(path.caster, beam, &strike);
    if (strike.struck == ESK_STRUCK_NOTHING)
        return esk_sky_dome(&vista->clouds, skyward);
    strike.water_distance = -1, path.bounces++;
    return through_veil(&path, light_from_facet(path, beam, &strike, true),
                        veil_before_land(vista, beam, strike.distance));
}

esk_float4 esk_light_to_eye(esk_light_path path, const esk_beam *beam, const esk_strike *strike) {
    const esk_vista *vista = path.caster->vista;
    if (vista->is_submerged)
        return esk_light_under_water(path, beam, strike);
    double distance = INFINITY;
    esk_float4 light;
    if (is_sky(strike)) {
        light = esk_clear_sky(&vista->air, beam->direction) + esk_sun_disc(&vista->air, beam->direction);
    } else {
        distance = strike->water_distance < 0 ? strike->distance : strike->water_distance;
        light = is_clear_water(vista, strike) ? esk_light_from_water(path, beam, strike)
                                              : light_from_facet(path, beam, strike, false);
        light = through_veil(&path, light, veil_before_land(vista, beam, distance));
    }
    if (!vista->clouds.bodies)
        return light;
    const esk_veil clouds =
        esk_clouds_along(&vista->clouds, beam, distance, esk_path_chances(&path, ESK_FOR_CLOUDS).first);
    return through_veil(&path, light, clouds);
}
