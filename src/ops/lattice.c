#include "ops/lattice.h"

#include "base/blends.h"
#include "base/maths.h"
#include "graph/cache.h"
#include "graph/evaluate.h"
#include "ops/tile_rounds.h"

/// A tile has the nodes of its cells, and one more before and two after, so that any sample needs one tile alone.
#define LATTICE_TILE_CELLS 64
#define LATTICE_TILE_NODES (LATTICE_TILE_CELLS + 3)

/// Warped positions are held to this, and levels stop at this, in metres: every node's index is then exact as a double.
#define LATTICE_EDGE 1e13
#define WIDEST_LATTICE_SPACING 1e9

/// One level of a lattice, and the tile of it that is wanted.
typedef struct lattice_view {
    const esk_lattice *lattice;
    int level;
    double spacing, per_metre;
    int64_t tile[2];
} lattice_view;

static esk_status fill_lattice_tile(esk_lattice_tile *making, float *nodes, esk_error *error) {
    const int width = esk_patch_width(&making->patch);
    esk_target target = {.node = making->lattice->input};
    ESK_TAKE(target.values, (size_t)width * (size_t)width, making->scratch, error);
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = making->i0, grid.j0 = making->j0;
    grid.nx = grid.ny = width;
    grid.step = making->spacing;
    grid.detail = making->detail;
    ESK_TRY(esk_evaluate_grid(&(esk_request){making->work, &target, 1}, &grid, error));
    making->patch.samples = target.values;
    return making->lattice->filter->fill(making, nodes, error);
}

static esk_status make_lattice_tile(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    const lattice_view *view = context;
    ESK_TRY(esk_tile_reserve(work, sizeof(float[LATTICE_TILE_NODES][LATTICE_TILE_NODES]), tile, error));
    const int halo = view->lattice->filter->halo(view->lattice->length / view->spacing);
    esk_arena scratch = {.memory = work->machine->memory};
    esk_lattice_tile making = {.lattice = view->lattice,
                               .work = work,
                               .patch = {.side = LATTICE_TILE_NODES, .halo = halo},
                               .i0 = view->tile[0] * LATTICE_TILE_CELLS - 1 - halo,
                               .j0 = view->tile[1] * LATTICE_TILE_CELLS - 1 - halo,
                               .spacing = view->spacing,
                               .detail = 2 * view->spacing,
                               .scratch = &scratch};
    const esk_status status = fill_lattice_tile(&making, tile->bytes, error);
    esk_arena_clear(&scratch);
    return status;
}

static esk_status fetch_lattice_tile(const esk_work *work, const lattice_view *view, const esk_tile **tile,
                                     esk_error *error) {
    const esk_digest key = esk_tile_key(view->lattice->settings, view->level, view->tile[0], view->tile[1]);
    return esk_tile_fetch(work, &(esk_tile_order){key, make_lattice_tile, view}, tile, error);
}

/// Where a coordinate lies along one axis.
typedef struct lattice_place {
    int64_t tile;
    int cell;     ///< Within the tile; also the first of the four nodes that it reads.
    double share; ///< How far across the cell, 0..1.
} lattice_place;

static inline lattice_place place_on_lattice(const lattice_view *view, double coordinate) {
    const double cells = esk_clamp(coordinate, -LATTICE_EDGE, LATTICE_EDGE) * view->per_metre;
    const int64_t whole = (int64_t)cells - ((double)(int64_t)cells > cells);
    const int cell = (int)((uint64_t)whole % LATTICE_TILE_CELLS);
    return (lattice_place){(whole - cell) / LATTICE_TILE_CELLS, cell, cells - (double)whole};
}

static inline esk_spline_weights weigh_nodes(const lattice_view *view, double t) {
    return view->lattice->filter->interpolates ? esk_catmull_rom(t) : esk_b_spline(t);
}

// Grids and points both blend along x and then along y, through these two, and so get the same bits.

static inline double blend_along_row(const esk_spline_weights *x, const float *nodes) {
    return esk_spline(x, nodes[0], nodes[1], nodes[2], nodes[3]);
}

static inline float blend_rows(const esk_spline_weights *y, double a, double b, double c, double d,
                               esk_interval limits) {
    return (float)esk_clamp(esk_spline(y, a, b, c, d), limits.low, limits.high);
}

/// The columns or the rows of a grid block.
typedef struct lattice_axis {
    int count;
    lattice_place places[ESK_MAX_BLOCK_SIDE];
    esk_spline_weights weights[ESK_MAX_BLOCK_SIDE];
    int first, end; ///< The run of them that lies in the present tile.
} lattice_axis;

static void place_lattice_axis(const lattice_view *view, const double *coordinates, int count, lattice_axis *axis) {
    axis->count = count;
    axis->end = 0;
    for (int i = 0; i < count; i++) {
        axis->places[i] = place_on_lattice(view, coordinates[i]);
        axis->weights[i] = weigh_nodes(view, axis->places[i].share);
    }
}

/// Moves on to the next run and gives its tile; or after the last, starts over and returns false.
static bool next_lattice_run(lattice_axis *axis, int64_t *tile) {
    if (axis->end >= axis->count) {
        axis->end = 0;
        return false;
    }
    axis->first = axis->end;
    *tile = axis->places[axis->first].tile;
    while (axis->end < axis->count && axis->places[axis->end].tile == *tile)
        axis->end++;
    return true;
}

