// Web tiles in an SQLite file, as MBTiles 1.3 lays them out: rows count from the south, and vector tiles are gzipped.
// The manifest is the metadata row `esker`. A transaction ends about once a second, which is the most that a kill
// loses.
#include "formats/folders.h"
#include "formats/system.h"
#include "formats/text.h"
#include "formats/tile_archive.h"

#include <libdeflate.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <time.h>

#define GZIP_LEVEL 6

/// How long a reader, such as a map server, is waited for.
#define BUSY_MILLISECONDS 2000

/// The application's id spells "MPBX".
static const char mbtiles_schema[] =
    "PRAGMA application_id = 1297105496;"
    "CREATE TABLE IF NOT EXISTS metadata (name TEXT PRIMARY KEY, value TEXT);"
    "CREATE TABLE IF NOT EXISTS tiles (zoom_level INTEGER, tile_column INTEGER, tile_row INTEGER, tile_data BLOB);"
    "CREATE UNIQUE INDEX IF NOT EXISTS tile_index ON tiles (zoom_level, tile_column, tile_row);";

typedef struct mbtiles {
    sqlite3 *database;
    sqlite3_stmt *get, *put;
    bool is_writing;
    time_t committed;
} mbtiles;

/// Passes a result of SQLite's that means success, and reports any other.
static esk_status check_sqlite(const esk_tile_archive *archive, int result, esk_error *error) {
    const mbtiles *file = archive->state;
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return ESK_OK;
    if (result == SQLITE_NOMEM)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for '%s'", archive->path);
    if (result == SQLITE_NOTADB)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' is not an MBTiles file", archive->path);
    if (result == SQLITE_BUSY)
        return ESK_FAIL(error, ESK_ERROR_WRITE,
                        "'%s' is in use by another process; shards may share a folder, but each needs its own .mbtiles",
                        archive->path);
    const esk_status status = file->is_writing ? ESK_ERROR_WRITE : ESK_ERROR_READ;
    return ESK_FAIL(error, status, "cannot %s '%s': %s", file->is_writing ? "write" : "read", archive->path,
                    sqlite3_errstr(result));
}

static esk_status run_sql(const esk_tile_archive *archive, const char *sql, esk_error *error) {
    return check_sqlite(archive, sqlite3_exec(((mbtiles *)archive->state)->database, sql, NULL, NULL, NULL), error);
}

static int note_any_table(void *archive, int count, char **values, char **names) {
    (void)count, (void)values, (void)names;
    ((esk_tile_archive *)archive)->manifest = json_null();
    return 0;
}

static int note_manifest_row(void *user, int count, char **values, char **names) {
    (void)count, (void)names;
    json_t *manifest = values[0] ? json_loads(values[0], 0, NULL) : NULL;
    ((esk_tile_archive *)user)->manifest = manifest ? manifest : json_null();
    return 0;
}

/// Tables without a manifest stand as an empty one, which is refused as somebody else's.
static esk_status read_mbtiles_manifest(esk_tile_archive *archive, esk_error *error) {
    sqlite3 *database = ((mbtiles *)archive->state)->database;
    ESK_TRY(check_sqlite(
        archive, sqlite3_exec(database, "SELECT 1 FROM sqlite_master LIMIT 1", note_any_table, archive, NULL), error));
    (void)sqlite3_exec(database, "SELECT value FROM metadata WHERE name = 'esker' LIMIT 1", note_manifest_row, archive,
                       NULL);
    return ESK_OK;
}

