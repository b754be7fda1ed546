// esker search
#include "example_file.h"
#include "findings.h"
#include "json.h"
#include "kept_input.h"
#include "output.h"
#include "progress.h"
#include "system.h"
#include "taste_file.h"
#include "window.h"

#include <stdlib.h>
#include <string.h>

/// The files to write. Each path is NULL, or is the plan's to free.
typedef struct search_files {
    char *recipes[ESK_MAX_FINDINGS], *sheet;
} search_files;

/// The first `length` bytes of a path, and then an ending.
static char *path_ending_in(const char *path, size_t length, const char *ending) {
    const size_t size = length + strlen(ending) + 1;
    char *joined = resize(NULL, size, 1);
    (void)snprintf(joined, size, "%.*s%s", (int)length, path, ending);
    return joined;
}

static void name_recipes(const char *path, size_t stem, int count, search_files *files) {
    if (count <= 1)
        files->recipes[0] = path_ending_in(path, strlen(path), "");
    for (int n = 0; count > 1 && n < count; n++) {
        char ending[24];
        (void)snprintf(ending, sizeof ending, "_%d.esk", n + 1);
        files->recipes[n] = path_ending_in(path, stem, ending);
    }
}

static esk_status name_search_files(const cli_call *call, search_files *files, esk_error *error) {
    const char *recipe = NULL;
    for (const esk_output *output = call->outputs; output < call->outputs + call->output_count; output++) {
        const bool is_sheet = has_extension(output->path, ".png");
        if (!is_sheet && !has_extension(output->path, ".esk"))
            return REFUSE(error, "'%.200s' is neither .esk, for the recipe, nor .png, for a contact sheet",
                          output->path);
        if (is_sheet ? files->sheet != NULL : recipe != NULL)
            return REFUSE(error, "a search takes one %s; --diverse numbers the recipes itself",
                          is_sheet ? ".png" : ".esk");
        if (is_sheet)
            files->sheet = path_ending_in(output->path, strlen(output->path), "");
        else
            recipe = output->path;
    }
    if (!recipe)
        return ESK_OK;
    const size_t stem = strlen(recipe) - strlen(".esk");
    name_recipes(recipe, stem, call->search.diverse, files);
    if (!files->sheet && call->search.diverse > 1)
        files->sheet = path_ending_in(recipe, stem, "_sheet.png");
    return ESK_OK;
}

/// A recipe finds its files beside itself, so in another folder it may lose them.
static void warn_if_unreadable(const char *path) {
    esk_world *world;
    esk_error error;
    if (esk_world_open(path, NULL, &world, &error) != ESK_OK)
        warn("%s does not open where it is, and belongs beside the files that it names: %s", path, error.message);
    esk_world_destroy(world);
}

static esk_status hand_over_findings(const cli_call *call, const esk_grid *window, const esk_findings *findings,
                                     const search_files *files, const esk_found_files *outputs, esk_error *error) {
    survive_broken_pipes();
    progress_bar bar;
    esk_grid watched = *window;
    watched.progress = begin_progress(&bar, "drawing", call->given[OPTION_QUIET]);
    const esk_status status = esk_write_findings(call->world, &watched, findings, outputs, error);
    end_progress(&bar);
    TRY(status);
    report_window(call, window);
    if (json_results()) { // Those are of the world that it began with.
        json_object_del(json_results(), "seed");
        json_object_del(json_results(), "fingerprint");
        add_results(json_pack("{s:o}", "sheet", json_text(files->sheet)));
    } else if (files->sheet && !call->given[OPTION_QUIET]) {
        tell("wrote %s: a contact sheet", files->sheet);
    }
    report_findings(call, findings, files->recipes);
    if (files->recipes[0])
        warn_if_unreadable(files->recipes[0]);
    return ESK_OK;
}

static esk_status search_and_write(const cli_call *call, esk_search_options *options, const search_files *files,
                                   esk_error *error) {
    esk_grid window;
    TRY(plan_window(call, "height", &window, error));
    const esk_found_files outputs = {sizeof outputs, (const char *const *)files->recipes,
                                     files->recipes[0] ? (size_t)options->wanted : 0, files->sheet};
    TRY(esk_write_findings(call->world, &window, NULL, &outputs, error));

    progress_bar bar;
    esk_findings *findings;
    options->progress = begin_progress(&bar, "searching", call->given[OPTION_QUIET]);
    esk_status status = esk_search(call->world, &window, options, &findings, error);
    end_progress(&bar);
    if (status == ESK_OK)
        status = hand_over_findings(call, &window, findings, files, &outputs, error);
    esk_findings_destroy(findings);
    if (status == ESK_ERROR_CANCELLED)
        set_failure(error, status, "interrupted; no file was changed");
    return status;
}

static esk_status open_likeness(const cli_call *call, esk_world **example, esk_search_options *options,
                                esk_error *error) {
    TRY(open_example(call->search.like, example, &options->resemblance, error));
    options->like = *example;
    for (size_t n = 0; esk_world_notice_at(*example, n); n++)
        warn("%s", esk_world_notice_at(*example, n));
    if (!call->given[OPTION_QUIET] && !json_results())
        tell("like %s: %s", call->search.like,
             options->resemblance == ESK_LIKE_LAYOUT ? "the layout of a sketch, in which light is high and dark is low"
                                                     : "its share of land, its heights and its slopes");
    return ESK_OK;
}

esk_status run_search(const cli_call *call, esk_error *error) {
    if (call->search.goal_count == 0 && !call->search.like && !call->search.model)
        return REFUSE(error, "search needs a goal, such as --goal 'islands >= 3'; or --like FILE, or --model FILE");
    search_clock timer;
    esk_search_options options = settle_search(call, &timer);
    esk_taste taste;
    if (call->search.model) {
        TRY(read_taste_file(call->search.model, &taste, error));
        options.taste = &taste;
    }
    search_files files = {0};
    esk_world *example = NULL;
    esk_status status = name_search_files(call, &files, error);
    if (status == ESK_OK && call->search.like)
        status = open_likeness(call, &example, &options, error);
    if (status == ESK_OK && example && files.sheet)
        status = keep_off_input(files.sheet, esk_world_describe(example)->name, "the example", error);
    if (status == ESK_OK)
        status = search_and_write(call, &options, &files, error);
    esk_world_destroy(example);
    for (size_t n = 0; n < COUNT(files.recipes); n++)
        free(files.recipes[n]);
    free(files.sheet);
    return status;
}
