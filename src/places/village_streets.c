// The roads that come before any house: the way in from those that are given, and the arms that the village grows on.
#include "places/village_parts.h"

/// An arm is laid a leg at a time, and wanders by up to so many degrees from each to the next.
#define STREET_LEG 48.0
#define STREET_WANDER 32.0

/// A street along the shore keeps this distant from the water, which leaves room for huts.
#define SHORE_STREET_GAP 18.0

/// Hairpins keep this near to the fall line through the heart.
#define HAIRPIN_REACH 62.0

/// How many steps a search tries.
#define LEG_PATIENCE 1200
#define STREET_PATIENCE 20000

static esk_xy place_of_knot(const esk_village *village, int32_t knot) {
    return village->knots.items[knot].at;
}

/// Moves `*end` to the far end of the new road, or to -1 if there is no way.
static esk_status extend_street(esk_village *village, int32_t *end, esk_lane_wish wish) {
    int32_t ends[2];
    wish.knot = *end;
    ESK_TRY(esk_grow_lane(village, &wish, ends));
    *end = ends[1];
    return ESK_OK;
}

static esk_lane_wish leg_to(esk_xy place, esk_road_class rank) {
    return (esk_lane_wish){.goal = ESK_TO_PLACE, .place = place, .distance = 7, .rank = rank, .patience = LEG_PATIENCE};
}

/// How well a place suits the end of a leg from a knot: dry, in reach of the grade, and away from other roads.
static double merit_of_leg(const esk_village *village, int32_t from, esk_xy to) {
    const esk_road_knot *knot = &village->knots.items[from];
    const double length = esk_xy_distance(knot->at, to);
    const double steepness = fabs(esk_village_ground(village, to) - knot->z) / (length * village->grade);
    const double room = esk_village_distance(village, &village->roads, to) / length;
    if (esk_village_distance(village, &village->shore, to) < 10 || room < 0.6 ||
        esk_xy_length(to) > village->site->radius - 10)
        return -INFINITY;
    return ESK_MIN(room, 1) - 0.3 * steepness * steepness;
}

/// Of the legs within `spread` degrees of `way`, the end of the best. False if none will do.
static bool choose_leg(const esk_village *village, int32_t from, esk_xy way, int spread, esk_xy *to) {
    double best = -INFINITY;
    for (int angle = -spread; angle <= spread; angle += 10) {
        const esk_xy turn = esk_xy_at_angle(angle);
        const esk_xy end = esk_xy_moved(place_of_knot(village, from), esk_xy_turned(way, turn), STREET_LEG);
        const double merit = merit_of_leg(village, from, end) + (spread < 180 ? 0.8 : 0.01) * turn.x;
        if (merit > best)
            best = merit, *to = end;
    }
    return best > -INFINITY;
}

/// Carries a road on from its end until it is `reach` from the heart, or can go no further.
static esk_status run_outwards(esk_village *village, int32_t end, double reach, esk_road_class rank) {
    for (int legs = (int)(2 * reach / STREET_LEG); end >= 0 && legs > 0; legs--) {
        const int32_t from = end;
        const esk_xy at = place_of_knot(village, from), outwards = esk_xy_towards(village->heart, at);
        const double distance = esk_xy_distance(at, village->heart);
        const esk_xy onwards = esk_xy_unit(esk_xy_moved(esk_road_direction(village, from), outwards, 1));
        const esk_xy wander = esk_xy_at_angle(esk_roll(&village->dice, -STREET_WANDER, STREET_WANDER));
        esk_xy to = at;
        if (distance > reach - STREET_LEG / 2 || esk_xy_length(at) > village->site->radius - STREET_LEG / 2 ||
            !choose_leg(village, from, esk_xy_turned(onwards, wander), 70, &to))
            break;
        ESK_TRY(extend_street(village, &end, leg_to(to, rank)));
        if (end >= 0)
            continue;
        end = from;
        ESK_TRY(extend_street(village, &end,
                              (esk_lane_wish){.goal = ESK_TO_OUTSKIRTS,
                                              .place = village->heart,
                                              .distance = distance + STREET_LEG / 2,
                                              .rank = rank,
                                              .patience = 2 * LEG_PATIENCE}));
    }
    return ESK_OK;
}

