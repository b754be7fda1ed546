// One drawing of the world, for the camera or for a shadow map, and what all of its shaders are told.
#ifndef ESKER_VIEW_PASS_H
#define ESKER_VIEW_PASS_H

#include "lens.h"
#include "programs.h"
#include "quality.h"
#include "support.h"

enum { CASCADE_COUNT = 4, PAGE_LEVELS = ESK_MAX_CHUNK_LEVEL + 1 };

/// The block of shaders/frame.glsl, which says what each means.
typedef struct frame_block {
    float to_clip[4][4];
    float right[3], half_width, up[3], half_height, forward[3], near;
    float sun[3], time, sunlight[3], clouds, skylight[3], eye_height, bounce[3], per_reach, haze[3], per_haze_height;
    float sea_color[3], sea_level, sea_fading[3], wetness, fresh_color[3], submerged, fresh_fading[3], pixel_angle;
    float near_phase[2], far_phase[2];
    float graininess, flatness, tree_reach, model_reach;
    float sun_right[3], shadow_texel, sun_up[3], lift, cascades[CASCADE_COUNT][4];
    float buried, unused[3], cut[4];
    float observer[3], per_nearest, per_width, top_level, texel, ground_step, page_phases[PAGE_LEVELS][4];
} frame_block;

/// Sets the block's `to_clip`, and sends it all to the uniform buffer that is bound.
static inline void block_upload(frame_block *block, const lens *view) {
    for (int n = 0; n < 16; n++)
        block->to_clip[n / 4][n % 4] = (float)view->rows[n / 4][n % 4];
    glBufferData(GL_UNIFORM_BUFFER, sizeof *block, block, GL_STREAM_DRAW);
}

typedef struct pass {
    lens view;                ///< It measures from the camera, even if it looks from the sun.
    const esk_camera *camera; ///< What land is culled for; NULL when casting shadows.
    unsigned options;         ///< For every program.
    double texel;             ///< Of a shadow map, in metres.
    programs *programs;
    const quality *quality;
    size_t triangles, trees, buildings; ///< Drawn so far.
} pass;

#endif
