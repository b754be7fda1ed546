// Keeping the scene up to date: changing from one land to the next, and taking in what the workshop has made.
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/// How many of its widths a chunk is refined within: in software, and otherwise.
#define MODEST_NEARNESS 1.75
#define FULL_NEARNESS 3.0

/// A new land is refined out of sight for this many seconds, unless it is complete sooner.
#define REFINING_SECONDS 0.07

/// In software, drawing the last land again would only take the processor from the next, so an update waits this many
/// seconds for that.
#define SOFTWARE_WAIT 0.25

/// An endless world may be settled all over, and every road within reach has to be routed, so its reach is less.
#define ENDLESS_TOWNS_SHARE 0.3

/// The seconds that an update may spend on uploads, in software and otherwise.
#define SOFTWARE_UPLOADS 0.015
#define HARDWARE_UPLOADS 0.002

esk_status scene_create(scene **made, esk_error *error) {
    scene *view = *made = calloc(1, sizeof *view);
    if (!view)
        return out_of_memory(error);
    view->settings = (scene_settings)SCENE_SETTINGS_DEFAULT;
    view->has_clip_control = epoxy_gl_version() >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control");
    governor_open(&view->governor);
    glGenBuffers(1, &view->block_buffer);
    esk_status status = sky_open(&view->sky, error);
    if (status == ESK_OK)
        status = workshop_create(&view->shop, error);
    glActiveTexture(GL_TEXTURE0);
    if (status != ESK_OK) {
        scene_destroy(view);
        *made = NULL;
    }
    return status;
}

void scene_destroy(scene *view) {
    if (!view)
        return;
    terrain_close(&view->terrain);
    stage_destroy(view->shown);
    stage_destroy(view->coming);
    stage_destroy(view->waiting);
    workshop_destroy(view->shop);
    atlas_close(&view->atlas);
    nursery_close(&view->nursery);
    shadows_close(&view->shadows);
    overlays_close(&view->overlay_kit);
    target_close(&view->target);
    sky_close(&view->sky);
    governor_close(&view->governor);
    programs_close(&view->programs);
    glDeleteBuffers(1, &view->block_buffer);
    free(view);
}

static land_options options_in_force(const scene *view) {
    const scene_settings *settings = &view->settings;
    const bool is_modest = settings->quality == SCENE_ADAPTIVE ? view->governor.is_software
                                                               : !quality_numbered(settings->quality)->is_fine;
    return (land_options){settings->chunk_cells, settings->ground_step, is_modest ? MODEST_NEARNESS : FULL_NEARNESS};
}

static stage *latest_stage(const scene *view) {
    return view->waiting ? view->waiting : view->coming ? view->coming : view->shown;
}

esk_status scene_set_world(scene *view, const esk_world *world, const esk_edits *edits, esk_error *error) {
    const land_options options = options_in_force(view);
    stage *made, *before = latest_stage(view);
    SCENE_TRY(stage_create(view->shop, world, edits, &options, &made, error));
    if (before)
        before->commission.edits = NULL;
    stage **place = view->coming && view->coming->began > 0 ? &view->waiting : &view->coming;
    stage_destroy(*place);
    *place = made, view->options = options, view->behind_since = wall_seconds();
    return ESK_OK;
}

void scene_set_settings(scene *view, const scene_settings *settings) {
    view->settings = *settings;
    view->settings.false_layer[sizeof settings->false_layer - 1] = '\0';
}

static esk_status follow_land_options(scene *view, esk_error *error) {
    const land_options wanted = options_in_force(view), had = view->options;
    const stage *latest = latest_stage(view);
    if (!latest ||
        (wanted.cells == had.cells && wanted.ground_step == had.ground_step && wanted.nearness == had.nearness &&
         land_holds_edits(latest->commission.land, latest->commission.edits)))
        return ESK_OK;
    view->options = wanted;
    return scene_set_world(view, latest->commission.land->world, latest->commission.edits, error);
}

static esk_status poll_stage(scene *view, stage *polled, esk_error *error) {
    false_colors falsely = {.range = view->settings.false_range};
    snprintf(falsely.layer, sizeof falsely.layer, "%s", view->settings.false_layer);
    return stage_poll(polled, view->chooser.position, &falsely, &view->atlas, error);
}

