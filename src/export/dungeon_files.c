// A dungeon as files: text, JSON, a picture, or a map for Tiled.
#include "base/float_mode.h"
#include "base/suggest.h"
#include "export/dungeon_art.h"
#include "formats/tile_map.h"
#include "places/dungeon.h"
#include "scene/window.h"

#include <esker/io.h>

#include <inttypes.h>
#include <string.h>

/// It rises when a member of the JSON changes its meaning or goes.
#define DUNGEON_JSON_VERSION 1

/// Unless told, a cell has this many pixels, or fewer so that the picture has at most the second figure a side.
#define USUAL_CELL_PIXELS 20
#define USUAL_PICTURE_SIDE 4096

typedef struct dungeon_job dungeon_job;

typedef struct dungeon_format {
    const char *extension, *encoding;
    esk_status (*write)(dungeon_job *job, esk_output_file *file);
} dungeon_format;

struct dungeon_job {
    const esk_dungeon *dungeon;
    esk_dungeon_files request;
    esk_arena arena;
    esk_error *error;
    esk_progress progress; ///< Of the file being written.
    char *line;            ///< Room for a row in any format.

    // A map for Tiled is followed by its sheet.
    size_t count;
    esk_output_file files[2 * ESK_MAX_OUTPUTS];
    const dungeon_format *formats[2 * ESK_MAX_OUTPUTS];
};

static const char *symbols_of_row(const dungeon_job *job, int y) {
    const esk_floor_plan *plan = &job->dungeon->plan;
    for (int x = 0; x < plan->width; x++)
        job->line[x] = esk_cell_symbol((esk_cell)plan->cells[y * plan->width + x]);
    job->line[plan->width] = '\0';
    return job->line;
}

static esk_status write_dungeon_text(dungeon_job *job, esk_output_file *file) {
    esk_text text = {.arena = &job->arena, .error = job->error};
    for (int y = 0; y < job->dungeon->plan.height; y++) {
        esk_say(&text, "%s\n", symbols_of_row(job, y));
        ESK_TRY(esk_flush_text(&text, file));
    }
    return ESK_OK;
}

static esk_status write_dungeon_json(dungeon_job *job, esk_output_file *file) {
    const esk_dungeon *dungeon = job->dungeon;
    esk_dungeon_figures figures = ESK_DUNGEON_FIGURES_DEFAULT;
    ESK_TRY(esk_measure_dungeon(dungeon, &figures, job->error));
    esk_text json = {.arena = &job->arena, .error = job->error};
    esk_say(&json,
            "{\n  \"format\": \"esker dungeon\",\n  \"version\": %d,\n  \"style\": \"%s\",\n  \"seed\": \"%" PRIu64
            "\",\n  \"width\": %d,\n  \"height\": %d,\n  \"entrance\": [%d, %d],\n  \"exit\": [%d, %d],\n",
            DUNGEON_JSON_VERSION, esk_dungeon_style_name(dungeon->options->style), dungeon->options->seed,
            dungeon->plan.width, dungeon->plan.height, dungeon->entrance.x, dungeon->entrance.y, dungeon->exit.x,
            dungeon->exit.y);
    esk_say(
        &json,
        "  \"figures\": {\"open_cells\": %d, \"doors\": %d, \"path_length\": %d, \"loops\": %d, \"dead_ends\": %d},\n"
        "  \"rooms\": [",
        figures.open_cells, figures.doors, figures.path_length, figures.loops, figures.dead_ends);
    for (size_t n = 0; n < dungeon->room_count; n++) {
        const esk_room room = dungeon->rooms[n];
        esk_say(&json, "%s\n    {\"x\": %d, \"y\": %d, \"width\": %d, \"height\": %d}", n > 0 ? "," : "", room.x,
                room.y, room.width, room.height);
        ESK_TRY(esk_flush_text(&json, file));
    }
    esk_say(&json, "\n  ],\n  \"rows\": [");
    for (int y = 0; y < dungeon->plan.height; y++) {
        esk_say(&json, "%s\n    \"%s\"", y > 0 ? "," : "", symbols_of_row(job, y));
        ESK_TRY(esk_flush_text(&json, file));
    }
    esk_say(&json, "\n  ]\n}\n");
    return esk_flush_text(&json, file);
}

static esk_status write_dungeon_picture(dungeon_job *job, esk_output_file *file) {
    esk_arena arena = {.memory = job->arena.memory};
    esk_artwork art = {.arena = &arena, .error = job->error};
    const esk_page page = esk_draw_dungeon(job->dungeon, job->request.cell_pixels, &art);
    const esk_status status = esk_write_artwork(&art, page, file, NULL, job->progress);
    esk_arena_clear(&arena);
    return status;
}

