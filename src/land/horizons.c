// What stands above each place, found by looking along rays: the sky that it hides, and the shelter that it gives.
//
// Occlusion is one less the sky-view factor of Zaksek, Ostir and Kokalj (2011).
#include "land/patch.h"

#include "base/maths.h"

#include <string.h>

/// Infinite ground counts as this much, so that sums stay finite.
#define HIGHEST_HORIZON 1e9f

/// Shelter is the mean over a fan of rays, this many to each side and this many degrees apart: winds vary.
#define SHELTER_RAYS_A_SIDE 3
#define SHELTER_RAY_ANGLE 8.0

/// Raises each horizon to `scale` times the rise to the sample at an offset, if that is more. NaN raises nothing.
static void raise_horizons(const esk_patch *heights, int east, int north, float scale, float *restrict horizons) {
    const int side = heights->side;
    for (int j = 0; j < side; j++, horizons += side) {
        const float *here = esk_patch_at(heights, 0, j), *there = esk_patch_at(heights, east, j + north);
        for (int i = 0; i < side; i++) {
            const float rise = (there[i] - here[i]) * scale;
            horizons[i] = ESK_MAX(rise, horizons[i]);
        }
    }
}

/// A ray that passes through samples, and so needs none between them.
typedef struct sky_ray {
    int east, north;
    float share; ///< Of the whole turn: the bearings nearer to it than to any other.
} sky_ray;

/// One of sixteen, by quarter turns.
static sky_ray sky_ray_at(int index) {
    static const sky_ray quarter[4] = {
        {1, 0, 26.565051f / 360}, {2, 1, 22.5f / 360}, {1, 1, 18.434949f / 360}, {1, 2, 22.5f / 360}};
    sky_ray ray = quarter[index % 4];
    for (int turn = 0; turn < index / 4; turn++)
        ray = (sky_ray){-ray.north, ray.east, ray.share};
    return ray;
}

esk_status esk_measure_occlusion(const esk_patch *heights, double radius, double spacing, esk_arena *scratch,
                                 float *out, esk_error *error) {
    const size_t count = (size_t)heights->side * (size_t)heights->side;
    float *tangents;
    ESK_TAKE(tangents, count, scratch, error);
    memset(out, 0, count * sizeof *out);
    for (int index = 0; index < 16; index++) {
        const sky_ray ray = sky_ray_at(index);
        const double stride = sqrt(ray.east * ray.east + ray.north * ray.north);
        for (int k = 1; k * stride <= radius; k++)
            raise_horizons(heights, k * ray.east, k * ray.north, (float)(1 / (k * stride * spacing)), tangents);
        for (size_t n = 0; n < count; n++) {
            const float tangent = ESK_MIN(tangents[n], HIGHEST_HORIZON);
            out[n] += ray.share * (tangent / sqrtf(1 + tangent * tangent));
            tangents[n] = 0;
        }
    }
    return ESK_OK;
}

esk_status esk_measure_shelter(const esk_patch *heights, double reach, double bearing, esk_arena *scratch, float *out,
                               esk_error *error) {
    const size_t count = (size_t)heights->side * (size_t)heights->side;
    float *barriers;
    ESK_TAKE(barriers, count, scratch, error);
    memset(out, 0, count * sizeof *out);
    for (int ray = -SHELTER_RAYS_A_SIDE; ray <= SHELTER_RAYS_A_SIDE; ray++) {
        const double east = esk_sin(bearing + ray * SHELTER_RAY_ANGLE);
        const double north = esk_cos(bearing + ray * SHELTER_RAY_ANGLE);
        for (int k = 1; k < reach; k++) {
            const double fade = 1 - (k / reach) * (k / reach);
            raise_horizons(heights, (int)floor(k * east + 0.5), (int)floor(k * north + 0.5), (float)fade, barriers);
        }
        for (size_t n = 0; n < count; n++) {
            out[n] += ESK_MIN(barriers[n], HIGHEST_HORIZON) / (2 * SHELTER_RAYS_A_SIDE + 1);
            barriers[n] = 0;
        }
    }
    return ESK_OK;
}
