#include "routes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define LAYERS "/layers/"
#define CHUNKS "/chunks/"

/// The most in a number of a path, so that it cannot overflow.
#define MOST_DIGITS 15

static bool skip(const char **text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool is_there = strncmp(*text, prefix, length) == 0;
    *text += is_there ? length : 0;
    return is_there;
}

static bool take_number(const char **text, bool may_be_negative, int64_t *number) {
    const bool is_negative = may_be_negative && skip(text, "-");
    const size_t digits = strspn(*text, "0123456789");
    *number = 0;
    for (size_t n = 0; n < digits && digits <= MOST_DIGITS; n++)
        *number = 10 * *number + (*(*text)++ - '0');
    *number = is_negative ? -*number : *number;
    return digits > 0 && digits <= MOST_DIGITS;
}

/// Those from `first_signed` on may be negative.
static bool take_numbers(const char **text, int count, int first_signed, int64_t *numbers) {
    for (int n = 0; n < count; n++)
        if ((n > 0 && !skip(text, "/")) || !take_number(text, n >= first_signed, &numbers[n]))
            return false;
    return true;
}

static int held_to_int(int64_t number) {
    return number < INT_MAX ? (int)number : INT_MAX;
}

/// What follows a set's name is .json, or /ZOOM/COLUMN/ROW.EXTENSION.
static route_kind route_in_set(const char *rest, tile_order *order) {
    if (!order->set)
        return ROUTE_MISSING;
    if (strcmp(rest, ".json") == 0)
        return ROUTE_TILEJSON;
    int64_t numbers[3];
    if (!skip(&rest, "/") || !take_numbers(&rest, 3, 3, numbers) || !skip(&rest, "."))
        return ROUTE_MALFORMED;
    const esk_tileset_info *info = esk_tileset_describe(order->set);
    const esk_web_tile tile = order->tile =
        (esk_web_tile){held_to_int(numbers[0]), held_to_int(numbers[1]), held_to_int(numbers[2])};
    if (strcmp(rest, info->extension) != 0 || !esk_tileset_holds(order->set, tile))
        return ROUTE_MISSING;
    (void)snprintf(order->tag, sizeof order->tag, "%s\"%s-%d-%d-%d\"", info->kind == ESK_TILES_FEATURES ? "W/" : "",
                   info->identity, tile.zoom, tile.column, tile.row);
    return ROUTE_TILE;
}

static route_kind route_in_layer(const char *rest, tile_order *order) {
    const size_t whole = strlen(rest), ending = strlen(".json");
    const size_t length = strchr(rest, '/') || whole < ending ? strcspn(rest, "/") : whole - ending;
    char name[1024];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, rest);
    order->set = tiles_of_layer(order->from, name);
    return route_in_set(rest + length, order);
}

/// PART/LEVEL/I/J
static route_kind route_to_piece(const char *rest, tile_order *order) {
    int64_t numbers[4];
    if (!take_numbers(&rest, 4, 2, numbers) || *rest != '\0')
        return ROUTE_MALFORMED;
    const esk_piece_key piece = order->piece =
        (esk_piece_key){held_to_int(numbers[0]), held_to_int(numbers[1]), numbers[2], numbers[3]};
    if (!order->from->catalog || !esk_has_piece(order->from->world, piece))
        return ROUTE_MISSING;
    (void)snprintf(order->tag, sizeof order->tag, "W/\"%s_%d_%d_%" PRId64 "_%" PRId64 "\"", version_of(order),
                   piece.part, piece.level, piece.i, piece.j);
    return ROUTE_TILE;
}

route_kind find_route(const char *path, tile_order *order) {
    order->set = NULL;
    if (*path != '/' || strstr(path, "..") || strpbrk(path, "%\\"))
        return ROUTE_MALFORMED;
    if (skip(&path, LAYERS))
        return route_in_layer(path, order);
    if (strcmp(path, CHUNKS "catalog") != 0 && skip(&path, CHUNKS))
        return route_to_piece(path, order);
    for (size_t kind = 0; kind < COUNT(order->from->kinds); kind++) {
        const char *rest = path + 1;
        if (skip(&rest, esk_tile_kind_name((esk_tile_kind)kind)) && (*rest == '/' || strcmp(rest, ".json") == 0)) {
            order->set = order->from->kinds[kind];
            return route_in_set(rest, order);
        }
    }
    return ROUTE_ELSEWHERE;
}

const char *version_of(const tile_order *order) {
    return order->set ? esk_tileset_describe(order->set)->identity : order->from->piece_identity;
}

const char *media_type_of(const tile_order *order) {
    return order->set ? esk_tileset_describe(order->set)->media_type : "application/octet-stream";
}

esk_status make_tile(const tile_order *order, esk_progress progress, body **made, esk_error *error) {
    const bool has_features =
        order->set ? esk_tileset_describe(order->set)->kind == ESK_TILES_FEATURES : order->piece.part > 0;
    const esk_receiver receiver = {has_features ? take_zipped_body : take_plain_body, (void *)made};
    return order->set ? esk_tileset_make(order->set, order->tile, &progress, receiver, error)
                      : esk_write_piece(order->from->world, order->piece, &progress, receiver, error);
}