static esk_status write_dungeon_sheet(dungeon_job *job, esk_output_file *file) {
    esk_artwork art = {.arena = &job->arena, .error = job->error};
    const esk_page page = esk_draw_dungeon_tiles(&art);
    return esk_write_artwork(&art, page, file, NULL, job->progress);
}

static int tile_of_cell(const esk_floor_plan *plan, int x, int y) {
    const uint8_t *cell = &plan->cells[y * plan->width + x];
    if (*cell == ESK_CELL_WALL && y + 1 < plan->height && cell[plan->width] != ESK_CELL_WALL)
        return ESK_TILE_WALL_FACE;
    if (*cell == ESK_CELL_DOOR && esk_is_side_door(plan, x, y))
        return ESK_TILE_SIDE_DOOR;
    return *cell <= ESK_CELL_EXIT ? *cell : ESK_CELL_FLOOR;
}

/// Walls have a layer of their own, for a game to collide with.
static esk_status write_dungeon_layer(dungeon_job *job, bool is_of_walls, esk_output_file *file) {
    _Static_assert(ESK_DUNGEON_TILES <= 9, "each tile's number is one digit");
    const esk_floor_plan *plan = &job->dungeon->plan;
    for (int y = 0; y < plan->height; y++) {
        char *end = job->line;
        for (int x = 0; x < plan->width; x++) {
            const bool is_wall = plan->cells[y * plan->width + x] == ESK_CELL_WALL;
            *end++ = (char)(is_wall == is_of_walls ? '1' + tile_of_cell(plan, x, y) : '0');
            *end++ = ',';
        }
        end -= y + 1 == plan->height;
        *end++ = '\n';
        ESK_TRY(esk_output_write(file, job->line, (size_t)(end - job->line), job->error));
    }
    return ESK_OK;
}

static esk_status write_dungeon_tile_map(dungeon_job *job, esk_output_file *file) {
    const esk_dungeon *dungeon = job->dungeon;
    const esk_tile_map_format *format = esk_tile_map_format_for(file);
    char seed[24];
    (void)snprintf(seed, sizeof seed, "%" PRIu64, dungeon->options->seed);
    const esk_tile_property properties[] = {
        {"style", "string", esk_dungeon_style_name(dungeon->options->style)},
        {"seed", "string", seed},
    };
    const esk_tile_map map = {.width = dungeon->plan.width,
                              .height = dungeon->plan.height,
                              .sheet = esk_last_part(file[1].path),
                              .columns = ESK_DUNGEON_TILES,
                              .rows = 1,
                              .free_layer_id = 3,
                              .properties = properties,
                              .property_count = ESK_COUNT(properties)};
    esk_text text = {.arena = &job->arena, .error = job->error};
    format->begin(&text, &map);
    for (int id = 1; id <= 2; id++) {
        format->begin_layer(&text, &map, id, id == 1 ? "floor" : "walls");
        ESK_TRY(esk_flush_text(&text, file));
        ESK_TRY(write_dungeon_layer(job, id == 2, file));
        esk_say(&text, "%s", format->layer_ending);
    }
    esk_say(&text, "%s", format->ending);
    return esk_flush_text(&text, file);
}

static const dungeon_format sheet_format = {".png", "sprite sheet", write_dungeon_sheet};
static const dungeon_format dungeon_formats[] = {
    {".txt", "text", write_dungeon_text},
    {".json", "JSON", write_dungeon_json},
    {".png", "8-bit RGB PNG", write_dungeon_picture},
    {".svg", "SVG", write_dungeon_picture},
    {".tmx", "Tiled map in XML", write_dungeon_tile_map},
    {".tmj", "Tiled map in JSON", write_dungeon_tile_map},
};

static esk_status locate_dungeon_file(dungeon_job *job, const char *path) {
    esk_output_file *file = &job->files[job->count];
    ESK_TRY(esk_output_locate(file, path, &job->arena, job->error));
    for (size_t n = 0; n < job->count; n++)
        if (esk_digest_equal(esk_output_place(&job->files[n]), esk_output_place(file)))
            return ESK_FAIL(job->error, ESK_ERROR_ARGUMENT, "cannot write '%s': it is the same file as '%s'", path,
                            job->files[n].path);
    job->count++;
    return ESK_OK;
}

