// Drawing a frame: the shadow maps that are due, then the world, the sky and the overlays, in a picture of their own.
#include "meadow.h"
#include "state.h"
#include "towns.h"

/// In ground steps: the near plane, and the radius of the nearest shadow map.
#define NEAR_STEPS 0.02
#define SHADOW_STEPS 22.0

/// Shadows reach this share of the way to the horizon.
#define SHADOW_REACH_SHARE 0.16

/// In software a shadow map costs as much as the picture does, so the nearest waits this many frames.
#define SOFTWARE_PATIENCE 12

/// From this depth below the land's height to twice that, the sky goes dark in a world of caves.
#define BURIED_METRES 45.0

/// The waves repeat after this many seconds, which keeps their clock precise.
#define WAVE_PERIOD 1024.0

void scene_take_gl(const scene *view) {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, view->block_buffer);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void keep_depth_from_0(const scene *view, bool is_from_0) {
    if (view->has_clip_control)
        glClipControl(GL_LOWER_LEFT, is_from_0 ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
}

void scene_leave_gl(const scene *view, GLuint framebuffer) {
    keep_depth_from_0(view, false);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(0);
    glUseProgram(0);
    glActiveTexture(GL_TEXTURE0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

static void describe_view(const scene *view, const pass *in, int height, frame_block *block) {
    const double half_height = tan(view->camera.field_of_view * DEGREE / 2);
    for (int k = 0; k < 3; k++) {
        block->right[k] = (float)in->view.right[k], block->up[k] = (float)in->view.up[k];
        block->forward[k] = (float)in->view.forward[k];
    }
    block->half_height = (float)half_height;
    block->half_width = (float)(half_height * view->camera.width / view->camera.height);
    block->near = (float)in->view.rows[2][3], block->eye_height = (float)in->view.eye[2];
    block->pixel_angle = (float)(2 * half_height / height);
    block->lift = (float)(in->quality->pixel_error * 2 * half_height / view->camera.height);
    block->time = (float)view->time, block->clouds = view->settings.shows_clouds ? (float)view->sky.air : 0;
    sky_bind(&view->sky, in->view.eye, view->settings.haze, in->quality->is_fine, block);
}

static void describe_land(const scene *view, const pass *in, frame_block *block) {
    const stage *on = view->shown;
    const land *of = on->commission.land;
    const double *eye = in->view.eye, *extent = esk_world_describe(of->world)->extent;
    const bool is_false = on->tiles.falsely.layer[0];
    esk_ground ground;
    const bool has_ground = esk_stream_ground(of->stream, eye[0], eye[1], &ground);
    const bool is_over_land = !of->is_cut_out || (fabs(eye[0]) < extent[0] / 2 && fabs(eye[1]) < extent[1] / 2);
    block->wetness = view->settings.shows_water && !is_false ? 1 : 0, block->sea_level = (float)of->sea_level;
    const bool is_under_water = has_ground && is_over_land && ground.water > fmax(ground.height, eye[2]);
    block->submerged = is_under_water ? block->wetness : 0;
    block->buried = has_ground ? (float)clamp((ground.height - eye[2]) / BURIED_METRES - 1, 0, 1) : 0;
    block->flatness = is_false, block->graininess = of->is_tabletop || is_false ? 0 : 1;
    block->per_reach = of->is_cut_out ? 0 : (float)(1 / on->observer.radius);
    block->tree_reach = (float)scene_tree_reach(view), block->model_reach = (float)in->quality->model_reach;
    block->ground_step = (float)of->ground_step;
    for (int k = 0; k < 4; k++)
        block->cut[k] = (float)((k < 2 ? -0.5 : 0.5) * extent[k % 2] - eye[k % 2]);
    block->observer[0] = (float)(on->observer.x - eye[0]), block->observer[1] = (float)(on->observer.y - eye[1]);
    block->observer[2] = (float)on->observer.altitude;
    block->per_nearest = (float)(1 / (of->nearness * land_chunk_width(of, 0)));
    atlas_bind(&view->atlas, of, eye, block);
}

static void cut_to_extent(bool is_cut) {
    for (GLenum plane = GL_CLIP_DISTANCE1; plane <= GL_CLIP_DISTANCE4; plane++)
        (is_cut ? glEnable : glDisable)(plane);
}

static void draw_ground(scene *view, pass *in, bool is_wire) {
    if (view->shown->commission.land->has_caves)
        tiles_draw_caves(&view->shown->tiles, view->shown->commission.land, in, is_wire);
    else
        terrain_draw(&view->terrain, in, is_wire);
}

static void draw_wireframe(scene *view, pass in) {
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_OFFSET_LINE);
    glPolygonOffset(1, 64);
    draw_ground(view, &in, true);
    glDisable(GL_POLYGON_OFFSET_LINE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

static void draw_world(scene *view, pass *in) {
    cut_to_extent(in->options & OPTION_CUT_OUT);
    glEnable(GL_CULL_FACE);
    towns_draw(&view->shown->towns, scene_town_reach(view), in);
    forest_draw(&view->shown->forest, &view->nursery, in);
    // The sun may be behind a slope whose other side is not drawn.
    if (!in->camera)
        glDisable(GL_CULL_FACE);
    draw_ground(view, in, false);
    glDisable(GL_CULL_FACE);
    if (in->camera && view->settings.shows_trees && !view->settings.is_wireframe)
        meadow_draw(view->shown, view->sky.no_vertices, in);
    glEnable(GL_CULL_FACE);
    if (in->camera && view->settings.is_wireframe)
        draw_wireframe(view, *in);
    cut_to_extent(false);
}

static void draw_cascade(scene *view, int number, pass in, frame_block *block) {
    in.view = shadows_begin(&view->shadows, number, in.view.eye);
    in.camera = NULL, in.options = OPTION_CASTING | (in.options & OPTION_CUT_OUT);
    in.texel = 2 * view->shadows.drawn[number].radius / view->shadows.size;
    block_upload(block, &in.view);
    draw_world(view, &in);
}

static void draw_shadows(scene *view, const pass *in, frame_block *block) {
    const land *of = view->shown->commission.land;
    const double reach = of->is_cut_out || of->has_caves ? of->reach / 2 : SHADOW_REACH_SHARE * of->reach;
    shadows_aim(&view->shadows, in->quality->shadow_size, view->sky.light.sun, &in->view,
                view->shown->observer.altitude, SHADOW_STEPS * of->ground_step, reach);
    glDepthFunc(GL_LESS);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.2F, 2);
    const bool is_software = view->governor.is_software;
    const bool is_exact = view->is_resting || (!is_software && view->shadows.drawn[0].radius == 0);
    int due = shadows_next_due(&view->shadows, is_exact, is_software ? SOFTWARE_PATIENCE : 1);
    for (; due >= 0; due = is_exact ? shadows_next_due(&view->shadows, true, 0) : -1)
        draw_cascade(view, due, *in, block);
    glDisable(GL_DEPTH_CLAMP);
    glDisable(GL_POLYGON_OFFSET_FILL);
    shadows_bind(&view->shadows, in->view.eye, block);
}

static pass camera_pass(scene *view) {
    const land *of = view->shown ? view->shown->commission.land : NULL;
    pass in = {lens_of_camera(&view->camera, NEAR_STEPS * (of ? of->ground_step : 1)), &view->chooser,
               .programs = &view->programs, .quality = quality_numbered(view->quality)};
    const bool has_shadows = of && view->settings.shows_shadows && in.quality->shadow_size > 0;
    in.options = (in.quality->is_fine ? OPTION_FINE : 0U) | (has_shadows ? OPTION_SHADOWS : 0U) |
                 (view->has_clip_control ? 0U : OPTION_WRITES_DEPTH) | (of && of->is_cut_out ? OPTION_CUT_OUT : 0U);
    return in;
}

static void draw_picture(scene *view, pass *in, const scene_overlays *overlays) {
    keep_depth_from_0(view, true);
    glClearDepth(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthFunc(GL_GEQUAL);
    if (view->shown) {
        const stage *on = view->shown;
        glEnable(GL_CULL_FACE);
        overlays_draw_boxes(&view->overlay_kit, overlays, in);
        draw_world(view, in);
        glDisable(GL_CULL_FACE);
        overlays_draw_lines(&view->overlay_kit, overlays, on->commission.land->stream,
                            view->settings.is_frozen ? &view->chooser : NULL,
                            fmax(4 * on->observer.altitude, on->observer.radius / 40), in);
        in->options |= on->commission.land->has_caves ? OPTION_CAVES : 0U;
    }
    sky_draw(&view->sky, in);
}

void scene_draw(scene *view, int x, int y, const scene_overlays *overlays) {
    if (view->camera.width < 1 || view->camera.height < 1)
        return;
    GLint framebuffer;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    scene_take_gl(view);
    static const scene_overlays none;
    overlays = overlays ? overlays : &none;
    pass in = camera_pass(view);
    const bool is_adaptive = view->settings.quality == SCENE_ADAPTIVE;
    // A picture that is to stay on the screen is worth every pixel.
    const bool is_last = view->is_resting && !view->settings.keeps_water_moving && overlays->box_count == 0;
    const double scale = is_adaptive && is_last ? 1 : in.quality->scale;
    const int width = (int)ceil(view->camera.width * scale), height = (int)ceil(view->camera.height * scale);
    const bool is_timed = is_adaptive && !is_last && view->shown;
    if (is_timed)
        governor_begin(&view->governor);

    view->time = fmod(view->time + (view->camera.is_cut ? 0 : fmin(view->seconds, 0.2)), WAVE_PERIOD);
    frame_block block = {0};
    describe_view(view, &in, height, &block);
    if (view->shown)
        describe_land(view, &in, &block);
    glEnable(GL_DEPTH_TEST);
    if (in.options & OPTION_SHADOWS)
        draw_shadows(view, &in, &block);
    block_upload(&block, &in.view);
    target_begin(&view->target, width, height, in.quality->samples);
    draw_picture(view, &in, overlays);
    target_show(&view->target, (GLuint)framebuffer, x, y, view->camera.width, view->camera.height);

    if (is_timed)
        governor_end(&view->governor);
    scene_leave_gl(view, (GLuint)framebuffer);
    view->figures.triangles = in.triangles, view->figures.trees = in.trees, view->figures.buildings = in.buildings;
}
