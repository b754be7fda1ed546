#include "fuzz/harness.h"

#include <ftw.h>
#include <string.h>

esk_error fault;

static char folder[] = "/tmp/esker-fuzz-XXXXXX";

bool succeeded(esk_status status) {
    REQUIRE(status == ESK_OK || (fault.status == status && fault.message[0]), "status %d has no message", status);
    fault.status = ESK_OK, fault.message[0] = '\0';
    return status == ESK_OK;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *walk) {
    (void)found, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

short_path in_folder(const char *name) {
    static bool has_folder;
    if (!has_folder)
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0, "cannot make %s", folder);
    has_folder = true;
    short_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

void save_file(const char *path, const void *bytes, size_t size) {
    remove(path); // Some disks flush a file that is cut short and written again.
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

bool is_wanted(uint8_t letter) {
    const char *letters = getenv("FUZZ_READERS");
    return !letters || strchr(letters, letter);
}

void write_seed(char letter, const void *bytes, size_t size) {
    static int count;
    const char *seeds = getenv("SEED_FOLDER");
    if (!seeds)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%c%d", seeds, letter, count++);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fputc(letter, file) && fwrite(bytes, 1, size, file) == size && !fclose(file), "no %s", path);
}

void write_text_seeds(const char *const *texts, size_t count) {
    for (size_t n = 0; n < count; n++)
        write_seed(texts[n][0], texts[n] + 1, strlen(texts[n] + 1));
}
