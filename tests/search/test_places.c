// Finding a place, against trying every point.
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static esk_found_place find(const esk_world *world, const char *condition, double x, double y, double radius) {
    esk_place_query query = ESK_PLACE_QUERY_DEFAULT;
    query.conditions = &condition, query.condition_count = 1;
    query.x = x, query.y = y, query.radius = radius, query.step = 5;
    esk_found_place place;
    esk_error error;
    ASSERT_OK(esk_find_place(world, &query, &place, &error), error);
    return place;
}

TEST(the_place_is_the_nearest_of_all_the_points) {
    esk_world *world =
        make_world("height = 90 * perlin(wavelength: 700, octaves: 2); fit = (height > 30) * (height < 31)", NULL);
    uint64_t stream = 1;
    int found = 0;
    for (int trial = 0; trial < 10; trial++) {
        esk_grid grid = ESK_GRID_DEFAULT;
        grid.nx = grid.ny = 301, grid.i0 = grid.j0 = -150, grid.step = 5;
        grid.x_offset = random_between(&stream, -1e6, 1e6), grid.y_offset = random_between(&stream, -1e6, 1e6);
        float *fits = sample_grid(world, "fit", &grid);
        int least = 150 * 150 + 1, best_i = 0, best_j = 0;
        for (int n = 0; n < 301 * 301; n++) {
            const int i = n % 301 - 150, j = n / 301 - 150;
            if (fits[n] > 0 && i * i + j * j < least)
                least = i * i + j * j, best_i = i, best_j = j;
        }
        free(fits);
        const esk_found_place place = find(world, "height > 30 and height < 31", grid.x_offset, grid.y_offset, 750);
        assert_int_equal(place.is_found, least <= 150 * 150);
        if (!place.is_found)
            continue;
        found++;
        assert_near(place.position.x, grid.x_offset + 5 * best_i, 0);
        assert_near(place.position.y, grid.y_offset + 5 * best_j, 0);
        assert_near(place.position.z, 30.5, 0.5);
        assert_near(place.distance, 5 * sqrt(least), 1e-9);
    }
    assert_true(found >= 5);
    esk_world_destroy(world);
}

TEST(a_place_is_within_the_extent_and_follows_the_overrides) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.overrides = &(esk_override){"lift", "-300"}, options.override_count = 1;
    esk_world *world = make_world("extent = 1km; lift = 0; height = x + lift", &options);
    assert_near(find(world, "height >= 100", 0, 0, 0).position.x, 400, 0);
    assert_near(find(world, "height > 0", 9000, 0, 0).position.x, 500, 0);
    assert_false(find(world, "x > 500", 0, 0, 5000).is_found);
    assert_false(find(world, "1", 9000, 0, 100).is_found);
    esk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_place_is_the_nearest_of_all_the_points),
        cmocka_unit_test(a_place_is_within_the_extent_and_follows_the_overrides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
