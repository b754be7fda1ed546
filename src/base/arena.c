#include "base/arena.h"

#include <stdio.h>
#include <string.h>

// A build with ESK_ARENA_CHUNK=1 gives every allocation its own block, so that sanitizers and failing allocators see
// each one, and fills raw room with nonsense, so that tests show any use of it.
#ifndef ESK_ARENA_CHUNK
#define ESK_ARENA_CHUNK 16384
#endif

typedef struct esk_arena_chunk {
    struct esk_arena_chunk *older;
    max_align_t room[];
} esk_arena_chunk;

static void *take_room(esk_arena *arena, size_t count, size_t item_size, esk_error *error) {
    if (item_size != 0 && count > SIZE_MAX / 4 / item_size) {
        (void)esk_allocate(arena->memory, SIZE_MAX, item_size, error); // For its message.
        return NULL;
    }
    const size_t size = ESK_ROUND_UP(ESK_MAX(count * item_size, 1), _Alignof(max_align_t));
    if (size > arena->left) {
        const size_t room = ESK_MAX(size, ESK_ARENA_CHUNK);
        esk_arena_chunk *chunk = esk_allocate(arena->memory, 1, sizeof *chunk + room, error);
        if (!chunk)
            return NULL;
        chunk->older = arena->chunks;
        arena->chunks = chunk;
        arena->next = (char *)chunk->room;
        arena->left = room;
    }
    void *taken = arena->next;
    arena->next += size;
    arena->left -= size;
    return taken;
}

void *esk_arena_take(esk_arena *arena, size_t count, size_t item_size, esk_error *error) {
    void *taken = take_room(arena, count, item_size, error);
    return taken ? memset(taken, 0, count * item_size) : NULL;
}

void *esk_arena_take_raw(esk_arena *arena, size_t count, size_t item_size, esk_error *error) {
    char *taken = take_room(arena, count + ESK_MIN(ESK_ALIGNMENT, SIZE_MAX - count), item_size, error);
    if (!taken)
        return NULL;
    taken += -(uintptr_t)taken % ESK_ALIGNMENT;
    return ESK_ARENA_CHUNK == 1 ? memset(taken, 0x7e, count * item_size) : taken;
}

void *esk_arena_copy(esk_arena *arena, const void *bytes, size_t size, esk_error *error) {
    void *copy = esk_arena_take(arena, size + 1, 1, error);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *esk_arena_print(esk_arena *arena, esk_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t size = (size_t)ESK_MAX(length, 0) + 1;
    char *text = esk_arena_take(arena, size, 1, error);
    if (!text)
        return NULL;
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *esk_arena_grow(esk_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size,
                     esk_error *error) {
    if (count < *capacity)
        return items;
    const size_t larger = ESK_MAX(2 * count, 4);
    void *moved = esk_arena_take(arena, larger, item_size, error);
    if (!moved)
        return NULL;
    *capacity = larger;
    return count > 0 ? memcpy(moved, items, count * item_size) : moved;
}

void esk_arena_clear(esk_arena *arena) {
    while (arena->chunks) {
        esk_arena_chunk *older = arena->chunks->older;
        esk_release(arena->memory, arena->chunks);
        arena->chunks = older;
    }
    arena->next = NULL;
    arena->left = 0;
}
