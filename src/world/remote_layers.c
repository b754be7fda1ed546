// Reading a remote world's layers from pieces, which are tiles of its cache: fetched once, however many threads ask.
#include "world/remote.h"

#include "base/maths.h"
#include "graph/cache.h"
#include "recipe/source.h"

#include <string.h>

/// A feature that meets the world may stray beyond it, but not by this much.
#define FURTHEST_VERTEX (4 * ESK_MAX_COORDINATE)

typedef struct piece_order {
    const esk_remote *remote;
    esk_piece_key piece;

    // While it is made.
    const esk_work *work;
    const esk_tile *parent;
    esk_tile *tile;
} piece_order;

static esk_status fetch_piece_tile(const esk_remote *remote, const esk_work *work, esk_piece_key piece,
                                   const esk_tile **tile, esk_error *error);

static esk_status refuse_damaged_piece(esk_error *error) {
    return ESK_FAIL(error, ESK_ERROR_READ, "this is a piece of a world that is damaged: its parts do not add up");
}

static esk_status decode_land_piece(const piece_order *order, esk_unpacker *in, esk_error *error) {
    const esk_piece_layout *layout = &order->remote->layout;
    const size_t planes = (size_t)esk_first_plane(layout, layout->layer_count);
    ESK_TRY(esk_tile_reserve(order->work, planes * (size_t)ESK_PIECE_SAMPLES * sizeof(int32_t), order->tile, error));
    esk_refining *room = esk_allocate(order->work->machine->memory, 1, sizeof *room, error);
    if (!room)
        return ESK_ERROR_MEMORY;
    const size_t quarter =
        ((uint64_t)order->piece.i % 2 + (uint64_t)order->piece.j % 2 * ESK_PIECE_SIDE) * (ESK_PIECE_CELLS / 2);
    const esk_land_codes land = {
        order->tile->bytes, order->parent ? (const int32_t *)order->parent->bytes + quarter : NULL, ESK_PIECE_SIDE};
    esk_range_coder coder = esk_begin_range_coder(NULL, in);
    esk_code_land(&coder, layout, &land, memset(room, 0, sizeof *room));
    esk_release(order->work->machine->memory, room);
    return esk_has_range_coder_ended(&coder) ? ESK_OK : refuse_damaged_piece(error);
}

/// Land is kept as its codes, and features as they came, with one byte after them so that no tile is empty.
static esk_status take_piece(void *user, const void *bytes, size_t size, esk_error *error) {
    const piece_order *order = user;
    esk_unpacker in;
    if (order->tile->bytes)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the fetcher gave one piece twice");
    ESK_TRY(esk_open_piece(bytes, size, order->remote->identity, order->piece, &in, error));
    if (order->piece.part == 0)
        return decode_land_piece(order, &in, error);
    ESK_TRY(esk_tile_reserve(order->work, in.left + 1, order->tile, error));
    memcpy(order->tile->bytes, in.bytes, in.left);
    return ESK_OK;
}

static esk_status make_piece_tile(const void *context, const esk_work *work, esk_tile *tile, esk_error *error) {
    piece_order order = *(const piece_order *)context;
    order.work = work, order.tile = tile;
    if (order.piece.part == 0 && order.piece.level < ESK_ROOT_PIECE_LEVEL)
        ESK_TRY(fetch_piece_tile(order.remote, work, esk_parent_piece(order.piece), &order.parent, error));
    const esk_fetcher *fetcher = &order.remote->fetcher;
    esk_error failure = {.message = "the fetcher gave nothing"};
    const esk_status status =
        fetcher->fetch(fetcher->user, order.piece, work->pulse, (esk_receiver){take_piece, &order}, &failure);
    esk_tile_release(work, order.parent);
    if (status == ESK_OK && tile->bytes)
        return ESK_OK;
    const esk_status cause = status == ESK_OK ? ESK_ERROR_READ : status;
    return ESK_FAIL(error, cause, "%s", failure.message);
}

static esk_status fetch_piece_tile(const esk_remote *remote, const esk_work *work, esk_piece_key piece,
                                   const esk_tile **tile, esk_error *error) {
    esk_digest settings = esk_digest_of(remote->identity);
    esk_digest_word(&settings, (uint64_t)piece.part);
    const piece_order order = {.remote = remote, .piece = piece};
    return esk_tile_fetch(
        work, &(esk_tile_order){esk_tile_key(settings, piece.level, piece.i, piece.j), make_piece_tile, &order}, tile,
        error);
}

static int remote_level_for(const void *data, double detail) {
    const esk_remote_layer *layer = data;
    int level = 0;
    while (level < ESK_MAX_PIECE_LEVEL && ldexp(layer->remote->layout.step, level + 2) <= detail)
        level++;
    return level;
}

// Land.

