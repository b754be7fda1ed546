// Baking layers to files.
#ifndef ESK_EXPORT_BAKE_H
#define ESK_EXPORT_BAKE_H

#include "export/job.h"

/// Whether a field goes into a file of this name as a raster, and not as a tile map, voxels or a mesh.
bool esk_holds_raster(const esk_output_file *file);

/// The work of esk_bake, for the jobs that go on to add files of their own. An output whose report is already
/// marked ESK_CONTENTS_MAP is drawn as one.
esk_status esk_bake_outputs(esk_file_job *job, esk_error *error);

#endif
