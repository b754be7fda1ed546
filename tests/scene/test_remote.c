// Remote worlds, over a link that is a function call.
#include "support/support.h"

#include "world/pieces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char recipe[] = "height = 300 * perlin(wavelength: 2km, octaves: 7) + 0.01 * x\n"
                             "water = -40\n"
                             "biome = classify(sea: water > height, rock: height > 90, else: grass)\n"
                             "color = mix(\"#c08040\", \"#123456\", smoothstep(0, 200, height))\n"
                             "trees = scatter(on: height, spacing: 40m)\n"
                             "buildings = shapes(\"any.geojson\").polygons\n"
                             "unsent = x\n";

typedef struct test_link {
    esk_world *source, *remote;
    const esk_allocator *allocator; ///< For the remote world; may be NULL.
    esk_piece_key asked[256];
    size_t count;
    bool is_down;
    size_t spoilt;         ///< Unless 0, this byte of each record is changed, and the checksum made to suit.
    const char *from, *to; ///< Unless NULL, likewise the first `from` becomes `to`, which is as long.
    esk_receiver onward;
} test_link;

static esk_status pass_on(void *user, const void *bytes, size_t size, esk_error *error) {
    const test_link *link = user;
    uint8_t *copy = memcpy(malloc(size), bytes, size);
    if (link->spoilt > 0) {
        copy[9 + link->spoilt % (size - 17)] ^= (uint8_t)(0x81 * link->spoilt | 1);
    }
    for (size_t at = 0; link->from && at + strlen(link->from) <= size; at++) {
        if (memcmp(copy + at, link->from, strlen(link->from)) == 0) {
            memcpy(copy + at, link->to, strlen(link->from));
            break;
        }
    }
    esk_end_record(&(esk_packer){copy, size, size - 8});
    const esk_status status = link->onward.take(link->onward.user, copy, size, error);
    free(copy);
    return status;
}

static esk_status fetch(void *user, esk_piece_key piece, esk_progress pulse, esk_receiver receiver, esk_error *error) {
    test_link *link = user;
    link->asked[link->count++ % ESK_COUNT(link->asked)] = piece;
    link->onward = receiver;
    if (!link->is_down)
        return esk_write_piece(link->source, piece, &pulse, (esk_receiver){pass_on, link}, error);
    *error = (esk_error){.status = ESK_ERROR_READ, .message = "the link is down"};
    return ESK_ERROR_READ;
}

static esk_status open_remote(void *user, const void *catalog, size_t size, esk_error *error) {
    test_link *link = user;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1, options.allocator = link->allocator;
    return esk_remote_world(catalog, size, (esk_fetcher){fetch, link}, &options, &link->remote, error);
}

static esk_status join(test_link *link, esk_error *error) {
    esk_world_destroy(link->remote);
    link->remote = NULL, link->onward = (esk_receiver){open_remote, link};
    return esk_write_catalog(link->source, (esk_receiver){pass_on, link}, error);
}

static void begin_link(test_link *link, const char *text) {
    *link = (test_link){.source = make_world(text, NULL)};
    esk_error error;
    ASSERT_OK(join(link, &error), error);
}

static void end_link(test_link *link) {
    esk_world_destroy(link->remote);
    esk_world_destroy(link->source);
}

static esk_grid chunk_grid(int level, int64_t i, int64_t j) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = 64 * i - 1, grid.j0 = 64 * j - 1, grid.nx = grid.ny = 67;
    grid.step = ldexp(2, level), grid.detail = level > 0 ? 2 * grid.step : 0;
    return grid;
}

static void assert_layer_near(const test_link *link, const char *layer, const esk_grid *grid, double tolerance) {
    float *ours = sample_grid(link->remote, layer, grid), *theirs = sample_grid(link->source, layer, grid);
    for (int n = 0; n < grid->nx * grid->ny; n++)
        assert_near(ours[n], theirs[n], tolerance);
    free(ours), free(theirs);
}

