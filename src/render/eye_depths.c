// Triangles are drawn in homogeneous coordinates (Olano and Greer, 1997), so one that passes behind the eye needs no
// clipping. Two that share an edge judge a pixel by the same bits, and so leave no gap; between tiles, a skirt fills
// it.
#include "render/eye_depths.h"

enum {
    SKIRTED_SIDE = ESK_RELIEF_SIDE + 2,
    DEPTH_STRIPS_A_HAND = 3,
    LEAST_DEPTH_STRIP = 64, ///< Pixels.
};

/// In steps: how far a skirt hangs down, and how far a tile is stretched over its neighbours.
#define SKIRT_DROP 0.125
#define TILE_OVERLAP 1e-9

/// A triangle with less than this area, in pixels, is seen edge on, and its depths would be mostly rounding.
#define LEAST_DRAWN_AREA 1e-6

/// Allows for rounding in the pixels that a cell may cover, which are counted from a shift that keeps them positive.
#define COVER_SLACK (1.0F / 128)
#define COVER_SHIFT (2 * ESK_MAX_RENDER_SIDE)

/// Some whole columns of the picture.
typedef struct depth_strip {
    const esk_relief_tree *relief;
    float *depths;
    int left, right; ///< The first and the last.
} depth_strip;

typedef struct seen_sample {
    esk_vector at; ///< Its pixel's x and y, each times its depth; and that depth.
    /// The pixel as x, y, -x and -y, so that the least of several bounds them all. Behind the eye, minus infinity.
    esk_float4 bounds;
} seen_sample;

static esk_vector in_picture(const esk_lens *lens, esk_vector vector) {
    const double depth = esk_dot(vector, lens->forward);
    return (esk_vector){esk_dot(vector, lens->right) / lens->pixel + 0.5 * (lens->width - 1) * depth,
                        esk_dot(vector, lens->up) / -lens->pixel + 0.5 * (lens->height - 1) * depth, depth};
}

/// A bit for each side of the strip that a place is beyond, and one for behind the eye.
static unsigned sides_passed(const depth_strip *strip, esk_vector at) {
    return (unsigned)((at.x < (strip->left - 1) * at.z) | (at.x > (strip->right + 1) * at.z) << 1 |
                      (at.y < -at.z) << 2 | (at.y > strip->relief->lens->height * at.z) << 3 | (at.z <= 0) << 4);
}

/// The pixels from (box[0], box[1]) to (-box[2], -box[3]). The corners run clockwise from above.
static inline void draw_depth_triangle(const depth_strip *strip, esk_mask4 box, esk_vector a, esk_vector b,
                                       esk_vector c) {
    const esk_vector edges[3] = {esk_cross(b, c), esk_cross(c, a), esk_cross(a, b)};
    const double volume = esk_dot(a, edges[0]);
    if (volume <= 2 * LEAST_DRAWN_AREA * fabs(a.z * b.z * c.z)) // Or it faces away.
        return;
    for (int y = box[1]; y <= -box[3]; y++) {
        float *row = strip->depths + (ptrdiff_t)y * strip->relief->lens->width;
        const double starts[3] = {edges[0].y * y + edges[0].z, edges[1].y * y + edges[1].z,
                                  edges[2].y * y + edges[2].z};
        for (int x = box[0]; x <= -box[2]; x++) {
            const double u = edges[0].x * x + starts[0], v = edges[1].x * x + starts[1], w = edges[2].x * x + starts[2];
            if (ESK_MIN(ESK_MIN(u, v), w) >= 0)
                row[x] = ESK_MIN((float)(volume / (u + v + w)), row[x]);
        }
    }
}

static void draw_depth_cells(const depth_strip *strip, const seen_sample *south, const seen_sample *north) {
    const esk_float4 whole = {(float)strip->left, 0, (float)-strip->right, (float)(1 - strip->relief->lens->height)};
    for (const seen_sample *end = south + SKIRTED_SIDE - 1; south < end; south++, north++) {
        const esk_float4 least = esk_float4_min(esk_float4_min(south[0].bounds, south[1].bounds),
                                                esk_float4_min(north[0].bounds, north[1].bounds));
        const esk_float4 held = esk_float4_min(esk_float4_max(least, whole), esk_float4_of(ESK_MAX_RENDER_SIDE));
        const esk_mask4 box = COVER_SHIFT - __builtin_convertvector(COVER_SHIFT + COVER_SLACK - held, esk_mask4);
        if (ESK_MAX(box[0] + box[2], box[1] + box[3]) > 0)
            continue;
        if (least[0] == -INFINITY && sides_passed(strip, south[0].at) & sides_passed(strip, south[1].at) &
                                         sides_passed(strip, north[0].at) & sides_passed(strip, north[1].at))
            continue;
        draw_depth_triangle(strip, box, south[0].at, north[1].at, south[1].at);
        draw_depth_triangle(strip, box, south[0].at, north[0].at, north[1].at);
    }
}

