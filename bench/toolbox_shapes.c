// The toolbox group's shapes: what a sample costs among a million of them, against a thousand at the same density.
//
// The same window is sampled in each, on one thread, from a new world with an empty cache. Compiling is not timed.

#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { FEW_ACROSS = 32, MANY_ACROSS = 1000, WINDOW_SIDE = 1000, SHAPE_ROUNDS = 3, MOST_CORNERS = 4 };

/// In metres. The window's step is 1.
static const double shape_spacing = 32;

/// Shapes strewn over a square, one in each of its cells.
typedef struct strewn {
    esk_shape shape;
    int across;
    esk_feature *features;
    esk_vertex *vertices;
} strewn;

static strewn strew(esk_shape shape, int across) {
    static const double corners[MOST_CORNERS][2] = {{0, 0}, {11, 3}, {4, 12}, {0, 0}};
    static const size_t counts[] = {[ESK_SHAPE_POINT] = 1, [ESK_SHAPE_LINE] = 3, [ESK_SHAPE_POLYGON] = MOST_CORNERS};
    const size_t count = (size_t)across * (size_t)across, each = counts[shape];
    const strewn set = {shape, across, allocate(count, sizeof(esk_feature)),
                        allocate(count * each, sizeof(esk_vertex))};
    for (size_t n = 0; n < count; n++) {
        const int i = (int)n % across - across / 2, j = (int)n / across - across / 2;
        const double x = (i + 0.4 * sin(i * 12.9 + j * 78.2)) * shape_spacing;
        const double y = (j + 0.4 * sin(i * 39.3 + j * 11.1)) * shape_spacing;
        for (size_t k = 0; k < each; k++)
            set.vertices[n * each + k] = (esk_vertex){x + corners[k][0], y + corners[k][1], 5};
        set.features[n] =
            (esk_feature){n, &set.vertices[n * each], each, &counts[shape], shape == ESK_SHAPE_POLYGON, NULL, NULL};
    }
    return set;
}

static esk_status open_strewn(void *user, const esk_file_request *request, esk_shape_file *file, esk_error *error) {
    (void)request, (void)error;
    const strewn *set = user;
    file->features[set->shape] = set->features;
    file->feature_counts[set->shape] = (size_t)set->across * (size_t)set->across;
    file->high[0] = file->high[1] = (set->across + 2) * shape_spacing / 2;
    file->low[0] = file->low[1] = -file->high[0];
    return ESK_OK;
}

static double time_window(const char *recipe, strewn *set, esk_simd simd, float *heights) {
    esk_loader loader = ESK_LOADER_DEFAULT;
    loader.open_shapes = open_strewn, loader.user = set;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1, options.simd = simd, options.loader = &loader;
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = grid.ny = WINDOW_SIDE;
    grid.i0 = grid.j0 = -WINDOW_SIDE / 2;
    grid.step = 1;
    esk_world *world;
    esk_error error;
    require(esk_world_create(recipe, &options, &world, &error), &error);
    const double start = cpu_seconds();
    require(esk_sample_grid(world, "height", &grid, heights, &error), &error);
    const double seconds = cpu_seconds() - start;
    esk_world_destroy(world);
    return seconds;
}

void bench_shapes(bench *run) {
    static const struct {
        const char *name, *recipe;
        esk_shape shape;
    } cases[] = {
        {"a million stamps", "stamp(0, shapes(\"all\"), 9 * radial(15), radius: 15)", ESK_SHAPE_POINT},
        {"a million carved lines", "carve(9, shapes(\"all\"), depth: 2, width: 3)", ESK_SHAPE_LINE},
        {"a million raised polygons", "raise(0, shapes(\"all\"), by: 4)", ESK_SHAPE_POLYGON},
    };
    float *heights = allocate((size_t)WINDOW_SIDE * WINDOW_SIDE, sizeof *heights);
    for (size_t n = 0; n < COUNT(cases); n++) {
        row line = {.peer = "a thousand", .target = 0.5, .seconds = INFINITY, .peer_seconds = INFINITY};
        if (!row_is_wanted(run, &line, cases[n].name, run->simd))
            continue;
        strewn few = strew(cases[n].shape, FEW_ACROSS), many = strew(cases[n].shape, MANY_ACROSS);
        for (int round = 0; round < SHAPE_ROUNDS; round++) {
            line.peer_seconds = fmin(line.peer_seconds, time_window(cases[n].recipe, &few, run->simd, heights));
            line.seconds = fmin(line.seconds, time_window(cases[n].recipe, &many, run->simd, heights));
        }
        report_row(run, &line);
        free(few.features), free(few.vertices), free(many.features), free(many.vertices);
    }
    free(heights);
}
