// The part of the window that shows the world, and what the mouse does there.
#include "land_view.h"
#include "panels/panels.h"

/// Notches of the wheel that spreading two fingers across the whole screen stands for.
#define PINCH_NOTCHES 40

void mark_map(const studio *app, const map_view *view) {
    scene_line lines[MOST_MARKED_LINES];
    const size_t count = marked_lines(app, lines);
    ui_begin_clip(view->box);
    for (int is_core = 0; is_core < 2; is_core++)
        for (const scene_line *line = lines; line < lines + count; line++) {
            const ui_point ends[] = {map_point(view, line->from[0], line->from[1]),
                                     map_point(view, line->to[0], line->to[1])};
            ui_stroke(ends, 2, is_core ? line->color << 8 | 0xff : 0x00000070, is_core ? 1.5F : 4);
        }
    ui_end_clip();
}

static void draw_brush(const studio *app) {
    enum { SIDES = 48 };
    ui_point ring[SIDES + 1];
    for (int n = 0; n <= SIDES; n++)
        ring[n] = map_point(&app->camera.flat, app->cursor.x + app->tools.radius * cos(2 * M_PI * n / SIDES),
                            app->cursor.y + app->tools.radius * sin(2 * M_PI * n / SIDES));
    ui_stroke(ring, SIDES + 1, COLOR_ACCENT, 2);
}

static void draw_scale_bar(const map_view *view) {
    const double most = 130 * view->scale, power = pow(10, floor(log10(most)));
    const double metres = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
    const float length = (float)(metres / view->scale);
    const ui_box card = {view->box.x + UI_MARGIN, view->box.y + UI_MARGIN, length + 24, 34};
    const float x = card.x + 12, y = card.y + 26;
    ui_fill(card, COLOR_CARD, UI_ROUNDING);
    ui_stroke((const ui_point[]){{x, y - 5}, {x, y}, {x + length, y}, {x + length, y - 5}}, 4, COLOR_TEXT, 1);
    write_in((ui_box){card.x, card.y + 2, card.width, 20}, FACE_PLAIN, COLOR_TEXT, 0.5F, length_text(metres).text);
}

static void draw_map(const studio *app) {
    charts_draw(&app->flat_maps, &app->camera.flat);
    mark_map(app, &app->camera.flat);
    if (is_brush(app->tools.chosen) && app->has_cursor)
        draw_brush(app);
    if (app->shows_panels)
        draw_scale_bar(&app->camera.flat);
    if (app->flat_maps.problem.status != ESK_OK)
        write_in(app->camera.flat.box, FACE_PLAIN, COLOR_ERROR, 0.5F, app->flat_maps.problem.message);
}

static void find_cursor(studio *app, const ui_touch *touch) {
    const navigator *camera = &app->camera;
    esk_vector place;
    app->has_cursor =
        (touch->is_hovered || touch->is_held) && navigator_pick(camera, touch->at, studio_stream(app), &place);
    if (!app->has_cursor)
        return;
    app->cursor = place;
    app->cursor_detail =
        2 * (is_flat(camera) ? camera->flat.scale : distance_between(place, camera->at.position) * point_angle(camera));
}

static void follow_mouse(studio *app, const ui_touch *touch) {
    navigator *camera = &app->camera;
    const esk_stream *stream = studio_stream(app);
    find_cursor(app, touch);
    if (app->tools.chosen != TOOL_NONE && touch->button == SDL_BUTTON_LEFT && !app->input.has_alt) {
        use_tool(app, touch);
    } else {
        app->tools.is_stroking = false;
        if (touch->is_pressed && touch->is_double && app->has_cursor)
            navigator_travel(camera, app->cursor.x, app->cursor.y, stream);
        else if (touch->is_held)
            navigator_drag(camera, touch, &app->input, stream);
    }
    const ui_point wheel = {touch->wheel.x, touch->wheel.y + PINCH_NOTCHES * app->input.pinch};
    navigator_scroll(camera, touch->at, wheel, &app->input, stream);
}

void show_stage(studio *app, ui_box box) {
    app->camera.flat.box = box;
    ui_begin_panel("stage", box, PANEL_STAGE);
    const ui_touch touch = ui_area("stage", box.width, box.height);
    register_add("stage", box, NULL);
    if (app->tools.chosen != TOOL_NONE)
        point_with(touch, SDL_SYSTEM_CURSOR_CROSSHAIR);
    if (app->survey.span == 0) {
        ui_fill(box, COLOR_WELL, 0);
    } else {
        follow_mouse(app, &touch);
        if (is_flat(&app->camera))
            draw_map(app);
    }
    ui_end_panel();
}
