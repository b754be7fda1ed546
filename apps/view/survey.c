#include "survey.h"

#include <esker/io.h>

enum { SURVEY_SIDE = 33 };

#define SPAN_WITHOUT_LAND 1024.0

/// The overlook faces a little east of north, so that a map's directions hold and the light falls across the land.
#define OVERLOOK_YAW 20.0
#define WHOLE_PITCH (-24.0)
#define ENDLESS_PITCH (-15.0)

/// A coloured world whose relief is under this share of its span is a texture.
#define TEXTURE_RELIEF 1e-4

/// Samples the top of the ground and the water. Where either is missing or is not finite, it stands at 0.
static void sample_surface(const esk_world *world, const esk_grid *grid, float *surface, bool *is_dry) {
    float water[SURVEY_SIDE * SURVEY_SIDE];
    const bool has_ground = esk_sample_grid(world, "height", grid, surface, NULL) == ESK_OK;
    const bool has_water = esk_sample_grid(world, "water", grid, water, NULL) == ESK_OK;
    for (int n = 0; n < grid->nx * grid->ny; n++) {
        const float ground = has_ground && isfinite(surface[n]) ? surface[n] : 0;
        is_dry[n] = !has_water || !(water[n] > ground && isfinite(water[n]));
        surface[n] = is_dry[n] ? ground : water[n];
    }
}

double surface_height(const esk_world *world, double x, double y, double detail) {
    esk_grid point = ESK_GRID_DEFAULT;
    point.x_offset = x, point.y_offset = y, point.detail = detail;
    float surface;
    bool is_dry;
    sample_surface(world, &point, &surface, &is_dry);
    return surface;
}

/// Sets `mean` to the middle of the dry land and `peak` to the highest place, and returns the share that is dry.
static double find_land(const esk_world *world, const esk_grid *grid, esk_vector *mean, esk_vector *peak) {
    float surface[SURVEY_SIDE * SURVEY_SIDE];
    bool is_dry[SURVEY_SIDE * SURVEY_SIDE];
    sample_surface(world, grid, surface, is_dry);
    int dry_count = 0;
    *mean = (esk_vector){0};
    for (int n = 0; n < grid->nx * grid->ny; n++) {
        const int64_t i = grid->i0 + n % grid->nx, j = grid->j0 + n / grid->nx;
        const esk_vector place = {(double)i * grid->step + grid->x_offset, (double)j * grid->step + grid->y_offset,
                                  surface[n]};
        if (n == 0 || place.z > peak->z)
            *peak = place;
        if (is_dry[n])
            *mean = moved(*mean, moved(place, *mean, -1), 1.0 / ++dry_count);
    }
    return (double)dry_count / (grid->nx * grid->ny);
}

/// A sparse grid over the window that `esker bake` would choose.
static esk_grid survey_grid(const esk_world *world) {
    const esk_window_request request = ESK_WINDOW_REQUEST_DEFAULT;
    esk_grid usual = ESK_GRID_DEFAULT, grid = ESK_GRID_DEFAULT;
    const bool is_planned = esk_plan_window(world, &request, &usual, NULL) == ESK_OK;
    const double span = is_planned ? (fmax(usual.nx, usual.ny) - 1) * usual.step : SPAN_WITHOUT_LAND;
    grid.nx = grid.ny = SURVEY_SIDE, grid.i0 = grid.j0 = -SURVEY_SIDE / 2;
    grid.step = span / (SURVEY_SIDE - 1), grid.detail = 2 * grid.step;
    return grid;
}

survey survey_world(const esk_world *world) {
    const esk_grid grid = survey_grid(world);
    survey found = {.span = (SURVEY_SIDE - 1) * grid.step};
    esk_vector peak = {0};
    const double dry_share = find_land(world, &grid, &found.middle, &peak);
    found.is_texture = peak.z - found.middle.z < TEXTURE_RELIEF * found.span && dry_share > 0 &&
                       esk_world_find_layer(world, "color", NULL);
    const bool is_whole = esk_world_describe(world)->has_extent;
    if (is_whole) {
        found.distance = found.span * clamp(1.15 * sqrt(dry_share), 0.5, 0.75);
    } else {
        found.middle = (esk_vector){peak.x, peak.y, (peak.z + found.middle.z) / 2};
        found.distance = clamp(8 * (peak.z - found.middle.z), found.span / 12, found.span / 3);
    }
    found.overlook =
        pose_looking_at(found.middle, found.distance, OVERLOOK_YAW, is_whole ? WHOLE_PITCH : ENDLESS_PITCH);
    esk_vector *eye = &found.overlook.position;
    eye->z = fmax(eye->z, surface_height(world, eye->x, eye->y, grid.detail) + found.distance / 8);
    return found;
}
