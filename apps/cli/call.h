// One run of the program: its words, read into what they ask for.
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "commands.h"

#include <esker/io.h>

struct cli_call {
    const cli_command *command; ///< NULL if none was named.
    bool given[OPTION_COUNT];
    bool wants_version;
    char **operands;
    size_t operand_count;

    const char *source;     ///< A recipe file or a preset.
    const char *expression; ///< A recipe in its place, or NULL.
    esk_world_options world_options;
    esk_override *overrides;
    esk_world *world; ///< Open by the time that a command which takes one runs.

    const char *layer;
    esk_window_request window;
    double detail;
    esk_interval range;
    esk_output *outputs;
    size_t output_count;
};

/// Reads the words after the program's name. Even when it fails, `given[OPTION_JSON]` is right.
esk_status read_call(size_t count, char **words, cli_call *call, esk_error *error);

void release_call(cli_call *call);

#endif
