// What each kind of edit does to a value, and applying a list's to grids, points and bounds.
#include "world/edit_list.h"

#include "base/blends.h"
#include "base/maths.h"
#include "base/progress.h"

/// A brush in a volume has its effect fade out by this many radii, so that distances stay continuous around it.
#define VOLUME_REACH 2

#define MOST_AMOUNT 1e30

/// Points are edited in runs, which are halved while more strokes than this lie among them.
#define MOST_STROKES_IN_RUN 16

/// A grid can be cancelled after every so many strokes.
#define STROKES_BETWEEN_REPORTS 64

static bool is_in_volume(esk_edit_kind kind) {
    return kind == ESK_EDIT_CARVE || kind == ESK_EDIT_FILL;
}

static esk_status check_brush(const esk_edit *edit, esk_error *error) {
    const double ends[2][3] = {{edit->x, edit->y, edit->z},
                               {edit->x + edit->dx, edit->y + edit->dy, edit->z + edit->dz}};
    for (int k = 0; k < 6; k++)
        ESK_TRY(esk_check_coordinate(ends[k / 3][k % 3], k % 3, "an edit", error));
    if (!(edit->radius > 0 && edit->radius <= ESK_MAX_BRUSH_RADIUS))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an edit's radius must be above 0 and at most %g m, and is %g",
                        ESK_MAX_BRUSH_RADIUS, edit->radius);
    if (!(edit->softness >= 0 && edit->softness <= 1))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an edit's softness must be from 0 to 1, and is %g", edit->softness);
    if (!(fabs(edit->amount) <= MOST_AMOUNT))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an edit's amount must be a number within %g of 0, and is %g",
                        MOST_AMOUNT, edit->amount);
    return ESK_OK;
}

static esk_status check_edited_layer(const esk_edit *edit, const esk_layer *layer, esk_error *error) {
    const bool is_number = esk_holds_amounts(layer);
    if (layer->kind == ESK_KIND_FEATURES || (edit->kind != ESK_EDIT_PAINT && !is_number))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' cannot take this edit: it is not a number at each position",
                        layer->name);
    const double most = layer->kind == ESK_KIND_COLOR ? 0xffffff : (double)layer->class_count - 1;
    if (!is_number && !(edit->amount >= 0 && edit->amount <= most && edit->amount == floor(edit->amount)))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "paint for '%s' must be a whole number from 0 to %.0f, and is %g",
                        layer->name, most, edit->amount);
    return ESK_OK;
}

static esk_interval swept_by(double start, double travel, double reach) {
    return (esk_interval){start + ESK_MIN(travel, 0) - reach, start + ESK_MAX(travel, 0) + reach};
}

/// A little more than the brush's own, so that rounding leaves nothing out.
static double reach_of(const esk_edit *edit) {
    return edit->radius * (is_in_volume(edit->kind) ? VOLUME_REACH : 1) * (1 + 1e-9) + 1e-6;
}

esk_status esk_prepare_stroke(const esk_world *world, const esk_edit *edit, esk_stroke *stroke, esk_error *error) {
    *stroke = (esk_stroke){.edit = ESK_EDIT_DEFAULT};
    if ((unsigned)edit->kind > ESK_EDIT_REMOVE)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there is no kind of edit numbered %d", (int)edit->kind);
    if (edit->kind == ESK_EDIT_REMOVE) {
        stroke->edit.kind = edit->kind, stroke->edit.id = edit->id;
        return ESK_OK;
    }
    ESK_TRY(check_brush(edit, error));
    const bool is_paint = edit->kind == ESK_EDIT_PAINT;
    stroke->layer = esk_world_find_layer(world,
                                         is_paint                   ? edit->layer
                                         : is_in_volume(edit->kind) ? "solid"
                                                                    : "height",
                                         error);
    if (!stroke->layer)
        return ESK_ERROR_ARGUMENT;
    stroke->edit = *edit;
    stroke->edit.size = sizeof *edit, stroke->edit.id = 0, stroke->edit.layer = is_paint ? stroke->layer->name : NULL;
    stroke->area = (esk_area){swept_by(edit->x, edit->dx, reach_of(edit)), swept_by(edit->y, edit->dy, reach_of(edit))};
    return check_edited_layer(edit, stroke->layer, error);
}

/// The distance from a stroke, in the brush's own measure. `along` is how far along it the nearest point lies, 0..1.
static double distance_from_stroke(const esk_edit *edit, double x, double y, double z, double *along) {
    const bool has_depth = is_in_volume(edit->kind);
    const double dz = has_depth ? edit->dz : 0, px = x - edit->x, py = y - edit->y, pz = has_depth ? z - edit->z : 0;
    const double length = edit->dx * edit->dx + edit->dy * edit->dy + dz * dz;
    const double t = *along = length > 0 ? esk_clamp((px * edit->dx + py * edit->dy + pz * dz) / length, 0, 1) : 0;
    const double ax = fabs(px - t * edit->dx), ay = fabs(py - t * edit->dy), az = fabs(pz - t * dz),
                 widest = ESK_MAX(ax, ay);
    return edit->is_square ? ESK_MAX(widest, az) : sqrt(ax * ax + ay * ay + az * az);
}

