// Making a relief, a level at a time from the widest tiles down.
#include "render/relief.h"

#include "base/maths.h"
#include "base/progress.h"
#include "scene/chunk.h"
#include "scene/palette.h"

/// The root is this many levels above the first tiles that are sampled, which are at least half as wide as the reach.
#define RELIEF_BARE_LEVELS 3

/// A tile is all its own where the wanted step is under the first of these shares of its parent's step, and all its
/// parent's past the second.
#define OWN_STEP_SHARE 0.68
#define PARENT_STEP_SHARE 0.97

/// Under this many metres of water, the ground may be twice as coarse. The next is the most that it may be.
#define BED_DOUBLING_DEPTH 9.0
#define COARSEST_BED 6.0

/// How much coarser a hidden relief is.
#define HIDDEN_COARSENESS 4.0

/// A level may have this share of the tiles that are left to it and those below, and can always have the next number.
#define LEVEL_TILE_SHARE (1 / 3.0)
#define ASSURED_LEVEL_TILES 128.0

/// How much coarser the levels to come are made, each time that the next has too many tiles.
#define THRIFT_STEP 1.1

/// The tiles of one level.
typedef struct relief_storey {
    const esk_relief_tree *relief;
    ESK_ARRAY(esk_relief_tile *) tiles;
} relief_storey;

esk_grid esk_relief_grid(const esk_relief_tile *tile, int margin) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = tile->i - margin, grid.j0 = tile->j - margin;
    grid.nx = grid.ny = ESK_RELIEF_SIDE + 2 * margin;
    grid.step = tile->side / ESK_RELIEF_CELLS;
    grid.detail = esk_chunk_detail(tile->level, grid.step);
    return grid;
}

static double step_for_sight(const esk_relief_tree *relief, const esk_relief_tile *tile, int i, int j, float height) {
    const double step = tile->side / ESK_RELIEF_CELLS;
    return esk_wanted_step(relief->lens, (esk_vector){tile->x + i * step, tile->y + j * step, height});
}

static double coarseness_at(const esk_relief_tree *relief, float height, float level) {
    if (relief->is_hidden)
        return relief->thrift * HIDDEN_COARSENESS;
    const double depth = relief->hides_beds ? level - height : 0;
    return relief->thrift * esk_clamp(depth * (2 / BED_DOUBLING_DEPTH), 1, COARSEST_BED);
}

/// The two samples of a tile's parent between which its own sample (i, j) lies. They may be one.
static void parent_samples_of(const esk_relief_tile *tile, int i, int j, int between[2]) {
    const int child = (int)(tile - tile->parent->children);
    i += child % 2 * ESK_RELIEF_CELLS, j += child / 2 * ESK_RELIEF_CELLS;
    between[0] = j / 2 * ESK_RELIEF_SIDE + i / 2, between[1] = (j + 1) / 2 * ESK_RELIEF_SIDE + (i + 1) / 2;
}

static float halfway(const float *values, const int between[2]) {
    return (values[between[0]] + values[between[1]]) / 2;
}

/// Sets each sample's share of its parent, and returns the least.
static float weigh_parent(const esk_relief_tree *relief, const esk_relief_tile *tile, float *shares) {
    const esk_relief_samples *parent = tile->parent->samples;
    const double scale = ESK_RELIEF_CELLS / tile->parent->side;
    float least = 1;
    for (int j = 0; j < ESK_RELIEF_SIDE; j++)
        for (int i = 0; i < ESK_RELIEF_SIDE; i++, shares++) {
            int between[2];
            parent_samples_of(tile, i, j, between);
            const float height = halfway(parent->heights, between), level = halfway(parent->levels, between);
            const double wanted = step_for_sight(relief, tile, i, j, height) * coarseness_at(relief, height, level);
            *shares =
                esk_saturate((float)((wanted * scale - OWN_STEP_SHARE) * (1 / (PARENT_STEP_SHARE - OWN_STEP_SHARE))));
            least = ESK_MIN(least, *shares);
        }
    return least;
}

static void mix_in_bytes(uint8_t *own, const uint8_t a[4], const uint8_t b[4], float share, int count) {
    const esk_float4 mixed =
        esk_float4_mix(esk_float4_of_bytes(own), (esk_float4_of_bytes(a) + esk_float4_of_bytes(b)) * 0.5F, share) +
        0.5F;
    for (int k = 0; k < count; k++)
        own[k] = (uint8_t)mixed[k];
}

