// A libFuzzer target: any bytes are either refused with a message, or make a world that keeps the library's promises.

#include "fuzz/require.h"
#include "support/stand_ins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Odd sizes, so that every vector width ends on a part of a vector.
enum { NX = 19, NY = 3, NZ = 2, SAMPLES = NX * NY * NZ, MOST_LAYERS = 4, MOST_REPORTS = 200 };

/// A legal recipe can ask for minutes of tiles. Making one allocates, so a world that may allocate only this many bytes
/// in all, freed or not, soon stops.
#define ALLOWANCE ((size_t)24 << 20)

/// A simulation can take minutes in little memory. It is cancelled once an input has had this much processor time.
#define MOST_SECONDS 4

static clock_t input_began;

static bool has_time_left(void *user, double done) {
    (void)user, (void)done;
    return clock() - input_began < MOST_SECONDS * CLOCKS_PER_SEC;
}

/// The input is split at its first form feed: the recipe, then the file that every `use` finds. Without one it is both.
typedef struct input {
    esk_text_file recipe, used;
} input;

static input split_input(const uint8_t *bytes, size_t size) {
    const uint8_t *feed = memchr(bytes, '\f', size);
    if (!feed || feed == bytes)
        return (input){{bytes, size, NULL}, {bytes, size, NULL}};
    const size_t before = (size_t)(feed - bytes);
    return (input){{bytes, before, NULL}, {feed + 1, size - before - 1, NULL}};
}

static esk_status open_used(void *user, const char *path, esk_text_file *file, esk_error *error) {
    (void)path, (void)error;
    *file = ((const input *)user)->used;
    return ESK_OK;
}

/// Whether a call succeeded. It may fail only with `expected`, or for want of room, and must then say why.
static bool succeeded(esk_status status, esk_status expected, const esk_error *error) {
    if (status == ESK_OK)
        return true;
    REQUIRE(error->status == status && error->message[0], "status %d came without its message", status);
    REQUIRE(status == expected || status == ESK_ERROR_LIMIT || status == ESK_ERROR_MEMORY, "status %d: %s", status,
            error->message);
    return false;
}

static void *allocate_from_allowance(void *user, size_t size) {
    size_t *spent = user;
    *spent += size < ALLOWANCE ? size : ALLOWANCE;
    return *spent < ALLOWANCE ? malloc(size) : NULL;
}

static void release_block(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

/// NULL if the recipe is refused.
static esk_world *compile(input *given, esk_simd simd, const esk_allocator *allocator) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.text_size = given->recipe.size;
    esk_loader loader = stand_in_loader();
    loader.open_text = open_used, loader.user = given;
    options.loader = &loader;
    options.threads = 1;
    options.simd = simd;
    options.allocator = allocator;
    options.cache_limit = simd == ESK_SIMD_SCALAR ? 0 : (size_t)1 << 20;

    esk_world *world;
    esk_error error = {0};
    const bool made =
        succeeded(esk_world_create(given->recipe.bytes, &options, &world, &error), ESK_ERROR_RECIPE, &error);
    REQUIRE(made == (world != NULL), "the status and the world disagree");
    return world;
}

