// A forest of disjoint sets, with path halving (Tarjan and van Leeuwen, 1984).
#ifndef ESK_BASE_SETS_H
#define ESK_BASE_SETS_H

#include <stdint.h>

/// The item that stands for all of its set. `leaders` has for each item another of its set, or for that one itself.
static inline int32_t esk_leader_of(int32_t *leaders, int32_t item) {
    while (leaders[item] != item) {
        leaders[item] = leaders[leaders[item]];
        item = leaders[item];
    }
    return item;
}

#endif
