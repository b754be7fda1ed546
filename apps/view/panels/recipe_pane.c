// The editor on the screen: coloured text, line numbers, and a mistake shown under its line.
#include "panels/panels.h"

#define ROW_HEIGHT 19.0F
#define GUTTER_WIDTH 40.0F
#define BAR_WIDTH 10.0F
#define WHEEL_ROWS 3
#define ADVICE_HEIGHT 66.0F

/// Typing is compiled once it has paused for this many seconds.
#define TYPING_PAUSE 0.35

#define COLOR_COMMENT 0x7c8794ffU
#define COLOR_NUMBER 0xf0c078ffU
#define COLOR_STRING 0xa8cf8effU
#define COLOR_OP 0x7fc0ecffU

typedef struct pane {
    studio *app;
    const char *text;
    ui_box box;
    float letter_width;
    size_t problem_row;   ///< The last row of the line with a mistake; SIZE_MAX if there is none.
    float problem_height; ///< Of the message under it.
    char problem[1024];
} pane;

bool is_problem_in_text(const studio *app) {
    const esk_error *problem = &app->live.problem;
    const size_t length = strlen(app->document.name);
    return problem->status != ESK_OK && problem->line > 0 &&
           strncmp(problem->message, app->document.name, length) == 0 && problem->message[length] == ':';
}

void describe_problem(const studio *app, char *text, size_t size) {
    const char *cause = app->live.problem.message;
    if (!is_problem_in_text(app)) {
        SDL_strlcpy(text, cause, size);
        return;
    }
    cause += strlen(app->document.name);
    cause += strspn(cause, ":0123456789");
    cause += *cause == ' ';
    const char *remedy = strchr(cause, '\n');
    for (int quoted = 0; remedy && quoted < 2; quoted++)
        remedy = strchr(remedy + 1, '\n');
    (void)snprintf(text, size, "%.*s%s", (int)strcspn(cause, "\n"), cause, remedy ? remedy : "");
}

static float problem_wrap(const pane *view) {
    return view->box.width - GUTTER_WIDTH - BAR_WIDTH - 2 * UI_GAP;
}

/// A mistake that has no line here goes under the first.
static void place_problem(pane *view) {
    const studio *app = view->app;
    view->problem_row = SIZE_MAX;
    if (app->live.problem.status == ESK_OK || app->live.text_version != app->document.text_version)
        return;
    const int line = is_problem_in_text(app) ? app->live.problem.line : 1;
    for (size_t row = 0; row < app->editor.row_count && app->editor.rows[row].line <= line; row++)
        view->problem_row = row;
    describe_problem(app, view->problem, sizeof view->problem);
    view->problem_height = ceilf(ui_measure(FACE_PLAIN, view->problem, NULL, problem_wrap(view)).y) + 3 * UI_GAP;
}

/// From the top of the text.
static float top_of_row(const pane *view, size_t row) {
    return UI_GAP + ROW_HEIGHT * (float)row + (row > view->problem_row ? view->problem_height : 0);
}

static ui_point point_of(const pane *view, size_t row, size_t place) {
    const editor *pen = &view->app->editor;
    return (ui_point){view->box.x + GUTTER_WIDTH +
                          view->letter_width * (float)column_in_row(view->text, &pen->rows[row], place),
                      view->box.y + top_of_row(view, row) - roundf(pen->scroll)};
}

static size_t row_at(const pane *view, float y) {
    const editor *pen = &view->app->editor;
    size_t row = 0;
    while (row + 1 < pen->row_count && top_of_row(view, row + 1) <= y - view->box.y + pen->scroll)
        row++;
    return row;
}

static void follow_mouse(const pane *view, const ui_touch *touch) {
    editor *pen = &view->app->editor;
    pen->scroll -= WHEEL_ROWS * ROW_HEIGHT * touch->wheel.y;
    if (!touch->is_held || (touch->is_double && !touch->is_pressed))
        return;
    const int column = (int)lroundf((touch->at.x - view->box.x - GUTTER_WIDTH) / view->letter_width);
    pen->caret = place_in_row(view->text, &pen->rows[row_at(view, touch->at.y)], column);
    pen->has_focus = true, pen->must_show_caret = touch->moved.y != 0;
    if (touch->is_pressed && !view->app->input.has_shift)
        pen->anchor = pen->caret;
    if (touch->is_double)
        editor_select_word(pen, &view->app->document);
    document_end_step(&view->app->document);
}

