// The options of esker dungeon, and its game.
#ifndef CLI_DUNGEON_H
#define CLI_DUNGEON_H

#include "commands.h"

#include <esker/dungeon.h>

typedef struct dungeon_options {
    esk_dungeon_options digging; ///< But for the seed, the style and the size, which other commands take too.
    int cell_pixels, sight;
} dungeon_options;

// clang-format off
#define DUNGEON_OPTIONS_DEFAULT {ESK_DUNGEON_OPTIONS_DEFAULT, 0, 12}
// clang-format on

// The `read` functions of the table in options.c.

esk_status read_rooms(cli_call *call, char *text, esk_error *error);
esk_status read_room_size(cli_call *call, char *text, esk_error *error);
esk_status read_loops(cli_call *call, char *text, esk_error *error);
esk_status read_doors(cli_call *call, char *text, esk_error *error);
esk_status read_openness(cli_call *call, char *text, esk_error *error);
esk_status read_cell_pixels(cli_call *call, char *text, esk_error *error);
esk_status read_sight(cli_call *call, char *text, esk_error *error);

/// Lets the user walk the dungeon in the terminal, and then says how it went. It opens the doors that they pass.
esk_status play_dungeon(esk_dungeon *dungeon, int sight, int shortest_way, esk_error *error);

#endif
