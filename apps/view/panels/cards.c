// What floats over the stage: the small map, the legend, the profile and the news.
#include "panels/panels.h"

#include <esker/materials.h>

#define CARD_PADDING 8.0F
#define LEGEND_WIDTH 180.0F
#define PROFILE_HEIGHT 150.0F

static void draw_camera_mark(const studio *app, const map_view *view) {
    const navigator *camera = &app->camera;
    if (is_flat(camera)) {
        const double across = camera->flat.box.width / 2 * camera->flat.scale;
        const double up = camera->flat.box.height / 2 * camera->flat.scale;
        const ui_point a = map_point(view, camera->flat.x - across, camera->flat.y + up);
        const ui_point b = map_point(view, camera->flat.x + across, camera->flat.y - up);
        ui_stroke((const ui_point[]){a, {b.x, a.y}, b, {a.x, b.y}, a}, 5, 0xffffffff, 1.5F);
        return;
    }
    ui_point eye = map_point(view, camera->at.position.x, camera->at.position.y);
    eye.x = fminf(fmaxf(eye.x, view->box.x + 5), view->box.x + view->box.width - 5);
    eye.y = fminf(fmaxf(eye.y, view->box.y + 5), view->box.y + view->box.height - 5);
    const double half = atan(tan(FIELD_OF_VIEW / 2 * DEGREE) * camera->flat.box.width / camera->flat.box.height);
    ui_point fan[8] = {eye};
    for (int n = 1; n < 8; n++) {
        const double bearing = camera->at.yaw * DEGREE + half * (n - 4) / 3;
        fan[n] = (ui_point){eye.x + 34 * (float)sin(bearing), eye.y - 34 * (float)cos(bearing)};
    }
    ui_polygon(fan, 8, 0xffffff70);
    draw_disc(eye, 5, COLOR_WELL);
    draw_disc(eye, 3.5F, COLOR_ACCENT);
}

/// It shows a whole extent; or, zoomed in or without one, the land around the camera.
static void place_small_map(studio *app, ui_box box, bool is_held) {
    map_view *view = &app->small_map;
    const bool is_whole = esk_world_describe(app->live.base)->has_extent && app->small_map_zoom <= 1;
    const esk_vector focus = navigator_focus(&app->camera);
    view->box = box, view->scale = app->survey.span / app->small_map_zoom / box.width;
    if (!is_held)
        view->x = is_whole ? 0 : focus.x, view->y = is_whole ? 0 : focus.y;
}

/// Returns where it ends.
static float show_small_map(studio *app, ui_box stage) {
    const float side = floorf(fminf(0.3F * fminf(stage.width, stage.height), 200)), outer = side + 2 * CARD_PADDING;
    ui_begin_panel("small map", (ui_box){stage.x + stage.width - outer - UI_MARGIN, stage.y + UI_MARGIN, outer, outer},
                   PANEL_CARD);
    const ui_touch touch = ui_area("small map", side, side);
    register_add("small map", touch.box, NULL);
    app->small_map_zoom = clamp(app->small_map_zoom * pow(1.25, touch.wheel.y), 0.125, 256);
    place_small_map(app, touch.box, touch.is_held);
    if (touch.is_pressed || touch.moved.x != 0 || touch.moved.y != 0) {
        double x, y;
        map_place(&app->small_map, touch.at, &x, &y);
        navigator_travel(&app->camera, x, y, studio_stream(app));
    }
    charts_draw(&app->small_maps, &app->small_map);
    mark_map(app, &app->small_map);
    ui_begin_clip(touch.box);
    draw_camera_mark(app, &app->small_map);
    ui_end_clip();
    hint_for(touch, "Click to travel there, and scroll to zoom");
    ui_end_panel();
    return stage.y + UI_MARGIN + outer;
}

static void show_ramp(const esk_layer *layer, esk_interval range) {
    const ui_box bar = ui_space(ui_room().width, 12);
    for (int x = 0; x < (int)bar.width; x++) {
        const uint32_t color = esk_false_color(layer, (esk_interval){0, bar.width}, (float)x);
        ui_fill((ui_box){bar.x + (float)x, bar.y, 1, bar.height}, color << 8 | 0xff, 0);
    }
    const ui_box ends = ui_space(bar.width, 16);
    for (int is_high = 0; is_high < 2; is_high++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%.4g", is_high ? range.high : range.low);
        write_in(ends, FACE_PLAIN, COLOR_DIM, (float)is_high, text);
    }
}

static void show_classes(const esk_layer *layer, size_t most_rows) {
    for (size_t n = 0; n < layer->class_count && n < most_rows; n++) {
        const ui_box row = ui_space(ui_room().width, 14);
        const bool is_cut = n + 1 == most_rows && layer->class_count > most_rows;
        if (!is_cut)
            ui_fill((ui_box){row.x, row.y + 1, 12, 12}, layer->classes[n].color << 8 | 0xff, 2);
        ui_write(FACE_PLAIN, (ui_point){row.x + 20, row.y - 1}, COLOR_DIM, is_cut ? "…" : layer->classes[n].name, NULL,
                 0);
    }
}

static void show_legend(const studio *app, ui_box stage, float top) {
    const esk_layer *layer = esk_world_find_layer(app->live.base, app->tint.layer, NULL);
    if (!layer || !app->tint.is_fitted || layer->kind == ESK_KIND_COLOR)
        return;
    const float foot = stage.y + stage.height - UI_MARGIN;
    ui_begin_panel("legend", (ui_box){stage.x + stage.width - LEGEND_WIDTH - UI_MARGIN, foot, LEGEND_WIDTH, 0},
                   PANEL_CARD);
    const ui_box title = ui_space(ui_room().width, 16);
    write_in(title, FACE_BOLD, COLOR_TEXT, 0, layer->name);
    register_add("legend", title, layer->name);
    if (layer->kind == ESK_KIND_CATEGORY)
        show_classes(layer, (size_t)fmaxf((foot - top - 40) / 18, 2));
    else
        show_ramp(layer, app->tint.range);
    ui_end_panel();
}

