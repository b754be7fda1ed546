#include "files.h"

#include "../cli/numbers.h"
#include "../cli/program.h"
#include "../cli/system.h"

const char *short_name(const studio *app) {
    return last_part(app->document.name);
}

void name_beside(const studio *app, const char *ending, char path[PATH_MAX]) {
    const char *name = app->document.name, *dot = strrchr(short_name(app), '.');
    (void)snprintf(path, PATH_MAX, "%.*s%s", (int)SDL_min(dot ? (size_t)(dot - name) : strlen(name), PATH_MAX / 2),
                   name, ending);
}

void unused_name_beside(const studio *app, const char *tag, const char *extension, char path[PATH_MAX]) {
    int number = 1;
    do {
        char ending[64];
        if (number == 1)
            (void)snprintf(ending, sizeof ending, "%s%s", tag, extension);
        else
            (void)snprintf(ending, sizeof ending, "%s-%d%s", tag, number, extension);
        name_beside(app, ending, path);
        number++;
    } while (file_exists(path));
}

/// As a shell would, takes "~/" for the home folder.
static void expand_home(char path[PATH_MAX]) {
    char expanded[PATH_MAX];
    const char *home = getenv("HOME");
    if (home && strncmp(path, "~/", 2) == 0 && snprintf(expanded, PATH_MAX, "%s%s", home, path + 1) < PATH_MAX)
        memcpy(path, expanded, PATH_MAX);
}

// The brushes' strokes.

static void mark_edits_saved(studio *app, const char *path) {
    live_world_share(&app->live);
    SDL_strlcpy(app->saved_edits, esk_world_describe(app->live.edited->world)->fingerprint, sizeof app->saved_edits);
    if (path != app->edits_path)
        SDL_strlcpy(app->edits_path, path, sizeof app->edits_path);
    watch_begin(&app->edits_watch, path);
}

static esk_status read_edits(studio *app, const char *path, esk_error *error) {
    esk_edits_destroy(app->opened_edits);
    app->opened_edits = NULL;
    TRY(esk_edits_create(app->live.base, &app->opened_edits, error));
    TRY(esk_edits_read_file(app->opened_edits, path, error));
    document_end_step(&app->document);
    const bool has_history = app->document.step_count > 1;
    for (size_t n = 0; n < esk_edits_count(app->opened_edits); n++)
        document_add_edit(&app->document, esk_edits_at(app->opened_edits, n));
    document_end_step(&app->document);
    if (!has_history)
        document_forget_history(&app->document);
    (void)live_world_follow(&app->live, &app->document); // Which only adds to its list.
    mark_edits_saved(app, path);
    return ESK_OK;
}

/// Returns false, with the reason, if there is a file that cannot be read for this world.
static bool try_edits_beside(studio *app, esk_error *error) {
    char path[PATH_MAX];
    name_beside(app, ".edits", path);
    app->awaits_edits = app->document.has_file && file_exists(path);
    if (!app->awaits_edits || app->live.problem.status != ESK_OK)
        return true;
    if (read_edits(app, path, error) != ESK_OK)
        return false;
    app->awaits_edits = false;
    studio_say(app, NEWS_GOOD, "With the brushes' strokes in %s.", path);
    return true;
}

static void read_edits_beside(studio *app) {
    esk_error error;
    if (!try_edits_beside(app, &error))
        studio_say(app, NEWS_BAD, "%s", error.message);
}

void read_awaited_edits(studio *app) {
    app->awaits_edits &= !app->document.edits;
    if (app->awaits_edits)
        (void)try_edits_beside(app, NULL);
}

/// An edits file belongs to one world, so a change of the recipe leaves it to be saved too.
static bool has_unsaved_edits(const studio *app) {
    if (!*app->saved_edits)
        return document_now(&app->document)->edit_count > 0;
    return document_now(&app->document)->edit_count != app->live.shared_edit_count ||
           strcmp(app->saved_edits, esk_world_describe(app->live.edited->world)->fingerprint) != 0;
}

/// Strokes that have no file yet, or whose file has been written from outside, get a name that no file has.
static esk_status save_edits(studio *app, esk_error *error) {
    char path[PATH_MAX];
    SDL_strlcpy(path, app->edits_path, sizeof path);
    if (!*path || (file_exists(path) && watch_is_stale(&app->edits_watch, path)))
        unused_name_beside(app, "", ".edits", path);
    TRY(esk_edits_write_file(app->live.edits, path, error));
    mark_edits_saved(app, path);
    return ESK_OK;
}

// Opening.

static void begin_work(studio *app) {
    app->must_survey = true, app->awaits_edits = false;
    live_world_offer(&app->live, NULL);
    app->edits_path[0] = app->saved_edits[0] = app->order.path[0] = '\0';
    esk_edits_destroy(app->opened_edits);
    app->opened_edits = NULL;
    app->editor.caret = app->editor.anchor = 0, app->editor.scroll = 0;
    app->news_kind = NEWS_NONE;
}

