// A game's chunk loop: keep the land around a walker loaded, in a world with no edge. Each chunk is asked for alone and
// in any order, and still meets its neighbours exactly.

#include <esker/esker.h>

#include <math.h>
#include <stdio.h>

static const char recipe[] = "ranges = perlin(wavelength: 6km, octaves: 5, fractal: ridged)\n"
                             "hills  = simplex(wavelength: 800m, octaves: 7)\n"
                             "height = 700m * ranges + 60m * hills\n";

enum {
    CELLS = 256,      // A chunk is this many cells a side,
    SIDE = CELLS + 1, // so it has one more sample, and shares its last row and column with its neighbours.
    LOADED = 3,       // Chunks a side that are kept around the walker.
};
static const double step = 2.0; // Metres between samples.

typedef struct chunk {
    bool is_loaded;
    int64_t cx, cy;
    float heights[SIDE][SIDE]; // [north][east]
} chunk;

/// A chunk's place in memory. As the walker moves on, each new chunk takes the place of one left behind.
static chunk *slot_for(int64_t cx, int64_t cy) {
    static chunk slots[LOADED][LOADED];
    return &slots[(cy % LOADED + LOADED) % LOADED][(cx % LOADED + LOADED) % LOADED];
}

static esk_status load_chunk(const esk_world *world, int64_t cx, int64_t cy, esk_error *error) {
    chunk *slot = slot_for(cx, cy);
    if (slot->is_loaded && slot->cx == cx && slot->cy == cy)
        return ESK_OK;

    esk_grid grid = ESK_GRID_DEFAULT;
    grid.i0 = CELLS * cx, grid.j0 = CELLS * cy;
    grid.nx = grid.ny = SIDE;
    grid.step = step;
    const esk_status status = esk_sample_grid(world, "height", &grid, &slot->heights[0][0], error);
    slot->is_loaded = status == ESK_OK, slot->cx = cx, slot->cy = cy;
    return status;
}

static esk_status load_around(const esk_world *world, int64_t cx, int64_t cy, esk_error *error) {
    esk_status status = ESK_OK;
    for (int i = 0; i < LOADED * LOADED && status == ESK_OK; i++)
        status = load_chunk(world, cx + i % LOADED - LOADED / 2, cy + i / LOADED - LOADED / 2, error);
    return status;
}

/// How many samples on a chunk's four edges differ from its neighbours' copies of them.
static int count_cracks(int64_t cx, int64_t cy) {
    const chunk *here = slot_for(cx, cy);
    int cracks = 0;
    for (int i = 0; i < SIDE; i++) {
        cracks += here->heights[i][0] != slot_for(cx - 1, cy)->heights[i][CELLS];
        cracks += here->heights[i][CELLS] != slot_for(cx + 1, cy)->heights[i][0];
        cracks += here->heights[0][i] != slot_for(cx, cy - 1)->heights[CELLS][i];
        cracks += here->heights[CELLS][i] != slot_for(cx, cy + 1)->heights[0][i];
    }
    return cracks;
}

int main(void) {
    esk_world *world;
    esk_error error;
    if (esk_world_create(recipe, NULL, &world, &error) != ESK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    // The walk starts 40,000 km out, where a float could not tell one sample's position from the next.
    int cracks = 0;
    esk_status status = ESK_OK;
    for (int stride = 0; stride < 10; stride++) {
        const double x = 4e7 + 400.0 * stride, y = -1000 + 250.0 * stride;
        const int64_t cx = (int64_t)floor(x / (CELLS * step)), cy = (int64_t)floor(y / (CELLS * step));
        status = load_around(world, cx, cy, &error);
        if (status != ESK_OK)
            break;

        cracks += count_cracks(cx, cy);
        const float ground = slot_for(cx, cy)->heights[llround(y / step) - CELLS * cy][llround(x / step) - CELLS * cx];
        printf("at (%.0f, %5.0f) the ground is %6.1f m high\n", x, y, ground);
    }
    esk_world_destroy(world);

    if (status != ESK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%d samples differ along the edges between chunks\n", cracks);
    return cracks == 0 ? 0 : 1;
}