/// Where air meets rock, a volume is about the distance between them. The brush's grows without bound at its reach.
static double cut_volume(const esk_edit *edit, double distance, double value) {
    const double outside = distance - edit->radius, fading = ESK_MAX(outside, 0) / ((VOLUME_REACH - 1) * edit->radius);
    if (fading >= 1)
        return value;
    const double limit = outside / (1 - fading * fading);
    // NaN is air: these leave it to a carving, and replace it in a filling.
    return edit->kind == ESK_EDIT_CARVE ? ESK_MIN(limit, value) : ESK_MAX(value, -limit);
}

static double blend_towards(double value, double goal, double weight) {
    return weight == 1 ? goal : value + (goal - value) * weight;
}

static double paint_value(const esk_stroke *stroke, double weight, double value) {
    const double paint = stroke->edit.amount;
    if (stroke->layer->kind == ESK_KIND_CATEGORY)
        return weight >= 0.5 ? paint : value;
    if (stroke->layer->kind != ESK_KIND_COLOR)
        return blend_towards(value, paint, weight);
    const uint32_t from = (uint32_t)esk_clamp(value, 0, 0xffffff), to = (uint32_t)paint;
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (uint32_t)(blend_towards(from >> shift & 255, to >> shift & 255, weight) + 0.5) << shift;
    return color;
}

static double brush_value(const esk_stroke *stroke, double distance, double along, double value) {
    const esk_edit *edit = &stroke->edit;
    if (is_in_volume(edit->kind))
        return cut_volume(edit, distance, value);
    if (distance > edit->radius)
        return value;
    const double fade = edit->radius * edit->softness, inside = edit->radius - distance;
    const double t = inside < fade ? inside / fade : 1, weight = esk_ease(t);
    switch (edit->kind) {
    case ESK_EDIT_RAISE: return value + edit->amount * weight;
    case ESK_EDIT_DIG: return value - edit->amount * weight;
    case ESK_EDIT_FLATTEN: return blend_towards(value, edit->z + along * edit->dz, weight);
    default: return paint_value(stroke, weight, value);
    }
}

static float apply_stroke(const esk_stroke *stroke, double x, double y, double z, float value) {
    double along;
    const double distance = distance_from_stroke(&stroke->edit, x, y, z, &along);
    const float result = (float)brush_value(stroke, distance, along, value);
    return isnan(result) ? NAN : result + 0.0f;
}

/// The first and last sample along an axis of a grid that may lie in an interval, with one to spare.
static void find_samples_in(esk_interval side, int64_t first, int count, double step, double offset, int found[2]) {
    found[0] = (int)esk_clamp(floor((side.low - offset) / step) - (double)first - 1, 0, count);
    found[1] = (int)esk_clamp(floor((side.high - offset) / step) - (double)first + 1, -1, count - 1);
}

static void brush_grid(const esk_stroke *stroke, const esk_grid *grid, float *values) {
    const esk_edit *edit = &stroke->edit;
    int is[2], js[2], ks[2] = {0, grid->nz - 1};
    find_samples_in(stroke->area.x, grid->i0, grid->nx, grid->step, grid->x_offset, is);
    find_samples_in(stroke->area.y, grid->j0, grid->ny, esk_row_step(grid), grid->y_offset, js);
    if (is_in_volume(edit->kind))
        find_samples_in(swept_by(edit->z, edit->dz, reach_of(edit)), grid->k0, grid->nz, grid->step, grid->z_offset,
                        ks);
    for (int k = ks[0]; k <= ks[1]; k++) {
        for (int j = js[0]; j <= js[1]; j++) {
            const double y = esk_grid_coordinate(grid->j0 + j, esk_row_step(grid), grid->y_offset),
                         z = esk_grid_coordinate(grid->k0 + k, grid->step, grid->z_offset);
            float *row = values + ((size_t)k * (size_t)grid->ny + (size_t)j) * (size_t)grid->nx;
            for (int i = is[0]; i <= is[1]; i++)
                row[i] =
                    apply_stroke(stroke, esk_grid_coordinate(grid->i0 + i, grid->step, grid->x_offset), y, z, row[i]);
        }
    }
}

static esk_arena scratch_for(esk_edit_span span) {
    return (esk_arena){.memory = span.list ? span.list->arena.memory : NULL};
}

esk_status esk_edit_grid(esk_edit_span span, const esk_layer *layer, const esk_grid *grid, float *values,
                         esk_error *error) {
    const esk_area area = {esk_grid_side(grid->i0, grid->nx, grid->step, grid->x_offset),
                           esk_grid_side(grid->j0, grid->ny, esk_row_step(grid), grid->y_offset)};
    esk_arena scratch = scratch_for(span);
    esk_strokes found = {0};
    esk_status status = esk_find_strokes(span, layer, area, SIZE_MAX, &found, &scratch, error);
    for (size_t s = 0; status == ESK_OK && s < found.count; s++) {
        brush_grid(found.items[s], grid, values);
        if ((s + 1) % STROKES_BETWEEN_REPORTS == 0)
            status = esk_tell_progress(grid->progress, 1, error);
    }
    esk_arena_clear(&scratch);
    return status;
}

