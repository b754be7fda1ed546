// Levels of detail: the land that a stream has ready, as triangles that suit a camera, without cracks or pops.
//
// Each frame: poll the stream, update, upload what the frame says has changed, and draw what esk_lod_draws gives.
// docs/levels-of-detail.md compares the methods, and has the vertex shader. A simple program calls esk_lod_mesh
// instead.
//
// It is used from one thread at a time, and never while its stream is being polled.
#ifndef ESKER_LOD_H
#define ESKER_LOD_H

#include <esker/stream.h>

ESK_BEGIN_C

typedef struct esk_lod esk_lod;

typedef enum esk_lod_method {
    ESK_LOD_QUADTREE = 0, ///< Square patches, chosen by their error on the screen.
    ESK_LOD_CLIPMAPS = 1, ///< Nested rings around the camera, whatever the land's shape.
    ESK_LOD_ROAM = 2,     ///< Right triangles, split and merged one at a time within a budget.
} esk_lod_method;

/// Start from ESK_LOD_OPTIONS_DEFAULT.
typedef struct esk_lod_options {
    size_t size; ///< sizeof(esk_lod_options)
    esk_lod_method method;
    double morph_seconds; ///< How long the land takes to change shape; 0 for no morphing.
    /// Quadtree and ROAM: within this many metres of the camera the surface is exactly the ground, once that is ready.
    double ground_radius;
    int patch_cells; ///< Quadtree: a patch's side, a power of two from 4 to 128. It is held to that of a chunk.
    int ring_cells;  ///< Clipmaps: a ring's side, a multiple of 16 from 64 to 512.
    int ring_count;  ///< Clipmaps: up to 30, each twice as wide as the last. 0 gives two more than the top level.
    /// Quadtree and ROAM: a budget from 4,096 to 4,194,304, which includes what is out of sight, and with ROAM about
    /// 1,000 that have no land. 0 gives ROAM 65,536, and the quadtree all that it wants.
    size_t max_triangles;
} esk_lod_options;

/// Start from ESK_CAMERA_DEFAULT.
typedef struct esk_camera {
    size_t size; ///< sizeof(esk_camera)
    double position[3];
    double forward[3], up[3]; ///< Of any length, and not parallel.
    double field_of_view;     ///< From the top of the picture to the bottom, in degrees.
    int width, height;        ///< Of the picture, in pixels.
    double far_plane;         ///< Metres ahead, past which nothing is seen; 0 for no limit.
    /// Quadtree and ROAM: how far the surface may seem from the finest chunks that are ready. At least 0.1.
    double pixel_error;
    bool is_cut; ///< This picture does not follow from the last, so the land takes its shape at once.
} esk_camera;

// clang-format off
#define ESK_LOD_OPTIONS_DEFAULT {sizeof(esk_lod_options), ESK_LOD_QUADTREE, 0.3, 32.0, 16, 128, 0, 0}
#define ESK_CAMERA_DEFAULT {sizeof(esk_camera), {0.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}, 60.0, 1920, 1080, \
                            0.0, 2.0, false}
// clang-format on

/// How many ticks of a frame's clock a morph takes.
#define ESK_LOD_MORPH_TICKS 256U

/// The index that ends a strip.
#define ESK_LOD_RESTART 0xffffffffU

/// The land at a vertex: its height, and its rise per metre east and north. With `left = ends - clock`, in unsigned
/// arithmetic, that is `to + (from - to) * left / ESK_LOD_MORPH_TICKS`, or `to` if `left` is more than those ticks.
typedef struct esk_lod_point {
    float to[3];
    uint32_t ends;
    float from[3];
    uint32_t has_land; ///< Only clipmaps draw points with 0 here. A triangle that has one must be discarded.
} esk_lod_point;

/// Part of an array to upload: `rows` runs of `count` items, which begin at `first` and are `row_length` apart.
typedef struct esk_lod_change {
    size_t first, count, rows;
} esk_lod_change;

