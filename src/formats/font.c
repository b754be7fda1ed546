#include "formats/font.h"

#include "formats/system.h"
#include "recipe/source.h"

#include <errno.h>
#include <ft2build.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include FT_FREETYPE_H
#include FT_MODULE_H
#include FT_OUTLINE_H

/// In ems.
#define CAPITAL_HEIGHT 0.7
#define USUAL_ADVANCE 0.5

#define LARGEST_FONT_BYTES (256 << 20)

struct esk_font {
    struct FT_MemoryRec_ memory;
    FT_Library library;
    FT_Face face;
    FT_Byte *bytes;     ///< The file.
    char families[128]; ///< As CSS lists them.
    bool ran_out;       ///< Of memory, at any time. It is not safe to load a glyph after that.
};

/// FreeType passes over some failures, and goes on with a module or a table missing. So they are noted here.
static void *reallocate_for_font(FT_Memory memory, long old_size, long size, void *block) {
    (void)old_size;
    void *resized = realloc(block, (size_t)size);
    ((esk_font *)memory->user)->ran_out |= !resized;
    return resized;
}

static void *allocate_for_font(FT_Memory memory, long size) {
    return reallocate_for_font(memory, 0, size, NULL);
}

static void release_for_font(FT_Memory memory, void *block) {
    (void)memory;
    free(block);
}

/// Where Debian, Fedora, Arch, Alpine, FreeBSD, macOS and Windows keep their fonts. The last are within WINDIR. Each
/// sort stands in for the one before.
static const char *const system_fonts[] = {
    "/usr/share/fonts/opentype/ebgaramond/EBGaramond12-Italic.otf",
    "/usr/share/fonts/truetype/liberation/LiberationSerif-Italic.ttf",
    "/usr/share/fonts/liberation-serif/LiberationSerif-Italic.ttf",
    "/System/Library/Fonts/Supplemental/Georgia Italic.ttf",
    "Fonts/georgiai.ttf",

    "/usr/share/fonts/opentype/ebgaramond/EBGaramond12-Regular.otf",
    "/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf",
    "/usr/share/fonts/liberation-serif/LiberationSerif-Regular.ttf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf",
    "/usr/share/fonts/TTF/DejaVuSerif.ttf",
    "/System/Library/Fonts/Supplemental/Georgia.ttf",
    "Fonts/georgia.ttf",

    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
    "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/liberation-sans/LiberationSans-Regular.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu/DejaVuSans.ttf",
    "/usr/local/share/fonts/dejavu/DejaVuSans.ttf",
    "/System/Library/Fonts/Helvetica.ttc",
    "Fonts/arial.ttf",
};

static const size_t first_system_fonts[ESK_TYPEFACES] = {
    [ESK_TYPEFACE_ITALIC] = 0, [ESK_TYPEFACE_ROMAN] = 5, [ESK_TYPEFACE_PLAIN] = 12};

static int open_system_font(const char *path) {
    const char *windows = getenv("WINDIR");
    esk_path whole;
    if (path[0] != '/' && windows && snprintf(whole.text, sizeof whole.text, "%s/%s", windows, path) > 0)
        return esk_open_file(whole.text, ESK_OPEN_READ_AT_ONCE);
    return path[0] == '/' ? esk_open_file(path, ESK_OPEN_READ_AT_ONCE) : -1;
}

/// Reads and closes a file, if it is open. FreeType would not open every name by itself on Windows.
static bool load_face(esk_font *font, int descriptor) {
    if (descriptor < 0)
        return false;
    FT_Done_Face(font->face);
    free(font->bytes);
    esk_file_facts file;
    const bool fits = esk_look_at_open(descriptor, &file) && file.size > 0 && file.size <= LARGEST_FONT_BYTES;
    font->face = NULL, font->bytes = fits ? allocate_for_font(&font->memory, (long)file.size) : NULL;
    const int64_t size = font->bytes ? esk_read_some(descriptor, font->bytes, (size_t)file.size) : 0;
    close(descriptor);
    return size > 0 && !font->ran_out &&
           FT_New_Memory_Face(font->library, font->bytes, (FT_Long)size, 0, &font->face) == 0 &&
           FT_IS_SCALABLE(font->face);
}

