#include "program.h"

#include "output.h"
#include "progress.h"
#include "system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

esk_status apply_edits(const char *path, esk_world **world, esk_error *error) {
    esk_edits *edits = NULL;
    esk_status status = esk_edits_create(*world, &edits, error);
    esk_world_destroy(*world);
    *world = NULL;
    if (status == ESK_OK)
        status = esk_edits_read_file(edits, path, error);
    if (status == ESK_OK)
        status = esk_edited_world(edits, world, error);
    esk_edits_destroy(edits);
    return status;
}

esk_status open_unedited_world(const cli_call *call, esk_world **world, esk_error *error) {
    TRY(call->expression ? esk_world_create(call->expression, &call->world_options, world, error)
                         : esk_world_open(call->source, &call->world_options, world, error));
    for (size_t n = 0; esk_world_notice_at(*world, n); n++)
        warn("%s", esk_world_notice_at(*world, n));
    return ESK_OK;
}

static esk_status open_world(cli_call *call, esk_error *error) {
    call->world_options.loader = esk_file_loader();
    if (call->cache_folder && esk_folder_store_open(call->cache_folder, &call->store, error) != ESK_OK)
        return locate_failure(error, "--cache");
    call->world_options.store = call->store;
    if (call->command->opens_world_itself)
        return ESK_OK;
    TRY(open_unedited_world(call, &call->world, error));
    return call->edits_file ? apply_edits(call->edits_file, &call->world, error) : ESK_OK;
}

static void report_cache(const cli_call *call) {
    const esk_cache_report cache = esk_world_cache(call->world);
    if (json_results())
        add_results(json_pack("{s:{s:I, s:I}}", "cache", "tiles_made", (json_int_t)cache.tiles_made, "tiles_loaded",
                              (json_int_t)cache.tiles_loaded));
    else if (!call->given[OPTION_QUIET])
        tell("cache: tiles read %" PRIu64 ", computed %" PRIu64, cache.tiles_loaded, cache.tiles_made);
    esk_error loss;
    if (esk_folder_store_status(call->store, &loss) != ESK_OK)
        warn("--cache: not every tile was kept: %s", loss.message);
}

static void show_version(void) {
    if (json_results())
        add_results(json_pack("{s:s, s:i}", "version", esk_version(), "edition", ESK_EDITION));
    else
        print("esker %s\n", esk_version());
}

static esk_status run_call(cli_call *call, command_runner *run, esk_error *error) {
    if (call->given[OPTION_HELP]) {
        show_help(call->command);
        return ESK_OK;
    }
    if (call->wants_version) {
        show_version();
        return ESK_OK;
    }
    if (!call->command)
        return REFUSE(error, "a command is needed; try 'esker map island -o island.png', or 'esker --help' for more");
    if (call->command->takes_world)
        TRY(open_world(call, error));
    TRY((run ? run : call->command->run)(call, error));
    if (call->store && call->world)
        report_cache(call);
    return ESK_OK;
}

/// Reading a call cuts its words up, so it gets a copy: one block, of the list and then the text.
static char **copy_words(char *const *words, size_t *count) {
    size_t bytes = sizeof *words;
    for (*count = 0; words[*count]; ++*count)
        bytes += sizeof *words + strlen(words[*count]) + 1;
    char **copy = resize(NULL, bytes, 1), *text = (char *)(copy + *count + 1);
    for (size_t n = 0; n < *count; n++) {
        const size_t size = strlen(words[n]) + 1;
        copy[n] = memcpy(text, words[n], size);
        text += size;
    }
    copy[*count] = NULL;
    return copy;
}

int run_program(const char *name, char *const *words, command_runner *run) {
    prepare_process();
    cli_call call;
    esk_error error = {0};
    size_t count;
    char **copy = copy_words(words, &count);
    esk_status status = read_call(count + 1, copy, &call, &error);
    call.program = name, call.typed = words;
    begin_output(call.given[OPTION_JSON]);
    if (status == ESK_OK)
        status = run_call(&call, run, &error);
    const int exit_status = end_output(status, &error);
    release_call(&call);
    free(copy);
    if (status != ESK_OK)
        pass_on_interruption();
    return exit_status;
}

int run_companion(const char *command, int count, char **words, command_runner *run) {
    if (count == 0)
        return 2;
    const char *name = words[0];
    words[0] = (char *)command;
    return run_program(name, words, run);
}
