// Choosing what a request leaves open about a window.
#include "base/float_mode.h"
#include "base/maths.h"
#include "scene/span.h"
#include "scene/window.h"

#include <esker/window.h>

#include <string.h>

/// A power of two and one, which game engines like and which divides an extent evenly.
#define DEFAULT_WINDOW_SIDE 1025

/// How near to a whole number of steps counts as on it: a share of a step, plus the rounding of a large count.
#define SNAP_SHARE 1e-9
#define SNAP_ROUNDING (4 * DBL_EPSILON)

/// A file's lengths that differ by less than this share are the same.
#define SAME_LENGTH 1e-12

/// The nearest whole number, if `steps` is within rounding of it.
static double snap_to_whole(double steps) {
    const double whole = floor(steps + 0.5);
    return fabs(steps - whole) <= SNAP_SHARE + SNAP_ROUNDING * fabs(steps) ? whole : steps;
}

/// Probes one fixed seed, so that every seed of a recipe gets the same window.
static esk_status find_endless_span(const esk_world *world, const char *layer, double *span, esk_error *error) {
    esk_world_options options = ESK_WORLD_OPTIONS_DEFAULT;
    options.has_seed = true;
    esk_world *fixed;
    ESK_TRY(esk_world_derive(world, NULL, &options, &fixed, error));
    const esk_status status = esk_probe_span(fixed, layer, span, error);
    esk_world_destroy(fixed);
    return status;
}

/// For eroded land, its cell. Otherwise a power of two, so that the window is within a factor of 1.5 of the span and
/// its samples lie at round positions.
static esk_status choose_endless_step(const esk_world *world, const esk_window_request *request, double *step,
                                      esk_error *error) {
    const char *name = request->layer && !esk_world_find_layer(world, "height", NULL) ? request->layer : "height";
    const esk_layer *layer = esk_world_find_layer(world, name, error);
    if (!layer)
        return ESK_ERROR_ARGUMENT;
    *step = layer->cell;
    if (layer->cell > 0)
        return ESK_OK;
    double span;
    ESK_TRY(find_endless_span(world, name, &span, error));
    const int side = request->nx > 0 ? ESK_MAX(request->nx, request->ny) : DEFAULT_WINDOW_SIDE;
    int exponent;
    (void)frexp(span / side / ESK_SQRT2, &exponent);
    *step = ldexp(1, exponent);
    return ESK_OK;
}

/// The smallest step that covers the extent, with the outer samples on its edges.
static double step_over_extent(const double extent[2], const esk_window_request *request) {
    if (request->nx == 0)
        return ESK_MAX(extent[0], extent[1]) / (DEFAULT_WINDOW_SIDE - 1);
    const double across = request->nx > 1 ? extent[0] / (request->nx - 1) : 0;
    const double up = request->ny > 1 ? extent[1] / (request->ny - 1) : 0;
    return across + up > 0 ? ESK_MAX(across, up) : ESK_MAX(extent[0], extent[1]);
}

static esk_status count_over_extent(double extent, double step, int *count, esk_error *error) {
    const double needed = 2 * ceil(snap_to_whole(extent / 2 / step)) + 1;
    if (!(needed <= ESK_MAX_WINDOW_SIDE))
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "%g m of extent at a step of %g m is past the limit of %d samples a side; give a size too",
                        extent, step, ESK_MAX_WINDOW_SIDE);
    *count = (int)needed;
    return ESK_OK;
}

static esk_status choose_size_and_step(const esk_world *world, const esk_window_request *request, esk_grid *window,
                                       esk_error *error) {
    const esk_world_info *info = esk_world_describe(world);
    window->step = request->step;
    if (request->step == 0 && info->has_extent)
        window->step = step_over_extent(info->extent, request);
    else if (request->step == 0)
        ESK_TRY(choose_endless_step(world, request, &window->step, error));

    window->nx = request->nx > 0 ? request->nx : DEFAULT_WINDOW_SIDE;
    window->ny = request->ny > 0 ? request->ny : DEFAULT_WINDOW_SIDE;
    window->nz = ESK_MAX(request->nz, 1);
    if (request->nx > 0 || !info->has_extent)
        return ESK_OK;
    ESK_TRY(count_over_extent(info->extent[0], window->step, &window->nx, error));
    return count_over_extent(info->extent[1], window->step, &window->ny, error);
}

static esk_status place_at_origin(double origin, double step, int64_t *first, double *offset, esk_error *error) {
    if (!(fabs(origin) <= ESK_MAX_COORDINATE))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the origin lies at %.15g, past the limit of 1e9 m", origin);
    const double steps = snap_to_whole(origin / step), whole = trunc(steps);
    if (!(fabs(whole) <= (double)ESK_MAX_WINDOW_INDEX))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a step of %g m is too small for a window so far out", step);
    *first = (int64_t)whole;
    *offset = steps == whole ? 0 : origin - whole * step;
    return ESK_OK;
}

