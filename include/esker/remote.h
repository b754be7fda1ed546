// A world at the far end of a link. One side cuts it into pieces; the other gets a world that fetches the pieces which
// it is asked about, coarse ones first and then only what refines them. Neither needs the other's recipe or files, and
// how the bytes travel is up to the host. docs/serving.md has the format.
#ifndef ESKER_REMOTE_H
#define ESKER_REMOTE_H

#include <esker/receiver.h>
#include <esker/world.h>

ESK_BEGIN_C

/// Rises whenever the same world would give other bytes. Both ends must have the same.
#define ESK_REMOTE_VERSION 1

#define ESK_MAX_PIECE_LEVEL 20

/// The cells along a side of a piece of land. A piece of features is twice as wide; of `roads` or `buildings`, 16
/// times.
#define ESK_PIECE_CELLS 64

/// Levels and places are those of chunks: level 0 is the finest, and (0, 0) has its south-west corner at the origin.
typedef struct esk_piece_key {
    /// 0 for the land: `height`, `water`, and the layers that colour them. From 1, each set of features that has a
    /// plain name, in the order written.
    int part;
    int level;
    int64_t i, j;
} esk_piece_key;

// The end that has the world.

/// Gives the world's settings and the list of its layers that travel. It needs a `height` that does not vary with z.
ESK_API esk_status esk_write_catalog(const esk_world *world, esk_receiver receiver, esk_error *error);

/// Whether the world has such a part, and the piece is within the limits of levels and positions.
ESK_API bool esk_has_piece(const esk_world *world, esk_piece_key piece);

/// Heights are rounded to a 64th of the level's step.
ESK_API esk_status esk_write_piece(const esk_world *world, esk_piece_key piece, const esk_progress *progress,
                                   esk_receiver receiver, esk_error *error);

// The other end.

typedef struct esk_fetcher {
    /// Gives `receiver` what esk_write_piece gave. It is called from several threads at once, and may wait, but should
    /// then call any `pulse.report` now and again, and end with ESK_ERROR_CANCELLED if that returns false.
    esk_status (*fetch)(void *user, esk_piece_key piece, esk_progress pulse, esk_receiver receiver, esk_error *error);
    void *user; ///< It must last as long as the world, and any that are made from it.
} esk_fetcher;

/// Makes a world from a catalog. It is sampled, searched, streamed and edited like any other, and keeps its pieces in
/// its cache and its store. Each request reads the coarsest level whose step is at most half of its `detail`. The world
/// has no recipe to derive another from. Of `options`, which may be NULL, the name and how it runs are read.
ESK_API esk_status esk_remote_world(const void *catalog, size_t size, esk_fetcher fetcher,
                                    const esk_world_options *options, esk_world **world, esk_error *error);

/// 32 hex digits that stand for the bytes of every piece: for the world, the order of its layers and the version. They
/// last as long as the catalog; NULL if that is damaged.
ESK_API const char *esk_catalog_identity(const void *catalog, size_t size);

ESK_END_C

#endif
