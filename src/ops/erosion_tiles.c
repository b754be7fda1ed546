// The pyramid of an eroded field, tile by tile through the cache. A tile is a patch computed with its halo, then
// trimmed.
#include "graph/evaluate.h"
#include "ops/erosion.h"

typedef struct erosion_order {
    const esk_eroded *eroded;
    int level;
    int64_t i, j;
    bool is_surface;
} erosion_order;

/// Small tiles start quickly, and waste less beside a path; large ones waste less on their halos.
#define LEVEL_TILE_SIDE 128

/// The least halo that is exact and keeps a patch's side a multiple of 8.
#define LEVEL_HALO ESK_ROUND_UP(ESK_REFINED_MARGIN, 4)

static int tile_side_of(const esk_eroded *eroded, int level) {
    return level == eroded->top_level ? ESK_TOP_TILE_SIDE : LEVEL_TILE_SIDE;
}

/// Tile 0 is centred on the origin.
static int64_t tile_start(int side, int64_t index) {
    return index * side - side / 2;
}

static esk_status take_patch(int64_t i0, int64_t j0, int side, esk_arena *scratch, esk_land *patch, esk_error *error) {
    void *bytes = esk_arena_take_raw(scratch, (size_t)side * (size_t)side, ESK_LAND_CELL_BYTES, error);
    if (!bytes)
        return ESK_ERROR_MEMORY;
    *patch = esk_land_over(bytes, i0, j0, side);
    return ESK_OK;
}

/// Where a level reads the heights: at each cell's heir on the finest level, so that all levels agree on the coast.
static esk_grid lattice_of(const esk_eroded *eroded, int level, const esk_land *patch) {
    double offset = 0;
    for (int parent = 1; parent <= level; parent++)
        offset += esk_heir_of_level(parent) * esk_cell_of_level(eroded, parent - 1);
    return (esk_grid){.i0 = patch->i0,
                      .j0 = patch->j0,
                      .nx = patch->side,
                      .ny = patch->side,
                      .nz = 1,
                      .step = esk_cell_of_level(eroded, level),
                      .x_offset = offset,
                      .y_offset = offset};
}

typedef struct holding {
    float *values;
    int count;
    float low, high, usual;
} holding;

ESK_WIDE(hold_input, holding, h) {
    for (int n = 0; n < h.count; n++) {
        const float value = h.values[n], raised = ESK_MAX(h.low, value), held = ESK_MIN(h.high, raised);
        h.values[n] = held <= h.high ? held : h.usual;
    }
}

/// The heights are read in full, so that all levels agree on the coast. But a field that has tiles of its own would
/// need one for each sample of a coarse level.
static double detail_of_input(const erosion_order *order, const esk_work *work, int input) {
    const bool is_tiled = work->graph->nodes.items[order->eroded->inputs[input]].nesting > 0;
    const double own = esk_cell_of_level(order->eroded, order->level), finest = 2 * order->eroded->cell;
    return is_tiled ? own : input == ESK_EROSION_HEIGHTS ? finest : ESK_MAX(own, finest);
}

/// Reads the inputs on a patch, those of one detail in one pass, and holds them to their ranges. NaN counts as the
/// usual value.
static esk_status read_inputs(const erosion_order *order, const esk_work *work, const esk_land *patch,
                              float *const planes[ESK_EROSION_INPUTS], esk_error *error) {
    static const struct {
        float low, high, usual;
    } ranges[ESK_EROSION_INPUTS] = {{-ESK_MOST_HEIGHT, ESK_MOST_HEIGHT, 0},
                                    {0, 1, 0.5f},
                                    {0, ESK_MOST_STRENGTH, 1},
                                    {0, ESK_MOST_RAINFALL, 1},
                                    {0, 1, 0}};
    esk_grid lattice = lattice_of(order->eroded, order->level, patch);
    // A surface on the top level has gathered its heights already.
    const bool has_heights = order->is_surface && order->level == order->eroded->top_level;
    for (int input = has_heights ? ESK_EROSION_HARDNESS : ESK_EROSION_HEIGHTS; input < ESK_EROSION_INPUTS;) {
        esk_target targets[ESK_EROSION_INPUTS];
        size_t count = 0;
        lattice.detail = detail_of_input(order, work, input);
        for (; input < ESK_EROSION_INPUTS && detail_of_input(order, work, input) == lattice.detail; input++)
            targets[count++] = (esk_target){order->eroded->inputs[input], planes[input]};
        ESK_TRY(esk_evaluate_grid(&(esk_request){work, targets, count}, &lattice, error));
    }
    for (int k = 0; k < ESK_EROSION_INPUTS; k++)
        hold_input(work->machine->kernels->simd,
                   &(holding){planes[k], patch->side * patch->side, ranges[k].low, ranges[k].high, ranges[k].usual});
    return ESK_OK;
}

