// Merging outputs of web tiles: one pass to see that none is missing, and one to copy them.
#include "formats/system.h"
#include "formats/tile_archive.h"
#include "scene/window.h"

#include <inttypes.h>

/// The share of the progress that the first pass stands for.
#define CENSUS_SHARE 0.1

typedef struct tile_merge {
    esk_arena arena;
    esk_tile_archive *parts, output;
    size_t part_count;
    size_t likeliest; ///< The part that had the last tile. A block is in one shard, and the next block in the next.
    esk_web_pyramid pyramid;
    uint64_t missing;
    esk_web_tile first_missing;
    esk_tile_report report;
} tile_merge;

typedef esk_status merge_step(tile_merge *merge, esk_web_tile tile, esk_error *error);

static esk_status find_in_parts(tile_merge *merge, esk_web_tile tile, bool *is_there, esk_buffer *bytes,
                                esk_error *error) {
    *is_there = false;
    for (size_t n = 0; n < merge->part_count; n++) {
        esk_tile_archive *part = &merge->parts[merge->likeliest];
        ESK_TRY(part->format->get(part, tile, is_there, bytes, error));
        if (*is_there)
            break;
        merge->likeliest = (merge->likeliest + 1) % merge->part_count;
    }
    return ESK_OK;
}

static esk_status count_if_missing(tile_merge *merge, esk_web_tile tile, esk_error *error) {
    bool is_there;
    ESK_TRY(find_in_parts(merge, tile, &is_there, NULL, error));
    if (!is_there && merge->missing++ == 0)
        merge->first_missing = tile;
    return ESK_OK;
}

static esk_status copy_if_new(tile_merge *merge, esk_web_tile tile, esk_error *error) {
    bool is_there;
    ESK_TRY(merge->output.format->get(&merge->output, tile, &is_there, NULL, error));
    merge->report.kept += is_there;
    if (is_there)
        return ESK_OK;
    esk_arena scratch = {.memory = merge->arena.memory};
    esk_buffer bytes = {.arena = &scratch, .error = error};
    esk_status status = find_in_parts(merge, tile, &is_there, &bytes, error);
    if (status == ESK_OK && !is_there)
        status = ESK_FAIL(error, ESK_ERROR_READ, "a tile was taken from the parts while they were being merged");
    if (status == ESK_OK)
        status = merge->output.format->put(&merge->output, tile, bytes.size > 0 ? (const void *)bytes.bytes : "",
                                           bytes.size, error);
    if (status == ESK_OK)
        merge->report.made++, merge->report.bytes += bytes.size;
    esk_arena_clear(&scratch);
    return status;
}

static esk_status walk_merged_tiles(tile_merge *merge, merge_step *step, esk_stage stage, esk_error *error) {
    const uint64_t blocks = esk_pyramid_block_count(&merge->pyramid);
    for (uint64_t index = 0; index < blocks; index++) {
        const esk_tile_span span = esk_pyramid_block(&merge->pyramid, index);
        for (int n = 0; n < span.columns * span.rows; n++)
            ESK_TRY(step(merge, esk_span_tile(span, n), error));
        ESK_TRY(esk_tell_progress(esk_stage_progress(&stage), (double)(index + 1) / (double)blocks, error));
    }
    return ESK_OK;
}

static bool are_one_file(const char *first, const char *second) {
    esk_file_facts a, b;
    return esk_look_at(first, &a) && esk_look_at(second, &b) && esk_are_one_file(&a, &b);
}

static esk_status open_parts(tile_merge *merge, const char *const *paths, size_t count, const char *output,
                             esk_error *error) {
    ESK_TAKE(merge->parts, count, &merge->arena, error);
    for (size_t n = 0; n < count; n++) {
        esk_tile_archive *part = &merge->parts[merge->part_count++];
        ESK_TRY(esk_open_archive(part, paths[n], &merge->arena, error));
        if (are_one_file(paths[n], output))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' cannot be both a part and the output", output);
        ESK_TRY(esk_match_manifests(part->manifest, merge->parts->manifest, paths[n], error));
        merge->pyramid = esk_join_pyramids(n > 0 ? &merge->pyramid : &part->pyramid, &part->pyramid);
    }
    merge->report.tiles = esk_pyramid_tile_count(&merge->pyramid);
    if (merge->report.tiles > ESK_MAX_JOB_TILES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "the parts span more than the limit of %" PRIu64 " tiles",
                        (uint64_t)ESK_MAX_JOB_TILES);
    return ESK_OK;
}

static esk_status merge_open_parts(tile_merge *merge, const char *path, esk_progress progress, esk_error *error) {
    ESK_TRY(walk_merged_tiles(merge, count_if_missing, (esk_stage){progress, 0, CENSUS_SHARE}, error));
    if (merge->missing > 0)
        return ESK_FAIL(error, ESK_ERROR_READ,
                        "%" PRIu64 " of the %" PRIu64 " tiles are in none of the parts, such as %d/%d/%d; "
                        "a shard is left out, or did not finish and must be run again",
                        merge->missing, merge->report.tiles, merge->first_missing.zoom, merge->first_missing.column,
                        merge->first_missing.row);
    json_t *manifest = merge->parts->manifest;
    if (!esk_place_manifest(manifest, &merge->pyramid))
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory for JSON");
    ESK_TRY(esk_extend_archive(&merge->output, path, manifest, &merge->arena, error));
    return walk_merged_tiles(merge, copy_if_new, (esk_stage){progress, CENSUS_SHARE, 1}, error);
}

esk_status esk_merge_tiles(const char *const *parts, size_t part_count, const char *path, const esk_progress *progress,
                           esk_tile_report *report, esk_error *error) {
    if (!parts || part_count == 0 || !path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a merge needs at least one part, and an output");
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    tile_merge merge = {.arena.memory = &memory};
    esk_status status = open_parts(&merge, parts, part_count, path, error);
    if (status == ESK_OK)
        status = merge_open_parts(&merge, path, esk_given_progress(progress), error);
    const esk_status closed = esk_close_archive(&merge.output, status == ESK_OK ? error : NULL);
    for (size_t n = 0; n < merge.part_count; n++)
        (void)esk_close_archive(&merge.parts[n], NULL);
    esk_arena_clear(&merge.arena);
    if (report)
        *report = merge.report;
    return status == ESK_OK ? closed : status;
}
