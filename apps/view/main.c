// esker-view, which `esker view` starts. It reads its options with the command line's own code.
#include "../cli/program.h"
#include "../cli/system.h"
#include "files.h"
#include "land_view.h"
#include "panels/panels.h"
#include "ui/typefaces.h"

#include <epoxy/gl.h>

/// An idle window only looks at its files, this often. One that waits for work asks how it goes this often.
#define IDLE_MILLISECONDS 150
#define WORKING_MILLISECONDS 50

/// Figures of work in progress are shown again after this long, if nothing else has changed.
#define FIGURES_SECONDS 0.15

/// In seconds: what the first frame after a rest is taken to have lasted, and the most that any frame is.
#define FIRST_STEP 0.01
#define LONGEST_STEP 0.25

/// The smallest that the panels are laid out, in points. On less, they shrink.
#define LEAST_WIDTH 640.0F
#define LEAST_HEIGHT 400.0F

static const int usual_screenshot[2] = {1280, 720};

static void suit_window(studio *app) {
    const view_options *options = &app->call->view;
    window_pixels(&app->window, app->pixels);
    if (options->screenshot)
        memcpy(app->pixels, app->call->given[OPTION_WINDOW] ? options->window : usual_screenshot, sizeof app->pixels);
    const float room = fminf((float)app->pixels[0] / LEAST_WIDTH, (float)app->pixels[1] / LEAST_HEIGHT);
    const float wanted = options->screenshot && !app->shows_panels ? 1 : window_density(&app->window) * app->zoom;
    const float scale = fminf(wanted, fmaxf(floorf(4 * room) / 4, 0.75F));
    if (scale != app->scale)
        load_typefaces(app->scale = scale);
}

static void run_pass(studio *app) {
    ui_begin_pass(app->pixels);
    lay_out_window(app);
    ui_end_pass();
}

/// The scene comes first, so that the panels have its figures. A panel that fits what it holds learns its size in one
/// pass, and takes it in the next.
static void draw_frame(studio *app, unsigned framebuffer) {
    const bool shows_land = !is_flat(&app->camera) && app->land.has_world;
    if (shows_land)
        land_draw(app);
    run_pass(app);
    run_pass(app);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (shows_land)
        land_show(app, framebuffer);
    ui_draw();
}

static esk_status save_frame(studio *app, const char *path, esk_error *error) {
    canvas picture = {0};
    canvas_use(&picture, app->pixels[0], app->pixels[1]);
    draw_frame(app, picture.framebuffer);
    const esk_status status = canvas_save(&picture, path, error);
    canvas_release(&picture);
    return status;
}

static void take_picture(studio *app) {
    app->wants_picture = false, app->news_kind = NEWS_NONE;
    char path[PATH_MAX];
    unused_name_beside(app, "-view", ".png", path);
    esk_error error;
    if (save_frame(app, path, &error) == ESK_OK)
        studio_say(app, NEWS_GOOD, "Saved %s.", path);
    else
        studio_say(app, NEWS_BAD, "%s", error.message);
}

static void name_window(const studio *app) {
    char title[PATH_MAX + 32];
    (void)snprintf(title, sizeof title, "%s%s - esker", has_unsaved_work(app) ? "*" : "", short_name(app));
    if (strcmp(title, SDL_GetWindowTitle(app->window.handle)) != 0)
        SDL_SetWindowTitle(app->window.handle, title);
}

/// How long until the next frame is due without any event; or -1 for never.
static int milliseconds_to_frame(const studio *app) {
    if (app->is_moving)
        return walker_is_waiting(app->walker) ? WORKING_MILLISECONDS : 0;
    if (!is_flat(&app->camera) && app->land.progress.needs_frame)
        return app->land.progress.is_complete ? 0 : 10;
    return app->is_working || app->exporter.runner.is_out ? WORKING_MILLISECONDS : -1;
}

static bool is_out_of_sight(const studio *app) {
    return SDL_GetWindowFlags(app->window.handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
}

/// While the scene is only being asked how it goes, most frames need not be shown.
static void show_frame(studio *app, double seconds, bool has_news) {
    const double start = wall_seconds();
    run_pass(app);
    studio_advance(app, seconds);
    const bool draws_scene = app->land.is_stale;
    const bool is_waiting = app->is_working && !app->is_moving && !draws_scene && !has_news;
    if (is_waiting && start < app->shown_time + FIGURES_SECONDS)
        return;
    app->shown_time = start;
    if (app->wants_picture)
        take_picture(app);
    draw_frame(app, 0);
    SDL_GL_SwapWindow(app->window.handle);
    if (draws_scene)
        app->frame_seconds += (wall_seconds() - start - app->frame_seconds) / 4;
    name_window(app);
    window_point_with(&app->window, current_pointer());
    register_publish();
}

static void run_window(studio *app) {
    double last_frame = wall_seconds(), last_look = last_frame;
    suit_window(app);
    run_pass(app);
    for (int wait = 0; !app->is_closing; wait = is_out_of_sight(app) ? -1 : milliseconds_to_frame(app)) {
        if (wait != 0)
            SDL_WaitEventTimeout(NULL, wait < 0 && has_files_to_watch(app) ? IDLE_MILLISECONDS : wait);
        const double now = wall_seconds();
        const bool must_look = now - last_look > IDLE_MILLISECONDS / 2000.0;
        last_look = must_look ? now : last_look;
        SDL_PumpEvents();
        const bool has_news = (must_look && look_at_files(app)) || SDL_HasEvents(SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1);
        if (wait < 0 && !has_news)
            continue;

        suit_window(app);
        while (!app->is_closing && input_next(&app->input, window_pixel_ratio(&app->window)))
            run_pass(app);
        if (!app->is_closing)
            show_frame(app, wait < 0 ? FIRST_STEP : fmin(now - last_frame, LONGEST_STEP), has_news);
        last_frame = now;
    }
}

static esk_status take_screenshot(studio *app, esk_error *error) {
    suit_window(app);
    do {
        SDL_WaitEventTimeout(NULL, 10);
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
        run_pass(app);
        studio_advance(app, LONGEST_STEP);
        const esk_error *problem = is_flat(&app->camera) ? &app->flat_maps.problem : &app->land.problem;
        if (problem->status != ESK_OK)
            return *error = *problem, error->status;
    } while (app->is_working || boxes_are_falling(&app->boxes));
    return save_frame(app, app->call->view.screenshot, error);
}

static esk_status run_viewer(const cli_call *call, esk_error *error) {
    survive_broken_pipes();
    studio *app = memset(resize(NULL, 1, sizeof *app), 0, sizeof *app);
    esk_status status = studio_start(app, call, error);
    if (status == ESK_OK && call->view.screenshot)
        status = take_screenshot(app, error);
    else if (status == ESK_OK)
        run_window(app);
    studio_release(app);
    register_release();
    free(app);
    return status;
}

int main(int count, char **words) {
    return run_companion("view", count, words, run_viewer);
}
