#include "ops/raster_field.h"

#include "base/maths.h"
#include "graph/cache.h"
#include "ops/tile_rounds.h"

/// A tile has the nodes of its cells, and one more before and two after, so that any sample needs one tile alone.
#define RASTER_TILE_CELLS 128
#define RASTER_TILE_NODES (RASTER_TILE_CELLS + 3)

/// A position this near to a sample, in cells, is on it: rounding must not blur a file on its own grid.
#define ON_SAMPLE_CELLS 0x1p-20

/// One level of a raster, and the tile of it that is wanted.
typedef struct raster_view {
    const esk_raster_field *field;
    int level, counts[2];
    double shrinkage; ///< This level's cells in one of the file's.
    int tile[2];
} raster_view;

/// Gives the node past the end of a line of `count` the value that keeps the slope there.
static void extend_line(float *end, ptrdiff_t outwards, int count) {
    end[outwards] = count > 1 ? (float)(2.0 * end[0] - end[-outwards]) : end[0];
}

/// `held` is the part of the tile that lies within the level.
static void extend_raster_tile(const raster_view *view, const esk_sheet *nodes, esk_raster_window held) {
    const esk_raster_window all = nodes->window;
    const int last_column = held.column + held.width - 1, last_row = held.row + held.height - 1;
    for (int row = held.row; row <= last_row; row++) {
        if (all.column < 0)
            extend_line(esk_sheet_at(nodes, 0, row), -1, view->counts[0]);
        if (held.column + held.width < all.column + all.width)
            extend_line(esk_sheet_at(nodes, last_column, row), 1, view->counts[0]);
    }
    for (int column = all.column; column < all.column + all.width; column++) {
        if (all.row < 0)
            extend_line(esk_sheet_at(nodes, column, 0), -RASTER_TILE_NODES, view->counts[1]);
        if (held.row + held.height < all.row + all.height)
            extend_line(esk_sheet_at(nodes, column, last_row), RASTER_TILE_NODES, view->counts[1]);
    }
}

static esk_status make_raster_tile(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    const raster_view *view = context;
    const esk_pyramid *pyramid = &view->field->pyramid;
    ESK_TRY(esk_tile_reserve(work, sizeof(float[RASTER_TILE_NODES][RASTER_TILE_NODES]), tile, error));
    const esk_sheet nodes = {{view->tile[0] * RASTER_TILE_CELLS - 1, view->tile[1] * RASTER_TILE_CELLS - 1,
                              RASTER_TILE_NODES, RASTER_TILE_NODES},
                             tile->bytes};
    esk_arena arena = {.memory = work->machine->memory};
    esk_sheet held;
    esk_status status =
        esk_take_sheet(esk_window_overlap(nodes.window, esk_pyramid_level(pyramid, view->level)), &arena, &held, error);
    if (status == ESK_OK)
        status = esk_read_pyramid(pyramid, work, view->level, &held, error);
    if (status == ESK_OK) {
        esk_copy_sheet(&held, &nodes);
        extend_raster_tile(view, &nodes, held.window);
    }
    esk_arena_clear(&arena);
    return status;
}

/// Where a coordinate lies along one axis.
typedef struct raster_place {
    bool is_outside;
    int tile, cell;    ///< `cell` is within the tile, and also the first of the four nodes that it reads.
    double weights[4]; ///< Of those.
} raster_place;

static inline raster_place place_on_raster(const raster_view *view, int axis, double coordinate) {
    const esk_file_grid *grid = &view->field->grid;
    const double last = grid->counts[axis] - 1, along = (coordinate - grid->origin[axis]) / grid->cell[axis];
    const double samples = axis == 0 ? along : last - along;
    const double cells = esk_clamp((samples + 0.5) * view->shrinkage - 0.5, 0, view->counts[axis] - 1);
    const int whole = (int)(cells + ON_SAMPLE_CELLS);
    const double t = cells - whole > ON_SAMPLE_CELLS ? cells - whole : 0, s = 1 - t;
    return (raster_place){
        view->field->has_outside && !(samples >= -0.5 && samples <= last + 0.5),
        whole / RASTER_TILE_CELLS,
        whole % RASTER_TILE_CELLS,
        {-0.5 * t * s * s, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t}};
}

static inline float blend_raster_nodes(const float *nodes, const raster_place *x, const raster_place *y,
                                       esk_interval limits) {
    double sum = 0;
    for (int k = 0; k < 4; k++) {
        const float *row = &nodes[(y->cell + k) * RASTER_TILE_NODES + x->cell];
        sum += y->weights[k] *
               ((x->weights[0] * row[0] + x->weights[1] * row[1]) + (x->weights[2] * row[2] + x->weights[3] * row[3]));
    }
    return (float)esk_clamp(sum, limits.low, limits.high);
}

typedef struct raster_block {
    const esk_step *step;
    esk_tile_rounds rounds;
    raster_place grid_places[2][ESK_MAX_BLOCK_SIDE]; ///< Of a grid's columns and rows.
} raster_block;