TEST(a_chunk_takes_one_piece_a_level_and_its_sibling_one_more) {
    test_link link;
    begin_link(&link, recipe);
    const esk_grid grid = chunk_grid(0, -3, 4), sibling = chunk_grid(0, -4, 5);
    assert_layer_near(&link, "height", &grid, 2.0 / 64);
    assert_int_equal(link.count, 11);
    for (int n = 0; n < 11; n++)
        assert_int_equal(link.asked[n].level, 10 - n);
    assert_layer_near(&link, "color", &sibling, 0);
    assert_int_equal(link.count, 12);
    end_link(&link);
}

TEST(every_level_is_within_its_rounding_and_as_wet) {
    test_link link;
    begin_link(&link, recipe);
    assert_null(esk_world_find_layer(link.remote, "unsent", NULL));
    assert_string_equal(esk_world_find_layer(link.remote, "biome", NULL)->classes[1].name, "rock");
    for (int level = 0; level <= 12; level += 3) {
        esk_grid grid = chunk_grid(level, -1, 0);
        grid.i0 += 30;
        assert_layer_near(&link, "height", &grid, grid.step / 64 * 1.5);
        assert_layer_near(&link, "biome", &grid, 0);
        assert_layer_near(&link, "color", &grid, 0);
        float *heights = sample_grid(link.remote, "height", &grid), *water = sample_grid(link.remote, "water", &grid);
        float *truth = sample_grid(link.source, "height", &grid);
        for (int n = 0; n < grid.nx * grid.ny; n++)
            assert_int_equal(water[n] > heights[n], truth[n] < -40);
        free(heights), free(water), free(truth);
    }
    end_link(&link);
}

TEST(between_samples_a_slope_is_kept_out_to_the_limit) {
    test_link link;
    begin_link(&link, "height = 0.25 * clamp(x, -1km, 1km) - 0.5 * clamp(y, -1km, 1km)");
    assert_near(sample_at(link.remote, "height", -127.3, 64.9, 0), 0.25 * -127.3 - 0.5 * 64.9, 1e-4);
    assert_near(sample_at(link.remote, "height", 1e9, -1e9, 0), 750, 0);
    end_link(&link);
}

TEST(white_noise_and_wild_values_come_through) {
    test_link link;
    begin_link(&link, "height = select(x > 50, 1e30 * value(wavelength: 1), 90000 * value(wavelength: 1.3))");
    esk_grid grid = chunk_grid(0, 0, 0);
    grid.nx = 20;
    assert_layer_near(&link, "height", &grid, 1.0 / 32);
    assert_near(fabsf(sample_at(link.remote, "height", 100, 2, 0)), 0x1p24 / 32, 1);
    end_link(&link);
}

static esk_status find_about_origin(const esk_world *world, const char *layer, esk_features **found, esk_error *error) {
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = (esk_interval){-600, 512}, query.y = (esk_interval){-300, 450};
    return esk_find_features(world, layer, &query, found, error);
}

TEST(each_feature_comes_once_whatever_pieces_it_meets) {
    test_link link;
    begin_link(&link, recipe);
    const char *const layers[] = {"trees", "buildings"};
    for (size_t k = 0; k < ESK_COUNT(layers); k++) {
        esk_features *ours, *theirs;
        esk_error error;
        ASSERT_OK(find_about_origin(link.remote, layers[k], &ours, &error), error);
        ASSERT_OK(find_about_origin(link.source, layers[k], &theirs, &error), error);
        assert_true(esk_feature_count(theirs) > 0);
        assert_int_equal(esk_feature_count(ours), esk_feature_count(theirs));
        for (size_t n = 0; n < esk_feature_count(ours); n++) {
            const esk_feature *a = esk_feature_at(ours, n), *b = esk_feature_at(theirs, n);
            assert_true(a->id == b->id && a->vertex_count == b->vertex_count && a->ring_count == b->ring_count);
            assert_near(a->attributes[0], b->attributes[0], 1e-5);
            assert_near(a->vertices[a->vertex_count - 1].y, b->vertices[b->vertex_count - 1].y, 2.0 / 512);
        }
        esk_features_destroy(ours), esk_features_destroy(theirs);
    }
    end_link(&link);
}

