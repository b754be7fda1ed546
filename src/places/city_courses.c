// The ideal successor of a shoot: the course that the global goals want for a road, before anything is in its way.
#include "places/city_runs.h"

/// Metres between a road's vertices, roughly.
#define SHOOT_STEP 12

/// How far past its own length a run looks for a road to join, as a share of that length.
#define SHOOT_OVERREACH 0.6

/// Highways whose loose ends face each other within so many blocks make for each other.
#define LOOSE_END_REACH 5

/// Against the rules' `block`: the long side of a block, and the short side of one in an old town.
#define LONG_BLOCK 1.6
#define OLD_BLOCK 0.8

/// The longest bridges, in metres.
#define LONGEST_HIGHWAY_BRIDGE 420
#define LONGEST_STREET_BRIDGE 130

/// No bridge is built within so many blocks of another.
#define BRIDGE_SPACING 2.4

static esk_city_way way_of_shoot(const esk_city *city, esk_shoot_kind kind, esk_xy at) {
    const bool is_old = esk_is_old_town(city, at), is_busy = esk_city_population(city, at) > 0.42;
    const esk_paving paving = is_old ? ESK_PAVING_COBBLES : ESK_PAVING_ASPHALT;
    if (kind == ESK_SHOOT_HIGHWAY)
        return (esk_city_way){.width = is_old ? 11 : ESK_WIDEST_CITY_ROAD, .class = ESK_ROAD_HIGHWAY, .paving = paving};
    const double modern = is_busy || kind == ESK_SHOOT_QUAY ? 12 : 9, old = kind == ESK_SHOOT_QUAY ? 9 : 6.5;
    return (esk_city_way){.width = is_old ? old : modern, .class = ESK_ROAD_STREET, .paving = paving};
}

double esk_city_spacing(const esk_city *city, esk_xy at) {
    return city->rules.block * (esk_is_old_town(city, at) ? OLD_BLOCK : 1);
}

/// Of the four directions along and across an axis, the nearest to a heading.
static esk_xy arm_nearest(esk_xy axis, esk_xy heading) {
    const double along = esk_xy_dot(axis, heading), across = esk_xy_cross(axis, heading);
    if (fabs(along) >= fabs(across))
        return esk_xy_scaled(axis, along > 0 ? 1 : -1);
    return esk_xy_scaled(esk_xy_left(axis), across > 0 ? 1 : -1);
}

/// `heading`, turned towards `wanted` by an angle whose tangent is at most `most`.
static esk_xy turn_towards(esk_xy heading, esk_xy wanted, double most) {
    const double along = esk_xy_dot(heading, wanted), across = esk_xy_cross(heading, wanted);
    if (fabs(across) <= most * along)
        return wanted;
    return esk_xy_unit(esk_xy_moved(heading, esk_xy_left(heading), across > 0 ? most : -most));
}

/// Of a fan of rays, the one that passes the most people on dry land, the nearer counting for more.
static esk_xy seek_population(const esk_city *city, esk_xy at, esk_xy heading) {
    esk_xy best = heading;
    double most = 0;
    for (int n = 0; n < 5; n++) {
        const int spread = (n + 1) / 2 * (n % 2 ? 1 : -1);
        const esk_xy ray = esk_xy_unit(esk_xy_moved(heading, esk_xy_left(heading), 0.25 * spread));
        double sum = 0;
        for (int k = 1; k <= 4; k++) {
            const esk_xy ahead = esk_xy_moved(at, ray, k * city->rules.block);
            sum += esk_city_shore(city, ahead) > 0 ? esk_city_population(city, ahead) / k : 0;
        }
        if (sum > 1.01 * most)
            most = sum, best = ray;
    }
    return best;
}

