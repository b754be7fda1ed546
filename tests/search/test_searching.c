// Searches of small worlds and dungeons: what they find, what they refuse, and how they fail.
#include "support/progress.h"
#include "support/support.h"

static const char isle[] = "# An isle.\nextent = 8km\npeak = 0.5km  # how high\nsize = 2000m\nrough = 30%\nlayers = 2\n"
                           "height = peak * (radial(radius: size) + rough * perlin(wavelength: 2km, octaves: layers))\n"
                           "biome = classify(sea: height < 0, else: grass)\n";

static esk_grid window_of(int side) {
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = window.ny = side, window.i0 = window.j0 = -(side / 2), window.step = 8000.0 / (side - 1);
    return window;
}

static esk_search_options isle_search(void) {
    static const char *const goals[] = {"land_pct = 35..37%", "max = 0.9..1km"};
    static const char *const varied[] = {"peak=200m..2km", "size = 1..4km", "rough=10%..60%", "layers=1..4"};
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    options.goals = goals, options.goal_count = ESK_COUNT(goals);
    options.varied = varied, options.varied_count = ESK_COUNT(varied);
    return options;
}

static esk_findings *search_isle(const esk_search_options *options, int side, int threads) {
    esk_world_options running = ESK_WORLD_OPTIONS_DEFAULT;
    running.threads = threads;
    esk_world *world = make_world(isle, &running);
    const esk_grid window = window_of(side);
    esk_findings *findings;
    esk_error error;
    ASSERT_OK(esk_search(world, &window, options, &findings, &error), error);
    esk_world_destroy(world);
    return findings;
}

TEST(the_found_recipe_keeps_its_comments_and_units_and_has_the_figures_that_are_reported) {
    const esk_search_options options = isle_search();
    esk_findings *findings = search_isle(&options, 401, 0);
    const esk_finding *found = findings->items;
    assert_true(found->meets_goals);
    assert_int_equal(findings->refused, 0);
    assert_true(findings->checked < findings->tried / 4);
    assert_contains(found->recipe, "# An isle.\n");
    assert_contains(found->recipe, "km  # how high\n");
    assert_contains(found->recipe, "%\nlayers");

    esk_world *world = make_world(found->recipe, NULL);
    const esk_grid window = window_of(401);
    esk_stats stats = ESK_STATS_DEFAULT;
    esk_error error;
    ASSERT_OK(esk_measure(world, NULL, &window, &stats, &error), error);
    assert_near(stats.heights.land_pct, 36, 1);
    assert_near(stats.heights.max, 950, 50);
    assert_near(found->outcomes[0].value, stats.heights.land_pct, 0);
    assert_near(found->outcomes[1].value, stats.heights.max, 0);
    esk_world_destroy(world);
    esk_findings_destroy(findings);
}

TEST(the_answer_is_the_same_on_any_threads_and_its_worlds_differ) {
    esk_search_options options = isle_search();
    options.goals = (const char *[]){"land_pct = 30..40", "max summits"};
    options.wanted = 3, options.budget = 43;
    esk_findings *alone = search_isle(&options, 129, 1);
    assert_int_equal(alone->tried, 43);
    assert_int_equal(alone->count, 3);
    for (int threads = 2; threads <= 7; threads += 5) {
        esk_findings *shared = search_isle(&options, 129, threads);
        assert_int_equal(shared->count, 3);
        for (size_t n = 0; n < 3; n++) {
            assert_string_equal(shared->items[n].recipe, alone->items[n].recipe);
            assert_true(alone->items[n].seed != alone->items[(n + 1) % 3].seed);
        }
        esk_findings_destroy(shared);
    }
    esk_findings_destroy(alone);
}

TEST(a_figure_that_a_glance_cannot_see_is_still_searched_for) {
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    // The speck lies between the samples of a glance, and on one of each finer window.
    options.goals = (const char *[]){"max((x == 31.25) * (y == 0) * perlin(wavelength: 777m, salt: \"speck\")) > 0.3"};
    options.goal_count = 1;
    esk_findings *findings = search_isle(&options, 513, 0);
    assert_true(findings->items->meets_goals);
    assert_true(findings->tried > 16);
    esk_findings_destroy(findings);
}

