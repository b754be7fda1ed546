// Tunnels between a dungeon's rooms: a least spanning tree (Kruskal, 1956) of their Delaunay neighbours, and then
// loops.
//
// A tunnel is straight, an L or a Z. It never grazes anything, and ends where it first meets a room or another tunnel
// head on. So each adds one connection and no more, and every doorway has a wall on both sides.
#include "places/dungeon.h"

#include "geometry/delaunay.h"

#include <stdlib.h>

/// How many routes are tried between two neighbours.
#define ROUTE_TRIES 8

/// A tunnel with fewer cells has one door at most.
#define TWO_DOOR_LENGTH 4

typedef struct room_pair {
    int32_t rooms[2];
    int32_t distance;
} room_pair;

/// A room's floor along one axis, both ends included.
typedef struct room_span {
    int first, last;
} room_span;

/// A tunnel that is being tried. Its cells are at the front of the dig's queue.
typedef struct tunnel_route {
    int32_t head, length;
    int32_t met; ///< The open cell that it has come to, or -1.
} tunnel_route;

static room_span span_of_room(esk_room room, int axis) {
    return axis == 0 ? (room_span){room.x, room.x + room.width - 1} : (room_span){room.y, room.y + room.height - 1};
}

/// Negative if they overlap.
static int gap_between_spans(room_span a, room_span b) {
    return ESK_MAX(a.first - b.last, b.first - a.last);
}

/// Goes `count` cells by `step`, or until it meets something. False if it would graze anything.
static bool extend_route(const esk_dig *dig, tunnel_route *route, int step, int count) {
    const uint8_t *cells = dig->cells;
    const int aside = abs(step) == 1 ? dig->width : 1;
    for (; count > 0 && route->met < 0; count--) {
        const int32_t next = route->head + step, ahead = next + step;
        if (cells[next] || cells[next - aside] || cells[next + aside])
            return false;
        dig->queue[route->length++] = route->head = next;
        const int left = cells[ahead - aside], right = cells[ahead + aside];
        if (cells[ahead] == ESK_CELL_WALL && (left || right))
            return false;
        if (cells[ahead] == ESK_CELL_FLOOR && (left != ESK_CELL_FLOOR || right != ESK_CELL_FLOOR))
            return false;
        route->met = cells[ahead] ? ahead : -1;
    }
    return true;
}

/// Leaves one room along an axis, crosses to the line of a doorway in the other, and goes on. If it crosses level with
/// the other room it meets that one's side, and is an L. Doorways keep off corners.
static bool try_route(esk_dig *dig, esk_room from, esk_room to, tunnel_route *route) {
    const int gaps[] = {gap_between_spans(span_of_room(from, 0), span_of_room(to, 0)),
                        gap_between_spans(span_of_room(from, 1), span_of_room(to, 1))};
    const int axis = gaps[0] < 2 || (gaps[1] >= 2 && esk_roll_chance(&dig->dice, 0.5));
    const int along = axis == 0 ? 1 : dig->width, across = axis == 0 ? dig->width : 1;
    const room_span start = span_of_room(from, axis), end = span_of_room(to, axis);
    const room_span near = span_of_room(from, !axis), far = span_of_room(to, !axis);
    const room_span shared = {ESK_MAX(near.first, far.first) + 1, ESK_MIN(near.last, far.last) - 1};
    const bool is_straight = shared.first <= shared.last && (gaps[axis] < 6 || esk_roll_chance(&dig->dice, 0.6));
    const int line = is_straight ? esk_roll_whole(&dig->dice, shared.first, shared.last)
                                 : esk_roll_whole(&dig->dice, near.first + 1, near.last - 1);
    const int shift = is_straight ? 0 : esk_roll_whole(&dig->dice, far.first + 1, far.last - 1) - line;
    const int sense = end.first > start.last ? 1 : -1;
    const int turn = esk_roll_whole(&dig->dice, 2, gaps[axis] + end.last - end.first - 1);

    *route = (tunnel_route){.head = (sense > 0 ? start.last : start.first) * along + line * across, .met = -1};
    return abs(shift) != 1 && extend_route(dig, route, sense * along, turn) &&
           extend_route(dig, route, shift < 0 ? -across : across, abs(shift)) &&
           extend_route(dig, route, sense * along, gaps[axis] - turn) && route->met >= 0;
}

static void dig_route(esk_dig *dig, const tunnel_route *route, int32_t owner) {
    for (int32_t n = 0; n < route->length; n++)
        dig->cells[dig->queue[n]] = ESK_CELL_TUNNEL, dig->owners[dig->queue[n]] = owner;
    const bool is_long = route->length >= TWO_DOOR_LENGTH;
    if (esk_roll_chance(&dig->dice, dig->options->doors))
        dig->cells[dig->queue[0]] = ESK_CELL_DOOR;
    if (is_long && dig->cells[route->met] == ESK_CELL_FLOOR && esk_roll_chance(&dig->dice, dig->options->doors))
        dig->cells[route->head] = ESK_CELL_DOOR;
}