/// The loose end of another highway that lies ahead, or else the shoot's own node.
static int32_t find_loose_end(esk_city *city, const esk_city_shoot *shoot) {
    const esk_xy at = city->nodes.items[shoot->node].at;
    double least = LOOSE_END_REACH * city->rules.block;
    const esk_bucket_finds near = esk_search_buckets(&city->edges_near, &at, 1, least);
    int32_t nearest = shoot->node;
    for (size_t n = 0; n < 2 * near.count; n++) {
        const int32_t half = 2 * near.items[n / 2] + (int32_t)(n % 2);
        const esk_city_node *end = esk_city_start(city, half);
        if (end->degree != 1 || city->edges.items[half / 2].way.class != ESK_ROAD_HIGHWAY)
            continue;
        const esk_xy way = esk_xy_towards(at, end->at),
                     onwards = esk_xy_towards(end->at, esk_city_start(city, half ^ 1)->at);
        const double distance = esk_xy_distance(at, end->at);
        if (distance > 0 && distance < least && esk_xy_dot(way, shoot->heading) > 0.7 && esk_xy_dot(way, onwards) > 0.6)
            least = distance, nearest = (int32_t)(end - city->nodes.items);
    }
    return nearest;
}

/// Along the water, and back towards the line of the bank.
static esk_xy follow_bank(const esk_city *city, esk_xy at, esk_xy heading) {
    const esk_xy ahead = esk_xy_moved(at, heading, SHOOT_STEP), inland = esk_city_inland(city, ahead);
    const esk_xy along = esk_xy_scaled(esk_xy_left(inland), esk_xy_cross(inland, heading) > 0 ? 1 : -1);
    const double error = esk_clamp((ESK_CITY_BANK + 2 - esk_city_shore(city, ahead)) / (2 * SHOOT_STEP), -0.5, 1);
    return esk_xy_unit(esk_xy_moved(esk_xy_moved(along, inland, error), heading, 0.5));
}

/// The nearest heading to `wanted` that is not too steep: across the slope if need be.
static esk_xy ease_climb(const esk_city *city, esk_xy at, esk_xy wanted) {
    const esk_xy gradient = esk_site_gradient(city->site, at), uphill = esk_xy_unit(gradient);
    const double most = city->rules.grade / (esk_xy_length(gradient) + 1e-9), climb = esk_xy_dot(wanted, uphill);
    if (fabs(climb) <= most)
        return wanted;
    const esk_xy level =
        esk_xy_scaled(esk_xy_left(uphill), copysign(sqrt(1 - most * most), esk_xy_cross(uphill, wanted)));
    return esk_xy_moved(level, uphill, copysign(most, climb));
}

/// Each quarter keeps to one grid: a street takes that of the nearest street ahead, unless a highway lies between.
static esk_xy grid_of_quarter(esk_city *city, const esk_city_shoot *shoot) {
    const double block = city->rules.block;
    const esk_xy ahead = esk_xy_moved(city->nodes.items[shoot->node].at, shoot->heading, 0.6 * block);
    const esk_bucket_finds near = esk_search_buckets(&city->edges_near, &ahead, 1, block);
    double least = block * block;
    esk_xy grid = shoot->grid;
    for (size_t n = 0; n < near.count; n++) {
        const esk_city_span span = esk_city_span_of(city, near.items[n]);
        const esk_xy theirs = city->edges.items[near.items[n]].way.grid,
                     offset = esk_xy_from_to(ahead, esk_point_between(span.a, span.b, 0.5));
        if (esk_xy_dot(theirs, theirs) > 0 && esk_xy_dot(offset, offset) < least &&
            esk_xy_dot(offset, shoot->heading) > -0.6 * block)
            least = esk_xy_dot(offset, offset), grid = theirs;
    }
    return grid;
}

void esk_aim_city_shoot(esk_city *city, esk_city_shoot *shoot) {
    shoot->goal = shoot->kind == ESK_SHOOT_HIGHWAY ? find_loose_end(city, shoot) : shoot->node;
    if (shoot->kind == ESK_SHOOT_STREET)
        shoot->grid = grid_of_quarter(city, shoot);
}

/// What steers one run from end to end.
typedef struct run_steering {
    esk_xy kink;   ///< How far it turns from the pattern.
    esk_xy sought; ///< Where a highway would find the most people.
    bool is_eased;
} run_steering;