static esk_status settle_cell_pixels(dungeon_job *job) {
    const int cells = ESK_MAX(job->dungeon->plan.width, job->dungeon->plan.height) + 2 * ESK_PLAN_MARGIN;
    int *pixels = &job->request.cell_pixels;
    if (*pixels == 0)
        *pixels = ESK_MIN(ESK_MAX(USUAL_PICTURE_SIDE / cells, 1), USUAL_CELL_PIXELS);
    if (*pixels < 0 || *pixels > ESK_MAX_ARTWORK_SIDE / cells)
        return ESK_FAIL(job->error, *pixels < 0 ? ESK_ERROR_ARGUMENT : ESK_ERROR_LIMIT,
                        "a cell of this dungeon may have 1 to %d pixels, not %d: a picture's limit is %d a side",
                        ESK_MAX_ARTWORK_SIDE / cells, *pixels, ESK_MAX_ARTWORK_SIDE);
    return ESK_OK;
}

static esk_status add_dungeon_file(dungeon_job *job, const char *path) {
    ESK_TRY(locate_dungeon_file(job, path));
    const esk_output_file *file = &job->files[job->count - 1];
    const char *extension = esk_output_extension(file);
    const dungeon_format *format = !extension && file->is_stream ? &dungeon_formats[0] : NULL;
    for (size_t n = 0; extension && n < ESK_COUNT(dungeon_formats); n++)
        if (esk_same_but_for_case(extension, dungeon_formats[n].extension))
            format = &dungeon_formats[n];
    if (!format)
        return ESK_FAIL(job->error, ESK_ERROR_ARGUMENT,
                        "cannot write '%s': a dungeon's file ends in .txt, .json, .png, .svg, .tmx or .tmj", path);
    job->formats[job->count - 1] = format;
    if (format->write != write_dungeon_tile_map)
        return format->write == write_dungeon_picture ? settle_cell_pixels(job) : ESK_OK;
    job->formats[job->count] = &sheet_format;
    const char *sheet = esk_arena_print(&job->arena, job->error, "%s.png", path);
    return sheet ? locate_dungeon_file(job, sheet) : ESK_ERROR_MEMORY;
}

static esk_status write_dungeon_files(dungeon_job *job) {
    const esk_dungeon_files *request = &job->request;
    if (!request->paths || request->path_count == 0 || request->path_count > ESK_MAX_OUTPUTS)
        return ESK_FAIL(job->error, ESK_ERROR_ARGUMENT, "a dungeon goes to 1 to %d files at once, not %zu",
                        ESK_MAX_OUTPUTS, request->paths ? request->path_count : 0);
    for (size_t n = 0; n < request->path_count; n++)
        ESK_TRY(add_dungeon_file(job, request->paths[n]));
    ESK_TAKE(job->line, 2 * (size_t)job->dungeon->plan.width + 1, &job->arena, job->error);
    esk_output_file *all[ESK_COUNT(job->files)];
    for (size_t n = 0; n < job->count; n++) {
        esk_stage stage = esk_stage_of(request->progress, (double)n, 1, (double)job->count);
        job->progress = esk_stage_progress(&stage);
        all[n] = &job->files[n];
        ESK_TRY(esk_output_open(all[n], 0, &job->arena, job->error));
        ESK_TRY(job->formats[n]->write(job, all[n]));
        ESK_TRY(esk_tell_progress(job->progress, 1, job->error));
    }
    return esk_output_commit(all, job->count, job->error);
}

esk_status esk_write_dungeon(const esk_dungeon *dungeon, const esk_dungeon_files *files, esk_error *error) {
    if (!dungeon)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the dungeon is NULL");
    dungeon_job job = {.dungeon = dungeon,
                       .request = ESK_DUNGEON_FILES_DEFAULT,
                       .arena.memory = esk_dungeon_memory(dungeon),
                       .error = error};
    ESK_TRY(esk_read_sized(files, &job.request, sizeof job.request, "esk_dungeon_files", error));
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = write_dungeon_files(&job);
    esk_float_mode_leave(mode);
    for (size_t n = 0; n < job.count; n++) {
        const esk_file_report report = {.path = job.files[n].path,
                                        .layer = "dungeon",
                                        .contents = ESK_CONTENTS_OTHER,
                                        .encoding = status == ESK_OK ? job.formats[n]->encoding : NULL,
                                        .bytes = job.files[n].size};
        esk_output_discard(&job.files[n]);
        if (status == ESK_OK && job.request.written)
            job.request.written(job.request.user, &report);
    }
    esk_arena_clear(&job.arena);
    return status;
}