/// Gives what shapes a patch, and fills in its drawn heights.
static esk_status read_conditions(const erosion_order *order, const esk_work *work, const esk_land *patch,
                                  esk_arena *scratch, esk_erosion *erosion, esk_error *error) {
    const esk_eroded *eroded = order->eroded;
    float *planes[ESK_EROSION_INPUTS] = {patch->drawn};
    for (int input = ESK_EROSION_HARDNESS; input < ESK_EROSION_INPUTS; input++)
        ESK_TAKE_RAW(planes[input], (size_t)patch->side * (size_t)patch->side, scratch, error);
    ESK_TRY(read_inputs(order, work, patch, planes, error));
    *erosion = (esk_erosion){.cell = esk_cell_of_level(eroded, order->level),
                             .level = order->level,
                             .guiding = order->level - eroded->carving_level,
                             .key = esk_draw(eroded->key, (uint64_t)order->level),
                             .bed_key = eroded->key,
                             .hardness = planes[ESK_EROSION_HARDNESS],
                             .strength = planes[ESK_EROSION_STRENGTH],
                             .rainfall = planes[ESK_EROSION_RAINFALL],
                             .lake_mark = planes[ESK_EROSION_LAKE_MARK],
                             .strata = eroded->strata,
                             .river_flow = eroded->river_flow,
                             .simd = work->machine->kernels->simd};
    return ESK_OK;
}

static esk_status fetch_eroded_tile(const erosion_order *order, const esk_work *work, const esk_tile **tile,
                                    esk_error *error);

/// Whether a top tile is so far beside a bounded world, along an axis, that no eroded cell depends on it.
static bool is_out_of_reach(const esk_eroded *eroded, int axis, int64_t index) {
    const double cell = esk_cell_of_level(eroded, eroded->top_level);
    return esk_is_past_erosion(eroded, axis, (double)(index * ESK_TOP_TILE_SIDE) * cell,
                               (ESK_TOP_TILE_SIDE / 2.0 + ESK_SURFACE_HALO + ESK_SURFACE_RIM) * cell);
}

static void fill_with_outside(const esk_land *patch) {
    const size_t count = (size_t)patch->side * (size_t)patch->side;
    float *const planes[] = {patch->surface, patch->drawn,   patch->flow,  patch->plain,
                             patch->depth,   patch->ceiling, patch->cover, patch->soil};
    for (size_t k = 0; k < ESK_COUNT(planes); k++)
        memset(planes[k], 0, count * sizeof *planes[k]);
    memset(patch->kind, ESK_GROUND_OUTSIDE, count);
    memset(patch->receiver, ESK_NO_RECEIVER, count);
}

/// Fills a patch from the tiles of a level.
static esk_status gather_patch(const esk_eroded *eroded, const esk_work *work, int level, const esk_land *patch,
                               esk_error *error) {
    const int side = tile_side_of(eroded, level);
    const bool has_outside = level == eroded->top_level && eroded->extent[0] > 0;
    if (has_outside)
        fill_with_outside(patch);
    for (int64_t j = esk_floor_divide(patch->j0 + side / 2, side); tile_start(side, j) < patch->j0 + patch->side; j++) {
        for (int64_t i = esk_floor_divide(patch->i0 + side / 2, side); tile_start(side, i) < patch->i0 + patch->side;
             i++) {
            if (has_outside && (is_out_of_reach(eroded, 0, i) || is_out_of_reach(eroded, 1, j)))
                continue;
            const esk_tile *tile;
            ESK_TRY(fetch_eroded_tile(&(erosion_order){eroded, level, i, j, false}, work, &tile, error));
            const esk_land whole = esk_land_over(tile->bytes, tile_start(side, i), tile_start(side, j), side);
            esk_land_copy(&whole, patch);
            esk_tile_release(work, tile);
        }
    }
    return ESK_OK;
}

static void mark_outside(const esk_eroded *eroded, const esk_land *patch) {
    const double cell = esk_cell_of_level(eroded, eroded->top_level);
    const int64_t reach[2] = {(int64_t)(eroded->extent[0] / 2 / cell) + ESK_EROSION_MARGIN,
                              (int64_t)(eroded->extent[1] / 2 / cell) + ESK_EROSION_MARGIN};
    memset(patch->kind, ESK_GROUND_SLOPE, (size_t)patch->side * (size_t)patch->side);
    for (int64_t j = patch->j0, n = 0; eroded->extent[0] > 0 && j < patch->j0 + patch->side; j++)
        for (int64_t i = patch->i0; i < patch->i0 + patch->side; i++, n++)
            if (i < -reach[0] || i >= reach[0] || j < -reach[1] || j >= reach[1])
                patch->kind[n] = ESK_GROUND_OUTSIDE;
}