TEST(a_goal_out_of_reach_gets_the_nearest_and_is_not_met) {
    esk_search_options options = isle_search();
    options.goals = (const char *[]){"max > 9km"}, options.goal_count = 1;
    options.varied_count = 1, options.keeps_seed = true, options.budget = 240;
    esk_findings *findings = search_isle(&options, 9, 1);
    assert_false(findings->items->meets_goals || findings->items->outcomes->is_met);
    assert_int_equal(findings->items->seed, 0);
    assert_string_equal(findings->items->values->value, "2km");
    esk_findings_destroy(findings);
}

TEST(what_could_never_be_met_or_varied_is_refused_by_its_cause) {
    // Two goals, a range and the cause.
    static const char *const cases[][4] = {
        {"lakes > 3", "lakes <= 3", NULL, "contradicts 'lakes > 3'"},
        {"max lakes", "min lakes", NULL, "contradicts"},
        {"mean > 1km", "max < 900m", NULL, "contradicts"},
        {"sea_pct > 60", "biome.grass_pct = 50..70", NULL, "add up to 110"},
        {"land_pct > 100", NULL, NULL, "never above 100"},
        {"lakes < 0", NULL, NULL, "never below 0"},
        {"lakes = 1.2..1.8", NULL, NULL, "whole number"},
        {"land_pct = 45..35", NULL, NULL, "above the high end"},
        {"land_pct = 3,5", NULL, NULL, "decimal point"},
        {"max > 3deg", NULL, NULL, "a length is needed"},
        {"3 < lakes", NULL, NULL, "figure comes first"},
        {"lakes", NULL, NULL, "a goal is"},
        {"lakes != 2", NULL, NULL, "'!='"},
        {"max taste", NULL, NULL, "needs a model"},
        {"max max", NULL, "peek=1..2", "did you mean 'peak'"},
        {"max max", NULL, "peak=1deg..2deg", "a length is needed"},
        {"max max", NULL, "peak=1km", "NAME=LO..HI"},
        {"max max", NULL, "peak=1km..1km", "no width"},
        {"max max", NULL, "extent=1km..2km", "one window"},
        {"max max", NULL, "layers=-9..-1", "none of the 80 candidates"},
    };
    esk_world *world = make_world(isle, NULL);
    const esk_grid window = window_of(9);
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
        options.goals = cases[n], options.goal_count = cases[n][1] ? 2 : 1;
        options.varied = &cases[n][2], options.varied_count = cases[n][2] != NULL;
        esk_findings *findings;
        esk_error error;
        assert_int_equal(esk_search(world, &window, &options, &findings, &error), ESK_ERROR_ARGUMENT);
        assert_contains(error.message, cases[n][3]);
        assert_null(findings);
    }
    esk_world_destroy(world);
}

TEST(a_found_dungeon_has_the_figures_that_were_asked_for) {
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    options.goals = (const char *[]){"loops = 2", "path_length >= 130"}, options.goal_count = 2;
    options.varied = (const char *[]){"loops=0..1", "rooms=5..30"}, options.varied_count = 2;
    esk_findings *findings;
    esk_dungeon *dungeon;
    esk_dungeon_figures figures = ESK_DUNGEON_FIGURES_DEFAULT;
    esk_error error;
    ASSERT_OK(esk_search_dungeons(NULL, &options, &findings, &error), error);
    ASSERT_OK(esk_dungeon_create(findings->items->dungeon, &dungeon, &error), error);
    ASSERT_OK(esk_measure_dungeon(dungeon, &figures, &error), error);
    assert_int_equal(figures.loops, 2);
    assert_true(figures.path_length >= 130);
    esk_dungeon_destroy(dungeon);
    esk_findings_destroy(findings);
}

