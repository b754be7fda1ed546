// Choosing a view. Cameras around the subject each cast a few rays at an overview, and the best picture wins.
#include "base/float_mode.h"
#include "base/maths.h"
#include "base/progress.h"
#include "render/lens.h"
#include "render/settings.h"
#include "render/subject.h"
#include "world/world.h"

#include <esker/materials.h>

enum { VIEW_BEARINGS = 24, VIEW_FAN_WIDTH = 12, VIEW_FAN_HEIGHT = 8, AIR_SEARCH_SIDE = 33 };

/// The pitch at which a cube's three faces look alike.
#define ISOMETRIC_PITCH (-35.26439)

/// Degrees: the sun's bearing from the way that the camera faces, and its elevations for a landscape and a block.
#define SUN_ASIDE (-98.0)
#define LANDSCAPE_SUN 21.0
#define BLOCK_SUN 36.0

/// The least that an eye is above the land, as a share of its distance from the subject.
#define EYE_CLEARANCE 0.07

/// A subject that is best seen from this slope or more is only circled, and not also tried from lower or further off.
#define STEEP_VIEW 0.2

void esk_face_point(esk_render_options *options, esk_vector point) {
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_vector to = esk_minus(point, options->eye);
    if (esk_is_within(to, DBL_MAX)) {
        options->yaw = fmod(esk_atan2(to.x, to.y) + 360, 360);
        options->pitch = esk_atan2(to.z, esk_length((esk_vector){to.x, to.y, 0}));
    }
    esk_float_mode_leave(mode);
}

void esk_place_sun(esk_render_options *options) {
    const double bearing = floor(fmod(options->yaw, 360) + SUN_ASIDE - (options->is_block ? 8 : 0));
    options->sun_bearing = fmod(bearing + 720, 360);
    options->sun_elevation = options->is_block ? BLOCK_SUN : LANDSCAPE_SUN;
}

esk_status esk_top_at(const esk_world *world, double x, double y, double *z, esk_error *error) {
    if (!world || !z)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world or the place for the height is NULL");
    float ground = 0, water = 0;
    const esk_points point = {.size = sizeof point, .count = 1, .x = &x, .y = &y};
    if (esk_has_heights(world))
        ESK_TRY(esk_sample_points(world, "height", &point, &ground, error));
    if (esk_materials_of(world).water)
        ESK_TRY(esk_sample_points(world, "water", &point, &water, error));
    const float top = water > ground ? water : ground;
    *z = isfinite(top) ? top : 0;
    return ESK_OK;
}

/// What a fan of rays sees, as shares of the picture.
typedef struct view_tally {
    double blank, near, beyond; ///< Water; land that looms too close; and what is past the overview.
    double ruggedness;          ///< The sum of the slopes of the land, each held to 1.
    double depths[2];           ///< The sums of the logarithms of the land's distances, and of their squares.
    double land;
    esk_interval heights; ///< Of that land.
} view_tally;

static void tally_view_ray(const esk_subject *subject, esk_vector eye, esk_vector direction, view_tally *tally) {
    const esk_overview *overview = subject->around;
    const double share = 1.0 / (VIEW_FAN_WIDTH * VIEW_FAN_HEIGHT);
    const double distance = esk_ray_heights(&overview->tree, eye, direction, 4 * overview->span);
    if (distance < 0) {
        tally->beyond += direction.z < 0 ? share : 0;
        return;
    }
    const esk_vector at = esk_along(eye, direction, distance);
    uint32_t triangle;
    esk_vector corners[3];
    esk_height_at(&overview->tree, at.x, at.y, &triangle);
    esk_height_triangle(&overview->tree, triangle, corners);
    const uint32_t cell = triangle / 2;
    if (overview->is_blank[cell + cell / (ESK_OVERVIEW_SIDE - 1)]) {
        tally->blank += share;
        return;
    }
    const esk_vector normal = esk_direction(esk_triangle_normal(corners[0], corners[1], corners[2]));
    const double depth = esk_log2(distance / subject->distance + 0.01);
    tally->land += share, tally->near += distance < 0.3 * subject->distance ? share : 0;
    tally->heights = (esk_interval){ESK_MIN(tally->heights.low, at.z), ESK_MAX(tally->heights.high, at.z)};
    tally->ruggedness += share * sqrt(ESK_MAX(1 - normal.z * normal.z, 0));
    tally->depths[0] += share * depth, tally->depths[1] += share * depth * depth;
}

