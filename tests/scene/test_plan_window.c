#include "support/support.h"

#include <esker/window.h>

#include <math.h>

static const char oblong[] = "extent = [8km, 3km]\nheight = x";
static const char endless[] = "perlin(wavelength: 100)";

#define REQUEST(...) ((esk_window_request){.size = sizeof(esk_window_request), __VA_ARGS__})

static esk_error error;

static esk_status try_plan(const char *recipe, esk_window_request request, esk_grid *window) {
    esk_world *world = make_world(recipe, NULL);
    *window = (esk_grid)ESK_GRID_DEFAULT;
    const esk_status status = esk_plan_window(world, &request, window, &error);
    esk_world_destroy(world);
    return status;
}

static esk_grid plan(const char *recipe, esk_window_request request) {
    esk_grid window;
    ASSERT_OK(try_plan(recipe, request, &window), error);
    return window;
}

static void assert_window(esk_grid window, int nx, int ny, double step, double west, double south) {
    assert_int_equal(window.nx, nx);
    assert_int_equal(window.ny, ny);
    assert_near(window.step, step, 0);
    assert_near((double)window.i0 * step + window.x_offset, west, 1e-9);
    assert_near((double)window.j0 * step + window.y_offset, south, 1e-9);
}

TEST(what_is_left_open_is_chosen_to_cover_the_extent) {
    assert_window(plan(oblong, REQUEST(.nx = 0)), 1025, 385, 7.8125, -4000, -1500);
    assert_window(plan(oblong, REQUEST(.step = 10)), 801, 301, 10, -4000, -1500);
    assert_window(plan(oblong, REQUEST(.step = 700)), 13, 7, 700, -4200, -2100);
    assert_window(plan(oblong, REQUEST(.nx = 5, .ny = 5)), 5, 5, 2000, -4000, -4000);
    assert_window(plan(oblong, REQUEST(.nx = 6, .ny = 3)), 6, 3, 1600, -4000, -1600);
    assert_window(plan(oblong, REQUEST(.nx = 101, .ny = 4)), 101, 4, 1000, -50000, -1500);
    assert_window(plan(oblong, REQUEST(.nx = 9, .ny = 1)), 9, 1, 1000, -4000, 0);
    assert_window(plan(oblong, REQUEST(.nx = 1, .ny = 1)), 1, 1, 8000, 0, 0);
}

TEST(a_given_step_keeps_a_centred_window_on_its_grid) {
    assert_window(plan(oblong, REQUEST(.nx = 4, .ny = 3, .step = 2)), 4, 3, 2, -4, -2);
    assert_window(plan(endless, REQUEST(.nx = 4, .ny = 3, .step = 2)), 4, 3, 2, -4, -2);
    assert_window(plan(endless, REQUEST(.step = 3)), 1025, 1025, 3, -1536, -1536);
}

TEST(an_origin_only_moves_the_window) {
    const char *const recipes[] = {oblong, endless};
    for (int choice = 0; choice < 8; choice++) {
        esk_window_request request = REQUEST(.nx = choice & 1 ? 64 : 0, .ny = choice & 1 ? 32 : 0, .step = choice & 2);
        const esk_grid centred = plan(recipes[choice / 4], request);
        request.origin[0] = -123.4, request.origin[1] = 56.7, request.origin_axes = 2;
        assert_window(plan(recipes[choice / 4], request), centred.nx, centred.ny, centred.step, -123.4, 56.7);
    }
}

TEST(an_origin_of_whole_steps_lands_exactly_on_the_grid) {
    uint64_t stream = 1;
    for (int round = 0; round < 200; round++) {
        const double index = floor(random_between(&stream, -1, 1) * (round % 2 ? 3e9 : 1000));
        const double typed = index * 3 / 10; // The double nearest to the decimal, as a parser gives it.
        const esk_grid window =
            plan("x", REQUEST(.nx = 2, .ny = 2, .step = 0.3, .origin = {typed, 0}, .origin_axes = 2));
        assert_true(window.i0 == (int64_t)index && window.x_offset == 0);
    }
}

