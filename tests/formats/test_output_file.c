#include "formats/files.h"
#include "formats/output_file.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static esk_memory memory;
static esk_arena arena = {.memory = &memory};
static esk_error error;

static esk_output_file located(const char *path) {
    esk_output_file file;
    ASSERT_OK(esk_output_locate(&file, path, &arena, &error), error);
    return file;
}

static void draft(esk_output_file *file, const char *path, const char *text) {
    *file = located(path);
    ASSERT_OK(esk_output_open(file, 0, &arena, &error), error);
    ASSERT_OK(esk_output_write(file, text, strlen(text), &error), error);
}

static esk_status finish(esk_output_file *files, size_t count) {
    esk_output_file *list[ESK_MAX_OUTPUTS];
    for (size_t n = 0; n < count; n++)
        list[n] = &files[n];
    const esk_status status = esk_output_commit(list, count, &error);
    for (size_t n = 0; n < count; n++)
        esk_output_discard(&files[n]);
    return status;
}

static void assert_path_refused(const char *path, const char *cause) {
    esk_output_file file;
    assert_int_equal(esk_output_locate(&file, path, &arena, &error), ESK_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
}

TEST(files_appear_only_when_committed) {
    write_file("old", "before");
    esk_output_file files[2];
    draft(&files[0], "old", "after");
    draft(&files[1], "new", "fresh");
    assert_file_holds("old", "before");
    assert_int_not_equal(access("new", F_OK), 0);
    ASSERT_OK(finish(files, 2), error);
    assert_file_holds("old", "after");
    assert_file_holds("new", "fresh");
    assert_folder_holds("new old ");
}

TEST(a_discarded_file_leaves_nothing) {
    write_file("old", "before");
    esk_output_file file;
    draft(&file, "old", "after");
    esk_output_discard(&file);
    assert_file_holds("old", "before");
    assert_folder_holds("old ");
}

TEST(when_the_last_file_cannot_be_placed_the_others_are_taken_back) {
    write_file("old", "before");
    esk_output_file files[3];
    draft(&files[0], "old", "after");
    draft(&files[1], "new", "fresh");
    draft(&files[2], "taken", "late");
    assert_int_equal(mkdir("taken", 0777), 0);
    assert_int_equal(finish(files, 3), ESK_ERROR_WRITE);
    assert_contains(error.message, "'taken'");
    assert_file_holds("old", "before");
    assert_folder_holds("old taken ");
}

TEST(a_write_that_fails_only_when_flushed_changes_no_file) {
    write_file("old", "before");
    esk_output_file files[2];
    draft(&files[0], "old", "ok");
    draft(&files[1], "new", "longer than the limit");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, limit.rlim_max});
    const esk_status status = finish(files, 2);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(status, ESK_ERROR_WRITE);
    assert_file_holds("old", "before");
    assert_folder_holds("old ");
}

TEST(a_replaced_file_keeps_its_permissions_and_a_new_one_follows_the_umask) {
    write_file("old", "before");
    chmod("old", 0604);
    const mode_t mask = umask(027);
    esk_output_file files[2];
    draft(&files[0], "old", "after");
    draft(&files[1], "new", "fresh");
    ASSERT_OK(finish(files, 2), error);
    umask(mask);
    assert_int_equal(located("old").identity.permissions, 0604);
    assert_int_equal(located("new").identity.permissions, 0640);
}

TEST(symbolic_links_are_followed_even_to_a_file_that_is_not_there_yet) {
    mkdir("inner", 0777);
    write_file("inner/old", "before");
    assert_int_equal(symlink("old", "inner/hop") | symlink("inner/hop", "first") | symlink("inner/new", "second"), 0);
    esk_output_file files[2];
    draft(&files[0], "first", "after");
    draft(&files[1], "second", "fresh");
    ASSERT_OK(finish(files, 2), error);
    assert_file_holds("inner/old", "after");
    assert_file_holds("inner/new", "fresh");
    struct stat link;
    assert_true(lstat("first", &link) == 0 && S_ISLNK(link.st_mode));
}

TEST(the_longest_name_can_be_written) {
    char name[256] = {0};
    memset(name, 'n', 255);
    esk_output_file file;
    draft(&file, name, "text");
    ASSERT_OK(finish(&file, 1), error);
    assert_file_holds(name, "text");
}

TEST(paths_that_cannot_be_files_are_refused_by_cause) {
    mkdir("folder", 0777);
    write_file("file", "");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_path_refused("", "no file name");
    assert_path_refused("folder", "it is a folder");
    assert_path_refused("absent/", "it is a folder");
    assert_path_refused("absent/a.png", "the folder 'absent/' does not exist");
    assert_path_refused("file/a.png", "Not a directory");
    assert_path_refused("loop", "symbolic link");
}

TEST(one_file_is_known_by_any_of_its_names) {
    mkdir("inner", 0777);
    write_file("old", "");
    assert_int_equal(link("old", "twin") | symlink("new", "pointer"), 0);
    const struct {
        const char *a, *b;
        bool same;
    } pairs[] = {{"new", "./inner/../new", true}, {"new", "pointer", true},    {"old", "twin", true},
                 {"new", "other", false},         {"new", "inner/new", false}, {"old", "new", false}};
    for (size_t n = 0; n < ESK_COUNT(pairs); n++) {
        const esk_output_file a = located(pairs[n].a), b = located(pairs[n].b);
        assert_int_equal(esk_digest_equal(esk_output_place(&a), esk_output_place(&b)), pairs[n].same);
    }
}

TEST(a_file_larger_than_the_room_left_is_refused_before_it_is_begun) {
    esk_output_file file = located("huge");
    struct statvfs disk;
    assert_int_equal(statvfs(".", &disk), 0);
    // Blocks that the disk holds in reserve are no room. The margin is for what others free meanwhile.
    const uint64_t size = (uint64_t)disk.f_bavail * disk.f_frsize + ((uint64_t)8 << 30);
    assert_int_equal(esk_output_open(&file, size, &arena, &error), ESK_ERROR_WRITE);
    assert_contains(error.message, "MB free");
    esk_output_discard(&file);
    assert_folder_holds("");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(files_appear_only_when_committed),
        FOLDER_TEST(a_discarded_file_leaves_nothing),
        FOLDER_TEST(when_the_last_file_cannot_be_placed_the_others_are_taken_back),
        FOLDER_TEST(a_write_that_fails_only_when_flushed_changes_no_file),
        FOLDER_TEST(a_replaced_file_keeps_its_permissions_and_a_new_one_follows_the_umask),
        FOLDER_TEST(symbolic_links_are_followed_even_to_a_file_that_is_not_there_yet),
        FOLDER_TEST(the_longest_name_can_be_written),
        FOLDER_TEST(paths_that_cannot_be_files_are_refused_by_cause),
        FOLDER_TEST(one_file_is_known_by_any_of_its_names),
        FOLDER_TEST(a_file_larger_than_the_room_left_is_refused_before_it_is_begun),
    };
    esk_memory_init(&memory, NULL, 0);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    esk_arena_clear(&arena);
    return failures;
}
