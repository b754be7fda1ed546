// Corners are cut after Chaikin ("An algorithm for high-speed curve generation", 1974).
#include "places/road_shape.h"

#include "base/error.h"

#include <string.h>

#define CORNER_CUTS 3

/// No cut takes more than this many metres of a side.
#define LONGEST_CORNER_CUT 12.0

/// Passes of averaging with the neighbours. Together they reach about half a step times the root of twice their number.
#define COURSE_PASSES 160
#define GROUND_PASSES 24
#define CREST_PASSES 6

/// In vertices: how far a bend is measured each way, and how far from an end a road's course is free to move.
#define BEND_SPAN 6
#define HELD_END_SPAN 10

/// The water is looked for this many times along each step.
#define WATER_SOUNDINGS 4

/// Two bridges with fewer steps than this between them are one.
#define SHORTEST_ISLAND 4

/// Higher than this above the ground, in metres, a road is on a viaduct.
#define TALLEST_EMBANKMENT 9.0

/// An embankment stays level for about this many metres past its end.
#define EMBANKMENT_NOSE 4.0

/// In metres. A road is made steeper than its grade before it comes nearer than this to the water under it.
#define LAST_FREEBOARD 0.1

/// Ground that is level to a millimetre for this many steps is a pad that someone made; for more, it is a plain.
#define PAD_UNEVENNESS 0.001
#define SHORTEST_PAD 5
#define LONGEST_PAD 125

/// A road stays level for this many steps beyond a pad, so that its crest is rounded outside.
#define PAD_APRON CREST_PASSES

static esk_status cut_road_corners(const esk_roadbed *bed, esk_polyline *line) {
    const esk_vertex *v = line->vertices;
    esk_polyline cut = {0};
    ESK_TAKE(cut.vertices, 2 * line->count, bed->arena, bed->error);
    cut.vertices[cut.count++] = v[0];
    for (size_t n = 1; n < line->count; n++) {
        const double length = esk_vertex_distance(v[n - 1], v[n]),
                     share = esk_clamp(LONGEST_CORNER_CUT / length, 0, 0.25);
        if (length == 0)
            continue;
        cut.vertices[cut.count++] = esk_vertex_between(v[n - 1], v[n], share);
        cut.vertices[cut.count++] = esk_vertex_between(v[n - 1], v[n], 1 - share);
    }
    cut.vertices[cut.count++] = v[line->count - 1];
    *line = cut;
    return ESK_OK;
}

static esk_status space_road_evenly(const esk_roadbed *bed, esk_polyline *line) {
    const esk_vertex *v = line->vertices;
    double length = 0;
    for (size_t n = 1; n < line->count; n++)
        length += esk_vertex_distance(v[n - 1], v[n]);
    esk_polyline even = {.count = (size_t)ESK_MAX(ceil(length / ESK_ROAD_STEP), 1) + 1};
    ESK_TAKE(even.vertices, even.count, bed->arena, bed->error);
    double passed = 0;
    for (size_t n = 1, side = 1; n + 1 < even.count; n++) {
        const double along = length * (double)n / (double)(even.count - 1);
        for (; side + 1 < line->count && passed + esk_vertex_distance(v[side - 1], v[side]) < along; side++)
            passed += esk_vertex_distance(v[side - 1], v[side]);
        const double share = esk_clamp((along - passed) / esk_vertex_distance(v[side - 1], v[side]), 0, 1);
        even.vertices[n] = esk_vertex_between(v[side - 1], v[side], share);
    }
    even.vertices[0] = v[0], even.vertices[even.count - 1] = v[line->count - 1];
    *line = even;
    return ESK_OK;
}

/// How freely a vertex may move, from 0 to 1. Averaging would pinch a hairpin, and draw a road off a bank or a ledge.
static double road_freedom(esk_polyline line, size_t n, const esk_road_land *land) {
    const esk_vertex *v = line.vertices;
    const size_t from_end = ESK_MIN(n, line.count - 1 - n), span = ESK_MIN(from_end, BEND_SPAN);
    const double straightness = esk_xy_dot(esk_xy_towards(esk_xy_of(v[n - span]), esk_xy_of(v[n - span + 1])),
                                           esk_xy_towards(esk_xy_of(v[n + span - 1]), esk_xy_of(v[n + span])));
    const double open = esk_clamp(straightness, 0.1, 1), loose = esk_clamp((double)from_end / HELD_END_SPAN, 0, 1);
    const esk_road_node *under = &land->nodes[esk_road_node_near(land, esk_xy_of(v[n]))];
    const double wetness = under->wetness + under[-1].wetness + under[1].wetness + under[-land->width].wetness +
                           under[land->width].wetness;
    return open * open * loose * loose * loose / (1 + 3 * wetness + esk_clamp(under->toll, 0, 3));
}