static esk_status sample_root(const test_link *link, esk_error *error) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.detail = 4096;
    float value;
    return esk_sample_grid(link->remote, "height", &grid, &value, error);
}

TEST(a_failure_of_the_link_is_passed_on_and_not_remembered) {
    test_link link;
    begin_link(&link, "x");
    esk_error error;
    link.is_down = true;
    assert_int_equal(sample_root(&link, &error), ESK_ERROR_READ);
    assert_contains(error.message, "the link is down");
    esk_world *first = link.source;
    link.is_down = false, link.source = make_world("y", NULL);
    assert_int_equal(sample_root(&link, &error), ESK_ERROR_READ);
    assert_contains(error.message, "another world");
    esk_world_destroy(link.source);
    link.source = first;
    ASSERT_OK(sample_root(&link, &error), error);
    end_link(&link);
}

/// The checksum is right, so only the readers' own checks, and the sanitizers, stand in the way.
TEST(altered_records_are_refused_or_harmless) {
    test_link link;
    begin_link(&link, recipe);
    int refusals[3] = {0};
    for (size_t spoilt = 1; spoilt < 240; spoilt++) {
        esk_error error;
        link.spoilt = spoilt;
        refusals[0] += join(&link, &error) == ESK_ERROR_READ;
        if (spoilt % 8 != 0)
            continue;
        link.spoilt = 0;
        ASSERT_OK(join(&link, &error), error);
        link.spoilt = spoilt + 4;
        refusals[1] += sample_root(&link, &error) == ESK_ERROR_READ;
        esk_features *found;
        refusals[2] += find_about_origin(link.remote, "trees", &found, &error) == ESK_ERROR_READ;
        esk_features_destroy(found);
    }
    assert_true(refusals[0] > 20 && refusals[1] > 10 && refusals[2] > 2);
    end_link(&link);
}

TEST(a_catalog_needs_a_height_and_names_that_a_recipe_could_give) {
    test_link link;
    begin_link(&link, recipe);
    const char *const changes[][2] = {{"height", "weight"}, {"trees", "../ab"}, {"trees", "\033[2Ja"}};
    for (size_t n = 0; n < ESK_COUNT(changes); n++) {
        link.from = changes[n][0], link.to = changes[n][1];
        esk_error error;
        assert_int_equal(join(&link, &error), ESK_ERROR_READ);
    }
    end_link(&link);
}

/// After a feature's id: the counts of its vertices and rings, and then those.
typedef struct forgery {
    const char *layer;
    uint64_t counts[16];
    size_t size;
    esk_status status;
} forgery;

typedef struct forger {
    uint8_t catalog[1024];
    size_t catalog_size;
    const forgery *feature;
    const esk_layer *layer;
} forger;

static esk_status keep_catalog(void *user, const void *bytes, size_t size, esk_error *error) {
    (void)error;
    forger *own = user;
    assert_true(size <= sizeof own->catalog);
    memcpy(own->catalog, bytes, own->catalog_size = size);
    return ESK_OK;
}

static esk_status forge(void *user, esk_piece_key piece, esk_progress pulse, esk_receiver receiver, esk_error *error) {
    (void)pulse;
    const forger *own = user;
    uint8_t bytes[512];
    esk_packer out = {bytes, sizeof bytes, 0};
    esk_begin_piece(&out, esk_catalog_identity(own->catalog, own->catalog_size), piece);
    esk_pack_word(&out, 7, 8);
    for (size_t n = 0; n < own->feature->size; n++)
        esk_pack_count(&out, own->feature->counts[n]);
    for (size_t n = 0; n < own->layer->attribute_count; n++)
        esk_pack_number(&out, 0, 0);
    if (own->layer->has_names)
        esk_pack_text(&out, "");
    esk_end_record(&out);
    return receiver.take(receiver.user, bytes, out.size, error);
}

