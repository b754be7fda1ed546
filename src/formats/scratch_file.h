// Bytes that wait in a file with no name, for formats whose header counts what follows it.
#ifndef ESK_FORMATS_SCRATCH_FILE_H
#define ESK_FORMATS_SCRATCH_FILE_H

#include "formats/output_file.h"

/// Opens one on the disk of `output`, or in TMPDIR if that is a device or a pipe. It takes esk_output_write, whose
/// failures name `output`, and esk_output_discard in the end.
esk_status esk_scratch_open(esk_output_file *scratch, const esk_output_file *output, esk_error *error);

/// Writes all that it holds to `output`.
esk_status esk_scratch_copy(esk_output_file *scratch, esk_output_file *output, esk_error *error);

#endif