static esk_status iron_road(const esk_roadbed *bed, esk_polyline line, const esk_road_land *land) {
    double *freedoms;
    ESK_TAKE(freedoms, line.count, bed->arena, bed->error);
    for (size_t n = 1; n + 1 < line.count; n++)
        freedoms[n] = road_freedom(line, n, land);
    for (int pass = 0; pass < COURSE_PASSES; pass++) {
        esk_vertex before = line.vertices[0];
        for (size_t n = 1; n + 1 < line.count; n++) {
            const esk_vertex here = line.vertices[n];
            line.vertices[n] =
                esk_vertex_between(here, esk_vertex_between(before, line.vertices[n + 1], 0.5), freedoms[n] / 2);
            before = here;
        }
    }
    return ESK_OK;
}

esk_status esk_smooth_road(const esk_roadbed *bed, esk_polyline corners, const esk_road_land *land,
                           esk_polyline *line) {
    *line = corners;
    for (int cut = 0; cut < CORNER_CUTS; cut++)
        ESK_TRY(cut_road_corners(bed, line));
    ESK_TRY(space_road_evenly(bed, line));
    if (!land)
        return ESK_OK;
    ESK_TRY(iron_road(bed, *line, land));
    return space_road_evenly(bed, line);
}

esk_status esk_ground_road_end(const esk_roadbed *bed, esk_vertex *end) {
    float ground, water;
    ESK_TRY(bed->survey(bed->context, end, 1, &ground, &water, bed->error));
    end->z = ESK_MAX(ground, water + (water > ground ? ESK_BRIDGE_CLEARANCE : ESK_ROAD_FREEBOARD));
    return ESK_OK;
}

/// A road's long section. Each array has a value for each vertex.
typedef struct road_section {
    size_t count;
    double *rises; ///< The most that it may rise from the vertex before.
    double *ground, *water, *z;
    double *spare;
    uint8_t *marks;
    bool *is_low;
} road_section;

static esk_status sound_road(const esk_roadbed *bed, esk_polyline line, road_section *section) {
    const size_t count = (line.count - 1) * WATER_SOUNDINGS + 1;
    esk_vertex *places;
    float *ground, *water;
    ESK_TAKE_RAW(places, count, bed->arena, bed->error);
    ESK_TAKE_RAW(ground, count, bed->arena, bed->error);
    ESK_TAKE_RAW(water, count, bed->arena, bed->error);
    for (size_t n = 0; n < count; n++) {
        const esk_vertex *v = &line.vertices[n / WATER_SOUNDINGS];
        places[n] =
            n + 1 < count ? esk_vertex_between(v[0], v[1], (double)(n % WATER_SOUNDINGS) / WATER_SOUNDINGS) : *v;
    }
    ESK_TRY(bed->survey(bed->context, places, count, ground, water, bed->error));
    for (size_t n = 0; n < line.count; n++) {
        const size_t own = n * WATER_SOUNDINGS;
        section->ground[n] = ground[own], section->water[n] = water[own];
        bool is_wet = false;
        for (size_t k = n > 0 ? own - WATER_SOUNDINGS : 0; k <= own + WATER_SOUNDINGS && k < count; k++) {
            section->water[n] = ESK_MAX(section->water[n], water[k]);
            is_wet = is_wet || water[k] > ground[k];
        }
        if (is_wet) // So a bridge has a dry step at each end.
            section->marks[n] = section->marks[n - (n > 0)] = ESK_ROAD_ONTO_BRIDGE;
    }
    return ESK_OK;
}

static void join_near_bridges(road_section *section) {
    for (size_t n = 0, last = SIZE_MAX; n < section->count; n++) {
        if (!section->marks[n])
            continue;
        if (last != SIZE_MAX && n - last <= SHORTEST_ISLAND)
            memset(section->marks + last, ESK_ROAD_ONTO_BRIDGE, n - last);
        last = n;
    }
    section->marks[section->count - 1] = 0;
}

static bool is_on_bridge(const road_section *section, size_t n) {
    return section->marks[n] || (n > 0 && section->marks[n - 1]);
}

