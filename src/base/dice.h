// Random numbers one after another, for work that is done in one order on one thread. Roll once in an expression, since
// C leaves the order within one open.
#ifndef ESK_BASE_DICE_H
#define ESK_BASE_DICE_H

#include "base/hash.h"

/// Starts zeroed but for its key.
typedef struct esk_dice {
    uint64_t key, rolls;
} esk_dice;

static inline uint64_t esk_roll_word(esk_dice *dice) {
    return esk_draw(dice->key, dice->rolls++);
}

/// From `low` up to, and short of, `high`.
static inline double esk_roll(esk_dice *dice, double low, double high) {
    return low + (high - low) * esk_unit_interval(esk_roll_word(dice));
}

/// From `least` to `most`, both included.
static inline int esk_roll_whole(esk_dice *dice, int least, int most) {
    return least + (int)((esk_roll_word(dice) >> 32) * (uint64_t)(most - least + 1) >> 32);
}

static inline bool esk_roll_chance(esk_dice *dice, double chance) {
    return esk_roll(dice, 0, 1) < chance;
}

#endif