/// The heading of a run's next step.
static esk_xy steer_run(const esk_city *city, const esk_city_shoot *shoot, const run_steering *steering, esk_xy at,
                        esk_xy heading, bool is_first) {
    const bool is_highway = shoot->kind == ESK_SHOOT_HIGHWAY;
    const esk_xy midway = esk_xy_moved(at, heading, SHOOT_STEP / 2.0);
    esk_xy wanted;
    if (shoot->kind == ESK_SHOOT_QUAY) {
        wanted = follow_bank(city, at, heading);
    } else if (shoot->goal != shoot->node) {
        wanted = esk_xy_towards(at, city->nodes.items[shoot->goal].at);
    } else {
        const esk_city_pattern pattern = esk_city_pattern_at(city, midway, shoot->grid, is_highway);
        wanted = esk_xy_turned(arm_nearest(pattern.axis, heading), steering->kink);
        if (is_highway)
            wanted = esk_xy_unit(esk_point_between(wanted, steering->sought, pattern.organic));
    }
    static const double sharpest[] = {[ESK_SHOOT_HIGHWAY] = 0.1, [ESK_SHOOT_QUAY] = 0.45, [ESK_SHOOT_STREET] = 0.2};
    if (steering->is_eased)
        return turn_towards(heading, ease_climb(city, midway, wanted), is_first && !is_highway ? 1 : 0.45);
    return turn_towards(heading, wanted, is_first && !is_highway ? 1 : sharpest[shoot->kind]);
}

/// A block's length of road, and a little more. It stops at a bank.
static void trace_run(const esk_city *city, const esk_city_shoot *shoot, bool is_eased, uint64_t *stream,
                      esk_city_run *run) {
    const bool is_highway = shoot->kind == ESK_SHOOT_HIGHWAY;
    esk_xy at = run->points[0], heading = shoot->heading;
    const esk_city_pattern first = esk_city_pattern_at(city, at, shoot->grid, is_highway);
    const bool is_long = fabs(esk_xy_dot(first.axis, heading)) > ESK_SQRT2 / 2;
    const double wobble = is_highway ? 0 : 0.3 * first.organic;
    const double length = run->spacing * (is_long ? LONG_BLOCK : 1) * (1 + esk_city_roll(stream, -wobble, wobble));
    run_steering steering = {esk_xy_unit((esk_xy){1, esk_city_roll(stream, -wobble, wobble)}), heading, is_eased};
    if (is_highway && first.organic > 0)
        steering.sought = seek_population(city, at, shoot->bearing);
    static const double nearest_water[] = {
        [ESK_SHOOT_HIGHWAY] = 0.87, [ESK_SHOOT_QUAY] = 0.55, [ESK_SHOOT_STREET] = 0.7};
    run->last = (int)esk_clamp(floor(length / SHOOT_STEP + 0.5), 3, ESK_MOST_RUN_POINTS / 2.0);
    for (run->count = 1; run->count <= (1 + SHOOT_OVERREACH) * run->last; run->count++) {
        heading = steer_run(city, shoot, &steering, at, heading, run->count == 1);
        at = run->points[run->count] = esk_xy_moved(at, heading, length / run->last);
        if (esk_city_shore(city, at) < nearest_water[shoot->kind] * ESK_CITY_BANK) {
            run->last = run->count - 1;
            return;
        }
    }
}

static bool is_bridge_near(esk_city *city, esk_xy at) {
    const double reach = BRIDGE_SPACING * city->rules.block;
    const esk_bucket_finds near = esk_search_buckets(&city->edges_near, &at, 1, reach);
    for (size_t n = 0; n < near.count; n++)
        if (city->edges.items[near.items[n]].way.is_bridge &&
            esk_xy_distance(at, esk_city_span_of(city, near.items[n]).a) < reach)
            return true;
    return false;
}

