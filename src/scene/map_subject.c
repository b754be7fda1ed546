#include "scene/map_subject.h"

#include "scene/window.h"

#include <esker/materials.h>

#include <string.h>

const esk_layer *esk_layer_of_kind(const esk_world *world, const char *name, esk_kind kind) {
    const esk_layer *layer = esk_world_find_layer(world, name, NULL);
    return layer && (kind == ESK_KIND_FIELD ? esk_holds_amounts(layer) : layer->kind == kind) ? layer : NULL;
}

const esk_layer *esk_features_called(const esk_world *world, const char *name, esk_shape shape) {
    const esk_layer *layer = esk_layer_of_kind(world, name, ESK_KIND_FEATURES);
    return layer && layer->shape == shape ? layer : NULL;
}

esk_status esk_read_map_subject(const esk_world *world, const esk_grid *window, const esk_map_style *style,
                                esk_map_subject *subject, esk_error *error) {
    if (!world)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world is NULL");
    *subject = (esk_map_subject){.world = world, .style = ESK_MAP_STYLE_DEFAULT};
    ESK_TRY(esk_read_sized(style, &subject->style, sizeof subject->style, "esk_map_style", error));
    ESK_TRY(esk_read_window(window, &subject->window, error));
    ESK_TRY(esk_check_square_cells(&subject->window, "a map", error));
    if (subject->window.nz != 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a map is flat, and this window is %d samples deep",
                        subject->window.nz);

    // The slice's height moves to the offset, so that a grid with another step lies in the same slice.
    subject->window.z_offset += (double)subject->window.k0 * subject->window.step;
    subject->window.k0 = 0;

    subject->layer = esk_world_find_layer(world, subject->style.layer ? subject->style.layer : "height", error);
    if (!subject->layer)
        return ESK_ERROR_ARGUMENT;
    subject->is_land = strcmp(subject->layer->name, "height") == 0 && esk_holds_amounts(subject->layer);
    if (subject->is_land) {
        const esk_materials materials = esk_materials_of(world);
        subject->biome = materials.biome, subject->cover = materials.cover;
        subject->water = materials.water, subject->rivers = materials.rivers;
    }
    if (subject->style.has_contours && !esk_holds_amounts(subject->layer))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "contours need a field, and '%s' is not one", subject->layer->name);
    return ESK_OK;
}
