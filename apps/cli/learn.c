// esker learn
#include "json.h"
#include "kept_input.h"
#include "opinions.h"
#include "output.h"
#include "progress.h"
#include "taste_file.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A trait is told of if it has this share of what they all weigh.
#define NOTABLE_SHARE 0.05

/// A liking turns within the worlds that were judged if it does so within this many spreads of their mean.
#define TURNING_SPREADS 1.5

/// Under this held-out accuracy, a model is little better than chance.
#define WEAK_ACCURACY 0.6

static esk_status measure_judged(const cli_call *call, const judged_world *judged, const esk_grid *window,
                                 esk_traits *traits, esk_error *error) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = judged->has_seed, options.seed = judged->seed;
    options.overrides = judged->values, options.override_count = judged->value_count;
    options.threads = call->world_options.threads, options.simd = call->world_options.simd;
    esk_world *world;
    TRY(judged->file ? esk_world_open(judged->file, &options, &world, error)
                     : esk_world_derive(call->world, NULL, &options, &world, error));
    const esk_status status = esk_measure_traits(world, window, traits, error);
    esk_world_destroy(world);
    return status;
}

static esk_status measure_opinions(const cli_call *call, const opinion_table *table, const esk_grid *window,
                                   esk_opinion *opinions, esk_error *error) {
    progress_bar bar;
    const esk_progress progress = begin_progress(&bar, "measuring", call->given[OPTION_QUIET]);
    esk_status status = ESK_OK;
    for (size_t n = 0; status == ESK_OK && n < table->count; n++) {
        const opinion_row *row = &table->rows[n];
        opinions[n] = (esk_opinion){.rating = row->rating};
        status = measure_judged(call, &row->worlds[0], window, &opinions[n].world, error);
        if (status == ESK_OK && !table->has_ratings)
            status = measure_judged(call, &row->worlds[1], window, &opinions[n].passed, error);
        if (status != ESK_OK)
            locate_failure(error, "%.300s: line %zu", call->operands[0], row->line);
        else if (!progress.report(progress.user, (double)(n + 1) / (double)table->count))
            set_failure(error, status = ESK_ERROR_CANCELLED, "interrupted; no file was changed");
    }
    end_progress(&bar);
    return status;
}

/// The standard deviation of what it adds to a score, were the trait normal.
static double weight_of(const esk_liking *liking) {
    return sqrt(liking->slope * liking->slope + 2 * liking->bend * liking->bend);
}

static void print_liking(const char *name, const esk_liking *liking, double share) {
    print("  %-20s %3.0f%%  ", name, 100 * share);
    if (fabs(liking->slope) < 2 * TURNING_SPREADS * fabs(liking->bend))
        print("%s %.4g\n", liking->bend < 0 ? "near" : "away from",
              liking->mean - liking->spread * liking->slope / (2 * liking->bend));
    else
        print("%s\n", liking->slope > 0 ? "more" : "less");
}

static void print_taste(const opinion_table *table, const esk_taste *taste, double accuracy) {
    print("Learnt from %zu %s.\n", table->count, table->has_ratings ? "ratings" : "choices");
    if (isnan(accuracy))
        print("Held-out accuracy: none, since too few of the worlds or their ratings differ.\n");
    else
        print("Held-out accuracy: %.0f%% of %s, where chance gets 50%%.\n", 100 * accuracy,
              table->has_ratings ? "pairs put in order" : "choices predicted");
    print("What it values, and how much:\n");
    double weights[ESK_TRAITS], total = 0;
    for (size_t n = 0; n < ESK_TRAITS; n++)
        total += weights[n] = weight_of(&taste->likings[n]);
    for (size_t told = 0; told < ESK_TRAITS; told++) {
        size_t most = 0;
        for (size_t n = 1; n < ESK_TRAITS; n++)
            most = weights[n] > weights[most] ? n : most;
        if (weights[most] >= NOTABLE_SHARE * total)
            print_liking(esk_trait_name(most), &taste->likings[most], weights[most] / total);
        weights[most] = 0;
    }
}

static esk_status learn_from_table(const cli_call *call, const opinion_table *table, esk_opinion *opinions,
                                   esk_error *error) {
    esk_grid window;
    TRY(plan_window(call, "height", &window, error));
    TRY(measure_opinions(call, table, &window, opinions, error));
    const esk_lesson lesson = {sizeof lesson, opinions, table->count, table->has_ratings, NULL};
    esk_taste taste;
    double accuracy;
    if (esk_learn_taste(&lesson, &taste, &accuracy, error) != ESK_OK)
        return locate_failure(error, "%.300s", call->operands[0]);
    const char *path = call->output_count > 0 ? call->outputs->path : NULL;
    if (path)
        TRY(write_taste_file(path, &taste, error));
    if (json_results())
        add_results(json_pack("{s:I, s:o, s:o, s:o}", table->has_ratings ? "ratings" : "choices",
                              (json_int_t)table->count, "accuracy", json_number(accuracy), "traits",
                              json_likings(&taste), "path", json_text(path)));
    else
        print_taste(table, &taste, accuracy);
    TRY(flush_results(error));
    if (path && !json_results() && !call->given[OPTION_QUIET])
        tell("wrote %s: give it to 'esker search' as --model", path);
    if (accuracy < WEAK_ACCURACY)
        warn("the model is little better than chance; it needs more rows, or the taste is for something that it cannot "
             "see");
    return ESK_OK;
}

static esk_status check_learning(const cli_call *call, esk_error *error) {
    if (call->operand_count == 0)
        return REFUSE(error, "learn needs a table of choices or ratings after the world: esker learn %s",
                      call->command->usage);
    if (call->output_count == 0)
        return ESK_OK;
    if (call->output_count > 1)
        return REFUSE(error, "learn writes one file");
    if (has_extension(call->outputs->path, ".csv") || has_extension(call->outputs->path, ".esk"))
        return REFUSE(error, "'%.200s' is named like an input, and would be replaced by the model; try taste.json",
                      call->outputs->path);
    TRY(keep_off_input(call->outputs->path, call->operands[0], "the table", error));
    return keep_off_json(call->outputs->path, error);
}

esk_status run_learn(const cli_call *call, esk_error *error) {
    TRY(check_learning(call, error));
    opinion_table table;
    esk_status status = read_opinions(call->operands[0], call->world, &table, error);
    esk_opinion *opinions = resize(NULL, table.count + 1, sizeof *opinions);
    if (status == ESK_OK && table.undecided > 0)
        warn("%zu row%s a tie or no answer, and left out", table.undecided, table.undecided == 1 ? " is" : "s are");
    if (status == ESK_OK)
        status = learn_from_table(call, &table, opinions, error);
    free(opinions);
    release_opinions(&table);
    return status;
}
