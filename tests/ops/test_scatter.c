#include "support/features.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static esk_error error;

static const esk_interval around_origin = {-55, 65};

static esk_vertex place_of(const esk_features *features, size_t index) {
    return esk_feature_at(features, index)->vertices[0];
}

/// The spacing is 1, so an area of 120 by 120 has parts of sixteen squares.
static void assert_spaced_and_packed(esk_interval side) {
    esk_world *world = make_world("trees = scatter(on: 0, spacing: 1m)", NULL);
    esk_features *found = find_features(world, "trees", side, side, 0);
    static esk_vertex places[12000];
    const size_t count = esk_feature_count(found);
    // Darts thrown for ever cover 54.7% of the plane with discs: 0.697 points for each spacing squared.
    assert_in_range(count, 0.64 * 120 * 120, 0.697 * 120 * 120);
    double least = INFINITY;
    for (size_t a = 0; a < count; a++) {
        places[a] = place_of(found, a);
        assert_true(a == 0 || esk_feature_at(found, a - 1)->id < esk_feature_at(found, a)->id);
        for (size_t b = 0; b < a; b++) {
            const double dx = places[a].x - places[b].x, dy = places[a].y - places[b].y;
            least = ESK_MIN(least, dx * dx + dy * dy);
        }
    }
    assert_true(least >= 1 && least < 1.01);
    esk_features_destroy(found);
    esk_world_destroy(world);
}

TEST(points_are_well_packed_and_never_closer_than_the_spacing) {
    assert_spaced_and_packed(around_origin);
    assert_spaced_and_packed((esk_interval){-1e9, -1e9 + 120});
}

TEST(neither_the_cells_nor_the_squares_show) {
    esk_world *world = make_world("trees = scatter(on: 0, spacing: 1m)", NULL);
    const double cell = 8192.0 / 11585, periods[] = {cell, 64 * cell};
    const esk_interval side = {0, 6 * 64 * cell};
    esk_features *found = find_features(world, "trees", side, side, 0);
    const size_t count = esk_feature_count(found);
    for (size_t p = 0; p < ESK_COUNT(periods); p++) {
        double bins[2][16] = {{0}};
        for (size_t n = 0; n < count; n++) {
            bins[0][(int)(fmod(place_of(found, n).x / periods[p], 1) * 16)] += 16 / (double)count;
            bins[1][(int)(fmod(place_of(found, n).y / periods[p], 1) * 16)] += 16 / (double)count;
        }
        for (int bin = 0; bin < 32; bin++)
            assert_near(bins[bin / 16][bin % 16], 1, 0.08); // Four standard deviations of points with no order.
    }
    esk_features_destroy(found);
    esk_world_destroy(world);
}

TEST(density_and_ground_never_move_or_renumber_a_point) {
    esk_world *full = make_world("trees = scatter(on: 0, spacing: 1m)", NULL);
    esk_world *thin = make_world("height = 9 * perlin(wavelength: 20, octaves: 9)\n"
                                 "trees = scatter(on: height, spacing: 1m, density: (x > 5) * 30%)",
                                 NULL);
    esk_features *all = find_features(full, "trees", around_origin, around_origin, 0);
    esk_features *some = find_features(thin, "trees", around_origin, around_origin, 0);
    assert_near((double)esk_feature_count(some) / (double)esk_feature_count(all), 0.5 * 0.3, 0.015);
    for (size_t n = 0; n < esk_feature_count(some); n++) {
        const esk_feature *kept = esk_feature_at(some, n);
        const esk_vertex place = kept->vertices[0];
        assert_true(place.x > 5 && place.z == sample_at(thin, "height", place.x, place.y, 0));
        esk_feature lowered = *kept;
        lowered.vertices = &(esk_vertex){place.x, place.y, 0};
        assert_features_equal(&lowered, feature_with_id(all, kept->id), 2);
    }
    esk_features_destroy(all), esk_features_destroy(some);
    esk_world_destroy(full), esk_world_destroy(thin);
}

TEST(more_detail_only_adds_points) {
    esk_world *world = make_world("trees = scatter(on: perlin(wavelength: 9, octaves: 6), spacing: 1m)", NULL);
    const double details[] = {0, 2.5, 6, 15};
    esk_features *finer = NULL;
    for (size_t d = 0; d < ESK_COUNT(details); d++) {
        esk_features *found = find_features(world, "trees", around_origin, around_origin, details[d]);
        assert_true(esk_feature_count(found) > 0 &&
                    (!finer || 2 * esk_feature_count(found) < esk_feature_count(finer)));
        for (size_t n = 0; finer && n < esk_feature_count(found); n++)
            assert_features_equal(esk_feature_at(found, n), feature_with_id(finer, esk_feature_at(found, n)->id), 2);
        esk_features_destroy(finer);
        finer = found;
    }
    esk_features_destroy(finer);
    esk_world_destroy(world);
}