typedef struct point_brushing {
    esk_edit_span span;
    const esk_layer *layer;
    const esk_points *points;
    float *values;
    esk_strokes found;
    esk_arena scratch;
} point_brushing;

static esk_status brush_run(point_brushing *work, size_t first, size_t end, esk_error *error) {
    const double *x = work->points->x, *y = work->points->y, *z = work->points->z;
    esk_area area = {{x[first], x[first]}, {y[first], y[first]}};
    for (size_t n = first + 1; n < end; n++)
        area = (esk_area){esk_hull(area.x, (esk_interval){x[n], x[n]}), esk_hull(area.y, (esk_interval){y[n], y[n]})};
    const size_t most = end - first > 1 ? MOST_STROKES_IN_RUN : SIZE_MAX;
    ESK_TRY(esk_find_strokes(work->span, work->layer, area, most, &work->found, &work->scratch, error));
    if (work->found.count > most) {
        ESK_TRY(brush_run(work, first, first + (end - first) / 2, error));
        return brush_run(work, first + (end - first) / 2, end, error);
    }
    for (size_t s = 0; s < work->found.count; s++)
        for (size_t n = first; n < end; n++)
            work->values[n] = apply_stroke(work->found.items[s], x[n], y[n], z ? z[n] : 0, work->values[n]);
    return ESK_OK;
}

esk_status esk_edit_points(esk_edit_span span, const esk_layer *layer, const esk_points *points, float *values,
                           esk_error *error) {
    if (span.first == span.end || points->count == 0)
        return ESK_OK;
    point_brushing work = {span, layer, points, .scratch = scratch_for(span)};
    work.values = values;
    const esk_status status = brush_run(&work, 0, points->count, error);
    esk_arena_clear(&work.scratch);
    return status;
}

esk_status esk_edit_vertex(esk_edit_span span, esk_vertex *vertex, esk_error *error) {
    const esk_layer *height = span.list ? esk_world_find_layer(span.list->world, "height", NULL) : NULL;
    if (!height)
        return ESK_OK;
    const esk_area area = {{vertex->x, vertex->x}, {vertex->y, vertex->y}};
    esk_arena scratch = scratch_for(span);
    esk_strokes found = {0};
    const esk_status status = esk_find_strokes(span, height, area, SIZE_MAX, &found, &scratch, error);
    for (size_t s = 0; status == ESK_OK && s < found.count; s++) {
        const float before = (float)vertex->z, after = apply_stroke(found.items[s], vertex->x, vertex->y, 0, before);
        if (after != before) // Or else it keeps the digits that a float lacks.
            vertex->z = after;
    }
    esk_arena_clear(&scratch);
    return status;
}

static esk_interval widen_by_stroke(const esk_stroke *stroke, const esk_box *box, esk_interval bounds) {
    const esk_edit *edit = &stroke->edit;
    const esk_interval heights = swept_by(edit->z, edit->dz, is_in_volume(edit->kind) ? reach_of(edit) : 0);
    const double rise = edit->kind == ESK_EDIT_DIG ? -edit->amount : edit->amount;
    if (is_in_volume(edit->kind) && (heights.high < box->z.low || heights.low > box->z.high))
        return bounds;
    switch (edit->kind) {
    case ESK_EDIT_RAISE:
    case ESK_EDIT_DIG: return (esk_interval){bounds.low + ESK_MIN(rise, 0), bounds.high + ESK_MAX(rise, 0)};
    case ESK_EDIT_FLATTEN: return esk_hull(bounds, heights);
    case ESK_EDIT_CARVE: return (esk_interval){ESK_MIN(bounds.low, -edit->radius), bounds.high};
    case ESK_EDIT_FILL: return (esk_interval){bounds.low, ESK_MAX(bounds.high, edit->radius)};
    default:
        return esk_hull(bounds, stroke->layer->kind == ESK_KIND_COLOR ? (esk_interval){0, 0xffffff}
                                                                      : (esk_interval){rise, rise});
    }
}

esk_status esk_edit_bounds(esk_edit_span span, const esk_layer *layer, const esk_box *box, esk_interval *bounds,
                           esk_error *error) {
    esk_arena scratch = scratch_for(span);
    esk_strokes found = {0};
    const esk_status status =
        esk_find_strokes(span, layer, (esk_area){box->x, box->y}, SIZE_MAX, &found, &scratch, error);
    for (size_t s = 0; status == ESK_OK && s < found.count; s++) {
        const esk_interval exact = widen_by_stroke(found.items[s], box, *bounds); // Each result is rounded to a float.
        *bounds =
            (esk_interval){exact.low - fabs(exact.low) * FLT_EPSILON, exact.high + fabs(exact.high) * FLT_EPSILON};
    }
    esk_arena_clear(&scratch);
    return status;
}
