// The folder becomes a list of ordinary outputs. Once they are baked, their range is known, and the scene and the notes
// join the same job, so that all of them appear together.
#include "export/bake_target.h"

#include "export/bake.h"
#include "export/bake_rasters.h"
#include "export/target.h"
#include "formats/folders.h"
#include "formats/png_writer.h"
#include "formats/raster.h"
#include "scene/map_subject.h"
#include "scene/window.h"
#include "world/world.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define NOTES_NAME "import.txt"
#define FLAT_NORMALS_SIDE 4

static const char *const target_features[] = {"rivers", "lakes", "trees", "roads", "buildings"};

typedef struct target_bake {
    const esk_world *world;
    const esk_target_kind *kind;
    const char *folder; ///< With a slash after it.
    esk_arena arena;
    ESK_ARRAY(esk_output) outputs;
    size_t own_count;  ///< Those of the target, which the caller's others follow.
    size_t map_output; ///< The one that is drawn as a map; 0 for none.
} target_bake;

/// A recipe may use a special name for something else, which is then left out.
static bool has_special_layer(const esk_world *world, const char *name) {
    const esk_layer *layer = esk_world_find_layer(world, name, NULL);
    if (layer && strcmp(name, "biome") == 0)
        return layer->kind == ESK_KIND_CATEGORY && layer->class_count <= ESK_MAX_WEIGHTS;
    return layer && (strcmp(name, "color") == 0 ? layer->kind == ESK_KIND_COLOR : esk_holds_amounts(layer));
}

static esk_status add_target_output(target_bake *bake, esk_output output, const char *extension, esk_error *error) {
    output.path = esk_arena_print(&bake->arena, error, "%s%s%s", bake->folder, output.path, extension);
    if (!output.path)
        return ESK_ERROR_MEMORY;
    ESK_PUSH(bake->outputs, &bake->arena, error, output);
    return ESK_OK;
}

static esk_status list_target_rasters(target_bake *bake, const char *heights, esk_error *error) {
    for (size_t n = 0; n < ESK_MOST_TARGET_RASTERS && bake->kind->rasters[n].path; n++) {
        esk_output output = bake->kind->rasters[n];
        if (output.layer && !has_special_layer(bake->world, output.layer)) {
            if (!bake->kind->needs_color || strcmp(output.layer, "color") != 0)
                continue;
            bake->map_output = bake->outputs.count;
            output.layer = NULL;
        }
        output.layer = output.layer ? output.layer : heights;
        ESK_TRY(add_target_output(bake, output, "", error));
    }
    return ESK_OK;
}

/// Engines read points as a table, and maps as geometry.
static esk_status list_target_features(target_bake *bake, esk_error *error) {
    for (size_t n = 0; n < ESK_COUNT(target_features); n++) {
        const esk_layer *layer = esk_layer_of_kind(bake->world, target_features[n], ESK_KIND_FEATURES);
        if (!layer)
            continue;
        const bool is_table = layer->shape == ESK_SHAPE_POINT && !bake->kind->usual_epsg;
        ESK_TRY(add_target_output(bake, (esk_output){.layer = layer->name, .path = layer->name},
                                  is_table ? ".csv" : ".geojson", error));
    }
    return ESK_OK;
}

static esk_status check_target_request(const target_bake *bake, const esk_bake_request *request, esk_error *error) {
    const esk_output *first = request->outputs;
    const char *title = bake->kind->title;
    if (!first->path || !*first->path)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the folder for %s has no name", title);
    if (first->encoding != ESK_ENCODING_USUAL || first->is_south_first)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s settles the encodings and the row order itself", title);
    if (request->has_range && bake->kind->stretches_heights)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s stretches the heights itself, so it takes no range", title);
    const esk_earth_place place = request->place;
    if (!bake->kind->usual_epsg && (place.epsg != 0 || place.easting != 0 || place.northing != 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a terrain for %s has no place on the Earth; one for QGIS has",
                        title);
    const esk_layer *heights = esk_world_find_layer(bake->world, first->layer ? first->layer : "height", error);
    if (!heights)
        return ESK_ERROR_ARGUMENT;
    if (!esk_holds_amounts(heights))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s needs a field of heights, and '%s' is not one", title,
                        heights->name);
    return ESK_OK;
}

/// Replaces the request's first output with the target's own.
static esk_status list_target_outputs(target_bake *bake, esk_bake_request *request, esk_error *error) {
    const char *folder = request->outputs->path;
    bake->folder =
        esk_arena_print(&bake->arena, error, "%s%s", folder, esk_is_separator(folder[strlen(folder) - 1]) ? "" : "/");
    if (!bake->folder)
        return ESK_ERROR_MEMORY;
    ESK_TRY(list_target_rasters(bake, request->outputs->layer, error));
    if (!request->omits_features)
        ESK_TRY(list_target_features(bake, error));
    bake->own_count = bake->outputs.count;
    for (size_t n = 1; n < request->output_count; n++)
        ESK_PUSH(bake->outputs, &bake->arena, error, request->outputs[n]);
    request->outputs = bake->outputs.items, request->output_count = bake->outputs.count;
    request->has_contours = request->has_scale_bar = request->has_legend = false;
    request->omits_labels = true;
    request->place.epsg = request->place.epsg ? request->place.epsg : bake->kind->usual_epsg;
    return ESK_OK;
}

