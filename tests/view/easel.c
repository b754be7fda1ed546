#include "easel.h"

#include "view/window.h"

#include <epoxy/gl.h>

struct easel easel;

static view_window window;

int easel_open(void **state) {
    (void)state;
    esk_error error;
    ASSERT_OK(window_open(&window, (int[]){PICTURE_WIDTH, PICTURE_HEIGHT}, true, &error), error);
    GLuint framebuffer, storage;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &storage);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, PICTURE_WIDTH, PICTURE_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
    ASSERT_OK(scene_create(&easel.view, &error), error);
    return 0;
}

int easel_close(void **state) {
    (void)state;
    scene_destroy(easel.view);
    window_close(&window);
    return 0;
}

void easel_show(const char *recipe) {
    easel.settings = (scene_settings)SCENE_SETTINGS_DEFAULT;
    easel.settings.quality = 2, easel.settings.chunk_cells = 16;
    easel.settings.haze = 0, easel.settings.shows_clouds = easel.settings.shows_shadows = false;
    easel.overlays = (scene_overlays){0};
    scene_set_settings(easel.view, &easel.settings);
    esk_world *world = make_world(recipe, NULL);
    esk_error error;
    ASSERT_OK(scene_set_world(easel.view, world, NULL, &error), error);
    esk_world_destroy(world);
}

static void update(pose at, double seconds, bool is_cut) {
    esk_camera camera = pose_camera(&at, PICTURE_WIDTH, PICTURE_HEIGHT);
    camera.is_cut = is_cut;
    scene_set_settings(easel.view, &easel.settings);
    esk_error error;
    ASSERT_OK(scene_update(easel.view, &camera, seconds, &easel.progress, &error), error);
}

static picture paint(void) {
    picture painted;
    scene_draw(easel.view, 0, 0, &easel.overlays);
    glReadPixels(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, painted.pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return painted;
}

picture paint_frame(pose at, double seconds) {
    update(at, seconds, false);
    return paint();
}

picture paint_complete(pose at) {
    for (update(at, 1, true); !easel.progress.is_complete; update(at, 1, true))
        SDL_Delay(3);
    return paint();
}

pixel pixel_of(const picture *in, pose from, esk_vector place) {
    const esk_vector ray = moved(place, from.position, -1);
    const double zoom = PICTURE_HEIGHT / (2 * tan(FIELD_OF_VIEW / 2 * DEGREE) * dot(ray, pose_forward(&from)));
    const int i = (int)floor(PICTURE_WIDTH / 2.0 + zoom * dot(ray, pose_right(&from)));
    const int j = (int)floor(PICTURE_HEIGHT / 2.0 + zoom * dot(ray, pose_up(&from)));
    assert_true(zoom > 0 && i >= 0 && i < PICTURE_WIDTH && j >= 0 && j < PICTURE_HEIGHT);
    return in->pixels[j * PICTURE_WIDTH + i];
}

double share_changed(const picture *a, const picture *b, int tolerance) {
    int changed = 0;
    for (const pixel *p = a->pixels, *q = b->pixels; p < a->pixels + PICTURE_PIXELS; p++, q++)
        changed += abs(p->red - q->red) > tolerance || abs(p->green - q->green) > tolerance ||
                   abs(p->blue - q->blue) > tolerance;
    return (double)changed / PICTURE_PIXELS;
}
