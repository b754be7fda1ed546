// Growing a city's roads by an extended L-system.
//
// The system's word is a queue of shoots, each a road that waits out its delay. Rewriting one asks the global goals for
// its ideal course (city_courses.c), has the local constraints fit or refuse that (city_runs.c), and adds the shoots
// that carry on and branch from its end. Highways have the least delays, then quays, then streets.
#include "base/heap.h"
#include "base/workers.h"
#include "places/city_runs.h"

/// When the first quay and the first street may start. A run takes about 1.
#define QUAY_DELAY 1000
#define STREET_DELAY 2000

typedef struct city_growth {
    esk_city *city;
    ESK_ARRAY(esk_city_shoot) shoots;
    esk_heap queue;
    size_t queue_room;
    uint64_t stream;
} city_growth;

static esk_status add_shoot(city_growth *growth, esk_city_shoot shoot) {
    const esk_city *city = growth->city;
    esk_heap *queue = &growth->queue;
    queue->entries = esk_arena_grow(city->arena, queue->entries, (size_t)queue->count, &growth->queue_room,
                                    sizeof *queue->entries, city->error);
    if (!queue->entries)
        return ESK_ERROR_MEMORY;
    esk_heap_push(queue, (float)shoot.time, (int32_t)growth->shoots.count);
    ESK_PUSH(growth->shoots, city->arena, city->error, shoot);
    return ESK_OK;
}

/// Adds the shoots that leave a corner to either side.
static esk_status branch_shoot(city_growth *growth, const esk_city_shoot *stem, bool is_major) {
    const esk_city *city = growth->city;
    const esk_xy at = city->nodes.items[stem->node].at;
    const double organic = esk_city_pattern_at(city, at, stem->grid, false).organic;
    for (int side = -1; side <= 1; side += 2) {
        esk_city_shoot shoot = *stem;
        shoot.kind = ESK_SHOOT_STREET, shoot.corners = 0;
        shoot.heading = shoot.bearing = esk_xy_scaled(esk_xy_left(stem->heading), side);
        if (is_major) {
            shoot.kind = ESK_SHOOT_HIGHWAY, shoot.time += 2.5;
        } else if (stem->kind == ESK_SHOOT_STREET) {
            // An organic street's branch that waits is often crowded out, which leaves a T-junction.
            shoot.time += esk_city_roll(&growth->stream, 1.2, 1.6);
            shoot.time += (esk_city_roll(&growth->stream, 0, 1) < 0.4 * organic ? 12 : 0);
        } else {
            // Few start early, so that each of those has time to fill a quarter with its grid.
            const double lot = esk_city_roll(&growth->stream, 0, 1);
            shoot.time = STREET_DELAY + 150 * sqrt(lot) + (stem->kind == ESK_SHOOT_QUAY ? 20 : 0);
            if (isnan(city->rules.angle) && !city->site->fields[ESK_CITY_GRID])
                shoot.grid = stem->heading;
        }
        ESK_TRY(add_shoot(growth, shoot));
    }
    return ESK_OK;
}

static esk_status start_quays(city_growth *growth, const esk_city_shoot *stem) {
    const esk_xy along = esk_xy_left(esk_city_inland(growth->city, growth->city->nodes.items[stem->node].at));
    for (int side = -1; side <= 1; side += 2)
        ESK_TRY(add_shoot(growth, (esk_city_shoot){.kind = ESK_SHOOT_QUAY,
                                                   .node = stem->node,
                                                   .heading = esk_xy_scaled(along, side),
                                                   .grid = stem->grid,
                                                   .time = ESK_MAX(stem->time, QUAY_DELAY)}));
    return ESK_OK;
}

/// The productions for a shoot whose run has been built as far as `end`.
static esk_status carry_shoot_on(city_growth *growth, esk_city_shoot shoot, const esk_city_run *run, int32_t end) {
    const esk_city_node node = growth->city->nodes.items[end];
    const bool is_on_bank = esk_city_shore(growth->city, node.at) < 1.7 * ESK_CITY_BANK;
    shoot.node = end, shoot.time += 1;
    shoot.heading = esk_xy_towards(run->points[run->count - 2], node.at);
    const double organic = esk_city_pattern_at(growth->city, node.at, shoot.grid, true).organic;
    shoot.bearing = esk_xy_unit(esk_point_between(shoot.heading, shoot.bearing, organic));
    const bool is_major = shoot.kind == ESK_SHOOT_HIGHWAY && ++shoot.corners >= ESK_HIGHWAY_BRANCHING && !is_on_bank &&
                          esk_city_population(growth->city, node.at) > 3 * ESK_LEAST_CITY_POPULATION;
    if (is_major || node.degree > 1)
        shoot.corners = 0;
    if (is_on_bank && shoot.kind != ESK_SHOOT_QUAY)
        ESK_TRY(start_quays(growth, &shoot));
    if (shoot.kind == ESK_SHOOT_STREET &&
        node.degree > 2) // It lets the quarter beyond the road that it has met go first.
        shoot.time += 6;
    if (node.degree <= 2)
        ESK_TRY(branch_shoot(growth, &shoot, is_major));
    return add_shoot(growth, shoot);
}

