// Words as pixels or as outlines, by FreeType.
#ifndef ESK_FORMATS_FONT_H
#define ESK_FORMATS_FONT_H

#include "base/error.h"
#include "scene/artwork.h"

typedef struct esk_font esk_font;

typedef enum esk_typeface { ESK_TYPEFACE_PLAIN, ESK_TYPEFACE_ROMAN, ESK_TYPEFACE_ITALIC, ESK_TYPEFACES } esk_typeface;

/// Opens the font file at `path`. With NULL it looks among the system's for the nearest to `typeface`, and finding none
/// is no error: `*font` is then NULL.
esk_status esk_font_open(const char *path, esk_typeface typeface, esk_font **font, esk_error *error);

/// Passes on `status`, that of the work with the font, but fails if any letter was left out for want of memory. NULL is
/// allowed.
esk_status esk_font_close(esk_font *font, esk_status status, esk_error *error);

/// Where ink goes. x runs right from the start of the text and y down from its baseline; `ink` is 0..1.
typedef void esk_inker(void *user, int x, int y, float ink);

/// Draws a line of ASCII at `size` pixels to the em, and returns its width. With NULL `plot` it only measures, and with
/// NULL `font` it does nothing.
int esk_font_draw(esk_font *font, const char *text, int size, esk_inker *plot, void *user);

/// A line of UTF-8. Lengths are in pixels.
typedef struct esk_lettering {
    const char *text;
    esk_font *font; ///< With NULL it has no outlines, and its width is a guess.
    double size;    ///< The em.
    double spacing; ///< What is added between letters.
} esk_lettering;

/// Holds all of its ink and at least its capitals' height, from the left end of its baseline.
esk_frame esk_measure_lettering(const esk_lettering *words);

/// Adds a mark with the outlines and a caption. The text and the font must last as long as the artwork.
void esk_mark_lettering(esk_artwork *art, const esk_lettering *words, esk_xy start, esk_pen pen);

#endif
