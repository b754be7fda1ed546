// What helps to read a map: its scale bar and its legend.
#ifndef ESK_EXPORT_MAP_KEY_H
#define ESK_EXPORT_MAP_KEY_H

#include "export/panel.h"
#include "scene/map_subject.h"

/// A panel stays zeroed if it was not made, or if the map has no room for it.
typedef struct esk_map_key {
    const esk_map_subject *subject;
    esk_font *font; ///< NULL for no words.
    esk_panel scale_bar, legend;
} esk_map_key;

/// The size of the words in pixels, which sets all other sizes.
static inline int esk_key_text_size(const esk_grid *window) {
    return ESK_MIN(ESK_MAX(ESK_MIN(window->nx, window->ny) / 80, 11), 48);
}

esk_status esk_make_scale_bar(esk_map_key *key, esk_arena *arena, esk_error *error);

/// Keeps clear of the scale bar, if that was made first.
esk_status esk_make_legend(esk_map_key *key, esk_arena *arena, esk_error *error);

#endif