static esk_status place_window(const esk_world *world, const esk_window_request *request, esk_grid *window,
                               esk_error *error) {
    const bool fits_extent = esk_world_describe(world)->has_extent && request->step == 0;
    const int counts[] = {window->nx, window->ny, window->nz};
    int64_t *firsts[] = {&window->i0, &window->j0, &window->k0};
    double *offsets[] = {&window->x_offset, &window->y_offset, &window->z_offset};
    for (int axis = 0; axis < 3; axis++) {
        // An even count has no middle sample. It stays on the grid unless it must reach both edges of an extent.
        *firsts[axis] = -(counts[axis] / 2);
        *offsets[axis] = fits_extent && axis < 2 && counts[axis] % 2 == 0 ? window->step / 2 : 0;
        if (axis < request->origin_axes)
            ESK_TRY(place_at_origin(request->origin[axis], window->step, firsts[axis], offsets[axis], error));
    }
    return ESK_OK;
}

/// The samples that a step puts along a length, allowing for rounding.
static int samples_along(double length, double step) {
    return (int)ESK_MIN(floor(length / step * (1 + SAME_LENGTH)), ESK_MAX_WINDOW_SIDE) + 1;
}

/// Fills in what the request leaves open so as to cover a file, wherever that lies, and by default on its own samples.
static void cover_file(const esk_file_grid *file, esk_window_request *request) {
    const double spans[] = {(file->counts[0] - 1) * file->cell[0], (file->counts[1] - 1) * file->cell[1]};
    int *counts[] = {&request->nx, &request->ny};
    const bool has_size = request->nx > 0, has_step = request->step > 0;
    for (int axis = 0; has_size && !has_step && axis < 2; axis++)
        request->step = ESK_MAX(request->step, *counts[axis] > 1 ? spans[axis] / (*counts[axis] - 1) : 0);
    if (request->step == 0)
        request->step = ESK_MIN(file->cell[0], file->cell[1]);
    for (int axis = 0; !has_size && axis < 2; axis++)
        *counts[axis] = samples_along(spans[axis], request->step);
    if (request->origin_axes > 0)
        return;
    request->origin_axes = 2;
    for (int axis = 0; axis < 2; axis++) {
        // Where the steps are the file's own, a window of another size moves by whole ones.
        const double margin = (spans[axis] / request->step - (*counts[axis] - 1)) / 2;
        const bool is_own = fabs(request->step / file->cell[axis] - 1) < SAME_LENGTH;
        request->origin[axis] = file->origin[axis] + (is_own ? floor(margin + 0.25) : margin) * request->step;
    }
}

static esk_status check_window_request(const esk_window_request *request, esk_error *error) {
    if (request->nx < 0 || request->ny < 0 || request->nz < 0 || (request->nx == 0) != (request->ny == 0))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a window cannot have %dx%dx%d samples", request->nx, request->ny,
                        request->nz);
    if (!(request->step >= 0 && isfinite(request->step)))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "a window cannot have a step of %g", request->step);
    if (request->origin_axes != 0 && request->origin_axes != 2 && request->origin_axes != 3)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "an origin has 2 or 3 numbers, not %d", request->origin_axes);
    return ESK_OK;
}

static esk_status plan_requested_window(const esk_world *world, const esk_window_request *given, esk_grid *window,
                                        esk_error *error) {
    esk_window_request request = ESK_WINDOW_REQUEST_DEFAULT;
    ESK_TRY(esk_read_sized(given, &request, sizeof request, "esk_window_request", error));
    ESK_TRY(check_window_request(&request, error));
    const esk_file_grid *file = esk_world_describe(world)->own_grid;
    if (file)
        cover_file(file, &request);
    esk_grid planned = ESK_GRID_DEFAULT, checked;
    ESK_TRY(esk_read_sized(window, &planned, sizeof planned, "esk_grid", error));
    ESK_TRY(choose_size_and_step(world, &request, &planned, error));
    ESK_TRY(place_window(world, &request, &planned, error));
    ESK_TRY(esk_read_window(&planned, &checked, error));
    checked.size = window->size;
    memcpy(window, &checked, checked.size);
    return ESK_OK;
}

esk_status esk_plan_window(const esk_world *world, const esk_window_request *request, esk_grid *window,
                           esk_error *error) {
    if (!world || !window)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the %s is NULL", world ? "window" : "world");
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = plan_requested_window(world, request, window, error);
    esk_float_mode_leave(mode);
    return status;
}
