// esk_compare: checking the cases, timing them by turns, and then judging each.
#include "export/comparison.h"

#include "base/float_mode.h"
#include "base/progress.h"
#include "formats/system.h"
#include "recipe/source.h"

#include <esker/ops.h>

#include <math.h>
#include <string.h>
#include <strings.h>

/// Progress is reported, with the clock stopped, after about this many samples.
#define SAMPLES_BETWEEN_REPORTS (1 << 22)

/// For the progress: judging a case takes about as long as timing this many samples.
#define JUDGING_SAMPLES 3e7

const char *esk_compared_algorithm(size_t index) {
    static const char *const names[] = {"value",  "perlin",  "simplex",        "opensimplex",
                                        "worley", "wavelet", "diamond_square", "midpoint_displacement"};
    return index < ESK_COUNT(names) ? names[index] : NULL;
}

static const esk_op_parameter *parameter_of(const char *algorithm, const char *name) {
    const esk_op_info *op = esk_op_find(algorithm);
    size_t n = 0;
    while (esk_op_parameter_at(op, n) && strcmp(esk_op_parameter_at(op, n)->name, name) != 0)
        n++;
    return esk_op_parameter_at(op, n);
}

bool esk_algorithm_has_lacunarity(const char *algorithm, double lacunarity) {
    return lacunarity == 2 || parameter_of(algorithm, "lacunarity");
}

esk_noise_call esk_call_of_case(const esk_noise_case *settings) {
    const bool has_lacunarity = parameter_of(settings->algorithm, "lacunarity");
    esk_noise_call call;
    (void)snprintf(call.text, sizeof call.text, "%s(frequency: %s, octaves: %d, persistence: %s%s%s)",
                   settings->algorithm, esk_decimal_of(settings->frequency).text, settings->octaves,
                   esk_decimal_of(settings->persistence).text, has_lacunarity ? ", lacunarity: " : "",
                   has_lacunarity ? esk_decimal_of(settings->lacunarity).text : "");
    return call;
}

static esk_status check_algorithm(const char *name, esk_error *error) {
    esk_suggestion suggestion = {.typed = name ? name : ""};
    for (size_t n = 0; esk_compared_algorithm(n); n++) {
        if (strcmp(suggestion.typed, esk_compared_algorithm(n)) == 0)
            return ESK_OK;
        esk_suggest(&suggestion, esk_compared_algorithm(n));
    }
    esk_error_set(error, ESK_ERROR_ARGUMENT, "there is no algorithm '%.80s' to compare\nthey are: ", suggestion.typed);
    for (size_t n = 0; esk_compared_algorithm(n); n++)
        esk_error_list(error, n, esk_compared_algorithm(n));
    esk_error_suggest(error, &suggestion);
    return ESK_ERROR_ARGUMENT;
}

static esk_status check_setting(const char *whose, const char *name, double value, double low, double high,
                                esk_error *error) {
    if (value >= low && value <= high)
        return ESK_OK;
    return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s's %s must lie within the limits %g and %g, and this is %.9g", whose,
                    name, low, high, value);
}

static esk_status check_case(const esk_noise_case *settings, esk_error *error) {
    static const char *const names[] = {"frequency", "lacunarity", "octaves", "persistence"};
    const double values[] = {settings->frequency, settings->lacunarity, settings->octaves, settings->persistence};
    ESK_TRY(check_algorithm(settings->algorithm, error));
    if (!esk_algorithm_has_lacunarity(settings->algorithm, settings->lacunarity))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s has a lacunarity of 2, and no other", settings->algorithm);
    for (size_t n = 0; n < ESK_COUNT(names); n++) {
        const esk_op_parameter *parameter = parameter_of(settings->algorithm, names[n]);
        if (parameter)
            ESK_TRY(check_setting(settings->algorithm, names[n], values[n], parameter->low, parameter->high, error));
    }
    ESK_TRY(check_setting("a comparison", "area", settings->area, 1, ESK_MAX_COMPARED_SIDE, error));
    return check_setting("a comparison", "chunk", settings->chunk, 1, ESK_MAX_COMPARED_SIDE, error);
}