/// A new arm, from the centre or a little way along a road from it, into the widest gap.
static esk_status add_arm(esk_village *village, int32_t centre, double reach, esk_road_class rank) {
    for (int attempt = 0; attempt < 6; attempt++) {
        const esk_xy way = esk_xy_at_angle(esk_roll(&village->dice, 0, 360));
        int32_t end = centre;
        if (attempt > 1 || village->knots.items[centre].degree > 2)
            end = village->roads.source[esk_village_node(village, esk_xy_moved(village->heart, way, 45))];
        esk_xy to = way;
        const double aside = esk_xy_distance(place_of_knot(village, end), village->heart);
        if ((end != centre && aside < 20) || !choose_leg(village, end, way, 180, &to))
            continue;
        ESK_TRY(extend_street(village, &end, leg_to(to, rank)));
        if (end >= 0)
            return run_outwards(village, end, reach, rank);
    }
    return ESK_OK;
}

/// How many roads lead away from the centre.
static int count_arms(const esk_village *village) {
    int arms = 0;
    for (size_t n = 0; n < village->links.count; n++) {
        const int32_t *ends = village->links.items[n].ends;
        arms += (esk_xy_distance(place_of_knot(village, ends[0]), village->heart) < STREET_LEG) !=
                (esk_xy_distance(place_of_knot(village, ends[1]), village->heart) < STREET_LEG);
    }
    return arms;
}

/// The place ahead that is the right distance from the water. `hand` is 1 to keep the water on the left, or -1.
static bool follow_shore(const esk_village *village, esk_xy from, int hand, esk_xy *to) {
    *to = from;
    for (int stride = 0; stride < 6; stride++) {
        const int32_t node = esk_village_node(village, *to);
        if (village->shore.source[node] < 0)
            return false;
        const esk_xy inland = esk_xy_towards(village->shore.at[node], *to);
        const double excess = esk_clamp(village->shore.distance[node] - SHORE_STREET_GAP, -5, 5);
        *to = esk_xy_moved(esk_xy_moved(*to, esk_xy_left(inland), 5 * hand), inland, -excess);
    }
    return esk_village_distance(village, &village->roads, *to) > 14;
}

static esk_status lay_shore_street(esk_village *village, int32_t centre, int hand) {
    int32_t end = centre;
    for (int legs = (int)(1.3 * village->core / 25) + 1; end >= 0 && legs > 0; legs--) {
        esk_xy to;
        if (!follow_shore(village, place_of_knot(village, end), hand, &to))
            break;
        esk_lane_wish wish = leg_to(to, ESK_ROAD_STREET);
        wish.distance = 4;
        ESK_TRY(extend_street(village, &end, wish));
    }
    return ESK_OK;
}

/// Winds up the fall line, or with a `sense` of -1 down it, and on to the edge of a site that has no other road.
static esk_status lay_hairpins(esk_village *village, int32_t centre, int sense) {
    const esk_xy uphill = esk_xy_unit(esk_broad_gradient(village->site, village->heart, village->core / 2));
    for (int halvings = 0; halvings < 2; halvings++) {
        const esk_xy distant = esk_xy_moved(village->heart, uphill, sense * ldexp(0.8 * village->core, -halvings));
        int32_t end = centre;
        if (esk_village_distance(village, &village->shore, distant) > 10)
            ESK_TRY(extend_street(village, &end,
                                  (esk_lane_wish){.goal = ESK_TO_LEVEL,
                                                  .place = village->heart,
                                                  .axis = uphill,
                                                  .distance = HAIRPIN_REACH,
                                                  .level = esk_village_ground(village, distant),
                                                  .rank = ESK_ROAD_STREET,
                                                  .patience = STREET_PATIENCE / 2}));
        if (end >= 0 && end != centre)
            return run_outwards(
                village, end, sense < 0 && village->site->roads.count == 0 ? 2 * village->site->radius : village->core,
                ESK_ROAD_STREET);
    }
    return ESK_OK;
}

