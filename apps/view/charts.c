#include "charts.h"

#include "canvas.h"
#include "scene/support.h"

#include <esker/io.h>
#include <esker/materials.h>

#include <epoxy/gl.h>

enum { SHEET_PIXELS = 256 };

/// A first look is this many levels coarser, and so a sixteenth of the work.
#define FIRST_LOOK_LEVELS 2

/// Until a view is covered, sheets this many levels finer or coarser stand in.
#define MOST_LEVELS_APART 6

ui_point map_point(const map_view *view, double x, double y) {
    return (ui_point){(float)(view->box.x + view->box.width / 2 + (x - view->x) / view->scale),
                      (float)(view->box.y + view->box.height / 2 - (y - view->y) / view->scale)};
}

void map_place(const map_view *view, ui_point point, double *x, double *y) {
    *x = view->x + (point.x - view->box.x - view->box.width / 2) * view->scale;
    *y = view->y - (point.y - view->box.y - view->box.height / 2) * view->scale;
}

// On the errand's thread.

static esk_status draw_heights(const esk_world *world, const esk_grid *window, const struct chart_job *job,
                               esk_error *error) {
    float *heights = resize(NULL, (size_t)SHEET_PIXELS * SHEET_PIXELS, sizeof *heights);
    const esk_status status = esk_sample_grid(world, job->subject.layer, window, heights, error);
    const esk_layer *layer = esk_world_find_layer(world, job->subject.layer, NULL);
    const esk_interval range = job->style.range;
    for (size_t n = 0; status == ESK_OK && n < (size_t)SHEET_PIXELS * SHEET_PIXELS; n++) {
        const float height = heights[(SHEET_PIXELS - 1 - n / SHEET_PIXELS) * SHEET_PIXELS + n % SHEET_PIXELS];
        const uint32_t grey = 0x010101U * byte_of((height - range.low) / (range.high - range.low));
        store_color(job->subject.is_tinted ? esk_false_color(layer, range, height) : grey, job->pixels + 3 * n);
    }
    free(heights);
    return status;
}

static esk_status fit_style(const esk_world *world, struct chart_job *job, esk_progress progress, esk_error *error) {
    job->style = (esk_map_style)ESK_MAP_STYLE_DEFAULT;
    job->style.layer = job->subject.layer, job->style.has_contours = job->subject.has_contours;
    esk_grid window = fitting_window(job->subject.home);
    window.progress = progress;
    TRY(esk_fit_map_style(world, &window, &job->style, error));
    if (job->subject.is_tinted)
        job->style.range = job->subject.range;
    job->style_edition = job->sheet.edition;
    return ESK_OK;
}

static esk_status draw_sheet(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    struct chart_job *job = user;
    if (job->style_edition != job->sheet.edition)
        TRY(fit_style(world, job, progress, error));
    const bool has_sprites = job->subject.look == LOOK_SPRITES;
    const int cells = has_sprites ? SHEET_PIXELS / ESK_TILE_PIXELS : SHEET_PIXELS;
    esk_grid window = ESK_GRID_DEFAULT;
    window.i0 = job->sheet.i * cells, window.j0 = job->sheet.j * cells;
    window.nx = window.ny = cells + has_sprites; // Samples are the corners of tiles, and the centres of pixels.
    window.step = ldexp(1, job->sheet.level) / cells;
    window.x_offset = window.y_offset = has_sprites ? 0 : window.step / 2;
    window.detail = has_sprites ? window.step : 2 * window.step;
    window.progress = progress;
    if (has_sprites)
        return esk_draw_tile_map(world, &window, &job->style, job->pixels, error);

    esk_map_style style = job->style;
    style.contour_interval *= fmin(window.step / exp2(round(log2(fitting_window(job->subject.home).step))), 1);
    return job->subject.look == LOOK_HEIGHTS ? draw_heights(world, &window, job, error)
                                             : esk_draw_map(world, &window, &style, job->pixels, error);
}

// On the window's thread.

static chart_sheet *find_sheet(charts *maps, chart_sheet key) {
    for (chart_sheet *sheet = maps->sheets; sheet < maps->sheets + maps->sheet_count; sheet++)
        if (sheet->level == key.level && sheet->i == key.i && sheet->j == key.j)
            return sheet;
    return NULL;
}

/// A new place, or else that of the sheet that has been out of view longest.
static chart_sheet *place_for_sheet(charts *maps) {
    chart_sheet *place = &maps->sheets[0];
    if (maps->sheet_count < MOST_SHEETS)
        return &maps->sheets[maps->sheet_count++];
    for (chart_sheet *sheet = place; sheet < maps->sheets + MOST_SHEETS; sheet++)
        place = sheet->last_need < place->last_need ? sheet : place;
    return place;
}

static void keep_sheet(charts *maps) {
    chart_sheet made = maps->job.sheet, *place = find_sheet(maps, made);
    place = place ? place : place_for_sheet(maps);
    made.texture = place->texture, made.last_need = maps->turn;
    *place = made;
    upload_picture(&place->texture, maps->job.pixels, SHEET_PIXELS, maps->job.subject.look == LOOK_SPRITES);
}

/// Marks the sheets of a level that are in view, and finds the one nearest the middle that is missing or out of date.
static bool find_wanted_sheet(charts *maps, const map_view *view, int level, chart_sheet *wanted) {
    const double side = ldexp(1, level), x = view->x / side, y = view->y / side;
    const double across = view->box.width / 2 * view->scale / side, up = view->box.height / 2 * view->scale / side;
    const double last = floor(ESK_MAX_COORDINATE / side - 0.25); // A map reads a little beyond its window.
    double nearest = INFINITY;
    for (int64_t j = (int64_t)fmax(floor(y - up), -last); (double)j < fmin(y + up, last); j++)
        for (int64_t i = (int64_t)fmax(floor(x - across), -last); (double)i < fmin(x + across, last); i++) {
            const chart_sheet key = {.level = level, .i = i, .j = j, .edition = maps->edition};
            chart_sheet *sheet = find_sheet(maps, key);
            if (sheet)
                sheet->last_need = maps->turn;
            const double distance = hypot((double)i + 0.5 - x, (double)j + 0.5 - y);
            if ((!sheet || sheet->edition != maps->edition) && distance < nearest)
                *wanted = key, nearest = distance;
        }
    return isfinite(nearest);
}

