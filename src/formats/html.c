#include "formats/html.h"

#include "formats/small_png.h"

#include <math.h>

/// The plot's frame within its picture, in pixels: left and right, then bottom and top.
static const int plot_frame[2][2] = {{64, 584}, {290, 12}};
#define PLOT_WIDTH 790
#define PLOT_HEIGHT 336

/// Lines with no more points than this show them.
#define MOST_DOTS 24

/// RFC 4648.
static void say_base64(esk_text *text, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char run[256];
    int length = 0;
    for (size_t first = 0; first < size; first += 3) {
        uint32_t bits = 0;
        for (size_t n = first; n < first + 3; n++)
            bits = bits << 8 | (n < size ? bytes[n] : 0U);
        for (size_t k = 0; k < 4; k++)
            run[length++] = (char)(first + k <= size ? digits[bits >> (18 - 6 * k) & 63] : '=');
        if (length == sizeof run || first + 3 >= size)
            esk_say(text, "%.*s", length, run), length = 0;
    }
}

void esk_say_picture(esk_text *text, const uint8_t *pixels, int side, const char *description) {
    esk_arena scratch = {.memory = text->arena->memory};
    esk_buffer png = {.arena = &scratch, .error = text->error};
    if (text->status == ESK_OK)
        text->status = esk_encode_small_png(pixels, side, 1, &png);
    esk_say(text, "<img width=\"%d\" height=\"%d\" alt=\"", side, side);
    esk_say_xml(text, description);
    esk_say(text, "\" src=\"data:image/png;base64,");
    say_base64(text, png.bytes, png.size);
    esk_say(text, "\">");
    esk_arena_clear(&scratch);
}

/// The values at the ends of each axis.
typedef struct plot_scale {
    const esk_plot *plot;
    double ends[2][2];
} plot_scale;

static bool is_plotted(const esk_plot *plot, const esk_plot_line *line, size_t n) {
    return (line->x[n] > 0 || !plot->is_logarithmic[0]) && (line->y[n] > 0 || !plot->is_logarithmic[1]) &&
           line->y[n] >= plot->least_y;
}

static plot_scale fit_plot(const esk_plot *plot) {
    plot_scale scale = {plot, {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}}};
    for (const esk_plot_line *line = plot->lines; line < plot->lines + plot->line_count; line++) {
        for (size_t n = 0; n < 2 * line->count; n++) {
            double *ends = scale.ends[n % 2];
            const double value = (n % 2 ? line->y : line->x)[n / 2];
            if (is_plotted(plot, line, n / 2))
                ends[0] = fmin(ends[0], value), ends[1] = fmax(ends[1], value);
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        double *ends = scale.ends[axis];
        if (ends[0] > ends[1])
            ends[0] = ends[1] = 1;
        if (plot->is_logarithmic[axis])
            ends[0] /= 1.2, ends[1] *= 1.2;
        else if (ends[0] == ends[1])
            ends[1]++;
    }
    return scale;
}

static int pixel_of(const plot_scale *scale, int axis, double value) {
    const double *ends = scale->ends[axis];
    const double share = scale->plot->is_logarithmic[axis] ? log(value / ends[0]) / log(ends[1] / ends[0])
                                                           : (value - ends[0]) / (ends[1] - ends[0]);
    return plot_frame[axis][0] + (int)lround(share * (plot_frame[axis][1] - plot_frame[axis][0]));
}

static void say_tick(esk_text *text, const plot_scale *scale, int axis, double value) {
    if (value < scale->ends[axis][0] || value > scale->ends[axis][1])
        return;
    const int at = pixel_of(scale, axis, value), *across = plot_frame[!axis];
    if (axis == 0)
        esk_say(text, "<path class=\"grid\" d=\"M%d %dV%d\"/><text text-anchor=\"middle\" x=\"%d\" y=\"%d\">", at,
                across[0], across[1], at, across[0] + 16);
    else
        esk_say(text, "<path class=\"grid\" d=\"M%d %dH%d\"/><text text-anchor=\"end\" x=\"%d\" y=\"%d\">", across[0],
                at, across[1], across[0] - 6, at + 4);
    esk_say(text, "%s</text>", esk_decimal_to(value, 6).text);
}

/// At powers of ten and, where those are few, their multiples; or at some even steps.
static void say_ticks(esk_text *text, const plot_scale *scale, int axis) {
    const double low = scale->ends[axis][0], high = scale->ends[axis][1];
    if (scale->plot->is_logarithmic[axis] && high > 5 * low) {
        for (int power = (int)floor(log10(low)); power <= (int)log10(high); power++)
            for (int k = 0; k < (high > 1000 * low ? 1 : 3); k++)
                say_tick(text, scale, axis, (k * k + 1) * pow(10, power));
        return;
    }
    const double unit = pow(10, floor(log10((high - low) / 2))), units = (high - low) / unit;
    const double step = unit * (units > 10 ? 2 : units > 4 ? 1 : 0.5);
    for (int n = 0; n <= 12; n++)
        say_tick(text, scale, axis, (floor(low / step) + n) * step);
}

static void say_line(esk_text *text, const plot_scale *scale, const esk_plot_line *line, int place) {
    esk_say(text, "<g stroke=\"%s\" fill=\"%s\"><polyline fill=\"none\" stroke-width=\"2\" points=\"", line->color,
            line->color);
    for (size_t n = 0; n < line->count; n++)
        if (is_plotted(scale->plot, line, n))
            esk_say(text, "%d,%d ", pixel_of(scale, 0, line->x[n]), pixel_of(scale, 1, line->y[n]));
    esk_say(text, "\"/>");
    for (size_t n = 0; n < line->count && line->count <= MOST_DOTS; n++)
        if (is_plotted(scale->plot, line, n))
            esk_say(text, "<circle r=\"3\" cx=\"%d\" cy=\"%d\"/>", pixel_of(scale, 0, line->x[n]),
                    pixel_of(scale, 1, line->y[n]));
    const int x = plot_frame[0][1] + 16, y = plot_frame[1][1] + 10 + 20 * place;
    esk_say(text, "<path stroke-width=\"4\" d=\"M%d %dh18\"/></g><text x=\"%d\" y=\"%d\">", x, y, x + 24, y + 4);
    esk_say_xml(text, line->name);
    esk_say(text, "</text>\n");
}

void esk_say_plot(esk_text *text, const esk_plot *plot) {
    const plot_scale scale = fit_plot(plot);
    esk_say(text, "<svg role=\"img\" width=\"%d\" viewBox=\"0 0 %d %d\">", PLOT_WIDTH, PLOT_WIDTH, PLOT_HEIGHT);
    say_ticks(text, &scale, 0);
    say_ticks(text, &scale, 1);
    esk_say(text, "\n<text text-anchor=\"middle\" x=\"%d\" y=\"%d\">", (plot_frame[0][0] + plot_frame[0][1]) / 2,
            PLOT_HEIGHT - 8);
    esk_say_xml(text, plot->x_label);
    esk_say(text, "</text><text text-anchor=\"middle\" transform=\"translate(12 %d) rotate(-90)\">",
            (plot_frame[1][0] + plot_frame[1][1]) / 2);
    esk_say_xml(text, plot->y_label);
    esk_say(text, "</text>\n");
    for (size_t n = 0; n < plot->line_count; n++)
        say_line(text, &scale, &plot->lines[n], (int)n);
    esk_say(text, "</svg>\n");
}
