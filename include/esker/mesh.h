// Triangle meshes: the result that every mesher shares, and the meshers of ground and water.
//
// The same heights and options give the same mesh on every machine.
#ifndef ESKER_MESH_H
#define ESKER_MESH_H

#include <esker/sample.h>

ESK_BEGIN_C

/// Triangles in metres: x east, y north, z up. The library makes it, and the caller may change what its arrays hold.
/// One made from a world must be destroyed before that world. It may be empty.
typedef struct esk_mesh {
    double origin[3]; ///< What `positions` are measured from, so that floats keep their precision far out.
    size_t vertex_count, triangle_count;
    float *positions;  ///< x, y and z for each vertex.
    float *normals;    ///< Likewise: of length 1, and towards the air.
    uint32_t *indices; ///< Three vertices for each triangle, anticlockwise seen from the air.
    double max_error;  ///< Of the ground: no sample is further above or below the triangles. Otherwise 0.
} esk_mesh;

/// NULL is allowed.
ESK_API void esk_mesh_destroy(esk_mesh *mesh);

/// The most samples that one mesh is made from: along a side, and in all. Mesh more in tiles.
#define ESK_MAX_MESH_SIDE 32768
#define ESK_MAX_MESH_SAMPLES 536870912

/// Heights that the caller owns. Sample (i, j) lies at origin + (i, j) * step, and is values[j * stride + i].
typedef struct esk_height_grid {
    size_t size; ///< sizeof(esk_height_grid)
    const float *values;
    int nx, ny;    ///< Each at least 2. Neighbouring tiles share a row or a column.
    size_t stride; ///< 0 for nx.
    double step;
    double origin[2];
    /// Whether one more sample may be read on every side, at i = -1 and nx and at j = -1 and ny. With it, neighbouring
    /// tiles also share their normals.
    bool has_margin;
} esk_height_grid;

typedef enum esk_mesh_method {
    ESK_MESH_FAST = 0,   ///< A hierarchy of right triangles.
    ESK_MESH_GREEDY = 1, ///< Delaunay triangles, the worst sample first: a half to two thirds as many, but slower.
} esk_mesh_method;

typedef struct esk_mesh_options {
    size_t size; ///< sizeof(esk_mesh_options)
    esk_mesh_method method;
    /// How far a sample may be above or below the triangles, in metres. With 0 they are the ground itself: two to a
    /// cell, split from south-west to north-east.
    double max_error;
    /// Stops short of `max_error` rather than pass this many triangles; 0 for no limit. With it the method is greedy.
    size_t max_triangles;
    /// Chooses the vertices of each side from that side's heights and `max_error` alone, so that tiles which share a
    /// side join without a crack, whatever their methods and budgets. Turn it off for a lone mesh on a budget.
    bool matches_edges;
    const esk_allocator *allocator; ///< NULL for malloc and free. A mesh of a world uses the world's.
    /// Meshing to an error cannot know how much is left, so it reports 0 until it ends. A mesh of a world uses its
    /// grid's instead, and a chunk none.
    esk_progress progress;
} esk_mesh_options;

// clang-format off
#define ESK_HEIGHT_GRID_DEFAULT {sizeof(esk_height_grid), NULL, 0, 0, 0, 1.0, {0.0, 0.0}, false}
#define ESK_MESH_OPTIONS_DEFAULT {sizeof(esk_mesh_options), ESK_MESH_FAST, 0.5, 0, true, NULL, {NULL, NULL}}
// clang-format on

// In the calls below `options` may be NULL, and on failure `*mesh` is. A height that is not finite is an error.

/// Covers a grid with triangles whose vertices are samples, stored row by row. The mesh's origin is the grid's, at z =
/// 0.
ESK_API esk_status esk_mesh_heights(const esk_height_grid *heights, const esk_mesh_options *options, esk_mesh **mesh,
                                    esk_error *error);

/// Samples a layer on `grid`, whose `nz` must be 1, with a margin, and meshes it.
ESK_API esk_status esk_mesh_layer(const esk_world *world, const char *layer, const esk_grid *grid,
                                  const esk_mesh_options *options, esk_mesh **mesh, esk_error *error);

/// The surface of the water wherever it is above the ground. `water` is laid out as `heights->values` is. It runs level
/// into the bank until it is `max_error` below it or at a dry sample, to meet ground that was meshed likewise.
ESK_API esk_status esk_mesh_water(const esk_height_grid *heights, const float *water, const esk_mesh_options *options,
                                  esk_mesh **mesh, esk_error *error);

/// The same for a world's `height` and `water`. Without a `water` layer there is a sea at 0.
ESK_API esk_status esk_mesh_world_water(const esk_world *world, const esk_grid *grid, const esk_mesh_options *options,
                                        esk_mesh **mesh, esk_error *error);

ESK_END_C

#endif
