// Parts are cut a generation at a time, so that the fields are read once for each generation.
#include "base/list.h"
#include "base/workers.h"
#include "places/street_cuts.h"

/// A part that so many cuts fail to divide stays whole.
#define MOST_CUTS_TRIED 48

/// A cut falls within this share of a part's length from its middle.
#define CUT_SPREAD 0.17

/// The least between a cut and a corner that it passes, against the side of the greatest square lot.
#define NARROWEST_NECK 0.5

/// A cut that ends near a junction across the road moves to it, to make a crossroads: by up to this many widths of
/// road, or this share of its own length.
#define CROSSROADS_WIDTHS 2
#define CROSSROADS_SHARE 0.12

static double distance_along_line(const esk_plan_line *line, esk_xy at) {
    return esk_xy_dot(esk_xy_from_to(line->from, at), esk_xy_from_to(line->from, line->to));
}

/// Where a junction that is so far along a line belongs, in the line's list and in its tree.
typedef struct junction_links {
    int32_t *in_list, *in_tree;
} junction_links;

static junction_links find_junction_links(const esk_street_plan *plan, esk_plan_line *line, double along) {
    junction_links links = {&line->first_junction, &line->root_junction};
    while (*links.in_tree >= 0) {
        esk_plan_junction *passed = &plan->junctions.items[*links.in_tree];
        links.in_tree = &passed->branches[passed->along <= along];
        links.in_list = passed->along <= along ? &passed->next : links.in_list;
    }
    return links;
}

static esk_status add_junction(esk_street_plan *plan, int32_t line, esk_xy at) {
    const double along = distance_along_line(&plan->lines.items[line], at);
    const int32_t number = (int32_t)plan->junctions.count;
    ESK_RESERVE(plan->junctions, plan->junctions.count + 1, plan->arena->memory, plan->error);
    const junction_links links = find_junction_links(plan, &plan->lines.items[line], along);
    plan->junctions.items[plan->junctions.count++] = (esk_plan_junction){at, along, *links.in_list, {-1, -1}};
    *links.in_list = *links.in_tree = number;
    return ESK_OK;
}

static esk_status add_plan_line(esk_street_plan *plan, esk_xy from, esk_xy to, bool is_continued, int32_t *line) {
    ESK_RESERVE(plan->lines, plan->lines.count + 1, plan->arena->memory, plan->error);
    *line = (int32_t)plan->lines.count++;
    plan->lines.items[*line] = (esk_plan_line){from, to, -1, -1, is_continued};
    return ESK_OK;
}

/// Adds the road along a chord, and writes its line.
static esk_status add_cut(esk_street_plan *plan, const esk_xy ends[2], const int32_t met[2], int32_t *line) {
    ESK_TRY(add_plan_line(plan, ends[0], ends[1], false, line));
    ESK_TRY(add_junction(plan, met[0], ends[0]));
    return add_junction(plan, met[1], ends[1]);
}

static esk_status add_ring(esk_street_plan *plan, esk_polygon ring, esk_plan_part *part) {
    part->outline = ring;
    ESK_TAKE(part->lines, ring.count, plan->arena, plan->error);
    for (size_t n = 0; n < ring.count; n++)
        ESK_TRY(add_plan_line(plan, ring.corners[n], esk_corner_after(ring, n), n + 1 < ring.count, &part->lines[n]));
    return ESK_OK;
}

static size_t eastmost_corner(esk_polygon ring) {
    size_t most = 0;
    for (size_t n = 1; n < ring.count; n++)
        most = ring.corners[n].x > ring.corners[most].x ? n : most;
    return most;
}

static void append_side(esk_plan_part *part, esk_xy corner, int32_t line) {
    part->lines[part->outline.count] = line;
    part->outline.corners[part->outline.count++] = corner;
}

