// Finding the way for a lane: hybrid A* (Dolgov and others, 2008). A step is a short stride with a limited turn, from
// wherever the last one ended, and the grid only says which have been tried. So a lane is smooth as it is found, and on
// a slope that is too steep to climb it traverses, and turns in hairpins.
#include "places/village_parts.h"

#include "base/heap.h"
#include "base/workers.h"

#define LANE_HEADINGS 36
#define MOST_LANE_STEPS 100000

/// The search gives up once this many drafts have proved unsound.
#define MOST_LANE_DRAFTS 6

/// The share of the grade that the search may use. Smoothing needs the rest.
#define SEARCHED_GRADE 0.93

/// In metres.
#define DEEPEST_LANE_CUT 1.8 ///< Or fill. A hairpin or a bridge may have twice as much, at half the cost.
#define LANE_ROAD_GAP 2.0    ///< From the edge of any road, except to leave it or to join it.
#define LANE_JOINING 8.5     ///< From the edge of a road, for the last straight.
#define LANE_LEAVING 13.0    ///< From its start, while it draws away from the road there.
#define LANE_HOUSE_GAP 1.0   ///< From its edge to a building.
#define LANE_BANK 4.0        ///< From a wet node. Any nearer counts as on a bridge.
#define LANE_FREEBOARD 0.9   ///< Above water that is near.
#define MOST_BRIDGE_STEPS 7
#define WARY_STEPS 10

/// Costs, in metres of easy lane.
#define TURN_COST 0.3           ///< For 10 degrees, and as its square.
#define SWERVE_COST 0.25        ///< For each 10 degrees between one turn and the next.
#define CLIMB_COST 0.35         ///< For each metre at the full grade, and as its square.
#define LANE_EARTHWORK_COST 0.7 ///< For each metre of lane and of cut or fill.
#define LANE_BRIDGE_COST 4.0    ///< For each metre.
#define CROWDING_COST 1.0       ///< For each metre right beside another road, and less out to a block's width.
#define SIDE_JOINT_COST 12.0    ///< For joining a road at its side, rather than carrying on from its end.

/// The estimate of what is left is raised by this, which gives up the very best lane for a quick search.
#define LANE_HASTE 1.6
#define CLIMBING_HASTE 1.6 ///< And by this again on a long climb, so that a hairpin is worth its cost.

typedef struct lane_step {
    esk_xy at;
    float z, cost;
    int32_t previous;
    int32_t joins; ///< The knot that it ends at, or -1.
    int16_t count; ///< Of the steps before it.
    int8_t heading, turn, bridge_steps;
    int8_t wariness; ///< For how many steps more, after a hard turn, it might run into itself.
} lane_step;

struct esk_lane_search {
    esk_xy headings[LANE_HEADINGS];
    uint64_t *tried; ///< For each node, a bit for each heading.
    lane_step *steps;
    int32_t count;
    esk_heap leads;
    const esk_lane_wish *wish;
    double half_width, grade;
};

static esk_status begin_lane_search(esk_village *village) {
    struct esk_lane_search *search;
    ESK_TAKE(search, 1, village->arena, village->error);
    ESK_TAKE(search->tried, esk_village_nodes(village), village->arena, village->error);
    ESK_TAKE_RAW(search->steps, MOST_LANE_STEPS, village->arena, village->error);
    ESK_TAKE_RAW(search->leads.entries, MOST_LANE_STEPS, village->arena, village->error);
    for (int n = 0; n < LANE_HEADINGS; n++)
        search->headings[n] = esk_xy_at_angle(360.0 * n / LANE_HEADINGS);
    search->grade = SEARCHED_GRADE * village->grade;
    village->search = search;
    return ESK_OK;
}

