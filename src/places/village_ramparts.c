// A fortified village's wall: a ring of towers that follows a contour, with straight curtains between them, and a gate
// between two towers wherever a road passes. Several rings are drawn, and the one with the fewest faults is built.
#include "places/village_parts.h"

#include <stdlib.h>

#define RINGS_DRAWN 24
#define MOST_TOWERS 64
#define RING_RAYS 24

/// In metres.
#define TOWER_RADIUS 3.6 ///< To its faces.
#define TOWER_SPACING 42
#define WALL_THICKNESS 2.0
#define WALL_HEIGHT 7.0
#define WALL_PIECE 12 ///< A curtain steps with the ground in pieces no longer than this.
#define GATE_DEPTH 4.6
#define MASONRY_JOINT 0.01

/// A tower has a face towards each of its neighbours, and others about this many degrees apart.
#define TOWER_FACE_ANGLE 42
#define MOST_TOWER_FACES 12

typedef struct ring_tower {
    esk_xy at;
    double bearing; ///< From the heart.
    int32_t gate;   ///< The link that passes between it and the next tower, or -1.
} ring_tower;

typedef struct tower_ring {
    ring_tower towers[MOST_TOWERS];
    size_t count;
    double faults;
} tower_ring;

/// The ring's distance from the heart along each ray: nearer where the ground falls fast, and short of any water.
static void trace_contour(esk_village *village, double radius, esk_xy line[RING_RAYS]) {
    double drops[RING_RAYS], reaches[RING_RAYS], mean = 0;
    const double top = esk_village_ground(village, village->heart), phase = esk_roll(&village->dice, 0, 360);
    for (int n = 0; n < RING_RAYS; n++) {
        line[n] = esk_xy_at_angle(360.0 * n / RING_RAYS);
        drops[n] = esk_clamp(top - esk_village_ground(village, esk_xy_moved(village->heart, line[n], radius)), -50, 50);
        mean += drops[n] / RING_RAYS;
    }
    for (int n = 0; n < RING_RAYS; n++) {
        const double stretch = esk_clamp((mean - drops[n]) / (2 * fabs(mean) + 12), -0.2, 0.2);
        reaches[n] = radius * (1 + stretch + 0.08 * esk_sin(phase + 720.0 * n / RING_RAYS));
        for (int out = (int)radius / 3; out < reaches[n]; out += 2) {
            const esk_xy at = esk_xy_moved(village->heart, line[n], out);
            if (esk_village_distance(village, &village->shore, at) < 14 ||
                esk_xy_length(at) > village->site->radius - 12)
                reaches[n] = out;
        }
    }
    for (int n = 0; n < RING_RAYS; n++)
        line[n] = esk_xy_moved(village->heart, line[n], reaches[n]);
}

static void add_tower(const esk_village *village, tower_ring *ring, esk_xy at, int32_t gate) {
    if (ring->count < MOST_TOWERS)
        ring->towers[ring->count++] = (ring_tower){at, esk_xy_angle(esk_xy_from_to(village->heart, at)), gate};
}

/// Two towers stand square to each road that crosses the line.
static void flank_roads(const esk_village *village, esk_polygon line, tower_ring *ring) {
    for (int32_t n = 0; (size_t)n < village->links.count; n++) {
        const esk_road_link *link = &village->links.items[n];
        const esk_xy a = village->knots.items[link->ends[0]].at, b = village->knots.items[link->ends[1]].at;
        if (esk_polygon_contains(line, a) == esk_polygon_contains(line, b))
            continue;
        const esk_xy outwards = esk_polygon_contains(line, a) ? esk_xy_towards(a, b) : esk_xy_towards(b, a);
        const double aside = link->attributes[ESK_WAY_WIDTH] / 2 + 1.5 + TOWER_RADIUS;
        add_tower(village, ring, esk_xy_moved(esk_point_between(a, b, 0.5), esk_xy_left(outwards), -aside), n);
        add_tower(village, ring, esk_xy_moved(esk_point_between(a, b, 0.5), esk_xy_left(outwards), aside), -1);
    }
}

static int compare_bearings(const void *first, const void *second) {
    const ring_tower *a = first, *b = second;
    if (a->bearing != b->bearing)
        return a->bearing < b->bearing ? -1 : 1;
    if (a->at.x != b->at.x)
        return a->at.x < b->at.x ? -1 : 1;
    return a->at.y != b->at.y ? (a->at.y > b->at.y) - (a->at.y < b->at.y) : a->gate - b->gate;
}

