// The meshes of `solid` in chunks and streams.
#include "support/shells.h"

#include <math.h>

#define HOLLOW_HILLS                                     \
    "height = 6 * perlin(wavelength: 50m, octaves: 5)\n" \
    "solid = height - z + 9 * perlin(wavelength: 17m, octaves: 4, dims: 3)"

enum { MOST_DRAWN = 1000 };

static esk_chunk_options small_chunks(void) {
    esk_chunk_options options = ESK_CHUNK_OPTIONS_DEFAULT;
    options.cells = 8, options.ground_step = 1, options.solid_z = (esk_interval){-27, 31};
    return options;
}

/// It works only when asked to. Its land is the four chunks on level 3 that meet at the origin.
static esk_stream *make_stream(const esk_world *world, const esk_edits *edits) {
    const esk_chunk_options chunks = small_chunks();
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    options.chunks = &chunks, options.top_level = 3, options.nearness = 0.25, options.threads = 0;
    options.edits = edits;
    esk_stream *stream;
    esk_error error;
    ASSERT_OK(esk_stream_create(world, &options, &stream, &error), error);
    return stream;
}

static void catch_up(esk_stream *stream, double x, double y) {
    esk_error error;
    do {
        while (esk_stream_work(stream))
            continue;
        ASSERT_OK(esk_stream_poll(stream, &(esk_observer){.x = x, .y = y, .radius = 30}, 1, &error), error);
    } while (esk_stream_describe(stream).pending > 0);
}

/// Of what the manual says to draw.
static shell_census survey_stream(const esk_stream *stream, bool has_seams) {
    const esk_mesh *drawn[MOST_DRAWN];
    size_t count = 0;
    const esk_chunk *chunk;
    for (size_t n = 0; (chunk = esk_stream_chunk_at(stream, n)); n++) {
        const esk_chunk_key key = chunk->key;
        assert_true(count + 5 <= MOST_DRAWN);
        if (key.level == 0 || !esk_stream_chunk(stream, (esk_chunk_key){key.level - 1, 2 * key.i, 2 * key.j}))
            drawn[count++] = chunk->solid;
        for (int side = 0; side < 4 && has_seams; side++) {
            const esk_chunk_key across = {key.level, key.i + (side == 1) - (side == 0),
                                          key.j + (side == 3) - (side == 2)};
            if (!esk_stream_chunk(stream, across))
                drawn[count++] = chunk->seams[side];
        }
    }
    const esk_box rim = {{-64, 64}, {-64, 64}, {-INFINITY, INFINITY}};
    return survey_shell((esk_mesh *const *)drawn, count, BY_POSITION_AND_NORMAL, &rim);
}

static void assert_same_solid(const esk_chunk *a, const esk_chunk *b) {
    assert_same_mesh(a->solid, b->solid);
    for (int side = 0; side < 4; side++) {
        assert_true(!a->seams[side] == !b->seams[side]);
        if (a->seams[side])
            assert_same_mesh(a->seams[side], b->seams[side]);
    }
}

TEST(a_streams_solid_has_no_crack_wherever_the_observer_goes_and_no_chunk_is_remade) {
    esk_world *world = make_world(HOLLOW_HILLS, NULL);
    esk_stream *stream = make_stream(world, NULL);
    uint64_t random = 3;
    for (int stop = 0; stop < 5; stop++) {
        catch_up(stream, random_between(&random, -20, 20), random_between(&random, -20, 20));
        assert_true(survey_stream(stream, false).open_edges > 100);
        assert_int_equal(survey_stream(stream, true).open_edges, 0);
    }
    assert_int_equal(esk_stream_describe(stream).remade, 0);
    esk_stream_destroy(stream);
    esk_world_destroy(world);
}

