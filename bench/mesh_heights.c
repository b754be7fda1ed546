// Heights to triangles on one thread, against martini and delatin, which mesh_peers.mjs times on the same samples. Both
// sides count processor time. Ours includes checking the heights, matching the sides, and making positions and normals.

#include "bench.h"
#include "peer_program.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 2049, TRIES = 3 };
static const double max_error = 0.5;

static const struct land {
    const char *name, *recipe; ///< A preset, if there is no recipe.
    double step;
} lands[] = {
    {"island", NULL, 8},
    {"noise", "400m * perlin(wavelength: 2km, octaves: 8)", 2},
};

static const struct method {
    const char *name, *peer;
    esk_mesh_method method;
    double target;
} methods[] = {{"fast", "martini", ESK_MESH_FAST, 3}, {"greedy", "delatin", ESK_MESH_GREEDY, 2}};

static float *sample_land(const struct land *land) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = grid.j0 = -SIDE / 2, grid.nx = grid.ny = SIDE, grid.step = land->step;
    float *values = allocate((size_t)SIDE * SIDE, sizeof *values);
    esk_world *world;
    esk_error error;
    require(esk_world_create(land->recipe ? land->recipe : esk_preset_find(land->name)->text, NULL, &world, &error),
            &error);
    require(esk_sample_grid(world, "height", &grid, values, &error), &error);
    esk_world_destroy(world);
    return values;
}

/// Returns the number of triangles.
static double time_ours(const esk_height_grid *heights, esk_mesh_method method, double *seconds) {
    esk_mesh_options options = ESK_MESH_OPTIONS_DEFAULT;
    options.method = method, options.max_error = max_error;
    size_t triangles = 0;
    *seconds = INFINITY;
    for (int n = 0; n < TRIES; n++) {
        esk_mesh *mesh;
        esk_error error;
        const double start = cpu_seconds();
        require(esk_mesh_heights(heights, &options, &mesh, &error), &error);
        *seconds = fmin(*seconds, cpu_seconds() - start);
        triangles = mesh->triangle_count;
        esk_mesh_destroy(mesh);
    }
    return (double)triangles;
}

/// What mesh_peers.mjs prints.
enum { PEER_SECONDS, PEER_TRIANGLES, PEER_ERROR, PEER_FIGURES };

/// Returns why there are no figures, or NULL.
static const char *time_peer(const char *peer, const float *values, double figures[PEER_FIGURES]) {
    const char *modules = peer_path("MESH_PEERS");
    if (!modules)
        return "no martini or delatin: MESH_PEERS is not set";
    char error_text[32];
    snprintf(error_text, sizeof error_text, "%g", max_error);
    const char *words[] = {"node", SCRIPT("mesh_peers.mjs"), modules, peer, error_text, NULL};
    const bool ran = ask_program_about(words, values, (size_t)SIDE * SIDE, figures, PEER_FIGURES);
    return ran ? NULL : "the peer did not run from MESH_PEERS";
}

static void race_method(bench *run, row *line, const esk_height_grid *heights, const struct method *method) {
    double figures[PEER_FIGURES];
    const double triangles = time_ours(heights, method->method, &line->seconds);
    line->absent = time_peer(method->peer, heights->values, figures);
    if (!line->absent) {
        line->peer_seconds = figures[PEER_SECONDS];
        snprintf(line->note, sizeof line->note, "%.0f triangles; the peer has %.0f, with a true error of %.2f m",
                 triangles, figures[PEER_TRIANGLES], figures[PEER_ERROR]);
        if (method->method == ESK_MESH_GREEDY && triangles > figures[PEER_TRIANGLES])
            line->absent = "more triangles than the peer";
    }
    report_row(run, line);
}

void bench_height_meshes(bench *run) {
    for (const struct land *land = lands; land < lands + COUNT(lands); land++) {
        esk_height_grid heights = ESK_HEIGHT_GRID_DEFAULT;
        heights.nx = heights.ny = SIDE, heights.step = land->step;
        float *values = NULL;
        for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
            row line = {.peer = method->peer, .target = method->target};
            char name[64];
            snprintf(name, sizeof name, "%s mesh of %s, %dx%d within %g m", method->name, land->name, SIDE, SIDE,
                     max_error);
            if (!row_is_wanted(run, &line, name, ESK_SIMD_SCALAR))
                continue;
            heights.values = values = values ? values : sample_land(land);
            race_method(run, &line, &heights, method);
        }
        free(values);
    }
}