static void mix_in_parent(const esk_relief_tile *tile, const float *shares) {
    const esk_relief_samples *parent = tile->parent->samples;
    esk_relief_samples *own = tile->samples;
    for (int n = 0; n < ESK_RELIEF_SAMPLES; n++) {
        const float share = shares[n], rest = 1 - share;
        if (share == 0)
            continue;
        int between[2];
        parent_samples_of(tile, n % ESK_RELIEF_SIDE, n / ESK_RELIEF_SIDE, between);
        const esk_relief_paint *a = &parent->paints[between[0]], *b = &parent->paints[between[1]];
        esk_relief_paint *paint = &own->paints[n];
        own->heights[n] = rest * own->heights[n] + share * halfway(parent->heights, between);
        own->levels[n] += share * (halfway(parent->levels, between) - own->levels[n]);
        for (int k = 0; k < 2; k++)
            paint->rise[k] = rest * paint->rise[k] + share * (a->rise[k] + b->rise[k]) / 2;
        mix_in_bytes(paint->color, a->color, b->color, share, 4);
        mix_in_bytes(paint->covers, a->covers, b->covers, share, 2);
        paint->covers[2] = share > 0.5F ? a->covers[2] : paint->covers[2];
    }
}

static void judge_relief_tile(const esk_relief_tree *relief, esk_relief_tile *tile) {
    double least = INFINITY;
    tile->finest = INFINITY;
    for (int j = 0; j < ESK_RELIEF_SIDE; j += 2)
        for (int i = 0; i < ESK_RELIEF_SIDE; i += 2) {
            const float height = tile->samples->heights[j * ESK_RELIEF_SIDE + i];
            const double wanted = step_for_sight(relief, tile, i, j, height);
            const double allowed =
                wanted * coarseness_at(relief, height, tile->samples->levels[j * ESK_RELIEF_SIDE + i]);
            tile->finest = ESK_MIN(tile->finest, wanted), least = ESK_MIN(least, allowed);
        }
    // A narrow view may pass between the samples that were tried.
    const double step = tile->side / ESK_RELIEF_CELLS, slack = ESK_SQRT2 * step * (ESK_UNSEEN_COARSENING / 2);
    tile->is_divided = tile->level > 0 && least - slack < PARENT_STEP_SHARE * step;
}

static esk_status make_relief_tile(void *context, size_t item, esk_hand *hand, esk_error *error) {
    const relief_storey *storey = context;
    esk_relief_tile *tile = storey->tiles.items[item];
    float *shares = NULL;
    ESK_TAKE(tile->samples, 1, &hand->arena, error);
    if (tile->parent->samples)
        ESK_TAKE_RAW(shares, ESK_RELIEF_SAMPLES, &hand->scratch, error);
    if (!shares || weigh_parent(storey->relief, tile, shares) < 1)
        ESK_TRY(esk_sample_relief(storey->relief, tile, hand, error));
    if (shares)
        mix_in_parent(tile, shares);
    judge_relief_tile(storey->relief, tile);
    for (int n = 0; n < ESK_RELIEF_SAMPLES; n++)
        tile->has_water |= tile->samples->levels[n] > tile->samples->heights[n];
    tile->tree = (esk_height_tree){.heights = tile->samples->heights,
                                   .stride = ESK_RELIEF_SIDE,
                                   .columns = ESK_RELIEF_CELLS,
                                   .rows = ESK_RELIEF_CELLS,
                                   .step = tile->side / ESK_RELIEF_CELLS,
                                   .depth = ESK_MAX_COORDINATE};
    return esk_build_height_tree(&tile->tree, &hand->arena, error);
}

static esk_status hide_relief_tile(void *context, size_t item, esk_hand *hand, esk_error *error) {
    (void)hand, (void)error;
    const relief_storey *storey = context;
    esk_relief_tile *tile = storey->tiles.items[item];
    tile->is_out_of_sight = esk_is_tile_out_of_sight(storey->relief, tile);
    tile->is_divided &= !tile->is_out_of_sight;
    return ESK_OK;
}

static esk_relief_tile relief_tile_on_lattice(const esk_relief_tree *relief, int level, int64_t i, int64_t j) {
    const double step = ldexp(relief->ground_step, level);
    return (esk_relief_tile){.x = (double)i * step - relief->lens->origin.x,
                             .y = (double)j * step - relief->lens->origin.y,
                             .side = step * ESK_RELIEF_CELLS,
                             .top = -INFINITY,
                             .level = level,
                             .i = i,
                             .j = j};
}

/// Gives a tile its children, and lists those that are within reach.
static esk_status divide_relief_tile(esk_relief_tile *tile, relief_storey *below, esk_arena *arena, esk_error *error) {
    ESK_TAKE(tile->children, 4, arena, error);
    for (int64_t n = 0; n < 4; n++) {
        esk_relief_tile *child = &tile->children[n];
        *child = relief_tile_on_lattice(below->relief, tile->level - 1, 2 * tile->i + n % 2 * ESK_RELIEF_CELLS,
                                        2 * tile->j + n / 2 * ESK_RELIEF_CELLS);
        child->parent = tile, child->is_divided = true;
        if (esk_lens_covers(below->relief->lens, child->x, child->y, child->side))
            ESK_PUSH(below->tiles, arena, error, child);
    }
    return ESK_OK;
}

