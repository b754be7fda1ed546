// Learning the tastes of simulated players, who judge real worlds by rules that are known here.
#include "support/support.h"

#include <math.h>
#include <stdio.h>

#define WORLDS 300
#define CHOICES 50
#define SESSIONS 10
#define SLIPS 0.1

enum { LAND, PEAK, SLOPE, ISLANDS, LAKES, SUMMITS, RIVER };

static esk_traits worlds[WORLDS];

static int measure_worlds(void **state) {
    (void)state;
    uint64_t stream = 7;
    for (int n = 0; n < WORLDS; n++) {
        char recipe[200];
        const double peak = random_between(&stream, 200, 1200), grain = random_between(&stream, 1500, 5000);
        (void)snprintf(recipe, sizeof recipe, "seed = %d; height = %g * (perlin(wavelength: %g, octaves: 3) + %g)", n,
                       peak, grain, random_between(&stream, -0.3, 0.3));
        esk_world *world = make_world(recipe, NULL);
        esk_grid window = ESK_GRID_DEFAULT;
        window.nx = window.ny = 33, window.step = 250;
        esk_error error;
        ASSERT_OK(esk_measure_traits(world, &window, &worlds[n], &error), error);
        esk_world_destroy(world);
    }
    return 0;
}

typedef double simulated_player(const double *traits);

static double simulated_climber(const double *traits) {
    return traits[PEAK] / 250 + traits[SUMMITS] / 10;
}

static double simulated_sailor(const double *traits) {
    return traits[ISLANDS] / 4 - traits[LAND] / 20 - traits[SLOPE] / 8;
}

static double simulated_moderate(const double *traits) {
    return -(traits[LAND] - 45) * (traits[LAND] - 45) / 400 + traits[PEAK] / 500;
}

static double simulated_coin(const double *traits) {
    return fmod(traits[PEAK] * 1e4, 1);
}

/// Learns from the first half of the worlds, and returns the share of choices among the rest that it predicts. The
/// player takes the worse world in a share of the lesson's choices, `slips`, and in none of the rest.
static double predict_new_choices(simulated_player *player, bool has_ratings, double slips, uint64_t stream,
                                  double *claimed) {
    esk_opinion opinions[CHOICES];
    for (int n = 0; n < CHOICES; n++) {
        const int a = (int)random_between(&stream, 0, WORLDS / 2.0);
        const int b = (a + (int)random_between(&stream, 1, WORLDS / 2.0)) % (WORLDS / 2);
        const bool errs = slips > 0 && random_between(&stream, 0, 1) < slips;
        const bool takes_a = has_ratings || (player(worlds[a].values) > player(worlds[b].values)) != errs;
        opinions[n] = (esk_opinion){worlds[takes_a ? a : b], worlds[takes_a ? b : a],
                                    round(player(worlds[a].values) + random_between(&stream, -0.5, 0.5))};
    }
    const esk_lesson lesson = {sizeof lesson, opinions, CHOICES, has_ratings, NULL};
    esk_taste taste;
    esk_error error;
    ASSERT_OK(esk_learn_taste(&lesson, &taste, claimed, &error), error);
    double scores[WORLDS], likings[WORLDS], right = 0, asked = 0;
    for (int a = WORLDS / 2; a < WORLDS; a++) {
        scores[a] = esk_taste_score(&taste, &worlds[a]), likings[a] = player(worlds[a].values);
        for (int b = WORLDS / 2; b < a; b++)
            right += (scores[a] > scores[b]) == (likings[a] > likings[b]), asked++;
    }
    return right / asked;
}

/// The mean over several sessions, which the held-out accuracy must be near.
static double mean_accuracy(simulated_player *player, bool has_ratings, int sessions) {
    double actual = 0, claimed = 0;
    for (int session = 0; session < sessions; session++) {
        double held_out;
        actual += predict_new_choices(player, has_ratings, 0, (uint64_t)session, &held_out) / sessions;
        claimed += held_out / sessions;
    }
    print_message("simulated player: %.1f%% of new choices; %.1f%% held out\n", 100 * actual, 100 * claimed);
    assert_near(actual, claimed, 0.1);
    return actual;
}

TEST(fifty_choices_of_a_simulated_player_predict_85_percent_of_new_ones) {
    assert_true(mean_accuracy(simulated_climber, false, SESSIONS) >= 0.85);
    assert_true(mean_accuracy(simulated_sailor, false, SESSIONS) >= 0.85);
    assert_true(mean_accuracy(simulated_moderate, false, SESSIONS) >= 0.85);
}

TEST(fifty_rough_ratings_predict_85_percent_of_new_choices) {
    assert_true(mean_accuracy(simulated_moderate, true, 3) >= 0.85);
}

TEST(a_simulated_player_with_no_taste_is_not_claimed_to_be_predicted) {
    assert_near(mean_accuracy(simulated_coin, false, SESSIONS), 0.5, 0.06);
}

TEST(a_simulated_player_who_errs_a_tenth_of_the_time_is_still_understood) {
    simulated_player *const players[] = {simulated_climber, simulated_sailor, simulated_moderate};
    for (size_t n = 0; n < ESK_COUNT(players); n++) {
        double meant = 0, claimed = 0;
        for (uint64_t session = 0; session < SESSIONS; session++) {
            double held_out;
            meant += predict_new_choices(players[n], false, SLIPS, session, &held_out) / SESSIONS;
            claimed += held_out / SESSIONS;
        }
        const double made = meant * (1 - SLIPS) + (1 - meant) * SLIPS;
        print_message("erring simulated player: %.1f%% of choices as meant, %.1f%% as made; %.1f%% held out\n",
                      100 * meant, 100 * made, 100 * claimed);
        assert_true(meant >= 0.8);
        assert_near(made, claimed, 0.1);
    }
}

/// The mean held-out accuracy, where each of a few worlds is rated five times over, as by several players.
static double accuracy_with_repeats(simulated_player *player, size_t distinct) {
    double mean = 0;
    for (size_t session = 0; session < SESSIONS; session++) {
        esk_opinion opinions[CHOICES];
        for (size_t n = 0; n < 5 * distinct; n++) {
            const esk_traits *world = &worlds[session * distinct + n % distinct];
            opinions[n] = (esk_opinion){.world = *world, .rating = player(world->values) + 1e-4 * (double)n};
        }
        const esk_lesson lesson = {sizeof lesson, opinions, 5 * distinct, true, NULL};
        esk_taste taste;
        esk_error error;
        double accuracy;
        ASSERT_OK(esk_learn_taste(&lesson, &taste, &accuracy, &error), error);
        mean += accuracy / SESSIONS;
    }
    print_message("%zu worlds, each rated five times: %.1f%% held out\n", distinct, 100 * mean);
    return mean;
}

TEST(ratings_of_one_world_are_held_out_together) {
    assert_true(accuracy_with_repeats(simulated_coin, 9) < 0.7);
    assert_true(accuracy_with_repeats(simulated_climber, 10) > 0.7);
    assert_true(isnan(accuracy_with_repeats(simulated_climber, 3)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifty_choices_of_a_simulated_player_predict_85_percent_of_new_ones),
        cmocka_unit_test(a_simulated_player_who_errs_a_tenth_of_the_time_is_still_understood),
        cmocka_unit_test(ratings_of_one_world_are_held_out_together),
        cmocka_unit_test(fifty_rough_ratings_predict_85_percent_of_new_choices),
        cmocka_unit_test(a_simulated_player_with_no_taste_is_not_claimed_to_be_predicted),
    };
    return cmocka_run_group_tests(tests, measure_worlds, NULL);
}
