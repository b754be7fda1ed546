#include "scaling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/// This process and a child, each with its own copy of one sampler. A byte down the channel starts the child's run, and
/// a byte back says that it is done.
typedef struct process_pair {
    const sampler *each;
    int channel;
    pid_t child;
} process_pair;

static process_pair start_pair(const sampler *each) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        fail("cannot make a channel to a second process: %s", strerror(errno));
    const pid_t child = fork();
    if (child < 0)
        fail("cannot start a second process: %s", strerror(errno));

    close(ends[child == 0 ? 0 : 1]);
    if (child > 0)
        return (process_pair){each, ends[0], child};

    for (char byte; read(ends[1], &byte, 1) == 1;) {
        sampler_run(each);
        if (write(ends[1], &byte, 1) != 1)
            break;
    }
    _exit(EXIT_SUCCESS);
}

static void stop_pair(const process_pair *pair) {
    close(pair->channel);
    waitpid(pair->child, NULL, 0);
}

static void run_pair(const void *context) {
    const process_pair *pair = context;
    char byte = 0;
    const bool started = write(pair->channel, &byte, 1) == 1;
    sampler_run(pair->each);
    if (!started || read(pair->channel, &byte, 1) != 1)
        fail("the second process stopped");
}

static void run_twice(const void *context) {
    sampler_run(context);
    sampler_run(context);
}

static bool has_two_processors(const char *recipe, esk_simd simd) {
    const sampler unlimited = sampler_create(recipe, simd, 0, NULL);
    const int threads = esk_world_describe(unlimited.world)->threads;
    esk_world_destroy(unlimited.world);
    return threads >= 2;
}

void race_threads_against_processes(const char *recipe, esk_simd simd, const workload *work, row *line) {
    if (!has_two_processors(recipe, simd)) {
        line->absent = "no second processor";
        return;
    }
    const sampler one_thread = sampler_create(recipe, simd, 1, work);
    const process_pair pair = start_pair(&one_thread);
    const sampler two_threads = sampler_create(recipe, simd, 2, work);

    contender sides[] = {{.run = run_twice, .context = &two_threads}, {.run = run_pair, .context = &pair}};
    workload_verify(work, &sides[0], "esker on two threads");
    race(sides, COUNT(sides));
    line->seconds = sides[0].seconds;
    line->peer_seconds = sides[1].seconds;

    stop_pair(&pair);
    esk_world_destroy(two_threads.world);
    esk_world_destroy(one_thread.world);
}
