// esker compare
#include "call.h"
#include "json.h"
#include "numbers.h"
#include "output.h"
#include "progress.h"

#include <esker/io.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAME_WIDTH 21

static const struct {
    const char *name;
    double usual;
} settings[LIST_COUNT] = {{"frequency", 0.03},  {"lacunarity", 2}, {"octaves", 6},
                          {"persistence", 0.5}, {"area", 50},      {"chunk", 16}};

typedef struct compare_run {
    compare_options options; ///< With the defaults filled in.
    esk_noise_case cases[ESK_MAX_COMPARED_CASES];
    esk_noise_result results[ESK_MAX_COMPARED_CASES];
    esk_noise_quality qualities[ESK_MAX_COMPARED_CASES];
    size_t count, found;
    bool is_csv;
    progress_bar bar;
} compare_run;

static double setting_of(const esk_noise_case *c, int id) {
    return (const double[LIST_COUNT]){c->frequency, c->lacunarity, c->octaves, c->persistence, c->area, c->chunk}[id];
}

static void fill_defaults(compare_options *options) {
    if (options->algorithm_count == 0)
        for (size_t n = 0; esk_compared_algorithm(n); n++)
            options->algorithms[options->algorithm_count++] = esk_compared_algorithm(n);
    for (int id = 0; id < LIST_COUNT; id++)
        if (options->lists[id].count == 0)
            options->lists[id] = (number_list){{settings[id].usual}, 1};
    if (options->runs == 0)
        options->runs = (esk_comparison)ESK_COMPARISON_DEFAULT.runs;
}

/// The `index`th combination, with the last list changing fastest.
static esk_noise_case combination_at(const compare_options *options, size_t index) {
    double values[LIST_COUNT];
    for (int id = LIST_COUNT - 1; id >= 0; index /= options->lists[id--].count)
        values[id] = options->lists[id].items[index % options->lists[id].count];
    return (esk_noise_case){options->algorithms[index], values[LIST_FREQUENCY],    values[LIST_LACUNARITY],
                            values[LIST_PERSISTENCE],   (int)values[LIST_OCTAVES], (int)values[LIST_AREA],
                            (int)values[LIST_CHUNK]};
}

/// Unless they were asked for by name, the algorithms that subdivide sit out the lacunarities that they cannot have.
static esk_status list_cases(compare_run *run, bool are_named, esk_error *error) {
    uint64_t combinations = run->options.algorithm_count;
    for (int id = 0; id < LIST_COUNT; id++)
        combinations *= run->options.lists[id].count;
    if (combinations > ESK_MAX_COMPARED_CASES)
        return REFUSE(error, "the lists make %.0f cases, past the limit of %d", (double)combinations,
                      ESK_MAX_COMPARED_CASES);
    for (size_t n = 0; n < combinations; n++) {
        const esk_noise_case each = combination_at(&run->options, n);
        if (are_named || esk_algorithm_has_lacunarity(each.algorithm, each.lacunarity))
            run->cases[run->count++] = each;
    }
    if (run->count < combinations)
        warn("diamond_square and midpoint_displacement have a lacunarity of 2, and are left out at any other");
    return ESK_OK;
}

static void print_csv_rows(const compare_run *run, const esk_noise_result *result) {
    if (run->found == 0)
        print("algorithm,frequency,lacunarity,octaves,persistence,area,chunk,seconds\n");
    for (int n = 0; n < run->options.runs; n++) {
        print("%s", result->settings->algorithm);
        for (int id = 0; id < LIST_COUNT; id++)
            print(",%.*g", digits_to_restore(setting_of(result->settings, id), 6), setting_of(result->settings, id));
        print(",%.9f\n", result->seconds[n]);
    }
}

static void add_json_case(const compare_run *run, const esk_noise_result *result) {
    const esk_noise_case *c = result->settings;
    const esk_noise_quality *quality = result->quality;
    const esk_realism_stats *real = &quality->realism;
    json_t *seconds = json_array();
    for (int n = 0; n < run->options.runs; n++)
        json_array_append_new(seconds, json_real(result->seconds[n]));
    json_t *entry =
        json_pack("{s:s, s:f, s:f, s:i, s:f, s:i, s:i, s:o, s:f, s:f, s:f}", "algorithm", c->algorithm, "frequency",
                  c->frequency, "lacunarity", c->lacunarity, "octaves", c->octaves, "persistence", c->persistence,
                  "area", c->area, "chunk", c->chunk, "seconds", seconds, "mean", result->mean, "deviation",
                  result->deviation, "samples_per_second", result->samples_per_second);
    json_object_update_new(entry, json_pack("{s:f, s:f, s:f, s:f, s:f}", "min", quality->range.low, "max",
                                            quality->range.high, "range_used", quality->range_used, "isotropy",
                                            quality->isotropy, "leakage", quality->leakage));
    json_object_update_new(entry,
                           json_pack("{s:o, s:o, s:o, s:o, s:o}", "depression_pct", json_number(real->depression_pct),
                                     "concavity", json_number(real->concavity), "hack_exponent",
                                     json_number(real->hack_exponent), "curvature_skew",
                                     json_number(real->curvature_skew), "grid_bias_4", json_number(real->grid_bias_4)));
    if (run->found == 0)
        json_object_set_new(json_results(), "cases", json_array());
    json_array_append_new(json_object_get(json_results(), "cases"), entry);
}

