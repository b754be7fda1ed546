#include "formats/tile_archive.h"

#include "base/suggest.h"

static esk_status begin_archive(esk_tile_archive *archive, const char *path, bool will_write, esk_arena *arena,
                                esk_error *error) {
    if (!path || !*path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the path of the tiles is empty");
    const char *extension = strrchr(path, '.');
    if (extension && esk_same_but_for_case(extension, ".pmtiles"))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s': tiles go in a folder or in .mbtiles, not in .pmtiles", path);
    const bool is_file = extension && esk_same_but_for_case(extension, ".mbtiles");
    *archive = (esk_tile_archive){is_file ? &esk_mbtiles_format : &esk_tile_folder_format, path, .arena = arena};
    return archive->format->open(archive, will_write, error);
}

esk_status esk_open_archive(esk_tile_archive *archive, const char *path, esk_arena *arena, esk_error *error) {
    ESK_TRY(begin_archive(archive, path, false, arena, error));
    if (!archive->manifest)
        return ESK_FAIL(error, ESK_ERROR_READ, "there are no tiles at '%s'", path);
    return esk_check_manifest(archive->manifest, path, &archive->pyramid, error);
}

static bool are_one_pyramid(const esk_web_pyramid *a, const esk_web_pyramid *b) {
    return a->x.low == b->x.low && a->x.high == b->x.high && a->y.low == b->y.low && a->y.high == b->y.high &&
           a->min_zoom == b->min_zoom && a->max_zoom == b->max_zoom;
}

esk_status esk_extend_archive(esk_tile_archive *archive, const char *path, json_t *manifest, esk_arena *arena,
                              esk_error *error) {
    esk_web_pyramid added, held;
    ESK_TRY(begin_archive(archive, path, true, arena, error));
    ESK_TRY(esk_check_manifest(manifest, path, &added, error));
    if (!archive->manifest)
        ESK_TRY(archive->format->describe(archive, manifest, error));
    if (!archive->manifest)
        archive->manifest = json_incref(manifest);
    ESK_TRY(esk_check_manifest(archive->manifest, path, &held, error));
    ESK_TRY(esk_match_manifests(archive->manifest, manifest, path, error));
    archive->pyramid = esk_join_pyramids(&held, &added);
    if (are_one_pyramid(&archive->pyramid, &held))
        return ESK_OK;
    if (!esk_place_manifest(archive->manifest, &archive->pyramid))
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for JSON");
    return archive->format->describe(archive, archive->manifest, error);
}

esk_status esk_close_archive(esk_tile_archive *archive, esk_error *error) {
    const esk_status status = archive->state ? archive->format->close(archive, error) : ESK_OK;
    json_decref(archive->manifest);
    *archive = (esk_tile_archive){0};
    return status;
}
