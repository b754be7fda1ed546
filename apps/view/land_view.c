#include "land_view.h"

/// Frames that take more seconds than this are taken to be drawn in software.
#define SLOW_FRAME 0.04

void land_take_world(studio *app, esk_edits *replaced) {
    land_view *land = &app->land;
    const esk_layer *height = field_called(app->live.base, "height");
    const bool had_world = land->has_world;
    const bool is_ground = height && !height->is_volume;
    SDL_strlcpy(land->absence.message,
                height ? "This world is shown as a map of z = 0, since its 'height' varies with z."
                       : "The land in 3D is the layer 'height', and this recipe has none.",
                sizeof land->absence.message);
    land->has_world =
        is_ground && scene_set_world(land->scene, app->live.base, app->live.edits, &land->absence) == ESK_OK;
    if (height && !land->has_world)
        studio_say(app, is_ground ? NEWS_BAD : NEWS_GOOD, "%s", land->absence.message);
    if (had_world)
        land->held_edits = replaced;
    else
        esk_edits_destroy(replaced);
    if (land->has_world) {
        esk_edits_destroy(land->held_edits);
        land->held_edits = NULL;
    }
    land->progress = (scene_progress){.needs_frame = true};
    land->world_time = wall_seconds();
}

size_t marked_lines(const studio *app, scene_line lines[MOST_MARKED_LINES]) {
    size_t count = 0;
    const ground_line *line = &app->profile.line;
    if (app->profile.is_shown)
        lines[count++] = (scene_line){{line->from[0], line->from[1]}, {line->to[0], line->to[1]}, 0xffffff};
    const map_area *area = &app->order.area;
    const double xs[] = {area->west, area->east, area->east, area->west, area->west};
    const double ys[] = {area->south, area->south, area->north, area->north, area->south};
    for (int n = 0; n < 4 && app->order.has_area && app->tab == TAB_EXPORT; n++)
        lines[count++] = (scene_line){{xs[n], ys[n]}, {xs[n + 1], ys[n + 1]}, COLOR_ACCENT >> 8};
    return count;
}

static scene_overlays overlays_of(const studio *app, scene_line lines[MOST_MARKED_LINES]) {
    scene_overlays overlays = {.boxes = app->boxes.shown, .box_count = app->boxes.shown_count, .lines = lines};
    overlays.line_count = marked_lines(app, lines);
    if (is_brush(app->tools.chosen) && app->has_cursor) {
        overlays.ring_centre[0] = app->cursor.x, overlays.ring_centre[1] = app->cursor.y;
        overlays.ring_radius = app->tools.radius, overlays.ring_color = COLOR_ACCENT >> 8;
    }
    return overlays;
}

/// FNV-1a, over numbers.
static void digest(uint64_t *sum, const double *numbers, size_t count) {
    for (size_t n = 0; n < count * sizeof *numbers; n++)
        *sum = (*sum ^ ((const unsigned char *)numbers)[n]) * 0x100000001b3;
}

#define DIGEST(sum, ...) digest(sum, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

/// Changes whenever the picture would, for a reason that the scene cannot know of until it is updated.
static uint64_t digest_of_view(const studio *app, const esk_camera *camera) {
    const scene_settings *set = &app->land.settings;
    scene_line lines[MOST_MARKED_LINES];
    const scene_overlays overlays = overlays_of(app, lines);
    uint64_t sum = 0xcbf29ce484222325;
    digest(&sum, camera->position, 3), digest(&sum, camera->forward, 3), digest(&sum, camera->up, 3);
    for (size_t n = 0; n < overlays.line_count; n++)
        digest(&sum, lines[n].from, 2), digest(&sum, lines[n].to, 2);
    DIGEST(&sum, camera->width, camera->height, overlays.ring_centre[0], overlays.ring_centre[1], overlays.ring_radius,
           (double)overlays.box_count, app->boxes.figures.age, (double)esk_edits_count(app->live.edits));
    for (size_t n = 0; n < sizeof *set; n++)
        DIGEST(&sum, ((const unsigned char *)set)[n]);
    return sum;
}

static int to_pixels(float points) {
    return (int)lroundf(points * ui_scale());
}

/// For a camera at rest. Drawing in software takes the cores that make the land, so it leaves them half of their time,
/// and all of it while the picture is still of the last world.
static bool is_worth_drawing(const studio *app, bool had_picture) {
    const scene_progress *progress = &app->land.progress;
    const double rest = app->frame_seconds > SLOW_FRAME ? app->frame_seconds : 0;
    if (progress->is_complete || !progress->needs_frame)
        return true;
    return progress->has_picture && (!had_picture || wall_seconds() >= app->land.drawn_time + rest);
}

bool land_advance(studio *app, double seconds) {
    land_view *land = &app->land;
    const bool is_tinted = *app->tint.layer && app->tint.is_fitted;
    (void)snprintf(land->settings.false_layer, sizeof land->settings.false_layer, "%s",
                   is_tinted ? app->tint.layer : "");
    land->settings.false_range = app->tint.range;

    const ui_box stage = app->camera.flat.box;
    esk_camera camera =
        pose_camera(&app->camera.at, SDL_max(to_pixels(stage.width), 1), SDL_max(to_pixels(stage.height), 1));
    const uint64_t view = digest_of_view(app, &camera);
    if (view == land->digest && !land->progress.needs_frame)
        return false;
    camera.is_cut = app->camera.has_jumped || app->call->view.screenshot;
    app->camera.has_jumped = false;
    const bool had_picture = land->progress.has_picture;
    land->size[0] = camera.width, land->size[1] = camera.height;
    scene_set_settings(land->scene, &land->settings);
    if (scene_update(land->scene, &camera, seconds, &land->progress, &land->problem) == ESK_OK)
        land->problem.status = ESK_OK;
    else
        studio_say(app, NEWS_BAD, "%s", land->problem.message);
    land->is_stale |= view != land->digest || is_worth_drawing(app, had_picture);
    land->digest = view;
    return !land->progress.is_complete;
}

void land_draw(studio *app) {
    land_view *land = &app->land;
    if (land->size[0] == 0)
        return;
    if (canvas_use(&land->picture, land->size[0], land->size[1]) || land->is_stale) {
        scene_line lines[MOST_MARKED_LINES];
        const scene_overlays overlays = overlays_of(app, lines);
        scene_draw(land->scene, 0, 0, &overlays);
        land->is_stale = false, land->drawn_time = wall_seconds();
    }
}

void land_show(const studio *app, unsigned framebuffer) {
    const canvas *picture = &app->land.picture;
    const ui_box stage = app->camera.flat.box;
    if (picture->framebuffer)
        canvas_copy(picture, framebuffer, to_pixels(stage.x), app->pixels[1] - to_pixels(stage.y) - picture->height);
}

void land_release(land_view *land) {
    scene_destroy(land->scene);
    esk_edits_destroy(land->held_edits);
    canvas_release(&land->picture);
}