/// Straight over the water ahead, by the shortest of a fan of lines, to the far bank. False if there is no such way.
static bool propose_bridge(esk_city *city, const esk_city_shoot *shoot, esk_city_run *run) {
    const double step = SHOOT_STEP / 2.0;
    const esk_xy start = run->points[0];
    double least = (shoot->kind == ESK_SHOOT_HIGHWAY ? LONGEST_HIGHWAY_BRIDGE : LONGEST_STREET_BRIDGE) / step;
    esk_xy best = {0, 0};
    for (int spread = -4; spread <= 4; spread++) {
        const esk_xy way = esk_xy_unit(esk_xy_moved(shoot->heading, esk_xy_left(shoot->heading), 0.25 * spread));
        bool has_crossed = false;
        for (int steps = 1; steps < least && (has_crossed || steps * step < 5 * ESK_CITY_BANK); steps++) {
            const double shore = esk_city_shore(city, esk_xy_moved(start, way, steps * step));
            const double cost = steps * (1 + 0.02 * spread * spread);
            has_crossed |= shore < city->site->cell / 2;
            if (has_crossed && shore >= ESK_CITY_BANK && cost < least)
                least = cost, best = way, run->last = steps;
        }
    }
    if (esk_xy_dot(best, best) == 0)
        return false;
    for (run->count = 1; run->count <= run->last + 4; run->count++)
        run->points[run->count] = esk_xy_moved(start, best, run->count * step);
    run->way.is_bridge = true;
    run->spacing /= 2;
    return !is_bridge_near(city, run->points[run->last / 2]);
}

/// Whether another highway runs alongside this one, or it would close on one that it could not cross.
static bool is_highway_alongside(esk_city *city, const esk_city_run *run) {
    const esk_xy at = run->points[run->last], heading = esk_xy_towards(run->points[0], at);
    const double reach = 0.6 * ESK_HIGHWAY_BRANCHING * run->spacing;
    if (esk_xy_distance(at, city->heart) < 1.3 * reach)
        return false;
    const esk_bucket_finds near = esk_search_buckets(&city->edges_near, &at, 1, reach);
    for (size_t n = 0; n < near.count; n++) {
        const esk_city_span span = esk_city_span_of(city, near.items[n]);
        const esk_xy offset = esk_xy_from_to(at, span.a);
        if (city->edges.items[near.items[n]].way.class == ESK_ROAD_HIGHWAY &&
            fabs(esk_xy_dot(esk_xy_towards(span.a, span.b), heading)) > 0.85 &&
            fabs(esk_xy_dot(offset, heading)) < SHOOT_STEP && fabs(esk_xy_cross(offset, heading)) < reach &&
            fabs(esk_xy_cross(offset, heading)) > 0.5 * run->spacing)
            return true;
    }
    return false;
}

bool esk_propose_city_run(esk_city *city, const esk_city_shoot *shoot, esk_city_course course, uint64_t *stream,
                          esk_city_run *run) {
    const esk_xy at = city->nodes.items[shoot->node].at,
                 ahead = esk_xy_moved(at, shoot->heading, city->rules.block / 2);
    const bool is_highway = shoot->kind == ESK_SHOOT_HIGHWAY;
    run->from = shoot->node, run->points[0] = at;
    run->way = way_of_shoot(city, shoot->kind, ahead);
    run->way.grid = shoot->kind == ESK_SHOOT_STREET ? shoot->grid : (esk_xy){0, 0};
    run->spacing = esk_city_spacing(city, ahead);
    if (course == ESK_COURSE_BRIDGED)
        return shoot->kind != ESK_SHOOT_QUAY && esk_city_shore(city, at) < 4 * ESK_CITY_BANK &&
               propose_bridge(city, shoot, run) &&
               esk_city_population(city, run->points[run->last]) >= 2 * ESK_LEAST_CITY_POPULATION;
    if (course == ESK_COURSE_EASED && esk_xy_length(esk_site_gradient(city->site, ahead)) < city->rules.grade)
        return false;
    trace_run(city, shoot, course == ESK_COURSE_EASED, stream, run);
    if (run->last == 0)
        return false;
    const double people = esk_city_population(city, run->points[run->last]);
    if (shoot->kind == ESK_SHOOT_QUAY)
        run->spacing /= 2;
    if (!is_highway)
        return people >= ESK_LEAST_CITY_POPULATION;
    const bool is_leaving = esk_xy_dot(shoot->heading, esk_xy_towards(city->heart, at)) > 0.75;
    return (is_leaving || people >= 2 * ESK_LEAST_CITY_POPULATION) &&
           (shoot->goal != shoot->node || !is_highway_alongside(city, run));
}
