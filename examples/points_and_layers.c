// Asking about a few places rather than a grid, for several layers in one pass, with a seed and a parameter chosen by
// the program.

#include <esker/esker.h>

#include <stdio.h>

static const char recipe[] =
    "peak   = 900m\n"
    "height = peak * perlin(wavelength: 3km, octaves: 6)\n"
    "rain   = simplex(wavelength: 5km, octaves: 2)\n"
    "biome  = classify(sea: height < 0m, snow: height > 450m, forest: rain > 0, else: grass)\n";

enum { PLACES = 6 };

static esk_status describe_places(const esk_world *world, esk_error *error) {
    const double x[PLACES] = {0, 1250.5, -4000, 7300, 22000, -9e8};
    const double y[PLACES] = {0, -310.25, 2600, 7300, -15000, 9e8};
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = PLACES, points.x = x, points.y = y;

    // `biome` depends on `height`, which is computed once for both.
    float heights[PLACES], biomes[PLACES];
    const esk_layer_buffer buffers[] = {{"height", heights}, {"biome", biomes}};
    const esk_status status = esk_sample_points_layers(world, buffers, 2, &points, error);
    if (status != ESK_OK)
        return status;

    // A category's samples are indices into its classes.
    const esk_class *classes = esk_world_find_layer(world, "biome", NULL)->classes;
    for (int i = 0; i < PLACES; i++)
        printf("%13.2f %13.2f  %7.1f m  %s\n", x[i], y[i], heights[i], classes[(int)biomes[i]].name);
    return ESK_OK;
}

int main(void) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = true, options.seed = 2718;
    options.overrides = &(esk_override){"peak", "1.4km"}, options.override_count = 1;

    esk_world *world;
    esk_error error;
    esk_status status = esk_world_create(recipe, &options, &world, &error);
    if (status == ESK_OK)
        status = describe_places(world, &error);
    esk_world_destroy(world);

    if (status != ESK_OK)
        fprintf(stderr, "%s\n", error.message);
    return status == ESK_OK ? 0 : 1;
}
