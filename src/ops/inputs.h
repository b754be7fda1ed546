// The files that a world's ops have opened through the host's loader, and what the user should know about them.
#ifndef ESK_OPS_INPUTS_H
#define ESK_OPS_INPUTS_H

#include "ops/op.h"

#include <esker/loader.h>

/// Worlds that are derived from one another share it, and the last to let go closes it.
typedef struct esk_open_raster {
    esk_raster_file file;
    esk_loader loader;
    const char *path;
    esk_digest asked; ///< Of the request.
    esk_allocator allocator;
    esk_arena arena;
    atomic_size_t holders;
} esk_open_raster;

typedef ESK_ARRAY(const char *) esk_lines;

typedef struct esk_inputs {
    esk_loader loader;
    const struct esk_inputs *inherited; ///< While compiling, those whose rasters need not be opened again; or NULL.
    ESK_ARRAY(esk_open_raster *) rasters;
    esk_lines paths; ///< Of every file that the recipe names, used recipes too.
    esk_lines notices;
} esk_inputs;

/// Adds a copy of `line`, unless the list has it.
esk_status esk_add_line_once(esk_lines *lines, const char *line, esk_arena *arena, esk_error *error);

void esk_close_inputs(esk_inputs *inputs);

/// `path` as seen from the folder of the recipe called `from`, with forward slashes whatever it was written with.
char *esk_join_paths(esk_arena *arena, const char *from, const char *path, esk_error *error);

/// Tells the user something about the file at `path`, once however often it is said.
esk_status esk_notify(const esk_call *call, const char *path, const char *format, ...) ESK_PRINTF(3, 4);

// Both fill in the request's path, from the string `name`, and its allocator.

/// The raster lasts as long as the world.
esk_status esk_open_raster_input(const esk_call *call, const esk_value *name, esk_file_request request,
                                 const esk_open_raster **raster);

/// Calls `take` while the file is open.
esk_status esk_read_shape_input(const esk_call *call, const esk_value *name, esk_file_request request,
                                esk_status (*take)(void *context, const esk_shape_file *file), void *context);

/// A keyword's place in its list, counted from 1; 0 if it was left out.
static inline int esk_choice_of(const esk_value *keyword) {
    return keyword->type == ESK_VALUE_WORD ? (int)keyword->number + 1 : 0;
}

/// Reads a list of two numbers of the given unit, if it was given. `subject` names the parameter.
esk_status esk_read_pair(const esk_call *call, const esk_value *list, const char *subject, esk_unit unit,
                         bool *is_given, double pair[2]);

/// Makes `result` the output `label`: a list of two lengths, or of two plain numbers.
esk_status esk_pair_output(const esk_call *call, const char *label, const double pair[2], bool is_length,
                           esk_value *result);

/// In the order of esk_file_units.
extern const char *const esk_file_unit_words[];

// clang-format off
#define ESK_FILE_PARAMETER \
    {.name = "file", .meaning = "A path from this recipe's folder.", .takes = ESK_TAKES_STRING}

#define ESK_ANCHOR_PARAMETER                                                                                 \
    {.name = "anchor", .takes = ESK_TAKES_LIST, .presence = ESK_OPTIONAL,                                    \
     .meaning = "The point of the file's own coordinates, [east, north], that goes to `at`. Files with one " \
                "anchor line up."}

#define ESK_UNITS_PARAMETER                                                                                  \
    {.name = "units", .takes = ESK_TAKES_KEYWORD, .presence = ESK_OPTIONAL, .keywords = esk_file_unit_words, \
     .meaning = "What the file's coordinates are in, if it does not say."}
// clang-format on

#endif