/// A clipmap. Vertex number n is at (i, j) = (n % (ring_cells + 1), n / (ring_cells + 1)). Its point is in column
/// `(first[0] + i) % row_length` and row `(first[1] + j) % row_length` of this ring's square of points.
typedef struct esk_lod_ring {
    int first[2];
    int coarse_first[2]; ///< Likewise for vertex (0, 0) in the next ring's square, where points are twice as far apart.
    float centre[2];     ///< The camera, as (i, j).
    /// The next ring's share of a vertex rises from 0, at `blend_start` cells from the centre along either axis, to 1
    /// over `blend_width` more. It is at least `fade`.
    float blend_start, blend_width, fade;
} esk_lod_ring;

/// What a renderer needs after an update. Its arrays last until the next.
typedef struct esk_lod_frame {
    double origin[3];   ///< A sample of the ground near the camera, at z = 0, from which draws are placed.
    double ground_step; ///< Metres in a step.
    uint32_t clock;
    bool is_settled; ///< Nothing will change until the camera or the stream does.

    const esk_lod_point *points; ///< With clipmaps, a square of `row_length` a side for each ring, and one more.
    const float *places;         ///< x and y for each point; NULL with clipmaps.
    const uint32_t *indices;
    size_t point_count, index_count, row_length;
    bool has_strips; ///< The indices are triangle strips, as with ROAM, and not a list of triangles.

    bool is_new; ///< Upload the whole arrays, whose sizes may have changed. The lists of changes are then empty.
    const esk_lod_change *point_changes, *index_changes; ///< The first is also for `places`.
    size_t point_change_count, index_change_count;

    const esk_lod_ring *rings; ///< The finest first; NULL with other methods.
    int ring_count, ring_cells;

    size_t triangles; ///< In sight and out of it.
    size_t work;      ///< What the update did: the points, samples and nodes that it looked at.
} esk_lod_frame;

/// One call to a graphics library. Triangles are anticlockwise from above. A vertex is `offset + scale * place` steps
/// from the frame's origin. That sum is exact, so draws agree to the bit where they meet.
typedef struct esk_lod_draw {
    size_t first_index, index_count;
    size_t base_vertex; ///< To add to each index.
    size_t triangles;
    float offset[2], scale;
    int level;              ///< Of the patch, or the number of the ring; 0 with ROAM.
    float low[3], high[3];  ///< A box that holds it, in metres from the origin.
    const esk_chunk *chunk; ///< Quadtree: the finest ready chunk that holds all of it, until the next poll. Else NULL.
} esk_lod_draw;

/// `options` may be NULL. The stream must outlive it, and may serve several.
ESK_API esk_status esk_lod_create(const esk_stream *stream, const esk_lod_options *options, esk_lod **lod,
                                  esk_error *error);

/// NULL is allowed.
ESK_API void esk_lod_destroy(esk_lod *lod);

/// Suits the land to the stream and the camera, `seconds` after the last update. It is cheapest after every poll. If
/// memory runs out there is nothing to draw, and the next update starts afresh.
ESK_API esk_status esk_lod_update(esk_lod *lod, const esk_camera *camera, double seconds, esk_error *error);

/// The result of the last update.
ESK_API const esk_lod_frame *esk_lod_frame_of(const esk_lod *lod);

/// The draws that a camera may see, or with NULL all of them, as for shadows. It need not be the update's camera. They
/// last until the next such call or update.
ESK_API esk_status esk_lod_draws(esk_lod *lod, const esk_camera *camera, const esk_lod_draw **draws, size_t *count,
                                 esk_error *error);

/// The same triangles as one mesh, as they stand at this moment of their morphs.
ESK_API esk_status esk_lod_mesh(const esk_lod *lod, const esk_camera *camera, esk_mesh **mesh, esk_error *error);

ESK_END_C

#endif
