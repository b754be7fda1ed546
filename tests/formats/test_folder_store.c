#include "formats/files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "0123456789abcdef0123456789abcdef"
#define RECORD "cache/01/" NAME

static esk_error error;

static esk_store *open_store(const char *folder) {
    esk_store *store;
    ASSERT_OK(esk_folder_store_open(folder, &store, &error), error);
    return store;
}

static void assert_keeps(const esk_store *store, const char *text) {
    char bytes[32] = {0};
    store->put(store->user, NAME, text, strlen(text));
    assert_int_equal(store->get(store->user, NAME, bytes, sizeof bytes), strlen(text));
    assert_string_equal(bytes, text);
}

TEST(a_record_outlives_its_store_and_is_copied_only_if_it_fits) {
    esk_store *store = open_store("deep/er//cache/");
    assert_int_equal(store->get(store->user, NAME, NULL, 0), 0);
    assert_keeps(store, "a tile");
    esk_folder_store_close(store);

    store = open_store("deep/er/cache");
    assert_int_equal(chdir("deep"), 0);
    char bytes[8] = "-------";
    assert_int_equal(store->get(store->user, NAME, bytes, 5), 6);
    assert_string_equal(bytes, "-------");
    assert_int_equal(store->get(store->user, NAME, bytes, 6), 6);
    assert_string_equal(bytes, "a tile-");
    assert_int_equal(chdir("er/cache/01"), 0);
    assert_folder_holds(NAME " ");
    assert_int_equal(chdir("../../../.."), 0);
    assert_int_equal(esk_folder_store_status(store, &error), ESK_OK);
    esk_folder_store_close(store);
}

TEST(whatever_took_a_records_place_is_replaced_and_not_written_through) {
    esk_store *store = open_store("cache");
    assert_keeps(store, "first");
    write_file(RECORD, "");
    assert_keeps(store, "second");

    assert_true(unlink(RECORD) == 0 && mkfifo(RECORD, 0666) == 0);
    assert_int_equal(store->get(store->user, NAME, NULL, 0), 0);
    assert_keeps(store, "third");

    write_file("diary", "mine");
    assert_true(unlink(RECORD) == 0 && symlink("../../diary", RECORD) == 0);
    assert_keeps(store, "fourth");
    assert_file_holds("diary", "mine");

    assert_true(unlink(RECORD) == 0 && rmdir("cache/01") == 0 && rmdir("cache") == 0);
    assert_keeps(store, "fifth");
    store->put(store->user, "../../diary", "x", 1);
    assert_file_holds("diary", "mine");
    esk_folder_store_close(store);
}

TEST(a_record_that_cannot_be_kept_is_reported) {
    esk_store *store = open_store("cache");
    write_file("cache/01", "in the way");
    store->put(store->user, NAME, "x", 1);
    assert_int_equal(esk_folder_store_status(store, &error), ESK_ERROR_WRITE);
    assert_contains(error.message, RECORD);
    esk_folder_store_close(store);
}

TEST(writers_that_race_and_are_killed_never_leave_part_of_a_record) {
    enum { SIZE = 200000 };
    static char record[SIZE], seen[SIZE];
    memset(record, 'r', SIZE);
    esk_store *store = open_store("cache");
    store->put(store->user, NAME, record, SIZE);
    for (int round = 0; round < 5; round++) {
        pid_t writers[2];
        for (int n = 0; n < 2; n++) {
            writers[n] = fork();
            assert_true(writers[n] >= 0);
            if (writers[n] == 0)
                for (alarm(20);;)
                    store->put(store->user, NAME, record, SIZE);
        }
        int whole = 0;
        for (int n = 0; n < 50; n++, usleep(200))
            whole += store->get(store->user, NAME, seen, SIZE) == SIZE && memcmp(seen, record, SIZE) == 0;
        for (int n = 0; n < 2; n++)
            assert_true(kill(writers[n], SIGKILL) == 0 && waitpid(writers[n], NULL, 0) == writers[n]);
        assert_int_equal(whole, 50);
        assert_int_equal(store->get(store->user, NAME, NULL, 0), SIZE);
    }
    esk_folder_store_close(store);
}

static void assert_not_opened(const char *folder, esk_status status, const char *cause) {
    esk_store *store;
    assert_int_equal(esk_folder_store_open(folder, &store, &error), status);
    assert_null(store);
    assert_contains(error.message, cause);
}

TEST(a_folder_that_cannot_be_made_or_written_is_refused) {
    write_file("file", "text");
    assert_not_opened("file", ESK_ERROR_WRITE, "'file': a file is in the folder's place");
    assert_not_opened("file/cache", ESK_ERROR_WRITE, "a file is in the folder's place");
    assert_not_opened("", ESK_ERROR_ARGUMENT, "no name");
    char long_name[5000] = {0};
    assert_not_opened(memset(long_name, 'n', sizeof long_name - 1), ESK_ERROR_WRITE, "too long");
    assert_int_equal(mkdir("locked", 0555), 0);
    if (geteuid() != 0) // Nothing is locked against root.
        assert_not_opened("locked", ESK_ERROR_WRITE, "Permission denied");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_record_outlives_its_store_and_is_copied_only_if_it_fits),
        FOLDER_TEST(whatever_took_a_records_place_is_replaced_and_not_written_through),
        FOLDER_TEST(a_record_that_cannot_be_kept_is_reported),
        FOLDER_TEST(writers_that_race_and_are_killed_never_leave_part_of_a_record),
        FOLDER_TEST(a_folder_that_cannot_be_made_or_written_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
