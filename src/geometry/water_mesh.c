// The surface of seas, lakes and rivers.
//
// Each of the ground's triangles is cut down to its wet part. Where the water ends along an edge depends only on
// samples that both sides of the edge can see, so cells and tiles join, and the level at a dry sample, which means
// nothing, is never used. Level water is merged into squares, each a fan to whatever vertices its neighbours have on
// its sides.
#include "base/maths.h"
#include "geometry/ground.h"
#include "geometry/height_mesh.h"
#include "geometry/samples.h"

#include <string.h>

/// Two wet samples are different bodies, with no surface between them, if it would be steeper than the first of these
/// slopes, or steeper than the bed by the second.
#define STEEPEST_CASCADE 2.0
#define STEEPEST_OVER_BED 0.25

/// Water ends at least this share of an edge from both of its samples, so that no triangle is left without area.
#define SHORE_CLEARANCE (1.0 / 64)

#define NO_WATER_VERTEX UINT32_MAX

/// The neighbours of a sample, as 3 * north + east from its south-west one.
enum { WATER_WAYS = 9 };

typedef struct water_square {
    esk_spot corner;
    int side;
} water_square;

typedef struct water_mesher {
    esk_samples ground, water;
    double tuck;         ///< How far the bank rises above the water before the water ends.
    uint32_t *at_sample; ///< The vertex at each sample.
    uint32_t *at_shore;  ///< The vertex on each way from each sample, for an even and an odd row.
    ESK_ARRAY(water_square) squares;
    esk_mesh_builder builder;
    esk_arena arena;
    esk_progress progress;
    esk_error *error;
} water_mesher;

static bool is_wet_sample(const water_mesher *mesher, esk_spot spot) {
    return *esk_sample_at(&mesher->water, spot) > *esk_sample_at(&mesher->ground, spot);
}

/// Whether water can run between a wet sample and `level` at its neighbour.
static bool can_run_to(const water_mesher *mesher, esk_spot from, esk_spot to, double level) {
    const double run = mesher->ground.step * (from.x != to.x && from.y != to.y ? ESK_SQRT2 : 1);
    const double drop = *esk_sample_at(&mesher->water, from) - level;
    const double bed_drop = (double)*esk_sample_at(&mesher->ground, from) - *esk_sample_at(&mesher->ground, to);
    const double along_bed = ESK_MAX(drop < 0 ? -bed_drop : bed_drop, 0);
    return fabs(drop) <= ESK_MIN(STEEPEST_CASCADE * run, along_bed + STEEPEST_OVER_BED * run);
}

static bool is_one_body(const water_mesher *mesher, esk_spot a, esk_spot b) {
    return is_wet_sample(mesher, a) && is_wet_sample(mesher, b) &&
           can_run_to(mesher, a, b, *esk_sample_at(&mesher->water, b));
}

/// How much the surface rises in a step, judged by the neighbours that are in the same body.
static double water_rise(const water_mesher *mesher, esk_spot spot, esk_spot way) {
    const esk_samples *water = &mesher->water;
    double rise = 0;
    int count = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        const esk_spot next = {spot.x + sign * way.x, spot.y + sign * way.y};
        const bool exists =
            water->margin || (next.x >= 0 && next.y >= 0 && next.x <= water->east && next.y <= water->north);
        if (exists && is_one_body(mesher, spot, next))
            rise += sign * ((double)*esk_sample_at(water, next) - *esk_sample_at(water, spot)), count++;
    }
    return count ? rise / count : 0;
}

/// The surface at a wet sample.
static esk_sample_plane water_plane(const water_mesher *mesher, esk_spot spot) {
    return (esk_sample_plane){spot, *esk_sample_at(&mesher->water, spot), water_rise(mesher, spot, (esk_spot){1, 0}),
                              water_rise(mesher, spot, (esk_spot){0, 1})};
}

/// Adds a vertex `share` of the way from a wet sample to another.
static uint32_t add_water_vertex(water_mesher *mesher, esk_sample_plane plane, esk_spot to, double share,
                                 double level) {
    const double step = mesher->ground.step;
    const float position[3] = {(float)((plane.from.x + share * (to.x - plane.from.x)) * step),
                               (float)((plane.from.y + share * (to.y - plane.from.y)) * step), (float)level};
    float normal[3];
    esk_normal_of_rise((const double[]){plane.east_rise, plane.north_rise}, step, normal);
    return esk_builder_vertex(&mesher->builder, position, normal);
}

static uint32_t *sample_vertex_slot(const water_mesher *mesher, esk_spot spot) {
    return &mesher->at_sample[(size_t)spot.y * ((size_t)mesher->ground.east + 1) + (size_t)spot.x];
}

static uint32_t water_vertex_at(water_mesher *mesher, esk_spot spot) {
    uint32_t *slot = sample_vertex_slot(mesher, spot);
    if (*slot == NO_WATER_VERTEX)
        *slot = add_water_vertex(mesher, water_plane(mesher, spot), spot, 0, *esk_sample_at(&mesher->water, spot));
    return *slot;
}

