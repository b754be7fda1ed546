// The search itself, which knows nothing of worlds or dungeons: candidates, their ranking, and their breeding.
#ifndef ESK_SEARCH_EVOLUTION_H
#define ESK_SEARCH_EVOLUTION_H

#include "base/dice.h"
#include "base/workers.h"
#include "search/dials.h"
#include "search/goals.h"

/// A candidate is measured on up to this many rungs, each finer than the last. The last gives its true figures.
#define ESK_MOST_RUNGS 3

/// The candidates in a generation, which is fixed so that the threads change nothing; and the most that are kept.
#define ESK_BROOD 8
#define ESK_POPULATION 192

#define ESK_PORTRAIT_SIDE 8

/// The most leaders beyond those that are wanted.
#define ESK_SPARE_LEADERS 5

typedef struct esk_candidate {
    uint64_t seed;
    double genes[ESK_MAX_VARIED];
    size_t number; ///< In the order of birth.
    int effort;    ///< Children that it has had, and some of its parent's.

    int rungs_done;
    double measured[ESK_MOST_RUNGS][ESK_MAX_GOALS];
    double portrait[ESK_PORTRAIT_SIDE * ESK_PORTRAIT_SIDE]; ///< From the first rung: all 0 if there is none.

    // Set by ranking.
    double expected[ESK_MAX_GOALS]; ///< What the last rung gave, or is likely to.
    bool is_hopeful;                ///< Whether those meet the goals.
    double loss;
    bool is_leader;
} esk_candidate;

/// Sets a candidate's figures on a rung, and on the first its portrait. It fails with ESK_ERROR_RECIPE if the
/// candidate's numbers are not allowed, which is no end to the search. Safe from several threads.
typedef esk_status esk_judge(const void *subject, esk_candidate *candidate, int rung, esk_progress pulse,
                             esk_error *error);

/// Starts zeroed, and is then given all down to `workers`.
typedef struct esk_quest {
    esk_search_options options;
    esk_goal_list goals;
    esk_dials dials;
    int rung_count;
    bool is_cheap; ///< Whether a candidate takes so little time that the usual budget is a larger one.
    esk_judge *judge;
    const void *subject;
    esk_workers *workers;

    esk_candidate *ranked[ESK_POPULATION + ESK_BROOD]; ///< The best first, and past `count` the room for more.
    size_t count;
    esk_candidate *leaders[ESK_MAX_FINDINGS + ESK_SPARE_LEADERS]; ///< The best, leaving out those like a better one.
    size_t leader_count;
    double scales[ESK_MAX_GOALS]; ///< How much of each figure is a large difference.
    bool trusts_only_checks;      ///< Whether those measured on the last rung rank before all others.

    esk_dice dice;
    uint64_t seeds_used;
    size_t tried, checked, refused;
    esk_error refusal; ///< The first.
    double share_done;
} esk_quest;

// From evolution.c.

/// Afterwards the leaders are the findings, and are measured on the last rung.
esk_status esk_pursue_quest(esk_quest *quest, esk_arena *arena, esk_error *error);

// From ranking.c.

/// Adds a sample of a picture of nx by ny to a candidate's portrait.
static inline void esk_portray(esk_candidate *candidate, int i, int j, int nx, int ny, double value) {
    candidate
        ->portrait[(int64_t)j * ESK_PORTRAIT_SIDE / ny * ESK_PORTRAIT_SIDE + (int64_t)i * ESK_PORTRAIT_SIDE / nx] +=
        value;
}

/// From how the candidates so far differ.
void esk_scale_figures(esk_quest *quest);

/// How bad some figures are. With a `margin`, in scales, it is also bad to meet a goal by less.
double esk_loss_of(const esk_quest *quest, const double *figures, double margin);

/// Sorts the candidates, finds the leaders, and drops those past ESK_POPULATION.
void esk_rank_candidates(esk_quest *quest);

// From offspring.c.

/// Sets the seeds and genes of the next generation, which stands past the end of `ranked`.
void esk_conceive_brood(esk_quest *quest, size_t count);

// From findings.c.

/// Reads a caller's options, and sets `*findings` to NULL.
esk_status esk_read_search_options(const esk_search_options *given, esk_search_options *options,
                                   esk_findings **findings, esk_error *error);

/// Adds to a finding what is particular to its subject.
typedef esk_status esk_finisher(const void *subject, const esk_candidate *candidate, esk_finding *finding,
                                esk_arena *arena, esk_error *error);

esk_status esk_report_findings(const esk_quest *quest, esk_finisher *finish, const esk_allocator *allocator,
                               esk_findings **findings, esk_error *error);

#endif
