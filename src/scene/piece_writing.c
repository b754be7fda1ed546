// The end of a remote world that has the recipe: its catalog, and its pieces. docs/serving.md has the layout.
#include "base/arena.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/maths.h"
#include "scene/chunk.h"
#include "scene/map_subject.h"
#include "scene/window.h"
#include "world/feature_squares.h"
#include "world/finest_step.h"
#include "world/pieces.h"
#include "world/world.h"

#include <esker/materials.h>

#include <string.h>

/// A piece of features is left empty if finding them would work through more of their squares than this.
#define MOST_SQUARES_A_PIECE 1024

/// Most records fit this, and the others are written twice.
#define USUAL_RECORD_BYTES 65536

typedef struct piece_draft {
    const esk_world *world;
    esk_piece_key piece;
    esk_arena arena;
    esk_piece_layout layout;
    char identity[33];
    esk_land_codes land;
    esk_refining *work;
    const esk_layer *feature_layer;
    esk_features *found; ///< NULL for none.
} piece_draft;

typedef void record_packer(esk_packer *out, const piece_draft *draft);

static esk_status give_record(piece_draft *draft, record_packer *pack, esk_receiver receiver, esk_error *error) {
    esk_packer out = {.size = USUAL_RECORD_BYTES};
    while (out.size > out.room) {
        out = (esk_packer){.room = out.size};
        ESK_TAKE_RAW(out.bytes, out.room, &draft->arena, error);
        pack(&out, draft);
        esk_end_record(&out);
    }
    return receiver.take(receiver.user, out.bytes, out.size, error);
}

static esk_status lay_out_pieces(const esk_world *world, esk_piece_layout *layout, esk_error *error) {
    const esk_layer *height = esk_layer_of_kind(world, "height", ESK_KIND_FIELD);
    if (!height || height->is_volume)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "pieces need `height` to be a number at each place on the map");
    const esk_materials materials = esk_materials_of(world);
    const esk_layer *wanted[ESK_MOST_LAND_LAYERS] = {height, materials.water, materials.cover,
                                                     materials.biome == materials.cover ? NULL : materials.biome,
                                                     materials.sediment};
    *layout = (esk_piece_layout){.step = esk_finest_step(world)};
    for (size_t n = 0; n < ESK_COUNT(wanted); n++)
        if (wanted[n] && !wanted[n]->is_volume)
            layout->layers[layout->layer_count++] = wanted[n];
    return ESK_OK;
}

/// NULL past the last.
static const esk_layer *features_of_part(const esk_world *world, int part) {
    const esk_layer *layer;
    for (size_t n = 0; (layer = esk_world_layer_at(world, n)); n++)
        if (layer->kind == ESK_KIND_FEATURES && !strchr(layer->name, '.') && --part == 0)
            break;
    return layer;
}

/// The fingerprint is blind to the order of a recipe's lines, which decides the parts and which sediment travels.
static void identify_pieces(piece_draft *draft) {
    esk_digest digest = esk_digest_of(esk_world_describe(draft->world)->fingerprint);
    esk_digest_word(&digest, ESK_REMOTE_VERSION);
    for (int n = 0; n < draft->layout.layer_count; n++)
        esk_digest_text(&digest, draft->layout.layers[n]->name);
    const esk_layer *layer;
    for (int part = 1; (layer = features_of_part(draft->world, part)); part++)
        esk_digest_text(&digest, layer->name);
    esk_spell_digest(digest, draft->identity);
}

// The catalog.

static void pack_catalog_layer(esk_packer *out, const esk_layer *layer) {
    esk_pack_text(out, layer->name);
    esk_pack_byte(out, (uint8_t)layer->kind);
    esk_pack_byte(out, (uint8_t)layer->shape);
    esk_pack_byte(out, layer->has_names);
    esk_pack_number(out, layer->cell, 0);
    esk_pack_count(out, layer->class_count);
    for (size_t n = 0; n < layer->class_count; n++) {
        esk_pack_text(out, layer->classes[n].name);
        esk_pack_word(out, layer->classes[n].color, 3);
    }
    esk_pack_count(out, layer->attribute_count);
    for (size_t n = 0; n < layer->attribute_count; n++)
        esk_pack_text(out, layer->attribute_names[n]);
}

static void pack_catalog(esk_packer *out, const piece_draft *draft) {
    const esk_world_info *info = esk_world_describe(draft->world);
    esk_begin_record(out, &esk_catalog_record);
    esk_pack_text(out, draft->identity);
    esk_pack_word(out, info->seed, 8);
    esk_pack_number(out, draft->layout.step, 0);
    for (int n = 0; n < 2; n++)
        esk_pack_number(out, info->has_extent ? info->extent[n] : 0, 0);
    for (int n = 0; n < 2; n++)
        esk_pack_number(out, info->has_height_range ? info->height_range[n] : 0, 0);
    for (int n = 0; n < draft->layout.layer_count; n++)
        pack_catalog_layer(out, draft->layout.layers[n]);
    const esk_layer *layer;
    for (int part = 1; (layer = features_of_part(draft->world, part)); part++)
        pack_catalog_layer(out, layer);
}