static void take_result(void *user, const esk_noise_result *result) {
    compare_run *run = user;
    end_progress(&run->bar);
    if (run->is_csv)
        print_csv_rows(run, result);
    else if (json_results())
        add_json_case(run, result);
    else
        run->results[run->found] = *result, run->qualities[run->found] = *result->quality;
    run->found++;
}

/// The columns that tell the cases apart; with NULL, their headings.
static void print_case(const compare_run *run, const esk_noise_case *each) {
    print("%-*s", MOST_NAME_WIDTH, each ? each->algorithm : "algorithm");
    for (int id = 0; id < LIST_COUNT; id++) {
        const int width = (int)strlen(settings[id].name);
        if (run->options.lists[id].count > 1 && each)
            print(" %*g", width, setting_of(each, id));
        else if (run->options.lists[id].count > 1)
            print(" %s", settings[id].name);
    }
}

static void print_tables(const compare_run *run) {
    print("%d run%s", run->options.runs, run->options.runs == 1 ? "" : "s");
    for (int id = 0; id < LIST_COUNT; id++)
        if (run->options.lists[id].count == 1)
            print(", %s %g", settings[id].name, run->options.lists[id].items[0]);
    print("\n\n");
    print_case(run, NULL);
    print("   mean ms  spread ms  samples/s  range used  isotropy  leakage\n");
    for (size_t n = 0; n < run->count; n++) {
        const esk_noise_result *result = &run->results[n];
        const esk_noise_quality *quality = &run->qualities[n];
        print_case(run, &run->cases[n]);
        print(" %9.3f %10.3f %8.1f M %10.0f%% %9.2f %7.0f%%\n", 1000 * result->mean, 1000 * result->deviation,
              result->samples_per_second / 1e6, 100 * quality->range_used, quality->isotropy, 100 * quality->leakage);
    }
    print("\n");
    print_case(run, NULL);
    print(" depression_pct      concavity  hack_exponent curvature_skew    grid_bias_4\n");
    for (size_t n = 0; n < run->count; n++) {
        const esk_realism_stats *real = &run->qualities[n].realism;
        const double figures[] = {real->depression_pct, real->concavity, real->hack_exponent, real->curvature_skew,
                                  real->grid_bias_4};
        print_case(run, &run->cases[n]);
        for (size_t k = 0; k < COUNT(figures); k++)
            isnan(figures[k]) ? print(" %14s", "none") : print(" %14.3f", figures[k]);
        print("\n");
    }
}

static esk_status compare_cases(const cli_call *call, compare_run *run, esk_error *error) {
    fill_defaults(&run->options);
    TRY(list_cases(run, call->given[OPTION_ALGORITHM], error));
    esk_world_options options = call->world_options;
    options.threads = call->given[OPTION_THREADS] ? options.threads : 1;
    const esk_comparison comparison = {.size = sizeof comparison,
                                       .cases = run->cases,
                                       .case_count = run->count,
                                       .runs = run->options.runs,
                                       .measures_quality = !run->is_csv,
                                       .report = call->output_count > 0 ? call->outputs->path : NULL,
                                       .options = &options,
                                       .found = take_result,
                                       .user = run,
                                       .progress = begin_progress(&run->bar, "comparing", call->given[OPTION_QUIET])};
    const esk_status status = esk_compare(&comparison, error);
    end_progress(&run->bar);
    TRY(status);
    if (json_results())
        add_results(json_pack("{s:i, s:o}", "runs", comparison.runs, "report", json_text(comparison.report)));
    else if (!run->is_csv)
        print_tables(run);
    if (comparison.report && !json_results() && !call->given[OPTION_QUIET])
        tell("wrote %s", comparison.report);
    return ESK_OK;
}

esk_status run_compare(const cli_call *call, esk_error *error) {
    if (call->given[OPTION_CSV] && call->given[OPTION_JSON])
        return REFUSE(error, "--csv and --json both print to standard output; give one");
    if (call->output_count > 1)
        return REFUSE(error, "compare writes one report; --csv prints the runs");
    compare_run *run = resize(NULL, 1, sizeof *run);
    *run = (compare_run){.options = call->compare, .is_csv = call->given[OPTION_CSV]};
    const esk_status status = compare_cases(call, run, error);
    free(run);
    return status;
}
