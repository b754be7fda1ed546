// esker-view-timing CASE, which `esker-bench view` runs, so that the benchmarks need no graphics library themselves.
// It shows `island` in a window of 960x540, and prints what it measured as positive numbers.
#include "../pose.h"
#include "../scene/scene.h"
#include "../window.h"

#include <esker/recipe.h>

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 960, HEIGHT = 540, SLIDER_MOVES = 9, MOST_FRAMES = 600 };

/// A flight goes north from the south coast, over forest: in metres a second, and metres above the ground.
#define FLIGHT_SPEED 100.0
#define FLIGHT_HEIGHT 120.0

/// Adaptive quality is given this many seconds to find its level, and then the flight is timed for as many again.
#define FLIGHT_SECONDS 6.0

static const pose overlook = {{-3300, -9000, 4500}, 20, -24}, takeoff = {{600, -3600, 0}, 350, -10};

typedef struct showing {
    view_window window;
    scene *view;
    esk_world *world;
    scene_progress progress;
    double started, last_frame;
} showing;

static esk_error failure;

static void require(esk_status status) {
    if (status == ESK_OK)
        return;
    fprintf(stderr, "esker-view-timing: %s\n", failure.message);
    exit(EXIT_FAILURE);
}

static void update(showing *show, const pose *at, bool is_cut) {
    esk_camera camera = pose_camera(at, WIDTH, HEIGHT);
    camera.is_cut = is_cut;
    const double now = wall_seconds();
    require(scene_update(show->view, &camera, now - show->last_frame, &show->progress, &failure));
    show->last_frame = now;
}

static void show_frame(showing *show, const pose *at) {
    SDL_PumpEvents();
    update(show, at, false);
    scene_draw(show->view, 0, 0, NULL);
    SDL_GL_SwapWindow(show->window.handle);
}

static void show_first_picture(showing *show, const pose *at) {
    do
        show_frame(show, at);
    while (!show->progress.has_picture);
}

static void complete_view(showing *show, const pose *at) {
    for (update(show, at, true); !show->progress.is_complete; update(show, at, true))
        SDL_Delay(20);
    show_frame(show, at);
}

static int compare_numbers(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double quantile(double *numbers, int count, double share) {
    qsort(numbers, (size_t)count, sizeof *numbers, compare_numbers);
    return numbers[lround(share * (count - 1))];
}

static void time_first_picture(showing *show) {
    show_first_picture(show, &overlook);
    printf("%.6f\n", wall_seconds() - show->started);
}

/// Prints the median and the slowest. `peak` feeds the erosion, so each move makes all of the land again.
static void time_slider(showing *show) {
    double seconds[SLIDER_MOVES];
    complete_view(show, &overlook);
    for (int n = 0; n < SLIDER_MOVES; n++) {
        char value[16];
        snprintf(value, sizeof value, "%dm", 1150 + 50 * n);
        esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
        options.overrides = &(esk_override){"peak", value}, options.override_count = 1;
        const double start = wall_seconds();
        esk_world *changed;
        require(esk_world_derive(show->world, NULL, &options, &changed, &failure));
        require(scene_set_world(show->view, changed, NULL, &failure));
        esk_world_destroy(changed);
        show_first_picture(show, &overlook);
        seconds[n] = wall_seconds() - start;
    }
    printf("%.6f %.6f\n", quantile(seconds, SLIDER_MOVES, 0.5), quantile(seconds, SLIDER_MOVES, 1));
}

static pose flown_for(const showing *show, double seconds) {
    pose at = takeoff;
    at.position.y += FLIGHT_SPEED * seconds;
    const esk_stream *stream = scene_stream(show->view);
    esk_ground ground;
    const bool has_ground = stream && esk_stream_ground(stream, at.position.x, at.position.y, &ground);
    at.position.z = FLIGHT_HEIGHT + (has_ground ? ground.water : 0);
    return at;
}

static void take_off(showing *show) {
    show_first_picture(show, &takeoff);
    const pose at = flown_for(show, 0);
    complete_view(show, &at);
}

/// Prints the mean frame, the 95th percentile, and 1 more than the quality that it ended on.
static void time_frames(showing *show) {
    take_off(show);
    double seconds[MOST_FRAMES], sum = 0;
    int count = 0;
    const double start = wall_seconds();
    for (double now; (now = wall_seconds() - start) < 2 * FLIGHT_SECONDS && count < MOST_FRAMES;) {
        const pose at = flown_for(show, now);
        show_frame(show, &at);
        const double taken = wall_seconds() - start - now;
        if (now + taken >= FLIGHT_SECONDS)
            sum += seconds[count++] = taken;
    }
    printf("%.6f %.6f %d\n", sum / fmax(count, 1), count > 0 ? quantile(seconds, count, 0.95) : 0,
           scene_describe(show->view).quality + 1);
}

static void draw_nothing(GLenum mode, GLint first, GLsizei count) {
    (void)mode, (void)first, (void)count;
}

static void draw_no_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    (void)mode, (void)count, (void)type, (void)indices;
}

