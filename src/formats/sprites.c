#include "formats/sprites.h"

#include "base/blends.h"
#include "base/hash.h"
#include "formats/stamps.h"
#include "scene/palette.h"

#include <string.h>

/// How far edges wander, in the units of `depth_in_shape`: in the same way on every tile, and in each variant's own.
#define SHARED_WANDER 0.07
#define VARIANT_WANDER 0.2

#define FOAM_COLOR 0xeaf7f8U
#define SHALLOWS_COLOR 0x8fd3dcU
#define BANK_COLOR 0xe3d5a3U
#define WET_BANK_COLOR 0xb9a878U

typedef struct sprite_pixel {
    esk_rgb color;
    float opacity;
} sprite_pixel;

esk_motif esk_motif_for(const char *name) {
    static const struct {
        const char *words;
        esk_motif motif;
    } looks[] = {
        {" taiga pine conifer boreal spruce ", ESK_MOTIF_CONIFERS},
        {" forest rainforest jungle wood woods woodland ", ESK_MOTIF_TREES},
        {" shrubland scrub heath savanna swamp marsh ", ESK_MOTIF_BUSHES},
        {" grass grassland meadow plains steppe land tundra ", ESK_MOTIF_GRASS},
        {" rock cliff mountain mountains scree ", ESK_MOTIF_ROCK},
        {" snow ice glacier ", ESK_MOTIF_SNOW},
        {" desert dunes ", ESK_MOTIF_DESERT},
        {" beach sand ", ESK_MOTIF_SAND},
        {" ocean ", ESK_MOTIF_DEEP},
        {" sea water lake river ", ESK_MOTIF_WATER},
    };
    for (size_t n = 0; n < ESK_COUNT(looks); n++)
        for (const char *word = name; *word; word += strcspn(word, "_"), word += *word == '_') {
            const size_t length = strcspn(word, "_");
            for (const char *space = looks[n].words; space[1]; space = strchr(space + 1, ' '))
                if (strncmp(space + 1, word, length) == 0 && space[1 + length] == ' ')
                    return looks[n].motif;
        }
    return ESK_MOTIF_PLAIN;
}

double esk_motif_density(esk_motif motif) {
    return esk_stamps_of(motif)->density;
}

static double blend_corners(const double corners[4], double east, double south) {
    const double top = corners[0] + (corners[1] - corners[0]) * east;
    return top + (corners[2] + (corners[3] - corners[2]) * east - top) * south;
}

/// Value noise in -1..1 that repeats with the tile, on a lattice of `cells` a side.
static double tile_noise(uint64_t key, int cells, double east, double south) {
    const int i = (int)(east * cells), j = (int)(south * cells);
    double corners[4];
    for (int n = 0; n < 4; n++) {
        const int place = (j + n / 2) % cells * cells + (i + n % 2) % cells;
        corners[n] = 2 * esk_unit_interval(esk_draw(key, (uint64_t)place)) - 1;
    }
    return blend_corners(corners, esk_ease(east * cells - i), esk_ease(south * cells - j));
}

/// Positive within the shape, and about 0.08 more with each pixel from its edge.
static double depth_in_shape(int shape, int variant, int x, int y) {
    const double east = (x + 0.5) / ESK_SPRITE_SIDE, south = (y + 0.5) / ESK_SPRITE_SIDE;
    const double corners[] = {shape & 1, shape >> 1 & 1, shape >> 2 & 1, shape >> 3};
    const double inwardness = 16 * east * (1 - east) * south * (1 - south);
    return blend_corners(corners, (east + esk_ease(east)) / 2, (south + esk_ease(south)) / 2) - 0.5 +
           SHARED_WANDER * tile_noise(0, 4, east, south) +
           VARIANT_WANDER * inwardness * tile_noise((uint64_t)variant + 1, 3, east, south);
}

/// Lighter for a positive `amount`, and darker and cooler for a negative one.
static esk_rgb tint(uint32_t color, float amount) {
    return esk_rgb_mix(esk_rgb_of(color), esk_rgb_of(amount > 0 ? 0xfffbd8 : 0x10202c), amount > 0 ? amount : -amount);
}

