#include "support/files.h"
#include "support/support.h"

#include <stdio.h>

static const test_file library[] = {
    {"maps/volcano.esk", "seed = 99; extent = 4km; peak = 100m; rough = perlin(9)\nheight = peak * radial(extent)"},
    {"maps/parts/pair.esk", "cone = use(\"cone.esk\"); tint = \"#102030\""},
    {"maps/parts/cone.esk", "height = 7; cells = worley(5)"},
    {"maps/broken.esk", "a = 1\nb = nope"},
    {"maps/there.esk", "a = use(\"back.esk\")"},
    {"maps/back.esk", "b = use(\"there.esk\")"},
    {"maps/later.esk", "edition = 9"},
    {NULL, NULL},
};

static esk_status create_with(const test_file *files, const char *text, esk_world **world, esk_error *error) {
    test_files served = {files, 0};
    const esk_loader loader = memory_loader(&served);
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.name = "maps/main.esk", options.loader = &loader;
    const esk_status status = esk_world_create(text, &options, world, error);
    assert_int_equal(served.open_count, 0);
    return status;
}

static float value_of(const char *text, const char *layer) {
    esk_world *world;
    esk_error error;
    ASSERT_OK(create_with(library, text, &world, &error), error);
    const float value = sample_at(world, layer, 1000, 0, 0);
    esk_world_destroy(world);
    return value;
}

static void assert_use_refused(const test_file *files, const char *text, esk_status status, const char *part) {
    esk_world *world;
    esk_error error;
    assert_int_equal(create_with(files, text, &world, &error), status);
    assert_int_equal(error.status, status);
    assert_contains(error.message, part);
}

TEST(parameters_are_arguments_and_layers_are_outputs) {
    assert_true(value_of("v = use(\"volcano.esk\")", "v.height") == 75);
    assert_true(value_of("height = use(\"volcano.esk\", peak: 1km) + 1", "height") == 751);
    assert_true(value_of("height = use(\"volcano.esk\", peak: 2 * x).height", "height") == 1500);
    assert_true(value_of("p = use(\"parts\\pair.esk\")", "p.cone.height") == 7);
    assert_true(value_of("color = use(\"parts/pair.esk\").tint", "color") == 0x102030);
    assert_true(evaluate("use(\"island\", peak: 1m).peak", 0, 0) == 1);
}

TEST(a_used_recipe_is_eroded_within_its_own_extent) {
    assert_true(evaluate("isle = use(\"island\"); height = isle.height == isle.drawn", 50000, 0) == 1);
}

TEST(salts_are_scoped_by_the_new_name_and_the_seed_is_the_users) {
    const float first = value_of("a = use(\"volcano.esk\")", "a.rough");
    assert_true(value_of("b = use(\"volcano.esk\")", "b.rough") != first);
    assert_true(value_of("rough = perlin(9)", "rough") != first);
    assert_true(value_of("b = use(\"volcano.esk\", salt: \"a\")", "b.rough") == first);
    assert_true(value_of("seed = 1; a = use(\"volcano.esk\")", "a.rough") != first);
}

TEST(mistakes_name_the_file_and_where_it_was_used) {
    assert_use_refused(library, "\nb = use(\"broken.esk\")", ESK_ERROR_RECIPE, "maps/broken.esk:2:5: 'nope'");
    assert_use_refused(library, "\nb = use(\"broken.esk\")", ESK_ERROR_RECIPE, "used from maps/main.esk:2");
    assert_use_refused(library, "a = use(\"gone.esk\")", ESK_ERROR_READ,
                       "main.esk:1:9: there is no file 'maps/gone.esk'");
    assert_use_refused(library, "a = use(\"iland\")", ESK_ERROR_READ, "did you mean 'island'?");
    assert_use_refused(library, "a = use(\"there.esk\")", ESK_ERROR_RECIPE, "uses itself");
    assert_use_refused(library, "a = use(\"later.esk\")", ESK_ERROR_RECIPE, "newer esker");
    assert_use_refused(library, "a = use(\"volcano.esk\", peek: 1)", ESK_ERROR_RECIPE, "did you mean 'peak'?");
    assert_use_refused(library, "a = use(\"volcano.esk\", rough: 1)", ESK_ERROR_RECIPE, "plain number");
    assert_use_refused(library, "a = use(\"volcano.esk\", peak: 9deg)", ESK_ERROR_RECIPE, "is a length");
    assert_use_refused(library, "height = use(\"parts/pair.esk\")", ESK_ERROR_RECIPE, "cone, tint");
    assert_refused("a = use(\"volcano.esk\")", ESK_ERROR_READ, "reads no files");
}

/// Each of `depth` files has `lines`, and the name of the next file as `next`.
static void assert_chain_refused(int depth, const char *lines, const char *part) {
    static char paths[20][20], texts[20][200];
    test_file files[21] = {{0}};
    for (int i = 0; i < depth; i++) {
        (void)snprintf(paths[i], sizeof paths[i], "maps/%d", i);
        (void)snprintf(texts[i], sizeof texts[i], "next = \"%d\"; %s", i + 1, lines);
        files[i] = (test_file){paths[i], i + 1 < depth ? texts[i] : "height = x"};
    }
    assert_use_refused(files, "a = use(\"0\")", ESK_ERROR_LIMIT, part);
}

TEST(recipes_that_use_each_other_cannot_explode) {
    assert_chain_refused(18, "a = use(next)", "limit of 16");
    assert_chain_refused(15, "a = use(next); b = use(next); c = use(next)", "200000 terms");
    assert_chain_refused(15, "a = use(next); b = a; c = a; d = a", "limit of 100000 layers");
    assert_chain_refused(15, "a = move(use(next), [1, 0]); b = a; c = a; d = a", "limit on compiling");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_arguments_and_layers_are_outputs),
        cmocka_unit_test(a_used_recipe_is_eroded_within_its_own_extent),
        cmocka_unit_test(salts_are_scoped_by_the_new_name_and_the_seed_is_the_users),
        cmocka_unit_test(mistakes_name_the_file_and_where_it_was_used),
        cmocka_unit_test(recipes_that_use_each_other_cannot_explode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
