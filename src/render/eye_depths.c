// Triangles are drawn in homogeneous coordinates (Olano and Greer, 1997), so one that passes behind the eye needs no
// clipping. Each is widened by its rounding and each tile has a skirt, so there is no gap. The nearest land goes first,
// and blocks of cells that it hides are passed over.
#include "render/eye_depths.h"

#include <string.h>

enum {
    DEPTH_STRIP_WIDTH = 256, ///< In pixels. It decides the rounding, so it must not follow the threads.
    DEPTH_BLOCK_LEVEL = 2,   ///< Of a tile's tree.
    DEPTH_BLOCK_CELLS = 1 << ESK_HEIGHT_TREE_SHIFT * DEPTH_BLOCK_LEVEL,
    DEPTH_BLOCKS = ESK_RELIEF_CELLS / DEPTH_BLOCK_CELLS,
};

/// How far a skirt hangs down, in steps.
#define SKIRT_DROP 0.125

/// A triangle with less than this area, in pixels, is seen edge on, and its depths would be mostly rounding.
#define LEAST_DRAWN_AREA 1e-5

/// Allowances for rounding: as a share of the terms of an edge, and in pixels. The shift keeps pixels positive.
#define EDGE_SLACK 0x1p-21F
#define COVER_SLACK (1.0F / 128)
#define COVER_SHIFT (2 * ESK_MAX_RENDER_SIDE)

/// Some whole columns of the picture. A rectangle is the least x, y, -x and -y in it, so that the least of several is
/// the rectangle around them.
typedef struct depth_strip {
    esk_eye_depths depths;
    const esk_relief_tree *relief;
    esk_float4 whole;
    esk_vector east, north, up; ///< A metre of each, as it is seen.
} depth_strip;

typedef struct seen_place {
    esk_vector at;        ///< Its pixel's x and y, each times its depth; and that depth.
    esk_float4 rectangle; ///< Behind the eye, everything.
} seen_place;

static esk_vector in_picture(const esk_lens *lens, esk_vector vector) {
    const double depth = esk_dot(vector, lens->forward);
    return (esk_vector){esk_dot(vector, lens->right) / lens->pixel + 0.5 * (lens->width - 1) * depth,
                        esk_dot(vector, lens->up) / -lens->pixel + 0.5 * (lens->height - 1) * depth, depth};
}

/// Of a place given from the eye.
static inline seen_place see_place(const depth_strip *strip, double x, double y, double z) {
    const esk_vector at = esk_along(esk_along(esk_times(strip->north, y), strip->east, x), strip->up, z);
    const float across = (float)(at.x / at.z), down = (float)(at.y / at.z);
    return (seen_place){at, at.z > 0 ? (esk_float4){across, down, -across, -down} : esk_float4_of(-INFINITY)};
}

/// A bit for each side of the strip that a place is beyond, and one for behind the eye.
static unsigned sides_passed(const depth_strip *strip, esk_vector at) {
    const esk_float4 edges = strip->whole - 1;
    return (unsigned)((at.x < edges[0] * at.z) | (at.y < edges[1] * at.z) << 1 | (-at.x < edges[2] * at.z) << 2 |
                      (-at.y < edges[3] * at.z) << 3 | (at.z <= 0) << 4);
}

/// The strip's pixels whose middles are in a rectangle, and whether there are any.
static inline bool find_covered(const depth_strip *strip, esk_float4 rectangle, esk_mask4 *box) {
    const esk_float4 held = esk_float4_min(esk_float4_max(rectangle, strip->whole), esk_float4_of(ESK_MAX_RENDER_SIDE));
    *box = COVER_SHIFT - __builtin_convertvector(COVER_SHIFT + COVER_SLACK - held, esk_mask4);
    return ESK_MAX((*box)[0] + (*box)[2], (*box)[1] + (*box)[3]) <= 0;
}

/// A triangle's three edges, which are positive inside it, and last its nearness: at a box's first pixel, and what each
/// pixel across and down adds.
typedef struct depth_planes {
    esk_float4 first, across, down;
} depth_planes;

