// Making the next generation. A child starts as a mutation of a leader, and is then moved to where a linear model of
// each figure, fitted around that leader, says that the goals are met. Most keep their parent's seed.
#include "base/maths.h"
#include "search/evolution.h"
#include "search/normal_equations.h"

#include <string.h>

/// A mutation's size is between these, in genes, evenly in the logarithm; and the model is trusted for this many.
#define SMALLEST_MUTATION 0.02
#define MUTATION_OCTAVES 4
#define TRUSTED_MUTATIONS 3

/// In scales: how far a figure is off a model for no reason, for another seed, and at a distance of 1 in genes.
#define FIGURE_NOISE 0.03
#define SEED_NOISE 0.4
#define FIGURE_BENDING 2.0

/// The inverse of the square of the slope that a figure is taken to have, in scales to a gene.
#define SLOPE_PRIOR 0.1

/// How far within a goal a child aims, in scales; and the loss that it costs to stray from its mutation by 1.
#define AIMING_MARGIN 0.25
#define STRAYING_LOSS 0.5
#define AIMING_TRIES 60

/// The children after which a leader gives way to the next.
#define LEADERS_PATIENCE 5.0
/// That a child has a seed of its own: as a rule, and once the best has had two generations of children.
#define NEW_SEED_CHANCE 0.25
#define STALE_NEW_SEED_CHANCE 0.6

/// Figures near a parent, in its own units.
typedef struct figure_trends {
    double base[ESK_MAX_GOALS];
    double slopes[ESK_MAX_GOALS][ESK_MOST_UNKNOWNS];
} figure_trends;

/// Bell-shaped, with a standard deviation of 1.
static double draw_bell(esk_quest *quest) {
    double sum = 0;
    for (int n = 0; n < 3; n++)
        sum += esk_roll(&quest->dice, 0, 1);
    return 2 * sum - 3;
}

/// The last unknown is what another seed adds.
static void fit_trends(const esk_quest *quest, const esk_candidate *parent, bool has_new_seed, figure_trends *trends) {
    const size_t dials = quest->dials.count, goals = quest->goals.count;
    esk_normal_matrix matrix = {.size = (int)dials + 1};
    memset(trends, 0, sizeof *trends);
    for (size_t n = 0; n < quest->count; n++) {
        const esk_candidate *other = quest->ranked[n];
        double row[ESK_MOST_UNKNOWNS], apart = 0;
        for (size_t d = 0; d < dials; d++) {
            row[d] = other->genes[d] - parent->genes[d];
            apart += row[d] * row[d];
        }
        row[dials] = other->seed != parent->seed;
        const double noise = row[dials] > 0 ? SEED_NOISE : FIGURE_NOISE, bending = FIGURE_BENDING * apart;
        const double weight = 1 / (noise * noise + bending * bending);
        esk_add_normal_row(&matrix, row, weight);
        for (size_t g = 0; g < goals; g++) {
            const double change = other->expected[g] - parent->expected[g];
            for (size_t d = 0; !isnan(change) && d <= dials; d++)
                trends->slopes[g][d] += weight * change * row[d];
        }
    }
    for (size_t d = 0; d <= dials; d++)
        matrix.at[d][d] += SLOPE_PRIOR;
    esk_factor_normal(&matrix);
    for (size_t g = 0; g < goals; g++) {
        esk_solve_normal(&matrix, trends->slopes[g]);
        trends->base[g] = parent->expected[g] + (has_new_seed ? trends->slopes[g][dials] : 0);
    }
}

static double foreseen_loss(const esk_quest *quest, const figure_trends *trends, const double *parent,
                            const double *mutant, const double *genes) {
    double figures[ESK_MAX_GOALS], strayed = 0;
    memcpy(figures, trends->base, sizeof figures);
    for (size_t d = 0; d < quest->dials.count; d++) {
        strayed += (genes[d] - mutant[d]) * (genes[d] - mutant[d]);
        for (size_t g = 0; g < quest->goals.count; g++)
            figures[g] += trends->slopes[g][d] * (genes[d] - parent[d]);
    }
    return esk_loss_of(quest, figures, AIMING_MARGIN) + STRAYING_LOSS * strayed;
}

/// Mutates, and then climbs the model by the one-fifth rule (Rechenberg, 1973), which costs no measuring.
static void aim_child(esk_quest *quest, const esk_candidate *parent, esk_candidate *child) {
    const size_t dials = quest->dials.count;
    figure_trends trends;
    fit_trends(quest, parent, child->seed != parent->seed, &trends);
    const double size = SMALLEST_MUTATION * esk_exp2(MUTATION_OCTAVES * esk_roll(&quest->dice, 0, 1));
    const double trusted = TRUSTED_MUTATIONS * size;
    double mutant[ESK_MAX_VARIED] = {0}, trial[ESK_MAX_VARIED] = {0};
    for (size_t d = 0; d < dials; d++)
        child->genes[d] = mutant[d] = esk_clamp(parent->genes[d] + size * draw_bell(quest), 0, 1);
    double least = foreseen_loss(quest, &trends, parent->genes, mutant, mutant), stride = size;
    for (size_t n = 0; n < AIMING_TRIES * dials; n++) {
        for (size_t d = 0; d < dials; d++)
            trial[d] = esk_clamp(child->genes[d] + stride * draw_bell(quest), ESK_MAX(parent->genes[d] - trusted, 0),
                                 ESK_MIN(parent->genes[d] + trusted, 1));
        const double loss = foreseen_loss(quest, &trends, parent->genes, mutant, trial);
        stride *= loss < least ? 1.5 : 0.95;
        if (loss < least)
            least = loss, memcpy(child->genes, trial, sizeof trial);
    }
}

