#include "places/model_ribbon.h"

/// A ribbon is at most this many times wider at a bend; at a sharper one it is pinched.
#define LONGEST_MITRE 1.6

/// In metres.
#define SHORTEST_RIBBON 0.05

static esk_vertex ribbon_vertex(const esk_ribbon *ribbon, size_t n) {
    return esk_raised(esk_minus(ribbon->line->vertices[n], ribbon->line->vertices[0]), ribbon->lift);
}

/// The next vertex that is kept, or `n` if there is none.
static size_t kept_vertex_after(const esk_ribbon *ribbon, size_t n) {
    const esk_vertex *vertices = ribbon->line->vertices;
    const size_t last = ribbon->line->vertex_count - 1;
    for (size_t next = n + 1; next < last; next++)
        if (esk_vertex_distance(vertices[n], vertices[next]) >= ribbon->shortest &&
            esk_vertex_distance(vertices[next], vertices[last]) >= SHORTEST_RIBBON)
            return next;
    return esk_vertex_distance(vertices[n], vertices[last]) >= SHORTEST_RIBBON ? last : n;
}

static esk_vertex right_of(esk_vertex from, esk_vertex to) {
    return esk_direction((esk_vertex){to.y - from.y, from.x - to.x, 0});
}

/// Moves on to the next segment, or returns false at the end.
static bool advance_ribbon(esk_ribbon *ribbon) {
    const size_t end = kept_vertex_after(ribbon, ribbon->to_vertex), beyond = kept_vertex_after(ribbon, end);
    if (end == ribbon->to_vertex)
        return false;
    const esk_vertex at = ribbon_vertex(ribbon, end), before = right_of(ribbon->to.at, at);
    const esk_vertex after = beyond == end ? before : right_of(at, ribbon_vertex(ribbon, beyond));
    const esk_vertex sum = esk_plus(before, after);
    const double size = esk_length(sum);
    ribbon->from = ribbon->to, ribbon->to_vertex = end;
    if (ribbon->from.along == 0)
        ribbon->from.right = before;
    ribbon->to = (esk_station){at, size > 0.01 ? esk_times(sum, ESK_MIN(2 / size, LONGEST_MITRE) / size) : before,
                               ribbon->from.along + esk_vertex_distance(ribbon->from.at, at)};
    return true;
}

static bool rewind_ribbon(esk_ribbon *ribbon) {
    ribbon->to = (esk_station){.at = ribbon_vertex(ribbon, 0)}, ribbon->to_vertex = 0;
    return advance_ribbon(ribbon);
}

bool esk_lay_ribbon(esk_ribbon *ribbon, esk_sketch *sketch, const esk_feature *line, double shortest, double lift) {
    *ribbon =
        (esk_ribbon){.sketch = sketch, .line = line, .shortest = ESK_MAX(shortest, SHORTEST_RIBBON), .lift = lift};
    for (bool goes_on = rewind_ribbon(ribbon); goes_on; goes_on = advance_ribbon(ribbon))
        ribbon->length = ribbon->to.along;
    return ribbon->length > 0;
}

esk_station esk_station_at(esk_ribbon *ribbon, double along) {
    if (along < ribbon->from.along)
        rewind_ribbon(ribbon);
    for (bool goes_on = true; goes_on && along >= ribbon->to.along;)
        goes_on = advance_ribbon(ribbon);
    const esk_station from = ribbon->from, to = ribbon->to;
    const double share = esk_clamp((along - from.along) / (to.along - from.along), 0, 1);
    return (esk_station){esk_vertex_between(from.at, to.at, share), esk_vertex_between(from.right, to.right, share),
                         along};
}

/// The next vertex, or `end` if that comes first or just after.
static esk_station station_before(esk_ribbon *ribbon, esk_station last, double end) {
    double along = ribbon->to.along;
    if (along - last.along < SHORTEST_RIBBON / 2 && advance_ribbon(ribbon))
        along = ribbon->to.along;
    return esk_station_at(ribbon, along > end - SHORTEST_RIBBON / 2 || along <= last.along ? end : along);
}

static esk_coat rib_coat(const esk_ribbon *ribbon, esk_station station, esk_rib rib, esk_coat plain, double fade) {
    if (fade == 0)
        return rib.coat;
    return esk_tinted(plain, rib.coat, esk_clamp(ESK_MIN(station.along, ribbon->length - station.along) / fade, 0, 1));
}

void esk_sweep_ribs(esk_ribbon *ribbon, esk_interval along, const esk_rib *ribs, size_t count, esk_coat plain,
                    double fade) {
    for (esk_station last = esk_station_at(ribbon, along.low), next; last.along < along.high - 0.01; last = next) {
        next = station_before(ribbon, last, along.high);
        for (const esk_rib *rib = ribs; rib + 1 < ribs + count; rib++) {
            if ((rib[0].right == rib[1].right && rib[0].up == rib[1].up) || esk_sketch_counted(ribbon->sketch, 4))
                continue;
            const esk_vertex corners[] = {
                esk_beside(next, rib[0].right, rib[0].up), esk_beside(last, rib[0].right, rib[0].up),
                esk_beside(last, rib[1].right, rib[1].up), esk_beside(next, rib[1].right, rib[1].up)};
            const esk_coat coats[] = {
                rib_coat(ribbon, next, rib[0], plain, fade), rib_coat(ribbon, last, rib[0], plain, fade),
                rib_coat(ribbon, last, rib[1], plain, fade), rib_coat(ribbon, next, rib[1], plain, fade)};
            esk_sketch_patch(ribbon->sketch, corners, coats);
        }
    }
}

void esk_sweep_beam(esk_ribbon *ribbon, esk_interval along, esk_interval right, esk_interval up, esk_coat sides,
                    esk_coat top) {
    const esk_rib ribs[] = {{right.low, up.low, sides}, {right.low, up.high, sides},  {right.low, up.high, top},
                            {right.high, up.high, top}, {right.high, up.high, sides}, {right.high, up.low, sides},
                            {right.low, up.low, sides}};
    const esk_station first = esk_station_at(ribbon, along.low);
    esk_sweep_ribs(ribbon, along, ribs, ESK_COUNT(ribs), sides, 0);
    const esk_station last = esk_station_at(ribbon, along.high);
    esk_sketch_quad(ribbon->sketch, esk_beside(first, right.low, up.low), esk_beside(first, right.high, up.low),
                    esk_beside(first, right.high, up.high), esk_beside(first, right.low, up.high), sides);
    esk_sketch_quad(ribbon->sketch, esk_beside(last, right.high, up.low), esk_beside(last, right.low, up.low),
                    esk_beside(last, right.low, up.high), esk_beside(last, right.high, up.high), sides);
}
