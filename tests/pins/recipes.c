// The pins of what recipes give: every op with each of its keywords, every form of noise, and every preset.
#include "pins.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void pin_samples(const esk_world *world, const esk_layer *layer, esk_grid grid) {
    grid.nz = layer->is_volume ? 3 : 1;
    const size_t count = (size_t)grid.nx * (size_t)grid.ny * (size_t)grid.nz;
    float *values = room_for(count, sizeof *values);
    must(esk_sample_grid(world, layer->name, &grid, values, &failure));
    pin_floats(values, count);
    free(values);
}

static void pin_features(const esk_world *world, const esk_layer *layer, const esk_grid *grid) {
    esk_area_query query = ESK_AREA_QUERY_DEFAULT;
    query.x = (esk_interval){(double)grid->i0 * grid->step, (double)(grid->i0 + grid->nx) * grid->step};
    query.y = (esk_interval){(double)grid->j0 * grid->step, (double)(grid->j0 + grid->ny) * grid->step};
    query.detail = grid->detail;
    esk_features *found;
    must(esk_find_features(world, layer->name, &query, &found, &failure));
    for (size_t n = 0; n < layer->attribute_count; n++)
        pin_text(layer->attribute_names[n]);
    for (size_t n = 0; esk_feature_at(found, n); n++)
        pin_feature(esk_feature_at(found, n), layer->attribute_count);
    esk_features_destroy(found);
}

static void pin_layers(const esk_world *world, esk_grid grid) {
    const esk_layer *layer;
    for (size_t n = 0; (layer = esk_world_layer_at(world, n)); n++) {
        pin_text(layer->name);
        for (size_t k = 0; k < layer->class_count; k++)
            pin_text(layer->classes[k].name);
        if (layer->kind == ESK_KIND_FEATURES)
            pin_features(world, layer, &grid);
        else
            pin_samples(world, layer, grid);
    }
}

static esk_grid near_grid(void) {
    return centred_grid(41, 43.7);
}

static esk_grid far_grid(void) {
    esk_grid grid = centred_grid(20, 0.3);
    grid.i0 = 3333333300, grid.j0 = -3333333333, grid.k0 = 5;
    return grid;
}

static esk_grid coarse_grid(int side, double step) {
    esk_grid grid = centred_grid(side, step);
    grid.detail = step;
    return grid;
}

/// Saves know their world by its fingerprint, so that is pinned too.
static void pin_recipe(const char *text) {
    esk_world *world = world_of(text);
    pin_text(esk_world_describe(world)->fingerprint);
    pin_layers(world, near_grid());
    pin_layers(world, centred_grid(33, 1.1));
    pin_layers(world, far_grid());
    pin_layers(world, coarse_grid(12, 300));
    esk_world_destroy(world);
}

/// The example with a keyword in the op's last call. A keyword that does not suit the other arguments is passed over.
static void pin_keyword(const esk_op_info *op, const char *parameter, const char *keyword) {
    esk_outline *outline;
    must(esk_outline_create(op->example, NULL, &outline, &failure));
    size_t call = 0;
    for (size_t n = 0; esk_outline_call_at(outline, n); n++)
        call = strcmp(esk_outline_call_at(outline, n)->op, op->name) == 0 ? n : call;
    must(esk_outline_set_argument(outline, call, parameter, keyword, &failure));

    char name[96];
    (void)snprintf(name, sizeof name, "%s %s %s", op->name, parameter, keyword);
    esk_world *world;
    if (begin_pin("keyword", name) && try_world(esk_outline_text(outline), &world) == ESK_OK) {
        pin_layers(world, centred_grid(21, 31.3));
        esk_world_destroy(world);
        end_pin();
    }
    esk_outline_destroy(outline);
}

static void pin_op(const esk_op_info *op) {
    if (begin_pin("op", op->name)) {
        pin_recipe(op->example);
        end_pin();
    }
    const esk_op_parameter *parameter;
    for (size_t n = 0; (parameter = esk_op_parameter_at(op, n)); n++)
        for (const char *const *keyword = parameter->keywords; keyword && *keyword; keyword++)
            pin_keyword(op, parameter->name, *keyword);
}