TEST(a_small_query_finds_its_part_of_a_large_one_and_reads_the_ground_only_there) {
    // The blur's tiles are 6.4 m across, so a whole square would need dozens.
    esk_world *world = make_world("trees = scatter(on: blur(x, 0.3m), spacing: 1m)", NULL);
    esk_features_destroy(find_features(world, "trees", (esk_interval){2, 5}, (esk_interval){2, 5}, 0));
    assert_int_equal(esk_world_cache(world).tiles_made, 1);
    esk_features *whole = find_features(world, "trees", around_origin, around_origin, 0);
    uint64_t random = 1;
    for (int round = 0; round < 60; round++) {
        // A point lies on each part's low edges.
        const esk_vertex corner = place_of(whole, (size_t)round);
        const esk_interval x = {corner.x, fmin(corner.x + random_between(&random, 0, 12), around_origin.high)};
        const esk_interval y = {corner.y, fmin(corner.y + random_between(&random, 0, 12), around_origin.high)};
        esk_features *part = find_features(world, "trees", x, y, 0);
        size_t count = 0;
        for (size_t n = 0; n < esk_feature_count(whole); n++) {
            const esk_vertex place = place_of(whole, n);
            if (place.x >= x.low && place.x < x.high && place.y >= y.low && place.y < y.high)
                assert_features_equal(esk_feature_at(whole, n), esk_feature_at(part, count++), 2);
        }
        assert_int_equal(esk_feature_count(part), count);
        esk_features_destroy(part);
    }
    esk_features_destroy(whole);
    esk_world_destroy(world);
}

TEST(sizes_and_rotations_fill_their_ranges) {
    esk_world *world = make_world("trees = scatter(on: 0, spacing: 1m)", NULL);
    const esk_layer *layer = esk_world_find_layer(world, "trees", NULL);
    esk_features *found = find_features(world, "trees", around_origin, around_origin, 0);
    const char *const names[] = {"size", "rotation"};
    const esk_interval ranges[] = {{0.7, 1.3}, {0, 359.9}};
    for (int k = 0; k < 2; k++) {
        assert_string_equal(layer->attribute_names[k], names[k]);
        double low = INFINITY, high = -INFINITY;
        for (size_t n = 0; n < esk_feature_count(found); n++)
            low = fmin(low, esk_feature_at(found, n)->attributes[k]),
            high = fmax(high, esk_feature_at(found, n)->attributes[k]);
        assert_true(low >= ranges[k].low && high <= ranges[k].high);
        assert_true(high - low > 0.99 * (ranges[k].high - ranges[k].low));
    }
    esk_features_destroy(found);
    esk_world_destroy(world);
}

/// The share of the trees in the east, or in the west, that are of each species.
static void count_species(const char *species, bool is_east, double shares[ESK_SPECIES_COUNT]) {
    char recipe[200];
    (void)snprintf(recipe, sizeof recipe, "trees = scatter(on: 0, spacing: 1m, species: %s)", species);
    esk_world *world = make_world(recipe, NULL);
    esk_features *found =
        find_features(world, "trees", is_east ? (esk_interval){1, 121} : (esk_interval){-121, -1}, around_origin, 0);
    memset(shares, 0, ESK_SPECIES_COUNT * sizeof *shares);
    for (size_t n = 0; n < esk_feature_count(found); n++)
        shares[(int)esk_feature_at(found, n)->attributes[2]] += 1 / (double)esk_feature_count(found);
    esk_features_destroy(found);
    esk_world_destroy(world);
}

TEST(species_follow_a_keyword_a_field_or_the_names_of_classes) {
    static const struct {
        const char *species;
        bool is_east;
        esk_species expected;
        double share;
    } cases[] = {
        {"birch", true, ESK_SPECIES_BIRCH, 1},
        {"mixed", true, ESK_SPECIES_OAK, 0.5},
        {"select(x > 0, 4, 1e30)", true, ESK_SPECIES_PALM, 1},
        {"select(x > 0, 4, 1e30)", false, ESK_SPECIES_KAPOK, 1},
        {"classify(taiga: x > 0, else: cactus)", true, ESK_SPECIES_SPRUCE, 0.7},
        {"classify(taiga: x > 0, else: cactus)", false, ESK_SPECIES_CACTUS, 1},
        {"biome(30, 0.4)", true, ESK_SPECIES_ACACIA, 0.7},
        {"classify(tai: x > 0, else: sea)", true, ESK_SPECIES_OAK, 0.5},
    };
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        double shares[ESK_SPECIES_COUNT];
        count_species(cases[n].species, cases[n].is_east, shares);
        assert_near(shares[cases[n].expected], cases[n].share, cases[n].share < 1 ? 0.07 : 1e-9);
    }
    assert_refused("trees = scatter(0, 1m, species: \"#ff0000\")", ESK_ERROR_RECIPE, "a keyword, a category");
}

