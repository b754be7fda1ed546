// How far any ray through a pixel can go before it could meet the ground. Small patches of the relief are projected
// into the picture, and each bin of pixels keeps the nearest that touches it; so most rays begin a few cells from their
// end.
#ifndef ESK_RENDER_HEAD_STARTS_H
#define ESK_RENDER_HEAD_STARTS_H

#include "render/relief.h"

#include <string.h>

enum { ESK_START_BIN_WIDTH = 4, ESK_START_BIN_HEIGHT = 2 };

typedef struct esk_head_starts {
    int columns, rows;
    /// The bits of a float for each bin: metres along the lens's axis. NULL if every ray starts at the eye.
    _Atomic uint32_t *depths;
} esk_head_starts;

esk_status esk_find_head_starts(esk_head_starts *starts, const esk_relief_tree *relief, esk_crew *crew,
                                esk_error *error);

/// For any ray through a pixel; infinity if none meets the ground.
static inline float esk_head_start(const esk_head_starts *starts, int x, int y) {
    if (!starts->depths)
        return 0;
    const uint32_t bits = atomic_load_explicit(
        &starts->depths[y / ESK_START_BIN_HEIGHT * starts->columns + x / ESK_START_BIN_WIDTH], memory_order_relaxed);
    float depth;
    memcpy(&depth, &bits, sizeof depth);
    return depth;
}

#endif
