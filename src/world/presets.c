// The recipes in worlds/, which the build turns into presets.inc.
#include "base/compiler.h"

#include <esker/recipe.h>

#include <string.h>

static const esk_preset preset_table[] = {
#include "presets.inc"
};

const esk_preset *esk_preset_at(size_t index) {
    return index < ESK_COUNT(preset_table) ? &preset_table[index] : NULL;
}

const esk_preset *esk_preset_find(const char *name) {
    for (size_t i = 0; name && i < ESK_COUNT(preset_table); i++)
        if (strcmp(preset_table[i].name, name) == 0)
            return &preset_table[i];
    return NULL;
}
