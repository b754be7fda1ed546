// The table of commands, which parsing and help both work from.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options.h"

/// How a command's help tells of an option that means something else to it.
typedef struct cli_own_words {
    option_id option;
    const char *value, *meaning;
} cli_own_words;

typedef struct cli_command {
    const char *name;
    const char *usage; ///< What follows the name.
    const char *summary;
    const char *details;
    const char *examples;           ///< One a line.
    bool options[OPTION_COUNT];     ///< Which it takes.
    const cli_own_words *own_words; ///< NULL, or a list that ends with no meaning.
    bool writes_no_layers;          ///< Then each output is a path alone.
    bool takes_world;
    bool opens_world_itself; ///< Then the call has none, and its edits are not read.
    size_t most_operands;    ///< After the world.
    esk_status (*run)(const cli_call *call, esk_error *error);
} cli_command;

/// NULL past the last.
const cli_command *command_at(size_t index);

esk_status find_command(const char *name, const cli_command **command, esk_error *error);

static inline bool takes_option(const cli_command *command, int option) {
    return command->options[option];
}

esk_status run_bake(const cli_call *call, esk_error *error);
esk_status run_map(const cli_call *call, esk_error *error);
esk_status run_mesh(const cli_call *call, esk_error *error);
esk_status run_render(const cli_call *call, esk_error *error);
esk_status run_view(const cli_call *call, esk_error *error);
esk_status run_serve(const cli_call *call, esk_error *error);
esk_status run_tiles(const cli_call *call, esk_error *error);
esk_status run_merge(const cli_call *call, esk_error *error);
esk_status run_sample(const cli_call *call, esk_error *error);
esk_status run_stats(const cli_call *call, esk_error *error);
esk_status run_compare(const cli_call *call, esk_error *error);
esk_status run_dungeon(const cli_call *call, esk_error *error);
esk_status run_search(const cli_call *call, esk_error *error);
esk_status run_learn(const cli_call *call, esk_error *error);
esk_status run_find(const cli_call *call, esk_error *error);
esk_status run_check(const cli_call *call, esk_error *error);
esk_status run_ops(const cli_call *call, esk_error *error);
esk_status run_new(const cli_call *call, esk_error *error);
esk_status run_help(const cli_call *call, esk_error *error);

/// Shows one command's help, or with NULL the program's.
void show_help(const cli_command *command);

#endif
