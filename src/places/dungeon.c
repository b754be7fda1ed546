// Making a dungeon: its options, the steps of its style, and its two ends.
#include "places/dungeon.h"

#include "base/float_mode.h"
#include "kernels/resources.h"

/// What a caller's pointer to a dungeon leads to.
typedef struct owned_dungeon {
    esk_dungeon dungeon;
    esk_memory memory;
    esk_arena arena;
} owned_dungeon;

const char *esk_dungeon_style_name(esk_dungeon_style style) {
    static const char *const names[] = {"rooms", "partition", "caves"};
    return (size_t)style < ESK_COUNT(names) ? names[style] : NULL;
}

char esk_cell_symbol(esk_cell cell) {
    return "#..+'<>?"[ESK_MIN((size_t)cell, ESK_CELL_EXIT + 1)];
}

static esk_status check_room_sizes(const esk_dungeon_options *options, esk_error *error) {
    if (options->min_room < ESK_MIN_ROOM_SIDE || options->max_room < options->min_room)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "rooms are to be %d to %d cells a side; the least must come first, and be %d or more",
                        options->min_room, options->max_room, ESK_MIN_ROOM_SIDE);
    if (options->min_room > ESK_MIN(options->width, options->height) - 2)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "a room of %d cells a side is larger than the map, which has %dx%d within its walls",
                        options->min_room, options->width - 2, options->height - 2);
    if (options->room_limit < 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the most rooms is %d, which is below 0", options->room_limit);
    return ESK_OK;
}

esk_status esk_check_dungeon_options(const esk_dungeon_options *options, esk_error *error) {
    if (!esk_dungeon_style_name(options->style))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no style of dungeon %d", (int)options->style);
    const bool is_too_large = ESK_MAX(options->width, options->height) > ESK_MAX_DUNGEON_SIDE;
    if (is_too_large || ESK_MIN(options->width, options->height) < ESK_MIN_DUNGEON_SIDE)
        return ESK_FAIL(error, is_too_large ? ESK_ERROR_LIMIT : ESK_ERROR_ARGUMENT,
                        "the dungeon is %dx%d cells, and the limits of a side are %d and %d", options->width,
                        options->height, ESK_MIN_DUNGEON_SIDE, ESK_MAX_DUNGEON_SIDE);
    const char *const names[] = {"loops", "doors", "openness"};
    const double shares[] = {options->loops, options->doors, options->openness};
    for (size_t n = 0; n < ESK_COUNT(shares); n++)
        if (!(shares[n] >= 0 && shares[n] <= 1))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' is %g, and must be from 0 to 1", names[n], shares[n]);
    return options->style == ESK_DUNGEON_CAVES ? ESK_OK : check_room_sizes(options, error);
}

esk_status esk_part_owners(esk_dig *dig, size_t count) {
    ESK_TAKE_RAW(dig->leaders, count, dig->scratch, dig->error);
    for (size_t n = 0; n < count; n++)
        dig->leaders[n] = (int32_t)n;
    return ESK_OK;
}

static int32_t middle_of_room(const esk_dig *dig, esk_room room) {
    return (room.y + room.height / 2) * dig->width + room.x + room.width / 2;
}

static bool is_clearing(const esk_dig *dig, int32_t cell) {
    for (int n = 0; n < 9; n++)
        if (dig->cells[cell + (n / 3 - 1) * dig->width + n % 3 - 1] != ESK_CELL_FLOOR)
            return false;
    return true;
}

/// The farthest middle of a room from `start`, or in caves the farthest cell with floor all around it. If there is no
/// other such, it is the farthest cell of all.
static int32_t farthest_clearing(const esk_dig *dig, int32_t start) {
    int32_t *steps = dig->owners, farthest = start;
    const int32_t reached =
        esk_flood_steps(&(esk_floor_plan){dig->width, dig->height, dig->cells}, start, steps, dig->queue);
    for (size_t n = 0; n < dig->rooms.count; n++) {
        const int32_t middle = middle_of_room(dig, dig->rooms.items[n]);
        farthest = steps[middle] > steps[farthest] ? middle : farthest;
    }
    for (int32_t n = reached - 1; dig->rooms.count == 0 && n > 0 && farthest == start; n--)
        farthest = is_clearing(dig, dig->queue[n]) ? dig->queue[n] : start;
    return farthest != start ? farthest : dig->queue[reached - 1];
}