/// The sample that an index from -1 to ESK_RELIEF_SIDE stands on or hangs from.
static int sample_over_skirt(int index) {
    return ESK_MIN(ESK_MAX(index, 0), ESK_RELIEF_CELLS);
}

/// A tile's first sample at the eye's level, and the moves of a step east and north and of a metre up.
typedef struct seen_tile {
    esk_vector corner, east, north, up;
} seen_tile;

static void see_row(const esk_relief_tile *tile, const seen_tile *seen, double eye_z, int j, seen_sample *row) {
    const int v = sample_over_skirt(j);
    const esk_vector start = esk_along(seen->corner, seen->north, v + TILE_OVERLAP * (2.0 * v / ESK_RELIEF_CELLS - 1));
    for (int i = -1; i <= ESK_RELIEF_SIDE; i++) {
        const int u = sample_over_skirt(i);
        const double drop = u != i || v != j ? SKIRT_DROP * tile->tree.step : 0;
        const esk_vector at =
            esk_along(esk_along(start, seen->east, u + TILE_OVERLAP * (2.0 * u / ESK_RELIEF_CELLS - 1)), seen->up,
                      tile->samples->heights[v * ESK_RELIEF_SIDE + u] - drop - eye_z);
        const float x = (float)(at.x / at.z), y = (float)(at.y / at.z);
        row[i + 1] = (seen_sample){at, at.z > 0 ? (esk_float4){x, y, -x, -y} : esk_float4_of(-INFINITY)};
    }
}

static void draw_depth_tile(const depth_strip *strip, const esk_relief_tile *tile) {
    const esk_lens *lens = strip->relief->lens;
    const double step = tile->tree.step;
    const seen_tile seen = {in_picture(lens, (esk_vector){tile->x, tile->y, 0}),
                            in_picture(lens, (esk_vector){step, 0, 0}), in_picture(lens, (esk_vector){0, step, 0}),
                            in_picture(lens, (esk_vector){0, 0, 1})};
    unsigned passed = ~0U;
    for (int n = 0; n < 8; n++) {
        const esk_vector corner = {tile->x + (n & 1) * tile->side, tile->y + (n >> 1 & 1) * tile->side,
                                   n & 4 ? tile->tree.high : tile->tree.low - SKIRT_DROP * step};
        passed &= sides_passed(strip, in_picture(lens, esk_minus(corner, lens->eye)));
    }
    seen_sample rows[2][SKIRTED_SIDE];
    for (int n = 0; n < SKIRTED_SIDE && !passed; n++) {
        see_row(tile, &seen, lens->eye.z, n - 1, rows[n % 2]);
        if (n > 0)
            draw_depth_cells(strip, rows[1 - n % 2], rows[n % 2]);
    }
}

/// A pixel gets the least of its depths, each found afresh, so the strips' widths change no bit.
static esk_status draw_depth_strip(void *context, size_t item, esk_hand *hand, esk_error *error) {
    (void)hand, (void)error;
    depth_strip strip = *(const depth_strip *)context; // The first.
    const esk_lens *lens = strip.relief->lens;
    strip.left = (int)item * (strip.right + 1), strip.right = ESK_MIN(strip.left + strip.right, lens->width - 1);
    for (ptrdiff_t y = 0; y < lens->height; y++)
        for (int x = strip.left; x <= strip.right; x++)
            strip.depths[y * lens->width + x] = INFINITY;
    for (size_t n = 0; n < strip.relief->leaves.count; n++)
        draw_depth_tile(&strip, strip.relief->leaves.items[n]);
    return ESK_OK;
}

esk_status esk_find_eye_depths(const esk_relief_tree *relief, esk_crew *crew, const float **depths, esk_error *error) {
    const esk_lens *lens = relief->lens;
    const int wanted = crew->count > 1 ? DEPTH_STRIPS_A_HAND * crew->count : 1;
    const int width = ESK_MAX((lens->width - 1) / wanted + 1, LEAST_DEPTH_STRIP), count = (lens->width - 1) / width + 1;
    depth_strip first = {relief, .right = width - 1};
    ESK_TAKE_RAW(first.depths, (size_t)lens->width * (size_t)lens->height, &crew->arena, error);
    ESK_TRY(esk_set_crew_to(crew, draw_depth_strip, &first, (size_t)count, (esk_progress){0}, error));
    *depths = first.depths;
    return ESK_OK;
}
