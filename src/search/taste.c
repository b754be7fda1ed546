// Fitting a taste: Bradley and Terry's model (1952) for choices, and least squares for ratings. Each term has a prior
// of its own, set by the evidence (MacKay, 1992), so that traits which do not matter drop out and few opinions will do.
#include "base/float_mode.h"
#include "base/maths.h"
#include "search/appraisal.h"
#include "search/normal_equations.h"
#include "search/running_spread.h"

#include <esker/taste.h>

/// A slope and a bend for each trait, and the rating of an average world.
enum { TASTE_TERMS = 2 * ESK_TRAITS + 1, LEVEL_TERM = TASTE_TERMS - 1 };

/// In spreads from the mean: past this a trait counts for no more.
#define FURTHEST_TRAIT 3

/// The variances that a slope and a bend start with, and the rounds in which the evidence changes them.
#define SLOPE_VARIANCE 1.0
#define BEND_VARIANCE 0.1
#define EVIDENCE_ROUNDS 12
#define NEWTON_STEPS 3

#define TASTE_FOLDS 10

static const esk_plain_figure trait_figures[ESK_TRAITS] = {
    ESK_FIGURE_LAND,    ESK_FIGURE_MAX,   ESK_FIGURE_MEAN_SLOPE,       ESK_FIGURE_ISLANDS, ESK_FIGURE_LAKES,
    ESK_FIGURE_SUMMITS, ESK_FIGURE_RIVER, ESK_FIGURE_LARGEST_WALKABLE, ESK_FIGURE_SITES};

const char *esk_trait_name(size_t index) {
    return index < ESK_TRAITS ? esk_figure_at(trait_figures[index])->name : NULL;
}

static esk_status appraise_traits(esk_appraisal *appraisal, esk_traits *traits, esk_error *error) {
    appraisal->grid = esk_thinned_window(appraisal->grid, ESK_GLANCE_SIDE);
    for (size_t n = 0; n < ESK_TRAITS; n++) {
        double value;
        ESK_TRY(esk_work_out_figure(appraisal, &(esk_named_figure){.which = (int)trait_figures[n]}, &value, error));
        traits->values[n] = isnan(value) ? 0 : value;
    }
    return ESK_OK;
}

esk_status esk_measure_traits(const esk_world *world, const esk_grid *window, esk_traits *traits, esk_error *error) {
    if (!traits)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the place for the traits is NULL");
    esk_appraisal *appraisal;
    ESK_TRY(esk_appraise(world, window, &appraisal, error));
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = appraise_traits(appraisal, traits, error);
    esk_float_mode_leave(mode);
    esk_appraisal_destroy(appraisal);
    return status;
}

/// Adds `sign` times a world's terms to `row`.
static void add_taste_terms(const esk_taste *taste, const esk_traits *traits, double sign, double *row) {
    for (size_t n = 0; n < ESK_TRAITS; n++) {
        const esk_liking *liking = &taste->likings[n];
        if (!(liking->spread > 0))
            continue;
        const double z =
            esk_clamp((traits->values[n] - liking->mean) / liking->spread, -FURTHEST_TRAIT, FURTHEST_TRAIT);
        row[2 * n] += sign * z, row[2 * n + 1] += sign * (z * z - 1);
    }
    row[LEVEL_TERM] += sign;
}

static double score_by_taste(const esk_taste *taste, const esk_traits *traits) {
    double terms[TASTE_TERMS] = {0}, score = 0;
    add_taste_terms(taste, traits, 1, terms);
    for (size_t n = 0; n < ESK_TRAITS; n++)
        score += taste->likings[n].slope * terms[2 * n] + taste->likings[n].bend * terms[2 * n + 1];
    return score;
}

double esk_taste_score(const esk_taste *taste, const esk_traits *traits) {
    const esk_float_mode mode = esk_float_mode_enter();
    const volatile double score = taste && traits ? score_by_taste(taste, traits) : NAN; // Stored within the mode.
    esk_float_mode_leave(mode);
    return score;
}

/// What is noted of each opinion, to test a fit on it.
typedef struct opinion_note {
    size_t subject; ///< The same for all that are of one world, or of one pair. These are held out together.
    double score;
} opinion_note;

/// One fit, to the opinions that are not held out.
typedef struct taste_fit {
    const esk_lesson *lesson;
    const opinion_note *notes; ///< NULL to hold none out.
    size_t fold_count, held_fold;
    esk_taste taste;
    esk_running_spread ratings;
    double weights[TASTE_TERMS], variances[TASTE_TERMS];
    double noise; ///< The variance of a rating about the model, as a share of theirs.
} taste_fit;

static bool is_held_out(const taste_fit *fit, size_t opinion) {
    return fit->notes && fit->notes[opinion].subject % fit->fold_count == fit->held_fold;
}