/// Even a reader asks for the right to write, with which SQLite can undo what a killed writer had begun.
static esk_status open_mbtiles(esk_tile_archive *archive, bool will_write, esk_error *error) {
    mbtiles *file;
    ESK_TAKE(file, 1, archive->arena, error);
    archive->state = file, file->is_writing = will_write, file->committed = time(NULL);
    esk_made_folders made;
    if (will_write)
        ESK_TRY(esk_make_output_folders(archive->path, &made, error));
    // With a folder before it, no name can be taken for a URI.
    const char *path =
        esk_arena_print(archive->arena, error, "%s%s", esk_root_length(archive->path) > 0 ? "" : "./", archive->path);
    const int flags = SQLITE_OPEN_READWRITE | (will_write ? SQLITE_OPEN_CREATE : 0);
    ESK_TRY(path ? check_sqlite(archive, sqlite3_open_v2(path, &file->database, flags, NULL), error)
                 : ESK_ERROR_MEMORY);
    sqlite3_busy_timeout(file->database, BUSY_MILLISECONDS);
    ESK_TRY(run_sql(archive, will_write ? "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE" : "BEGIN", error));
    return read_mbtiles_manifest(archive, error);
}

/// A member of a manifest as a row's text: a list has commas between its numbers.
static void say_metadata(esk_text *text, json_t *member) {
    if (json_is_string(member))
        esk_say(text, "%s", json_string_value(member));
    else if (json_is_number(member))
        esk_say(text, "%s", esk_decimal_of(json_number_value(member)).text);
    for (size_t n = 0; n < json_array_size(member); n++)
        esk_say(text, "%s%s", n > 0 ? "," : "", esk_decimal_of(json_number_value(json_array_get(member, n))).text);
}

static esk_status put_metadata(const esk_tile_archive *archive, const char *name, const char *value, esk_error *error) {
    char *sql = value ? sqlite3_mprintf("REPLACE INTO metadata VALUES (%Q, %Q)", name, value) : NULL;
    const esk_status status = sql ? run_sql(archive, sql, error) : check_sqlite(archive, SQLITE_NOMEM, error);
    sqlite3_free(sql);
    return status;
}

static esk_status put_json_metadata(const esk_tile_archive *archive, const char *name, json_t *value,
                                    esk_error *error) {
    char *text = json_dumps(value, JSON_COMPACT);
    const esk_status status = put_metadata(archive, name, text, error);
    free(text);
    return status;
}

static esk_status describe_mbtiles(esk_tile_archive *archive, json_t *manifest, esk_error *error) {
    static const char *const shared[] = {"name", "format", "bounds", "center", "minzoom", "maxzoom", "encoding"};
    ESK_TRY(run_sql(archive, mbtiles_schema, error));
    for (size_t n = 0; n < ESK_COUNT(shared); n++) {
        esk_text text = {.arena = archive->arena, .error = error};
        say_metadata(&text, json_object_get(manifest, shared[n]));
        ESK_TRY(text.status == ESK_OK && text.size > 0 ? put_metadata(archive, shared[n], text.bytes, error)
                                                       : text.status);
    }
    if (esk_has_vector_tiles(manifest)) {
        json_t *layers = json_pack("{s:O}", "vector_layers", json_object_get(manifest, "vector_layers"));
        const esk_status status = put_json_metadata(archive, "json", layers, error);
        json_decref(layers);
        ESK_TRY(status);
    }
    ESK_TRY(put_json_metadata(archive, "esker", manifest, error));
    return run_sql(archive, "COMMIT; BEGIN", error);
}

/// Prepares a statement if this is its first use, and sets its first three parameters.
static esk_status address_tile(const esk_tile_archive *archive, sqlite3_stmt **statement, const char *sql,
                               esk_web_tile tile, esk_error *error) {
    sqlite3 *database = ((mbtiles *)archive->state)->database;
    if (!*statement)
        ESK_TRY(check_sqlite(archive, sqlite3_prepare_v2(database, sql, -1, statement, NULL), error));
    sqlite3_bind_int(*statement, 1, tile.zoom);
    sqlite3_bind_int(*statement, 2, tile.column);
    sqlite3_bind_int(*statement, 3, (1 << tile.zoom) - 1 - tile.row);
    return ESK_OK;
}

