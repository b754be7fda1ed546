// What the fuzzers share: libFuzzer's entry points, reporting a broken promise, and files to read from.
#ifndef ESK_TESTS_HARNESS_H
#define ESK_TESTS_HARNESS_H

#include <esker/base.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition, ...)           \
    do {                                  \
        if (!(condition)) {               \
            fprintf(stderr, __VA_ARGS__); \
            fputc('\n', stderr);          \
            abort();                      \
        }                                 \
    } while (0)

/// For every call to fill in.
extern esk_error fault;

#define SOUND(call) REQUIRE((call) == ESK_OK, "%s", fault.message)

/// Whether a call succeeded. One that fails must say why in `fault`, which is then cleared.
bool succeeded(esk_status status);

typedef struct short_path {
    char text[64];
} short_path;

/// A path in a temporary folder, which goes when the fuzzer ends.
short_path in_folder(const char *name);

void save_file(const char *path, const void *bytes, size_t size);

/// Whether to try the reader that a letter picks: any, unless FUZZ_READERS lists some.
bool is_wanted(uint8_t letter);

/// If SEED_FOLDER is set, adds an input to it: the letter that picks a reader, and then `bytes`.
void write_seed(char letter, const void *bytes, size_t size);

/// The same for texts that begin with their letters.
void write_text_seeds(const char *const *texts, size_t count);

#endif
