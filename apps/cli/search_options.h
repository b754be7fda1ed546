// The options of esker search and esker find, some of which esker dungeon takes too.
#ifndef CLI_SEARCH_OPTIONS_H
#define CLI_SEARCH_OPTIONS_H

#include "commands.h"

#include <esker/search.h>

/// Starts zeroed.
typedef struct search_options {
    const char *goals[ESK_MAX_GOALS], *varied[ESK_MAX_VARIED + 1], *conditions[ESK_MAX_GOALS];
    size_t goal_count, varied_count, condition_count;
    uint64_t budget;          ///< 0 unless given.
    int diverse;              ///< Likewise.
    double seconds;           ///< A budget of time, or 0.
    const char *like, *model; ///< May be NULL.
    double near[2], within;
} search_options;

// The `read` functions of the table in options.c.

esk_status read_goal(cli_call *call, char *text, esk_error *error);
esk_status read_vary(cli_call *call, char *text, esk_error *error);
esk_status read_budget(cli_call *call, char *text, esk_error *error);
esk_status read_diverse(cli_call *call, char *text, esk_error *error);
esk_status read_like(cli_call *call, char *text, esk_error *error);
esk_status read_model(cli_call *call, char *text, esk_error *error);
esk_status read_where(cli_call *call, char *text, esk_error *error);
esk_status read_near(cli_call *call, char *text, esk_error *error);
esk_status read_within(cli_call *call, char *text, esk_error *error);

/// A budget of time, which a search points to while it runs.
typedef struct search_clock {
    double began, seconds;
} search_clock;

/// What the call says of goals, ranges and the budget, whose clock this starts.
esk_search_options settle_search(const cli_call *call, search_clock *timer);

#endif