/// The best of those that can still be bettered, allowing for the children that each has had. All that are wanted
/// count as the best.
static esk_candidate *choose_parent(esk_quest *quest, bool has_new_seed) {
    const bool passes_hopefuls = !has_new_seed && !quest->goals.has_extreme;
    esk_candidate *chosen = quest->leaders[0];
    double least = INFINITY;
    for (size_t n = 0; n < quest->leader_count; n++) {
        esk_candidate *leader = quest->leaders[n];
        const double place = ESK_MAX((double)n + 1 - quest->options.wanted, 0);
        const double reluctance = place + leader->effort / LEADERS_PATIENCE + esk_roll(&quest->dice, 0, 1);
        if (reluctance < least && !(passes_hopefuls && leader->is_hopeful))
            least = reluctance, chosen = leader;
    }
    return chosen;
}

static void notch_genes(const esk_quest *quest, esk_candidate *child) {
    for (size_t d = 0; d < quest->dials.count; d++)
        child->genes[d] = esk_notched_gene(&quest->dials.items[d], child->genes[d]);
}

static bool is_repeat(const esk_quest *quest, size_t index) {
    const esk_candidate *child = quest->ranked[index];
    for (size_t n = 0; n < index; n++) {
        bool is_same = quest->ranked[n]->seed == child->seed;
        for (size_t d = 0; is_same && d < quest->dials.count; d++)
            is_same = quest->ranked[n]->genes[d] == child->genes[d];
        if (is_same)
            return true;
    }
    return false;
}

static void conceive_child(esk_quest *quest, size_t index) {
    esk_candidate *child = quest->ranked[quest->count + index];
    const bool varies_seed = quest->dials.low_seed < quest->dials.high_seed;
    const double new_seed_chance = quest->leaders[0]->effort > 2 * ESK_BROOD ? STALE_NEW_SEED_CHANCE : NEW_SEED_CHANCE;
    const bool has_new_seed = varies_seed && esk_roll_chance(&quest->dice, new_seed_chance);
    esk_candidate *parent = choose_parent(quest, has_new_seed);
    child->seed = has_new_seed ? esk_seed_at(&quest->dials, quest->seeds_used++) : parent->seed;
    if (!has_new_seed)
        child->effort = ++parent->effort / 2;
    aim_child(quest, parent, child);
    notch_genes(quest, child);
    if (!is_repeat(quest, quest->count + index))
        return;
    child->seed = esk_seed_at(&quest->dials, quest->seeds_used++), child->effort = 0;
    for (size_t d = 0; !varies_seed && d < quest->dials.count; d++)
        child->genes[d] = esk_roll(&quest->dice, 0, 1);
}

/// A Latin hypercube, but that the very first is the subject as it stands.
static void scatter_brood(esk_quest *quest, esk_candidate **brood, size_t count) {
    for (size_t d = 0; d < quest->dials.count; d++) {
        for (size_t n = 0; n < count; n++) {
            const size_t other = (size_t)(esk_roll(&quest->dice, 0, 1) * (double)(n + 1));
            brood[n]->genes[d] = brood[other]->genes[d];
            brood[other]->genes[d] = ((double)n + esk_roll(&quest->dice, 0, 1)) / (double)count;
        }
        if (quest->tried == 0)
            brood[0]->genes[d] = esk_starting_gene(&quest->dials.items[d]);
    }
    for (size_t n = 0; n < count; n++)
        brood[n]->seed = esk_seed_at(&quest->dials, quest->seeds_used++);
}

void esk_conceive_brood(esk_quest *quest, size_t count) {
    esk_candidate **brood = quest->ranked + quest->count;
    for (size_t n = 0; n < count; n++)
        *brood[n] = (esk_candidate){.number = quest->tried + n};
    // While all are as good as each other, there is no slope to follow.
    const bool has_parents =
        quest->count > 0 && quest->dials.count > 0 && quest->ranked[0]->loss != quest->ranked[quest->count - 1]->loss;
    if (!has_parents)
        scatter_brood(quest, brood, count);
    for (size_t n = 0; n < count; n++) {
        if (has_parents)
            conceive_child(quest, n);
        notch_genes(quest, brood[n]);
    }
}
