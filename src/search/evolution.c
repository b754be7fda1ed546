// The course of a search: generations judged on the coarsest rung, and only the leaders measured more finely, as in
// successive halving (Jamieson and Talwalkar, 2016). What those show corrects the coarse figures of the rest.
#include "search/evolution.h"

#include "base/maths.h"

/// Candidates, unless told. A search for a `max` or a `min` spends them all, and so gets fewer.
#define USUAL_BUDGET 200
#define USUAL_EXTREME_BUDGET 80
#define CHEAP_BUDGET 2000

/// The most leaders that go up to a middle rung in each generation.
#define CLIMBERS_A_GENERATION 2

/// The checks beyond those wanted that may fail at the end, before the best that was checked must do.
#define SPARE_CHECKS 2

/// Candidates that each go up one rung.
typedef struct judging {
    const esk_quest *quest;
    esk_candidate *const *candidates;
    esk_progress pulse;
    esk_error refusals[ESK_BROOD];
} judging;

static esk_status judge_candidate(void *context, size_t item, int lane, esk_error *error) {
    (void)lane;
    judging *work = context;
    esk_candidate *candidate = work->candidates[item];
    const esk_status status =
        work->quest->judge(work->quest->subject, candidate, candidate->rungs_done, work->pulse, error);
    if (status == ESK_ERROR_RECIPE && candidate->rungs_done == 0) {
        work->refusals[item] = *error;
        return ESK_OK;
    }
    candidate->rungs_done++;
    return status;
}

static bool report_quest(void *user, double done) {
    (void)done;
    const esk_quest *quest = user;
    return quest->options.progress.report(quest->options.progress.user, quest->share_done);
}

static esk_status climb_a_rung(esk_quest *quest, esk_candidate *const *candidates, size_t count, esk_error *error) {
    judging work = {.quest = quest, .candidates = candidates};
    const esk_progress progress = {quest->options.progress.report ? report_quest : NULL, quest};
    ESK_TRY(esk_run_loop(quest->workers, &(esk_loop){count, judge_candidate, &work, progress, &work.pulse}, error));
    for (size_t n = 0; n < count; n++) {
        quest->checked += candidates[n]->rungs_done == quest->rung_count;
        if (candidates[n]->rungs_done == 0 && quest->refused++ == 0)
            quest->refusal = work.refusals[n];
    }
    return ESK_OK;
}

/// Whether the best candidate misses a goal whose figure has been the same at every glance.
static bool is_glance_blind(const esk_quest *quest) {
    const esk_candidate *best = quest->ranked[0];
    for (size_t g = 0; g < quest->goals.count; g++) {
        size_t same = 1;
        while (same < quest->count && quest->ranked[same]->measured[0][g] == best->measured[0][g])
            same++;
        if (same == quest->count && !esk_meets_goal(&quest->goals.items[g], best->expected[g]))
            return true;
    }
    return false;
}

/// Takes the foremost leaders up to the middle rung; or if a glance tells nothing, the best that have not been there.
static esk_status look_more_closely(esk_quest *quest, esk_error *error) {
    const bool is_blind = is_glance_blind(quest);
    esk_candidate *const *choice = is_blind ? quest->ranked : quest->leaders, *rising[CLIMBERS_A_GENERATION];
    const size_t choices = is_blind ? quest->count : ESK_MIN(quest->leader_count, (size_t)quest->options.wanted + 1);
    size_t count = 0;
    for (size_t n = 0; n < choices && count < CLIMBERS_A_GENERATION; n++)
        if (choice[n]->rungs_done == 1)
            rising[count++] = choice[n];
    ESK_TRY(climb_a_rung(quest, rising, count, error));
    esk_rank_candidates(quest);
    return ESK_OK;
}

static esk_status raise_generation(esk_quest *quest, size_t count, esk_error *error) {
    esk_conceive_brood(quest, count);
    esk_candidate **brood = quest->ranked + quest->count;
    const bool is_first = quest->count < 2;
    ESK_TRY(climb_a_rung(quest, brood, count, error));
    quest->tried += count;
    for (size_t n = 0; n < count; n++) {
        esk_candidate *child = brood[n];
        if (child->rungs_done > 0)
            brood[n] = quest->ranked[quest->count], quest->ranked[quest->count++] = child;
    }
    if (is_first)
        esk_scale_figures(quest);
    esk_rank_candidates(quest);
    return quest->rung_count > 2 && quest->count > 0 ? look_more_closely(quest, error) : ESK_OK;
}

