// Prints heights of the island, as `esker sample island 0,0 1000,-500` does, with the core library alone.

#include <esker/esker.h>

#include <stdio.h>

int main(void) {
    const double xs[] = {0, 1000}, ys[] = {0, -500};
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = 2, points.x = xs, points.y = ys;
    float heights[2];

    esk_world *world;
    esk_error error;
    esk_status status = esk_world_create(esk_preset_find("island")->text, NULL, &world, &error);
    if (status == ESK_OK)
        status = esk_sample_points(world, "height", &points, heights, &error);
    esk_world_destroy(world);
    if (status != ESK_OK)
        return fputs(error.message, stderr), 1;
    printf("%.9g\n%.9g\n", heights[0], heights[1]);
    return 0;
}
