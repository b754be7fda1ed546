// A picture that is drawn off the screen, and kept: the scene need not be drawn again when only a panel changes.
#ifndef VIEW_CANVAS_H
#define VIEW_CANVAS_H

#include "../cli/failure.h"

/// Starts zeroed.
typedef struct canvas {
    unsigned framebuffer, texture, depth;
    int width, height;
} canvas;

/// Makes it the target of drawing. Returns whether its size changed, and so its picture was lost.
bool canvas_use(canvas *target, int width, int height);

/// Copies it into another framebuffer, with its lower left corner at a pixel counted from theirs.
void canvas_copy(const canvas *source, unsigned framebuffer, int x, int y);

esk_status canvas_save(const canvas *source, const char *path, esk_error *error);

void canvas_release(canvas *target);

/// Puts a square of RGB pixels in a texture, which is made if it is 0. A sharp one is magnified without blending.
void upload_picture(unsigned *texture, const uint8_t *pixels, int side, bool is_sharp);

#endif
