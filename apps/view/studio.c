#include "studio.h"

#include "files.h"
#include "land_view.h"

/// While a slider is dragged, a world is given this long to show before the next replaces it.
#define WORLD_PATIENCE 0.25

/// How far off a walker is taken to be looking, in metres.
#define WALKERS_SIGHT 30.0

void studio_say(studio *app, news_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(app->news, sizeof app->news, format, arguments);
    va_end(arguments);
    app->news_kind = kind;
}

void studio_ask(studio *app, dialog question) {
    app->dialog = question, app->is_dialog_new = true;
    app->editor.has_focus = false;
}

const esk_stream *studio_stream(const studio *app) {
    return app->land.has_world ? scene_stream(app->land.scene) : NULL;
}

double studio_point_size(const studio *app) {
    const navigator *camera = &app->camera;
    if (is_flat(camera))
        return camera->flat.scale;
    return (camera->mode == MODE_WALK ? WALKERS_SIGHT : camera->distance) * point_angle(camera);
}

void studio_set_mode(studio *app, view_mode mode) {
    if (mode < MODE_MAP && !app->land.has_world)
        studio_say(app, NEWS_BAD, "%s",
                   app->live.base ? app->land.absence.message : "Mend the recipe's mistake first.");
    else if (mode != app->camera.mode)
        navigator_set_mode(&app->camera, mode, studio_stream(app));
}

// Starting.

static void place_camera(studio *app, const camera_option *given) {
    navigator *camera = &app->camera;
    esk_vector place = {given->position[0], given->position[1], given->position[2]};
    const double exactness = app->call->view.screenshot ? 0 : app->survey.span / 16;
    const double surface = surface_height(app->live.edited->world, place.x, place.y, exactness);
    const double clearance = given->is_above_ground ? place.z : fabs(place.z - surface);
    place.z += given->is_above_ground ? surface : 0;
    camera->at = (pose){place, given->yaw, given->pitch};
    camera->distance = fmax(clearance, app->survey.span / 1000) / fmax(sin(-given->pitch * DEGREE), 0.2);
    camera->is_anchored = given->is_above_ground && exactness > 0;
    camera->anchor = (esk_vector){place.x, place.y, surface};
    camera->flat.x = place.x, camera->flat.y = place.y;
    camera->flat.scale = fmax(clearance, 1e-3) * point_angle(camera);
}

static esk_status follow_options(studio *app, esk_error *error) {
    const cli_call *call = app->call;
    const bool *shows = call->view.shows;
    app->shows_panels = !call->view.screenshot || shows[SHOW_PANELS];
    app->shows_small_map = true;
    app->camera.mode = shows[SHOW_SPRITES] ? MODE_SPRITES : shows[SHOW_MAP] ? MODE_MAP : MODE_ORBIT;
    scene_settings *settings = &app->land.settings;
    *settings = (scene_settings)SCENE_SETTINGS_DEFAULT;
    settings->quality = call->view.screenshot ? SCENE_BEST_QUALITY : SCENE_ADAPTIVE;
    settings->is_wireframe = shows[SHOW_WIREFRAME];
    settings->method = shows[SHOW_ROAM] ? ESK_LOD_ROAM : shows[SHOW_CLIPMAPS] ? ESK_LOD_CLIPMAPS : ESK_LOD_QUADTREE;
    if (call->given[OPTION_LAYER] && app->live.base) {
        cli_call with_world = *call;
        with_world.world = app->live.base;
        const esk_layer *layer;
        TRY(find_sampled_layer(&with_world, call->layer, &layer, error));
        tint_choose(&app->tint, layer->name);
    }
    return ESK_OK;
}

esk_status studio_start(studio *app, const cli_call *call, esk_error *error) {
    app->call = call;
    app->zoom = 1, app->small_map_zoom = 1;
    app->tools = (toolbox){.strength = 0.5, .softness = 0.8};
    app->order = (export_order){.size = 1025, .layer = "height"};
    app->boxes.wanted = 3000;
    live_world_begin(&app->live, &call->world_options);
    TRY(open_first_world(app, error));
    TRY(follow_options(app, error));
    TRY(window_open(&app->window, call->view.window, call->view.screenshot, error));
    ui_start();
    app->has_panels = true;
    TRY(scene_create(&app->land.scene, error));
    scene_set_settings(app->land.scene, &app->land.settings);
    return ESK_OK;
}