static bool is_file(const char *path) {
    const path_kind kind = look_at(path).kind;
    return kind != FILE_IS_MISSING && kind != FILE_IS_FOLDER;
}

/// A recipe file is read as text, so that one with a mistake can be mended. Anything else is opened as a world, and
/// `*world` is then set, and the document has the recipe that it stands for.
static esk_status open_document(studio *app, const cli_call *call, esk_world **world, esk_error *error) {
    *world = NULL;
    if (!call->expression && is_file(call->source) && !esk_is_elevation_file(call->source))
        return document_open(&app->document, call->source, error);
    TRY(open_unedited_world(call, world, error));
    document_begin(&app->document, esk_world_describe(*world)->name, esk_world_describe(*world)->text);
    return ESK_OK;
}

static esk_status open_served_world(studio *app, esk_world **world, esk_error *error) {
    const cli_call *call = app->call;
    if (call->given[OPTION_SEED] || call->given[OPTION_SET])
        return REFUSE(error, "--seed and --set are for the server, which has the recipe");
    TRY(link_open(call->source, !call->view.screenshot, &app->link, error));
    TRY(link_world(app->link, &call->world_options, world, error));
    document_begin(&app->document, esk_world_describe(*world)->name, esk_world_describe(*world)->text);
    app->served_text_version = app->document.text_version;
    return ESK_OK;
}

esk_status open_first_world(studio *app, esk_error *error) {
    const cli_call *call = app->call;
    esk_world *world;
    TRY(!call->expression && is_url(call->source) ? open_served_world(app, &world, error)
                                                  : open_document(app, call, &world, error));
    begin_work(app);
    if (world)
        TRY(live_world_adopt(&app->live, world, &app->document, error));
    (void)live_world_follow(&app->live, &app->document);
    const esk_error *problem = &app->live.problem;
    const bool is_in_text = problem->line > 0 && strncmp(problem->message, call->source, strlen(call->source)) == 0;
    if (problem->status != ESK_OK && (call->view.screenshot || call->edits_file || !is_in_text)) {
        *error = *problem;
        return error->status;
    }
    app->tab = problem->status == ESK_OK ? TAB_CONTROLS : TAB_RECIPE;
    if (call->edits_file && (call->view.screenshot || file_exists(call->edits_file)))
        return read_edits(app, call->edits_file, error);
    if (call->edits_file)
        SDL_strlcpy(app->edits_path, call->edits_file, sizeof app->edits_path);
    else if (!call->view.screenshot)
        read_edits_beside(app);
    return ESK_OK;
}

static esk_status open_destination(studio *app, departure kind, esk_error *error) {
    if (kind == DEPART_TO_PRESET) {
        document_begin(&app->document, app->destination, esk_preset_find(app->destination)->text);
        return ESK_OK;
    }
    expand_home(app->destination);
    const cli_call call = {.source = app->destination, .world_options = ESK_WORLD_OPTIONS_DEFAULT};
    esk_world *world;
    TRY(open_document(app, &call, &world, error));
    esk_world_destroy(world); // The live world is made again from its text, so as to keep its cache and options.
    return ESK_OK;
}

void ask_what_to_open(studio *app) {
    (void)snprintf(app->typed_path, PATH_MAX, "%.*s", (int)(short_name(app) - app->document.name), app->document.name);
    studio_ask(app, DIALOG_OPEN);
}

bool has_unsaved_work(const studio *app) {
    return document_is_unsaved(&app->document) || has_unsaved_edits(app);
}

void depart_now(studio *app) {
    const departure kind = app->departure;
    app->departure = DEPART_NOT, app->dialog = DIALOG_NONE;
    app->is_closing = kind == DEPART_TO_CLOSE;
    if (kind == DEPART_NOT || kind == DEPART_TO_CLOSE)
        return;
    esk_error error;
    if (open_destination(app, kind, &error) != ESK_OK) {
        studio_say(app, NEWS_BAD, "%s", error.message);
        return;
    }
    live_world_drop_override(&app->live, NULL);
    begin_work(app);
    studio_compile(app);
    app->tab = app->live.problem.status == ESK_OK ? app->tab : TAB_RECIPE;
    read_edits_beside(app);
}

void depart(studio *app, departure kind, const char *destination) {
    if (app->dialog == DIALOG_CONFLICT)
        return; // Or saving on the way out would replace a text that the user has not chosen to.
    app->departure = kind;
    SDL_strlcpy(app->destination, destination ? destination : "", sizeof app->destination);
    if (has_unsaved_work(app) || (kind == DEPART_TO_CLOSE && app->exporter.runner.is_out))
        studio_ask(app, DIALOG_UNSAVED);
    else
        depart_now(app);
}

