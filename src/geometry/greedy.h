// Greedy insertion: meshing a convex part of a grid by adding its worst sample to a Delaunay triangulation, again and
// again (Garland and Heckbert, 1995).
#ifndef ESK_GEOMETRY_GREEDY_H
#define ESK_GEOMETRY_GREEDY_H

#include "base/progress.h"
#include "geometry/mesh.h"
#include "geometry/samples.h"

typedef struct esk_greedy_face {
    uint32_t corners[3]; ///< Packed spots, anticlockwise. Edge k runs from corner k to the next.
    uint32_t twins[3];   ///< For each edge, 4 * face + k of the one that runs the other way, or a place on the outline.
    uint32_t worst;      ///< The sample to add.
    float error;         ///< Its error; 0 once the face is within the tolerance.
} esk_greedy_face;

typedef struct esk_outline_point {
    esk_spot spot;
    uint32_t edge; ///< The one that starts here, once this is a vertex.
} esk_outline_point;

/// The caller sets the first group of fields and zeroes the rest. It may then mesh any number of parts.
typedef struct esk_greedy {
    const esk_samples *samples;
    double tolerance;
    size_t max_triangles; ///< In one part; 0 for no limit.
    /// The vertices that parts have on the grid's sides, and on their other sides. Lines through them must be within
    /// the tolerance. Where both are NULL, a part's sides are split as the need arises.
    const esk_spot_set *on_sides, *within;
    esk_arena *arena;
    esk_error *error;
    esk_progress progress; ///< Hears the share of any budget that is used. May be zeroed.

    double reached; ///< The error of the last part, if its budget ran out; otherwise the tolerance.
    ESK_ARRAY(esk_outline_point) outline;
    ESK_ARRAY(esk_greedy_face) faces;
    ESK_ARRAY(uint32_t) unsettled; ///< Faces around a new vertex, which is their corner 0.
    ESK_ARRAY(uint64_t) queue;     ///< A heap of an error's bits above a face. An entry that is out of date is skipped.
} esk_greedy;

/// Meshes a triangle or a rectangle, whose sides run along the axes or the diagonals and whose corners are
/// anticlockwise. Its triangles are added to `triangles`, with packed spots for indices.
esk_status esk_greedy_mesh(esk_greedy *greedy, const esk_spot *corners, int corner_count, esk_mesh_builder *triangles);

#endif
