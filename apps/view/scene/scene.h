// Everything that the viewer draws in 3D. docs/viewer-scene.md has the method.
//
// Each frame: scene_update, then scene_draw. Every call is made on the one thread that has a current OpenGL 3.3 core
// context. None waits for land, except that in software an update gives a new world up to a quarter of a second.
#ifndef ESKER_VIEW_SCENE_H
#define ESKER_VIEW_SCENE_H

#include <esker/lod.h>

typedef struct scene scene;

/// Qualities run from 0 to this.
#define SCENE_BEST_QUALITY 5

/// A quality that follows the time that frames take.
#define SCENE_ADAPTIVE (-1)

/// Start from SCENE_SETTINGS_DEFAULT.
typedef struct scene_settings {
    esk_lod_method method;
    bool is_wireframe;
    bool is_frozen; ///< Land is chosen and culled for the camera as it was when this was set, whose frustum is drawn.
    int quality;    ///< Or SCENE_ADAPTIVE. A screenshot wants a fixed one.
    double sun_bearing, sun_elevation; ///< Degrees clockwise from north, and above the horizon.
    double haze;                       ///< 1 for a clear day; 0 for none.
    bool shows_trees, shows_buildings; ///< Grass goes with trees, and roads with buildings.
    bool shows_water, shows_shadows, shows_clouds;
    bool keeps_water_moving; ///< Asks for frames without end. Otherwise water moves only while something else does.
    /// A layer to show on the land in the colours that esk_false_color gives it for `false_range`; empty for none.
    char false_layer[128];
    esk_interval false_range;
    int chunk_cells;    ///< A power of two from 16 to 256. A change makes the land afresh.
    double ground_step; ///< Metres, or 0 to suit the world. Likewise.
} scene_settings;

// clang-format off
#define SCENE_SETTINGS_DEFAULT {.method = ESK_LOD_QUADTREE, .quality = SCENE_ADAPTIVE, .sun_bearing = 245, \
    .sun_elevation = 27, .haze = 1, .shows_water = true, .shows_trees = true, .shows_buildings = true, \
    .shows_shadows = true, .shows_clouds = true, .false_range = {0, 1}, .chunk_cells = 64}
// clang-format on

typedef struct scene_progress {
    bool has_picture; ///< The world that was last set is on the screen, if only coarsely.
    bool is_complete; ///< Once this frame is drawn, nothing more is to come for this camera.
    bool needs_frame; ///< Update and draw again soon, even if nothing else happens.
} scene_progress;

typedef struct scene_figures {
    size_t triangles, trees, buildings; ///< In the last picture.
    size_t chunks, pending;             ///< Chunks that are ready, and pieces of work yet to be done.
    size_t bytes, graphics_bytes;       ///< Held by chunks, and by textures and buffers.
    double generation_seconds;          ///< From when the view last fell behind until it caught up, or until now.
    double ground_step;                 ///< As in force.
    double reach;                       ///< How far land is drawn, in metres.
    int quality;                        ///< As in force.
} scene_figures;

/// An upright box.
typedef struct scene_box {
    double centre[3];
    float half_size[3];
    uint32_t color; ///< 0xRRGGBB
} scene_box;

/// A line that lies on the ground or the water, and is straight on the map.
typedef struct scene_line {
    double from[2], to[2];
    uint32_t color;
} scene_line;

/// What is drawn over the world for one frame. All zeros is nothing.
typedef struct scene_overlays {
    const scene_box *boxes;
    size_t box_count;
    const scene_line *lines;
    size_t line_count;
    double ring_centre[2], ring_radius; ///< A brush, on the ground; none if the radius is 0.
    uint32_t ring_color;
} scene_overlays;

/// On failure `*made` is NULL.
esk_status scene_create(scene **made, esk_error *error);

/// Waits for the work under way to stop. NULL is allowed.
void scene_destroy(scene *view);

/// Shows another world, with a list of edits for it or NULL. The last picture stays up until a coarse one of this world
/// is ready. The scene keeps what it needs of the world. It reads `edits` in each update, so those must last until the
/// next call that succeeds, or until the scene is destroyed. On failure, as without a `height`, nothing changes.
esk_status scene_set_world(scene *view, const esk_world *world, const esk_edits *edits, esk_error *error);

/// Takes effect at the next update. It costs nothing if they are the same, so it may be called each frame.
void scene_set_settings(scene *view, const scene_settings *settings);

/// Suits the scene to a camera, `seconds` after the last update. The camera's width and height are the viewport's, in
/// pixels; its `far_plane` and `pixel_error` are ignored. After a failure the scene can still be drawn and updated, and
/// `progress` is set.
esk_status scene_update(scene *view, const esk_camera *camera, double seconds, scene_progress *progress,
                        esk_error *error);

/// Draws for the last update's camera into the framebuffer that is bound, which must not be multisampled, with the
/// viewport's lower left corner at (x, y). It leaves depth tests, culling and blending off. `overlays` may be NULL.
void scene_draw(scene *view, int x, int y, const scene_overlays *overlays);

scene_figures scene_describe(const scene *view);

/// The stream of the land on the screen, for ground queries and picking, until the next update; NULL before any.
const esk_stream *scene_stream(const scene *view);

#endif
