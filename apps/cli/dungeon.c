// esker dungeon
#include "dungeon.h"

#include "fields.h"
#include "findings.h"
#include "json.h"
#include "numbers.h"
#include "option_values.h"
#include "output.h"
#include "progress.h"
#include "system.h"
#include "terminal.h"

#include <limits.h>
#include <stdlib.h>

static esk_status read_share(const char *text, double *share, esk_error *error) {
    TRY(esk_parse_number(text, ESK_UNIT_NONE, share, error));
    return *share >= 0 && *share <= 1 ? ESK_OK : REFUSE(error, "'%.200s' is not from 0 to 1, or 0%% to 100%%", text);
}

esk_status read_rooms(cli_call *call, char *text, esk_error *error) {
    return read_count(text, INT_MAX, &call->dungeon.digging.room_limit, error);
}

esk_status read_room_size(cli_call *call, char *text, esk_error *error) {
    field_list sides;
    TRY(split_fields(text, &sides, error));
    if (sides.count < 1 || sides.count > 2)
        return REFUSE(error, "expected N or MIN,MAX, and found %zu values", sides.count);
    TRY(read_count(sides.items[0], INT_MAX, &call->dungeon.digging.min_room, error));
    return read_count(sides.items[sides.count - 1], INT_MAX, &call->dungeon.digging.max_room, error);
}

esk_status read_loops(cli_call *call, char *text, esk_error *error) {
    return read_share(text, &call->dungeon.digging.loops, error);
}

esk_status read_doors(cli_call *call, char *text, esk_error *error) {
    return read_share(text, &call->dungeon.digging.doors, error);
}

esk_status read_openness(cli_call *call, char *text, esk_error *error) {
    return read_share(text, &call->dungeon.digging.openness, error);
}

esk_status read_cell_pixels(cli_call *call, char *text, esk_error *error) {
    return read_count(text, ESK_MAX_ARTWORK_SIDE, &call->dungeon.cell_pixels, error);
}

esk_status read_sight(cli_call *call, char *text, esk_error *error) {
    return read_count(text, ESK_MAX_SIGHT, &call->dungeon.sight, error);
}

static esk_status find_dungeon_style(const char *text, esk_dungeon_style *style, esk_error *error) {
    const char *names[8];
    size_t count = 0, choice;
    for (; count < COUNT(names) && esk_dungeon_style_name((esk_dungeon_style)count); count++)
        names[count] = esk_dungeon_style_name((esk_dungeon_style)count);
    TRY(choose_name(text, "style of dungeon", names, count, "they are rooms, partition and caves", &choice, error));
    *style = (esk_dungeon_style)choice;
    return ESK_OK;
}

static esk_status settle_digging(const cli_call *call, esk_dungeon_options *options, esk_error *error) {
    *options = call->dungeon.digging;
    options->seed = call->world_options.seed;
    if (call->style)
        TRY(find_dungeon_style(call->style, &options->style, error));
    if (call->window.nz > 0)
        return REFUSE(error, "--size: a dungeon has one level, so its size is N or WxH");
    if (call->given[OPTION_SIZE])
        options->width = call->window.nx, options->height = call->window.ny;
    static const option_id partial[] = {OPTION_ROOMS, OPTION_ROOM_SIZE, OPTION_LOOPS, OPTION_DOORS, OPTION_OPENNESS};
    for (size_t n = 0; n < COUNT(partial); n++)
        if (call->given[partial[n]] && (partial[n] == OPTION_OPENNESS) != (options->style == ESK_DUNGEON_CAVES))
            warn("%s has no effect on the style %s", cli_options[partial[n]].name,
                 esk_dungeon_style_name(options->style));
    return ESK_OK;
}

static esk_status check_dungeon_call(const cli_call *call, esk_error *error) {
    if (call->given[OPTION_SIGHT] && !call->given[OPTION_PLAY])
        return REFUSE(error, "--sight needs --play");
    if (!call->given[OPTION_GOAL] &&
        (call->given[OPTION_VARY] || call->given[OPTION_KEEP_SEED] || call->given[OPTION_BUDGET]))
        return REFUSE(error, "--vary, --keep-seed and --budget need --goal");
    if (call->given[OPTION_PLAY] && json_results())
        return REFUSE(error, "--play and --json both need standard output; give one");
    if (call->given[OPTION_PLAY] && !has_terminal())
        return REFUSE(error, "--play needs a terminal, as both standard input and standard output");
    for (const esk_output *output = call->outputs; output < call->outputs + call->output_count; output++)
        TRY(keep_off_json(output->path, error));
    return ESK_OK;
}

static void report_dungeon_file(void *user, const esk_file_report *report) {
    const cli_call *call = user;
    if (json_results())
        json_array_append_new(json_object_get(json_results(), "files"),
                              json_pack("{s:o, s:s, s:I}", "path", json_text(report->path), "encoding",
                                        report->encoding, "bytes", (json_int_t)report->bytes));
    else if (!call->given[OPTION_QUIET])
        tell("wrote %s: %s, %s", report->path, report->encoding, bytes_text(report->bytes).text);
}

