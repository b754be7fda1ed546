// Meshing a grid with a hierarchy of right triangles, each split at the middle of its hypotenuse (Evans, Kirkpatrick
// and Townsend, 2001).
//
// A triangle is judged by every sample in it, from the top down, so the error is a bound and the work follows the mesh.
// Two things do not suit right triangles, and are left to greedy insertion: strips in the east and north of a grid that
// is not a whole number of blocks, and any triangle on a side that would give it a vertex which the neighbour lacks.
#ifndef ESK_GEOMETRY_HIERARCHY_H
#define ESK_GEOMETRY_HIERARCHY_H

#include "base/progress.h"
#include "geometry/mesh.h"
#include "geometry/samples.h"

/// Adds triangles to `triangles`, with packed spots for indices. `on_sides` is from esk_keep_sides. How much is left
/// to do is never known, so `progress` is told only 0.
esk_status esk_hierarchy_mesh(const esk_samples *samples, double tolerance, const esk_spot_set *on_sides,
                              esk_progress progress, esk_arena *arena, esk_mesh_builder *triangles, esk_error *error);

#endif
