// The laws, odd cameras, and the views that are found.
#include "base/hash.h"
#include "geometry/vectors.h"
#include "support/pictures.h"
#include "support/progress.h"

#include <stdlib.h>
#include <string.h>

static const char wooded_shore[] = "height = 30m * perlin(wavelength: 150m, octaves: 4) + 6m\n"
                                   "trees = scatter(on: height, spacing: 20m, density: height > 2m)";
static const char crags[] = "solid = 14m * perlin(wavelength: 30m, dims: 3) + 20m - z";

static uint64_t hash_of_picture(const picture *taken) {
    esk_digest digest = {0};
    for (size_t n = 0; n < 3 * taken->pixels; n++) {
        esk_digest_number(&digest, taken->light[n]), esk_digest_number(&digest, taken->normals[n]);
        esk_digest_number(&digest, taken->depths[n / 3]), esk_digest_word(&digest, taken->classes[n / 3]);
    }
    return digest.low;
}

static uint64_t hash_of_view(const char *recipe, const esk_render_options *view, int threads, esk_simd simd) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = threads, options.simd = simd;
    esk_world *world = make_world(recipe, &options);
    picture taken = take_picture(world, view);
    const uint64_t hash = hash_of_picture(&taken);
    free_picture(&taken), esk_world_destroy(world);
    return hash;
}

TEST(pictures_have_the_same_bits_on_any_threads_and_instruction_set) {
    static const struct {
        const char *recipe;
        int samples;
        double clouds;
    } cases[] = {{wooded_shore, 0, 0}, {wooded_shore, 3, 0.4}, {crags, 2, 0}};
    for (size_t n = 0; n < ESK_COUNT(cases); n++) {
        esk_render_options view = small_view(56, 36, (esk_vector){10, 20, 50}, 40, -8);
        view.samples = cases[n].samples, view.clouds = cases[n].clouds, view.reach = 600;
        const uint64_t hash = hash_of_view(cases[n].recipe, &view, 1, ESK_SIMD_BEST);
        for (esk_simd simd = ESK_SIMD_SCALAR; esk_simd_name(simd); simd++)
            if (esk_simd_available(simd) && (view.clouds == 0 || simd == ESK_SIMD_SSE2))
                assert_int_equal(hash_of_view(cases[n].recipe, &view, 1 + (int)simd, simd), hash);
    }
}

TEST(a_cancelled_picture_keeps_its_samples_and_goes_on_to_the_same_bits) {
    esk_world *world = make_world(crags, NULL);
    esk_render_options view = small_view(40, 36, (esk_vector){10, 20, 50}, 40, -30);
    view.samples = 7, view.reach = 300;
    picture whole = take_picture(world, &view);
    esk_renderer *renderer;
    esk_error error;
    double limit = 0.7;
    ASSERT_OK(esk_renderer_create(world, &view, NULL, &renderer, &error), error);
    assert_int_equal(esk_renderer_draw(renderer, &(esk_progress){go_on_until, &limit}, &error), ESK_ERROR_CANCELLED);
    assert_in_range(esk_renderer_samples(renderer), 1, 6);
    picture part = whole;
    esk_renderer_light(renderer, part.light = calloc(3 * whole.pixels, sizeof(float)));
    assert_near(mean_light(&part, 1, 0, 36) / mean_light(&whole, 1, 0, 36), 1, 0.05);
    ASSERT_OK(esk_renderer_draw(renderer, NULL, &error), error);
    esk_renderer_light(renderer, part.light);
    assert_memory_equal(part.light, whole.light, 3 * whole.pixels * sizeof(float));
    free(part.light), esk_renderer_destroy(renderer), free_picture(&whole), esk_world_destroy(world);
}

/// Returns whether all went well. The allocator refuses its nth request after the world is made.
static bool render_with_refusal(const char *recipe, long n) {
    test_allocator counts = {0};
    esk_world *world = make_counted_world(recipe, &counts);
    counts.refuse = counts.calls + n;
    esk_render_options view = small_view(8, 8, (esk_vector){10, 20, 45}, 40, -60);
    view.reach = 50, view.sky = ESK_SKY_SPACE;
    esk_renderer *renderer;
    esk_status status = esk_renderer_create(world, &view, NULL, &renderer, NULL);
    status = status == ESK_OK ? esk_renderer_draw(renderer, NULL, NULL) : status;
    assert_int_equal(status, counts.calls >= counts.refuse ? ESK_ERROR_MEMORY : ESK_OK);
    esk_renderer_destroy(renderer), esk_world_destroy(world);
    assert_int_equal(counts.bytes_held, 0);
    return status == ESK_OK;
}

TEST(a_lack_of_memory_is_an_error_and_leaks_nothing) {
    long n = 1;
    while (!render_with_refusal(wooded_shore, n))
        n += 1 + n / 3;
    assert_true(n > 20);
    for (n = 1; !render_with_refusal(crags, n);)
        n += 1 + n / 8;
}