/// Spaces towers evenly between the gates.
static void fill_ring(const esk_village *village, const esk_xy line[RING_RAYS], double radius, tower_ring *ring) {
    if (ring->count == 0)
        add_tower(village, ring, line[0], -1);
    qsort(ring->towers, ring->count, sizeof *ring->towers, compare_bearings);
    for (size_t n = 0, fixed = ring->count; n < fixed; n++) {
        const double from = ring->towers[n].bearing;
        const double arc = (n + 1 < fixed ? ring->towers[n + 1].bearing : ring->towers[0].bearing + 360) - from;
        const int pieces =
            ring->towers[n].gate >= 0 ? 1 : (int)ESK_MAX(arc * ESK_PI / 180 * radius / TOWER_SPACING + 0.7, arc / 60);
        for (int k = 1; k < pieces; k++) {
            const double ray = (from + arc * k / pieces + 360) * RING_RAYS / 360;
            add_tower(village, ring,
                      esk_point_between(line[(int)ray % RING_RAYS], line[((int)ray + 1) % RING_RAYS], ray - floor(ray)),
                      -1);
        }
    }
    qsort(ring->towers, ring->count, sizeof *ring->towers, compare_bearings);
}

static const ring_tower *tower_at(const tower_ring *ring, size_t n) {
    return &ring->towers[n % ring->count];
}

static esk_polygon tower_outline(const tower_ring *ring, size_t n, esk_xy corners[MOST_TOWER_FACES]) {
    const esk_xy at = tower_at(ring, n)->at;
    double angle = esk_xy_angle(esk_xy_from_to(at, tower_at(ring, n + 1)->at));
    const double back = esk_xy_angle(esk_xy_from_to(at, tower_at(ring, n + ring->count - 1)->at));
    const double inner = fmod(back - angle + 720, 360);
    esk_polygon outline = {corners, 0};
    for (int side = 0; side < 2; side++) {
        const double arc = side == 0 ? inner : 360 - inner;
        const int faces = (int)ESK_MAX(arc / TOWER_FACE_ANGLE + 0.5, 1);
        for (int k = 0; k < faces; k++)
            corners[outline.count++] = esk_xy_moved(at, esk_xy_at_angle(angle + arc * (k + 0.5) / faces),
                                                    TOWER_RADIUS / esk_cos(arc / faces / 2));
        angle += arc;
    }
    return outline;
}

/// A curtain runs from one tower's face to the next one's. Its front is outwards.
static esk_rectangle curtain_after(const tower_ring *ring, size_t n) {
    const ring_tower *from = tower_at(ring, n), *to = tower_at(ring, n + 1);
    return (esk_rectangle){esk_point_between(from->at, to->at, 0.5), esk_xy_towards(from->at, to->at),
                           esk_xy_distance(from->at, to->at) - 2 * TOWER_RADIUS,
                           from->gate >= 0 ? GATE_DEPTH : WALL_THICKNESS};
}

/// Whether a gate's two towers are still neighbours, with the road square between them.
static bool is_sound_gate(const esk_village *village, const tower_ring *ring, size_t n) {
    const int32_t *ends = village->links.items[ring->towers[n].gate].ends;
    const esk_xy middle = esk_point_between(village->knots.items[ends[0]].at, village->knots.items[ends[1]].at, 0.5);
    return esk_xy_distance(curtain_after(ring, n).centre, middle) < 0.1;
}

static void count_faults(esk_village *village, tower_ring *ring) {
    const unsigned all = ESK_THING_ROAD | ESK_THING_BUILDING | ESK_THING_FORECOURT | ESK_THING_PLOT;
    for (size_t n = 0; n < ring->count; n++) {
        esk_xy corners[MOST_TOWER_FACES];
        const esk_rectangle curtain = curtain_after(ring, n);
        const double bend = esk_xy_dot(curtain.along, curtain_after(ring, n + 1).along);
        const bool is_gate = ring->towers[n].gate >= 0;
        ring->faults += !esk_has_room(village, tower_outline(ring, n, corners), 0.5, all);
        ring->faults += curtain.length < 2 || (is_gate && !is_sound_gate(village, ring, n));
        ring->faults += !is_gate && !esk_has_room(village, esk_rectangle_polygon(curtain, corners), 0.5, all);
        ring->faults += esk_village_distance(village, &village->shore, curtain.centre) < 6;
        ring->faults += 0.1 * (1 - bend) * (1 - bend);
    }
}