static void scroll(const pane *view) {
    editor *pen = &view->app->editor;
    const float height = view->box.height, whole = top_of_row(view, pen->row_count) + ROW_HEIGHT;
    ui_move_to((ui_point){view->box.x + view->box.width - BAR_WIDTH, view->box.y});
    const ui_touch bar = ui_area("bar", BAR_WIDTH, height);
    pen->scroll += bar.moved.y * whole / height;
    if (pen->must_show_caret) {
        const float top = top_of_row(view, editor_row_of(pen, pen->caret));
        pen->scroll = fminf(fmaxf(pen->scroll, top + 4 * ROW_HEIGHT - height), top - UI_GAP);
        pen->must_show_caret = false;
    }
    pen->scroll = fmaxf(fminf(pen->scroll, whole - height), 0);
    if (whole > height)
        ui_fill((ui_box){bar.box.x + 2, bar.box.y + height * pen->scroll / whole, BAR_WIDTH - 4,
                         fmaxf(height * height / whole, BAR_WIDTH)},
                bar.is_hovered || bar.is_held ? COLOR_FAINT : COLOR_HOVER, 3);
}

/// The colour of the token that begins at `at`, which ends within its line.
static uint32_t read_token(const char *at, size_t *length) {
    *length = 1;
    if (*at == '#') {
        *length = strcspn(at, "\n");
        return COLOR_COMMENT;
    }
    if (is_quote(*at)) {
        *length = length_to_closing_quote(at);
        *length += at[*length] == *at;
        return COLOR_STRING;
    }
    if (!is_word_byte(*at))
        return COLOR_DIM;
    const bool is_number = SDL_isdigit((unsigned char)*at);
    while (is_word_byte(at[*length]) || (is_number && (at[*length] == '.' || at[*length] == '%')))
        ++*length;
    return is_number ? COLOR_NUMBER : at[*length] == '(' ? COLOR_OP : at[*length] == ':' ? COLOR_DIM : COLOR_TEXT;
}

/// Each character is put in its own column, whatever its width in the face.
static void draw_letters(const pane *view, size_t index) {
    const text_row *rows = view->app->editor.rows, *row = &rows[index];
    size_t first = index;
    while (rows[first].indent > 0)
        first--;
    ui_point place = point_of(view, index, row->begin);
    place.y += 1;
    for (size_t at = rows[first].begin, length; at < row->end; at += length) {
        const uint32_t color = read_token(view->text + at, &length);
        for (size_t letter = SDL_max(at, row->begin), next; letter < SDL_min(at + length, row->end); letter = next) {
            next = step_character(view->text, letter, 1);
            if (view->text[letter] != '\t')
                ui_write(FACE_CODE, place, color, view->text + letter, view->text + next, 0);
            place.x += view->letter_width;
        }
    }
}

static void draw_row(const pane *view, size_t index) {
    const editor *pen = &view->app->editor;
    const text_row *row = &pen->rows[index];
    const float y = point_of(view, index, row->begin).y;
    const bool is_wrong = view->problem_row != SIZE_MAX && is_problem_in_text(view->app) &&
                          row->line == pen->rows[view->problem_row].line;
    if (is_wrong)
        ui_fill((ui_box){view->box.x, y, view->box.width - BAR_WIDTH, ROW_HEIGHT}, COLOR_ERROR - 0xdc, 0);
    const size_t begin = SDL_min(pen->caret, pen->anchor), end = SDL_max(pen->caret, pen->anchor);
    if (begin < end && begin <= row->end && end > row->begin) {
        const float from = point_of(view, index, begin).x, to = point_of(view, index, end).x;
        ui_fill((ui_box){from, y, to - from + (end > row->end ? 4.0F : 0.0F), ROW_HEIGHT}, COLOR_WATER - 0xb0, 0);
    }
    char number[16];
    (void)snprintf(number, sizeof number, "%d", row->line);
    if (row->indent == 0)
        write_in((ui_box){view->box.x, y, GUTTER_WIDTH - 10, ROW_HEIGHT}, FACE_CODE,
                 is_wrong ? COLOR_ERROR : COLOR_FAINT, 1, number);
    draw_letters(view, index);
}