static size_t bytes_for_far_crags(int width) {
    test_allocator counts = {0};
    esk_world *world = make_counted_world(crags, &counts);
    esk_render_options view = small_view(width, 1, (esk_vector){0, 0, 250}, 0, -1);
    view.fov = 2, view.reach = 15e3, view.ground_step = 1, view.sky = ESK_SKY_EVEN;
    esk_renderer *renderer;
    esk_error error;
    ASSERT_OK(esk_renderer_create(world, &view, NULL, &renderer, &error), error);
    ASSERT_OK(esk_renderer_draw(renderer, NULL, &error), error);
    const size_t bytes = (size_t)counts.bytes_held;
    esk_renderer_destroy(renderer), esk_world_destroy(world);
    return bytes;
}

TEST(a_long_lens_on_a_volumes_horizon_takes_no_more_memory_for_more_pixels) {
    assert_true(bytes_for_far_crags(1280) < bytes_for_far_crags(400) / 4 * 5);
}

TEST(a_volume_that_outgrows_its_memory_gives_the_same_bits) {
    esk_render_options view = small_view(192, 64, (esk_vector){10, 20, 50}, 40, -12);
    view.reach = 1500, view.ground_step = 1, view.fov = 60, view.sky = ESK_SKY_SPACE;
    test_allocator counts = {0};
    esk_world *world = make_counted_world(crags, &counts);
    picture whole = take_picture(world, &view);
    esk_renderer *renderer;
    esk_error error;
    ASSERT_OK(esk_renderer_create(world, &view, NULL, &renderer, &error), error);
    ASSERT_OK(esk_renderer_draw(renderer, NULL, &error), error);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.memory_limit = (size_t)counts.bytes_held / 10 * 9, options.threads = 1;
    esk_world *cramped = make_world(crags, &options);
    picture pieced = take_picture(cramped, &view);
    assert_memory_equal(pieced.light, whole.light, 3 * whole.pixels * sizeof(float));
    assert_memory_equal(pieced.depths, whole.depths, whole.pixels * sizeof(float));
    esk_renderer_destroy(renderer), free_picture(&whole), free_picture(&pieced);
    esk_world_destroy(cramped), esk_world_destroy(world);
}

TEST(a_renderer_tells_the_step_and_the_reach_that_it_chose) {
    esk_world *world = make_world("extent = 600m; height = 1m", NULL);
    esk_render_options view = small_view(4, 4, (esk_vector){0, 0, 50}, 0, -30);
    view.reach = view.ground_step = 0;
    esk_renderer *renderer;
    esk_error error;
    ASSERT_OK(esk_renderer_create(world, &view, NULL, &renderer, &error), error);
    const esk_render_options *chosen = esk_renderer_options_of(renderer);
    assert_true(chosen->ground_step == 0.5 && chosen->reach == 25e3 && chosen->pitch == -30);
    assert_null(esk_renderer_options_of(NULL));
    esk_renderer_destroy(renderer), esk_world_destroy(world);
}

static void assert_view_refused(const char *recipe, const esk_render_options *view, const char *cause) {
    esk_world *world = make_world(recipe, NULL);
    esk_renderer *renderer;
    esk_error error;
    assert_int_equal(esk_renderer_create(world, view, NULL, &renderer, &error), ESK_ERROR_ARGUMENT);
    assert_null(renderer);
    assert_contains(error.message, cause);
    esk_world_destroy(world);
}

TEST(a_buried_camera_and_absurd_options_are_refused_by_name) {
    esk_render_options view = small_view(8, 8, (esk_vector){0, 0, -30}, 0, 0);
    assert_view_refused("height = 12.5m", &view, "under the ground, which is at 12.50");
    assert_view_refused(crags, &view, "inside rock");
    assert_view_refused("other = 1", &view, "nothing to render");
    view.eye.z = 100, view.fov = NAN;
    assert_view_refused(crags, &view, "field of view");
    view.fov = 50, view.width = ESK_MAX_RENDER_SIDE + 1;
    assert_view_refused(crags, &view, "width");
    view.width = 8, view.is_block = true, view.pitch = -30;
    assert_view_refused(crags, &view, "the block runs from");
}

TEST(a_camera_in_a_pit_is_not_buried_by_a_picture_of_few_pixels) {
    static const char *const pits[] = {
        "height = min(5m + sqrt((x - 37m) * (x - 37m) + (y - 91m) * (y - 91m)), 25m)",
        "solid = min(5m + sqrt((x - 37m) * (x - 37m) + (y - 91m) * (y - 91m)), 25m) - z"};
    for (size_t n = 0; n < ESK_COUNT(pits); n++) {
        esk_render_options view = small_view(1, 1, (esk_vector){37, 91, 9}, 0, -90);
        view.fov = 120;
        picture taken = picture_of(pits[n], &view);
        assert_near(taken.depths[0], 4, 2);
        free_picture(&taken);
    }
}

