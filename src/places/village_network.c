// A village's roads as a graph of knots a few metres apart, which lanes join without cutting any link.
#include "places/village_parts.h"

#include "base/heap.h"

#include <string.h>

esk_status esk_add_knot(esk_village *village, esk_xy at, double z, int32_t *knot) {
    *knot = (int32_t)village->knots.count;
    ESK_PUSH(village->knots, village->arena, village->error, (esk_road_knot){.at = at, .z = z});
    return ESK_OK;
}

esk_status esk_add_link(esk_village *village, esk_road_link link) {
    const int32_t number = (int32_t)village->links.count;
    const double half_width = link.attributes[ESK_WAY_WIDTH] / 2;
    esk_xy ends[2];
    ESK_PUSH(village->links, village->arena, village->error, link);
    for (int end = 0; end < 2; end++) {
        esk_road_knot *knot = &village->knots.items[link.ends[end]];
        knot->links[knot->degree++] = number;
        knot->half_width = ESK_MAX(knot->half_width, half_width);
        knot->is_aloft |= link.attributes[ESK_WAY_BRIDGE] != 0;
        ends[end] = knot->at;
    }
    return esk_add_thing(
        village, (esk_thing){.shape = {ends, 2}, .margin = half_width, .sort = ESK_THING_ROAD, .number = number});
}

void esk_map_knots(esk_village *village, size_t first) {
    size_t queued = 0;
    for (size_t n = first; n < village->knots.count; n++)
        esk_seed_map(village, &village->roads, village->knots.items[n].at, (int32_t)n, &queued);
    esk_spread_map(village, &village->roads, queued);
}

/// Given roads that end at one place share a knot there, while it has room.
static esk_status knot_for_given_end(esk_village *village, esk_vertex end, int32_t *knot) {
    esk_xy at = {end.x, end.y};
    esk_find_things(village, (esk_polygon){&at, 1}, 0, ESK_THING_ROAD);
    for (size_t n = 0; n < 2 * village->things.found.count; n++) {
        const esk_thing *road = &village->things.all.items[village->things.found.items[n / 2]];
        *knot = village->links.items[road->number].ends[n % 2];
        const esk_road_knot *there = &village->knots.items[*knot];
        if (there->degree < ESK_MOST_KNOT_LINKS - 1 && esk_xy_distance(there->at, at) < 1e-3)
            return ESK_OK;
    }
    return esk_add_knot(village, at, end.z, knot);
}

static esk_status add_given_road_knots(esk_village *village, const esk_laid *road) {
    esk_polyline line;
    ESK_TRY(esk_divide_line(road->line, ESK_KNOT_SPACING, village->arena, &line, village->error));
    esk_road_link link = {.is_given = true};
    memcpy(link.attributes, road->attributes, sizeof link.attributes);
    ESK_TRY(knot_for_given_end(village, line.vertices[0], &link.ends[0]));
    for (size_t n = 1; n < line.count; n++) {
        const esk_vertex v = line.vertices[n];
        if (n + 1 == line.count)
            ESK_TRY(knot_for_given_end(village, v, &link.ends[1]));
        else
            ESK_TRY(esk_add_knot(village, esk_xy_of(v), v.z, &link.ends[1]));
        if (link.ends[1] != link.ends[0])
            ESK_TRY(esk_add_link(village, link));
        link.ends[0] = link.ends[1];
    }
    return ESK_OK;
}

esk_status esk_add_given_roads(esk_village *village) {
    for (size_t n = 0; n < village->site->roads.count; n++)
        ESK_TRY(add_given_road_knots(village, &village->site->roads.items[n]));
    esk_map_knots(village, 0);
    return ESK_OK;
}

int32_t esk_neighbour_knot(const esk_village *village, int32_t knot, int link) {
    const int32_t *ends = village->links.items[village->knots.items[knot].links[link]].ends;
    return ends[ends[0] == knot];
}

esk_xy esk_road_direction(const esk_village *village, int32_t knot) {
    const esk_road_knot *knots = village->knots.items;
    if (knots[knot].degree == 0)
        return (esk_xy){1, 0};
    const int32_t ahead = knots[knot].degree > 1 ? esk_neighbour_knot(village, knot, 1) : knot;
    return esk_xy_towards(knots[esk_neighbour_knot(village, knot, 0)].at, knots[ahead].at);
}

esk_status esk_measure_journeys(esk_village *village, int32_t from, float **distances) {
    esk_heap heap = {0};
    ESK_TAKE_RAW(*distances, village->knots.count, village->arena, village->error);
    ESK_TAKE_RAW(heap.entries, 2 * village->links.count + 1, village->arena, village->error);
    for (size_t n = 0; n < village->knots.count; n++)
        (*distances)[n] = INFINITY;
    for (esk_heap_push(&heap, 0, from); heap.count > 0;) {
        const esk_heap_entry next = esk_heap_pop(&heap);
        if (next.key >= (*distances)[next.item])
            continue;
        (*distances)[next.item] = next.key;
        const esk_road_knot *knot = &village->knots.items[next.item];
        for (int link = 0; link < knot->degree; link++) {
            const int32_t other = esk_neighbour_knot(village, next.item, link);
            esk_heap_push(&heap, next.key + (float)esk_xy_distance(knot->at, village->knots.items[other].at), other);
        }
    }
    return ESK_OK;
}

/// Whether one feature runs on through a knot.
static bool runs_through_knot(const esk_village *village, const esk_road_knot *knot) {
    if (knot->degree != 2)
        return false;
    const esk_road_link *a = &village->links.items[knot->links[0]], *b = &village->links.items[knot->links[1]];
    for (int n = 0; n < ESK_WAY_ATTRIBUTES; n++)
        if (a->attributes[n] != b->attributes[n])
            return false;
    return a->is_given == b->is_given;
}

/// `line` has room for every knot, and one more.
static esk_status lay_stretch(esk_village *village, int32_t from, int link, esk_polyline line, bool *is_laid) {
    const esk_road_knot *knot = &village->knots.items[from];
    const double *attributes = village->links.items[knot->links[link]].attributes;
    line.vertices[line.count++] = esk_at_height(knot->at, knot->z);
    do {
        const int32_t taken = knot->links[link];
        is_laid[taken] = true;
        from = esk_neighbour_knot(village, from, link);
        knot = &village->knots.items[from];
        line.vertices[line.count++] = esk_at_height(knot->at, knot->z);
        link = knot->links[0] == taken;
    } while (runs_through_knot(village, knot));
    return esk_lay_road(village->layout, line, attributes);
}

esk_status esk_lay_village_roads(esk_village *village) {
    esk_polyline line = {0};
    bool *is_laid;
    ESK_TAKE_RAW(line.vertices, village->knots.count + 1, village->arena, village->error);
    ESK_TAKE(is_laid, village->links.count + 1, village->arena, village->error);
    for (int32_t from = 0; (size_t)from < village->knots.count; from++) {
        const esk_road_knot *knot = &village->knots.items[from];
        for (int link = 0; link < knot->degree && !runs_through_knot(village, knot); link++)
            if (!is_laid[knot->links[link]] && !village->links.items[knot->links[link]].is_given)
                ESK_TRY(lay_stretch(village, from, link, line, is_laid));
    }
    return ESK_OK;
}