static void list_families(esk_font *font, esk_typeface typeface) {
    const char *own = font->face->family_name ? font->face->family_name : "";
    (void)snprintf(font->families, sizeof font->families, "'%.*s', %s", (int)ESK_MIN(strcspn(own, "'\\\n"), 64), own,
                   typeface == ESK_TYPEFACE_PLAIN ? "sans-serif" : "Garamond, Georgia, serif");
}

esk_status esk_font_open(const char *path, esk_typeface typeface, esk_font **font, esk_error *error) {
    *font = NULL;
    esk_font *made = calloc(1, sizeof *made);
    if (made)
        made->memory = (struct FT_MemoryRec_){made, allocate_for_font, release_for_font, reallocate_for_font};
    if (!made || FT_New_Library(&made->memory, &made->library) != 0) {
        free(made);
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while opening a font");
    }
    FT_Add_Default_Modules(made->library);
    const int descriptor = path ? esk_open_file(path, ESK_OPEN_READ_AT_ONCE) : -1;
    const char *cause = descriptor < 0 ? esk_cause(errno) : "it is not a font of outlines, such as TrueType";
    bool is_loaded = load_face(made, descriptor);
    for (size_t n = first_system_fonts[typeface]; !path && !is_loaded && n < ESK_COUNT(system_fonts); n++)
        is_loaded = load_face(made, open_system_font(system_fonts[n]));
    if (is_loaded && !made->ran_out) {
        list_families(made, typeface);
        *font = made;
        return ESK_OK;
    }
    ESK_TRY(esk_font_close(made, ESK_OK, error));
    return path ? ESK_FAIL(error, ESK_ERROR_READ, "cannot read the font '%s': %s", path, cause) : ESK_OK;
}

esk_status esk_font_close(esk_font *font, esk_status status, esk_error *error) {
    if (!font)
        return status;
    if (status == ESK_OK && font->ran_out)
        status = ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for a font");
    FT_Done_Library(font->library); // And its face.
    free(font->bytes);
    free(font);
    return status;
}

static void plot_glyph(const FT_GlyphSlotRec *glyph, int x, esk_inker *plot, void *user) {
    const FT_Bitmap *bitmap = &glyph->bitmap;
    for (int row = 0; row < (int)bitmap->rows; row++)
        for (int column = 0; column < (int)bitmap->width; column++)
            plot(user, x + glyph->bitmap_left + column, row - glyph->bitmap_top,
                 (float)bitmap->buffer[row * bitmap->pitch + column] / 255);
}

