// Feature queries against brute force, on a source of lines and of polygons with holes that stray over their squares.
#include "base/hash.h"
#include "graph/features.h"
#include "support/features.h"
#include "support/progress.h"

#include <math.h>

/// Squares from -SIDE up to SIDE have features, and the rest are empty.
enum { SIDE = 6, PER_SQUARE = 2, TOTAL = 4 * SIDE * SIDE * PER_SQUARE };

/// A square frame of half-side `reach` with a hole of half that, or else the frame's south and east sides as a line.
typedef struct frame {
    uint64_t id;
    double x, y, reach;
    bool is_line;
} frame;

static esk_error error;
static frame frames[TOTAL];

static frame *frames_of(int64_t i, int64_t j) {
    return &frames[((j + SIDE) * 2 * SIDE + i + SIDE) * PER_SQUARE];
}

static void make_frames(bool is_line) {
    uint64_t random = 5;
    for (int j = -SIDE; j < SIDE; j++)
        for (int i = -SIDE; i < SIDE; i++)
            for (frame *f = frames_of(i, j); f < frames_of(i, j) + PER_SQUARE; f++) {
                *f = (frame){.id = esk_mix((uint64_t)(f - frames)), .is_line = is_line};
                f->x = floor(10 * random_between(&random, i, i + 1));
                f->y = floor(10 * random_between(&random, j, j + 1));
                f->reach = floor(random_between(&random, 1, 13));
            }
}

static esk_status list_frames(const void *data, const esk_work *work, int64_t i, int64_t j, double detail,
                              esk_feature_sink *sink, esk_error *failure) {
    (void)data, (void)work, (void)detail;
    if (i < -SIDE || i >= SIDE || j < -SIDE || j >= SIDE)
        return ESK_OK;
    static const double corners[10][2] = {{-1, -1},     {1, -1},     {1, 1},     {-1, 1},     {-1, -1},
                                          {-0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}};
    for (const frame *f = frames_of(i, j); f < frames_of(i, j) + PER_SQUARE; f++) {
        esk_vertex vertices[10];
        for (int n = 0; n < 10; n++)
            vertices[n] = (esk_vertex){f->x + f->reach * corners[n][0], f->y + f->reach * corners[n][1], n};
        const size_t ends[] = {5, 10};
        const esk_feature line = {f->id, vertices, 3, NULL, 0, &f->reach, NULL};
        const esk_feature polygon = {f->id, vertices, 10, ends, 2, &f->reach, NULL};
        ESK_TRY(esk_emit_feature(sink, f->is_line ? &line : &polygon, failure));
    }
    return ESK_OK;
}

static const esk_feature_source source = {.attribute_count = 1, .square = 10, .overhang = 12, .list = list_frames};

static esk_memory memory;
static esk_machine machine = {.memory = &memory};
static const esk_work work = {.machine = &machine};

static int start_workers(void **state) {
    (void)state;
    esk_memory_init(&memory, NULL, 0);
    return esk_workers_create(3, NULL, &memory, &machine.workers, &error) != ESK_OK;
}

static int stop_workers(void **state) {
    (void)state;
    esk_workers_destroy(machine.workers);
    return memory.used != 0;
}

static void assert_is_frame(const esk_feature *feature, const frame *f) {
    assert_int_equal(feature->vertex_count, f->is_line ? 3 : 10);
    assert_int_equal(feature->ring_count, f->is_line ? 0 : 2);
    assert_true(f->is_line || (feature->ring_ends[0] == 5 && feature->ring_ends[1] == 10));
    assert_true(feature->attributes[0] == f->reach && feature->vertices[2].x == f->x + f->reach);
}

/// Edges are whole numbers, so many features just touch them.
TEST(an_area_finds_the_boxes_that_meet_it_but_for_its_high_edges) {
    uint64_t random = 1;
    for (int round = 0; round < 200; round++) {
        make_frames(round % 2);
        const double x = floor(random_between(&random, -90, 80)), y = floor(random_between(&random, -90, 80));
        const esk_area_query query = {.x = {x, x + 1 + round % 37}, .y = {y, y + 1 + round % 23}};
        esk_features *found;
        ASSERT_OK(esk_gather_features(&work, &source, &query, &found, &error), error);
        size_t expected = 0;
        for (const frame *f = frames; f < frames + TOTAL; f++) {
            const bool meets = f->x + f->reach >= x && f->x - f->reach < query.x.high && f->y + f->reach >= y &&
                               f->y - f->reach < query.y.high;
            const esk_feature *feature = feature_with_id(found, f->id);
            assert_int_equal(feature != NULL, meets);
            if (feature)
                assert_is_frame(feature, f);
            expected += meets;
        }
        assert_int_equal(esk_feature_count(found), expected);
        assert_null(esk_feature_at(found, expected));
        esk_features_destroy(found);
    }
}

static bool placed_frame_meets(const frame *f, const esk_affine *map, const esk_area_query *query) {
    const esk_interval sides[] = {query->x, query->y};
    for (int axis = 0; axis < 2; axis++) {
        const double *row = map->rows[axis], middle = row[0] * f->x + row[1] * f->y + row[2];
        const double reach = f->reach * (fabs(row[0]) + fabs(row[1]));
        if (middle + reach < sides[axis].low || middle - reach >= sides[axis].high)
            return false;
    }
    return true;
}