/// A lane along the contour, from wherever within the village one has most room: as a rule, the point of a hairpin.
static esk_status add_terrace(esk_village *village) {
    for (int attempt = 0; attempt < 3; attempt++) {
        double best = -INFINITY;
        int32_t end = -1;
        esk_xy to = {0, 0};
        for (int32_t n = 0; (size_t)n < 2 * village->knots.count; n++) {
            const esk_xy at = place_of_knot(village, n / 2);
            const esk_xy contour = esk_xy_left(esk_xy_unit(esk_broad_gradient(village->site, at, 20)));
            const esk_xy way = esk_xy_scaled(contour, n % 2 ? -1 : 1), distant = esk_xy_moved(at, way, STREET_LEG);
            const double room = esk_village_distance(village, &village->roads, esk_xy_moved(at, way, 12)) / 12;
            const double merit = merit_of_leg(village, n / 2, distant) + room + esk_roll(&village->dice, 0, 0.2) -
                                 0.5 * esk_xy_distance(distant, village->heart) / village->core;
            if (merit > best && room > village->customs->fork &&
                esk_xy_distance(distant, village->heart) < village->core)
                best = merit, end = n / 2, to = distant;
        }
        if (end >= 0)
            ESK_TRY(extend_street(village, &end, leg_to(to, ESK_ROAD_LANE)));
        if (end >= 0)
            return run_outwards(village, end, village->core, ESK_ROAD_LANE);
    }
    return ESK_OK;
}

/// The knot within the site that is nearest to the heart and on the ground, or -1.
static int32_t knot_nearest_heart(const esk_village *village) {
    int32_t nearest = -1;
    double least = INFINITY;
    for (int32_t n = 0; (size_t)n < village->knots.count; n++) {
        const esk_road_knot *knot = &village->knots.items[n];
        const double distance = esk_xy_distance(knot->at, village->heart) - 8 * (knot->degree > 2);
        if (distance < least && !knot->is_aloft && esk_xy_length(knot->at) < village->site->radius - 10)
            least = distance, nearest = n;
    }
    return nearest;
}

/// If no way leads from the heart to a given road, the village grows on the road instead.
static esk_status find_centre(esk_village *village, int32_t *centre) {
    *centre = knot_nearest_heart(village);
    if (*centre < 0) {
        ESK_TRY(esk_add_knot(village, village->heart, esk_village_ground(village, village->heart), centre));
        esk_map_knots(village, (size_t)*centre);
    } else if (esk_xy_distance(place_of_knot(village, *centre), village->heart) > 20) {
        int32_t ends[2];
        const esk_lane_wish wish = {
            .knot = -1, .start = village->heart, .rank = ESK_ROAD_STREET, .patience = STREET_PATIENCE};
        ESK_TRY(esk_grow_lane(village, &wish, ends));
        *centre = ends[0] >= 0 ? ends[0] : *centre;
    }
    village->heart = place_of_knot(village, *centre);
    return ESK_OK;
}

esk_status esk_lay_first_streets(esk_village *village, int32_t *centre) {
    ESK_TRY(find_centre(village, centre));
    const bool is_served = village->knots.items[*centre].degree > 0;
    const bool has_hairpins = village->kind == ESK_STYLE_MOUNTAIN;
    for (int sense = -1; sense <= 1; sense += 2) {
        if (village->kind == ESK_STYLE_FISHING)
            ESK_TRY(lay_shore_street(village, *centre, sense));
        if (has_hairpins)
            ESK_TRY(lay_hairpins(village, *centre, sense));
    }
    const int wanted = (village->kind == ESK_STYLE_FARMING ? 4 : 3) - (village->houses_wanted < 25);
    for (int arms = count_arms(village), made = 0; arms < wanted; arms++, made++) {
        const bool leads_away = !is_served && made < 2 && !has_hairpins;
        ESK_TRY(add_arm(village, *centre, leads_away ? 2 * village->site->radius : 0.8 * village->site->radius,
                        leads_away ? ESK_ROAD_STREET : ESK_ROAD_LANE));
    }
    for (int n = 0; has_hairpins && n < village->houses_wanted / 16; n++)
        ESK_TRY(add_terrace(village));
    if (village->knots.items[*centre].degree == 0)
        *centre = -1;
    return ESK_OK;
}
