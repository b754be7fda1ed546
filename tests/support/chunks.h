// Checking a chunk against the world that it should show.
#ifndef ESK_TESTS_CHUNKS_H
#define ESK_TESTS_CHUNKS_H

#include "support/support.h"

/// Its planes, with their rims, and its features are those that the world gives, to the bit. Above level 0 a layer may
/// be left out.
void assert_chunk_is_of(const esk_chunk *chunk, const esk_world *world);

#endif
