// What the tests of files share. Each test runs in an empty folder of its own, so its paths are plain names.
#ifndef ESK_TESTS_FILES_H
#define ESK_TESTS_FILES_H

#include "support/support.h"

#include <esker/io.h>

#define FOLDER_TEST(name) cmocka_unit_test_setup_teardown(name, enter_empty_folder, remove_folder)

int enter_empty_folder(void **state);
int remove_folder(void **state);

void write_file(const char *path, const char *text);

/// The file's bytes and a zero after them, which the caller frees.
void *read_file(const char *path, size_t *size);

void assert_file_holds(const char *path, const char *text);
void assert_files_equal(const char *path, const char *other);

/// Checks all the names in the current folder, hidden ones too: in order, with a space after each.
void assert_folder_holds(const char *names);

#endif
