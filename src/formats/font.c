#include "formats/font.h"

#include <errno.h>
#include <ft2build.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include FT_FREETYPE_H

struct esk_font {
    FT_Library library;
    FT_Face face;
};

/// Where Debian, Fedora, Arch, Alpine, FreeBSD, macOS and Windows keep a plain sans-serif.
static const char *const system_fonts[] = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
    "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/liberation-sans/LiberationSans-Regular.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu/DejaVuSans.ttf",
    "/usr/local/share/fonts/dejavu/DejaVuSans.ttf",
    "/System/Library/Fonts/Helvetica.ttc",
    "C:/Windows/Fonts/arial.ttf",
};

static bool load_face(esk_font *font, const char *path) {
    return FT_New_Face(font->library, path, 0, &font->face) == 0 && FT_IS_SCALABLE(font->face);
}

esk_status esk_font_open(const char *path, esk_font **font, esk_error *error) {
    *font = NULL;
    if (path && access(path, R_OK) != 0)
        return ESK_FAIL(error, ESK_ERROR_READ, "cannot read the font '%s': %s", path, strerror(errno));
    esk_font *made = calloc(1, sizeof *made);
    if (!made || FT_Init_FreeType(&made->library) != 0) {
        free(made);
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while opening a font");
    }
    bool is_loaded = path && load_face(made, path);
    for (size_t n = 0; !path && !is_loaded && n < ESK_COUNT(system_fonts); n++)
        is_loaded = load_face(made, system_fonts[n]);
    if (is_loaded) {
        *font = made;
        return ESK_OK;
    }
    esk_font_close(made);
    return path ? ESK_FAIL(error, ESK_ERROR_READ,
                           "cannot read the font '%s': it is not a font of outlines, such as TrueType", path)
                : ESK_OK;
}

void esk_font_close(esk_font *font) {
    if (font)
        FT_Done_FreeType(font->library); // And its faces.
    free(font);
}

static void plot_glyph(const FT_GlyphSlotRec *glyph, int x, esk_plot *plot, void *user) {
    const FT_Bitmap *bitmap = &glyph->bitmap;
    for (int row = 0; row < (int)bitmap->rows; row++)
        for (int column = 0; column < (int)bitmap->width; column++)
            plot(user, x + glyph->bitmap_left + column, row - glyph->bitmap_top,
                 (float)bitmap->buffer[row * bitmap->pitch + column] / 255);
}

int esk_font_draw(esk_font *font, const char *text, int size, esk_plot *plot, void *user) {
    if (!font || FT_Set_Pixel_Sizes(font->face, 0, (FT_UInt)size) != 0)
        return 0;
    int x = 0;
    for (; *text; text++) {
        if (FT_Load_Char(font->face, (unsigned char)*text, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0)
            continue;
        if (plot)
            plot_glyph(font->face->glyph, x, plot, user);
        x += (int)((font->face->glyph->advance.x + 32) / 64);
    }
    return x;
}