/// Runs a road east from a hole to the outline, which then goes down that road, round the hole and back.
static esk_status open_hole(esk_street_plan *plan, esk_polygon ring, esk_plan_part *whole) {
    const size_t start = eastmost_corner(ring), room = whole->outline.count + ring.count + 3;
    esk_plan_part hole, opened = {0};
    esk_chord chord;
    if (!esk_chord_through(whole->outline, ring.corners[start], (esk_xy){1, 0}, &chord))
        return ESK_OK;
    ESK_TRY(add_ring(plan, ring, &hole));
    int32_t line;
    ESK_TRY(add_cut(plan, (esk_xy[]){ring.corners[start], chord.ends[1]},
                    (int32_t[]){hole.lines[start], whole->lines[chord.sides[1]]}, &line));
    ESK_TAKE(opened.outline.corners, room, plan->arena, plan->error);
    ESK_TAKE(opened.lines, room, plan->arena, plan->error);
    for (size_t n = 0; n < whole->outline.count; n++) {
        append_side(&opened, whole->outline.corners[n], whole->lines[n]);
        if (n != chord.sides[1])
            continue;
        append_side(&opened, chord.ends[1], line);
        for (size_t k = 0; k < ring.count; k++)
            append_side(&opened, ring.corners[(start + k) % ring.count], hole.lines[(start + k) % ring.count]);
        append_side(&opened, ring.corners[start], line);
        append_side(&opened, chord.ends[1], whole->lines[n]);
    }
    *whole = opened;
    return ESK_OK;
}

/// From the east, so that no road crosses a hole that is still closed.
static esk_status open_holes(esk_street_plan *plan, esk_plan_part *whole) {
    const esk_street_rules *rules = plan->rules;
    double *easts;
    ESK_TAKE(easts, rules->ring_count, plan->arena, plan->error);
    for (size_t n = 1; n < rules->ring_count; n++)
        easts[n] = rules->rings[n].corners[eastmost_corner(rules->rings[n])].x;
    for (size_t opened = 1; opened < rules->ring_count; opened++) {
        size_t next = 1;
        for (size_t n = 2; n < rules->ring_count; n++)
            next = easts[n] > easts[next] ? n : next;
        easts[next] = -INFINITY;
        ESK_TRY(open_hole(plan, rules->rings[next], whole));
    }
    return ESK_OK;
}

/// Moves an end of a chord to the nearest junction on the same side, if one is near and the chord stays inside.
static void make_crossroads(const esk_street_plan *plan, const esk_plan_part *part, esk_chord *chord, int end) {
    const esk_polygon outline = part->outline;
    const size_t side = chord->sides[end];
    const esk_xy a = outline.corners[side], b = esk_corner_after(outline, side), other = chord->ends[!end];
    const double length = esk_xy_distance(other, chord->ends[end]);
    double least = esk_clamp(CROSSROADS_WIDTHS * plan->rules->width, 0, CROSSROADS_SHARE * length);
    esk_xy nearest = chord->ends[end];
    esk_plan_line *line = &plan->lines.items[part->lines[side]];
    const double along = distance_along_line(line, nearest), reach = 2 * least * esk_xy_distance(line->from, line->to);
    for (int32_t n = *find_junction_links(plan, line, along - reach).in_list;
         n >= 0 && plan->junctions.items[n].along <= along + reach; n = plan->junctions.items[n].next) {
        const esk_xy at = plan->junctions.items[n].at;
        if (esk_squared_distance(at, chord->ends[end]) < least * least &&
            esk_xy_dot(esk_xy_from_to(at, a), esk_xy_from_to(at, b)) < 0)
            nearest = at, least = esk_xy_distance(at, chord->ends[end]);
    }
    double shares[2];
    for (size_t n = 0; n < outline.count; n++)
        if (n != side && n != chord->sides[!end] &&
            esk_segments_meet(other, nearest, outline.corners[n], esk_corner_after(outline, n), shares))
            return;
    chord->ends[end] = nearest;
}

/// That of the part to the right of a chord.
static double area_to_right(esk_polygon outline, const esk_chord *chord) {
    double doubled = 0;
    size_t n = (chord->sides[0] + 1) % outline.count;
    for (; n != chord->sides[1]; n = n + 1 < outline.count ? n + 1 : 0)
        doubled += esk_doubled_area(chord->ends[0], outline.corners[n], esk_corner_after(outline, n));
    return (doubled + esk_doubled_area(chord->ends[0], outline.corners[n], chord->ends[1])) / 2;
}