void studio_release(studio *app) {
    link_cut(app->link);
    if (app->window.handle)
        SDL_HideWindow(app->window.handle); // Some work is slow to stop.
    errand *const errands[] = {&app->tint.runner, &app->probe.runner, &app->profile.runner, &app->exporter.runner};
    for (size_t n = 0; n < COUNT(errands); n++)
        errand_recall(errands[n]);
    breeder_release(&app->brood);
    boxes_clear(&app->boxes);
    walker_release(&app->walker);
    reap_errands(true);
    charts_release(&app->flat_maps);
    charts_release(&app->small_maps);
    land_release(&app->land);
    if (app->has_panels)
        ui_stop();
    window_close(&app->window);
    live_world_release(&app->live);
    esk_edits_destroy(app->opened_edits);
    link_close(app->link);
    document_release(&app->document);
    free(app->editor.rows);
}

// Following the document.

static void take_in_new_world(studio *app) {
    const cli_call *call = app->call;
    const bool is_first = app->survey.span == 0;
    app->must_survey = false;
    app->survey = survey_world(app->live.base);
    navigator_overlook(&app->camera, &app->survey);
    if (is_first && call->given[OPTION_CAMERA])
        place_camera(app, &call->view.camera);
    else if (app->survey.is_texture)
        app->camera.mode = MODE_MAP;
    else if (app->was_texture)
        app->camera.mode = MODE_ORBIT;
    app->was_texture = app->survey.is_texture;
    app->small_map_zoom = 1, app->tools.radius = 0, app->tools.chosen = TOOL_NONE;
    app->profile.is_shown = app->order.has_area = false;
    app->boxes.must_drop = is_first && call->view.shows[SHOW_BOXES];
}

void studio_compile(studio *app) {
    esk_edits *replaced = live_world_follow(&app->live, &app->document);
    if (app->land_generation == app->live.generation)
        return;
    app->land_generation = app->live.generation;
    const esk_world_info *info = esk_world_describe(app->live.base);
    if (app->must_survey && (app->live.problem.status == ESK_OK || app->survey.span == 0))
        take_in_new_world(app);
    else if (info->has_extent)
        app->survey.span = app->camera.span = fmax(info->extent[0], info->extent[1]);
    boxes_clear(&app->boxes);
    walker_release(&app->walker);
    land_take_world(app, replaced);
    app->camera.may_burrow = field_called(app->live.base, "solid") || app->call->view.screenshot;
    if (app->land.has_world ? app->lacked_land : !is_flat(&app->camera)) {
        app->lacked_land = !app->land.has_world;
        app->camera.mode = app->lacked_land || app->was_texture ? MODE_MAP : MODE_ORBIT;
    }
    if (esk_world_notice_at(app->live.base, 0))
        studio_say(app, NEWS_GOOD, "%s", esk_world_notice_at(app->live.base, 0));
    read_awaited_edits(app);
}

/// Returns whether there is a change that must wait.
static bool follow_document(studio *app) {
    const double now = wall_seconds();
    const bool is_showing =
        !is_flat(&app->camera) && !app->land.progress.has_picture && now < app->land.world_time + WORLD_PATIENCE;
    const bool must_wait = app->live.text_version != app->document.text_version && app->live.base &&
                           (now < app->quiet_until || is_showing);
    if (!must_wait)
        studio_compile(app);
    if (!app->tools.is_stroking || (is_flat(&app->camera) && !app->flat_maps.runner.is_out))
        live_world_share(&app->live);
    return must_wait;
}

// The rest.

static map_square square_in_view(const studio *app) {
    const esk_vector focus = navigator_focus(&app->camera);
    const double seen = studio_point_size(app) * app->camera.flat.box.width;
    return (map_square){focus.x, focus.y, is_flat(&app->camera) ? seen : fmax(2 * seen, app->survey.span / 4)};
}

