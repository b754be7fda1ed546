// libesker-io: a window of a world as files: rasters, features, meshes, maps, and all that another program needs.
#ifndef ESKER_BAKE_H
#define ESKER_BAKE_H

#include <esker/map.h>
#include <esker/models.h>
#include <esker/window.h>

ESK_BEGIN_C

/// The most samples along a side of a file.
#define ESK_MAX_FILE_SIDE 1048576

/// The most samples in a file: 262144 squared.
#define ESK_MAX_FILE_SAMPLES 68719476736

/// The most samples in a window of voxels. With more, the sizes in a .vox file could overflow.
#define ESK_MAX_VOXELS 500000000

/// The most squares that a file of features may cover. Each op has its own size of square.
#define ESK_MAX_FILE_SQUARES 10000000

/// The most outputs in one bake, and the most files that they become, with their tiles and sidecars.
#define ESK_MAX_OUTPUTS 16
#define ESK_MAX_FILES 100000

/// The most weights that one output shares out.
#define ESK_MAX_WEIGHTS 32

/// The most samples along a side of a mesh file that has a budget of triangles.
#define ESK_MAX_BUDGET_SIDE 4097

/// The most squares of a layer of features that are searched for models to stand on a mesh. In a wider window they
/// would be specks, found at great cost.
#define ESK_MAX_MODEL_SQUARES 16384

/// The most pixels along a side of an atlas, or of a dungeon's picture.
#define ESK_MAX_ARTWORK_SIDE 16384

/// How samples become a file's pixels.
typedef enum esk_encoding {
    /// A field as 16 bits in .png, .r16 and .raw, and else as floats; a colour as RGB; a category as a palette.
    ESK_ENCODING_USUAL = 0,
    ESK_ENCODING_UINT8 = 1,       ///< A field over a range; or the index of a class.
    ESK_ENCODING_UINT16 = 2,      ///< Likewise.
    ESK_ENCODING_FLOAT32 = 3,     ///< The samples themselves.
    ESK_ENCODING_FLOAT32_RGB = 4, ///< The same in three channels, for readers of .exr that take no grey.
    ESK_ENCODING_TERRAIN_RGB = 5, ///< Mapbox's: (65536 R + 256 G + B) / 10 - 10000.
    ESK_ENCODING_TERRARIUM = 6,   ///< Mapzen's: 256 R + G + B / 256 - 32768.
    ESK_ENCODING_NORMAL = 7,      ///< A normal map of a height: red is east, green north and blue up.
    ESK_ENCODING_NORMAL_DX = 8,   ///< The same with green south, as Direct3D and Unreal have it.
    /// Weights that sum to 255 at each sample, four to an RGBA file. If there are several, their names end in _0, _1...
    ESK_ENCODING_SPLAT = 9,
    ESK_ENCODING_MASKS = 10, ///< The same weights, each in a grey file whose name ends in _ and its own.
} esk_encoding;

/// "usual", "uint8", "terrain-rgb" and so on; NULL past the last, so that a loop can list them.
ESK_API const char *esk_encoding_name(esk_encoding encoding);

/// A file to write, and the layer that goes in it. Zero is the default for all but `path`.
typedef struct esk_output {
    /// NULL for "height". For weights, names with commas between them: a field is one weight, in which less than 0
    /// counts as 0, and a category is one for each class. Where all are 0, the first gets everything.
    const char *layer;
    const char *path;
    esk_encoding encoding;
    bool is_south_first; ///< Reverses the rows of .r16, .raw or .f32.
} esk_output;

/// Splits each raster into files whose names end in _x0_y0 and so on, from the north-west. All are on one range, and
/// their sides differ by one sample at most.
typedef struct esk_tiling {
    int columns, rows; ///< Both 0, like both 1, for no split.
    bool shares_edges; ///< Neighbours both hold the samples along their border.
} esk_tiling;

/// Where a world lies on the Earth, for GeoTIFF, .asc and files of features.
typedef struct esk_earth_place {
    int epsg;                 ///< The code of a projected system in metres, such as 32633; 0 for none.
    double easting, northing; ///< Of the world's 0,0.
} esk_earth_place;

/// The units of a coordinate system, if it is among the common ones in metres or in degrees; else ESK_UNITS_UNSAID.
ESK_API esk_file_units esk_crs_units(int epsg);

/// How a mesh file gets its colours, which are those of an unshaded map.
typedef enum esk_mesh_colors {
    ESK_COLORS_USUAL = 0,   ///< A texture in .glb, on the vertices in .ply, and otherwise none.
    ESK_COLORS_TEXTURE = 1, ///< For .glb alone. A volume has them on its vertices instead.
    ESK_COLORS_VERTICES = 2,
    ESK_COLORS_NONE = 3,
} esk_mesh_colors;

/// "usual", "texture", "vertices" or "none"; NULL past the last, so that a loop can list them.
ESK_API const char *esk_mesh_colors_name(esk_mesh_colors colors);

