#include "peer_program.h"

#include "bench.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

const char *peer_path(const char *variable) {
    const char *path = getenv(variable);
    return path && *path ? path : NULL;
}

static _Noreturn void become_program(const char *const *words, FILE *input, int output) {
    dup2(output, STDOUT_FILENO);
    if (input) {
        dup2(fileno(input), STDIN_FILENO);
        lseek(STDIN_FILENO, 0, SEEK_SET);
    }
    setenv("OMP_NUM_THREADS", "1", 1);
    execvp(words[0], (char *const *)words);
    fprintf(stderr, "esker-bench: cannot run '%s': %s\n", words[0], strerror(errno));
    _exit(EXIT_FAILURE);
}

static bool ask_with_input(const char *const *words, FILE *input, double *numbers, size_t count) {
    int ends[2];
    const pid_t child = (!input || fflush(input) == 0) && pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail("cannot start %s: %s", words[0], strerror(errno));
    if (child == 0)
        become_program(words, input, ends[1]);
    close(ends[1]);
    char answer[256] = "", *rest = answer;
    size_t size = 0;
    for (ssize_t more; (more = read(ends[0], answer + size, sizeof answer - 1 - size)) > 0;)
        size += (size_t)more;
    close(ends[0]);

    int status;
    bool has_answered = waitpid(child, &status, 0) == child && status == 0;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = strtod(rest, &rest);
        has_answered &= numbers[i] > 0;
    }
    return has_answered;
}

bool ask_program(const char *const *words, double *numbers, size_t count) {
    return ask_with_input(words, NULL, numbers, count);
}

bool ask_program_about(const char *const *words, const float *values, size_t value_count, double *numbers,
                       size_t count) {
    FILE *input = tmpfile();
    if (!input || fwrite(values, sizeof *values, value_count, input) != value_count)
        fail("cannot write the input for %s: %s", words[0], strerror(errno));
    const bool has_answered = ask_with_input(words, input, numbers, count);
    fclose(input);
    return has_answered;
}

process_cost run_apart(void (*work)(const void *context), const void *context, const char *name) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        work(context);
        _exit(EXIT_SUCCESS);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        fail("the case '%s' failed", name);
    return (process_cost){(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                              1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
                          1024 * (double)usage.ru_maxrss};
}