/// A small grid whose place, step and detail vary with the input's size, out to the edge of the world.
static esk_grid choose_grid(size_t size) {
    static const double steps[] = {0.3, 1, 417.3}, corners[] = {-2, 5000, -9.9e8, 9.9e8}, details[] = {0, 0, 0, 0, 40};
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = NX, grid.ny = NY, grid.nz = NZ;
    grid.step = steps[size % 3];
    grid.i0 = (int64_t)(corners[size % 4] / grid.step);
    grid.j0 = -grid.i0 / 2;
    grid.k0 = -1;
    grid.detail = details[size % 5];
    grid.progress.report = has_time_left;
    return grid;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void check_layer(const esk_world *fast, const esk_world *plain, const char *layer, const esk_grid *grid) {
    double x[SAMPLES], y[SAMPLES], z[SAMPLES];
    for (int n = 0; n < SAMPLES; n++) {
        const int64_t i = grid->i0 + n % NX, j = grid->j0 + n / NX % NY, k = grid->k0 + n / NX / NY;
        x[n] = (double)i * grid->step, y[n] = (double)j * grid->step, z[n] = (double)k * grid->step;
    }
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = SAMPLES, points.x = x, points.y = y, points.z = z, points.detail = grid->detail;
    points.progress = grid->progress;
    const esk_box box = {{x[0], x[SAMPLES - 1]}, {y[0], y[SAMPLES - 1]}, {z[0], z[SAMPLES - 1]}};

    static const char *const ways[] = {"plain points", "plain grid", "vector points", "vector grid"};
    float values[4][SAMPLES];
    esk_interval bounds;
    esk_error error = {0};
    if (!succeeded(esk_sample_points(plain, layer, &points, values[0], &error), ESK_ERROR_CANCELLED, &error) ||
        !succeeded(esk_sample_grid(plain, layer, grid, values[1], &error), ESK_ERROR_CANCELLED, &error) ||
        !succeeded(esk_sample_points(fast, layer, &points, values[2], &error), ESK_ERROR_CANCELLED, &error) ||
        !succeeded(esk_sample_grid(fast, layer, grid, values[3], &error), ESK_ERROR_CANCELLED, &error) ||
        !succeeded(esk_bound_layer(fast, layer, &box, INFINITY, &bounds, &error), ESK_ERROR_MEMORY, &error))
        return;

    for (int n = 0; n < SAMPLES; n++) {
        const float value = values[0][n];
        for (int way = 1; way < 4; way++)
            REQUIRE(bits_of(values[way][n]) == bits_of(value), "%s at (%.17g, %.17g, %.17g): %s %.9g, but %s %.9g",
                    layer, x[n], y[n], z[n], ways[0], value, ways[way], values[way][n]);
        REQUIRE(isnan(value) ? bounds.low == -INFINITY && bounds.high == INFINITY
                             : bounds.low <= value && value <= bounds.high,
                "%s at (%.17g, %.17g, %.17g): %.9g is outside its bounds, %.17g to %.17g", layer, x[n], y[n], z[n],
                value, bounds.low, bounds.high);
    }
}

static bool are_same_features(const esk_feature *a, const esk_feature *b) {
    return a && b && a->id == b->id && a->vertex_count == b->vertex_count &&
           memcmp(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices) == 0;
}

static bool give_up_on_many_squares(void *user, double done) {
    return ++*(int *)user < MOST_REPORTS && has_time_left(user, done);
}

static void check_features(const esk_world *fast, const esk_world *plain, const char *layer, const esk_grid *grid) {
    const double x = (double)grid->i0 * grid->step, y = (double)grid->j0 * grid->step;
    int reports = 0;
    const esk_area_query query = {.size = sizeof query,
                                  .x = {x, x + NX * grid->step},
                                  .y = {y, y + NY * grid->step},
                                  .detail = grid->detail,
                                  .progress = {give_up_on_many_squares, &reports}};
    esk_features *a = NULL, *b = NULL;
    esk_error error = {0};
    if (succeeded(esk_find_features(plain, layer, &query, &a, &error), ESK_ERROR_CANCELLED, &error) &&
        succeeded(esk_find_features(fast, layer, &query, &b, &error), ESK_ERROR_CANCELLED, &error))
        for (size_t n = 0; esk_feature_at(a, n) || esk_feature_at(b, n); n++)
            REQUIRE(are_same_features(esk_feature_at(a, n), esk_feature_at(b, n)), "feature %zu of %s differs", n,
                    layer);
    esk_features_destroy(a);
    esk_features_destroy(b);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) // A `text_size` of 0 would promise a zero byte.
        return 0;
    input_began = clock();
    input given = split_input(bytes, size);
    size_t spent[2] = {0};
    esk_world *fast =
        compile(&given, ESK_SIMD_BEST, &(esk_allocator){allocate_from_allowance, release_block, &spent[0]});
    if (!fast)
        return 0;
    esk_world *plain =
        compile(&given, ESK_SIMD_SCALAR, &(esk_allocator){allocate_from_allowance, release_block, &spent[1]});
    REQUIRE(plain, "the recipe compiles for one instruction set only");

    // The last layers, since they tend to use the earlier ones.
    const esk_grid grid = choose_grid(size);
    for (size_t i = 0; esk_world_layer_at(fast, i); i++)
        if (!esk_world_layer_at(fast, i + MOST_LAYERS)) {
            const esk_layer *layer = esk_world_layer_at(fast, i);
            if (layer->kind == ESK_KIND_FEATURES)
                check_features(fast, plain, layer->name, &grid);
            else
                check_layer(fast, plain, layer->name, &grid);
        }

    esk_world_destroy(plain);
    esk_world_destroy(fast);
    return 0;
}