/// Where the water at a sample ends, on the way to one that is dry or in another body.
static uint32_t water_vertex_towards(water_mesher *mesher, esk_spot from, esk_spot to) {
    const size_t sample = (size_t)(from.y & 1) * ((size_t)mesher->ground.east + 1) + (size_t)from.x;
    uint32_t *slot = &mesher->at_shore[sample * WATER_WAYS + (size_t)(3 * (to.y - from.y + 1) + to.x - from.x + 1)];
    if (*slot != NO_WATER_VERTEX)
        return *slot;
    const esk_sample_plane plane = water_plane(mesher, from);
    const double bed = *esk_sample_at(&mesher->ground, from), beyond = *esk_sample_at(&mesher->ground, to);
    double level_beyond = esk_plane_height(&plane, to), share = 0.5;
    if (beyond >= level_beyond) {
        const double depth = plane.height - bed;
        share =
            esk_clamp((depth + mesher->tuck) / (depth + beyond - level_beyond), SHORE_CLEARANCE, 1 - SHORE_CLEARANCE);
    } else if (!is_wet_sample(mesher, to) && can_run_to(mesher, from, to, beyond)) { // It thins out over low ground.
        share = 1 - SHORE_CLEARANCE;
        level_beyond = beyond;
    }
    return *slot = add_water_vertex(mesher, plane, to, share, plane.height + share * (level_beyond - plane.height));
}

/// Covers the part of one of the ground's triangles that belongs to the corners in `body`, a bit for each.
static void cover_body(water_mesher *mesher, const esk_spot corners[3], unsigned body) {
    uint32_t outline[4];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        const bool is_in = body >> k & 1, next_is_in = body >> next & 1;
        if (is_in)
            outline[count++] = water_vertex_at(mesher, corners[k]);
        if (is_in != next_is_in)
            outline[count++] = water_vertex_towards(mesher, corners[is_in ? k : next], corners[is_in ? next : k]);
    }
    for (int k = 2; k < count; k++)
        esk_builder_triangle(&mesher->builder, outline[0], outline[k - 1], outline[k]);
}

static void cover_ground_triangle(water_mesher *mesher, const esk_spot corners[3]) {
    unsigned left = 0, joined = 0;
    for (int k = 0; k < 3; k++) {
        left |= (unsigned)is_wet_sample(mesher, corners[k]) << k;
        if (is_one_body(mesher, corners[k], corners[(k + 1) % 3]))
            joined |= 1U << k | 1U << (k + 1) % 3;
    }
    if (joined)
        cover_body(mesher, corners, joined);
    for (int k = 0; k < 3; k++)
        if ((left & ~joined) >> k & 1)
            cover_body(mesher, corners, 1U << k);
}

typedef enum cell_wetness { CELL_DRY, CELL_MIXED, CELL_LEVEL } cell_wetness;

static cell_wetness wetness_of_cell(const water_mesher *mesher, esk_spot cell) {
    const float *water = esk_sample_at(&mesher->water, cell), *ground = esk_sample_at(&mesher->ground, cell);
    const ptrdiff_t north = mesher->ground.stride;
    const int wet = (water[0] > ground[0]) + (water[1] > ground[1]) + (water[north] > ground[north]) +
                    (water[north + 1] > ground[north + 1]);
    if (wet == 0)
        return CELL_DRY;
    return wet == 4 && water[0] == water[1] && water[0] == water[north] && water[0] == water[north + 1] ? CELL_LEVEL
                                                                                                        : CELL_MIXED;
}

static esk_status cover_mixed_cells(water_mesher *mesher) {
    const size_t row_slots = ((size_t)mesher->ground.east + 1) * WATER_WAYS;
    memset(mesher->at_shore, 0xff, row_slots * sizeof *mesher->at_shore);
    for (int y = 0; y < mesher->ground.north; y++) {
        ESK_TRY(esk_tell_progress(mesher->progress, (double)y / mesher->ground.north, mesher->error));
        memset(&mesher->at_shore[(size_t)(~y & 1) * row_slots], 0xff, row_slots * sizeof *mesher->at_shore);
        for (int x = 0; x < mesher->ground.east; x++) {
            if (wetness_of_cell(mesher, (esk_spot){x, y}) != CELL_MIXED)
                continue;
            ESK_TRY(esk_builder_reserve(&mesher->builder, 4 + 2 * 5, 6, mesher->error)); // Two ends on each edge.
            const esk_spot cell[4] = {{x, y}, {x + 1, y}, {x, y + 1}, {x + 1, y + 1}};
            for (int half = 0; half < 2; half++) {
                const int *of = esk_ground_triangles[half];
                cover_ground_triangle(mesher, (const esk_spot[]){cell[of[0]], cell[of[1]], cell[of[2]]});
            }
        }
    }
    return ESK_OK;
}

