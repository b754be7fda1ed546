// Where the ray through the middle of each pixel meets a relief. Those rays share their origin and lie in a grid, so it
// is far quicker to draw the triangles into the picture than to cast them.
#ifndef ESK_RENDER_EYE_DEPTHS_H
#define ESK_RENDER_EYE_DEPTHS_H

#include "render/relief.h"

/// Gives each pixel the metres along the lens's axis, or infinity, in the crew's arena. The lens is not a block's.
esk_status esk_find_eye_depths(const esk_relief_tree *relief, esk_crew *crew, const float **depths, esk_error *error);

#endif
