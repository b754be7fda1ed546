// Questions that must be answered before anything else, and the list of keys.
#include "../../cli/system.h"
#include "files.h"
#include "panels/panels.h"

#include <dirent.h>

#define MOST_LISTED_FILES 12

typedef struct key_row {
    const char *keys, *meaning; ///< A heading has no meaning.
} key_row;

static const key_row moving_keys[] = {
    {"Moving", NULL},
    {"1 2 3 4 5", "Orbit, fly, walk, map, sprites"},
    {"Drag", "Orbit, look, or pan a map"},
    {"Right or Shift drag", "Pan"},
    {"Scroll, + −", "Zoom; in flight, speed"},
    {"Sideways scroll", "Turn"},
    {"Shift scroll", "Pan"},
    {"Double-click", "Go there"},
    {"W A S D", "Move; faster with Shift"},
    {"Q E", "Sink and rise"},
    {"Arrows", "Turn and tilt"},
    {"Space", "Jump"},
    {"F", "Take in the whole"},
};

static const key_row working_keys[] = {
    {"Working", NULL},
    {"G", "Generate, with a new seed"},
    {"B, [ ]", "Brush, and its size"},
    {"P", "Height profile"},
    {"Alt drag", "Orbit, with a tool in hand"},
    {"Esc", "Leave a tool or the editor"},
    {"M", "Small map"},
    {"H", "Hide the panels"},
    {"Ctrl+Z, Ctrl+Y", "Undo and redo"},
    {"Ctrl+S, Ctrl+O", "Save and open"},
    {"Ctrl and + −", "Larger or smaller panels"},
    {"F12", "Save a picture"},
    {"Ctrl+Q", "Quit"},
};

static void draw_keys(const key_row *rows, size_t count, ui_box box) {
    const float height = box.height / (float)count, split = 0.42F * box.width;
    for (size_t n = 0; n < count; n++) {
        const float y = box.y + height * (float)n;
        write_in((ui_box){box.x, y, split, height}, rows[n].meaning ? FACE_PLAIN : FACE_BOLD,
                 rows[n].meaning ? COLOR_ACCENT : COLOR_TEXT, 0, rows[n].keys);
        if (rows[n].meaning)
            write_in((ui_box){box.x + split, y, box.width - split, height}, FACE_PLAIN, COLOR_TEXT, 0, rows[n].meaning);
    }
}

static void dismiss(studio *app) {
    app->dialog = DIALOG_NONE, app->departure = DEPART_NOT;
}

/// Shows up to three buttons, at the right. Returns the number of the one that was chosen, counted from 1, or 0. Enter
/// stands for the first if `has_default`, and Esc for the last.
static int answer(const studio *app, const char *first, const char *second, const char *last, bool has_default) {
    const char *const labels[] = {first, second, last};
    float width = -UI_GAP;
    for (size_t n = 0; n < COUNT(labels); n++)
        width += labels[n] ? button_width(labels[n]) + 2 * UI_GAP + UI_GAP : 0;
    ui_space(0, UI_GAP);
    const ui_box room = ui_room();
    ui_move_to((ui_point){room.x + room.width - width, room.y});
    int chosen = 0;
    for (int n = 2; n >= 0; n--) {
        if (!labels[n])
            continue;
        if (button(labels[n], n == 0 && has_default ? BUTTON_MAIN : BUTTON_PLAIN, button_width(labels[n]) + 2 * UI_GAP))
            chosen = n + 1;
        ui_beside(UI_GAP);
    }
    const SDL_Keycode key = app->input.key;
    return key == SDLK_ESCAPE ? 3 : has_default && (key == SDLK_RETURN || key == SDLK_KP_ENTER) ? 1 : chosen;
}

static void show_keys(studio *app, bool is_new) {
    const size_t rows = COUNT(moving_keys);
    ui_box box = ui_space(ui_room().width, 22 * (float)rows);
    box.width = floorf(box.width / 2);
    draw_keys(moving_keys, COUNT(moving_keys), box);
    box.x += box.width + UI_GAP;
    draw_keys(working_keys, COUNT(working_keys), box);
    if (answer(app, "Close", NULL, NULL, true) || (!is_new && app->input.text[0] == '?'))
        dismiss(app);
}

static void show_path(studio *app, bool is_new) {
    if (is_new)
        ui_focus_next();
    bare_field("Where", app->typed_path, sizeof app->typed_path, ui_room().width);
}

static int is_openable(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    if (entry->d_type == DT_DIR)
        return entry->d_name[0] != '.' || strcmp(entry->d_name, "..") == 0;
    return extension && (SDL_strcasecmp(extension, ".esk") == 0 || esk_is_elevation_file(entry->d_name));
}