static esk_status save_dungeon(const cli_call *call, const esk_dungeon *dungeon, esk_error *error) {
    const char **paths = resize(NULL, call->output_count, sizeof *paths);
    for (size_t n = 0; n < call->output_count; n++)
        paths[n] = call->outputs[n].path;
    progress_bar bar;
    const esk_dungeon_files files = {.size = sizeof files,
                                     .paths = paths,
                                     .path_count = call->output_count,
                                     .cell_pixels = call->dungeon.cell_pixels,
                                     .progress = begin_progress(&bar, "writing", call->given[OPTION_QUIET]),
                                     .written = report_dungeon_file,
                                     .user = (void *)call};
    survive_broken_pipes();
    const esk_status status = esk_write_dungeon(dungeon, &files, error);
    end_progress(&bar);
    free((void *)paths);
    if (status == ESK_ERROR_CANCELLED)
        set_failure(error, status, "interrupted; no file was changed");
    return status;
}

/// As text, or as the JSON results' "rows".
static void show_rows(const esk_floor_plan *plan) {
    char line[ESK_MAX_DUNGEON_SIDE + 1] = {0};
    if (json_results())
        add_results(json_pack("{s:[]}", "rows"));
    for (int y = 0; y < plan->height; y++) {
        for (int x = 0; x < plan->width; x++)
            line[x] = esk_cell_symbol((esk_cell)plan->cells[y * plan->width + x]);
        if (json_results())
            json_array_append_new(json_object_get(json_results(), "rows"), json_text(line));
        else
            print("%s\n", line);
    }
}

static void add_dungeon_results(const esk_dungeon *dungeon, const esk_dungeon_figures *figures) {
    add_results(json_pack("{s:s, s:o, s:i, s:i, s:[ii], s:[ii], s:[]}", "style",
                          esk_dungeon_style_name(dungeon->options->style), "seed", json_seed(dungeon->options->seed),
                          "width", dungeon->plan.width, "height", dungeon->plan.height, "entrance", dungeon->entrance.x,
                          dungeon->entrance.y, "exit", dungeon->exit.x, dungeon->exit.y, "files"));
    add_results(json_pack("{s:{s:i, s:i, s:i, s:i, s:i, s:i}}", "figures", "rooms", (int)dungeon->room_count,
                          "open_cells", figures->open_cells, "doors", figures->doors, "path_length",
                          figures->path_length, "loops", figures->loops, "dead_ends", figures->dead_ends));
}

static esk_status use_dungeon(const cli_call *call, esk_dungeon *dungeon, esk_error *error) {
    esk_dungeon_figures figures = ESK_DUNGEON_FIGURES_DEFAULT;
    TRY(esk_measure_dungeon(dungeon, &figures, error));
    if (json_results())
        add_dungeon_results(dungeon, &figures);
    if (call->output_count > 0)
        TRY(save_dungeon(call, dungeon, error));
    if (dungeon->room_count > 0 && dungeon->room_count < (size_t)dungeon->options->room_limit)
        warn("only %zu of the %d rooms found a place; try a larger --size or a smaller --room-size",
             dungeon->room_count, dungeon->options->room_limit);
    if (call->given[OPTION_PLAY])
        return play_dungeon(dungeon, call->dungeon.sight, figures.path_length, error);
    if (call->output_count == 0)
        show_rows(&dungeon->plan);
    TRY(flush_results(error));
    if (!json_results() && !call->given[OPTION_QUIET])
        tell("rooms: %zu, doors: %d, loops: %d, dead ends: %d, steps from entrance to exit: %d", dungeon->room_count,
             figures.doors, figures.loops, figures.dead_ends, figures.path_length);
    return ESK_OK;
}

/// Replaces the options with the best that are found.
static esk_status search_for_dungeon(const cli_call *call, esk_dungeon_options *options, esk_error *error) {
    search_clock timer;
    progress_bar bar;
    esk_search_options search = settle_search(call, &timer);
    search.progress = begin_progress(&bar, "searching", call->given[OPTION_QUIET]);
    esk_findings *findings;
    const esk_status status = esk_search_dungeons(options, &search, &findings, error);
    end_progress(&bar);
    TRY(status);
    *options = *findings->items->dungeon;
    report_findings(call, findings, NULL);
    esk_findings_destroy(findings);
    return ESK_OK;
}

esk_status run_dungeon(const cli_call *call, esk_error *error) {
    TRY(check_dungeon_call(call, error));
    esk_dungeon_options options;
    TRY(settle_digging(call, &options, error));
    if (call->given[OPTION_GOAL])
        TRY(search_for_dungeon(call, &options, error));
    esk_dungeon *dungeon;
    TRY(esk_dungeon_create(&options, &dungeon, error));
    const esk_status status = use_dungeon(call, dungeon, error);
    esk_dungeon_destroy(dungeon);
    return status;
}