/// Computes a patch, and gives what shaped it. Its origin and side are even.
static esk_status compute_patch(const erosion_order *order, const esk_work *work, int64_t i0, int64_t j0, int side,
                                esk_land *patch, esk_erosion *erosion, esk_arena *scratch, esk_error *error) {
    const esk_eroded *eroded = order->eroded;
    const bool is_top = order->level == eroded->top_level;
    esk_land parent;
    if (!is_top) {
        ESK_TRY(take_patch(i0 / 2 - ESK_PARENT_RIM, j0 / 2 - ESK_PARENT_RIM, side / 2 + 2 * ESK_PARENT_RIM, scratch,
                           &parent, error));
        ESK_TRY(gather_patch(eroded, work, order->level + 1, &parent, error));
    }
    ESK_TRY(take_patch(i0, j0, side, scratch, patch, error));

    ESK_TRY(read_conditions(order, work, patch, scratch, erosion, error));
    if (!is_top)
        return esk_refine_land(erosion, &parent, patch, scratch, error);
    mark_outside(eroded, patch);
    return esk_settle_trunks(erosion, patch, eroded->extent[0] > 0, scratch, error);
}

static esk_status compute_level(const erosion_order *order, const esk_work *work, esk_arena *scratch, esk_tile *tile,
                                esk_error *error) {
    const esk_eroded *eroded = order->eroded;
    const int side = tile_side_of(eroded, order->level), top_halo = eroded->extent[0] > 0 ? 0 : ESK_TRUNK_HALO;
    const int halo = order->level == eroded->top_level ? top_halo : LEVEL_HALO;
    const int64_t i0 = tile_start(side, order->i), j0 = tile_start(side, order->j);
    esk_land patch;
    esk_erosion erosion;
    ESK_TRY(compute_patch(order, work, i0 - halo, j0 - halo, side + 2 * halo, &patch, &erosion, scratch, error));
    ESK_TRY(esk_tile_reserve(work, (size_t)side * (size_t)side * ESK_LAND_CELL_BYTES, tile, error));
    const esk_land trimmed = esk_land_over(tile->bytes, i0, j0, side);
    esk_land_copy(&patch, &trimmed);
    return ESK_OK;
}

/// A surface refines its own patch from the level above, so the finest level needs no tiles of its own.
static esk_status compute_surface(const erosion_order *order, const esk_work *work, esk_arena *scratch, esk_tile *tile,
                                  esk_error *error) {
    const int64_t i0 = order->i * ESK_SURFACE_CELLS - ESK_SURFACE_HALO,
                  j0 = order->j * ESK_SURFACE_CELLS - ESK_SURFACE_HALO;
    const int side = ESK_SURFACE_CELLS + 2 * ESK_SURFACE_HALO;
    esk_land patch;
    esk_erosion erosion;
    esk_stretches rivers;
    if (order->level < order->eroded->top_level) {
        ESK_TRY(compute_patch(order, work, i0, j0, side, &patch, &erosion, scratch, error));
    } else {
        ESK_TRY(take_patch(i0, j0, side, scratch, &patch, error));
        ESK_TRY(gather_patch(order->eroded, work, order->level, &patch, error));
        ESK_TRY(read_conditions(order, work, &patch, scratch, &erosion, error));
    }
    ESK_TRY(esk_trace_rivers(&erosion, &patch, &rivers, scratch, error));
    ESK_TRY(esk_tile_reserve(work, esk_plan_surface(&erosion, &rivers), tile, error));
    return esk_finish_surface(&erosion, &patch, &rivers, tile->bytes, scratch, error);
}

static esk_status make_eroded_tile(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    const erosion_order *order = context;
    esk_arena scratch = {.memory = work->machine->memory};
    const esk_status status = (order->is_surface ? compute_surface : compute_level)(order, work, &scratch, tile, error);
    esk_arena_clear(&scratch);
    return status;
}

static esk_status fetch_eroded_tile(const erosion_order *order, const esk_work *work, const esk_tile **tile,
                                    esk_error *error) {
    const esk_digest key =
        esk_tile_key(order->eroded->settings, order->is_surface ? -1 - order->level : order->level, order->i, order->j);
    return esk_tile_fetch(work, &(esk_tile_order){key, make_eroded_tile, order}, tile, error);
}

esk_status esk_fetch_surface(const esk_eroded *eroded, const esk_work *work, int level, int64_t i, int64_t j,
                             const esk_tile **tile, esk_error *error) {
    return fetch_eroded_tile(&(erosion_order){eroded, level, i, j, true}, work, tile, error);
}