/// Masonry that would be in the way of anything, or in the water, is left out.
static esk_status add_masonry(esk_village *village, esk_village_building building) {
    const unsigned others =
        ESK_THING_FORECOURT | ESK_THING_PLOT | (building.kind == ESK_BUILDING_GATE ? 0 : ESK_THING_ROAD);
    bool is_dry = false;
    if (esk_has_room(village, building.footprint, 0.3, others) &&
        esk_has_room(village, building.footprint, MASONRY_JOINT / 4, ESK_THING_BUILDING))
        ESK_TRY(esk_is_dry_under(village, building.footprint, &is_dry));
    return is_dry ? esk_add_village_building(village, building, building.footprint) : ESK_OK;
}

static esk_status build_curtain(esk_village *village, const tower_ring *ring, size_t n) {
    const esk_rectangle whole = curtain_after(ring, n);
    const bool is_gate = ring->towers[n].gate >= 0 && is_sound_gate(village, ring, n);
    const int pieces = is_gate ? 1 : (int)ceil(whole.length / WALL_PIECE);
    esk_village_building wall = {
        .bounds = whole, .kind = ESK_BUILDING_WALL, .roof = ESK_ROOF_BATTLEMENTS, .storeys = 1, .height = WALL_HEIGHT};
    if (is_gate) {
        const int32_t *ends = village->links.items[ring->towers[n].gate].ends;
        wall.kind = ESK_BUILDING_GATE, wall.storeys = 2, wall.height = 1.3 * WALL_HEIGHT;
        wall.deck = (village->knots.items[ends[0]].z + village->knots.items[ends[1]].z) / 2;
    }
    for (int k = 0; k < pieces && whole.length > 1; k++) {
        esk_xy corners[4];
        wall.bounds.centre = esk_xy_moved(whole.centre, whole.along, whole.length * ((k + 0.5) / pieces - 0.5));
        wall.bounds.length = whole.length / pieces - MASONRY_JOINT;
        wall.footprint = esk_rectangle_polygon(wall.bounds, corners);
        ESK_TRY(add_masonry(village, wall));
    }
    return ESK_OK;
}

static esk_status build_ring(esk_village *village, const tower_ring *ring) {
    village->enclosure.count = ring->count;
    ESK_TAKE(village->enclosure.corners, ring->count, village->arena, village->error);
    for (size_t n = 0; n < ring->count; n++) {
        esk_xy corners[MOST_TOWER_FACES];
        const esk_xy at = village->enclosure.corners[n] = ring->towers[n].at;
        const bool is_by_gate = ring->towers[n].gate >= 0 || tower_at(ring, n + ring->count - 1)->gate >= 0;
        const esk_xy outwards = esk_xy_towards(village->heart, at);
        ESK_TRY(add_masonry(village, (esk_village_building){
                                         .footprint = tower_outline(ring, n, corners),
                                         .bounds = {at, {outwards.y, -outwards.x}, 2 * TOWER_RADIUS, 2 * TOWER_RADIUS},
                                         .kind = ESK_BUILDING_TOWER,
                                         .roof = is_by_gate ? ESK_ROOF_SPIRE : ESK_ROOF_BATTLEMENTS,
                                         .storeys = 3,
                                         .height = (is_by_gate ? 1.8 : 1.65) * WALL_HEIGHT}));
    }
    for (size_t n = 0; n < ring->count; n++)
        ESK_TRY(build_curtain(village, ring, n));
    return ESK_OK;
}

esk_status esk_build_ramparts(esk_village *village) {
    tower_ring best = {.faults = INFINITY};
    for (int n = 0; n < RINGS_DRAWN; n++) {
        const double share = 1 + esk_roll(&village->dice, -0.2, 0.25) * n / RINGS_DRAWN;
        esk_xy line[RING_RAYS];
        tower_ring ring = {.faults = 0.3 * fabs(share - 1)};
        trace_contour(village, share * village->core, line);
        flank_roads(village, (esk_polygon){line, RING_RAYS}, &ring);
        fill_ring(village, line, share * village->core, &ring);
        count_faults(village, &ring);
        if (ring.faults < best.faults)
            best = ring;
    }
    return best.count > 2 ? build_ring(village, &best) : ESK_OK;
}