/// How mesh files are made. Zero is the default for all of it.
typedef struct esk_mesh_style {
    bool has_max_error;   ///< Without one it is an eighth of the step, or with a budget, 0.
    double max_error;     ///< As in esk_mesh_options.
    size_t max_triangles; ///< Of the ground. With a budget, the sides of separate files do not match.
    bool is_fast;         ///< ESK_MESH_FAST in place of ESK_MESH_GREEDY.
    esk_mesh_colors colors;
    bool omits_water;                   ///< Which a .glb of `height` otherwise has.
    bool omits_models[ESK_MODEL_KINDS]; ///< Likewise, by esk_model_kind.
    bool has_model_level;               ///< Without one, the wider the window is, the coarser its models are.
    esk_model_level model_level;
    double base; ///< Metres of an .stl under its lowest point; 0 for a fiftieth of the window's longer side.
} esk_mesh_style;

/// A program to export for.
typedef enum esk_target {
    ESK_TARGET_NONE = 0,
    ESK_TARGET_UNREAL = 1,
    ESK_TARGET_UNITY = 2,
    ESK_TARGET_GODOT = 3, ///< With the Terrain3D add-on.
    ESK_TARGET_BLENDER = 4,
    ESK_TARGET_GAZEBO = 5,
    ESK_TARGET_MUJOCO = 6,
    ESK_TARGET_TILED = 7,
    ESK_TARGET_QGIS = 8,
} esk_target;

/// "none", "unreal", "unity" and so on; NULL past the last, so that a loop can list them.
ESK_API const char *esk_target_name(esk_target target);

/// Like esk_plan_window, but the window, or each tile of it, has a size that `target` takes. Where the size or the step
/// that was asked for gives another, the step and any origin are kept and the window grows. A file that is taken
/// whole is resampled instead. `tiling` may be NULL.
ESK_API esk_status esk_plan_target_window(const esk_world *world, const esk_window_request *request, esk_target target,
                                          const esk_tiling *tiling, esk_grid *window, esk_error *error);

/// Something to type into a target.
typedef struct esk_import_setting {
    const char *name, *text;
    int number_count; ///< 0 if `text` is words.
    double numbers[3];
} esk_import_setting;

/// Where the range of an integer format, or of a map's colours, came from.
typedef enum esk_range_source {
    ESK_RANGE_UNUSED = 0,   ///< The file holds the values themselves.
    ESK_RANGE_GIVEN = 1,    ///< The request.
    ESK_RANGE_RECIPE = 2,   ///< The recipe's `height_range`, which serves the layers `height` and `water`.
    ESK_RANGE_MEASURED = 3, ///< This window, so another window's file will not match.
    ESK_RANGE_FIXED = 4,    ///< The encoding, as Terrain-RGB's is.
} esk_range_source;

typedef enum esk_contents {
    ESK_CONTENTS_RASTER = 0,
    ESK_CONTENTS_FEATURES = 1,
    ESK_CONTENTS_MAP = 2,   ///< A picture.
    ESK_CONTENTS_OTHER = 3, ///< A tile map, or a file that goes with others, such as a sprite sheet or a scene.
    ESK_CONTENTS_MESH = 4,
} esk_contents;

/// What went into a file.
typedef struct esk_file_report {
    const char *path, *layer;
    const char *sidecar; ///< Its path, or NULL.
    esk_contents contents;
    const char *encoding; ///< A few words, such as "16-bit grey PNG".
    uint64_t bytes;
    esk_range_source range_source;
    esk_interval range;

    // For a raster; otherwise 0.
    esk_interval values; ///< The lowest and highest finite samples; both 0 if there is none.
    uint64_t clipped;    ///< Finite samples outside `range`, which were written as its ends.
    /// Floats keep them. In integers, infinities are the ends of the range and NaN is the low end.
    uint64_t not_finite;

    uint64_t feature_count; ///< For features.

    // For a map.
    double contour_interval; ///< 0 if it has no contours.
    bool lacks_font;         ///< No font was found, so it has none of its words.

    // For a target's import.txt; otherwise NULL and 0.
    const char *instructions; ///< The file's text.
    const esk_import_setting *settings;
    size_t setting_count;

    // For a mesh.
    uint64_t triangle_count, water_triangle_count; ///< Of its layer, without any base; and of the water beside that.
    double max_error;
    uint64_t model_counts[ESK_MODEL_KINDS]; ///< Its buildings, roads and trees, by esk_model_kind.
    bool lacks_models[ESK_MODEL_KINDS];     ///< They were left out, since the window is past ESK_MAX_MODEL_SQUARES.
    double moved_from[3]; ///< Where an .stl has its origin in the world: not at 0,0,0 if floats could not reach.
} esk_file_report;

