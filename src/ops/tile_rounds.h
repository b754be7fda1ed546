// Taking a block's samples one tile at a time, so that it fetches no tile twice, whatever their order.
//
// A round serves the samples that lie in the tile of its first, and puts the rest off. Those are dealt into piles by
// their tiles, and each later round takes one pile, so a sample is looked at a few times however many tiles there are.
#ifndef ESK_OPS_TILE_ROUNDS_H
#define ESK_OPS_TILE_ROUNDS_H

#include "graph/graph.h"

typedef struct esk_tile_rounds {
    int *links;     ///< From each sample to the next in its list, or -1.
    int next;       ///< In this round's list.
    uint64_t piled; ///< A bit for each pile that holds any.
    int tops[64];
} esk_tile_rounds;

/// Borrows the step's scratch.
static inline void esk_begin_rounds(esk_tile_rounds *rounds, const esk_step *step) {
    rounds->links = (void *)step->scratch;
    for (int n = 0; n < step->count; n++)
        rounds->links[n] = n + 1;
    rounds->links[step->count - 1] = -1;
    rounds->piled = 1;
    rounds->tops[0] = 0;
}

/// Returns false when no sample is left.
static inline bool esk_next_round(esk_tile_rounds *rounds) {
    if (!rounds->piled)
        return false;
    rounds->next = rounds->tops[__builtin_ctzll(rounds->piled)];
    rounds->piled &= rounds->piled - 1;
    return true;
}

/// Returns -1 at the end of the round.
static inline int esk_next_in_round(esk_tile_rounds *rounds) {
    const int sample = rounds->next;
    if (sample >= 0)
        rounds->next = rounds->links[sample];
    return sample;
}

/// Leaves a sample, which lies in tile (i, j), to a later round.
static inline void esk_put_off(esk_tile_rounds *rounds, int sample, int64_t i, int64_t j) {
    const uint64_t pile = (uint64_t)j % 8 * 8 + (uint64_t)i % 8;
    rounds->links[sample] = rounds->piled >> pile & 1 ? rounds->tops[pile] : -1;
    rounds->tops[pile] = sample;
    rounds->piled |= (uint64_t)1 << pile;
}

#endif
