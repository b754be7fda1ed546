// The window, and its OpenGL context.
#ifndef VIEW_WINDOW_H
#define VIEW_WINDOW_H

#include "../cli/failure.h"

#include <SDL.h>

typedef struct view_window {
    SDL_Window *handle;
    SDL_GLContext context;
    SDL_Cursor *pointers[SDL_NUM_SYSTEM_CURSORS]; ///< Those that have been used.
} view_window;

/// `size` is in pixels; with zeros it suits the screen. The window needs window_close even after a failure.
esk_status window_open(view_window *window, const int size[2], bool is_hidden, esk_error *error);

void window_close(view_window *window);

void window_pixels(const view_window *window, int size[2]);

/// Pixels in one of the units that the mouse is reported in.
float window_pixel_ratio(const view_window *window);

/// How many times larger the desktop draws things than it would on a screen of 96 dots an inch.
float window_density(const view_window *window);

void window_point_with(view_window *window, SDL_SystemCursor shape);

/// Ends the loop's wait for input. Safe from any thread.
void window_wake(void);

#endif