/// The farthest place from anywhere, and the farthest from that, are about as far apart as any two.
static void place_dungeon_ends(const esk_dig *dig, esk_dungeon *dungeon) {
    const int32_t anywhere =
        middle_of_room(dig, dig->rooms.count > 0 ? dig->rooms.items[0] : (esk_room){0, 0, dig->width, dig->height});
    const int32_t far = farthest_clearing(dig, anywhere), way_in = is_clearing(dig, far) ? far : anywhere;
    const int32_t way_out = farthest_clearing(dig, way_in);
    dig->cells[way_in] = ESK_CELL_ENTRANCE, dig->cells[way_out] = ESK_CELL_EXIT;
    dungeon->entrance = (esk_cell_place){way_in % dig->width, way_in / dig->width};
    dungeon->exit = (esk_cell_place){way_out % dig->width, way_out / dig->width};
}

static esk_status dig_in_style(esk_dig *dig, esk_arena *arena, esk_dungeon *dungeon) {
    const size_t count = (size_t)dig->width * (size_t)dig->height;
    ESK_TAKE(dig->cells, count, arena, dig->error);
    ESK_TAKE_RAW(dig->owners, count, dig->scratch, dig->error);
    ESK_TAKE_RAW(dig->queue, count, dig->scratch, dig->error);
    if (dig->options->style == ESK_DUNGEON_CAVES) {
        ESK_TRY(esk_grow_caves(dig));
    } else {
        ESK_TRY(dig->options->style == ESK_DUNGEON_ROOMS ? esk_strew_rooms(dig) : esk_partition_rooms(dig));
        ESK_TRY(esk_tell_digging(dig, 0.5));
        ESK_TRY(esk_dig_tunnels(dig));
        dungeon->room_count = dig->rooms.count;
        dungeon->rooms = esk_arena_copy(arena, dig->rooms.items, dig->rooms.count * sizeof(esk_room), dig->error);
        if (!dungeon->rooms)
            return ESK_ERROR_MEMORY;
    }
    dungeon->plan = (esk_floor_plan){dig->width, dig->height, dig->cells};
    ESK_TRY(esk_tell_digging(dig, 0.8));
    place_dungeon_ends(dig, dungeon);
    return esk_tell_digging(dig, 1);
}

esk_status esk_dig_dungeon(const esk_dungeon_options *options, esk_arena *arena, esk_dungeon *dungeon,
                           esk_error *error) {
    esk_dungeon_options *kept = esk_arena_copy(arena, options, sizeof *options, error);
    if (!kept)
        return ESK_ERROR_MEMORY;
    kept->size = sizeof *kept, kept->allocator = NULL, kept->progress = (esk_progress){0};
    *dungeon = (esk_dungeon){.options = kept};
    esk_arena scratch = {.memory = arena->memory};
    esk_dig dig = {.options = options,
                   .width = options->width,
                   .height = options->height,
                   .dice.key = esk_mix(options->seed),
                   .scratch = &scratch,
                   .error = error};
    const esk_status status = dig_in_style(&dig, arena, dungeon);
    esk_arena_clear(&scratch);
    return status;
}

esk_status esk_dungeon_create(const esk_dungeon_options *options, esk_dungeon **dungeon, esk_error *error) {
    if (!dungeon)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the dungeon is NULL");
    *dungeon = NULL;
    esk_dungeon_options settled = ESK_DUNGEON_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(options, &settled, sizeof settled, "esk_dungeon_options", error));
    ESK_TRY(esk_check_allocator(settled.allocator, error));
    ESK_TRY(esk_check_dungeon_options(&settled, error));

    esk_memory memory;
    esk_memory_init(&memory, settled.allocator, 0);
    owned_dungeon *owned = esk_allocate(&memory, 1, sizeof *owned, error);
    if (!owned)
        return ESK_ERROR_MEMORY;
    esk_move_memory(&owned->memory, &memory);
    owned->arena = (esk_arena){.memory = &owned->memory};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = esk_dig_dungeon(&settled, &owned->arena, &owned->dungeon, error);
    esk_float_mode_leave(mode);
    if (status == ESK_OK)
        *dungeon = &owned->dungeon;
    else
        esk_dungeon_destroy(&owned->dungeon);
    return status;
}

esk_memory *esk_dungeon_memory(const esk_dungeon *dungeon) {
    return ((const owned_dungeon *)dungeon)->arena.memory;
}

void esk_dungeon_destroy(esk_dungeon *dungeon) {
    owned_dungeon *owned = (owned_dungeon *)dungeon;
    if (!owned)
        return;
    esk_arena_clear(&owned->arena);
    esk_memory memory;
    esk_move_memory(&memory, &owned->memory);
    esk_release(&memory, owned);
}