/// The rectangle that a part is cut across.
static esk_rectangle frame_of_part(const esk_street_plan *plan, esk_polygon outline, double angle) {
    if (!plan->rules->has_angle && outline.count <= 12)
        return esk_oriented_bounds(outline);
    size_t longest = 0;
    for (size_t n = 1; n < outline.count; n++)
        if (esk_squared_distance(outline.corners[n], esk_corner_after(outline, n)) >
            esk_squared_distance(outline.corners[longest], esk_corner_after(outline, longest)))
            longest = n;
    const esk_xy along = plan->rules->has_angle
                             ? esk_xy_at_angle(angle)
                             : esk_xy_towards(outline.corners[longest], esk_corner_after(outline, longest));
    const esk_rectangle frame = esk_bounds_along(outline, along);
    return frame.length >= frame.width ? frame
                                       : (esk_rectangle){frame.centre, esk_xy_left(along), frame.width, frame.length};
}

/// Whether a chord passes within `gap` of a corner, other than one beside an end, and so would leave a sliver.
static bool grazes_corner(esk_polygon outline, const esk_chord *chord, double gap) {
    for (const esk_xy *corner = outline.corners; corner < outline.corners + outline.count; corner++) {
        const double aside = esk_distance_to_segment(*corner, chord->ends[0], chord->ends[1]);
        if (aside < gap && esk_xy_distance(*corner, chord->ends[0]) > 1.5 * aside &&
            esk_xy_distance(*corner, chord->ends[1]) > 1.5 * aside)
            return true;
    }
    return false;
}

/// A chord that leaves both parts at least `least` in area. One that does not is slid towards the larger part.
static bool find_cut(esk_street_plan *plan, const esk_plan_part *part, double area, const double steers[ESK_STEERS],
                     esk_chord *chord) {
    const esk_rectangle frame = frame_of_part(plan, part->outline, steers[ESK_STEER_ANGLE]);
    const double skew = esk_clamp(steers[ESK_STEER_SKEW], 0, 45) * esk_roll(&plan->dice, -1, 1);
    const esk_xy across = esk_xy_left(frame.along);
    esk_xy way = skew == 0 ? across : esk_xy_turned(across, esk_xy_at_angle(skew));
    const double least = steers[ESK_STEER_LEAST];
    esk_xy through = esk_xy_moved(frame.centre, frame.along, CUT_SPREAD * frame.length * esk_roll(&plan->dice, -1, 1));
    for (int tries = 0; tries < MOST_CUTS_TRIED; tries++) {
        const double gap =
            NARROWEST_NECK * sqrt(steers[ESK_STEER_GREATEST]) * (MOST_CUTS_TRIED - tries) / MOST_CUTS_TRIED;
        const bool is_inside = esk_chord_through(part->outline, through, way, chord) &&
                               chord->sides[0] != chord->sides[1] && !grazes_corner(part->outline, chord, gap);
        for (int end = 0; end < 2 && is_inside && tries < 2; end++)
            make_crossroads(plan, part, chord, end);
        const double right = is_inside ? area_to_right(part->outline, chord) : 0;
        if (is_inside && right >= least && area - right >= least && ESK_MIN(right, area - right) > area / 8)
            return true;
        if (is_inside && tries % 6 < 5) {
            const double slide = (area / 2 - right) / esk_xy_distance(chord->ends[0], chord->ends[1]);
            through = esk_xy_moved(esk_point_between(chord->ends[0], chord->ends[1], 0.5), esk_xy_left(way), slide);
        } else {
            through = esk_xy_moved(frame.centre, frame.along, frame.length * esk_roll(&plan->dice, -1, 1) / 2);
            through = esk_xy_moved(through, across, frame.width * esk_roll(&plan->dice, -1, 1) / 2);
            way = tries >= MOST_CUTS_TRIED / 4 ? esk_xy_left(way) : way;
        }
    }
    return false;
}