/// The corners run clockwise from above. A triangle that faces away gets no nearness.
static inline depth_planes planes_of_triangle(esk_vector a, esk_vector b, esk_vector c, esk_float4 size) {
    const esk_vector u = esk_cross(b, c), v = esk_cross(c, a), w = esk_cross(a, b);
    const double volume = esk_dot(a, u), scale = volume > 2 * LEAST_DRAWN_AREA * fabs(a.z * b.z * c.z) ? 1 / volume : 0;
    const esk_vector nearness = esk_times(esk_plus(esk_plus(u, v), w), scale);
    depth_planes planes = {{(float)u.z, (float)v.z, (float)w.z, (float)nearness.z},
                           {(float)u.x, (float)v.x, (float)w.x, (float)nearness.x},
                           {(float)u.y, (float)v.y, (float)w.y, (float)nearness.y}};
    planes.first += (esk_float4_max(planes.across, -planes.across) * size[0] +
                     esk_float4_max(planes.down, -planes.down) * size[1]) *
                    (esk_float4){EDGE_SLACK, EDGE_SLACK, EDGE_SLACK, 0};
    return planes;
}

/// At four pixels of a row, whose planes begin at `row`.
static inline esk_float4 nearness_in_triangle(esk_float4 row, esk_float4 across, esk_float4 x) {
    const esk_float4 inside =
        esk_float4_min(esk_float4_min(row[0] + across[0] * x, row[1] + across[1] * x), row[2] + across[2] * x);
    return (esk_float4)((inside >= 0) & (esk_mask4)(row[3] + across[3] * x));
}

static inline esk_vector from_first_pixel(esk_vector at, esk_mask4 box) {
    return (esk_vector){at.x - box[0] * at.z, at.y - box[1] * at.z, at.z};
}

static void draw_depth_cell(const depth_strip *strip, esk_mask4 box, const seen_place *south, const seen_place *north) {
    const esk_vector first = from_first_pixel(south[0].at, box), last = from_first_pixel(north[1].at, box);
    const esk_float4 size = {(float)(1 - box[2] - box[0]), (float)(1 - box[3] - box[1])};
    const depth_planes a = planes_of_triangle(first, last, from_first_pixel(south[1].at, box), size);
    const depth_planes b = planes_of_triangle(first, from_first_pixel(north[0].at, box), last, size);
    const int west = box[0] / 4, east = -box[2] / 4;
    const esk_float4 start = (esk_float4){0, 1, 2, 3} - (float)(box[0] % 4);
    for (int y = 0; y <= -box[3] - box[1]; y++) {
        esk_float4 *row = strip->depths.nearnesses + (box[1] + y) * strip->depths.stride, x = start;
        const esk_float4 a_row = a.first + a.down * (float)y, b_row = b.first + b.down * (float)y;
        for (int n = west; n <= east; n++, x += 4)
            row[n] = esk_float4_max(
                esk_float4_max(nearness_in_triangle(a_row, a.across, x), nearness_in_triangle(b_row, b.across, x)),
                row[n]);
    }
}

static void draw_depth_row(const depth_strip *strip, const seen_place *south, const seen_place *north, int cells) {
    for (const seen_place *end = south + cells; south < end; south++, north++) {
        const esk_float4 around = esk_float4_min(esk_float4_min(south[0].rectangle, south[1].rectangle),
                                                 esk_float4_min(north[0].rectangle, north[1].rectangle));
        const bool is_off =
            around[0] == -INFINITY && sides_passed(strip, south[0].at) & sides_passed(strip, south[1].at) &
                                          sides_passed(strip, north[0].at) & sides_passed(strip, north[1].at);
        esk_mask4 box;
        if (!is_off && find_covered(strip, around, &box))
            draw_depth_cell(strip, box, south, north);
    }
}

/// Samples -1 and ESK_RELIEF_SIDE are the hem of the skirt, under the first and the last.
static void draw_depth_block(const depth_strip *strip, const esk_relief_tile *tile, int west, int south) {
    const int east = west + DEPTH_BLOCK_CELLS, north = south + DEPTH_BLOCK_CELLS;
    const int first = west - (west == 0), last = east + (east == ESK_RELIEF_CELLS), lowest = south - (south == 0);
    const double step = tile->tree.step, eye = strip->relief->lens->eye.z;
    seen_place rows[2][DEPTH_BLOCK_CELLS + 2];
    for (int j = lowest; j <= north + (north == ESK_RELIEF_CELLS); j++) {
        const int v = ESK_MIN(ESK_MAX(j, south), north);
        for (int i = first; i <= last; i++) {
            const int u = ESK_MIN(ESK_MAX(i, west), east);
            const double drop = u != i || v != j ? SKIRT_DROP * step : 0;
            rows[j & 1][i - first] = see_place(strip, tile->x + u * step, tile->y + v * step,
                                               tile->samples->heights[v * ESK_RELIEF_SIDE + u] - drop - eye);
        }
        if (j > lowest)
            draw_depth_row(strip, rows[~j & 1], rows[j & 1], last - first);
    }
}

