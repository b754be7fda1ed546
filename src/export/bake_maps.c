// Baking maps to files, one after another.
#include "export/bake_maps.h"

#include "export/atlas.h"
#include "export/map_key.h"
#include "formats/artwork_file.h"
#include "formats/png_writer.h"
#include "formats/raster.h"
#include "scene/window.h"
#include "world/world.h"

/// The share of a map's progress that fitting its style stands for.
#define FITTING_SHARE 0.02

/// The share of an atlas's progress that comes before its file is written.
#define DRAWING_SHARE 0.8

/// On a shaded map, in ems: the radius of a hamlet's dot, what each rank adds, and the least town that needs none.
#define TOWN_DOT 0.19
#define TOWN_DOT_GROWTH 0.06
#define LEAST_BUILT_TOWN 1.6

static esk_status choose_map_style(esk_file_job *job, size_t output, esk_progress progress, esk_map_style *style,
                                   esk_error *error) {
    esk_file_report *report = &job->reports[output];
    esk_stage stage = esk_stage_of(progress, 0, FITTING_SHARE, 1);
    esk_grid window = job->window;
    window.progress = esk_stage_progress(&stage);
    style->layer = report->layer;
    style->has_contours = job->request.has_contours;
    style->contour_interval = job->request.contour_interval;
    ESK_TRY(esk_fit_map_style(job->world, &window, style, error));
    report->contour_interval = style->has_contours ? style->contour_interval : 0;

    // The recipe's range leaves headroom for an export, which would only dull a picture.
    if (report->range_source == ESK_RANGE_GIVEN)
        style->range = report->range;
    else
        report->range_source = ESK_RANGE_MEASURED;
    report->range = style->range;
    if (!esk_holds_amounts(job->layers[output])) {
        report->range_source = ESK_RANGE_UNUSED;
        report->range = (esk_interval){0, 0};
    }
    return ESK_OK;
}

static esk_frame frame_of_panel(const esk_panel *panel) {
    const esk_rectangle place = panel->place;
    return (esk_frame){place.x, place.y, place.x + place.width, place.y + place.height};
}

/// Dots and names for the towns, clear of the key.
static esk_status label_shaded_map(const esk_map_key *key, esk_progress progress, esk_artwork *art, bool *has_names) {
    esk_map_subject subject = *key->subject;
    esk_stage stage = {progress, FITTING_SHARE, FITTING_SHARE};
    subject.window.progress = esk_stage_progress(&stage);
    const double em = esk_key_text_size(&subject.window);
    esk_label_look look = {key->font, key->font, em, 0x1e1a16, 0xfffcf2, .least_built = LEAST_BUILT_TOWN * em};
    for (int rank = 0; rank <= ESK_RANK_CITY; rank++)
        look.signs[rank] = esk_grown_frame((esk_frame){0}, (TOWN_DOT + TOWN_DOT_GROWTH * rank) * em);
    esk_map_room room;
    esk_town_labels towns = {0};
    ESK_TRY(esk_begin_map_room(&room, &subject.window, em / 6, art->arena, art->error));
    esk_claim_room(&room, frame_of_panel(&key->scale_bar), ESK_ROOM_TAKEN);
    esk_claim_room(&room, frame_of_panel(&key->legend), ESK_ROOM_TAKEN);
    ESK_TRY(esk_place_town_labels(&subject, &look, &room, art->arena, &towns, art->error));
    for (size_t n = 0; n < towns.count; n++) {
        const esk_town_label *town = &towns.items[n];
        *has_names |= town->name.text != NULL;
        if (!town->has_sign)
            continue;
        const uint32_t color = town->rank >= ESK_RANK_TOWN ? 0xd8402c : look.halo;
        esk_begin_mark(art, (esk_pen){.fill = {color, 1}, .line = {look.ink, 1}, .width = em / 11});
        esk_trace_oval(art, town->at, look.signs[town->rank].right, look.signs[town->rank].right);
    }
    esk_mark_town_names(art, &look, &towns);
    return art->status;
}

