// libesker-io: a world as the tiles of a web map, one at a time or as a whole pyramid in a folder or an MBTiles file.
//
// World metres are the metres of Web Mercator (EPSG:3857), so the world's 0,0 lies at 0N 0E. A tile's bytes depend on
// its set and its place alone.
#ifndef ESKER_TILES_H
#define ESKER_TILES_H

#include <esker/bake.h>
#include <esker/receiver.h>

ESK_BEGIN_C

/// Metres across the one tile of zoom 0, which is centred on 0,0.
#define ESK_WEB_MAP_WIDTH 40075016.68557849

#define ESK_WEB_TILE_PIXELS 256
#define ESK_MAX_ZOOM 24

/// Rises whenever the same set would give other bytes, or a folder or an MBTiles file is laid out otherwise.
#define ESK_TILES_VERSION 1

/// The most tiles in one job.
#define ESK_MAX_JOB_TILES 100000000000

/// The most tiles along a side of a block.
#define ESK_MAX_TILE_BLOCK_SIDE 16

/// Columns count from the west, and rows from the north.
typedef struct esk_web_tile {
    int zoom, column, row;
} esk_web_tile;

typedef enum esk_tile_kind {
    ESK_TILES_TERRAIN_RGB = 0, ///< A field as ESK_ENCODING_TERRAIN_RGB.
    ESK_TILES_TERRARIUM = 1,   ///< A field as ESK_ENCODING_TERRARIUM.
    ESK_TILES_SURFACE = 2,     ///< Terrain-RGB of `height` or `water`, whichever is higher, so that the sea is level.
    ESK_TILES_MAP = 3,         ///< What esk_draw_map shows of a layer: for `height`, the land.
    ESK_TILES_FEATURES = 4,    ///< Mapbox Vector Tiles, with a layer for each set of features that has a plain name.
} esk_tile_kind;

/// "terrain-rgb", "terrarium", "surface", "map" or "features"; NULL past the last, so that a loop can list them.
ESK_API const char *esk_tile_kind_name(esk_tile_kind kind);

/// All the tiles of one kind, within some bounds and zooms.
typedef struct esk_tileset esk_tileset;

typedef struct esk_tileset_options {
    size_t size; ///< sizeof(esk_tileset_options)
    esk_tile_kind kind;
    const char *layer; ///< NULL for `height`, or for all the features.
    bool has_bounds;   ///< Without them it covers the world's extent, or else the whole web map.
    esk_interval x, y; ///< In metres.
    /// -1 for 0, or in an endless world that is eroded, for the first zoom whose tiles take about a second.
    int min_zoom;
    int max_zoom;   ///< -1 for the first zoom that shows all of the world's detail.
    bool has_range; ///< Without one, a map's colours are fitted to the window that esk_plan_window chooses.
    esk_interval range;
} esk_tileset_options;

// clang-format off
#define ESK_TILESET_OPTIONS_DEFAULT \
    {sizeof(esk_tileset_options), ESK_TILES_TERRAIN_RGB, NULL, false, {0.0, 0.0}, {0.0, 0.0}, -1, -1, false, {0.0, 0.0}}
// clang-format on

typedef struct esk_tileset_info {
    esk_tile_kind kind;
    const char *extension; ///< "png" or "pbf".
    const char *media_type;
    esk_interval x, y;
    int min_zoom, max_zoom;
    uint64_t tile_count;
    /// 32 hexadecimal digits. Sets that have the same give the same bytes for any tile that both hold.
    char identity[33];
} esk_tileset_info;

/// It is quick, and samples nothing. `options` may be NULL. The set keeps what it needs of the world, and may be used
/// from many threads at once. On failure `*set` is NULL.
ESK_API esk_status esk_tileset_create(const esk_world *world, const esk_tileset_options *options, esk_tileset **set,
                                      esk_error *error);

/// NULL is allowed.
ESK_API void esk_tileset_destroy(esk_tileset *set);

/// It lasts as long as the set.
ESK_API const esk_tileset_info *esk_tileset_describe(const esk_tileset *set);

/// Whether a tile is within the set's bounds and zooms.
ESK_API bool esk_tileset_holds(const esk_tileset *set, esk_web_tile tile);

/// Makes a PNG, whose pixels are sampled at their centres, or a vector tile, which is not compressed and may be empty.
ESK_API esk_status esk_tileset_make(const esk_tileset *set, esk_web_tile tile, const esk_progress *progress,
                                    esk_receiver receiver, esk_error *error);