/// A centred window's is 0, whatever the rounding.
static double middle_of(double start, double length) {
    const double middle = start + length / 2;
    return fabs(middle) > 4 * DBL_EPSILON * length ? middle : 0;
}

static esk_target_facts facts_of(const esk_file_job *job) {
    const target_bake *bake = job->context;
    const esk_grid *window = &job->window;
    const esk_tiling tiling = job->request.tiling;
    const esk_vertex origin = esk_window_origin(window);
    const esk_grid tile = esk_tile_at(window, tiling, 0);
    const double width = (window->nx - 1) * window->step, length = (window->ny - 1) * window->step;
    const esk_file_report *heights = &job->reports[0];
    return (esk_target_facts){
        .window = window,
        .west = origin.x,
        .south = origin.y,
        .north = origin.y + length,
        .width = width,
        .length = length,
        .middle_x = middle_of(origin.x, width),
        .middle_y = middle_of(origin.y, length),
        .tiling = tiling,
        .tile_sides = {tile.nx, tile.ny},
        .first_tile = tiling.columns * tiling.rows > 1 ? "_x0_y0" : "",
        .range = heights->range_source == ESK_RANGE_UNUSED ? heights->values : heights->range,
        .place = job->request.place,
        .has_biome = has_special_layer(job->world, "biome"),
        .has_color = has_special_layer(job->world, "color"),
        .layers = job->layers,
        .layer_count = bake->own_count,
    };
}

static esk_status open_companion(esk_file_job *job, const char *name, const char *encoding, esk_file_report **report,
                                 esk_output_file **file, esk_error *error) {
    const target_bake *bake = job->context;
    ESK_TAKE(*report, 1, &job->arena, error);
    **report = (esk_file_report){.path = esk_arena_print(&job->arena, error, "%s%s", bake->folder, name),
                                 .layer = job->reports[0].layer,
                                 .contents = ESK_CONTENTS_OTHER,
                                 .encoding = encoding};
    ESK_TRY(esk_add_file(job, (*report)->path, *report, file, error));
    return esk_output_open(*file, 0, &job->arena, error);
}

static esk_status write_flat_normals(esk_file_job *job, const char *name, esk_error *error) {
    esk_file_report *report;
    esk_output_file *file;
    ESK_TRY(open_companion(job, name, "level normal map", &report, &file, error));
    const esk_png_layout layout = {.width = FLAT_NORMALS_SIDE,
                                   .height = FLAT_NORMALS_SIDE,
                                   .strip_rows = FLAT_NORMALS_SIDE,
                                   .pixel = ESK_PNG_RGB8};
    esk_png_writer *writer = NULL;
    esk_status status = esk_png_begin(&layout, file, NULL, &job->arena, &writer, error);
    for (int n = 0; status == ESK_OK && n < 3 * FLAT_NORMALS_SIDE * FLAT_NORMALS_SIDE; n++)
        esk_png_strip(writer)[n] = n % 3 == 2 ? 255 : 128;
    if (status == ESK_OK)
        status = esk_png_write_strip(writer, FLAT_NORMALS_SIDE, error);
    esk_png_release(writer);
    return status;
}

static esk_status write_scene(esk_file_job *job, const esk_target_facts *facts, esk_error *error) {
    const target_bake *bake = job->context;
    if (job->reports[0].not_finite > 0 && !bake->kind->takes_voids)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s needs ground everywhere, and '%s' has NaN or infinite samples",
                        bake->kind->title, job->reports[0].layer);
    esk_file_report *report;
    esk_output_file *file;
    ESK_TRY(open_companion(job, bake->kind->scene, "world file", &report, &file, error));
    esk_text xml = {.arena = &job->arena, .error = error};
    bake->kind->say_scene(&xml, facts);
    return esk_flush_text(&xml, file);
}

/// Lists the files that the target's own notes may have passed over.
static void note_contents(const esk_file_job *job, esk_text *text) {
    const target_bake *bake = job->context;
    esk_say(text, "\nThe folder has:\n");
    for (size_t n = 0; n < bake->own_count; n++) {
        const esk_file_report *report = &job->reports[n];
        const char *name = report->path + strlen(bake->folder), *extension = strrchr(name, '.');
        const bool is_several = report->contents == ESK_CONTENTS_RASTER &&
                                (esk_holds_weights(&job->request.outputs[n]) || facts_of(job).first_tile[0]);
        char pattern[32];
        (void)snprintf(pattern, sizeof pattern, "%.*s%s%s", (int)(extension - name), name, is_several ? "*" : "",
                       extension);
        esk_say(text, "    %-16s %s, %s\n", pattern, report->layer, report->encoding);
    }
}

/// Files with names such as the target's own have, that this export does not write.
typedef struct stray_files {
    esk_file_job *job;
    size_t count;
    esk_path first; ///< In the order of bytes.
} stray_files;

