// The brushes, the collision demo, the profile, and the values under the cursor.
#include "../../cli/system.h"
#include "panels/panels.h"

static void show_brushes(studio *app) {
    static const char *const names[] = {"Raise", "Lower", "Flatten", "Dig"};
    toolbox *tools = &app->tools;
    heading("Brushes");
    int brush = is_brush(tools->chosen) ? (int)(tools->chosen - TOOL_RAISE) : -1;
    if (segments(names, COUNT(names), &brush, ui_room().width))
        choose_tool(app, (tool)(TOOL_RAISE + brush));
    if (is_brush(tools->chosen)) {
        const double most = fmin(app->survey.span / 4, ESK_MAX_BRUSH_RADIUS);
        slider("Radius", (slider_scale){most / 2000, most, true, false}, &tools->radius, "m");
        hint("Also [ and ]");
        if (tools->chosen != TOOL_FLATTEN)
            slider("Strength", (slider_scale){0.01, 1, false, false}, &tools->strength, "");
        slider("Softness", (slider_scale){0, 1, false, false}, &tools->softness, "");
    }
    const size_t count = document_now(&app->document)->edit_count;
    if (count == 0)
        return;
    figure("Edits", "%zu", count);
    figure("Their file", "%s", *app->edits_path ? last_part(app->edits_path) : "made on saving");
}

static void show_boxes(studio *app) {
    box_demo *boxes = &app->boxes;
    heading("Collision");
    slider("Boxes", (slider_scale){100, MOST_BOXES, true, true}, &boxes->wanted, "");
    const float half = floorf((ui_room().width - UI_GAP) / 2);
    if (button("Drop boxes", is_flat(&app->camera) ? BUTTON_DISABLED : BUTTON_PLAIN, half))
        boxes->must_drop = true;
    hint("White when alone, yellow when near another, and red when touching one");
    ui_beside(UI_GAP);
    if (button("Clear", boxes->shown_count > 0 ? BUTTON_PLAIN : BUTTON_DISABLED, half))
        boxes_clear(boxes);
    if (boxes->shown_count == 0)
        return;
    toggle("Pause", &boxes->is_paused);
    figure("Near another", "%zu", boxes->figures.near);
    figure("Touching", "%zu", boxes->figures.touching);
    figure("Finding the pairs", "%.1f ms", 1000 * boxes->figures.seconds);
}

static void show_measures(studio *app) {
    heading("Measure");
    const bool is_drawing = app->tools.chosen == TOOL_PROFILE;
    if (button("Height profile", is_drawing ? BUTTON_MAIN : BUTTON_PLAIN, ui_room().width))
        choose_tool(app, TOOL_PROFILE);
    hint("Then drag a line across the land (P)");
    heading("Under the cursor");
    const probe_result *values = &app->probe.last;
    if (values->count == 0)
        paragraph(FACE_PLAIN, COLOR_FAINT, "Point at the land to read every layer there.");
    for (size_t n = 0; n < values->count; n++)
        figure(values->readings[n].layer, "%s", values->readings[n].value);
}

void show_tools(studio *app) {
    show_brushes(app);
    show_boxes(app);
    show_measures(app);
}
