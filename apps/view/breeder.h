// Breeding: a litter of recipes with a small map of each, and the next litter from those that the user has picked.
#ifndef VIEW_BREEDER_H
#define VIEW_BREEDER_H

#include "errand.h"

#include <esker/map.h>

enum { LITTER_COLUMNS = 3, LITTER_SIZE = LITTER_COLUMNS * LITTER_COLUMNS, PORTRAIT_PIXELS = 192 };

/// Starts zeroed.
typedef struct breeder {
    unsigned generation; ///< 0 before the first litter.
    char *recipes[LITTER_SIZE];
    bool is_picked[LITTER_SIZE];
    unsigned textures[LITTER_SIZE];
    size_t born;       ///< Those that have their recipe and their map.
    esk_error problem; ///< That ended the litter early; its status is ESK_OK if none did.

    errand runner;
    struct birth {
        char *parents[LITTER_SIZE];
        size_t parent_count;
        size_t index; ///< In the litter, whose first are the parents themselves.
        uint64_t draw;
        bool takes_new_seed;
        double span;         ///< Metres across a map.
        esk_map_style style; ///< Fitted to the first, so that higher land looks higher.
        char *recipe;
        uint8_t pixels[3 * PORTRAIT_PIXELS * PORTRAIT_PIXELS];
    } job;
} breeder;

size_t count_picked(const breeder *brood);

/// Begins a litter from one recipe; or with NULL, from those that are picked, of which there must be some.
void breeder_begin(breeder *brood, const char *recipe, double span);

/// `world` lends its cache, its threads and its folder. Returns whether more are to come.
bool breeder_advance(breeder *brood, shared_world *world);

/// Leaves it as it starts.
void breeder_release(breeder *brood);

#endif
