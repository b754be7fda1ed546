#include "formats/files.h"
#include "support/features.h"
#include "support/progress.h"

#include <stdlib.h>
#include <string.h>

static const char woods[] = "height = 9 * perlin(wavelength: 70)\n"
                            "trees = scatter(on: height, spacing: 1m, density: 0.2)\n";

static esk_error error;
static esk_file_report reports[3];
static size_t report_count;

static void keep_report(void *user, const esk_file_report *report) {
    (void)user;
    reports[report_count++] = *report;
}

static esk_status bake(const char *recipe, esk_grid window, const esk_output *outputs, size_t count) {
    esk_world *world = make_world(recipe, NULL);
    const esk_bake_request request = {
        .size = sizeof request, .outputs = outputs, .output_count = count, .written = keep_report};
    window.size = sizeof window, window.nz = 1;
    report_count = 0;
    const esk_status status = esk_bake(world, &window, &request, &error);
    esk_world_destroy(world);
    return status;
}

/// Four patches meet at the origin.
static const esk_grid around_origin = {.i0 = -20, .j0 = -10, .nx = 41, .ny = 31, .step = 2};

TEST(a_file_restores_each_point_of_the_window_once_and_to_the_bit) {
    const esk_output outputs[] = {{.layer = "trees", .path = "trees.csv"}, {.path = "height.f32"}};
    ASSERT_OK(bake(woods, around_origin, outputs, 2), error);
    esk_world *world = make_world(woods, NULL);
    esk_features *found = find_features(world, "trees", (esk_interval){-40, 40}, (esk_interval){-20, 40}, 0);
    assert_true(esk_feature_count(found) > 400);
    assert_int_equal(reports[0].feature_count, esk_feature_count(found));
    assert_true(reports[1].feature_count == 0 && reports[1].values.high > 0);

    size_t size;
    char *text = read_file("trees.csv", &size), *at = strchr(text, '\n');
    uint64_t sum = 0;
    for (size_t n = 0; n < esk_feature_count(found); n++) {
        const uint64_t id = strtoull(at + 1, &at, 0);
        double numbers[6];
        for (int k = 0; k < 6; k++)
            numbers[k] = strtod(at + 1, &at);
        const esk_feature row = {id, &(esk_vertex){numbers[0], numbers[1], numbers[2]}, 1, NULL, 0, numbers + 3, NULL};
        assert_features_equal(&row, feature_with_id(found, id), 3);
        sum += id - esk_feature_at(found, n)->id;
    }
    assert_true(sum == 0 && at == text + size - 1);
    free(text);
    esk_features_destroy(found);
    esk_world_destroy(world);

    ASSERT_OK(bake(woods, around_origin, &(esk_output){.path = "alone.f32"}, 1), error);
    assert_files_equal("height.f32", "alone.f32");
}

TEST(a_line_across_several_patches_is_written_once_and_whole) {
    const double width = 2;
    const esk_feature lines[] = {
        {1, (const esk_vertex[]){{130, 20, 9}, {-30, -20, 8}}, 2, NULL, 0, &width, NULL},
        {2, (const esk_vertex[]){{0, 0, 9}, {0, 150, 8}}, 2, NULL, 0, &width, NULL},
        {3, (const esk_vertex[]){{-150, 120, 9}, {-100, 121, 8}}, 2, NULL, 0, &width, NULL},
        {4, (const esk_vertex[]){{200, 0, 9}, {300, 0, 8}}, 2, NULL, 0, &width, NULL},
        {0},
    };
    esk_world *world = make_world("rivers = scatter(on: 0, spacing: 1m)", NULL);
    replace_with_lines(world, "rivers", lines);
    const esk_grid window = {.size = sizeof window, .i0 = -1, .j0 = -1, .nx = 4, .ny = 4, .nz = 1, .step = 100};
    const esk_bake_request request = {
        .size = sizeof request, .outputs = &(esk_output){.layer = "rivers", .path = "a.csv"}, .output_count = 1};
    ASSERT_OK(esk_bake(world, &window, &request, &error), error);
    esk_world_destroy(world);
    assert_file_holds("a.csv", "id,WKT,width\n"
                               "0x0000000000000001,\"LINESTRING Z (130 20 9,-30 -20 8)\",2\n"
                               "0x0000000000000002,\"LINESTRING Z (0 0 9,0 150 8)\",2\n"
                               "0x0000000000000003,\"LINESTRING Z (-150 120 9,-100 121 8)\",2\n");
}

static void assert_nothing_baked(esk_grid window, esk_output output, esk_status status, const char *cause) {
    const esk_output outputs[] = {{.layer = "trees", .path = "old.csv"}, {.path = "height.png"}, output};
    assert_int_equal(bake(woods, window, outputs, 3), status);
    assert_contains(error.message, cause);
    assert_folder_holds("old.csv ");
    assert_file_holds("old.csv", "old");
}

TEST(a_bake_that_fails_leaves_no_file_of_either_kind) {
    write_file("old.csv", "old");
    assert_nothing_baked(around_origin, (esk_output){.layer = "trees", .path = "a.png"}, ESK_ERROR_ARGUMENT,
                         "'trees' is a set of features, whose formats are .geojson, .csv");
    assert_nothing_baked(around_origin, (esk_output){.path = "a.geojson"}, ESK_ERROR_ARGUMENT,
                         "'height' has a value at each position");
    const esk_output trees = {.layer = "trees", .path = "a.geojson"};
    assert_nothing_baked((esk_grid){.nx = 9, .ny = 9, .step = 1e6}, trees, ESK_ERROR_LIMIT, "past the limit");
    esk_grid cancelled = around_origin;
    cancelled.progress = (esk_progress){go_on_until, &(double){0.9}};
    assert_nothing_baked(cancelled, trees, ESK_ERROR_CANCELLED, "cancelled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_file_restores_each_point_of_the_window_once_and_to_the_bit),
        FOLDER_TEST(a_line_across_several_patches_is_written_once_and_whole),
        FOLDER_TEST(a_bake_that_fails_leaves_no_file_of_either_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
