#include "pieces.h"

#include <stdlib.h>

square_span squares_around(double x, double y, double radius, double width) {
    return (square_span){
        {(int64_t)floor(within_world(x - radius) / width), (int64_t)floor(within_world(y - radius) / width)},
        {(int64_t)floor(within_world(x + radius) / width), (int64_t)floor(within_world(y + radius) / width)}};
}

double distance_to_square(double x, double y, int64_t i, int64_t j, double width) {
    const double east = x - clamp(x, (double)i * width, (double)(i + 1) * width);
    const double north = y - clamp(y, (double)j * width, (double)(j + 1) * width);
    return sqrt(east * east + north * north);
}

static size_t bucket_of(esk_chunk_key key) {
    return (size_t)(((uint64_t)key.i + 61 * (uint64_t)key.j + 1543 * (uint64_t)key.level) % PIECE_BUCKETS);
}

void *pieces_find(const pieces *table, esk_chunk_key key) {
    piece *found = table->buckets[bucket_of(key)];
    while (found && (found->key.level != key.level || found->key.i != key.i || found->key.j != key.j))
        found = found->next_in_bucket;
    return found;
}

void *pieces_add(pieces *table, esk_chunk_key key, size_t size) {
    piece *added = calloc(1, size), **place = added ? list_add(&table->all, 1, sizeof(piece *)) : NULL;
    if (!place) {
        free(added);
        return NULL;
    }
    piece **bucket = &table->buckets[bucket_of(key)];
    *added = (piece){key, .index = table->all.count - 1, .next_in_bucket = *bucket};
    return *bucket = *place = added;
}

void pieces_remove(pieces *table, piece *removed) {
    piece **link = &table->buckets[bucket_of(removed->key)], **all = table->all.items;
    while (*link != removed)
        link = &(*link)->next_in_bucket;
    *link = removed->next_in_bucket;
    all[removed->index] = all[--table->all.count];
    all[removed->index]->index = removed->index;
    job_let_go(removed->job);
    free(removed);
}

bool pieces_cover(const pieces *table, esk_chunk_key key) {
    for (int child = 0; child < 4; child++) {
        const piece *found = pieces_find(table, child_key(key, child));
        if (!found || !found->is_ready)
            return false;
    }
    return true;
}

bool pieces_unfold(const pieces *table, piece *moved, bool is_split, double seconds) {
    const bool has_children = moved->key.level > 0 && pieces_cover(table, moved->key);
    const bool must_move = moved->unfolded != (has_children && is_split ? 1.0F : 0.0F);
    const double step = (is_split ? seconds : -seconds) / PIECE_FADE_SECONDS;
    moved->unfolded = has_children ? (float)clamp(moved->unfolded + step, 0, 1) : 0;
    return must_move;
}

esk_status piece_finish(piece *finished, esk_error *error) {
    const esk_status status = finished->job->status;
    if (status != ESK_OK && error)
        *error = finished->job->error;
    job_let_go(finished->job);
    finished->job = NULL, finished->is_ready = true;
    return status;
}