TEST(after_edits_each_chunk_is_as_if_made_afresh) {
    esk_world *world = make_world(HOLLOW_HILLS, NULL), *edited;
    esk_edits *edits;
    esk_error error;
    ASSERT_OK(esk_edits_create(world, &edits, &error), error);
    esk_stream *stream = make_stream(world, edits);
    catch_up(stream, 3, 5);
    const esk_chunk_options options = small_chunks();
    const esk_edit_kind kinds[] = {ESK_EDIT_CARVE, ESK_EDIT_RAISE, ESK_EDIT_FILL};
    const long triangles = survey_stream(stream, true).triangles;
    uint64_t random = 8;
    for (size_t n = 0; n < 12; n++) {
        esk_edit edit = ESK_EDIT_DEFAULT;
        edit.kind = kinds[n % ESK_COUNT(kinds)], edit.radius = random_between(&random, 0.5, 3);
        edit.x = random_between(&random, -10, 18), edit.y = random_between(&random, -10, 18);
        edit.z = -20, edit.dz = 40; // Through rock and air that the recipe's bounds call empty.
        ASSERT_OK(esk_edits_add(edits, &edit, &error), error);
        const uint64_t remade = esk_stream_describe(stream).remade;
        catch_up(stream, 3, 5);
        assert_in_range(esk_stream_describe(stream).remade - remade, 1, esk_stream_describe(stream).chunks / 2);

        ASSERT_OK(esk_edited_world(edits, &edited, &error), error);
        const esk_chunk *chunk, *fresh;
        for (size_t k = 0; (chunk = esk_stream_chunk_at(stream, k)); k++) {
            ASSERT_OK(esk_chunk_make(edited, &options, chunk->key, &fresh, &error), error);
            assert_same_solid(chunk, fresh);
            esk_chunk_let_go(fresh);
        }
        esk_world_destroy(edited);
    }
    const shell_census census = survey_stream(stream, true);
    assert_int_equal(census.open_edges, 0);
    assert_true(census.triangles > triangles + 1000);
    esk_stream_destroy(stream);
    esk_edits_destroy(edits);
    esk_world_destroy(world);
}

TEST(a_chunk_counts_its_solid_and_frees_it_whichever_allocation_fails) {
    test_allocator counts = {0};
    esk_world *world = make_counted_world(HOLLOW_HILLS, &counts);
    const esk_chunk_options options = small_chunks();
    const size_t held = counts.bytes_held;
    const esk_chunk *chunk = NULL;
    for (long n = 1; !chunk; n++) {
        assert_int_equal(counts.bytes_held, held);
        counts.refuse = counts.calls + n;
        const esk_status status = esk_chunk_make(world, &options, (esk_chunk_key){1, 2, -1}, &chunk, NULL);
        assert_int_equal(status, chunk ? ESK_OK : ESK_ERROR_MEMORY);
    }
    assert_true(chunk->seams[ESK_FACE_WEST] && chunk->seams[ESK_FACE_NORTH]);
    assert_near((double)chunk->bytes, (double)(counts.bytes_held - held), 512);
    esk_chunk_let_go(chunk);
    assert_int_equal(counts.bytes_held, held);
    esk_world_destroy(world);
}

TEST(solid_stops_just_short_of_the_limit_of_the_world) {
    esk_world *world = make_world(HOLLOW_HILLS, NULL);
    const esk_chunk_options options = small_chunks();
    for (int64_t past = 0; past < 2; past++) {
        const esk_chunk *chunk;
        esk_error error;
        ASSERT_OK(esk_chunk_make(world, &options, (esk_chunk_key){0, 124999999 + past, 0}, &chunk, &error), error);
        assert_true(past ? !chunk->solid : chunk->solid->triangle_count > 0);
        esk_chunk_let_go(chunk);
    }
    esk_world_destroy(world);
}

static void assert_no_stream(const char *text, esk_interval z, esk_status status, const char *part) {
    esk_world *world = make_world(text, NULL);
    esk_chunk_options chunks = small_chunks();
    esk_stream_options options = ESK_STREAM_OPTIONS_DEFAULT;
    chunks.solid_z = z, options.chunks = &chunks;
    esk_stream *stream;
    esk_error error;
    assert_int_equal(esk_stream_create(world, &options, &stream, &error), status);
    assert_contains(error.message, part);
    esk_world_destroy(world);
}

TEST(a_wrong_range_or_a_world_without_solid_is_refused_at_once) {
    assert_no_stream(HOLLOW_HILLS, (esk_interval){5, -5}, ESK_ERROR_ARGUMENT, "solid_z");
    assert_no_stream(HOLLOW_HILLS, (esk_interval){NAN, 5}, ESK_ERROR_ARGUMENT, "solid_z");
    assert_no_stream(HOLLOW_HILLS, (esk_interval){0, 9000}, ESK_ERROR_LIMIT, "8188 ground steps");
    assert_no_stream("height = x", (esk_interval){-5, 5}, ESK_ERROR_ARGUMENT, "solid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_streams_solid_has_no_crack_wherever_the_observer_goes_and_no_chunk_is_remade),
        cmocka_unit_test(after_edits_each_chunk_is_as_if_made_afresh),
        cmocka_unit_test(a_chunk_counts_its_solid_and_frees_it_whichever_allocation_fails),
        cmocka_unit_test(solid_stops_just_short_of_the_limit_of_the_world),
        cmocka_unit_test(a_wrong_range_or_a_world_without_solid_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
