// Rays against all that a view holds.
//
// Water has no triangles. A ray that goes into it must end under it, so the way in is sought backwards from that end.
#include "render/vista.h"

/// How often the way into water that slopes is refined, and how near its level is near enough, in metres.
enum { WATER_REFINEMENTS = 3 };
#define WATER_TOLERANCE 1e-3

/// The part of a beam that can meet anything: within the block, or else within reach.
static esk_ray_span stretch_in_view(const esk_lens *lens, const esk_beam *beam) {
    const esk_vector from = beam->origin, way = beam->direction;
    if (lens->is_block) {
        esk_extent column = lens->block;
        column.high.z = 2 * ESK_MAX_COORDINATE;
        return esk_ray_in_extent(column, from, esk_slowness(way), 4 * ESK_MAX_COORDINATE);
    }
    const double level = way.x * way.x + way.y * way.y + 1e-12, outward = from.x * way.x + from.y * way.y;
    const double room = lens->reach * lens->reach - (from.x * from.x + from.y * from.y);
    return (esk_ray_span){0, room > 0 ? (sqrt(outward * outward + level * room) - outward) / level : -1};
}

static void strike_ground(esk_caster *caster, const esk_beam *beam, esk_ray_span stretch, esk_strike *strike) {
    const esk_vista *vista = caster->vista;
    if (vista->bedrock) {
        esk_rock_hit hit;
        if (caster->status == ESK_OK)
            caster->status = esk_cast_at_bedrock(vista->bedrock, beam, stretch, &hit, caster->hand, caster->error);
        if (caster->status == ESK_OK && hit.distance >= 0)
            strike->struck = ESK_STRUCK_ROCK, strike->distance = hit.distance, strike->brick = hit.brick;
        return;
    }
    const double distance = esk_cast_at_relief(&vista->relief, beam, stretch, &caster->tile);
    if (distance >= 0)
        strike->struck = ESK_STRUCK_RELIEF, strike->distance = distance, strike->tile = caster->tile;
}

/// Floats would lose a block's far eye, so the beam begins where its stretch does.
static void strike_props(const esk_vista *vista, const esk_beam *beam, double enter, bool takes_any,
                         esk_strike *strike) {
    const esk_beam within = {esk_along(beam->origin, beam->direction, enter), beam->direction};
    strike->triangle.share = (float)(strike->distance - enter);
    if ((strike->prop = esk_cast_at_props(&vista->props, &within, takes_any, &strike->triangle)))
        strike->struck = ESK_STRUCK_PROP, strike->distance = enter + strike->triangle.share;
}

float esk_water_level(esk_caster *caster, double x, double y) {
    const esk_vista *vista = caster->vista;
    const esk_relief_tile *tile = vista->has_relief ? esk_relief_tile_at(&vista->relief, caster->tile, x, y) : NULL;
    if (!tile)
        return vista->sea_level;
    caster->tile = tile;
    return esk_value_at_place(tile->samples->levels, esk_place_in_tile(tile, x, y));
}

/// How far above the water a beam is at a distance.
static double height_over_water(esk_caster *caster, const esk_beam *beam, double distance, float *level) {
    const esk_vector place = esk_along(beam->origin, beam->direction, distance);
    return place.z - (*level = esk_water_level(caster, place.x, place.y));
}

/// Whether the relief has water over it where a beam struck it. Its own heights decide, so that rounding does not.
static bool is_bed(const esk_beam *beam, const esk_strike *strike) {
    if (!strike->tile->has_water)
        return false;
    const esk_vector at = esk_along(beam->origin, beam->direction, strike->distance);
    const esk_relief_place place = esk_place_in_tile(strike->tile, at.x, at.y);
    return esk_value_at_place(strike->tile->samples->levels, place) >
           esk_value_at_place(strike->tile->samples->heights, place);
}

static void strike_water(esk_caster *caster, const esk_beam *beam, double enter, esk_strike *strike) {
    if ((strike->struck == ESK_STRUCK_RELIEF && !is_bed(beam, strike)) ||
        (strike->struck == ESK_STRUCK_NOTHING && beam->direction.z >= 0))
        return;
    double wet = strike->distance, wet_height = height_over_water(caster, beam, wet, &strike->level);
    if (wet_height >= 0)
        return;
    // Still water is met at the first try. A river that slopes may take more, and may even be met by a rising beam.
    double tried = wet + wet_height / ESK_MAX(-beam->direction.z, beam->origin.z > strike->level ? 1e-9 : 0.3);
    tried = ESK_MAX(tried, enter);
    for (int n = 0; n < WATER_REFINEMENTS; n++) {
        float level;
        const double height = height_over_water(caster, beam, tried, &level);
        if (height < WATER_TOLERANCE) {
            strike->is_water_cut = tried == enter && height < -WATER_TOLERANCE && caster->vista->lens.is_block;
            break;
        }
        tried += (wet - tried) * (height / (height - wet_height));
    }
    strike->water_distance = tried;
}