TEST(a_camera_under_water_sees_the_bed_the_surface_and_the_sky_in_a_window) {
    const esk_render_options view = small_view(16, 90, (esk_vector){0, 0, -3}, 0, 20);
    picture taken = picture_of("height = -6m", &view);
    assert_int_equal(taken.classes[8], ESK_SEEN_WATER);
    assert_near(point_of_pixel(&taken, 8).z, 0, 1e-3);
    assert_near(point_of_pixel(&taken, taken.pixels - 8).z, -6, 1e-3);
    const double murk = mean_light(&taken, 2, 48, 50);
    assert_true(murk > 0.02 && mean_light(&taken, 0, 48, 50) < murk / 2);
    assert_true(mean_light(&taken, 0, 0, 10) > 3 * mean_light(&taken, 0, 48, 50));
    free_picture(&taken);
}

TEST(a_camera_in_a_cave_has_a_lamp) {
    const esk_render_options view = small_view(16, 16, (esk_vector){0, 0, 0}, 0, 0);
    picture taken = picture_of("solid = sqrt(x * x + y * y + z * z) - 15m", &view);
    assert_true(mean_light(&taken, 0, 0, 16) > 0.1);
    free_picture(&taken);
}

TEST(looking_straight_down_has_the_yaw_at_the_top) {
    const esk_render_options view = small_view(21, 21, (esk_vector){0, 0, 101}, 90, -90);
    picture taken = picture_of("height = 1m", &view);
    for (size_t n = 0; n < taken.pixels; n++)
        assert_near(taken.depths[n], 100, 1e-4), assert_true(taken.light[3 * n] > 0.01);
    assert_true(point_of_pixel(&taken, 10).x > 40);
    assert_near(point_of_pixel(&taken, 10).y, 0, 1e-6);
    free_picture(&taken);
}

TEST(heights_that_are_not_finite_still_give_a_finite_picture) {
    esk_render_options view = small_view(24, 16, (esk_vector){-20, 0, 50}, 90, -30);
    view.samples = 2;
    picture taken =
        picture_of("height = select(x > 10m, 1e30 * y * 1e30, 1e30 * max(x, 0) * 1e30 * (y > 0) + 1)", &view);
    for (size_t n = 0; n < 3 * taken.pixels; n++)
        assert_true(isfinite(taken.light[n]));
    free_picture(&taken);
}

static picture picture_of_found_view(const char *recipe, const esk_vector *subject) {
    esk_world *world = make_world(recipe, NULL);
    esk_render_options view = small_view(49, 27, (esk_vector){0}, 0, 0);
    view.reach = 10000;
    esk_error error;
    ASSERT_OK(esk_find_view(world, subject, &view, NULL, &error), error);
    const picture taken = take_picture(world, &view);
    esk_world_destroy(world);
    return taken;
}

TEST(the_view_that_is_found_faces_the_one_thing_that_there_is) {
    static const char *const recipes[] = {"extent = 8km\nheight = 600m * radial(radius: 900m, at: [2km, -1500m])",
                                          "extent = 400m\nsolid = 40m - sqrt((x - 90m) * (x - 90m) + y * y + z * z)"};
    for (size_t n = 0; n < ESK_COUNT(recipes); n++) {
        picture taken = picture_of_found_view(recipes[n], NULL);
        assert_in_range(count_of_class(&taken, ESK_SEEN_GROUND), taken.pixels / 25, taken.pixels * 3 / 4);
        assert_true(count_of_class(&taken, ESK_SEEN_SKY) > taken.pixels / 10);
        free_picture(&taken);
    }
    picture taken = picture_of_found_view(recipes[0], &(esk_vector){-1000, 500, 0});
    assert_near(esk_length(esk_minus(point_of_pixel(&taken, taken.pixels / 2), (esk_vector){-1000, 500, 0})), 0, 0.01);
    free_picture(&taken);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_have_the_same_bits_on_any_threads_and_instruction_set),
        cmocka_unit_test(a_cancelled_picture_keeps_its_samples_and_goes_on_to_the_same_bits),
        cmocka_unit_test(a_lack_of_memory_is_an_error_and_leaks_nothing),
        cmocka_unit_test(a_long_lens_on_a_volumes_horizon_takes_no_more_memory_for_more_pixels),
        cmocka_unit_test(a_buried_camera_and_absurd_options_are_refused_by_name),
        cmocka_unit_test(a_camera_in_a_pit_is_not_buried_by_a_picture_of_few_pixels),
        cmocka_unit_test(a_camera_under_water_sees_the_bed_the_surface_and_the_sky_in_a_window),
        cmocka_unit_test(a_volume_that_outgrows_its_memory_gives_the_same_bits),
        cmocka_unit_test(a_renderer_tells_the_step_and_the_reach_that_it_chose),
        cmocka_unit_test(a_camera_in_a_cave_has_a_lamp),
        cmocka_unit_test(looking_straight_down_has_the_yaw_at_the_top),
        cmocka_unit_test(heights_that_are_not_finite_still_give_a_finite_picture),
        cmocka_unit_test(the_view_that_is_found_faces_the_one_thing_that_there_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
