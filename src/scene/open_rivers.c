#include "scene/open_rivers.h"

#include "base/error.h"
#include "base/maths.h"
#include "geometry/polylines.h"
#include "scene/map_subject.h"
#include "world/world.h"

/// In steps: the longest piece, and how far dry ground stands above one that it buries.
#define LONGEST_RIVER_PIECE 2.0
#define RIVER_BURIAL 0.05

#define MOST_PIECES_IN_SEGMENT 0x1p50

/// Narrows the shares of the way from `from` to `to` to those that lie beside `count` samples from `first` on.
static void keep_shares_beside(double from, double to, double first, int count, double step, double margin,
                               esk_interval *shares) {
    const double low = first - margin * step - from, high = first + (count - 1 + margin) * step - from;
    if (to == from) {
        shares->high = low <= 0 && high >= 0 ? shares->high : -1;
        return;
    }
    shares->low = ESK_MAX(shares->low, (to > from ? low : high) / (to - from));
    shares->high = ESK_MIN(shares->high, (to > from ? high : low) / (to - from));
}

static esk_status cut_river_segment(const esk_feature *river, size_t segment, const esk_grid *grid, double margin,
                                    esk_arena *arena, esk_river_pieces *pieces, esk_error *error) {
    const esk_vertex a = river->vertices[segment], b = river->vertices[segment + 1];
    const double step = grid->step;
    esk_interval shares = {0, 1};
    keep_shares_beside(a.x, b.x, (double)grid->i0 * step + grid->x_offset, grid->nx, step, margin, &shares);
    keep_shares_beside(a.y, b.y, (double)grid->j0 * step + grid->y_offset, grid->ny, step, margin, &shares);
    if (shares.low > shares.high)
        return ESK_OK;
    const double count =
        esk_clamp(ceil(esk_vertex_distance(a, b) / (LONGEST_RIVER_PIECE * step)), 1, MOST_PIECES_IN_SEGMENT);
    const int64_t last = (int64_t)ESK_MIN(shares.high * count, count - 1);
    for (int64_t n = (int64_t)(shares.low * count); n <= last; n++)
        ESK_PUSH(*pieces, arena, error,
                 (esk_river_piece){river, segment, esk_vertex_between(a, b, (double)n / count),
                                   (double)(n + 1) < count ? esk_vertex_between(a, b, (double)(n + 1) / count) : b});
    return ESK_OK;
}

static bool has_river_heights(const esk_feature *river) {
    for (size_t n = 0; n < river->vertex_count; n++)
        if (river->vertices[n].z != 0)
            return true;
    return false;
}

static esk_status drop_buried_pieces(const esk_world *world, const esk_grid *grid, esk_arena *arena,
                                     esk_river_pieces *pieces, esk_error *error) {
    const size_t count = pieces->count;
    double *x, *y;
    float *ground, *water;
    ESK_TAKE_RAW(x, count, arena, error);
    ESK_TAKE_RAW(y, count, arena, error);
    ESK_TAKE_RAW(ground, count, arena, error);
    ESK_TAKE_RAW(water, count, arena, error);
    for (size_t n = 0; n < count; n++) {
        const esk_vertex middle = esk_vertex_between(pieces->items[n].from, pieces->items[n].to, 0.5);
        x[n] = esk_clamp(middle.x, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
        y[n] = esk_clamp(middle.y, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE);
    }
    const esk_points points = {sizeof points, count, x, y, NULL, grid->detail, grid->progress, grid->cached_only};
    const esk_layer_buffer buffers[] = {{"height", ground}, {"water", water}};
    ESK_TRY(esk_sample_points_layers(world, buffers, ESK_COUNT(buffers), &points, error));
    pieces->count = 0;
    for (size_t n = 0; n < count; n++) {
        const esk_river_piece piece = pieces->items[n];
        const double cover = ground[n] - (piece.from.z + piece.to.z) / 2;
        if (!(ground[n] >= water[n] && cover > RIVER_BURIAL * grid->step && has_river_heights(piece.river)))
            pieces->items[pieces->count++] = piece;
    }
    return ESK_OK;
}

/// A served world has only its samples, and a narrow river runs between them.
static bool shows_river_beds(const esk_world *world) {
    return esk_layer_of_kind(world, "height", ESK_KIND_FIELD) && esk_layer_of_kind(world, "water", ESK_KIND_FIELD) &&
           !esk_is_world_remote(world);
}

esk_status esk_cut_open_rivers(const esk_world *world, const esk_features *rivers, const esk_grid *grid, double margin,
                               esk_arena *arena, esk_river_pieces *pieces, esk_error *error) {
    *pieces = (esk_river_pieces){0};
    const esk_feature *river;
    for (size_t n = 0; (river = esk_feature_at(rivers, n)); n++)
        for (size_t segment = 0; segment + 1 < river->vertex_count; segment++)
            ESK_TRY(cut_river_segment(river, segment, grid, margin, arena, pieces, error));
    return pieces->count > 0 && shows_river_beds(world) ? drop_buried_pieces(world, grid, arena, pieces, error)
                                                        : ESK_OK;
}