static void standardise_traits(taste_fit *fit) {
    const esk_lesson *lesson = fit->lesson;
    esk_running_spread traits[ESK_TRAITS] = {0};
    for (size_t n = 0; n < lesson->opinion_count; n++) {
        if (is_held_out(fit, n))
            continue;
        esk_add_to_spread(&fit->ratings, lesson->has_ratings ? lesson->opinions[n].rating : 0);
        for (size_t t = 0; t < ESK_TRAITS; t++) {
            esk_add_to_spread(&traits[t], lesson->opinions[n].world.values[t]);
            if (!lesson->has_ratings)
                esk_add_to_spread(&traits[t], lesson->opinions[n].passed.values[t]);
        }
    }
    for (size_t t = 0; t < ESK_TRAITS; t++)
        fit->taste.likings[t] = (esk_liking){.mean = traits[t].mean, .spread = esk_spread_so_far(&traits[t])};
}

/// Takes a step of Newton's method. Leaves the factor of its curvature, and returns the sum of the squared residuals.
static double improve_taste(taste_fit *fit, esk_normal_matrix *curvature) {
    const esk_lesson *lesson = fit->lesson;
    double step[TASTE_TERMS] = {0}, squares = 0;
    *curvature = (esk_normal_matrix){.size = TASTE_TERMS};
    for (size_t n = 0; n < lesson->opinion_count; n++) {
        const esk_opinion *opinion = &lesson->opinions[n];
        if (is_held_out(fit, n))
            continue;
        double row[TASTE_TERMS] = {0}, score = 0, pull, stiffness;
        add_taste_terms(&fit->taste, &opinion->world, 1, row);
        if (!lesson->has_ratings)
            add_taste_terms(&fit->taste, &opinion->passed, -1, row);
        for (size_t t = 0; t < TASTE_TERMS; t++)
            score += fit->weights[t] * row[t];
        if (lesson->has_ratings) {
            const double residual =
                (opinion->rating - fit->ratings.mean) / ESK_MAX(esk_spread_so_far(&fit->ratings), DBL_MIN) - score;
            pull = residual / fit->noise, stiffness = 1 / fit->noise, squares += residual * residual;
        } else {
            pull = 1 / (1 + esk_exp2(esk_clamp(score, -30, 30) / ESK_LN2)), stiffness = pull * (1 - pull);
        }
        esk_add_normal_row(curvature, row, stiffness);
        for (size_t t = 0; t < TASTE_TERMS; t++)
            step[t] += pull * row[t];
    }
    for (size_t t = 0; t < TASTE_TERMS; t++)
        curvature->at[t][t] += 1 / fit->variances[t], step[t] -= fit->weights[t] / fit->variances[t];
    esk_factor_normal(curvature);
    esk_solve_normal(curvature, step);
    for (size_t t = 0; t < TASTE_TERMS; t++)
        fit->weights[t] += step[t];
    return squares;
}

/// Each prior becomes the term's mean square under the posterior, which is a step of expectation maximisation.
static void weigh_evidence(taste_fit *fit, const esk_normal_matrix *curvature, double squares) {
    double determined = 0;
    for (size_t t = 0; t < TASTE_TERMS; t++) {
        double column[TASTE_TERMS] = {0};
        column[t] = 1;
        esk_solve_normal(curvature, column);
        determined += 1 - column[t] / fit->variances[t];
        fit->variances[t] = fit->weights[t] * fit->weights[t] + column[t];
    }
    fit->noise = esk_clamp((squares + determined * fit->noise) / fit->ratings.count, 1e-3, 1);
}

static esk_taste fit_taste(const esk_lesson *lesson, const opinion_note *notes, size_t fold_count, size_t held_fold) {
    taste_fit fit = {.lesson = lesson, .notes = notes, .fold_count = fold_count, .held_fold = held_fold, .noise = 0.5};
    standardise_traits(&fit);
    for (size_t t = 0; t < TASTE_TERMS; t++)
        fit.variances[t] = t % 2 == 0 ? SLOPE_VARIANCE : BEND_VARIANCE;
    for (int pass = 0; pass < EVIDENCE_ROUNDS; pass++) {
        esk_normal_matrix curvature;
        double squares = 0;
        for (int step = 0; step < NEWTON_STEPS; step++)
            squares = improve_taste(&fit, &curvature);
        weigh_evidence(&fit, &curvature, squares);
    }
    for (size_t t = 0; t < ESK_TRAITS; t++)
        fit.taste.likings[t].slope = fit.weights[2 * t], fit.taste.likings[t].bend = fit.weights[2 * t + 1];
    return fit.taste;
}

/// 1 if two differences have one sign, 0 if not, and a half if the first cannot say.
static double agreement_of(double foreseen, double actual) {
    return foreseen == 0 ? 0.5 : (foreseen > 0) == (actual > 0);
}

static bool are_traits_equal(const esk_traits *a, const esk_traits *b) {
    size_t n = 0;
    while (n < ESK_TRAITS && a->values[n] == b->values[n])
        n++;
    return n == ESK_TRAITS;
}

static bool have_one_subject(const esk_opinion *a, const esk_opinion *b, bool are_ratings) {
    if (are_traits_equal(&a->world, &b->world))
        return are_ratings || are_traits_equal(&a->passed, &b->passed);
    return !are_ratings && are_traits_equal(&a->world, &b->passed) && are_traits_equal(&a->passed, &b->world);
}