static bool is_fit_to_show(const stage *coming) {
    return (wall_seconds() > coming->began + REFINING_SECONDS || stage_unfinished(coming) == 0) &&
           tiles_have_picture(&coming->tiles, coming->commission.land, &coming->observer);
}

static esk_status show_coming(scene *view, esk_error *error) {
    terrain_clear(&view->terrain);
    stage_destroy(view->shown);
    view->shown = view->coming, view->coming = view->waiting, view->waiting = NULL;
    shadows_forget(&view->shadows);
    const land *of = view->shown->commission.land;
    SCENE_TRY(atlas_reset(&view->atlas, of, error));
    SCENE_TRY(tiles_receive(&view->shown->tiles, &view->atlas, INFINITY, true, error));
    if (of->has_caves)
        tiles_unfold_caves(&view->shown->tiles, of, INFINITY);
    return ESK_OK;
}

/// A land that cannot be made gives way to any later one.
static esk_status prepare_coming(scene *view, esk_error *error) {
    const double deadline = view->governor.is_software ? wall_seconds() + SOFTWARE_WAIT : 0;
    esk_status status;
    while ((status = poll_stage(view, view->coming, error)) == ESK_OK && !is_fit_to_show(view->coming)) {
        if (wall_seconds() > deadline)
            return ESK_OK;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    if (status == ESK_OK)
        return show_coming(view, error);
    if (view->waiting) {
        stage_destroy(view->coming);
        view->coming = view->waiting, view->waiting = NULL;
    }
    return status;
}

double scene_tree_reach(const scene *view) {
    const bool has_trees = view->shown->commission.land->materials.trees && !view->shown->tiles.falsely.layer[0];
    return has_trees && view->settings.shows_trees ? quality_numbered(view->quality)->tree_reach : 0;
}

double scene_town_reach(const scene *view) {
    const land *of = view->shown->commission.land;
    const double share = esk_world_describe(of->world)->has_extent ? 1 : ENDLESS_TOWNS_SHARE;
    const bool has_towns = view->settings.shows_buildings && (of->roads || of->buildings);
    return has_towns ? share * quality_numbered(view->quality)->town_reach : 0;
}

/// How far fades move on in this update. A cut finishes them.
static double fading_seconds(const scene *view) {
    return view->camera.is_cut ? INFINITY : view->seconds;
}

static esk_status update_plots(scene *view, double deadline, bool *is_changing, esk_error *error) {
    stage *on = view->shown;
    const plot_request trees = {&on->observer, scene_tree_reach(view), 0, fading_seconds(view)};
    const plot_request towns = {&on->observer, scene_town_reach(view), quality_numbered(view->quality)->town_nearness,
                                fading_seconds(view)};
    size_t taken = 0;
    esk_status status = plots_receive(&on->forest, deadline, &taken, error);
    keep_failure(&status, plots_receive(&on->towns, deadline, &taken, error));
    keep_failure(&status, plots_update(&on->forest, &on->commission, &trees, error));
    keep_failure(&status, plots_update(&on->towns, &on->commission, &towns, error));
    if (taken > 0)
        keep_failure(&status, forest_stock(&on->forest, &view->nursery, &view->programs, error));
    const bool is_fading = on->forest.is_fading || on->towns.is_fading;
    view->shadows.version += taken > 0 || is_fading;
    *is_changing |= is_fading;
    return status;
}

/// Sets `is_changing` if the land has yet to settle.
static esk_status update_land(scene *view, double deadline, bool *is_changing, esk_error *error) {
    stage *on = view->shown;
    const land *of = on->commission.land;
    const quality *wanted = quality_numbered(view->quality);
    esk_camera chooser = view->chooser;
    chooser.pixel_error = wanted->pixel_error, chooser.far_plane = 0;
    esk_status status = tiles_receive(&on->tiles, &view->atlas, deadline, chooser.is_cut, error), shaping = ESK_OK;
    view->shadows.version += on->tiles.has_changed;

    const bool has_new_pages = tiles_write_pages(&on->tiles, &view->atlas, of, &on->observer, view->seconds);
    if (!of->has_caves)
        shaping = terrain_update(&view->terrain, of, view->settings.method, wanted->ring_cells, &chooser, view->seconds,
                                 error);

    if (has_new_pages)
        atlas_upload_pages(&view->atlas);
    *is_changing = of->has_caves ? tiles_unfold_caves(&on->tiles, of, fading_seconds(view))
                                 : shaping == ESK_OK && terrain_upload(&view->terrain);
    view->shadows.version += *is_changing;
    *is_changing |= on->tiles.is_fading;
    keep_failure(&status, shaping);
    return status;
}

static bool is_same_view(const esk_camera *a, const esk_camera *b) {
    bool is_same = a->field_of_view == b->field_of_view && a->width == b->width && a->height == b->height;
    for (int k = 0; k < 3; k++)
        is_same &= a->position[k] == b->position[k] && a->forward[k] == b->forward[k] && a->up[k] == b->up[k];
    return is_same;
}

static void take_camera(scene *view, const esk_camera *camera, double seconds) {
    view->camera = *camera, view->seconds = clamp(seconds, 0, 1);
    if (!view->settings.is_frozen || view->chooser.size == 0)
        view->chooser = *camera;
    view->quality = view->settings.quality == SCENE_ADAPTIVE
                        ? view->governor.number
                        : (int)clamp(view->settings.quality, 0, SCENE_BEST_QUALITY);
}

static esk_status update_stages(scene *view, bool *is_changing, esk_error *error) {
    esk_status status = follow_land_options(view, error);
    if (view->coming)
        keep_failure(&status, prepare_coming(view, error));
    else if (view->shown)
        keep_failure(&status, poll_stage(view, view->shown, error));
    if (!view->shown)
        return status;
    // A cut, as for a screenshot, is in no hurry.
    const double allowed = view->governor.is_software ? SOFTWARE_UPLOADS : HARDWARE_UPLOADS;
    const double deadline = view->camera.is_cut ? INFINITY : wall_seconds() + allowed;
    keep_failure(&status, update_land(view, deadline, is_changing, error));
    if (!view->coming)
        keep_failure(&status, update_plots(view, deadline, is_changing, error));
    return status;
}

esk_status scene_update(scene *view, const esk_camera *camera, double seconds, scene_progress *progress,
                        esk_error *error) {
    GLint framebuffer;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    scene_take_gl(view);
    const bool has_moved = view->camera.size > 0 && !is_same_view(&view->camera, camera);
    take_camera(view, camera, seconds);
    bool is_changing = false;
    esk_status status = update_stages(view, &is_changing, error);
    const double air = view->shown ? view->shown->commission.land->air : 1;
    if (sky_set(&view->sky, view->settings.sun_bearing, view->settings.sun_elevation, air))
        shadows_forget(&view->shadows);
    scene_leave_gl(view, (GLuint)framebuffer);

    const bool is_behind = view->coming || (view->shown && stage_unfinished(view->shown) > 0);
    if (is_behind && view->behind_since == 0)
        view->behind_since = wall_seconds();
    if (view->behind_since > 0)
        view->figures.generation_seconds = wall_seconds() - view->behind_since;
    view->behind_since = is_behind ? view->behind_since : 0;
    view->is_resting = !is_behind && !is_changing && (!has_moved || camera->is_cut);
    *progress = (scene_progress){view->shown && !view->coming, view->shown && view->is_resting,
                                 !view->is_resting || view->settings.keeps_water_moving};
    if (view->programs.failure.status == ESK_OK)
        return status;
    if (error)
        *error = view->programs.failure;
    return view->programs.failure.status;
}

scene_figures scene_describe(const scene *view) {
    scene_figures figures = view->figures;
    const size_t shadow_side = (size_t)view->shadows.size;
    figures.quality = view->quality;
    figures.graphics_bytes = atlas_bytes(&view->atlas) + view->terrain.bytes + view->nursery.bytes +
                             target_bytes(&view->target) + shadow_side * shadow_side * 2 * CASCADE_COUNT;
    if (view->shown) {
        const stage *on = view->shown;
        const esk_stream_report report = esk_stream_describe(on->commission.land->stream);
        figures.chunks = report.chunks, figures.bytes = report.bytes;
        figures.graphics_bytes += on->tiles.bytes + on->forest.bytes + on->towns.bytes;
        figures.ground_step = on->commission.land->ground_step, figures.reach = on->observer.radius;
    }
    const stage *busy = view->coming ? view->coming : view->shown;
    figures.pending = busy ? stage_unfinished(busy) : 0;
    return figures;
}

const esk_stream *scene_stream(const scene *view) {
    return view->shown ? view->shown->commission.land->stream : NULL;
}
