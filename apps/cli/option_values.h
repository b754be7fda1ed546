// Reading each option's value into a call. These are the `read` functions of the table in options.c.
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "call.h"

/// Digits alone, up to `most`.
esk_status read_whole_number(const char *text, uint64_t most, uint64_t *number, esk_error *error);

/// The same from 1.
esk_status read_count(const char *text, int most, int *count, esk_error *error);

esk_status read_above_zero(const char *text, esk_unit unit, double *number, esk_error *error);

/// Reads `least` to `most` numbers with commas between them. `form` is how a message writes them.
esk_status read_numbers(char *text, esk_unit unit, size_t least, size_t most, const char *form, double *numbers,
                        size_t *count, esk_error *error);

/// With its unit, such as 500MB.
esk_status read_byte_size(const char *text, size_t *size, esk_error *error);

/// Any but an empty one.
esk_status read_path(const char *text, const char **path, esk_error *error);

/// Reads up to `most` sides with an x between them, of which one stands for two. Those not given stay as they are.
bool read_sides(const char *text, size_t most, int *sides);

esk_status read_output(cli_call *call, char *text, esk_error *error);
esk_status read_target(cli_call *call, char *text, esk_error *error);
esk_status read_expression(cli_call *call, char *text, esk_error *error);
esk_status read_layer(cli_call *call, char *text, esk_error *error);
esk_status read_size(cli_call *call, char *text, esk_error *error);
esk_status read_step(cli_call *call, char *text, esk_error *error);
esk_status read_origin(cli_call *call, char *text, esk_error *error);
esk_status read_detail(cli_call *call, char *text, esk_error *error);
esk_status read_range(cli_call *call, char *text, esk_error *error);
esk_status read_encoding(cli_call *call, char *text, esk_error *error);
esk_status read_tiles(cli_call *call, char *text, esk_error *error);
esk_status read_crs(cli_call *call, char *text, esk_error *error);
esk_status read_offset(cli_call *call, char *text, esk_error *error);
esk_status read_contours(cli_call *call, char *text, esk_error *error);
esk_status read_font(cli_call *call, char *text, esk_error *error);
esk_status read_title(cli_call *call, char *text, esk_error *error);
esk_status read_style(cli_call *call, char *text, esk_error *error);
esk_status read_seed(cli_call *call, char *text, esk_error *error);
esk_status read_set(cli_call *call, char *text, esk_error *error);
esk_status read_index(cli_call *call, char *text, esk_error *error);
esk_status read_threads(cli_call *call, char *text, esk_error *error);
esk_status read_simd(cli_call *call, char *text, esk_error *error);
esk_status read_edits(cli_call *call, char *text, esk_error *error);
esk_status read_cache(cli_call *call, char *text, esk_error *error);
esk_status read_cache_limit(cli_call *call, char *text, esk_error *error);

#endif