/// A good picture shows its subject, rugged land at many heights and distances, and some water.
static double merit_of_view(const esk_subject *subject, const esk_render_options *view) {
    const esk_overview *overview = subject->around;
    const esk_lens lens = esk_lens_of(view);
    const esk_vector eye = esk_minus(view->eye, overview->corner);
    view_tally tally = {.heights = {overview->tree.high, overview->tree.low}};
    for (int row = 0; row < VIEW_FAN_HEIGHT; row++)
        for (int column = 0; column < VIEW_FAN_WIDTH; column++)
            tally_view_ray(subject, eye,
                           esk_lens_beam(&lens, (column + 0.5) * view->width / VIEW_FAN_WIDTH,
                                         (row + 0.5) * view->height / VIEW_FAN_HEIGHT)
                               .direction,
                           &tally);
    const bool is_hidden = esk_heights_block(&overview->tree, eye, esk_minus(subject->place, view->eye), 0.9);
    const bool is_outside =
        !esk_is_within((esk_vector){eye.x - overview->span / 2, eye.y - overview->span / 2, 0}, overview->span / 2);
    const double land = ESK_MAX(tally.land, 0.01), mean = tally.depths[0] / land;
    const double spread = sqrt(ESK_MAX(tally.depths[1] / land - mean * mean, 0));
    const double rise = (tally.heights.high - tally.heights.low) / (overview->tree.high - overview->tree.low + 1e-9);
    return 0.9 * tally.ruggedness + 1.5 * rise + 0.45 * spread + 0.5 * tally.land + 4 * ESK_MIN(tally.blank, 0.2) -
           3 * tally.near - 1.2 * tally.beyond - 2 * is_hidden - is_outside;
}

/// The horizon lies a little over a quarter of the way down, unless the subject would then be near an edge.
static void stand_camera(const esk_subject *subject, double bearing, double distance, double steepness,
                         esk_render_options *view) {
    const esk_overview *overview = subject->around;
    view->eye = esk_along(subject->place, (esk_vector){-esk_sin(bearing), -esk_cos(bearing), steepness}, distance);
    for (int n = 0; n < 9; n++) {
        const int east = n % 3 - 1, north = n / 3 - 1;
        uint32_t triangle;
        const double top = esk_height_at(&overview->tree, view->eye.x - overview->corner.x + east * overview->tree.step,
                                         view->eye.y - overview->corner.y + north * overview->tree.step, &triangle);
        view->eye.z = ESK_MAX(view->eye.z, top + EYE_CLEARANCE * distance);
    }
    esk_face_point(view, subject->place);
    const double tall = ESK_MIN(view->fov * view->height / view->width, 100);
    view->pitch = esk_clamp(esk_clamp(-0.23 * tall, view->pitch - 0.22 * tall, view->pitch + 0.17 * tall), -90, 90);
}

/// To three figures or so, so that the view is short to write down.
static void round_view(const esk_subject *subject, esk_render_options *view) {
    double per_metre = 1;
    while (subject->distance * per_metre < 200)
        per_metre *= 10;
    const double far = ESK_MAX_COORDINATE;
    view->eye = (esk_vector){esk_clamp(round(view->eye.x * per_metre) / per_metre, -far, far),
                             esk_clamp(round(view->eye.y * per_metre) / per_metre, -far, far),
                             esk_clamp(ceil(view->eye.z * per_metre) / per_metre, -far, far)};
    view->yaw = round(view->yaw), view->pitch = round(10 * view->pitch) / 10;
}

static void choose_camera(const esk_subject *subject, esk_render_options *view) {
    static const struct {
        double distance, steepness;
    } stands[] = {{1, 1}, {1.4, 1}, {1, -3}, {1.4, -1.5}, {1.4, 1.9}, {1.9, 1.2}};
    esk_render_options tried = *view;
    double best = -INFINITY;
    for (size_t n = 0; n < (subject->steepness < STEEP_VIEW ? ESK_COUNT(stands) : 1); n++)
        for (int bearing = 0; bearing < VIEW_BEARINGS; bearing++) {
            const double steepness = subject->steepness * stands[n].steepness;
            stand_camera(subject, 360.0 * bearing / VIEW_BEARINGS, subject->distance * stands[n].distance, steepness,
                         &tried);
            const double merit = merit_of_view(subject, &tried);
            if (merit > best)
                best = merit, *view = tried;
        }
}