/// A bridge runs straight from bank to bank.
static void aim_road_at_ground(road_section *section) {
    memcpy(section->z, section->ground, section->count * sizeof *section->z);
    for (size_t first = 0, end = 0; end < section->count; end++) {
        if (section->marks[end])
            continue;
        for (size_t n = first + 1; n < end; n++)
            section->z[n] =
                section->z[first] + (section->z[end] - section->z[first]) * (double)(n - first) / (double)(end - first);
        first = end + 1;
    }
}

static void average_road_heights(road_section *section, int passes) {
    double *z = section->z;
    for (int pass = 0; pass < passes; pass++) {
        double before = z[0];
        for (size_t n = 1; n + 1 < section->count; n++) {
            const double here = z[n];
            z[n] = (before + 2 * here + z[n + 1]) / 4, before = here;
        }
    }
}

/// Raises heights, or with a `sign` of -1 lowers them, by the least that brings them within the grade.
static void ease_road_heights(const road_section *section, double *z, double sign) {
    for (size_t n = 1; n < section->count; n++)
        z[n] = sign * ESK_MAX(sign * z[n], sign * z[n - 1] - section->rises[n]);
    for (size_t n = section->count - 1; n > 0; n--)
        z[n - 1] = sign * ESK_MAX(sign * z[n - 1], sign * z[n] - section->rises[n]);
}

/// Halfway between a road that only fills and one that only cuts.
static void balance_earthworks(road_section *section) {
    memcpy(section->spare, section->z, section->count * sizeof *section->z);
    ease_road_heights(section, section->z, 1);
    ease_road_heights(section, section->spare, -1);
    for (size_t n = 0; n < section->count; n++)
        section->z[n] = (section->z[n] + section->spare[n]) / 2;
}

/// Puts the height of each pad in `spare`, over it and its aprons, and `elsewhere` in the rest.
static void mark_pads(road_section *section, double elsewhere) {
    for (size_t n = 0; n < section->count; n++)
        section->spare[n] = elsewhere;
    for (size_t first = 0, end = 1; first < section->count; first = end++) {
        const double level = section->ground[first];
        while (end < section->count && fabs(section->ground[end] - level) <= PAD_UNEVENNESS && !section->marks[end - 1])
            end++;
        if (end - first <= SHORTEST_PAD || end - first > LONGEST_PAD)
            continue;
        for (size_t n = first - ESK_MIN(first, PAD_APRON); n < end + PAD_APRON && n < section->count; n++)
            section->spare[n] = level;
    }
}

/// Brings a road up to each pad, and then down to each, so that its earthworks lie outside them.
static void keep_road_on_pads(road_section *section) {
    for (int sign = 1; sign >= -1; sign -= 2) {
        mark_pads(section, -sign * (double)INFINITY);
        ease_road_heights(section, section->spare, sign);
        for (size_t n = 0; n < section->count; n++)
            section->z[n] = sign * ESK_MAX(sign * section->z[n], sign * section->spare[n]);
    }
}

static void lift_road_clear(road_section *section, double clearance) {
    for (size_t n = 0; n < section->count; n++) {
        const double least = is_on_bridge(section, n) ? ESK_MAX(section->water[n] + clearance, section->ground[n])
                                                      : section->water[n] + ESK_ROAD_FREEBOARD;
        section->z[n] = ESK_MAX(section->z[n], least);
    }
    ease_road_heights(section, section->z, 1);
}

/// How many times its grade a road needs, to climb from one end over all of the water. It marks each vertex that the
/// grade would leave under. An end that is itself under water asks for nothing.
static double stretch_over_water(road_section *section, size_t end, double z) {
    double stretch = 1, climb = 0;
    for (size_t steps = 1; steps < section->count; steps++) {
        const size_t n = end == 0 ? steps : end - steps;
        const double needed = section->water[n] + LAST_FREEBOARD - z;
        climb += section->rises[end == 0 ? n : n + 1];
        if (needed > climb && climb > 0)
            section->is_low[n] = true, stretch = ESK_MAX(stretch, needed / climb);
    }
    return z > section->water[end] ? stretch : 1;
}

/// Holds every height within what the grade allows from each end. Returns the share by which the grade had to give.
static double pin_road_ends(road_section *section, double first, double last) {
    double whole = 0, before = 0;
    for (size_t n = 1; n < section->count; n++)
        whole += section->rises[n];
    const double between = fabs(last - first) / whole;
    const double from_first = stretch_over_water(section, 0, first);
    const double from_last = stretch_over_water(section, section->count - 1, last);
    for (size_t n = 1; n + 1 < section->count; n++) {
        before += section->rises[n];
        const double back = ESK_MAX(between, from_first) * before;
        const double ahead = ESK_MAX(between, from_last) * (whole - before);
        section->z[n] = esk_clamp(esk_clamp(section->z[n], first - back, first + back), last - ahead, last + ahead);
    }
    section->z[0] = first, section->z[section->count - 1] = last;
    return ESK_MAX(between, ESK_MAX(from_first, from_last)) - 1;
}