/// Says whether a square is all level water. If it is not, this records the largest squares in it that are.
static esk_status find_level_squares(water_mesher *mesher, water_square square, bool *is_level) {
    *is_level = square.corner.x < mesher->ground.east && square.corner.y < mesher->ground.north;
    if (!*is_level || square.side == 1) {
        *is_level = *is_level && wetness_of_cell(mesher, square.corner) == CELL_LEVEL;
        return ESK_OK;
    }
    const int half = square.side / 2;
    water_square level[4];
    int count = 0;
    for (int k = 0; k < 4; k++) {
        level[count] = (water_square){{square.corner.x + k % 2 * half, square.corner.y + k / 2 * half}, half};
        ESK_TRY(find_level_squares(mesher, level[count], is_level));
        count += *is_level;
    }
    *is_level = count == 4;
    for (int k = 0; k < count && !*is_level; k++)
        ESK_PUSH(mesher->squares, &mesher->arena, mesher->error, level[k]);
    return ESK_OK;
}

/// The sample `distance` steps round a square, anticlockwise from its south-west corner.
static esk_spot round_square(water_square square, int distance) {
    const int side = square.side, along = distance % side;
    const esk_spot offsets[4] = {{along, 0}, {side, along}, {side - along, side}, {0, side - along}};
    const esk_spot offset = offsets[distance / side % 4];
    return (esk_spot){square.corner.x + offset.x, square.corner.y + offset.y};
}

/// Makes vertices of a square's corners, and of its samples on the grid's sides if those must match a neighbour's.
static esk_status pin_level_square(water_mesher *mesher, water_square square, bool matches_edges) {
    ESK_TRY(esk_builder_reserve(&mesher->builder, 4 * (size_t)square.side, 0, mesher->error));
    for (int distance = 0; distance < 4 * square.side; distance++) {
        const esk_spot at = round_square(square, distance);
        const bool is_on_side = at.x == 0 || at.y == 0 || at.x == mesher->ground.east || at.y == mesher->ground.north;
        if (distance % square.side == 0 || (matches_edges && is_on_side))
            water_vertex_at(mesher, at);
    }
    return ESK_OK;
}

static esk_status cover_level_square(water_mesher *mesher, water_square square) {
    const int side = square.side;
    size_t count = 0;
    for (int distance = 0; distance < 4 * side; distance++)
        count += *sample_vertex_slot(mesher, round_square(square, distance)) != NO_WATER_VERTEX;
    ESK_TRY(esk_builder_reserve(&mesher->builder, 1, count, mesher->error));
    const int inset = count == 4 ? 0 : side / 2;
    const uint32_t hub = water_vertex_at(mesher, (esk_spot){square.corner.x + inset, square.corner.y + inset});
    uint32_t last = water_vertex_at(mesher, square.corner);
    for (int distance = 1; distance <= 4 * side; distance++) {
        const uint32_t next = *sample_vertex_slot(mesher, round_square(square, distance));
        if (next == NO_WATER_VERTEX)
            continue;
        if (last != hub && next != hub)
            esk_builder_triangle(&mesher->builder, hub, last, next);
        last = next;
    }
    return ESK_OK;
}

static esk_status cover_water(water_mesher *mesher, bool matches_edges, esk_mesh **mesh) {
    const size_t columns = (size_t)mesher->ground.east + 1, count = columns * ((size_t)mesher->ground.north + 1);
    ESK_TAKE_RAW(mesher->at_sample, count, &mesher->arena, mesher->error);
    ESK_TAKE_RAW(mesher->at_shore, 2 * columns * WATER_WAYS, &mesher->arena, mesher->error);
    memset(mesher->at_sample, 0xff, count * sizeof *mesher->at_sample);
    ESK_TRY(cover_mixed_cells(mesher));

    bool is_level; // Never, since this square is larger than any grid.
    ESK_TRY(find_level_squares(mesher, (water_square){{0, 0}, ESK_MAX_MESH_SIDE}, &is_level));
    for (size_t i = 0; i < mesher->squares.count; i++)
        ESK_TRY(pin_level_square(mesher, mesher->squares.items[i], matches_edges));
    for (size_t i = 0; i < mesher->squares.count; i++)
        ESK_TRY(cover_level_square(mesher, mesher->squares.items[i]));
    return esk_builder_finish(&mesher->builder, mesh, mesher->error);
}

esk_status esk_triangulate_water(const esk_height_grid *heights, const float *water, const esk_mesh_options *options,
                                 esk_memory *memory, esk_mesh **mesh, esk_error *error) {
    *mesh = NULL;
    water_mesher mesher = {
        .tuck = options->max_error,
        .builder = {.memory = memory, .mesh.origin = {heights->origin[0], heights->origin[1]}},
        .arena = {.memory = memory},
        .progress = options->progress,
        .error = error,
    };
    ESK_TRY(esk_view_samples(heights, heights->values, "height", options, &mesher.ground, error));
    ESK_TRY(esk_view_samples(heights, water, "water", options, &mesher.water, error));
    const esk_status status = cover_water(&mesher, options->matches_edges, mesh);
    esk_builder_clear(&mesher.builder);
    esk_arena_clear(&mesher.arena);
    return status;
}
