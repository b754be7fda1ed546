// A file has each layer whole in turn, so the corners are found once and kept, compressed, for all of them to read.
#include "export/bake_tile_map.h"

#include "export/tile_choice.h"
#include "formats/png_writer.h"
#include "formats/raster.h"
#include "formats/tile_map.h"
#include "scene/window.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

/// The share of the progress that fitting the style stands for, and at which the corners have been found.
#define FITTED_SHARE 0.02
#define SURVEYED_SHARE 0.7

typedef struct packed_corners {
    const uint8_t *bytes;
    size_t size;
} packed_corners;

struct esk_tile_bake {
    esk_file_job *job;
    const esk_tile_map_format *format;
    esk_output_file *file, *sheet;
    esk_file_report sheet_report;
    esk_corner_survey survey;
    esk_tile_map map;

    esk_strips strips;
    packed_corners *packed;         ///< For each strip.
    bool is_present[UINT8_MAX + 1]; ///< For each kind of corner.
    uint8_t *corners;               ///< The last row of one strip, and then the next strip.
    char *line;
};

esk_status esk_add_tile_map_output(esk_file_job *job, size_t output, esk_tile_bake **bake, esk_error *error) {
    const esk_output *asked = &job->request.outputs[output];
    if (asked->encoding != ESK_ENCODING_USUAL || asked->is_south_first)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': a tile map has no encoding or row order",
                        asked->path);
    if (job->request.tiling.columns * job->request.tiling.rows > 1)
        return ESK_FAIL(
            error, ESK_ERROR_ARGUMENT,
            "cannot write '%s': only rasters are split; tile maps of neighbouring windows join, so bake each",
            asked->path);
    if (job->window.nx < 2 || job->window.ny < 2)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': samples are the corners of tiles, so it needs at least 2x2", asked->path);
    ESK_TAKE(*bake, 1, &job->arena, error);
    esk_tile_bake *made = *bake;
    made->job = job;
    made->file = &job->files[output];
    made->format = esk_tile_map_format_for(made->file);
    ESK_TRY(esk_plan_corners(job->world, &job->window, job->layers[output], &made->survey, error));

    esk_file_report *report = &job->reports[output];
    *report = (esk_file_report){.path = asked->path,
                                .layer = report->layer,
                                .contents = ESK_CONTENTS_OTHER,
                                .encoding = made->format->encoding};
    made->sheet_report = *report;
    made->sheet_report.path = esk_arena_print(&job->arena, error, "%s.png", asked->path);
    made->sheet_report.encoding = "sprite sheet";
    ESK_TRY(esk_claim_file(job, made->file, report, error));
    return esk_add_file(job, made->sheet_report.path, &made->sheet_report, &made->sheet, error);
}

static esk_status write_sprite_sheet(esk_tile_bake *bake, esk_arena *arena, esk_error *error) {
    const int rows = bake->survey.terrain_count + ESK_DETAILS_LAYER;
    const esk_png_layout layout = {.width = ESK_SPRITE_COLUMNS * ESK_SPRITE_SIDE,
                                   .height = rows * ESK_SPRITE_SIDE,
                                   .strip_rows = ESK_SPRITE_SIDE,
                                   .pixel = ESK_PNG_RGBA8};
    ESK_TRY(esk_output_open(bake->sheet, 0, &bake->job->arena, error));
    esk_png_writer *writer = NULL;
    esk_status status = esk_png_begin(&layout, bake->sheet, NULL, arena, &writer, error);
    for (int row = 0; row < rows && status == ESK_OK; row++) {
        esk_draw_sprites(&bake->survey.terrains[row], esk_png_strip(writer));
        status = esk_png_write_strip(writer, ESK_SPRITE_SIDE, error);
    }
    esk_png_release(writer);
    return status;
}

static esk_status survey_strip(esk_tile_bake *bake, int64_t index, esk_stage stage, esk_arena *arena,
                               esk_arena *scratch, esk_error *error) {
    esk_grid strip = esk_strip_at(&bake->strips, index);
    strip.progress = esk_stage_progress(&stage);
    ESK_TRY(esk_find_corners(&bake->survey, &strip, bake->corners, scratch, error));
    const size_t count = (size_t)strip.nx * (size_t)strip.ny;
    for (size_t n = 0; n < count; n++)
        bake->is_present[bake->corners[n]] = true;

    uLongf size = compressBound((uLong)count);
    uint8_t *bytes;
    ESK_TAKE(bytes, size, scratch, error);
    if (compress2(bytes, &size, bake->corners, (uLong)count, Z_BEST_SPEED) != Z_OK)
        return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while compressing");
    bake->packed[index] = (packed_corners){esk_arena_copy(arena, bytes, size, error), size};
    return bake->packed[index].bytes ? ESK_OK : ESK_ERROR_MEMORY;
}

static esk_status survey_corners(esk_tile_bake *bake, esk_progress progress, esk_arena *arena, esk_error *error) {
    esk_stage fitting = {progress, 0, FITTED_SHARE}, finding = {progress, FITTED_SHARE, SURVEYED_SHARE};
    esk_grid window = bake->job->window;
    window.progress = esk_stage_progress(&fitting);
    if (bake->survey.height)
        ESK_TRY(esk_fit_map_style(bake->job->world, &window, &bake->survey.subject.style, error));

    bake->strips = esk_cut_strips(&bake->job->window, 4);
    ESK_TAKE(bake->packed, (size_t)bake->strips.count, arena, error);
    ESK_TAKE(bake->corners, (size_t)window.nx * (size_t)(bake->strips.rows + 1), arena, error);
    esk_status status = ESK_OK;
    for (int64_t index = 0; index < bake->strips.count && status == ESK_OK; index++) {
        esk_arena scratch = {.memory = arena->memory};
        const esk_stage stage =
            esk_stage_of(esk_stage_progress(&finding), (double)index, 1, (double)bake->strips.count);
        status = survey_strip(bake, index, stage, arena, &scratch, error);
        esk_arena_clear(&scratch);
    }
    return status;
}

