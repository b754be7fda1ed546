// A libFuzzer target for what esker parses besides recipes and imported files: edits, chunks, catalogs and pieces, a
// batch's journal, the description of a folder of tiles, MBTiles, goals, conditions, outlines and numbers. Any bytes
// are either refused with a message or give something sound.
//
// An input is a letter that picks the reader, and what that reads. A record gets its true size and checksum first, so
// that what lies behind those is reached.

#include "base/bytes.h"
#include "fuzz/harness.h"
#include "world/finest_step.h"
#include "world/pieces.h"

#include <esker/io.h>

#include <math.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#define MEMORY_LIMIT ((size_t)64 << 20)
#define JOURNAL in_folder(".index.csv.done").text
#define TILES in_folder("tiles").text
#define MANIFEST in_folder("tiles/tiles.json").text

enum { LARGEST = 1 << 14, MOST_PIECES = 64, CHECKSUM_BYTES = 8, PIECE_HEAD_BYTES = 13, SIDE = 4 };

/// The first piece that is fetched is the root, and the next its child.
#define CHILD_PIECE 1

static const char recipe[] =
    "extent = 200m; rise = 0.1; height = rise * x + 2\n"
    "biome = classify(sea: height < 0, else: grass); trees = scatter(on: height, spacing: 25m)";

typedef struct blob {
    size_t size;
    uint8_t bytes[LARGEST + 1]; ///< With a zero after them.
} blob;

static esk_world_options world_options = ESK_WORLD_OPTIONS_DEFAULT;
static esk_world *world;
static esk_tileset *tileset;
static blob input, catalog, pieces[MOST_PIECES];
static esk_piece_key piece_keys[MOST_PIECES];
static size_t piece_count;

static esk_status keep(void *user, const void *bytes, size_t size, esk_error *unused) {
    (void)unused;
    blob *kept = user;
    REQUIRE(size <= LARGEST, "%zu bytes are too many to keep", size);
    memcpy(kept->bytes, bytes, size);
    kept->size = size, kept->bytes[size] = 0;
    return ESK_OK;
}

/// Samples every field, so coarsely that it takes just one piece and its parent, and finds every set of features.
static void use_world(const esk_world *used) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = grid.ny = SIDE, grid.detail = ldexp(esk_finest_step(world), ESK_ROOT_PIECE_LEVEL);
    const esk_area_query area = {.size = sizeof area, .x = {1, 30}, .y = {1, 30}};
    const esk_layer *layer;
    for (size_t n = 0; (layer = esk_world_layer_at(used, n)); n++) {
        float values[SIDE * SIDE];
        esk_features *found = NULL;
        succeeded(layer->kind == ESK_KIND_FEATURES ? esk_find_features(used, layer->name, &area, &found, &fault)
                                                   : esk_sample_grid(used, layer->name, &grid, values, &fault));
        esk_features_destroy(found);
    }
}

static void read_edits(void) {
    esk_edits *edits;
    esk_world *edited;
    SOUND(esk_edits_create(world, &edits, &fault));
    if (succeeded(esk_edits_load(edits, input.bytes, input.size, &fault))) {
        const size_t count = esk_edits_count(edits);
        SOUND(esk_edits_load(edits, input.bytes, input.size, &fault));
        REQUIRE(esk_edits_count(edits) == count, "edits were added twice");
        if (succeeded(esk_edited_world(edits, &edited, &fault)))
            use_world(edited), esk_world_destroy(edited);
    } else {
        REQUIRE(esk_edits_count(edits) == 0, "a failure added edits");
    }
    esk_edits_destroy(edits);
}

static void read_chunk(void) {
    const esk_chunk *chunk, *again;
    if (!succeeded(esk_chunk_decode(input.bytes, input.size, NULL, &chunk, &fault)))
        return;
    (void)esk_chunk_ground(chunk, chunk->x + chunk->step, chunk->y);
    static blob written;
    written.size = esk_chunk_encode(chunk, 0, written.bytes, LARGEST);
    if (written.size <= LARGEST) {
        SOUND(esk_chunk_decode(written.bytes, written.size, NULL, &again, &fault));
        esk_chunk_let_go(again);
    }
    esk_chunk_let_go(chunk);
}

