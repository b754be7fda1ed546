// One scene in a hidden window, which the tests take turns to paint small pictures with.
#ifndef ESK_TESTS_EASEL_H
#define ESK_TESTS_EASEL_H

#include "support/support.h"
#include "view/pose.h"
#include "view/scene/scene.h"

enum { PICTURE_WIDTH = 160, PICTURE_HEIGHT = 120, PICTURE_PIXELS = PICTURE_WIDTH * PICTURE_HEIGHT };

typedef struct pixel {
    uint8_t red, green, blue, alpha;
} pixel;

/// The bottom row is first.
typedef struct picture {
    pixel pixels[PICTURE_PIXELS];
} picture;

extern struct easel {
    scene *view;
    scene_settings settings; ///< Each frame takes these, and the overlays.
    scene_overlays overlays;
    scene_progress progress; ///< Of the last frame.
} easel;

/// For cmocka, around the group.
int easel_open(void **state);
int easel_close(void **state);

/// Sets a world, and goes back to plain settings: quality 2, small chunks, and no haze or clouds.
void easel_show(const char *recipe);

/// Paints the next frame of a flight, `seconds` after the last.
picture paint_frame(pose at, double seconds);

/// Cuts to a pose, and paints it once nothing more is to come.
picture paint_complete(pose at);

/// The pixel that a place in the world is seen in.
pixel pixel_of(const picture *in, pose from, esk_vector place);

/// The share of the pixels in which some channel differs by more than `tolerance`.
double share_changed(const picture *a, const picture *b, int tolerance);

static inline int brightness(pixel of) {
    return of.red + of.green + of.blue;
}

#endif