/// The first of the leaders that are wanted which has a rung to go, or NULL.
static esk_candidate *first_unchecked(const esk_quest *quest) {
    for (size_t n = 0; n < quest->leader_count && n < (size_t)quest->options.wanted; n++)
        if (quest->leaders[n]->rungs_done < quest->rung_count)
            return quest->leaders[n];
    return NULL;
}

/// Moves the wanted leaders up, until `most_checks` more have reached the top. With `of_hopefuls` it takes only those
/// that may meet the goals, and counts only the checks that they fail.
static esk_status check_leaders(esk_quest *quest, size_t most_checks, bool of_hopefuls, esk_error *error) {
    esk_candidate *leader;
    while (most_checks > 0 && (leader = first_unchecked(quest)) && (leader->is_hopeful || !of_hopefuls)) {
        ESK_TRY(climb_a_rung(quest, &leader, 1, error));
        esk_rank_candidates(quest);
        most_checks -= leader->rungs_done == quest->rung_count && !(of_hopefuls && leader->is_hopeful);
    }
    return ESK_OK;
}

static bool is_quest_fulfilled(const esk_quest *quest) {
    const size_t wanted = (size_t)quest->options.wanted;
    return !quest->goals.has_extreme && quest->leader_count >= wanted && quest->leaders[wanted - 1]->is_hopeful &&
           !first_unchecked(quest);
}

/// Where only the seed varies, there is no use in trying one twice.
static size_t budget_of_quest(const esk_quest *quest) {
    const uint64_t other_seeds = quest->dials.high_seed - quest->dials.low_seed;
    const size_t usual = quest->is_cheap            ? CHEAP_BUDGET
                         : quest->goals.has_extreme ? USUAL_EXTREME_BUDGET
                                                    : USUAL_BUDGET;
    const size_t budget = quest->options.budget > 0 ? quest->options.budget : usual;
    return quest->dials.count == 0 && other_seeds < budget ? (size_t)other_seeds + 1 : budget;
}

static esk_status evolve_quest(esk_quest *quest, esk_error *error) {
    const size_t budget = budget_of_quest(quest);
    for (size_t generation = 1, next_lesson = 2; quest->share_done < 1 && !is_quest_fulfilled(quest); generation++) {
        const size_t checked = quest->checked;
        ESK_TRY(raise_generation(quest, ESK_MIN(budget - quest->tried, ESK_BROOD), error));
        if (!quest->goals.has_extreme)
            ESK_TRY(check_leaders(quest, 1, true, error));
        // Now and then a leader is checked only to learn how the coarse figures err.
        if (generation == next_lesson) {
            ESK_TRY(check_leaders(quest, quest->checked == checked, false, error));
            next_lesson *= 3;
        }
        const double spent = quest->options.spent ? quest->options.spent(quest->options.user) : 0;
        quest->share_done = esk_clamp(spent, (double)quest->tried / (double)budget, 1);
    }
    return ESK_OK;
}

esk_status esk_pursue_quest(esk_quest *quest, esk_arena *arena, esk_error *error) {
    if (quest->goals.count == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a search needs a goal");
    esk_candidate *room;
    ESK_TAKE_RAW(room, ESK_COUNT(quest->ranked), arena, error);
    for (size_t n = 0; n < ESK_COUNT(quest->ranked); n++)
        quest->ranked[n] = &room[n];
    quest->dice.key = esk_mix(quest->dials.start_seed);
    ESK_TRY(evolve_quest(quest, error));
    if (quest->count == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "none of the %zu candidates could be made; of the first:\n%s",
                        quest->tried, quest->refusal.message);

    ESK_TRY(check_leaders(quest, (size_t)quest->options.wanted + SPARE_CHECKS, false, error));
    quest->trusts_only_checks = true;
    esk_rank_candidates(quest);
    ESK_TRY(check_leaders(quest, SIZE_MAX, false, error));
    quest->leader_count = ESK_MIN(quest->leader_count, (size_t)quest->options.wanted);
    return ESK_OK;
}
