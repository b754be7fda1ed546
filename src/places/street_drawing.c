// Drawing a street plan: its roads from junction to junction, and its lots within their edges.
#include "base/workers.h"
#include "places/street_cuts.h"

/// Metres between a road's vertices, at most; further, on a road that would have more than the second.
#define PLAN_STEP 24
#define MOST_PLAN_STEPS 64

/// Points nearer than this many metres are one.
#define PLAN_SLACK 1e-6

#define LOTS_BETWEEN_PULSES 4096

/// The roads and lots: all of their vertices, and where each one's end.
typedef struct plan_drawing {
    ESK_ARRAY(esk_vertex) places;
    ESK_ARRAY(size_t) ends;
} plan_drawing;

static size_t start_of_stroke(const plan_drawing *drawing) {
    return drawing->ends.count > 0 ? drawing->ends.items[drawing->ends.count - 1] : 0;
}

static esk_status draw_road_to(const esk_street_plan *plan, plan_drawing *drawing, esk_xy to) {
    if (drawing->places.count > start_of_stroke(drawing)) {
        const esk_xy from = esk_xy_of(drawing->places.items[drawing->places.count - 1]);
        const double length = esk_xy_distance(from, to);
        const int steps = (int)esk_clamp(ceil(length / PLAN_STEP), 1, MOST_PLAN_STEPS);
        drawing->places.count -= length < PLAN_SLACK;
        for (int n = 1; n < steps; n++)
            ESK_PUSH(drawing->places, plan->layout->arena, plan->error,
                     esk_at_height(esk_point_between(from, to, (double)n / steps), 0));
    }
    ESK_PUSH(drawing->places, plan->layout->arena, plan->error, esk_at_height(to, 0));
    return ESK_OK;
}

/// A road of one vertex is dropped.
static esk_status end_road(const esk_street_plan *plan, plan_drawing *drawing) {
    if (drawing->places.count < start_of_stroke(drawing) + 2)
        drawing->places.count = start_of_stroke(drawing);
    else
        ESK_PUSH(drawing->ends, plan->layout->arena, plan->error, drawing->places.count);
    return ESK_OK;
}

static esk_status draw_plan_roads(const esk_street_plan *plan, plan_drawing *drawing) {
    for (const esk_plan_line *line = plan->lines.items; line < plan->lines.items + plan->lines.count; line++) {
        ESK_TRY(draw_road_to(plan, drawing, line->from));
        for (int32_t n = line->first_junction; n >= 0; n = plan->junctions.items[n].next) {
            ESK_TRY(draw_road_to(plan, drawing, plan->junctions.items[n].at));
            ESK_TRY(end_road(plan, drawing));
            ESK_TRY(draw_road_to(plan, drawing, plan->junctions.items[n].at));
        }
        ESK_TRY(draw_road_to(plan, drawing, line->to));
        if (!line->is_continued)
            ESK_TRY(end_road(plan, drawing));
    }
    return ESK_OK;
}

static esk_status draw_plan_lots(const esk_street_plan *plan, size_t most_corners, plan_drawing *drawing) {
    esk_xy *inset;
    ESK_TAKE_RAW(inset, 2 * most_corners, plan->layout->arena, plan->error);
    for (size_t n = 0; n < plan->finished.count; n++) {
        if (n % LOTS_BETWEEN_PULSES == 0)
            ESK_TRY(esk_check_pulse(&plan->rules->pulse, plan->error));
        const esk_polygon part = plan->finished.items[n].outline;
        const esk_polygon lot =
            plan->rules->width > 0 ? esk_offset_polygon(part, -plan->rules->width / 2, inset) : part;
        if (lot.count == 0)
            continue;
        for (size_t k = 0; k <= lot.count; k++)
            ESK_PUSH(drawing->places, plan->layout->arena, plan->error,
                     esk_at_height(lot.corners[k < lot.count ? k : 0], 0));
        ESK_PUSH(drawing->ends, plan->layout->arena, plan->error, drawing->places.count);
    }
    return ESK_OK;
}

/// Makes room for all that will be drawn, since arrays that grow would touch three times the memory.
static esk_status begin_drawing(const esk_street_plan *plan, plan_drawing *drawing, size_t *most_corners) {
    const size_t roads = plan->lines.count + plan->junctions.count;
    *drawing = (plan_drawing){.places.capacity = 2 * roads, .ends.capacity = roads + plan->finished.count};
    for (const esk_plan_line *line = plan->lines.items; line < plan->lines.items + plan->lines.count; line++)
        drawing->places.capacity +=
            (size_t)esk_clamp(esk_xy_distance(line->from, line->to) / PLAN_STEP, 0, MOST_PLAN_STEPS);
    *most_corners = 0;
    for (size_t n = 0; n < plan->finished.count; n++) {
        *most_corners = ESK_MAX(*most_corners, plan->finished.items[n].outline.count);
        drawing->places.capacity += plan->finished.items[n].outline.count + 1;
    }
    ESK_TAKE_RAW(drawing->places.items, drawing->places.capacity, plan->layout->arena, plan->error);
    ESK_TAKE_RAW(drawing->ends.items, drawing->ends.capacity, plan->layout->arena, plan->error);
    return ESK_OK;
}

esk_status esk_lay_street_plan(const esk_street_plan *plan) {
    plan_drawing drawing;
    size_t most_corners;
    ESK_TRY(begin_drawing(plan, &drawing, &most_corners));
    ESK_TRY(draw_plan_roads(plan, &drawing));
    const size_t roads = drawing.ends.count;
    ESK_TRY(draw_plan_lots(plan, most_corners, &drawing));
    ESK_TRY(plan->rules->ground(plan->rules->context, drawing.places.items, drawing.places.count));

    static const double yard[ESK_PLOT_ATTRIBUTES] = {[ESK_PLOT_USE] = ESK_PLOT_YARD};
    double *street;
    ESK_TAKE(street, ESK_WAY_ATTRIBUTES, plan->layout->arena, plan->error);
    street[ESK_WAY_WIDTH] = plan->rules->width, street[ESK_WAY_CLASS] = ESK_ROAD_STREET;
    street[ESK_WAY_PAVED] = ESK_PAVING_ASPHALT;
    esk_laid *laid;
    ESK_TAKE_RAW(laid, drawing.ends.count, plan->layout->arena, plan->error);
    for (size_t n = 0, start = 0; n < drawing.ends.count; start = drawing.ends.items[n++])
        laid[n] = (esk_laid){{drawing.places.items + start, drawing.ends.items[n] - start}, n < roads ? street : yard};
    const size_t lots = drawing.ends.count - roads;
    plan->layout->sets[ESK_LAYOUT_ROADS] = (esk_laid_set){laid, roads, roads};
    plan->layout->sets[ESK_LAYOUT_PLOTS] = (esk_laid_set){laid + roads, lots, lots};
    return ESK_OK;
}
