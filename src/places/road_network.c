#include "places/road_network.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/// What a metre costs along a road that is there already; more from a town, whose roads fan out from its middle.
#define REUSE_COST 1.0
#define TOWN_REUSE_COST 1.45
#define JUNCTION_COST 40.0

/// In vertices: how often a branch may leave a road, and how far it keeps from a junction, a bridge or a gate.
#define JUNCTION_STRIDE 3
#define JUNCTION_GAP 8

/// Between the vertices of two roads, in metres; and what it counts for if they are nearer.
#define LEAST_ROAD_GAP 7.6
#define CROWDING_FAULT 0.05

/// A gate costs this many times the turn that it makes, and more on a bridge.
#define GATE_TURN_WEIGHT 8
#define WET_GATE_COST 600.0

/// A road runs straight into a gate for this share of its last move.
#define GATE_STUB 0.45

/// In metres: how far each way from a gate the water is sounded, at what step, and the most that the gate is raised.
#define GATE_SOUNDING_REACH 45
#define GATE_SOUNDING_STEP 3
#define GREATEST_GATE_LIFT 1.5

/// If the roads before it leave no way to a gate within the grade, the tree begins again with that gate.
#define MOST_FRESH_STARTS 2

/// How many other crossings are tried, of water that stands high above one end of a road.
#define MOST_OTHER_CROSSINGS 12

/// Where a branch may set out from. A road that is near a gate but far above it would crowd out the longer ways.
typedef enum road_origins { FROM_ANY_ROAD, FROM_WITHIN_GRADE, FROM_HUB_ALONE } road_origins;

/// Smoothing shortens a road, so a search keeps to a share of the grade. If its road will not do, the next is tried.
///
/// A node keeps only its cheapest arrival, which on a steep hillside is a short cut that has fallen behind in its
/// climb. So the last attempts make earthworks dear: the long way, which keeps to the ground, then wins each node.
static const struct road_attempt {
    double grade_share, deepest, bridge_share, earthwork_weight;
    road_origins origins;
} road_attempts[] = {
    {0.85, 7, 1, 1, FROM_ANY_ROAD},        {0.8, 7, 1, 1, FROM_WITHIN_GRADE},     {0.8, 3, 1, 1, FROM_ANY_ROAD},
    {0.85, 7, 1, 1, FROM_HUB_ALONE},       {0.65, 5, 1.5, 1, FROM_ANY_ROAD},      {0.95, 12, 1.5, 1, FROM_ANY_ROAD},
    {0.7, 14, 2, 1, FROM_WITHIN_GRADE},    {0.6, 24, 2, 1, FROM_HUB_ALONE},       {0.9, 1e9, 4, 1, FROM_WITHIN_GRADE},
    {0.9, 1e9, 4, 1, FROM_ANY_ROAD},       {0.85, 1e9, 2, 64, FROM_WITHIN_GRADE}, {0.7, 1e9, 2, 16, FROM_WITHIN_GRADE},
    {0.7, 1e9, 2, 64, FROM_HUB_ALONE},     {0.5, 1e9, 2, 64, FROM_WITHIN_GRADE},  {0.95, 1e9, 2, 16, FROM_WITHIN_GRADE},
    {0.35, 1e9, 2, 16, FROM_WITHIN_GRADE},
};

static esk_road_limits limits_of_attempt(const esk_road_works *works, size_t number) {
    const struct road_attempt *attempt = &road_attempts[number];
    return (esk_road_limits){works->bed.grade * attempt->grade_share, attempt->deepest,
                             works->longest_bridge * attempt->bridge_share, attempt->earthwork_weight};
}

static esk_status find_road_hub(const esk_road_works *works, esk_vertex *hub) {
    *hub = (esk_vertex){works->territory->own.at.x, works->territory->own.at.y, 0};
    return esk_ground_road_end(&works->bed, hub);
}

esk_status esk_survey_borders(const esk_road_works *works, esk_border_survey *survey) {
    const esk_road_land *land = works->land;
    esk_road_search search;
    esk_vertex hub;
    ESK_TRY(find_road_hub(works, &hub));
    ESK_TRY(esk_prepare_road_search(land, works->pulse, works->bed.arena, &search, works->bed.error));
    esk_begin_road_search(&search, limits_of_attempt(works, 0), -1, (esk_xy){0, 0});
    ESK_TRY(esk_start_road_at(&search, hub, 0, 0));
    ESK_TRY(esk_run_road_search(&search));
    ESK_ARRAY(esk_border_arrival) arrivals = {0};
    for (int32_t node = 0; node < land->width * land->height; node++) {
        const esk_road_label *label = &search.labels[node];
        if (land->zones[node] >= ESK_ZONE_BORDER && isfinite(label->cost))
            ESK_PUSH(arrivals, works->bed.arena, works->bed.error,
                     (esk_border_arrival){works->territory->neighbours[land->zones[node] - ESK_ZONE_BORDER].id,
                                          land->west + node % land->width, land->south + node / land->width,
                                          label->cost, land->nodes[node].level, land->nodes[node].wetness,
                                          label->heading});
    }
    *survey = (esk_border_survey){works->territory->own.id, arrivals.items, arrivals.count};
    return ESK_OK;
}