static void draw_no_copies(GLenum mode, GLsizei count, GLenum type, const void *indices, GLint copies) {
    (void)mode, (void)count, (void)type, (void)indices, (void)copies;
}

static void clear_nothing(GLbitfield mask) {
    (void)mask;
}

static void copy_nothing(GLint x0, GLint y0, GLint x1, GLint y1, GLint u0, GLint v0, GLint u1, GLint v1,
                         GLbitfield mask, GLenum filter) {
    (void)x0, (void)y0, (void)x1, (void)y1, (void)u0, (void)v0, (void)u1, (void)v1, (void)mask, (void)filter;
}

/// Takes out the calls that a graphics card would do the work of. Uploads and changes of state are still made.
static void stop_drawing(void) {
    epoxy_glDrawArrays = draw_nothing, epoxy_glDrawElements = draw_no_elements;
    epoxy_glDrawElementsInstanced = epoxy_glDrawElementsBaseVertex = draw_no_copies;
    epoxy_glClear = clear_nothing, epoxy_glBlitFramebuffer = copy_nothing;
}

/// Flies at 60 frames a second and the best quality. Prints the 99th percentile and the mean of all of this thread's
/// processor time.
static void time_main_thread(showing *show) {
    stop_drawing();
    scene_settings settings = SCENE_SETTINGS_DEFAULT;
    settings.quality = SCENE_BEST_QUALITY;
    scene_set_settings(show->view, &settings);
    take_off(show);
    double seconds[MOST_FRAMES], sum = 0;
    for (int n = 0; n < MOST_FRAMES; n++) {
        const pose at = flown_for(show, n / 60.0);
        const double start = thread_seconds();
        update(show, &at, false);
        scene_draw(show->view, 0, 0, NULL);
        sum += seconds[n] = thread_seconds() - start;
        SDL_Delay((Uint32)(1000 * clamp(show->last_frame + 1 / 60.0 - wall_seconds(), 0, 1)));
    }
    printf("%.6f %.6f\n", quantile(seconds, MOST_FRAMES, 0.99), sum / MOST_FRAMES);
}

static const struct timing {
    const char *name;
    void (*run)(showing *show);
} timings[] = {
    {"first", time_first_picture}, {"slider", time_slider}, {"frames", time_frames}, {"thread", time_main_thread}};

static void run_timing(const struct timing *chosen, double started) {
    showing show = {.started = started, .last_frame = wall_seconds()};
    require(esk_world_create(esk_preset_find("island")->text, NULL, &show.world, &failure));
    require(window_open(&show.window, (int[]){WIDTH, HEIGHT}, false, &failure));
    require(scene_create(&show.view, &failure));
    require(scene_set_world(show.view, show.world, NULL, &failure));
    chosen->run(&show);
    scene_destroy(show.view);
    window_close(&show.window);
    esk_world_destroy(show.world);
}

int main(int count, char **words) {
    if (count == 2) { // It starts again with the time, so that loading the program counts.
        char now[32];
        snprintf(now, sizeof now, "%.6f", wall_seconds());
        execvp(words[0], (char *[]){words[0], words[1], now, NULL});
    }
    for (size_t n = 0; n < COUNT(timings) && count == 3; n++)
        if (strcmp(words[1], timings[n].name) == 0) {
            run_timing(&timings[n], strtod(words[2], NULL));
            return EXIT_SUCCESS;
        }
    fputs("usage: esker-view-timing first|slider|frames|thread\n", stderr);
    return 2;
}
