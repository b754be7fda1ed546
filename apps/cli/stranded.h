// Warning of places that `highways` could give no road.
#ifndef CLI_STRANDED_H
#define CLI_STRANDED_H

#include "call.h"

/// Looks only if the call wrote roads, which are then at hand. The files stand whether or not it can.
void warn_of_stranded(const cli_call *call, const esk_grid *window);

#endif