static sprite_pixel shore_pixel(double depth) {
    if (depth > 0.16 || depth < -0.3)
        return (sprite_pixel){{0, 0, 0}, 0};
    if (depth > 0)
        return (sprite_pixel){esk_rgb_of(depth > 0.06 ? BANK_COLOR : WET_BANK_COLOR), 1};
    return depth > -0.07 ? (sprite_pixel){esk_rgb_of(FOAM_COLOR), 0.75F}
                         : (sprite_pixel){esk_rgb_of(SHALLOWS_COLOR), depth > -0.18 ? 0.5F : 0.25F};
}

static sprite_pixel ground_pixel(const esk_terrain *terrain, int shape, int variant, int x, int y) {
    const double depth = depth_in_shape(shape, variant, x, y);
    if (terrain->motif == ESK_MOTIF_SHORE)
        return shore_pixel(depth);
    if (terrain->motif >= ESK_MOTIF_SHADE)
        return (sprite_pixel){esk_rgb_of(terrain->color), depth <= 0 ? 0 : depth < 0.2 ? 0.09F : 0.18F};
    const bool is_land = terrain->motif > ESK_MOTIF_WATER;
    const uint64_t grain = esk_draw((uint64_t)variant, (uint64_t)y * ESK_SPRITE_SIDE + (uint64_t)x) % 16;
    const float speck = !is_land || grain > 2 ? 0 : grain == 0 ? 0.09F : -0.05F;
    const float rim = depth > 0.08 ? 0 : -0.1F;
    return (sprite_pixel){tint(terrain->color, speck + rim), depth > 0 ? 1.0F : 0.0F};
}

static sprite_pixel stamp_pixel(const esk_terrain *terrain, char mark) {
    const bool is_foliage = terrain->motif >= ESK_MOTIF_DESERT && terrain->motif <= ESK_MOTIF_CONIFERS;
    esk_rgb base = esk_rgb_of(terrain->color);
    if (is_foliage)
        base = esk_rgb_mix(base, esk_rgb_of(terrain->motif == ESK_MOTIF_CONIFERS ? 0x1f6a50 : 0x3f8f3a), 0.55F);
    uint8_t bytes[3];
    esk_rgb_store(base, bytes);
    const uint32_t color = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    switch (mark) {
    case '#': return (sprite_pixel){tint(color, -0.55F), 1};
    case '%': return (sprite_pixel){tint(color, -0.25F), 1};
    case 'o': return (sprite_pixel){base, 1};
    case '+': return (sprite_pixel){tint(color, 0.28F), 1};
    case '*': return (sprite_pixel){esk_rgb_of(0xfffdf0), 0.85F};
    case '~': return (sprite_pixel){esk_rgb_of(FOAM_COLOR), 0.3F};
    case '|': return (sprite_pixel){esk_rgb_of(0x5e4128), 1};
    case '_': return (sprite_pixel){esk_rgb_of(0x10202c), 0.22F};
    default: return (sprite_pixel){{0, 0, 0}, 0};
    }
}

void esk_draw_sprites(const esk_terrain *terrain, uint8_t *pixels) {
    for (int y = 0; y < ESK_SPRITE_SIDE; y++)
        for (int along = 0; along < ESK_SPRITE_COLUMNS * ESK_SPRITE_SIDE; along++, pixels += 4) {
            const int column = along / ESK_SPRITE_SIDE, x = along % ESK_SPRITE_SIDE;
            const int shape = column % ESK_SPRITE_SHAPES, variant = column / ESK_SPRITE_SHAPES;
            const sprite_pixel pixel =
                shape == 0 ? stamp_pixel(terrain, esk_stamp_mark(esk_stamps_of(terrain->motif), variant, x, y))
                           : ground_pixel(terrain, shape, variant, x, y);
            esk_rgb_store(pixel.color, pixels);
            pixels[3] = (uint8_t)(255 * pixel.opacity);
        }
}