static void consider_gate(const esk_border_arrival *a, const esk_border_arrival *b, double cell, esk_road_gate *best) {
    const esk_xy in = esk_road_heading(a->heading), out = esk_xy_scaled(esk_road_heading(b->heading), -1);
    const double cost = (double)a->cost + b->cost + GATE_TURN_WEIGHT * esk_road_turn_cost(in, out) +
                        (a->wetness > 0 ? WET_GATE_COST : 0);
    if (esk_xy_dot(in, out) > -0.99 && cost < best->cost)
        *best = (esk_road_gate){.cost = cost,
                                .at = {(double)a->i * cell, (double)a->j * cell, a->level},
                                .heading = esk_xy_unit(esk_xy_moved(in, out, 1))};
}

esk_road_gate esk_agree_on_gate(const esk_border_survey *first, const esk_border_survey *second, double cell) {
    esk_road_gate best = {.cost = INFINITY};
    for (size_t m = 0, n = 0; m < first->count && n < second->count;) {
        const esk_border_arrival *a = &first->arrivals[m], *b = &second->arrivals[n];
        const int64_t order = a->j != b->j ? a->j - b->j : a->i - b->i;
        if (order == 0 && a->neighbour == second->id && b->neighbour == first->id)
            consider_gate(a, b, cell, &best);
        m += order <= 0, n += order >= 0;
    }
    return best;
}

bool esk_is_road_needless(double direct, double first_leg, double second_leg, double detour) {
    return first_leg < direct && second_leg < direct && first_leg + second_leg < detour * direct;
}

typedef struct road_branch {
    esk_road road;
    double from_hub; ///< Along the roads, to its first vertex.
    const esk_road_gate *gate;
} road_branch;

typedef struct road_start {
    esk_vertex at;
    double from_hub;
    uint8_t *mark; ///< NULL for the hub.
} road_start;

typedef struct road_tree {
    const esk_road_works *works;
    esk_road_search search;
    esk_vertex hub;
    ESK_ARRAY(road_branch) branches;
    ESK_ARRAY(road_start) starts;
    esk_arena *arena;
    esk_error *error;
} road_tree;

static bool can_branch_at(const esk_road *road, size_t vertex) {
    if (vertex < JUNCTION_GAP || vertex + JUNCTION_GAP >= road->line.count)
        return false;
    if (road->marks[vertex] == ESK_ROAD_JUNCTION)
        return true;
    for (size_t n = vertex - JUNCTION_GAP; n < vertex + JUNCTION_GAP; n++)
        if (road->marks[n])
            return false;
    return vertex % JUNCTION_STRIDE == 0;
}

static esk_status list_road_starts(road_tree *tree) {
    tree->starts.count = 0;
    ESK_PUSH(tree->starts, tree->arena, tree->error, (road_start){tree->hub, 0, NULL});
    for (size_t k = 0; k < tree->branches.count; k++) {
        const road_branch *branch = &tree->branches.items[k];
        for (size_t n = 0; n < branch->road.line.count; n++)
            if (can_branch_at(&branch->road, n))
                ESK_PUSH(tree->starts, tree->arena, tree->error,
                         (road_start){branch->road.line.vertices[n], branch->from_hub + (double)n * ESK_ROAD_STEP,
                                      &branch->road.marks[n]});
    }
    return ESK_OK;
}

static esk_xy before_gate(const esk_road_gate *gate, double distance) {
    return esk_xy_moved(esk_xy_of(gate->at), gate->heading, -distance);
}

/// Raises a gate until a road within the grade clears the water near it, which the lattice may have missed or a stream
/// may bring down more steeply. Both neighbours sound the same places, and so agree.
static esk_status lift_gate_clear(const esk_roadbed *bed, esk_road_gate *gate) {
    enum { SIDE = 2 * GATE_SOUNDING_REACH / GATE_SOUNDING_STEP + 1, SOUNDINGS = SIDE * SIDE };
    esk_vertex *places;
    float ground[SOUNDINGS], water[SOUNDINGS];
    ESK_TAKE_RAW(places, SOUNDINGS, bed->arena, bed->error);
    for (int n = 0; n < SOUNDINGS; n++) {
        const int east = n % SIDE * GATE_SOUNDING_STEP - GATE_SOUNDING_REACH;
        const int north = n / SIDE * GATE_SOUNDING_STEP - GATE_SOUNDING_REACH;
        places[n] = (esk_vertex){gate->at.x + east, gate->at.y + north, 0};
    }
    ESK_TRY(bed->survey(bed->context, places, SOUNDINGS, ground, water, bed->error));
    const double highest = gate->at.z + GREATEST_GATE_LIFT;
    for (int n = 0; n < SOUNDINGS; n++) {
        const double least = water[n] + ESK_ROAD_FREEBOARD - bed->grade * esk_vertex_distance(gate->at, places[n]);
        if (water[n] > ground[n])
            gate->at.z = esk_clamp(least, gate->at.z, highest);
    }
    return ESK_OK;
}

