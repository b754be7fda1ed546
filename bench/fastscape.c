#include "fastscape.h"

#include "bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_script(const char *python, int side, int steps) {
    char side_text[16], steps_text[16];
    snprintf(side_text, sizeof side_text, "%d", side);
    snprintf(steps_text, sizeof steps_text, "%d", steps);
    setenv("OMP_NUM_THREADS", "1", 1);
    execlp(python, python, "-B", BENCH_FASTSCAPE_SCRIPT, side_text, steps_text, (char *)NULL);
    fprintf(stderr, "esker-bench: cannot run '%s': %s\n", python, strerror(errno));
    _exit(EXIT_FAILURE);
}

fastscape_times fastscape_time(int side, int steps) {
    const char *python = getenv("FASTSCAPE_PYTHON");
    if (!python || !*python)
        return (fastscape_times){.absent = "no FastScape: FASTSCAPE_PYTHON is not set"};

    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail("cannot start FastScape: %s", strerror(errno));
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        become_script(python, side, steps);
    }
    close(ends[1]);
    char answer[256] = "", *rest;
    size_t size = 0;
    for (ssize_t more; (more = read(ends[0], answer + size, sizeof answer - 1 - size)) > 0;)
        size += (size_t)more;
    close(ends[0]);

    int status;
    fastscape_times times = {.all_steps = strtod(answer, &rest)};
    times.median_step = strtod(rest, NULL);
    if (waitpid(child, &status, 0) != child || status != 0 || !(times.all_steps > 0 && times.median_step > 0))
        return (fastscape_times){.absent = "no FastScape: it did not run under FASTSCAPE_PYTHON"};
    return times;
}
