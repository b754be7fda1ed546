#include "formats/files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static esk_error error;

static float height_of(const char *source) {
    esk_world *world;
    ASSERT_OK(esk_world_open(source, NULL, &world, &error), error);
    const float height = sample_at(world, "height", 10, 20, 0);
    esk_world_destroy(world);
    return height;
}

static void assert_not_opened(const char *source, esk_status status, const char *cause) {
    esk_world *world;
    assert_int_equal(esk_world_open(source, NULL, &world, &error), status);
    assert_null(world);
    assert_contains(error.message, cause);
}

TEST(a_recipe_finds_the_files_that_it_uses_beside_itself) {
    mkdir("inner", 0777);
    write_file("inner/main.esk", "part = use(\"part.esk\", size: 5)\nheight = part.height + y");
    write_file("inner/part.esk", "size = 1\nheight = size * x");
    write_file("part.esk", "size = 1\nheight = 0");
    assert_near(height_of("inner/main.esk"), 70, 0);
}

TEST(a_file_hides_a_preset_and_a_folder_does_not) {
    const float preset = evaluate(esk_preset_find("canyon")->text, 10, 20);
    assert_near(height_of("canyon"), preset, 0);
    mkdir("canyon", 0777);
    assert_near(height_of("canyon"), preset, 0);
    rmdir("canyon");
    write_file("canyon", "height = 12345");
    assert_near(height_of("canyon"), 12345, 0);
}

TEST(what_cannot_be_a_recipe_is_refused_by_cause) {
    mkdir("folder", 0777);
    write_file("user.esk", "a = use(\"folder\")\nheight = a.height");
    assert_not_opened("folder", ESK_ERROR_READ, "it is a folder");
    assert_not_opened("user.esk", ESK_ERROR_READ, "it is a folder");
    assert_not_opened("absent.esk", ESK_ERROR_READ, "no file or preset called 'absent.esk'; the presets are ");
    assert_not_opened("ilsand", ESK_ERROR_READ, "did you mean 'island'?");
    assert_not_opened("/dev/zero", ESK_ERROR_LIMIT, "1048576 bytes");
    assert_not_opened(NULL, ESK_ERROR_ARGUMENT, "NULL");
}

TEST(the_size_limit_is_exact) {
    write_file("large.esk", "");
    const esk_loader *loader = esk_file_loader();
    esk_text_file file;
    assert_int_equal(truncate("large.esk", ESK_MAX_RECIPE_BYTES), 0);
    ASSERT_OK(loader->open_text(loader->user, "large.esk", &file, &error), error);
    assert_int_equal(file.size, ESK_MAX_RECIPE_BYTES);
    loader->close_text(loader->user, &file);
    assert_int_equal(truncate("large.esk", ESK_MAX_RECIPE_BYTES + 1), 0);
    assert_int_equal(loader->open_text(loader->user, "large.esk", &file, &error), ESK_ERROR_LIMIT);
}

TEST(a_mistake_is_reported_under_the_path) {
    write_file("bad.esk", "seed = 1\nheight = nothing");
    assert_not_opened("bad.esk", ESK_ERROR_RECIPE, "bad.esk:2:10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_recipe_finds_the_files_that_it_uses_beside_itself),
        FOLDER_TEST(a_file_hides_a_preset_and_a_folder_does_not),
        FOLDER_TEST(what_cannot_be_a_recipe_is_refused_by_cause),
        FOLDER_TEST(the_size_limit_is_exact),
        FOLDER_TEST(a_mistake_is_reported_under_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