/// Digs towards a neighbour until the two are joined, keeping any tunnel that joins anything new on the way.
static void join_room_pair(esk_dig *dig, room_pair pair) {
    for (int n = 0;
         n < ROUTE_TRIES && esk_leader_of(dig->leaders, pair.rooms[0]) != esk_leader_of(dig->leaders, pair.rooms[1]);
         n++) {
        const int32_t from = pair.rooms[n % 2], to = pair.rooms[1 - n % 2];
        tunnel_route route;
        if (try_route(dig, dig->rooms.items[from], dig->rooms.items[to], &route) &&
            esk_join_owners(dig, from, dig->owners[route.met]))
            dig_route(dig, &route, from);
    }
}

static void loop_room_pair(esk_dig *dig, room_pair pair) {
    for (int n = 0; n < ROUTE_TRIES; n++) {
        const int32_t from = pair.rooms[n % 2], to = pair.rooms[1 - n % 2];
        tunnel_route route;
        if (try_route(dig, dig->rooms.items[from], dig->rooms.items[to], &route) &&
            dig->cells[route.met] == ESK_CELL_FLOOR && dig->owners[route.met] == to) {
            dig_route(dig, &route, from);
            return;
        }
    }
}

/// Lists the neighbours, the nearest first, by a counting sort.
static esk_status list_room_pairs(esk_dig *dig, room_pair **pairs, size_t *count) {
    const esk_room *rooms = dig->rooms.items;
    esk_xy *middles;
    ESK_TAKE_RAW(middles, dig->rooms.count, dig->scratch, dig->error);
    for (size_t n = 0; n < dig->rooms.count; n++)
        middles[n] = (esk_xy){2 * rooms[n].x + rooms[n].width, 2 * rooms[n].y + rooms[n].height};
    esk_delaunay net;
    ESK_TRY(esk_triangulate(middles, dig->rooms.count, dig->scratch, &net, dig->error));

    room_pair *found;
    size_t *starts;
    ESK_TAKE_RAW(found, 3 * dig->rooms.count, dig->scratch, dig->error);
    ESK_TAKE_RAW(*pairs, 3 * dig->rooms.count, dig->scratch, dig->error);
    ESK_TAKE(starts, (size_t)(dig->width + dig->height) + 8, dig->scratch, dig->error);
    *count = 0;
    for (int32_t a = 0; a < net.site_count; a++)
        for (int32_t spoke = net.first_spoke[a]; spoke < net.first_spoke[a + 1]; spoke++) {
            const int32_t b = net.spokes[spoke].to;
            if (b < a)
                continue;
            int distance = esk_roll_whole(&dig->dice, 0, 3); // So that equals come in no order.
            for (int axis = 0; axis < 2; axis++)
                distance +=
                    ESK_MAX(gap_between_spans(span_of_room(rooms[a], axis), span_of_room(rooms[b], axis)) + 2, 0);
            found[(*count)++] = (room_pair){{a, b}, distance};
            starts[distance + 1]++;
        }
    for (int n = 1; n < dig->width + dig->height + 8; n++)
        starts[n] += starts[n - 1];
    for (size_t n = 0; n < *count; n++)
        (*pairs)[starts[found[n].distance]++] = found[n];
    return ESK_OK;
}

/// Now and then no tunnel can reach a room without grazing another. All but the largest network is then filled in.
static esk_status fill_in_unreached(esk_dig *dig) {
    size_t *members, kept = 0;
    ESK_TAKE(members, dig->rooms.count, dig->scratch, dig->error);
    int32_t largest = 0;
    for (size_t n = 0; n < dig->rooms.count; n++) {
        const int32_t leader = esk_leader_of(dig->leaders, (int32_t)n);
        members[leader]++;
        largest = members[leader] > members[largest] ? leader : largest;
    }
    if (members[largest] == dig->rooms.count)
        return ESK_OK;
    for (int32_t cell = 0; cell < dig->width * dig->height; cell++)
        if (dig->cells[cell] && esk_leader_of(dig->leaders, dig->owners[cell]) != largest)
            dig->cells[cell] = ESK_CELL_WALL;
    for (size_t n = 0; n < dig->rooms.count; n++)
        if (esk_leader_of(dig->leaders, (int32_t)n) == largest)
            dig->rooms.items[kept++] = dig->rooms.items[n];
    dig->rooms.count = kept;
    return ESK_OK;
}

esk_status esk_dig_tunnels(esk_dig *dig) {
    room_pair *pairs;
    size_t count, spare = 0;
    ESK_TRY(list_room_pairs(dig, &pairs, &count));
    ESK_TRY(esk_tell_digging(dig, 0.65));
    ESK_TRY(esk_part_owners(dig, dig->rooms.count));
    for (size_t n = 0; n < count; n++)
        if (esk_leader_of(dig->leaders, pairs[n].rooms[0]) == esk_leader_of(dig->leaders, pairs[n].rooms[1]))
            pairs[spare++] = pairs[n];
        else
            join_room_pair(dig, pairs[n]);
    for (size_t n = 0; n < spare; n++)
        if (esk_roll_chance(&dig->dice, dig->options->loops))
            loop_room_pair(dig, pairs[n]);
    return fill_in_unreached(dig);
}
