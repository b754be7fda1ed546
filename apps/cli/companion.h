// Commands that need a large library are programs of their own, so that `esker` runs without it.
#ifndef CLI_COMPANION_H
#define CLI_COMPANION_H

#include "call.h"

#include <limits.h>

/// Sets `path` to `name` as seen from the folder that holds this program. Returns false if that cannot be found.
bool path_beside_program(const cli_call *call, const char *name, char path[PATH_MAX]);

/// Becomes the program `name`, from beside this one or else from PATH, with the call's words but for the command. It
/// returns only if there is none, and then says how to build it, and what to do `instead`.
esk_status start_companion(const cli_call *call, const char *name, const char *command_to_build, const char *instead,
                           esk_error *error);

#endif
