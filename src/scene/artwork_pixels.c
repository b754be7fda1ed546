// Painting an artwork. A fill sums, in whole numbers, where its edges cross several lines through each row of pixels. A
// line gives a pixel the most that any of its segments does. Both measure from the picture's origin and never the
// easel's, so the parts of a picture join to the bit.
#include "scene/artwork.h"

#include "base/blends.h"
#include "base/hash.h"
#include "base/maths.h"
#include "scene/palette.h"

enum { SCANS_A_PIXEL = 16, SCAN_STEPS = 256, FULL_COVER = SCANS_A_PIXEL * SCAN_STEPS, MOTTLE_OCTAVES = 4 };

/// Columns or rows of an easel, from `first` up to but not including `end`.
typedef struct pixel_run {
    int first, end;
} pixel_run;

/// The part of an easel that one mark may touch.
typedef struct mark_patch {
    const esk_easel *easel;
    pixel_run columns, rows;
} mark_patch;

/// The pixels within a run that meet the stretch from `low` to `high`, where pixel 0 is at `origin`.
static pixel_run pixels_between(double low, double high, int64_t origin, pixel_run within) {
    return (pixel_run){(int)esk_clamp(floor(low) - (double)origin, within.first, within.end),
                       (int)esk_clamp(floor(high) + 1 - (double)origin, within.first, within.end)};
}

static int32_t *cover_row(const esk_easel *easel, int row) {
    return easel->cover + (size_t)row * ((size_t)easel->width + 1);
}

/// Adds, to each pixel, how much more of it lies within the shape than of the pixel on its left.
static void cover_edge(const mark_patch *patch, esk_xy a, esk_xy b) {
    const esk_easel *easel = patch->easel;
    const int turn = a.y < b.y ? 1 : -1;
    const esk_xy high = a.y < b.y ? a : b, low = a.y < b.y ? b : a;
    const pixel_run rows = pixels_between(high.y, low.y, easel->top, patch->rows);
    if (rows.first == rows.end || a.y == b.y)
        return;
    const double lean = (low.x - high.x) / (low.y - high.y);
    for (int row = rows.first; row < rows.end; row++) {
        int32_t *cover = cover_row(easel, row);
        for (int scan = 0; scan < SCANS_A_PIXEL; scan++) {
            const double y = (double)(easel->top + row) + (scan + 0.5) / SCANS_A_PIXEL;
            if (y < high.y || y >= low.y)
                continue;
            const double x = high.x + (y - high.y) * lean, whole = floor(x), column = whole - (double)easel->left;
            if (column < patch->columns.first) {
                cover[patch->columns.first] += turn * SCAN_STEPS;
            } else if (column < patch->columns.end) {
                const int before = (int)((x - whole) * SCAN_STEPS);
                cover[(int)column] += turn * (SCAN_STEPS - before);
                cover[(int)column + 1] += turn * before;
            }
        }
    }
}

/// A line thinner than a pixel is drawn a pixel wide, and paler.
static double reach_of_line(const esk_pen *pen) {
    return (ESK_MAX(pen->width, 1) + ESK_MAX(pen->blur, 1)) / 2;
}

static void cover_segment(const mark_patch *patch, const esk_pen *pen, esk_xy a, esk_xy b) {
    const esk_easel *easel = patch->easel;
    const double reach = reach_of_line(pen), sharpness = 1 / ESK_MAX(pen->blur, 1);
    const pixel_run rows =
        pixels_between(ESK_MIN(a.y, b.y) - reach, ESK_MAX(a.y, b.y) + reach, easel->top, patch->rows);
    const double dx = b.x - a.x, dy = b.y - a.y, per_squared_length = 1 / ESK_MAX(dx * dx + dy * dy, 1e-12);
    for (int row = rows.first; row < rows.end; row++) {
        const double y = (double)(easel->top + row) + 0.5 - a.y;
        const double from = a.x + (dy == 0 ? 0 : dx * esk_clamp((y - reach) / dy, 0, 1));
        const double to = a.x + (dy == 0 ? dx : dx * esk_clamp((y + reach) / dy, 0, 1));
        const pixel_run columns =
            pixels_between(ESK_MIN(from, to) - reach, ESK_MAX(from, to) + reach, easel->left, patch->columns);
        int32_t *cover = cover_row(easel, row);
        for (int column = columns.first; column < columns.end; column++) {
            const double x = (double)(easel->left + column) + 0.5 - a.x;
            const double along = esk_clamp((x * dx + y * dy) * per_squared_length, 0, 1);
            const double off_x = x - along * dx, off_y = y - along * dy;
            double share = esk_clamp((reach - sqrt(off_x * off_x + off_y * off_y)) * sharpness, 0, 1);
            share = pen->blur > 0 ? esk_ease(share) : share;
            cover[column] = ESK_MAX(cover[column], (int32_t)(share * FULL_COVER));
        }
    }
}