/// Whether a name is `stem`, perhaps with a suffix such as "_snow" or "_x0_y0", and then `extension`.
static bool is_named_after(const char *name, const char *stem, const char *extension) {
    const size_t length = strcspn(stem, ".");
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, extension) == 0 && strncmp(name, stem, length) == 0 &&
           (name + length == dot || name[length] == '_');
}

static bool count_if_stray(void *context, const char *name) {
    stray_files *strays = context;
    const target_bake *bake = strays->job->context;
    bool is_like_ours = false;
    for (const esk_output *own = bake->kind->rasters; own < bake->kind->rasters + ESK_MOST_TARGET_RASTERS; own++)
        is_like_ours |= own->path && is_named_after(name, own->path, strrchr(own->path, '.'));
    for (size_t n = 0; n < ESK_COUNT(target_features); n++)
        is_like_ours |=
            is_named_after(name, target_features[n], ".csv") || is_named_after(name, target_features[n], ".geojson");
    esk_path path;
    (void)snprintf(path.text, sizeof path.text, "%s%s", bake->folder, name);
    if (is_like_ours && !esk_is_claimed(strays->job, path.text) &&
        (strays->count++ == 0 || strcmp(name, strays->first.text) < 0))
        (void)snprintf(strays->first.text, sizeof strays->first.text, "%s", name);
    return false;
}

/// An earlier export's tiles or masks could be imported by mistake. They may have been painted on, so they stay.
static void note_strays(esk_file_job *job, esk_text *text) {
    stray_files strays = {.job = job};
    esk_folder_has(((const target_bake *)job->context)->folder, count_if_stray, &strays);
    if (strays.count == 1)
        esk_say(text, "\n%s was there before, and is no part of this export.\n", strays.first.text);
    else if (strays.count > 1)
        esk_say(text, "\n%s and %zu more were there before, and are no part of this export.\n", strays.first.text,
                strays.count - 1);
}

static esk_status write_notes(esk_file_job *job, const esk_target_facts *facts, esk_error *error) {
    const target_bake *bake = job->context;
    esk_import_notes notes = {.text = {.arena = &job->arena, .error = error}};
    esk_say(&notes.text, "A terrain for %s: %dx%d samples, %s m apart, with heights from %s to %s m.\n\n",
            bake->kind->title, job->window.nx, job->window.ny, esk_decimal_to(job->window.step, FLT_DIG).text,
            esk_decimal_to(job->reports[0].values.low, FLT_DIG).text,
            esk_decimal_to(job->reports[0].values.high, FLT_DIG).text);
    bake->kind->note(&notes, facts);
    note_contents(job, &notes.text);
    note_strays(job, &notes.text);

    esk_file_report *report;
    esk_output_file *file;
    ESK_TRY(notes.text.status);
    ESK_TRY(open_companion(job, NOTES_NAME, "instructions", &report, &file, error));
    report->instructions = notes.text.bytes;
    report->settings = notes.settings.items, report->setting_count = notes.settings.count;
    return esk_flush_text(&notes.text, file);
}

static esk_status bake_target_files(esk_file_job *job, esk_error *error) {
    const target_bake *bake = job->context;
    int sides[2];
    ESK_TRY(esk_fit_target(bake->kind, job->request.tiling, &job->window, sides, error));
    if (sides[0] != job->window.nx || sides[1] != job->window.ny)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "%s does not take %dx%d samples; the next size is %dx%d",
                        bake->kind->title, job->window.nx, job->window.ny, sides[0], sides[1]);
    if (bake->kind->stretches_heights)
        job->reports[0].range_source = ESK_RANGE_MEASURED;
    if (bake->map_output > 0)
        job->reports[bake->map_output].contents = ESK_CONTENTS_MAP;
    ESK_TRY(esk_bake_outputs(job, error));

    const esk_target_facts facts = facts_of(job);
    if (bake->kind->flat_normals)
        ESK_TRY(write_flat_normals(job, bake->kind->flat_normals, error));
    if (bake->kind->scene)
        ESK_TRY(write_scene(job, &facts, error));
    return write_notes(job, &facts, error);
}

static esk_status bake_into_folder(target_bake *bake, const esk_grid *window, esk_bake_request request,
                                   esk_error *error) {
    ESK_TRY(esk_settle_target(request.target, &request.tiling, &bake->kind, error));
    ESK_TRY(check_target_request(bake, &request, error));
    ESK_TRY(list_target_outputs(bake, &request, error));
    esk_made_folders made;
    esk_status status = esk_make_output_folders(bake->folder, &made, error);
    if (status == ESK_OK)
        status = esk_run_file_job(bake->world, window, &request, bake_target_files, bake, error);
    if (status != ESK_OK)
        esk_unmake_folders(&made);
    return status;
}

esk_status esk_bake_for_target(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                               esk_error *error) {
    esk_grid settled;
    ESK_TRY(esk_read_window(window, &settled, error));
    ESK_TRY(esk_check_square_cells(&settled, "a target", error));
    target_bake bake = {.world = world, .arena.memory = esk_world_memory(world)};
    const esk_status status = bake_into_folder(&bake, window, *request, error);
    esk_arena_clear(&bake.arena);
    return status;
}
