// Ranking candidates that have been measured more and less finely, and picking leaders that differ.
#include "base/maths.h"
#include "search/evolution.h"
#include "search/running_spread.h"

/// In scales: what a figure that is absent falls short by. And how much more a shortfall weighs than a `max` or `min`.
#define ABSENT_SHORTFALL 10
#define SHORTFALL_WEIGHT 4

/// Two portraits are alike if they differ by less than this share of their own variation.
#define ALIKE_SHARE 0.2

void esk_scale_figures(esk_quest *quest) {
    for (size_t g = 0; g < quest->goals.count; g++) {
        esk_running_spread sum = {0};
        for (size_t n = 0; n < quest->count; n++)
            if (!isnan(quest->ranked[n]->measured[0][g]))
                esk_add_to_spread(&sum, quest->ranked[n]->measured[0][g]);
        const double spread = sum.squares > 0 ? esk_spread_so_far(&sum) : ESK_MAX(0.1 * fabs(sum.mean), 1);
        quest->scales[g] = ESK_MAX(spread, quest->goals.items[g].figure.is_count ? 1 : 0.01 * fabs(sum.mean));
    }
}

double esk_loss_of(const esk_quest *quest, const double *figures, double margin) {
    double loss = 0;
    for (size_t g = 0; g < quest->goals.count; g++) {
        const esk_goal *goal = &quest->goals.items[g];
        const esk_interval allowed = goal->allowed;
        const double inset = ESK_MIN(margin * quest->scales[g], 0.4 * (allowed.high - allowed.low));
        const double miss = ESK_MAX(allowed.low + inset - figures[g], figures[g] - allowed.high + inset);
        if (isnan(figures[g]))
            loss += SHORTFALL_WEIGHT * ABSENT_SHORTFALL;
        else
            loss += (SHORTFALL_WEIGHT * ESK_MAX(miss, 0) - goal->sense * figures[g]) / quest->scales[g];
    }
    return loss;
}

/// Candidates that have been past the first rung.
typedef struct climbers {
    const esk_candidate *items[ESK_POPULATION + ESK_BROOD];
    size_t count;
} climbers;

/// How a figure is likely to change from a rung to the next: as it did for the others, above all for near relatives.
static double likely_change(const esk_quest *quest, const climbers *others, const esk_candidate *candidate, int rung,
                            size_t goal) {
    double sum = 0, weights = 0;
    for (size_t n = 0; n < others->count; n++) {
        const esk_candidate *other = others->items[n];
        const double change =
            other->rungs_done > rung + 1 ? other->measured[rung + 1][goal] - other->measured[rung][goal] : NAN;
        double apart = other->seed == candidate->seed ? 1e-4 : 0.1;
        for (size_t d = 0; d < quest->dials.count; d++)
            apart += (other->genes[d] - candidate->genes[d]) * (other->genes[d] - candidate->genes[d]);
        if (!isnan(change))
            sum += change / (apart * apart), weights += 1 / (apart * apart);
    }
    return weights > 0 ? sum / weights : 0;
}

static void expect_figures(const esk_quest *quest, const climbers *others, esk_candidate *candidate) {
    candidate->is_hopeful = true;
    for (size_t g = 0; g < quest->goals.count; g++) {
        const esk_goal *goal = &quest->goals.items[g];
        double value = candidate->measured[candidate->rungs_done - 1][g];
        for (int rung = candidate->rungs_done - 1; !isnan(value) && rung + 1 < quest->rung_count; rung++)
            value = esk_clamp(value + likely_change(quest, others, candidate, rung, g), goal->figure.range.low,
                              goal->figure.range.high);
        candidate->expected[g] = goal->figure.is_count ? round(value) : value;
        candidate->is_hopeful &= esk_meets_goal(goal, candidate->expected[g]);
    }
    candidate->loss = esk_loss_of(quest, candidate->expected, 0);
}

static bool ranks_before(const esk_quest *quest, const esk_candidate *a, const esk_candidate *b) {
    const bool is_checked = a->rungs_done == quest->rung_count;
    if (quest->trusts_only_checks && is_checked != (b->rungs_done == quest->rung_count))
        return is_checked;
    if (a->is_hopeful != b->is_hopeful)
        return a->is_hopeful;
    if (a->loss != b->loss)
        return a->loss < b->loss;
    return a->rungs_done != b->rungs_done ? a->rungs_done > b->rungs_done : a->number < b->number;
}

static bool are_candidates_alike(const esk_quest *quest, const esk_candidate *a, const esk_candidate *b) {
    if (a->seed == b->seed && quest->dials.low_seed < quest->dials.high_seed)
        return true;
    const size_t count = ESK_COUNT(a->portrait);
    double mean = 0, variation = 0, difference = 0;
    for (size_t n = 0; n < count; n++)
        mean += a->portrait[n] / (double)count;
    for (size_t n = 0; n < count; n++) {
        variation += (a->portrait[n] - mean) * (a->portrait[n] - mean);
        difference += (a->portrait[n] - b->portrait[n]) * (a->portrait[n] - b->portrait[n]);
    }
    return difference < ALIKE_SHARE * ALIKE_SHARE * variation;
}

static void find_leaders(esk_quest *quest) {
    quest->leader_count = 0;
    for (size_t n = 0; n < quest->count; n++) {
        esk_candidate *candidate = quest->ranked[n];
        candidate->is_leader = quest->leader_count < (size_t)quest->options.wanted + ESK_SPARE_LEADERS;
        for (size_t l = 0; candidate->is_leader && l < quest->leader_count; l++)
            candidate->is_leader = !are_candidates_alike(quest, quest->leaders[l], candidate);
        if (candidate->is_leader)
            quest->leaders[quest->leader_count++] = candidate;
    }
}

/// The worst go, but never a leader, and those that were checked at great cost only when no others are left.
static void thin_population(esk_quest *quest) {
    for (int pass = 0; pass < 2; pass++)
        for (size_t n = quest->count; quest->count > ESK_POPULATION && n-- > 0;) {
            esk_candidate *going = quest->ranked[n];
            if (going->is_leader || (pass == 0 && quest->rung_count > 1 && going->rungs_done == quest->rung_count))
                continue;
            quest->count--;
            for (size_t later = n; later < quest->count; later++)
                quest->ranked[later] = quest->ranked[later + 1];
            quest->ranked[quest->count] = going;
        }
}

void esk_rank_candidates(esk_quest *quest) {
    climbers others = {.count = 0};
    for (size_t n = 0; n < quest->count; n++)
        if (quest->ranked[n]->rungs_done > 1)
            others.items[others.count++] = quest->ranked[n];
    for (size_t n = 0; n < quest->count; n++) {
        esk_candidate *candidate = quest->ranked[n];
        expect_figures(quest, &others, candidate);
        size_t place = n;
        for (; place > 0 && ranks_before(quest, candidate, quest->ranked[place - 1]); place--)
            quest->ranked[place] = quest->ranked[place - 1];
        quest->ranked[place] = candidate;
    }
    find_leaders(quest);
    thin_population(quest);
}
