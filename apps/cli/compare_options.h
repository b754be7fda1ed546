// The options of esker compare: lists, of which every combination is a case.
#ifndef CLI_COMPARE_OPTIONS_H
#define CLI_COMPARE_OPTIONS_H

#include "commands.h"

#define MOST_IN_LIST 64

/// In the order of the columns.
typedef enum list_id {
    LIST_FREQUENCY,
    LIST_LACUNARITY,
    LIST_OCTAVES,
    LIST_PERSISTENCE,
    LIST_AREA,
    LIST_CHUNK,
    LIST_COUNT
} list_id;

typedef struct number_list {
    double items[MOST_IN_LIST];
    size_t count;
} number_list;

/// What was not given is 0 or empty.
typedef struct compare_options {
    const char *algorithms[MOST_IN_LIST];
    size_t algorithm_count;
    number_list lists[LIST_COUNT];
    int runs;
} compare_options;

// The `read` functions of the table in options.c. A list that is given again grows.

esk_status read_algorithms(cli_call *call, char *text, esk_error *error);
esk_status read_frequencies(cli_call *call, char *text, esk_error *error);
esk_status read_lacunarities(cli_call *call, char *text, esk_error *error);
esk_status read_octaves(cli_call *call, char *text, esk_error *error);
esk_status read_persistences(cli_call *call, char *text, esk_error *error);
esk_status read_areas(cli_call *call, char *text, esk_error *error);
esk_status read_chunks(cli_call *call, char *text, esk_error *error);
esk_status read_runs(cli_call *call, char *text, esk_error *error);

#endif
