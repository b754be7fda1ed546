// Rivers as anti-aliased lines: how much of each pixel of a map's tile they cover.
#ifndef ESK_SCENE_RIVER_INK_H
#define ESK_SCENE_RIVER_INK_H

#include "base/error.h"

#include <esker/features.h>

/// Sets `ink`, 0..1 for each sample of `tile`, from a layer of lines, where those are not buried. Their attribute
/// `width` is in metres.
esk_status esk_ink_rivers(const esk_world *world, const esk_layer *rivers, const esk_grid *tile, float *ink,
                          esk_error *error);

#endif