/// How much lane is still needed, at a guess; not positive once a goal that is no road has been reached.
static double lane_still_needed(const esk_village *village, const lane_step *step) {
    const esk_lane_wish *wish = village->search->wish;
    const double grade = village->search->grade;
    switch (wish->goal) {
    case ESK_TO_ANY_ROAD: {
        const esk_road_knot *knot = &village->knots.items[village->roads.source[esk_village_node(village, step->at)]];
        const double distance = esk_xy_distance(step->at, knot->at), climb = fabs(knot->z - step->z) / grade;
        return ESK_MAX(distance, climb);
    }
    case ESK_TO_ROAD_NEAR: return esk_xy_distance(step->at, wish->place);
    case ESK_TO_OUTSKIRTS: return wish->distance - esk_xy_distance(step->at, wish->place);
    case ESK_TO_LEVEL: return CLIMBING_HASTE * (fabs(wish->level - step->z) / grade - ESK_KNOT_SPACING);
    default: return esk_xy_distance(step->at, wish->place) - wish->distance;
    }
}

/// `rebate` is taken off its estimate.
static void add_lane_step(esk_village *village, const lane_step *step, double rebate) {
    struct esk_lane_search *search = village->search;
    if (search->count == MOST_LANE_STEPS)
        return;
    const double left = step->joins < 0 ? lane_still_needed(village, step) : 0;
    search->steps[search->count] = *step;
    esk_heap_push(&search->leads, step->cost + (float)(LANE_HASTE * ESK_MAX(left, 0) - rebate), search->count++);
}

/// What a metre costs for the roads nearby; infinity if one is too near.
static double cost_of_crowding(const esk_village *village, const lane_step *step, int32_t node) {
    const struct esk_lane_search *search = village->search;
    if (village->roads.source[node] < 0)
        return 0;
    const esk_road_knot *knot = &village->knots.items[village->roads.source[node]];
    const double distance = esk_xy_distance(step->at, knot->at), run = step->count * ESK_KNOT_SPACING;
    if (search->wish->knot >= 0 && run < LANE_LEAVING + knot->half_width)
        return distance > village->customs->fork * run ? 0 : INFINITY;
    if (distance < knot->half_width + search->half_width + LANE_ROAD_GAP)
        return INFINITY;
    const double room = ESK_MIN(village->customs->block, search->wish->knot >= 0 ? 0.8 * run : FLT_MAX);
    const double aside = esk_xy_cross(search->headings[step->heading], esk_xy_from_to(step->at, knot->at)) / distance;
    return CROWDING_COST * ESK_MAX(1 - distance / room, 0) * aside * aside;
}

static bool is_lane_in_bounds(const esk_village *village, esk_xy at) {
    const esk_lane_wish *wish = village->search->wish;
    const double rim = village->site->radius - 2 * ESK_KNOT_SPACING;
    if (esk_xy_dot(at, at) > rim * rim)
        return false;
    return wish->goal != ESK_TO_LEVEL ||
           fabs(esk_xy_cross(wish->axis, esk_xy_from_to(wish->place, at))) < wish->distance;
}

static bool runs_into_itself(const struct esk_lane_search *search, const lane_step *step) {
    const double least = 2 * search->half_width + 1.4 * ESK_KNOT_SPACING;
    for (int32_t back = step->previous, n = 1; back >= 0 && n < 3 * WARY_STEPS;
         back = search->steps[back].previous, n++)
        if (n > 3 && esk_squared_distance(step->at, search->steps[back].at) < least * least)
            return true;
    return false;
}

