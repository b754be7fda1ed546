#include "tint.h"

#include <math.h>

enum { FITTING_SIDE = 257 };

esk_grid fitting_window(map_square square) {
    esk_grid window = ESK_GRID_DEFAULT;
    const double half = fmin(square.side, ESK_MAX_COORDINATE) / 2, furthest = ESK_MAX_COORDINATE - 1.1 * half;
    window.nx = window.ny = FITTING_SIDE;
    window.step = 2 * half / (FITTING_SIDE - 1), window.detail = 2 * window.step;
    window.x_offset = fmin(fmax(square.x, -furthest), furthest) - half;
    window.y_offset = fmin(fmax(square.y, -furthest), furthest) - half;
    return window;
}

void tint_choose(tint *colors, const char *layer) {
    (void)snprintf(colors->layer, sizeof colors->layer, "%s", layer);
    colors->is_fitted = colors->is_fixed = false;
    errand_cancel(&colors->runner);
}

static esk_status measure_range(void *user, const esk_world *world, esk_progress progress, esk_error *error) {
    struct tint_job *job = user;
    esk_grid window = fitting_window(job->square);
    window.progress = progress;
    esk_map_style style = ESK_MAP_STYLE_DEFAULT;
    style.layer = job->layer;
    const esk_status status = esk_fit_map_style(world, &window, &style, error);
    job->range = style.range;
    return status;
}

bool tint_advance(tint *colors, shared_world *world, map_square view) {
    errand *runner = &colors->runner;
    if (errand_is_back(runner) && !runner->is_cancelled && !colors->is_fixed)
        colors->range = colors->job.range, colors->is_fitted = true;
    const esk_layer *layer = esk_world_find_layer(world->world, colors->layer, NULL);
    if (!layer || layer->kind == ESK_KIND_FEATURES)
        colors->layer[0] = '\0';
    if (*colors->layer && !runner->is_out && !colors->is_fixed &&
        (!colors->is_fitted || runner->version != world->version)) {
        memcpy(colors->job.layer, colors->layer, sizeof colors->layer);
        colors->job.square = view;
        errand_send(runner, world, measure_range, &colors->job);
    }
    return runner->is_out;
}
