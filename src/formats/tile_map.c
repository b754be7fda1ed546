#include "formats/tile_map.h"

const esk_tile_map_format *esk_tile_map_format_for(const esk_output_file *file) {
    static const esk_tile_map_format *const formats[] = {&esk_tmx_format, &esk_tmj_format};
    for (size_t n = 0; n < ESK_COUNT(formats); n++)
        if (esk_output_has_extension(file, formats[n]->extension))
            return formats[n];
    return NULL;
}

void esk_say_wang_id(esk_text *text, int shape) {
    esk_say(text, "0,%d,0,%d,0,%d,0,%d", (shape & ESK_NORTH_EAST) != 0, (shape & ESK_SOUTH_EAST) != 0,
            (shape & ESK_SOUTH_WEST) != 0, (shape & ESK_NORTH_WEST) != 0);
}