static void try_stride(esk_village *village, int32_t previous, int turn) {
    struct esk_lane_search *search = village->search;
    const lane_step *from = &search->steps[previous];
    const int heading = (from->heading + turn + LANE_HEADINGS) % LANE_HEADINGS;
    lane_step step = {.at = esk_xy_moved(from->at, search->headings[heading], ESK_KNOT_SPACING),
                      .previous = previous,
                      .joins = -1,
                      .count = (int16_t)(from->count + 1),
                      .heading = (int8_t)heading,
                      .turn = (int8_t)turn,
                      .wariness = (int8_t)(turn * turn > 4 ? WARY_STEPS : ESK_MAX(from->wariness - 1, 0))};
    const int32_t node = esk_village_node(village, step.at);
    if (search->tried[node] >> heading & 1 || !is_lane_in_bounds(village, step.at))
        return;
    const double shore = village->shore.distance[node], ground = esk_village_ground(village, step.at);
    const double lowest = shore < 2 * LANE_BANK ? esk_nearest_water_level(village, node) + LANE_FREEBOARD : -INFINITY;
    const bool leaves_side = from->count == 0 && from->joins >= 0 && village->knots.items[from->joins].degree > 1;
    const double most = search->grade * ESK_KNOT_SPACING * (leaves_side ? 0.3 : 1), wanted = ESK_MAX(ground, lowest);
    const double rise = esk_clamp(wanted - from->z, -most, most), earthwork = from->z + rise - wanted;
    step.z = (float)(from->z + rise);
    step.bridge_steps = (int8_t)(shore < LANE_BANK ? from->bridge_steps + 1 : 0);
    const bool is_hairpin = step.wariness > 0 && search->wish->goal == ESK_TO_LEVEL;
    const double works = fabs(earthwork) / (step.bridge_steps > 0 || is_hairpin ? 2 : 1);
    if (works > DEEPEST_LANE_CUT || step.z < lowest - LANE_FREEBOARD / 2 || step.bridge_steps > MOST_BRIDGE_STEPS ||
        esk_site_value(village->site, village->room, step.at) < search->half_width + LANE_HOUSE_GAP)
        return;
    const double steepness = rise / (search->grade * ESK_KNOT_SPACING);
    const double rate = 1 + CLIMB_COST * steepness * steepness + LANE_EARTHWORK_COST * works +
                        (step.bridge_steps > 0 ? LANE_BRIDGE_COST : 0) + cost_of_crowding(village, &step, node);
    step.cost = from->cost + (float)(rate * ESK_KNOT_SPACING + TURN_COST * turn * turn +
                                     SWERVE_COST * fabs((double)turn - from->turn));
    if (isfinite(step.cost) && !(step.wariness > 0 && runs_into_itself(search, &step)))
        add_lane_step(village, &step, 0);
}

static void try_joining(esk_village *village, int32_t previous) {
    const struct esk_lane_search *search = village->search;
    const lane_step *from = &search->steps[previous];
    const int32_t number = village->roads.source[esk_village_node(village, from->at)];
    const esk_road_knot *knot = &village->knots.items[number];
    const double distance = esk_xy_distance(from->at, knot->at);
    if (distance > knot->half_width + LANE_JOINING || from->count < 2 || knot->is_aloft ||
        knot->degree == ESK_MOST_KNOT_LINKS || number == search->wish->knot ||
        fabs(knot->z - from->z) > search->grade * (distance - knot->half_width))
        return;
    if (search->wish->goal == ESK_TO_ROAD_NEAR &&
        esk_xy_distance(knot->at, search->wish->place) > search->wish->distance)
        return;
    const esk_xy way = esk_xy_towards(from->at, knot->at);
    const double straightness = esk_xy_dot(way, search->headings[from->heading]);
    const double onward = knot->degree == 1 ? -esk_xy_dot(way, esk_road_direction(village, number)) : 0;
    const double cost = distance + 40 * (1 - straightness) + SIDE_JOINT_COST * (1 - onward);
    if (straightness > 0.8)
        add_lane_step(village,
                      &(lane_step){.at = knot->at,
                                   .z = (float)knot->z,
                                   .cost = from->cost + (float)cost,
                                   .previous = previous,
                                   .joins = number,
                                   .count = (int16_t)(from->count + 1)},
                      SIDE_JOINT_COST);
}