static esk_ray_span begin_strike(const esk_vista *vista, const esk_beam *beam, esk_strike *strike) {
    const esk_ray_span stretch = stretch_in_view(&vista->lens, beam);
    strike->struck = ESK_STRUCK_NOTHING, strike->distance = stretch.leave;
    strike->water_distance = -1, strike->is_water_cut = false;
    return stretch;
}

/// Adds all but the ground.
static inline void finish_strike(esk_caster *caster, const esk_beam *beam, esk_ray_span stretch, esk_strike *strike) {
    const esk_vista *vista = caster->vista;
    if (stretch.enter > 0 && strike->struck != ESK_STRUCK_NOTHING && strike->distance <= stretch.enter) {
        strike->struck = ESK_STRUCK_CUT;
    } else if (stretch.enter <= stretch.leave) {
        if (vista->props.tree.nodes)
            strike_props(vista, beam, stretch.enter, false, strike);
        strike_water(caster, beam, stretch.enter, strike);
    }
    if (vista->lens.is_block && strike->struck == ESK_STRUCK_NOTHING && strike->water_distance < 0 &&
        beam->direction.z < 0)
        strike->struck = ESK_STRUCK_FLOOR,
        strike->distance = (vista->lens.block.low.z - beam->origin.z) / beam->direction.z;
}

void esk_strike_along(esk_caster *caster, const esk_beam *beam, esk_strike *strike) {
    const esk_ray_span stretch = begin_strike(caster->vista, beam, strike);
    if (stretch.enter <= stretch.leave)
        strike_ground(caster, beam, stretch, strike);
    finish_strike(caster, beam, stretch, strike);
}

/// Whether a beam from the eye meets the relief within reach, at the depth that was drawn for its pixel.
static bool strike_drawn_relief(esk_caster *caster, const esk_beam *beam, float nearness, esk_strike *strike) {
    const esk_lens *lens = &caster->vista->lens;
    const double distance = nearness > 0 ? 1 / (nearness * esk_dot(beam->direction, lens->forward)) : -1;
    const double x = beam->direction.x * distance, y = beam->direction.y * distance;
    if (distance < 0 || x * x + y * y > lens->reach * lens->reach ||
        !(strike->tile = esk_relief_tile_at(&caster->vista->relief, caster->tile, x, y)))
        return false;
    strike->struck = ESK_STRUCK_RELIEF, strike->distance = distance, caster->tile = strike->tile;
    strike->water_distance = -1, strike->is_water_cut = false;
    return true;
}

void esk_strike_from_eye(esk_caster *caster, const esk_beam *beam, int x, int y, bool is_central, esk_strike *strike) {
    const esk_vista *vista = caster->vista;
    const bool is_drawn = is_central && vista->eye_depths.nearnesses;
    if (is_drawn && strike_drawn_relief(caster, beam, esk_eye_nearness(&vista->eye_depths, x, y), strike)) {
        finish_strike(caster, beam, (esk_ray_span){0, strike->distance}, strike);
        return;
    }
    const esk_ray_span stretch = begin_strike(vista, beam, strike);
    // A head start is a depth, and a beam that is off the axis goes further to reach it.
    const double start = esk_head_start(&vista->starts, x, y) / esk_dot(beam->direction, vista->lens.forward);
    if (!is_drawn && ESK_MAX(start, stretch.enter) <= stretch.leave)
        strike_ground(caster, beam, (esk_ray_span){ESK_MAX(start, stretch.enter), stretch.leave}, strike);
    finish_strike(caster, beam, stretch, strike);
}

bool esk_is_beam_blocked(esk_caster *caster, const esk_beam *beam) {
    const esk_ray_span stretch = stretch_in_view(&caster->vista->lens, beam);
    if (stretch.enter > stretch.leave)
        return false;
    esk_strike strike = {.struck = ESK_STRUCK_NOTHING, .distance = stretch.leave};
    if (caster->vista->props.tree.nodes)
        strike_props(caster->vista, beam, stretch.enter, true, &strike);
    if (strike.struck == ESK_STRUCK_NOTHING)
        strike_ground(caster, beam, stretch, &strike);
    return strike.struck != ESK_STRUCK_NOTHING;
}

esk_vector esk_block_side(const esk_lens *lens, esk_vector place) {
    if (fabs(place.x) - lens->block.high.x > fabs(place.y) - lens->block.high.y)
        return (esk_vector){place.x < 0 ? -1 : 1, 0, 0};
    return (esk_vector){0, place.y < 0 ? -1 : 1, 0};
}