/// Carries a bridge on from a vertex, in the direction `way`, until an embankment would not spill into the water.
static void add_bridge_approach(road_section *section, size_t end, ptrdiff_t way) {
    const double spill = EMBANKMENT_NOSE + ESK_MAX(section->z[end] - section->water[end], 0) / ESK_BANK_SLOPE;
    ptrdiff_t n = (ptrdiff_t)end + way;
    for (int steps = 1; steps * ESK_ROAD_STEP < spill && n >= 0 && n < (ptrdiff_t)section->count; steps++, n += way) {
        const double height = section->z[n] - section->ground[n];
        if (height < 0 || steps * ESK_ROAD_STEP > EMBANKMENT_NOSE + TALLEST_EMBANKMENT / ESK_BANK_SLOPE)
            return;
        section->marks[n - (way > 0)] = ESK_ROAD_ONTO_BRIDGE;
    }
}

static void lengthen_bridges(road_section *section) {
    for (size_t n = 0; n < section->count; n++)
        section->spare[n] = section->marks[n] - (n > 0 ? section->marks[n - 1] : 0);
    for (size_t n = 0; n < section->count; n++)
        if (section->spare[n] != 0)
            add_bridge_approach(section, n, section->spare[n] > 0 ? -1 : 1);
    for (size_t n = 1; n < section->count; n++)
        if (section->z[n] - section->ground[n] > TALLEST_EMBANKMENT)
            section->marks[n] = section->marks[n - 1] = ESK_ROAD_ONTO_BRIDGE;
    join_near_bridges(section);
}

esk_status esk_profile_road(const esk_roadbed *bed, esk_polyline line, bool keeps_heights, esk_road *road) {
    road_section section = {.count = line.count};
    double **const arrays[] = {&section.rises, &section.ground, &section.water, &section.z, &section.spare};
    for (size_t n = 0; n < ESK_COUNT(arrays); n++)
        ESK_TAKE(*arrays[n], line.count, bed->arena, bed->error);
    ESK_TAKE(section.marks, line.count, bed->arena, bed->error);
    ESK_TAKE(section.is_low, line.count, bed->arena, bed->error);
    for (size_t n = 1; n < line.count; n++)
        section.rises[n] = bed->grade * esk_vertex_distance(line.vertices[n - 1], line.vertices[n]);
    ESK_TRY(sound_road(bed, line, &section));
    join_near_bridges(&section);

    aim_road_at_ground(&section);
    for (size_t n = 0; n < line.count; n++)
        if (keeps_heights || n == 0 || n + 1 == line.count)
            section.z[n] = line.vertices[n].z;
    average_road_heights(&section, GROUND_PASSES);
    balance_earthworks(&section);
    if (!keeps_heights)
        keep_road_on_pads(&section);
    lift_road_clear(&section, ESK_BRIDGE_CLEARANCE);
    average_road_heights(&section, CREST_PASSES);
    lift_road_clear(&section, ESK_ROAD_FREEBOARD);
    *road = (esk_road){line, section.marks, section.is_low,
                       pin_road_ends(&section, line.vertices->z, line.vertices[line.count - 1].z)};
    lengthen_bridges(&section);
    bool is_flooded = false;
    for (size_t n = 0; n < line.count; n++)
        line.vertices[n].z = section.z[n], is_flooded |= section.z[n] <= section.water[n];
    road->fault += is_flooded;
    return ESK_OK;
}

esk_status esk_lay_road_pieces(esk_layout *layout, const esk_road *road, const double attributes[ESK_WAY_ATTRIBUTES]) {
    double own[ESK_WAY_ATTRIBUTES];
    memcpy(own, attributes, sizeof own);
    for (size_t first = 0, n = 1; n < road->line.count; n++) {
        const int bridge = road->marks[first] & ESK_ROAD_ONTO_BRIDGE;
        if (n + 1 < road->line.count && road->marks[n] == bridge)
            continue;
        own[ESK_WAY_BRIDGE] = bridge;
        ESK_TRY(esk_lay_road(layout, (esk_polyline){road->line.vertices + first, n - first + 1}, own));
        first = n;
    }
    return ESK_OK;
}