static esk_status rewrite_shoot(city_growth *growth, esk_city_shoot shoot) {
    esk_city *city = growth->city;
    esk_aim_city_shoot(city, &shoot);
    for (int course = 0; course < ESK_COURSES; course++) {
        esk_city_run run;
        int32_t end = -1;
        if (esk_propose_city_run(city, &shoot, (esk_city_course)course, &growth->stream, &run))
            ESK_TRY(esk_fit_city_run(city, &run, &end));
        if (end >= 0)
            return carry_shoot_on(growth, shoot, &run, end);
    }
    if (shoot.kind != ESK_SHOOT_HIGHWAY)
        return ESK_OK;
    shoot.kind = ESK_SHOOT_STREET, shoot.time = STREET_DELAY + 30;
    return add_shoot(growth, shoot);
}

/// Roads that are given stand for the first highways, and so have corners a block apart.
static esk_status branch_from_given(city_growth *growth, esk_xy grid) {
    esk_city *city = growth->city;
    double since = 0;
    int corners = 0;
    for (int32_t edge = 0; edge < (int32_t)city->edges.count; edge++) {
        const esk_city_span span = esk_city_span_of(city, edge);
        const int32_t node = city->edges.items[edge].ends[1];
        since += esk_xy_distance(span.a, span.b);
        if (city->nodes.items[node].is_corner || city->edges.items[edge].way.is_bridge)
            since = 0;
        if (since < esk_city_spacing(city, span.b) || esk_city_shore(city, span.b) < ESK_CITY_BANK)
            continue;
        since = 0, city->nodes.items[node].is_corner = true;
        const esk_city_shoot stem = {.node = node,
                                     .heading = esk_xy_towards(span.a, span.b),
                                     .grid = grid,
                                     .time = esk_xy_distance(span.b, city->heart) / city->rules.block};
        ESK_TRY(branch_shoot(growth, &stem, ++corners % ESK_HIGHWAY_BRANCHING == 0));
        if (esk_city_shore(city, span.b) < 2 * ESK_CITY_BANK)
            ESK_TRY(start_quays(growth, &stem));
    }
    return ESK_OK;
}

/// The axiom: highways from the heart, or from the nearest place to it on a given road.
static esk_status plant_first_shoots(city_growth *growth) {
    esk_city *city = growth->city;
    const double angle = esk_city_roll(&growth->stream, 0, 90);
    const esk_xy grid = esk_xy_at_angle(isnan(city->rules.angle) ? angle : city->rules.angle);
    int32_t first = -1;
    double least = INFINITY;
    for (int32_t n = 0; n < (int32_t)city->nodes.count; n++) {
        const esk_city_node *node = &city->nodes.items[n];
        const double distance = esk_xy_distance(node->at, city->heart) - (node->is_corner ? city->rules.block : 0);
        if (distance < least && node->degree > 0 && esk_city_shore(city, node->at) >= ESK_CITY_BANK &&
            esk_xy_length(node->at) < 0.9 * city->site->radius)
            least = distance, first = n;
    }
    if (first < 0)
        ESK_TRY(
            esk_add_city_node(city, city->heart, esk_site_value(city->site, city->site->ground, city->heart), &first));
    city->nodes.items[first].is_corner = true;
    const esk_xy at = city->nodes.items[first].at;
    if (least < 2 * city->rules.block)
        city->heart = at;
    const bool is_far = esk_xy_distance(at, city->heart) > 0;
    const int spokes = !is_far && esk_city_pattern_at(city, at, grid, true).radial > 0.5 ? 6 : 4;
    for (int n = 0; n < spokes; n++) {
        const esk_xy heading =
            esk_xy_turned(is_far ? esk_xy_towards(at, city->heart) : grid, esk_xy_at_angle(360.0 * n / spokes));
        ESK_TRY(
            add_shoot(growth, (esk_city_shoot){.node = first, .heading = heading, .bearing = heading, .grid = grid}));
    }
    return branch_from_given(growth, grid);
}

esk_status esk_grow_city_roads(esk_city *city) {
    city_growth growth = {.city = city, .stream = city->site->key};
    ESK_TRY(plant_first_shoots(&growth));
    for (unsigned done = 0; growth.queue.count > 0; done++) {
        if (done % 256 == 0)
            ESK_TRY(esk_check_pulse(&city->site->pulse, city->error));
        ESK_TRY(rewrite_shoot(&growth, growth.shoots.items[esk_heap_pop(&growth.queue).item]));
    }
    return ESK_OK;
}