/// Each of these has kernels of its own, which octaves of very different sizes take different paths through.
static void pin_noises(void) {
    static const char *const calls[] = {"value(interpolation: linear, ",
                                        "value(interpolation: cosine, ",
                                        "value(interpolation: cubic, ",
                                        "value(interpolation: quintic, ",
                                        "perlin(",
                                        "simplex(",
                                        "opensimplex(",
                                        "worley(metric: euclidean, ",
                                        "worley(metric: manhattan, ",
                                        "worley(metric: chebyshev, ",
                                        "wavelet("};
    for (size_t n = 0; n < COUNT(calls); n++) {
        const bool has_4d = strcmp(calls[n], "perlin(") == 0 || strcmp(calls[n], "simplex(") == 0;
        for (int dims = 1; dims <= 3 + has_4d; dims++) {
            char name[64], text[256];
            (void)snprintf(name, sizeof name, "%sdims: %d)", calls[n], dims);
            (void)snprintf(text, sizeof text,
                           "a = %sdims: %d, wavelength: 700, octaves: 3, lacunarity: 13.7)\n"
                           "b = warp(%sdims: %d, wavelength: 90, octaves: 2), 40 * a, 9)",
                           calls[n], dims, calls[n], dims);
            if (begin_pin("noise", name)) {
                pin_recipe(text);
                end_pin();
            }
        }
    }
}

/// Where processors disagree by nature: NaN, infinities, the two zeros, subnormals and numbers past any integer.
static void pin_edges(void) {
    static const char *const formulas[] = {"min(a, b)",
                                           "max(a, b)",
                                           "clamp(a, b, 1)",
                                           "a * b + a",
                                           "a / b",
                                           "a < b",
                                           "sqrt(a)",
                                           "floor(a)",
                                           "pow(a, b)",
                                           "sin(a)",
                                           "select(a, b, 2)",
                                           "smoothstep(0, 1, a)",
                                           "warp(perlin(9), a, b)"};
    for (size_t n = 0; n < COUNT(formulas); n++) {
        if (!begin_pin("noise/edges", formulas[n]))
            continue;
        char text[512];
        (void)snprintf(text, sizeof text,
                       "a = select(x == 0, x / x, select(abs(x) == 1, x / 0, select(abs(x) == 2, x * 0,\n"
                       "    select(abs(x) == 3, x * 1e-20 * 1e-20, select(abs(x) == 4, x * 1e30, x / 4)))))\n"
                       "b = warp(a, y - x, 0)\nresult = %s",
                       formulas[n]);
        esk_world *world = world_of(text);
        pin_layers(world, centred_grid(15, 1));
        esk_world_destroy(world);
        end_pin();
    }
}

/// What erosion makes, but not near the origin of its example or of any preset.
static void pin_lands(void) {
    static const char *const lands[][2] = {
        {"the widest river",
         "extent = 11km\nland = erode(30 + 0.0005 * x + 0.01 * abs(y) + 3 * perlin(2km, 3), 8m, rainfall: 4)"},
        {"a lake with bays",
         "extent = 4km\nland = erode(300 - 200 * max(0, radial(1500m)) + 20 * perlin(900, 3), 16m)"},
        {"a lone mountain by the sea", "extent = 4km\nland = erode(20 + 0.03 * x + 600 * max(0, radial(900m)), 16m)"},
        {"an endless basin", "land = erode(500 - 300 * max(0, radial(4km)) + 30 * perlin(2km, 3), 16m, reach: 2km)"}};
    for (size_t n = 0; n < COUNT(lands); n++) {
        if (!begin_pin("land", lands[n][0]))
            continue;
        char text[256];
        (void)snprintf(text, sizeof text,
                       "%s\nwater = land.water; rivers = land.rivers; lakes = land.lakes; sediment = land.sediment",
                       lands[n][1]);
        esk_world *world = world_of(text);
        pin_layers(world, centred_grid(161, 19.3));
        esk_world_destroy(world);
        end_pin();
    }
}

/// All of it at a glance, and its middle in full.
static void pin_preset(const esk_preset *preset) {
    esk_world *world = world_of(preset->text);
    const esk_world_info *info = esk_world_describe(world);
    const double width = info->has_extent ? info->extent[1] : 8000;
    pin_text(info->fingerprint);
    pin_layers(world, coarse_grid(48, width / 48));
    pin_layers(world, centred_grid(129, width < 1000 ? width / 129 : 7.7));
    esk_world_destroy(world);
}

void pin_recipes(void) {
    for (size_t n = 0; esk_op_at(n); n++)
        pin_op(esk_op_at(n));
    pin_noises();
    pin_edges();
    pin_lands();
    for (size_t n = 0; esk_preset_at(n); n++) {
        if (begin_pin("preset", esk_preset_at(n)->name)) {
            pin_preset(esk_preset_at(n));
            end_pin();
        }
    }
}
