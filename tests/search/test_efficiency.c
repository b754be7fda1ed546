// The search against random search, on five tasks: the median of 20 runs each, in candidates tried.
#include "support/support.h"

#include <stdio.h>

#define RUNS 20
#define MOST_TRIES 1600

/// Random search is stopped at this many times our median, unless the program is given an argument.
#define LEAST_ADVANTAGE 5

typedef struct task {
    const char *name, *recipe; ///< With no recipe it is a dungeon.
    const char *goals[3];
    struct {
        const char *name;
        double low, high;
    } varied[3];
} task;

static const task tasks[] = {
    {"an island's size and height",
     "peak = 1; size = 1; rough = 0\n"
     "height = peak * (radial(radius: size) + rough * perlin(wavelength: 2km, octaves: 4))",
     {"land_pct = 35..45", "max = 900..1000", "summits >= 3"},
     {{"peak", 200, 2000}, {"size", 1000, 4000}, {"rough", 0.1, 0.9}}},
    {"an archipelago",
     "level = 0; grain = 1; peak = 1\n"
     "height = peak * (opensimplex(wavelength: grain, octaves: 3) - level)",
     {"islands = 6..8", "land_pct = 25..30", "mean_slope_deg = 8..12"},
     {{"level", -0.5, 0.7}, {"grain", 800, 6000}, {"peak", 100, 1500}}},
    {"a fair battlefield",
     "peak = 1; grain = 1; lift = 0\n"
     "height = peak * (lift + perlin(wavelength: grain, octaves: 2, fractal: ridged))",
     {"fairness(4) >= 0.8", "largest_walkable_pct = 60..75", "land_pct = 85..95"},
     {{"peak", 100, 1500}, {"grain", 1000, 6000}, {"lift", -0.5, 1}}},
    {"the shares of biomes",
     "snowline = 1; rain = 0; lift = 0\n"
     "height = lift + 900 * perlin(wavelength: 4km, octaves: 3)\n"
     "biome = classify(sea: height < 0, snow: height > snowline, forest: rain + perlin(wavelength: 2km), else: grass)",
     {"snow_pct = 5..10", "forest_pct = 30..40", "sea_pct = 15..25"},
     {{"snowline", 200, 1500}, {"rain", -0.6, 0.6}, {"lift", -300, 700}}},
    {"a long dungeon",
     NULL,
     {"path_length >= 150", "loops = 3", "rooms = 20..24"},
     {{"loops", 0, 1}, {"rooms", 5, 60}, {"max_room", 5, 16}}},
};

static bool runs_in_full;

/// With a budget of 1 the search only measures the start, as random search needs.
static size_t tries_to_meet(const task *job, uint64_t seed, const double *start, size_t budget) {
    char ranges[3][64], numbers[3][32];
    const char *varied[3];
    esk_override overrides[3];
    for (int n = 0; n < 3; n++) {
        (void)snprintf(ranges[n], sizeof ranges[n], "%s=%g..%g", job->varied[n].name, job->varied[n].low,
                       job->varied[n].high);
        (void)snprintf(numbers[n], sizeof numbers[n], "%g", start[n]);
        varied[n] = ranges[n], overrides[n] = (esk_override){job->varied[n].name, numbers[n]};
    }
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    options.goals = job->goals, options.goal_count = 3, options.budget = budget, options.threads = 1;
    options.varied = varied, options.varied_count = budget > 1 ? 3 : 0;
    esk_findings *findings;
    esk_error error;
    if (job->recipe) {
        esk_world_options running = ESK_WORLD_OPTIONS_DEFAULT;
        running.threads = 1, running.has_seed = true, running.seed = seed;
        running.overrides = overrides, running.override_count = 3;
        esk_world *world = make_world(job->recipe, &running);
        esk_grid window = ESK_GRID_DEFAULT;
        window.nx = window.ny = 41, window.i0 = window.j0 = -20, window.step = 200;
        ASSERT_OK(esk_search(world, &window, &options, &findings, &error), error);
        esk_world_destroy(world);
    } else {
        esk_dungeon_options dungeon = ESK_DUNGEON_OPTIONS_DEFAULT;
        dungeon.seed = seed, dungeon.loops = start[0];
        dungeon.room_limit = (int)(start[1] + 0.5), dungeon.max_room = (int)(start[2] + 0.5);
        ASSERT_OK(esk_search_dungeons(&dungeon, &options, &findings, &error), error);
    }
    const size_t tries = findings->items->meets_goals ? findings->tried : SIZE_MAX;
    esk_findings_destroy(findings);
    return tries;
}

static size_t tries_from_anywhere(const task *job, uint64_t *stream, size_t budget) {
    double start[3];
    for (int n = 0; n < 3; n++)
        start[n] = random_between(stream, job->varied[n].low, job->varied[n].high);
    return tries_to_meet(job, (uint64_t)random_between(stream, 0, 1e9), start, budget);
}

static double median_of(double *tries) {
    sort_numbers(tries, RUNS);
    return (tries[RUNS / 2 - 1] + tries[RUNS / 2]) / 2;
}

TEST(goals_are_met_in_a_fifth_of_the_tries_of_random_search) {
    int misses = 0;
    for (const task *job = tasks; job < tasks + ESK_COUNT(tasks); job++) {
        double ours[RUNS], random[RUNS];
        for (uint64_t run = 0; run < RUNS; run++)
            ours[run] = (double)tries_from_anywhere(job, &(uint64_t){run}, MOST_TRIES);
        const double median = median_of(ours), most = runs_in_full ? 1e5 : LEAST_ADVANTAGE * median;
        assert_true(median < MOST_TRIES);
        for (uint64_t run = 0; run < RUNS; run++) {
            uint64_t stream = (run + 1) << 32;
            int tries = 1;
            while (tries < most && tries_from_anywhere(job, &stream, 1) != 1)
                tries++;
            random[run] = tries;
        }
        print_message("%s: %g against %s%g\n", job->name, median, runs_in_full ? "" : "at least ", median_of(random));
        misses += median_of(random) < LEAST_ADVANTAGE * median;
    }
    assert_int_equal(misses, 0);
}

int main(int count, char **words) {
    (void)words;
    runs_in_full = count > 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(goals_are_met_in_a_fifth_of_the_tries_of_random_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