static bool are_one_subject(const chart_subject *a, const chart_subject *b) {
    return a->look == b->look && strcmp(a->layer, b->layer) == 0 && a->is_tinted == b->is_tinted &&
           a->range.low == b->range.low && a->range.high == b->range.high && a->has_contours == b->has_contours &&
           a->home.side == b->home.side;
}

/// A map's pixel is 0.7 to 1.4 of the screen's. A sprite's is 1.4 to 2.8 points, so that it can be made out.
static int level_for(const map_view *view, chart_look look) {
    const double finest = fminf(ui_scale(), 2048 / fmaxf(view->box.width, view->box.height));
    return (int)lround(log2(SHEET_PIXELS * view->scale / (look == LOOK_SPRITES ? 2 : finest)));
}

bool charts_advance(charts *maps, shared_world *world, const chart_subject *subject, const map_view *view) {
    errand *runner = &maps->runner;
    if (errand_is_back(runner) && runner->error.status == ESK_OK)
        keep_sheet(maps);
    else if (!runner->is_out && !runner->is_cancelled && maps->job.sheet.edition == maps->edition)
        maps->problem = runner->error;
    if (world->version != maps->world_version || !are_one_subject(subject, &maps->subject)) {
        maps->world_version = world->version, maps->subject = *subject;
        maps->edition++, maps->problem = (esk_error){0};
        if (maps->job.sheet.level <= maps->level) // A first look is let finish, so that a dragged slider shows.
            errand_cancel(runner);
    }
    maps->turn++;
    maps->level = level_for(view, subject->look);
    chart_sheet wanted;
    if (maps->problem.status != ESK_OK || !find_wanted_sheet(maps, view, maps->level, &wanted))
        return false;
    if (subject->look != LOOK_SPRITES)
        find_wanted_sheet(maps, view, maps->level + FIRST_LOOK_LEVELS, &wanted);
    if (!runner->is_out) {
        maps->job.pixels = resize(maps->job.pixels, (size_t)SHEET_PIXELS * SHEET_PIXELS, 3);
        maps->job.subject = maps->subject, maps->job.sheet = wanted;
        errand_send(runner, world, draw_sheet, &maps->job);
    }
    return true;
}

static ui_box box_of_sheet(const chart_sheet *sheet, const map_view *view) {
    const double side = ldexp(1, sheet->level), west = (double)sheet->i * side, south = (double)sheet->j * side;
    const ui_point from = map_point(view, west, south + side), to = map_point(view, west + side, south);
    return (ui_box){from.x, from.y, to.x - from.x, to.y - from.y};
}

typedef struct shown_sheet {
    double rank;
    ui_box box;
    unsigned texture;
} shown_sheet;

/// The highest is drawn on top: the newest, then the nearest to `level`, then the finer. No two that overlap are equal.
static double rank_of(const chart_sheet *sheet, int level) {
    return (MOST_LEVELS_APART + 1.0) * sheet->edition - fabs(sheet->level - level + 0.25);
}

static int by_rank(const void *a, const void *b) {
    const double first = ((const shown_sheet *)a)->rank, second = ((const shown_sheet *)b)->rank;
    return (first > second) - (first < second);
}

/// Whether the sheets of the level that suits the view cover it, so that no others need be drawn.
static bool is_covered(const charts *maps, const map_view *view) {
    const ui_box all = view->box;
    float area = 0;
    for (const chart_sheet *sheet = maps->sheets; sheet < maps->sheets + maps->sheet_count; sheet++) {
        const ui_box box = box_of_sheet(sheet, view);
        if (sheet->level == maps->level && sheet->edition == maps->edition)
            area += fmaxf(fminf(box.x + box.width, all.x + all.width) - fmaxf(box.x, all.x), 0) *
                    fmaxf(fminf(box.y + box.height, all.y + all.height) - fmaxf(box.y, all.y), 0);
    }
    return area >= all.width * all.height - 1;
}

void charts_draw(const charts *maps, const map_view *view) {
    shown_sheet shown[MOST_SHEETS];
    size_t count = 0;
    const int most_apart = is_covered(maps, view) ? 0 : MOST_LEVELS_APART;
    for (const chart_sheet *sheet = maps->sheets; sheet < maps->sheets + maps->sheet_count; sheet++) {
        const ui_box box = box_of_sheet(sheet, view), all = view->box;
        const int apart = abs(sheet->level - maps->level);
        if (apart <= most_apart && box.x < all.x + all.width && box.x + box.width > all.x &&
            box.y < all.y + all.height && box.y + box.height > all.y)
            shown[count++] = (shown_sheet){rank_of(sheet, maps->level), box, sheet->texture};
    }
    qsort(shown, count, sizeof *shown, by_rank);
    ui_fill(view->box, COLOR_WELL, 0);
    ui_begin_clip(view->box);
    for (size_t n = 0; n < count; n++)
        ui_image(shown[n].texture, shown[n].box);
    ui_end_clip();
}

void charts_release(charts *maps) {
    errand_recall(&maps->runner);
    for (size_t n = 0; n < maps->sheet_count; n++)
        glDeleteTextures(1, &maps->sheets[n].texture);
    free(maps->job.pixels);
}
