// The checks that any layer of any recipe must pass.
#ifndef ESK_TESTS_LAWS_H
#define ESK_TESTS_LAWS_H

#include "support/support.h"

/// Steps from the default options through each instruction set that is available, scalar first and each with its own
/// number of threads. False after the last.
bool next_machine(esk_world_options *options);

/// Fails unless the layer has the same bits on the grid as at the same points shuffled, in random chunks, and on every
/// instruction set with one thread or several; and unless it keeps within its bounds.
void assert_same_bits(const char *text, const char *layer, const esk_grid *grid, uint64_t *random);

/// Makes the world and samples its `height` near the origin, refusing each allocation in turn. Fails unless every
/// refusal is reported and nothing leaks.
void assert_survives_any_refusal(const char *text);

#endif
