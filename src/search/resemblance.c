#include "search/resemblance.h"

#include "base/maths.h"

#include <string.h>

#define QUANTILE_BINS 4096

/// The fewest steps along an example's shorter side, and the most along its longer.
#define FEWEST_EXAMPLE_STEPS 8
#define MOST_EXAMPLE_STEPS 2048

/// A sketch has two levels if this share of it is within this share of its range from an end.
#define TWO_LEVEL_SHARE 0.8
#define TWO_LEVEL_NEARNESS 0.1

static esk_interval range_of_floats(const float *values, int count) {
    esk_interval range = {INFINITY, -INFINITY};
    for (int n = 0; n < count; n++)
        range = (esk_interval){ESK_MIN(range.low, values[n]), ESK_MAX(range.high, values[n])};
    return range;
}

/// Above the least value, or if `is_from_zero` above 0. All are 0 if there are none.
static void find_quantiles(const float *values, int count, bool is_from_zero, double *quantiles) {
    const esk_interval range = range_of_floats(values, count);
    const double base = is_from_zero ? 0 : range.low, width = (range.high - base) / (QUANTILE_BINS - 1);
    int32_t bins[QUANTILE_BINS] = {0};
    memset(quantiles, 0, ESK_QUANTILES * sizeof *quantiles);
    if (count == 0 || !(width > 0 && isfinite(width)))
        return;
    for (int n = 0; n < count; n++)
        bins[(int)((values[n] - base) / width)]++;
    for (int bin = 0, below = 0, q = 0; bin < QUANTILE_BINS; bin++)
        for (below += bins[bin]; q < ESK_QUANTILES && below >= (q + 0.5) * count / ESK_QUANTILES; q++)
            quantiles[q] = (bin + 0.5) * width;
}

static esk_status characterise_land(esk_appraisal *appraisal, esk_land_character *character, esk_error *error) {
    const esk_land_window *land = &appraisal->land;
    const int nx = land->ground.nx, samples = esk_survey_count(&land->ground);
    float *values;
    ESK_TAKE_RAW(values, (size_t)samples, &appraisal->arena, error);
    int count = 0;
    for (int at = 0; at < samples; at++)
        if (land->is_land[at])
            values[count++] = land->surface[at];
    character->land_share = (double)count / samples;
    find_quantiles(values, count, false, character->heights);
    count = 0;
    for (int at = 0; at + nx < samples; at++) {
        if (!land->is_land[at] || at % nx == nx - 1)
            continue;
        const double across = (double)land->surface[at + 1] - land->surface[at];
        const double down = (double)land->surface[at + nx] - land->surface[at];
        values[count++] = (float)(sqrt(across * across + down * down) / land->ground.step);
    }
    find_quantiles(values, count, true, character->gradients);
    return ESK_OK;
}

/// At the window's own step where it can be, since slopes are gentler the further apart they are measured.
static esk_status study_statistics(const esk_world *like, const esk_box *area, const esk_grid *window,
                                   esk_example *example, esk_memory *memory, esk_error *error) {
    const double width = area->x.high - area->x.low, length = area->y.high - area->y.low;
    esk_appraisal appraisal = {.world = like, .grid = ESK_GRID_DEFAULT, .arena = {.memory = memory}};
    esk_grid *grid = &appraisal.grid;
    grid->step = ESK_MIN(window->step, ESK_MIN(width, length) / FEWEST_EXAMPLE_STEPS);
    grid->step = ESK_MAX(grid->step, ESK_MAX(width, length) / MOST_EXAMPLE_STEPS);
    grid->nx = (int)(width / grid->step) + 1, grid->ny = (int)(length / grid->step) + 1;
    grid->x_offset = area->x.low, grid->y_offset = area->y.low, grid->detail = ESK_MIN(window->detail, grid->step);
    esk_status status = esk_sample_appraised_land(&appraisal, error);
    if (status == ESK_OK && !appraisal.land.is_finite)
        status = ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the example holds NaN or an infinity");
    if (status == ESK_OK)
        status = characterise_land(&appraisal, &example->character, error);
    esk_arena_clear(&appraisal.arena);
    if (status == ESK_OK && example->character.land_share == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the example is all sea");
    return status;
}

/// The example is stretched over the window.
static esk_status study_layout(const esk_world *like, const esk_box *area, const esk_grid *window, esk_example *example,
                               esk_arena *arena, esk_error *error) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nx = window->nx, grid.ny = window->ny, grid.x_offset = area->x.low, grid.y_offset = area->y.low;
    grid.step = (area->x.high - area->x.low) / ESK_MAX(grid.nx - 1, 1);
    grid.y_step = (area->y.high - area->y.low) / ESK_MAX(grid.ny - 1, 1);
    grid.detail = ESK_MIN(grid.step, grid.y_step);
    const int count = grid.nx * grid.ny;
    float *sampled, *layout;
    ESK_TAKE_RAW(sampled, (size_t)count, arena, error);
    ESK_TAKE_RAW(layout, (size_t)count, arena, error);
    ESK_TRY(esk_sample_grid(like, "height", &grid, sampled, error));
    for (int at = 0; at < count; at++)
        if (!isfinite(sampled[at]))
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the sketch holds NaN or an infinity");
    const esk_interval range = range_of_floats(sampled, count);
    const double span = range.high - range.low;
    if (span == 0)
        return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the sketch is blank, so it has no layout");
    int extremes = 0;
    for (int at = 0; at < count; at++) {
        layout[at] = sampled[(grid.ny - 1 - at / grid.nx) * grid.nx + at % grid.nx];
        extremes += ESK_MIN(layout[at] - range.low, range.high - layout[at]) < TWO_LEVEL_NEARNESS * span;
    }
    example->layout = layout, example->has_two_levels = extremes >= TWO_LEVEL_SHARE * count;
    return ESK_OK;
}

