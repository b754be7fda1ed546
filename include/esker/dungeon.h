// Dungeons: rooms and tunnels, or caves, on a grid of cells; and what can be seen and walked in one.
//
// x counts columns from the west and y counts rows from the north, as in a picture. The same options give the same
// dungeon on every machine. Any number of threads may read one at once.
#ifndef ESKER_DUNGEON_H
#define ESKER_DUNGEON_H

#include <esker/host.h>

ESK_BEGIN_C

/// In cells.
#define ESK_MIN_DUNGEON_SIDE 5
#define ESK_MAX_DUNGEON_SIDE 4096
#define ESK_MIN_ROOM_SIDE 3
#define ESK_MAX_SIGHT 500

typedef enum esk_dungeon_style {
    ESK_DUNGEON_ROOMS = 0,     ///< Rooms strewn through the rock, with tunnels between.
    ESK_DUNGEON_PARTITION = 1, ///< The map is cut again and again, and each part is a room. Many share a wall.
    ESK_DUNGEON_CAVES = 2,     ///< Grown by a cellular automaton. It has no rooms or doors.
} esk_dungeon_style;

/// "rooms", "partition" or "caves"; NULL past the last, so that a loop can list them.
ESK_API const char *esk_dungeon_style_name(esk_dungeon_style style);

/// A wall alone stops a walker. Walls and closed doors stop sight.
typedef enum esk_cell {
    ESK_CELL_WALL = 0,
    ESK_CELL_FLOOR = 1, ///< Of a room or a cave.
    ESK_CELL_TUNNEL = 2,
    ESK_CELL_DOOR = 3,
    ESK_CELL_OPEN_DOOR = 4, ///< Never generated: it is for a game to set.
    ESK_CELL_ENTRANCE = 5,
    ESK_CELL_EXIT = 6,
} esk_cell;

/// How a cell is written in text: # . . + ' < and >, in the order above; and ? for any other value.
ESK_API char esk_cell_symbol(esk_cell cell);

typedef struct esk_cell_place {
    int x, y;
} esk_cell_place;

/// A dungeon's cells, or a game's own.
typedef struct esk_floor_plan {
    int width, height;
    uint8_t *cells; ///< Each an esk_cell. (x, y) is at [y * width + x].
} esk_floor_plan;

/// Its floor. There is always a wall between two.
typedef struct esk_room {
    int x, y, width, height;
} esk_room;

typedef struct esk_dungeon_options {
    size_t size; ///< sizeof(esk_dungeon_options)
    uint64_t seed;
    esk_dungeon_style style;
    int width, height; ///< In cells, with the wall around the edge.

    // For all but caves.
    int min_room, max_room; ///< The least and the greatest side of a room. The least must fit the map.
    int room_limit;         ///< 0 for as many as fit.
    double loops; ///< The chance of a tunnel between neighbours that are joined already. With 0 there is no loop.
    double doors; ///< The chance that a doorway has a door.

    double openness; ///< For caves, the share of cells that begin open: 0.45 gives warrens, and 0.6 one great hall.
    const esk_allocator *allocator; ///< NULL for malloc.
    esk_progress progress;
} esk_dungeon_options;

// clang-format off
#define ESK_DUNGEON_OPTIONS_DEFAULT {sizeof(esk_dungeon_options), 0, ESK_DUNGEON_ROOMS, 79, 45, 4, 11, 0, 0.15, 0.7, 0.5, NULL, {NULL, NULL}}
// clang-format on

/// Only esk_dungeon_create makes one. Every cell that is not a wall can be reached from every other, by steps to the
/// north, south, east and west.
typedef struct esk_dungeon {
    const esk_dungeon_options *options; ///< Those that made it, but with no allocator or progress.
    esk_floor_plan plan;                ///< A game may change its cells.
    const esk_room *rooms;
    size_t room_count;
    esk_cell_place entrance, exit; ///< Far apart. The eight cells around the entrance are open.
} esk_dungeon;

/// `options` may be NULL. On failure `*dungeon` is NULL.
ESK_API esk_status esk_dungeon_create(const esk_dungeon_options *options, esk_dungeon **dungeon, esk_error *error);

/// NULL is allowed.
ESK_API void esk_dungeon_destroy(esk_dungeon *dungeon);

typedef struct esk_dungeon_figures {
    size_t size; ///< sizeof(esk_dungeon_figures)
    int open_cells, doors;
    int path_length; ///< The fewest steps from the entrance to the exit; -1 if a game has walled one off.
    int loops;       ///< The masses of rock that can be walked around.
    int dead_ends;   ///< Rooms with one doorway, and cells with one open neighbour.
} esk_dungeon_figures;

// clang-format off
#define ESK_DUNGEON_FIGURES_DEFAULT {sizeof(esk_dungeon_figures), 0, 0, 0, 0, 0}
// clang-format on

ESK_API esk_status esk_measure_dungeon(const esk_dungeon *dungeon, esk_dungeon_figures *figures, esk_error *error);

/// Writes, for each cell, the fewest steps to it from `start`, or -1 if there is no way. A walker who always steps to
/// a lower number takes a shortest way back. `allocator` may be NULL.
ESK_API esk_status esk_count_steps(const esk_floor_plan *plan, esk_cell_place start, const esk_allocator *allocator,
                                   int32_t *steps, esk_error *error);

typedef enum esk_fog { ESK_FOG_UNSEEN = 0, ESK_FOG_REMEMBERED = 1, ESK_FOG_IN_VIEW = 2 } esk_fog;

/// Updates `fog`, which has an esk_fog for each cell and starts as zeros: what was in view is now remembered, and what
/// `eye` sees within `radius` cells is in view. Of two cells that let sight through, each sees the other or neither
/// does.
ESK_API esk_status esk_look_around(const esk_floor_plan *plan, esk_cell_place eye, int radius, uint8_t *fog,
                                   esk_error *error);

ESK_END_C

#endif