/// The last four bytes of a gzip file are the size of its contents.
static esk_status unzip_tile(const esk_tile_archive *archive, const uint8_t *zipped, size_t size, esk_buffer *bytes,
                             esk_error *error) {
    size_t room = 0;
    for (size_t n = 1; n <= 4 && n <= size; n++)
        room = room << 8 | zipped[size - n];
    uint8_t *plain;
    room = ESK_MIN(room, ESK_MOST_TILE_BYTES);
    ESK_TAKE_RAW(plain, room + 1, bytes->arena, error);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        return check_sqlite(archive, SQLITE_NOMEM, error);
    const bool is_sound =
        size > 0 && libdeflate_gzip_decompress(decompressor, zipped, size, plain, room, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    if (!is_sound)
        return ESK_FAIL(error, ESK_ERROR_READ, "a tile in '%s' is damaged", archive->path);
    esk_buffer_add(bytes, plain, room);
    return bytes->status;
}

static esk_status get_from_mbtiles(esk_tile_archive *archive, esk_web_tile tile, bool *is_there, esk_buffer *bytes,
                                   esk_error *error) {
    mbtiles *file = archive->state;
    ESK_TRY(address_tile(archive, &file->get,
                         "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?", tile,
                         error));
    const int result = sqlite3_step(file->get);
    esk_status status = check_sqlite(archive, result, error);
    *is_there = result == SQLITE_ROW;
    if (*is_there && bytes) {
        const uint8_t *stored = sqlite3_column_blob(file->get, 0);
        const size_t size = (size_t)sqlite3_column_bytes(file->get, 0);
        if (esk_has_vector_tiles(archive->manifest))
            status = unzip_tile(archive, stored, size, bytes, error);
        else
            esk_buffer_add(bytes, stored, size), status = bytes->status;
    }
    sqlite3_reset(file->get);
    return status;
}

static esk_status store_tile_row(esk_tile_archive *archive, const void *bytes, size_t size, esk_error *error) {
    mbtiles *file = archive->state;
    sqlite3_bind_blob64(file->put, 4, bytes, size, SQLITE_STATIC);
    const int result = sqlite3_step(file->put);
    sqlite3_reset(file->put);
    ESK_TRY(check_sqlite(archive, result, error));
    if (time(NULL) == file->committed)
        return ESK_OK;
    const esk_status status = run_sql(archive, "COMMIT; BEGIN", error);
    file->committed = time(NULL);
    return status;
}

static esk_status put_in_mbtiles(esk_tile_archive *archive, esk_web_tile tile, const void *bytes, size_t size,
                                 esk_error *error) {
    ESK_TRY(address_tile(archive, &((mbtiles *)archive->state)->put, "REPLACE INTO tiles VALUES (?, ?, ?, ?)", tile,
                         error));
    if (!esk_has_vector_tiles(archive->manifest))
        return store_tile_row(archive, bytes, size, error);
    const size_t room = libdeflate_gzip_compress_bound(NULL, size);
    uint8_t *zipped = esk_allocate(archive->arena->memory, room, 1, error);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(GZIP_LEVEL);
    const esk_status status =
        zipped && compressor
            ? store_tile_row(archive, zipped, libdeflate_gzip_compress(compressor, bytes, size, zipped, room), error)
            : check_sqlite(archive, SQLITE_NOMEM, error);
    libdeflate_free_compressor(compressor);
    esk_release(archive->arena->memory, zipped);
    return status;
}

static esk_status close_mbtiles(esk_tile_archive *archive, esk_error *error) {
    mbtiles *file = archive->state;
    const bool has_work = file->put && !sqlite3_get_autocommit(file->database);
    sqlite3_finalize(file->get);
    sqlite3_finalize(file->put);
    const esk_status status = has_work ? run_sql(archive, "COMMIT", error) : ESK_OK;
    sqlite3_close(file->database);
    return status;
}

const esk_archive_format esk_mbtiles_format = {open_mbtiles, describe_mbtiles, get_from_mbtiles, put_in_mbtiles,
                                               close_mbtiles};