/// Lists what the typed path could go on to. A click on a folder goes into it, and one on a file chooses it.
static bool browse(char path[PATH_MAX]) {
    char folder[PATH_MAX];
    const size_t length = (size_t)(last_part(path) - path);
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)length, path);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_openable, alphasort);
    bool is_chosen = false;
    for (int n = 0, listed = 0; n < count; free(entries[n++])) {
        char name[NAME_MAX + 2];
        (void)snprintf(name, sizeof name, "%s%s", entries[n]->d_name, entries[n]->d_type == DT_DIR ? "/" : "");
        if (strncmp(name, path + length, strlen(path + length)) != 0 || ++listed > MOST_LISTED_FILES + 1)
            continue;
        if (listed > MOST_LISTED_FILES) {
            paragraph(FACE_PLAIN, COLOR_FAINT, "Type the start of a name to see the rest.");
        } else if (list_item(name, NULL, false)) {
            SDL_strlcpy(path + length, name, PATH_MAX - length);
            is_chosen = entries[n]->d_type != DT_DIR;
        }
    }
    free(entries);
    return is_chosen;
}

static void show_open(studio *app, bool is_new) {
    heading("Open a recipe or an elevation file");
    show_path(app, is_new);
    const bool is_chosen = browse(app->typed_path);
    const int chosen = answer(app, "Open", NULL, "Cancel", true);
    if (is_chosen || chosen)
        dismiss(app);
    if (is_chosen || chosen == 1)
        depart(app, DEPART_TO_FILE, app->typed_path);
}

static void show_save_as(studio *app, bool is_new) {
    heading("Save the recipe as");
    show_path(app, is_new);
    const int chosen = answer(app, "Save it", NULL, "Cancel", true);
    if (chosen == 1)
        save_work_as(app, false);
    else if (chosen)
        dismiss(app);
}

static void show_replace(studio *app) {
    const bool is_export = app->dialog == DIALOG_REPLACE_EXPORT;
    heading("Replace it?");
    paragraph(FACE_PLAIN, COLOR_DIM, "%s is there already.", is_export ? app->order.path : app->typed_path);
    const int chosen = answer(app, "Replace", NULL, "Cancel", false);
    if (chosen == 1 && !is_export)
        save_work_as(app, true);
    else if (chosen)
        dismiss(app);
    if (chosen == 1 && is_export)
        begin_export(app, true);
}

static void show_unsaved(studio *app) {
    const bool has_work = has_unsaved_work(app);
    heading(has_work ? "Save your work?" : "Stop the export?");
    if (has_work)
        paragraph(FACE_PLAIN, COLOR_DIM, "The changes to %s have not been saved.", short_name(app));
    if (app->exporter.runner.is_out && app->departure == DEPART_TO_CLOSE)
        paragraph(FACE_PLAIN, COLOR_DIM, "An export is under way, and closing will cancel it.");
    const int chosen = answer(app, has_work ? "Save it" : NULL, has_work ? "Discard" : "Close", "Cancel", has_work);
    if (chosen == 1)
        save_work(app);
    else if (chosen == 2)
        depart_now(app);
    else if (chosen)
        dismiss(app);
}

static void show_conflict(studio *app) {
    heading("The file has changed");
    paragraph(FACE_PLAIN, COLOR_DIM,
              "%s was saved from outside, and you have unsaved changes here. If you take the file's text, Undo brings "
              "yours back. If you keep yours, saving will replace the file's.",
              short_name(app));
    const int chosen = answer(app, "Take the file's", NULL, "Keep mine", true);
    if (chosen)
        dismiss(app);
    if (chosen == 1)
        reload_recipe(app, true);
}

void show_dialog(studio *app) {
    const dialog shown = app->dialog;
    if (shown == DIALOG_NONE || !ui_begin_dialog("dialog", shown == DIALOG_KEYS ? 700 : 420))
        return;
    const bool is_new = app->is_dialog_new;
    app->is_dialog_new = false;
    switch (shown) {
    case DIALOG_KEYS: show_keys(app, is_new); break;
    case DIALOG_OPEN: show_open(app, is_new); break;
    case DIALOG_SAVE_AS: show_save_as(app, is_new); break;
    case DIALOG_UNSAVED: show_unsaved(app); break;
    case DIALOG_CONFLICT: show_conflict(app); break;
    default: show_replace(app);
    }
    if (app->dialog == DIALOG_NONE)
        ui_close_popup();
    ui_end_popup();
}