/// The overview is coarse, and knows nothing of overhangs. In rock, the eye goes to the most open place nearby.
static esk_status clear_the_eye(const esk_world *world, const esk_subject *subject, esk_render_options *view,
                                esk_arena *arena, esk_error *error) {
    double top;
    ESK_TRY(esk_top_at(world, view->eye.x, view->eye.y, &top, error));
    if (esk_has_heights(world))
        view->eye.z = ESK_MAX(view->eye.z, ceil(top + EYE_CLEARANCE / 2 * subject->distance));
    if (!esk_solid_layer(world))
        return ESK_OK;
    enum { HALF = AIR_SEARCH_SIDE / 2, COUNT = AIR_SEARCH_SIDE * AIR_SEARCH_SIDE * AIR_SEARCH_SIDE };
    const esk_grid grid = {sizeof grid,
                           -HALF,
                           -HALF,
                           -HALF,
                           AIR_SEARCH_SIDE,
                           AIR_SEARCH_SIDE,
                           AIR_SEARCH_SIDE,
                           subject->distance / HALF,
                           view->eye.x,
                           view->eye.y,
                           .z_offset = view->eye.z};
    float *values;
    ESK_TAKE_RAW(values, COUNT, arena, error);
    ESK_TRY(esk_sample_grid(world, "solid", &grid, values, error));
    int best = COUNT / 2;
    for (int n = 0; n < COUNT && values[COUNT / 2] >= 0; n++)
        best = values[n] < values[best] ? n : best;
    const int i = best % AIR_SEARCH_SIDE, j = best / AIR_SEARCH_SIDE % AIR_SEARCH_SIDE,
              k = best / AIR_SEARCH_SIDE / AIR_SEARCH_SIDE;
    view->eye = esk_along(view->eye, (esk_vector){i - HALF, j - HALF, k - HALF}, grid.step);
    return ESK_OK;
}

/// It is seen from the corner where the land is lowest, which then hides least.
static void choose_block(const esk_world_info *info, const esk_subject *subject, bool is_aimed,
                         esk_render_options *view) {
    double half = (view->block_x.high - view->block_x.low) / 2;
    if (!(half > 0) && !is_aimed && info->has_extent) {
        view->block_x = (esk_interval){-info->extent[0] / 2, info->extent[0] / 2};
        view->block_y = (esk_interval){-info->extent[1] / 2, info->extent[1] / 2};
    } else {
        half = half > 0 ? half : ceil(subject->distance);
        const esk_vector middle =
            is_aimed || half < 100 ? subject->place : (esk_vector){round(subject->place.x), round(subject->place.y), 0};
        view->block_x = (esk_interval){middle.x - half, middle.x + half};
        view->block_y = (esk_interval){middle.y - half, middle.y + half};
    }
    const esk_vector middle = {(view->block_x.low + view->block_x.high) / 2,
                               (view->block_y.low + view->block_y.high) / 2, 0};
    esk_vector uphill = {0};
    for (int n = 0; n < ESK_OVERVIEW_SAMPLES; n++) {
        const esk_vector at = esk_minus(esk_overview_place(subject->around, n), middle);
        if (fabs(at.x) <= view->block_x.high - middle.x && fabs(at.y) <= view->block_y.high - middle.y)
            uphill = esk_along(uphill, at, at.z - subject->around->tree.low);
    }
    view->yaw = uphill.y >= 0 ? 45 : 135;
    view->yaw = uphill.x >= 0 ? view->yaw : 360 - view->yaw, view->pitch = ISOMETRIC_PITCH;
}

static esk_status find_view(const esk_world *world, const esk_vector *given, esk_render_options *options,
                            esk_progress progress, esk_arena *arena, esk_error *error) {
    esk_render_options view;
    ESK_TRY(esk_read_render_options(world, options, &view, error));
    if (given && !esk_is_within(*given, ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the subject is not within 1e9 m of the origin");
    esk_subject subject;
    esk_stage unmeasured = {progress, 0, 0};
    ESK_TRY(esk_find_subject(world, given, esk_stage_progress(&unmeasured), &subject, arena, error));
    if (view.is_block) {
        choose_block(esk_world_describe(world), &subject, given != NULL, &view);
    } else {
        choose_camera(&subject, &view);
        round_view(&subject, &view);
        ESK_TRY(clear_the_eye(world, &subject, &view, arena, error));
        if (given)
            esk_face_point(&view, *given);
    }
    options->eye = view.eye, options->yaw = view.yaw, options->pitch = view.pitch;
    options->block_x = view.block_x, options->block_y = view.block_y;
    return ESK_OK;
}

esk_status esk_find_view(const esk_world *world, const esk_vector *subject, esk_render_options *options,
                         const esk_progress *progress, esk_error *error) {
    if (!world || !options)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the world or the options are NULL");
    esk_arena arena = {.memory = esk_world_memory(world)};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = find_view(world, subject, options, esk_given_progress(progress), &arena, error);
    esk_float_mode_leave(mode);
    esk_arena_clear(&arena);
    return status;
}