static void draw_section(const profile_result *section, ui_box plot, esk_interval range) {
    ui_point line[PROFILE_POINTS];
    const float step = plot.width / (PROFILE_POINTS - 1), foot = plot.y + plot.height;
    const double per_metre = (plot.height - 2) / fmax(range.high - range.low, 1e-9);
    for (int n = 0; n < PROFILE_POINTS; n++) {
        const float ground =
            foot - 1 - (float)((clamp(section->heights[n], range.low, range.high) - range.low) * per_metre);
        const float water =
            foot - 1 - (float)((clamp(section->water[n], range.low, range.high) - range.low) * per_metre);
        line[n] = (ui_point){plot.x + step * (float)n, ground};
        ui_fill((ui_box){line[n].x, ground, step, foot - ground}, COLOR_ACCENT - 0xb8, 0);
        if (water < ground)
            ui_fill((ui_box){line[n].x, water, step, ground - water}, COLOR_WATER - 0x50, 0);
    }
    ui_stroke(line, PROFILE_POINTS, COLOR_ACCENT, 1.5F);
}

static void show_profile(studio *app, ui_box box) {
    const profile_result *section = &app->profile.last;
    esk_interval ground = {INFINITY, -INFINITY};
    double top = -INFINITY;
    for (int n = 0; n < PROFILE_POINTS; n++) {
        ground = (esk_interval){fmin(ground.low, section->heights[n]), fmax(ground.high, section->heights[n])};
        top = fmax(top, fmax(ground.high, section->water[n]));
    }
    ui_begin_panel("profile", box, PANEL_CARD);
    const ui_box title = ui_space(ui_room().width - UI_ROW - UI_GAP, UI_ROW);
    ui_beside(UI_GAP);
    app->profile.is_shown = !button("×", BUTTON_QUIET, UI_ROW);
    const ui_touch plot = ui_area("plot", ui_room().width, ui_room().height);
    draw_section(section, plot.box, (esk_interval){ground.low, top});

    char text[160];
    (void)snprintf(text, sizeof text, "%s long, from %s to %s high", length_text(section->length).text,
                   length_text(ground.low).text, length_text(ground.high).text);
    if (plot.is_hovered) {
        const double share = clamp((plot.at.x - plot.box.x) / plot.box.width, 0, 1);
        ui_fill((ui_box){plot.at.x, plot.box.y, 1, plot.box.height}, COLOR_TEXT, 0);
        (void)snprintf(text, sizeof text, "%s along, %s high", length_text(share * section->length).text,
                       length_text(section->heights[lround(share * (PROFILE_POINTS - 1))]).text);
    }
    write_in(title, FACE_PLAIN, COLOR_TEXT, 0, text);
    register_add("profile", title, text);
    ui_end_panel();
}

/// A click takes the user to a mistake, or puts other news away.
static void show_news(studio *app, ui_box stage, float foot, float most_width) {
    const bool tells_problem = app->live.problem.status != ESK_OK && app->tab != TAB_RECIPE;
    char text[1200], cause[1024];
    describe_problem(app, cause, sizeof cause);
    if (tells_problem && is_problem_in_text(app))
        (void)snprintf(text, sizeof text, "Line %d: %s", app->live.problem.line, cause);
    else if (tells_problem || app->news_kind != NEWS_NONE)
        (void)snprintf(text, sizeof text, "%s", tells_problem ? cause : app->news);
    else
        return;
    const float wrap = fmaxf(fminf(most_width, 520) - 4 * CARD_PADDING, 80);
    const ui_point size = ui_measure(FACE_PLAIN, text, NULL, wrap);
    const float height = ceilf(size.y) + 2 * CARD_PADDING;
    ui_begin_panel("news", (ui_box){stage.x + UI_MARGIN, foot - height, ceilf(size.x) + 4 * CARD_PADDING, height},
                   PANEL_CARD);
    const ui_touch touch = ui_area("news", ui_room().width, ui_room().height);
    register_add("news", touch.box, text);
    draw_disc((ui_point){touch.box.x + 5, touch.box.y + 8}, 3,
              tells_problem || app->news_kind == NEWS_BAD ? COLOR_ERROR : COLOR_ACCENT);
    ui_write(FACE_PLAIN, (ui_point){touch.box.x + 14, touch.box.y}, COLOR_TEXT, text, NULL, wrap);
    if (is_clicked(touch) && tells_problem) {
        app->tab = TAB_RECIPE, app->editor.has_focus = true;
        editor_go_to(&app->editor, &app->document, app->live.problem.line, app->live.problem.column);
    } else if (is_clicked(touch)) {
        app->news_kind = NEWS_NONE;
    }
    ui_end_panel();
}

void show_cards(studio *app, ui_box stage) {
    const float width = stage.width - 2 * UI_MARGIN - (*app->tint.layer ? LEGEND_WIDTH + UI_GAP : 0);
    float foot = stage.y + stage.height - UI_MARGIN;
    if (app->survey.span > 0)
        show_legend(app, stage, app->shows_small_map ? show_small_map(app, stage) : stage.y);
    if (app->profile.is_shown && app->profile.last.length > 0) {
        const float height = fminf(PROFILE_HEIGHT, floorf(stage.height / 3));
        show_profile(app, (ui_box){stage.x + UI_MARGIN, foot - height, fminf(width, 720), height});
        foot -= height + UI_GAP;
    }
    show_news(app, stage, foot, width);
}