/// From a dead end, a lane carries on the way that the road was going.
static void start_lane(esk_village *village) {
    const esk_lane_wish *wish = village->search->wish;
    const esk_road_knot *knot = wish->knot >= 0 ? &village->knots.items[wish->knot] : NULL;
    lane_step step = {.at = knot ? knot->at : wish->start, .previous = -1, .joins = wish->knot};
    step.z = (float)(knot ? knot->z : esk_village_ground(village, step.at));
    for (step.heading = 0; step.heading < LANE_HEADINGS; step.heading++) {
        const esk_xy way = village->search->headings[step.heading];
        if (!knot || knot->degree != 1 || esk_xy_dot(way, esk_road_direction(village, wish->knot)) > 0.98)
            add_lane_step(village, &step, 0);
    }
}

static esk_status draft_lane(esk_village *village, const lane_step *last, int32_t ends[2]) {
    const struct esk_lane_search *search = village->search;
    // The last straight to a road is cut in two.
    esk_lane_draft draft = {.count = (size_t)last->count + 1 + (last->joins >= 0),
                            .joins = {search->wish->knot, last->joins},
                            .rank = search->wish->rank};
    ESK_TAKE_RAW(draft.vertices, draft.count, village->arena, village->error);
    for (const lane_step *step = last; step; step = step->previous >= 0 ? &search->steps[step->previous] : NULL)
        draft.vertices[step->count] = esk_at_height(step->at, step->z);
    esk_vertex *end = &draft.vertices[draft.count - 1];
    if (last->joins >= 0)
        end[0] = end[-1], end[-1] = esk_vertex_between(end[-2], end[0], 0.5);
    return esk_make_lane(village, &draft, ends);
}

static void follow_lane_step(esk_village *village, int32_t number) {
    static const int turns[] = {0, 1, -1, 2, -2, 4, -4};
    const struct esk_lane_search *search = village->search;
    const lane_step *step = &search->steps[number];
    const size_t choices = step->count == 0 || step->bridge_steps > 0 ? 1 : ESK_COUNT(turns);
    for (size_t n = 0; n < choices; n++)
        try_stride(village, number, turns[n]);
    if (search->wish->goal <= ESK_TO_ROAD_NEAR && step->bridge_steps == 0)
        try_joining(village, number);
}

static esk_status search_for_lane(esk_village *village, int32_t ends[2]) {
    struct esk_lane_search *search = village->search;
    int drafts = 0;
    for (int left = search->wish->patience; left > 0 && search->leads.count > 0;) {
        const int32_t number = esk_heap_pop(&search->leads).item;
        const lane_step *step = &search->steps[number];
        const bool is_joined = step->count > 0 && step->joins >= 0;
        uint64_t *tried = &search->tried[esk_village_node(village, step->at)];
        if (!is_joined && *tried >> step->heading & 1)
            continue;
        *tried |= (uint64_t)!is_joined << step->heading;
        left--;
        if (is_joined || (search->wish->goal > ESK_TO_ROAD_NEAR && step->count > 2 && step->bridge_steps == 0 &&
                          lane_still_needed(village, step) <= 0)) {
            ESK_TRY(draft_lane(village, step, ends));
            if (ends[0] >= 0 || ++drafts == MOST_LANE_DRAFTS)
                break;
        } else {
            follow_lane_step(village, number);
        }
    }
    return ESK_OK;
}

esk_status esk_grow_lane(esk_village *village, const esk_lane_wish *wish, int32_t ends[2]) {
    ends[0] = ends[1] = -1;
    ESK_TRY(esk_check_pulse(&village->site->pulse, village->error));
    if (wish->knot >= 0 &&
        (village->knots.items[wish->knot].degree == ESK_MOST_KNOT_LINKS || village->knots.items[wish->knot].is_aloft))
        return ESK_OK;
    if (!village->search)
        ESK_TRY(begin_lane_search(village));
    struct esk_lane_search *search = village->search;
    for (int32_t n = 0; n < search->count; n++)
        search->tried[esk_village_node(village, search->steps[n].at)] = 0;
    search->count = search->leads.count = search->leads.arrivals = 0;
    search->wish = wish;
    search->half_width = esk_village_road_width(wish->rank) / 2;
    start_lane(village);
    return search_for_lane(village, ends);
}
