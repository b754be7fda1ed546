// To be preloaded, with glibc. It refuses one allocation of the program or of any library, that numbered REFUSE,
// counted from 1. With 0 it refuses none, and writes their number to standard error at the end.

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(default)

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

static long refused = -1; ///< Until the libraries have been loaded.
static atomic_long calls;

__attribute__((constructor)) static void begin(void) {
    const char *number = getenv("REFUSE");
    refused = number ? strtol(number, NULL, 10) : 0;
}

__attribute__((destructor)) static void end(void) {
    if (refused == 0)
        fprintf(stderr, "\n%ld\n", (long)calls);
}

static bool is_refused(void) {
    if (refused < 0 || ++calls != refused)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return is_refused() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return is_refused() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return is_refused() ? NULL : __libc_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-inconsistent-declaration-parameter-name)
