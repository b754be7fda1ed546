#include "places/road_search.h"

#include "base/workers.h"

// Costs are in metres of level road.

/// For each metre: at the steepest grade, in open water, and for each metre of depth in earthworks and its square.
#define GRADE_COST 1.0
#define BRIDGE_COST 14.0
#define EARTHWORK_COST 0.2
#define DEEP_EARTHWORK_COST 0.08

/// The height of a bridge counts as this share of an embankment's.
#define PIER_SHARE 0.3

#define RIGHT_ANGLE_COST 70.0

/// A road turns by at most this many headings at a node, which is a right angle.
#define SHARPEST_TURN (ESK_ROAD_HEADINGS / 4)

/// A survey counts a border as reached within this many metres of its level, and each of them costs.
#define BORDER_MISS 3.5
#define BORDER_MISS_COST 150.0

/// A road enters its goal within the angle of its heading that has this cosine; more nearly, by a short move.
#define GOAL_ALIGNMENT 0.3
#define SHORT_GOAL_ALIGNMENT 0.75

/// A first move is at least this many cells long, and ends at least this share of its length from any road.
#define SHORTEST_FIRST_MOVE 1.5
#define FIRST_MOVE_CLEARANCE 0.72

/// In cells.
#define OWN_ROAD_CLEARANCE 0.8

#define NODES_BETWEEN_PULSES 8192

/// A move crosses a line of the lattice at each of its `steps`, between two nodes.
typedef struct esk_road_move {
    int steps;
    int32_t offsets[ESK_LONGEST_MOVE][2];
    float shares[ESK_LONGEST_MOVE];
    float length;
    float turn_costs[2 * SHARPEST_TURN + 1];
} esk_road_move;

static void heading_in_nodes(int heading, int *east, int *north) {
    static const int quarter[SHARPEST_TURN][2] = {{1, 0}, {3, 1}, {2, 1}, {3, 2}, {1, 1}, {2, 3}, {1, 2}, {1, 3}};
    *east = quarter[heading % SHARPEST_TURN][0], *north = quarter[heading % SHARPEST_TURN][1];
    for (int turns = heading / SHARPEST_TURN; turns > 0; turns--) {
        const int was_east = *east;
        *east = -*north, *north = was_east;
    }
}

esk_xy esk_road_heading(int heading) {
    int east, north;
    heading_in_nodes(heading, &east, &north);
    return esk_xy_unit((esk_xy){east, north});
}

double esk_road_turn_cost(esk_xy from, esk_xy to) {
    return RIGHT_ANGLE_COST * (1 - esk_xy_dot(from, to));
}

static esk_road_move plan_road_move(const esk_road_land *land, int east, int north) {
    esk_road_move move = {.steps = ESK_MAX(ESK_MAX(east, -east), ESK_MAX(north, -north)),
                          .length = (float)(land->cell * esk_xy_length((esk_xy){east, north}))};
    for (int n = 0; n < move.steps; n++) {
        const double x = (double)(east * (n + 1)) / move.steps, y = (double)(north * (n + 1)) / move.steps;
        move.offsets[n][0] = (int32_t)floor(y) * land->width + (int32_t)floor(x);
        move.offsets[n][1] = (int32_t)ceil(y) * land->width + (int32_t)ceil(x);
        move.shares[n] = (float)(x - floor(x) + y - floor(y));
    }
    return move;
}

static int heading_after(int heading, int turn) {
    return (heading + turn + ESK_ROAD_HEADINGS) % ESK_ROAD_HEADINGS;
}

esk_status esk_prepare_road_search(const esk_road_land *land, esk_progress pulse, esk_arena *arena,
                                   esk_road_search *search, esk_error *error) {
    const size_t count = (size_t)land->width * (size_t)land->height;
    *search = (esk_road_search){.land = land, .pulse = pulse, .arena = arena, .error = error};
    ESK_TAKE_RAW(search->labels, count, arena, error);
    ESK_TAKE_RAW(search->clearances, count, arena, error);
    ESK_TAKE(search->moves, ESK_ROAD_HEADINGS, arena, error);
    for (size_t n = 0; n < count; n++)
        search->clearances[n] = INFINITY;
    for (int heading = 0; heading < ESK_ROAD_HEADINGS; heading++) {
        int east, north;
        heading_in_nodes(heading, &east, &north);
        search->moves[heading] = plan_road_move(land, east, north);
        for (int turn = -SHARPEST_TURN; turn <= SHARPEST_TURN; turn++)
            search->moves[heading].turn_costs[turn + SHARPEST_TURN] =
                (float)esk_road_turn_cost(esk_road_heading(heading), esk_road_heading(heading_after(heading, turn)));
    }
    return ESK_OK;
}