/// Whether any of a tile's square, from its lowest land up to `top`, may be in the strip and before what is drawn.
static bool may_square_show(const depth_strip *strip, const esk_relief_tile *tile, int west, int south, int cells,
                            float top) {
    const double step = tile->tree.step, heights[2] = {tile->tree.low - SKIRT_DROP * step, top};
    esk_float4 around = esk_float4_of(INFINITY);
    double depth = INFINITY;
    unsigned passed = ~0U;
    for (int n = 0; n < 8; n++) {
        const seen_place corner =
            see_place(strip, tile->x + (west + n % 2 * cells) * step, tile->y + (south + (n >> 1 & 1) * cells) * step,
                      heights[n >> 2] - strip->relief->lens->eye.z);
        around = esk_float4_min(around, corner.rectangle), depth = ESK_MIN(depth, corner.at.z);
        passed &= sides_passed(strip, corner.at);
    }
    esk_mask4 box;
    if (passed || !find_covered(strip, around, &box))
        return false;
    const float nearest = depth > 0 ? (float)(1 / depth) : INFINITY;
    for (int y = box[1]; y <= -box[3]; y++)
        for (int n = box[0] / 4; n <= -box[2] / 4; n++)
            if (esk_float4_bits(strip->depths.nearnesses[y * strip->depths.stride + n] < nearest))
                return true;
    return false;
}

static void draw_depth_tile(const depth_strip *strip, const esk_relief_tile *tile) {
    const int is_west = tile->x + tile->side / 2 < 0, is_south = tile->y + tile->side / 2 < 0; // Of the eye.
    for (int n = 0; tile->children && n < 4; n++)
        draw_depth_tile(strip, &tile->children[n ^ (is_west + 2 * is_south)]);
    if (tile->children || !tile->samples || !may_square_show(strip, tile, 0, 0, ESK_RELIEF_CELLS, tile->tree.high))
        return;
    for (int n = 0; n < DEPTH_BLOCKS * DEPTH_BLOCKS; n++) {
        const int block = n ^ (DEPTH_BLOCKS - 1) * (is_west + DEPTH_BLOCKS * is_south);
        const int west = block % DEPTH_BLOCKS * DEPTH_BLOCK_CELLS, south = block / DEPTH_BLOCKS * DEPTH_BLOCK_CELLS;
        if (may_square_show(strip, tile, west, south, DEPTH_BLOCK_CELLS, tile->tree.tops[DEPTH_BLOCK_LEVEL][block]))
            draw_depth_block(strip, tile, west, south);
    }
}

static esk_status draw_depth_strip(void *context, size_t item, esk_hand *hand, esk_error *error) {
    (void)hand, (void)error;
    depth_strip strip = *(const depth_strip *)context;
    const esk_lens *lens = strip.relief->lens;
    const int left = (int)item * DEPTH_STRIP_WIDTH, right = ESK_MIN(left + DEPTH_STRIP_WIDTH, lens->width) - 1;
    strip.whole = (esk_float4){(float)left, 0, (float)-right, (float)(1 - lens->height)};
    for (int y = 0; y < lens->height; y++)
        memset(&strip.depths.nearnesses[y * strip.depths.stride + left / 4], 0,
               (size_t)(right / 4 - left / 4 + 1) * sizeof(esk_float4));
    draw_depth_tile(&strip, &strip.relief->root);
    return ESK_OK;
}

esk_status esk_find_eye_depths(esk_eye_depths *depths, const esk_relief_tree *relief, esk_crew *crew,
                               esk_error *error) {
    const esk_lens *lens = relief->lens;
    depth_strip strips = {{NULL, (lens->width + 3) / 4},
                          relief,
                          .east = in_picture(lens, (esk_vector){1, 0, 0}),
                          in_picture(lens, (esk_vector){0, 1, 0}),
                          in_picture(lens, (esk_vector){0, 0, 1})};
    ESK_TAKE_RAW(strips.depths.nearnesses, (size_t)strips.depths.stride * (size_t)lens->height, &crew->arena, error);
    const size_t count = (size_t)(lens->width - 1) / DEPTH_STRIP_WIDTH + 1;
    ESK_TRY(esk_set_crew_to(crew, draw_depth_strip, &strips, count, (esk_progress){0}, error));
    *depths = strips.depths;
    return ESK_OK;
}