/// The files to write for one window.
typedef struct esk_bake_request {
    size_t size; ///< sizeof(esk_bake_request)
    const esk_output *outputs;
    size_t output_count;
    bool has_range;
    esk_interval range; ///< The values that the ends of an integer format, or of a map's colours, stand for.
    /// Called for each file in turn once all are in place, with a report that lasts until it returns. May be NULL.
    void (*written)(void *user, const esk_file_report *report);
    void *user;

    // For maps alone.
    bool has_contours;
    double contour_interval; ///< 0 to have it chosen.
    bool has_scale_bar;      ///< In the south-west corner, if the map has room.
    bool has_legend;         ///< In the south-east corner, if it has room: the classes in view, or the colour scale.
    const char *font;        ///< The path of a font for the words; NULL for one of the system's.
    bool omits_labels;       ///< Leaves out the signs and names of the layer `towns`.
    bool is_atlas;           ///< Draws the land in pen and wash on parchment, with a compass and a scale.
    const char *title;       ///< Of an atlas, in UTF-8; may be NULL.

    // For bakes alone.
    esk_tiling tiling;
    esk_earth_place place;
    /// With one, the first output is a folder, which is made if need be, and its layer is the heights. It gets all that
    /// the program needs, and import.txt says what to type. The window comes from esk_plan_target_window.
    esk_target target;
    bool omits_features; ///< Leaves them out of a target's folder, since a wide window has millions of trees.
    esk_mesh_style mesh;
} esk_bake_request;

// clang-format off
#define ESK_BAKE_REQUEST_DEFAULT \
    {sizeof(esk_bake_request), NULL, 0, false, {0.0, 0.0}, NULL, NULL, false, 0.0, false, false, NULL, \
     false, false, NULL, \
     {1, 1, false}, {0, 0.0, 0.0}, ESK_TARGET_NONE, false, \
     {false, 0.0, 0, false, ESK_COLORS_USUAL, false, {false, false, false}, false, ESK_MODEL_NEAR, 0.0}}
// clang-format on

/// Writes layers, sampled together and in strips, so that memory does not grow with the window's height. The extension
/// picks the format, in any letter case; a device or a pipe without one gets `.f32` or `.csv`. Rows run from north to
/// south.
///
///   .png        integers, RGB or a palette
///   .npy        NumPy's floats, with the shape (ny, nx), or (nz, ny, nx) from the lowest slice up
///   .f32        the same little-endian floats with no header
///   .r16, .raw  little-endian integers with no header
///   .exr        OpenEXR's floats
///   .tif        a tiled, compressed GeoTIFF of floats, integers, RGB or a palette
///   .asc        Esri's ASCII grid
///   .hfield     MuJoCo's floats, which run from south to north
///   .vox        MagicaVoxel's voxels, wherever a volume is positive or under a height, painted by `color` or `biome`
///   .tmx, .tmj  a map for Tiled, whose tiles have the samples at their corners, with its sprite sheet as FILE.png
///
/// Beside each raster FILE but .tif, a device or a pipe goes FILE.json, with its window, range, seed and recipe.
///
/// A layer of features gives those whose bounding boxes meet the window, whole, in world metres. The window runs from
/// its first sample up to, but not including, its last, so windows that share an edge share no point.
///
///   .geojson  a FeatureCollection, with ids as strings such as "0x0123456789abcdef" and attributes as properties
///   .csv      a row for each: `id`, then `x,y,z` for a point or `WKT` for a line or a polygon, then the attributes
///
/// A field can also be a mesh, in world metres: a sheet of ground, or if it varies with z, its surface in the window's
/// box. The layer `water` is the water's surface. Heights are meshed in tiles, so memory does not grow with their area.
/// The layers `buildings`, `roads` and `trees` give their models.
///
///   .glb  glTF with y up; `height` comes with its water and those models
///   .obj  y up
///   .ply  z up
///   .stl  z up, and closed by a base
///
/// Without a range from the request or the recipe, a first pass measures the window. A file's bytes do not depend on
/// the number of threads or on the other outputs. `window->progress` covers the whole job, and can cancel it. Threads
/// may bake at once, from one world or many, to different files.
ESK_API esk_status esk_bake(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                            esk_error *error);

/// Like esk_bake, but each output is a `.png` of what esk_draw_map shows for its layer, in a style fitted to `window`,
/// with the names of `towns`. An atlas may also be an `.svg`, in which words stay text.
ESK_API esk_status esk_bake_maps(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                                 esk_error *error);

/// The side of a tile's sprite.
#define ESK_TILE_PIXELS 16

/// Draws the tile map that esk_bake would write, whose tiles have the window's samples at their corners. `rgb` gets
/// ESK_TILE_PIXELS times nx - 1 by as many times ny - 1 pixels, as from esk_draw_map. Windows that share an edge and a
/// fitted `style` join.
ESK_API esk_status esk_draw_tile_map(const esk_world *world, const esk_grid *window, const esk_map_style *style,
                                     uint8_t *rgb, esk_error *error);

/// Like esk_bake, but each output must be a mesh, and any target must be Blender.
ESK_API esk_status esk_bake_meshes(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                                   esk_error *error);

/// Sets a window's slices to hold the surface of a layer that varies with z, from a sparse sample of it. Of caves that
/// go down for ever they hold the top, and where there is no sky, they make a cube.
ESK_API esk_status esk_fit_volume_window(const esk_world *world, const char *layer, esk_grid *window, esk_error *error);

ESK_END_C

#endif
