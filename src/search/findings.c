// A search's dealings with its caller: the options that it is given, and the findings that it hands back.
#include "search/evolution.h"

#include "kernels/resources.h"

#include <string.h>

typedef struct owned_findings {
    esk_findings findings;
    esk_memory memory;
    esk_arena arena;
} owned_findings;

esk_status esk_read_search_options(const esk_search_options *given, esk_search_options *options,
                                   esk_findings **findings, esk_error *error) {
    if (findings)
        *findings = NULL;
    if (!given || !findings)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the search's options or the place for its findings is NULL");
    *options = (esk_search_options)ESK_SEARCH_OPTIONS_DEFAULT;
    ESK_TRY(esk_read_sized(given, options, sizeof *options, "esk_search_options", error));
    if ((options->goal_count > 0 && !options->goals) || (options->varied_count > 0 && !options->varied))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the options count goals or ranges, and point to none");
    if (options->wanted < 1 || options->wanted > ESK_MAX_FINDINGS)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a search finds from 1 to %d, not %d", ESK_MAX_FINDINGS,
                        options->wanted);
    if (options->budget > 0 && options->budget < (size_t)options->wanted)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a budget of %zu is too small to find %d", options->budget,
                        options->wanted);
    if (options->threads < 0 || options->threads > ESK_MAX_THREADS)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the threads must be from 0 to %d", ESK_MAX_THREADS);
    return ESK_OK;
}

static esk_status keep_found_text(const char *text, const char **kept, esk_arena *arena, esk_error *error) {
    *kept = esk_arena_copy(arena, text, strlen(text), error);
    return *kept ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status describe_finding(const esk_quest *quest, const esk_candidate *candidate, esk_finding *finding,
                                   esk_arena *arena, esk_error *error) {
    esk_override *values;
    esk_outcome *outcomes;
    ESK_TAKE(values, quest->dials.count, arena, error);
    ESK_TAKE(outcomes, quest->goals.count, arena, error);
    *finding = (esk_finding){
        candidate->seed, values, quest->dials.count, outcomes, quest->goals.count, candidate->is_hopeful, NULL, NULL};
    for (size_t d = 0; d < quest->dials.count; d++) {
        const esk_dial *dial = &quest->dials.items[d];
        ESK_TRY(keep_found_text(dial->name, &values[d].name, arena, error));
        ESK_TRY(keep_found_text(esk_spell_dial(dial, candidate->genes[d]).text, &values[d].value, arena, error));
    }
    for (size_t g = 0; g < quest->goals.count; g++) {
        const esk_goal *goal = &quest->goals.items[g];
        outcomes[g].value = candidate->measured[quest->rung_count - 1][g];
        outcomes[g].is_met = esk_meets_goal(goal, outcomes[g].value);
        ESK_TRY(keep_found_text(goal->text, &outcomes[g].goal, arena, error));
        ESK_TRY(keep_found_text(goal->figure.name, &outcomes[g].figure, arena, error));
    }
    return ESK_OK;
}

static esk_status fill_findings(const esk_quest *quest, esk_finisher *finish, owned_findings *owned, esk_error *error) {
    esk_finding *items;
    ESK_TAKE(items, quest->leader_count, &owned->arena, error);
    owned->findings = (esk_findings){items, quest->leader_count, quest->tried, quest->checked, quest->refused, NULL};
    if (quest->refused > 0)
        ESK_TRY(keep_found_text(quest->refusal.message, &owned->findings.refusal, &owned->arena, error));
    for (size_t n = 0; n < quest->leader_count; n++) {
        ESK_TRY(describe_finding(quest, quest->leaders[n], &items[n], &owned->arena, error));
        ESK_TRY(finish(quest->subject, quest->leaders[n], &items[n], &owned->arena, error));
    }
    return ESK_OK;
}

esk_status esk_report_findings(const esk_quest *quest, esk_finisher *finish, const esk_allocator *allocator,
                               esk_findings **findings, esk_error *error) {
    esk_memory memory;
    esk_memory_init(&memory, allocator, 0);
    owned_findings *owned = esk_allocate(&memory, 1, sizeof *owned, error);
    if (!owned)
        return ESK_ERROR_MEMORY;
    esk_move_memory(&owned->memory, &memory);
    owned->arena = (esk_arena){.memory = &owned->memory};
    const esk_status status = fill_findings(quest, finish, owned, error);
    if (status == ESK_OK)
        *findings = &owned->findings;
    else
        esk_findings_destroy(&owned->findings);
    return status;
}

void esk_findings_destroy(esk_findings *findings) {
    owned_findings *owned = (owned_findings *)findings;
    if (!owned)
        return;
    esk_arena_clear(&owned->arena);
    esk_memory memory;
    esk_move_memory(&memory, &owned->memory);
    esk_release(&memory, owned);
}
