// A libFuzzer target: any bytes are either refused with a message, or make a world that keeps law 1 and its bounds.
//
// The recipe is compiled for each of several machines in turn, and every answer must have the bits of the first.

#include "base/hash.h"
#include "fuzz/harness.h"
#include "support/stand_ins.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

// Odd sizes, so that every vector width ends on a part of a vector.
enum { NX = 19, NY = 3, NZ = 2, SAMPLES = NX * NY * NZ, MOST_LAYERS = 4, MOST_REPORTS = 200, MOST_RECORDS = 256 };

/// This many copies of the points make several blocks, whose threads all want the same tiles at once.
enum { COPIES = 20, THREADS = 3 };

/// A legal recipe can ask for minutes of tiles. Making one allocates, so a world that may allocate only this many bytes
/// in all, freed or not, soon stops.
#define ALLOWANCE ((size_t)24 << 20)

/// A simulation can take minutes in little memory. It is cancelled once an input has had this much processor time.
#define MOST_SECONDS 3

typedef struct record {
    char name[33];
    uint8_t *bytes;
    size_t size;
} record;

/// The first answer for a layer.
typedef struct answer {
    bool is_known;
    float values[SAMPLES];
    esk_digest features;
} answer;

/// All that is known of one input.
typedef struct trial {
    /// The input is split at its first form feed: the recipe, then the file that every `use` finds. Or it is both.
    esk_text_file recipe, used;
    size_t variety; ///< Picks what varies from input to input.
    clock_t began;
    atomic_size_t spent; ///< Of the allowance.
    atomic_int reports;
    esk_grid grid;
    answer answers[MOST_LAYERS];
    record records[MOST_RECORDS];
    size_t record_count;
} trial;

typedef struct machine {
    const char *name;
    esk_simd simd;
    int threads;
    size_t cache_limit;
    esk_store store;
} machine;

static bool has_time_left(void *user, double done) {
    (void)done;
    return clock() - ((const trial *)user)->began < MOST_SECONDS * CLOCKS_PER_SEC;
}

static esk_status open_used(void *user, const char *path, esk_text_file *file, esk_error *error) {
    (void)path, (void)error;
    *file = ((const trial *)user)->used;
    return ESK_OK;
}

/// Whether a call succeeded. It may fail only with `expected`, or for want of room.
static bool succeeded_unless(esk_status expected, esk_status status) {
    REQUIRE(status == ESK_OK || status == expected || status == ESK_ERROR_LIMIT || status == ESK_ERROR_MEMORY,
            "status %d: %s", status, fault.message);
    return succeeded(status);
}

static void *allocate_from_allowance(void *user, size_t size) {
    const size_t counted = size < ALLOWANCE ? size : ALLOWANCE;
    return atomic_fetch_add(&((trial *)user)->spent, counted) + counted < ALLOWANCE ? malloc(size) : NULL;
}

