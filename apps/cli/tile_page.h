// The page that shows a folder of tiles in a browser.
#ifndef CLI_TILE_PAGE_H
#define CLI_TILE_PAGE_H

#include "call.h"

/// Adds the page to a folder of tiles, with MapLibre if that is installed, and says how to see it. It replaces no file,
/// so the user's own page or changes stay.
esk_status add_tile_page(const cli_call *call, const char *folder, esk_error *error);

#endif