esk_status esk_study_example(const esk_world *like, esk_resemblance resemblance, const esk_grid *window,
                             esk_example *example, esk_arena *arena, esk_error *error) {
    const esk_world_info *info = esk_world_describe(like);
    const esk_file_grid *file = info->own_grid;
    esk_interval sides[2];
    for (int axis = 0; axis < 2; axis++) {
        sides[axis] = (esk_interval){-info->extent[axis] / 2, info->extent[axis] / 2};
        if (file)
            sides[axis] =
                (esk_interval){file->origin[axis], file->origin[axis] + (file->counts[axis] - 1) * file->cell[axis]};
        if (!(file || info->has_extent) || sides[axis].high <= sides[axis].low)
            return ESK_FAIL(error, ESK_ERROR_ARGUMENT, "the example, %.200s, needs an extent", info->name);
    }
    const esk_box area = {sides[0], sides[1], {0, 0}};
    *example = (esk_example){0};
    return resemblance == ESK_LIKE_LAYOUT ? study_layout(like, &area, window, example, arena, error)
                                          : study_statistics(like, &area, window, example, arena->memory, error);
}

/// 1 if they are the same, and a half if one is twice the other throughout.
static double overlap_of_quantiles(const double *a, const double *b) {
    double lesser = 0, greater = 0;
    for (int q = 0; q < ESK_QUANTILES; q++)
        lesser += ESK_MIN(a[q], b[q]), greater += ESK_MAX(a[q], b[q]);
    return greater > 0 ? lesser / greater : 1;
}

/// Pearson's, with where the land is if the sketch shows no more and the window has a coast, and else with its heights.
static double correlate_layout(const esk_example *example, const esk_land_window *land) {
    const int count = esk_survey_count(&land->ground);
    int dry = 0;
    for (int at = 0; at < count; at++)
        dry += land->is_land[at];
    const bool is_by_coast = example->has_two_levels && dry > 0 && dry < count;
    double mean_a = 0, mean_b = 0, aa = 0, ab = 0, bb = 0;
    for (int at = 0; at < count; at++) {
        const double a = example->layout[at], b = is_by_coast ? (float)land->is_land[at] : land->ground.heights[at];
        const double offset_a = a - mean_a, offset_b = b - mean_b;
        mean_a += offset_a / (at + 1), mean_b += offset_b / (at + 1);
        aa += offset_a * (a - mean_a), ab += offset_a * (b - mean_b), bb += offset_b * (b - mean_b);
    }
    return aa * bb > 0 ? ab / sqrt(aa * bb) : 0;
}

esk_status esk_judge_likeness(const esk_example *example, esk_appraisal *appraisal, double *likeness,
                              esk_error *error) {
    ESK_TRY(esk_sample_appraised_land(appraisal, error));
    if (!appraisal->land.is_finite || example->layout) {
        *likeness = appraisal->land.is_finite ? 50 + 50 * correlate_layout(example, &appraisal->land) : NAN;
        return ESK_OK;
    }
    esk_land_character own;
    ESK_TRY(characterise_land(appraisal, &own, error));
    const esk_land_character *other = &example->character;
    *likeness =
        100 * (1 - fabs(own.land_share - other->land_share)) *
        sqrt(overlap_of_quantiles(own.heights, other->heights) * overlap_of_quantiles(own.gradients, other->gradients));
    return ESK_OK;
}