static void draw_problem(const pane *view) {
    const studio *app = view->app;
    const float y = point_of(view, view->problem_row, 0).y + ROW_HEIGHT + UI_GAP / 2;
    const ui_box box = {view->box.x + GUTTER_WIDTH, y, problem_wrap(view) + 2 * UI_GAP, view->problem_height - UI_GAP};
    ui_fill(box, 0x4a2426ff, UI_ROUNDING);
    ui_write(FACE_PLAIN, (ui_point){box.x + UI_GAP, y + UI_GAP}, 0xffd2ccff, view->problem, NULL, problem_wrap(view));
    char told[1100];
    (void)snprintf(told, sizeof told, "%d: %s", app->editor.rows[view->problem_row].line, view->problem);
    register_add("mistake", box, told);
    if (!is_problem_in_text(app))
        return;
    editor finder = app->editor;
    editor_go_to(&finder, &app->document, app->live.problem.line, app->live.problem.column);
    editor_select_word(&finder, &app->document);
    const size_t row = editor_row_of(&finder, finder.anchor);
    const ui_point from = point_of(view, row, finder.anchor), to = point_of(view, row, finder.caret);
    ui_fill((ui_box){from.x, from.y + ROW_HEIGHT - 2, fmaxf(to.x - from.x, view->letter_width), 2}, COLOR_ERROR, 0);
}

static void draw_text(const pane *view) {
    const editor *pen = &view->app->editor;
    const size_t last = row_at(view, view->box.y + view->box.height);
    for (size_t row = row_at(view, view->box.y); row <= last; row++)
        draw_row(view, row);
    if (view->problem_row != SIZE_MAX)
        draw_problem(view);
    const ui_point caret = point_of(view, editor_row_of(pen, pen->caret), pen->caret);
    if (pen->has_focus)
        ui_fill((ui_box){caret.x - 1, caret.y, 2, ROW_HEIGHT}, COLOR_ACCENT, 0);
}

static advice advice_at_caret(const studio *app) {
    const editor *pen = &app->editor;
    advice told = advise(document_now(&app->document)->text, pen->caret, app->live.base);
    told.completion_count *= pen->has_focus && pen->caret == pen->anchor;
    return told;
}

/// Returns whether the text has changed.
static bool follow_keys(studio *app) {
    const advice told = app->input.key == SDLK_TAB && !app->input.has_alt ? advice_at_caret(app) : (advice){0};
    if (told.completion_count == 0)
        return editor_type(&app->editor, &app->document, &app->input);
    editor_insert(&app->editor, &app->document, told.completions[0] + told.typed);
    return true;
}

void show_recipe(studio *app, ui_box box) {
    editor *pen = &app->editor;
    box.height -= ADVICE_HEIGHT;
    pane view = {.app = app, .box = box, .letter_width = ui_measure(FACE_CODE, "0", NULL, 0).x};
    const int columns = (int)((box.width - GUTTER_WIDTH - BAR_WIDTH) / view.letter_width);
    pen->page_rows = (int)(box.height / ROW_HEIGHT) - 1;
    editor_wrap(pen, &app->document, columns);
    if (pen->has_focus && !ui_has_keyboard() && follow_keys(app)) {
        app->quiet_until = wall_seconds() + TYPING_PAUSE;
        editor_wrap(pen, &app->document, columns);
    }
    view.text = document_now(&app->document)->text;
    place_problem(&view);
    pen->must_show_caret |= pen->has_focus && !pen->shows_problem && view.problem_row != SIZE_MAX;
    pen->shows_problem = view.problem_row != SIZE_MAX;

    ui_begin_panel("recipe", box, PANEL_BARE);
    ui_fill(box, COLOR_WELL, 0);
    const ui_touch touch = ui_area("text", box.width - BAR_WIDTH, box.height);
    register_add("text", touch.box, view.text);
    point_with(touch, SDL_SYSTEM_CURSOR_IBEAM);
    follow_mouse(&view, &touch);
    scroll(&view);
    draw_text(&view);
    ui_end_panel();
    const advice told = advice_at_caret(app);
    show_advice(&told, (ui_box){box.x, box.y + box.height, box.width, ADVICE_HEIGHT});
}