static esk_status split_part(esk_street_plan *plan, const esk_plan_part *part, const esk_chord *chord,
                             esk_plan_parts *parts) {
    const size_t count = part->outline.count;
    int32_t cut, *lines;
    esk_xy *corners;
    esk_polygon halves[2];
    ESK_TRY(add_cut(plan, chord->ends, (int32_t[]){part->lines[chord->sides[0]], part->lines[chord->sides[1]]}, &cut));
    ESK_TAKE(corners, count + 4, plan->arena, plan->error);
    ESK_TAKE(lines, count + 4, plan->arena, plan->error);
    esk_split_polygon(part->outline, chord, corners, halves);
    for (int half = 0; half < 2; lines += halves[half++].count) {
        for (size_t n = 0; n + 1 < halves[half].count; n++)
            lines[n] = part->lines[(chord->sides[half] + n) % count];
        lines[halves[half].count - 1] = cut;
        ESK_PUSH(*parts, plan->arena, plan->error, (esk_plan_part){halves[half], lines});
    }
    return ESK_OK;
}

/// Replaces `parts` with the halves of those that are too large, and finishes the others.
static esk_status cut_generation(esk_street_plan *plan, esk_plan_parts *parts) {
    const esk_plan_parts parents = *parts;
    esk_xy *centres;
    float *values[ESK_STEERS];
    ESK_TRY(esk_check_pulse(&plan->rules->pulse, plan->error));
    if (parents.count + plan->finished.count > ESK_MOST_SUBDIVIDED_LOTS)
        return ESK_FAIL(plan->error, ESK_ERROR_LIMIT,
                        "subdivide would cut one polygon into more than %d lots: raise 'greatest'",
                        ESK_MOST_SUBDIVIDED_LOTS);
    ESK_TAKE_RAW(centres, parents.count, plan->arena, plan->error);
    for (int k = 0; k < ESK_STEERS; k++)
        ESK_TAKE_RAW(values[k], parents.count, plan->arena, plan->error);
    for (size_t n = 0; n < parents.count; n++)
        centres[n] = esk_polygon_centre(parents.items[n].outline);
    ESK_TRY(plan->rules->steer(plan->rules->context, centres, parents.count, values));
    *parts = (esk_plan_parts){.capacity = 2 * parents.count};
    ESK_TAKE_RAW(parts->items, parts->capacity, plan->arena, plan->error);
    for (size_t n = 0; n < parents.count; n++) {
        const esk_plan_part *part = &parents.items[n];
        const double area = esk_polygon_area(part->outline);
        double steers[ESK_STEERS];
        for (int k = 0; k < ESK_STEERS; k++)
            steers[k] = isfinite(values[k][n]) ? values[k][n] : 0;
        esk_chord chord;
        if (area > steers[ESK_STEER_GREATEST] && steers[ESK_STEER_GREATEST] > 0 &&
            area >= 2 * steers[ESK_STEER_LEAST] && find_cut(plan, part, area, steers, &chord))
            ESK_TRY(split_part(plan, part, &chord, parts));
        else
            ESK_PUSH(plan->finished, plan->arena, plan->error, *part);
    }
    return ESK_OK;
}

static esk_status cut_and_lay_plan(esk_street_plan *plan) {
    esk_plan_part whole;
    esk_plan_parts parts = {0};
    ESK_TRY(add_ring(plan, plan->rules->rings[0], &whole));
    ESK_TRY(open_holes(plan, &whole));
    ESK_PUSH(parts, plan->arena, plan->error, whole);
    while (parts.count > 0)
        ESK_TRY(cut_generation(plan, &parts));
    return esk_lay_street_plan(plan);
}

esk_status esk_plan_streets(const esk_street_rules *rules, esk_layout *layout) {
    esk_arena scratch = {.memory = layout->arena->memory};
    esk_street_plan plan = {rules, layout, &scratch, layout->error, .dice.key = rules->key};
    const esk_status status = cut_and_lay_plan(&plan);
    esk_release(scratch.memory, plan.lines.items);
    esk_release(scratch.memory, plan.junctions.items);
    esk_arena_clear(&scratch);
    return status;
}
