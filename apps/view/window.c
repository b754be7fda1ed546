#include "window.h"

#include <epoxy/gl.h>
#include <math.h>

#define WITHOUT_A_WINDOW "'esker map WORLD -o map.png' draws a world without it"

/// The share of the screen that a new window takes.
#define SCREEN_SHARE 0.85

static esk_status fail_to_show(esk_error *error, const char *what, const char *advice) {
    set_failure(error, ESK_ERROR_WRITE, "%s (%s)\n" WITHOUT_A_WINDOW "; %s", what, SDL_GetError(), advice);
    return error->status;
}

/// Without a display, SDL may fall back on a driver whose windows nobody can see.
static esk_status find_display(esk_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        const char *driver = SDL_GetCurrentVideoDriver();
        if (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0)
            return ESK_OK;
        SDL_SetError("neither DISPLAY nor WAYLAND_DISPLAY leads to one");
    }
    return fail_to_show(error, "the viewer needs a display, and there is none",
                        "for a screenshot, put xvfb-run before this command");
}

static void suit_screen(int size[2]) {
    SDL_Rect screen = {.w = 1280, .h = 800};
    SDL_GetDisplayUsableBounds(0, &screen);
    size[0] = (int)(SCREEN_SHARE * fmin(screen.w, 2 * screen.h));
    size[1] = (int)(SCREEN_SHARE * screen.h);
}

esk_status window_open(view_window *window, const int size[2], bool is_hidden, esk_error *error) {
    *window = (view_window){0};
    TRY(find_display(error));
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); // The scene is drawn on a canvas, which has its own.

    int sides[2] = {size[0], size[1]};
    if (sides[0] == 0)
        suit_screen(sides);
    const Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    window->handle = SDL_CreateWindow("esker", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, sides[0], sides[1],
                                      is_hidden ? flags | SDL_WINDOW_HIDDEN : flags);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    if (window->context && epoxy_gl_version() < 33)
        SDL_SetError("it has %s", (const char *)glGetString(GL_VERSION));
    if (!window->context || epoxy_gl_version() < 33)
        return fail_to_show(error, "the viewer needs OpenGL 3.3, which this display does not offer",
                            "with Mesa, LIBGL_ALWAYS_SOFTWARE=1 draws without the graphics card");
    const float ratio = window_pixel_ratio(window);
    if (size[0] > 0 && ratio > 1)
        SDL_SetWindowSize(window->handle, (int)((float)size[0] / ratio), (int)((float)size[1] / ratio));
    SDL_GL_SetSwapInterval(1);
    return ESK_OK;
}

void window_close(view_window *window) {
    for (size_t n = 0; n < COUNT(window->pointers); n++)
        SDL_FreeCursor(window->pointers[n]);
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

void window_pixels(const view_window *window, int size[2]) {
    SDL_GL_GetDrawableSize(window->handle, &size[0], &size[1]);
}

float window_pixel_ratio(const view_window *window) {
    int pixels[2], units[2];
    window_pixels(window, pixels);
    SDL_GetWindowSize(window->handle, &units[0], &units[1]);
    return (float)pixels[0] / (float)units[0];
}

float window_density(const view_window *window) {
    static const char *const variables[] = {"ESKER_SCALE", "GDK_SCALE", "QT_SCALE_FACTOR"};
    for (size_t n = 0; n < COUNT(variables); n++) {
        const char *text = getenv(variables[n]);
        const float scale = text ? strtof(text, NULL) : 0;
        if (scale >= 0.5f && scale <= 4)
            return scale;
    }
    const float ratio = window_pixel_ratio(window);
    float dots = 0;
    if (ratio > 1 || SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window->handle), NULL, &dots, NULL) != 0)
        return ratio;
    return fminf(fmaxf(floorf(4 * dots / 96) / 4, 1), 3); // In quarters, since a screen's measurements are rough.
}

void window_point_with(view_window *window, SDL_SystemCursor shape) {
    if (!window->pointers[shape])
        window->pointers[shape] = SDL_CreateSystemCursor(shape);
    if (window->pointers[shape] && window->pointers[shape] != SDL_GetCursor())
        SDL_SetCursor(window->pointers[shape]);
}

void window_wake(void) {
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}
