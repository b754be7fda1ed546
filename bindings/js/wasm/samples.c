// Samples on grids and at points, and what is drawn and measured from them.
#include "bridge.h"

#include <math.h>
#include <stdlib.h>

/// Samples the request's `layers` on `grid`, or at `points` if that is NULL.
static esk_status sample_layers(const esk_grid *grid, const esk_points *points, double count, esk_error *error) {
    const char *const *layers = ask_address("layers");
    const size_t layer_count = ask_count("layers");
    esk_layer_buffer *buffers = take_memory((double)layer_count, sizeof *buffers, error);
    float *values = buffers ? take_memory(count * (double)layer_count, sizeof *values, error) : NULL;
    esk_status status = ESK_ERROR_MEMORY;
    if (values) {
        for (size_t n = 0; n < layer_count; n++)
            buffers[n] = (esk_layer_buffer){layers[n], values + n * (size_t)count};
        status = grid ? esk_sample_grid_layers(asked_world(), buffers, layer_count, grid, error)
                      : esk_sample_points_layers(asked_world(), buffers, layer_count, points, error);
    }
    begin_list("layers");
    for (size_t n = 0; status == ESK_OK && n < layer_count; n++)
        reply_floats(NULL, buffers[n].values, (size_t)count);
    end_nested();
    free(values);
    free(buffers);
    return status;
}

/// 0 for a grid that the library will refuse as empty.
static double samples_in(const esk_grid *grid) {
    return fmax(grid->nx, 0) * fmax(grid->ny, 0) * fmax(grid->nz, 0);
}

EXPORT(sample_grid) {
    const esk_grid grid = asked_grid();
    return sample_layers(&grid, NULL, samples_in(&grid), error);
}

EXPORT(sample_points) {
    esk_points points = ESK_POINTS_DEFAULT;
    points.count = ask_count("x");
    points.x = ask_address("x"), points.y = ask_address("y"), points.z = ask_address("z");
    points.detail = ask_number("detail", 0);
    points.progress = asked_progress();
    points.cached_only = ask_number("cachedOnly", false) != 0;
    return sample_layers(NULL, &points, (double)points.count, error);
}

static esk_map_style asked_style(void) {
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.layer = ask_address("layer");
    if (is_asked("range"))
        style.range = asked_interval("range");
    style.exaggeration = ask_number("exaggeration", style.exaggeration);
    style.has_contours = ask_number("hasContours", false) != 0;
    style.contour_interval = ask_number("contourInterval", 0);
    style.is_bare = ask_number("isBare", false) != 0;
    return style;
}

EXPORT(fit_map_style) {
    const esk_grid window = asked_grid();
    esk_map_style style = asked_style();
    TRY(esk_fit_map_style(asked_world(), &window, &style, error));
    reply_numbers("range", (const double[]){style.range.low, style.range.high}, 2);
    reply_number("exaggeration", style.exaggeration);
    reply_number("contourInterval", style.contour_interval);
    return ESK_OK;
}

/// Spreads three bytes a pixel to four, from the end so that it can work in place.
static void add_alpha(uint8_t *pixels, size_t count) {
    for (size_t n = count; n-- > 0;) {
        pixels[4 * n + 3] = UINT8_MAX;
        for (size_t channel = 3; channel-- > 0;)
            pixels[4 * n + channel] = pixels[3 * n + channel];
    }
}

EXPORT(draw_map) {
    const esk_grid window = asked_grid();
    const esk_map_style style = asked_style();
    const double count = samples_in(&window);
    uint8_t *pixels = take_memory(count, 4, error);
    if (!pixels)
        return error->status;
    const esk_status status = esk_draw_map(asked_world(), &window, &style, pixels, error);
    if (status == ESK_OK) {
        add_alpha(pixels, (size_t)count);
        reply_number("width", window.nx);
        reply_number("height", window.ny);
        reply_bytes("data", pixels, 4 * (size_t)count);
    }
    free(pixels);
    return status;
}
