// This header brings in the whole of libesker-io, which reads and writes files, and the core with it.
//
// A call that writes leaves all of its files or none, and until it succeeds any files of the same names stay as they
// were. Paths are checked before the work begins. A symbolic link is followed; a device or a pipe is written in place.
// The host should ignore SIGXFSZ and SIGPIPE, so that a size limit or a closed pipe is an error and not its end.
#ifndef ESKER_IO_H
#define ESKER_IO_H

#include <esker/bake.h>
#include <esker/batch.h>
#include <esker/compare.h>
#include <esker/esker.h>
#include <esker/files.h>
#include <esker/results.h>
#include <esker/tiles.h>

#endif
