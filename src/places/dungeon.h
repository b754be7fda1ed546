// What the steps of digging a dungeon share.
#ifndef ESK_PLACES_DUNGEON_H
#define ESK_PLACES_DUNGEON_H

#include "base/arena.h"
#include "base/dice.h"
#include "base/progress.h"
#include "base/sets.h"

#include <esker/dungeon.h>

/// A dungeon under way. Cells are known by their index. Those around the edge stay walls, so that any other has eight
/// neighbours.
typedef struct esk_dig {
    const esk_dungeon_options *options;
    int width, height;
    uint8_t *cells;
    ESK_ARRAY(esk_room) rooms;
    int32_t *owners;  ///< For each open cell, the room or the pocket that it was dug from.
    int32_t *leaders; ///< Of the sets of owners that are joined.
    int32_t *queue;   ///< Room for every cell.
    esk_dice dice;
    esk_arena *scratch;
    esk_error *error;
} esk_dig;

/// Tells the host what share of the digging is done, and fails if it cancels.
static inline esk_status esk_tell_digging(const esk_dig *dig, double done) {
    return esk_tell_progress(dig->options->progress, done, dig->error);
}

/// Makes each of `count` owners a set by itself.
esk_status esk_part_owners(esk_dig *dig, size_t count);

/// Joins two owners' sets, and says whether they were apart.
static inline bool esk_join_owners(const esk_dig *dig, int32_t a, int32_t b) {
    a = esk_leader_of(dig->leaders, a), b = esk_leader_of(dig->leaders, b);
    dig->leaders[ESK_MAX(a, b)] = ESK_MIN(a, b);
    return a != b;
}

esk_status esk_strew_rooms(esk_dig *dig);
esk_status esk_partition_rooms(esk_dig *dig);
esk_status esk_dig_tunnels(esk_dig *dig);
esk_status esk_grow_caves(esk_dig *dig);

/// As esk_count_steps, from a cell's index. `queue` gets the cells that were reached, the nearest first, and their
/// number is returned.
int32_t esk_flood_steps(const esk_floor_plan *plan, int32_t start, int32_t *steps, int32_t *queue);

/// Refuses a caller's plan, or a place that is not on it.
esk_status esk_check_floor_plan(const esk_floor_plan *plan, esk_cell_place place, esk_error *error);

esk_status esk_check_dungeon_options(const esk_dungeon_options *options, esk_error *error);

/// Makes a dungeon that lives in `arena`, from options that have been checked.
esk_status esk_dig_dungeon(const esk_dungeon_options *options, esk_arena *arena, esk_dungeon *dungeon,
                           esk_error *error);

/// The allocator that esk_dungeon_create was given.
esk_memory *esk_dungeon_memory(const esk_dungeon *dungeon);

#endif