static float raise_relief_tops(esk_relief_tile *tile) {
    tile->top = tile->samples && !tile->children ? tile->tree.high : -INFINITY;
    for (int n = 0; tile->children && n < 4; n++) {
        const float top = raise_relief_tops(&tile->children[n]);
        tile->top = ESK_MAX(tile->top, top);
    }
    return tile->top;
}

/// The first tiles with samples lie on multiples of their width, as chunks do.
static esk_relief_tile relief_root_of(const esk_relief_tree *relief) {
    const esk_lens *lens = relief->lens;
    const double reach = lens->is_block ? ESK_MAX(lens->block.high.x, lens->block.high.y) : lens->reach;
    int level = 0;
    while (ldexp(relief->ground_step, level) * ESK_RELIEF_CELLS < reach / 2)
        level++;
    const double width = ldexp(relief->ground_step, level) * ESK_RELIEF_CELLS;
    const int64_t cells = ESK_RELIEF_CELLS >> RELIEF_BARE_LEVELS;
    return relief_tile_on_lattice(relief, level + RELIEF_BARE_LEVELS,
                                  cells * (int64_t)floor((lens->origin.x - reach) / width),
                                  cells * (int64_t)floor((lens->origin.y - reach) / width));
}

static esk_status make_relief_storey(esk_relief_tree *relief, relief_storey *storey, esk_crew *crew,
                                     esk_progress progress, esk_error *error) {
    ESK_TRY(esk_set_crew_to(crew, make_relief_tile, storey, storey->tiles.count, progress, error));
    raise_relief_tops(&relief->root);
    if (relief->lens->is_block || relief->is_hidden)
        return ESK_OK;
    return esk_set_crew_to(crew, hide_relief_tile, storey, storey->tiles.count, (esk_progress){0}, error);
}

static esk_status rejudge_relief_tile(void *context, size_t item, esk_hand *hand, esk_error *error) {
    (void)hand, (void)error;
    const relief_storey *storey = context;
    if (storey->tiles.items[item]->is_divided)
        judge_relief_tile(storey->relief, storey->tiles.items[item]);
    return ESK_OK;
}

static double count_of_children(const relief_storey *storey) {
    double count = 0;
    for (size_t n = 0; n < storey->tiles.count; n++)
        count += 4 * storey->tiles.items[n]->is_divided;
    return count;
}

/// A narrow view towards the horizon wants fine land all the way there. Asking less of the levels to come leaves no
/// crack, since they only become their parents sooner.
static esk_status ration_relief_tiles(esk_relief_tree *relief, relief_storey *storey, int level, esk_crew *crew,
                                      esk_error *error) {
    relief->tile_count += storey->tiles.count;
    const double left = (double)relief->most_tiles - (double)relief->tile_count;
    const double ration = ESK_MAX(left * ESK_MAX(1.0 / ESK_MAX(level, 1), LEVEL_TILE_SHARE), ASSURED_LEVEL_TILES);
    while (count_of_children(storey) > ration) {
        relief->thrift *= THRIFT_STEP;
        ESK_TRY(esk_set_crew_to(crew, rejudge_relief_tile, storey, storey->tiles.count, (esk_progress){0}, error));
    }
    return ESK_OK;
}

esk_status esk_make_relief(esk_relief_tree *relief, esk_crew *crew, esk_progress progress, esk_error *error) {
    relief->root = relief_root_of(relief), relief->thrift = 1;
    const int top_level = relief->root.level - RELIEF_BARE_LEVELS;
    relief_storey storey = {.relief = relief};
    ESK_TRY(divide_relief_tile(&relief->root, &storey, &crew->arena, error));
    for (int level = relief->root.level - 1; storey.tiles.count > 0; level--) {
        esk_stage stage = esk_stage_of(progress, top_level - level, 1, top_level + 1);
        if (level <= top_level) {
            ESK_TRY(make_relief_storey(relief, &storey, crew, esk_stage_progress(&stage), error));
            ESK_TRY(ration_relief_tiles(relief, &storey, level, crew, error));
        }
        relief_storey below = {.relief = relief};
        for (size_t n = 0; n < storey.tiles.count; n++) {
            if (storey.tiles.items[n]->is_divided)
                ESK_TRY(divide_relief_tile(storey.tiles.items[n], &below, &crew->arena, error));
            else
                ESK_PUSH(relief->leaves, &crew->arena, error, storey.tiles.items[n]);
        }
        storey = below;
    }
    return ESK_OK;
}