/// Each row of nodes is blended along x once, and kept for as long as the rows of samples need it.
static void sample_lattice_runs(const float *nodes, const lattice_axis *x, const lattice_axis *y, esk_interval limits,
                                float *values) {
    double kept[4][ESK_MAX_BLOCK_SIDE];
    int kept_rows[4] = {-1, -1, -1, -1};
    const int first = x->first, end = x->end;
    for (int j = y->first; j < y->end; j++) {
        const double *rows[4];
        for (int k = 0; k < 4; k++) {
            const int row = y->places[j].cell + k, slot = row % 4;
            const float *along = nodes + (ptrdiff_t)row * LATTICE_TILE_NODES;
            for (int i = first; kept_rows[slot] != row && i < end; i++)
                kept[slot][i] = blend_along_row(&x->weights[i], along + x->places[i].cell);
            kept_rows[slot] = row;
            rows[k] = kept[slot];
        }
        float *out = values + (ptrdiff_t)j * x->count;
        for (int i = first; i < end; i++)
            out[i] = blend_rows(&y->weights[j], rows[0][i], rows[1][i], rows[2][i], rows[3][i], limits);
    }
}

static esk_status sample_lattice_grid(lattice_view *view, const esk_step *step, esk_error *error) {
    lattice_axis x, y;
    place_lattice_axis(view, step->positions->axes[0], step->positions->columns, &x);
    place_lattice_axis(view, step->positions->axes[1], step->positions->rows, &y);
    while (next_lattice_run(&y, &view->tile[1])) {
        while (next_lattice_run(&x, &view->tile[0])) {
            const esk_tile *tile;
            ESK_TRY(fetch_lattice_tile(step->work, view, &tile, error));
            sample_lattice_runs(tile->bytes, &x, &y, view->lattice->filter->limits, step->values);
            esk_tile_release(step->work, tile);
        }
    }
    return ESK_OK;
}

static float sample_lattice_point(const lattice_view *view, const float *nodes, lattice_place x, lattice_place y) {
    const esk_spline_weights across = weigh_nodes(view, x.share), up = weigh_nodes(view, y.share);
    double rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = blend_along_row(&across, &nodes[(y.cell + k) * LATTICE_TILE_NODES + x.cell]);
    return blend_rows(&up, rows[0], rows[1], rows[2], rows[3], view->lattice->filter->limits);
}

static esk_status sample_lattice_points(lattice_view *view, const esk_step *step, esk_error *error) {
    const double *xs = step->positions->axes[0], *ys = step->positions->axes[1];
    esk_tile_rounds rounds;
    for (esk_begin_rounds(&rounds, step); esk_next_round(&rounds);) {
        view->tile[0] = place_on_lattice(view, xs[rounds.next]).tile;
        view->tile[1] = place_on_lattice(view, ys[rounds.next]).tile;
        const esk_tile *tile;
        ESK_TRY(fetch_lattice_tile(step->work, view, &tile, error));
        for (int point; (point = esk_next_in_round(&rounds)) >= 0;) {
            const lattice_place x = place_on_lattice(view, xs[point]), y = place_on_lattice(view, ys[point]);
            if (x.tile == view->tile[0] && y.tile == view->tile[1])
                step->values[point] = sample_lattice_point(view, tile->bytes, x, y);
            else
                esk_put_off(&rounds, point, x.tile, y.tile);
        }
        esk_tile_release(step->work, tile);
    }
    return ESK_OK;
}

static esk_status run_lattice(const void *data, const esk_step *step, esk_error *error) {
    const esk_lattice *lattice = data;
    lattice_view view = {.lattice = lattice, .spacing = lattice->cell};
    for (; 2 * view.spacing <= ESK_MIN(step->positions->detail, WIDEST_LATTICE_SPACING); view.level++)
        view.spacing *= 2;
    view.per_metre = 1 / view.spacing;
    return step->positions->columns > 0 ? sample_lattice_grid(&view, step, error)
                                        : sample_lattice_points(&view, step, error);
}

static void bound_lattice(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                          esk_interval out[3]) {
    (void)positions, (void)inputs;
    out[0] = ((const esk_lattice *)data)->range;
}

static const esk_node_type lattice_type = {.name = "lattice", .run = run_lattice, .bound = bound_lattice};

esk_status esk_add_lattice(const esk_call *call, const esk_lattice *lattice, const esk_value *input,
                           esk_value *result) {
    esk_lattice *kept;
    ESK_TAKE(kept, 1, call->graph->arena, call->error);
    *kept = *lattice;
    esk_node node = {.type = &lattice_type, .data = kept, .reads = {ESK_AXIS_X | ESK_AXIS_Y}, .cost = 60};
    esk_digest_text(&node.settings, lattice->filter->name);
    esk_digest_number(&node.settings, lattice->cell);
    esk_digest_number(&node.settings, lattice->length);
    esk_digest_number(&node.settings, lattice->bearing);
    ESK_TRY(esk_capture_field(call, input, &node, &kept->input));
    kept->settings = node.settings;
    return esk_add_field(call, &node, result);
}
