#include "formats/files.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_empty_folder(void **state) {
    const char *temporary = getenv("TMPDIR");
    char *folder;
    if (asprintf(&folder, "%s/esker-test-XXXXXX", temporary ? temporary : "/tmp") < 0)
        return -1;
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *walk) {
    (void)found, (void)kind, (void)walk;
    return remove(path);
}

int remove_folder(void **state) {
    const int result = chdir("/") == 0 ? nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
    free(*state);
    return result;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

void *read_file(const char *path, size_t *size) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    *size = (size_t)found.st_size;
    char *bytes = calloc(*size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

void assert_file_holds(const char *path, const char *text) {
    size_t size;
    char *bytes = read_file(path, &size);
    assert_int_equal(size, strlen(text));
    assert_string_equal(bytes, text);
    free(bytes);
}

void assert_files_equal(const char *path, const char *other) {
    size_t size, other_size;
    void *bytes = read_file(path, &size), *other_bytes = read_file(other, &other_size);
    assert_int_equal(size, other_size);
    assert_true(memcmp(bytes, other_bytes, size) == 0);
    free(bytes);
    free(other_bytes);
}

void assert_folder_holds(const char *names) {
    struct dirent **entries;
    const int count = scandir(".", &entries, NULL, alphasort);
    char found[1024] = "";
    for (int n = 0; n < count; n++) {
        const char *name = entries[n]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            snprintf(found + strlen(found), sizeof found - strlen(found), "%s ", name);
        free(entries[n]);
    }
    free(entries);
    assert_string_equal(found, names);
}
