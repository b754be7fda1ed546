// .svg: an artwork as paths, to a tenth of a pixel, and its captions as text (W3C, SVG 1.1).
//
// A caption states its length, so that it keeps its place in whatever font the reader has.
#include "formats/artwork_file.h"
#include "formats/text.h"
#include "scene/window.h"

#include <stdlib.h>

/// The text is moved to the file once it has this many bytes.
#define SVG_FLUSH_SIZE 65536

/// A Gaussian of this share of a pen's blur fades over about the same distance.
#define BLUR_DEVIATION 0.22

static long long tenths_of(double pixels) {
    return llround(10 * pixels);
}

/// Begins with a space or a minus, either of which parts it from the number before.
static void say_tenths(esk_text *svg, long long tenths) {
    const long long size = llabs(tenths);
    if (size % 10 == 0)
        esk_say(svg, "%c%lld", tenths < 0 ? '-' : ' ', size / 10);
    else
        esk_say(svg, "%c%.0lld.%lld", tenths < 0 ? '-' : ' ', size / 10, size % 10);
}

static void say_measure(esk_text *svg, const char *name, double value) {
    esk_say(svg, " %s=\"%s\"", name, esk_decimal_of(round(100 * value) / 100).text);
}

static void say_ink(esk_text *svg, const char *name, const char *opacity_name, esk_ink ink) {
    if (ink.opacity > 0)
        esk_say(svg, " %s=\"#%06x\"", name, ink.color);
    if (ink.opacity > 0 && ink.opacity < 1)
        say_measure(svg, opacity_name, ink.opacity);
}

static void say_pen(esk_text *svg, const esk_pen *pen) {
    say_ink(svg, "fill", "fill-opacity", pen->fill);
    say_ink(svg, "stroke", "stroke-opacity", pen->line);
    if (pen->line.opacity > 0)
        say_measure(svg, "stroke-width", pen->width);
}

/// Noise sets how much of a mottled fill shows.
static void say_filter(esk_text *svg, const esk_pen *pen, esk_page page, size_t id) {
    esk_say(svg,
            "<filter id=\"f%zu\" filterUnits=\"userSpaceOnUse\" x=\"-%d\" y=\"-%d\" width=\"%d\" height=\"%d\" "
            "color-interpolation-filters=\"sRGB\">",
            id, (int)pen->blur, (int)pen->blur, page.width + 2 * (int)pen->blur, page.height + 2 * (int)pen->blur);
    if (pen->grain > 0)
        esk_say(svg,
                "<feTurbulence type=\"fractalNoise\" baseFrequency=\"%s\" numOctaves=\"4\"/>"
                "<feColorMatrix values=\"0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1.7 0 0 0 -0.45\"/>"
                "<feComposite in=\"SourceGraphic\" operator=\"in\"/>",
                esk_decimal_to(0.6 / pen->grain, 3).text);
    else
        esk_say(svg, "<feGaussianBlur stdDeviation=\"%s\"/>", esk_decimal_to(BLUR_DEVIATION * pen->blur, 3).text);
    esk_say(svg, "</filter>\n");
}

static void say_trace(esk_text *svg, const esk_xy *spots, size_t count) {
    const bool is_ring = count > 2 && spots[0].x == spots[count - 1].x && spots[0].y == spots[count - 1].y;
    long long x = 0, y = 0;
    for (size_t n = 0; n < count - is_ring; n++) {
        if (n < 2)
            esk_say(svg, n == 0 ? "M" : "l");
        say_tenths(svg, tenths_of(spots[n].x) - x), say_tenths(svg, tenths_of(spots[n].y) - y);
        x = tenths_of(spots[n].x), y = tenths_of(spots[n].y);
    }
    if (is_ring)
        esk_say(svg, "z");
}

static void say_path(esk_text *svg, const esk_artwork *art, size_t index, esk_page page) {
    const esk_mark *mark = &art->marks.items[index];
    const bool has_filter = mark->pen.grain > 0 || mark->pen.blur > 0;
    if (has_filter)
        say_filter(svg, &mark->pen, page, index);
    esk_say(svg, "<path");
    say_pen(svg, &mark->pen);
    if (has_filter)
        esk_say(svg, " filter=\"url(#f%zu)\"", index);
    esk_say(svg, " d=\"");
    for (size_t n = 0; n < mark->trace_count; n++) {
        const esk_trace trace = art->traces.items[mark->first_trace + n];
        say_trace(svg, &art->spots.items[trace.first], trace.count);
    }
    esk_say(svg, "\"/>\n");
}

static void say_caption(esk_text *svg, const esk_mark *mark) {
    const esk_caption *caption = mark->caption;
    esk_say(svg, "<text");
    say_measure(svg, "x", caption->start.x), say_measure(svg, "y", caption->start.y);
    say_measure(svg, "font-size", caption->size), say_measure(svg, "textLength", caption->length);
    if (caption->spacing > 0)
        say_measure(svg, "letter-spacing", caption->spacing);
    esk_say(svg, " font-family=\"");
    esk_say_xml(svg, caption->family);
    esk_say(svg, "\"%s paint-order=\"stroke\"", caption->is_italic ? " font-style=\"italic\"" : "");
    say_pen(svg, &mark->pen);
    esk_say(svg, ">");
    esk_say_xml(svg, caption->text);
    esk_say(svg, "</text>\n");
}

esk_status esk_write_svg(const esk_artwork *art, esk_page page, esk_output_file *file, esk_progress progress,
                         esk_arena *arena) {
    esk_text svg = {.arena = arena, .error = art->error};
    esk_say(&svg,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" fill=\"none\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<rect width=\"%d\" height=\"%d\" fill=\"#%06x\"/>\n",
            page.width, page.height, page.width, page.height, page.width, page.height, page.paper);
    for (size_t n = 0; n < art->marks.count; n++) {
        if (art->marks.items[n].caption)
            say_caption(&svg, &art->marks.items[n]);
        else if (art->marks.items[n].trace_count > 0)
            say_path(&svg, art, n, page);
        if (svg.size >= SVG_FLUSH_SIZE) {
            ESK_TRY(esk_flush_text(&svg, file));
            ESK_TRY(esk_tell_progress(progress, (double)n / (double)art->marks.count, art->error));
        }
    }
    esk_say(&svg, "</svg>\n");
    return esk_flush_text(&svg, file);
}