/// By the mark that ends a piece's head.
static bool is_input_like(const blob *piece) {
    return memcmp(piece->bytes + PIECE_HEAD_BYTES - 4, input.bytes + PIECE_HEAD_BYTES - 4, 4) == 0;
}

/// Gives the world's own piece, or the input if that says that it is the same one.
static esk_status fetch(void *user, esk_piece_key key, esk_progress pulse, esk_receiver receiver, esk_error *failure) {
    (void)user;
    size_t n = 0;
    while (n < piece_count && memcmp(&piece_keys[n], &key, sizeof key) != 0)
        n++;
    if (n == piece_count && input.size == 0 && n < MOST_PIECES) {
        piece_keys[piece_count++] = key;
        SOUND(esk_write_piece(world, key, &pulse, (esk_receiver){keep, &pieces[n]}, &fault));
    }
    const blob *piece = &pieces[n < piece_count ? n : 0];
    if (is_input_like(piece))
        piece = &input;
    else if (input.size > 0 && key.part == 0 && !is_input_like(&pieces[CHILD_PIECE]))
        return ESK_FAIL(failure, ESK_ERROR_READ, "land is slow to decode, and this piece is no part of the input");
    return receiver.take(receiver.user, piece->bytes, piece->size, failure);
}

static void use_catalog(const blob *used) {
    esk_world *remote;
    (void)esk_catalog_identity(used->bytes, used->size);
    if (succeeded(
            esk_remote_world(used->bytes, used->size, (esk_fetcher){fetch, NULL}, &world_options, &remote, &fault)))
        use_world(remote), esk_world_destroy(remote);
}

static void read_catalog(void) {
    use_catalog(&input);
}

static void read_piece(void) {
    use_catalog(&catalog);
}

static void bake_batch(void) {
    esk_window_request window = ESK_WINDOW_REQUEST_DEFAULT;
    window.nx = window.ny = 2;
    esk_batch_request batch = ESK_BATCH_REQUEST_DEFAULT;
    esk_bake_request bake = ESK_BAKE_REQUEST_DEFAULT;
    const short_path path = in_folder("a.tif");
    batch.window = &window, bake.outputs = &(esk_output){.path = path.text}, bake.output_count = 1;
    SOUND(esk_bake_batch(world, &batch, &bake, NULL, &fault));
}

/// Whatever a journal holds, the batch goes on.
static void read_journal(void) {
    save_file(JOURNAL, input.bytes, input.size);
    bake_batch();
}

static bool cancel(void *user, double done) {
    (void)user, (void)done;
    return false;
}

static bool cancel_unless_small(void *user, double done) {
    (void)user;
    return done > 0.01;
}

static void open_tiles(void) {
    esk_tile_job *job;
    if (succeeded(esk_tile_job_open(tileset, TILES, (esk_tile_shard){0}, &job, &fault)))
        SOUND(esk_tile_job_close(job, &fault));
}

static void read_manifest(void) {
    save_file(MANIFEST, input.bytes, input.size);
    const short_path part = in_folder("tiles"), merged = in_folder("merged");
    succeeded(
        esk_merge_tiles((const char *const[]){part.text}, 1, merged.text, &(esk_progress){cancel, NULL}, NULL, &fault));
    open_tiles();
}

/// In place of the C library's, or SQLite would spend nearly all of its time waiting for the disk.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int fdatasync(int descriptor) {
    (void)descriptor;
    return 0;
}

