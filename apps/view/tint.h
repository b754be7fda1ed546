// A layer in false colour: which it is, and the range that its colours span.
#ifndef VIEW_TINT_H
#define VIEW_TINT_H

#include "errand.h"

#include <esker/map.h>

#define LAYER_NAME_SIZE 128

/// A square of the map.
typedef struct map_square {
    double x, y, side; ///< Its centre, and its side, in metres.
} map_square;

/// A sparse window over a square, for fitting styles.
esk_grid fitting_window(map_square square);

/// Starts zeroed.
typedef struct tint {
    char layer[LAYER_NAME_SIZE]; ///< Empty for none.
    esk_interval range;
    bool is_fitted; ///< Clear it to have the range measured again.
    bool is_fixed;  ///< The user gave the range, so a new world does not change it.

    errand runner;
    struct tint_job {
        char layer[LAYER_NAME_SIZE];
        map_square square;
        esk_interval range;
    } job;
} tint;

void tint_choose(tint *colors, const char *layer);

/// Keeps the range suited to the world in `view`. Returns whether it is still being measured.
bool tint_advance(tint *colors, shared_world *world, map_square view);

#endif