static void release_block(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

// A store, for one thread.

/// One record in four is damaged, or cut short.
static void put_record(void *user, const char *name, const void *bytes, size_t size) {
    trial *run = user;
    if (run->record_count == MOST_RECORDS)
        return;
    record *kept = &run->records[run->record_count++];
    snprintf(kept->name, sizeof kept->name, "%s", name);
    kept->bytes = memcpy(malloc(size), bytes, size), kept->size = size;
    const uint64_t luck = esk_draw(run->variety, run->record_count);
    if (luck % 8 == 0)
        kept->bytes[luck / 8 % size] ^= 1;
    else if (luck % 8 == 1)
        kept->size = (size_t)(luck / 8 % size);
}

static size_t get_record(void *user, const char *name, void *bytes, size_t room) {
    const trial *run = user;
    for (const record *kept = run->records; kept < run->records + run->record_count; kept++)
        if (strcmp(kept->name, name) == 0) {
            if (kept->size > 0 && kept->size <= room)
                memcpy(bytes, kept->bytes, kept->size);
            return kept->size;
        }
    return 0;
}

// Fields.

/// A small grid whose place, step and detail vary, out to the edge of the world.
static esk_grid choose_grid(trial *run) {
    static const double steps[] = {0.3, 1, 417.3}, details[] = {0, 0, 0, 0, 40};
    static const double corners[] = {-2, -2, -300, 170, 5000, -9.9e8, 9.9e8};
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = NX, grid.ny = NY, grid.nz = NZ;
    grid.step = steps[run->variety % 3];
    grid.i0 = (int64_t)(corners[run->variety % 7] / grid.step), grid.j0 = -grid.i0 / 2, grid.k0 = -1;
    grid.detail = details[run->variety % 5];
    grid.progress = (esk_progress){has_time_left, run};
    return grid;
}

static esk_vector position_of(const esk_grid *grid, int sample) {
    const int64_t i = grid->i0 + sample % NX, j = grid->j0 + sample / NX % NY, k = grid->k0 + sample / NX / NY;
    return (esk_vector){(double)i * grid->step, (double)j * grid->step, (double)k * grid->step};
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/// One layer of one machine's world.
typedef struct question {
    trial *run;
    const machine *asked;
    const esk_world *world;
    const char *layer;
    answer *first;
} question;

static void expect_sample(const question *ask, const char *way, int sample, float value) {
    const esk_vector at = position_of(&ask->run->grid, sample);
    REQUIRE(bits_of(value) == bits_of(ask->first->values[sample]),
            "%s at (%.17g, %.17g, %.17g) was %.9g, and is %.9g in %s %s, with %s", ask->layer, at.x, at.y, at.z,
            ask->first->values[sample], value, way, ask->asked->name, esk_simd_name(ask->asked->simd));
}

static void check_points(const question *ask) {
    static double x[COPIES * SAMPLES], y[COPIES * SAMPLES], z[COPIES * SAMPLES];
    static float values[COPIES * SAMPLES];
    const esk_grid *grid = &ask->run->grid;
    const int count = (ask->asked->threads > 1 ? COPIES : 1) * SAMPLES;
    for (int n = 0; n < count; n++) {
        const esk_vector at = position_of(grid, (count - 1 - n) % SAMPLES);
        x[n] = at.x, y[n] = at.y, z[n] = at.z;
    }
    const esk_points points = {sizeof points, (size_t)count, x, y, z, grid->detail, grid->progress, false};
    if (succeeded_unless(ESK_ERROR_CANCELLED, esk_sample_points(ask->world, ask->layer, &points, values, &fault)))
        for (int n = 0; n < count; n++)
            expect_sample(ask, "points", (count - 1 - n) % SAMPLES, values[n]);
}

static void check_chunk(const question *ask, int first_column, int columns) {
    esk_grid chunk = ask->run->grid;
    chunk.i0 += first_column, chunk.nx = columns;
    float values[SAMPLES];
    if (succeeded_unless(ESK_ERROR_CANCELLED, esk_sample_grid(ask->world, ask->layer, &chunk, values, &fault)))
        for (int n = 0; n < columns * NY * NZ; n++)
            expect_sample(ask, "a chunk", n / columns * NX + first_column + n % columns, values[n]);
}

static void check_bounds(const question *ask) {
    const esk_vector low = position_of(&ask->run->grid, 0), high = position_of(&ask->run->grid, SAMPLES - 1);
    const esk_box box = {{low.x, high.x}, {low.y, high.y}, {low.z, high.z}};
    esk_interval bounds;
    if (!succeeded_unless(ESK_ERROR_MEMORY, esk_bound_layer(ask->world, ask->layer, &box, INFINITY, &bounds, &fault)))
        return;
    for (const float *value = ask->first->values; value < ask->first->values + SAMPLES; value++)
        REQUIRE(isnan(*value) ? bounds.low == -INFINITY && bounds.high == INFINITY
                              : bounds.low <= *value && *value <= bounds.high,
                "%s is %.9g, outside its bounds of %.17g to %.17g", ask->layer, *value, bounds.low, bounds.high);
}

static void check_field(const question *ask) {
    answer *first = ask->first;
    if (ask->asked->simd == ESK_SIMD_SCALAR) {
        const esk_status status = esk_sample_grid(ask->world, ask->layer, &ask->run->grid, first->values, &fault);
        first->is_known = succeeded_unless(ESK_ERROR_CANCELLED, status);
        if (first->is_known)
            check_bounds(ask);
    }
    if (!first->is_known)
        return;
    const int cut = 1 + (int)(ask->run->variety % (NX - 1));
    check_points(ask);
    check_chunk(ask, cut, NX - cut);
    check_chunk(ask, 0, cut);
}

// Features.

static bool give_up_on_many_squares(void *user, double done) {
    return ++((trial *)user)->reports < MOST_REPORTS && has_time_left(user, done);
}

static esk_digest digest_features(const esk_features *found, const esk_layer *layer) {
    esk_digest digest = {0};
    const esk_feature *feature;
    for (size_t n = 0; (feature = esk_feature_at(found, n)); n++) {
        esk_digest_word(&digest, feature->id);
        esk_digest_bytes(&digest, feature->vertices, feature->vertex_count * sizeof *feature->vertices);
        esk_digest_text(&digest, feature->name ? feature->name : "");
        for (size_t k = 0; k < layer->attribute_count; k++)
            esk_digest_bytes(&digest, &feature->attributes[k], sizeof *feature->attributes);
    }
    return digest;
}

static void check_features(const question *ask, const esk_layer *layer) {
    const esk_vector low = position_of(&ask->run->grid, 0), high = position_of(&ask->run->grid, SAMPLES - 1);
    const esk_area_query query = {.size = sizeof query,
                                  .x = {low.x, high.x + 100},
                                  .y = {low.y, high.y + 100},
                                  .detail = ask->run->grid.detail,
                                  .progress = {give_up_on_many_squares, ask->run}};
    const bool is_first = ask->asked->simd == ESK_SIMD_SCALAR;
    esk_features *found;
    ask->run->reports = 0;
    if (!(is_first || ask->first->is_known) ||
        !succeeded_unless(ESK_ERROR_CANCELLED, esk_find_features(ask->world, ask->layer, &query, &found, &fault)))
        return;
    const esk_digest digest = digest_features(found, layer);
    esk_features_destroy(found);
    if (is_first)
        ask->first->is_known = true, ask->first->features = digest;
    REQUIRE(esk_digest_equal(digest, ask->first->features), "the features of %s differ %s, with %s", ask->layer,
            ask->asked->name, esk_simd_name(ask->asked->simd));
}

// Machines.

/// Returns false if the recipe is refused.
static bool check_machine(trial *run, const machine *asked) {
    esk_loader loader = stand_in_loader();
    loader.open_text = open_used, loader.user = run;
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.text_size = run->recipe.size, options.loader = &loader;
    options.allocator = &(esk_allocator){allocate_from_allowance, release_block, run};
    options.simd = asked->simd, options.threads = asked->threads;
    options.cache_limit = asked->cache_limit, options.store = asked->store.get ? &asked->store : NULL;
    run->spent = 0;
    esk_world *world;
    const bool is_made =
        succeeded_unless(ESK_ERROR_RECIPE, esk_world_create(run->recipe.bytes, &options, &world, &fault));
    REQUIRE(is_made == (world != NULL), "the status and the world disagree");

    // The last layers, since they tend to use the earlier ones.
    const esk_layer *layer;
    for (size_t n = 0; is_made && (layer = esk_world_layer_at(world, n)); n++) {
        const question ask = {run, asked, world, layer->name, &run->answers[n % MOST_LAYERS]};
        if (esk_world_layer_at(world, n + MOST_LAYERS))
            continue;
        if (layer->kind == ESK_KIND_FEATURES)
            check_features(&ask, layer);
        else
            check_field(&ask);
    }
    esk_world_destroy(world);
    return is_made;
}

/// Any that this processor has, but the scalar one.
static esk_simd choose_simd(size_t variety) {
    const esk_simd simd = (esk_simd)(ESK_SIMD_SSE2 + variety % 3);
    return esk_simd_available(simd) ? simd : ESK_SIMD_BEST;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) // A `text_size` of 0 would promise a zero byte.
        return 0;
    trial run = {.recipe = {bytes, size, NULL}, .used = {bytes, size, NULL}, .variety = size, .began = clock()};
    const uint8_t *feed = memchr(bytes + 1, '\f', size - 1);
    if (feed) {
        run.recipe.size = (size_t)(feed - bytes);
        run.used = (esk_text_file){feed + 1, size - run.recipe.size - 1, NULL};
    }
    run.grid = choose_grid(&run);
    const machine machines[] = {
        {"on one thread", ESK_SIMD_SCALAR, 1, 0, {get_record, put_record, &run}},
        {"from a store", choose_simd(size / 7), 1, 0, {get_record, put_record, &run}},
        {"on threads with a small cache", choose_simd(size / 3), THREADS, (size_t)1 << 20, {0}},
    };
    if (check_machine(&run, &machines[0]))
        REQUIRE(check_machine(&run, &machines[1]) && check_machine(&run, &machines[2]),
                "the recipe compiles for one machine only");
    while (run.record_count > 0)
        free(run.records[--run.record_count].bytes);
    return 0;
}