// Land.

static int32_t code_of_sample(float value, double unit) {
    return isnan(value) ? 0 : (int32_t)floor(esk_clamp(value / unit, -ESK_LARGEST_CODE, ESK_LARGEST_CODE - 1) + 0.5);
}

/// Rounding must neither drain a shallow stream nor flood its bank, so a wet sample's ground gives way.
static void keep_wetness(const float *samples, size_t count, int32_t *codes) {
    for (size_t n = 0; n < count; n++)
        if (samples[count + n] > samples[n] && codes[count + n] <= codes[n] && codes[n] > -ESK_LARGEST_CODE)
            codes[n]--;
}

static void round_land_samples(const esk_piece_layout *layout, int level, const float *samples, size_t count,
                               int32_t *codes) {
    for (int n = 0; n < layout->layer_count; n++) {
        const double unit = esk_piece_unit(layout, n, level);
        const bool is_color = layout->layers[n]->kind == ESK_KIND_COLOR;
        int32_t *plane = codes + (size_t)esk_first_plane(layout, n) * count;
        for (size_t k = 0; k < count; k++) {
            const int32_t code = code_of_sample(samples[(size_t)n * count + k], unit);
            plane[k] = is_color ? (int32_t)((uint32_t)code >> 16 & 255) : code;
            if (is_color)
                plane[count + k] = (int32_t)((uint32_t)code >> 8 & 255), plane[2 * count + k] = code & 255;
        }
    }
    if (layout->layer_count > 1 && strcmp(layout->layers[1]->name, "water") == 0)
        keep_wetness(samples, count, codes);
}

/// Samples the piece's square on a level, with its rim. That has `side` samples a side.
static esk_status sample_land_codes(piece_draft *draft, int level, int side, esk_progress progress, int32_t **codes,
                                    esk_error *error) {
    const esk_piece_layout *layout = &draft->layout;
    const size_t count = (size_t)side * (size_t)side;
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = draft->piece.i * (side - 3) - 1, grid.j0 = draft->piece.j * (side - 3) - 1;
    grid.nx = grid.ny = side, grid.step = ldexp(layout->step, level);
    grid.detail = esk_chunk_detail(level, grid.step), grid.progress = progress;
    float *samples;
    esk_layer_buffer buffers[ESK_MOST_LAND_LAYERS];
    ESK_TAKE_RAW(samples, (size_t)layout->layer_count * count, &draft->arena, error);
    ESK_TAKE_RAW(*codes, (size_t)esk_first_plane(layout, layout->layer_count) * count, &draft->arena, error);
    for (int n = 0; n < layout->layer_count; n++)
        buffers[n] = (esk_layer_buffer){layout->layers[n]->name, samples + (size_t)n * count};
    ESK_TRY(esk_sample_margin(draft->world, buffers, (size_t)layout->layer_count, &grid, error));
    round_land_samples(layout, level, samples, count, *codes);
    return ESK_OK;
}

static void pack_land_piece(esk_packer *out, const piece_draft *draft) {
    esk_begin_piece(out, draft->identity, draft->piece);
    esk_range_coder coder = esk_begin_range_coder(out, NULL);
    esk_code_land(&coder, &draft->layout, &draft->land, draft->work);
    esk_end_range_coder(&coder);
}

/// By the first law, the parent's samples here are those that the other end was sent, whenever that was.
static esk_status draft_land_piece(piece_draft *draft, esk_progress progress, esk_error *error) {
    const int level = draft->piece.level;
    esk_stage coarse = {progress, 0, 0.2}, fine = {progress, 0.2, 1};
    int32_t *quarters = NULL;
    if (level < ESK_ROOT_PIECE_LEVEL)
        ESK_TRY(sample_land_codes(draft, level + 1, ESK_QUARTER_SIDE, esk_stage_progress(&coarse), &quarters, error));
    draft->land = (esk_land_codes){NULL, quarters, ESK_QUARTER_SIDE};
    ESK_TAKE(draft->work, 1, &draft->arena, error);
    return sample_land_codes(draft, level, ESK_PIECE_SIDE, esk_stage_progress(&fine), &draft->land.codes, error);
}

// Features.

/// Rounding down keeps a vertex in its piece.
static void pack_piece_vertex(esk_packer *out, esk_vertex vertex, double unit, int64_t pen[3]) {
    const double coordinates[3] = {vertex.x, vertex.y, vertex.z};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t code = (int64_t)floor(esk_clamp(coordinates[axis] / unit, -0x1p52, 0x1p52));
        const int64_t stride = code - pen[axis];
        esk_pack_count(out, stride < 0 ? 2 * (uint64_t)-stride - 1 : 2 * (uint64_t)stride);
        pen[axis] = code;
    }
}

