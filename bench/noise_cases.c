#include "noise_cases.h"

#include <stdio.h>

static const struct {
    const char *op, *node;
} noise_names[] = {
    [VALUE] = {"value", "Value"},
    [PERLIN] = {"perlin", "Perlin"},
    [SIMPLEX] = {"simplex", "Simplex"},
    [OPENSIMPLEX] = {"opensimplex", "SuperSimplex"},
    [WORLEY] = {"worley", "CellularDistance"},
};

static const fn2_node *add_fractal(fn2_graph *graph, fractal shape) {
    fn2_input inputs[3] = {{"Feature Scale", .number = shape.wavelength}};
    if (shape.noise == WORLEY) // The default is a squared distance.
        inputs[1] = (fn2_input){"Distance Function", .choice = "Euclidean"};
    const fn2_node *octave = fn2_add(graph, noise_names[shape.noise].node, inputs);
    return FN2_NODE(graph, "FractalFBm", {"Source", .node = octave}, {"Octaves", .number = shape.octaves});
}

// Each fractal is used once, since FastNoise2 would compute it again for a second use.
static const char terrain_recipe[] = "plains = perlin(wavelength: 1024, octaves: 8) * 120 + 40\n"
                                     "peaks  = (1 - abs(perlin(wavelength: 512, octaves: 6))) * 900\n"
                                     "upland = smoothstep(-0.2, 0.4, perlin(wavelength: 2048, octaves: 4))\n"
                                     "height = min(max(mix(plains, peaks, upland) - 30, -150), 860)\n";

static const fn2_node *add_arithmetic(fn2_graph *graph, const char *type, const fn2_node *left, double right) {
    return FN2_NODE(graph, type, {"LHS", .node = left}, {"RHS", .number = right});
}

static const fn2_node *terrain_graph(fn2_graph *graph) {
    const fn2_node *plains = add_fractal(graph, (fractal){PERLIN, 1024, 8});
    plains = add_arithmetic(graph, "Add", add_arithmetic(graph, "Multiply", plains, 120), 40);

    const fn2_node *peaks = FN2_NODE(graph, "Abs", {"Source", .node = add_fractal(graph, (fractal){PERLIN, 512, 6})});
    peaks = FN2_NODE(graph, "Subtract", {"LHS", .number = 1}, {"RHS", .node = peaks});
    peaks = add_arithmetic(graph, "Multiply", peaks, 900);

    // One node does both the smoothstep and the mix.
    const fn2_node *land =
        FN2_NODE(graph, "Fade", {"A", .node = plains}, {"B", .node = peaks},
                 {"Fade", .node = add_fractal(graph, (fractal){PERLIN, 2048, 4})}, {"Fade Min", .number = -0.2},
                 {"Fade Max", .number = 0.4}, {"Interpolation", .choice = "Hermite"});
    land = add_arithmetic(graph, "Subtract", land, 30);
    return add_arithmetic(graph, "Min", add_arithmetic(graph, "Max", land, -150), 860);
}

static const char warp_recipe[] = "east   = 100 * perlin(wavelength: 256)\n"
                                  "north  = 100 * perlin(wavelength: 256)\n"
                                  "height = warp(perlin(wavelength: 1024, octaves: 8), east, north)\n";

static const fn2_node *add_warp_offset(fn2_graph *graph, int salt) {
    return FN2_NODE(graph, "Perlin", {"Feature Scale", .number = 256}, {"Seed Offset", .number = salt},
                    {"Output Min", .number = -100}, {"Output Max", .number = 100});
}

static const fn2_node *warp_graph(fn2_graph *graph) {
    return FN2_NODE(graph, "DomainOffset", {"Source", .node = add_fractal(graph, (fractal){PERLIN, 1024, 8})},
                    {"Offset", .axis = 0, .node = add_warp_offset(graph, 100)},
                    {"Offset", .axis = 1, .node = add_warp_offset(graph, 200)});
}

/// FastNoise2's quickest warp, which is a different and cheaper one: both offsets come from a single value noise.
static const fn2_node *built_in_warp_graph(fn2_graph *graph) {
    return FN2_NODE(graph, "DomainWarpGradient", {"Source", .node = add_fractal(graph, (fractal){PERLIN, 1024, 8})},
                    {"Feature Scale", .number = 256}, {"Warp Amplitude", .number = 100});
}