void esk_claim_for_road(esk_road_search *search, esk_xy place) {
    const esk_road_land *land = search->land;
    const int32_t middle = esk_road_node_near(land, place);
    const esk_xy offset = esk_xy_from_to(place, esk_road_node_place(land, middle));
    for (int j = -ESK_LONGEST_MOVE; j <= ESK_LONGEST_MOVE; j++) {
        for (int i = -ESK_LONGEST_MOVE; i <= ESK_LONGEST_MOVE; i++) {
            float *clearance = &search->clearances[middle + j * land->width + i];
            const float distance = (float)esk_xy_length(esk_xy_moved(offset, (esk_xy){i, j}, land->cell));
            *clearance = ESK_MIN(*clearance, distance);
        }
    }
}

void esk_begin_road_search(esk_road_search *search, esk_road_limits limits, int32_t goal, esk_xy heading) {
    search->limits = limits, search->goal = goal, search->goal_heading = heading;
    search->heap.count = search->heap.arrivals = 0;
    for (int32_t n = 0; n < search->land->width * search->land->height; n++)
        search->labels[n] = (esk_road_label){.cost = INFINITY};
}

/// Carries a label across one stretch of land. False if it cannot pass.
static inline bool cross_for_road(const esk_road_limits *limits, esk_road_node under, float length,
                                  esk_road_label *label) {
    const float rise = (float)limits->grade * length, gap = under.level - label->z;
    const float climb = ESK_MIN(ESK_MAX(gap, -rise), rise), left = gap - climb, steepness = climb / rise;
    const float depth = left > 0 ? left : under.wetness > 0 ? -left * (float)PIER_SHARE : -left;
    const float earthworks = depth * ((float)EARTHWORK_COST + (float)DEEP_EARTHWORK_COST * depth);
    label->z += climb;
    label->span = under.wetness > 0 ? label->span + length : 0;
    label->cost += length * (1 + under.toll + (float)GRADE_COST * steepness * steepness +
                             (float)BRIDGE_COST * under.wetness + (float)limits->earthwork_weight * earthworks);
    return depth <= limits->deepest && label->span <= limits->longest_bridge && !isnan(under.toll);
}

static inline bool make_road_move(const esk_road_search *search, int32_t from, const esk_road_move *move,
                                  esk_road_label *label) {
    const float length = move->length / (float)move->steps, clear = (float)search->land->cell;
    for (int n = 0; n < move->steps; n++) {
        const int32_t first = from + move->offsets[n][0], second = from + move->offsets[n][1];
        const esk_road_node a = search->land->nodes[first], b = search->land->nodes[second];
        const float t = move->shares[n];
        const esk_road_node under = {a.level + t * (b.level - a.level), a.wetness + t * (b.wetness - a.wetness),
                                     a.toll + t * (b.toll - a.toll)};
        if (search->clearances[first] < clear || search->clearances[second] < clear ||
            !cross_for_road(&search->limits, under, length, label))
            return false;
    }
    return true;
}

/// Keeps a label if it is the best so far. A road ends at a border, and must suit the one that it meets there.
static esk_status arrive_at_node(esk_road_search *search, int32_t node, esk_road_label label) {
    const esk_road_land *land = search->land;
    const bool is_border = land->zones[node] >= ESK_ZONE_BORDER;
    const float miss = fabsf(label.z - land->nodes[node].level);
    if (is_border && search->goal < 0 && miss > BORDER_MISS)
        return ESK_OK;
    label.cost += is_border ? (float)BORDER_MISS_COST * miss : 0;
    if (node == search->goal) {
        const double least = search->moves[label.heading].steps > 1 ? GOAL_ALIGNMENT : SHORT_GOAL_ALIGNMENT;
        if (esk_xy_dot(esk_road_heading(label.heading), search->goal_heading) < least)
            return ESK_OK;
        label.cost += (float)(3 * esk_road_turn_cost(esk_road_heading(label.heading), search->goal_heading));
    }
    if (!(label.cost < search->labels[node].cost))
        return ESK_OK;
    search->labels[node] = label;
    if (is_border && node != search->goal)
        return ESK_OK;
    esk_heap *heap = &search->heap;
    heap->entries = esk_arena_grow(search->arena, heap->entries, (size_t)heap->count, &search->heap_room,
                                   sizeof *heap->entries, search->error);
    if (!heap->entries)
        return ESK_ERROR_MEMORY;
    const double ahead =
        search->goal < 0 ? 0
                         : esk_xy_distance(esk_road_node_place(land, node), esk_road_node_place(land, search->goal));
    esk_heap_push(heap, label.cost + (float)ahead, node);
    return ESK_OK;
}

static uint8_t heading_nearest(esk_xy way) {
    uint8_t best = 0;
    for (uint8_t heading = 1; heading < ESK_ROAD_HEADINGS; heading++)
        if (esk_xy_dot(esk_road_heading(heading), way) > esk_xy_dot(esk_road_heading(best), way))
            best = heading;
    return best;
}

