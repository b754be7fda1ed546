#include "search_options.h"

#include "option_values.h"
#include "progress.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CANDIDATES 1000000000

static esk_status add_phrase(const char **list, size_t *count, size_t most, const char *text, esk_error *error) {
    if (*count == most)
        return REFUSE(error, "it is given more than the limit of %zu times", most);
    list[(*count)++] = text;
    return ESK_OK;
}

esk_status read_goal(cli_call *call, char *text, esk_error *error) {
    return add_phrase(call->search.goals, &call->search.goal_count, COUNT(call->search.goals), text, error);
}

esk_status read_vary(cli_call *call, char *text, esk_error *error) {
    return add_phrase(call->search.varied, &call->search.varied_count, COUNT(call->search.varied), text, error);
}

esk_status read_where(cli_call *call, char *text, esk_error *error) {
    return add_phrase(call->search.conditions, &call->search.condition_count, COUNT(call->search.conditions), text,
                      error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): every reader has one signature.
esk_status read_budget(cli_call *call, char *text, esk_error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    search_options *search = &call->search;
    search->budget = 0, search->seconds = 0;
    if (read_whole_number(text, MOST_CANDIDATES, &search->budget, error) == ESK_OK && search->budget > 0)
        return ESK_OK;
    char *unit;
    const double count = strtod(text, &unit);
    for (size_t n = 0; n < COUNT(units); n++)
        if (strcmp(unit + (*unit == ' '), units[n].name) == 0 && count > 0 && count <= MOST_CANDIDATES) {
            search->budget = MOST_CANDIDATES, search->seconds = count * units[n].seconds;
            return ESK_OK;
        }
    return REFUSE(error, "'%.200s' is neither a count from 1 to %d nor a time, such as 30s, 5min or 1h", text,
                  MOST_CANDIDATES);
}

esk_status read_diverse(cli_call *call, char *text, esk_error *error) {
    return read_count(text, ESK_MAX_FINDINGS, &call->search.diverse, error);
}

esk_status read_like(cli_call *call, char *text, esk_error *error) {
    if (call->search.like)
        return REFUSE(error, "it is given twice");
    return read_path(text, &call->search.like, error);
}

esk_status read_model(cli_call *call, char *text, esk_error *error) {
    if (call->search.model)
        return REFUSE(error, "it is given twice");
    return read_path(text, &call->search.model, error);
}

esk_status read_near(cli_call *call, char *text, esk_error *error) {
    size_t count;
    return read_numbers(text, ESK_UNIT_LENGTH, 2, 2, "X,Y", call->search.near, &count, error);
}

esk_status read_within(cli_call *call, char *text, esk_error *error) {
    return read_above_zero(text, ESK_UNIT_LENGTH, &call->search.within, error);
}

static double share_of_time(void *user) {
    const search_clock *timer = user;
    return (seconds_now() - timer->began) / timer->seconds;
}

esk_search_options settle_search(const cli_call *call, search_clock *timer) {
    const search_options *given = &call->search;
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    options.goals = given->goals, options.goal_count = given->goal_count;
    options.varied = given->varied, options.varied_count = given->varied_count;
    options.keeps_seed = call->given[OPTION_KEEP_SEED];
    options.wanted = given->diverse > 0 ? given->diverse : 1;
    options.budget = (size_t)given->budget;
    options.threads = call->world_options.threads;
    *timer = (search_clock){seconds_now(), given->seconds};
    if (given->seconds > 0)
        options.spent = share_of_time, options.user = timer;
    return options;
}
