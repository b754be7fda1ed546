#include "tiles.h"

#include "caves.h"

#include <stdlib.h>
#include <string.h>

/// A tile fades in only once its parent has, so one that keeps a child waiting takes less long.
#define HURRIED_FADE_SECONDS 0.12

typedef struct tile {
    piece piece;
    int slot;
    double fade;
    mesh *caves;     ///< CAVE_MESHES of them, or NULL.
    bool is_leaving; ///< Its chunk has gone, and its caves are fading out.
} tile;

static void remove_tile(tiles *all, tile *removed) {
    for (int n = 0; n < CAVE_MESHES && removed->caves; n++) {
        all->bytes -= removed->caves[n].bytes;
        mesh_free(&removed->caves[n]);
    }
    free(removed->caves);
    all->unfinished -= removed->piece.job != NULL;
    all->has_changed = true;
    pieces_remove(&all->table, &removed->piece);
}

static esk_status order_tile(tiles *all, const commission *by, const esk_chunk *chunk, esk_error *error) {
    tile *ordered = pieces_find(&all->table, chunk->key);
    if (!ordered) {
        if (!(ordered = pieces_add(&all->table, chunk->key, sizeof *ordered)))
            return out_of_memory(error);
        ordered->slot = NO_SLOT;
    }
    ordered->is_leaving = false;
    job *work =
        by->land->has_caves ? cave_job_new(chunk, &all->falsely) : painting_new(by->land->stream, chunk, &all->falsely);
    if (!work)
        return out_of_memory(error);
    SCENE_TRY(workshop_add(by, work, error));
    all->unfinished += ordered->piece.job == NULL;
    job_let_go(ordered->piece.job);
    ordered->piece.job = work;
    return ESK_OK;
}

esk_status tiles_follow(tiles *all, const commission *by, atlas *slots, esk_error *error) {
    esk_status status = ESK_OK;
    const esk_stream_event *event;
    for (size_t n = 0; (event = esk_stream_event_at(by->land->stream, n)); n++) {
        tile *gone = event->change == ESK_CHUNK_GONE ? pieces_find(&all->table, event->chunk->key) : NULL;
        if (gone && gone->caves && !gone->piece.job) {
            gone->is_leaving = true;
        } else if (gone) {
            atlas_give_slot(slots, gone->slot);
            remove_tile(all, gone);
        } else if (event->change != ESK_CHUNK_GONE) {
            keep_failure(&status, order_tile(all, by, event->chunk, error));
        }
    }
    return status;
}

esk_status tiles_recolor(tiles *all, const commission *by, const false_colors *falsely, esk_error *error) {
    const esk_interval range = all->falsely.range;
    const bool has_same_range =
        !falsely->layer[0] || (range.low == falsely->range.low && range.high == falsely->range.high);
    if (has_same_range && strcmp(all->falsely.layer, falsely->layer) == 0)
        return ESK_OK;
    all->falsely = *falsely;
    const esk_chunk *chunk;
    for (size_t n = 0; (chunk = esk_stream_chunk_at(by->land->stream, n)); n++)
        SCENE_TRY(order_tile(all, by, chunk, error));
    return ESK_OK;
}

bool tiles_have_picture(const tiles *all, const land *on, const esk_observer *observer) {
    const double width = land_chunk_width(on, on->top_level);
    const square_span span = squares_around(observer->x, observer->y, observer->radius, width);
    for (int64_t j = span.first[1]; j <= span.last[1]; j++)
        for (int64_t i = span.first[0]; i <= span.last[0]; i++) {
            const piece *root = pieces_find(&all->table, (esk_chunk_key){on->top_level, i, j});
            const bool is_there = root && (root->is_ready || piece_has_result(root));
            if (!is_there && distance_to_square(observer->x, observer->y, i, j, width) < observer->radius)
                return false;
        }
    return true;
}

static esk_status take_caves(tiles *all, tile *to, const cave_job *work, esk_error *error) {
    if (!to->caves && !(to->caves = calloc(CAVE_MESHES, sizeof *to->caves)))
        return out_of_memory(error);
    for (int n = 0; n < CAVE_MESHES; n++) {
        all->bytes -= to->caves[n].bytes;
        mesh_upload(&to->caves[n], &work->drafts[n]);
        all->bytes += to->caves[n].bytes;
    }
    return ESK_OK;
}

static esk_status take_result(tiles *all, tile *to, atlas *slots, esk_error *error) {
    const job *work = to->piece.job;
    esk_status status = ESK_OK;
    if (work->status == ESK_OK && work->land->has_caves)
        status = take_caves(all, to, (const cave_job *)work, error);
    else if (work->status == ESK_OK && (to->slot != NO_SLOT || (to->slot = atlas_take_slot(slots)) != NO_SLOT))
        atlas_upload(slots, to->slot, (const painting *)work);
    all->unfinished--, all->has_changed = true;
    keep_failure(&status, piece_finish(&to->piece, error));
    return status;
}