static double samples_in_case(const esk_noise_case *settings) {
    const double side = (double)settings->area * settings->chunk;
    return side * side;
}

typedef struct comparing {
    esk_comparison request;
    esk_world_options options;
    esk_memory memory;
    esk_arena arena, scratch;
    esk_output_file file;
    esk_compared *all;
    float *chunk;
    double work, work_done; ///< In samples.
} comparing;

static esk_status check_comparison(comparing *job, esk_error *error) {
    const esk_comparison *request = &job->request;
    ESK_TRY(check_setting("a comparison", "cases", request->cases ? (double)request->case_count : 0, 1,
                          ESK_MAX_COMPARED_CASES, error));
    ESK_TRY(check_setting("a comparison", "runs", request->runs, 1, ESK_MAX_COMPARED_RUNS, error));
    for (size_t n = 0; n < request->case_count; n++) {
        ESK_TRY(check_case(&request->cases[n], error));
        job->work += request->runs * samples_in_case(&request->cases[n]);
    }
    if (job->work > ESK_MAX_COMPARED_SAMPLES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "the comparison comes to %.3g samples, past the limit of %g", job->work,
                        ESK_MAX_COMPARED_SAMPLES);
    job->work += request->measures_quality ? JUDGING_SAMPLES * (double)request->case_count : 0;
    if (!request->report)
        return ESK_OK;
    ESK_TRY(esk_output_locate(&job->file, request->report, &job->arena, error));
    const char *extension = esk_output_extension(&job->file);
    if (extension ? strcasecmp(extension, ".html") != 0 && strcasecmp(extension, ".htm") != 0 : !job->file.is_stream)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': a report's name ends in .html", request->report);
    return esk_output_open(&job->file, 0, &job->arena, error);
}

static esk_status prepare_cases(comparing *job, esk_error *error) {
    const esk_comparison *request = &job->request;
    size_t widest = 0;
    ESK_TAKE(job->all, request->case_count, &job->arena, error);
    for (size_t n = 0; n < request->case_count; n++) {
        esk_compared *compared = &job->all[n];
        ESK_TAKE(compared->seconds, (size_t)request->runs, &job->arena, error);
        if (request->report)
            ESK_TAKE(compared->pictures, ESK_PICTURE_COUNT, &job->arena, error);
        compared->result = (esk_noise_result){.settings = &request->cases[n], .seconds = compared->seconds};
        // Derived worlds share one set of threads.
        const esk_noise_call call = esk_call_of_case(&request->cases[n]);
        ESK_TRY(n == 0 ? esk_world_create(call.text, &job->options, &compared->world, error)
                       : esk_world_derive(job->all[0].world, call.text, &job->options, &compared->world, error));
        widest = ESK_MAX(widest, (size_t)request->cases[n].chunk);
    }
    ESK_TAKE(job->chunk, widest * widest, &job->arena, error);
    return ESK_OK;
}

static esk_status advance(comparing *job, double work, esk_error *error) {
    job->work_done += work;
    return esk_tell_progress(job->request.progress, ESK_MIN(job->work_done / job->work, 1), error);
}

static esk_status time_chunks(const comparing *job, const esk_compared *compared, int first, int count, double *seconds,
                              esk_error *error) {
    const int area = compared->result.settings->area, side = compared->result.settings->chunk;
    esk_grid chunk = {.size = sizeof chunk, .nx = side, .ny = side, .nz = 1, .step = 1};
    double (*const watch)(void) = job->options.threads == 1 ? esk_thread_seconds : esk_wall_seconds;
    const double start = watch();
    for (int n = first; n < first + count; n++) {
        chunk.i0 = (int64_t)(n % area) * side, chunk.j0 = (int64_t)(n / area) * side;
        ESK_TRY(esk_sample_grid(compared->world, "height", &chunk, job->chunk, error));
    }
    *seconds += watch() - start;
    return ESK_OK;
}