/// Between samples a field is bilinear, and a class or a colour is that of the nearest.
static float value_in_piece(const esk_layer *layer, const int32_t *plane, double u, double v, double unit) {
    if (layer->kind > ESK_KIND_FIELD) {
        const int32_t *at = plane + (ptrdiff_t)floor(v + 1.5) * ESK_PIECE_SIDE + (ptrdiff_t)floor(u + 1.5);
        if (layer->kind == ESK_KIND_CATEGORY)
            return (float)esk_clamp(*at, 0, (double)layer->class_count - 1);
        const ptrdiff_t next = (ptrdiff_t)ESK_PIECE_SAMPLES;
        return (float)((at[0] & 255) << 16 | (at[next] & 255) << 8 | (at[2 * next] & 255));
    }
    const double i = ESK_MIN(floor(u), ESK_PIECE_CELLS), j = ESK_MIN(floor(v), ESK_PIECE_CELLS);
    const int32_t *at = plane + (ptrdiff_t)(j + 1) * ESK_PIECE_SIDE + (ptrdiff_t)(i + 1), *above = at + ESK_PIECE_SIDE;
    const double south = at[0] + (u - i) * (at[1] - at[0]), north = above[0] + (u - i) * (above[1] - above[0]);
    return (float)(unit * (south + (v - j) * (north - south)));
}

static bool piece_reaches(int64_t index, double samples) {
    const double within = samples - (double)index * ESK_PIECE_CELLS;
    return within >= -1 && within <= ESK_PIECE_CELLS + 1;
}

/// Pieces overlap by their rims, and agree there. A block that begins on a rim, as a chunk does, goes by its middle, so
/// that one piece serves for all of it.
static int64_t piece_along(double samples, double middle) {
    const int64_t usual = (int64_t)floor(middle / ESK_PIECE_CELLS);
    return piece_reaches(usual, samples) ? usual : (int64_t)floor(samples / ESK_PIECE_CELLS);
}

static esk_status run_remote_land(const void *data, const esk_step *step, esk_error *error) {
    const esk_remote_layer *layer = data;
    const esk_piece_layout *layout = &layer->remote->layout;
    const esk_positions *at = step->positions;
    esk_piece_key piece = {.level = remote_level_for(layer, at->detail)};
    const double spacing = ldexp(layout->step, piece.level), unit = esk_piece_unit(layout, layer->index, piece.level);
    const ptrdiff_t first = (ptrdiff_t)esk_first_plane(layout, layer->index) * (ptrdiff_t)ESK_PIECE_SAMPLES;
    const double middle[2] = {at->axes[0][at->columns / 2] / spacing, at->axes[1][at->rows / 2] / spacing};
    const esk_tile *tile = NULL;
    for (int n = 0; n < step->count; n++) {
        const double u = at->axes[0][at->columns ? n % at->columns : n] / spacing;
        const double v = at->axes[1][at->columns ? n / at->columns : n] / spacing;
        if (!tile || !piece_reaches(piece.i, u) || !piece_reaches(piece.j, v)) {
            esk_tile_release(step->work, tile);
            piece.i = piece_along(u, middle[0]), piece.j = piece_along(v, middle[1]);
            ESK_TRY(fetch_piece_tile(layer->remote, step->work, piece, &tile, error));
        }
        step->values[n] =
            value_in_piece(layer->layer, (const int32_t *)tile->bytes + first, u - (double)piece.i * ESK_PIECE_CELLS,
                           v - (double)piece.j * ESK_PIECE_CELLS, unit);
    }
    esk_tile_release(step->work, tile);
    return ESK_OK;
}

static void bound_remote_land(const void *data, const esk_interval positions[3], const esk_interval *inputs,
                              esk_interval out[3]) {
    (void)positions, (void)inputs;
    const esk_remote_layer *layer = data;
    const double most = ESK_LARGEST_CODE * esk_piece_unit(&layer->remote->layout, layer->index, ESK_MAX_PIECE_LEVEL);
    out[0] = (esk_interval){-most, most};
}

const esk_node_type esk_remote_land_type = {.name = "remote", .run = run_remote_land, .bound = bound_remote_land};

// Features.

static bool is_utf8_name(const char *text) {
    size_t length = 1;
    for (size_t left = strlen(text); left > 0 && length > 0; left -= length, text += length)
        length = esk_utf8_length((const unsigned char *)text, left);
    return length > 0;
}

typedef struct feature_unpacking {
    const esk_layer *layer;
    esk_unpacker in;
    double unit;
    uint64_t pen[3];
    double *attributes; ///< Those of the last feature.
    esk_arena arena;
} feature_unpacking;

static double unpack_piece_coordinate(feature_unpacking *from, int axis) {
    const uint64_t stride = esk_unpack_count(&from->in);
    from->pen[axis] += stride % 2 ? ~(stride / 2) : stride / 2;
    return (double)(int64_t)from->pen[axis] * from->unit;
}

static bool are_sound_rings(const esk_feature *feature) {
    size_t begin = 0;
    for (size_t n = 0; n < feature->ring_count; begin = feature->ring_ends[n++])
        if (feature->ring_ends[n] <= begin)
            return false;
    return feature->ring_count == 0 || begin == feature->vertex_count;
}

