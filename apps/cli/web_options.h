// The options of the commands that make and serve web tiles.
#ifndef CLI_WEB_OPTIONS_H
#define CLI_WEB_OPTIONS_H

#include "commands.h"

#include <esker/io.h>

typedef struct web_options {
    esk_tileset_options tiles;
    esk_tile_shard shard;
    const char *host;
    int port;
    const char *log;   ///< May be NULL.
    int queue;         ///< The most tiles that wait for a thread.
    size_t tile_cache; ///< Bytes.
} web_options;

// clang-format off
#define WEB_OPTIONS_DEFAULT {.tiles = ESK_TILESET_OPTIONS_DEFAULT, .host = "127.0.0.1", .port = 8080, \
                             .queue = 256, .tile_cache = (size_t)256 << 20}
// clang-format on

esk_status read_zoom(cli_call *call, char *text, esk_error *error);
esk_status read_kind(cli_call *call, char *text, esk_error *error);
esk_status read_bounds(cli_call *call, char *text, esk_error *error);
esk_status read_shard(cli_call *call, char *text, esk_error *error);
esk_status read_host(cli_call *call, char *text, esk_error *error);
esk_status read_port(cli_call *call, char *text, esk_error *error);
esk_status read_log(cli_call *call, char *text, esk_error *error);
esk_status read_queue(cli_call *call, char *text, esk_error *error);
esk_status read_tile_cache(cli_call *call, char *text, esk_error *error);

#endif