static double as_float(double number) {
    return fabs(number) < 0x1p24 ? (float)number : number;
}

static void pack_feature_piece(esk_packer *out, const piece_draft *draft) {
    const esk_layer *layer = draft->feature_layer;
    const double unit = ldexp(draft->layout.step / ESK_VERTEX_PARTS, draft->piece.level);
    esk_begin_piece(out, draft->identity, draft->piece);
    int64_t pen[3] = {0};
    const esk_feature *feature, *before = NULL;
    for (size_t n = 0; draft->found && (feature = esk_feature_at(draft->found, n)); n++, before = feature) {
        esk_pack_word(out, feature->id, 8);
        esk_pack_count(out, feature->vertex_count);
        esk_pack_count(out, feature->ring_count);
        for (size_t k = 0; k < feature->vertex_count; k++)
            pack_piece_vertex(out, feature->vertices[k], unit, pen);
        for (size_t k = 0; k < feature->ring_count; k++)
            esk_pack_count(out, feature->ring_ends[k]);
        for (size_t k = 0; k < layer->attribute_count; k++)
            esk_pack_number(out, as_float(feature->attributes[k]), before ? as_float(before->attributes[k]) : 0);
        if (layer->has_names)
            esk_pack_text(out, feature->name ? feature->name : "");
    }
}

static esk_interval side_of_piece(int64_t index, double width) {
    return (esk_interval){esk_clamp((double)index * width, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE),
                          esk_clamp((double)(index + 1) * width, -ESK_MAX_COORDINATE, ESK_MAX_COORDINATE)};
}

static esk_status draft_feature_piece(piece_draft *draft, esk_progress progress, esk_error *error) {
    const esk_piece_key piece = draft->piece;
    draft->feature_layer = features_of_part(draft->world, piece.part);
    const double width = esk_piece_width(draft->layout.step, draft->feature_layer, piece.level);
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = side_of_piece(piece.i, width), query.y = side_of_piece(piece.j, width);
    query.detail = esk_chunk_detail(piece.level, ldexp(draft->layout.step, piece.level)), query.progress = progress;
    if (piece.level > 0 &&
        esk_feature_squares_within(draft->world, draft->feature_layer, width, query.detail) > MOST_SQUARES_A_PIECE)
        return ESK_OK;
    return esk_find_features(draft->world, draft->feature_layer->name, &query, &draft->found, error);
}

// The calls.

bool esk_has_piece(const esk_world *world, esk_piece_key piece) {
    esk_piece_layout layout;
    if (!world || lay_out_pieces(world, &layout, NULL) != ESK_OK || piece.part < 0 ||
        (piece.part > 0 && !features_of_part(world, piece.part)) || piece.level < 0 ||
        piece.level > ESK_MAX_PIECE_LEVEL)
        return false;
    const esk_layer *features = piece.part > 0 ? features_of_part(world, piece.part) : NULL;
    const int64_t last = (int64_t)(ESK_MAX_COORDINATE / esk_piece_width(layout.step, features, piece.level));
    return piece.i >= -last - 1 && piece.i <= last && piece.j >= -last - 1 && piece.j <= last;
}

/// With NULL `piece`, the record is the catalog.
static esk_status draft_and_give(piece_draft *draft, const esk_piece_key *piece, esk_progress progress,
                                 esk_receiver receiver, esk_error *error) {
    ESK_TRY(lay_out_pieces(draft->world, &draft->layout, error));
    identify_pieces(draft);
    if (!piece)
        return give_record(draft, pack_catalog, receiver, error);
    if (!esk_has_piece(draft->world, *piece))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world has no such piece");
    draft->piece = *piece;
    ESK_TRY((piece->part == 0 ? draft_land_piece : draft_feature_piece)(draft, progress, error));
    return give_record(draft, piece->part == 0 ? pack_land_piece : pack_feature_piece, receiver, error);
}

static esk_status write_remote_record(const esk_world *world, const esk_piece_key *piece, esk_progress progress,
                                      esk_receiver receiver, esk_error *error) {
    if (!world || !receiver.take)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world or the receiver is NULL");
    piece_draft draft = {.world = world, .arena.memory = esk_world_memory(world)};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = draft_and_give(&draft, piece, progress, receiver, error);
    esk_float_mode_leave(mode);
    esk_features_destroy(draft.found);
    esk_arena_clear(&draft.arena);
    return status;
}

esk_status esk_write_catalog(const esk_world *world, esk_receiver receiver, esk_error *error) {
    return write_remote_record(world, NULL, (esk_progress){0}, receiver, error);
}

esk_status esk_write_piece(const esk_world *world, esk_piece_key piece, const esk_progress *progress,
                           esk_receiver receiver, esk_error *error) {
    return write_remote_record(world, &piece, esk_given_progress(progress), receiver, error);
}
