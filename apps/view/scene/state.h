// The scene's own state, which scene.c keeps up to date and drawing.c draws.
#ifndef ESKER_VIEW_STATE_H
#define ESKER_VIEW_STATE_H

#include "forest.h"
#include "overlays.h"
#include "shadows.h"
#include "sky.h"
#include "stage.h"
#include "target.h"
#include "terrain.h"

struct scene {
    scene_settings settings;
    workshop *shop;
    /// The land on the screen; the one being made ready to replace it; and the latest, which waits its turn so that a
    /// stream of changes still shows some. Any may be NULL.
    stage *shown, *coming, *waiting;
    land_options options; ///< Of the latest.

    esk_camera camera;  ///< Of the last update; its size is 0 before the first.
    esk_camera chooser; ///< What land is chosen for: the same, unless frozen.
    int quality;
    bool is_resting;      ///< Nothing has changed since the last update, so this picture may be slow and exact.
    double time, seconds; ///< Of the waves, and of the last update.
    double behind_since;  ///< On the wall clock, or 0 while the view is complete.

    bool has_clip_control;
    GLuint block_buffer;
    programs programs;
    governor governor;
    sky sky;
    atlas atlas;
    terrain terrain;
    nursery nursery;
    shadows shadows;
    overlay_kit overlay_kit;
    target target;

    scene_figures figures;
};

/// How far trees are drawn, and buildings and roads, in metres; 0 for not at all.
double scene_tree_reach(const scene *view);
double scene_town_reach(const scene *view);

/// Binds the scene's uniform buffer, and sets what others may have left otherwise.
void scene_take_gl(const scene *view);

/// Leaves OpenGL as others expect to find it, with this framebuffer bound.
void scene_leave_gl(const scene *view, GLuint framebuffer);

#endif
