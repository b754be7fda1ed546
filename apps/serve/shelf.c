#include "shelf.h"

#include <stdlib.h>
#include <string.h>

/// The table has a bucket for each of these in the limit, which is about the size of the smallest tiles.
#define BYTES_A_BUCKET 2048
#define MOST_BUCKETS (1 << 22)

typedef struct shelved {
    struct shelved *next_in_bucket, *newer, *older;
    body *tile;
    char tag[TAG_SIZE];
} shelved;

void shelf_begin(shelf *tiles, size_t limit) {
    *tiles = (shelf){.limit = limit, .bucket_count = 1};
    while (tiles->bucket_count < limit / BYTES_A_BUCKET && tiles->bucket_count < MOST_BUCKETS)
        tiles->bucket_count *= 2;
    tiles->buckets = resize(NULL, tiles->bucket_count, sizeof(shelved *));
    memset(tiles->buckets, 0, tiles->bucket_count * sizeof(shelved *));
}

/// The link that points to a tag's entry, or else the null one that ends its bucket. The hash is FNV-1a.
static shelved **link_to(const shelf *tiles, const char *tag) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *at = tag; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
    shelved **link = &tiles->buckets[(hash ^ hash >> 32) & (tiles->bucket_count - 1)];
    while (*link && strcmp((*link)->tag, tag) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

static void take_out_of_line(shelf *tiles, const shelved *entry) {
    *(entry == tiles->newest ? &tiles->newest : &entry->newer->older) = entry->older;
    *(entry == tiles->oldest ? &tiles->oldest : &entry->older->newer) = entry->newer;
}

static void put_first_in_line(shelf *tiles, shelved *entry) {
    entry->newer = NULL, entry->older = tiles->newest;
    *(tiles->newest ? &tiles->newest->newer : &tiles->oldest) = entry;
    tiles->newest = entry;
}

static size_t weight_of(const body *tile) {
    return sizeof(shelved) + sizeof *tile + tile->size + tile->zipped_size;
}

static void drop_oldest(shelf *tiles) {
    shelved *entry = tiles->oldest;
    take_out_of_line(tiles, entry);
    *link_to(tiles, entry->tag) = entry->next_in_bucket;
    tiles->bytes -= weight_of(entry->tile), tiles->count--;
    let_go_of_body(entry->tile);
    free(entry);
}

void shelf_release(shelf *tiles) {
    while (tiles->oldest)
        drop_oldest(tiles);
    free(tiles->buckets);
}

body *shelf_find(shelf *tiles, const char *tag) {
    shelved *entry = *link_to(tiles, tag);
    if (!entry)
        return NULL;
    take_out_of_line(tiles, entry);
    put_first_in_line(tiles, entry);
    return entry->tile;
}

void shelf_add(shelf *tiles, const char *tag, body *tile) {
    if (weight_of(tile) > tiles->limit)
        return;
    shelved *entry = resize(NULL, 1, sizeof *entry);
    *entry = (shelved){.tile = hold_body(tile)};
    memcpy(entry->tag, tag, strlen(tag) + 1);
    *link_to(tiles, tag) = entry;
    put_first_in_line(tiles, entry);
    tiles->bytes += weight_of(tile), tiles->count++;
    while (tiles->oldest && tiles->bytes > tiles->limit)
        drop_oldest(tiles);
}
