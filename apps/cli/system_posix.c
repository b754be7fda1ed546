// The command line's system layer on Linux, macOS and the BSDs.
#include "system.h"

#ifndef _WIN32

#include "failure.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define st_ctim st_ctimespec
#endif

const bool has_companions = true;
const char *const end_of_input_keys = "Ctrl-D";

static atomic_int caught_signal;

char **words_of_program(char **given) {
    return given;
}

/// If a standard stream was closed, the next file opened would take its place and receive the messages. A descriptor
/// that is open the wrong way holds the place, and still fails when used.
static void hold_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/// glibc would give each thread a heap of its own, in which the room that it once eroded in stays taken.
static void share_heaps(void) {
#ifdef __GLIBC__
    enum { HEAPS = 4 };
    if (!getenv("MALLOC_ARENA_MAX"))
        (void)mallopt(M_ARENA_MAX, HEAPS);
#endif
}

void prepare_process(void) {
    hold_closed_streams();
    share_heaps();
    (void)signal(SIGXFSZ, SIG_IGN); // So that a limit on the size of files is an error like any other.
}

void survive_broken_pipes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
}

static void catch_signal(int number) {
    atomic_store(&caught_signal, number);
}

void catch_interruptions(void) {
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t n = 0; n < COUNT(interruptions); n++) {
        // Without SA_RESTART, so that a wait on a pipe ends too. A signal that the parent ignores stays ignored.
        struct sigaction action = {.sa_handler = catch_signal}, before;
        sigemptyset(&action.sa_mask);
        if (sigaction(interruptions[n], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(interruptions[n], &action, NULL);
    }
}

bool was_interrupted(void) {
    return atomic_load(&caught_signal) != 0;
}

void pass_on_interruption(void) {
    const int number = atomic_load(&caught_signal);
    if (number == 0)
        return;
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

char *path_of_program(const char *called) {
    char own[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    (void)_NSGetExecutablePath(own, &(uint32_t){sizeof own});
#endif
    char *path = realpath(own, NULL);
    return !path && strchr(called, '/') ? realpath(called, NULL) : path;
}

void become_program(const char *name, char *const *words) {
    execvp(name, words);
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int64_t read_input(void *bytes, size_t room) {
    return read(STDIN_FILENO, bytes, room);
}

const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_from_root(const char *path) {
    return path[0] == '/';
}

FILE *open_to_read(const char *path) {
    return fopen(path, "rb");
}

static path_facts facts_of(const struct stat *found) {
    const path_kind kind = S_ISREG(found->st_mode)   ? FILE_IS_PLAIN
                           : S_ISDIR(found->st_mode) ? FILE_IS_FOLDER
                           : S_ISCHR(found->st_mode) ? FILE_IS_DEVICE
                                                     : FILE_IS_OTHER;
    return (path_facts){kind,
                        (uint64_t)found->st_dev,
                        found->st_ino,
                        (uint64_t)found->st_size,
                        (uint64_t)found->st_ctim.tv_sec,
                        (uint64_t)found->st_ctim.tv_nsec};
}

path_facts look_at(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? facts_of(&found) : (path_facts){0};
}

path_facts look_at_output(void) {
    struct stat found;
    return fstat(STDOUT_FILENO, &found) == 0 ? facts_of(&found) : (path_facts){0};
}

#endif