/// The manifest, and after any zero byte the tile of zoom 0. The rest of the file is SQLite's to read.
static void read_mbtiles(void) {
    const short_path part = in_folder("part.mbtiles"), merged = in_folder("merged.mbtiles");
    remove(part.text), remove(merged.text);
    const size_t tile_start = ESK_MIN(strlen((char *)input.bytes) + 1, input.size);
    char *sql = sqlite3_mprintf("PRAGMA synchronous = OFF; BEGIN; CREATE TABLE metadata (name, value);"
                                "CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data);"
                                "INSERT INTO metadata VALUES ('esker', %Q)",
                                input.bytes);
    sqlite3 *file;
    sqlite3_stmt *put;
    REQUIRE(!sqlite3_open(part.text, &file) && !sqlite3_exec(file, sql, NULL, NULL, NULL) &&
                !sqlite3_prepare_v2(file, "INSERT INTO tiles VALUES (0, 0, 0, ?)", -1, &put, NULL) &&
                !sqlite3_bind_blob64(put, 1, input.bytes + tile_start, input.size - tile_start, SQLITE_STATIC) &&
                sqlite3_step(put) == SQLITE_DONE && !sqlite3_finalize(put) &&
                !sqlite3_exec(file, "COMMIT", NULL, NULL, NULL) && !sqlite3_close(file),
            "cannot write %s", part.text);
    sqlite3_free(sql);
    const esk_status status = esk_merge_tiles((const char *const[]){part.text}, 1, merged.text,
                                              &(esk_progress){cancel_unless_small, NULL}, NULL, &fault);
    REQUIRE(status != ESK_ERROR_MEMORY, "%s", fault.message);
    succeeded(status);
}

/// A goal, and after any new line what varies.
static void read_goal(void) {
    char *goal = (char *)input.bytes, *varied = strchr(goal, '\n');
    if (varied)
        *varied++ = '\0';
    esk_search_options options = ESK_SEARCH_OPTIONS_DEFAULT;
    options.goals = (const char *const[]){goal}, options.goal_count = 1, options.budget = 2;
    options.varied = (const char *const[]){varied}, options.varied_count = varied != NULL;
    esk_grid window = ESK_GRID_DEFAULT;
    window.nx = window.ny = 4 * SIDE;
    esk_findings *findings;
    if (succeeded(esk_search(world, &window, &options, &findings, &fault)))
        esk_findings_destroy(findings);
}

static void read_condition(void) {
    esk_place_query query = ESK_PLACE_QUERY_DEFAULT;
    query.conditions = (const char *const[]){(char *)input.bytes}, query.condition_count = 1;
    query.radius = 8, query.progress.report = cancel;
    succeeded(esk_find_place(world, &query, &(esk_found_place){0}, &fault));
}

static void read_outline(void) {
    esk_outline *outline, *child;
    if (!succeeded(esk_outline_create((char *)input.bytes, NULL, &outline, &fault)))
        return;
    const esk_term *line;
    for (size_t n = 0; (line = esk_outline_line_at(outline, n)); n++)
        REQUIRE(line->begin < line->end && line->end <= strlen(esk_outline_text(outline)), "line %zu is outside", n);
    if (succeeded(esk_outline_set_line(outline, "rise", "2km", &fault)))
        REQUIRE(esk_outline_find_line(outline, "rise")->value == 2000, "the line was not set");
    succeeded(esk_outline_set_argument(outline, 0, "octaves", "3", &fault));
    succeeded(esk_outline_set_op(outline, 0, "simplex", &fault));
    if (succeeded(esk_breed((const char *const[]){esk_outline_text(outline)}, 1, 1, true, NULL, &child, &fault)))
        esk_outline_destroy(child);
    esk_outline_destroy(outline);
}

static void read_number(void) {
    double value;
    if (succeeded(esk_parse_number((char *)input.bytes, ESK_UNIT_LENGTH, &value, &fault)))
        REQUIRE(isfinite(value), "the number is %g", value);
}