/// Writes the round's samples that lie in the same tile as the first that needs one, and fetches it into `tile`.
static esk_status sample_raster_tile(raster_view *view, raster_block *block, const esk_tile **tile, esk_error *error) {
    const esk_positions *positions = block->step->positions;
    const int columns = positions->columns;
    for (int sample; (sample = esk_next_in_round(&block->rounds)) >= 0;) {
        const raster_place x =
            columns ? block->grid_places[0][sample % columns] : place_on_raster(view, 0, positions->axes[0][sample]);
        const raster_place y =
            columns ? block->grid_places[1][sample / columns] : place_on_raster(view, 1, positions->axes[1][sample]);
        if (x.is_outside || y.is_outside) {
            block->step->values[sample] = view->field->outside;
            continue;
        }
        if (!*tile) {
            view->tile[0] = x.tile, view->tile[1] = y.tile;
            const esk_digest key = esk_tile_key(view->field->tiles, view->level, x.tile, y.tile);
            ESK_TRY(esk_tile_fetch(block->step->work, &(esk_tile_order){key, make_raster_tile, view}, tile, error));
        }
        if (x.tile == view->tile[0] && y.tile == view->tile[1])
            block->step->values[sample] = blend_raster_nodes((*tile)->bytes, &x, &y, view->field->limits);
        else
            esk_put_off(&block->rounds, sample, x.tile, y.tile);
    }
    return ESK_OK;
}

/// The coarsest level that has two cells in a feature of the size `detail`.
static raster_view view_raster(const esk_raster_field *field, double detail) {
    const double finest = 2 * ESK_MIN(field->grid.cell[0], field->grid.cell[1]);
    raster_view view = {.field = field, .shrinkage = 1};
    for (const int top = esk_pyramid_top(&field->pyramid); view.level < top && 2 * finest <= detail * view.shrinkage;)
        view.level++, view.shrinkage /= 2;
    const esk_raster_window level = esk_pyramid_level(&field->pyramid, view.level);
    view.counts[0] = level.width, view.counts[1] = level.height;
    return view;
}

static esk_status run_raster_field(const void *data, const esk_step *step, esk_error *error) {
    const esk_positions *positions = step->positions;
    raster_view view = view_raster(data, positions->detail);
    raster_block block;
    block.step = step;
    for (int axis = 0; axis < 2; axis++)
        for (int n = 0; n < (axis == 0 ? positions->columns : positions->rows); n++)
            block.grid_places[axis][n] = place_on_raster(&view, axis, positions->axes[axis][n]);
    for (esk_begin_rounds(&block.rounds, step); esk_next_round(&block.rounds);) {
        const esk_tile *tile = NULL;
        ESK_TRY(sample_raster_tile(&view, &block, &tile, error));
        esk_tile_release(step->work, tile);
    }
    return ESK_OK;
}

static void bound_raster_field(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                               esk_interval out[3]) {
    (void)positions, (void)inputs;
    const esk_raster_field *field = data;
    out[0] = field->has_outside ? esk_hull(field->limits, esk_between(field->outside, field->outside)) : field->limits;
}

static const esk_node_type raster_field_type = {
    .name = "raster file", .run = run_raster_field, .bound = bound_raster_field};

esk_status esk_add_raster_field(const esk_call *call, const esk_raster_field *field, esk_value *result) {
    const esk_raster_file *file = &field->pyramid.raster->file;
    esk_raster_field *kept;
    ESK_TAKE(kept, 1, call->graph->arena, call->error);
    *kept = *field;
    kept->tiles = esk_pyramid_digest(&field->pyramid);
    kept->limits = esk_round_ends(field->pyramid.marks_data ? (esk_interval){file->void_count == 0, 1}
                                                            : (esk_interval){file->low, file->high});
    esk_node node = {.type = &raster_field_type,
                     .data = kept,
                     .settings = kept->tiles,
                     .reads = {ESK_AXIS_X | ESK_AXIS_Y},
                     .cost = 60};
    const double parts[] = {field->grid.cell[0], field->grid.cell[1], field->grid.origin[0], field->grid.origin[1],
                            field->has_outside,  field->outside,      kept->limits.low,      kept->limits.high};
    for (size_t n = 0; n < ESK_COUNT(parts); n++)
        esk_digest_number(&node.settings, parts[n] + 0.0);
    return esk_add_field(call, &node, result);
}

double esk_file_grid_extent(const esk_file_grid *grid, int axis) {
    const double first = grid->origin[axis], last = first + (grid->counts[axis] - 1) * grid->cell[axis];
    return ESK_MAX(2 * esk_magnitude((esk_interval){first, last}), grid->cell[axis]);
}

const esk_raster_field *esk_raster_field_of(const esk_node *node) {
    return node->type == &raster_field_type && node->domain == ESK_REQUESTED_POSITIONS ? node->data : NULL;
}

const esk_file_grid *esk_file_grid_of(const esk_node *node) {
    const esk_raster_field *field = esk_raster_field_of(node);
    return field ? &field->grid : NULL;
}