int esk_font_draw(esk_font *font, const char *text, int size, esk_inker *plot, void *user) {
    if (!font || font->ran_out || FT_Set_Pixel_Sizes(font->face, 0, (FT_UInt)size) != 0)
        return 0;
    int x = 0;
    for (; *text && !font->ran_out; text++) {
        if (FT_Load_Char(font->face, (unsigned char)*text, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0)
            continue;
        if (plot)
            plot_glyph(font->face->glyph, x, plot, user);
        x += (int)((font->face->glyph->advance.x + 32) / 64);
    }
    return x;
}

/// Steps over one character. What is not UTF-8 becomes U+FFFD, and a control becomes a space.
static FT_ULong next_character(const char **text) {
    const unsigned char *bytes = (const unsigned char *)*text;
    const size_t length = esk_utf8_length(bytes, SIZE_MAX);
    *text += ESK_MAX(length, 1);
    if (length <= 1)
        return length == 0 ? 0xfffd : ESK_MAX(bytes[0], ' ');
    FT_ULong code = bytes[0] & 0x7fU >> length;
    for (size_t n = 1; n < length; n++)
        code = code << 6 | (bytes[n] & 0x3fU);
    return code;
}

/// Goes along a line, a letter at a time.
typedef struct typesetter {
    esk_artwork *art; ///< NULL to measure alone.
    esk_xy pen, last;
    double scale; ///< From the font's units.
    esk_frame ink;
} typesetter;

static esk_xy spot_of_glyph(const typesetter *setter, const FT_Vector *point) {
    return (esk_xy){setter->pen.x + setter->scale * (double)point->x, setter->pen.y - setter->scale * (double)point->y};
}

static int move_glyph(const FT_Vector *to, void *user) {
    typesetter *setter = user;
    esk_move_to(setter->art, setter->last = spot_of_glyph(setter, to));
    return 0;
}

static int rule_glyph(const FT_Vector *to, void *user) {
    typesetter *setter = user;
    esk_line_to(setter->art, setter->last = spot_of_glyph(setter, to));
    return 0;
}

static int bend_glyph(const FT_Vector *control, const FT_Vector *to, void *user) {
    typesetter *setter = user;
    esk_bend_to(setter->art, spot_of_glyph(setter, control), setter->last = spot_of_glyph(setter, to));
    return 0;
}

/// A cubic curve, as two quadratic ones.
static int curve_glyph(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *user) {
    typesetter *setter = user;
    const esk_xy near = esk_point_between(setter->last, spot_of_glyph(setter, first), 0.75);
    const esk_xy far = esk_point_between(spot_of_glyph(setter, to), spot_of_glyph(setter, second), 0.75);
    esk_bend_to(setter->art, near, esk_point_between(near, far, 0.5));
    esk_bend_to(setter->art, far, setter->last = spot_of_glyph(setter, to));
    return 0;
}

static void set_glyph(typesetter *setter, FT_GlyphSlot glyph) {
    static const FT_Outline_Funcs tracing = {move_glyph, rule_glyph, bend_glyph, curve_glyph, 0, 0};
    FT_BBox box;
    FT_Outline_Get_CBox(&glyph->outline, &box);
    const esk_xy low = spot_of_glyph(setter, &(FT_Vector){box.xMin, box.yMax});
    const esk_xy high = spot_of_glyph(setter, &(FT_Vector){box.xMax, box.yMin});
    setter->ink = esk_frame_around(setter->ink, (esk_frame){low.x, low.y, high.x, high.y});
    if (setter->art)
        (void)FT_Outline_Decompose(&glyph->outline, &tracing, setter); // A broken glyph is only drawn in part.
    setter->pen.x += setter->scale * (double)glyph->advance.x;
}

static typesetter set_lettering(esk_artwork *art, const esk_lettering *words, esk_xy start) {
    FT_Face face = words->font ? words->font->face : NULL;
    typesetter setter = {.art = art,
                         .pen = start,
                         .scale = face ? words->size / face->units_per_EM : 0,
                         .ink = {start.x, start.y - CAPITAL_HEIGHT * words->size, start.x, start.y}};
    for (const char *text = words->text; *text;) {
        const FT_ULong character = next_character(&text);
        if (face && !words->font->ran_out && FT_Load_Char(face, character, FT_LOAD_NO_SCALE) == 0 &&
            face->glyph->format == FT_GLYPH_FORMAT_OUTLINE)
            set_glyph(&setter, face->glyph);
        else
            setter.pen.x += USUAL_ADVANCE * words->size;
        setter.pen.x += *text ? words->spacing : 0;
    }
    setter.ink.right = ESK_MAX(setter.ink.right, setter.pen.x);
    return setter;
}

esk_frame esk_measure_lettering(const esk_lettering *words) {
    return set_lettering(NULL, words, (esk_xy){0, 0}).ink;
}

void esk_mark_lettering(esk_artwork *art, const esk_lettering *words, esk_xy start, esk_pen pen) {
    esk_begin_mark(art, pen);
    const esk_font *font = words->font;
    const esk_caption caption = {.text = words->text,
                                 .family = font ? font->families : "serif",
                                 .is_italic = font && (font->face->style_flags & FT_STYLE_FLAG_ITALIC),
                                 .start = start,
                                 .size = words->size,
                                 .length = set_lettering(art, words, start).pen.x - start.x,
                                 .spacing = words->spacing};
    esk_set_caption(art, &caption);
}