TEST(a_feature_that_breaks_the_promises_of_its_shape_is_refused) {
    static const forgery forgeries[] = {
        {"trees", {1, 0, 2, 2, 2}, 5, ESK_OK},
        {"trees", {2, 0, 2, 2, 2, 2, 2, 2}, 8, ESK_ERROR_READ},
        {"trees", {1, 0, (uint64_t)1 << 60, 2, 2}, 5, ESK_ERROR_READ},
        {"buildings", {4, 1, 0, 0, 0, 2, 0, 0, 0, 2, 0, 1, 1, 0, 4}, 15, ESK_OK},
        {"buildings", {4, 1, 0, 0, 0, 2, 0, 0, 0, 2, 0, 1, 1, 0, 3}, 15, ESK_ERROR_READ},
    };
    esk_world *source = make_world(recipe, NULL), *remote;
    forger own = {0};
    esk_error error;
    ASSERT_OK(esk_write_catalog(source, (esk_receiver){keep_catalog, &own}, &error), error);
    for (own.feature = forgeries; own.feature < forgeries + ESK_COUNT(forgeries); own.feature++) {
        own.layer = esk_world_find_layer(source, own.feature->layer, NULL);
        ASSERT_OK(esk_remote_world(own.catalog, own.catalog_size, (esk_fetcher){forge, &own}, NULL, &remote, &error),
                  error);
        esk_features *found;
        assert_int_equal(find_about_origin(remote, own.feature->layer, &found, &error), own.feature->status);
        esk_features_destroy(found);
        esk_world_destroy(remote);
    }
    esk_world_destroy(source);
}

static esk_status add_checksum(void *user, const void *bytes, size_t size, esk_error *error) {
    (void)error;
    *(uint64_t *)user ^= esk_unpack_word(&(esk_unpacker){(const uint8_t *)bytes + size - 8, 8, false}, 8);
    return ESK_OK;
}

/// Caches keep pieces for ever. If these must change, raise ESK_REMOTE_VERSION with them.
TEST(records_change_only_with_their_version) {
    esk_world *world = make_world(recipe, NULL);
    uint64_t sum = ESK_REMOTE_VERSION;
    const esk_receiver receiver = {add_checksum, &sum};
    esk_error error;
    ASSERT_OK(esk_write_catalog(world, receiver, &error), error);
    for (int part = 0; part < 3; part++)
        ASSERT_OK(esk_write_piece(world, (esk_piece_key){part, 1, 0, 0}, NULL, receiver, &error), error);
    assert_int_equal(sum, 0x46f0868b6690d3ce);
    esk_world_destroy(world);
}

TEST(any_allocation_may_fail) {
    test_link link;
    begin_link(&link, "height = x\ntrees = scatter(on: height, spacing: 400m)");
    esk_status status = ESK_ERROR_MEMORY;
    for (long refuse = 1; status != ESK_OK; refuse++) {
        test_allocator counts = {.refuse = refuse};
        const esk_allocator allocator = counting_allocator(&counts);
        link.allocator = &allocator;
        esk_error error;
        esk_features *found = NULL;
        status = join(&link, &error);
        status = status == ESK_OK ? sample_root(&link, &error) : status;
        status = status == ESK_OK ? find_about_origin(link.remote, "trees", &found, &error) : status;
        esk_features_destroy(found);
        esk_world_destroy(link.remote);
        link.remote = NULL;
        assert_int_equal(counts.bytes_held, 0);
        assert_int_equal(status, counts.calls >= refuse ? ESK_ERROR_MEMORY : ESK_OK);
    }
    end_link(&link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_takes_one_piece_a_level_and_its_sibling_one_more),
        cmocka_unit_test(every_level_is_within_its_rounding_and_as_wet),
        cmocka_unit_test(between_samples_a_slope_is_kept_out_to_the_limit),
        cmocka_unit_test(white_noise_and_wild_values_come_through),
        cmocka_unit_test(each_feature_comes_once_whatever_pieces_it_meets),
        cmocka_unit_test(a_failure_of_the_link_is_passed_on_and_not_remembered),
        cmocka_unit_test(altered_records_are_refused_or_harmless),
        cmocka_unit_test(a_catalog_needs_a_height_and_names_that_a_recipe_could_give),
        cmocka_unit_test(a_feature_that_breaks_the_promises_of_its_shape_is_refused),
        cmocka_unit_test(records_change_only_with_their_version),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