/// A first chunk, which is not counted, brings the code back into the processor's caches after the other cases.
static esk_status time_run(comparing *job, const esk_compared *compared, double *seconds, esk_error *error) {
    const esk_noise_case *settings = compared->result.settings;
    const int chunks = settings->area * settings->area, samples = settings->chunk * settings->chunk;
    const int batch = SAMPLES_BETWEEN_REPORTS / (samples + 1000) + 1;
    double warming = 0;
    ESK_TRY(time_chunks(job, compared, 0, 1, &warming, error));
    for (int first = 0; first < chunks; first += batch) {
        const int count = ESK_MIN(batch, chunks - first);
        ESK_TRY(time_chunks(job, compared, first, count, seconds, error));
        ESK_TRY(advance(job, (double)count * samples, error));
    }
    return ESK_OK;
}

static void summarise_runs(esk_noise_result *result, int runs) {
    double squares = 0;
    for (int run = 0; run < runs; run++)
        result->mean += result->seconds[run] / runs;
    for (int run = 0; run < runs; run++)
        squares += (result->seconds[run] - result->mean) * (result->seconds[run] - result->mean);
    result->deviation = runs > 1 ? sqrt(squares / (runs - 1)) : 0;
    result->samples_per_second = samples_in_case(result->settings) / ESK_MAX(result->mean, 1e-9);
}

/// A case that differs from an earlier one only in its area or its chunk is the same noise.
static esk_status judge_case(comparing *job, esk_compared *compared, esk_error *error) {
    const esk_compared *same = job->all;
    while (strcmp(esk_call_of_case(same->result.settings).text, esk_call_of_case(compared->result.settings).text) != 0)
        same++;
    compared->first_alike = same;
    compared->result.quality = &same->quality;
    const esk_status status =
        same == compared ? esk_judge_noise(compared, &job->options, &job->scratch, error) : ESK_OK;
    esk_arena_clear(&job->scratch);
    return status == ESK_OK ? advance(job, JUDGING_SAMPLES, error) : status;
}

static esk_status run_comparison(comparing *job, esk_error *error) {
    const esk_comparison *request = &job->request;
    ESK_TRY(check_comparison(job, error));
    ESK_TRY(prepare_cases(job, error));
    for (int run = 0; run < request->runs; run++)
        for (size_t n = 0; n < request->case_count; n++)
            ESK_TRY(time_run(job, &job->all[n], &job->all[n].seconds[run], error));
    for (size_t n = 0; n < request->case_count; n++) {
        summarise_runs(&job->all[n].result, request->runs);
        if (request->measures_quality)
            ESK_TRY(judge_case(job, &job->all[n], error));
    }
    if (!request->report)
        return ESK_OK;
    ESK_TRY(esk_write_comparison(request, job->all, &job->file, &job->scratch, error));
    return esk_output_commit((esk_output_file *[]){&job->file}, 1, error);
}

esk_status esk_compare(const esk_comparison *comparison, esk_error *error) {
    comparing job = {.request = ESK_COMPARISON_DEFAULT, .options = ESK_WORLD_OPTIONS_DEFAULT};
    job.options.threads = 1;
    ESK_TRY(esk_read_sized(comparison, &job.request, sizeof job.request, "esk_comparison", error));
    ESK_TRY(esk_read_sized(job.request.options, &job.options, sizeof job.options, "esk_world_options", error));
    ESK_TRY(esk_check_allocator(job.options.allocator, error));
    job.options.text_size = 0;
    job.request.options = &job.options;
    job.request.measures_quality |= job.request.report != NULL;
    esk_memory_init(&job.memory, job.options.allocator, job.options.memory_limit);
    job.arena.memory = job.scratch.memory = &job.memory;

    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = run_comparison(&job, error);
    esk_float_mode_leave(mode);
    for (size_t n = 0; job.all && n < job.request.case_count; n++) {
        if (status == ESK_OK && job.request.found)
            job.request.found(job.request.user, &job.all[n].result);
        esk_world_destroy(job.all[n].world);
    }
    esk_output_discard(&job.file);
    esk_arena_clear(&job.scratch);
    esk_arena_clear(&job.arena);
    return status;
}
