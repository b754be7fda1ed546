// Where the ray through the middle of each pixel meets a relief. Those rays share their origin and lie in a grid, so it
// is far quicker to draw the triangles into the picture than to cast them.
#ifndef ESK_RENDER_EYE_DEPTHS_H
#define ESK_RENDER_EYE_DEPTHS_H

#include "render/relief.h"

typedef struct esk_eye_depths {
    /// One over each pixel's metres along the lens's axis, or 0 for no ground, four pixels at a time. NULL until found.
    esk_float4 *nearnesses;
    ptrdiff_t stride; ///< From row to row.
} esk_eye_depths;

/// They stay in the crew's arena. The lens is not a block's.
esk_status esk_find_eye_depths(esk_eye_depths *depths, const esk_relief_tree *relief, esk_crew *crew, esk_error *error);

static inline float esk_eye_nearness(const esk_eye_depths *depths, int x, int y) {
    return depths->nearnesses[y * depths->stride + x / 4][x % 4];
}

#endif