static esk_status draw_map_strips(const esk_map_key *key, const esk_artwork *labels, const esk_strips *strips,
                                  esk_progress progress, esk_png_writer *writer, esk_error *error) {
    esk_stage drawing = {progress, FITTING_SHARE, 1};
    for (int64_t index = 0; index < strips->count; index++) {
        esk_stage stage = esk_stage_of(esk_stage_progress(&drawing), (double)index, 1, (double)strips->count);
        esk_grid strip = esk_strip_at(strips, index);
        strip.progress = esk_stage_progress(&stage);
        uint8_t *rgb = esk_png_strip(writer);
        ESK_TRY(esk_draw_map(key->subject->world, &strip, &key->subject->style, rgb, error));
        ESK_TRY(esk_paint_rows(labels, strip.nx, (int)index * strips->rows, strip.ny, rgb,
                               esk_world_workers(key->subject->world)));
        esk_panel_overlay(&key->scale_bar, rgb, strip.nx, (int)index * strips->rows, strip.ny);
        esk_panel_overlay(&key->legend, rgb, strip.nx, (int)index * strips->rows, strip.ny);
        ESK_TRY(esk_png_write_strip(writer, strip.ny, error));
    }
    return ESK_OK;
}

static esk_status make_map_key(const esk_bake_request *request, esk_map_key *key, esk_arena *arena, esk_error *error) {
    if (request->has_scale_bar)
        ESK_TRY(esk_make_scale_bar(key, arena, error));
    return request->has_legend ? esk_make_legend(key, arena, error) : ESK_OK;
}

esk_status esk_write_map_output(esk_file_job *job, size_t output, esk_font *font, esk_progress progress,
                                esk_error *error) {
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    ESK_TRY(choose_map_style(job, output, progress, &style, error));
    job->reports[output].encoding = "map as an 8-bit RGB PNG";
    esk_map_subject subject;
    ESK_TRY(esk_read_map_subject(job->world, &job->window, &style, &subject, error));

    const esk_strips strips = esk_cut_strips(&job->window, 1);
    const esk_png_layout layout = {
        .width = job->window.nx, .height = job->window.ny, .strip_rows = strips.rows, .pixel = ESK_PNG_RGB8};
    esk_arena arena = {.memory = job->arena.memory};
    esk_png_writer *writer = NULL;
    esk_map_key key = {.subject = &subject, .font = font};
    esk_status status = make_map_key(&job->request, &key, &arena, error);
    esk_artwork labels = {.arena = &arena, .error = error};
    bool has_words = key.scale_bar.pixels || key.legend.pixels;
    if (status == ESK_OK && !job->request.omits_labels && esk_towns_of_map(&subject))
        status = label_shaded_map(&key, progress, &labels, &has_words);
    job->reports[output].lacks_font = !font && has_words;
    if (status == ESK_OK)
        status = esk_png_begin(&layout, &job->files[output], esk_world_workers(job->world), &arena, &writer, error);
    if (status == ESK_OK)
        status = draw_map_strips(&key, &labels, &strips, progress, writer, error);
    esk_png_release(writer);
    esk_arena_clear(&arena);
    return status;
}

static esk_status write_atlas_output(esk_file_job *job, size_t output, esk_font *const *fonts, esk_progress progress,
                                     esk_error *error) {
    esk_output_file *file = &job->files[output];
    esk_file_report *report = &job->reports[output];
    report->encoding = esk_is_svg(file) ? "atlas as SVG" : "atlas as an 8-bit RGB PNG";
    report->range_source = ESK_RANGE_UNUSED, report->range = (esk_interval){0, 0};
    report->lacks_font = !fonts[ESK_TYPEFACE_ROMAN] && !esk_is_svg(file);
    esk_stage drawing = {progress, 0, DRAWING_SHARE}, writing = {progress, DRAWING_SHARE, 1};
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.layer = report->layer;
    esk_map_subject subject;
    ESK_TRY(esk_read_map_subject(job->world, &job->window, &style, &subject, error));
    if (!subject.is_land)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an atlas shows the land, so its layer is the field 'height'");
    subject.window.progress = esk_stage_progress(&drawing);
    const esk_atlas_request request = {job->request.title, fonts[ESK_TYPEFACE_ROMAN], fonts[ESK_TYPEFACE_ITALIC],
                                       job->request.omits_labels};
    esk_arena arena = {.memory = job->arena.memory};
    esk_artwork art = {.arena = &arena, .error = error};
    esk_status status = esk_draw_atlas(&subject, &request, &art);
    if (status == ESK_OK)
        status = esk_write_artwork(&art, (esk_page){job->window.nx, job->window.ny, ESK_ATLAS_PAPER}, file,
                                   esk_world_workers(job->world), esk_stage_progress(&writing));
    esk_arena_clear(&arena);
    return status;
}

