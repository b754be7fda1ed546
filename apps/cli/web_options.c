#include "web_options.h"

#include "option_values.h"

#include <string.h>
#include <strings.h>

#define MOST_SHARDS 1000000
#define MOST_QUEUED 4096

/// Reads two whole numbers with `mark` between them, or if there is no mark, one that stands for both.
static bool read_whole_pair(char *text, char mark, uint64_t most, uint64_t pair[2]) {
    char *between = strchr(text, mark);
    if (between)
        *between = '\0';
    esk_error unused;
    const bool is_read = read_whole_number(text, most, &pair[0], &unused) == ESK_OK &&
                         read_whole_number(between ? between + 1 : text, most, &pair[1], &unused) == ESK_OK;
    if (between)
        *between = mark;
    return is_read && pair[0] <= pair[1];
}

esk_status read_zoom(cli_call *call, char *text, esk_error *error) {
    uint64_t zooms[2];
    if (!read_whole_pair(text, '-', ESK_MAX_ZOOM, zooms))
        return REFUSE(error, "'%.200s' is not Z or A-B, in whole numbers from 0 to %d with the least first", text,
                      ESK_MAX_ZOOM);
    call->web.tiles.min_zoom = (int)zooms[0], call->web.tiles.max_zoom = (int)zooms[1];
    return ESK_OK;
}

esk_status read_kind(cli_call *call, char *text, esk_error *error) {
    const char *names[16];
    size_t count = 0, choice;
    for (; count < COUNT(names) && esk_tile_kind_name((esk_tile_kind)count); count++)
        names[count] = esk_tile_kind_name((esk_tile_kind)count);
    TRY(choose_name(text, "kind of tile", names, count, "they are terrain-rgb, terrarium, surface, map and features",
                    &choice, error));
    call->web.tiles.kind = (esk_tile_kind)choice;
    return ESK_OK;
}

esk_status read_bounds(cli_call *call, char *text, esk_error *error) {
    double sides[4] = {0};
    size_t count;
    TRY(read_numbers(text, ESK_UNIT_LENGTH, 4, 4, "WEST,SOUTH,EAST,NORTH", sides, &count, error));
    call->web.tiles.has_bounds = true;
    call->web.tiles.x = (esk_interval){sides[0], sides[2]}, call->web.tiles.y = (esk_interval){sides[1], sides[3]};
    return ESK_OK;
}

/// Shard N is shard 0, so that a scheduler may count from either 0 or 1.
esk_status read_shard(cli_call *call, char *text, esk_error *error) {
    uint64_t pair[2];
    if (!strchr(text, '/') || !read_whole_pair(text, '/', MOST_SHARDS, pair) || pair[1] == 0)
        return REFUSE(error, "'%.200s' is not K/N, where N is from 1 to %d and K is at most N", text, MOST_SHARDS);
    call->web.shard = (esk_tile_shard){(int)(pair[0] % pair[1]), (int)pair[1]};
    return ESK_OK;
}

esk_status read_host(cli_call *call, char *text, esk_error *error) {
    call->web.host = strcasecmp(text, "localhost") == 0 ? "127.0.0.1" : text;
    return *text ? ESK_OK : REFUSE(error, "the address is empty");
}

esk_status read_port(cli_call *call, char *text, esk_error *error) {
    uint64_t port;
    TRY(read_whole_number(text, UINT16_MAX, &port, error));
    call->web.port = (int)port;
    return ESK_OK;
}

esk_status read_log(cli_call *call, char *text, esk_error *error) {
    return read_path(text, &call->web.log, error);
}

esk_status read_queue(cli_call *call, char *text, esk_error *error) {
    return read_count(text, MOST_QUEUED, &call->web.queue, error);
}

esk_status read_tile_cache(cli_call *call, char *text, esk_error *error) {
    return read_byte_size(text, &call->web.tile_cache, error);
}