/// Returns how many there are.
static size_t number_subjects(const esk_lesson *lesson, opinion_note *notes) {
    size_t subjects = 0;
    for (size_t n = 0; n < lesson->opinion_count; n++) {
        size_t first = 0;
        while (first < n && !have_one_subject(&lesson->opinions[first], &lesson->opinions[n], lesson->has_ratings))
            first++;
        notes[n].subject = first < n ? notes[first].subject : subjects++;
    }
    return subjects;
}

/// A fit that had seen another opinion of the same world would be tested only on its memory.
static double held_out_accuracy(const esk_lesson *lesson, opinion_note *notes) {
    const esk_opinion *opinions = lesson->opinions;
    const size_t subjects = number_subjects(lesson, notes);
    const size_t fold_count = ESK_MIN(lesson->has_ratings ? subjects / 2 : subjects, TASTE_FOLDS);
    double right = 0, asked = 0;
    for (size_t held_fold = 0; fold_count > 1 && held_fold < fold_count; held_fold++) {
        const esk_taste taste = fit_taste(lesson, notes, fold_count, held_fold);
        for (size_t n = 0; n < lesson->opinion_count; n++) {
            if (notes[n].subject % fold_count != held_fold)
                continue;
            const double score = notes[n].score = score_by_taste(&taste, &opinions[n].world);
            if (!lesson->has_ratings)
                right += agreement_of(score - score_by_taste(&taste, &opinions[n].passed), 1), asked++;
            for (size_t other = 0; lesson->has_ratings && other < n; other++) {
                const double difference = opinions[n].rating - opinions[other].rating;
                if (difference != 0 && notes[other].subject != notes[n].subject &&
                    notes[other].subject % fold_count == held_fold)
                    right += agreement_of(score - notes[other].score, difference), asked++;
            }
        }
    }
    return asked > 0 ? right / asked : NAN;
}

static esk_status check_lesson(const esk_lesson *lesson, esk_error *error) {
    const char *noun = lesson->has_ratings ? "ratings" : "choices";
    if (lesson->opinion_count < ESK_MIN_OPINIONS || lesson->opinion_count > ESK_MAX_OPINIONS || !lesson->opinions)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a taste needs from %d to %d %s, and there are %zu",
                        ESK_MIN_OPINIONS, ESK_MAX_OPINIONS, noun, lesson->opinions ? lesson->opinion_count : 0);
    bool do_ratings_differ = !lesson->has_ratings;
    for (const esk_opinion *each = lesson->opinions; each < lesson->opinions + lesson->opinion_count; each++) {
        double size = lesson->has_ratings ? fabs(each->rating) : 0;
        for (size_t t = 0; t < ESK_TRAITS; t++)
            size += fabs(each->world.values[t]) + (lesson->has_ratings ? 0 : fabs(each->passed.values[t]));
        if (!(size < 1e100))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "one of the %s holds NaN, or a number past 1e100", noun);
        do_ratings_differ = do_ratings_differ || each->rating != lesson->opinions->rating;
    }
    if (!do_ratings_differ)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "every rating is the same, so there is nothing to learn");
    return esk_check_allocator(lesson->allocator, error);
}

static esk_status learn_lesson(const esk_lesson *lesson, esk_taste *taste, double *accuracy, esk_error *error) {
    ESK_TRY(check_lesson(lesson, error));
    *taste = fit_taste(lesson, NULL, 0, 0);
    esk_running_spread sum = {0};
    for (const esk_opinion *each = lesson->opinions; each < lesson->opinions + lesson->opinion_count; each++) {
        esk_add_to_spread(&sum, score_by_taste(taste, &each->world));
        if (!lesson->has_ratings)
            esk_add_to_spread(&sum, score_by_taste(taste, &each->passed));
    }
    const double spread = esk_spread_so_far(&sum);
    if (!(spread > 1e-9))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "there is nothing to learn: the worlds do not differ in any trait, or the opinions cancel out");
    for (size_t t = 0; t < ESK_TRAITS; t++)
        taste->likings[t].slope /= spread, taste->likings[t].bend /= spread;

    esk_memory memory;
    esk_memory_init(&memory, lesson->allocator, 0);
    opinion_note *notes = esk_allocate(&memory, lesson->opinion_count, sizeof *notes, error);
    if (!notes)
        return ESK_ERROR_MEMORY;
    *accuracy = held_out_accuracy(lesson, notes);
    esk_release(&memory, notes);
    return ESK_OK;
}

esk_status esk_learn_taste(const esk_lesson *lesson, esk_taste *taste, double *accuracy, esk_error *error) {
    if (!lesson || !taste || !accuracy)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the lesson, or the place for the taste or its accuracy, is NULL");
    esk_lesson settled = ESK_LESSON_DEFAULT;
    ESK_TRY(esk_read_sized(lesson, &settled, sizeof settled, "esk_lesson", error));
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = learn_lesson(&settled, taste, accuracy, error);
    esk_float_mode_leave(mode);
    return status;
}