TEST(a_placed_set_is_found_by_its_placed_boxes_and_its_rings_keep_their_sense) {
    uint64_t random = 3;
    size_t total = 0;
    make_frames(false);
    for (int round = 0; round < 300; round++) {
        esk_placement placement = {.zoom = 1};
        for (int k = 0; k < 6; k++)
            placement.forward.rows[k / 3][k % 3] = random_between(&random, -2, 2) * (k % 3 == 2 ? 20 : 1);
        esk_feature_source placed = source;
        placed.placement = &placement;
        const double x = random_between(&random, -90, 80), y = random_between(&random, -90, 80);
        const esk_area_query query = {.x = {x, x + 1 + round % 7}, .y = {y, y + 1 + round % 23}};
        esk_features *found;
        ASSERT_OK(esk_gather_features(&work, &placed, &query, &found, &error), error);
        for (const frame *f = frames; f < frames + TOTAL; f++) {
            const esk_feature *feature = feature_with_id(found, f->id);
            assert_int_equal(feature != NULL, placed_frame_meets(f, &placement.forward, &query));
            assert_true(!feature || (area_of_ring(feature, 0) > 0 && area_of_ring(feature, 1) < 0));
        }
        total += esk_feature_count(found);
        esk_features_destroy(found);
    }
    assert_true(total > 1000);
}

static double distance_to_frame(const frame *f, double x, double y) {
    const double dx = x - f->x, dy = y - f->y;
    const double past_x = fmax(fabs(dx) - f->reach, 0), past_y = fmax(fabs(dy) - f->reach, 0);
    if (f->is_line)
        return fmin(hypot(past_x, dy + f->reach), hypot(dx - f->reach, past_y));
    return fmax(hypot(past_x, past_y), f->reach / 2 - fmax(fabs(dx), fabs(dy)));
}

TEST(the_nearest_come_nearest_first_and_a_hole_is_outside_its_polygon) {
    uint64_t random = 2;
    for (int round = 0; round < 200; round++) {
        make_frames(round % 2);
        esk_near_query query = {.count = (size_t)round % 19};
        query.x = random_between(&random, -100, 100), query.y = random_between(&random, -70, 70);
        query.radius = round % 5 == 0 ? 0 : random_between(&random, 0, 45);
        double distances[TOTAL];
        size_t within = 0;
        for (int n = 0; n < TOTAL; n++) {
            distances[n] = distance_to_frame(&frames[n], query.x, query.y);
            within += distances[n] <= query.radius;
        }
        sort_numbers(distances, TOTAL);

        esk_features *found;
        ASSERT_OK(esk_gather_nearest(&work, &source, &query, &found, &error), error);
        assert_int_equal(esk_feature_count(found), ESK_MIN(within, query.count));
        for (size_t n = 0; n < esk_feature_count(found); n++) {
            const frame *f = frames;
            while (f->id != esk_feature_at(found, n)->id)
                f++;
            assert_near(distance_to_frame(f, query.x, query.y), distances[n], 1e-9);
        }
        esk_features_destroy(found);
    }
}

TEST(a_search_that_is_refused_its_nth_allocation_leaks_nothing) {
    make_frames(false);
    long nth = 0;
    for (bool was_refused = true; was_refused;) {
        test_allocator counts = {.refuse = ++nth};
        const esk_allocator allocator = counting_allocator(&counts);
        esk_memory counted;
        esk_memory_init(&counted, &allocator, 0);
        const esk_work alone = {.machine = &(esk_machine){.memory = &counted}};
        esk_features *found;
        const esk_status status =
            esk_gather_nearest(&alone, &source, &(esk_near_query){.radius = 200, .count = TOTAL}, &found, &error);
        was_refused = counts.calls >= nth;
        assert_int_equal(status, was_refused ? ESK_ERROR_MEMORY : ESK_OK);
        assert_int_equal(esk_feature_count(found), was_refused ? 0 : TOTAL);
        esk_features_destroy(found);
        assert_int_equal(counts.bytes_held, 0);
    }
    assert_true(nth > 5);
}

static void assert_not_found(const char *layer, esk_area_query query, esk_status status, const char *cause) {
    esk_world *world = make_world("height = x\ntrees = scatter(on: height, spacing: 1m)", NULL);
    esk_features *found;
    query.size = sizeof query;
    assert_int_equal(esk_find_features(world, layer, &query, &found, &error), status);
    assert_null(found);
    assert_contains(error.message, cause);
    esk_world_destroy(world);
}

TEST(wrong_queries_are_refused_by_cause) {
    assert_not_found("height", (esk_area_query){0}, ESK_ERROR_ARGUMENT, "has no features");
    assert_not_found("tress", (esk_area_query){0}, ESK_ERROR_ARGUMENT, "trees");
    assert_not_found("trees", (esk_area_query){.x = {0, 2e9}}, ESK_ERROR_ARGUMENT, "1e9");
    assert_not_found("trees", (esk_area_query){.y = {0, NAN}}, ESK_ERROR_ARGUMENT, "the area");
    assert_not_found("trees", (esk_area_query){.detail = -1}, ESK_ERROR_ARGUMENT, "detail");
    assert_not_found("trees", (esk_area_query){.x = {0, 1e9}, .y = {0, 1e9}}, ESK_ERROR_LIMIT, "limit");
    assert_not_found("trees", (esk_area_query){.x = {0, 999}, .progress = {cancel_at_once, NULL}}, ESK_ERROR_CANCELLED,
                     "cancel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_finds_the_boxes_that_meet_it_but_for_its_high_edges),
        cmocka_unit_test(a_placed_set_is_found_by_its_placed_boxes_and_its_rings_keep_their_sense),
        cmocka_unit_test(the_nearest_come_nearest_first_and_a_hole_is_outside_its_polygon),
        cmocka_unit_test(a_search_that_is_refused_its_nth_allocation_leaks_nothing),
        cmocka_unit_test(wrong_queries_are_refused_by_cause),
    };
    return cmocka_run_group_tests(tests, start_workers, stop_workers);
}
