// Panels: small pictures on translucent paper, drawn once and then laid over a map strip by strip.
#ifndef ESK_EXPORT_PANEL_H
#define ESK_EXPORT_PANEL_H

#include "base/arena.h"
#include "formats/font.h"
#include "scene/palette.h"

#define ESK_PANEL_INK 0x33302cU
#define ESK_PANEL_PAPER 0xfaf7efU

/// In pixels, x to the right and y down.
typedef struct esk_rectangle {
    int x, y, width, height;
} esk_rectangle;

/// Zeroed, it is no panel.
typedef struct esk_panel {
    esk_rectangle place; ///< On the map.
    struct esk_panel_pixel *pixels;
} esk_panel;

/// Makes a blank panel.
esk_status esk_panel_init(esk_panel *panel, esk_rectangle place, esk_arena *arena, esk_error *error);

// These measure from the panel's own corner, and drop whatever falls off it.

void esk_panel_fill(const esk_panel *panel, esk_rectangle area, esk_rgb color);
void esk_panel_write(const esk_panel *panel, esk_font *font, int size, int x, int baseline, const char *text);

/// Lays the panel over `rows` rows of a map that is `width` wide, the first of which is `first_row`.
void esk_panel_overlay(const esk_panel *panel, uint8_t *rgb, int width, int first_row, int rows);

#endif