static double blot_at(int64_t i, int64_t j, int octave) {
    return esk_unit_interval(esk_draw((uint64_t)i * 0xd1b54a32d192ed03U + (uint64_t)octave, (uint64_t)j));
}

/// Fractal value noise, from 0 to 1.
static float mottle_at(double x, double y, double grain) {
    double sum = 0, weight = 1;
    for (int octave = 0; octave < MOTTLE_OCTAVES && grain >= 1; octave++) {
        const double u = floor(x / grain), v = floor(y / grain), s = x / grain - u, t = y / grain - v;
        const double across = esk_ease(s), down = esk_ease(t);
        const int64_t i = (int64_t)u, j = (int64_t)v;
        const double upper = blot_at(i, j, octave) * (1 - across) + blot_at(i + 1, j, octave) * across;
        const double lower = blot_at(i, j + 1, octave) * (1 - across) + blot_at(i + 1, j + 1, octave) * across;
        sum += weight * (upper + (lower - upper) * down - 0.5);
        weight *= 0.6, grain *= 0.43;
    }
    return esk_saturate((float)(0.4 + 0.8 * sum));
}

/// Moves the cover into the pixels. That of a fill is summed along each row first.
static void lay_ink(const mark_patch *patch, esk_ink ink, bool is_fill, double grain) {
    const esk_easel *easel = patch->easel;
    const esk_rgb color = esk_rgb_of(ink.color);
    for (int row = patch->rows.first; row < patch->rows.end; row++) {
        int32_t *cover = cover_row(easel, row), sum = 0;
        for (int column = patch->columns.first; column < patch->columns.end; column++) {
            sum = cover[column] + (is_fill ? sum : 0);
            cover[column] = 0;
            if (sum == 0)
                continue;
            float share = ink.opacity * esk_saturate(fabsf((float)sum) / FULL_COVER);
            if (grain > 0)
                share *= mottle_at((double)(easel->left + column), (double)(easel->top + row), grain);
            uint8_t *pixel = easel->rgb + (size_t)row * easel->row_bytes + 3 * (size_t)column;
            esk_rgb_store(esk_rgb_mix((esk_rgb){pixel[0], pixel[1], pixel[2]}, color, share), pixel);
        }
        cover[patch->columns.end] = 0;
    }
}

static void paint_mark_part(const esk_artwork *art, const esk_mark *mark, const esk_easel *easel, bool is_fill) {
    const esk_pen *pen = &mark->pen;
    esk_ink ink = is_fill ? pen->fill : pen->line;
    const esk_frame bounds = esk_grown_frame(mark->bounds, is_fill ? 0 : reach_of_line(pen));
    const mark_patch patch = {easel,
                              pixels_between(bounds.left, bounds.right, easel->left, (pixel_run){0, easel->width}),
                              pixels_between(bounds.top, bounds.bottom, easel->top, (pixel_run){0, easel->height})};
    if (ink.opacity == 0 || patch.columns.first >= patch.columns.end || patch.rows.first >= patch.rows.end)
        return;
    const double top = (double)easel->top - reach_of_line(pen);
    const double bottom = (double)(easel->top + easel->height) + reach_of_line(pen);
    for (size_t n = 0; n < mark->trace_count; n++) {
        const esk_trace trace = art->traces.items[mark->first_trace + n];
        const esk_xy *spots = &art->spots.items[trace.first];
        for (size_t k = 1; k < trace.count; k++) {
            if (ESK_MAX(spots[k - 1].y, spots[k].y) < top || ESK_MIN(spots[k - 1].y, spots[k].y) > bottom)
                continue;
            if (is_fill)
                cover_edge(&patch, spots[k - 1], spots[k]);
            else
                cover_segment(&patch, pen, spots[k - 1], spots[k]);
        }
    }
    ink.opacity *= is_fill ? 1 : (float)ESK_MIN(pen->width, 1);
    lay_ink(&patch, ink, is_fill, is_fill ? pen->grain : 0);
}

void esk_paint_artwork(const esk_artwork *art, const esk_easel *easel) {
    const esk_frame view = {(double)easel->left, (double)easel->top, (double)(easel->left + easel->width),
                            (double)(easel->top + easel->height)};
    for (size_t n = 0; n < art->marks.count; n++) {
        const esk_mark *mark = &art->marks.items[n];
        if (!esk_frames_meet(esk_grown_frame(mark->bounds, reach_of_line(&mark->pen)), view))
            continue;
        paint_mark_part(art, mark, easel, !mark->caption);
        paint_mark_part(art, mark, easel, mark->caption);
    }
}
