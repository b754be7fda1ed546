// Statistics: sampling a window's ground and water, telling land from sea, and handing both to the survey.
#include "base/float_mode.h"
#include "base/maths.h"
#include "base/progress.h"
#include "world/parts.h"
#include "world/surveying.h"
#include "world/world.h"

#include <string.h>

/// How far the work has come, for a progress report, when the samples are in and when realism is measured.
#define SAMPLED_SHARE 0.7
#define REALISM_SHARE 0.95

static const char window_is_not_finite[] = "the window holds NaN or an infinity";

static const esk_layer *find_water_over(const esk_world *world, const esk_layer *ground) {
    const esk_layer *water = strcmp(ground->name, "height") == 0 ? esk_world_find_layer(world, "water", NULL) : NULL;
    return water && esk_holds_amounts(water) ? water : NULL;
}

esk_status esk_read_surveyed_grid(const esk_grid *given, esk_grid *grid, esk_error *error) {
    *grid = (esk_grid)ESK_GRID_DEFAULT;
    ESK_TRY(esk_read_sized(given, grid, sizeof *grid, "esk_grid", error));
    ESK_TRY(esk_check_square_cells(grid, "a survey", error));
    if (grid->nx < 1 || grid->ny < 1 || grid->nz != 1)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "statistics need a window of one slice, and this is %d by %d by %d",
                        grid->nx, grid->ny, grid->nz);
    if ((int64_t)grid->nx * grid->ny > ESK_MAX_STATS_SAMPLES)
        return ESK_FAIL(error, ESK_ERROR_LIMIT,
                        "a window of %d by %d is past the limit for statistics of %d samples, which is 4097 by 4097",
                        grid->nx, grid->ny, ESK_MAX_STATS_SAMPLES);
    return ESK_OK;
}

static void put_north_first(float *values, int nx, int ny) {
    for (int row = 0; row < ny / 2; row++)
        for (int column = 0; column < nx; column++) {
            float *south = &values[row * nx + column], *north = &values[(ny - 1 - row) * nx + column];
            const float held = *south;
            *south = *north, *north = held;
        }
}

esk_status esk_sample_for_survey(const esk_world *world, const esk_layer *layer, esk_grid grid, esk_land_window *window,
                                 esk_arena *arena, esk_error *error) {
    if (!esk_holds_amounts(layer))
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "'%s' is not a field, so it cannot be measured as heights",
                        layer->name);
    const size_t count = (size_t)grid.nx * (size_t)grid.ny;
    float *heights, *levels;
    bool *is_land;
    ESK_TAKE(heights, count, arena, error);
    ESK_TAKE(levels, count, arena, error);
    ESK_TAKE(is_land, count, arena, error);

    const esk_layer *water = find_water_over(world, layer);
    const esk_layer_buffer buffers[] = {{layer->name, heights}, {"water", levels}};
    esk_stage sampling = {grid.progress, 0, SAMPLED_SHARE};
    grid.progress = esk_stage_progress(&sampling);
    ESK_TRY(esk_sample_grid_layers(world, buffers, water ? 2 : 1, &grid, error));
    put_north_first(heights, grid.nx, grid.ny);
    put_north_first(levels, grid.nx, grid.ny);

    const bool has_one_level = !water || water->kind == ESK_KIND_CONSTANT;
    *window = (esk_land_window){{heights, grid.nx, grid.ny, grid.step}, levels, is_land, true};
    for (size_t at = 0; at < count; at++) {
        const bool is_sea = levels[at] > heights[at] && (has_one_level || levels[at] <= 0);
        is_land[at] = isfinite(heights[at]) && !is_sea;
        window->is_finite = window->is_finite && isfinite(heights[at]) && isfinite(levels[at]);
        levels[at] = ESK_MAX(levels[at], heights[at]);
    }
    return ESK_OK;
}

esk_status esk_measure_land_square(const esk_land_window *window, esk_realism_stats *realism, esk_arena *scratch,
                                   esk_error *error) {
    const esk_survey *ground = &window->ground;
    esk_square square;
    ESK_TRY(esk_largest_square(window->is_land, ground->nx, ground->ny, &square, scratch, error));
    *realism = (esk_realism_stats){NULL, square, NAN, NAN, NAN, NAN, NAN};
    if (!window->is_finite)
        realism->absence = window_is_not_finite;
    else if (square.side == 0)
        realism->absence = "the window is all sea";
    else if (square.side < ESK_MIN_REALISM_SIDE)
        realism->absence = "the largest square of land is under 32 samples a side";
    if (realism->absence)
        return ESK_OK;

    const size_t side = (size_t)square.side, nx = (size_t)ground->nx;
    const float *corner = &window->surface[(ground->ny - square.j - square.side) * ground->nx + square.i];
    float *cut;
    ESK_TAKE(cut, side * side, scratch, error);
    for (size_t row = 0; row < side; row++)
        memcpy(cut + row * side, corner + row * nx, side * sizeof *cut);
    return esk_survey_realism(&(esk_survey){cut, square.side, square.side, ground->step}, realism, scratch, error);
}

static esk_status survey_window(const esk_world *world, const esk_layer *layer, const esk_grid *grid, esk_stats *stats,
                                esk_arena *arena, esk_error *error) {
    esk_land_window window;
    ESK_TRY(esk_sample_for_survey(world, layer, *grid, &window, arena, error));
    stats->heights = esk_survey_heights(&window.ground, window.is_land);
    stats->slopes = esk_survey_slopes(&window.ground, window.is_land);
    ESK_TRY(esk_tell_progress(grid->progress, SAMPLED_SHARE, error));

    esk_arena scratch = {.memory = arena->memory};
    const esk_status status = esk_measure_land_square(&window, &stats->realism, &scratch, error);
    esk_arena_clear(&scratch);
    ESK_TRY(status);
    ESK_TRY(esk_tell_progress(grid->progress, REALISM_SHARE, error));

    stats->playability = (esk_playability_stats){window_is_not_finite, NAN, NAN, NAN, NAN};
    if (stats->heights.not_finite == 0)
        ESK_TRY(esk_survey_playability(&window.ground, &stats->playability, arena, error));
    return esk_tell_progress(grid->progress, 1, error);
}

esk_status esk_measure(const esk_world *world, const char *layer, const esk_grid *window, esk_stats *stats,
                       esk_error *error) {
    const esk_world_layer *found = esk_find_layer(world, layer ? layer : "height", error);
    if (!found)
        return ESK_ERROR_ARGUMENT;
    if (!window || !stats)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the window or the place for its statistics is NULL");
    esk_grid grid;
    esk_stats measured = ESK_STATS_DEFAULT;
    ESK_TRY(esk_read_surveyed_grid(window, &grid, error));
    ESK_TRY(esk_read_sized(stats, &measured, sizeof measured, "esk_stats", error));

    esk_arena arena = {.memory = &world->runtime->memory};
    const esk_float_mode mode = esk_float_mode_enter();
    const esk_status status = survey_window(world, &found->layer, &grid, &measured, &arena, error);
    esk_float_mode_leave(mode);
    esk_arena_clear(&arena);
    ESK_TRY(status);
    measured.size = stats->size;
    memcpy(stats, &measured, measured.size);
    return ESK_OK;
}