static esk_status check_map_request(const esk_file_job *job, esk_error *error) {
    const esk_bake_request *request = &job->request;
    if (request->target != ESK_TARGET_NONE)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a map is a picture, and has no target");
    if (request->is_atlas && (request->has_contours || request->has_legend || request->has_range))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an atlas has no contours, legend or range");
    if (request->is_atlas && ESK_MAX(job->window.nx, job->window.ny) > ESK_MAX_ARTWORK_SIDE)
        return ESK_FAIL(error, ESK_ERROR_LIMIT, "an atlas of %dx%d is past the limit of %d pixels a side",
                        job->window.nx, job->window.ny, ESK_MAX_ARTWORK_SIDE);
    if (!request->is_atlas && request->title)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "only a map in the style atlas has a title");
    for (const esk_output_file *file = job->files; file < job->files + request->output_count; file++)
        if (esk_is_svg(file) ? !request->is_atlas
                             : esk_raster_format_for(file, &esk_png_format, NULL) != &esk_png_format)
            return ESK_FAIL(
                error, ESK_ERROR_ARGUMENT,
                "cannot write '%s': a map is a picture, so its name ends in .png, or for the style atlas, .svg",
                file->path);
    return ESK_OK;
}

/// Opens only those that the maps have words for.
static esk_status open_map_fonts(const esk_file_job *job, esk_font **fonts, esk_error *error) {
    const esk_bake_request *request = &job->request;
    if (request->is_atlas) {
        ESK_TRY(esk_font_open(request->font, ESK_TYPEFACE_ROMAN, &fonts[ESK_TYPEFACE_ROMAN], error));
        return esk_font_open(request->font, ESK_TYPEFACE_ITALIC, &fonts[ESK_TYPEFACE_ITALIC], error);
    }
    const bool has_labels = !request->omits_labels && esk_features_called(job->world, "towns", ESK_SHAPE_POINT);
    return request->has_scale_bar || request->has_legend || has_labels
               ? esk_font_open(request->font, ESK_TYPEFACE_PLAIN, &fonts[ESK_TYPEFACE_PLAIN], error)
               : ESK_OK;
}

static esk_status bake_each_map(esk_file_job *job, esk_error *error) {
    const size_t count = job->request.output_count;
    ESK_TRY(check_map_request(job, error));
    for (size_t n = 0; n < count; n++) {
        if (job->request.outputs[n].encoding != ESK_ENCODING_USUAL || job->request.outputs[n].is_south_first ||
            job->request.tiling.columns * job->request.tiling.rows > 1)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "cannot write '%s': a map has no encoding, row order or tiles",
                            job->files[n].path);
        job->reports[n].contents = ESK_CONTENTS_MAP;
        ESK_TRY(esk_claim_file(job, &job->files[n], &job->reports[n], error));
    }
    for (size_t n = 0; n < count; n++)
        ESK_TRY(esk_output_open(&job->files[n], 0, &job->arena, error));
    esk_font *fonts[ESK_TYPEFACES] = {0};
    esk_status status = open_map_fonts(job, fonts, error);
    for (size_t n = 0; n < count && status == ESK_OK; n++) {
        esk_stage stage = esk_stage_of(job->window.progress, (double)n, 1, (double)count);
        status = job->request.is_atlas
                     ? write_atlas_output(job, n, fonts, esk_stage_progress(&stage), error)
                     : esk_write_map_output(job, n, fonts[ESK_TYPEFACE_PLAIN], esk_stage_progress(&stage), error);
    }
    for (int n = 0; n < ESK_TYPEFACES; n++)
        status = esk_font_close(fonts[n], status, error);
    return status;
}

esk_status esk_bake_maps(const esk_world *world, const esk_grid *window, const esk_bake_request *request,
                         esk_error *error) {
    return esk_run_file_job(world, window, request, bake_each_map, NULL, error);
}
