// A map's scale bar: a round length, in alternate dark and light parts.
#include "export/map_key.h"
#include "scene/contours.h"

#include <math.h>
#include <stdio.h>

/// The bar's least length as a share of the map's width, and the most that this may be in text sizes.
#define LEAST_BAR_SHARE 0.11
#define LONGEST_LEAST_BAR 12.0

#define SCALE_BAR_PARTS 5

esk_status esk_make_scale_bar(esk_map_key *key, esk_arena *arena, esk_error *error) {
    const esk_grid *window = &key->subject->window;
    const int em = esk_key_text_size(window), edge = ESK_MAX(em / 16, 1), thickness = em / 2;
    const double metres = esk_round_figure(fmin(LEAST_BAR_SHARE * window->nx, LONGEST_LEAST_BAR * em) * window->step);
    const int length = (int)fmin(round(metres / window->step), window->nx);
    char label[32];
    (void)snprintf(label, sizeof label, metres >= 1000 ? "%.9g km" : "%.9g m", metres >= 1000 ? metres / 1000 : metres);

    const int words = esk_font_draw(key->font, label, em, NULL, NULL), left = 2 * em / 3;
    const esk_rectangle place = {em, window->ny - 3 * em, length + 2 * left + (words > 0 ? words + em / 2 : 0), 2 * em};
    if (place.y < em || place.width > window->nx - 2 * em)
        return ESK_OK;
    const esk_panel *panel = &key->scale_bar;
    ESK_TRY(esk_panel_init(&key->scale_bar, place, arena, error));
    const int top = em - thickness / 2;
    esk_panel_fill(panel, (esk_rectangle){left, top, length, thickness}, esk_rgb_of(ESK_PANEL_INK));
    for (int part = 1; part < SCALE_BAR_PARTS; part += 2) {
        const int from = length * part / SCALE_BAR_PARTS, to = length * (part + 1) / SCALE_BAR_PARTS;
        esk_panel_fill(panel, (esk_rectangle){left + from, top + edge, to - from, thickness - 2 * edge},
                       esk_rgb_of(ESK_PANEL_PAPER));
    }
    esk_panel_write(panel, key->font, em, left + length + em / 2, em + 3 * em / 8, label);
    return ESK_OK;
}