/// A start lies between nodes, so its moves read the land at whichever are nearest.
static bool make_first_move(const esk_road_search *search, esk_xy from, esk_xy to, esk_road_label *label) {
    const esk_road_land *land = search->land;
    const float length = (float)(esk_xy_distance(from, to) / 2);
    return cross_for_road(&search->limits, land->nodes[esk_road_node_near(land, esk_point_between(from, to, 0.5))],
                          length, label) &&
           cross_for_road(&search->limits, land->nodes[esk_road_node_near(land, to)], length, label);
}

esk_status esk_start_road_at(esk_road_search *search, esk_vertex start, double cost, int32_t number) {
    const esk_road_land *land = search->land;
    const esk_xy from = {start.x, start.y};
    const int32_t middle = esk_road_node_near(land, from);
    for (int j = -ESK_LONGEST_MOVE; j <= ESK_LONGEST_MOVE; j++) {
        for (int i = -ESK_LONGEST_MOVE; i <= ESK_LONGEST_MOVE; i++) {
            const int32_t node = middle + j * land->width + i;
            const esk_xy to = esk_road_node_place(land, node);
            const double length = esk_xy_distance(from, to);
            esk_road_label label = {.cost = (float)cost, .z = (float)start.z, .parent = -1 - number};
            if (land->zones[node] == ESK_ZONE_OUTSIDE || length < SHORTEST_FIRST_MOVE * land->cell ||
                length > ESK_LONGEST_MOVE * land->cell || search->clearances[node] < FIRST_MOVE_CLEARANCE * length ||
                !make_first_move(search, from, to, &label) || label.cost >= search->labels[node].cost)
                continue;
            label.heading = heading_nearest(esk_xy_from_to(from, to));
            ESK_TRY(arrive_at_node(search, node, label));
        }
    }
    return ESK_OK;
}

static esk_status leave_road_node(esk_road_search *search, int32_t from) {
    const esk_road_label here = search->labels[from];
    for (int turn = -SHARPEST_TURN; turn <= SHARPEST_TURN; turn++) {
        const int heading = heading_after(here.heading, turn);
        const esk_road_move *move = &search->moves[heading];
        const int32_t to = from + move->offsets[move->steps - 1][0];
        const float cost = here.cost + search->moves[here.heading].turn_costs[turn + SHARPEST_TURN];
        if (search->labels[to].is_settled || cost + move->length >= search->labels[to].cost ||
            search->land->zones[to] == ESK_ZONE_OUTSIDE)
            continue;
        esk_road_label label = {cost, here.z, here.span, from, (uint8_t)heading, false};
        if (make_road_move(search, from, move, &label) && label.cost < search->labels[to].cost)
            ESK_TRY(arrive_at_node(search, to, label));
    }
    return ESK_OK;
}

/// Where the move to a node began; roughly, for a first move.
static esk_xy place_before_node(const esk_road_search *search, int32_t node) {
    const esk_road_label *label = &search->labels[node];
    return label->parent >= 0 ? esk_road_node_place(search->land, label->parent)
                              : esk_xy_moved(esk_road_node_place(search->land, node), esk_road_heading(label->heading),
                                             -ESK_LONGEST_MOVE * search->land->cell);
}

/// Whether the move to a node meets the road that led to it. A loop would otherwise be a cheap way to gain height.
static bool meets_own_road(const esk_road_search *search, int32_t node) {
    const esk_road_land *land = search->land;
    const esk_road_label *labels = search->labels;
    const int32_t rows = (2 * ESK_LONGEST_MOVE + 1) * land->width;
    int turned = 0, least = 0, most = 0;
    for (int32_t after = node, each = labels[node].parent; each >= 0; after = each, each = labels[each].parent) {
        const int turn = heading_after(labels[after].heading - labels[each].heading + ESK_ROAD_HEADINGS, SHARPEST_TURN);
        turned += turn - SHARPEST_TURN;
        least = ESK_MIN(least, turned), most = ESK_MAX(most, turned);
        if (most - least <= ESK_ROAD_HEADINGS / 2 || each < node - rows || each > node + rows)
            continue;
        const int columns = each % land->width - node % land->width;
        if (ESK_MAX(columns, -columns) <= 2 * ESK_LONGEST_MOVE &&
            esk_gap_between_segments(place_before_node(search, node), esk_road_node_place(land, node),
                                     place_before_node(search, each),
                                     esk_road_node_place(land, each)) < OWN_ROAD_CLEARANCE * land->cell)
            return true;
    }
    return false;
}

esk_status esk_run_road_search(esk_road_search *search) {
    for (size_t settled = 0; search->heap.count > 0;) {
        const int32_t node = esk_heap_pop(&search->heap).item;
        if (node == search->goal)
            break;
        if (search->labels[node].is_settled || !isfinite(search->labels[node].cost))
            continue;
        if (meets_own_road(search, node)) {
            search->labels[node].cost = INFINITY;
            continue;
        }
        search->labels[node].is_settled = true;
        ESK_TRY(leave_road_node(search, node));
        if (++settled % NODES_BETWEEN_PULSES == 0)
            ESK_TRY(esk_check_pulse(&search->pulse, search->error));
    }
    return ESK_OK;
}
