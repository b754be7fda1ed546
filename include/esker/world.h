// A world: a recipe and a seed, compiled. It never changes, and may be used from many threads at once.
#ifndef ESKER_WORLD_H
#define ESKER_WORLD_H

#include <esker/loader.h>
#include <esker/recipe.h>

ESK_BEGIN_C

/// The most threads that one world uses.
#define ESK_MAX_THREADS 1024

#define ESK_DEFAULT_CACHE_LIMIT 150994944

typedef struct esk_world esk_world;

/// A new value for a parameter or a setting, written as in a recipe: {"peak", "900m"}, {"extent", "[8km, 4km]"}.
typedef struct esk_override {
    const char *name;
    const char *value;
} esk_override;

/// How to make a world. Start from ESK_WORLD_OPTIONS_DEFAULT. Nothing here need outlive the call but `user` pointers.
typedef struct esk_world_options {
    size_t size; ///< sizeof(esk_world_options)

    // What the world is.
    const char *name; ///< The recipe's path or name: messages show it, and files are found beside it. May be NULL.
    size_t text_size; ///< The recipe's size in bytes, which UTF-16 needs; 0 if it ends at a zero byte.
    bool has_seed;    ///< Whether a `seed` of 0 replaces the recipe's. Any other always does.
    uint64_t seed;
    const esk_override *overrides; ///< Of two with one name, the later wins.
    size_t override_count;
    const esk_loader *loader; ///< Without one, a recipe reads no file, and can `use` presets only.

    // How it runs. None of this changes a result.
    int threads;         ///< The most that work on one request, the caller included; 0 for one per processor.
    esk_simd simd;       ///< One that is not available is an error.
    size_t memory_limit; ///< Bytes held at once, past which calls fail with ESK_ERROR_MEMORY; 0 for no limit.
    const esk_allocator *allocator; ///< NULL for malloc and free.
    const esk_jobs *jobs;           ///< NULL for the library's threads, which start when a request first needs them.
    /// Bytes of tiles kept for later requests, by ops that read their neighbours; 0 for ESK_DEFAULT_CACHE_LIMIT, or
    /// half of `memory_limit` if that is less. Tiles in use may exceed it, and so may up to 32 MiB for each thread
    /// that is making a tile from others, and the last four maps of ops that work on a whole extent. At most 32 threads
    /// make tiles at once, or more in proportion to a limit above the default.
    size_t cache_limit;
    const esk_store *store; ///< May be NULL.
} esk_world_options;

// clang-format off
#define ESK_WORLD_OPTIONS_DEFAULT \
    {sizeof(esk_world_options), NULL, 0, false, 0, NULL, 0, NULL, 0, ESK_SIMD_BEST, 0, NULL, NULL, 0, NULL}
// clang-format on

/// Compiles a recipe. A lone expression stands for `height = ...`. `options` may be NULL. On failure `*world` is NULL.
ESK_API esk_status esk_world_create(const char *text, const esk_world_options *options, esk_world **world,
                                    esk_error *error);

/// Makes a world that shares the threads, memory and cache of `parent`; either may be destroyed first. Only the options
/// that say what the world is are read. With NULL `text` it keeps the parent's recipe, name, seed and overrides, and
/// applies `options` on top; with new text it keeps none of those. Without a loader it uses the parent's. With the
/// parent's text and loader it also shares its open rasters, and so does not see changes to their files.
ESK_API esk_status esk_world_derive(const esk_world *parent, const char *text, const esk_world_options *options,
                                    esk_world **world, esk_error *error);

/// Frees a world, which no call may still be using. NULL is allowed.
ESK_API void esk_world_destroy(esk_world *world);

/// What a name in a recipe stands for, and so what its samples mean.
typedef enum esk_kind {
    ESK_KIND_CONSTANT = 0, ///< One number everywhere.
    ESK_KIND_FIELD = 1,    ///< A number at each position.
    ESK_KIND_CATEGORY = 2, ///< At each position, the index of one of the layer's classes.
    ESK_KIND_COLOR = 3,    ///< At each position, an sRGB colour as the whole number 0xRRGGBB, which a float holds.
    ESK_KIND_FEATURES = 4, ///< Points, lines or polygons, which are found and not sampled: see <esker/features.h>.
} esk_kind;

typedef enum esk_shape { ESK_SHAPE_POINT = 0, ESK_SHAPE_LINE = 1, ESK_SHAPE_POLYGON = 2 } esk_shape;

/// One class of a category.
typedef struct esk_class {
    const char *name;
    uint32_t color; ///< 0xRRGGBB
} esk_class;

/// Something that can be sampled or searched: a name in the recipe, or one of its outputs as "name.output".
typedef struct esk_layer {
    const char *name;
    esk_kind kind;
    bool is_volume; ///< Whether it varies with z.
    const esk_class *classes;
    size_t class_count;
    esk_shape shape; ///< Of features.
    const char *const *attribute_names;
    size_t attribute_count;
    double cell; ///< The cell of the erosion that it reads, in metres, and so a good step for it; 0 if it reads none.
    bool has_names; ///< Whether its features may have names.
} esk_layer;

/// A line of the form `name = number`, which an override can change.
typedef struct esk_parameter {
    const char *name;
    double value;      ///< After overrides, in metres or degrees where it has a unit.
    esk_unit unit;     ///< ESK_UNIT_ANY when it was written without one.
    size_t begin, end; ///< The bytes of the world's `text` that spell the number: replace them to edit the recipe.
} esk_parameter;

/// Where the samples of a raster file lie. Each pair is east-west and then north-south.
typedef struct esk_file_grid {
    int counts[2];
    double cell[2];   ///< Metres between samples.
    double origin[2]; ///< The south-west sample.
} esk_file_grid;

/// A world's settings, after overrides.
typedef struct esk_world_info {
    const char *name; ///< As given in the options, or "recipe".
    const char *text; ///< The recipe, as UTF-8.
    uint64_t seed;
    int edition;
    bool has_extent;  ///< False for an endless world.
    double extent[2]; ///< Metres east-west and north-south, centred on the origin.
    bool has_height_range;
    double height_range[2];
    /// 32 hexadecimal digits. Equal for worlds with the same settings, and the same layers computed the same way.
    char fingerprint[33];
    esk_simd simd; ///< The instruction set in use.
    int threads;   ///< The most threads that work on one request.
    /// If `height` is a file just as it was read, and any extent is that file's, its grid; otherwise NULL.
    const esk_file_grid *own_grid;
} esk_world_info;

ESK_API esk_cache_report esk_world_cache(const esk_world *world);

// What the functions below return belongs to the world, and lasts as long as it does.

ESK_API const esk_world_info *esk_world_describe(const esk_world *world);

/// The layers in the order written; NULL past the last.
ESK_API const esk_layer *esk_world_layer_at(const esk_world *world, size_t index);

/// The layer called `name`. Without one it returns NULL, and `error` says what there is instead.
ESK_API const esk_layer *esk_world_find_layer(const esk_world *world, const char *name, esk_error *error);

/// The parameters in the order written; NULL past the last.
ESK_API const esk_parameter *esk_world_parameter_at(const esk_world *world, size_t index);

/// What the user should know about the files that were read, such as voids that were filled or a guess that was made.
/// Each is one line, and begins with the file's path. NULL past the last.
ESK_API const char *esk_world_notice_at(const esk_world *world, size_t index);

ESK_END_C

#endif
