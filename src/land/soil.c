// The soil over a level's surface, which makes the ground that is seen.
//
// Water has to run down the surface from cell to cell, which leaves it equally rough everywhere. Real slopes are smooth
// down to where channels begin, and that is the farther from the crest the deeper the soil. So soil hides the finest
// levels' gullies, and then slides: diffusion along the fall line alone, which straightens a slope's profile, spreads
// aprons at its foot, and keeps ridges and ribs sharp. Soft ground also creeps every way, so its hills are round.
#include "land/refine.h"

#include <string.h>

#define SLIDING_RATE 0.35f

/// Hollows fill at this share of the rate at which crests are rounded, since water keeps them open.
#define HOLLOW_CREEP 0.2f

/// How far the ground must bend across a cell, against its slope, to count as a crest or a floor with no fall line.
#define CREST_SHARPNESS 30

/// The side of the square that a channel's head drains, in the finest cells, where the soil hides no level.
#define BARE_HEAD_CELLS 6

/// Soil shifts on this level and those above. On finer ones it would leave every crest a knife's edge.
#define GATHERING_LEVEL 4
#define SOIL_KEPT 0.75f
#define SOIL_GATHERED 2.7f
#define SOIL_PATCHINESS 1.0f

/// Right at whole numbers, and straight between them.
ESK_WIDE_INLINE float roughly_two_to(float exponent) {
    const int32_t bits = (int32_t)((exponent + 127) * 0x1p23f);
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

typedef struct soil_work {
    esk_refinement level;
    float *ground, *next;
    float *sliding, *creeping; ///< Rates.
    int margin;
} soil_work;

ESK_WIDE(hide_gullies, soil_work, s) {
    const esk_refinement w = s.level;
    const float bare_head = BARE_HEAD_CELLS * w.cell / (float)(1 << w.erosion.level),
                river = sqrtf(w.erosion.river_flow);
    ESK_EACH_CELL(n, w.side, ESK_GROUND_MARGIN) {
        const float hardness = w.erosion.hardness[n], hold = esk_hold(3 * w.erosion.strength[n], 0, 1);
        // How many of the finest levels the soil hides, and how much of this one.
        const float levels = esk_hold(2 - 2 * hardness - esk_hold(w.steepness[n], 0, 1) + w.patch.soil[n], -2, 4);
        const float hidden = hold * esk_hold(0.5f + 0.3f * (levels - (float)w.erosion.level), 0, 0.95f);
        const float per_head = 1 / esk_hold(bare_head * roughly_two_to(levels), 0, river), flow = w.patch.flow[n];
        const float dry = ((w.patch.kind[n] < ESK_GROUND_LAKE) & (flow < w.erosion.river_flow)) ? 1 : 0;
        // Channels sweep away what lies beside them, and hold their own beds still.
        const float left = dry * esk_hold(1.5f - 2.2f * w.channel[n] * per_head, 0, 1),
                    loose = dry * hold * esk_hold(2 - 2 * flow * per_head * per_head, 0, 1);
        const float soft = esk_hold(1.4f - 4 * hardness - w.steepness[n], 0, 1);
        s.ground[n] = w.patch.surface[n] + left * (w.patch.cover[n] + hidden * (w.base[n] - w.patch.surface[n]));
        s.sliding[n] = SLIDING_RATE * loose * (1 - soft);
        s.creeping[n] = loose * esk_hold(soft * (0.15f + 2 * hidden), 0, 0.8f);
    }
}

ESK_WIDE(slide, soil_work, s) {
    const float *z = s.ground;
    const int side = s.level.side;
    ESK_EACH_CELL(n, side, s.margin) {
        // The gradient, by Sobel's weights, and the second differences along the axes and the diagonals.
        const float rising = z[n + side + 1] - z[n - side - 1], falling = z[n - side + 1] - z[n + side - 1];
        const float east = 2 * (z[n + 1] - z[n - 1]) + (rising + falling),
                    north = 2 * (z[n + side] - z[n - side]) + (rising - falling);
        const float twice = 2 * z[n], bend_east = (z[n + 1] + z[n - 1]) - twice,
                    bend_north = (z[n + side] + z[n - side]) - twice,
                    bend_rising = (z[n + side + 1] + z[n - side - 1]) - twice,
                    bend_falling = (z[n - side + 1] + z[n + side - 1]) - twice;
        const float on_axes = bend_east + bend_north, on_diagonals = bend_rising + bend_falling,
                    hollow = 0.2f * on_axes + 0.05f * on_diagonals;
        // The last term is 0 on smooth ground. Without it, ribs along the diagonals would blur and the others stay.
        const float ee = east * east, nn = north * north;
        const float bend = (ee * bend_east + nn * bend_north) + 0.5f * east * north * (bend_rising - bend_falling) +
                           ESK_MIN(ee, nn) * (0.5f * on_diagonals - on_axes);
        s.next[n] = z[n] + s.creeping[n] * ESK_MIN(hollow, HOLLOW_CREEP * hollow) +
                    s.sliding[n] * bend / (ee + nn + CREST_SHARPNESS * hollow * hollow + 1e-12f);
    }
}

ESK_WIDE(keep_cover, soil_work, s) {
    ESK_EACH_CELL(n, s.level.side, s.margin)
    s.level.patch.cover[n] = s.ground[n] - s.level.patch.surface[n];
}

void esk_gather_soil(const esk_erosion *erosion, const esk_land *patch, const uint32_t *bits, int margin) {
    if (erosion->level < GATHERING_LEVEL || erosion->guiding > 0)
        return;
    const float cell = (float)erosion->cell;
    ESK_EACH_CELL(n, patch->side, margin) {
        const float shedding = esk_hold(5 * erosion->hardness[n] - 0.6f, 0, 1);
        const float hollow = esk_hollow_at(patch->surface, n, patch->side) /
                             (cell * (esk_steepness_at(patch->surface, n, patch->side, cell) + 0.12f));
        patch->soil[n] = SOIL_KEPT * patch->soil[n] + SOIL_GATHERED * shedding * hollow +
                         SOIL_PATCHINESS * esk_cell_jitter(bits[n], ESK_CHANCE_LEAST);
    }
}

void esk_lay_soil(const esk_refinement *work) {
    const esk_simd simd = work->erosion.simd;
    const esk_growth *spent = &work->growth;
    soil_work soil = {*work, spent->target, spent->spare, spent->least, spent->floor, ESK_GROUND_MARGIN};
    hide_gullies(simd, &soil);
    while (soil.margin < ESK_COVER_MARGIN) {
        soil.margin++;
        slide(simd, &soil);
        float *before = soil.ground;
        soil.ground = soil.next;
        soil.next = before;
    }
    keep_cover(simd, &soil);
    esk_gather_soil(&work->erosion, &work->patch, work->bits, ESK_REFINED_MARGIN);
}
