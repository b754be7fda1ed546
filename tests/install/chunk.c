// The C API as a newcomer first meets it. run.sh builds this against an installed copy, as C and as C++.

#include <esker/esker.h>

#include <stdio.h>

static float heights[257 * 257];

int main(void) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.threads = 1;

    esk_world *world;
    esk_error error;
    if (esk_world_create("height = 300m * perlin(wavelength: 2km, octaves: 8)", &options, &world, &error) != ESK_OK)
        return fputs(error.message, stderr), 1;

    const int64_t cx = -3, cy = 5;
    esk_grid chunk = ESK_GRID_DEFAULT;
    chunk.i0 = 256 * cx, chunk.j0 = 256 * cy;
    chunk.nx = chunk.ny = 257;
    chunk.step = 2.0;
    esk_status status = esk_sample_grid(world, "height", &chunk, heights, &error);

    // The chunk's sample (10, 20), asked for again as a point.
    const double xs[] = {-1516}, ys[] = {2600};
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = 1, points.x = xs, points.y = ys;
    if (status == ESK_OK)
        status = esk_sample_points(world, "height", &points, heights, &error);

    esk_world_destroy(world);
    if (status != ESK_OK)
        return fputs(error.message, stderr), 1;
    printf("%.9g\n%.9g\n", heights[20 * 257 + 10], heights[0]);
    return 0;
}
