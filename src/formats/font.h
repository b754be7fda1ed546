// Words as pixels, by FreeType.
#ifndef ESK_FORMATS_FONT_H
#define ESK_FORMATS_FONT_H

#include "base/error.h"

typedef struct esk_font esk_font;

/// Opens the font file at `path`. With NULL it looks for one of the system's, and finding none is no error: `*font` is
/// then NULL.
esk_status esk_font_open(const char *path, esk_font **font, esk_error *error);

/// NULL is allowed.
void esk_font_close(esk_font *font);

/// Where ink goes. x runs right from the start of the text and y down from its baseline; `ink` is 0..1.
typedef void esk_plot(void *user, int x, int y, float ink);

/// Draws a line of ASCII at `size` pixels to the em, and returns its width. With NULL `plot` it only measures, and with
/// NULL `font` it does nothing.
int esk_font_draw(esk_font *font, const char *text, int size, esk_plot *plot, void *user);

#endif
