// Meshing ground and water with the memory of whoever asks. The public calls are these with memory of their own.
//
// Each checks its arguments, whose structs must be whole, and expects the default floating-point mode.
#ifndef ESK_GEOMETRY_HEIGHT_MESH_H
#define ESK_GEOMETRY_HEIGHT_MESH_H

#include "base/progress.h"
#include "geometry/mesh.h"

/// As esk_mesh_heights.
esk_status esk_triangulate_heights(const esk_height_grid *heights, const esk_mesh_options *options, esk_memory *memory,
                                   esk_mesh **mesh, esk_error *error);

/// As esk_mesh_water.
esk_status esk_triangulate_water(const esk_height_grid *heights, const float *water, const esk_mesh_options *options,
                                 esk_memory *memory, esk_mesh **mesh, esk_error *error);

/// What can be checked before there are any heights.
esk_status esk_check_mesh_request(int nx, int ny, const esk_mesh_options *options, esk_error *error);

#endif