TEST(any_allocation_may_fail_and_nothing_is_lost) {
    esk_search_options options = isle_search();
    options.goals = (const char *[]){"pct(height > 9) > 5", "max fairness(2)"}, options.budget = 2;
    const esk_grid window = window_of(9);
    esk_status status = ESK_ERROR_MEMORY;
    for (long refused = 1; status != ESK_OK; refused += 1 + refused / 40) {
        test_allocator counts = {0};
        esk_world *world = make_counted_world(isle, &counts);
        counts.refuse = counts.calls + refused;
        esk_findings *findings;
        status = esk_search(world, &window, &options, &findings, NULL);
        assert_int_equal(status, counts.calls >= counts.refuse ? ESK_ERROR_MEMORY : ESK_OK);
        esk_world_destroy(world);
        esk_findings_destroy(findings);
        assert_int_equal(counts.bytes_held, 0);
    }
}

TEST(a_search_can_be_cancelled) {
    esk_search_options options = isle_search();
    options.goals = (const char *[]){"max max"}, options.goal_count = 1;
    options.budget = 32, options.progress = (esk_progress){go_on_until, &(double){0.5}};
    esk_world *world = make_world(isle, NULL);
    const esk_grid window = window_of(9);
    esk_findings *findings;
    assert_int_equal(esk_search(world, &window, &options, &findings, NULL), ESK_ERROR_CANCELLED);
    esk_world_destroy(world);
}

TEST(a_sketch_with_a_hole_in_it_is_refused) {
    esk_world *world = make_world(isle, NULL);
    esk_world *sketch =
        make_world("extent = 1km\nhuge = x * 1e30\nheight = y + (huge * huge - huge * (huge + 1)) * 0\n", NULL);
    esk_search_options options = isle_search();
    options.like = sketch, options.resemblance = ESK_LIKE_LAYOUT;
    const esk_grid window = window_of(33);
    esk_findings *findings;
    esk_error error;
    assert_int_equal(esk_search(world, &window, &options, &findings, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, "holds NaN");
    esk_world_destroy(sketch), esk_world_destroy(world);
}

TEST(children_take_after_their_parents) {
    const char *const parents[] = {"seed = 4\nextent = 8km\npeak = 1km # high\nsteps = 4\nheight = peak * steps",
                                   "seed = 9\nextent = 8km\npeak = 5km # high\nsteps = 4\nheight = peak * steps"};
    int tall = 0, mutated = 0;
    for (uint64_t draw = 0; draw < 40; draw++) {
        esk_outline *child;
        esk_error error;
        ASSERT_OK(esk_breed(parents, 2, draw, false, NULL, &child, &error), error);
        const double peak = esk_outline_find_line(child, "peak")->value,
                     steps = esk_outline_find_line(child, "steps")->value;
        assert_near(peak / (peak > 2500 ? 5000 : 1000), 1.04, 0.29);
        assert_true(steps == 3 || steps == 4 || steps == 5);
        assert_near(esk_outline_find_line(child, "seed")->value, draw % 2 ? 9 : 4, 0);
        assert_contains(esk_outline_text(child), "extent = 8km\n");
        assert_contains(esk_outline_text(child), "km # high\n");
        tall += peak > 2500, mutated += peak != 1000 && peak != 5000;
        esk_outline_destroy(child);
    }
    assert_in_range(tall, 10, 30);
    assert_in_range(mutated, 20, 38);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_found_recipe_keeps_its_comments_and_units_and_has_the_figures_that_are_reported),
        cmocka_unit_test(the_answer_is_the_same_on_any_threads_and_its_worlds_differ),
        cmocka_unit_test(a_figure_that_a_glance_cannot_see_is_still_searched_for),
        cmocka_unit_test(a_goal_out_of_reach_gets_the_nearest_and_is_not_met),
        cmocka_unit_test(what_could_never_be_met_or_varied_is_refused_by_its_cause),
        cmocka_unit_test(a_found_dungeon_has_the_figures_that_were_asked_for),
        cmocka_unit_test(any_allocation_may_fail_and_nothing_is_lost),
        cmocka_unit_test(a_search_can_be_cancelled),
        cmocka_unit_test(a_sketch_with_a_hole_in_it_is_refused),
        cmocka_unit_test(children_take_after_their_parents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
