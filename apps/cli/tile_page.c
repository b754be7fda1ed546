#include "tile_page.h"

#include "companion.h"
#include "output.h"
#include "system.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static esk_status add_if_missing(const char *folder, const char *name, const void *bytes, size_t size,
                                 esk_error *error) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return REFUSE(error, "the path '%.200s' is too long for a page", folder);
    return look_at(path).kind == FILE_IS_MISSING ? esk_write_file(path, bytes, size, error) : ESK_OK;
}

esk_status add_tile_page(const cli_call *call, const char *folder, esk_error *error) {
    static const char *const maplibre[] = {"maplibre-gl.LICENSE.txt", "maplibre-gl.css", "maplibre-gl.js"};
    const struct {
        const char *name, *text;
    } own[] = {
#include "tile_page.inc"
    };
    for (size_t n = 0; n < COUNT(own); n++)
        TRY(add_if_missing(folder, own[n].name, own[n].text, strlen(own[n].text), error));
    for (size_t n = 0; n < COUNT(maplibre); n++) {
        size_t size;
        char *bytes = read_shared_file(call, maplibre[n], &size);
        const esk_status status = bytes ? add_if_missing(folder, maplibre[n], bytes, size, error) : ESK_OK;
        free(bytes);
        TRY(status);
    }
    if (!json_results() && !call->given[OPTION_QUIET])
        tell("its index.html shows them, from any web server; in that folder, try: python3 -m http.server");
    return ESK_OK;
}