/// The corners of the way that the search found to a gate, and where it set out from.
static esk_status trace_road_back(const road_tree *tree, const esk_road_gate *gate, esk_polyline *corners,
                                  const road_start **start) {
    const esk_road_label *labels = tree->search.labels;
    ESK_ARRAY(esk_vertex) way = {0};
    ESK_PUSH(way, tree->arena, tree->error, gate->at);
    ESK_PUSH(way, tree->arena, tree->error, gate->at);
    int32_t node = labels[tree->search.goal].parent;
    for (; node >= 0; node = labels[node].parent) {
        const esk_xy place = esk_road_node_place(tree->works->land, node);
        ESK_PUSH(way, tree->arena, tree->error, esk_at_height(place, 0));
    }
    *start = &tree->starts.items[-1 - node];
    ESK_PUSH(way, tree->arena, tree->error, (*start)->at);
    const esk_xy stub = before_gate(gate, GATE_STUB * esk_vertex_distance(gate->at, way.items[2]));
    way.items[1] = esk_at_height(stub, 0);
    *corners = (esk_polyline){way.items, way.count};
    esk_reverse_line(*corners);
    return ESK_OK;
}

/// Whether any of a line's vertices from `first` on is too near a place.
static bool crowds_road(esk_polyline line, size_t first, esk_vertex place) {
    for (size_t n = first; n < line.count;) {
        const double room = esk_vertex_distance(line.vertices[n], place) - LEAST_ROAD_GAP;
        if (room < 0)
            return true;
        n += 1 + (size_t)(room / (ESK_ROAD_STEP + 1));
    }
    return false;
}

/// Whether smoothing has brought a road too near itself or another, once it is clear of its junction.
static bool is_road_crowded(const road_tree *tree, esk_polyline line) {
    for (size_t n = 0; n < line.count; n++) {
        if (crowds_road(line, n + JUNCTION_GAP, line.vertices[n]))
            return true;
        for (size_t k = 0; k < tree->branches.count && n >= JUNCTION_GAP / 2; k++)
            if (crowds_road(tree->branches.items[k].road.line, 0, line.vertices[n]))
                return true;
    }
    return false;
}

/// The ways that have been found to one gate.
typedef struct road_choice {
    esk_road best, latest;   ///< `latest` has no vertices if the last search found nothing.
    const road_start *start; ///< Of the best; NULL while there is none.
    size_t attempt;          ///< That found the best.
} road_choice;

static esk_status attempt_road(road_tree *tree, const esk_road_gate *gate, size_t attempt, road_choice *choice) {
    const esk_road_works *works = tree->works;
    const int32_t goal = esk_road_node_near(works->land, esk_xy_of(gate->at));
    const double reuse = works->territory->own.rank >= ESK_RANK_TOWN ? TOWN_REUSE_COST : REUSE_COST;
    const esk_road_limits limits = limits_of_attempt(works, attempt);
    const road_origins origins = road_attempts[attempt].origins;
    esk_begin_road_search(&tree->search, limits, goal, gate->heading);
    for (size_t n = 0; n < tree->starts.count; n++) {
        const road_start *each = &tree->starts.items[n];
        const double cost = n > 0 ? reuse * each->from_hub + JUNCTION_COST : 0;
        const bool is_within_grade =
            fabs(each->at.z - gate->at.z) <= limits.grade * esk_vertex_distance(each->at, gate->at);
        if (n == 0 || origins == FROM_ANY_ROAD || (origins == FROM_WITHIN_GRADE && is_within_grade))
            ESK_TRY(esk_start_road_at(&tree->search, each->at, cost, (int32_t)n));
    }
    ESK_TRY(esk_run_road_search(&tree->search));
    choice->latest = (esk_road){0};
    if (!isfinite(tree->search.labels[goal].cost))
        return ESK_OK;
    esk_polyline line;
    const road_start *origin;
    ESK_TRY(trace_road_back(tree, gate, &line, &origin));
    ESK_TRY(esk_smooth_road(&works->bed, line, works->land, &line));
    ESK_TRY(esk_profile_road(&works->bed, line, false, &choice->latest));
    choice->latest.fault += is_road_crowded(tree, line) ? CROWDING_FAULT : 0;
    if (choice->latest.fault < choice->best.fault)
        choice->best = choice->latest, choice->start = origin, choice->attempt = attempt;
    return ESK_OK;
}

