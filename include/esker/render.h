// Pictures of a world with no GPU: a ray caster for drafts, and a path tracer. docs/render.md describes them.
//
// A picture depends on the world and the options alone, to the bit. Arrays hold the top row first.
#ifndef ESKER_RENDER_H
#define ESKER_RENDER_H

#include <esker/sample.h>

ESK_BEGIN_C

/// The most pixels along a side of a picture, and the most samples of each.
#define ESK_MAX_RENDER_SIDE 8192
#define ESK_MAX_RENDER_SAMPLES 65536

/// Enough samples for a clean picture by daylight.
#define ESK_FINAL_SAMPLES 16

typedef enum esk_sky_kind {
    ESK_SKY_AIR = 0,   ///< The sun, and the light that the air and the clouds scatter.
    ESK_SKY_SPACE = 1, ///< A white sun in a black sky, with no haze or clouds.
    ESK_SKY_EVEN = 2,  ///< No sun, haze or clouds, and a light of 1 from every side.
} esk_sky_kind;

/// Start from ESK_RENDER_OPTIONS_DEFAULT.
typedef struct esk_render_options {
    size_t size; ///< sizeof(esk_render_options)
    int width, height;
    int samples; ///< Paths through each pixel; 0 for a draft, which has one ray through its middle, and no clouds.

    esk_vector eye;
    double yaw, pitch; ///< Degrees: a compass bearing, and up from level.
    double fov;        ///< Degrees from the left edge to the right, from 1 to 150.
    /// Shows only the land within `block_x` and `block_y`, cut out and seen with parallel rays, as in a block diagram.
    /// The pitch must then be downwards, and `eye`, `fov`, `haze`, `clouds` and `reach` are not used.
    bool is_block;
    esk_interval block_x, block_y;

    double sun_bearing, sun_elevation; ///< Degrees. The elevation is from 0 to 90.
    esk_sky_kind sky;
    double haze;     ///< 1 for a clear day, and from 0 to 100.
    double clouds;   ///< About how much of the sky they cover, from 0 to 1.
    double clay;     ///< If above 0, everything is matte and gives back this share of the light, up to 1.
    double exposure; ///< Doublings of the light, for esk_renderer_pixels.

    double reach; ///< Metres to the horizon, up to 1e6; 0 for 100 km, or less where the ground is finer than 2 m.
    /// Metres between the samples of the nearest ground: give it the scenery's, and depths are those of collision. With
    /// 0 it is 2 m, or less for an extent under 2 km.
    double ground_step;
    bool is_bare; ///< Leaves out trees, roads and buildings.
} esk_render_options;

// clang-format off
#define ESK_RENDER_OPTIONS_DEFAULT \
    {sizeof(esk_render_options), 1280, 720, 0, {0.0, 0.0, 1000.0}, 0.0, -15.0, 55.0, false, {0.0, 0.0}, {0.0, 0.0}, \
     260.0, 24.0, ESK_SKY_AIR, 1.0, 0.3, 0.0, 0.0, 0.0, 0.0, false}
// clang-format on

/// Sets `eye`, `yaw` and `pitch` to a view from the open air, judged for the options' size and `fov`. It faces
/// `subject`, or with NULL a town or the finest relief that there is. For a block it sets the corner to look from and a
/// square around the subject, keeping the size of any that is set; without either, a bounded world is shown whole.
ESK_API esk_status esk_find_view(const esk_world *world, const esk_vector *subject, esk_render_options *options,
                                 const esk_progress *progress, esk_error *error);

/// Sets `yaw` and `pitch` to face a point from `eye`.
ESK_API void esk_face_point(esk_render_options *options, esk_vector point);

/// Puts the sun to one side of the view, where it shows relief best.
ESK_API void esk_place_sun(esk_render_options *options);

/// The top of the ground or the water at a place, which is what a camera's height may count from.
ESK_API esk_status esk_top_at(const esk_world *world, double x, double y, double *z, esk_error *error);

/// One view of a world, and the samples taken of it so far. For one thread at a time; it works on the world's.
typedef struct esk_renderer esk_renderer;

/// Makes the land in view. An eye under the ground or inside rock is an error. The world may be destroyed first.
ESK_API esk_status esk_renderer_create(const esk_world *world, const esk_render_options *options,
                                       const esk_progress *progress, esk_renderer **renderer, esk_error *error);

/// NULL is allowed.
ESK_API void esk_renderer_destroy(esk_renderer *renderer);

/// Takes the samples that are still to be taken, spread over the whole picture. After a cancellation it keeps those so
/// far, and another call goes on to the same bits.
ESK_API esk_status esk_renderer_draw(esk_renderer *renderer, const esk_progress *progress, esk_error *error);

/// The fewest samples that any pixel has. One with none is black.
ESK_API int esk_renderer_samples(const esk_renderer *renderer);

/// Writes three floats a pixel: linear red, green and blue, on the scale of <esker/materials.h>.
ESK_API void esk_renderer_light(const esk_renderer *renderer, float *rgb);

/// Writes three sRGB bytes a pixel, exposed and tone mapped.
ESK_API void esk_renderer_pixels(const esk_renderer *renderer, uint8_t *rgb);

/// What a pixel shows. Ground in a world with a `biome` is ESK_SEEN_BIOMES plus the index of its class, up to 255.
typedef enum esk_seen {
    ESK_SEEN_SKY = 0, ///< Also what a block stands on.
    ESK_SEEN_GROUND = 1,
    ESK_SEEN_WATER = 2,
    ESK_SEEN_TREE = 3,
    ESK_SEEN_BUILDING = 4,
    ESK_SEEN_ROAD = 5,
    ESK_SEEN_BIOMES = 6,
} esk_seen;

/// The name and a colour for each of those in a world. The name is NULL past the last.
ESK_API esk_class esk_seen_class(const esk_world *world, int seen);

/// Room for what the ray through the middle of each pixel meets first. Any may be NULL.
typedef struct esk_first_hits {
    size_t size;      ///< sizeof(esk_first_hits)
    float *depths;    ///< Metres ahead of the eye, along the way that it faces; infinity for the sky.
    float *normals;   ///< Three a pixel: east, north and up, of length 1; zeros for the sky.
    uint8_t *classes; ///< An esk_seen.
} esk_first_hits;

// clang-format off
#define ESK_FIRST_HITS_DEFAULT {sizeof(esk_first_hits), NULL, NULL, NULL}
// clang-format on

ESK_API esk_status esk_renderer_first_hits(esk_renderer *renderer, const esk_first_hits *hits,
                                           const esk_progress *progress, esk_error *error);

/// The ray through a place in the picture, given in pixels from its top left corner. A depth `d` there stands for the
/// point `origin + d * direction`.
ESK_API void esk_renderer_ray(const esk_renderer *renderer, double x, double y, esk_vector *origin,
                              esk_vector *direction);

/// The options in force, with `reach` and `ground_step` as chosen.
ESK_API const esk_render_options *esk_renderer_options_of(const esk_renderer *renderer);

ESK_END_C

#endif
