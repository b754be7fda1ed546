// What a search found, as files: each recipe, and a contact sheet of their maps.
#include "base/float_mode.h"
#include "base/maths.h"
#include "export/job.h"
#include "export/panel.h"
#include "formats/plain_files.h"
#include "search/appraisal.h"
#include "world/world.h"

#include <esker/io.h>

#include <inttypes.h>
#include <string.h>

/// In pixels: a map's longer side, the paper around it, and the caption under it.
#define THUMBNAIL_SIDE 257
#define SHEET_GAP 12
#define CAPTION_HEIGHT 24
#define CAPTION_SIZE 13

typedef struct found_job {
    const esk_world *world;
    const esk_findings *findings;
    esk_found_files request;
    esk_grid window;
    esk_arena arena;
    esk_font *font;
    esk_output_file files[ESK_MAX_FINDINGS + 1]; ///< The recipes, and then any sheet.
    size_t file_count;
} found_job;

typedef struct contact_sheet {
    int columns, width, height;
    esk_grid map; ///< The window of each thumbnail.
    uint8_t *rgb, *thumbnail;
} contact_sheet;

static esk_status locate_found_files(found_job *job, esk_error *error) {
    const esk_found_files *request = &job->request;
    if (request->recipe_count > ESK_MAX_FINDINGS || (request->recipe_count > 0 && !request->recipes))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "there must be a path for each of at most %d recipes",
                        ESK_MAX_FINDINGS);
    const size_t recipes = job->findings ? ESK_MIN(request->recipe_count, job->findings->count) : request->recipe_count;
    for (size_t n = 0; n < recipes + (request->sheet != NULL); n++)
        ESK_TRY(esk_output_locate(&job->files[job->file_count++], n < recipes ? request->recipes[n] : request->sheet,
                                  &job->arena, error));
    for (size_t n = 0; n < recipes; n++) // One may replace the recipe that it came from.
        ESK_TRY(esk_spare_inputs(job->world, &job->files[n], error));
    if (!request->sheet)
        return ESK_OK;
    ESK_TRY(esk_spare_source(job->world, &job->files[recipes], error));
    return esk_world_find_layer(job->world, "height", error) ? ESK_OK : ESK_ERROR_ARGUMENT;
}

static esk_status draw_thumbnail(const found_job *job, const esk_finding *finding, const contact_sheet *sheet,
                                 esk_error *error) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = true, options.seed = finding->seed;
    options.overrides = finding->values, options.override_count = finding->value_count;
    esk_world *world;
    ESK_TRY(esk_world_derive(job->world, NULL, &options, &world, error));
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    esk_status status = esk_fit_map_style(world, &sheet->map, &style, error);
    if (status == ESK_OK)
        status = esk_draw_map(world, &sheet->map, &style, sheet->thumbnail, error);
    esk_world_destroy(world);
    return status;
}

static esk_status add_to_sheet(found_job *job, const contact_sheet *sheet, int index, esk_error *error) {
    const esk_finding *finding = &job->findings->items[index];
    const int width = sheet->map.nx, height = sheet->map.ny;
    const int left = SHEET_GAP + index % sheet->columns * (THUMBNAIL_SIDE + SHEET_GAP);
    const int top = SHEET_GAP + index / sheet->columns * (height + CAPTION_HEIGHT + SHEET_GAP);
    ESK_TRY(draw_thumbnail(job, finding, sheet, error));
    for (int row = 0; row < height; row++)
        memcpy(sheet->rgb + 3 * (size_t)((top + row) * sheet->width + left + (THUMBNAIL_SIDE - width) / 2),
               sheet->thumbnail + 3 * (size_t)(row * width), 3 * (size_t)width);

    char caption[64];
    (void)snprintf(caption, sizeof caption, "%d   seed %" PRIu64 "%s", index + 1, finding->seed,
                   finding->meets_goals ? "" : "   goals not met");
    esk_panel panel;
    ESK_TRY(esk_panel_init(&panel, (esk_rectangle){left, top + height, THUMBNAIL_SIDE, CAPTION_HEIGHT}, &job->arena,
                           error));
    esk_panel_write(&panel, job->font, CAPTION_SIZE, SHEET_GAP / 2, (CAPTION_HEIGHT + CAPTION_SIZE) / 2 - 1, caption);
    esk_panel_overlay(&panel, sheet->rgb, sheet->width, 0, sheet->height);
    return ESK_OK;
}

static esk_status write_contact_sheet(found_job *job, esk_output_file *file, esk_error *error) {
    const int count = (int)job->findings->count;
    contact_sheet sheet = {.columns = (int)ceil(sqrt(count)), .map = esk_resampled_window(job->window, THUMBNAIL_SIDE)};
    sheet.width = SHEET_GAP + sheet.columns * (THUMBNAIL_SIDE + SHEET_GAP);
    sheet.height =
        SHEET_GAP + (count + sheet.columns - 1) / sheet.columns * (sheet.map.ny + CAPTION_HEIGHT + SHEET_GAP);
    const size_t pixels = (size_t)sheet.width * (size_t)sheet.height;
    ESK_TAKE_RAW(sheet.rgb, 3 * pixels, &job->arena, error);
    ESK_TAKE_RAW(sheet.thumbnail, (size_t)3 * THUMBNAIL_SIDE * THUMBNAIL_SIDE, &job->arena, error);
    for (size_t n = 0; n < pixels; n++)
        esk_rgb_store(esk_rgb_of(ESK_PANEL_PAPER), sheet.rgb + 3 * n);
    ESK_TRY(esk_font_open(NULL, ESK_TYPEFACE_PLAIN, &job->font, error));
    esk_status status = ESK_OK;
    for (int n = 0; n < count && status == ESK_OK; n++)
        status = add_to_sheet(job, &sheet, n, error);
    ESK_TRY(esk_font_close(job->font, status, error));
    return esk_output_picture(file, sheet.width, sheet.height, sheet.rgb, &job->arena, error);
}

static esk_status write_found_files(found_job *job, esk_error *error) {
    ESK_TRY(locate_found_files(job, error));
    if (!job->findings || job->file_count == 0)
        return ESK_OK;
    esk_output_file *written[ESK_COUNT(job->files)];
    for (size_t n = 0; n < job->file_count; n++) {
        const bool is_sheet = job->request.sheet && n + 1 == job->file_count;
        const char *recipe = job->findings->items[is_sheet ? 0 : n].recipe;
        if (!recipe)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "these findings are dungeons, and not worlds");
        written[n] = &job->files[n];
        ESK_TRY(esk_output_open(written[n], 0, &job->arena, error));
        ESK_TRY(is_sheet ? write_contact_sheet(job, written[n], error)
                         : esk_output_write(written[n], recipe, strlen(recipe), error));
    }
    return esk_output_commit(written, job->file_count, error);
}

esk_status esk_write_findings(const esk_world *world, const esk_grid *window, const esk_findings *findings,
                              const esk_found_files *files, esk_error *error) {
    if (!world || !window || !files)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world, the window or the list of files is NULL");
    found_job job = {.world = world,
                     .findings = findings,
                     .request = ESK_FOUND_FILES_DEFAULT,
                     .arena = {.memory = esk_world_memory(world)}};
    ESK_TRY(esk_read_sized(files, &job.request, sizeof job.request, "esk_found_files", error));
    ESK_TRY(esk_read_surveyed_grid(window, &job.window, error));
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = write_found_files(&job, error);
    esk_float_mode_leave(mode);
    for (size_t n = 0; n < job.file_count; n++)
        esk_output_discard(&job.files[n]);
    esk_arena_clear(&job.arena);
    return status;
}
