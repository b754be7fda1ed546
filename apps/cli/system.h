// What the command line asks of the operating system: system_posix.c and system_windows.c each answer it. Text is UTF-8
// on Windows too, and the standard streams are binary.
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The process.

/// The words that main was given, in UTF-8, with NULL after them. They last as long as the program.
char **words_of_program(char **given);

void prepare_process(void);

/// From now on, writing to a pipe that nobody reads is an error, and does not end the program.
void survive_broken_pipes(void);

/// From now on Ctrl-C, and a request to end or a hang-up, only make was_interrupted true.
void catch_interruptions(void);

bool was_interrupted(void);

/// If one was caught, ends the program by it, which is how a shell knows to stop a loop too.
void pass_on_interruption(void);

/// On a clock that only goes forward.
double seconds_now(void);

/// The path of this program, which was started as `called`; NULL if it cannot be found. The caller frees it.
char *path_of_program(const char *called);

/// Whether this system has the viewer, the server and esker-mpi.
extern const bool has_companions;

/// Becomes another program, from PATH if its name has no folder. If it returns, errno says why.
void become_program(const char *name, char *const *words);

// The standard streams.

bool is_terminal(FILE *stream);

/// What ends input at a terminal.
extern const char *const end_of_input_keys;

/// As much of standard input as has arrived: 0 bytes at its end, or -1 with errno.
int64_t read_input(void *bytes, size_t room);

// Files.

/// What follows a path's folders.
const char *last_part(const char *path);

bool is_from_root(const char *path);

FILE *open_to_read(const char *path);

typedef enum path_kind { FILE_IS_MISSING, FILE_IS_PLAIN, FILE_IS_FOLDER, FILE_IS_DEVICE, FILE_IS_OTHER } path_kind;

/// All zeros for a file that is missing.
typedef struct path_facts {
    path_kind kind;
    uint64_t disk, number, size;
    uint64_t seconds, nanoseconds; ///< Of the last change of any kind, which no program sets back.
} path_facts;

path_facts look_at(const char *path);
path_facts look_at_output(void);

static inline bool are_one_file(path_facts a, path_facts b) {
    return a.kind != FILE_IS_MISSING && a.kind == b.kind && a.disk == b.disk && a.number == b.number;
}

#endif
