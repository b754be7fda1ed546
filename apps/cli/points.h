// Reading points from lines, as people type them and as spreadsheets save them. What could be read two ways is refused.
#ifndef CLI_POINTS_H
#define CLI_POINTS_H

#include "columns.h"

/// Starts zeroed but for `needs_z`.
typedef struct point_reader {
    bool needs_z; ///< Whether the layer varies with z.
    header header;
    size_t first_count; ///< How many numbers the first point had; 0 before it.
    bool saw_decimal_point, saw_decimal_comma;
    table_title title; ///< To be checked at the end of the stream.
} point_reader;

/// Reads a point that stands alone, such as "-1.5km,300".
esk_status read_point(char *text, double position[3], esk_error *error);

/// Reads line `number` of a stream; `*is_point` is false for a blank line, a comment or a header.
esk_status read_point_line(point_reader *reader, size_t number, char *line, double position[3], bool *is_point,
                           esk_error *error);

#endif