esk_status tiles_receive(tiles *all, atlas *slots, double deadline, bool is_cut, esk_error *error) {
    esk_status status = ESK_OK;
    for (size_t n = 0; n < all->table.all.count && all->unfinished > 0; n++) {
        tile *found = piece_at(&all->table, n);
        if (!piece_has_result(&found->piece))
            continue;
        found->fade = is_cut ? 1 : found->fade;
        keep_failure(&status, take_result(all, found, slots, error));
        if (wall_seconds() > deadline)
            break;
    }
    return status;
}

static bool waits_for_parent(const tiles *all, esk_chunk_key key) {
    const tile *parent = pieces_find(&all->table, parent_key(key));
    return parent && (!parent->piece.is_ready || (parent->slot != NO_SLOT && parent->fade < 1));
}

/// Returns whether any of it is to be seen.
static bool advance_fade(tiles *all, tile *of, double seconds) {
    if (of->fade == 1)
        return true;
    all->is_fading = true;
    if (waits_for_parent(all, of->piece.key))
        return false;
    const bool has_children = pieces_find(&all->table, child_key(of->piece.key, 0));
    of->fade = clamp(of->fade + seconds / (has_children ? HURRIED_FADE_SECONDS : PIECE_FADE_SECONDS), 0, 1);
    return true;
}

bool tiles_write_pages(tiles *all, atlas *slots, const land *on, const esk_observer *observer, double seconds) {
    const bool has_moved = atlas_centre(slots, on, observer->x, observer->y);
    if (!has_moved && !all->has_changed && !all->is_fading)
        return false;
    all->has_changed = all->is_fading = false;
    atlas_clear_pages(slots);
    for (size_t n = 0; n < all->table.all.count; n++) {
        tile *found = piece_at(&all->table, n);
        if (found->slot != NO_SLOT && advance_fade(all, found, seconds))
            atlas_set_page(slots, found->piece.key, found->slot, found->fade);
    }
    atlas_fill_pages(slots);
    return true;
}

/// The share of the pixels in which a square is drawn, itself or as its children.
static float share_in_use(const tiles *all, const land *on, esk_chunk_key key) {
    float share = 1;
    for (; key.level < on->top_level && share > 0; key = parent_key(key)) {
        const piece *parent = pieces_find(&all->table, parent_key(key));
        share = parent ? fminf(share, parent->unfolded) : 0;
    }
    return share;
}

bool tiles_unfold_caves(tiles *all, const land *on, double seconds) {
    bool has_moved = false;
    for (size_t n = 0; n < all->table.all.count; n++) {
        piece *square = piece_at(&all->table, n);
        const tile *child = pieces_find(&all->table, child_key(square->key, 0));
        has_moved |= pieces_unfold(&all->table, square, child && !child->is_leaving, seconds);
    }
    for (size_t n = all->table.all.count; n-- > 0;) {
        tile *found = piece_at(&all->table, n);
        const esk_chunk_key key = found->piece.key;
        if (found->is_leaving && (key.level == on->top_level || share_in_use(all, on, key) == 0))
            remove_tile(all, found);
    }
    return has_moved;
}

/// A seam is drawn in the pixels that have this square and not the one beside it.
static void draw_caves_in(const tiles *all, const land *on, const tile *square, float share, pass *in) {
    static const int across[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const esk_chunk_key key = square->piece.key;
    const float unfolded = square->piece.unfolded;
    for (int n = 0; n < 4 && unfolded > 0; n++) {
        const tile *child = pieces_find(&all->table, child_key(key, n));
        if (child)
            draw_caves_in(all, on, child, fminf(share, unfolded), in);
    }
    if (!square->caves)
        return;
    (in->camera && key.level < FINEST_PRUNED ? glEnable : glDisable)(GL_CULL_FACE);
    mesh_draw(&square->caves[CAVE_SURFACE], unfolded, share, in);
    for (int side = 0; side < 4; side++) {
        const esk_chunk_key beside = {key.level, key.i + across[side][0], key.j + across[side][1]};
        if (square->caves[side].triangles > 0)
            mesh_draw(&square->caves[side], share_in_use(all, on, beside), share, in);
    }
}

void tiles_draw_caves(const tiles *all, const land *on, pass *in, bool is_wire) {
    const GLuint program = programs_use(in->programs, PROGRAM_MODEL, in->options | OPTION_CAVES);
    if (!program)
        return;
    glUniform1f(glGetUniformLocation(program, "wire"), is_wire);
    for (size_t n = 0; n < all->table.all.count; n++) {
        const tile *root = piece_at(&all->table, n);
        if (root->piece.key.level == on->top_level)
            draw_caves_in(all, on, root, 1, in);
    }
}

void tiles_close(tiles *closed) {
    while (closed->table.all.count > 0)
        remove_tile(closed, piece_at(&closed->table, closed->table.all.count - 1));
    list_free(&closed->table.all);
}
