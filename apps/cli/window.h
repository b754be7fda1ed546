// The window that a command works in: choosing it, and telling the user what was chosen.
#ifndef CLI_WINDOW_H
#define CLI_WINDOW_H

#include "call.h"

/// What the call says of its window, with what the world's files and layers add.
esk_status request_window(const cli_call *call, const char *layer, esk_window_request *request, esk_error *error);

/// Sets `window` from the call's options, with `layer` for the scale of an endless world that has no height. It is NULL
/// for features alone.
esk_status plan_window(const cli_call *call, const char *layer, esk_grid *window, esk_error *error);

/// Adds the window and the world's identity to the JSON results, or tells of the options that would repeat it.
void report_window(const cli_call *call, const esk_grid *window);

/// Whether an output is a .vox file, whose usual layer and window differ from a raster's.
bool holds_voxels(const esk_output *output);

#endif
