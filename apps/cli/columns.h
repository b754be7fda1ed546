// The top of a table: any title, and the header row that says which columns are the coordinates.
#ifndef CLI_COLUMNS_H
#define CLI_COLUMNS_H

#include "fields.h"

/// Above a header.
#define MOST_TITLE_LINES 20

typedef struct column {
    bool is_there;
    size_t index;
    const char *unit; ///< For its numbers that have none.
} column;

typedef struct header {
    size_t count; ///< Of columns; 0 for no header.
    column axes[3];
} header;

/// Reads names such as "x", "Y (km)" or "easting_m". Without one column each for x and y, the result's count is 0.
header read_header(const field_list *fields);

/// A row with more fields than its header most likely has decimal commas.
esk_status check_row_width(const field_list *fields, size_t column_count, esk_error *error);

/// Lines that could not be read, at the top of a table. Only a header below excuses them, and clears `is_there`.
typedef struct table_title {
    bool is_there;
    esk_error fault; ///< What was wrong with the first.
} table_title;

/// Follows the failure in `error` to read line `number`. If that may yet prove a title, it succeeds. `names` says what
/// a header has.
esk_status excuse_as_title(table_title *title, size_t number, bool could_be_title, const char *names, esk_error *error);

/// Fails if there is a title that no header has excused.
esk_status check_title(const table_title *title, esk_error *error);

#endif
