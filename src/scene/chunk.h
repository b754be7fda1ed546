// Making and keeping chunks. Each is first drafted, with its arrays in an arena, and then sealed into one block.
#ifndef ESK_SCENE_CHUNK_H
#define ESK_SCENE_CHUNK_H

#include "base/arena.h"

#include <esker/chunk.h>

/// The samples in each of a chunk's planes, with the rim.
static inline size_t esk_plane_samples(const esk_chunk *chunk) {
    return (size_t)chunk->stride * (size_t)chunk->stride;
}

/// How far sample (0, 0) lies from a plane's first.
static inline ptrdiff_t esk_plane_origin(const esk_chunk *chunk) {
    return chunk->stride + 1;
}

static inline double esk_chunk_width(const esk_chunk_options *options, int level) {
    return options->ground_step * (double)((int64_t)options->cells << level);
}

static inline double esk_chunk_detail(int level, double step) {
    return level > 0 ? 2 * step : 0;
}

/// Frees the meshes of a draft or a chunk. From chunk.c.
void esk_destroy_chunk_meshes(const esk_chunk *chunk);

/// Checks a chunk's place, and begins a draft there, with no planes yet. From chunk.c.
esk_status esk_begin_chunk(esk_chunk_key key, int cells, double step, esk_chunk *draft, esk_error *error);

/// Copies a draft into a block of `memory`, which is that of `world`, or with NULL is needed no longer. If it succeeds,
/// the chunk has taken over the draft's meshes. From chunk.c.
esk_status esk_seal_chunk(const esk_chunk *draft, const esk_world *world, esk_memory *memory, const esk_chunk **chunk,
                          esk_error *error);

// What follows is from chunk_making.c, and needs the default floating-point mode.

/// Reads and checks a caller's options, which may be NULL. The layers in `options` lie in `arena` and in the world.
esk_status esk_read_chunk_options(const esk_world *world, const esk_chunk_options *given, esk_chunk_options *options,
                                  esk_arena *arena, esk_error *error);

typedef struct esk_chunk_order {
    const esk_world *world;
    const esk_chunk_options *options;
    esk_chunk_key key;
    const esk_chunk *earlier; ///< NULL, or the same chunk with fewer of the world's edits, which saves sampling.
    esk_progress progress;
} esk_chunk_order;

esk_status esk_build_chunk(const esk_chunk_order *order, const esk_chunk **chunk, esk_error *error);

/// The feature with an id, or NULL.
const esk_feature *esk_chunk_feature(const esk_chunk_layer *layer, uint64_t id);

/// Whether a world's edits, from index `since` on, may change a chunk.
bool esk_chunk_is_touched(const esk_chunk *chunk, const esk_world *world, size_t since);

// The rest is from chunk_solid.c.

esk_status esk_check_chunk_solid(const esk_world *world, const esk_chunk_options *options, esk_error *error);

/// Gives a draft its `solid` and `seams`. After a failure it may have some of them.
esk_status esk_mesh_chunk_solid(const esk_chunk_order *order, esk_chunk *draft, esk_error *error);

bool esk_chunk_solid_is_touched(const esk_chunk *chunk, const esk_world *world, size_t since);

#endif
