// Where a dungeon's rooms go: thrown at random until few more fit, or one to each leaf of a binary space partition.
#include "places/dungeon.h"

#include <string.h>

/// The rock between strewn rooms, which lets a tunnel pass.
#define ROOM_GAP 3

/// How many rooms are thrown for each that would fit if they were packed.
#define THROWS_A_ROOM 10

#define THROWS_TO_A_REPORT 65536

/// The chance that a partition's room draws back from the sides of its part.
#define SHRINKING_CHANCE 0.55

static esk_status add_dungeon_room(esk_dig *dig, esk_room added) {
    for (int y = added.y; y < added.y + added.height; y++)
        for (int x = added.x; x < added.x + added.width; x++) {
            dig->cells[y * dig->width + x] = ESK_CELL_FLOOR;
            dig->owners[y * dig->width + x] = (int32_t)dig->rooms.count;
        }
    ESK_PUSH(dig->rooms, dig->scratch, dig->error, added);
    return ESK_OK;
}

/// No room is narrower than the stride, so none can hide between the rows that are searched.
static bool is_clear_for_room(const esk_dig *dig, esk_room room) {
    const int west = ESK_MAX(room.x - ROOM_GAP, 0), east = ESK_MIN(room.x + room.width + ROOM_GAP, dig->width);
    const int last = ESK_MIN(room.y + room.height + ROOM_GAP, dig->height) - 1, stride = dig->options->min_room;
    for (int y = ESK_MAX(room.y - ROOM_GAP, 0); y < last + stride; y += stride)
        if (memchr(&dig->cells[ESK_MIN(y, last) * dig->width + west], ESK_CELL_FLOOR, (size_t)(east - west)))
            return false;
    return true;
}

/// The sides that fit the map.
static int largest_room_side(const esk_dig *dig, int map_side) {
    return ESK_MIN(dig->options->max_room, map_side - 2);
}

esk_status esk_strew_rooms(esk_dig *dig) {
    const int least = dig->options->min_room;
    const int widest = largest_room_side(dig, dig->width), tallest = largest_room_side(dig, dig->height);
    const int usual_area = ((least + widest) / 2 + ROOM_GAP) * ((least + tallest) / 2 + ROOM_GAP);
    const size_t wanted = dig->options->room_limit > 0 ? (size_t)dig->options->room_limit : SIZE_MAX;
    // A stated number of rooms is worth more tries.
    const size_t packed = (size_t)(dig->width * dig->height / usual_area) + 1;
    const size_t throws = THROWS_A_ROOM * packed * (dig->options->room_limit > 0 ? 8 : 1);
    for (size_t n = 0; n < throws && dig->rooms.count < wanted; n++) {
        if (n % THROWS_TO_A_REPORT == 0)
            ESK_TRY(esk_tell_digging(dig, 0.5 * (double)n / (double)throws));
        esk_room room;
        room.width = esk_roll_whole(&dig->dice, least, widest);
        room.height = esk_roll_whole(&dig->dice, least, tallest);
        room.x = esk_roll_whole(&dig->dice, 1, dig->width - 1 - room.width);
        room.y = esk_roll_whole(&dig->dice, 1, dig->height - 1 - room.height);
        if (is_clear_for_room(dig, room))
            ESK_TRY(add_dungeon_room(dig, room));
    }
    return ESK_OK;
}

/// Cuts a stretch down to a room's side. Where it can, it leaves no gap of one cell, which is too narrow for a tunnel.
static void shrink_stretch(esk_dig *dig, bool is_willing, int *start, int *length) {
    const int least = dig->options->min_room, most = ESK_MIN(dig->options->max_room, *length);
    const int side =
        is_willing && most - 2 >= least ? esk_roll_whole(&dig->dice, ESK_MAX(least, most / 2), most - 2) : most;
    const int spare = *length - side, before = esk_roll_whole(&dig->dice, 0, spare);
    if (before >= 2)
        *start += spare - before < 2 ? spare : before;
    *length = side;
}

/// `budget` is the most rooms that the part may have, which its halves share by area; 0 for any number.
static esk_status partition_part(esk_dig *dig, esk_room part, int budget) {
    const int least = dig->options->min_room, most = dig->options->max_room;
    const bool is_wide = part.width > part.height || (part.width == part.height && esk_roll_chance(&dig->dice, 0.5));
    const int length = is_wide ? part.width : part.height;
    if (length <= 2 * least || budget == 1 || (budget == 0 && length - 2 <= most)) {
        const bool is_willing = esk_roll_chance(&dig->dice, SHRINKING_CHANCE);
        shrink_stretch(dig, is_willing, &part.x, &part.width);
        shrink_stretch(dig, is_willing, &part.y, &part.height);
        return add_dungeon_room(dig, part);
    }
    const int shortest = ESK_MAX(least, length / 3), cut = esk_roll_whole(&dig->dice, shortest, length - 1 - shortest);
    esk_room first = part, second = part;
    if (is_wide)
        first.width = cut, second.x += cut + 1, second.width -= cut + 1;
    else
        first.height = cut, second.y += cut + 1, second.height -= cut + 1;
    const int share = (int)(((int64_t)budget * cut + length / 2) / length);
    const int first_budget = budget == 0 ? 0 : ESK_MIN(ESK_MAX(share, 1), budget - 1);
    const size_t before = dig->rooms.count;
    ESK_TRY(partition_part(dig, first, first_budget));
    return partition_part(dig, second, budget == 0 ? 0 : budget - (int)(dig->rooms.count - before));
}

esk_status esk_partition_rooms(esk_dig *dig) {
    return partition_part(dig, (esk_room){1, 1, dig->width - 2, dig->height - 2}, dig->options->room_limit);
}