/// What a map shows when no layer is chosen: the land, or failing that the recipe's last layer.
static const char *usual_layer(const esk_world *world) {
    const char *name = "height";
    const esk_layer *layer;
    for (size_t n = 0; !field_called(world, "height") && (layer = esk_world_layer_at(world, n)); n++)
        if (layer->kind != ESK_KIND_FEATURES && strcmp(name, "color") != 0)
            name = layer->name;
    return name;
}

static chart_subject subject_of(const studio *app, chart_look look) {
    chart_subject subject = {.look = look, .home = {0, 0, app->survey.span}};
    const bool is_tinted = *app->tint.layer && app->tint.is_fitted;
    (void)snprintf(subject.layer, sizeof subject.layer, "%s",
                   is_tinted && look != LOOK_HEIGHTS ? app->tint.layer : usual_layer(app->live.base));
    if (is_tinted && look != LOOK_HEIGHTS) {
        subject.is_tinted = true, subject.range = app->tint.range;
        subject.look = look == LOOK_MAP && strcmp(subject.layer, "height") == 0 ? LOOK_HEIGHTS : look;
    }
    return subject;
}

static bool advance_maps(studio *app) {
    bool is_working = false;
    if (is_flat(&app->camera)) {
        chart_subject subject = subject_of(app, app->camera.mode == MODE_SPRITES ? LOOK_SPRITES : LOOK_MAP);
        subject.has_contours = app->shows_contours;
        is_working = charts_advance(&app->flat_maps, app->live.edited, &subject, &app->camera.flat);
    }
    if (app->small_map.box.width == 0)
        return is_working;
    if (is_flat(&app->camera) ? is_working : !app->land.progress.has_picture)
        return true; // The stage comes first.
    const chart_subject subject = subject_of(app, app->shows_heights ? LOOK_HEIGHTS : LOOK_MAP);
    return charts_advance(&app->small_maps, app->live.edited, &subject, &app->small_map) || is_working;
}

static bool move_things(studio *app, double seconds) {
    const bool has_keys = !app->editor.has_focus && !ui_has_keyboard();
    const steering way = has_keys ? read_steering(&app->input) : (steering){0};
    const scene_figures figures = scene_describe(app->land.scene);
    navigator_advance(&app->camera, way, seconds, studio_stream(app));
    const scene_progress *progress = &app->land.progress;
    const bool is_shown = app->call->view.screenshot ? progress->is_complete : progress->has_picture;
    const land_now land = {app->live.base, app->live.edits, app->live.edited, is_shown ? studio_stream(app) : NULL,
                           figures.ground_step};
    esk_error error = {0};
    bool is_moving = is_steered(way) || (app->tools.is_stroking && is_brush(app->tools.chosen));
    if (app->camera.mode == MODE_WALK)
        is_moving |= walker_advance(&app->walker, &app->camera, way, &land, seconds, &error);
    else
        walker_release(&app->walker);
    app->boxes.is_paused |= app->call->view.screenshot && !boxes_are_falling(&app->boxes);
    app->boxes.must_drop &= !is_flat(&app->camera);
    if (!is_flat(&app->camera) && error.status == ESK_OK)
        app->is_working |= boxes_advance(&app->boxes, &app->camera, &land, seconds, &error);
    if (error.status != ESK_OK)
        studio_say(app, NEWS_BAD, "%s", error.message);
    return is_moving;
}

void studio_advance(studio *app, double seconds) {
    app->is_moving = false;
    app->is_working = follow_document(app);
    finish_export(app);
    reap_errands(false);
    if (!app->live.base)
        return;
    app->is_moving = move_things(app, seconds);
    app->is_working |= tint_advance(&app->tint, app->live.edited, square_in_view(app));
    if (!is_flat(&app->camera))
        app->is_working |= land_advance(app, seconds);
    app->is_working |= advance_maps(app);
    app->is_working |= breeder_advance(&app->brood, app->live.edited);
    app->is_working |= profile_advance(&app->profile, app->live.edited);
    if (app->has_cursor || app->probe.runner.is_out)
        app->is_working |= probe_advance(&app->probe, app->live.edited, app->cursor, app->cursor_detail);
}