TEST(any_other_origin_is_kept_to_the_bit) {
    const double origins[] = {0.1, -0.1, -1e-6, 999999000.05, 12.3001};
    for (size_t n = 0; n < ESK_COUNT(origins); n++) {
        const esk_grid window =
            plan("x", REQUEST(.nx = 2, .ny = 2, .step = 0.3, .origin = {0, 0, origins[n]}, .origin_axes = 3));
        assert_true((double)window.k0 * window.step + window.z_offset == origins[n]);
    }
}

TEST(an_endless_worlds_window_shows_several_of_its_largest_features) {
    const struct {
        const char *recipe;
        double wavelength;
    } worlds[] = {{"perlin(wavelength: 5)", 5},
                  {endless, 100},
                  {"simplex(wavelength: 300, octaves: 6)", 300},
                  {"300 * perlin(wavelength: 2km, octaves: 8)", 2000}};
    for (size_t n = 0; n < ESK_COUNT(worlds); n++) {
        const double span = plan(worlds[n].recipe, REQUEST(.nx = 0)).step * 1024;
        assert_in_range((int)(span / worlds[n].wavelength), 3, 16);
        assert_near(plan(worlds[n].recipe, REQUEST(.nx = 256, .ny = 100)).step * 256, span, 0);
    }
    assert_near(plan("7", REQUEST(.nx = 0)).step, 1, 0);
}

TEST(the_window_depends_on_neither_the_seed_nor_the_layer) {
    const char *recipe = "seed = 3\nheight = perlin(wavelength: 20 + 5000 * random())\nfine = perlin(wavelength: 2)";
    const char *other = "seed = 4\nheight = perlin(wavelength: 20 + 5000 * random())\nfine = perlin(wavelength: 2)";
    assert_near(plan(recipe, REQUEST(.layer = "fine")).step, plan(other, REQUEST(.nx = 0)).step, 0);
    assert_true(plan("fine = perlin(wavelength: 2)", REQUEST(.layer = "fine")).step < 0.1);
}

static void assert_plan_refused(esk_window_request request, esk_status status, const char *cause) {
    esk_grid window;
    assert_int_equal(try_plan(oblong, request, &window), status);
    assert_contains(error.message, cause);
}

TEST(windows_that_cannot_be_are_refused_by_cause) {
    assert_plan_refused(REQUEST(.step = 0.001), ESK_ERROR_LIMIT, "limit of 1048576");
    assert_plan_refused(REQUEST(.step = NAN), ESK_ERROR_ARGUMENT, "step");
    assert_plan_refused(REQUEST(.nx = 4), ESK_ERROR_ARGUMENT, "4x0");
    assert_plan_refused(REQUEST(.origin_axes = 1), ESK_ERROR_ARGUMENT, "2 or 3");
    assert_plan_refused(REQUEST(.origin = {2e9, 0}, .origin_axes = 2), ESK_ERROR_ARGUMENT, "1e9");
    assert_plan_refused(REQUEST(.origin = {1e9, 0}, .origin_axes = 2), ESK_ERROR_ARGUMENT, "1e9");
    assert_plan_refused(REQUEST(.nx = 2, .ny = 2, .step = 1e-30, .origin = {5, 0}, .origin_axes = 2),
                        ESK_ERROR_ARGUMENT, "too small");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_open_is_chosen_to_cover_the_extent),
        cmocka_unit_test(a_given_step_keeps_a_centred_window_on_its_grid),
        cmocka_unit_test(an_origin_only_moves_the_window),
        cmocka_unit_test(an_origin_of_whole_steps_lands_exactly_on_the_grid),
        cmocka_unit_test(any_other_origin_is_kept_to_the_bit),
        cmocka_unit_test(an_endless_worlds_window_shows_several_of_its_largest_features),
        cmocka_unit_test(the_window_depends_on_neither_the_seed_nor_the_layer),
        cmocka_unit_test(windows_that_cannot_be_are_refused_by_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