/// Gives the set's TileJSON 3.0. `address` is a tile's URL, with {z}, {x} and {y} in it.
ESK_API esk_status esk_tileset_json(const esk_tileset *set, const char *address, esk_receiver receiver,
                                    esk_error *error);

/// Gives a MapLibre style that shows a world in 3D, from the TileJSON at `base`/KIND.json. It needs no glyphs.
ESK_API esk_status esk_web_style(const esk_world *world, const char *base, esk_receiver receiver, esk_error *error);

// Whole pyramids.

/// Neighbouring tiles of one zoom, which share much of their work.
typedef struct esk_tile_block {
    esk_web_tile corner;                                              ///< The north-west one.
    int count;                                                        ///< How many are wanted.
    bool is_wanted[ESK_MAX_TILE_BLOCK_SIDE][ESK_MAX_TILE_BLOCK_SIDE]; ///< By row and column, from the corner.
} esk_tile_block;

/// Takes a tile's bytes, as a receiver does. It is called from several threads at once.
typedef esk_status esk_tile_taker(void *user, esk_web_tile tile, const void *bytes, size_t size, esk_error *error);

/// Makes a block's wanted tiles, side by side on the world's threads.
ESK_API esk_status esk_tileset_make_block(const esk_tileset *set, const esk_tile_block *block,
                                          const esk_progress *progress, esk_tile_taker *take, void *user,
                                          esk_error *error);

/// Every `count`th block, from the one numbered `index`. Both 0 stand for all.
typedef struct esk_tile_shard {
    int index, count;
} esk_tile_shard;

typedef struct esk_tile_estimate {
    uint64_t tiles;    ///< Exactly.
    uint64_t measured; ///< Those that were made so as to guess the next two; 0 if none were.
    double seconds, bytes;
} esk_tile_estimate;

/// Counts a shard's tiles. Unless `seconds` is 0, it then makes blocks from all over it for about that long.
ESK_API esk_status esk_estimate_tiles(const esk_tileset *set, esk_tile_shard shard, double seconds,
                                      const esk_progress *progress, esk_tile_estimate *estimate, esk_error *error);

/// The filling of one output. Each tile appears whole or not at all, so a job may be killed at any moment, and the
/// same job then goes on from there. Its calls are safe from several threads.
typedef struct esk_tile_job esk_tile_job;

typedef struct esk_tile_report {
    uint64_t tiles;      ///< That the output is to hold.
    uint64_t made, kept; ///< So far: written, and found there already.
    uint64_t bytes;      ///< Of those that were written.
} esk_tile_report;

/// Opens or begins an MBTiles file if `path` ends in .mbtiles, and otherwise a folder of ZOOM/COLUMN/ROW.EXTENSION with
/// a tiles.json. It refuses one that holds anything but tiles of this identity. Several processes may share a folder,
/// but not a file. The set must outlast the job. On failure `*job` is NULL.
ESK_API esk_status esk_tile_job_open(const esk_tileset *set, const char *path, esk_tile_shard shard, esk_tile_job **job,
                                     esk_error *error);

/// Makes and writes all that is missing. A host that shares out the work itself uses the next two instead.
ESK_API esk_status esk_tile_job_run(esk_tile_job *job, const esk_progress *progress, esk_error *error);

/// Hands out the next block that lacks any tile, and wants just those. After the last, its `count` is 0.
ESK_API esk_status esk_tile_job_next(esk_tile_job *job, esk_tile_block *block, esk_error *error);

/// An esk_tile_taker, whose `user` is the job.
ESK_API esk_status esk_tile_job_put(void *job, esk_web_tile tile, const void *bytes, size_t size, esk_error *error);

ESK_API esk_tile_report esk_tile_job_describe(esk_tile_job *job);

/// Saves what is written, and frees the job even if that fails. NULL is allowed.
ESK_API esk_status esk_tile_job_close(esk_tile_job *job, esk_error *error);

/// Copies the tiles of several outputs, such as those of a job's shards, into one. It writes nothing unless they have
/// one identity, and between them every tile. Like a job, it goes on where it stopped. `report` may be NULL.
ESK_API esk_status esk_merge_tiles(const char *const *parts, size_t part_count, const char *path,
                                   const esk_progress *progress, esk_tile_report *report, esk_error *error);

ESK_END_C

#endif
