#include "tools.h"

#include "studio.h"

/// A brush leaves a dab each time that it has moved this share of its radius, or has been held for this long.
#define DAB_SPACING 0.25
#define DAB_SECONDS 0.1
#define MOST_DABS_AT_ONCE 64

/// At full strength, one dab raises the land by this share of the radius, and one of digging by this.
#define RAISE_SHARE 0.08
#define DIG_SHARE 0.5

/// A new brush is this many points across.
#define FIRST_BRUSH_POINTS 90
#define LEAST_BRUSH_RADIUS 1e-3

void choose_tool(studio *app, tool chosen) {
    toolbox *tools = &app->tools;
    tools->chosen = tools->chosen == chosen ? TOOL_NONE : chosen;
    if (is_brush(tools->chosen) && !field_called(app->live.base, "height")) {
        tools->chosen = TOOL_NONE;
        studio_say(app, NEWS_BAD, "The brushes shape 'height', and this recipe has none.");
    }
    if (is_brush(tools->chosen) && tools->radius == 0) {
        const double radius = FIRST_BRUSH_POINTS * studio_point_size(app) / 2, step = pow(10, floor(log10(radius)));
        tools->radius = fmin(step * round(radius / step), ESK_MAX_BRUSH_RADIUS);
    }
}

void resize_brush(toolbox *tools, double factor) {
    const double radius = factor * tools->radius, step = pow(10, floor(log10(radius)) - 1);
    if (is_brush(tools->chosen))
        tools->radius = clamp(step * round(radius / step), LEAST_BRUSH_RADIUS, ESK_MAX_BRUSH_RADIUS);
}

/// Digging makes a pit with steep sides; or in a world that has `solid`, a tunnel.
static esk_edit dab_at(const studio *app, esk_vector place) {
    const toolbox *tools = &app->tools;
    esk_edit dab = ESK_EDIT_DEFAULT;
    dab.x = place.x, dab.y = place.y, dab.z = tools->start.z;
    dab.radius = tools->radius, dab.softness = tools->softness;
    dab.amount = RAISE_SHARE * tools->strength * tools->radius;
    dab.kind = tools->chosen == TOOL_RAISE ? ESK_EDIT_RAISE : ESK_EDIT_DIG;
    if (tools->chosen == TOOL_FLATTEN)
        dab.kind = ESK_EDIT_FLATTEN;
    if (tools->chosen == TOOL_DIG && field_called(app->live.base, "solid"))
        dab.kind = ESK_EDIT_CARVE, dab.z = place.z;
    else if (tools->chosen == TOOL_DIG)
        dab.amount *= DIG_SHARE / RAISE_SHARE, dab.softness /= 4;
    return dab;
}

static void leave_dab(studio *app, esk_vector place) {
    const esk_edit dab = dab_at(app, place);
    document_add_edit(&app->document, &dab);
    app->tools.last_dab = place, app->tools.last_time = wall_seconds();
}

static void stroke(studio *app, esk_vector place, bool is_new) {
    toolbox *tools = &app->tools;
    const esk_vector from = tools->last_dab, way = moved(place, from, -1);
    const double spacing = (tools->chosen == TOOL_DIG ? 2 : 1) * DAB_SPACING * tools->radius;
    const int count = is_new ? 0 : (int)fmin(hypot(way.x, way.y) / spacing, MOST_DABS_AT_ONCE);
    for (int n = 1; n <= count; n++)
        leave_dab(app, moved(from, way, (double)n / count));
    const bool builds_up = tools->chosen == TOOL_RAISE || tools->chosen == TOOL_LOWER;
    if (is_new || (builds_up && wall_seconds() - tools->last_time > DAB_SECONDS))
        leave_dab(app, place);
}

/// The place under the cursor, on the ground itself and not on water over it.
static esk_vector ground_under_cursor(const studio *app) {
    esk_vector place = app->cursor;
    esk_points point = ESK_POINTS_DEFAULT;
    point.count = 1, point.x = &place.x, point.y = &place.y, point.detail = 2 * studio_point_size(app);
    esk_ground ground;
    float height;
    if (is_flat(&app->camera) && esk_sample_points(app->live.edited->world, "height", &point, &height, NULL) == ESK_OK)
        place.z = isfinite(height) ? height : 0;
    else if (studio_stream(app) && esk_stream_ground(studio_stream(app), place.x, place.y, &ground))
        place.z = ground.height;
    return place;
}

void use_tool(studio *app, const ui_touch *touch) {
    toolbox *tools = &app->tools;
    const bool is_new = !tools->is_stroking;
    if (touch->is_let_go && touch->has_dragged && tools->chosen == TOOL_AREA)
        tools->chosen = TOOL_NONE;
    if (!touch->is_held || !app->has_cursor) {
        tools->is_stroking &= touch->is_held;
        return;
    }
    tools->is_stroking = true;
    if (is_new)
        tools->start = ground_under_cursor(app);
    const esk_vector from = tools->start, to = app->cursor;
    if (is_brush(tools->chosen)) {
        stroke(app, is_flat(&app->camera) ? (esk_vector){to.x, to.y, from.z} : to, is_new);
    } else if (tools->chosen == TOOL_PROFILE && touch->has_dragged) {
        app->profile.is_shown = true;
        app->profile.line = (ground_line){{from.x, from.y}, {to.x, to.y}};
    } else if (touch->has_dragged && from.x != to.x && from.y != to.y) {
        app->order.has_area = true;
        app->order.area = (map_area){fmin(from.x, to.x), fmin(from.y, to.y), fmax(from.x, to.x), fmax(from.y, to.y)};
    }
}