/// Whether it keeps the promises of <esker/features.h>, on which whatever draws or writes it relies.
static bool is_sound_feature(const esk_layer *layer, const esk_feature *feature) {
    for (const esk_vertex *at = feature->vertices; at < feature->vertices + feature->vertex_count; at++)
        if (fabs(at->x) > FURTHEST_VERTEX || fabs(at->y) > FURTHEST_VERTEX)
            return false;
    return (layer->shape != ESK_SHAPE_POINT || feature->vertex_count == 1) && are_sound_rings(feature) &&
           (!feature->name || is_utf8_name(feature->name));
}

static esk_status unpack_piece_feature(feature_unpacking *from, esk_feature *feature, esk_error *error) {
    esk_unpacker *in = &from->in;
    const esk_layer *layer = from->layer;
    const uint64_t id = esk_unpack_word(in, 8), vertex_count = esk_unpack_count(in), ring_count = esk_unpack_count(in);
    if (vertex_count == 0 || vertex_count > in->left / 3 || ring_count > vertex_count ||
        (ring_count > 0) != (layer->shape == ESK_SHAPE_POLYGON))
        return refuse_damaged_piece(error);
    esk_vertex *vertices;
    size_t *ring_ends;
    ESK_TAKE(vertices, (size_t)vertex_count, &from->arena, error);
    ESK_TAKE(ring_ends, (size_t)ring_count, &from->arena, error);
    for (size_t n = 0; n < vertex_count; n++) {
        vertices[n].x = unpack_piece_coordinate(from, 0);
        vertices[n].y = unpack_piece_coordinate(from, 1);
        vertices[n].z = unpack_piece_coordinate(from, 2);
    }
    for (size_t n = 0; n < ring_count; n++)
        ring_ends[n] = esk_unpack_up_to(in, (size_t)vertex_count);
    for (size_t n = 0; n < layer->attribute_count; n++)
        from->attributes[n] = esk_unpack_number(in, from->attributes[n]);
    const char *name = layer->has_names ? esk_unpack_text(in) : "";
    *feature = (esk_feature){
        id, vertices, (size_t)vertex_count, ring_ends, (size_t)ring_count, from->attributes, *name ? name : NULL};
    return in->has_failed || !is_sound_feature(layer, feature) ? refuse_damaged_piece(error) : ESK_OK;
}

/// A piece holds every feature that meets it. Of those that have one, only the piece where the feature's box and the
/// query first overlap gives it.
static esk_status emit_piece_features(feature_unpacking *from, esk_piece_key piece, double width,
                                      esk_feature_sink *sink, esk_error *error) {
    const esk_area wanted = esk_wanted_area(sink);
    ESK_TAKE(from->attributes, from->layer->attribute_count, &from->arena, error);
    while (from->in.left > 0) {
        esk_feature feature;
        ESK_TRY(unpack_piece_feature(from, &feature, error));
        const esk_area box = esk_feature_area(NULL, &feature);
        if (floor(ESK_MAX(box.x.low, wanted.x.low) / width) == (double)piece.i &&
            floor(ESK_MAX(box.y.low, wanted.y.low) / width) == (double)piece.j)
            ESK_TRY(esk_emit_feature(sink, &feature, error));
    }
    return ESK_OK;
}

static esk_status list_remote_features(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                                       esk_feature_sink *sink, esk_error *error) {
    const esk_remote_layer *layer = data;
    const esk_piece_key piece = {layer->index, remote_level_for(layer, detail), i, j};
    const double step = layer->remote->layout.step, width = esk_piece_width(step, layer->layer, piece.level);
    const esk_area wanted = esk_wanted_area(sink);
    if ((double)i * width >= wanted.x.high || (double)j * width >= wanted.y.high)
        return ESK_OK;
    const esk_tile *tile;
    ESK_TRY(fetch_piece_tile(layer->remote, work, piece, &tile, error));
    feature_unpacking from = {.layer = layer->layer,
                              .in = {tile->bytes, tile->size - 1, false},
                              .unit = ldexp(step / ESK_VERTEX_PARTS, piece.level),
                              .arena.memory = work->machine->memory};
    const esk_status status = emit_piece_features(&from, piece, width, sink, error);
    esk_arena_clear(&from.arena);
    esk_tile_release(work, tile);
    return status;
}

esk_feature_source esk_remote_features(const esk_remote_layer *layer) {
    return (esk_feature_source){.shape = layer->layer->shape,
                                .attribute_names = layer->layer->attribute_names,
                                .attribute_count = layer->layer->attribute_count,
                                .square = esk_piece_width(layer->remote->layout.step, layer->layer, 0),
                                .list = list_remote_features,
                                .data = layer,
                                .level_for = remote_level_for,
                                .has_names = layer->layer->has_names};
}
