#include "findings.h"

#include "json.h"
#include "numbers.h"
#include "output.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define LONGEST_REPORT_LINE 2048

static json_t *json_finding(const esk_finding *finding, const char *path) {
    json_t *values = json_object(), *goals = json_array();
    for (size_t n = 0; n < finding->value_count; n++)
        json_object_set_new(values, finding->values[n].name, json_text(finding->values[n].value));
    for (const esk_outcome *each = finding->outcomes; each < finding->outcomes + finding->outcome_count; each++)
        json_array_append_new(goals, json_pack("{s:o, s:o, s:o, s:b}", "goal", json_text(each->goal), "figure",
                                               json_text(each->figure), "value", json_number(each->value), "met",
                                               each->is_met));
    return json_pack("{s:o, s:o, s:b, s:o, s:o}", "seed", json_seed(finding->seed), "values", values, "met",
                     finding->meets_goals, "goals", goals, "path", json_text(path));
}

static void show_report_line(const cli_call *call, const char *line) {
    if (call->command->takes_world)
        print("%s\n", line);
    else if (!call->given[OPTION_QUIET])
        tell("%s", line);
}

/// A world's numbers are given as the options that would make it.
static void show_finding(const cli_call *call, const esk_finding *finding, const char *path) {
    char line[LONGEST_REPORT_LINE];
    (void)snprintf(line, sizeof line, "%.1000s%s--seed %" PRIu64, path ? path : "", path ? ": " : "", finding->seed);
    for (const esk_override *each = finding->values; each < finding->values + finding->value_count; each++)
        (void)snprintf(line + strlen(line), sizeof line - strlen(line), "%s%s=%s",
                       call->command->takes_world ? " --set " : ", ", each->name, each->value);
    show_report_line(call, line);
    int width = 0;
    for (size_t n = 0; n < finding->outcome_count; n++)
        width = (int)fmax(width, (double)strlen(finding->outcomes[n].goal));
    for (const esk_outcome *each = finding->outcomes; each < finding->outcomes + finding->outcome_count; each++) {
        short_text value = {"none"};
        if (!isnan(each->value))
            (void)snprintf(value.text, sizeof value.text, "%.6g", each->value);
        (void)snprintf(line, sizeof line, "  %-*s %10s   %s", width, each->goal, value.text,
                       each->is_met ? "met" : "NOT MET");
        show_report_line(call, line);
    }
}

static void tell_shortfall(const cli_call *call, const esk_findings *findings) {
    const char *advice = call->search.varied_count > 0 ? "a larger --budget or a wider --vary"
                                                       : "a larger --budget, or --vary NAME=LO..HI";
    for (size_t g = 0; g < findings->items->outcome_count; g++) {
        size_t misses = 0;
        for (size_t n = 0; n < findings->count; n++)
            misses += !findings->items[n].outcomes[g].is_met;
        if (misses == 0)
            continue;
        fall_short();
        if (findings->count == 1)
            warn("the goal '%s' was not met; try %s", findings->items->outcomes[g].goal, advice);
        else
            warn("the goal '%s' was not met by %zu of the %zu; try %s", findings->items->outcomes[g].goal, misses,
                 findings->count, advice);
    }
    const size_t wanted = (size_t)call->search.diverse;
    if (findings->count < wanted) {
        fall_short();
        warn("only %zu of the %zu worlds could be found, since %s", findings->count, wanted,
             findings->tried - findings->refused < wanted ? "there were too few to choose from"
                                                          : "the rest were too alike");
    }
}

void report_findings(const cli_call *call, const esk_findings *findings, char *const *paths) {
    if (json_results())
        add_results(json_pack("{s:I, s:I, s:I, s:[]}", "tried", (json_int_t)findings->tried, "checked",
                              (json_int_t)findings->checked, "refused", (json_int_t)findings->refused, "found"));
    else if (!call->given[OPTION_QUIET])
        tell("tried %zu, and measured %zu of them in full", findings->tried, findings->checked);
    for (size_t n = 0; n < findings->count; n++) {
        const char *path = paths ? paths[n] : NULL;
        if (json_results())
            json_array_append_new(json_object_get(json_results(), "found"), json_finding(&findings->items[n], path));
        else
            show_finding(call, &findings->items[n], path);
    }
    (void)flush_results(&(esk_error){0}); // So that the warnings come after. A failure shows again at the end.
    if (findings->refused > 0)
        warn("%zu of the candidates could not be made; of the first: %s", findings->refused, findings->refusal);
    tell_shortfall(call, findings);
}