TEST(just_the_points_within_the_clearance_of_what_is_avoided_are_left_out) {
    esk_world *world = make_world("road = line([[-99, 0], [99, 0]], width: 6m)\n"
                                  "plot = polygon([[10, 20], [99, 20], [99, 99], [10, 99]])\n"
                                  "all = scatter(0, 1m, salt: \"a\")\n"
                                  "some = scatter(0, 1m, avoid: [road, plot], clearance: 2m, salt: \"a\")",
                                  NULL);
    esk_features *all = find_features(world, "all", around_origin, around_origin, 0);
    esk_features *some = find_features(world, "some", around_origin, around_origin, 0);
    for (size_t n = 0; n < esk_feature_count(all); n++) {
        const esk_vertex at = place_of(all, n);
        const double gap = fmin(fabs(at.y) - 3, hypot(fmax(10 - at.x, 0), fmax(20 - at.y, 0)));
        assert_int_equal(feature_with_id(some, esk_feature_at(all, n)->id) != NULL, gap > 2);
    }
    esk_features_destroy(all), esk_features_destroy(some);
    esk_world_destroy(world);
    assert_refused("trees = scatter(0, 1m, avoid: [x])", ESK_ERROR_RECIPE, "a set of features");
    assert_refused("trees = scatter(0, 1m, avoid: x)", ESK_ERROR_RECIPE, "a set of features");
}

static size_t count_of(const char *recipe, uint64_t *first_id) {
    esk_world *world = make_world(recipe, NULL);
    esk_features *found = find_features(world, "trees", (esk_interval){1, 30}, (esk_interval){1, 30}, 0);
    const size_t count = esk_feature_count(found);
    *first_id = count > 0 ? esk_feature_at(found, 0)->id : 0;
    esk_features_destroy(found);
    esk_world_destroy(world);
    return count;
}

TEST(the_seed_and_the_salt_choose_the_pattern) {
    uint64_t ids[4];
    count_of("trees = scatter(on: 0, spacing: 1m)", &ids[0]);
    count_of("oaks = scatter(on: 0, spacing: 1m, salt: \"trees\")\ntrees = oaks", &ids[1]);
    count_of("oaks = scatter(on: 0, spacing: 1m)\ntrees = oaks", &ids[2]);
    count_of("seed = 99\ntrees = scatter(on: 0, spacing: 1m)", &ids[3]);
    assert_true(ids[0] == ids[1] && ids[0] != ids[2] && ids[0] != ids[3]);
}

TEST(nothing_grows_without_density_or_finite_ground) {
    uint64_t id;
    assert_int_equal(count_of("trees = scatter(on: 0, spacing: 1m, density: -x)", &id), 0);
    assert_int_equal(count_of("trees = scatter(on: x * 1e38 * 9, spacing: 1m)", &id), 0);
    assert_int_equal(count_of("big = x * 1e38 * 9\ntrees = scatter(0, 1m, density: big - 2 * big)", &id), 0);
    assert_refused("trees = scatter(on: z, spacing: 1m)", ESK_ERROR_RECIPE, "varies with z");
    assert_refused("trees = scatter(on: 0, spacing: 0m)", ESK_ERROR_RECIPE, "spacing");
}

TEST(a_query_that_is_refused_its_nth_allocation_leaks_nothing) {
    test_allocator counts = {0};
    const esk_near_query query = {.size = sizeof query, .x = 20, .y = 20, .radius = 9, .count = 3};
    long nth = 0;
    for (bool was_refused = true; was_refused;) {
        counts.refuse = 0;
        esk_world *world = make_counted_world("trees = scatter(on: x, spacing: 1m, density: y / 30)", &counts);
        counts.refuse = counts.calls + ++nth;
        esk_features *found;
        const esk_status status = esk_find_nearest(world, "trees", &query, &found, &error);
        was_refused = counts.calls >= counts.refuse;
        assert_int_equal(status, was_refused ? ESK_ERROR_MEMORY : ESK_OK);
        assert_int_equal(esk_feature_count(found), was_refused ? 0 : 3);
        esk_features_destroy(found);
        esk_world_destroy(world);
        assert_int_equal(counts.bytes_held, 0);
    }
    assert_true(nth > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_are_well_packed_and_never_closer_than_the_spacing),
        cmocka_unit_test(neither_the_cells_nor_the_squares_show),
        cmocka_unit_test(density_and_ground_never_move_or_renumber_a_point),
        cmocka_unit_test(more_detail_only_adds_points),
        cmocka_unit_test(a_small_query_finds_its_part_of_a_large_one_and_reads_the_ground_only_there),
        cmocka_unit_test(sizes_and_rotations_fill_their_ranges),
        cmocka_unit_test(species_follow_a_keyword_a_field_or_the_names_of_classes),
        cmocka_unit_test(just_the_points_within_the_clearance_of_what_is_avoided_are_left_out),
        cmocka_unit_test(the_seed_and_the_salt_choose_the_pattern),
        cmocka_unit_test(nothing_grows_without_density_or_finite_ground),
        cmocka_unit_test(a_query_that_is_refused_its_nth_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