/// To a search, passing under a river is only a cutting. So it is kept from each place where a road could not rise over
/// one, and from the rest of a first move, which would leap over that. Returns whether there was any.
static bool bar_low_crossings(road_tree *tree, const esk_road *road) {
    const double first_move = ESK_LONGEST_MOVE * tree->works->land->cell;
    bool has_any = false;
    for (size_t n = 0; n < road->line.count; n++)
        if (road->is_low[n] || (has_any && (double)n * ESK_ROAD_STEP < first_move))
            esk_claim_for_road(&tree->search, esk_xy_of(road->line.vertices[n])), has_any = true;
    return has_any;
}

/// Keeps a road off those that there are, and off the way in to each gate that is still to come.
static void claim_road_land(road_tree *tree, const esk_road_gate *later, size_t later_count) {
    const esk_road_land *land = tree->works->land;
    for (int32_t n = 0; n < land->width * land->height; n++)
        tree->search.clearances[n] = INFINITY;
    for (size_t k = 0; k < tree->branches.count; k++) {
        const esk_polyline line = tree->branches.items[k].road.line;
        for (const esk_vertex *v = line.vertices; v < line.vertices + line.count; v++)
            esk_claim_for_road(&tree->search, esk_xy_of(*v));
    }
    for (size_t n = 0; n < later_count; n++)
        for (int cells = 0; cells < 2; cells++)
            esk_claim_for_road(&tree->search, before_gate(&later[n], cells * land->cell));
}

static esk_status grow_road_branch(road_tree *tree, const esk_road_gate *gate, bool *is_sound) {
    road_choice choice = {.best.fault = INFINITY};
    ESK_TRY(list_road_starts(tree));
    for (size_t attempt = 0; attempt < ESK_COUNT(road_attempts) && choice.best.fault > 0; attempt++)
        ESK_TRY(attempt_road(tree, gate, attempt, &choice));
    choice.latest = choice.best;
    for (int n = 0; n < MOST_OTHER_CROSSINGS && bar_low_crossings(tree, &choice.latest); n++)
        ESK_TRY(attempt_road(tree, gate, choice.attempt, &choice));
    *is_sound = choice.best.fault == 0;
    if (!choice.start)
        return ESK_OK;
    if (choice.start->mark)
        *choice.start->mark |= ESK_ROAD_JUNCTION;
    ESK_PUSH(tree->branches, tree->arena, tree->error, (road_branch){choice.best, choice.start->from_hub, gate});
    return ESK_OK;
}

static int compare_road_gates(const void *first, const void *second) {
    const esk_road_gate *a = first, *b = second;
    const double gaps[] = {b->attributes[ESK_WAY_WIDTH] - a->attributes[ESK_WAY_WIDTH], a->cost - b->cost,
                           a->at.x - b->at.x, a->at.y - b->at.y};
    for (size_t n = 0; n < ESK_COUNT(gaps); n++)
        if (gaps[n] != 0)
            return gaps[n] < 0 ? -1 : 1;
    return 0;
}

esk_status esk_build_roads(const esk_road_works *works, esk_road_gate *gates, size_t count, esk_layout *layout) {
    road_tree tree = {.works = works, .arena = works->bed.arena, .error = works->bed.error};
    ESK_TRY(find_road_hub(works, &tree.hub));
    ESK_TRY(esk_prepare_road_search(works->land, works->pulse, tree.arena, &tree.search, tree.error));
    for (size_t n = 0; n < count; n++)
        ESK_TRY(lift_gate_clear(&works->bed, &gates[n]));
    qsort(gates, count, sizeof *gates, compare_road_gates);
    for (size_t n = 0, fresh_starts = 0; n < count; n++) {
        bool is_sound;
        claim_road_land(&tree, gates + n + 1, count - n - 1);
        ESK_TRY(grow_road_branch(&tree, &gates[n], &is_sound));
        if (is_sound || n == 0 || fresh_starts++ >= MOST_FRESH_STARTS)
            continue;
        const esk_road_gate hard = gates[n];
        memmove(gates + 1, gates, n * sizeof *gates);
        gates[0] = hard, tree.branches.count = 0, n = SIZE_MAX;
    }
    for (size_t n = 0; n < tree.branches.count; n++)
        ESK_TRY(esk_lay_road_pieces(layout, &tree.branches.items[n].road, tree.branches.items[n].gate->attributes));
    return ESK_OK;
}