/// The readers of records have capitals.
static void (*const readers[UINT8_MAX + 1])(void) = {
    ['E'] = read_edits,   ['C'] = read_chunk,    ['W'] = read_catalog, ['P'] = read_piece,
    ['j'] = read_journal, ['m'] = read_manifest, ['g'] = read_goal,    ['c'] = read_condition,
    ['o'] = read_outline, ['n'] = read_number,   ['b'] = read_mbtiles,
};

static void copy_seed(char letter, const char *path) {
    static uint8_t bytes[LARGEST];
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "cannot read %s", path);
    write_seed(letter, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
}

static void write_edit_and_chunk_seeds(void) {
    static uint8_t bytes[LARGEST];
    esk_edits *edits;
    SOUND(esk_edits_create(world, &edits, &fault));
    for (esk_edit edit = ESK_EDIT_DEFAULT; edit.kind <= ESK_EDIT_REMOVE; edit.kind++) {
        edit.layer = "biome", edit.dx = edit.kind, edit.id = 7;
        succeeded(esk_edits_add(edits, &edit, &fault));
    }
    write_seed('E', bytes, esk_edits_save(edits, 0, bytes, sizeof bytes));
    esk_edits_destroy(edits);

    esk_chunk_options options = ESK_CHUNK_OPTIONS_DEFAULT;
    options.cells = 4, options.ground_step = 24;
    options.layers = (const esk_chunk_choice[]){{"biome", 0}, {"trees", 0}}, options.layer_count = 2;
    const esk_chunk *chunk;
    SOUND(esk_chunk_make(world, &options, (esk_chunk_key){0}, &chunk, &fault));
    for (int metres = 0; metres < 2; metres++)
        write_seed('C', bytes, esk_chunk_encode(chunk, metres, bytes, sizeof bytes));
    esk_chunk_let_go(chunk);
}

static void write_seeds(void) {
    static const char *const texts[] = {
        "gland_pct = 35..45\nrise = 0.1..2",
        "gmax walkable_pct\nseed = 1..500",
        "glakes >= 3",
        "cheight > 1m and x < 9",
        "orise = -5% # a\nheight = rise * perlin(2km, octaves: [1, 2]) + use(\"a\").b",
        "n-1.5e3km",
    };
    write_text_seeds(texts, ESK_COUNT(texts));
    write_edit_and_chunk_seeds();
    write_seed('W', catalog.bytes, catalog.size);
    for (size_t n = 0; n < piece_count; n++)
        write_seed('P', pieces[n].bytes, pieces[n].size);
    copy_seed('j', JOURNAL), copy_seed('m', MANIFEST);

    static const char archive[] = "{\"format\":\"pbf\",\"name\":\"a\",\"minzoom\":0,\"maxzoom\":0,\"vector_layers\":[],"
                                  "\"esker\":{\"version\":1,\"identity\":\"b\",\"metres\":[0,0,9,9]}}\0"
                                  "\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x04\0\x43\xbe\xb7\xe8\x01\0\0\0"; // "a", gzipped.
    write_seed('b', archive, sizeof archive - 1);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter): libFuzzer's signature.
    (void)argc, (void)argv;
    world_options.threads = 1, world_options.memory_limit = MEMORY_LIMIT;
    SOUND(esk_world_create(recipe, &world_options, &world, &fault));
    SOUND(esk_write_catalog(world, (esk_receiver){keep, &catalog}, &fault));
    SOUND(esk_tileset_create(world, NULL, &tileset, &fault));
    use_catalog(&catalog), bake_batch(), open_tiles();
    write_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2 || size > LARGEST || !readers[bytes[0]] || !is_wanted(bytes[0]))
        return 0;
    keep(&input, bytes + 1, size - 1, NULL);
    if (bytes[0] <= 'Z' && input.size >= PIECE_HEAD_BYTES + CHECKSUM_BYTES)
        esk_end_record(&(esk_packer){input.bytes, input.size, input.size - CHECKSUM_BYTES});
    readers[bytes[0]]();
    return 0;
}
