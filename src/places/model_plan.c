// Corners are dropped by least area (Visvalingam and Whyatt, 1993).
#include "places/model_plan.h"

/// A corner that is this near to the line between its neighbours is no corner, in metres.
#define FLAT_CORNER 0.01

/// Of a building, in metres.
#define THINNEST_FOOTPRINT 0.1
#define WIDEST_FOOTPRINT 5000

static esk_xy corner_after(const esk_footprint *plan, size_t corner, size_t steps) {
    return plan->corners[corner + steps - (corner + steps < plan->count ? 0 : plan->count)];
}

static esk_xy corner_before(const esk_footprint *plan, size_t corner) {
    return corner_after(plan, corner, plan->count - 1);
}

/// Positive at an outer corner.
static double corner_area(const esk_footprint *plan, size_t corner) {
    return esk_doubled_area(corner_before(plan, corner), plan->corners[corner], corner_after(plan, corner, 1));
}

static void drop_corner(esk_footprint *plan, size_t corner) {
    plan->count--;
    memmove(plan->corners + corner, plan->corners + corner + 1, (plan->count - corner) * sizeof *plan->corners);
}

static void drop_least_corner(esk_footprint *plan) {
    size_t least = 1;
    double smallest = INFINITY;
    for (size_t n = 1; n + 1 < plan->count; n++) {
        const double area = fabs(esk_doubled_area(plan->corners[n - 1], plan->corners[n], plan->corners[n + 1]));
        if (area < smallest)
            smallest = area, least = n;
    }
    drop_corner(plan, least);
}

static void drop_flat_corners(esk_footprint *plan) {
    for (size_t n = 0, kept = 0; plan->count >= 3 && kept < plan->count;) {
        n %= plan->count;
        const esk_xy before = corner_before(plan, n), after = corner_after(plan, n, 1);
        const double area = corner_area(plan, n);
        const double longest =
            ESK_MAX(esk_squared_distance(before, after), esk_squared_distance(before, plan->corners[n]));
        if (area * area <= FLAT_CORNER * FLAT_CORNER * longest)
            drop_corner(plan, n), kept = 0;
        else
            n++, kept++;
    }
    if (plan->count < 3)
        plan->count = 0;
}

static bool footprint_is_simple(const esk_footprint *plan) {
    for (size_t i = 0; i < plan->count; i++)
        for (size_t j = i + 2; j < plan->count - (i == 0); j++) {
            const esk_xy a = plan->corners[i], b = plan->corners[i + 1], c = plan->corners[j];
            const esk_xy d = corner_after(plan, j, 1);
            const double c_side = esk_doubled_area(a, b, c), d_side = esk_doubled_area(a, b, d);
            const bool is_in_line = fabs(c_side) + fabs(d_side) < 1e-6;
            if (!is_in_line && c_side * d_side <= 0 && esk_doubled_area(c, d, a) * esk_doubled_area(c, d, b) <= 0)
                return false;
        }
    return true;
}

esk_wall esk_wall_between(esk_xy from, esk_xy to) {
    const double length = esk_xy_distance(from, to);
    const esk_vertex along =
        length > 0 ? (esk_vertex){(to.x - from.x) / length, (to.y - from.y) / length, 0} : (esk_vertex){1, 0, 0};
    return (esk_wall){esk_at_height(from, 0), along, {along.y, -along.x, 0}, length};
}

esk_interval esk_footprint_span(const esk_footprint *plan, esk_vertex direction) {
    esk_interval span = {INFINITY, -INFINITY};
    for (size_t n = 0; n < plan->count; n++) {
        const double distance = esk_dot(esk_at_height(plan->corners[n], 0), direction);
        span = (esk_interval){ESK_MIN(span.low, distance), ESK_MAX(span.high, distance)};
    }
    return span;
}

size_t esk_longest_wall(const esk_footprint *plan) {
    size_t longest = 0;
    double most = 0;
    for (size_t n = 0; n < plan->count; n++) {
        const double squared = esk_squared_distance(plan->corners[n], corner_after(plan, n, 1));
        if (squared > most * 1.0001) // Rounding does not choose between a rectangle's sides.
            most = squared, longest = n;
    }
    return longest;
}

bool esk_read_footprint(const esk_feature *feature, esk_footprint *plan) {
    const bool has_rings = feature->ring_count > 0 && feature->ring_ends;
    const size_t count = has_rings ? ESK_MIN(feature->ring_ends[0], feature->vertex_count) : feature->vertex_count;
    plan->count = 0;
    for (size_t n = 0; n < count; n++) {
        const esk_vertex corner = esk_minus(feature->vertices[n], feature->vertices[0]);
        if (fabs(corner.x) > WIDEST_FOOTPRINT || fabs(corner.y) > WIDEST_FOOTPRINT)
            return false;
        plan->corners[plan->count++] = esk_xy_of(corner);
        if (plan->count > ESK_FOOTPRINT_CORNERS)
            drop_least_corner(plan);
    }
    drop_flat_corners(plan);
    if (plan->count == 0)
        return false;
    const esk_wall wall = esk_wall_of(plan, esk_longest_wall(plan));
    if (!footprint_is_simple(plan)) {
        const esk_interval along = esk_footprint_span(plan, wall.along), out = esk_footprint_span(plan, wall.out);
        plan->count = 4;
        for (size_t n = 0; n < 4; n++) {
            const double u = n % 3 ? along.high : along.low, v = n < 2 ? out.high : out.low;
            plan->corners[n] = (esk_xy){u * wall.along.x + v * wall.out.x, u * wall.along.y + v * wall.out.y};
        }
    }
    const double area = esk_polygon_area(esk_polygon_of(plan));
    for (size_t n = 0; area < 0 && n < plan->count / 2; n++) {
        const esk_xy corner = plan->corners[n];
        plan->corners[n] = plan->corners[plan->count - 1 - n], plan->corners[plan->count - 1 - n] = corner;
    }
    return fabs(area) >= THINNEST_FOOTPRINT * ESK_MAX(wall.length, THINNEST_FOOTPRINT);
}