// Saving.

static void save_to(studio *app, const char *path) {
    esk_error error;
    esk_status status = path ? document_save(&app->document, path, &error) : ESK_OK;
    studio_compile(app);
    const bool has_strokes = has_unsaved_edits(app);
    if (status == ESK_OK && has_strokes)
        status = save_edits(app, &error);
    if (status != ESK_OK) {
        app->departure = DEPART_NOT, app->dialog = DIALOG_NONE;
        studio_say(app, NEWS_BAD, "%s", error.message);
        return;
    }
    studio_say(app, NEWS_GOOD, "Saved %s%s%s.", path ? path : "", path && has_strokes ? " and " : "",
               has_strokes ? app->edits_path : "");
    depart_now(app);
}

void ask_where_to_save(studio *app) {
    name_beside(app, ".esk", app->typed_path);
    studio_ask(app, DIALOG_SAVE_AS);
}

void save_work(studio *app) {
    document *work = &app->document;
    if (work->has_file && watch_is_stale(&work->watch, work->name))
        reload_recipe(app, false);
    if (app->dialog == DIALOG_CONFLICT)
        return;
    if (*app->edits_path && has_unsaved_edits(app) && !document_is_unsaved(work))
        save_to(app, NULL);
    else if (work->has_file)
        save_to(app, work->name);
    else
        ask_where_to_save(app);
}

void save_work_as(studio *app, bool may_replace) {
    expand_home(app->typed_path);
    if (!may_replace && is_file(app->typed_path)) {
        studio_ask(app, DIALOG_REPLACE_RECIPE);
        return;
    }
    if (app->document.has_file && strcmp(app->typed_path, app->document.name) != 0)
        app->edits_path[0] = app->saved_edits[0] = '\0'; // The old recipe keeps its own strokes.
    save_to(app, app->typed_path);
}

// Saves from outside.

void reload_recipe(studio *app, bool may_replace) {
    file_news news;
    esk_error error;
    if (document_reload(&app->document, may_replace, &news, &error) != ESK_OK)
        studio_say(app, NEWS_BAD, "%s", error.message);
    else if (news == FILE_RELOADED)
        studio_say(app, NEWS_GOOD, "Read %s again.", short_name(app));
    else if (news == FILE_GONE)
        studio_say(app, NEWS_BAD, "%s is no longer there. Saving will make it again.", app->document.name);
    else if (news == FILE_CONFLICTS)
        app->departure = DEPART_NOT, studio_ask(app, DIALOG_CONFLICT);
}

/// Returns whether there is news.
static bool look_at_server(studio *app) {
    if (!shows_served_world(app))
        return false;
    if (link_is_down(app->link) != app->is_server_away) {
        app->is_server_away = !app->is_server_away;
        studio_say(app, app->is_server_away ? NEWS_BAD : NEWS_GOOD, "%s",
                   app->is_server_away ? "The server does not answer. Still trying." : "The server is back.");
        return true;
    }
    if (!link_has_new_world(app->link))
        return false;
    esk_world *world;
    esk_error error;
    if (link_world(app->link, &app->call->world_options, &world, &error) == ESK_OK) {
        live_world_offer(&app->live, world);
        studio_say(app, NEWS_GOOD, "The server has a new world.");
    } else {
        studio_say(app, NEWS_BAD, "%s", error.message);
    }
    return true;
}

bool look_at_files(studio *app) {
    document *work = &app->document;
    const bool has_changed = work->has_file && watch_look(&work->watch, work->name);
    if (has_changed)
        reload_recipe(app, false);
    const bool has_news = look_at_server(app);
    return live_world_look_at_files(&app->live) || has_changed || has_news;
}

// Exporting.

void begin_export(studio *app, bool may_replace) {
    expand_home(app->order.path);
    if (!may_replace && file_exists(app->order.path)) {
        studio_ask(app, DIALOG_REPLACE_EXPORT);
        return;
    }
    studio_compile(app);
    live_world_share(&app->live);
    app->news_kind = NEWS_NONE;
    start_export(&app->exporter, app->live.edited, &app->order);
}

void finish_export(studio *app) {
    if (!errand_is_back(&app->exporter.runner))
        return;
    const struct export_job *job = &app->exporter.job;
    const esk_error *error = &app->exporter.runner.error;
    if (error->status == ESK_OK)
        studio_say(app, NEWS_GOOD, "Exported %s: %s.", job->order.path, bytes_text(job->bytes).text);
    else if (error->status == ESK_ERROR_CANCELLED)
        studio_say(app, NEWS_GOOD, "The export was cancelled, and no file was changed.");
    else
        studio_say(app, NEWS_BAD, "%s", error->message);
}
