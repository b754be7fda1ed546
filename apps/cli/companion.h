// Commands that need a large library are programs of their own, so that `esker` runs without it.
#ifndef CLI_COMPANION_H
#define CLI_COMPANION_H

#include "call.h"

/// A file that was installed in share/esker, for the caller to free; NULL if it is not there.
char *read_shared_file(const cli_call *call, const char *name, size_t *size);

/// Becomes the program `name`, from beside this one or else from PATH, with the call's words but for the command. It
/// returns only if there is none, and then says how to build it, and what to do `instead`.
esk_status start_companion(const cli_call *call, const char *name, const char *command_to_build, const char *instead,
                           esk_error *error);

#endif
