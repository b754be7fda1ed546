// Isosurfaces on one thread, against scikit-image's marching cubes, which marching_cubes.py times on the same samples.
// Both sides make positions, normals and triangles, and count processor time.

#include "bench.h"
#include "peer_program.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 256, TRIES = 3 };

/// From hardly any surface to a great deal.
static const struct volume_case {
    const char *name, *recipe;
} volume_cases[] = {
    {"isosurface of a ball, 256x256x256", "solid = 100 - sqrt(x * x + y * y + z * z)"},
    {"isosurface of caves, 256x256x256", "land = 60 * perlin(wavelength: 200m, octaves: 5) + 40 - z\n"
                                         "solid = min(land, 30 * perlin(wavelength: 50m, octaves: 3, dims: 3) + 7)"},
    {"isosurface of foam, 256x256x256", "solid = perlin(wavelength: 32m, octaves: 3, dims: 3)"},
};

typedef struct volume {
    esk_grid grid;
    esk_volume_samples samples;
} volume;

/// Returns the number of triangles.
static double time_volume(const volume *cube, double *seconds) {
    size_t triangles = 0;
    *seconds = INFINITY;
    for (int n = 0; n < TRIES; n++) {
        esk_mesh *mesh;
        esk_error error;
        const double start = cpu_seconds();
        require(esk_mesh_volume_samples(&cube->samples, &cube->grid, ESK_FACES_OPEN, &mesh, &error), &error);
        *seconds = fmin(*seconds, cpu_seconds() - start);
        triangles = mesh->triangle_count;
        esk_mesh_destroy(mesh);
    }
    return (double)triangles;
}

static volume sample_volume(const char *recipe, float *values) {
    volume cube = {ESK_GRID_DEFAULT, ESK_VOLUME_SAMPLES_DEFAULT};
    cube.grid.i0 = cube.grid.j0 = cube.grid.k0 = -SIDE / 2;
    cube.grid.nx = cube.grid.ny = cube.grid.nz = SIDE;
    cube.samples.values = values;
    esk_world *world;
    esk_error error;
    require(esk_world_create(recipe, NULL, &world, &error), &error);
    require(esk_sample_grid(world, "solid", &cube.grid, values, &error), &error);
    esk_world_destroy(world);
    return cube;
}

/// What marching_cubes.py prints.
enum { PEER_SECONDS, PEER_TRIANGLES, PEER_FIGURES };

static void race_scikit_image(const volume *cube, size_t count, row *line) {
    const double triangles = time_volume(cube, &line->seconds);
    const char *words[] = {BENCH_PYTHON, "-B", SCRIPT("marching_cubes.py"), NULL};
    double figures[PEER_FIGURES];
    if (ask_program_about(words, cube->samples.values, count, figures, PEER_FIGURES)) {
        line->peer_seconds = figures[PEER_SECONDS];
        snprintf(line->note, sizeof line->note, "%.0f triangles; the peer has %.0f", triangles,
                 figures[PEER_TRIANGLES]);
    } else {
        line->absent = "no scikit-image: it did not run under " BENCH_PYTHON;
    }
}

void bench_volume_meshes(bench *run) {
    const size_t count = (size_t)SIDE * SIDE * SIDE;
    for (size_t i = 0; i < COUNT(volume_cases); i++) {
        row line = {.peer = "scikit-image", .target = 3};
        if (!row_is_wanted(run, &line, volume_cases[i].name, ESK_SIMD_SCALAR))
            continue;
        float *values = allocate(count, sizeof *values);
        const volume cube = sample_volume(volume_cases[i].recipe, values);
        race_scikit_image(&cube, count, &line);
        report_row(run, &line);
        free(values);
    }
}