/// Keeps what is at most `limit` in a direction.
static void cut_footprint(const esk_footprint *plan, esk_vertex direction, double limit, esk_footprint *part) {
    esk_xy room[2 * ESK_COUNT(plan->corners)];
    const esk_xy way = {direction.x, direction.y};
    const esk_polygon kept = esk_clip_polygon(esk_polygon_of(plan), esk_xy_scaled(way, limit), esk_xy_left(way), room);
    part->count = ESK_MIN(kept.count, ESK_COUNT(part->corners));
    memcpy(part->corners, room, part->count * sizeof *room);
    drop_flat_corners(part);
}

void esk_slice_footprint(const esk_footprint *plan, esk_vertex direction, double low, double high,
                         esk_footprint *slice) {
    cut_footprint(plan, direction, high, slice);
    cut_footprint(slice, esk_opposite(direction), -low, slice);
}

bool esk_inset_footprint(const esk_footprint *plan, double distance, esk_footprint *inset) {
    inset->count = plan->count;
    esk_vertex before = esk_wall_of(plan, plan->count - 1).out;
    for (size_t n = 0; n < plan->count; n++) {
        const esk_vertex after = esk_wall_of(plan, n).out;
        const double agreement = 1 + esk_dot(before, after);
        if (agreement < 0.1) // The corner is so sharp that it would move far.
            return false;
        inset->corners[n] = (esk_xy){plan->corners[n].x - distance * (before.x + after.x) / agreement,
                                     plan->corners[n].y - distance * (before.y + after.y) / agreement};
        before = after;
    }
    for (size_t n = 0; n < plan->count; n++) {
        const esk_vertex edge =
            esk_minus(esk_at_height(corner_after(inset, n, 1), 0), esk_at_height(inset->corners[n], 0));
        if (esk_dot(edge, esk_wall_of(plan, n).along) < 5 * FLAT_CORNER)
            return false;
    }
    return footprint_is_simple(inset);
}

/// A cut from an inner corner to a point on an edge.
typedef struct footprint_cut {
    size_t corner, edge;
    esk_xy end;
    double length;
} footprint_cut;

/// Carries on the line from `behind` through a corner until it meets an edge.
static footprint_cut cut_from_corner(const esk_footprint *plan, size_t corner, esk_xy behind) {
    const esk_xy start = plan->corners[corner];
    const esk_wall ray = esk_wall_between(behind, start);
    footprint_cut cut = {.corner = corner, .length = INFINITY};
    for (size_t step = 1; step + 1 < plan->count; step++) {
        const esk_xy a = corner_after(plan, corner, step), b = corner_after(plan, corner, step + 1);
        const double from = esk_doubled_area(behind, start, a), to = esk_doubled_area(behind, start, b);
        if (from > 1e-6 || to < -1e-6 || to - from < 1e-6)
            continue;
        const esk_xy end = esk_point_between(a, b, esk_clamp(from / (from - to), 0, 1));
        const double length = (end.x - start.x) * ray.along.x + (end.y - start.y) * ray.along.y;
        if (length > 0 && length < cut.length)
            cut = (footprint_cut){corner, (corner + step) % plan->count, end, length};
    }
    return cut;
}

/// Its length is 0 if the plan is convex.
static footprint_cut shortest_cut(const esk_footprint *plan) {
    footprint_cut best = {0};
    for (size_t n = 0; n < plan->count; n++)
        for (size_t way = 0; way < 2 && corner_area(plan, n) < 0; way++) {
            const footprint_cut cut = cut_from_corner(plan, n, way ? corner_before(plan, n) : corner_after(plan, n, 1));
            if (best.length == 0 || cut.length < best.length - FLAT_CORNER)
                best = cut;
        }
    return best;
}

/// The corners from `first` round to `last`, and one more.
static void copy_corners(const esk_footprint *plan, size_t first, size_t last, esk_xy more, esk_footprint *part) {
    part->count = last + 1 - first + (last < first ? plan->count : 0);
    for (size_t n = 0; n < part->count; n++)
        part->corners[n] = corner_after(plan, first, n);
    part->corners[part->count++] = more;
    drop_flat_corners(part);
}

size_t esk_convex_parts(const esk_footprint *plan, esk_footprint *parts, size_t room) {
    parts[0].count = plan->count;
    memcpy(parts[0].corners, plan->corners, plan->count * sizeof *plan->corners);
    size_t count = 1;
    for (size_t n = 0; n < count;) {
        const footprint_cut cut = shortest_cut(&parts[n]);
        if (parts[n].count < 4 || cut.length == 0) {
            n++;
            continue;
        }
        if (count == room || isinf(cut.length))
            return 0;
        const esk_footprint whole = parts[n];
        copy_corners(&whole, cut.corner, cut.edge, cut.end, &parts[n]);
        copy_corners(&whole, (cut.edge + 1) % whole.count, cut.corner, cut.end, &parts[count++]);
    }
    return count;
}
