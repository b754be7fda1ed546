// Living inside an engine: the library takes its memory and its threads from the host, and stops when told to.

#include <esker/esker.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1024 };

static void *allocate(void *user, size_t size) {
    void *block = malloc(size);
    if (block)
        atomic_fetch_add((atomic_size_t *)user, size);
    return block;
}

static void release(void *user, void *block, size_t size) {
    atomic_fetch_sub((atomic_size_t *)user, size);
    free(block);
}

/// An engine would hand these to its workers and wait. Any threads and any order will do, even this.
static void run_jobs(void *user, esk_job *job, void *work, int count) {
    (void)user;
    for (int i = 0; i < count; i++)
        job(work, i);
}

/// Stands for a player who leaves the loading screen halfway.
static bool until_halfway(void *user, double done) {
    (void)user;
    return done < 0.5;
}

int main(void) {
    atomic_size_t bytes_held = 0;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.allocator = &(esk_allocator){.allocate = allocate, .release = release, .user = &bytes_held};
    options.memory_limit = (size_t)16 << 20;
    options.jobs = &(esk_jobs){.run = run_jobs};
    options.threads = 4; // The most jobs that a request is split into.

    esk_world *world;
    esk_error error;
    if (esk_world_create("300m * perlin(wavelength: 2km, octaves: 8)", &options, &world, &error) != ESK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("the world holds %zu bytes\n", atomic_load(&bytes_held));

    static float heights[SIDE * SIDE];
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = grid.ny = SIDE;
    grid.progress.report = until_halfway;
    const esk_status cancelled = esk_sample_grid(world, "height", &grid, heights, &error);
    printf("a request that is cancelled: %s\n", cancelled == ESK_OK ? "done" : error.message);

    grid.progress.report = NULL;
    const esk_status repeated = esk_sample_grid(world, "height", &grid, heights, &error);
    printf("the same request, left to finish: %s\n", repeated == ESK_OK ? "done" : error.message);

    esk_world_destroy(world);
    printf("once it is destroyed, %zu bytes are held\n", atomic_load(&bytes_held));
    return cancelled == ESK_ERROR_CANCELLED && repeated == ESK_OK && atomic_load(&bytes_held) == 0 ? 0 : 1;
}
