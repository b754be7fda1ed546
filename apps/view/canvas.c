#include "canvas.h"

#include <esker/io.h>

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

bool canvas_use(canvas *target, int width, int height) {
    if (!target->framebuffer) {
        glGenFramebuffers(1, &target->framebuffer);
        glGenTextures(1, &target->texture);
        glGenRenderbuffers(1, &target->depth);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
    if (width == target->width && height == target->height)
        return false;
    target->width = width, target->height = height;
    glBindTexture(GL_TEXTURE_2D, target->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    glBindRenderbuffer(GL_RENDERBUFFER, target->depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target->depth);
    return true;
}

void canvas_copy(const canvas *source, unsigned framebuffer, int x, int y) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, source->width, source->height, x, y, x + source->width, y + source->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

esk_status canvas_save(const canvas *source, const char *path, esk_error *error) {
    const size_t row_size = 3 * (size_t)source->width, rows = (size_t)source->height;
    uint8_t *picture = resize(NULL, 2 * rows, row_size), *bottom_first = picture + rows * row_size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, source->width, source->height, GL_RGB, GL_UNSIGNED_BYTE, bottom_first);
    for (size_t row = 0; row < rows; row++)
        memcpy(picture + row * row_size, bottom_first + (rows - 1 - row) * row_size, row_size);
    const esk_status status = esk_write_picture(path, source->width, source->height, picture, error);
    free(picture);
    return status;
}

void canvas_release(canvas *target) {
    if (!target->framebuffer)
        return;
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (canvas){0};
}

void upload_picture(unsigned *texture, const uint8_t *pixels, int side, bool is_sharp) {
    if (!*texture)
        glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, side, side, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_sharp ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}