static char *put_tile_number(char *end, int number) {
    if (number >= 10)
        end = put_tile_number(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

/// `north` is the corners along the row's north side, which those of its south side follow.
static esk_status write_tile_row(esk_tile_bake *bake, int layer, const bool *is_called, const uint8_t *north, int row,
                                 esk_error *error) {
    const esk_grid *window = &bake->job->window;
    const uint8_t *south = north + window->nx;
    const int64_t j = window->j0 + bake->map.height - row;
    char *end = bake->line;
    for (int x = 0; x < bake->map.width; x++) {
        const uint8_t corners[] = {north[x], north[x + 1], south[x], south[x + 1]};
        const bool has_tile =
            is_called[corners[0]] || is_called[corners[1]] || is_called[corners[2]] || is_called[corners[3]];
        end = put_tile_number(end, has_tile ? esk_choose_tile(&bake->survey, layer, corners, window->i0 + x, j) : 0);
        *end++ = ',';
    }
    end -= row + 1 == bake->map.height;
    *end++ = '\n';
    return esk_output_write(bake->file, bake->line, (size_t)(end - bake->line), error);
}

static esk_status write_layer_tiles(esk_tile_bake *bake, int layer, const bool *is_called, esk_stage stage,
                                    esk_error *error) {
    const size_t width = (size_t)bake->job->window.nx;
    for (int index = 0, row = 0; index < bake->strips.count; index++) {
        ESK_TRY(esk_tell_progress(esk_stage_progress(&stage), index / (double)bake->strips.count, error));
        uLongf size = (uLongf)(width * (size_t)bake->strips.rows);
        if (uncompress(bake->corners + width, &size, bake->packed[index].bytes, (uLong)bake->packed[index].size) !=
            Z_OK)
            return ESK_FAIL(error, ESK_ERROR_MEMORY, "out of memory while decompressing");
        for (size_t first = index == 0 ? width : 0; first < size; first += width)
            ESK_TRY(write_tile_row(bake, layer, is_called, bake->corners + first, row++, error));
        memcpy(bake->corners, bake->corners + size, width);
    }
    return ESK_OK;
}

/// A layer that no corner calls for is left out.
static esk_status write_tile_layers(esk_tile_bake *bake, esk_text *text, esk_progress progress, esk_error *error) {
    const int last = bake->survey.terrain_count + ESK_DETAILS_LAYER;
    for (int layer = 0, id = 1; layer <= last; layer++) {
        bool is_called[UINT8_MAX + 1], is_needed = false;
        for (int corner = 0; corner <= UINT8_MAX; corner++)
            is_needed |= is_called[corner] =
                bake->is_present[corner] && esk_calls_for_layer(&bake->survey, layer, corner);
        if (!is_needed)
            continue;
        bake->format->begin_layer(text, &bake->map, id++, layer < last ? bake->survey.terrains[layer].name : "details");
        ESK_TRY(esk_flush_text(text, bake->file));
        ESK_TRY(write_layer_tiles(bake, layer, is_called, esk_stage_of(progress, layer, 1, last + 1), error));
        esk_say(text, "%s", bake->format->layer_ending);
    }
    esk_say(text, "%s", bake->format->ending);
    return esk_flush_text(text, bake->file);
}

static esk_status write_map_file(esk_tile_bake *bake, esk_progress progress, esk_arena *arena, esk_error *error) {
    const esk_grid *window = &bake->job->window;
    const esk_world_info *info = esk_world_describe(bake->job->world);
    const esk_vertex origin = esk_window_origin(window);
    const esk_decimal step = esk_decimal_of(window->step), x = esk_decimal_of(origin.x), y = esk_decimal_of(origin.y);
    char seed[24];
    (void)snprintf(seed, sizeof seed, "%" PRIu64, info->seed);
    const esk_tile_property properties[] = {
        {"step", "float", step.text},    {"west", "float", x.text}, {"south", "float", y.text},
        {"world", "string", info->name}, {"seed", "string", seed},  {"fingerprint", "string", info->fingerprint},
    };
    bake->map = (esk_tile_map){
        .width = window->nx - 1,
        .height = window->ny - 1,
        .sheet = esk_last_part(bake->sheet->path),
        .terrains = bake->survey.terrains,
        .columns = ESK_SPRITE_COLUMNS,
        .rows = bake->survey.terrain_count + ESK_DETAILS_LAYER,
        .free_layer_id = bake->survey.terrain_count + ESK_DETAILS_LAYER + 2,
        .properties = properties,
        .property_count = ESK_COUNT(properties),
    };
    ESK_TAKE(bake->line, (size_t)window->nx * sizeof "9999", arena, error);
    esk_text text = {.arena = arena, .error = error};
    bake->format->begin(&text, &bake->map);
    bake->map.properties = NULL;
    esk_stage writing = {progress, SURVEYED_SHARE, 1};
    return write_tile_layers(bake, &text, esk_stage_progress(&writing), error);
}

esk_status esk_write_tile_map(esk_tile_bake *bake, esk_progress progress, esk_error *error) {
    esk_arena arena = {.memory = bake->job->arena.memory};
    esk_status status = write_sprite_sheet(bake, &arena, error);
    if (status == ESK_OK)
        status = survey_corners(bake, progress, &arena, error);
    if (status == ESK_OK)
        status = write_map_file(bake, progress, &arena, error);
    esk_arena_clear(&arena);
    return status;
}