static const layout grid = {.dims = 2, .side = 1024, .chunk = 1024};
static const layout chunks = {.dims = 2, .side = 1024, .chunk = 64};
static const layout volume = {.dims = 3, .side = 128, .chunk = 128};
static const layout points = {.dims = 2, .side = 512};
static const layout points_3d = {.dims = 3, .side = 64};

static const noise_case cases[] = {
    {"perlin, 1024^2 grid, wavelength 1024, 8 octaves", 6, &grid, .fractal = {PERLIN, 1024, 8}},
    {"value, 1024^2 grid, wavelength 1024, 8 octaves", 5, &grid, .fractal = {VALUE, 1024, 8}},
    {"simplex, 1024^2 grid, wavelength 1024, 8 octaves", 2.5, &grid, .fractal = {SIMPLEX, 1024, 8}},
    {"opensimplex, 1024^2 grid, wavelength 1024, 8 octaves", 2, &grid, .fractal = {OPENSIMPLEX, 1024, 8}},
    {"perlin, 1024^2 grid, frequency 0.03, 6 octaves", 4, &grid, .fractal = {PERLIN, 1 / 0.03, 6}},
    {"simplex, 1024^2 grid, frequency 0.03, 6 octaves", 2, &grid, .fractal = {SIMPLEX, 1 / 0.03, 6}},
    {"worley, 1024^2 grid, wavelength 1024, 4 octaves", 8, &grid, .fractal = {WORLEY, 1024, 4}},
    {"worley, 1024^2 grid, wavelength 64, 4 octaves", 3, &grid, .fractal = {WORLEY, 64, 4}},
    {"perlin, 128^3 grid, wavelength 128, 4 octaves", 8, &volume, .fractal = {PERLIN, 128, 4}},
    {"simplex, 128^3 grid, wavelength 128, 4 octaves", 1, &volume, .fractal = {SIMPLEX, 128, 4}},
    {"perlin, 64^2 chunks, wavelength 1024, 8 octaves", 5, &chunks, .fractal = {PERLIN, 1024, 8}},
    {"recipe of 3 fractals and 10 point ops, 64^2 chunks", 3, &chunks, .recipe = terrain_recipe,
     .graph = terrain_graph},
    {"warp of a fractal by two noises, 1024^2 grid", 1, &grid, .recipe = warp_recipe, .graph = warp_graph},
    {"warp, against the peer's cheaper built-in one", 0, &grid, .recipe = warp_recipe, .graph = built_in_warp_graph},
    {"perlin, scattered points, 8 octaves", 0.8, &points, .fractal = {PERLIN, 1024, 8}},
    {"value, scattered points, 8 octaves", 0, &points, .fractal = {VALUE, 1024, 8}},
    {"simplex, scattered points, 8 octaves", 0, &points, .fractal = {SIMPLEX, 1024, 8}},
    {"opensimplex, scattered points, 8 octaves", 0, &points, .fractal = {OPENSIMPLEX, 1024, 8}},
    {"worley, scattered points, 4 octaves", 0, &points, .fractal = {WORLEY, 1024, 4}},
    {"perlin, scattered 3D points, 8 octaves", 0, &points_3d, .fractal = {PERLIN, 1024, 8}},
    {"simplex, scattered 3D points, 8 octaves", 0, &points_3d, .fractal = {SIMPLEX, 1024, 8}},
};

const noise_case *noise_case_at(size_t index) {
    return index < COUNT(cases) ? &cases[index] : NULL;
}

recipe_text noise_case_recipe(const noise_case *self) {
    recipe_text recipe;
    if (self->recipe)
        snprintf(recipe.text, sizeof recipe.text, "%s", self->recipe);
    else
        snprintf(recipe.text, sizeof recipe.text, "%s(wavelength: %.17g, octaves: %d, dims: %d)",
                 noise_names[self->fractal.noise].op, self->fractal.wavelength, self->fractal.octaves,
                 self->layout->dims);
    return recipe;
}

const fn2_node *noise_case_graph(const noise_case *self, fn2_graph *graph) {
    return self->graph ? self->graph(graph) : add_fractal(graph, self->fractal);
}
